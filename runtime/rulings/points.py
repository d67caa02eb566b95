"""What a ruling's open points come to: which ends only they tell apart, and which lines would make it pass."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from itertools import islice, product
from typing import Any

from ...compiler.core.points import POINTS, Point
from ...dsl.words import listed
from ..explore.graph import Graph, Vertex

_MOST_TRIED = 32
# A way for each of some points, by name.
Ways = dict[str, int]


def points_met(graph: Graph) -> list[Point]:
    return [*dict.fromkeys(each.decision.point for each in graph.vertices if each.decision and each.decision.point)]


def as_shown(end: Vertex, with_numbers: bool) -> Hashable:
    """An end, without the terms of its lasting effects. `with_numbers` keeps which numbers they no longer change."""
    state: Any = end.state
    *tables, installed = state
    return *tables, frozenset((ref, made.targets, with_numbers and made.overridden) for ref, made in installed)


def passing_ways(points: list[Point], passes: Callable[[Ways], bool]) -> Ways:
    """Ways under which a ruling passes, none of which it can do without. Empty if there are none."""
    choices = islice(product(*(range(len(point.ways)) for point in points)), _MOST_TRIED if points else 0)
    found = next(filter(passes, (dict(zip((each.name for each in points), ways, strict=True)) for ways in choices)), {})
    for name in [*found]:
        if (fewer := {each: way for each, way in found.items() if each != name}) and passes(fewer):
            found = fewer
    return found


def advice(ways: Ways) -> str:
    whats = listed(POINTS[name].what for name in ways)
    lines = listed(f"'{POINTS[name].line(way)}'" for name, way in ways.items())
    return f"The rules do not settle {whats}. It passes if you add the {'lines' if len(ways) > 1 else 'line'} {lines}."
