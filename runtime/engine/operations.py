"""The core's `Op`s and `Fold`s, as Python."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import filterfalse
from math import ceil, floor
from typing import Any

from ...compiler.core.nodes import Const, Fold, Op
from .decisions import MOST_OPTIONS, Items, StoppedError
from .records import EffectRef, Event, Number, PartRef
from .source import Source, Template, plain, shaped, stateful
from .state import State
from .values import tidy, whole

_MOST_DICE = 1000


def _arithmetic(source: Source, node: Op, left: str, right: str) -> str:
    return source.call(tidy, f"{left} {node.op} {right}")


def _divided(state: State, node: Op, left: Number, right: Number) -> Number:
    if not right:
        raise StoppedError("gap", "this divides by zero", node.span)
    return tidy(Fraction(left, right))


def _natural(source: Source, node: Op, value: str) -> str:
    number = source.temporary()
    rounded = source.call(whole, "state", number, source.constant(node.span))
    return f"({number} if type({number} := {value}) is int and {number} >= 0 else max(0, {rounded}))"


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


def _too_few(state: State, node: Op, items: Items) -> Items:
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


def _enough_of(source: Source, node: Op, items: str, least: str) -> str:
    found = source.temporary()
    short = source.call(_too_few, "state", source.constant(node), found)
    return f"({found} if len({found} := {items}) >= {least} else {short})"


def _of_type(source: Source, node: Op, items: str) -> str:
    return f"tuple(filter({source.members(node.key)}.__contains__, {items}))"


def _is_a(state: State, node: Op, items: Items) -> bool:
    for item in items:
        if (state.types.get(item) if type(item) is str else _type_of(item)) not in node.key:
            return False
    return bool(items)


def _is_of_type(source: Source, node: Op, items: str) -> str:
    found = source.temporary()
    is_thing = f"len({found} := {items}) == 1 and type({found}[0]) is str"
    otherwise = source.call(_is_a, "state", source.constant(node), found)
    return f"(state.types.get({found}[0]) in {source.constant(node.key)} if {is_thing} else {otherwise})"


def _some(source: Source, node: Op, items: str) -> str:
    inner = node.operands[0]
    if isinstance(inner, Op) and inner.op == "of type":
        return f"(not {source.members(inner.key)}.isdisjoint({source.value(inner.operands[0])}))"
    return f"(not not {items})"


def _is_within(source: Source, node: Op, items: str, group: str) -> str:
    first = node.operands[0]
    if isinstance(first, Const) and len(first.value) == 1:
        return f"({source.constant(first.value[0])} in {group})"
    return source.call(_within, items, group)


def _type_of(item: Any) -> str:
    if isinstance(item, Event):
        return f"#event {item.routine.name}"
    return "#part" if isinstance(item, PartRef) else "#effect" if isinstance(item, EffectRef) else ""


# These often come out the same whatever an unknown is.
COMPARISONS: dict[str, Template] = {
    **{op: shaped(f"({{}} {op} {{}})") for op in ("<", "<=", ">", ">=")},
    "=": shaped("({} == {})"),
    "min": shaped("min({}, {})"),
    "max": shaped("max({}, {})"),
}
OPERATIONS: dict[str, Template] = {
    **COMPARISONS,
    **dict.fromkeys("+-*", _arithmetic),
    "/": stateful(_divided),
    "floor": plain(floor),
    "ceiling": plain(ceil),
    "whole": stateful(lambda state, node, number: whole(state, number, node.span)),
    "natural": _natural,
    "settled": stateful(_settled),
    "not": shaped("(not {})"),
    **dict.fromkeys(("and", "or"), lambda source, node, *tests: f"({f' {node.op} '.join(tests)})"),
    "count": shaped("len({})"),
    "symbols": stateful(_symbols),
    "some": _some,
    "within": _is_within,
    "union": shaped("tuple(dict.fromkeys({} + {}))"),
    "without": plain(lambda items, others: tuple(filterfalse(set(others).__contains__, items)) if others else items),
    "concatenate": lambda source, node, *lists: f"(*{', *'.join(lists)},)" if lists else "()",
    "gather": plain(_gathered),
    "first": shaped("{}[:{}]"),
    "last": plain(lambda items, count: items[max(0, len(items) - count) :]),
    "enough": _enough_of,
    "range": stateful(_range),
    "ways": stateful(_ways),
    "list": lambda source, node, *values: f"({''.join(f'{each}, ' for each in values)})",
    "only": shaped("{}[0]"),
    "of type": _of_type,
    "is a": _is_of_type,
}


def _leaders(best: Callable[[list[Any]], Any]) -> Callable[[Fold, Items, list[Any]], Any]:
    def leaders(node: Fold, items: Items, scores: list[Any]) -> Items:
        top = best(scores)
        return tuple([item for item, score in zip(items, scores, strict=True) if score == top])

    return leaders


def _bound(best: Callable[[list[Any]], Any]) -> Callable[[Fold, Items, list[Any]], Any]:
    def bound(node: Fold, items: Items, values: list[Any]) -> Any:
        if not items:
            raise StoppedError("gap", "this asks for the highest or lowest of nothing", node.span)
        return best(values)

    return bound


# A search says what is done with each `value`, and what it gives if that never ends it.
SEARCHES = {
    "every": ("if not value: return False", "True"),
    "some": ("if value: return True", "False"),
    "first": ("if value: return value", "()"),
}
# Any other fold is given the node, the items, and all their values.
FOLDINGS: dict[str, Callable[[Fold, Items, list[Any]], Any]] = {
    "sum": lambda node, items, values: sum(values),
    "max": _bound(max),
    "min": _bound(min),
    "distinct": lambda node, items, values: len(set(values) - {()}),
    "most": _leaders(max),
    "least": _leaders(min),
    "concatenate": lambda node, items, values: tuple([each for value in values for each in value]),
    "list": lambda node, items, values: tuple(values),
}
