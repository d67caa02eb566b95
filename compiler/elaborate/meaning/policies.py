"""A policy's "targeting another player", and a ruling's "Ana follows Sensible"."""

from __future__ import annotations

from ...english.matcher import Parse
from ...model import ir
from ...model.builtins import AIM
from ...model.trees import leading_lets, sequence
from ..references import actor, candidates, noun_phrase
from ..scope import NotMeantError, Scope, builder, mismatch


@builder
def aiming(p: Parse, s: Scope) -> ir.Effect:
    if s.block.sort != "policy":
        raise NotMeantError
    lets, action = leading_lets(s.effect(p["step"]))
    with s.drafting("effect") as draft, s.setting(subject=None):
        aims = candidates(noun_phrase(p["things"], s, s.program.things), s)
    if draft.binds:
        raise mismatch(p["things"], f"'{p['things'].text}' is different for each of several things.", "Name one.")
    return sequence([*lets, *draft.lets, ir.Let(AIM, aims, span=p.span), action])


@builder
def following(p: Parse, s: Scope) -> ir.Effect:
    wanted = s.words.lexicon.keys(p["words"].tokens)
    named = [each for each in s.program.blocks if each.sort == "policy" and s.words.keys(each.name) == wanted]
    if not (s.in_ruling and named):
        raise NotMeantError
    if not named[0].understood:
        raise mismatch(p, f"The policy {named[0].name} did not compile.", "Mend that first.")
    return ir.Follow(actor(p, s, s.program.seat_types()).value, named[0].name, span=p.span)
