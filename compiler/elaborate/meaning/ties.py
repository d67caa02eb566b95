"""Ties and margins: who breaks a tie in the sentence before, who is tied, and by how much two amounts differ."""

from __future__ import annotations

from dataclasses import replace

from ...english.matcher import Parse
from ...model import ir
from ...model.program import GAME
from ...model.trees import combine, find, rewrite
from ..parts import Amended
from ..references import thing
from ..scope import MARGIN, NotMeantError, Scope, builder, mismatch
from .ranks import has_most


def _with_tie_broken(effect: ir.Effect, p: Parse, s: Scope) -> ir.Effect:
    ties = [pick for pick in find(ir.Pick, effect) if pick.how == "the" and isinstance(pick.items, ir.Extreme)]
    if len(set(ties)) != 1:
        raise mismatch(p, "Nothing here has just one 'most' or 'least' to be tied for.", "Say it where that is said.")
    with s.drafting("plain"):
        who = thing(p["things"], s, s.program.things | GAME) if p.get("things") else ir.NOBODY
    broken = replace(ties[0], how="choice" if p.get("things") else "random", chooser=who)
    return rewrite(effect, lambda node: broken if node == ties[0] else None)


@builder
def tie_broken(p: Parse, s: Scope) -> ir.Effect:
    if p.get("step"):
        return _with_tie_broken(s.effect(p["step"]), p["breaking"], s)
    if s.previous is None:
        raise NotMeantError
    return Amended(_with_tie_broken(s.previous, p["breaking"], s))


@builder
def is_tied(p: Parse, s: Scope) -> ir.Expr:
    either = has_most(p, s)
    assert isinstance(either, ir.Either)
    leads, leads_alone = either.ways
    return leads if p.arg else combine("and", (leads, ir.Not(leads_alone)))


@builder
def margin(p: Parse, s: Scope) -> ir.Expr:
    """ "The difference", between the two amounts that were last compared."""
    compared = [m for m in s.mentions if m.type == MARGIN]
    if not compared:
        raise NotMeantError
    return compared[-1].value
