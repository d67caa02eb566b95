"""Find out what OpenSpiel must be told of a game beforehand: its seats, its moves, its length and its returns."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from .tree import CHANCE, LONGEST, TERMINAL, WIDEST, Node, Tree

# A tree of up to so many nodes is walked once, and kept.
_MOST_NODES = 50_000
_PROBES, _DEEPEST_PROBE = 12, 200
_MOST_PAYOFF = 1e9


class Extent(NamedTuple):
    """For a tree that has been walked whole, these are exact: `labels` are all its moves, and `total` is what the
    returns of every game add up to, if that is one number.
    """

    seats: int
    low: float
    high: float
    longest: int = LONGEST
    widest: int = WIDEST
    labels: tuple[str, ...] | None = None
    total: float | None = None


def plain_label(node: Node, at: int) -> str:
    """The same move has the same words for each seat."""
    return node.moves[at].label.removeprefix(f"{node.spot.seats[node.player]} ")


def _probe(tree: Tree, luck: Random) -> tuple[int, int]:
    """The seats of one random game, and Knuth's estimate from it of how many nodes the tree has."""
    node, level, size, has_moved = tree.root, 1, 1, False
    for _ in range(_DEEPEST_PROBE):
        if node.player == TERMINAL or (has_moved and size > _MOST_NODES * _PROBES):
            break
        level *= len(node.moves)
        size, has_moved = size + level, has_moved or node.player != CHANCE
        node = node.child(luck.randrange(len(node.moves)), keep=False)
    return len(node.spot.seats), size


def _walk(tree: Tree) -> Iterator[tuple[Node, int]]:
    pending = [(tree.root, 0)]
    while pending:
        node, depth = pending.pop()
        yield node, depth
        pending += [(node.child(at, keep=True), depth + 1) for at in range(len(node.moves))]


def extent_of(tree: Tree) -> Extent:
    luck = Random(0)
    seats, sizes = zip(*(_probe(tree, luck) for _ in range(_PROBES)), strict=True)
    bound = _MOST_PAYOFF if tree.payoff else 1.0
    loose = Extent(max(1, *seats), -bound, bound)
    if sum(sizes) > _MOST_NODES * _PROBES:
        return loose
    nodes = []
    for node, depth in _walk(tree):
        nodes.append((node, depth))
        if len(nodes) > _MOST_NODES or depth > _DEEPEST_PROBE:
            tree.root.children.clear()
            return loose
    ends = [tree.returns(node) or [0.0] for node, _ in nodes if node.player == TERMINAL]
    totals = {round(sum(returns), 9) for returns in ends}
    return Extent(
        max(1, *(len(node.spot.seats) for node, _ in nodes)),
        min(0.0, *map(min, ends)),
        max(0.0, *map(max, ends)),
        max(depth for _, depth in nodes),
        max([len(node.moves) for node, _ in nodes if node.player == CHANCE], default=0),
        tuple(
            sorted({plain_label(node, at) for node, _ in nodes if node.player >= 0 for at in range(len(node.moves))})
        ),
        totals.pop() if len(totals) == 1 else None,
    )
