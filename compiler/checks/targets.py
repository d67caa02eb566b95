"""Suspects for `target-tie`, `target-empty` and `target-forbidden`: what each selector can match."""

from __future__ import annotations

from collections.abc import Iterator

from .. import ir
from ..abilities import Ability
from ..program import Program
from ..trees import meaning_of, substitute
from .causes import Causes, Unit
from .suspects import Suspect

_ANY = ir.Var("any")


def _is_the_only_one(items: ir.Expr, program: Program) -> bool:
    counts = (kind.count for kind in program.kinds.values() if isinstance(items, ir.All) and items.types <= kind.type)
    return (1, 1) in counts


def target_suspects(causes: Causes) -> Iterator[Suspect]:
    for unit in causes.units:
        for node in causes.nodes(unit):
            if (
                not isinstance(node, ir.Pick)
                or not (node.promised or node.how == "the")
                or _is_the_only_one(node.items, causes.program)
            ):
                continue
            if node.how == "the":
                yield Suspect("target-tie", (unit,), span=node.span)
            pool = node.items
            while isinstance(pool, ir.Extreme):
                pool = pool.items
            # A situation has at least one of each kind that is mentioned.
            if node.least != ir.ZERO and not isinstance(pool, ir.All):
                yield Suspect("target-empty", (unit,), span=node.span)
        yield from _forbidden(causes, unit)


def _description(items: ir.Expr) -> tuple[frozenset[str], set[str]] | None:
    """The types that a selector can match, and the tests that all its matches pass."""
    if isinstance(items, ir.All):
        return items.types, set()
    if isinstance(items, ir.Pick | ir.Extreme):
        return _description(items.items)
    if not isinstance(items, ir.Filter) or (inner := _description(items.items)) is None:
        return None
    test = substitute(items.test, {items.var: _ANY})
    return inner[0], inner[1] | {
        meaning_of(each) for each in (test.tests if isinstance(test, ir.Logic) and test.op == "and" else (test,))
    }


def _forbidden(causes: Causes, unit: Unit) -> Iterator[Suspect]:
    nodes, program = causes.nodes(unit), causes.program
    values = {ir.Var(node.var): node.value for node in nodes if isinstance(node, ir.Let | ir.Bind)}
    for written in (node for node in nodes if isinstance(node, ir.Act)):
        act, routine = written, program.routines[written.routine]
        while routine.alias:
            act = substitute(routine.alias, {role.name: arg for role, arg in zip(routine.roles, act.args, strict=True)})
            routine = program.routines[act.routine]
        rulings = causes.index.get(("permission", routine.name), [])
        if any(isinstance(each.text, ir.Permission) and each.text.allowed for each in rulings):
            continue
        for at, arg in enumerate(act.args):
            for _ in values:
                arg = values.get(arg, arg) if isinstance(arg, ir.Var) else arg
            role = "#subject" if at == routine.subject else routine.roles[at].name
            if selected := _description(arg):
                bans = [each for each in rulings if _covers(each, role, selected)]
                yield from (
                    Suspect("target-forbidden", (unit, ban), ways=(unit,), span=written.span) for ban in bans[:1]
                )


def _covers(ban: Ability, role: str, selected: tuple[frozenset[str], set[str]]) -> bool:
    assert isinstance(ban.text, ir.Permission)
    test = ban.text.pattern.test
    tests = test.tests if isinstance(test, ir.Logic) and test.op == "and" else (test,)
    if ban.conditions or ban.lasting or ban.granted or ban.block.reading or (ban.kind and ban.kind.is_card):
        return False
    own = [
        each
        for each in tests
        if isinstance(each, ir.Among) and isinstance(each.items, ir.Field) and each.items.name == role
    ]
    # Its other tests may only say that the other slots hold some kind of thing.
    if len(own) != 1 or not all(
        isinstance(each, ir.Among) and isinstance(each.group, ir.All) for each in tests if each is not own[0]
    ):
        return False
    banned = _description(own[0].group)
    return banned is not None and selected[0] <= banned[0] and banned[1] <= selected[1]
