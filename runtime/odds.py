"""Exact odds and averages over a graph of decisions: the least and the most that the other decisions allow."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from fractions import Fraction
from itertools import product
from math import prod

from .decisions import StoppedError
from .explore import Graph, Vertex

Score = Callable[[Vertex], Fraction | int]
Values = dict[Vertex, Fraction | int]
_MOST_ASSUMPTIONS = 256


class Odds:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.groups = acyclic_order(graph) or _components(graph)

    def values(
        self, score: Score, best: Callable[..., Fraction | int], facts: Mapping[Hashable, int] | None = None
    ) -> Values:
        """The expected score from each vertex, if every decision but chance takes the `best`: min or max."""
        values: Values = {}
        for group in self.groups:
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

    def bounds(self, low: Score, high: Score) -> tuple[Fraction, Fraction]:
        root = self.graph.root
        least, most = self.values(low, min)[root], self.values(high, max)[root]
        if least != most and (assumptions := [*self._assumptions()]):
            least = min(self.values(low, min, facts)[root] for facts in assumptions)
            most = max(self.values(high, max, facts)[root] for facts in assumptions)
        return Fraction(least), Fraction(most)

    def _assumptions(self) -> Iterator[dict[Hashable, int]]:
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
            yield from (dict(zip(facts, chosen, strict=True)) for chosen in product(*map(range, facts.values())))

    def deciding(self, low: Score, high: Score) -> list[Vertex]:
        """The decisions whose answers do not all lead to the same prospects."""
        least, most = self.values(low, min), self.values(high, max)
        return [
            each
            for each in self.graph.vertices
            if len({(least[target], most[target]) for _, _, target in each.edges}) > 1
        ]


def acyclic_order(graph: Graph) -> list[list[Vertex]] | None:
    """Each vertex after all that it leads to, if there is no cycle."""
    waiting = {vertex: len(vertex.edges) for vertex in graph.vertices}
    parents: dict[Vertex, list[Vertex]] = {vertex: [] for vertex in graph.vertices}
    for vertex in graph.vertices:
        for _, _, target in vertex.edges:
            parents[target].append(vertex)
    order = graph.ends
    for vertex in order:
        for parent in parents[vertex]:
            waiting[parent] -= 1
            if not waiting[parent]:
                order.append(parent)
    return [[vertex] for vertex in order] if len(order) == len(graph.vertices) else None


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


def _solve(group: list[Vertex], values: Values, best: Callable[..., Fraction | int]) -> None:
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
