"""Text that is simply so: modifiers, statuses held, can and can't, and text granted or blanked."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal, cast

from ...dsl.parser import parse_inside
from .. import ir
from ..matcher import Parse
from ..program import GAME, GAME_ITEM, NUMBER, Attribute, Type
from ..references import NounPhrase, candidates, doer, fix, hoist, noun_phrase, spread
from ..references import you as who_you_are
from ..scope import Mention, NotMeantError, Scope, builder, has_word, mismatch
from ..text import as_parts, body_effect
from ..trees import combine, find, names_read, negate, sequence, substitute
from ..vocabulary import Noun, Unit
from .amounts import Quantity, amount_in, arithmetic_of
from .changes import attribute_of
from .patterns import Sketch, is_running, watch_status
from .standing import make_lasting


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


def _wanted(p: Parse, s: Scope) -> Type | None:
    """The kind of thing that the first attribute in static text belongs to."""
    for part in p.walk():
        if part.phrase.builder in ("modifier", "static_number") and (unit := s.build(part["unit"])).attribute:
            return frozenset(unit.attribute.holders)
        if part.phrase.builder == "holds":
            return frozenset(s.build(part["adjectives"])[0][0].holders)
    return None


def _is_anywhere(p: Parse) -> bool:
    return any(part.phrase.builder in ("costs", "permission", "blank", "adjusted") for part in p.walk())


def _bearers(phrase: NounPhrase, s: Scope, text: Parse) -> Bearers:
    var = s.fresh()
    if s.lasting:
        everywhere = _is_anywhere(text) and phrase.bound in ("bare", "all", "the")
        with s.setting(anywhere=everywhere):
            fixed = fix(phrase, s)
        return _fixed(fixed, s, var, phrase.parse)
    if (
        phrase.bound == "a"
        and s.this is not None
        and not any(part.phrase.builder in ("permission", "adjusted") for part in text.walk())
    ):
        hint = "Add how long it lasts, as in 'this turn'; or write 'each ...' if it is always so."
        raise mismatch(phrase.parse, f"Standing text cannot pick '{phrase.parse.text}'.", hint)
    with s.drafting("plain"):
        bearers = Bearers(
            candidates(phrase, s), candidates(phrase, s, anywhere=True), var, phrase.type, phrase.parse.text
        )
    if phrase.antecedent:
        s.mention(bearers.member, phrase.parse)
    return bearers


def _fixed(fixed: Mention, s: Scope, var: str, p: Parse) -> Bearers:
    value = s.members.get(fixed.value, fixed).value
    if not isinstance(value, ir.Var):
        value = hoist(replace(fixed, value=value), s).value
    assert isinstance(value, ir.Var)
    s.draft.targets.append(value.name)
    return Bearers(value, value, var, fixed.type, fixed.word)


def _about(bearers: Bearers, s: Scope, p: Parse) -> list[ir.Standing]:
    """Within the text, "it" and "their" are one bearer at a time."""
    s.draft.members[bearers.in_play] = bearers.member
    try:
        text: list[ir.Standing] = s.build(p, bearers)
    finally:
        del s.draft.members[bearers.in_play]
    return [replace(each, span=p.span) if not each.span.file else each for each in text]


@builder
def stated(p: Parse, s: Scope) -> ir.Effect:
    with s.setting(mentions=s.mentions if s.lasting else list(s.mentions)):
        return sequence(s.build(p["stated"])[0])


@builder
def static(p: Parse, s: Scope) -> tuple[list[ir.Standing], Bearers | None]:
    phrase = noun_phrase(p["things"], s, _wanted(p["statics"], s))
    bearers = _bearers(replace(phrase, bound="all") if phrase.bound == "none" else phrase, s, p["statics"])
    text = _about(bearers, s, p["statics"])
    return _forbidden(text) if phrase.bound == "none" else text, bearers


def _forbidden(text: list[ir.Standing]) -> list[ir.Standing]:
    """ "No X can ..." and "can ... only if" are ways to say "can't"."""
    allowing = [each for each in text if isinstance(each, ir.Permission) and each.allowed]
    if len(allowing) < len(text):
        raise NotMeantError
    return [replace(each, allowed=False) for each in allowing]


@builder
def static_number(p: Parse, s: Scope) -> tuple[list[ir.Standing], Bearers | None]:
    phrase = noun_phrase(p["possessive"], s, _wanted(p, s))
    bearers = _bearers(replace(phrase, bound="all") if phrase.bound == "a" and not s.lasting else phrase, s, p)
    return _about(bearers, s, replace(p, phrase=replace(p.phrase, builder="modifier"))), bearers


@builder
def restricted(p: Parse, s: Scope) -> tuple[list[ir.Standing], Bearers | None]:
    if p.get("moment") and p["moment"].arg in ("this", "next"):
        raise NotMeantError
    early = s.test(p["condition"]) if p.arg == "first" else None
    text, bearers = s.build(p["stated"])
    with s.drafting("plain") as draft:
        if bearers:
            draft.members[bearers.in_play] = bearers.member
        test = early or (s.test(p["condition"]) if p.get("condition") else is_running(p["moment"], s))
    if p.arg == "only":
        text = _forbidden(text)
    return [_restrict(each, negate(test) if p.arg in ("not", "only") else test, bearers) for each in text], bearers


def _restrict(text: ir.Standing, test: ir.Expr, bearers: Bearers | None) -> ir.Standing:
    needs = names_read(test)
    if isinstance(text, ir.While):
        return replace(text, text=tuple(_restrict(each, test, bearers) for each in text.text))
    if isinstance(text, ir.Permission | ir.Replacement) and needs & {text.pattern.var, bearers.var if bearers else ""}:
        return replace(text, pattern=replace(text.pattern, test=_for_bearer(text.pattern.test, test, bearers)))
    if bearers and bearers.var in needs and isinstance(text, ir.Modifier | ir.Blank | ir.Grant):
        return replace(text, items=ir.Filter(text.items, bearers.var, test))
    return ir.While(test, (text,), span=text.span)


def _for_bearer(matching: ir.Expr, test: ir.Expr, bearers: Bearers | None, within: ir.Expr | None = None) -> ir.Expr:
    """Add a test on the bearer to a pattern, which has already said where in the event the bearer is."""
    if bearers:
        places = [each.items for each in find(ir.Among, within or matching) if each.group == bearers.anywhere]
        options = [
            combine("and", (ir.Among(place, bearers.anywhere), substitute(test, {bearers.var: place})))
            for place in places
        ]
        test = combine("or", options)
    return combine("and", (matching, test))


@builder
def lasting_verb(p: Parse, s: Scope) -> ir.Effect:
    text, subject = p.get("statics") or p.get("changes") or p["gains"], s.subject
    with s.setting(lasting=True):
        if subject is None:
            bearers = _fixed(who_you_are(p, s), s, s.fresh(), p)
        elif subject.mention is not None:
            bearers = _fixed(subject.mention, s, s.fresh(), p)
        else:
            assert subject.parse
            with s.setting(subject=None, draft=subject.draft):
                phrase = noun_phrase(subject.parse, s, _wanted(text, s))
                bearers = _bearers(phrase, s, text)
            s.draft.targets += subject.draft.targets
            subject.mention = s.mentions[-1] if phrase.antecedent else phrase.known
        # "Until its next turn" is a time of each one's own.
        if subject and subject.mention and any(part.phrase.builder == "pronoun" for part in p["duration"].walk()):
            bearers = _fixed(spread(subject.mention, s), s, s.fresh(), p)
        standing = sequence(_about(bearers, s, text))
    return make_lasting(p, s, standing, s.build(p["duration"]))


@builder
def statics(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    return [text for part in p.parts.values() for text in s.build(part, bearers)]


def _modifier(p: Parse, s: Scope, bearers: Bearers, attribute: Attribute, op: str, amount: ir.Expr) -> ir.Modifier:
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
    if isinstance(amount, ir.Dice) and not s.lasting:
        raise mismatch(p, "Standing text cannot roll dice.", "Add how long it lasts.")
    return [_modifier(p, s, bearers, attribute, p.arg[0], amount)]


@builder
def gains_number(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    q: Quantity = s.build(p["quantity"])
    if q.tags or has_word(q.parse, "+", "more", "extra"):
        raise NotMeantError
    if q.unit.attribute and q.unit.attribute.sort == "status" and q.bound == "bare":
        return [_modifier(p, s, bearers, q.unit.attribute, "=", ir.Const(int(p.arg == "+")))]
    with s.drafting("plain"):
        amount = amount_in(q, s)
    return [_modifier(p, s, bearers, _number(q.parse, q.unit), p.arg, amount)]


def _prices(s: Scope, bearers: Bearers, unit: Unit | None) -> list[Attribute]:
    """The numbers of such things that an action's cost reads, or else the one called "cost" or "price"."""
    names: set[str] = set()
    for routine in s.program.routines.values():
        if routine.block and routine.sort == "action":
            s.words.need(routine.block)
            slots = [ir.Var(role.name) for role in routine.roles[1:] if role.type & bearers.type]
            for act in find(ir.Act, *find(ir.Payment, routine.opening)):
                if unit is None or s.program.routines[act.routine] in unit.routines:
                    names |= {each.name for each in find(ir.Attribute, act) if each.items in slots}
    found = (s.program.attributes.get(name) for name in sorted(names) or (() if unit else ("cost", "price")))
    return [each for each in found if each and each.sort == "number" and each.holders & bearers.type]


@builder
def costs(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    prices = _prices(s, bearers, s.build(p["unit"]) if p.get("unit") else None)
    if len(prices) != 1:
        message = f"It is not clear which number of '{bearers.word}' is its cost."
        raise mismatch(p, message, "Write 'have -1 NUMBER', or give an action a 'cost:' that reads one number.")
    with s.drafting("plain"):
        amount = s.value(p["amount"])
        amount = arithmetic_of("*", amount, s.value(p["each"])) if p.get("each") else amount
    change = _modifier(p, s, replace(bearers, in_play=bearers.anywhere), prices[0], p.arg, amount)
    return [replace(change, anywhere=bearers.anywhere == ir.THIS)]


@builder
def adjusted(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    """ "You take 2 less X" is "If you would take X, reduce it by 2"."""
    quantities = [part for part in p["verb"].walk() if part.phrase.category == "quantity"]
    changes = [part for part in quantities if part.arg in ("extra", "less") or has_word(part, "+")]
    if len(changes) != 1 or changes[0].get("tagged") is None or (s.running and not s.lasting):
        raise NotMeantError
    counted: Quantity = s.build(changes[0])
    # "Gain +2 X this turn" changes X itself.
    if p["verb"].phrase.builder == "deed_change" and counted.unit.attribute and counted.unit.attribute.sort == "number":
        raise NotMeantError
    sketch = Sketch(s.fresh(), Mention(bearers.anywhere, bearers.type, bearers.word), mood="would", change=changes[0])
    with s.setting(subject=None, mentions=list(s.mentions)), s.drafting("plain"):
        s.build(p["verb"], sketch)
        by = s.value(changes[0]["amount"]) if changes[0].get("amount") else ir.ONE
    amount = arithmetic_of("-" if changes[0].arg == "less" else "+", sketch.field("#amount"), by)
    return [ir.Replacement(sketch.pattern(), ir.Adjust(sketch.var, amount=amount, span=p.span), span=p.span)]


@builder
def holds(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    return [_modifier(p, s, bearers, status, "=", ir.Const(int(so))) for status, so in s.build(p["adjectives"])]


def _permission(p: Parse, s: Scope, sketch: Sketch) -> ir.Permission:
    with s.setting(subject=None):
        s.build(p["verb"], sketch)
    s.mention(sketch.event, p)
    # "Can't take X" covers 0 of it too.
    return ir.Permission(replace(sketch.pattern(), minimum=0), p.arg == "yes", span=p.span)


@builder
def permission(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    them = Mention(bearers.anywhere, bearers.type, bearers.word)
    if p.get("adjective"):
        sketch = Sketch(s.fresh(), them)
        watch_status(p["adjective"], s, sketch, "become")
        return [ir.Permission(sketch.pattern(), allowed=False, span=p.span)]
    passive = bool(p["verb"].phrase.gap)
    ruled = _permission(p, s, Sketch(s.fresh(), p.get("things") if passive else them, them if passive else None))
    if bearers.var in names_read(ruled):
        ruled = replace(
            ruled,
            pattern=replace(ruled.pattern, test=_for_bearer(ir.TRUE, ruled.pattern.test, bearers, ruled.pattern.test)),
        )
    if p.get("period"):
        earlier = Sketch(s.fresh(), Mention(ir.Field(ir.Var(ruled.pattern.var), "#subject"), bearers.type))
        if any(s.program.routines[name].sort != "action" for name in ruled.pattern.routines):
            raise NotMeantError
        with s.setting(subject=None, mentions=list(s.mentions)):
            s.build(p["verb"], earlier)
        spent = ir.Compare(">=", ir.Count(ir.History(earlier.pattern(), p["period"].arg)), s.value(p["times"]))
        ruled = replace(ruled, pattern=replace(ruled.pattern, test=combine("and", (ruled.pattern.test, spent))))
    return [ruled]


@builder
def forbid_quantity(p: Parse, s: Scope) -> tuple[list[ir.Standing], Bearers | None]:
    return [_permission(p, s, Sketch(s.fresh(), p.get("things"), p["object"]))], None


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
    this, you = Mention(ir.THIS, bearers.type, "this"), Mention(ir.YOU, s.words.owners(bearers.type), "you")
    settings = {"mentions": [], "lasting": False, "running": False, "subject": None, "previous": None, "rest": ()}
    with s.setting(this=this, you=you, **settings), s.drafting("plain"):
        effect = s.effect(p["keyword"]) if p.get("keyword") else body_effect((parse_inside(p["string"].arg),), s)
    parts = as_parts(effect, p.text)
    if any(part.effect != ir.NOTHING or part.cost for part in parts):
        raise mismatch(p, "Only standing text can be granted, and this has text that runs.", "Grant a trigger instead.")
    return [ir.Grant(bearers.in_play, parts)]


@builder
def blank_now(p: Parse, s: Scope) -> ir.Effect:
    doer(p, s)
    phrase = noun_phrase(p.get("possessive") or p["things"], s, s.program.things)
    bearers = _fixed(fix(phrase, s), s, s.fresh(), p)
    return make_lasting(p, s, ir.Blank(bearers.anywhere, frozenset(), True, span=p.span), s.build(p["duration"]))
