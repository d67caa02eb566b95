"""Suspects for `target-forbidden`: effects whose every possible target is covered by a "can't".

A run can only show that one target was protected, so that all are must follow from the text.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from ...dsl.diagnostics import NOWHERE, Span
from ..core.points import TARGETING
from ..model import ir
from ..model.abilities import Ability
from ..model.builtins import CHOOSE, TARGET
from ..model.program import Program, Routine, Type
from ..model.trees import find, steps, substitute, walk
from .causes import Causes, Unit
from .likeness import shape_of
from .permissions import allows
from .suspects import Suspect
from .usage import conjuncts

_ANY = ir.Var("any")
_DEEPEST_DEFINE = 8


class _Description(NamedTuple):
    """The types that a selector can match, and the tests that all its matches pass."""

    types: Type
    tests: tuple[ir.Expr, ...] = ()

    def covers(self, other: _Description) -> bool:
        is_wider = other.types is self.types or other.types <= self.types
        return is_wider and all(any(_implies(given, test) for given in other.tests) for test in self.tests)


def _span(test: ir.Expr) -> tuple[ir.Expr, float, float] | None:
    """An attribute, and the least and most that a test allows it to be."""
    match test:
        case ir.Compare(op, ir.Attribute() as amount, ir.Const(int() as n)):
            low = {">": n + 0.01, ">=": n, "=": n}.get(op, -inf)
            return amount, low, {"<": n - 0.01, "<=": n, "=": n}.get(op, inf)
    return None


def _implies(given: ir.Expr, test: ir.Expr) -> bool:
    if (narrow := _span(given)) and (wide := _span(test)):
        return narrow[0] == wide[0] and wide[1] <= narrow[1] and narrow[2] <= wide[2]
    if isinstance(test, ir.Logic) and test.op == "or" and any(_implies(given, each) for each in test.tests):
        return True
    return shape_of(given) == shape_of(test)


def _description(items: ir.Expr, program: Program, depth: int = 0) -> _Description | None:
    match items:
        case ir.All(types):
            return _Description(types)
        case ir.Pick() | ir.Extreme():
            return _description(items.items, program, depth)
        case ir.Call(name, ()) if depth < _DEEPEST_DEFINE:
            return _description(program.definitions[name].value, program, depth + 1)
        case ir.Filter(inner, var, test) if found := _description(inner, program, depth):
            return _narrowed(found, substitute(test, {var: _ANY}), program, depth)
    return None


def _narrowed(found: _Description, test: ir.Expr, program: Program, depth: int = 0) -> _Description:
    for each in conjuncts(test):
        group = each.group if isinstance(each, ir.Among) and each.items == _ANY else None
        # A pick or a rank is narrower than its description says, which would widen a ban.
        parts = walk(*_unfolded(group, program)) if group else ()
        is_exact = not any(isinstance(part, ir.Pick | ir.Extreme) for part in parts)
        if group and is_exact and (named := _description(group, program, depth)):
            found = _Description(found.types & named.types, found.tests + named.tests)
        else:
            found = found._replace(tests=(*found.tests, each))
    return found


def _unfolded(node: ir.Expr, program: Program) -> list[ir.Expr]:
    """It, and the defines that it uses."""
    found, names = [node], set[str]()
    for each in found:
        new = {call.name for call in find(ir.Call, each)} - names
        names |= new
        found += [program.definitions[name].value for name in new]
    return found


def _promised(arg: ir.Expr, role: Type, unit: Unit, causes: Causes) -> _Description | None:
    """What an action requires of a slot, or a trigger of its event."""
    tests: Sequence[ir.Expr] = ()
    if isinstance(unit, Routine) and unit.opening and isinstance(arg, ir.Var):
        required = (step.test for step in steps(unit.opening) if isinstance(step, ir.Require))
        tests = [substitute(each, {arg.name: _ANY}) for test in required for each in conjuncts(test)]
    elif isinstance(unit, Ability) and isinstance(unit.text, ir.Trigger):
        about = (each for each in conjuncts(unit.text.pattern.test) if isinstance(each, ir.Among))
        tests = [ir.Among(_ANY, each.group) for each in about if each.items == arg]
    found = _narrowed(_Description(role), ir.Logic("and", tuple(tests)), causes.program)
    about_it = tuple(test for test in found.tests if _ANY in find(ir.Var, test))
    return found._replace(tests=about_it) if about_it else None


def _still_true(found: _Description, between: list[ir.Act], causes: Causes) -> _Description:
    """Without the tests that the text may have undone since it picked its targets."""
    routines = [causes.program.routines[name] for name in causes.direct_events(between)]
    events = {each.name for each in routines}.union(*(causes.events(each) for each in routines if each.block))
    changed = frozenset[str]().union(*map(causes.changes, events))

    def is_kept(test: ir.Expr) -> bool:
        return not any(each.name in changed for each in find(ir.Attribute, *_unfolded(test, causes.program)))

    return found._replace(tests=tuple(filter(is_kept, found.tests)))


def _deeds(node: ir.Node, program: Program) -> list[ir.Act]:
    if not isinstance(node, ir.Pick) or node.how != "choice":
        return [node] if isinstance(node, ir.Act) else []
    is_targeting = node.targeted or program.settled.get(TARGETING.name, (1,))[0] == 0
    return [ir.Act(name, (node.chooser, node.items)) for name in (CHOOSE, *[TARGET] * is_targeting)]


def forbidden_suspects(causes: Causes, unit: Unit) -> Iterator[Suspect]:
    nodes, program = causes.nodes(unit), causes.program
    for node, act in ((each, deed) for each in nodes for deed in _deeds(each, program)):
        routine = target = program.routines[act.routine]
        while target.alias:
            target = program.routines[target.alias.routine]
        bans = causes.index.get(("permission", target.name), [])
        if not bans or any(map(allows, bans)):
            continue
        tags = act.tags
        while routine.alias:
            act = substitute(routine.alias, {role.name: arg for role, arg in zip(routine.roles, act.args, strict=True)})
            routine, tags = program.routines[act.routine], tags | act.tags
        slots, own, is_aimed = {}, dict[str, ir.Expr](), False
        for at, (role, arg) in enumerate(zip(routine.roles, act.args, strict=True)):
            bound = _as_bound(arg, nodes)
            described = _description(bound, program)
            selected = described or _promised(bound, role.type, unit, causes)
            if selected and selected.tests:
                since = _picked_at(bound) if described else NOWHERE
                between = [each for each in nodes if isinstance(each, ir.Act) and each is not node]
                selected = _still_true(selected, [each for each in between if since <= each.span <= node.span], causes)
            slot = "#subject" if at == routine.subject else role.name
            slots[slot] = selected or _Description(role.type)
            own |= {slot: bound} if bound in (ir.THIS, ir.YOU) and isinstance(unit, Ability) and unit.kind else {}
            is_aimed |= selected is not None or slot in own
        covering = (
            each for each in bans if _covers(each, slots, own if each.block is unit.block else {}, tags, program)
        )
        if is_aimed and (ban := next(covering, None)):
            yield Suspect("target-forbidden", (unit, ban), ways=(unit,), span=node.span, gist=ban)


def _picked_at(selector: ir.Expr) -> Span:
    return min((node.span for node in walk(selector) if node.span.file), default=NOWHERE)


def _as_bound(value: ir.Expr, nodes: list[ir.Node]) -> ir.Expr:
    values = {node.var: node.value for node in nodes if isinstance(node, ir.Let | ir.Bind)}
    values |= {node.var: node.items for node in nodes if isinstance(node, ir.ForEach)}
    while isinstance(value, ir.Var) and value.name in values:
        value = values.pop(value.name)
    return value


def _covers(
    ban: Ability, slots: dict[str, _Description], own: dict[str, ir.Expr], tags: frozenset[str], program: Program
) -> bool:
    """Whether the ban always holds, and takes in all that each slot could be. `own` slots are its bearer or owner."""
    assert isinstance(ban.text, ir.Permission)
    if ban.conditions or ban.lasting or ban.granted or ban.block.reading:
        return False
    if ban.text.pattern.minimum > 1:
        return False
    for test in conjuncts(ban.text.pattern.test):
        match test:
            case ir.Among(ir.Const((str(tag),)), ir.Field(_, "#tags")) if tag in tags:
                continue
            case ir.Among(ir.Field(_, slot), group) if own.get(slot) == group:
                continue
            case ir.Among(ir.Field(_, slot), group) if slot in slots:
                # Text on a kind of thing is only sure to be there when it is about its bearer.
                if ban.kind:
                    banned = _Description(ban.kind.type) if group == ir.THIS else None
                else:
                    banned = _narrowed(_Description(slots[slot].types), ir.Among(_ANY, group), program)
                if banned and banned.covers(slots[slot]):
                    continue
        return False
    return True
