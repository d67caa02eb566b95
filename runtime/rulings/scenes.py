"""What someone looking at the table would see at one moment of a run."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...compiler.model.program import CONNECTIONS, FOOTPRINT, GAME_ID, LOST, OVER, SQUARE, THE_GAME, WON
from ..engine.decisions import StoppedError, UndecidedError
from ..engine.records import GONE, Place
from ..engine.state import State
from ..engine.values import read
from ..engine.wording import counted, names, show
from ..engine.zones import entries, is_live, members_of, slots_taken, zone_at
from .boards import Board, Spot, boards_of, spot_of

_ENDINGS = {WON: "won", LOST: "lost", OVER: "over"}


class Value(NamedTuple):
    """`sort` is counter, number, status or link. `text` is "?" for a number that the run has not settled."""

    name: str
    sort: str
    text: str


class Pile(NamedTuple):
    """A zone's things, top first. Those in one group are in no settled order. `slots` are their numbers, if any."""

    name: str
    is_ordered: bool
    groups: tuple[tuple[str, ...], ...]
    slots: tuple[int, ...]


@dataclass(frozen=True)
class Thing:
    name: str
    kind: str
    place: str
    is_live: bool
    values: tuple[Value, ...]
    piles: tuple[Pile, ...]
    spot: Spot | None


@dataclass(frozen=True)
class Scene:
    """`things` leaves out the plain spaces of the boards."""

    things: tuple[Thing, ...]
    periods: tuple[str, ...]
    effects: tuple[str, ...]
    boards: tuple[Board, ...]


def value_of(state: State, thing: str, name: str) -> Any:
    """With its modifiers. None if reading it would need a decision, or a number that the rules do not give."""
    try:
        return read(state, thing, name)
    except (UndecidedError, StoppedError):
        return None


def scene_of(state: State) -> Scene:
    """Of a view, since reading leaves traces in a run's session."""
    marked = {thing for thing, _ in state.values} | {place.holder for place in state.zones}
    things = [name for name in state.types if state.where.get(name) != GONE]
    periods = (
        f"{each.subject[0]}'s {each.name}" if each.subject not in ((), (THE_GAME,)) else each.name
        for each in state.periods
        if each.name not in state.rules.program.families.values()
    )
    effects = []
    for ref in state.installed:
        targets = state.installed[ref].targets
        effects.append(show(state, ref) + (f" on {names(state, targets)}" if targets else ""))
    return Scene(
        tuple(_thing(state, name) for name in things if name in marked or name not in state.squares),
        tuple(periods),
        tuple(effects),
        tuple(boards_of(state)),
    )


def _thing(state: State, name: str) -> Thing:
    kind = state.types[name]
    place = state.where.get(name)
    return Thing(
        name,
        "" if kind == GAME_ID else state.rules.program.kinds[kind].name,
        str(place) if place else "",
        is_live(state, name),
        tuple(_values(state, name)),
        tuple(_piles(state, name)),
        spot_of(state, name, value_of(state, name, FOOTPRINT) if FOOTPRINT in state.rules.program.attributes else 1),
    )


def _values(state: State, thing: str) -> Iterator[Value]:
    yield from (Value(word, "status", "") for name, word in _ENDINGS.items() if (thing, name) in state.values)
    for name, attribute in state.rules.program.attributes.items():
        if state.types[thing] not in attribute.slots or attribute.members or name in (SQUARE, FOOTPRINT, CONNECTIONS):
            continue
        value = value_of(state, thing, name)
        if attribute.sort in ("number", "counter"):
            noun = counted(state, 2, name)[2:] if attribute.sort == "counter" else name
            yield Value(noun, attribute.sort, "?" if value is None else str(value))
        elif value:
            yield Value(name.removeprefix("#"), attribute.sort, names(state, value) if attribute.sort == "link" else "")


def _piles(state: State, thing: str) -> Iterator[Pile]:
    for name in state.rules.program.zones:
        place = Place(thing, name)
        if (zone := zone_at(state, place)) and not zone.grid:
            listed = entries(state, place)
            slots = tuple(slots_taken(state, place)) if zone.slots else ()
            yield Pile(name, zone.ordered, tuple(map(members_of, listed)), slots)
