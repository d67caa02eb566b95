"""Read counters, numbers, statuses and links. Modifiers are worked out on every read."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from ..compiler import ir
from ..compiler.program import LOST, THE_GAME, WON, Block, Slot
from ..dsl.diagnostics import Span
from ..dsl.words import listed
from .decisions import Decision, StoppedError, UndecidedError
from .live import Live, applies, bearing, copies, covers, unless_busy
from .machine import Machine
from .ordering import not_preceded
from .run import Run
from .state import Number
from .waking import woken_by

LARGEST = 10**100


class Plain(NamedTuple):
    """A value whose start and bounds are fixed numbers, and that nothing else bears on.

    `blocks` declare those numbers, and `wakes` is what a change of it may wake.
    """

    start: Any
    low: int | None
    high: int | None
    is_counter: bool
    blocks: tuple[Block, ...]
    wakes: int


class _PlainSlots(dict[str | None, Plain | None]):
    """By type of thing."""

    def __init__(self, machine: Machine, name: str) -> None:
        self._machine, self._name = machine, name

    def __missing__(self, kind: str | None) -> Plain | None:
        return self.setdefault(kind, self._plain(kind or ""))

    def _plain(self, kind: str) -> Plain | None:
        machine, name, attributes = self._machine, self._name, self._machine.program.attributes
        attribute = attributes.get(name)
        if not attribute or attribute.members or ("modifier", name) in machine.index or kind not in attribute.slots:
            return None
        families = [each.slots[kind] for each in attributes.values() if name in each.members and kind in each.slots]
        slot, is_counter = attribute.slots[kind], attribute.sort == "counter"
        if any(each.high for each in families) or not slot.base or ((slot.low or slot.high) and not is_counter):
            return None
        given = [each for each in (slot.base, slot.low, slot.high) if each]
        start, low, high = (
            each.value if isinstance(each, ir.Const) else None for each in (slot.base, slot.low, slot.high)
        )
        blocks = {block: None for each in given if (block := machine.block_at(each.span))}
        # Only the long way notes exactly which of several doubtful numbers an answer rests on.
        is_doubtful = given[1:] and any(block.basis != "stated" for block in blocks)
        if is_doubtful or not all(isinstance(each, ir.Const) for each in given):
            return None
        return Plain(start, low, high, is_counter, tuple(blocks), woken_by(machine, name))


def plain_slots(machine: Machine, name: str) -> dict[str | None, Plain | None]:
    return machine.once(("plain", name), lambda: _PlainSlots(machine, name))


def reader(machine: Machine, name: str) -> Callable[[Run, str], Any]:
    """The same as `read`, and quicker where the value is plain."""
    slots = plain_slots(machine, name)

    def read_one(run: Run, thing: str) -> Any:
        slot = slots[run.world.types.get(thing)]
        if slot is None or run.then or run.reads is not None:
            return read(run, thing, name)
        if (value := run.world.values.get((thing, name))) is not None:
            return value
        for block in slot.blocks:
            run.session.consulted[block] = None
        return slot.start

    return read_one


def tidy(value: Number) -> Number:
    if type(value) is int and -LARGEST <= value <= LARGEST:
        return value
    if max(abs(value.numerator), value.denominator) > LARGEST:
        raise StoppedError("budget", "a number grew past 100 digits")
    return int(value) if value.denominator == 1 else value


def whole(run: Run, value: Number, span: Span) -> int:
    """A fraction where a whole number is needed. Text that does not say how to round it is read both ways."""
    if type(value) is int or not isinstance(value, Fraction):
        return value
    block = run.machine.block_at(span)
    what = f"how a fraction is rounded in {block.title if block else 'the question'}"
    down = value.numerator // value.denominator
    return down + run.assume(Decision("reading", what, ("rounded down", "rounded up"), span, fact=("rounding", span)))


def slot_of(run: Run, thing: str, name: str) -> Slot | None:
    return run.machine.program.attributes[name].slots.get(run.world.types.get(thing, ""))


def declared(run: Run, thing: str, name: str, expr: ir.Expr) -> Any:
    """A base value, floor or cap."""
    if (block := run.machine.block_at(expr.span)) is not None:
        run.session.consulted[block] = None
    if isinstance(expr, ir.Const):
        return expr.value
    key = thing, name, id(expr)
    if key in run.busy:
        raise StoppedError("gap", f"the {name} of {thing} is worked out from itself", expr.span)
    run.busy.add(key)
    try:
        return run.machine.value(expr)(run, dict(bearing(run, thing)))
    finally:
        run.busy.discard(key)


def stored(run: Run, thing: str, name: str, slot: Slot) -> Any:
    """The value before modifiers."""
    if run.reads is not None:
        run.reads.add((thing, name))
    value = run.world.values.get((thing, name))
    if value is not None:
        return value
    attribute = run.machine.program.attributes[name]
    if slot.base is not None:
        return declared(run, thing, name, slot.base)
    if attribute.sort == "number":
        raise StoppedError("gap", f"the {name} of {thing} is not given", attribute.span)
    return () if attribute.sort == "link" else 0


def store(run: Run, thing: str, name: str, value: Any, slot: Slot) -> None:
    start = slot.base.value if isinstance(slot.base, ir.Const) else None
    if value == start or (not value and run.machine.program.attributes[name].sort in ("status", "link")):
        run.world.values.pop((thing, name), None)
    else:
        run.world.values[thing, name] = value
    run.dirty |= woken_by(run.machine, name)


def clamp(run: Run, thing: str, name: str, value: Number, slot: Slot) -> Number:
    def compute() -> Number:
        capped = value if slot.high is None else min(value, declared(run, thing, name, slot.high))
        return capped if slot.low is None else max(capped, declared(run, thing, name, slot.low))

    return run.whichever(compute)


def read(run: Run, thing: str, name: str) -> Any:
    if run.then and (thing, name) in run.then:
        return run.then[thing, name]
    values = run.world.values
    attribute = run.machine.program.attributes.get(name)
    if attribute is None:
        # When the players win or lose, each of them does.
        return (thing, name) in values or (name in (WON, LOST) and (THE_GAME, name) in values)
    if attribute.members:
        return sum(read(run, thing, member) for member in attribute.members)
    slot = attribute.slots.get(run.world.types.get(thing, ""))
    if slot is None:
        if attribute.sort == "number":
            raise StoppedError("gap", f"{thing} has no {name}", attribute.span)
        return () if attribute.sort == "link" else 0
    if attribute.sort in ("counter", "link"):
        return stored(run, thing, name, slot)
    changes = _modifiers(run, thing, name) if ("modifier", name) in run.machine.index else []
    value = _modified(run, thing, name, slot, changes) if changes else stored(run, thing, name, slot)
    return clamp(run, thing, name, value, slot) if slot.high or slot.low else value


def _modifiers(run: Run, thing: str, name: str) -> list[tuple[Live, str, Number]]:
    changes: list[tuple[Live, str, Number]] = []
    for live in copies(run, ("modifier", name)):
        text = live.ability.text
        assert isinstance(text, ir.Modifier)
        if covers(run, live, text.items, thing) and applies(run, live):
            env = {**dict(live.env), text.var: (thing,)}
            amount = unless_busy(run, live, partial(run.machine.value(text.amount), run, env))
            run.fire(live.ability.block)
            changes.append((live, text.op, amount or 0))
    return changes


def _floor(live: Live) -> int | None:
    assert isinstance(live.ability.text, ir.Modifier)
    return live.ability.text.floor


def _modified(run: Run, thing: str, name: str, slot: Slot, changes: list[tuple[Live, str, Number]]) -> Number:
    value: Number = 0 if any(op == "=" for _, op, _ in changes) else stored(run, thing, name, slot)
    while changes:
        first = changes[0]
        # Sums commute, and so do products. Any other mix needs an order.
        sorts = {(op, amount if op == "=" else _floor(live)) for live, op, amount in changes}
        if len(sorts if run.session.prune else changes) > 1:
            ready = [changes[at] for at in not_preceded(run, [live for live, _, _ in changes])]
            titles = [live.title for live, _, _ in ready]
            what = f"the order in which {listed(titles)} change {thing}'s {name}"
            options = [f"{title} first" for title in titles]
            fact = ("modifiers", name, tuple(live.identity for live, _, _ in ready))
            decision = Decision("order", what, options, first[0].ability.text.span, fact=fact)
            decision.parties = [(live.ability, live.identity) for live, _, _ in ready]
            first = ready[run.assume(decision)]
        changes = [change for change in changes if change is not first]
        live, op, amount = first
        if (floor := _floor(live)) is not None:
            amount = max(amount, min(0, floor - value))
        value = value + amount if op == "+" else value * amount if op == "*" else amount
    return tidy(value)


def fix_starts(run: Run) -> None:
    """A counter's start is read once. One that rests on an unknown or a gap waits until it is needed."""
    for thing, kind in run.world.types.items():
        for name in run.machine.reckoned.get(kind, ()):
            if (thing, name) not in run.world.values:
                with suppress(UndecidedError, StoppedError):
                    run.world.values[thing, name] = read(run, thing, name)
