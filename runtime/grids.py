"""Square grids: which squares a piece covers, how far apart things are, and where a step can lead."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ..compiler import ir
from ..compiler.program import FOOTPRINT, SQUARE, THE_GAME, Grid
from .attributes import read, slot_of
from .decisions import StoppedError
from .machine import Machine, Value, closure
from .run import Run
from .state import Env, Items, Place, Square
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


def lay_out(run: Run, holder: str) -> None:
    """Make the squares of each grid that a new thing has."""
    world, zones = run.world, [zone for named in run.machine.program.zones.values() for zone in named]
    for zone in zones:
        if zone.grid is None or world.types[holder] not in zone.holders:
            continue
        grid, place = zone.grid, Place(holder, zone.name)
        alone = sum(each.grid is not None and each.grid.kind == grid.kind for each in zones) == 1
        title = grid.kind if alone and holder == THE_GAME else str(place).removeprefix("the ")
        squares = (Square(place, column + 1, row + 1) for row in range(grid.rows) for column in range(grid.columns))
        named = {f"{title} ({square.column}, {square.row})": square for square in squares}
        world.add(dict.fromkeys(named, grid.kind))
        world.squares = world.squares | named
        world.square_names = world.square_names | {square: name for name, square in named.items()}
        world.where.update(dict.fromkeys(named, place))
        world.zones[place] = tuple(named)


def _grid(run: Run, place: Place) -> Grid:
    zone = zone_at(run, place)
    assert zone and zone.grid
    return zone.grid


def _side(run: Run, piece: str) -> int:
    sized = FOOTPRINT in run.machine.program.attributes and slot_of(run, piece, FOOTPRINT)
    return max(1, int(read(run, piece, FOOTPRINT))) if sized else 1


def box_of(run: Run, thing: str) -> Box | None:
    if square := run.world.squares.get(thing):
        return Box(*square)
    anchor = read(run, thing, SQUARE)
    return Box(*run.world.squares[anchor[0]], _side(run, thing)) if anchor and in_play(run, thing) else None


def fits_on(run: Run, piece: str, square: str) -> bool:
    return _inside(run, Box(*run.world.squares[square], _side(run, piece)))


def _inside(run: Run, box: Box) -> bool:
    grid = _grid(run, box.place)
    return 1 <= box.column <= grid.columns - box.side + 1 and 1 <= box.row <= grid.rows - box.side + 1


def _apart(run: Run, one: Box, other: Box) -> int:
    if one.place != other.place:
        return ir.FAR
    across = max(0, one.column - other.column - other.side + 1, other.column - one.column - one.side + 1)
    along = max(0, one.row - other.row - other.side + 1, other.row - one.row - one.side + 1)
    return max(across, along) if not (across and along) or _grid(run, one.place).diagonal else across + along


def _boxes(run: Run, things: Items) -> list[Box]:
    return [box for thing in things if (box := box_of(run, thing))]


def _nearest(run: Run, box: Box, goals: list[Box]) -> int:
    return min((_apart(run, box, goal) for goal in goals), default=ir.FAR)


def _neighbours(run: Run, box: Box) -> list[Box]:
    diagonal = _grid(run, box.place).diagonal
    moves = [(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1) if (x or y) and (diagonal or not (x and y))]
    return [moved for x, y in moves if _inside(run, moved := box._replace(column=box.column + x, row=box.row + y))]


def _pieces(run: Run) -> Iterator[tuple[str, Box]]:
    placed = [thing for thing, name in run.world.values if name == SQUARE]
    return ((thing, box) for thing in sorted(placed) if (box := box_of(run, thing)))


def field_of_space(run: Run, thing: str, name: str) -> Any:
    box = box_of(run, thing)
    if name == "#occupants":
        return tuple(piece for piece, other in _pieces(run) if box and piece != thing and not _apart(run, box, other))
    if box is None:
        return 0
    if name == "#edge":
        grid = _grid(run, box.place)
        return int(1 in box[1:3] or box.column + box.side > grid.columns or box.row + box.side > grid.rows)
    return box.column if name == "#column" else box.row


def _path_length(run: Run, starts: list[Box], goals: list[Box], passable: Callable[[str], bool]) -> int:
    """In steps of one square. The last may be onto a square that is not passable."""
    frontier = [Box(*square) for box in starts for square in box.squares()]
    seen, length = set(frontier), 0
    while frontier:
        if any(not _nearest(run, box, goals) for box in frontier):
            return length
        onward = (box for box in frontier if not length or passable(run.world.square_names[Square(*box[:3])]))
        frontier = [*dict.fromkeys(each for box in onward for each in _neighbours(run, box) if each not in seen)]
        seen.update(frontier)
        length += 1
    return ir.FAR


@closure.register
def _distance(node: ir.Distance, machine: Machine) -> Value:
    passable = machine.member(node.through) if node.through else None
    starts, goals = machine.value(node.start), machine.value(node.goal)

    def measure(run: Run, env: Env) -> int:
        here = _boxes(run, starts(run, env))
        there = _boxes(run, goals(run, env)) if here else []
        if passable:
            length = _path_length(run, here, there, lambda square: passable(run, env, square))
        else:
            length = min((_nearest(run, box, there) for box in here), default=ir.FAR)
        if length == ir.FAR and not node.lenient:
            raise StoppedError("gap", "this asks for a distance between things that no path joins", node.span)
        return length

    return measure


@closure.register
def _steps(node: ir.Steps, machine: Machine) -> Value:
    passable = machine.member(node.through) if node.through else None
    pieces, goals = machine.value(node.piece), machine.value(node.goal)

    def options(run: Run, env: Env) -> Items:
        piece, there, names = pieces(run, env), _boxes(run, goals(run, env)), run.world.square_names
        box = box_of(run, piece[0]) if piece else None
        if box is None:
            return ()

        def is_open(square: Square) -> bool:
            return (
                passable(run, env, names[square]) if passable else not field_of_space(run, names[square], "#occupants")
            )

        now, covered, sign = _nearest(run, box, there), set(box.squares()), 1 if node.away else -1
        better = (each for each in _neighbours(run, box) if sign * (_nearest(run, each, there) - now) > 0)
        free = (each for each in better if all(is_open(square) for square in each.squares() if square not in covered))
        return tuple(names[Square(*each[:3])] for each in free)

    return options
