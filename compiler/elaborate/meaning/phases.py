"""Skipping a period, and taking an extra one."""

from __future__ import annotations

from collections.abc import Iterator

from ...english.matcher import Parse
from ...model import ir
from ...model.builtins import EXTRA, builtin, due_after
from ...model.program import TURN_ORDER, Routine, event_id
from ...model.trees import sequence
from ..references import actor, doer, noun_phrase, one
from ..references import you as who_you_are
from ..scope import Mention, NotMeantError, Scope, Subject, ambiguous, builder, mismatch
from .durations import duration, make_lasting
from .patterns import Moment, Sketch, match, moment
from .standing import can_only_stand
from .statics import Bearers, fixed_bearers


def _taken(period: Parse, s: Scope) -> Routine:
    """A period that can be taken: not an action, nor the word for any of several."""
    routine = s.program.routines.get(period.arg)
    if routine is None or routine.sort != "period" or routine.name == "game":
        members = [name for name, family in s.program.families.items() if family == period.arg]
        hint = f"Say which, as in '{members[0]}'." if members else "Declare it with 'period'."
        raise mismatch(period, f"'{period.text}' is not one period that is taken.", hint)
    return routine


@builder
def moment_within(p: Parse, s: Scope) -> Moment:
    """ "Combat on your turn"."""
    period, outer = p["period"].arg, p["outer"].arg
    if period not in s.program.families or not s.program.periods[outer] or outer in s.program.families.values():
        raise NotMeantError
    found: Moment = moment(p, s)
    return found


def _skipping(p: Parse, s: Scope, routine: Routine, whose: ir.Expr | None) -> ir.Standing:
    sketch = Sketch(s.fresh(), routines={routine.name})
    sketch.tests += [ir.Among(sketch.field("#subject"), whose)] if whose else []
    return ir.Replacement(sketch.pattern(), ir.Adjust(sketch.var, cancel=True, span=p.span), span=p.span)


def _whose(p: Parse, s: Scope, routine: Routine) -> Mention | None:
    if routine.roles:
        return actor(p, s, routine.roles[0].type)
    if p.get("ones-own") or (s.subject and s.subject.parse):
        raise mismatch(p, f"A {routine.name} is nobody's.", f"Write 'skip the next {routine.name}'.")
    return None


def _skip_once(p: Parse, s: Scope, routine: Routine, who: Mention | None) -> ir.Effect:
    whose = fixed_bearers(who, s, p).anywhere if who else None
    return make_lasting(p, s, _skipping(p, s, routine, whose), ir.Duration(), once=True)


@builder
def skip_next(p: Parse, s: Scope) -> ir.Effect:
    routine = _taken(p["period"], s)
    once = _skip_once(p, s, routine, _whose(p, s, routine))
    times = s.value(p["amount"]) if p.get("amount") else ir.ONE
    return once if times == ir.ONE else ir.Repeat(once, times)


@builder
def skip_over(p: Parse, s: Scope) -> ir.Effect:
    """ "Skip the next player"."""
    program = s.program
    turns = [each for each in program.routines.values() if each.sort == "period" and each.roles]
    turns = [each for each in turns if each.name not in program.families]
    if len(turns) != 1 or not noun_phrase(p["things"], s.fork()).type <= program.attributes[TURN_ORDER].target:
        raise NotMeantError
    doer(p, s)
    return _skip_once(p, s, turns[0], one(noun_phrase(p["things"], s), s))


@builder
def skip_now(p: Parse, s: Scope) -> ir.Effect:
    """The one that was about to be taken; or what is left of the one under way; or else the next."""
    name = p["period"].arg if p.get("period") else None
    periods = [each.name for each in s.program.routines.values() if each.sort == "period"]
    meant = {event_id(each) for each in periods if name in (None, each, s.program.families.get(each))}
    if s.replacing and s.replacing.type <= meant:
        assert isinstance(s.replacing.value, ir.Var)
        return ir.Adjust(s.replacing.value.name, cancel=True)
    if name is None or can_only_stand(p, s):
        raise NotMeantError
    if name in s.program.families.values():
        return ir.Edge(name, "end")
    routine = _taken(p["period"], s)
    who, current = _whose(p, s, routine), ir.Current(name)
    is_running = ir.Among(current, who.value) if who else ir.Compare(">=", ir.Count(current), ir.ONE)
    return ir.If(is_running, ir.Edge(name, "end", span=p.span), _skip_once(p, s, routine, who))


@builder
def skip_during(p: Parse, s: Scope) -> ir.Effect:
    routine = _taken(p["period"], s)
    who = _whose(p, s, routine)
    whose = fixed_bearers(who, s, p).anywhere if who else None
    return make_lasting(p, s, _skipping(p, s, routine, whose), duration(p, s))


@builder
def skips(p: Parse, s: Scope, bearers: Bearers) -> list[ir.Standing]:
    routine = _taken(p["period"], s)
    if not can_only_stand(p, s) or not (routine.roles or bearers.anywhere == ir.YOU):
        raise NotMeantError
    if routine.roles and not bearers.type & routine.roles[0].type:
        raise mismatch(p, f"'{bearers.word}' takes no {routine.name}.", "Name those who do.")
    return [_skipping(p, s, routine, bearers.anywhere if routine.roles else None)]


@builder
def always_skipped(p: Parse, s: Scope) -> tuple[list[ir.Standing], Bearers | None]:
    routine = _taken(p["period"], s)
    if not can_only_stand(p, s):
        raise NotMeantError
    if p.get("ones-own") and not routine.roles:
        raise mismatch(p, f"A {routine.name} is nobody's.", f"Write 'skip the {routine.name}'.")
    if routine.roles and s.you and not p.get("ones-own"):
        hint = f"Write 'skip your {routine.name}', or say who skips theirs."
        raise ambiguous(p, f"'{p.text}' could be yours, or everyone's.", hint)
    return [_skipping(p, s, routine, who_you_are(p, s).value if p.get("ones-own") else None)], None


def _extras(p: Parse | None) -> Iterator[Parse]:
    while p:
        yield p["extra-one"]
        p = p.get("extra-periods")


def _comes_after(p: Parse, s: Scope, name: str) -> str:
    said, family = p.get("after-this"), s.program.families.get(name)
    if said is None and family:
        raise ambiguous(p, f"'{p.text}' does not say when.", f"Add 'after this {family}'.")
    return str(said["period"].arg if said and said.get("period") else family or name)


@builder
def extra_period(p: Parse, s: Scope) -> ir.Effect:
    if p.get("things"):
        s.subject = Subject(p["things"], s.draft)
    extras: list[ir.Effect] = []
    for extra in _extras(p["extra-periods"]):
        routine = _taken(extra["period"], s)
        after = _comes_after(p, s, routine.name)
        # In "there is an additional ...", it is theirs whose turn it is.
        is_impersonal = p.phrase.category == "clause" and p.arg == "impersonal"
        whose = (
            ir.Current(after) if is_impersonal else actor(p, s, routine.roles[0].type).value if routine.roles else None
        )
        act = ir.Act(
            routine.name, (whose,) if whose and routine.roles else (), frozenset({EXTRA, due_after(after)}), span=p.span
        )
        once, times = ir.Batch((), (act,), s.fresh(), span=p.span), extra.get("amount")
        extras.append(
            once if times is None or s.value(times) == ir.ONE else ir.Repeat(once, s.value(times), span=p.span)
        )
    return sequence(extras)


@builder
def deed_period(p: Parse, s: Scope, sketch: Sketch) -> None:
    """Once it has been taken, what text hears of is its start."""
    routine = _taken(p["period"], s)
    if not routine.roles or (p.arg and sketch.is_past):
        raise NotMeantError
    sketch.routines.add(builtin("start", routine.name) if sketch.is_past else routine.name)
    match(sketch, sketch.field("#subject"), sketch.subject, routine.roles[0].type, s)
    sketch.tests += [ir.Among(ir.Const((EXTRA,)), sketch.field("#tags"))] if p.arg else []
