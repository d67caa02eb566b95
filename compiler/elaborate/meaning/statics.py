"""Text that is simply so: modifiers, statuses held, can and can't, and text granted or blanked."""

from __future__ import annotations

from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Literal, cast

from ....dsl.parser import parse_inside
from ....dsl.words import ends_in_s, stem
from ...declare.pairs import pair_for
from ...english.matcher import Parse
from ...english.vocabulary import Noun, Unit
from ...model import ir
from ...model.abilities import is_done_to_this
from ...model.program import BOX, GAME, GAME_ITEM, NUMBER, Attribute, Type
from ...model.staying import never_stays, stays
from ...model.trees import combine, find, names_needed, names_read, names_set, negate, renamed, sequence, substitute
from ...model.typesets import any_of
from ..layout import laid_out
from ..parts import as_parts, standing_while
from ..references import Description, NounPhrase, candidates, doer, fix, group, hoist, noun_phrase, spread
from ..references import you as who_you_are
from ..scope import Draft, Mention, NotMeantError, Scope, ambiguous, builder, has_word, mismatch
from ..text import body_effect
from .amounts import Quantity, amount_in, arithmetic_of
from .changes import attribute_of, gainer
from .durations import make_lasting
from .patterns import is_running
from .standing import can_only_stand


@dataclass
class Bearers:
    """The things that static text is about: those in play, the same wherever they are, and any one of them."""

    in_play: ir.Expr
    anywhere: ir.Expr
    var: str
    type: Type
    word: str

    @property
    def member(self) -> Mention:
        return Mention(ir.Var(self.var), self.type, self.word)


def wanted_by(p: Parse, s: Scope) -> Type | None:
    """The kind of thing that the first attribute in static text belongs to."""
    for part in p.walk():
        if part.phrase.builder in ("modifier", "static_number") and (unit := s.build(part["unit"])).attribute:
            return frozenset(unit.attribute.holders)
        if part.phrase.builder == "pair_modifier" and (
            pairs := [each for each in s.words.conventions.pairs if each.names]
        ):
            holders = [[s.program.attributes[name].holders for name in pair.names] for pair in pairs]
            return any_of(first & second for first, second in holders)
        if part.phrase.builder == "holds":
            return frozenset(s.build(part["adjectives"])[0][0].holders)
    return None


def _is_anywhere(p: Parse) -> bool:
    said = {part.phrase.builder for part in p.walk() if not has_word(part, "lose")}
    # "Get +1 speed and can't be moved" is of those in play.
    is_gift = bool(said & {"modifier", "pair_modifier", "grant"}) and "costs" not in said
    return not is_gift and bool(said & {"costs", "permission", "blank", "adjusted", "resolves_again"})


def _is_generic(phrase: NounPhrase, text: Parse) -> bool:
    """ "A dazed unit has -1 speed" is about any that is."""
    is_narrowed = phrase.description is not None and bool(phrase.description.tests) and not phrase.description.how
    return is_narrowed and phrase.parse.tokens[0].text.lower() in ("a", "an") and text.tokens[0].text in ("has", "is")


def _is_for_the_game(phrase: NounPhrase, s: Scope, text: Parse) -> bool:
    """ "For the rest of the game, your units have ..." takes in those to come."""
    is_group = phrase.bound in ("bare", "all", "the") and phrase.description and not phrase.description.earlier
    said = " ".join(s.words.lexicon.keys(s.said))
    return bool(is_group) and text.tokens[0].text == "have" and ("rest of the game" in said or "this game" in said)


def _is_one_of_many(described: Description, s: Scope) -> bool:
    """Whether it is a bare noun for cards that players put into play, on a card that has picked none."""
    if s.block.sort != "card" or any((described.plural, described.base, described.tests, described.ranks)):
        return False
    kinds = (x for x in s.program.kinds.values() if x.type == described.type and not (x.is_card or x.count))
    return described.type <= s.words.zoned and any(stays(kind, (), s.program, will_stand=True) for kind in kinds)


def bearers_of(phrase: NounPhrase, s: Scope, text: Parse) -> Bearers:
    var = s.fresh()
    if s.lasting and not _is_for_the_game(phrase, s, text):
        # Of a kind that never stays in play, those that matter are still to be played.
        is_general = phrase.bound == "all" or bool(phrase.description and phrase.description.plural)
        is_to_come = is_general and never_stays(phrase.type, s.program)
        everywhere = (_is_anywhere(text) or is_to_come) and phrase.bound in ("bare", "all", "the")
        with s.setting(anywhere=everywhere):
            fixed = fix(phrase, s)
        return fixed_bearers(fixed, s, phrase.parse)
    described = phrase.description
    is_terse = phrase.bound == "bare" and s.stays is False and described and not (described.plural or described.proper)
    if (
        (phrase.bound == "a" or is_terse)
        and s.this is not None
        and not _is_generic(phrase, text)
        and not any(part.phrase.builder in ("permission", "adjusted") for part in text.walk())
    ):
        hint = "Add how long it lasts, as in 'this turn'; or write 'each ...' if it is always so."
        raise mismatch(phrase.parse, f"Standing text cannot pick '{phrase.parse.text}'.", hint)
    if phrase.bound == "the" and described and _is_one_of_many(described, s):
        hint = f"Write 'each {described.word}'. If this is attached to one, write 'the attached {described.word}'."
        raise mismatch(phrase.parse, f"Nothing says which is '{phrase.parse.text}', and there may be several.", hint)
    with s.drafting("plain"):
        bearers = Bearers(
            candidates(phrase, s), candidates(phrase, s, anywhere=True), var, phrase.type, phrase.parse.text
        )
    if phrase.antecedent:
        s.mention(bearers.member, phrase.parse)
    return bearers


def fixed_bearers(fixed: Mention, s: Scope, p: Parse) -> Bearers:
    value = s.members.get(fixed.value, fixed).value
    if not isinstance(value, ir.Var):
        value = hoist(replace(fixed, value=value), s).value
    assert isinstance(value, ir.Var)
    s.draft.targets.append(value.name)
    return Bearers(value, value, s.fresh(), fixed.type, fixed.word)


def text_about(bearers: Bearers, s: Scope, p: Parse) -> list[ir.Standing]:
    """Within the text, "it" and "their" are one bearer at a time."""
    s.draft.members[bearers.in_play] = bearers.member
    try:
        text: list[ir.Standing] = s.build(p, bearers)
    finally:
        del s.draft.members[bearers.in_play]
    if s.lasting and bearers.var in names_read(*(each.amount for each in text if isinstance(each, ir.Modifier))):
        text = _fixed_for_each(text, bearers, s)
    return [replace(each, span=p.span) if not each.span.file else each for each in text]


def _fixed_for_each(text: list[ir.Standing], bearers: Bearers, s: Scope) -> list[ir.Standing]:
    """Lasting text fixes its amounts when it is run, so each bearer with its own amount has its own effect."""
    assert isinstance(bearers.in_play, ir.Var)
    bearer = bearers.in_play
    if bearer not in (ir.YOU, ir.THIS):
        bearer = ir.Var(s.fresh())
        s.draft.binds.append(ir.Bind(bearer.name, bearers.in_play, each=True))
        s.draft.targets.append(bearer.name)
    fixed: list[ir.Standing] = []
    for each in (substitute(each, {bearers.in_play.name: bearer}) for each in text):
        amount = substitute(each.amount, {bearers.var: bearer}) if isinstance(each, ir.Modifier) else None
        if isinstance(each, ir.Modifier) and amount and amount != each.amount:
            fixed.append(replace(each, amount=hoist(Mention(amount, NUMBER), s).value))
        else:
            fixed.append(each)
    return fixed


@builder
def stated(p: Parse, s: Scope) -> ir.Effect:
    with s.setting(mentions=s.mentions if s.lasting else list(s.mentions)):
        text, bearers = s.build(p["stated"])
    # After "The attached unit has +1 speed", "it" is still that unit.
    if bearers and not s.lasting and p["stated"].get("things") and p["stated"]["things"].phrase.builder == "joined_one":
        s.mention(Mention(bearers.in_play, bearers.type, bearers.word, picked=True), p)
    return sequence(_for_whoever(each, s) for each in text)


def _for_whoever(text: ir.Standing, s: Scope, tests: tuple[ir.Expr, ...] = ()) -> ir.Standing:
    """In "you can't buy this if ...", of a card that nobody holds, "you" is whoever would do it."""
    if isinstance(text, ir.While) and len(text.text) == 1:
        inner = _for_whoever(text.text[0], s, (*tests, text.test))
        return text if inner is text.text[0] else inner
    if s.lasting or not isinstance(text, ir.Permission) or not is_done_to_this(text.pattern.test, is_move=False):
        return text
    doer = ir.Field(ir.Var(text.pattern.var), "#subject")
    # A card that is in your hand or pile is yours.
    if ir.Among(doer, ir.YOU) not in find(ir.Among, text.pattern.test) or text.lifts == "slots":
        return text
    # A thing that nobody holds is its own "you".
    who = ir.Cases(((ir.Among(ir.YOU, ir.THIS), doer), (ir.TRUE, ir.YOU)))
    is_unheld = any(
        zone.holders & GAME and s.this and zone.holds & s.this.type and zone.name != BOX
        for zones in s.program.zones.values()
        for zone in zones
    )
    test = substitute(combine("and", (text.pattern.test, *tests)), {"you": who})
    return replace(text, pattern=replace(text.pattern, test=test)) if is_unheld else text


@builder
def static(p: Parse, s: Scope) -> tuple[list[ir.Standing], Bearers | None]:
    if is_for_good(p["things"], p["statics"], s) and p["statics"].inner().phrase.builder not in ("holds", "adjusted"):
        raise NotMeantError
    # "Target player draws 2 extra cards" is done once.
    if not s.lasting and has_word(p["things"], "target") and p["statics"].inner().phrase.builder == "adjusted":
        raise NotMeantError
    phrase = noun_phrase(p["things"], s, wanted_by(p["statics"], s))
    bearers = bearers_of(replace(phrase, bound="all") if phrase.bound == "none" else phrase, s, p["statics"])
    text = text_about(bearers, s, p["statics"])
    return _forbidden(text) if phrase.bound == "none" else text, bearers


def _forbidden(text: list[ir.Standing]) -> list[ir.Standing]:
    """ "No X can ..." and "can ... only if" are ways to say "can't"."""
    allowing = [each for each in text if isinstance(each, ir.Permission) and each.allowed]
    if len(allowing) < len(text):
        raise NotMeantError
    return [replace(each, allowed=False) for each in allowing]


@builder
def static_number(p: Parse, s: Scope) -> tuple[list[ir.Standing], Bearers | None]:
    phrase = noun_phrase(p["possessive"], s, wanted_by(p, s))
    bearers = bearers_of(replace(phrase, bound="all") if phrase.bound == "a" and not s.lasting else phrase, s, p)
    return text_about(bearers, s, replace(p, phrase=replace(p.phrase, builder="modifier"))), bearers


@builder
def restricted(p: Parse, s: Scope) -> tuple[list[ir.Standing], Bearers | None]:
    if p.get("moment") and p["moment"].arg in ("this", "next"):
        raise NotMeantError
    early = s.test(p["condition"]) if p.arg == "first" else None
    text, bearers = s.build(p["stated"])
    if early and names_needed(*text) & names_set(early):
        return [*standing_while(early, tuple(text), p.span)], bearers
    if names_needed(*s.draft.lets) & names_set(early):
        hint = "Describe those things in the text itself, as in 'Each ... that is ... has ...'."
        raise mismatch(p, "Text that lasts cannot refer back to what its condition describes.", hint)
    with s.drafting("plain") as draft:
        if bearers:
            draft.members[bearers.in_play] = bearers.member
        if p.get("adjective"):
            if bearers is None or p["adjective"].phrase.builder not in (
                "status_word",
                "defined_adjective",
                "busy",
                "is_paying",
            ):
                raise NotMeantError
            early = s.value(p["adjective"], s.this if s.this and bearers.in_play == ir.THIS else bearers.member)
        test = early or (s.test(p["condition"]) if p.get("condition") else is_running(p["moment"], s))
    if p.arg == "only":
        text = _forbidden(text)
    return [_restrict(each, negate(test) if p.arg in ("not", "only") else test, bearers) for each in text], bearers


@builder
def restricted_so_long(p: Parse, s: Scope) -> tuple[list[ir.Standing], Bearers | None]:
    """Where text runs, "for as long as" would be a duration."""
    if not can_only_stand(p, s):
        raise NotMeantError
    return restricted(p, s)


@builder
def while_so(p: Parse, s: Scope) -> tuple[list[ir.Standing], Bearers | None]:
    """ "Double this card's yield while paying for a spell", which it does from wherever it is."""
    if s.running or p["adjective"].phrase.builder not in ("is_paying", "busy", "status_word", "defined_adjective"):
        raise NotMeantError
    text, bearers = static_number(p, s)
    assert bearers
    is_paying = p["adjective"].phrase.builder == "is_paying"
    items = ir.Filter(
        bearers.anywhere if is_paying else bearers.in_play, bearers.var, s.value(p["adjective"], bearers.member)
    )
    if bearers.in_play == ir.THIS and s.this:
        own = tuple(replace(each, anywhere=is_paying) for each in text if isinstance(each, ir.Modifier))
        return [ir.While(s.value(p["adjective"], s.this), own, span=p.span)], bearers
    return [replace(each, items=items) for each in text if isinstance(each, ir.Modifier)], bearers


@builder
def standing_where(p: Parse, s: Scope) -> tuple[list[ir.Standing], Bearers | None]:
    """X is worked out afresh whenever the text is read."""
    name, keys = s.fresh(), s.words.lexicon.keys(p["words"].tokens)
    with s.setting(names=s.names | {keys: Mention(ir.Var(name), NUMBER, p["words"].text)}):
        text, bearers = s.build(p["stated"])
    if s.lasting or name not in names_read(*text):
        raise NotMeantError
    with s.drafting("plain") as draft:
        if bearers:
            draft.members[bearers.in_play] = bearers.member
        amount = s.value(p["amount"])
    return [substitute(each, {name: amount}) for each in text], bearers


@builder
def wherever(p: Parse, s: Scope) -> tuple[list[ir.Standing], Bearers | None]:
    """ "This has +2 points, wherever it is"."""
    text, bearers = s.build(p["stated"])
    if (
        s.lasting
        or not bearers
        or not all(isinstance(each, ir.Modifier) and each.items == bearers.in_play for each in text)
    ):
        raise NotMeantError
    return [replace(each, items=bearers.anywhere, anywhere=bearers.anywhere == ir.THIS) for each in text], bearers


def _restrict(text: ir.Standing, test: ir.Expr, bearers: Bearers | None) -> ir.Standing:
    needs = names_read(test)
    if isinstance(text, ir.While):
        return replace(text, text=tuple(_restrict(each, test, bearers) for each in text.text))
    if isinstance(text, ir.Permission | ir.Replacement) and needs & {text.pattern.var, bearers.var if bearers else ""}:
        return replace(text, pattern=replace(text.pattern, test=for_bearer(text.pattern.test, test, bearers)))
    if bearers and bearers.var in needs and isinstance(text, ir.Modifier | ir.Blank | ir.Grant):
        return replace(text, items=ir.Filter(text.items, bearers.var, test))
    return ir.While(test, (text,), span=text.span)


def for_bearer(matching: ir.Expr, test: ir.Expr, bearers: Bearers | None, within: ir.Expr | None = None) -> ir.Expr:
    """Add a test on the bearer to a pattern, which has already said where in the event the bearer is."""
    if bearers:
        places = [each.items for each in find(ir.Among, within or matching) if each.group == bearers.anywhere]
        options = [
            combine("and", (ir.Among(place, bearers.anywhere), substitute(test, {bearers.var: place})))
            for place in places
        ]
        test = combine("or", options)
    return combine("and", (matching, test))


def subject_bearers(p: Parse, s: Scope, text: Parse) -> Bearers:
    """A clause's subject, all together, as what lasting text is put on."""
    subject = s.subject
    with s.setting(lasting=True):
        if subject is None:
            return fixed_bearers(_unsaid_subject(p, s, text), s, p)
        if subject.mention is not None:
            return fixed_bearers(subject.mention, s, p)
        assert subject.parse
        with s.setting(subject=None, draft=subject.draft):
            phrase = noun_phrase(subject.parse, s, wanted_by(text, s))
            bearers = bearers_of(phrase, s, text)
    s.draft.targets += subject.draft.targets
    subject.mention = s.mentions[-1] if phrase.antecedent else phrase.known
    return bearers


def _unsaid_subject(p: Parse, s: Scope, text: Parse) -> Mention:
    if s.this and _is_said_of_this(p):
        return s.this
    changes = (part for part in text.walk() if part.phrase.category in ("change", "gains") and not part.get("changes"))
    first = next(changes, None)
    if first is None or has_word(p, "get", "have"):
        return who_you_are(p, s)
    is_pair = first.phrase.builder == "pair_modifier" and s.stays is not False
    if is_pair and s.this and not pair_for(s.words.owners(s.this.type) - s.words.zoned, s.words):
        return s.this
    word = next((part for part in first.walk() if part.phrase.category == "unit"), None)
    is_number = first.phrase.builder in ("modifier", "gains_number") and word is not None
    attribute = s.build(word).attribute if word and is_number else None
    if is_number and (attribute is None or attribute.holders == GAME):
        return who_you_are(p, s)
    return gainer(p, s, attribute, is_doubtful=first.phrase.builder != "gains_number")


def _is_said_of_this(p: Parse) -> bool:
    """ "Has +1 speed" and "Can't move" are not commands, and cards leave out "this"."""
    return not p.start and (p.tokens[0].text.lower() == "can" or ends_in_s(p.tokens[0].text))


@builder
def lasting_verb(p: Parse, s: Scope) -> ir.Effect:
    text, subject = p.get("statics") or p.get("changes") or p["gains"], s.subject
    if text.inner().phrase.builder == "gained" or (
        p.get("changes") and text.inner().phrase.builder == "status_modifier"
    ):
        raise NotMeantError
    bearers = subject_bearers(p, s, text)
    with s.setting(lasting=True):
        # "Until its next turn" is a time of each one's own.
        if subject and subject.mention and any(part.phrase.builder == "pronoun" for part in p["duration"].walk()):
            bearers = fixed_bearers(spread(subject.mention, s), s, p)
        standing = sequence(text_about(bearers, s, text))
    return make_lasting(p, s, standing, s.build(p["duration"]))


@builder
def about_this(p: Parse, s: Scope) -> tuple[list[ir.Standing], Bearers | None]:
    if s.this is None or s.lasting or not _is_said_of_this(p):
        raise NotMeantError
    s.said_this = True
    bearers = Bearers(ir.THIS, ir.THIS, s.fresh(), s.this.type, "this")
    return text_about(bearers, s, p["statics"]), bearers


def is_for_good(subject: Parse | None, text: Parse, s: Scope) -> bool:
    """Whether words with no duration are done once and last for good, and are not simply so while they are live."""
    verb = s.words.lexicon.key(text.tokens[0])
    if s.lasting or (subject is None and verb != stem("lose")):
        return False
    head = subject.inner() if subject else text
    if head.phrase.builder in ("pronoun", "that"):
        if s.said and s.said[0].text.lower() in ("while", "as") and not s.running:
            return False
        return s.running or not any(m.sentence == s.sentence for m in s.mentions if m.position < head.start)
    if verb not in ("get", stem("lose")):
        return False
    is_pick = head.arg == "a" or (head.get("count") is not None and head["count"].arg in ("a", "plain", "most"))
    if s.running or (is_pick and s.this is not None) or (verb != "get" and s.rest):
        return True
    if verb != "get" and s.expanding and s.words.templates[s.expanding[-1]].block.sort == "label":
        message = f"'{text.text}' could happen once, or be so for as long as this is in play."
        raise ambiguous(text, message, "Write 'have no ...' for the second; for the first, make the label a trigger.")
    return False


@builder
def gained(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    """The second half of "gets +1/+1 and gains Guard this turn"."""
    text: list[ir.Standing] = s.build(p["changes"], bearers)
    is_while = s.words.lexicon.keys(s.said[:1]) == s.words.keys("while") and not s.running
    if not is_while and not (s.lasting and all(isinstance(each, ir.Grant) or each in _held(text, s) for each in text)):
        raise NotMeantError
    return text


def _held(text: list[ir.Standing], s: Scope) -> list[ir.Standing]:
    return [each for each in text if isinstance(each, ir.Modifier) and s.program.attributes[each.name].sort == "status"]


@builder
def statics(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    return [text for part in p.parts.values() for text in s.build(part, bearers)]


def modifier_of(p: Parse, s: Scope, bearers: Bearers, attribute: Attribute, op: str, amount: ir.Expr) -> ir.Modifier:
    items = bearers.in_play
    if attribute.holders == GAME and items == ir.YOU:
        items = GAME_ITEM
    elif not attribute.holders & bearers.type:
        raise mismatch(p, f"'{bearers.word}' has no {attribute.name}.", "Declare it for that kind too.")
    if op == "-":
        op, amount = (
            "+",
            ir.Const(-amount.value) if isinstance(amount, ir.Const) else ir.Arithmetic("-", ir.ZERO, amount),
        )
    if s.lasting and not isinstance(amount, ir.Const) and bearers.var not in names_read(amount):
        amount = hoist(Mention(amount, NUMBER), s).value
    return ir.Modifier(items, bearers.var, attribute.name, cast(Literal["+", "*", "="], op), amount, span=p.span)


def _number(p: Parse, unit: Unit) -> Attribute:
    if unit.attribute and unit.attribute.sort == "counter":
        message = f"'{unit.name}' is a counter: its tokens are gained and lost, and never had for a time."
        raise mismatch(p, message, "Write 'gains N', or declare it as a number.")
    return attribute_of(p, unit, "number")


@builder
def modifier(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    attribute = _number(p["unit"], s.build(p["unit"]))
    with s.drafting("plain"), s.setting(holder=bearers.member):
        amount = s.value(p["amount"]) if p.get("amount") else ir.Const(2)
        if p.get("each"):
            amount = arithmetic_of("*", amount, s.value(p["each"]))
        if p.get("most"):
            amount = ir.Arithmetic("min", amount, s.value(p["most"]["term"]))
    if isinstance(amount, ir.Dice) and not s.lasting:
        raise mismatch(p, "Standing text cannot roll dice.", "Add how long it lasts.")
    return [modifier_of(p, s, bearers, attribute, p.arg[0], amount)]


def pair_names(p: Parse, s: Scope, types: Type) -> tuple[str, str]:
    if (names := pair_for(types, s.words)) is None:
        hint = "Declare 'convention: a 1/1 KIND has 1 NUMBER and 1 NUMBER' for that kind."
        raise mismatch(p, f"Nothing says which two numbers of {s.words.describe(types)} '{p.text}' changes.", hint)
    return names


def unsigned(side: Parse, s: Scope) -> ir.Expr:
    return s.value(side["term"]) if side.get("term") else ir.Const(side["numeral"].arg)


@builder
def pair_modifier(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    changes: list[ir.Standing] = []
    with s.drafting("plain"), s.setting(holder=bearers.member):
        times = s.value(p["each"]) if p.get("each") else ir.ONE
    for name, side in zip(pair_names(p, s, bearers.type), (p["left"], p["right"]), strict=True):
        with s.drafting("plain"), s.setting(holder=bearers.member):
            size = unsigned(side, s)
        amount = arithmetic_of("*", size, times)
        attribute = _number(p, s.words.units[s.words.keys(name)])
        changes += [modifier_of(p, s, bearers, attribute, "-" if side.arg else "+", amount)] if size != ir.ZERO else []
    return changes


@builder
def status_modifier(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    status = s.build(p["unit"]).attribute
    if status is None or status.sort != "status":
        raise NotMeantError
    return [modifier_of(p, s, bearers, status, "=", ir.ONE)]


@builder
def gains_number(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    q: Quantity = s.build(p["quantity"])
    if q.tags or has_word(q.parse, "+", "more", "extra"):
        raise NotMeantError
    if q.unit.attribute and q.unit.attribute.sort == "status" and q.bound == "bare":
        if p.arg == "+":
            raise NotMeantError
        return [modifier_of(p, s, bearers, q.unit.attribute, "=", ir.ZERO)]
    with s.drafting("plain"):
        amount = amount_in(q, s)
    return [modifier_of(p, s, bearers, _number(q.parse, q.unit), p.arg, amount)]


@builder
def holds(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    return [modifier_of(p, s, bearers, status, "=", ir.Const(int(so))) for status, so in s.build(p["adjectives"])]


@builder
def labels(p: Parse, s: Scope) -> frozenset[str]:
    noun: Noun = p["noun"].arg
    if noun.sort != "label":
        raise NotMeantError
    return frozenset({noun.id, *(s.build(p["labels"]) if p.get("labels") else ())})


@builder
def blank(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    return [ir.Blank(bearers.anywhere, s.build(p["labels"]) if p.get("labels") else frozenset(), bool(p.arg))]


@builder
def grant(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    if lender := p.get("lender"):
        if p.get("noun") and p["noun"].arg.sort != "label":
            raise NotMeantError
        with nullcontext() if s.lasting else s.drafting("plain"):
            lenders = group(lender, s, s.words.zoned).value
        return [ir.Borrow(bearers.in_play, lenders, p["noun"].arg.id if p.get("noun") else None)]
    key = p.get("keyword") and not p["keyword"].parts and (p["keyword"].phrase, bearers.type, p.span)
    if key and key in s.words.granted:
        return [ir.Grant(bearers.in_play, tuple(renamed(part, s.fresh()) for part in s.words.granted[key]))]
    this, you = Mention(ir.THIS, bearers.type, "this"), Mention(ir.YOU, s.words.owners(bearers.type), "you")
    settings = {"mentions": [], "lasting": False, "running": False, "subject": None, "previous": None, "rest": ()}
    settings |= {"must_stand": False}
    settings |= {"abilities": (), "stays": None, "replacing": None, "answering": None, "beforehand": False}
    with s.setting(this=this, you=you, draft=Draft("plain"), **settings):
        lines = p["body"].arg.lines if p.get("body") else [parse_inside(p["string"].arg)] if p.get("string") else ()
        effect = body_effect(laid_out(lines, s), s) if lines else s.effect(p["keyword"])
    parts = as_parts(effect, p.text)
    if any(part.effect != ir.NOTHING and not (part.cost or part.labels) for part in parts):
        hint = "Grant a trigger instead, or put a label or a cost before it."
        raise mismatch(p, "Text that is granted must say when it runs.", hint)
    if key:
        s.words.granted[key] = parts
    return [ir.Grant(bearers.in_play, parts)]


@builder
def blank_now(p: Parse, s: Scope) -> ir.Effect:
    doer(p, s)
    phrase = noun_phrase(p.get("possessive") or p["things"], s, s.program.things)
    bearers = fixed_bearers(fix(phrase, s), s, p)
    return make_lasting(p, s, ir.Blank(bearers.anywhere, frozenset(), True, span=p.span), s.build(p["duration"]))


@builder
def pair_setting(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    """ "Is a 3/4"."""
    sides = zip(pair_names(p, s, bearers.type), (p["left"], p["right"]), strict=True)
    return [modifier_of(p, s, bearers, s.program.attributes[name], "=", ir.Const(side.arg)) for name, side in sides]
