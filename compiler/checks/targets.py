"""Suspects for `target-tie`, `target-empty` and `target-forbidden`: what each selector can match."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from .. import ir
from ..abilities import Ability
from ..builtins import CHOOSE
from ..program import Program, Type
from ..trees import substitute
from .causes import Causes, Unit
from .likeness import shape_of
from .permissions import allows
from .suspects import Suspect
from .usage import conjuncts

_ANY = ir.Var("any")


class _Description(NamedTuple):
    """The types that a selector can match, and the tests that all its matches pass."""

    types: Type
    tests: frozenset[Hashable] = frozenset()

    def covers(self, other: _Description) -> bool:
        return self.tests <= other.tests and (other.types is self.types or other.types <= self.types)


def is_the_only_one(items: ir.Expr, program: Program) -> bool:
    """Whether this is all of a kind that the game has at most one of, or names a card that has one copy."""
    if not isinstance(items, ir.All) or not items.types:
        return False
    kind = program.kinds[next(iter(items.types))]
    if len(items.types) == 1 and kind.is_card and kind.copies == 1:
        return True
    above = (program.kinds[each] for each in (kind.id, *kind.ancestors))
    return any(each.count and each.count[1] == 1 and items.types <= each.type for each in above)


def target_suspects(causes: Causes, unit: Unit) -> Iterator[Suspect]:
    for node in causes.nodes(unit):
        if not isinstance(node, ir.Pick) or not (node.promised or node.how == "the"):
            continue
        if is_the_only_one(node.items, causes.program):
            continue
        gist = shape_of(node)[0]
        if node.how == "the":
            yield Suspect("target-tie", (unit,), span=node.span, gist=gist)
        pool = node.items
        while isinstance(pool, ir.Extreme):
            pool = pool.items
        # A situation has at least one of each kind that is mentioned.
        if node.least != ir.ZERO and not isinstance(pool, ir.All):
            yield Suspect("target-empty", (unit,), span=node.span, gist=gist)
    yield from _forbidden(causes, unit)


def _description(items: ir.Expr) -> _Description | None:
    if isinstance(items, ir.All):
        return _Description(items.types)
    if isinstance(items, ir.Pick | ir.Extreme):
        return _description(items.items)
    if not isinstance(items, ir.Filter) or (inner := _description(items.items)) is None:
        return None
    tests = conjuncts(substitute(items.test, {items.var: _ANY}))
    return _Description(inner.types, inner.tests | {shape_of(each) for each in tests})


def _forbidden(causes: Causes, unit: Unit) -> Iterator[Suspect]:
    nodes, program = causes.nodes(unit), causes.program
    for node in nodes:
        if isinstance(node, ir.Pick) and node.how == "choice":
            act = ir.Act(CHOOSE, (node.chooser, node.items))
        elif isinstance(node, ir.Act):
            act = node
        else:
            continue
        routine = target = program.routines[act.routine]
        while target.alias:
            target = program.routines[target.alias.routine]
        bans = causes.index.get(("permission", target.name), [])
        if not bans or any(map(allows, bans)):
            continue
        while routine.alias:
            act = substitute(routine.alias, {role.name: arg for role, arg in zip(routine.roles, act.args, strict=True)})
            routine = program.routines[act.routine]
        slots, is_aimed = {}, False
        for at, (role, arg) in enumerate(zip(routine.roles, act.args, strict=True)):
            selected = _description(_as_bound(arg, nodes))
            is_aimed |= selected is not None
            slots["#subject" if at == routine.subject else role.name] = selected or _Description(role.type)
        if is_aimed and (ban := next((each for each in bans if _covers(each, slots)), None)):
            yield Suspect("target-forbidden", (unit, ban), ways=(unit,), span=node.span, gist=ban)


def _as_bound(value: ir.Expr, nodes: list[ir.Node]) -> ir.Expr:
    values = {node.var: node.value for node in nodes if isinstance(node, ir.Let | ir.Bind)}
    values |= {node.var: node.items for node in nodes if isinstance(node, ir.ForEach)}
    while isinstance(value, ir.Var) and value.name in values:
        value = values.pop(value.name)
    return value


def _covers(ban: Ability, slots: dict[str, _Description]) -> bool:
    """Whether the ban always holds, and takes in all that each of its slots could be."""
    assert isinstance(ban.text, ir.Permission)
    if ban.conditions or ban.lasting or ban.granted or ban.block.reading:
        return False
    for test in conjuncts(ban.text.pattern.test):
        if not (isinstance(test, ir.Among) and isinstance(test.items, ir.Field) and test.items.name in slots):
            return False
        # Text on a kind of thing is only sure to be there when it is about its bearer.
        banned = _description(test.group) if not ban.kind else None
        banned = _Description(ban.kind.type) if ban.kind and test.group == ir.THIS else banned
        if banned is None or not banned.covers(slots[test.items.name]):
            return False
    return True
