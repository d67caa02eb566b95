"""Unnamed things that nothing tells apart count as one option, since it cannot matter which of them is taken."""

from __future__ import annotations

from typing import Any

from ..dsl.diagnostics import Span
from .decisions import Answer, Decision
from .narration import aliases, show
from .run import Run
from .state import Cluster, Items, World

Classes = list[list[Any]]


def _strings(values: list[Any]) -> set[str]:
    found = set()
    for value in values:
        if type(value) is str:
            found.add(value)
        elif isinstance(value, (tuple, frozenset)):
            values += value
    return found


def _traces(world: World) -> list[Any]:
    """All of a state that can single a thing out, but for its own values and its place."""
    holders = [place[0] for place in world.zones]
    held = [value for value in world.values.values() if type(value) is tuple]
    return [
        *holders,
        *held,
        *world.lasting.values(),
        *world.memory.items(),
        world.latched,
        world.waiting,
        world.periods,
    ]


def twins(run: Run, thing: str) -> frozenset[str]:
    """The thing, and others that plainly nothing in the state tells apart from it. Text under way still may."""
    world = run.world
    place = world.where.get(thing)
    zone = place and run.machine.zones.get((world.types.get(place.holder, ""), place.zone))
    if not place or not zone or zone.ordered or thing not in world.unnamed:
        return frozenset([thing])
    marked = _strings(_traces(world)).union([each for each, _ in world.values])
    if thing in marked:
        return frozenset([thing])
    same = world.set_of_types(frozenset([world.types[thing]]))
    return (same.intersection(world.zones[place]) & world.unnamed) - marked


def _has_seat(run: Run, thing: str) -> bool:
    """In an ordered zone, a thing goes by its position instead."""
    world = run.world
    if world.types[thing] not in run.machine.seated:
        return False
    place = world.where.get(thing)
    zone = place and run.machine.zones.get((world.types.get(place.holder, ""), place.zone))
    return not (zone and zone.ordered)


def alike(run: Run, items: Items) -> Classes:
    world = run.world
    unnamed = [item for item in items if item in world.unnamed and not _has_seat(run, item)]
    if not run.session.prune or len({world.types[item] for item in unnamed}) == len(unnamed):
        return [[item] for item in items]
    marks: dict[str, set[Any]] = {item: set() for item in unnamed}
    for (thing, name), value in world.values.items():
        if thing in marks:
            marks[thing].add((name, value))
    # Things in the same named group are still alike. Any other trace of a thing sets it apart.
    groups = [value for frame in run.stack for _, value in frame.live_values(frame.pc - (frame is run.stack[-1]))]
    traces = [*run.singled, *_traces(world), *(frame.context[:2] for frame in run.stack)]
    for group in groups:
        if type(group) is tuple and all(isinstance(each, str) for each in group):
            for thing in marks.keys() & group:
                marks[thing].add((group, group.count(thing)))
        else:
            traces.append(group)
    for thing in marks.keys() & _strings(traces):
        marks[thing].add(thing)
    for place in {world.where[thing] for thing in unnamed if thing in world.where}:
        zone = run.machine.program.zone(world.types.get(place.holder, ""), place.zone)
        for at, entry in enumerate(world.zones.get(place, ())):
            for thing in entry.members if isinstance(entry, Cluster) else (entry,):
                if thing in marks:
                    marks[thing].add((place, at if zone and zone.ordered else None))
    classes: dict[Any, list[Any]] = {}
    for item in items:
        classes.setdefault((world.types[item], frozenset(marks[item])) if item in marks else item, []).append(item)
    return list(classes.values())


def among(run: Run, kind: Any, what: str, classes: Classes, least: int, most: int, span: Span) -> Decision:
    options = [show(run, each[0]) for each in classes]
    names = [tuple(name for item in each for name in aliases(run, item)) for each in classes]
    return Decision(kind, what, options, span, least, most, [len(each) for each in classes], aliases=names)


def taken(classes: Classes, answer: Answer) -> Items:
    return tuple(item for index in dict.fromkeys(answer) for item in classes[index][: answer.count(index)])
