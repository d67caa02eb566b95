"""Nobody knows the order of shuffled cards, even in a zone that the rules do not say is hidden."""

from __future__ import annotations

from collections.abc import Container

from ...compiler.model import ir
from ...compiler.model.abilities import texts
from ...compiler.model.builtins import SHUFFLE
from ...compiler.model.program import Program
from ...compiler.model.trees import find
from .state import State
from .zones import leave_to_chance, zone_at


def _shuffled(program: Program) -> set[str]:
    places = [x.args[0] for _, _, tree in texts(program) for x in find(ir.Act, tree) if x.routine == SHUFFLE]
    is_each_named = all(isinstance(each, ir.Place) for each in places)
    return {each.zone for each in find(ir.Place, *places)} if is_each_named else {*program.zones}


def forget_shuffles(view: State, in_sight: Container[str]) -> bool:
    """Leave those orders to its samples, but for the things that are in sight. Gives whether there were any."""
    names, found = view.rules.once(_shuffled, lambda: _shuffled(view.rules.program)), False
    for place, things in [*view.zones.items()]:
        zone = zone_at(view, place) if place.zone in names and things[1:] and place not in view.unsettled else None
        if zone and zone.ordered and not zone.active and zone.sight == "public":
            leave_to_chance(view, place, in_sight)
            found = True
    return found
