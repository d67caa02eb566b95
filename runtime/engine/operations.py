"""The core's `Op`s and `Fold`s. Each maker is given the node and its operands' closures, and gives a closure."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache
from itertools import chain, filterfalse
from math import ceil, floor
from typing import Any

from ...compiler.core.nodes import Const, Fold, Op
from .decisions import MOST_OPTIONS, Items, StoppedError, UndecidedError
from .records import EffectRef, Env, Event, PartRef
from .rules import Value
from .state import State
from .values import tidy, whole

Maker = Callable[..., Value]
_MOST_DICE = 1000


def plain(function: Callable[..., Any]) -> Maker:
    """For a function of the operands' values alone."""

    def make(node: Any, *operands: Value) -> Value:
        if len(operands) == 1:
            (only,) = operands
            return lambda state, env: function(only(state, env))
        return lambda state, env: function(*[each(state, env) for each in operands])

    return make


def stateful(function: Callable[..., Any]) -> Maker:
    """For a function of the state, the node and the operands' values."""

    def make(node: Any, *operands: Value) -> Value:
        if len(operands) == 1:
            (only,) = operands
            return lambda state, env: function(state, node, only(state, env))
        if len(operands) == 2:
            first, second = operands
            return lambda state, env: function(state, node, first(state, env), second(state, env))
        return lambda state, env: function(state, node, *[each(state, env) for each in operands])

    return make


def _arithmetic(function: Callable[[Any, Any], Any]) -> Maker:
    def make(node: Op, left: Value, right: Value) -> Value:
        def compute(state: State, env: Env) -> Any:
            try:
                return tidy(function(left(state, env), right(state, env)))
            except ZeroDivisionError:
                raise StoppedError("gap", "this divides by zero", node.span) from None

        return compute

    return make


def _comparison(function: Callable[[Any, Any], Any]) -> Maker:
    """It often comes out the same whatever an unknown is."""

    def make(node: Op, left: Value, right: Value) -> Value:
        is_fixed, fixed = isinstance(node.operands[1], Const), getattr(node.operands[1], "value", None)

        def compare(state: State, env: Env) -> Any:
            try:
                return function(left(state, env), fixed if is_fixed else right(state, env))
            except UndecidedError as undecided:
                return state.despite(undecided, lambda: function(left(state, env), right(state, env)))

        return compare

    return make


def _logic(node: Op, first: Value, *others: Value) -> Value:
    rest = _logic(node, *others) if others[1:] else others[0]
    if node.op == "and":
        return lambda state, env: first(state, env) and rest(state, env)
    return lambda state, env: first(state, env) or rest(state, env)


def _natural(node: Op, value: Value) -> Value:
    def natural(state: State, env: Env) -> Any:
        number = value(state, env)
        return number if type(number) is int and number >= 0 else max(0, whole(state, number, node.span))

    return natural


def _settled(state: State, node: Op, number: Any) -> Any:
    if isinstance(number, tuple):
        raise StoppedError("gap", "this speaks of an amount that was never settled", node.span)
    return number


def _symbols(state: State, node: Op, faces: Items) -> int:
    if node.key is None:
        return sum(int(each) for face in faces for each in face if each.lstrip("-").isdigit())
    return sum(face.count(node.key) for face in faces)


def _within(items: Items, group: Items) -> bool:
    return items[0] in group if len(items) == 1 else bool(items) and set(items).issubset(group)


def _gathered(so_far: Items, more: Any) -> Items:
    return so_far + tuple(x for x in more if type(x) is not str or x not in so_far) if type(more) is tuple else so_far


def _enough(state: State, node: Op, items: Items, least: int) -> Items:
    if len(items) < least:
        (reason, promised), context = node.key, state.context
        if context.strict:
            raise state.refuse(reason.format("too little" if items else "nothing"), node.span)
        if promised and context.insist:
            raise StoppedError("situation", f"nothing is '{promised}'; bring it in under 'given:'", node.span)
        if promised:
            raise StoppedError("empty", f"nothing is '{promised}', and the rules do not say what then", node.span)
    return items


def _range(state: State, node: Op, low: int, high: int) -> Items:
    """A number that must be chosen, and cannot be as high as it should, is as high as it can be."""
    about, is_needed = node.key or (None, False)
    if high < low and is_needed and state.context.strict:
        raise state.refuse(f"'{about}' needs at least {low}", node.span)
    if about and high - low > MOST_OPTIONS:
        raise StoppedError("budget", f"'{about}' leaves too many numbers to try", node.span)
    return tuple(range(min(low, high) if is_needed else low, high + 1))


@cache
def _totals(count: int, sides: int) -> Items:
    """In how many ways each total comes up, from the lowest."""
    ways = [1]
    for _ in range(count):
        running, longer = 0, []
        for at in range(len(ways) + sides - 1):
            running += (ways[at] if at < len(ways) else 0) - (ways[at - sides] if at >= sides else 0)
            longer.append(running)
        ways = longer
    return tuple(ways)


def _ways(state: State, node: Op, count: int) -> Items:
    if count > _MOST_DICE:
        raise StoppedError("budget", f"this rolls more than {_MOST_DICE} dice", node.span)
    return _totals(count, node.key) if node.key else (count,)


def _of_type(node: Op, items: Value) -> Value:
    types = node.key
    return lambda state, env: tuple(filter(state.set_of_types(types).__contains__, items(state, env)))


def _is_a(node: Op, items: Value) -> Value:
    types = node.key

    def is_a(state: State, env: Env) -> bool:
        found = items(state, env)
        for item in found:
            if (state.types.get(item) if type(item) is str else _type_of(item)) not in types:
                return False
        return bool(found)

    return is_a


def _type_of(item: Any) -> str:
    if isinstance(item, Event):
        return f"#event {item.routine.name}"
    return "#part" if isinstance(item, PartRef) else "#effect" if isinstance(item, EffectRef) else ""


OPERATIONS: dict[str, Maker] = {
    **{
        name: _arithmetic(each)
        for name, each in {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": Fraction}.items()
    },
    **{
        name: _comparison(getattr(operator, each))
        for name, each in {"=": "eq", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}.items()
    },
    "min": _comparison(min),
    "max": _comparison(max),
    "floor": plain(floor),
    "ceiling": plain(ceil),
    "whole": stateful(lambda state, node, number: whole(state, number, node.span)),
    "natural": _natural,
    "settled": stateful(_settled),
    "not": lambda node, test: lambda state, env: not test(state, env),
    "and": _logic,
    "or": _logic,
    "count": plain(len),
    "symbols": stateful(_symbols),
    "some": plain(bool),
    "within": lambda node, items, group: lambda state, env: _within(items(state, env), group(state, env)),
    "union": plain(lambda one, other: tuple(dict.fromkeys(one + other))),
    "without": plain(lambda items, others: tuple(filterfalse(set(others).__contains__, items)) if others else items),
    "concatenate": plain(lambda *lists: sum(lists, ())),
    "gather": plain(_gathered),
    "first": plain(lambda items, count: items[:count]),
    "last": plain(lambda items, count: items[max(0, len(items) - count) :]),
    "enough": stateful(_enough),
    "range": stateful(_range),
    "ways": stateful(_ways),
    "list": plain(lambda *values: values),
    "only": plain(operator.itemgetter(0)),
    "of type": _of_type,
    "is a": _is_a,
}


def _extreme(best: Callable[[list[Any]], Any]) -> Callable[[Fold, Items, Iterable[Any]], Any]:
    def leaders(node: Fold, items: Items, scores: Iterable[Any]) -> Items:
        if len(items) < 2:
            return items
        top = best(scored := [*scores])
        return tuple(item for item, score in zip(items, scored, strict=True) if score == top)

    return leaders


def _bound(best: Callable[[Iterable[Any]], Any]) -> Callable[[Fold, Items, Iterable[Any]], Any]:
    def bound(node: Fold, items: Items, values: Iterable[Any]) -> Any:
        if not items:
            raise StoppedError("gap", "this asks for the highest or lowest of nothing", node.span)
        return best(values)

    return bound


# Each is given the node, the items, and their values, which are worked out only as they are taken.
FOLDINGS: dict[str, Callable[[Fold, Items, Iterable[Any]], Any]] = {
    "sum": lambda node, items, values: sum(values),
    "max": _bound(max),
    "min": _bound(min),
    "distinct": lambda node, items, values: len(set(values) - {()}),
    "every": lambda node, items, values: all(values),
    "some": lambda node, items, values: any(values),
    "most": _extreme(max),
    "least": _extreme(min),
    "concatenate": lambda node, items, values: tuple(chain.from_iterable(values)),
    "list": lambda node, items, values: tuple(values),
    "first": lambda node, items, values: next(filter(None, values), ()),
}
