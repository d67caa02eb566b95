"""The numbers that are worth trying in a made-up situation: those at which some text may turn."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import combinations
from math import ceil

from ...compiler.model import ir
from ...compiler.model.trees import find, walk
from .stock import SMALL, Stock

_MOST_NUMBERS = 40
# How far from its bound a value is while a comparison with that bound is only just false, and only just true.
_OFFSETS: dict[bool, dict[str, tuple[int, ...]]] = {
    False: {">=": (-1,), ">": (0,), "<=": (1,), "<": (0,), "=": (-1, 1)},
    True: {">=": (0,), ">": (1,), "<=": (0,), "<": (-1,), "=": (0,)},
}


def numbers_to_try(stock: Stock, core: Sequence[ir.Node], nodes: Sequence[ir.Node], names: Iterable[str]) -> list[int]:
    """0, 1, the caps, and each constant in the text, plus and minus 1; then what one constant makes of another."""
    declared = walk(*(each for name in names for each in stock.causes.limits(name)))
    found = dict.fromkeys(range(4))
    found.update({each + step: None for each in _constants((*core, *nodes, *declared)) for step in (-1, 0, 1)})
    for small, large in combinations(sorted(_constants(core)), 2):
        made = (large - small, large - small - 1, large // small, large // small - 1, large * small)
        found.update(dict.fromkeys(made if large > SMALL else ()))
    return sorted([*found][:_MOST_NUMBERS])


def turning_points(stock: Stock, nodes: Sequence[ir.Node]) -> dict[str, list[int]]:
    """For each attribute that a test compares with something, the values at which that test may turn."""
    points: dict[str, list[int]] = {}
    for test in (node for node in nodes if isinstance(node, ir.Compare)):
        sides = [*walk(test)]
        constants = _constants(sides)
        constants += [large // small for small, large in combinations(sorted(constants), 2)]
        for name in stock.attributes(sides):
            points.setdefault(name, []).extend(each + step for each in constants for step in (-1, 0, 0, 1))
    return points


def brinks(stock: Stock, nodes: Sequence[ir.Node], holds: bool) -> dict[str, list[int]]:
    """For each attribute that is compared with a bound, the values at which that test only just holds, or fails."""
    found: dict[str, list[int]] = {}
    attributes = stock.program.attributes
    for test in (node for node in nodes if isinstance(node, ir.Compare)):
        attribute = attributes.get(test.left.name) if isinstance(test.left, ir.Attribute) else None
        if attribute is None or attribute.members:
            continue
        bounds: list[ir.Expr | None] = [test.right]
        if isinstance(test.right, ir.Attribute) and test.right.name in attributes:
            bounds = [*dict.fromkeys(slot.base for slot in attributes[test.right.name].slots.values())]
        values = [each.value for each in bounds if isinstance(each, ir.Const) and type(each.value) is int]
        steps = _OFFSETS[holds][test.op]
        if near := [value + step for value in values for step in steps if value + step >= min(value, 0)]:
            found.setdefault(attribute.name, []).extend(near)
    return found


def zone_sizes(nodes: Sequence[ir.Node]) -> dict[str, list[int]]:
    """For each zone whose things are counted against a number, the sizes at which that test may turn."""
    sizes: dict[str, list[int]] = {}
    for test in nodes:
        if isinstance(test, ir.Compare) and isinstance(test.left, ir.Count):
            for place in find(ir.Place, test.left):
                sizes.setdefault(place.zone, []).extend(n + by for n in _constants([test.right]) for by in (-1, 0, 1))
    return sizes


def _constants(nodes: Iterable[ir.Node]) -> list[int]:
    """A fraction stands for the least amount of which it makes a whole 1."""
    numbered = (node for node in nodes if type(node) is ir.Const or type(node) is ir.Pattern)
    values = (node.value if isinstance(node, ir.Const) else node.minimum for node in numbered)
    whole = (ceil(1 / each) if type(each) is Fraction and each else each for each in values)
    return [*dict.fromkeys(abs(each) for each in whole if type(each) is int and 0 < abs(each) < ir.FAR)]
