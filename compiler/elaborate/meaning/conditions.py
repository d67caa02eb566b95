"""Conditions, and what can be said of a subject in one."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Literal

from ...english.matcher import Parse
from ...english.vocabulary import Unit
from ...model import ir
from ...model.program import FACES, GAME, GAME_ITEM, LOST, NUMBER, OVER, WON, Attribute
from ...model.trees import combine, names_read, negate
from ...model.typesets import any_of
from ..calls import call
from ..references import (
    Comparison,
    Description,
    NounPhrase,
    actor,
    antecedent,
    bound_test,
    candidates,
    claim,
    noun_phrase,
    one,
    thing,
)
from ..scope import Draft, Mention, NotMeantError, Scope, Subject, ambiguous, builder, has_word, mismatch
from .amounts import Quantity, unit_holders, unit_value
from .places import held_in, locate, trailing_place, zones_named
from .qualifiers import adjective_type, whose_thing
from .ranks import belonging

_ENDS: tuple[tuple[Comparison, str], ...] = ((">=", "low"), ("<=", "high"))


def conjoin(left: ir.Expr, right: ir.Expr) -> ir.Expr:
    """`right` may speak of the thing that `left` found."""
    if isinstance(left, ir.Quantified) and left.op == "some" and names_read(right) & _found(left):
        return replace(left, test=conjoin(left.test, right))
    return combine("and", (left, right))


def _found(test: ir.Expr) -> set[str]:
    return {test.var, *_found(test.test)} if isinstance(test, ir.Quantified) else set()


def _joined(op: Literal["and", "or"], left: ir.Expr, right: ir.Expr) -> ir.Expr:
    return conjoin(left, right) if op == "and" else combine("or", (left, right))


@builder
def logic(p: Parse, s: Scope) -> ir.Expr:
    return _joined(p.arg, s.value(p["left"]), s.value(p["right"]))


@builder
def listed_or(p: Parse, s: Scope) -> ir.Expr:
    return _joined("or", claim(s, lambda: s.value(p["left"])), claim(s, lambda: s.value(p["right"])))


@builder
def predicates(p: Parse, s: Scope) -> ir.Expr:
    right = p["right"].inner()
    is_list = right.phrase.builder == "predicates" and right.phrase.category == p.phrase.category
    if (is_list and right.arg != p.arg) or (has_word(p, ",") and not has_word(p, "and") and not is_list):
        raise NotMeantError
    quantities = [side.inner().get("quantity") for side in (p["left"], right)]
    if [q and (q["count"].arg if q.get("count") else q.arg) for q in quantities] == ["none", "bare"]:
        raise NotMeantError
    # "Is not X or Y" is neither of them, and "is not X and Y" is unclear.
    first = (right["left"] if is_list else right).inner()
    if p["left"].phrase.shown == "not {quality}" and first.phrase.builder != "denied":
        raise NotMeantError
    with s.setting(shared_place=trailing_place(p["right"]) if p.phrase.category == "holdings" else None):
        left = claim(s, lambda: s.value(p["left"]))
    return _joined(p.arg, left, claim(s, lambda: s.value(p["right"])))


@builder
def denied(p: Parse, s: Scope, *subject: ir.Expr) -> ir.Expr:
    inner = next(iter(p.parts.values()))
    # "Is not X and Y" does not say how far the "not" reaches.
    is_list = inner.inner().phrase.builder == "predicates"
    if (is_list and inner.inner().arg == "and") or any(part.phrase.shown == "not {quality}" for part in inner.walk()):
        raise NotMeantError
    return negate(claim(s, lambda: s.value(inner, *subject)))


def _check_not_pooled(p: Parse, s: Scope) -> None:
    """ "The players have 9 coins" may be each, or between them."""
    head = p["things"].inner()
    is_several = head.arg in ("the", "bare", "") and head.phrase.builder in ("determined", "players")
    if s.in_ruling or has_word(p, "each", "both", "all") or not is_several:
        return
    counts = (part for part in p["predicate"].walk() if part.phrase.category == "count" and part.get("amount"))
    is_held = p["predicate"].tokens[0].text.lower() in ("have", "control", "own", "hold")
    if is_held and next(counts, None) and s.words.lexicon.is_plural(head.tokens[-1]):
        phrase = noun_phrase(head, s.fork())
        if phrase.type != GAME:
            hint = "Write 'each ... has', or compare 'the total ... of' them."
            raise ambiguous(p, f"'{p.text}' could be true of each, or of them all together.", hint)


@builder
def predicated(p: Parse, s: Scope) -> ir.Expr:
    _check_not_pooled(p, s)

    def build() -> ir.Expr:
        with s.setting(subject=Subject(p["things"], s.draft), all_together=has_word(p, "each", "both", "all")):
            return s.value(p["predicate"])

    return claim(s, build)


@builder
def compared(p: Parse, s: Scope) -> ir.Expr:
    with s.setting(compared=p["amount"].inner().get("unit")):
        return claim(s, lambda: s.value(p["comparing"], s.value(p["amount"])))


@builder
def comparison(p: Parse, s: Scope, left: ir.Expr) -> ir.Expr:
    with s.setting(after_than=has_word(p, "than", "exceeds")):
        return ir.Compare(p.arg, left, s.value(p["amount"]))


@builder
def between(p: Parse, s: Scope, value: ir.Expr) -> ir.Expr:
    return combine("and", (ir.Compare(">=", value, s.value(p["low"])), ir.Compare("<=", value, s.value(p["high"]))))


@builder
def parity(p: Parse, s: Scope, value: ir.Expr) -> ir.Expr:
    half = ir.Arithmetic("/", value, ir.Const(2))
    is_even = ir.Compare("=", ir.Rounded(half, "down"), half)
    return is_even if p.arg == "0" else ir.Not(is_even)


@builder
def there_is(p: Parse, s: Scope) -> ir.Expr:
    with s.setting(subject=Subject(None, Draft("plain"), Mention(GAME_ITEM, GAME, "the game"))):
        return claim(s, lambda: s.value(p["holdings"]))


def _exists(phrase: NounPhrase, s: Scope) -> ir.Expr:
    if phrase.description is None or phrase.bound in ("all", "the"):
        raise NotMeantError
    one(replace(phrase, bound="a") if phrase.bound == "bare" else phrase, s)
    return ir.TRUE


def _unless(p: Parse, test: ir.Expr) -> ir.Expr:
    return negate(test) if has_word(p, "not") else test


@builder
def place_is(p: Parse, s: Scope) -> ir.Expr:
    def build() -> ir.Expr:
        place = s.value(p["place"])
        if p.arg == "full" and not any(zone.capacity for zone in zones_named(p["place"], s)):
            raise mismatch(p, f"'{p['place'].text}' has no limit, so it is never full.", "Declare it with 'at most N'.")
        size = ir.Count(ir.Contents(place))
        full = ir.Compare(">=", size, ir.Field(place, "#capacity"))
        return _unless(p, ir.Compare("=", size, ir.ZERO) if p.arg == "empty" else full)

    return claim(s, build)


@builder
def place_holds(p: Parse, s: Scope) -> ir.Expr:
    def build() -> ir.Expr:
        phrase = noun_phrase(p["things"], s, held_in(p["place"], s))
        tests: list[ir.Expr] = []
        for part in phrase.parts if phrase.bound == "and" else (phrase,):
            if part.known:
                tests.append(ir.Among(one(part, s).value, ir.Contents(s.value(p["place"]))))
            elif part.description:
                locate(p["place"], s, part.description)
                tests.append(claim(s, partial(_exists, part, s)))
            else:
                raise NotMeantError
        return combine("and", tests)

    return claim(s, build)


@builder
def game_over(p: Parse, s: Scope) -> ir.Expr:
    return _unless(p, ir.Attribute(GAME_ITEM, OVER))


@builder
def result(p: Parse, s: Scope) -> ir.Expr:
    test = ir.Attribute(actor(p, s).value, WON if p.arg.endswith("won") else LOST)
    return negate(test) if p.arg.startswith("not") else test


@builder
def is_adjective(p: Parse, s: Scope) -> ir.Expr:
    if p["adjective"].phrase.builder in ("of_kind", "other", "different"):
        raise NotMeantError
    return s.value(p["adjective"], actor(p, s, adjective_type(p["adjective"], s)))


@builder
def is_things(p: Parse, s: Scope) -> ir.Expr:
    described = p.get("single") or p["things"]
    # What the subject is compared with tells which earlier thing "it" is, so look at that first.
    peek = s.fork()
    wanted = noun_phrase(described, peek)
    if wanted.description and wanted.description.label is not None and wanted.bound == "bare":
        parts = ir.Parts(actor(p, s, s.program.things).value, wanted.description.label)
        return ir.Compare(">=", ir.Count(parts), ir.ONE)
    if wanted.known and s.subject and _is_plural_link(s.subject.parse):
        raise NotMeantError
    is_pronoun = s.subject and s.subject.parse and s.subject.parse.inner().phrase.builder == "pronoun"
    subject = actor(p, s, wanted.type if is_pronoun else None)
    with s.setting(mentions=list(s.mentions)):
        phrase = noun_phrase(described, s)
        if (
            phrase.bound == "bare"
            and phrase.description
            and not (phrase.description.plural or phrase.description.proper)
        ):
            raise NotMeantError
        if not subject.type & phrase.type and not s.in_ruling:
            message = f"'{subject.word}' is {s.words.describe(subject.type)}, and can never be '{described.text}'."
            raise mismatch(described, message, "Check the kinds, or leave the test out.")
        return ir.Among(subject.value, candidates(phrase, s, anywhere=True))


@builder
def is_in(p: Parse, s: Scope) -> ir.Expr:
    with s.setting(anywhere=True):
        subject = actor(p, s, held_in(p["place"], s))
    inside: ir.Expr = ir.Contents(s.value(p["place"]))
    if p.arg:
        if not any(zone.ordered for zone in zones_named(p["place"], s)):
            raise mismatch(p, f"'{p['place'].text}' is not ordered, so it has no {p.arg}.", "Write 'is in'.")
        inside = ir.Pick(inside, p.arg, ir.ZERO, ir.ONE, ir.NOBODY)
    return ir.Among(subject.value, inside)


@builder
def is_in_play(p: Parse, s: Scope) -> ir.Expr:
    with s.setting(anywhere=True):
        return ir.Among(actor(p, s, s.program.things).value, ir.All(s.program.things, False, "thing"))


@builder
def is_removed(p: Parse, s: Scope) -> ir.Expr:
    return ir.Compare(">=", ir.Field(actor(p, s, s.program.things).value, "#removed"), ir.ONE)


@builder
def is_owned(p: Parse, s: Scope) -> ir.Expr:
    return ir.Among(whose_thing(p, actor(p, s, s.words.zoned).value), thing(p["things"], s))


@builder
def has_quantity(p: Parse, s: Scope) -> ir.Expr:
    q: Quantity = s.build(p["quantity"])
    if q.tags or q.without_tags or q.parse.get("possessive"):
        raise NotMeantError
    if has_word(q.parse, "equal", "+"):
        raise NotMeantError
    if q.unit.attribute and q.unit.attribute.sort == "status":
        if q.bound not in ("bare", "a", "none"):
            raise NotMeantError
        status = ir.Attribute(_holder(p, s, q.unit).value, q.unit.attribute.name)
        return ir.Not(status) if q.bound == "none" else status
    have = _had(p, s, q.parse["tagged"]["unit"])
    return bound_test(p, s, q.bound, have, s.value(q.amount) if q.amount else None)


def _had(p: Parse, s: Scope, word: Parse) -> ir.Expr:
    """Of a word that only events count, a thing has what the game defines as "the ... on" it."""
    unit: Unit = s.build(word)
    if not (unit.attribute or unit.definition):
        kept = (each for name, each in s.program.definitions.items() if name.startswith(f"the {unit.name} on "))
        if (definition := next(kept, None)) and len(definition.roles) == 1:
            holder = actor(p, s, definition.roles[0].type)
            return call(p, s, definition, {definition.roles[0].name: holder.value}, "amount")
    return unit_value(word, s, _holder(p, s, unit))


def _holder(p: Parse, s: Scope, unit: Unit) -> Mention:
    holders = unit_holders(unit)
    # What "it" or "they" have is never the amount of an earlier clause.
    if s.subject and s.subject.parse and s.subject.parse.inner().phrase.builder in ("pronoun", "you"):
        holders &= s.program.things | GAME
        if not holders:
            raise NotMeantError
    return actor(p, s, GAME if holders & GAME and not holders & s.program.things else holders)


@builder
def has_compared(p: Parse, s: Scope) -> ir.Expr:
    have = _had(p, s, p["unit"])
    with s.setting(compared=p["unit"]):
        return s.value(p["comparison"], have)


@builder
def has_bounded(p: Parse, s: Scope) -> ir.Expr:
    have = _had(p, s, p["unit"])
    return ir.Compare(p.arg, have, s.value(p["amount"]))


@builder
def has_either(p: Parse, s: Scope) -> ir.Expr:
    """ "Has no X or Y"."""
    bound, _ = s.build(p["count"])
    if bound != "none" or p["tagged"].phrase.builder != "unit":
        raise NotMeantError
    units = p["tagged"]["unit"], p["last"]
    return combine("and", (ir.Compare("=", unit_value(u, s, _holder(p, s, s.build(u))), ir.ZERO) for u in units))


@builder
def has_link(p: Parse, s: Scope) -> ir.Expr:
    link: Attribute = p["link"].arg
    bound, amount = s.build(p["count"])
    linked = ir.Attribute(actor(p, s, link.holders).value, link.name)
    return bound_test(p, s, bound, ir.Count(linked), s.value(amount) if amount else None)


@builder
def has_things(p: Parse, s: Scope) -> ir.Expr:
    what = p.get("single") or p["things"]
    if s.subject and s.subject.parse and s.subject.parse.inner().phrase.builder == "contents":
        raise NotMeantError
    is_pronoun = s.subject and s.subject.parse and s.subject.parse.inner().phrase.builder == "pronoun"
    holders = any_of(zone.holders for zones in s.program.zones.values() for zone in zones)
    about_parts = any(getattr(part.arg, "sort", None) in ("label", "effect") for part in what.walk())
    subject = actor(p, s, holders if is_pronoun and not about_parts else None)
    # A card that "has a charm attached to it" is its host, and need not control it.
    is_joined = any(part.phrase.builder == "joined_to" and part.tokens[-1].text == "it" for part in what.walk())
    if is_joined and not subject.type & holders:
        raise NotMeantError
    with s.setting(holder=subject, anywhere=False):
        phrase = noun_phrase(what, s)
    # "Has 6 Might" is the counter, though there may be a keyword of that name too.
    unit = s.words.units.get(s.words.keys(phrase.description.word)) if about_parts and phrase.description else None
    if phrase.amount and unit and unit.attribute and unit.attribute.holders & subject.type:
        raise NotMeantError
    if phrase.known and subject.type <= s.words.zoned - holders and phrase.type <= s.program.things:
        raise NotMeantError
    if phrase.known and subject.type != GAME:
        return ir.Among(whose_thing(p, one(phrase, s).value), subject.value)
    if phrase.parts:
        tests = [claim(s, partial(_has, p, s, subject, part)) for part in phrase.parts]
        return combine("and" if phrase.bound == "and" else "or", tests)
    return _has(p, s, subject, phrase)


def _has(p: Parse, s: Scope, subject: Mention, phrase: NounPhrase) -> ir.Expr:
    description: Description | None = phrase.description
    if description is None:
        raise NotMeantError
    if subject.type != GAME:
        description.everywhere |= s.words.conventions.settled.get("have") == "anywhere" and not has_word(
            p, "control", "hold"
        )
        belonging(phrase.parse, s, description, subject, p)
    return _exists(phrase, s)


@builder
def shows(p: Parse, s: Scope) -> ir.Expr:
    bound, amount = s.build(p["count"]) if p.get("count") else ("a", None)
    shown = ir.Symbols(actor(p, s, FACES).value, p["symbol"].arg)
    test = bound_test(p, s, bound, shown, s.value(amount) if amount else None)
    return negate(test) if p.arg else test


@builder
def shows_number(p: Parse, s: Scope) -> ir.Expr:
    roll = actor(p, s, FACES | NUMBER)
    return s.value(p["comparison"], roll.value if roll.type == NUMBER else ir.Symbols(roll.value, None))


def _is_plural_link(p: Parse | None) -> bool:
    return p is not None and p.inner().phrase.builder == "linked" and p.inner()["link"].arg.plural


@builder
def link_is(p: Parse, s: Scope) -> ir.Expr:
    """ "Your allies are A and B": those, and no others."""

    def build() -> ir.Expr:
        linked = noun_phrase(p["relative"], s)
        phrase = noun_phrase(p["things"], s, linked.type)
        if not _is_plural_link(p["relative"]) or not all(part.known for part in phrase.parts or (phrase,)):
            raise NotMeantError
        group, named = candidates(linked, s), candidates(phrase, s)
        return combine("and", (ir.Among(named, group), ir.Among(group, named)))

    return claim(s, build)


@builder
def face(p: Parse, s: Scope) -> ir.Expr:
    """What the last roll came to."""
    rolls = [m for m in s.mentions if m.pool is not None and m.type in (FACES, NUMBER)]
    with s.setting(mentions=rolls):
        roll = antecedent(p, s, FACES if p.get("symbol") else FACES | NUMBER)
    s.mention(roll, p)
    if p.get("symbol"):
        bound, amount = s.build(p["count"]) if p.get("count") else ("a", None)
        return bound_test(p, s, bound, ir.Symbols(roll.value, p["symbol"].arg), s.value(amount) if amount else None)
    if s.is_plural(roll):
        raise mismatch(p, "There were several rolls.", "Say it within 'For each ...:'.")
    total = roll.value if roll.type == NUMBER else ir.Symbols(roll.value, None)
    if p.get("comparison"):
        return s.value(p["comparison"], total)
    if p.arg == "range":
        return combine("and", (ir.Compare(op, total, ir.Const(p[end].arg)) for op, end in _ENDS))
    test = ir.Compare(">=" if p.arg == ">=" else "=", total, s.value(p["amount"]))
    return combine("or", (test, s.value(p["face"]))) if p.get("face") else test


@builder
def has_rolled(p: Parse, s: Scope) -> ir.Expr:
    if noun_phrase(p["things"], s).known is None:
        raise NotMeantError
    return s.value(p["face"])


@builder
def neither(p: Parse, s: Scope) -> ir.Expr:
    return negate(combine("or", (claim(s, partial(s.value, p[side])) for side in ("left", "right"))))


@builder
def has_more_of(p: Parse, s: Scope) -> ir.Expr:
    """ "More power than speed"."""
    return ir.Compare(p.arg, *(unit_value(p[role], s, _holder(p, s, s.build(p[role]))) for role in ("unit", "other")))
