"""Actions: whether one is legal, which ones are, taking one, and buying optional parts."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import takewhile
from math import inf
from typing import Any, NamedTuple

from ..compiler import ir
from ..compiler.builtins import FREE_OF_COST
from ..compiler.program import NUMBER, Routine
from ..compiler.trees import find, steps
from ..dsl.diagnostics import Span
from . import periods
from .attributes import whole
from .decisions import Decision, RefusedError, StoppedError
from .events import propose
from .live import forbidding, is_unheard
from .machine import Machine, Value
from .narration import aliases, event_text, names, sentence, show
from .run import ALL_WAIT, TRIGGERS_WAIT, Context, Frame, Run, open_payment, refuse
from .shortcuts import is_affordable
from .state import GONE, Env, Event, Items, Period
from .triggers import announce, listeners, newest
from .zones import owner_of

_HIGHEST_NUMBER, _WIDEST_RANGE = 100, 10_000


def unmet(node: ir.Require) -> RefusedError:
    return RefusedError(f"the requirement '{node.about}' is not met", node.span)


def refusal(run: Run, event: Event, hopeful: bool = True, why: bool = True) -> RefusedError | None:
    """Why an action is illegal. Requirements that come first are simply read; anything more is tried on a copy.

    A caller that does not ask `why` may be given no reason.
    """
    machine = run.machine
    routine = machine.program.routines[event.routine]
    if routine.block:
        run.session.consulted[routine.block] = None
    if ban := forbidding(run, event):
        if run.session.blocked is not None and event.span.file:
            run.session.blocked.add((event.span, ban.ability))
        return RefusedError(f"{ban.title} says that {event_text(run, event, 'cannot')}", ban.ability.text.span)
    roles, requirements, rest, affordable = machine.once(routine, lambda: _opening(routine, machine))
    env: Env = dict(zip(roles, event.args, strict=True))
    outer, run.asking = run.asking, event.owner
    try:
        for requirement, test in requirements:
            if not test(run, env):
                return unmet(requirement)
        can_pay = not rest or (affordable(run, env) if affordable and FREE_OF_COST not in event.tags else None)
    finally:
        run.asking = outer
    if can_pay:
        return None
    if can_pay is False and not why:
        return RefusedError("", rest[0].span)
    context = Context(event.source, event.owner, chain=run.context.chain)
    return run.trial(machine.code(routine), env | {"#event": event.record(), "#span": event.span}, context, hopeful)


class _Opening(NamedTuple):
    """The requirements that an action starts with, and the rest of what comes before its body."""

    roles: list[str]
    requirements: list[tuple[ir.Require, Value]]
    rest: tuple[ir.Effect, ...]
    affordable: Callable[[Run, Env], bool | None] | None


def _opening(routine: Routine, machine: Machine) -> _Opening:
    lines = steps(routine.opening)
    first = [
        each for each in takewhile(lambda each: isinstance(each, ir.Require), lines) if isinstance(each, ir.Require)
    ]
    rest = lines[len(first) :]
    cost = rest[0].effect if len(rest) == 1 and isinstance(rest[0], ir.Payment) and not routine.lasts else ir.NOTHING
    requirements = [(each, machine.value(each.test)) for each in first]
    return _Opening([role.name for role in routine.roles], requirements, rest, is_affordable(cost, machine))


def tell_refusal(run: Run, what: str, error: RefusedError) -> str:
    text = sentence(f"'{what}' is refused: {error.reason}")
    run.fire(run.machine.block_at(error.span))
    run.say(lambda: text, error.span, "refusal")
    return text


def attempt(run: Run, frame: Frame, event: Event, result: str | None) -> None:
    error = refusal(run, event)
    if error is None:
        propose(run, frame, [event], result)
    elif frame.context.strict:
        raise error
    else:
        text = tell_refusal(run, event_text(run, event), error)
        if frame.context.insist:
            raise StoppedError("illegal", text.rstrip("."), error.span)


def open_action(run: Run, frame: Frame) -> None:
    event: Event = frame.env["#event"]
    if run.pilot:
        run.pilot.acted(run, event)
    context = frame.context
    hold = max(context.hold, TRIGGERS_WAIT) if run.machine.program.triggers_wait else context.hold
    frame.context = Context(
        context.source,
        context.owner,
        hold,
        context.path,
        chain=context.chain,
        collector=context.collector,
        cause=context.cause,
        given=context.given,
    )
    open_payment(run, frame, hold=ALL_WAIT)
    run.say(lambda: sentence(event_text(run, event)), frame.env["#span"])
    if lasts := run.machine.program.routines[event.routine].lasts:
        periods.start(run, frame, Period(lasts, event.args[0], taken=True), frame.env["#span"])


def announce_action(run: Run, frame: Frame) -> None:
    event: Event = frame.env["#event"]
    if is_unheard(run, event.routine):
        return
    age = (*frame.context.path, frame.pc) if frame.context.path else newest(run)
    announce(run, [event], listeners(run, [("trigger", event.routine)]), (*age, inf), frame.context)


def close_action(run: Run, frame: Frame) -> None:
    event: Event = frame.env["#event"]
    for bearer in frame.env.get("#bought", ()):
        run.world.memory.pop(("bought", bearer), None)
    if lasts := run.machine.program.routines[event.routine].lasts:
        periods.end(run, frame, Period(lasts, event.args[0], taken=True), frame.env["#span"])


def _arguments(run: Run, routine: Routine, chosen: Items, span: Span) -> Iterator[Items]:
    if len(chosen) == len(routine.roles):
        yield chosen
        return
    role, machine, world = routine.roles[len(chosen)], run.machine, run.world
    env = {each.name: value for each, value in zip(routine.roles, chosen, strict=False)}
    options: list[Any]
    if role.group or "#place" in role.type:
        raise StoppedError(
            "gap", f"the moves of '{routine.name}' cannot be listed, since its {role.name} is open", span
        )
    if role.type == NUMBER:
        low, high = (
            [whole(run, machine.value(end)(run, env), span) for end in role.bounds]
            if role.bounds
            else (1, _HIGHEST_NUMBER)
        )
        if high - low > _WIDEST_RANGE:
            raise StoppedError("budget", f"the number in '{routine.name}' has too many values to try them all", span)
        options = [*range(low, high + 1)]
    elif role.pool:
        options = [(thing,) for thing in machine.value(role.pool)(run, env)]
    else:
        options = [
            (thing,) for thing, kind in world.types.items() if kind in role.type and world.where.get(thing) != GONE
        ]
    for option in options:
        yield from _arguments(run, routine, (*chosen, option), span)


def action_event(run: Run, routine: Routine, args: Items, span: Span) -> Event:
    """An action as its subject takes it when told to take any action."""
    attempted = 0 if routine.amount is None else args[routine.amount]
    return Event(routine.name, args, frozenset(), args[0], (owner_of(run.world, args[0][0]),), attempted, span=span)


def _thresholds(run: Run, routine: Routine) -> list[int]:
    """Numbers past those that are tried, at which an action could turn legal."""
    written = (each.value for each in find(ir.Const, routine.opening))
    numbers = {each for each in (*written, *run.world.values.values()) if type(each) is int and each > _HIGHEST_NUMBER}
    return sorted(each + step for each in {_HIGHEST_NUMBER, _WIDEST_RANGE, *numbers} for step in (0, 1))


def conceivable_actions(run: Run, subject: str, span: Span) -> list[Event]:
    """Every action with everything that could fill its slots, legal or not."""
    found = []
    for routine in run.machine.program.routines.values():
        if routine.sort != "action" or run.world.types[subject] not in routine.roles[0].type:
            continue
        events = [action_event(run, routine, args, span) for args in _arguments(run, routine, ((subject,),), span)]
        for at, role in enumerate(routine.roles):
            beyond = (
                action_event(run, routine, event.with_arg(at, number).args, span)
                for event in events
                if event.args[at] == _HIGHEST_NUMBER
                for number in _thresholds(run, routine)
            )
            if role.type == NUMBER and not role.bounds and any(refusal(run, event) is None for event in beyond):
                raise StoppedError("gap", f"nothing limits the number in '{routine.name}'", span)
        found += events
    return found


def legal_actions(run: Run, subject: str, span: Span) -> list[Event]:
    return [event for event in conceivable_actions(run, subject, span) if not refusal(run, event, why=False)]


def take_action(run: Run, frame: Frame, subject: Items, span: Span) -> None:
    if run.pilot and subject and (move := run.pilot.move(run, subject, span)):
        propose(run, frame, [move], None)
        return
    legal = legal_actions(run, subject[0], span) if subject else []
    if not legal:
        why = f"{names(run, subject)} has no legal action"
        if frame.context.strict:
            raise refuse(run, why, span)
        run.say(lambda: sentence(why), span, "stuck")
        if run.pilot and subject:
            run.pilot.stuck(run, why, span)
        return
    options = [event_text(run, event) for event in legal]
    decision = Decision("choice", "an action", options, span, chooser=subject)
    decision.aliases = [(text.removeprefix(f"{subject[0]} "),) for text in options]
    propose(run, frame, [legal[run.decide(decision)[0]]], None)


def buy(run: Run, frame: Frame, node: ir.Buy, parts: Items, least: int, most: int, buyer: Items) -> None:
    machine = run.machine
    options = [part for part in parts if machine.parts[part.part].cost]
    if least and not options:
        raise refuse(run, "there is no option to buy", node.span)
    what = "which options to buy" + (" for free" if node.free else "")
    decision = Decision(
        "choice", what, [show(run, part) for part in options], node.span, least, most, [most] * len(options)
    )
    decision.chooser, decision.aliases = buyer, [aliases(run, part) for part in options]
    bought = [options[index] for index in run.decide(decision)]
    action = next((each for each in reversed(run.stack) if each.code.exit is not None and "#event" in each.env), None)
    for part in reversed(bought):
        key = "bought", part.bearer
        run.world.memory[key] = tuple(sorted((*run.world.memory.get(key, ()), part.part)))
        if action:
            action.env["#bought"] = tuple(sorted({*action.env.get("#bought", ()), part.bearer}))
        cost = machine.parts[part.part].cost
        if cost and not node.free:
            run.push(machine.code(cost), {"this": (part.bearer,), "you": buyer}, frame.context)
