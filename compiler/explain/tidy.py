"""One form for each meaning, whichever words it was built from. No rule here may change what the text does."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, TypeVar

from ..model import ir
from ..model.builtins import CREATE, KIND
from ..model.program import GAME_ITEM, NUMBER, Program, Type, event_id
from ..model.trees import (
    changed,
    combine,
    contains,
    field_names,
    find,
    is_random,
    leading_lets,
    names_set,
    negate,
    sequence,
    steps,
    substitute,
    walk,
)
from ..model.typesets import any_of
from .bundles import Loan
from .folds import MOVES, Own, Placed, conjuncts, folded, tag_of
from .sorts import Sort, Sorts

_N = TypeVar("_N", bound=ir.Node)
_MOST_PASSES = 8
_BOTH = "%both"
_AT_ONCE = ir.Batch | ir.Together | ir.Resolve | ir.Dispel | ir.Strip | ir.Buy | ir.Edge | ir.Redirect | ir.Adjust


def tidied(roots: Sequence[_N], program: Program, given: Mapping[str, Sort]) -> list[_N]:
    """`roots` are all the trees that share names."""
    trees = [*map(folded, roots)]
    for _ in range(_MOST_PASSES):
        tidying = _Tidying(Sorts(program, given, trees), trees)
        before, trees = trees, [tidying.root(each) for each in trees]
        if trees == before:
            break
    return trees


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


def is_decided(value: ir.Expr) -> bool:
    """Whether working it out takes a choice or a roll."""
    chosen = any(pick.how == "choice" for pick in find(ir.Pick, value))
    return chosen or is_random(value) or contains(value, ir.Share, ir.ChosenNumber)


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


def _picked_in_place(act: ir.Act) -> ir.Pick | None:
    picks = (arg for arg in act.args[act.routine == CREATE :] if isinstance(arg, ir.Pick))
    return next((pick for pick in picks if pick.how in ("choice", "random")), None)


def _read_first(step: ir.Effect) -> tuple[ir.Node | None, ...]:
    """What a step works out before it changes anything."""
    match step:
        case ir.Let(_, value) | ir.ForEach(_, value) | ir.Repeat(_, value) | ir.TakeAction(value):
            return (value,)
        case Loan(clause):
            return _read_first(clause)
        case Placed(_, lasting):
            return lasting.duration.subject, lasting.duration.starts
    is_timed = any(act.duration and (act.duration.until or act.duration.ending) for act in find(ir.Act, step))
    return (step,) if isinstance(step, _AT_ONCE) and not is_timed else ()


class _Tidying:
    """One pass, from the leaves up. Each rule is given the node with its children tidied, and as it was."""

    def __init__(self, sorts: Sorts, roots: Sequence[ir.Node]) -> None:
        self.sorts, self.program, self.reads = sorts, sorts.program, reads(*roots)
        lets = Counter(each.var for each in find(ir.Let, *roots))
        self.changing = {name for name, count in lets.items() if count + (name in sorts.given) > 1} | sorts.gathered
        self.loose = {ir.Var(each.var) for each in find(ir.Quantified, *roots)}
        self.top: set[int] = set()
        # In text that is given, "this" is another thing.
        self.shifting = ("you", "this") if any(contains(each, ir.Grant) for each in roots) else ("you",)

    def root(self, node: _N) -> _N:
        self.top.add(id(node))
        found: _N = self.visit(node)
        return found

    def visit(self, value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(self.visit, value))
        if not isinstance(value, ir.Node) or isinstance(value, ir.Var | ir.Const):
            return value
        if isinstance(value, ir.Grant):
            self.top.update(map(id, value.parts))
        node = changed(value, **{name: self.visit(getattr(value, name)) for name in field_names(type(value))})
        if hasattr(node, "keeps"):
            node = changed(node, keeps=tuple(name for name in node.keeps if self.escapes(name, value)))
        if getattr(node, "chooser", None) == GAME_ITEM:
            node = changed(node, chooser=ir.NOBODY)
        if isinstance(node, ir.Part | ir.Lasting | ir.While):
            node = changed(node, text=self._given_once(node.text))
        rule = getattr(self, f"_{type(node).__name__.lower()}", None)
        return rule(node, value) if rule else node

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

    # Standing text

    def _given_once(self, text: tuple[ir.Standing, ...]) -> tuple[ir.Standing, ...]:
        """To be given a kind is to be given those above it."""
        gifts = [x for x in text if isinstance(x, ir.Modifier) and x.name.startswith(KIND) and x.amount == ir.ONE]
        kinds = {x: self.program.kinds[x.name.removeprefix(KIND)] for x in gifts}
        implied = [x for x in gifts for y in gifts if x is not y and x.var == y.var and kinds[y].type < kinds[x].type]
        return tuple(each for each in text if each not in implied)

    def _modifier(self, node: ir.Modifier, _: ir.Node) -> ir.Standing:
        if not self._is_single(node.items) or not reads(node.amount)[node.var]:
            return node
        return replace(node, amount=substitute(node.amount, {node.var: node.items}))

    # Effects

    def _loan(self, node: Loan, _: ir.Node) -> ir.Effect:
        lets, clause = leading_lets(node.clause)
        return sequence([*lets, replace(node, clause=clause)])

    def _part(self, node: ir.Part, old: ir.Node) -> ir.Effect:
        """Within other text, a keyword is only what it does, unless an `order:` could name what it leaves behind."""
        is_plain = id(old) not in self.top and not (node.text or node.cost or contains(node, ir.Lasting))
        return node.effect if is_plain else node

    def _repeat(self, node: ir.Repeat, _: ir.Node) -> ir.Effect:
        return node.body if node.times == ir.ONE and node.until is None else node

    def _batch(self, node: ir.Batch, old: ir.Node) -> ir.Effect:
        if not node.acts and not self.reads[node.result]:
            return ir.NOTHING
        if any(bind.each and bind.value == ir.NOBODY for bind in node.binds) and not self.reads[node.result]:
            return ir.NOTHING
        if not node.binds and len(node.acts) == 1 and (pick := _picked_in_place(node.acts[0])):
            name = ir.Var(f"{node.result}p")
            act = replace(node.acts[0], args=tuple(name if arg is pick else arg for arg in node.acts[0].args))
            return sequence([ir.Let(name.name, pick, span=pick.span), replace(node, acts=(act,))])
        for at, bind in enumerate(node.binds):
            rest = replace(node, binds=(*node.binds[:at], *node.binds[at + 1 :]))
            if not bind.each and not at:
                return sequence([ir.Let(bind.var, bind.value, span=node.span), rest])
            if not bind.each and not self.escapes(bind.var, old) and self._goes_in(bind, reads(rest)[bind.var]):
                return self._batch(substitute(rest, {bind.var: bind.value}), old)
        while node.binds and self._is_on_each(node.binds[-1], node):
            node = substitute(replace(node, binds=node.binds[:-1]), {node.binds[-1].var: node.binds[-1].value})
        return node

    def _is_on_each(self, bind: ir.Bind, batch: ir.Batch) -> bool:
        """The same act on each of some things is one act on them all."""
        if not bind.each or len(batch.acts) != 1 or reads(*batch.acts)[bind.var] != 1:
            return False
        (act,) = batch.acts
        slots = zip(self.program.routines[act.routine].roles, act.args, strict=True)
        is_decided_apart = contains(act, ir.Share, ir.ChosenNumber, ir.Roll) or any(
            is_decided(arg) and not contains(arg, ir.Dice) for arg in act.args
        )
        return not is_decided_apart and any(arg == ir.Var(bind.var) and not role.group for role, arg in slots)

    def _together(self, node: ir.Together, old: ir.Together) -> ir.Effect:
        batches = [each for each in node.batches if isinstance(each, ir.Batch)]
        if not batches or len(batches) < sum(bool(steps(each)) for each in node.batches):
            return old
        merged = batches[:1]
        for batch in batches[1:]:
            is_alike = not batch.binds and not merged[-1].binds
            merged[-1:] = [replace(batch, acts=merged[-1].acts + batch.acts)] if is_alike else [merged[-1], batch]
        return replace(node, batches=tuple(merged)) if merged[1:] else merged[0]

    def _sequence(self, node: ir.Sequence, old: ir.Node) -> ir.Effect:
        effects = [*steps(sequence(node.effects))]
        for at in reversed(range(len(effects))):
            let = effects[at]
            if not isinstance(let, ir.Let) or let.var[0] != "%" or let.var in self.changing:
                continue
            if not self.escapes(let.var, old) and (rest := self._without(let, effects[at + 1 :])) is not None:
                effects[at:] = rest
        return sequence(effects)

    def _without(self, let: ir.Let, rest: list[ir.Effect]) -> list[ir.Effect] | None:
        """The steps after a name is given, with its value in its place, if that comes to the same."""
        count = reads(*rest)[let.var]
        if not count:
            return None
        if count == 1 and isinstance(rest[0], ir.Let) and rest[0].value == ir.Var(let.var):
            return [replace(rest[0], value=let.value), *rest[1:]]
        if not self._is_fixed(let.value):
            first: list[ir.Node | None] = []
            for step in rest:
                first += _read_first(step)
                if not isinstance(step, ir.Let) or step.var in reads(let.value):
                    break
            if reads(*first)[let.var] != count or not self._goes_in(let, count):
                return None
        return [substitute(each, {let.var: let.value}) for each in rest]

    def _goes_in(self, let: ir.Let | ir.Bind, count: int) -> bool:
        is_short = not self.sorts.is_plural(let.value) and not contains(let.value, ir.Pick, ir.Filter)
        return not is_decided(let.value) and (count == 1 or (count > 1 and is_short))

    def _is_fixed(self, value: ir.Expr) -> bool:
        """Whether it is the same whenever it is read, as the parties to an event are."""
        match value:
            case ir.Const():
                return True
            case ir.Var(name):
                return name not in self.changing or self.sorts.type_of(value) == self.sorts.events
            case ir.Field(items, name) if name in ("#subject", "#source") or name[0] != "#":
                return self.sorts.type_of(value) != NUMBER and self._is_fixed(items)
            case ir.Cases(((_, ir.Field(event, "#source")), (ir.TRUE, ir.Field(same, "#controller")))):
                return event == same and self._is_fixed(event)
            case Own(events, member):
                return self._is_fixed(events) and self._is_fixed(member)
            case ir.Filter(items, var, test) if self._is_fixed(items):
                kinds = [each for each in conjuncts(test) if not tag_of(each, ir.Var(var))]
                return all(each == ir.Among(ir.Var(var), MOVES) for each in kinds)
        return False


def set_aside(test: ir.Expr, *unwanted: ir.Expr) -> list[ir.Expr]:
    return [each for each in conjuncts(test) if each not in unwanted]
