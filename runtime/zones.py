"""Where things are. An order that nobody has looked at yet stays open until it is read."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from itertools import filterfalse

from ..compiler.program import THE_GAME, Zone
from ..dsl.diagnostics import Span
from .decisions import Answer
from .likeness import alike, among, taken
from .run import Run
from .state import GONE, Cluster, Items, Place, World


def zone_at(run: Run, place: Place) -> Zone | None:
    return run.machine.zones.get((run.world.types.get(place[0], ""), place[1]))


def in_play(run: Run, thing: str) -> bool:
    """In an active zone, or in none."""
    place = run.world.where.get(thing)
    return place is None or ((zone := zone_at(run, place)) is not None and zone.active)


def is_live(run: Run, thing: str) -> bool:
    """In an active zone, or of a kind that no zone holds."""
    return in_play(run, thing) and (thing in run.world.where or run.world.types[thing] not in run.machine.zoned)


def owner_of(world: World, thing: str) -> str:
    place = world.where.get(thing)
    return place.holder if place and place.holder not in ("", THE_GAME) else thing


def _members(entry: str | Cluster) -> tuple[str, ...]:
    return entry.members if isinstance(entry, Cluster) else (entry,)


def contents(world: World, place: Place) -> tuple[str, ...]:
    entries: Items = world.zones.get(place, ())
    return tuple([thing for entry in entries for thing in _members(entry)]) if _is_open(entries) else entries


def _is_open(entries: Items) -> bool:
    return Cluster in map(type, entries)


def cluster(kind: str, members: Iterable[str], span: Span) -> tuple[str | Cluster, ...]:
    ordered = tuple(sorted(members))
    return (Cluster(kind, ordered, span),) if ordered[1:] else ordered


def _store(world: World, place: Place, entries: Sequence[str | Cluster]) -> None:
    if entries:
        world.zones[place] = tuple(entries)
    else:
        world.zones.pop(place, None)


def _without(world: World, place: Place, things: Collection[str]) -> list[str | Cluster]:
    entries = world.zones.get(place, ())
    if not _is_open(entries):
        return [*filterfalse(things.__contains__, entries)]
    kept: list[str | Cluster] = []
    for entry in entries:
        if isinstance(entry, Cluster) and any(thing in things for thing in entry.members):
            kept += cluster(entry.kind, (each for each in entry.members if each not in things), entry.span)
        elif entry not in things:
            kept.append(entry)
    return kept


def relocate(run: Run, thing: str, place: Place, end: str | int) -> None:
    """`end` starts "top" or "bottom", or is an index."""
    world = run.world
    origin = world.where.get(thing)
    if origin and origin != GONE:
        _store(world, origin, _without(world, origin, (thing,)))
    world.where[thing] = place
    if (zone := zone_at(run, place)) is None:
        return
    entries = [*world.zones.get(place, ())]
    entries.insert(end if isinstance(end, int) else len(entries) if end.startswith("bottom") else 0, thing)
    _store(world, place, entries if zone.ordered else sorted(entries))


def relocate_all(run: Run, things: Sequence[str], place: Place, end: str, span: Span) -> None:
    """The same as to relocate each of the things, and then to regroup them."""
    world, moved = run.world, set(things)
    for origin in set(map(world.where.get, things)):
        if origin:
            _store(world, origin, _without(world, origin, moved))
    world.where.update(dict.fromkeys(things, place))
    entries, zone = world.zones.get(place, ()), zone_at(run, place)
    if not (zone and zone.ordered):
        world.zones[place] = tuple(sorted([*entries, *things]))
        return
    world.zones[place] = (*entries, *things) if end.startswith("bottom") else (*reversed(things), *entries)
    if things[1:] and end != "shuffled":
        regroup(run, place, moved, end, span)


def regroup(run: Run, place: Place, things: Collection[str], end: str, span: Span) -> None:
    """Things put in an ordered zone together are in no stated order among themselves."""
    kind = "choice" if end.endswith("choice") else "chance" if end.endswith("shuffled") else "order"
    others, together = _without(run.world, place, things), cluster(kind, things, span)
    _store(run.world, place, [*others, *together] if end.startswith("bottom") else [*together, *others])


def shuffle(run: Run, place: Place, span: Span) -> None:
    if (zone := zone_at(run, place)) and zone.ordered:
        things = tuple(sorted(contents(run.world, place)))
        _store(run.world, place, (run.pilot and run.pilot.shuffled(things)) or cluster("chance", things, span))


def _split(run: Run, place: Place, entry: Cluster, count: int, from_bottom: bool) -> None:
    """Settle which members of a cluster are nearest one end of it."""
    classes = alike(run, entry.members)

    def keep(world: World, answer: Answer) -> None:
        chosen = taken(classes, answer)
        rest = (each for each in entry.members if each not in chosen)
        halves = [cluster(entry.kind, chosen, entry.span), cluster(entry.kind, rest, entry.span)]
        entries = world.zones[place]
        at = entries.index(entry)
        _store(world, place, [*entries[:at], *halves[from_bottom], *halves[not from_bottom], *entries[at + 1 :]])

    what = f"what is {'at the bottom' if from_bottom else 'on top'} of {place}"
    decision = among(run, entry.kind, what, classes, count, count, entry.span)
    decision.keep, decision.applies = keep, lambda world: entry in world.zones.get(place, ())
    only = decision.only_answer()
    keep(run.world, run.answer_now(decision) if only is None else only)


def from_end(run: Run, place: Place, wanted: Collection[str], count: int, from_bottom: bool) -> tuple[str, ...]:
    """The `count` wanted things nearest one end."""
    found: list[str] = []
    entries = run.world.zones.get(place, ())
    for entry in reversed(entries) if from_bottom else entries:
        if len(found) == count:
            break
        fitting = [thing for thing in _members(entry) if thing in wanted]
        if len(found) + len(fitting) > count and isinstance(entry, Cluster):
            _split(run, place, entry, count - len(found) if len(fitting) == len(entry.members) else 1, from_bottom)
            return from_end(run, place, wanted, count, from_bottom)
        found += fitting
    return tuple(found)


def settle_order(run: Run, place: Place, things: Collection[str], enough: int) -> tuple[str, ...]:
    """The zone's contents, once every cluster with `enough` of these things in it has been put in order."""
    while True:
        clusters = (entry for entry in run.world.zones.get(place, ()) if isinstance(entry, Cluster))
        entry = next((each for each in clusters if sum(thing in things for thing in each.members) >= enough), None)
        if entry is None:
            return contents(run.world, place)
        _split(run, place, entry, 1, False)


def in_order(run: Run, things: Items) -> Items:
    """By position if they share an ordered zone, and by seat if not."""
    places = {run.world.where.get(thing) for thing in things}
    place = next(iter(places)) if len(places) == 1 else None
    if place and (zone := zone_at(run, place)) and zone.ordered:
        return tuple(thing for thing in settle_order(run, place, things, 2) if thing in things)
    if not all(isinstance(thing, str) and thing in run.world.types for thing in things):
        return things
    return tuple(thing for thing in run.world.types if thing in things)
