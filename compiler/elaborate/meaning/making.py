"""Things that are made for a clause: "two 1/1 Boars with Guard", "a copy of it", "a random spell".

They are made in the game's box, so that the clause can treat them like any others.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from ...core.points import COPYING
from ...declare.pairs import is_pair, pair_for
from ...english.matcher import Parse
from ...model import ir
from ...model.builtins import CREATE, MOVE, builtin
from ...model.program import BOX, GAME, GAME_ITEM, NUMBER, Type, Zone
from ...model.trees import combine, walk
from ..references import Description, NounPhrase, actor, antecedent, chooser, doer, hoist, noun_phrase, one
from ..scope import Mention, NotMeantError, Scope, builder, has_word, mismatch
from .gifts import given_at_birth
from .places import held_in

TOP = ir.Const("top")


@builder
def with_numbers(p: Parse, s: Scope) -> Description:
    if not is_pair(p.tokens) or any(part.phrase.builder == "made_token" for part in p.walk()):
        raise NotMeantError
    minted = s.words.minted.get(s.words.lexicon.keys(p.tokens))
    if p.get("nominal"):
        description: Description = s.build(p["nominal"])
        # All its words are kinds that it is made with, though one of them may be an adjective too.
        description.tests = [] if minted and s.making else description.tests
    elif minted:
        description = Description(s.program.kinds[s.program.kinds[minted].parents[0]].type, p.text, s.fresh())
    else:
        raise NotMeantError
    if (names := pair_for(description.type, s.words)) is None:
        hint = "Declare 'convention: a 1/1 KIND has 1 NUMBER and 1 NUMBER'."
        raise mismatch(p, f"Nothing says what the two numbers in '{p.text}' are.", hint)
    description.numbers = tuple(zip(names, (p["left"].arg, p["right"].arg), strict=True))
    if not s.making:
        member = description.member.value
        description.tests += [ir.Compare("=", ir.Attribute(member, n), ir.Const(v)) for n, v in description.numbers]
    description.concrete = s.words.minted.get(s.words.lexicon.keys(p.tokens), description.concrete)
    return description


@builder
def made_token(p: Parse, s: Scope) -> Description:
    """All that is made is a token, so the word adds nothing there."""
    if not s.making or ("token",) in s.words.nouns:
        raise NotMeantError
    made: Description = s.build(p["nominal"])
    return replace(made, plural=s.words.lexicon.is_plural(p.tokens[-1]))


@builder
def copy_of(p: Parse, s: Scope) -> Description:
    if ("copy",) in s.words.nouns:
        raise NotMeantError
    with s.setting(making=False, anywhere=False, singly=False):
        if p.get("things") is None:
            original = antecedent(p, s, s.want or s.program.things, singular=True)
        else:
            phrase = noun_phrase(p["things"], s, s.want if s.want and s.want <= s.program.things else s.program.things)
            card = phrase.description
            # In "a copy of it from your hand", it is the copy that is there.
            if p["things"].inner().phrase.builder == "known_there" or (card and phrase.bound == "bare" and card.base):
                raise NotMeantError
            if card and phrase.bound == "bare" and card.proper and card.concrete and not (card.tests or card.base):
                return replace(card, plural=s.words.lexicon.is_plural(p.tokens[0]), word=p.text)
            if card and card.base is None and s.copied_from and held_in(s.copied_from, s) & card.type:
                card.base = _in_play_or_there(card, ir.Contents(s.value(s.copied_from)), p, s)
            # "It" is then the copy, unless that is only being looked for.
            original = one(replace(phrase, possessor=s.draft.mode != "claim"), s)
    description = Description(original.type, p.text, s.fresh(), s.words.lexicon.is_plural(p.tokens[0]))
    description.copy_of, description.exactly = ir.Field(original.value, "#type"), original.value if p.arg else None
    description.tests.append(ir.Among(ir.Field(description.member.value, "#type"), description.copy_of))
    return description


def _in_play_or_there(card: Description, there: ir.Expr, p: Parse, s: Scope) -> ir.Expr:
    in_play, var = ir.All(card.type, False, card.word), s.fresh()
    fitting = ir.Filter(there, var, ir.Among(ir.Var(var), replace(in_play, anywhere=True)))
    other = ir.Cases(((ir.Compare(">=", ir.Count(fitting), ir.ONE), there), (ir.TRUE, in_play)))
    return ir.Either(COPYING.name, (in_play, other), span=p.span)


def is_particular(description: Description) -> bool:
    """Whether it says just what to make, and is not a sort of card to pick one from."""
    return bool(description.copy_of or description.numbers or description.proper) and description.how is None


@builder
def coming_with(p: Parse, s: Scope) -> NounPhrase:
    if not s.making:
        raise NotMeantError
    phrase: NounPhrase = s.build(p["things"])
    if phrase.description is None or phrase.description.gifts or not is_particular(phrase.description):
        raise NotMeantError
    phrase.description.gifts = p["changes"]
    return replace(phrase, parse=p)


def _is_about_play(test: ir.Expr, member: ir.Expr, s: Scope) -> bool:
    """Whether only a thing that is already in the game could pass."""
    for node in walk(test):
        match node:
            case ir.Call(name, args):
                body = s.program.definitions[name].value
                if any(_is_about_play(body, ir.Var(slot), s) for slot, value in args if value == member):
                    return True
            case ir.Attribute(items, name) if items == member:
                if name not in s.program.attributes or s.program.attributes[name].sort != "number":
                    return True
            case ir.Field(items, name) if items == member and name != "#type":
                return True
            case ir.Among(items, group) if items == member and _are_in_play(group, s):
                return True
            case ir.History() if member in walk(node):
                return True
    return False


def _are_in_play(group: ir.Expr, s: Scope) -> bool:
    match group:
        case ir.Call(name):
            return _are_in_play(s.program.definitions[name].value, s)
        case ir.Filter(items, var, test):
            return _are_in_play(items, s) or _is_about_play(test, ir.Var(var), s)
        case ir.Combine(_, left, right):
            return _are_in_play(left, s) or _are_in_play(right, s)
        case ir.All(_, anywhere):
            return not anywhere
    return isinstance(group, ir.Contents) or (isinstance(group, ir.Field) and group.name == "#neighbours")


def is_new(phrase: NounPhrase, s: Scope) -> bool:
    if phrase.parts:
        return all(is_new(part, s) for part in phrase.parts)
    described = phrase.description
    if described is None or described.base is not None or described.ranks:
        return False
    if described.copy_of:
        return True
    is_counted = phrase.bound in ("a", "plain", "exactly")
    is_named = phrase.bound in ("bare", "the") and described.proper and not described.plural
    is_one_of_many = phrase.bound == "bare" and s.singly
    return (is_counted or is_named or is_one_of_many) and not _is_about_play(
        combine("and", described.tests), described.member.value, s
    )


def design(phrase: NounPhrase, s: Scope) -> ir.Expr:
    """The kind of which to make one."""
    p = phrase.parse
    if phrase.parts:
        if any(part.amount or not part.description or part.description.gifts for part in phrase.parts):
            raise mismatch(p, f"'{p.text}' offers a choice between groups.", "Write it as 'Choose one:' with a list.")
        kinds = [design(part, s) for part in phrase.parts]
        if not all(isinstance(kind, ir.Const) for kind in kinds):
            raise NotMeantError
        names = tuple(name for kind in kinds if isinstance(kind, ir.Const) for name in kind.value)
        return ir.Pick(ir.Const(names), "choice", ir.ONE, ir.ONE, chooser(s), p.text, span=p.span)
    described = phrase.description
    assert described
    if is_particular(described):
        if described.tests[bool(described.copy_of) :] or not (described.copy_of or described.concrete):
            raise mismatch(p, f"'{p.text}' says more than what to make.", "Make it, then change it in a new sentence.")
        return described.copy_of or ir.Const((_only_form(described, s),))
    has_cards = any(s.program.kinds[each].is_card for each in described.type)
    if described.concrete and not (has_cards or described.tests or described.how):
        return ir.Const((described.concrete,))
    how: Literal["choice", "random"] = described.how or "choice"
    cards = ir.Catalogue(described.type, described.var, combine("and", described.tests))
    who = (described.chooser or chooser(s)) if how == "choice" else ir.NOBODY
    return ir.Pick(cards, how, ir.ONE, ir.ONE, who, p.text, promised=True, span=p.span)


def _only_form(described: Description, s: Scope) -> str:
    """Where the text has only ever made 1/1 Boars, "a Boar" is one of those."""
    assert described.concrete
    kind = s.program.kinds[described.concrete]
    forms = kind.type - {kind.id}
    return next(iter(forms)) if kind.is_name and len(forms) == 1 else kind.id


def box(types: Type, p: Parse, s: Scope) -> ir.Expr:
    if not types & s.words.zoned:
        return ir.NOBODY
    s.program.zones.setdefault(BOX, [Zone(BOX, p.span, GAME, s.words.zoned)])
    return ir.Place(GAME_ITEM, BOX)


def _differences(described: Description, s: Scope) -> list[tuple[str, int]]:
    """The numbers that it is said to have, and would not have anyway."""

    def is_printed(name: str, value: int) -> bool:
        slot = s.program.attributes[name].slots.get(described.concrete or "")
        return described.copy_of is None and slot is not None and slot.base == ir.Const(value)

    return [(name, value) for name, value in described.numbers if not is_printed(name, value)]


def is_plain(phrase: NounPhrase, s: Scope) -> bool:
    """Whether one event can make them all, with nothing to add."""
    described = phrase.description
    if described is None or described.gifts or described.exactly or _differences(described, s):
        return False
    return phrase.amount is None or not isinstance(design(phrase, s.fork()), ir.Pick)


def make(phrase: NounPhrase, s: Scope) -> Mention:
    """Have the clause begin by making them."""
    p, described = phrase.parse, phrase.description
    if s.draft.mode != "effect":
        raise NotMeantError
    made = ir.Var(s.fresh())
    if phrase.bound == "and":
        parts = [make(replace(part, possessor=True), s).value for part in phrase.parts]
        whole = parts[0]
        for part in parts[1:]:
            whole = ir.Combine("union", whole, part)
        s.draft.making.append(ir.Let(made.name, whole, span=p.span))
    else:
        s.draft.making += _creation(phrase, made, s)
    if described and described.exactly:
        s.draft.making.append(ir.Imitate(made, described.exactly, span=p.span))
    for name, value in _differences(described, s) if described else ():
        act = ir.Act(builtin("set", name), (made, ir.Const(value)), span=p.span)
        s.draft.making.append(ir.Batch((), (act,), s.fresh(), span=p.span))
    several = phrase.bound == "and" or phrase.amount is not None
    loops = frozenset(member.value for member in s.members.values())
    mention = Mention(made, phrase.type, p.text, several, possessor=phrase.possessor, within=loops)
    if described and described.gifts:
        is_card = bool(described.concrete and s.program.kinds[described.concrete].is_card)
        s.draft.making += given_at_birth(described.gifts, s, mention, is_card)
    s.mention(mention, p)
    return mention


def _creation(phrase: NounPhrase, made: ir.Var, s: Scope) -> list[ir.Effect]:
    p, kind, count, result = phrase.parse, design(phrase, s), phrase.amount or ir.ONE, s.fresh()
    if not isinstance(count, ir.Const | ir.Var):
        count = hoist(Mention(count, NUMBER), s).value
    # Each is picked afresh.
    one_by_one = isinstance(kind, ir.Pick) and count != ir.ONE
    act = ir.Act(CREATE, (kind, ir.ONE if one_by_one else count, box(phrase.type, p, s), TOP), span=p.span)
    batch = ir.Batch((), (act,), result, span=p.span)
    event = ir.Var(s.fresh())
    creations = ir.Filter(ir.Var(result), event.name, ir.Among(ir.Const(("#create",)), ir.Field(event, "#tags")))
    return [
        ir.Repeat(batch, count, keeps=(result,), span=p.span) if one_by_one else batch,
        ir.Let(made.name, ir.Field(creations, "#subject"), span=p.span),
    ]


def wanted_new(p: Parse, s: Scope, want: Type, within: Parse | None = None) -> NounPhrase | None:
    """The phrase, if it describes things that are not in the game yet."""
    twin = s.fork()
    with twin.setting(making=True, copied_from=within):
        phrase = noun_phrase(p, twin, want)
    if not is_new(phrase, twin):
        return None
    s.adopt(twin)
    return phrase


@builder
def transform(p: Parse, s: Scope) -> list[ir.Act]:
    if has_word(p, "become") and not any(part.phrase.builder == "copy_of" for part in p["form"].walk()):
        raise NotMeantError
    if p.get("things"):
        doer(p, s)
        old = one(replace(noun_phrase(p["things"], s, s.words.zoned), possessor=True), s)
    elif s.subject is None and s.this and s.this.type <= s.words.zoned:
        old = s.this
    else:
        old = actor(p, s, s.words.zoned)
    phrase = wanted_new(p["form"], s, s.words.zoned)
    if phrase is None or phrase.bound == "and" or phrase.amount:
        raise mismatch(p["form"], f"'{p['form'].text}' is not one new thing.", "Write 'a NAME' or 'a copy of ...'.")
    return in_place_of(p, s, old.value, make(phrase, s).value)


def in_place_of(p: Parse, s: Scope, old: ir.Expr, new: ir.Expr) -> list[ir.Act]:
    # It is not lost for nothing if there was none to copy.
    gone = ir.Filter(old, s.fresh(), ir.Compare(">=", ir.Count(new), ir.ONE))
    place, slot = ir.Var(s.fresh()), ir.Var(s.fresh())
    s.draft.making += [
        ir.Let(place.name, ir.Field(old, "#place"), span=p.span),
        ir.Let(slot.name, ir.Field(old, "#slot"), span=p.span),
        ir.Batch((), (ir.Act(MOVE, (gone, ir.NOBODY, ir.NOBODY, TOP), span=p.span),), s.fresh(), span=p.span),
    ]
    return [ir.Act(MOVE, (new, place, ir.NOBODY, slot))]


@builder
def copy_things(p: Parse, s: Scope) -> ir.Effect:
    """ "Copy a card in your deck and add it to your hand"."""
    doer(p, s)
    original = one(replace(noun_phrase(p["things"], s, s.words.zoned), possessor=True), s)
    if not (s.goes_on or s.rest):
        raise mismatch(p, f"'{p.text}' does not say where the copy goes.", "Write 'Put a copy of ... into ZONE'.")
    copy = Description(original.type, p.text, s.fresh(), copy_of=ir.Field(original.value, "#type"))
    make(NounPhrase(p, "a", copy), s)
    return ir.NOTHING
