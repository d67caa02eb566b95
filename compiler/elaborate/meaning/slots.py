"""Numbered slots: "slot 2 of your row", "an empty slot", "the card opposite this"."""

from __future__ import annotations

from dataclasses import replace

from ...english.matcher import Parse
from ...model import ir
from ...model.builtins import MOVE, WORD
from ...model.program import GAME, GAME_ITEM, NUMBER, Type, Zone
from ...model.trees import combine, negate, sequence
from ...model.typesets import any_of
from ..references import Description, actor, antecedent, bound_test, chooser, claim, doer, fix, noun_phrase, thing
from ..scope import Mention, NotMeantError, Scope, ambiguous, builder, mismatch
from .clauses import Order
from .initiative import ranked_by
from .moves import source_of
from .places import zones_named
from .positions import one_by_one, picked_number


def _slotted(s: Scope) -> list[Zone]:
    return [zone for zones in s.program.zones.values() for zone in zones if zone.slots]


def _held(s: Scope) -> Type:
    return any_of(zone.holds for zone in _slotted(s))


def number_of_slot(item: ir.Expr) -> ir.Expr:
    return ir.View("#slot number", (item,))


def _zone(p: Parse, s: Scope) -> Zone:
    """The one that the phrase names, or else the only one that has slots."""
    said = p.get("place") or p.get("zone")
    named = _slotted(s) if said is None else zones_named(said, s) if p.get("place") else s.program.zones[said.arg]
    zones = [zone for zone in named if zone.slots]
    if not zones:
        assert said
        raise mismatch(said, f"'{said.text}' has no slots.", "Declare it with ', 3 numbered slots'.")
    if len({zone.name for zone in zones}) > 1:
        raise ambiguous(p, f"'{p.text}' does not say in which zone.", f"Add it, as in 'of the {zones[0].name}'.")
    return max(zones, key=lambda zone: zone.slots)


def _row(p: Parse, s: Scope, may_be_own: bool) -> ir.Expr:
    """The places whose slots are meant."""
    zone, slot = _zone(p, s), p.get("slot") or p
    whose, beside = slot.get("whose"), slot.get("things") or slot.get("possessive")
    if p.get("place") or p.get("zone"):
        if whose:
            raise NotMeantError
        return s.value(p["place"]) if p.get("place") else ir.Place(ir.All(zone.holders), zone.name)
    if zone.holders == GAME:
        if whose:
            raise NotMeantError
        return ir.Place(GAME_ITEM, zone.name)
    if whose:
        return ir.Place(thing(whose, s, zone.holders), zone.name)
    if may_be_own and not beside:
        return ir.Place(actor(p, s, zone.holders).value, zone.name)
    raise ambiguous(
        p, f"'{p.text}' does not say whose {zone.name}.", f"Add 'of your {zone.name}' or 'of a {zone.name}'."
    )


def _vacant(row: ir.Expr) -> ir.Expr:
    return ir.View("#vacant slots", (row,), WORD)


# Each of these gives a slot's number.


@builder
def numbered_slot(p: Parse, s: Scope, zone: Zone, row: ir.Expr) -> ir.Expr:
    number = s.value(p["term"]) if p.get("term") else ir.Const(int(p["place-number"].inner().arg))
    if isinstance(number, ir.Const) and number.value not in range(1, zone.slots + 1):
        raise mismatch(p, f"The {zone.name} has no {p.text}.", f"Its slots go from 1 to {zone.slots}.")
    return number


@builder
def end_slot(p: Parse, s: Scope, zone: Zone, row: ir.Expr) -> ir.Expr:
    return ir.Const(1 if p.arg == "first" else zone.slots)


@builder
def vacant_slot(p: Parse, s: Scope, zone: Zone, row: ir.Expr) -> ir.Expr:
    return picked_number(p, s, _vacant(row))


@builder
def slot_of(p: Parse, s: Scope, zone: Zone, row: ir.Expr) -> ir.Expr:
    said = p.get("things") or p["possessive"]
    phrase = noun_phrase(said, s.fork(), zone.holds)
    if phrase.known and phrase.known.value == ir.YOU:
        raise NotMeantError
    return number_of_slot(thing(said, s, zone.holds))


@builder
def earlier_slot(p: Parse, s: Scope, zone: Zone, row: ir.Expr) -> ir.Expr:
    with s.setting(mentions=[m for m in s.mentions if m.word == "the slot"]):
        return antecedent(p, s, NUMBER).value


def _slot(p: Parse, s: Scope, may_be_own: bool) -> tuple[ir.Expr, ir.Expr]:
    row = _row(p, s, may_be_own)
    return row, s.value(p["slot"], _zone(p, s), row)


@builder
def into_slot(p: Parse, s: Scope, moved: ir.Expr = ir.NOBODY) -> tuple[ir.Expr, ir.Expr]:
    return _slot(p, s, may_be_own=True)


@builder
def in_slot(p: Parse, s: Scope, description: Description) -> None:
    if description.base is not None or not description.type & _zone(p, s).holds or p["slot"].get("vacant"):
        raise NotMeantError
    row, number = _slot(p, s, may_be_own=False)
    description.base = ir.Contents(row)
    description.tests.append(ir.Compare("=", number_of_slot(description.member.value), number))
    if not p.get("zone"):
        # A slot may be empty, so "the" promises nothing.
        description.picks = {"the": lambda items: items}


@builder
def slot_list(p: Parse, s: Scope, zone: Zone) -> list[int]:
    ends = [each.arg for each in (p["numeral"], p.get("last")) if each]
    if any(each not in range(1, zone.slots + 1) for each in ends) or (ends != sorted(set(ends)) and p.arg):
        raise mismatch(p, f"The {zone.name} has no slots {p.text}.", f"Its slots go from 1 to {zone.slots}.")
    more: list[int] = s.build(p["slot-numbers"], zone) if p.get("slot-numbers") else []
    return [*range(ends[0], ends[1] + 1)] if p.arg else ends + more


@builder
def in_slots(p: Parse, s: Scope, description: Description) -> None:
    if description.base is not None or not description.type & _zone(p, s).holds:
        raise NotMeantError
    description.base, own = ir.Contents(_row(p, s, may_be_own=False)), number_of_slot(description.member.value)
    numbers = s.build(p["slot-numbers"], _zone(p, s))
    description.tests.append(combine("or", (ir.Compare("=", own, ir.Const(each)) for each in numbers)))


@builder
def in_facing_slot(p: Parse, s: Scope, description: Description) -> None:
    """In the slot of the same number, in the same zone of someone else."""
    zone = _zone(p, s)
    if description.base is not None or not description.type & zone.holds or zone.holders == GAME:
        raise NotMeantError
    if p.get("things") is None and not (s.this and s.this.type & zone.holds):
        raise mismatch(p, f"'{p.text}' does not say opposite what.", "Write 'opposite ...'.")
    other = thing(p["things"], s, zone.holds) if p.get("things") else ir.THIS
    rivals = ir.Combine("without", ir.All(zone.holders), ir.Field(other, "#controller"))
    description.base = ir.Contents(ir.Place(rivals, zone.name))
    description.tests.append(ir.Compare("=", number_of_slot(description.member.value), number_of_slot(other)))
    description.picks = {"the": lambda items: ir.Pick(items, "the", ir.ZERO, ir.ONE, ir.NOBODY, p.text, span=p.span)}


@builder
def is_in_slot(p: Parse, s: Scope) -> ir.Expr:
    zone = _zone(p, s)
    if p["slot"].get("vacant"):
        raise NotMeantError
    with s.setting(anywhere=True):
        subject = actor(p, s, zone.holds).value
    if not (p.get("place") or p["slot"].get("whose") or zone.holders == GAME):
        return ir.Compare("=", number_of_slot(subject), s.value(p["slot"], zone, ir.Field(subject, "#place")))
    row, number = _slot(p, s, may_be_own=False)
    return combine("and", (ir.Among(subject, ir.Contents(row)), ir.Compare("=", number_of_slot(subject), number)))


@builder
def slot_is(p: Parse, s: Scope) -> ir.Expr:
    def build() -> ir.Expr:
        (row, number), item = _slot(p, s, may_be_own=False), ir.Var(s.fresh())
        there = ir.Filter(ir.Contents(row), item.name, ir.Compare("=", number_of_slot(item), number))
        is_empty = ir.Compare("=", ir.Count(there), ir.ZERO)
        return is_empty if p.arg == "empty" else negate(is_empty)

    if p["slot"].get("vacant"):
        raise NotMeantError
    return claim(s, build)


@builder
def vacant_slots(p: Parse, s: Scope) -> ir.Expr:
    return ir.Count(_vacant(_row(p, s, may_be_own=False)))


@builder
def has_vacant_slots(p: Parse, s: Scope) -> ir.Expr:
    bound, amount = s.build(p["count"])
    return claim(s, lambda: bound_test(p, s, bound, vacant_slots(p, s), s.value(amount) if amount else None))


@builder
def slot_number(p: Parse, s: Scope) -> ir.Expr:
    return number_of_slot(thing(p["possessive"], s, _held(s)))


@builder
def measure_slot(p: Parse, s: Scope, member: Mention) -> ir.Expr:
    if not member.type & _held(s):
        raise mismatch(p, f"'{member.word}' is never in a slot.", "Rank it by something else.")
    return number_of_slot(member.value)


@builder
def by_slot(p: Parse, s: Scope) -> Order:
    return Order(rank=lambda member: ranked_by(measure_slot(p, s, member), p.arg == "most"))


def _named_slot(p: Parse, s: Scope) -> ir.Var:
    """For "that slot"."""
    number = ir.Var(s.fresh())
    loops = frozenset(member.value for member in s.members.values())
    s.mention(Mention(number, NUMBER, "the slot", within=loops), replace(p, start=p.start - 1))
    return number


@builder
def choose_slot(p: Parse, s: Scope) -> ir.Effect:
    doer(p, s)
    if p.get("slot") and not p["slot"].get("vacant"):
        raise NotMeantError
    anyone = ir.ChosenNumber(ir.ONE, ir.Const(_zone(p, s).slots), chooser(s), "a slot")
    number = _slot(p, s, may_be_own=True)[1] if p.get("slot") else anyone
    return ir.Let(_named_slot(p, s).name, replace(number, span=p.span))


@builder
def for_each_slot(p: Parse, s: Scope) -> ir.Effect:
    count, start = ir.Const(_zone(p, s).slots), len(s.mentions)
    number = _named_slot(p, s)
    with s.branch(), s.setting(running=True):
        body = s.effect(p["effects"])
    del s.mentions[start:]
    counted = ir.Let(number.name, ir.Arithmetic("+", number, ir.ONE))
    return sequence([ir.Let(number.name, ir.ZERO), ir.Repeat(sequence([counted, body]), count, span=p.span)])


@builder
def change_slot(p: Parse, s: Scope) -> list[ir.Act]:
    source, item = source_of(p, s), thing(p["things"], s, _held(s))
    pick = ir.Pick(ir.View(p.arg, (item,), WORD), "choice", ir.ONE, ir.ONE, chooser(s), "an empty slot", span=p.span)
    if any(bind.each for bind in s.draft.binds):
        s.draft.times = ir.ONE
    return [ir.Act(MOVE, (item, ir.Field(item, "#place"), ir.NOBODY, ir.View("#number of", (pick,))), source=source)]


@builder
def close_gaps(p: Parse, s: Scope) -> ir.Effect:
    doer(p, s)
    if p.get("place"):
        items: ir.Expr = ir.Contents(_row(p, s, may_be_own=False))
    else:
        items = fix(noun_phrase(p["things"], s, _held(s)), s).value
    way = p.arg or p["along"].arg
    return one_by_one(p, s, items, way, f"#slid {way}")
