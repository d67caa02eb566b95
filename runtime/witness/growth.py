"""Tell that a chain which never repeats exactly has no end, since each lap takes it further from every way out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from ...compiler.core import nodes as c
from ...compiler.model.abilities import Ability
from ..engine import State
from ..engine.values import UNLIMITED, capacity, slot_of
from ..engine.zones import in_play
from .drafts import Draft
from .needs import leaves
from .probing import Reading
from .solving import COMPARISONS, Scope, Solver, is_number

_LAPS = 4
Solving = Callable[[Reading], tuple[Solver, Draft, Scope]]


def endless_texts(readings: Sequence[Reading], solving: Solving) -> list[Ability]:
    """`readings` are all those of a run that met no decision and ran out of steps. None, if it may yet end."""
    # Each "if you can" that was being tried when the steps ran out is noted last, with no value.
    readings = [each for each in readings if each.value is not None]
    gates = [(each.gate, bool(each.value)) for each in readings]
    lengths = range(1, len(gates) // (_LAPS + 1) + 1)
    length = next((n for n in lengths if gates[-n * _LAPS :] == gates[-n:] * _LAPS and _fires(readings[-n:])), 0)
    if not length:
        return []
    laps = [readings[len(gates) - length * turn :][:length] for turn in range(_LAPS, 0, -1)]
    if not all(_is_receding(each, solving) for each in zip(*laps, strict=True)):
        return []
    return _fires(laps[0])


def _fires(lap: Sequence[Reading]) -> list[Ability]:
    return [*dict.fromkeys(x.owner for x in lap if isinstance(x.owner, Ability) and x.gate.sort != "hook")]


def _trend(values: Sequence[Any]) -> int | None:
    """Up, level or down; None if it turns or slows."""
    steps = [after - before for before, after in pairwise(values)]
    sign = (steps[0] > 0) - (steps[0] < 0)
    is_steady = all(sign * later >= sign * earlier and (sign or not later) for earlier, later in pairwise(steps))
    return sign if is_steady else None


def _margins(reading: Reading, solving: Solving) -> list[Any]:
    """How far each comparison is from turning, and each amount from 0."""
    solver, draft, scope = solving(reading)
    found = [each.amount for each in (reading.value or ())[:1]] if reading.gate.sort == "event" else []
    for leaf, its in leaves(solver, draft, reading.gate.node, scope):
        if isinstance(leaf, c.Op) and leaf.op in COMPARISONS:
            left, right = (solver.value(draft, each, its) for each in leaf.operands)
            found += [left - right] if is_number(left) and is_number(right) else []
    return found


def _is_receding(readings: Sequence[Reading], solving: Solving) -> bool:
    """Of one gate, lap after lap."""
    for margins in zip(*(_margins(each, solving) for each in readings), strict=False):
        if (trend := _trend(margins)) is None or trend * margins[0] < 0 or (trend and not margins[-1]):
            return False
    states = [each.state for each in readings]
    return all(_has_room(states, *key) for key in states[0].values | states[-1].values) and _zones_last(states)


def _has_room(states: Sequence[State], thing: str, name: str) -> bool:
    values = [dict.get(each.values, (thing, name), 0) for each in states]
    if not all(map(is_number, values)) or len(set(values)) == 1 or thing not in states[0].types:
        return True
    if not any(in_play(each, thing) for each in states[2:]):
        # Each lap may make a thing of its own, and be done with it.
        return True
    slot, trend = slot_of(states[-1], thing, name), _trend(values)
    is_capped = slot and (slot.high or states[-1].rules.cells[name].families)
    return bool(slot and trend and not (is_capped if trend > 0 else slot.low))


def _zones_last(states: Sequence[State]) -> bool:
    for place in states[0].zones | states[-1].zones:
        trend = _trend([len(each.zones.get(place, ())) for each in states])
        if trend is None or trend < 0 or (trend and capacity(states[-1], place) < UNLIMITED):
            return False
    return True
