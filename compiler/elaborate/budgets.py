"""Picks that share a limit: "any number of units with total cost 6 or less"."""

from __future__ import annotations

from ..english.matcher import Parse
from ..model import ir
from ..model.trees import contains
from .scope import Scope, mismatch


def within_budget(p: Parse, pick: ir.Pick, number: str, limit: ir.Expr, s: Scope) -> ir.Expr:
    """They are picked ahead of the clause, one at a time, from those that still fit."""
    if s.draft.ahead is None or s.draft.binds or pick.how != "choice" or contains(limit, ir.Dice):
        raise mismatch(p, f"'{p.text}' cannot be picked here.", "Choose them first, in a sentence of their own.")
    if pick.least != ir.ZERO:
        raise mismatch(p, f"There may be no way to pick just '{p.text}'.", "Write 'up to N', or 'any number of'.")
    chosen, latest, each = (ir.Var(s.fresh()) for _ in range(3))
    total = ir.Arithmetic("+", ir.Attribute(each, number), ir.Attribute(chosen, number))
    fitting = ir.Filter(ir.Combine("without", pick.items, chosen), each.name, ir.Compare("<=", total, limit))
    one = ir.Pick(fitting, "choice", ir.ZERO, ir.ONE, pick.chooser, p.text, targeted=pick.targeted, span=p.span)
    body = ir.Let(latest.name, one, span=p.span), ir.Let(chosen.name, ir.Combine("union", chosen, latest), span=p.span)
    loop = ir.Repeat(ir.Sequence(body), pick.most, ir.Compare("=", ir.Count(latest), ir.ZERO), True, span=p.span)
    s.draft.ahead += (*s.draft.lets, ir.Let(chosen.name, ir.NOBODY, span=p.span), loop)
    s.draft.lets.clear()
    return chosen
