"""One form for each meaning, whichever words it was built from. No rule here may change what the text does."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from ..model import ir
from ..model.builtins import CREATE, KIND
from ..model.program import GAME_ITEM, NUMBER, Program
from ..model.trees import (
    changed,
    contains,
    field_names,
    find,
    is_random,
    leading_lets,
    sequence,
    steps,
    substitute,
)
from .bundles import Loan
from .folds import MOVES, Own, Placed, conjuncts, folded, tag_of
from .sorts import Sort, Sorts
from .tidy_values import ValueRules, reads

_N = TypeVar("_N", bound=ir.Node)
_MOST_PASSES = 8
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


def is_decided(value: ir.Expr) -> bool:
    """Whether working it out takes a choice or a roll."""
    chosen = any(pick.how == "choice" for pick in find(ir.Pick, value))
    return chosen or is_random(value) or contains(value, ir.Share, ir.ChosenNumber)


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


class _Tidying(ValueRules):
    """One pass, from the leaves up, with the rules for effects."""

    def __init__(self, sorts: Sorts, roots: Sequence[ir.Node]) -> None:
        super().__init__(sorts, roots)
        lets = Counter(each.var for each in find(ir.Let, *roots))
        self.changing = {name for name, count in lets.items() if count + (name in sorts.given) > 1} | sorts.gathered
        self.top: set[int] = set()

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
