"""Short ways to put core together, which leave out what would do nothing."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ...dsl.diagnostics import NOWHERE, Span
from ..core import nodes as c
from ..core.points import Point


def op(name: str, *operands: c.Expr, key: Any = None, span: Span = NOWHERE) -> c.Expr:
    return c.Op(name, operands, key, span=span)


def read(cell: str, *operands: c.Expr, key: Any = None, span: Span = NOWHERE) -> c.Expr:
    return c.Read(cell, operands, key, span=span)


def is_const(node: c.Node | None, value: Any) -> bool:
    return isinstance(node, c.Const) and type(node.value) is type(value) and node.value == value


def _joined(name: str, neutral: bool, tests: Iterable[c.Expr]) -> c.Expr:
    flat: list[c.Expr] = []
    for test in tests:
        flat += test.operands if isinstance(test, c.Op) and test.op == name else [test] * (not is_const(test, neutral))
    return op(name, *flat) if flat[1:] else flat[0] if flat else c.Const(neutral)


def all_of(*tests: c.Expr) -> c.Expr:
    return _joined("and", True, tests)


def any_of(*tests: c.Expr) -> c.Expr:
    return _joined("or", False, tests)


def negated(test: c.Expr) -> c.Expr:
    return op("not", test)


def concatenated(*items: c.Expr) -> c.Expr:
    return op("concatenate", *items) if items[1:] else items[0] if items else c.NOBODY


def seq(*steps: c.Statement | None) -> c.Statement:
    flat = tuple(each for step in steps if step for each in (step.steps if isinstance(step, c.Seq) else (step,)))
    return flat[0] if len(flat) == 1 else c.Seq(flat)


def when(test: c.Expr, then: c.Statement, otherwise: c.Statement | None = None) -> c.Statement:
    if isinstance(test, c.Const):
        return then if test.value else otherwise or c.NOTHING
    return c.If(test, then, None if isinstance(otherwise, c.Seq) and not otherwise.steps else otherwise)


def reading(point: Point, span: Span) -> c.Expr:
    """Which way an open point goes, from 0."""
    return read("#reading", key=point, span=span)


def mode(*names: str) -> c.Expr:
    """Whether what is running is "strict", a ruling's "given" or "when", or from a "card"."""
    return any_of(*(read("#mode", key=name) for name in names))


def literal(text: str) -> str:
    """Words that are to stand in a reason as they are."""
    return text.replace("{", "{{").replace("}", "}}")
