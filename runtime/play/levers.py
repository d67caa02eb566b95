"""Which cards move a game towards its shared endings, or away from them, each time that they are used."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...compiler.model import ir
from ...compiler.model.builtins import MOVE
from ...compiler.model.program import Kind, Program, Routine, Type
from ...compiler.model.trees import find, substitute
from .goals import EACH, Measure

_CALLS_FOLLOWED = 4
# To put off a loss is worth this much of a step towards a win, since it wins nothing by itself.
_RESPITE = 0.4


def _effects(
    program: Program, routine: Routine, args: Sequence[ir.Expr], thing: ir.Expr, types: Type, calls: int
) -> Iterator[tuple[Routine, Sequence[ir.Expr], Type]]:
    """The built-in events that a call does to this one of its arguments, and which types it can then be of."""
    if routine.sort == "builtin":
        yield from [(routine, args, types)] if args and args[0] == thing else ()
    elif calls and thing in args:
        types &= routine.roles[args.index(thing)].type or types
        given = {role.name: arg for role, arg in zip(routine.roles, args, strict=True)}
        for act in find(ir.Act, routine.opening, routine.body):
            inner = [substitute(each, given) for each in act.args]
            yield from _effects(program, program.routines[act.routine], inner, thing, types, calls - 1)


def _lasting_types(program: Program) -> Type:
    """Of the things that an action takes from a zone and leaves there, so that they can be used again and again."""
    stays, goes = set[str](), set[str]()
    for action in (each for each in program.routines.values() if each.sort == "action"):
        args = [ir.Var(role.name) for role in action.roles]
        for role in (each for each in action.roles[1:] if any(find(ir.Place, each.pool))):
            effects = _effects(program, action, args, ir.Var(role.name), role.type, _CALLS_FOLLOWED)
            (goes if any(each.name == MOVE for each, _, _ in effects) else stays).update(role.type)
    return frozenset(stays - goes)


def _size(program: Program, kind: Kind, amount: ir.Expr) -> float:
    if isinstance(amount, ir.Attribute) and amount.items == ir.THIS:
        slot = program.attributes[amount.name].slots.get(kind.id)
        amount = slot.base if slot and slot.base else amount
    return float(amount.value) if isinstance(amount, ir.Const) and type(amount.value) is int else 1


def _pull(aim: Measure, routine: Routine, types: Type) -> float:
    """How good one unit of a built-in event is for this aim, when it is done to a thing of these types."""
    is_read = aim.amount == ir.Attribute(EACH, routine.topic) and isinstance(aim.over, ir.All)
    if not (is_read and routine.op in ("gain", "lose") and any(x.types & types for x in find(ir.All, aim.over))):
        return 0
    is_nearer = (routine.op == "gain") == (">" in aim.op)
    return float(is_nearer) if aim.outcome > 0 else _RESPITE * (aim.outcome < 0 and not is_nearer)


def _worth(program: Program, kind: Kind, aims: Sequence[Measure], sides: Type) -> float:
    """A player who is free to pick a target is taken to pick one that helps."""
    named = {each.var: each.value for each in find(ir.Let, *kind.parts)}
    named |= {each.var: each.value for each in find(ir.Bind, *kind.parts)}
    total = 0.0
    for act in find(ir.Act, *kind.parts):
        pulls = [0.0]
        for thing in act.args:
            source, left = thing, {**named}
            while isinstance(source, ir.Var) and source.name in left:
                source = left.pop(source.name)
            among = next((each.types for each in find(ir.All, source)), sides if thing == ir.YOU else frozenset())
            called = program.routines[act.routine]
            for routine, args, types in _effects(program, called, act.args, thing, among, _CALLS_FOLLOWED):
                size = 1 if routine.amount is None else _size(program, kind, args[routine.amount])
                pulls += [size * _pull(aim, routine, types) for aim in aims]
        total += max(pulls)
    return total


def levers_of(program: Program, aims: Sequence[Measure], sides: Type) -> dict[str, float]:
    """By type, how much good one use does. A card that is used up is left out, or it would be hoarded."""
    shared, lasting = [each for each in aims if each.is_shared], _lasting_types(program)
    found = {x.id: _worth(program, x, shared, sides) for x in program.kinds.values() if shared and x.id in lasting}
    return {kind: worth for kind, worth in found.items() if worth}
