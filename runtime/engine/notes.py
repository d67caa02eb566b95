"""What one piece of text keeps on a thing or an event for another to read, and what is lent toward a cost."""

from __future__ import annotations

from typing import Any

from ...compiler.core.nodes import Read, Write
from ...compiler.model.builtins import CANCELLED, TARGETS
from . import lasting
from .decisions import Items, RefusedError
from .records import Event
from .state import Frame, State
from .values import read, store
from .zones import in_play, zone_at

_LENT, _WHEREABOUTS = ("lent",), "#whereabouts"


def note(state: State, frame: Frame, node: Write, items: Items, value: Any) -> None:
    """To note nothing is to forget."""
    for item in items:
        notes = {node.key: value}
        if node.key == TARGETS:
            notes[_WHEREABOUTS] = tuple(map(state.where.get, value))
        for name, its in notes.items():
            if its:
                state.remember(("note", item, name), its)
            elif ("note", item, name) in state.memory:
                state.forget(("note", item, name))
    state.changed = -1


def unaim(state: State, frame: Frame, node: Write, things: Items) -> None:
    """Each pick is noted by its place in the text."""
    notes = (key for key in state.memory if key[0] == "note" and key[1] in things)
    state.forget(*(key for key in notes if type(key[2]) is tuple or key[2] in (TARGETS, _WHEREABOUTS)))


def noted(state: State, node: Read, items: Items) -> Any:
    name, otherwise = node.key
    return state.memory.get(("note", items[0], name), otherwise) if items else otherwise


def astray(state: State, node: Read, thing: str) -> int:
    """How many of its targets are not where they were. To change sides in play is to stay."""
    targets, places = (state.memory.get(("note", thing, name), ()) for name in (TARGETS, _WHEREABOUTS))
    return sum(
        not in_play(state, target)
        if place is None or getattr(zone_at(state, place), "active", False)
        else state.where.get(target) != place
        for target, place in zip(targets, places, strict=True)
    )


def as_it_went(state: State, event: Event) -> Event:
    """An action that was paid for and then cancelled did not happen."""
    if (key := ("note", event.record(), CANCELLED)) not in state.memory:
        return event
    state.forget(key)
    return event._replace(cancelled=True)


def lend(state: State, frame: Frame, node: Write, payers: Items, amount: int) -> None:
    """The payer holds it only so as to spend it, so nothing hears of a gain."""
    cell = state.rules.cells[node.key]
    for payer in payers if amount else ():
        before, slot = read(state, payer, cell.name), cell.slots[state.types[payer]]
        assert slot
        state.remember(_LENT, tuple(({(payer, cell.name): before} | dict(state.memory.get(_LENT, ()))).items()))
        store(state, payer, cell, slot, before + amount)


def square_up(state: State, frame: Frame, node: Write) -> None:
    for (payer, name), before in state.memory.get(_LENT, ()):
        if read(state, payer, name) > before:
            raise RefusedError(f"more {name} was put toward the cost than it takes", node.span)
    if _LENT in state.memory:
        state.forget(_LENT)


def imitate(state: State, frame: Frame, node: Write, copies: Items, originals: Items) -> None:
    """The copies take the original's counters, numbers and statuses, and come under the effects that are on it."""
    for original in originals[:1]:
        cells = state.rules.cells
        own = {name: x for (thing, name), x in state.values.items() if thing == original and name[0] != "#"}
        state.values |= {(copy, name): x for copy in copies for name, x in own.items() if cells[name].sort != "link"}
        for made in state.installed.values():
            if original in made.targets and not made.home:
                names = made.lasting.targets
                env = ((name, (copies if original in its else ()) if name in names else its) for name, its in made.env)
                lasting.begin(state, made._replace(env=tuple(env)))
    state.changed = -1
