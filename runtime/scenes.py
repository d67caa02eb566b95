"""What someone looking at the table would see at one moment of a run."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..compiler.program import FOOTPRINT, GAME_ID, LOST, OVER, SQUARE, THE_GAME, WON
from .attributes import read
from .decisions import StoppedError, UndecidedError
from .fields import field_of
from .narration import counted, names, show
from .run import Run
from .state import GONE, Cluster, Place
from .zones import is_live, zone_at

_ENDINGS = {WON: "won", LOST: "lost", OVER: "over"}


class Value(NamedTuple):
    """`sort` is counter, number, status or link. `text` is "?" for a number that the run has not settled."""

    name: str
    sort: str
    text: str


class Pile(NamedTuple):
    """A zone's things, top first. Those in one group are in no settled order."""

    name: str
    is_ordered: bool
    groups: tuple[tuple[str, ...], ...]


class Spot(NamedTuple):
    board: str
    column: int
    row: int
    side: int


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
    """`boards` are the name, columns and rows of each grid. `things` leaves out the plain squares."""

    things: tuple[Thing, ...]
    periods: tuple[str, ...]
    effects: tuple[str, ...]
    boards: tuple[tuple[str, int, int], ...]


def value_of(run: Run, thing: str, name: str) -> Any:
    """With its modifiers. None if reading it would need a decision, or a number that the rules do not give."""
    try:
        return read(run, thing, name)
    except (UndecidedError, StoppedError):
        run.reset_scratch()
        return None


def scene_of(run: Run) -> Scene:
    """Reading leaves traces in a run's session, so this is for a copy with a session of its own."""
    world = run.world
    marked = {thing for thing, _ in world.values} | {place.holder for place in world.zones}
    things = [name for name in world.types if world.where.get(name) != GONE]
    periods = (
        f"{each.subject[0]}'s {each.name}" if each.subject not in ((), (THE_GAME,)) else each.name
        for each in world.periods
    )
    effects = []
    for ref in world.lasting:
        targets = field_of(run, ref, "#targets")
        effects.append(show(run, ref) + (f" on {names(run, targets)}" if targets else ""))
    grids = ((place, zone.grid) for place in world.zones if (zone := zone_at(run, place)))
    return Scene(
        tuple(_thing(run, name) for name in things if name in marked or name not in world.squares),
        tuple(periods),
        tuple(effects),
        tuple((str(place), grid.columns, grid.rows) for place, grid in grids if grid),
    )


def _thing(run: Run, name: str) -> Thing:
    world, kind = run.world, run.world.types[name]
    place = world.where.get(name)
    return Thing(
        name,
        "" if kind == GAME_ID else run.machine.program.kinds[kind].name,
        str(place) if place else "",
        is_live(run, name),
        tuple(_values(run, name)),
        tuple(_piles(run, name)),
        _spot(run, name),
    )


def _values(run: Run, thing: str) -> Iterator[Value]:
    world = run.world
    yield from (Value(word, "status", "") for name, word in _ENDINGS.items() if (thing, name) in world.values)
    for name, attribute in run.machine.program.attributes.items():
        if world.types[thing] not in attribute.slots or attribute.members or name in (SQUARE, FOOTPRINT):
            continue
        value = value_of(run, thing, name)
        if attribute.sort in ("number", "counter"):
            noun = counted(run, 2, name)[2:] if attribute.sort == "counter" else name
            yield Value(noun, attribute.sort, "?" if value is None else str(value))
        elif value:
            yield Value(name, attribute.sort, names(run, value) if attribute.sort == "link" else "")


def _piles(run: Run, thing: str) -> Iterator[Pile]:
    for name in run.machine.program.zones:
        place = Place(thing, name)
        if (zone := zone_at(run, place)) and not zone.grid:
            entries = run.world.zones.get(place, ())
            yield Pile(name, zone.ordered, tuple(it.members if isinstance(it, Cluster) else (it,) for it in entries))


def _spot(run: Run, thing: str) -> Spot | None:
    world = run.world
    anchor = (thing,) if thing in world.squares else world.values.get((thing, SQUARE))
    if not anchor:
        return None
    square = world.squares[anchor[0]]
    side = value_of(run, thing, FOOTPRINT) if FOOTPRINT in run.machine.program.attributes else None
    return Spot(str(square.place), square.column, square.row, max(1, int(side or 1)))
