"""What each period has seen: its log of events, and how often limited text has been used in it."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Hashable, Iterable
from itertools import count
from typing import Any

from ...compiler.core.nodes import Limit
from ...compiler.core.points import BETWEEN
from ...compiler.core.primitives import IN_PLAY, INSTALLED, OWNER, WHERE
from ...dsl.diagnostics import NOWHERE, Span
from .decisions import Items
from .records import Event, Live, Snapshot
from .rules import TIME
from .state import State
from .texts import is_enough

# Counts are kept by the depth of their period, which is 0 between two. These keep those of the one that has ended.
LAST, CARRIED = "last", "carried"


def this_batch(state: State) -> frozenset[Hashable]:
    """What tells the batch that is about to be logged from those that have been."""
    logs = (events for key, events in state.memory.items() if key[0] == "log")
    taken = {mark for events in logs for event in events for mark in event.applied}
    return frozenset({state.moment or next(number for number in count() if number not in taken)})


def log(state: State, event: Event, before: Snapshot | None, batch: frozenset[Hashable]) -> None:
    """It keeps as much of how things stand, or stood `before`, as text that looks back could tell."""
    verb = state.rules.verbs[event.routine]
    if verb.log is None:
        return
    cells, now, tables = verb.remembered, (before or state.snapshot()).tables, dict[str, Any]()
    if not cells.isdisjoint(state.rules.program.attributes):
        tables["values"] = {key: value for key, value in now["values"].items() if key[1] in cells}
    if any(cell in (WHERE, IN_PLAY) or cell.startswith("#zone") for cell in cells):
        tables |= {name: now[name] for name in ("where", "zones", "unsettled", "slots")}
    if OWNER in cells:
        tables["owners"] = now["owners"]
    if INSTALLED in cells:
        tables["installed"] = now["installed"]
    event = event._replace(then=Snapshot(**tables) if tables else None, applied=batch)
    for period in verb.log.periods:
        for depth in range(1, state.depth(period) + 1) or (0,):
            key = "log", period, depth, event.routine.name
            events = state.memory.get(key, ())
            # Where nothing reads the order, a fixed one lets runs that differ only in it meet again.
            at = len(events) if verb.log.is_ordered else bisect(events, str(event.args), key=lambda x: str(x.args))
            state.remember(key, (*events[:at], event, *events[at:]))
    state.changed |= TIME


def _so_far(state: State, sort: str, period: str, what: Any, nothing: Any, span: Span) -> Any:
    depth = state.depth(period)
    found, carried = (state.memory.get((sort, period, when, what), nothing) for when in (depth, CARRIED))
    return carried + found if carried and not depth and state.reading(BETWEEN, span) else found


def recall(
    state: State, routines: Iterable[str], period: str, whose: Items | None, span: Span = NOWHERE
) -> list[Event]:
    """The events of the running period; or with `whose`, of the last one, or of that subject's last one."""
    if whose is None:
        return [event for routine in routines for event in _so_far(state, "log", period, routine, (), span)]
    return [event for routine in routines for event in state.memory.get(("log", period, (LAST, whose), routine), ())]


def end_count(state: State, period: str, depth: int, subject: Items | None) -> None:
    """At a period's end, with its `subject`; or at a start, of the time before it."""
    if not any(key[1:2] == (period,) for key in state.memory):
        return
    lasts = {(LAST, ()), (LAST, subject)} if subject is not None and period in state.rules.book.recalled else set()
    ended = {key: value for key, value in state.memory.items() if key[1:3] == (period, depth)}
    state.forget(*ended, *(key for key in state.memory if key[1:2] == (period,) and key[2] in (CARRIED, *lasts)))
    for (sort, _, _, what), value in ended.items():
        for when in (*[CARRIED] * (depth == 1 and has_turns(state, period)), *(lasts if sort == "log" else ())):
            state.remember((sort, period, when, what), value)


def has_turns(state: State, period: str) -> bool:
    """Whether it is one that subjects take one after another, and not an action or a stretch of the whole game."""
    program = state.rules.program
    return period in program.routines and bool(program.periods[period])


def use(state: State, live: Live, limit: Limit) -> None:
    key = "use", limit.period, state.depth(limit.period), live.identity
    state.remember(key, state.memory.get(key, 0) + 1)


def has_uses_left(state: State, live: Live) -> bool:
    if live.effect and live.effect.lasting.once and live.effect not in state.installed:
        return False
    limit: Limit | None = state.rules.ready[live.text].node.limit
    if limit is None or limit.op != "uses":
        return True
    return bool(_so_far(state, "use", limit.period, live.identity, 0, live.text.span) < limit.count)


def tally_of(state: State, live: Live, events: Items) -> Items:
    """Which count an occasion goes toward."""
    node = state.rules.ready[live.text].node
    found: Items = state.rules.values[node.limit.apart](state, {**dict(live.env), node.pattern.var: events})
    return found


def earlier(state: State, live: Live, events: Items, also: Iterable[Event] = ()) -> int:
    """How many events of the period have matched before this occasion. For a replacement, attempts count."""
    ready = state.rules.ready[live.text]
    pattern, past = ready.node.pattern, []
    for event in recall(state, sorted(pattern.routines), ready.node.limit.period, None, live.text.span):
        env = {**dict(live.env), pattern.var: (event,)}
        if is_enough(pattern, (event,), ready.node.stage == "replace") and ready.test(
            state.at(event.then) if event.then else state, env
        ):
            past.append(event)
    tally = tally_of(state, live, events)
    past = [each for each in past if tally_of(state, live, (each,)) == tally]
    times = len(past)
    if pattern.by == "subject":
        times = len({(each.applied, each.subject) for each in past})
    elif pattern.by == "batch":
        times = len({each.applied for each in past} - {frozenset({state.moment})})
    return times + sum(tally_of(state, live, (each,)) == tally for each in also)
