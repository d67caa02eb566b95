"""Explicit words for what the engine works out about orders and boards, as a read-back gives them."""

from __future__ import annotations

from ...english.matcher import Parse
from ...model import ir
from ...model.builtins import PLACE, WORD
from ...model.program import Type
from ..references import Description, NounPhrase, noun_phrase
from ..scope import Mention, NotMeantError, Scope, builder, mismatch
from .amounts import arithmetic_of
from .directions import turned
from .explicit_things import exactly
from .positions import in_piles
from .pronouns import known

_OPERANDS = ("things", "second", "third", "place", "term")


def _operands(p: Parse, s: Scope) -> tuple[ir.Expr, ...]:
    said = (p[role] for role in _OPERANDS if p.get(role))
    return tuple(exactly(each, s).value if each in map(p.get, _OPERANDS[:3]) else s.value(each) for each in said)


def _as_things(p: Parse, s: Scope, types: Type, plural: bool) -> NounPhrase:
    return known(p, Mention(ir.View(p.arg, _operands(p, s), types), types, p.text, plural))


@builder
def view_number(p: Parse, s: Scope) -> ir.Expr:
    return ir.View(p.arg, _operands(p, s))


@builder
def view_order(p: Parse, s: Scope) -> NounPhrase:
    return _as_things(p, s, noun_phrase(p["things"], s.fork()).type, True)


@builder
def view_along(p: Parse, s: Scope) -> NounPhrase:
    return _as_things(p, s, in_piles(s), "next" not in p.arg)


@builder
def end_among(p: Parse, s: Scope) -> NounPhrase:
    description: Description = s.build(p["nominal"])
    description.base = exactly(p["things"], s, in_piles(s)).value
    return NounPhrase(p, p.arg, description, s.value(p["amount"]) if p.get("amount") else None)


@builder
def view_words(p: Parse, s: Scope) -> NounPhrase:
    return _as_things(p, s, WORD, True)


@builder
def at_position(p: Parse, s: Scope) -> tuple[ir.Expr, ir.Expr]:
    zone = s.value(p["place"]) if p.get("place") else exactly(p["things"], s, PLACE).value
    if isinstance(zone, ir.Place) and not any(each.ordered for each in s.program.zones[zone.zone]):
        raise mismatch(p, f"'{p['place'].text}' is not ordered, so it has no positions.", "Declare it 'ordered'.")
    if (number := s.value(p["term"])) == ir.ZERO:
        raise mismatch(p["term"], "There is no position 0.", "Positions count from 1.")
    if p.arg and isinstance(number, ir.Const):
        return zone, ir.Const(-number.value)
    return zone, arithmetic_of("*", ir.Const(-1 if p.arg else 1), number)


@builder
def chosen_end(p: Parse, s: Scope) -> tuple[ir.Expr, ir.Expr]:
    choice = next((each for each in s.names.values() if each.pool == ir.Const(("top", "bottom"))), None)
    if choice is None:
        raise mismatch(p, "No end has been chosen.", "Write 'on the top or bottom of ...'.")
    ends = tuple((ir.Among(choice.value, ir.Const((end,))), ir.Const(end)) for end in ("top", "bottom"))
    return s.value(p["place"]), ir.Cases(ends)


@builder
def direction_turned(p: Parse, s: Scope, types: Type) -> ir.Expr:
    if type(angle := p["angle"]["numeral"].arg) is not int:
        raise NotMeantError
    return turned(p, s, exactly(p["things"], s), angle * int(p["hand"].arg))


@builder
def direction_by_case(p: Parse, s: Scope, types: Type) -> ir.Expr:
    first, other = (s.value(p[role], types) for role in ("direction", "other"))
    return ir.Cases(((s.value(p["condition"]), first), (ir.TRUE, other)))
