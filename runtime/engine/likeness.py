"""Unnamed things that nothing tells apart count as one option, since it cannot matter which of them is taken."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from .decisions import Decision, Items, lazy
from .records import Live, Sighting, Snapshot
from .state import State
from .wording import aliases, show


def _traced(values: list[Any]) -> tuple[set[str], list[Snapshot]]:
    """The names in some records, and the snapshots."""
    found, snapshots = set(), []
    for value in values:
        if type(value) is str:
            found.add(value)
        elif isinstance(value, tuple | frozenset):
            values += value
        elif isinstance(value, Snapshot):
            snapshots.append(value)
    return found, snapshots


def _is_text(value: Any) -> bool:
    return isinstance(value, tuple) and Live in map(type, (value, *value[:2]))


def blanked(value: Any, thing: str) -> Any:
    if isinstance(value, tuple):
        return tuple([blanked(each, thing) for each in value])
    return None if type(value) is str and value == thing else value


def alike(state: State, items: Sequence[Any]) -> list[list[Any]]:
    types, where = state.types, state.where
    unnamed = [item for item in items if item in state.unnamed]
    if not state.session.prune or len({types[item] for item in unnamed}) == len(unnamed):
        return [[item] for item in items]
    marks: dict[str, set[Any]] = {item: set() for item in unnamed}
    # Things in the same named group are still alike. Any other trace of a thing sets it apart.
    traces: list[Any] = [place[0] for place in state.zones]
    traces += [*state.values.values(), *state.installed.values(), *state.memory.items(), *state.answers.values()]
    traces += state.owners.items()
    traces += [state.periods, state.pending, *(x.context[:2] for x in state.stack)]
    # Text that is due is in no order, so things that each have the same text due are still alike.
    due = [("latched", each) for each in state.latched] + [("waiting", each) for each in state.waiting]
    for at, group in enumerate(value for frame in state.stack for value in frame.live_values()):
        if type(group) is tuple and all(type(each) is str or type(each) is Sighting for each in group):
            for each in group:
                if (thing := each if type(each) is str else each[0]) in marks:
                    marks[thing].add((at, len(marks[thing])))
        elif type(group) is tuple and all(map(_is_text, group)):
            due += [(str(at), each) for each in group]
        else:
            traces.append(group)
    singled, snapshots = _traced(traces)
    for record, count in Counter(due).items():
        named, seen = _traced([record[1]])
        snapshots += seen
        for thing in marks.keys() & named:
            marks[thing].add((blanked(record, thing), count))
    for thing in unnamed if state.knowledge and state.knowledge.tells_apart else ():
        marks[thing].add(state.knowledge.marks(thing))
    for thing in marks.keys() & singled:
        marks[thing].add(thing)
    for at, tables in enumerate([{"values": state.values}, *(each.tables for each in dict.fromkeys(snapshots))]):
        for (thing, name), value in tables.get("values", {}).items():
            marks.get(thing, set()).add((at, name, value))
        for thing in unnamed if "where" in tables else ():
            marks[thing].add((at, tables["where"].get(thing), tables.get("owners", {}).get(thing)))
    for place in {where.get(thing) for thing in unnamed}:
        zone = place and state.rules.zones[types.get(place.holder), place.zone]
        clusters = {thing: each for each in state.unsettled.get(place, ()) for thing in each.members} if place else {}
        for thing in (each for each in unnamed if where.get(each) == place):
            # In an ordered zone a thing goes by its position, and elsewhere it may go by its seat.
            is_known = thing not in clusters if zone and zone.ordered else types[thing] in state.rules.book.seated
            marks[thing].add((place, thing if is_known else id(clusters.get(thing))))
    classes: dict[Any, list[Any]] = {}
    for item in items:
        classes.setdefault((types[item], frozenset(marks[item])) if item in marks else item, []).append(item)
    return list(classes.values())


class Among(Decision):
    """A decision among things, or other items of a state."""

    state: State
    style = "things"

    def label(self, item: Any) -> str:
        return show(self.state, item)

    def other_names(self, item: Any) -> tuple[str, ...]:
        return aliases(self.state, item)

    @lazy
    def classes(self) -> Sequence[Sequence[Any]]:
        pool: Items = self.pool
        return alike(self.state, pool) if self.style == "things" else [(item,) for item in pool]
