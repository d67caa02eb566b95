"""Suspects for `order-conflict`.

In the graph here a vertex is a piece of standing text. An edge joins two that can be due in one timing window or on
one event, that read or write the same things, and whose order nothing states. A loop joins two copies of one.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement, product

import networkx

from .. import ir
from ..abilities import WATCH, Ability
from ..program import Orders
from ..summary import interfere
from .causes import Causes, Unit
from .suspects import Suspect

# Past this many different texts in one window, each is tried against only its nearest few.
_CROWD, _NEIGHBOURS = 24, 2


def is_settled(orders: Orders, one: Ability, other: Ability) -> bool:
    if any(pair in orders.before or pair[::-1] in orders.before for pair in product(one.names, other.names)):
        return True
    if any(bool(one.names & ends) != bool(other.names & ends) for ends in (orders.first, orders.last)):
        return True
    chosen = (each.names for each in orders.tiebreaks if each.how == "choice")
    return any(not names or (names & one.names and names & other.names) for names in chosen)


def _are_rival_readings(one: Ability, other: Ability) -> bool:
    return one.block.name == other.block.name and one.block.reading != other.block.reading


def _pairs(abilities: Sequence[Ability]) -> Iterator[tuple[Ability, Ability]]:
    if len(abilities) <= _CROWD:
        return combinations_with_replacement(abilities, 2)
    return ((one, other) for at, one in enumerate(abilities) for other in abilities[at : at + _NEIGHBOURS + 1])


def _meetings(
    causes: Causes, chosen: set[Ability]
) -> Iterator[tuple[Ability, Ability, tuple[str, ...], tuple[Unit, ...]]]:
    """Two abilities, with the events or the clauses at which they can meet."""

    def on(*topic: str) -> list[Ability]:
        return [each for each in causes.index.get((topic[0], topic[1]), ()) if each in chosen]

    for sort, name in causes.index:
        if sort in ("trigger", "after", "replacement"):
            yield from ((*pair, (name,), ()) for pair in _pairs(on(sort, name)))
        elif sort == "modifier":
            yield from ((*pair, (), ()) for pair in _pairs(on(sort, name)))
    clauses: dict[frozenset[str], list[Unit]] = {}
    for unit in causes.units:
        for node in causes.nodes(unit):
            if isinstance(node, ir.Batch | ir.Together):
                acts = [
                    act for batch in (node.batches if isinstance(node, ir.Together) else (node,)) for act in batch.acts
                ]
                bodies = (causes.events(causes.program.routines[act.routine]) for act in acts)
                clauses.setdefault(frozenset(causes.direct_events(acts)).union(*bodies), []).append(unit)
                for first, second in combinations(sorted({act.routine for act in acts}), 2):
                    yield from (
                        (*pair, (), (unit,))
                        for pair in product(on("trigger", first)[:_CROWD], on("trigger", second)[:_CROWD])
                    )
    written = {events: frozenset[str]().union(*map(causes.changes, events)) for events in clauses}
    for one, other in _pairs(on(*WATCH)):
        first_reads, second_reads = causes.watched(one), causes.watched(other)
        shared = tuple(name for name in causes.program.routines if causes.changes(name) & first_reads & second_reads)
        ways = [
            unit
            for events, keys in written.items()
            if keys & first_reads and keys & second_reads
            for unit in clauses[events]
        ]
        if ways or (shared and one is not other):
            yield one, other, shared if one is not other else (), tuple(dict.fromkeys(ways))


def _get_in_the_way(causes: Causes, one: Ability, other: Ability) -> bool:
    if isinstance(one.text, ir.Modifier) and isinstance(other.text, ir.Modifier):
        return one.text.op != other.text.op or (one.text.op == "=" and one.text.amount != other.text.amount)
    later = not isinstance(one.text, ir.Replacement)
    # One rule's firings differ only in what they are about; two copies of a card may be about the same thing.
    same_thing = one is not other or bool(one.kind or one.lasting or one.granted)
    return interfere(causes.summaries.of_ability(one, later), causes.summaries.of_ability(other, later), same_thing)


def _can_be_twice_due(causes: Causes, ability: Ability) -> bool:
    text = ability.text
    if ability.kind or ability.lasting or ability.granted:
        return True
    if isinstance(text, ir.Trigger | ir.Replacement):
        return any(
            causes.program.routines[name].sort in ("event", "builtin")
            and causes.program.routines[name].op not in ("start", "end")
            for name in text.pattern.routines
        )
    return isinstance(text, ir.Watch) and bool(text.binds)


def order_suspects(causes: Causes, representatives: set[Ability]) -> list[Suspect]:
    graph: networkx.Graph[Ability] = networkx.Graph()
    for one, other, events, ways in _meetings(causes, representatives):
        if is_settled(causes.program.orders, one, other) or _are_rival_readings(one, other):
            continue
        if one is other and not _can_be_twice_due(causes, one):
            continue
        if one is other and not (one.kind or one.lasting or one.granted or ways):
            # A rule is due twice only when one clause is on several things.
            ways, events = _on_several(causes, events), ()
            if not ways:
                continue
        if graph.has_edge(one, other):
            graph[one][other]["events"] += events
            graph[one][other]["ways"] += ways
        elif _get_in_the_way(causes, one, other):
            graph.add_edge(one, other, events=events, ways=ways)
    return [
        Suspect("order-conflict", (one, other), data["events"], data["ways"])
        for one, other, data in graph.edges(data=True)
    ]


def _on_several(causes: Causes, events: Sequence[str]) -> tuple[Unit, ...]:
    def is_on_several(node: ir.Node) -> bool:
        if not isinstance(node, ir.Batch) or not any(bind.each for bind in node.binds):
            return False
        routines = [causes.program.routines[act.routine] for act in node.acts]
        return any(name in (routine.name, *causes.events(routine)) for routine in routines for name in events)

    return tuple(unit for unit in causes.units if any(map(is_on_several, causes.nodes(unit))))
