"""The boards in a scene, and where each thing is on them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from ...compiler.model.program import CONNECTIONS, FACING, FOOTPRINT, SQUARE, Program, Type
from ...compiler.model.typesets import any_of
from ..engine.grids import grid_at
from ..engine.state import State
from ..engine.zones import controller_of, in_play, zone_at


class Board(NamedTuple):
    """Hexes with a `side` make a hexagon. A graph's `paths` lead from one of its `spaces` to another, by index."""

    name: str
    columns: int
    rows: int
    shape: str
    side: int
    spaces: tuple[str, ...]
    paths: tuple[tuple[int, int], ...]


class Spot(NamedTuple):
    """`look` is "space", "terrain" or "figure". `where` is the space in words. `holder` is whose it is, if anyone's."""

    board: str
    column: int
    row: int
    side: int
    look: str
    where: str
    facing: str
    holder: str


def boards_of(state: State) -> Iterator[Board]:
    for place in state.zones:
        if (zone := zone_at(state, place)) and (grid := zone.grid):
            index = {name: at for at, (name, _) in enumerate(grid.spaces)}
            ends = {name: state.values.get((name, CONNECTIONS), grid.connections[name]) for name in index}
            paths = tuple((index[name], index[end]) for name in index for end in ends[name] if end in index)
            yield Board(str(place), grid.columns, grid.rows, grid.shape, grid.side, tuple(index), paths)


def _figures(program: Program) -> Type:
    """Those that act, take turns or hold anything. The others are only terrain, unless there are no others."""
    doers = [
        each.roles[0].type for each in program.routines.values() if each.sort in ("action", "period") and each.roles
    ]
    holders = [each.holders for each in program.attributes.values() if each.sort == "counter"]
    holders += [zone.holders for zones in program.zones.values() for zone in zones]
    pieces = program.attributes[SQUARE].holders
    return any_of(doers) & pieces or any_of(holders) & pieces or pieces


def spot_of(state: State, thing: str, footprint: Any) -> Spot | None:
    anchor = (thing,) if thing in state.squares else state.values.get((thing, SQUARE))
    if not anchor or not in_play(state, thing):
        return None
    square, program = state.squares[anchor[0]], state.rules.program
    is_figure = state.types[thing] in state.rules.once(FOOTPRINT, lambda: _figures(program))
    facing = state.values.get((thing, FACING), ("",))[0]
    look = "space" if thing in state.squares else "figure" if is_figure or facing else "terrain"
    where = anchor[0] if grid_at(state, square.place).spaces else f"({square.column}, {square.row})"
    side, holder = max(1, int(footprint or 1)), controller_of(state, thing)
    return Spot(str(square.place), square.column, square.row, side, look, where, facing, holder * (holder != thing))
