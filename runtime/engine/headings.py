"""Directions on a board: which way a piece faces, what lies along a line, and who moves when one pushes."""

from __future__ import annotations

from collections.abc import Iterator
from math import dist

from ...compiler.core.nodes import Read
from ...compiler.model.ir import FAR
from ...compiler.model.program import FACING, SQUARE
from .decisions import Items, StoppedError
from .grids import (
    Box,
    Passable,
    box_of,
    boxes_of,
    grid_at,
    in_the_way,
    is_inside,
    name_of,
    neighbours,
    overlap,
    path_length,
    pieces,
    stepped,
)
from .records import Event
from .source import Template, stateful
from .state import State
from .values import read
from .wording import names, sentence

_FROM = "#from "


def _box(state: State, things: Items) -> Box | None:
    return box_of(state, things[0]) if things else None


def _passable(through: tuple[Items, ...]) -> Passable:
    return frozenset(through[0]).__contains__ if through else None


def _turned(state: State, node: Read, things: Items, directions: Items, sides: int) -> Items:
    """The way that a piece faces, or one that is so many directions clockwise of that."""
    if not things:
        return ()
    facing = read(state, things[0], FACING)
    if not facing or facing[0] not in directions:
        raise StoppedError("gap", f"which way {things[0]} faces is not given", node.span)
    return (directions[(directions.index(facing[0]) + sides) % len(directions)],)


def _middle(state: State, box: Box) -> tuple[float, float]:
    x, y = grid_at(state, box.place).centre(box[1:3])
    return x + (box.side - 1) / 2, y + (box.side - 1) / 2


def _direction(state: State, node: Read, start: Items, end: Items) -> Items:
    """Those that point most nearly from one thing to another; all of them, if the two are in one place."""
    one, other = _box(state, start), _box(state, end)
    if one is None or other is None or one.place != other.place:
        return ()
    here, there = _middle(state, one), _middle(state, other)

    def fit(direction: str) -> float:
        next_ = _middle(state, stepped(state, one, direction))
        along = sum((c - a) * (b - a) for a, b, c in zip(here, next_, there, strict=True))
        return round(along / dist(here, next_), 6)

    fits = {each: fit(each) for each in grid_at(state, one.place).directions}
    return tuple(each for each in fits if fits[each] == max(fits.values()))


def _ray(state: State, box: Box, direction: str) -> Iterator[Box]:
    """Each space that it would come onto, going straight on to the edge."""
    grid, covered = grid_at(state, box.place), {*box.squares()}
    for _ in range(max(grid.columns, grid.rows) if direction in grid.directions else 0):
        box = stepped(state, box, direction)
        yield from (Box(*each) for each in box.squares() if each not in covered and grid.has(*each[1:]))
        covered.update(box.squares())


def _on(state: State, spaces: list[Box], but: Items) -> Items:
    """The spaces in their order, each with the pieces on it."""
    standing = [*pieces(state)] if spaces else []
    found = (x for box in spaces for x in (name_of(state, box), *(p for p, its in standing if overlap(its, box))))
    return tuple(each for each in dict.fromkeys(found) if each not in but)


def _line(state: State, node: Read, things: Items, directions: Items) -> Items:
    rays = ([*_ray(state, box, each)] for box in boxes_of(state, things) for each in directions)
    return _on(state, [space for ray in rays for space in ray], things)


def _between(state: State, node: Read, start: Items, end: Items) -> Items:
    one, other = _box(state, start), _box(state, end)
    for direction in grid_at(state, one.place).directions if one and other else ():
        assert one and other
        ray = [*_ray(state, one, direction)]
        if hits := [at for at, space in enumerate(ray) if overlap(space, other)]:
            return _on(state, ray[: hits[0]], start + end)
    return ()


def _blocked(state: State, node: Read, reason: str) -> Items:
    if state.context.strict:
        raise state.refuse(reason, node.span)
    if state.is_told:
        state.say(sentence(reason), node.span)
    return ()


def _movers(state: State, node: Read, things: Items, direction: Items, pushable: Items, *through: Items) -> Items:
    """A piece and all that it pushes in one step; or none, if any of them cannot go."""
    first = _box(state, things)
    if first is None or not direction or direction[0] not in (grid := grid_at(state, first.place)).directions:
        return _blocked(state, node, f"{names(state, things)} has nowhere to go") if things else ()
    movers, standing = {things[0]: first}, dict(pieces(state))
    for mover in (pending := [things[0]]):
        box, cannot = movers[mover], f"{mover} cannot move {direction[0]}"
        if not is_inside(state, to := stepped(state, box, direction[0])):
            if grid.has_open_edges:
                continue
            return _blocked(state, node, f"{cannot}, since it is at the edge")
        shoved = [x for x in pushable if x in standing and overlap(standing[x], to) and not overlap(standing[x], box)]
        if stoppers := tuple(x for x in in_the_way(state, box, to, _passable(through)) if x not in (*shoved, *movers)):
            return _blocked(state, node, f"{cannot}, because of {names(state, stoppers)}")
        pending += [each for each in shoved if each not in movers]
        movers |= {each: standing[each] for each in shoved}
    return tuple(movers)


def _step(state: State, node: Read, things: Items, direction: Items) -> Items:
    box = _box(state, things)
    return (name_of(state, to),) if box and is_inside(state, to := stepped(state, box, direction[0])) else ()


def _obstacles(state: State, node: Read, things: Items, direction: Items) -> Items:
    box = _box(state, things)
    if box is None or not direction or direction[0] not in grid_at(state, box.place).directions:
        return ()
    blocking = in_the_way(state, box, stepped(state, box, direction[0]), None)
    return tuple(each for each in blocking if each not in things)


def _open_steps(state: State, node: Read, things: Items, *through: Items) -> Items:
    """On a graph, forward is the way in which a path was written."""
    if (box := _box(state, things)) is None:
        return ()
    here, paths, around = name_of(state, box), grid_at(state, box.place).paths, neighbours(state, box)
    if node.cell != "#steps":
        ends = {path[node.cell == "#steps forward"] for path in paths if path[node.cell != "#steps forward"] == here}
        around = [each for each in around if name_of(state, each) in ends]
    found = tuple(name_of(state, each) for each in around if not in_the_way(state, box, each, _passable(through)))
    return found or _blocked(state, node, f"{things[0]} has nowhere to go")


def _steps_on_the_way(state: State, node: Read, things: Items, goal: Items, *through: Items) -> Items:
    """The open steps that begin a shortest way round whatever is in it."""
    box, there = _box(state, things), boxes_of(state, goal)
    if box is None or any(overlap(box, each) for each in there):
        return ()

    def is_open(start: Box, to: Box) -> bool:
        return not {*in_the_way(state, start, to, _passable(through))} - {*things}

    lengths = {
        each: path_length(state, [each], there, is_open) for each in neighbours(state, box) if is_open(box, each)
    }
    now = path_length(state, [box], there, is_open)
    return tuple(name_of(state, each) for each, length in lengths.items() if length < now < FAR)


def with_space_left(state: State, event: Event) -> Event:
    """A piece's move remembers where it was from."""
    was = state.values.get((event.args[0][0], SQUARE), ())
    return event._replace(tags=event.tags | {_FROM + "".join(was)})


def _space_left(state: State, node: Read, events: Items) -> Items:
    moves = (each if any(x.startswith(_FROM) for x in each.tags) else with_space_left(state, each) for each in events)
    found = ((tag.removeprefix(_FROM), move) for move in moves for tag in move.tags if tag.startswith(_FROM))
    return tuple(space for space, move in found if space and (space,) != move.args[1])


HEADINGS: dict[str, Template] = {
    "#space left": stateful(_space_left),
    "#turned": stateful(_turned),
    "#direction": stateful(_direction),
    "#line": stateful(_line),
    "#between": stateful(_between),
    "#movers": stateful(_movers),
    "#obstacles": stateful(_obstacles),
    "#step": stateful(_step),
    **dict.fromkeys(("#steps", "#steps forward", "#steps back"), stateful(_open_steps)),
    "#steps on the way": stateful(_steps_on_the_way),
}
