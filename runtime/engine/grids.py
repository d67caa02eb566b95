"""Boards: which spaces a piece covers, how far apart things are, and where a step can lead."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from ...compiler.model.boards import Grid
from ...compiler.model.ir import FAR
from ...compiler.model.program import CONNECTIONS, FOOTPRINT, SQUARE, THE_GAME
from .decisions import Items, StoppedError
from .records import Place, Square
from .state import State
from .values import read, slot_of
from .zones import in_play, zone_at

# Whether a piece may step onto the space of this name. With none, the board says what blocks a step.
Passable = Callable[[str], bool] | None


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
    """Make the spaces of each board that a new thing has."""
    zones = state.rules.grids
    for zone in zones:
        if zone.grid is None or state.types[holder] not in zone.holders:
            continue
        grid, place = zone.grid, Place(holder, zone.name)
        alone = sum(each.grid is not None and each.grid.kind == grid.kind for each in zones) == 1
        title = grid.kind if alone and holder == THE_GAME else str(place).removeprefix("the ")
        names = [name for name, _ in grid.spaces] or [f"{title} ({column}, {row})" for column, row in grid.cells]
        named = {name: Square(place, *cell) for name, cell in zip(names, grid.cells, strict=True)}
        for name, kind in grid.spaces:
            state.add([name], kind, are_unnamed=False)
        if not grid.spaces:
            state.add(names, grid.kind, are_unnamed=False)
        state.squares = state.squares | named
        state.square_names = state.square_names | {square: name for name, square in named.items()}
        state.where.update(dict.fromkeys(named, place))
        state.zones[place] = tuple(named)


def grid_at(state: State, place: Place) -> Grid:
    zone = zone_at(state, place)
    assert zone and zone.grid
    return zone.grid


def name_of(state: State, box: Box) -> str:
    return state.square_names[Square(*box[:3])]


def _box_at(state: State, piece: str, space: str) -> Box:
    sized = FOOTPRINT in state.rules.program.attributes and slot_of(state, piece, FOOTPRINT)
    box = Box(*state.squares[space], max(1, int(read(state, piece, FOOTPRINT))) if sized else 1)
    if box.side > 1 and grid_at(state, box.place).shape not in ("orthogonal", "diagonal"):
        raise StoppedError("gap", f"{piece} has a footprint, and only a grid of squares says what that covers")
    return box


def box_of(state: State, thing: str) -> Box | None:
    if square := state.squares.get(thing):
        return Box(*square)
    anchor = read(state, thing, SQUARE) if SQUARE in state.rules.program.attributes else ()
    return _box_at(state, thing, anchor[0]) if anchor and in_play(state, thing) else None


def fits_on(state: State, piece: str, square: str) -> bool:
    return square in state.squares and is_inside(state, _box_at(state, piece, square))


def is_inside(state: State, box: Box) -> bool:
    grid, more = grid_at(state, box.place), box.side - 1
    return grid.has(box.column, box.row) and (not more or grid.has(box.column + more, box.row + more))


@lru_cache(maxsize=4096)
def _steps_from(grid: Grid, changed: frozenset[tuple[str, Items]], start: str) -> dict[str, int]:
    connections, found = grid.connections | dict(changed), {start: 0}
    for space in (reached := [start]):
        new = [each for each in connections.get(space, ()) if each not in found]
        found |= dict.fromkeys(new, found[space] + 1)
        reached += new
    return found


def apart(state: State, one: Box, other: Box) -> int:
    """The fewest steps from one to the other."""
    if one.place != other.place:
        return FAR
    grid = grid_at(state, one.place)
    if grid.spaces:
        changed = frozenset((key[0], its) for key, its in state.values.items() if key[1] == CONNECTIONS)
        return _steps_from(grid, changed, name_of(state, one)).get(name_of(state, other), FAR)
    if grid.is_hexagonal:
        return grid.hexes_apart(one[1:3], other[1:3])
    across = max(0, one.column - other.column - other.side + 1, other.column - one.column - one.side + 1)
    along = max(0, one.row - other.row - other.side + 1, other.row - one.row - one.side + 1)
    return max(across, along) if grid.shape == "diagonal" else across + along


def overlap(one: Box, other: Box) -> bool:
    is_across = -other.side < other.column - one.column < one.side
    return is_across and -other.side < other.row - one.row < one.side and one.place == other.place


def boxes_of(state: State, things: Items) -> list[Box]:
    return [box for thing in things if (box := box_of(state, thing))]


def _nearest(state: State, box: Box, goals: list[Box]) -> int:
    return min((apart(state, box, goal) for goal in goals), default=FAR)


def stepped(state: State, box: Box, direction: str) -> Box:
    """It may be off the grid."""
    return Box(box.place, *grid_at(state, box.place).step(box[1:3], direction), box.side)


def neighbours(state: State, box: Box) -> list[Box]:
    grid = grid_at(state, box.place)
    if grid.spaces:
        return boxes_of(state, read(state, name_of(state, box), CONNECTIONS))
    around = (Box(box.place, *grid.step(box[1:3], direction), box.side) for direction in grid.directions)
    return sorted((each for each in around if is_inside(state, each)), key=lambda each: (each.row, each.column))


def pieces(state: State) -> Iterator[tuple[str, Box]]:
    placed = [thing for thing, name in state.values if name == SQUARE]
    return ((thing, box) for thing in sorted(placed) if (box := box_of(state, thing)))


def field_of_space(state: State, thing: str, name: str) -> Any:
    box = box_of(state, thing)
    if name == "#occupants":
        return tuple(piece for piece, other in pieces(state) if box and piece != thing and overlap(box, other))
    if box is None or (grid := grid_at(state, box.place)).spaces:
        return 0
    if name == "#edge":
        return int(len(neighbours(state, box)) < len(grid.directions))
    return box.column if name == "#column" else box.row


def in_the_way(state: State, box: Box, to: Box, passable: Passable) -> list[str]:
    """What keeps a piece from one step: spaces that it may not pass, or else pieces that block it."""
    entered = sorted({*to.squares()} - {*box.squares()})
    if passable:
        return [name for each in entered if not passable(name := state.square_names[each])]
    blockers = grid_at(state, box.place).blockers
    standing = [(piece, its) for piece, its in pieces(state) if state.types[piece] in blockers] if blockers else ()
    return [piece for piece, its in standing if any(overlap(its, Box(*each)) for each in entered)]


def path_length(state: State, starts: list[Box], goals: list[Box], is_open: Callable[[Box, Box], bool]) -> int:
    """In steps. The last may be one that is not open."""
    frontier, seen, length = [(box, box) for box in starts], set(starts), 0
    while frontier:
        if any(overlap(box, goal) for _, box in frontier for goal in goals):
            return length
        onward = [box for last, box in frontier if last is box or is_open(last, box)]
        frontier = [*{x: (box, x) for box in onward for x in neighbours(state, box) if x not in seen}.values()]
        seen.update(box for _, box in frontier)
        length += 1
    return FAR


def distance(state: State, start: Items, goal: Callable[[], Items], passable: Passable) -> int:
    here = boxes_of(state, start)
    there = boxes_of(state, goal()) if here else []
    if passable:
        starts = [Box(*square) for box in here for square in box.squares()]
        return path_length(state, starts, there, lambda _, box: passable(name_of(state, box)))
    return min((_nearest(state, box, there) for box in here), default=FAR)


def steps(state: State, piece: Items, goal: Items, passable: Passable, away: bool) -> Items:
    """The open spaces one step from a piece that are nearer the goal, or farther."""
    if (box := box_of(state, piece[0]) if piece else None) is None:
        return ()
    there = boxes_of(state, goal)
    now, sign = _nearest(state, box, there), 1 if away else -1
    better = (each for each in neighbours(state, box) if sign * (_nearest(state, each, there) - now) > 0)
    return tuple(name_of(state, each) for each in better if not in_the_way(state, box, each, passable))
