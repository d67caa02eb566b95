"""One form for each description, amount and test. No rule here may change what one comes to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from ..model import ir
from ..model.program import GAME_ITEM, Type, event_id
from ..model.trees import (
    combine,
    contains,
    find,
    names_set,
    negate,
    substitute,
    walk,
)
from ..model.typesets import any_of
from .folds import MOVES, conjuncts, tag_of
from .sorts import Sorts

_BOTH = "%both"


def reads(*nodes: ir.Node | None) -> Counter[str]:
    return Counter(node.name for node in walk(*nodes) if type(node) is ir.Var)


def exists(items: ir.Expr) -> ir.Expr:
    return ir.Compare(">=", ir.Count(items), ir.ONE)


def existing(test: ir.Expr) -> ir.Expr | None:
    """The things, for a test that there are any."""
    match test:
        case ir.Compare(">=", ir.Count(items), ir.ONE):
            return items
    return None


def needed(test: ir.Expr) -> set[ir.Expr]:
    """The things of which there must be some, if the test holds."""
    match test:
        case ir.Among(items, group):
            return _drawn_from(items) | _drawn_from(group)
        case ir.Attribute(items) | ir.Quantified("some" | "the", items):
            return _drawn_from(items)
        case ir.Compare(op, ir.Attribute(items) | ir.Field(items) | ir.Printed(items) | ir.Count(items), ir.Const(n)):
            return _drawn_from(items) if (op in ("=", ">=") and n > 0) or (op == ">" and n >= 0) else set()
        case ir.Logic(op, (first, *others)):
            return (set.union if op == "and" else set.intersection)(needed(first), *map(needed, others))
    return set()


def _drawn_from(items: ir.Expr) -> set[ir.Expr]:
    match items:
        case ir.Filter(inner, _, test):
            return {items} | _drawn_from(inner) | needed(test)
        case ir.Field(inner) | ir.Attribute(inner) | ir.Extreme(inner) | ir.Pick(inner) | ir.Parts(inner):
            return {items} | _drawn_from(inner)
        case ir.Contents(inner) | ir.Place(inner):
            return {items} | _drawn_from(inner)
    return {items}


def _apart(test: ir.Expr, member: ir.Var) -> list[ir.Expr]:
    """One thing that is not among these and those is neither, and one of two kinds is of each."""
    match test:
        case ir.Among(item, ir.Filter(kind, var, others)) if item == member and var == _BOTH:
            return [ir.Among(member, kind), *conjuncts(substitute(others, {var: member}))]
        case ir.Not(ir.Among(item, ir.Combine("union", left, right))) if item == member and right != ir.NOBODY:
            return [each for side in (left, right) for each in _apart(ir.Not(ir.Among(member, side)), member)]
    return [test]


def set_aside(test: ir.Expr, *unwanted: ir.Expr) -> list[ir.Expr]:
    return [each for each in conjuncts(test) if each not in unwanted]


class ValueRules:
    """Each rule is named for a class of node, and is given one with its children tidied, and as it was."""

    def __init__(self, sorts: Sorts, roots: Sequence[ir.Node]) -> None:
        self.sorts, self.program, self.reads = sorts, sorts.program, reads(*roots)
        self.loose = {ir.Var(each.var) for each in find(ir.Quantified, *roots)}
        # In text that is given, "this" is another thing.
        self.shifting = ("you", "this") if any(contains(each, ir.Grant) for each in roots) else ("you",)

    def escapes(self, name: str, node: ir.Node) -> bool:
        return self.reads[name] > 0 and self.reads[name] > reads(node)[name]

    # Things and amounts

    def _all(self, node: ir.All, _: ir.Node) -> ir.Expr:
        *others, last = node.each_of or (node.types,)
        if all(self.sorts.overlap(each, last) is not None for each in others):
            return node
        member = ir.Var(_BOTH)
        tests = (ir.Among(member, ir.All(each, True)) for each in others)
        return ir.Filter(ir.All(last, node.anywhere), member.name, combine("and", tests))

    def _filter(self, node: ir.Filter, _: ir.Node) -> ir.Expr:
        items, member, tests = node.items, ir.Var(node.var), conjuncts(node.test)
        if items == GAME_ITEM:
            return node
        if isinstance(items, ir.Filter):
            tests = (*conjuncts(substitute(items.test, {items.var: member})), *tests)
            items = items.items
        types = within = self.sorts.type_of(items)
        others: list[ir.Expr] = []
        for test in tests:
            group = test.group if isinstance(test, ir.Among) and test.items == member else None
            both = self.sorts.overlap(types, group.types) if isinstance(group, ir.All) else None
            if isinstance(group, ir.All) and both is not None and (group.anywhere or isinstance(items, ir.All)):
                types = both
                items = replace(items, anywhere=False) if isinstance(items, ir.All) and not group.anywhere else items
                continue
            if isinstance(group, ir.Call):
                types &= self.sorts.type_of(group)
            if tag_of(test, member) in ("#create", "#elsewhere"):
                types &= MOVES.types
            others += (each for each in _apart(test, member) if not self._is_never_among(each, member, types))
        if not types:
            return ir.NOBODY if within else node
        if isinstance(items, ir.All):
            items = replace(items, types=types, each_of=())
        elif types != within:
            others.insert(0, ir.Among(member, ir.All(types, True)))
        return ir.Filter(items, node.var, self._all_of(others), span=node.span) if others else items

    def _is_never_among(self, test: ir.Expr, member: ir.Var, types: Type) -> bool:
        match test:
            case ir.Not(ir.Among(item, ir.Var() as other)) if item == member and other.name not in self.shifting:
                return not types & self.sorts.type_of(other)
        return False

    def _combine(self, node: ir.Combine, _: ir.Node) -> ir.Expr:
        left, right = node.left, node.right
        if node.op == "without":
            member = ir.Var(f"%other{len([*walk(node)])}")
            return ir.Filter(left, member.name, ir.Not(ir.Among(member, right)))
        if isinstance(left, ir.Combine) and ir.NOBODY not in (left.right, right):
            return ir.Combine("union", left.left, ir.Combine("union", left.right, right))
        return left if right == ir.NOBODY and left in self.loose else node

    def _pick(self, node: ir.Pick, _: ir.Node) -> ir.Expr:
        if node.least != ir.ZERO:
            return node
        is_idle = node.how == "the" and node.most == ir.ONE and self._is_single(node.items)
        return node.items if is_idle else replace(node, promised=False)

    def _is_single(self, items: ir.Expr) -> bool:
        return not self.sorts.is_plural(items) and not (self.sorts.gathered & reads(items).keys())

    def _total(self, node: ir.Total, _: ir.Node) -> ir.Expr:
        match node.amount:
            case ir.Attribute(ir.Var(node.var), name) if node.op == "sum":
                return ir.Attribute(node.items, name)
        return node

    def _count(self, node: ir.Count, _: ir.Node) -> ir.Expr:
        if isinstance(node.items, ir.Filter) and node.items.items == GAME_ITEM:
            return ir.Cases(((node.items.test, ir.ONE), (ir.TRUE, ir.ZERO)))
        return node

    def _arithmetic(self, node: ir.Arithmetic, _: ir.Node) -> ir.Expr:
        match node:
            case ir.Arithmetic("-", ir.ZERO, ir.Const(value)):
                return ir.Const(-value)
            case ir.Arithmetic("/", ir.Const(int(top)), ir.Const(int(bottom))) if bottom and top % bottom:
                return ir.Const(Fraction(top, bottom))
        return node

    def _field(self, node: ir.Field, _: ir.Node) -> ir.Expr:
        """Events of no amount add nothing to a total."""
        events = node.items
        if node.name != "#amount" or not isinstance(events, ir.Filter):
            return node
        some = ir.Compare(">=", ir.Field(ir.Var(events.var), "#amount"), ir.ONE)
        return replace(node, items=replace(events, test=combine("and", set_aside(events.test, some))))

    # Tests

    def _not(self, node: ir.Not, _: ir.Node) -> ir.Expr:
        return negate(node.test)

    def _compare(self, node: ir.Compare, _: ir.Node) -> ir.Expr:
        match node:
            case ir.Compare("=", ir.Count(items), ir.ZERO):
                return ir.Not(exists(items))
            case ir.Compare(">=", ir.Field(_, "#amount" | "#attempted"), ir.ZERO) | ir.Compare("=", ir.ONE, ir.ONE):
                return ir.TRUE
        return node

    def _logic(self, node: ir.Logic, _: ir.Node) -> ir.Expr:
        if node.op == "and":
            return self._all_of(node.tests)
        kinds = [x for x in node.tests if isinstance(x, ir.Among) and isinstance(x.group, ir.All) and x.group.anywhere]
        if len(kinds) == len(node.tests) and len({x.items for x in kinds}) == 1 and self._is_single(kinds[0].items):
            return ir.Among(kinds[0].items, ir.All(any_of(self.sorts.type_of(x.group) for x in kinds), True))
        return combine("or", node.tests)

    def _all_of(self, tests: Sequence[ir.Expr]) -> ir.Expr:
        flat = [*dict.fromkeys(conjuncts(combine("and", tests)))]
        for test in [each for each in flat if existing(each)]:
            if any(existing(test) in needed(other) for other in flat if other is not test):
                flat.remove(test)
        return combine("and", flat)

    def _among(self, node: ir.Among, _: ir.Node) -> ir.Expr:
        match node:
            case ir.Among(ir.Field(ir.Var() as event, field), ir.All(types, True)):
                roles = self.sorts.roles(event, field)
                if roles and all(role and not role.group and role.type <= types for role in roles):
                    return ir.TRUE
            case ir.Among(ir.Field(ir.Var()) as place, ir.Place(holders, zone)) if holders != GAME_ITEM:
                if holders != (holder := ir.Field(place, "#holder")):
                    return combine("and", (ir.Among(place, ir.Place(holder, zone)), ir.Among(holder, holders)))
            case ir.Among(items, ir.Filter(ir.All(types, True), var, ir.Among(member, ir.Call() as defined))):
                if member == ir.Var(var) and types == self.sorts.type_of(defined):
                    return ir.Among(items, defined)
        return node

    def _quantified(self, node: ir.Quantified, old: ir.Node) -> ir.Expr:
        is_kept = self.escapes(node.var, old)
        if node.op == "every" or any(self.escapes(name, old) for name in names_set(node.test)):
            return node
        if node.op == "the":
            if is_kept or not self._is_single(node.items):
                return node
            return self._all_of((exists(node.items), substitute(node.test, {node.var: node.items})))
        member = ir.Var(f"{node.var}m")
        those = ir.Filter(node.items, member.name, substitute(node.test, {node.var: member}))
        items = node.items if node.test == ir.TRUE else those
        return replace(node, items=items, test=ir.TRUE) if is_kept else exists(items)

    def _pattern(self, node: ir.Pattern, _: ir.Node) -> ir.Node:
        any_kind = ir.Among(ir.Var(node.var), ir.All(frozenset(map(event_id, node.routines)), True))
        node = replace(node, test=combine("and", set_aside(node.test, any_kind)))
        if all(self.program.routines[name].amount is None for name in node.routines):
            return replace(node, minimum=1)
        some = ir.Compare(">=", ir.Field(ir.Var(node.var), "#attempted" if node.attempts else "#amount"), ir.ONE)
        return replace(node, test=combine("and", set_aside(node.test, some))) if node.minimum else node
