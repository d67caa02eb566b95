"""Text that lasts or is put off, and for how long."""

from __future__ import annotations

from dataclasses import replace

from ...english.matcher import Parse
from ...model import ir
from ...model.builtins import builtin, caused_by
from ...model.trees import combine, names_read, sequence, steps, substitute
from ..parts import standing_text
from ..references import chooser
from ..scope import NotMeantError, Scope, ambiguous, builder, has_word, mismatch
from .clauses import finish
from .patterns import Moment, Sketch, period_subject
from .standing import as_reaction, consequence, happens_once, limit_on_uses


def make_lasting(p: Parse, s: Scope, text: ir.Effect, duration: ir.Duration, once: bool = False) -> ir.Lasting:
    standing = standing_text(text, p)
    targets = tuple(sorted(names_read(*standing) & set(s.draft.targets)))
    apart = {bind.var for bind in s.draft.binds if bind.each} & {*targets}
    if not all(apart <= names_read(each) for each in standing):
        raise mismatch(p, "Part of this text is worked out for each thing apart.", "Give each sentence its duration.")
    return ir.Lasting(standing, duration, targets, once, p.text, span=p.span)


@builder
def lasting(p: Parse, s: Scope) -> ir.Effect:
    start = len(s.mentions)
    with s.drafting("effect") as draft, s.setting(subject=None, lasting=True):
        duration = s.build(p["duration"])
        return finish(p, s, draft, make_lasting(p, s, s.effect(p["text"]), duration), start)


@builder
def lasting_trigger(p: Parse, s: Scope) -> ir.Effect:
    start = len(s.mentions)
    with s.drafting("effect") as draft, s.setting(subject=None):
        duration = s.build(p["duration"]) if p.get("duration") else ir.Duration()
        if p.get("period"):
            duration = ir.Duration(p["period"].arg)
        return finish(
            p, s, draft, make_lasting(p, s, as_reaction(p, s, limit_on_uses(p, s)), duration, bool(p.arg)), start
        )


@builder
def delayed(p: Parse, s: Scope) -> ir.Effect:
    edge = p["edge"]
    if not happens_once(edge, s):
        raise NotMeantError
    when: Moment = s.build(edge["moment"])
    if when.which == "this" and edge.arg == "start":
        raise mismatch(edge, f"The start of this {when.period} is already past.", f"Write 'the next {when.period}'.")
    start = len(s.mentions)
    with s.drafting("effect") as draft, s.setting(subject=None):
        duration = ir.Duration()
        if when.which == "next":
            with s.setting(mentions=list(s.mentions)):
                duration = ir.Duration(when.period, "end", ir.ONE, period_subject(when, s), dormant=True)
            s.delay = replace(duration, edge=edge.arg, dormant=False)
        later = make_lasting(p, s, as_reaction(p, s), duration, once=True)
        return finish(p, s, draft, _ban_just_then(later, p, when) or later, start)


def _ban_just_then(later: ir.Lasting, p: Parse, when: Moment) -> ir.Lasting | None:
    """ "It can't move at the end of its next turn" forbids that one move, and starts no ban for good."""
    trigger, *others = later.text
    said = {part.phrase.category for part in (p.get("effects") or p["step"]).walk()}
    if others or not isinstance(trigger, ir.Trigger) or "duration" in said:
        return None
    *names, ban = steps(trigger.effect) or [ir.NOTHING]
    lets = {each.var: each.value for each in names if isinstance(each, ir.Let)}
    if len(lets) != len(names) or not isinstance(ban, ir.Lasting) or ban.duration != ir.Duration():
        return None
    causes = caused_by(builtin(p["edge"].arg, when.period)), caused_by(when.period)
    bans: list[ir.Standing] = []
    for each in ban.text:
        if not isinstance(each, ir.Permission):
            return None
        tags = ir.Field(ir.Var(each.pattern.var), "#tags")
        tests = (combine("and", (each.pattern.test, ir.Among(ir.Const((cause,)), tags))) for cause in causes)
        bans += (substitute(replace(each, pattern=replace(each.pattern, test=test)), lets) for test in tests)
    duration = later.duration if when.which == "next" else ir.Duration(when.period)
    return replace(later, text=tuple(bans), duration=duration, once=False)


@builder
def now_and_later(p: Parse, s: Scope) -> ir.Effect:
    if s.rest:
        message = "It is not clear whether the sentences after this one are done both times."
        raise ambiguous(p, message, "Put a colon after the time, or give them a line of their own.")
    with s.setting(running=True):
        with s.setting(mentions=list(s.mentions)):
            now = s.effect(p["effects"])
        later = delayed(p, s)
    if has_word(p, "or"):
        return ir.Modes((now, later), ir.ONE, ir.ONE, chooser(s), ("now", p["edge"].text))
    return sequence([now, later])


@builder
def until_then(p: Parse, s: Scope) -> ir.Duration:
    if s.delay is None:
        raise mismatch(
            p, "No later time has been mentioned for 'then' to mean.", "Name it, as in 'until your next turn'."
        )
    return s.delay


@builder
def delayed_by(p: Parse, s: Scope) -> ir.Effect:
    start, period = len(s.mentions), p["period"].arg
    with s.drafting("effect") as draft, s.setting(subject=None):
        duration = ir.Duration(period, "end", s.value(p["amount"]), dormant=True)
        pattern = ir.Pattern(frozenset({builtin("start", period)}), s.fresh(), ir.TRUE)
        with s.setting(mentions=list(s.mentions)):
            later = ir.Trigger(pattern, consequence(p, s), span=p.span)
        return finish(p, s, draft, make_lasting(p, s, later, duration, once=True), start)


@builder
def duration(p: Parse, s: Scope) -> ir.Duration:
    when: Moment = s.build(p["moment"])
    is_next = when.which == "next"
    every = when.which == "each" and not when.whose
    if every or (p.arg == "during" and when.which not in ("this", "next")):
        raise NotMeantError
    if p.arg == "start" and not is_next and (when.which == "this" or not has_word(p, "of", "starts", "begins")):
        raise NotMeantError
    subject = period_subject(when, s)
    if p.arg == "start":
        return ir.Duration(when.period, "start", ir.ONE, subject)
    return ir.Duration(when.period, "end", ir.Const(int(is_next)), subject, dormant=is_next and p.arg == "during")


@builder
def duration_this(p: Parse, s: Scope) -> ir.Duration:
    return ir.Duration(p["period"].arg)


@builder
def duration_next(p: Parse, s: Scope) -> ir.Duration:
    return ir.Duration(p["period"].arg, "end", ir.ONE, dormant=True)


@builder
def duration_for(p: Parse, s: Scope) -> ir.Duration:
    period = p["period"].arg
    if not has_word(p, "next"):
        message = f"'{p.text}' does not say whether this {period} is one of them."
        raise ambiguous(p, message, f"Write 'for the next N {period}s', which is the rest of this one and N more.")
    return ir.Duration(period, "end", s.value(p["amount"]))


@builder
def duration_until(p: Parse, s: Scope) -> ir.Duration:
    if p["condition"].inner().phrase.builder == "game_over":
        raise NotMeantError
    with s.setting(mentions=list(s.mentions)):
        return ir.Duration(until=s.test(p["condition"]))


@builder
def duration_forever(p: Parse, s: Scope) -> ir.Duration:
    return ir.Duration()


@builder
def duration_event(p: Parse, s: Scope) -> ir.Duration:
    if p["happening"].phrase.builder == "edge_happens":
        raise NotMeantError
    with s.setting(mentions=list(s.mentions)):
        sketch: Sketch = s.build(p["happening"])
    if sketch.mood == "would":
        raise NotMeantError
    return ir.Duration(ending=ir.Trigger(sketch.pattern(), ir.Dispel(ir.Var("#effect")), span=p.span))


@builder
def nth_edge(p: Parse, s: Scope) -> ir.Effect:
    pattern = ir.Pattern(frozenset({builtin(p.arg, p["period"].arg)}), s.fresh(), ir.TRUE, span=p.span)
    with s.setting(names=dict(s.names), mentions=list(s.mentions)):
        return ir.Trigger(pattern, consequence(p, s), ir.Limit("nth", int(p["ordinal"].arg), "game"))
