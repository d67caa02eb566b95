"""Whether two texts mean the same: their tidied trees are equal, but for spans and the choice of names."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..model import ir
from ..model.program import Program
from ..model.trees import field_names, find, sequence
from .folds import Placed
from .sorts import Sort
from .tidy import tidied
from .tidy_values import reads


def meaning(roots: Sequence[ir.Node], program: Program, given: Mapping[str, Sort]) -> Hashable:
    trees = tidied(_run_together(roots), program, given)
    return _Keys(trees, given).of(tuple(trees), {})


def _run_together(roots: Sequence[ir.Node]) -> list[ir.Node]:
    """Lines that have no label are run one after another, however they are split."""
    joined: list[ir.Node] = []
    for node in roots:
        last = joined[-1] if joined else None
        if isinstance(node, ir.Part) and not (node.labels or node.cost):
            if isinstance(last, ir.Part) and not (last.labels or last.cost):
                joined[-1] = replace(last, effect=sequence([last.effect, node.effect]), text=last.text + node.text)
                continue
            if node.effect == ir.NOTHING and not node.text:
                continue
        joined.append(node)
    return joined


class _Keys:
    def __init__(self, trees: Sequence[ir.Node], given: Mapping[str, Sort]) -> None:
        self.reads = reads(*trees)
        self.own = {each.var for each in find(ir.Let, *trees)} - {*given, "you"}
        self.numbers: dict[str, int] = {}
        self.count = 0

    def name(self, name: str, local: dict[str, int], afresh: bool = False) -> Hashable:
        if name in local and not afresh:
            return -local[name]
        if name[:1] != "%" and name not in self.own:
            return name
        if afresh or name not in self.numbers:
            self.count += 1
            self.numbers[name] = self.count
        return self.numbers[name]

    def of(self, value: Any, local: dict[str, int]) -> Hashable:
        if isinstance(value, tuple):
            return tuple(self.of(each, local) for each in value)
        if isinstance(value, str):
            return self.name(value, local) if value[:1] == "%" else value
        if not isinstance(value, ir.Node):
            found: Hashable = value
            return found
        match value:
            case ir.Var(name):
                return "Var", self.name(name, local)
            case ir.Const(constant):
                return "Const", constant, isinstance(constant, bool)
            case ir.Let(var, named):
                return "Let", self.of(named, local), self.name(var, local)
            case ir.Note(items, name) | ir.Noted(items, name) if name[0] == "%":
                note = self.name(f"%note {name}", local)
                return "Note", self.of((items, getattr(value, "value", None)), local), note
            case ir.Logic(op, tests):
                return op, frozenset(self.of(each, local) for each in tests)
            case ir.Grant(items, parts):
                return "Grant", self.of(items, local), self.of(tuple(_run_together(parts)), local)
            case Placed(on, lasting):
                return "Placed", frozenset(self.of(each, local) for each in on), self.of(lasting, local)
        return self._node(value, local)

    def _node(self, node: ir.Node, local: dict[str, int]) -> Hashable:
        values = {name: getattr(node, name) for name in field_names(type(node))}
        var, keeps, inner = values.pop("var", None), values.pop("keeps", ()), local
        if isinstance(node, ir.History | ir.UnderWay):
            return type(node).__name__, self.of(tuple(values.values()), _within(local, node.pattern.var))
        if "result" in values and not self.reads[values["result"]]:
            del values["result"]
        is_local = isinstance(node, ir.Expr) and self.reads[var] == reads(node)[var] if var else False
        if var and (is_local or (isinstance(node, ir.Expr) and not isinstance(node, ir.Quantified))):
            inner = _within(local, var)
        elif var and var not in local:
            self.name(var, local, afresh=True)
        parts = tuple(self.of(each, local if name == "items" else inner) for name, each in values.items())
        return type(node).__name__, parts, frozenset(self.name(each, local) for each in keeps)


def _within(local: dict[str, int], var: str) -> dict[str, int]:
    """A name that only an expression has is known by its depth, so that equal expressions have equal keys."""
    return {**local, var: max(local.values(), default=0) + 1}
