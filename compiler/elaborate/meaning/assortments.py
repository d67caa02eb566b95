"""Counters of several sorts: "2 gems of one colour", "each type of gem you have", "each set of wood and clay"."""

from __future__ import annotations

from functools import reduce

from ...english.matcher import Parse
from ...model import ir
from ...model.program import Attribute
from ..references import chooser, thing
from ..resolve import resolve
from ..scope import NotMeantError, Scope, builder


def _family(p: Parse, s: Scope) -> Attribute:
    attribute: Attribute | None = s.build(p["unit"]).attribute
    if attribute is None or not attribute.members:
        raise NotMeantError
    return attribute


@builder
def of_sorts(p: Parse, s: Scope) -> ir.Effect:
    members, is_same = _family(p, s).members, p.arg == "same"
    count = ir.ONE if is_same else s.value(p["amount"])
    amount = p["amount"].tokens if is_same else s.words.tokens("1")
    clauses = ((*p["verb"].tokens, *amount, *s.words.tokens(each)) for each in members)
    said = (tuple(token._replace(span=p.span) for token in each) for each in clauses)
    options = tuple(ir.Batch((), tuple(resolve(each, "vp", s)), s.fresh(), span=p.span) for each in said)
    return ir.Modes(options, count, count, chooser(s), members)


@builder
def sorts_held(p: Parse, s: Scope) -> ir.Expr:
    family = _family(p, s)
    holder = thing(p["things"], s, family.holders)
    each: list[ir.Expr] = [ir.Arithmetic("min", ir.Attribute(holder, name), ir.ONE) for name in family.members]
    return reduce(lambda left, right: ir.Arithmetic("+", left, right), each)


@builder
def sets_held(p: Parse, s: Scope) -> ir.Expr:
    counters = [unit.attribute for unit in s.build(p["units"])]
    if not all(each and each.sort == "counter" for each in counters) or " or " in p["units"].text:
        raise NotMeantError
    holder = thing(p["things"], s, counters[0].holders)
    each: list[ir.Expr] = [ir.Attribute(holder, counter.name) for counter in counters]
    return reduce(lambda left, right: ir.Arithmetic("min", left, right), each)
