"""Suspects for `trigger-loop`: the cycles of the trigger graph.

A vertex is a trigger, replacement or "as soon as" rule, or else the name of a routine. Edges run from a text to each
routine that it can bring about, and from there to each text that this can set off.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, islice

import networkx

from ..model import ir
from ..model.abilities import Ability
from ..model.trees import leading_lets
from .causes import Causes, Unit
from .exclusion import exclusion
from .likeness import Likeness
from .running_out import must_end
from .suspects import Lead, Suspect, in_turns
from .windows import are_rival_readings

CODE = "trigger-loop"
# In each knot of texts that set one another off, every cycle is looked at only up to these limits.
_MOST_TEXTS, _MOST_CYCLES, _LONGEST_CYCLE = 60, 40, 6


def _can_fire_for_ever(ability: Ability) -> bool:
    """A replacement applies once to an event and what comes of it, a limit runs out, and an offer can be refused."""
    is_spent = ability.lasting is not None and ability.lasting.once
    if not isinstance(ability.text, ir.Trigger | ir.Watch) or ability.text.limit or is_spent:
        return False
    effect = leading_lets(ability.text.effect)[1]
    return not (isinstance(effect, ir.Attempt) and effect.chooser and not effect.otherwise)


def _may_go_on(causes: Causes, cycle: Sequence[Ability]) -> bool:
    is_one_game = not any(are_rival_readings(*pair) for pair in combinations(cycle, 2))
    if not is_one_game or not any(map(_can_fire_for_ever, cycle)) or must_end(causes, cycle):
        return False
    proofs = exclusion(causes)
    return not any(all(proofs.never_sets_off(one, other) for one in cycle) for other in cycle)


def loop_leads(causes: Causes, likeness: Likeness, own: Collection[Unit] | None) -> Iterator[Lead]:
    reacting = (each for each in causes.abilities if _can_fire_for_ever(each) or isinstance(each.text, ir.Replacement))
    families = {family[0]: family for family in likeness.families(reacting)}
    graph: networkx.DiGraph[Ability | str] = networkx.DiGraph()
    graph.add_edges_from((head, routine) for head in families for routine in causes.events(head))
    for routine in [each for each in graph if isinstance(each, str)]:
        graph.add_edges_from((routine, each) for each in causes.hearing(routine) if each in families)
    seats = {head: at for at, head in enumerate(families)}
    knots = (
        sorted((each for each in knot if isinstance(each, Ability)), key=seats.__getitem__)
        for knot in networkx.strongly_connected_components(graph)
        if len(knot) > 1
    )
    for heads in sorted(knots, key=lambda each: seats[each[0]]):
        if any(map(_can_fire_for_ever, heads)):
            knot = [*in_turns(iter(families[head]) for head in heads)]
            starts = [each for each in knot if own is None or each in own]
            yield Lead(CODE, starts, _suspects(causes, knot, starts))


def _suspects(causes: Causes, knot: Sequence[Ability], starts: Sequence[Ability]) -> Iterator[Suspect]:
    """The short cycles among the first few texts, and then the shortest through each text that those leave out."""
    found: dict[frozenset[Ability], Sequence[Ability]] = {}
    few = [*dict.fromkeys((*starts, *knot))][:_MOST_TEXTS] if starts else []
    seats = {ability: at for at, ability in enumerate(few)}
    # Vertices are numbered, so that cycles come in the same order in every run.
    graph: networkx.DiGraph[int] = networkx.DiGraph(
        (at, seats[other]) for at, one in enumerate(few) for other, _ in causes.set_off(one) if other in seats
    )
    for length in range(1, _LONGEST_CYCLE + 1):
        for cycle in islice(networkx.simple_cycles(graph, length), 50 * _MOST_CYCLES):
            if len(found) < _MOST_CYCLES and min(cycle) < len(starts):
                found.setdefault(frozenset(few[at] for at in cycle), [few[at] for at in sorted(cycle)])
        if len(found) == _MOST_CYCLES:
            break
    yield from (Suspect(CODE, tuple(cycle)) for cycle in found.values() if _may_go_on(causes, cycle))
    covered, inside = {each for cycle in found for each in cycle}, set(knot)
    for start in starts:
        if start not in covered and (trip := _round_trip(causes, start, inside)):
            covered.update(trip)
            yield from [Suspect(CODE, trip)] * _may_go_on(causes, trip)


def _round_trip(causes: Causes, start: Ability, inside: Collection[Ability]) -> tuple[Ability, ...]:
    awaited, heard = {routine for routine in causes.program.routines if start in causes.hearing(routine)}, set[str]()
    paths: list[tuple[Ability, ...]] = [(start,)]
    for path in paths:
        events = causes.events(path[-1]) - heard
        if events & awaited:
            return path
        heard |= events
        paths += [(*path, each) for routine in sorted(events) for each in causes.hearing(routine) if each in inside]
    return ()
