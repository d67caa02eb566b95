"""Suspects for `trigger-loop`: the cycles of the trigger graph."""

from __future__ import annotations

from itertools import islice

import networkx

from .. import ir
from ..abilities import Ability
from .causes import Causes
from .suspects import Suspect

_MOST_CYCLES, _LONGEST_CYCLE = 40, 6


def _can_fire_for_ever(ability: Ability) -> bool:
    """A replacement applies once to an event and all that comes of it, and a limit runs out."""
    is_spent = ability.lasting is not None and ability.lasting.once
    return isinstance(ability.text, ir.Trigger | ir.Watch) and ability.text.limit is None and not is_spent


def loop_suspects(causes: Causes, representatives: set[Ability]) -> list[Suspect]:
    graph = causes.trigger_graph(each for each in causes.abilities if each in representatives)
    graph.remove_nodes_from(
        [each for each in graph if not _can_fire_for_ever(each) and not isinstance(each.text, ir.Replacement)]
    )
    seats = {ability: at for at, ability in enumerate(graph)}
    # Vertices are numbered, so that cycles come in the same order in every run.
    numbered = networkx.relabel_nodes(graph, seats)
    abilities, found = [*graph], dict[tuple[int, ...], None]()
    for length in range(1, _LONGEST_CYCLE + 1):
        cycles = (
            cycle
            for cycle in islice(networkx.simple_cycles(numbered, length), 50 * _MOST_CYCLES)
            if len(cycle) == length
        )
        found.update(dict.fromkeys(tuple(sorted(cycle)) for cycle in islice(cycles, max(0, _MOST_CYCLES - len(found)))))
    for component in networkx.strongly_connected_components(numbered):
        if len(component) > 1 and not any(component.issuperset(cycle) for cycle in found):
            found[tuple(sorted(component))] = None
    units = (tuple(abilities[at] for at in cycle) for cycle in found)
    return [Suspect("trigger-loop", cycle) for cycle in units if any(map(_can_fire_for_ever, cycle))]
