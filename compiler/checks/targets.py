"""Suspects for `target-tie` and `target-empty`: each "the X" that may match several things, or none."""

from __future__ import annotations

from collections.abc import Iterator

from ..model import ir
from ..model.program import Program
from .causes import Causes, Unit
from .likeness import shape_of
from .suspects import Suspect


def is_the_only_one(items: ir.Expr, program: Program) -> bool:
    """Whether this is all of a kind that the game has at most one of, or names a card that has one copy."""
    if not isinstance(items, ir.All) or not items.types:
        return False
    kind = program.kinds[next(iter(items.types))]
    if len(items.types) == 1 and kind.is_card and kind.copies == 1:
        return True
    above = (program.kinds[each] for each in (kind.id, *kind.ancestors))
    return any(each.count and each.count[1] == 1 and items.types <= each.type for each in above)


def target_suspects(causes: Causes, unit: Unit) -> Iterator[Suspect]:
    for node in causes.nodes(unit):
        if not isinstance(node, ir.Pick) or not (node.promised or node.how == "the"):
            continue
        if is_the_only_one(node.items, causes.program):
            continue
        gist = shape_of(node)[0]
        if node.how == "the":
            yield Suspect("target-tie", (unit,), span=node.span, gist=gist)
        pool = node.items
        while isinstance(pool, ir.Extreme):
            pool = pool.items
        # A situation has at least one of each kind that is mentioned.
        if node.least != ir.ZERO and not isinstance(pool, ir.All):
            yield Suspect("target-empty", (unit,), span=node.span, gist=gist)
