"""Walk, build and rewrite IR trees."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields
from typing import Any, Literal, TypeVar

from . import ir

_N = TypeVar("_N", bound=ir.Node)
_T = TypeVar("_T")
_FIELDS: dict[type, tuple[str, ...]] = {}
_LEAF_TYPE = re.compile(r"(str|int|bool|Any|frozenset|Literal)\b")


def changed(value: _T, /, **changes: Any) -> _T:
    """A copy of a plain dataclass, several times as quick as `dataclasses.replace`."""
    twin = object.__new__(type(value))
    twin.__dict__.update(value.__dict__, **changes)
    return twin


def field_names(cls: type[ir.Node]) -> tuple[str, ...]:
    if cls not in _FIELDS:
        _FIELDS[cls] = tuple(field.name for field in fields(cls) if field.compare)
    return _FIELDS[cls]


class _Branches(dict[type[ir.Node], tuple[str, ...]]):
    """For each class of node, the fields that may hold nodes, last first."""

    def __missing__(self, cls: type[ir.Node]) -> tuple[str, ...]:
        names = (each.name for each in reversed(fields(cls)) if each.compare and not _LEAF_TYPE.match(str(each.type)))
        return self.setdefault(cls, tuple(names))


_BRANCHES = _Branches()


def children(node: ir.Node) -> list[ir.Node]:
    found: list[ir.Node] = []
    for name in reversed(_BRANCHES[type(node)]):
        if isinstance(value := getattr(node, name), ir.Node):
            found.append(value)
        elif value and isinstance(value, tuple):
            _gather(value, found)
    return found


def _gather(values: tuple[Any, ...], found: list[ir.Node]) -> None:
    for value in values:
        if isinstance(value, ir.Node):
            found.append(value)
        elif isinstance(value, tuple):
            _gather(value, found)


def walk(*nodes: ir.Node | None) -> Iterator[ir.Node]:
    pending: list[Any] = [*reversed(nodes)]
    while pending:
        value = pending.pop()
        if isinstance(value, ir.Node):
            yield value
            for name in _BRANCHES[type(value)]:
                if branch := getattr(value, name):
                    pending.append(branch)
        elif isinstance(value, tuple):
            pending += reversed(value)


def find(cls: type[_N], *nodes: ir.Node | None) -> list[_N]:
    return [node for node in walk(*nodes) if isinstance(node, cls)]


def contains(node: ir.Node | None, *classes: type[ir.Node]) -> bool:
    return any(isinstance(part, classes) for part in walk(node))


def names_read(*nodes: ir.Node | None) -> set[str]:
    readers = (node for node in walk(*nodes) if isinstance(node, (ir.Var, ir.Adjust, ir.Redirect)))
    return {node.name if isinstance(node, ir.Var) else node.event for node in readers}


def names_set(*nodes: ir.Node | None) -> set[str]:
    names = (node.result if isinstance(node, ir.Batch) else getattr(node, "var", None) for node in walk(*nodes))
    return {name for name in names if isinstance(name, str)}


def names_needed(*nodes: ir.Node | None) -> set[str]:
    """The names that must have a value beforehand. A generated name is only ever set in one place."""
    return names_read(*nodes) - {name for name in names_set(*nodes) if name.startswith("%")}


def rewrite(node: _N, change: Callable[[ir.Node], ir.Node | None]) -> _N:
    """A copy in which each outermost node that `change` answers for is replaced by the answer."""

    def visit(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(visit, value))
        if not isinstance(value, ir.Node):
            return value
        answer = change(value)
        if answer is not None:
            return answer
        return changed(value, **{name: visit(getattr(value, name)) for name in field_names(type(value))})

    result: _N = visit(node)
    return result


def substitute(node: _N, values: Mapping[str, ir.Expr]) -> _N:
    return rewrite(node, lambda part: values.get(part.name) if isinstance(part, ir.Var) else None)


def meaning_of(value: object) -> str:
    """A key that is equal for trees that differ only in their generated names."""
    numbers: dict[str, int] = {}
    return re.sub(r"'%\d+'", lambda found: f"%{numbers.setdefault(found[0], len(numbers))}", repr(value))


def steps(effect: ir.Effect) -> tuple[ir.Effect, ...]:
    return effect.effects if isinstance(effect, ir.Sequence) else (effect,)


def sequence(effects: Iterable[ir.Effect]) -> ir.Effect:
    flat = tuple(step for effect in effects for step in steps(effect))
    return flat[0] if len(flat) == 1 else ir.Sequence(flat)


def leading_lets(effect: ir.Effect) -> tuple[list[ir.Let], ir.Effect]:
    """The targets that an effect fixes first, and the rest of it."""
    lets: list[ir.Let] = []
    for step in steps(effect)[:-1]:
        if not isinstance(step, ir.Let):
            break
        lets.append(step)
    return lets, sequence(steps(effect)[len(lets) :])


def combine(op: Literal["and", "or"], tests: Iterable[ir.Expr]) -> ir.Expr:
    neutral = ir.TRUE if op == "and" else ir.FALSE
    flat: list[ir.Expr] = []
    for test in tests:
        if isinstance(test, ir.Logic) and test.op == op:
            flat += test.tests
        elif test != neutral:
            flat.append(test)
    return ir.Logic(op, tuple(flat)) if len(flat) > 1 else flat[0] if flat else neutral


def negate(test: ir.Expr) -> ir.Expr:
    return test.test if isinstance(test, ir.Not) else ir.Not(test)


def is_random(node: ir.Node) -> bool:
    return any(
        isinstance(part, ir.Dice | ir.Roll) or (isinstance(part, ir.Pick) and part.how == "random")
        for part in walk(node)
    )


def renamed(node: _N, prefix: str) -> _N:
    """A copy whose generated names cannot clash with those of the place where it is put."""

    def change(part: ir.Node) -> ir.Node:
        changes = {name: _renamed(getattr(part, name), prefix) for name in field_names(type(part))}
        return changed(part, **changes)

    return rewrite(node, change)


def _renamed(value: Any, prefix: str) -> Any:
    if isinstance(value, tuple):
        return tuple(_renamed(each, prefix) for each in value)
    if isinstance(value, str) and value.startswith("%"):
        return prefix + value[1:].zfill(6)
    return renamed(value, prefix) if isinstance(value, ir.Node) else value
