"""Doing something again: for each, so many times, and until."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Literal

from ...english.matcher import Parse
from ...english.vocabulary import Unit
from ...model import ir
from ...model.builtins import CREATE, FROM_ELSEWHERE, MOVE
from ...model.program import Routine, event_id
from ...model.trees import (
    combine,
    contains,
    find,
    is_random,
    leading_lets,
    names_needed,
    names_read,
    negate,
    rewrite,
    sequence,
)
from ..members import as_batch, per_member, repeated
from ..references import Description, NounPhrase, fix, noun_phrase, spread
from ..routes import destinations, is_moved, origins, resolves
from ..scope import NotMeantError, Scope, builder, mismatch
from .clauses import finish, step
from .followups import amount_for, results


@builder
def for_each(p: Parse, s: Scope) -> ir.Effect:
    start, names = len(s.mentions), dict(s.names)
    with s.drafting("effect") as draft:
        s.subject = None
        if head := p.get("described"):
            description: Description = s.build(head)
            phrase = NounPhrase(head, "all", description)
        else:
            phrase = noun_phrase(p["things"], s)
        spread(replace(fix(phrase, s), plural=True), s)
        with s.setting(running=True):
            body = s.effect(p["effects"])
        s.names = {key: s.names[key] for key in names}
        if not p.get("order") and (batch := as_batch(draft.binds, body, s)):
            return sequence([*draft.lets, batch])
        # Making something for each of several things has no order to it, if it never speaks of them.
        makes = any(act.routine == CREATE for act in find(ir.Act, body))
        if makes and len(draft.binds) == 1 and draft.binds[0].var not in names_read(body) and not p.get("order"):
            return sequence([*draft.lets, repeated(body, ir.Count(draft.binds[0].value), s, p.span)])
        return finish(p, s, draft, body, start, ordering=p.get("order"))


def _same_targets(effect: ir.Effect, times: ir.Expr, p: Parse, s: Scope) -> ir.Effect:
    """The same targets each time, but fresh dice and fresh random picks."""
    lets, core = leading_lets(effect)
    fixed: list[ir.Let] = []
    for let in lets:
        is_picked = isinstance(let.value, ir.Pick) and (let.value.how == "choice" or contains(let.value, ir.Contents))
        follows = names_needed(let.value) & {each.var for each in lets if each not in fixed}
        if not (is_random(let) or (is_picked and _uses_up(let, core, s)) or follows):
            fixed.append(let)
    if s.this and fixed and _plays(core, s):
        # A card that is played twice is no longer in the hand the second time.
        core = rewrite(core, partial(_from_elsewhere, s))
    body = sequence([*(let for let in lets if let not in fixed), core])
    return sequence([*fixed, repeated(body, times, s, p.span)])


def _uses_up(let: ir.Let, effect: ir.Effect, s: Scope) -> bool:
    """Whether doing it again to the same thing would be idle."""
    if any(act.routine == MOVE for act in find(ir.Act, effect)):
        return True
    members = [bind.var for bind in find(ir.Bind, effect) if bind.value == ir.Var(let.var)]
    return any(is_moved(ir.Var(name), effect, s) for name in (let.var, *members)) and not _plays(effect, s)


def _plays(effect: ir.Effect, s: Scope) -> bool:
    zones = (zone for name in destinations(effect, s) for zone in s.program.zones[name])
    return resolves(effect, s) or any(zone.active for zone in zones)


def _from_elsewhere(s: Scope, node: ir.Node) -> ir.Node | None:
    if isinstance(node, ir.Act) and s.program.routines[node.routine].sort == "action":
        return replace(node, tags=node.tags | {FROM_ELSEWHERE})
    return None


@builder
def repeat(p: Parse, s: Scope) -> ir.Effect:
    if p.get("clause") or p.get("keyword"):
        return _same_targets(step(p, s) if p.get("clause") else s.effect(p["keyword"]), amount_for(p["times"], s), p, s)
    if p.get("each") and p["each"].phrase.builder == "count_of":
        raise NotMeantError
    count = p.get("times") or p.get("each")
    times = amount_for(count, s) if count else None
    test = s.test(p["condition"]) if p.get("condition") else None
    with s.branch(), s.setting(running=True):
        body = s.effect(p["effects"])
    if times:
        return repeated(body, times, s, p.span)
    return ir.Repeat(body, None, negate(test) if test and p.arg == "while" else test, keeps=results(body))


def _direction(p: Parse, s: Scope, body: ir.Effect) -> Literal["<=", ">="] | None:
    """Which way the count in "until you have 3 ..." is going."""
    words = list(p.walk())
    zones = {part.arg for part in words if part.phrase.category == "zone"}
    units = {part.arg.name for part in words if isinstance(part.arg, Unit) and part.arg.attribute}
    ops = {routine.op for act in find(ir.Act, body) if (routine := s.program.routines[act.routine]).topic in units}
    filled = destinations(body, s)
    is_about_things = any(part.phrase.builder == "has_things" for part in words)
    is_placed = zones or any(part.phrase.builder == "in_play" for part in words)
    if is_about_things and not is_placed and any(not zone.active for name in filled for zone in s.program.zones[name]):
        raise mismatch(p, f"'{p.text}' does not say in which zone.", "Add it, as in '... in your hand'.")
    if zones & filled or ops == {"gain"}:
        return ">="
    return "<=" if zones & origins(body, s) or ops == {"lose"} else None


@builder
def repeat_until(p: Parse, s: Scope) -> ir.Effect:
    """ "Draw cards until ...": one at a time, none if it is so already, and no more once nothing moves."""
    if any(part.phrase.builder == "has_done" and part.phrase.variant for part in p["condition"].walk()):
        raise NotMeantError
    with s.setting(singly=True):
        body = step(p, s)
    words = list(p["clause"].walk())
    is_bare = any(
        part.arg == "bare"
        and part.phrase.builder in ("quantity", "take_actions", "determined")
        and (part.phrase.builder != "determined" or (part.start > p.start and part.get("possessive") is None))
        for part in words
    )
    if not is_bare and not any(
        part.phrase.builder == "perform" and part.arg.amount is not None and not part.parts for part in words
    ):
        raise NotMeantError
    if any(isinstance(part.arg, Routine) and part.arg.sort == "period" for part in words) or (
        contains(body, ir.Lasting) and not destinations(body, s)
    ):
        raise NotMeantError

    def repeat_it(once: ir.Effect) -> ir.Effect:
        with s.setting(reaching=_direction(p["condition"], s, once)):
            test = s.test(p["condition"])
        if not destinations(once, s) or contains(once, ir.TakeAction):
            return ir.Repeat(once, None, test, keeps=results(once), span=p.span)
        moved, event = ir.Var(s.fresh()), ir.Var(s.fresh())
        moves = ir.Filter(
            ir.Var(results(once)[-1]), event.name, ir.Among(event, ir.All(frozenset({event_id(MOVE)}), True))
        )
        tally = ir.Let(moved.name, ir.Count(moves), span=p.span)
        until = combine("or", (test, ir.Compare("=", moved, ir.ZERO)))
        loop = ir.Repeat(sequence([once, tally]), None, until, keeps=results(once), span=p.span)
        return sequence([ir.Let(moved.name, ir.ONE, span=p.span), loop])

    return per_member(body, s, repeat_it)
