"""A price and what it buys: "discard a card and spend a coin to ..."."""

from __future__ import annotations

from dataclasses import replace

from ...english.matcher import Parse
from ...model import ir
from ...model.trees import (
    find,
    sequence,
)
from ..parts import as_exchange
from ..routes import body_of
from ..scope import Scope, has_word


def has_arrow(p: Parse) -> bool:
    """A game may spell the "to" after a cost as one mark. All before that is the cost, and all after it is bought."""
    marks = (part.tokens[len(part["step"].tokens)] for part in p.walk() if part.phrase.builder == "in_exchange")
    return any(mark.text != "," and mark.span.end - mark.span.column == 1 for mark in marks)


def _is_price(effect: ir.Effect, s: Scope) -> bool:
    """Whether it is something given up: a loss, harm to oneself, or a deed done to this or to one's own things."""
    owned = [each.holders for each in find(ir.Place, *find(ir.Pick, effect))]
    owned += [each.group for each in find(ir.Among, effect) if getattr(each.items, "name", "") == "#controller"]
    for act in find(ir.Act, effect):
        routine = s.program.routines[act.routine]
        ops = {s.program.routines[each.routine].op for each in (act, *find(ir.Act, body_of(routine, s)))}
        is_own = act.args[:1] in ((ir.YOU,), (ir.THIS,))
        if routine.op != "gain" and (ir.YOU in owned or ir.THIS in act.args or (is_own and "lose" in ops)):
            return True
    return False


def joined_price(p: Parse, s: Scope, first: ir.Effect, second: ir.Effect) -> ir.Effect:
    """In "discard a card and spend a coin to ...", both are the price."""
    bought = as_exchange(second)
    if bought is None or not (has_arrow(p) or (_is_price(first, s) and not has_word(p, "then", ";"))):
        return sequence([first, second])
    price = sequence([first, bought.effect])
    about = f"{p['step'].text} and {bought.about}"
    return ir.If(ir.Possible(price), replace(bought, effect=price, about=about), span=p.span)
