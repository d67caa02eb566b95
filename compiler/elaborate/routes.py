"""Which zones an effect moves things into, and out of, through the game's own verbs."""

from __future__ import annotations

from collections.abc import Iterator

from ..model import ir
from ..model.builtins import CREATE, MOVE
from ..model.program import BOX, Role, Routine
from ..model.trees import find
from .scope import Scope


def bodies(effect: ir.Node, s: Scope) -> Iterator[ir.Node]:
    """The effect, and the body of each of the game's own verbs that it comes to use."""
    pending, seen = [effect], set[str]()
    while pending:
        yield (node := pending.pop())
        for routine in (s.program.routines[act.routine] for act in find(ir.Act, node)):
            if routine.block and routine.sort != "period" and routine.name not in seen:
                seen.add(routine.name)
                s.words.need(routine.block)
                pending.append(routine.body)


def _moves(effect: ir.Node, s: Scope) -> list[ir.Act]:
    return [act for body in bodies(effect, s) for act in find(ir.Act, body) if act.routine in (MOVE, CREATE)]


def destinations(effect: ir.Node, s: Scope) -> set[str]:
    places = (act.args[1 if act.routine == MOVE else 2] for act in _moves(effect, s))
    return {place.zone for place in places if isinstance(place, ir.Place)} - {BOX}


def origins(effect: ir.Node, s: Scope) -> set[str]:
    """The zones that it picks things from."""
    picks = (pick for body in bodies(effect, s) for pick in find(ir.Pick, body))
    return {each.places.zone for each in find(ir.Contents, *picks) if isinstance(each.places, ir.Place)}


def body_of(routine: Routine, s: Scope) -> ir.Effect:
    if routine.block:
        s.words.need(routine.block)
    return routine.body


def moves_things(routine: Routine, s: Scope) -> bool:
    return bool(_moves(body_of(routine, s), s))


def is_moved(thing: ir.Expr, effect: ir.Effect, s: Scope, seen: tuple[str, ...] = ()) -> bool:
    """Whether the effect may move this very thing, itself or through a verb."""
    for act in find(ir.Act, effect):
        routine = s.program.routines[act.routine]
        slots = [ir.Var(role.name) for role, arg in zip(routine.roles, act.args, strict=False) if arg == thing]
        if act.routine == MOVE and act.args[0] == thing:
            return True
        is_new = routine.block and routine.name not in seen
        if is_new and any(is_moved(slot, body_of(routine, s), s, (*seen, routine.name)) for slot in slots):
            return True
    return False


def resolves(effect: ir.Node, s: Scope) -> bool:
    return any(find(ir.Resolve, body) for body in bodies(effect, s))


def resolving_slots(s: Scope) -> list[tuple[Routine, Role]]:
    """The actions and events that resolve a card which they are given, each with the slot for it."""
    verbs = [each for each in s.program.routines.values() if each.block and each.sort in ("action", "event")]
    return [
        (verb, role) for verb in verbs for role in verb.roles if _is_resolved(ir.Var(role.name), body_of(verb, s), s)
    ]


def _is_resolved(card: ir.Expr, effect: ir.Effect, s: Scope, seen: tuple[str, ...] = ()) -> bool:
    for act in find(ir.Act, effect):
        routine = s.program.routines[act.routine]
        slots = [ir.Var(role.name) for role, arg in zip(routine.roles, act.args, strict=False) if arg == card]
        is_new = routine.sort == "procedure" and routine.name not in seen
        if is_new and any(_is_resolved(slot, body_of(routine, s), s, (*seen, routine.name)) for slot in slots):
            return True
    return any(each.items == card for each in find(ir.Resolve, effect))


def takes_out_of_play(name: str, s: Scope) -> bool:
    routine = s.program.routines[name]
    if not moves_things(routine, s):
        return routine.op == "move"
    places = [act.args[1] for act in _moves(routine.body, s) if act.routine == MOVE]
    zones = destinations(routine.body, s)
    return ir.NOBODY in places or any(not zone.active for name in zones for zone in s.program.zones[name])
