"""The order in which several things are gone through: by a number, round the table, at random, and how ties go."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ...english.matcher import Parse
from ...model import ir
from ...model.program import GAME, TURN_ORDER
from ..references import thing
from ..scope import Mention, NotMeantError, Scope, ambiguous, builder, mismatch
from .amounts import arithmetic_of
from .clauses import Order


def ranked_by(amount: ir.Expr, is_highest_first: bool) -> ir.Expr:
    return arithmetic_of("*", ir.Const(-1 if is_highest_first else 1), amount)


def _who(p: Parse | None, s: Scope) -> ir.Expr | None:
    with s.drafting("plain"), s.setting(mentions=list(s.mentions), subject=None):
        return thing(p["things"], s, s.program.things | GAME) if p else None


@builder
def by_key(p: Parse, s: Scope) -> Order:
    key = p.get("key") or p["by-key"]
    return Order(rank=lambda member: ranked_by(s.value(key, member), p.arg == "most"))


@builder
def by_undirected_key(p: Parse, s: Scope) -> Order:
    name = p["key"].text
    hint = (
        f"Add ', highest first' or ', lowest first'; or under 'words:', '{name} order means descending {name} order'."
    )
    raise ambiguous(p, f"'{p.text}' does not say whether the highest or the lowest is first.", hint)


@builder
def going_round(p: Parse, s: Scope) -> Order:
    return Order(in_turn=True, first=_who(p.get("leading"), s), way=p.arg)


@builder
def ties_broken(p: Parse, s: Scope) -> Order:
    order: Order = s.build(p["order"])
    if order.rank is None or order.chooser is not None or order.way == "random":
        raise NotMeantError
    broken: Order = s.build(p["ties"], order)
    return broken


def _then(order: Order, rank: Callable[[Mention], ir.Expr]) -> Order:
    return replace(order, ties=(*order.ties, rank))


@builder
def ties_by_rank(p: Parse, s: Scope, order: Order) -> Order:
    return _then(order, lambda member: ranked_by(*s.build(p["rank"], member)))


@builder
def ties_in_turn(p: Parse, s: Scope, order: Order) -> Order:
    """A card goes by whoever controls it."""
    if TURN_ORDER not in s.program.attributes:
        raise mismatch(p, "Nobody takes turns in this game.", "Declare 'period turn, of a KIND'.")
    seats = s.program.attributes[TURN_ORDER].target
    turns = ir.View("#in turn", (ir.All(seats), _who(p.get("leading"), s) or ir.NOBODY), seats)

    def place(member: Mention) -> ir.Expr:
        whose = member.value if member.type <= seats else ir.Field(member.value, "#controller")
        return ir.View("#place in", (whose, turns))

    return _then(order, place)


@builder
def ties_as_chosen(p: Parse, s: Scope, order: Order) -> Order:
    return replace(order, chooser=_who(p, s))


@builder
def ties_at_random(p: Parse, s: Scope, order: Order) -> Order:
    return replace(order, way="random")
