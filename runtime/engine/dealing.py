"""Deal out what a view leaves open: the things that its viewer has lost track of, and others' secret answers."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from .decisions import Items
from .mentions import mentions, put_table, rebuilt, tables_of
from .records import Sealed
from .sealing import guessed
from .state import State
from .zones import zone_at

# For each thing, the thing that is to take its place.
Names = Mapping[str, str]
# A table, and a key of it.
Entry = tuple[str | int, Any]


class Plan(NamedTuple):
    """How to deal a view's `pools` out. The `entries` go with places, but for the tuples that are `fixed`, by id.

    `fits` has the types that a thing's place can hold, if that is not all of its pool's, and `kinds` those that a
    thing could be of. Whether the text on the `topics` is live may depend on the deal.
    """

    pools: Sequence[Sequence[str]]
    entries: Sequence[Entry]
    fixed: frozenset[int]
    fits: Mapping[str, frozenset[str]]
    kinds: Mapping[str, Items]
    topics: frozenset[Hashable]
    has_blanks: bool


def is_ordered(state: State, place: Any) -> bool:
    return bool(place and (zone := zone_at(state, place)) and zone.ordered)


def relaid(state: State, tables: Mapping[str, Any], names: Names) -> dict[str, Any]:
    """New tables of where things are."""
    was, zones, unsettled = tables["where"], dict(tables["zones"]), dict(tables["unsettled"])
    where, places = dict(was), [*map(was.__getitem__, names)]
    for gone in names.keys() - names.values():
        del where[gone]
    where.update(zip(names.values(), places, strict=True))
    for place in zones.keys() & places:
        there, clusters = [*map(names.get, zones[place], zones[place])], []
        if not is_ordered(state, place):
            there.sort()
        for cluster in unsettled.get(place, ()):
            stretch = slice(start := zones[place].index(cluster.members[0]), start + len(cluster.members))
            there[stretch] = sorted(there[stretch])
            clusters.append(cluster._replace(members=tuple(there[stretch])))
            unsettled[place] = tuple(clusters)
        zones[place] = tuple(there)
    return {"where": where, "zones": zones, "unsettled": unsettled}


def _rewrite(state: State, entries: Sequence[Entry], change: Callable[[Any], Any]) -> list[Entry]:
    """Gives the entries by their new keys."""
    tables, found = tables_of(state) if entries else {}, []
    for name in dict.fromkeys(name for name, _ in entries):
        table = dict(tables[name])
        for key, value in [(key, table.pop(key)) for each, key in entries if each == name]:
            if name == "values":
                key = change(key[0]) or key[0], key[1]
            elif isinstance(key, tuple):
                key = rebuilt(key, change, state.types)
            table[key] = rebuilt(value, change, state.types)
            found.append((name, key))
        put_table(state, name, table)
    return found


def exchange(state: State, plan: Plan, names: Names) -> list[Entry]:
    """Gives the plan's entries by their new keys."""
    tables = relaid(state, {"where": state.where, "zones": state.zones, "unsettled": state.unsettled}, names)
    state.where, state.zones, state.unsettled = tables.values()
    state.layout, state.borrowed = None, False
    state.relist(plan.topics)
    if any(name == "installed" for name, _ in plan.entries):
        state.live = {}
    fixed = plan.fixed
    return _rewrite(state, plan.entries, lambda x: names.get(x) if type(x) is str else x if id(x) in fixed else None)


def matched(state: State, pool: Sequence[str], things: list[str], fits: Mapping[str, frozenset[str]]) -> Names:
    """The things in turn take the places of a pool. A place that holds only some of them takes the first that fits."""
    if fits.keys().isdisjoint(pool):
        return dict(zip(pool, things, strict=True))
    left, found = [*things], {}
    for each in sorted(pool, key=lambda each: len(fits.get(each, state.rules.program.kinds))):
        fitting = (at for at, thing in enumerate(left) if each not in fits or state.types[thing] in fits[each])
        found[each] = left.pop(next(fitting, 0))
    return found


def retype(state: State, types: dict[str, str]) -> None:
    state.types, state.census, state.members, state.live, state.layout = types, {}, {}, {}, None


def redeal(state: State, luck: Random) -> Names:
    """For a copy of a view."""
    plan: Plan = state.knowledge.plan
    state.knowledge = state.knowledge._replace(plan=None)
    if plan.kinds:
        retype(state, state.types | {thing: luck.choice(kinds) for thing, kinds in plan.kinds.items()})
    names, draw = dict[str, str](), luck.random
    for pool in plan.pools:
        names.update(matched(state, pool, sorted(pool, key=lambda _: draw()), plan.fits))
    if names:
        exchange(state, plan, names)
    if plan.has_blanks:
        _fill_blanks(state, luck)
    return names


def _fill_blanks(state: State, luck: Random) -> None:
    answers: dict[Sealed, Sealed] = {}

    def answered(part: Any) -> Sealed | None:
        if type(part) is not Sealed or part.items is not None:
            return None
        if (blank := part._replace(is_number=False)) not in answers:
            answers[blank] = guessed(state, blank, luck)
        return answers[blank]._replace(is_number=part.is_number)

    entries = ((name, key, value) for name, table in tables_of(state).items() for key, value in table.items())
    _rewrite(state, [each[:2] for each in entries if any(type(x) is Sealed for x, _ in mentions(each, ()))], answered)
