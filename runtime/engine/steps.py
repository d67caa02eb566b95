"""What the steps of statements do, where that is more than a line."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from ...compiler.core import nodes as c
from ...compiler.core.footprints import interfere
from ...compiler.core.points import REORDERING, REPLACED
from ...dsl.diagnostics import Span
from . import lasting
from .calls import aim, resolve
from .decisions import Items, RefusedError, StoppedError, UndecidedError
from .events import gather, raise_events
from .ordering import pick_first, players_choose
from .records import Context, Env, Event, make
from .rules import Value
from .state import DONE, Done, Frame, State
from .wording import names, sentence, worded


def _matters(state: State, node: c.Each) -> bool:
    if node.order in ("contested", "random") or not state.session.prune:
        return True
    rules = state.rules
    footprint = rules.once(node, lambda: rules.footprints.of_node(node.body, node.var))
    key = footprint, footprint, False, state.session.keeps_odds
    return rules.once(key, lambda: interfere(*key))


def take_next(state: State, frame: Frame, node: c.Each, left: str) -> bool:
    env, values, at = frame.env, state.rules.values, 0
    things = env[left]
    if node.order != "listed" and things[1:]:
        ranks = [values[node.rank](state, {**env, node.var: (thing,)}) for thing in things] if node.rank else []
        first = min(ranks, default=None)
        rivals = [at for at, each in enumerate(ranks) if each == first] if node.rank else range(len(things))
        deciders = values[node.chooser](state, env) if node.chooser else players_choose(state)
        if node.order == "turn":
            rivals = [rivals[0] if rivals[0] and state.reading(REORDERING, node.span) else 0]
        rivals = rivals if rivals[1:] and _matters(state, node) else rivals[:1]
        luck = {"is_random": True} if node.order == "random" else {}
        at = pick_first(state, rivals, lambda at: names(state, things[at : at + 1]), node.span, deciders, **luck)
    env[node.var], env[left] = things[at : at + 1], things[:at] + things[at + 1 :]
    return True


def act(state: State, frame: Frame, actions: Items, span: Span) -> Any:
    """Take an action that is known to be legal."""
    return raise_events(state, frame, (make(Event, (*actions[0][:11], span, 0, False)),), is_legal=True)


def open_result(state: State, frame: Frame) -> None:
    key = "gathered", len(state.stack), len(frame.outer)
    frame.outer += (frame.context,)
    frame.context = frame.context._replace(gathers=key)
    state.forget(key)


def close_result(state: State, frame: Frame, var: str) -> None:
    key: Any = frame.context.gathers
    frame.context, frame.outer = frame.outer[-1], frame.outer[:-1]
    frame.env[var] = found = state.memory.get(key, ())
    state.forget(key)
    gather(state, frame.context.gathers, found)


def call(state: State, frame: Frame, node: c.Call, target: Any, env: Env) -> bool:
    if node.sort in ("text", "aim"):
        return (resolve if node.sort == "text" else aim)(state, frame, target, env["you"])
    if node.sort == "cost":
        bearer, part, kept = target[0]
        return state.push(
            state.rules.codes["cost", part], {**dict(kept or ()), **env, "this": (bearer,)}, frame.context
        )
    outer, code = frame.context, state.rules.codes[target]
    # The edge of a period is never cut short.
    code.exits, env["#span"] = [0], node.span if node.span.file else frame.env.get("#span")
    return state.push(code, env, Context(hold=outer.hold, chain=outer.chain, given=outer.given))


def end_try(state: State, frame: Frame, node: c.Try) -> Done | None:
    """A trial run is done when it has made the payment that is its goal."""
    if state.goal and state.goal == (len(state.stack), len(frame.outer)):
        return DONE
    if node.done:
        key: Any = frame.context.attempt
        if thwarted := state.memory and state.memory.get(key):
            # What was prevented outright was not done. As a cost, it may still count as paid.
            is_undone = node.mode == "whole" and any(each.cancelled and not each.is_replaced for each in thwarted)
            frame.env[node.done] = not (is_undone or state.reading(REPLACED, thwarted[0].span))
            state.forget(key)
        else:
            frame.env[node.done] = True
    frame.context, frame.outer = frame.outer[-1], frame.outer[:-1]
    return None


def install(state: State, frame: Frame, node: c.Install, installing: Value) -> None:
    lasting.begin(state, made := installing(state, frame.env))
    state.fire(state.rules.block_at(node.span))
    if state.is_told:
        on = f" on {names(state, made.targets)}" if made.targets else ""
        state.say(sentence(f"the effect '{made.lasting.about}' begins{on}"), node.span)


def note(state: State, frame: Frame, node: c.Note) -> None:
    # Reading for the trace must not bear on the run.
    twin, env, values = state.apart(), frame.env.copy(), state.rules.values
    twin.stack, twin.fired, twin.session = state.stack, {}, state.session.aside()
    with suppress(UndecidedError, StoppedError, RefusedError):
        if values[node.when or c.TRUE](twin, env) and state.observer:
            text = worded(twin, node.text, [values[each](twin, env) for each in node.operands])
            span = node.span if node.span.file else env.get("#span") or node.span
            if state.is_told:
                state.say(sentence(text), span, node.sort)
            if node.sort == "stuck":
                state.observer.stuck(state, text, span)
