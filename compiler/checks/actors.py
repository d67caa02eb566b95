"""Prove that actions are only ever taken by the one whose turn it is."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import Any

from ..model import ir
from ..model.builtins import awaited
from ..model.program import Program, Routine, Type
from ..model.trees import find
from ..model.typesets import any_of


def is_of_pieces(action: Routine, program: Program) -> bool:
    """Whether it is taken only by things that never have a period of their own."""
    periods = (each for each in program.routines.values() if each.sort == "period" and each.roles)
    return all(action.roles[0].type.isdisjoint(each.roles[0].type) for each in periods)


def own_periods(program: Program, nodes: Mapping[type, list[Any]]) -> dict[str, bool]:
    """Whether a period is always or never the actor's own as an action is taken. `nodes` are all the game's."""
    uses = Counter(act.routine for act in nodes[ir.Act])
    if any(x.sort == "action" and not is_of_pieces(x, program) for x in map(program.routines.__getitem__, uses)):
        return {}
    periods = [each for each in program.routines.values() if each.sort == "period" and each.roles]

    def is_subject(node: ir.Expr, period: Routine) -> bool:
        return node in (ir.YOU, ir.Var(period.roles[0].name))

    def around(period: Routine, seen: frozenset[Routine]) -> frozenset[str]:
        """It, and those of the same subject within which alone it is taken."""
        takers = [
            outer
            for outer in periods
            for act in find(ir.Act, outer.body)
            if act.routine == period.name and outer not in seen and is_subject(act.args[0], outer)
        ]
        outers = [around(each, seen | {each}) for each in takers] if len(takers) == uses[period.name] else []
        return frozenset({period.name}) | (frozenset.intersection(*outers) if outers else frozenset())

    homes = [x for x in periods for each in find(ir.TakeAction, x.body) if is_subject(each.subject, x)]
    if not homes or len(homes) != len(nodes[ir.TakeAction]) + len(nodes[ir.Follow]):
        return {}
    always = dict.fromkeys(frozenset.intersection(*(around(each, frozenset([each])) for each in homes)), True)
    every = [each for each in program.routines.values() if each.sort == "period"]
    takings = [(outer, act.routine) for outer in every for act in find(ir.Act, outer.body)]
    at_once = Counter(act.routine for x in every for act in find(ir.Act, x.body) if not awaited(act.tags))
    # A period that other text takes could come within any other, unless it waits for one to end.
    uses.subtract(act.routine for act in nodes[ir.Act] if awaited(act.tags))
    elsewhere = [x for x in every if uses[x.name] > at_once[x.name]]
    leading = [*dict.fromkeys(homes)]
    for inner in leading:
        leading += [*dict.fromkeys(x for x, name in takings if name == inner.name and x not in leading)]
    is_nested = any(each in leading for each in elsewhere)
    return always | {each.name: False for each in periods if each not in leading and not is_nested}


def offered_actions_to(program: Program, nodes: Mapping[type, list[Any]]) -> Type:
    """Who may be told to take an action of their choice."""
    slots = {
        id(each): role.type
        for routine in program.routines.values()
        for each in find(ir.TakeAction, routine.body)
        for role in routine.roles
        if each.subject == ir.Var(role.name)
    }
    return any_of(slots.get(id(each), program.things) for each in nodes[ir.TakeAction]) or program.things
