"""Square grids: which squares a piece covers, how far apart things are, and where a step can lead."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ...compiler.model.ir import FAR
from ...compiler.model.program import FOOTPRINT, SQUARE, THE_GAME, Grid
from .decisions import Items
from .records import Place, Square
from .state import State
from .values import read, slot_of
from .zones import in_play, zone_at


class Box(NamedTuple):
    """The squares that something covers, by its first column and row and its side."""

    place: Place
    column: int
    row: int
    side: int = 1

    def squares(self) -> Iterator[Square]:
        rows = range(self.row, self.row + self.side)
        return (
            Square(self.place, column, row) for row in rows for column in range(self.column, self.column + self.side)
        )


def lay_out(state: State, holder: str) -> None:
    """Make the squares of each grid that a new thing has."""
    zones = state.rules.grids
    for zone in zones:
        if zone.grid is None or state.types[holder] not in zone.holders:
            continue
        grid, place = zone.grid, Place(holder, zone.name)
        alone = sum(each.grid is not None and each.grid.kind == grid.kind for each in zones) == 1
        title = grid.kind if alone and holder == THE_GAME else str(place).removeprefix("the ")
        squares = (Square(place, column + 1, row + 1) for row in range(grid.rows) for column in range(grid.columns))
        named = {f"{title} ({square.column}, {square.row})": square for square in squares}
        state.add([*named], grid.kind, are_unnamed=False)
        state.squares = state.squares | named
        state.square_names = state.square_names | {square: name for name, square in named.items()}
        state.where.update(dict.fromkeys(named, place))
        state.zones[place] = tuple(named)


def _grid(state: State, place: Place) -> Grid:
    zone = zone_at(state, place)
    assert zone and zone.grid
    return zone.grid


def _side(state: State, piece: str) -> int:
    sized = FOOTPRINT in state.rules.program.attributes and slot_of(state, piece, FOOTPRINT)
    return max(1, int(read(state, piece, FOOTPRINT))) if sized else 1


def box_of(state: State, thing: str) -> Box | None:
    if square := state.squares.get(thing):
        return Box(*square)
    anchor = read(state, thing, SQUARE) if SQUARE in state.rules.program.attributes else ()
    return Box(*state.squares[anchor[0]], _side(state, thing)) if anchor and in_play(state, thing) else None


def fits_on(state: State, piece: str, square: str) -> bool:
    return _inside(state, Box(*state.squares[square], _side(state, piece)))


def _inside(state: State, box: Box) -> bool:
    grid = _grid(state, box.place)
    return 1 <= box.column <= grid.columns - box.side + 1 and 1 <= box.row <= grid.rows - box.side + 1


def _apart(state: State, one: Box, other: Box) -> int:
    if one.place != other.place:
        return FAR
    across = max(0, one.column - other.column - other.side + 1, other.column - one.column - one.side + 1)
    along = max(0, one.row - other.row - other.side + 1, other.row - one.row - one.side + 1)
    return max(across, along) if not (across and along) or _grid(state, one.place).diagonal else across + along


def _boxes(state: State, things: Items) -> list[Box]:
    return [box for thing in things if (box := box_of(state, thing))]


def _nearest(state: State, box: Box, goals: list[Box]) -> int:
    return min((_apart(state, box, goal) for goal in goals), default=FAR)


def _neighbours(state: State, box: Box) -> list[Box]:
    diagonal = _grid(state, box.place).diagonal
    moves = [(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1) if (x or y) and (diagonal or not (x and y))]
    return [moved for x, y in moves if _inside(state, moved := box._replace(column=box.column + x, row=box.row + y))]


def _pieces(state: State) -> Iterator[tuple[str, Box]]:
    placed = [thing for thing, name in state.values if name == SQUARE]
    return ((thing, box) for thing in sorted(placed) if (box := box_of(state, thing)))


def field_of_space(state: State, thing: str, name: str) -> Any:
    box = box_of(state, thing)
    if name == "#occupants":
        return tuple(
            piece for piece, other in _pieces(state) if box and piece != thing and not _apart(state, box, other)
        )
    if box is None:
        return 0
    if name == "#edge":
        grid = _grid(state, box.place)
        return int(1 in box[1:3] or box.column + box.side > grid.columns or box.row + box.side > grid.rows)
    return box.column if name == "#column" else box.row


def _path_length(state: State, starts: list[Box], goals: list[Box], passable: Callable[[str], bool]) -> int:
    """In steps of one square. The last may be onto a square that is not passable."""
    frontier = [Box(*square) for box in starts for square in box.squares()]
    seen, length = set(frontier), 0
    while frontier:
        if any(not _nearest(state, box, goals) for box in frontier):
            return length
        onward = (box for box in frontier if not length or passable(state.square_names[Square(*box[:3])]))
        frontier = [*dict.fromkeys(each for box in onward for each in _neighbours(state, box) if each not in seen)]
        seen.update(frontier)
        length += 1
    return FAR


def distance(state: State, start: Items, goal: Callable[[], Items], passable: Callable[[str], bool] | None) -> int:
    here = _boxes(state, start)
    there = _boxes(state, goal()) if here else []
    if passable:
        return _path_length(state, here, there, passable)
    return min((_nearest(state, box, there) for box in here), default=FAR)


def steps(state: State, piece: Items, goal: Items, passable: Callable[[str], bool] | None, away: bool) -> Items:
    """The squares one step from a piece that are nearer the goal, or farther: passable ones, or else empty ones."""
    there, names = _boxes(state, goal), state.square_names
    if (box := box_of(state, piece[0]) if piece else None) is None:
        return ()

    def is_open(square: Square) -> bool:
        return passable(names[square]) if passable else not field_of_space(state, names[square], "#occupants")

    now, covered, sign = _nearest(state, box, there), set(box.squares()), 1 if away else -1
    better = (each for each in _neighbours(state, box) if sign * (_nearest(state, each, there) - now) > 0)
    free = (each for each in better if all(is_open(square) for square in each.squares() if square not in covered))
    return tuple(names[Square(*each[:3])] for each in free)
