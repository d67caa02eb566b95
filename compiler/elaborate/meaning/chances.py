"""Amounts that are not fixed by the text: dice, ranges, unknowns and numbers that are chosen."""

from __future__ import annotations

import re

from ....dsl import limits
from ....dsl.diagnostics import problem
from ...english.matcher import Parse
from ...model import ir
from ...model.program import FACES
from ..references import (
    antecedent,
    chooser,
    claim,
)
from ..scope import NotMeantError, Scope, ambiguous, builder, mismatch

# The type of what a replacement has just taken off, which only "that much" can mean.
PREVENTED = frozenset({"#prevented"})


@builder
def dice(p: Parse, s: Scope) -> ir.Expr:
    count, sides = (int(part or 1) for part in p["dice"].text.lower().split("d"))
    if not (1 <= count <= limits.DICE and 1 <= sides <= limits.DIE_SIDES):
        message = f"A roll is of 1 to {limits.DICE} dice, with 1 to {limits.DIE_SIDES} sides each."
        raise problem("limit", message, p.span, "Use fewer dice or sides.")
    if p.get("count") is None:
        return ir.Dice(ir.Const(count), sides)
    bound, amount = s.build(p["count"])
    if p["dice"].text[0].isdigit() or bound not in ("a", "plain"):
        raise NotMeantError
    return ir.Dice(s.value(amount) if amount else ir.ONE, sides)


@builder
def unknown(p: Parse, s: Scope) -> ir.Expr:
    ends = [end.value for role in ("low", "high") if isinstance(end := s.value(p[role]), ir.Const)]
    if len(ends) < 2 or not all(isinstance(end, int) for end in ends) or ends[0] > ends[1]:
        raise mismatch(p, "An unknown runs from one whole number up to another.", "Write it as in 'unknown(2..5)'.")
    if ends[1] - ends[0] >= limits.UNKNOWN_VALUES:
        message = f"An unknown can have at most {limits.UNKNOWN_VALUES} values."
        raise problem("limit", message, p.span, "Narrow the range.")
    what = s.block.title if s.block.sort == "define" else f"a number in {s.block.title}"
    return ir.Unknown(ends[0], ends[1], f"{what} (from {ends[0]} to {ends[1]})")


@builder
def is_known(p: Parse, s: Scope) -> ir.Expr:
    return claim(s, lambda: ir.View("#is known", (s.value(p["term"]),)))


@builder
def span_of_numbers(p: Parse, s: Scope) -> ir.Expr:
    low, high = p["low"].arg, p["high"].arg
    if not re.fullmatch(r"\d+[-–]\d+", p.text) or not 0 < high - low < limits.DIE_SIDES:
        raise NotMeantError
    if "range" not in s.words.conventions.settled:
        hint = "Write 'a number from 1 to 3' for a choice, or declare 'convention: 1-3 means at random'."
        raise ambiguous(p, f"'{p.text}' does not say how the number is picked.", hint)
    return ir.Arithmetic("+", ir.Dice(ir.ONE, high - low + 1, span=p.span), ir.Const(low - 1))


@builder
def chosen_number(p: Parse, s: Scope) -> ir.Expr:
    if s.draft.mode not in ("effect", "choice"):
        raise mismatch(p, f"'{p.text}' needs a choice, and nobody is choosing here.", "Choose it in an effect first.")
    return ir.ChosenNumber(s.value(p["low"]), s.value(p["high"]), chooser(s), p.text)


@builder
def symbols(p: Parse, s: Scope) -> ir.Expr:
    if len(p.tokens) == len(p["symbol"].tokens) and not any(m.type == FACES for m in s.mentions):
        raise NotMeantError
    return ir.Symbols(antecedent(p, s, FACES).value, p["symbol"].arg)
