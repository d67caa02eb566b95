"""Numbers that a player picks with no range given: "spend X coins", "choose a number"."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from ...declare.prices import part_of
from ...english.matcher import Parse
from ...model import ir
from ...model.builtins import PAID_X
from ...model.program import NUMBER, Slot
from ...model.trees import find, sequence, walk
from ..references import Description, NounPhrase, chooser
from ..scope import Mention, NotMeantError, Scope, builder, mismatch
from ..text import rest_of_line
from .amounts import Quantity, amount_of

_PAYING = ("spend", "pay", "lose", "remove", "discard", "sacrifice", "exhaust", "exile", "trash", "scrap")


def _paid(s: Scope) -> list[Mention]:
    return [m for m in s.mentions if "X" in m.word.split()]


def _check_is_chosen(p: Parse, s: Scope) -> None:
    """X is chosen by whoever pays it, unless the text says what it is."""
    later = [token.text for sentence in (s.said, *s.rest) for token in sentence]
    is_given = ("x",) in s.names or ("X", "is") in pairwise(later)
    verb = s.words.lexicon.key(s.said[p.start - 1]) if p.start else ""
    if is_given or _paid(s) or later.count("X") < 2 or (verb,) not in map(s.words.keys, _PAYING):
        raise NotMeantError


@builder
def chosen_quantity(p: Parse, s: Scope) -> Quantity:
    _check_is_chosen(p, s)
    counted: Quantity = s.build(p["tagged"])
    return replace(counted, parse=p, bound="any")


@builder
def chosen_things(p: Parse, s: Scope) -> NounPhrase:
    _check_is_chosen(p, s)
    description: Description = s.build(p["described"])
    return NounPhrase(p, "any", description)


@builder
def chosen_x(p: Parse, s: Scope) -> ir.Expr:
    if ("x",) in s.names:
        raise NotMeantError
    if not (paid := _paid(s)):
        xs = (each for name, each in s.program.attributes.items() if name.endswith(part_of("", "X")[1:]))
        if s.this is None or not any(
            each.slots.get(min(s.this.type), Slot()).base not in (None, ir.ZERO) for each in xs
        ):
            raise NotMeantError
        return ir.Noted(ir.THIS, PAID_X, 0)
    if paid[0].type <= s.program.things:
        return ir.Count(paid[0].value)
    with s.setting(mentions=list(s.mentions)):
        return amount_of(p, s, paid[0], paid[0].type, "#amount")


@builder
def any_number(p: Parse, s: Scope) -> ir.Effect:
    """A number that is only compared with things' own needs no more choices than one above the highest of those."""
    number = ir.Var(s.fresh())
    s.mention(Mention(number, NUMBER, "a number"), p)
    with s.setting(running=True):
        text = rest_of_line(s.effect(p["effects"]) if p.get("effects") else ir.NOTHING, s)
    s.mentions[:] = [m for m in s.mentions if m.value != number]
    tests = [each for each in find(ir.Compare, text) if number in (each.left, each.right)]
    others = [each.left if each.right == number else each.right for each in tests]
    names = [each.name for each in others if isinstance(each, ir.Attribute)]
    if not names or len(names) != sum(each == number for each in walk(text)):
        raise mismatch(p, "This does not say how high the number may be.", "Write 'Choose a number from 0 to 10'.")
    high: ir.Expr = ir.ZERO
    for name in dict.fromkeys(names):
        holders, var = s.program.attributes[name].holders, s.fresh()
        highest = ir.Total(
            "max", ir.All(holders, True, s.words.kind_names(holders)[0]), var, ir.Attribute(ir.Var(var), name)
        )
        high = highest if high == ir.ZERO else ir.Arithmetic("max", high, highest)
    chosen = ir.ChosenNumber(ir.ZERO, ir.Arithmetic("+", high, ir.ONE), chooser(s), "a number", span=p.span)
    return sequence([ir.Let(number.name, chosen, span=p.span), text])
