"""Read and store counters, numbers, statuses and links. Modifiers are worked out on every read."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from ...compiler.core.points import LAST_LEFT, SETTING
from ...compiler.model.builtins import ECHO
from ...compiler.model.program import LOST, OVER, SQUARE, THE_GAME, WON
from ...dsl.diagnostics import Span
from ...dsl.words import listed
from .decisions import Decision, Items, StoppedError
from .ordering import first_by_age, not_preceded
from .records import Live, Number, Place
from .rules import Cell, Declared, Slot
from .source import Source
from .state import State
from .texts import applies, bearing, copies, covers, on_offer
from .zones import peers_of, zone_at

LARGEST = 10**100
UNLIMITED = 10**18
_Change = tuple[Live, str, Number, int | None]


def tidy(value: Number) -> Number:
    if type(value) is int and -LARGEST <= value <= LARGEST:
        return value
    if max(abs(value.numerator), value.denominator) > LARGEST:
        raise StoppedError("budget", "a number grew past 100 digits")
    return int(value) if value.denominator == 1 else value


def tidied(source: Source, number: str) -> str:
    found, low, high = source.temporary(), source.constant(-LARGEST), source.constant(LARGEST)
    return (
        f"({found} if type({found} := {number}) is int and {low} <= {found} <= {high} else {source.call(tidy, found)})"
    )


def whole(state: State, value: Number, span: Span) -> int:
    """A fraction where a whole number is needed. Text that does not say how to round it is read both ways."""
    if not isinstance(value, Fraction):
        return value
    block = state.rules.block_at(span)
    what = f"how a fraction is rounded in {block.title if block else 'the question'}"
    ask = partial(Decision, "reading", span, what=what, pool=("rounded down", "rounded up"))
    return value.numerator // value.denominator + state.assume(("rounding", span), ask)


def declared(state: State, thing: str, name: str, given: Declared) -> Any:
    if given.block is not None:
        state.session.consulted[given.block] = None
    if given.value is None:
        return given.fixed
    value, node = given.value, given.node
    found = state.unless_busy((thing, name, node), partial(value, state, dict(bearing(state, thing))))
    if found is None:
        raise StoppedError("gap", f"the {name} of {thing} is worked out from itself", node.span)
    return found


def capacity(state: State, place: Place) -> Any:
    rules, zone = state.rules, zone_at(state, place)
    given = zone and zone.capacity and rules.once(zone, lambda: rules.declared(rules.book.capacity(zone)))
    return declared(state, place.holder, place.zone, given) if given else UNLIMITED


def slot_of(state: State, thing: str, name: str) -> Slot | None:
    return state.rules.cells[name].slots[state.types.get(thing)]


def start_of(state: State, thing: str, cell: Cell, slot: Slot) -> Any:
    """Its value while nothing is stored."""
    if slot.base is not None:
        return declared(state, thing, cell.name, slot.base)
    if cell.sort == "number":
        raise StoppedError("gap", f"the {cell.name} of {thing} is not given", cell.attribute.span)
    return () if cell.sort == "link" else 0


def store(state: State, thing: str, cell: Cell, slot: Slot, value: Any) -> None:
    if value == slot.base.fixed if slot.base else not value and cell.sort != "number":
        state.values.pop((thing, cell.name), None)
    else:
        state.values[thing, cell.name] = value
    state.changed |= cell.bit
    if cell.name == SQUARE and thing not in state.where:
        state.relist(state.rules.topics_of.get(state.types[thing], ()))


def clamp(state: State, thing: str, name: str, value: Number, slot: Slot) -> Number:
    def compute() -> Number:
        capped = value if slot.high is None else min(value, declared(state, thing, name, slot.high))
        return capped if slot.low is None else max(capped, declared(state, thing, name, slot.low))

    return state.whichever(compute)


def value_of(state: State, thing: str, cell: Cell) -> Any:
    slot = cell.slots[state.types.get(thing)]
    if slot is not None and slot.is_stored:
        value = state.values.get((thing, cell.name))
        return start_of(state, thing, cell, slot) if value is None else value
    if members := cell.attribute.members:
        return sum(read(state, thing, member) for member in members)
    if slot is None:
        if cell.sort == "number":
            raise StoppedError("gap", f"{thing} has no {cell.name}", cell.attribute.span)
        return () if cell.sort == "link" else 0
    changes = _changes(state, thing, cell) if cell.is_modified else []
    value = 0 if any(each[1] == "=" for each in changes) else state.values.get((thing, cell.name))
    value = _modified(state, thing, cell.name, start_of(state, thing, cell, slot) if value is None else value, changes)
    return clamp(state, thing, cell.name, value, slot) if slot.high or slot.low else value


def total(state: State, things: Items, cell: Cell) -> Any:
    amount = 0
    for thing in things:
        slot = cell.slots[state.types.get(thing)]
        if slot is None or slot.start is None:
            amount += value_of(state, thing, cell)
        elif (value := state.values.get((thing, cell.name))) is not None:
            amount += value
        else:
            amount += slot.start
            if slot.cites is not None:
                state.session.consulted[slot.cites] = None
    return amount


def reading(source: Source, things: str, cell: Cell) -> str:
    def of_all(things: str) -> str:
        return source.call(
            {"status": holds, "link": linked}.get(cell.sort, total), "state", things, source.constant(cell)
        )

    if not cell.is_bare:
        return of_all(things)
    return source.of_one(things, lambda thing: f"state.values.get(({thing}, {source.constant(cell.name)}), 0)", of_all)


def holds(state: State, things: Items, cell: Cell) -> bool:
    for thing in things:
        if not value_of(state, thing, cell):
            return False
    return bool(things)


def linked(state: State, things: Items, cell: Cell) -> Items:
    return tuple(dict.fromkeys([each for thing in things for each in value_of(state, thing, cell)]))


def read(state: State, thing: str, name: str) -> Any:
    return value_of(state, thing, state.rules.cells[name])


def echoes(state: State, thing: str, labels: Sequence[str]) -> int:
    """How many more times its abilities with these labels go off. The empty label stands for any trigger."""
    return sum(read(state, thing, ECHO + label) for label in labels if label in state.rules.echoes)


def _changes(state: State, thing: str, cell: Cell) -> list[_Change]:
    changes: list[_Change] = []
    nothing: Any = () if cell.sort == "link" else 0
    for live in copies(state, cell.topic, (thing,)):
        live = on_offer(state, live, state.context)
        is_overridden = live.effect and (thing, cell.name) in state.installed[live.effect].overridden
        if not is_overridden and covers(state, live, thing) and applies(state, live):
            node = state.rules.ready[live.text].node
            amount = partial(state.rules.values[node.value], state, {**dict(live.env), node.var: (thing,)})
            changes.append((live, node.op, state.unless_busy(live.identity, amount) or nothing, node.floor))
            state.fire(live.text.block)
    return changes


def _modified(state: State, thing: str, name: str, value: Number, changes: list[_Change]) -> Number:
    while changes:
        first = changes[0]
        # Sums commute, and so do products. Any other mix needs an order.
        sorts = {(op, amount if op == "=" else floor) for _, op, amount, floor in changes}
        if len(sorts if state.session.prune else changes) > 1:
            ready = [changes[at] for at in not_preceded(state, [each[0] for each in changes])]
            if state.rules.keeps_ages:
                ready = [ready[at] for at in first_by_age(state, [each[0] for each in ready])]
            ready = [each for each in ready if not any(_goes_before(state, other, each) for other in ready)] or ready
            lives = [each[0] for each in ready]
            fact = "modifiers", name, tuple(live.identity for live in lives)
            first = ready[state.assume(fact, partial(_order_of_modifiers, lives, thing, name))]
        changes = [change for change in changes if change is not first]
        _, op, amount, floor = first
        if floor is not None:
            amount = max(amount, min(0, floor - value))
        value = value + amount if op == "+" else value * amount if op == "*" else amount
    return value if isinstance(value, tuple) else tidy(value)


def _goes_before(state: State, first: _Change, second: _Change) -> bool:
    """Of two lasting effects, one that sets a number goes before a later bonus. For an earlier bonus that is open."""
    if not (first[0].effect and second[0].effect) or (first[1] == "=") == (second[1] == "="):
        return False
    setting, bonus = (first[0].effect, second[0].effect) if first[1] == "=" else (second[0].effect, first[0].effect)
    is_earlier = state.installed[bonus].serial < state.installed[setting].serial
    return (first[1] == "=") != bool(is_earlier and state.reading(SETTING, setting.lasting.span))


def _order_of_modifiers(lives: list[Live], thing: str, name: str) -> Decision:
    what = f"the order in which {listed([live.title for live in lives])} change {thing}'s {name}"
    order = Decision("order", lives[0].text.span, what=what, pool=tuple(range(len(lives))))
    order.parties = [(live.text.origin, live.identity) for live in lives]
    order.__dict__["options"] = [f"{live.title} first" for live in lives]
    return order


def is_last_left(state: State, thing: str) -> bool:
    """Whether the game has ended with no winner named, and with all of its kind out but this one."""
    values = state.values
    if (THE_GAME, OVER) not in values or (THE_GAME, LOST) in values or any(name == WON for _, name in values):
        return False
    peers = peers_of(state, thing)
    return bool(peers[1:]) and [each for each in peers if (each, LOST) not in values] == [thing]


def has_result(state: State, thing: str, result: str, span: Span) -> bool:
    """When the players win or lose, each of them does."""
    if (thing, result) in state.values or (THE_GAME, result) in state.values:
        return True
    return result == WON and is_last_left(state, thing) and bool(state.reading(LAST_LEFT, span))
