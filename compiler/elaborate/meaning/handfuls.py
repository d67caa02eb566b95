"""Several plain dice that are read one by one: "for each 6 rolled", "keep the higher", "doubles"."""

from __future__ import annotations

import re
from functools import partial, reduce

from ...english.matcher import Parse
from ...model import ir
from ...model.program import NUMBER
from ..scope import Mention, NotMeantError, Scope, builder

# Each die multiplies the outcomes, where a total only adds to them.
_MOST = 6
_OF_EACH = re.compile(r"\b(each|every|per) (\d|die\b|result|roll)|\b(the (high|low)(er|est)|doubles)\b")


def one_by_one(roll: ir.Expr, p: Parse, s: Scope) -> list[ir.Let]:
    """A name for each die of the roll, if the rest of the line asks about them apart."""
    later = " ".join(token.text.lower() for each in (s.said[p.start :], *s.rest) for token in each)
    lets: list[ir.Let] = []
    match roll:
        case ir.Dice(ir.Const(count), sides) if 1 < count <= _MOST and _OF_EACH.search(later) and "reroll" not in later:
            lets = [ir.Let(s.fresh(), ir.Dice(ir.ONE, sides, span=p.span), span=p.span) for _ in range(count)]
    s.dice = tuple(ir.Var(let.var) for let in lets)
    return lets


def total(amounts: tuple[ir.Expr, ...]) -> ir.Expr:
    return reduce(partial(ir.Arithmetic, "+"), amounts)


def _dice(s: Scope) -> tuple[ir.Expr, ...]:
    if not s.dice:
        raise NotMeantError
    return s.dice


@builder
def dice_showing(p: Parse, s: Scope) -> ir.Expr:
    def hit(die: ir.Expr) -> ir.Expr:
        with s.setting(mentions=[Mention(die, NUMBER, "the die", pool=die)]):
            return ir.Cases(((s.test(p["face"]), ir.ONE), (ir.TRUE, ir.ZERO)))

    return total(tuple(map(hit, _dice(s))))


@builder
def best_die(p: Parse, s: Scope) -> ir.Expr:
    return reduce(partial(ir.Arithmetic, p.arg), _dice(s))


@builder
def keep_die(p: Parse, s: Scope) -> ir.Effect:
    """The roll is then that one die."""
    roll = next((m.value for m in reversed(s.mentions) if m.type == NUMBER and m.pool is not None), None)
    if not isinstance(roll, ir.Var):
        raise NotMeantError
    return ir.Let(roll.name, best_die(p, s), span=p.span)


@builder
def doubles(p: Parse, s: Scope) -> ir.Expr:
    first, *others = _dice(s)
    if others[1:]:
        raise NotMeantError
    return ir.Compare("=", first, others[0])
