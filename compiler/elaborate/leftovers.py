"""Groups that text goes through bit by bit: "one of them", "the rest", "the other cards"."""

from __future__ import annotations

from ..english.matcher import Parse
from ..model import ir
from ..model.trees import walk
from .references import Description
from .scope import Mention, Scope, mismatch


def picked(s: Scope) -> dict[ir.Expr, ir.Expr]:
    """What has been picked out of a group, each with that group."""
    return {
        m.value: _whole(m.pool)
        for m in s.mentions
        if m.pool is not None and m.type <= s.program.things and not isinstance(m.pool, ir.Contents)
    }


def _whole(group: ir.Expr) -> ir.Expr:
    return _whole(group.left) if isinstance(group, ir.Combine) and group.op == "without" else group


def left_of(group: ir.Expr, s: Scope) -> ir.Expr:
    left = group
    for taken, pool in picked(s).items():
        left = ir.Combine("without", left, taken) if pool == group else left
    return left


def in_reach(p: Parse, mention: Mention, s: Scope) -> ir.Expr:
    """What each of several subjects got is its own, and a clause that goes through them afresh has lost track."""
    members = {member.value for member in s.members.values()}
    if members and not mention.within <= members:
        raise mismatch(p, f"'{p.text}' is different for each of several things.", "Say it within 'For each ...:'.")
    return mention.value


def _not_chosen(p: Parse, s: Scope) -> Mention | None:
    """With no other group in mind, the rest are all that could have been picked and were not."""
    picks = {m.value: m for m in s.mentions if m.choices is not None and m.type <= s.words.zoned}
    groups = [m for m in s.mentions if m.plural and m.type <= s.words.zoned and m.value not in picks]
    if len(picks) != 1 or groups or s.seen or p.phrase.builder != "rest":
        return None
    (pick,) = picks.values()
    members = {member.value for member in s.members.values()}
    assert pick.choices
    if not pick.within <= members or not all(each in walk(pick.choices) for each in pick.within):
        raise mismatch(p, f"'{p.text}' does not say whose.", "Write 'a ... they control', and go on in that sentence.")
    return Mention(ir.Combine("without", pick.choices, pick.value), pick.type, p.text, plural=True)


def rest_of(p: Parse, s: Scope) -> Mention | None:
    if not (taken := picked(s)):
        return _not_chosen(p, s)
    last = next(m for m in reversed(s.mentions) if m.value in taken)
    whole = taken[in_reach(p, last, s)]
    types = next((m.type for m in s.mentions if m.value == whole), last.type)
    return Mention(left_of(whole, s), types, p.text, plural=True)


def among_seen(p: Parse, s: Scope, description: Description, whole: bool = False) -> bool:
    """Look for the things among the cards that were last looked at or revealed, if they can be there.

    Unless the `whole` of them is meant, those that have been picked out already are passed over.
    """
    if s.seen is None or description.base is not None or not s.seen.type & description.type:
        return False
    seen = in_reach(p, s.seen, s)
    description.base, description.earlier = seen if whole else left_of(seen, s), True
    return True
