"""Exact odds and averages over a graph of decisions: the least and the most that the other decisions allow."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import lcm, prod
from operator import mul
from typing import Any, NamedTuple

from ..engine.decisions import StoppedError
from .graph import Graph, Vertex, acyclic_order

Score = Callable[[Vertex], Fraction | int]
Values = dict[Vertex, Fraction | int]
Best = Callable[..., Any]
_MOST_ASSUMPTIONS = 256


class _Row(NamedTuple):
    """A decision. If chance makes it, each target has its share of the total."""

    targets: list[int]
    shares: list[int]
    total: int
    fact: Hashable


class Odds:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._order = [vertex for (vertex,) in acyclic_order(graph) or ()]
        self._cycles = [] if self._order else _components(graph)
        self._ends = graph.ends
        # The last two, since the bounds and the deciding decisions ask for the same.
        self._worked_out: dict[Hashable, list[int]] = {}

    @cached_property
    def _rows(self) -> tuple[list[_Row], int]:
        """The graph without cycles in whole numbers, which are many times quicker than fractions.

        With it comes a denominator that every vertex's prospects can be written over.
        """
        order = self._order
        seats = {vertex: at for at, vertex in enumerate(order)}
        rows, denominators = [], [1] * len(self._ends)
        for vertex in order[len(self._ends) :]:
            assert vertex.decision
            targets = [seats[target] for _, _, target in vertex.edges]
            chances = [chance.as_integer_ratio() for _, chance, _ in vertex.edges if chance is not None]
            total = lcm(*[below for _, below in chances])
            shares = [above * total // below for above, below in chances]
            rows.append(_Row(targets, shares, total, vertex.decision.fact))
            denominators.append(total * lcm(*[denominators[at] for at in targets]))
        return rows, denominators[-1]

    def _prospects(self, score: Score, best: Best) -> Values:
        """The expected score from each vertex, all on one scale, if every decision but chance takes the `best`."""
        if not self._order:
            return self._with_cycles(score, best, None)
        return dict(zip(self._order, self._without_cycles(score, best, None)[0], strict=True))

    def _without_cycles(self, score: Score, best: Best, facts: Mapping[Hashable, int] | None) -> tuple[list[int], int]:
        """In order, with the root last; and what they are over."""
        rows, scale = self._rows
        scores = [score(end) for end in self._ends]
        scale *= lcm(*{each.denominator for each in scores})
        if (key := (best, tuple(scores))) in self._worked_out and not facts:
            return self._worked_out[key], scale
        found = [int(each * scale) for each in scores]
        if not facts:
            self._worked_out = dict([*self._worked_out.items()][-1:]) | {key: found}
        known = found.__getitem__
        for targets, shares, total, fact in rows:
            if shares:
                found.append(sum(map(mul, shares, map(known, targets))) // total)
            else:
                found.append(found[targets[facts[fact]]] if facts and fact in facts else best(map(known, targets)))
        return found, scale

    def _with_cycles(self, score: Score, best: Best, facts: Mapping[Hashable, int] | None) -> Values:
        values: Values = {}
        for group in self._cycles:
            vertex = group[0]
            if vertex.decision is None:
                values[vertex] = score(vertex)
            elif len(group) > 1 or any(target is vertex for _, _, target in vertex.edges):
                _solve(group, values, best)
            elif vertex.decision.kind == "chance":
                values[vertex] = sum((weight or 0) * values[target] for _, weight, target in vertex.edges)
            elif facts and vertex.decision.fact in facts:
                values[vertex] = values[vertex.edges[facts[vertex.decision.fact]][2]]
            else:
                values[vertex] = best(values[target] for _, _, target in vertex.edges)
        return values

    def _at_root(self, score: Score, best: Best, facts: Mapping[Hashable, int] | None = None) -> Fraction:
        if not self._order:
            return Fraction(self._with_cycles(score, best, facts)[self.graph.root])
        found, scale = self._without_cycles(score, best, facts)
        return Fraction(found[-1], scale)

    def _is_avoidable(self, ends: Collection[Vertex]) -> bool:
        found = [end not in ends for end in self._ends]
        known = found.__getitem__
        for targets, shares, _, _ in self._rows[0]:
            found.append((all if shares else any)(map(known, targets)))
        return found[-1]

    def chance_of(self, ends: Collection[Vertex]) -> Fraction | None:
        """None unless it is the same however the other decisions go."""
        # Every end can be reached, so one that can be avoided has no one chance.
        if self._order and not self._assumptions and self._is_avoidable(ends):
            return None
        least, most = self.bounds(ends.__contains__, ends.__contains__)
        return least if least == most else None

    def bounds(self, low: Score, high: Score) -> tuple[Fraction, Fraction]:
        least, most = self._at_root(low, min), self._at_root(high, max)
        if least != most and self._assumptions:
            least = min(self._at_root(low, min, facts) for facts in self._assumptions)
            most = max(self._at_root(high, max, facts) for facts in self._assumptions)
        return least, most

    @cached_property
    def _assumptions(self) -> list[dict[Hashable, int]]:
        """An unknown has one value however the dice fall, so the bounds are tighter if each is tried in turn."""
        decided = [vertex for vertex in self.graph.vertices if vertex.decision]
        facts = {
            each.decision.fact: len(each.edges) for each in decided if each.decision and each.decision.fact is not None
        }
        ways = prod(facts.values())
        if (
            facts
            and ways <= _MOST_ASSUMPTIONS
            and ways * len(decided) < 10**6
            and any(each.edges[0][1] for each in decided)
        ):
            return [dict(zip(facts, chosen, strict=True)) for chosen in product(*map(range, facts.values()))]
        return []

    def deciding(self, low: Score, high: Score) -> list[Vertex]:
        """The decisions whose answers do not all lead to the same prospects."""
        least, most = self._prospects(low, min), self._prospects(high, max)
        shapes = self._shapes(low, high)

        def decides(vertex: Vertex) -> bool:
            targets = [target for _, _, target in vertex.edges]
            if len({(least[each], most[each]) for each in targets}) > 1:
                return True
            # A roll or an unknown also decides if it changes how a later decision must go.
            is_given = vertex.decision is not None and vertex.decision.kind in ("chance", "unknown")
            return is_given and len({shapes.get(each) for each in targets}) > 1

        return [*filter(decides, self.graph.vertices)]

    def _shapes(self, low: Score, high: Score) -> dict[Vertex, int]:
        """A number for each vertex, equal where the same answers from there on give the same score."""
        numbers: dict[Hashable, int] = {}
        shapes: dict[Vertex, int] = {}
        for vertex in self._order:
            below = tuple([shapes[target] for _, _, target in vertex.edges])
            if vertex.decision is None:
                shapes[vertex] = numbers.setdefault((low(vertex), high(vertex)), len(numbers))
            elif len(set(below)) == 1:
                shapes[vertex] = below[0]
            else:
                shapes[vertex] = numbers.setdefault((vertex.decision.span, below), len(numbers))
        return shapes


def _components(graph: Graph) -> list[list[Vertex]]:
    """The same, by cycles. A cycle with no way out becomes an end."""
    import networkx  # Slow to import, and most questions have no cycle.

    digraph: networkx.DiGraph[Vertex] = networkx.DiGraph()
    digraph.add_nodes_from(graph.vertices)
    digraph.add_edges_from((vertex, target) for vertex in graph.vertices for _, _, target in vertex.edges)
    condensed = networkx.condensation(digraph)
    seats = {vertex: at for at, vertex in enumerate(graph.vertices)}
    groups = []
    for index in reversed([*networkx.topological_sort(condensed)]):
        group = sorted(condensed.nodes[index]["members"], key=seats.__getitem__)
        if group[0].decision and not condensed.out_degree(index):
            stopped = StoppedError(
                "loop", f"{group[0].decision.what} comes round for ever, however it goes", group[0].decision.span
            )
            for vertex in group:
                vertex.decision, vertex.edges, vertex.stopped = None, [], stopped
            groups += [[vertex] for vertex in group]
        else:
            groups.append(group)
    return groups


def _solve(group: list[Vertex], values: Values, best: Best) -> None:
    """Policy iteration, from choices that lead out of the cycle. Nobody is taken to go round it for ever."""
    policy: dict[Vertex, Vertex] = {}
    while len(policy) < len(group):
        for vertex in group:
            ways_out = (target for _, _, target in vertex.edges if target in values or target in policy)
            if vertex not in policy and (target := next(ways_out, None)):
                policy[vertex] = target
    while True:
        values.update(_evaluate(group, policy, values))
        improved = False
        for vertex in (each for each in group if each.edges[0][1] is None):
            prospect = best(values[target] for _, _, target in vertex.edges)
            if prospect != values[policy[vertex]]:
                policy[vertex], improved = next(to for _, _, to in vertex.edges if values[to] == prospect), True
        if not improved:
            return


def _evaluate(group: list[Vertex], policy: dict[Vertex, Vertex], values: Values) -> Values:
    """Solve x = Px + c by elimination. A row maps each vertex to its coefficient, and None to the constant."""
    inside = set(group)
    rows: dict[Vertex, dict[Vertex | None, Fraction]] = {}
    for vertex in group:
        row = rows[vertex] = {None: Fraction(0)}
        for weight, target in [(w, t) for _, w, t in vertex.edges if w] or [(Fraction(1), policy[vertex])]:
            key, amount = (target, weight) if target in inside else (None, weight * values[target])
            row[key] = row.get(key, Fraction(0)) + amount
    for vertex in reversed(group):
        row = rows[vertex]
        scale = 1 / (1 - row.pop(vertex, Fraction(0)))
        for key in row:
            row[key] *= scale
        for other in rows.values():
            if (factor := other.pop(vertex, None)) is not None:
                for key, amount in row.items():
                    other[key] = other.get(key, Fraction(0)) + factor * amount
    return {vertex: rows[vertex][None] for vertex in group}
