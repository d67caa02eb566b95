"""Moves over a board, along a row or in the turn order, which compile to loops, folded back into single nodes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from ..model import ir
from ..model.builtins import LINEUP, PUSH
from ..model.records import record
from ..model.trees import find

_SHIFTS = ("#shifted", "#slid above", "#slid below")


@record
class Trip(ir.Effect):
    """`how` is the view that gives each step, or "toward" or "away". `aim` is its direction or its goal.

    With no `chooser`, two steps that are as good are a tie. The `tags` say whether it is pushed or pulled.
    """

    piece: ir.Expr
    count: ir.Expr
    how: str
    aim: ir.Expr | None
    through: ir.Expr | None
    tags: frozenset[str]
    source: ir.Expr | None
    chooser: ir.Expr | None = None
    pushable: ir.Expr = ir.NOBODY


@record
class Shift(ir.Effect):
    """Things move along their zones, `by` so many places or as far as the slots are empty."""

    items: ir.Expr
    is_upward: bool
    by: ir.Expr | None


@record
class Lineup(ir.Effect):
    """The turn order becomes that in which the loop would go."""

    loop: ir.ForEach


def stepwise(node: ir.Node) -> ir.Effect | None:
    match node:
        case ir.ForEach(_, items, ir.Sequence((ir.Let(_, ir.View(name, (_, *more))), _))) if name in _SHIFTS:
            by, is_upward = next(iter(more), None), node.way == "turn"
            return Shift(items, is_upward, by.right if is_upward and isinstance(by, ir.Arithmetic) else by)
        case ir.Repeat(ir.Sequence((ir.Let(_, ir.Pick(way) as pick), ir.Batch(_, (act,)))), ir.Expr() as count, None):
            rest = act.tags, act.source, pick.chooser if pick.how == "choice" else None
            if isinstance(way, ir.Steps):
                return Trip(way.piece, count, "away" if way.away else "toward", way.goal, way.through, *rest)
            if isinstance(way, ir.View) and way.name.startswith("#steps"):
                piece, *more = way.args
                aim = more.pop(0) if way.name == "#steps on the way" else None
                return Trip(piece, count, way.name, aim, next(iter(more), None), *rest)
    return None


def _straight(effects: Sequence[ir.Effect]) -> Trip | None:
    match effects[:2]:
        case (ir.Let(_, aim), ir.Repeat(ir.Sequence((ir.Let(_, ir.View("#movers", args)), step, _)), ir.Expr() as far)):
            (piece, _, pushable, *through), act = args, find(ir.Act, step)[0]
            return Trip(piece, far, "#step", aim, next(iter(through), None), act.tags, act.source, None, pushable)
    return None


def _is_telling(effect: ir.Effect) -> bool:
    return isinstance(effect, ir.Batch) and [act.routine for act in effect.acts] == [PUSH]


def trip(effects: Sequence[ir.Effect]) -> tuple[ir.Effect, int] | None:
    """With how many of the effects it takes in. That text hears of a move goes with the move."""
    match effects[:2]:
        case (ir.Let(name, ir.NOBODY), ir.ForEach() as loop) if name == LINEUP:
            return Lineup(replace(loop, body=ir.NOTHING)), 3
    found, size = (straight, 2) if (straight := _straight(effects)) else (stepwise(effects[0]), 1)
    return (found, size + len([*takewhile(_is_telling, effects[size:])])) if found else None
