"""Raise a batch of events: permit, replace, commit, announce. A stage that no text is live for has nothing to do."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import product
from math import inf

from ...compiler.core.points import EMPTY_DEED
from ...compiler.model.builtins import ARRIVING, MOVE, REDIRECTED, WORD, builtin
from ...compiler.model.program import NUMBER
from .calls import call, refusal, tell_refusal
from .clashes import is_any_order, next_member
from .commits import COMMITS
from .decisions import Items, StoppedError
from .driver import leave
from .moving import NEW, as_move, move
from .records import GONE, Event, Live
from .replacing import end_replacement, screen, start_replacement
from .rules import Code
from .state import Frame, State
from .texts import is_heard
from .triggers import announce, listeners, newest
from .values import read
from .wording import event_text

MOST_THINGS = 5000
_PERMIT, _COMMIT = 1, 4


def raise_events(state: State, frame: Frame, events: Items, is_legal: bool = False) -> bool | None:
    """An event may have several things in a slot. It is split into one for each only as far as some text could tell."""
    if not events:
        return None
    context, event = frame.context, events[0]
    routine = event.routine
    verb = state.rules.verbs[routine]
    if routine.op != "move" and (len(events) > 1 or not verb.is_single(event.args)):
        events = tuple([each for event in events for each in _members(state, event)])
        if not events:
            return None
        event, routine, verb = events[0], events[0].routine, state.rules.verbs[events[0].routine]
    if routine.sort == "action" and not is_legal and (error := refusal(state, event)):
        if context.strict:
            raise error
        text = tell_refusal(state, event_text(state, event), error)
        if context.insist:
            raise StoppedError("illegal", text.rstrip("."), error.span)
        return None
    stamp = (*context.path, frame.pc) if context.path else newest(state) if state.waiting else (1,)
    if routine.sort in ("action", "period"):
        events = events[:1]
    if len(events) == 1:
        is_watched = context.gathers or ((verb.topics or verb.log) and is_heard(state, verb, event))
        if routine.sort in ("period", "procedure") or (not is_watched and routine.sort != "builtin"):
            return call(state, verb, event, context, stamp, is_alone=True)
        if not is_watched and routine.op != "create":
            COMMITS[routine.op](state, event)
            return None
    return state.push(
        _BATCH, {"events": _batch(state, events, bool(context.gathers)), "stamp": stamp, "screened": 0}, context
    )


def _members(state: State, event: Event) -> list[Event]:
    """One event for each thing in a slot, in terms of the event that a procedure is another way to say."""
    routine, rules = event.routine, state.rules
    if routine.op in ("move", "create"):
        return [event]
    slots = zip(routine.roles, event.args, strict=True)
    choices = [[value] if role.group or role.type in (WORD, NUMBER) else zip(value) for role, value in slots]
    members = [event._replace(args=args) for args in product(*choices)]
    if alias := (verb := rules.verbs[routine]).alias:
        state.fire(routine.block if members else None)
        meant = [
            x
            for each in members
            for x in alias(state, {"you": event.you, **dict(zip(verb.roles, each.args, strict=True))})
        ]
        origin = (
            {}
            if routine.alias and routine.alias.source and routine.subject is None
            else {"source": event.source, "owner": event.owner}
        )
        return [
            x
            for each in meant
            for x in _members(state, each._replace(tags=each.tags | event.tags, span=event.span, **origin))
        ]
    if routine.op == "set" and rules.cells[routine.topic].sort == "counter":
        changes = ((each, each.args[1] - read(state, each.args[0][0], routine.topic)) for each in members)
        named = rules.program.routines
        return [
            x._replace(
                routine=named[builtin("gain" if by > 0 else "lose", routine.topic)],
                args=(x.args[0], abs(by)),
                attempted=abs(by),
            )
            for x, by in changes
            if by
        ]
    return members


def _created(state: State, event: Event) -> list[Event]:
    """New things are given their names, and come into the game by a move."""
    (kinds, count, places, end), moves = event.args, []
    if len(state.types) + len(kinds) * count > MOST_THINGS:
        raise StoppedError("budget", f"there would be more than {MOST_THINGS} things", event.span)
    for kind, to in product(kinds, [*zip(places)] or [()]) if count else ():
        state.add(names := state.new_names(kind, count), kind, are_unnamed=True)
        state.where.update(dict.fromkeys(names, GONE))
        moves.append(
            event._replace(
                routine=state.rules.program.routines[MOVE],
                args=(names, to, (), end),
                tags=event.tags | {NEW},
                attempted=0,
            )
        )
    return moves


def _batch(state: State, events: Items, is_gathered: bool) -> Items:
    members = (
        [each for event in events for each in _members(state, event)] if events[0].routine.op == "move" else events
    )
    batch: list[Event] = []
    for event in (x for each in members for x in (_created(state, each) if each.routine.op == "create" else (each,))):
        is_split = event.routine.op == "move" and (
            is_gathered or is_heard(state, state.rules.verbs[event.routine], event)
        )
        batch += [as_move(state, event.with_arg(0, (thing,))) for thing in event.args[0]] if is_split else (event,)
    if len(batch) < 2:
        return tuple(batch)
    # A zone that several things are shuffled into is shuffled once, after them all.
    shuffles = {event.args: event for event in batch if event.routine.op == "shuffle"}
    return (*(event for event in batch if event.routine.op != "shuffle"), *shuffles.values())


def _listen(state: State, frame: Frame) -> None:
    """To hear a batch, a trigger must have been live before it."""
    env, verbs = frame.env, state.rules.verbs
    events = env["events"]
    hearing = listeners(state, "after", events)
    may_remove = any([verbs[each.routine].may_remove for each in events])
    env.update(hearing=hearing, before=state.snapshot() if may_remove else None, seats=(), due=None, counting=None)
    env["is_moment"] = not state.moment and len(events) > 1 and any(each.routine.sort != "builtin" for each in events)
    if env["is_moment"]:
        state.moment = env["before"] or state.snapshot()


def _replace(state: State, frame: Frame) -> bool | None:
    if start_replacement(state, frame):
        return True
    frame.pc = _COMMIT
    return None


def _replaced(state: State, frame: Frame) -> None:
    end_replacement(state, frame)
    frame.pc = _PERMIT


def _commit(state: State, frame: Frame) -> bool | None:
    env = frame.env
    events = env["events"]
    if env["counting"] is not None:
        events = _count_moved(state, frame)
    if env["due"] is None:
        due = [at for at, event in enumerate(events) if not event.cancelled]
        env["is_plain"] = len(due) < 2 or is_any_order(state, [events[at] for at in due])
        env["due"] = tuple(due)
    if not (due := env["due"]):
        return None
    # The gain of a transfer follows its loss, and is cut by as much as that fell short.
    ready = (at for at in due if not (ARRIVING in events[at].tags and at - 1 in due))
    at = next(ready) if env["is_plain"] else next_member(state, events, [*ready])
    event, done = events[at], (at,)
    if ARRIVING in event.tags and REDIRECTED not in event.tags:
        left = events[at - 1].amount
        event = event.with_arg(1, max(0, event.args[1] - max(0, event.attempted - left)))._replace(attempted=left)
    if event.routine.op == "move":
        done = _move_together(state, frame, event)
    elif event.routine.sort == "builtin":
        env["events"] = (*events[:at], COMMITS[event.routine.op](state, event), *events[at + 1 :])
    else:
        verb, context = state.rules.verbs[event.routine], frame.context
        if verb.counts_things and (env["hearing"] or verb.log or context.gathers):
            env["counting"], context = at, context._replace(gathers=("gathered", len(state.stack)))
        call(state, verb, event, context, env["stamp"])
    env["due"] = due[1:] if done == due[:1] else tuple(sorted(set(due).difference(done)))
    if env["due"] or env["counting"] is not None:
        frame.pc = _COMMIT
    return True


def _move_together(state: State, frame: Frame, first: Event) -> Items:
    """Things that go to the same end of the same zone go at once."""
    env, events = frame.env, [*frame.env["events"]]
    seats = [
        at for at in env["due"] if events[at].routine is first.routine and events[at].args[1::2] == first.args[1::2]
    ]
    seats = [at for at in seats if (NEW in events[at].tags) == (NEW in first.tags) and events[at].held == first.held]
    is_told = (
        env["hearing"]
        or frame.context.gathers
        or state.rules.verbs[first.routine].topics
        or state.rules.verbs[first.routine].log
    )
    members = [as_move(state, events[at]) if is_told and len(events[at].args[0]) == 1 else events[at] for at in seats]
    things = tuple(dict.fromkeys([thing for each in members for thing in each.args[0]]))
    moved = move(state, first.with_arg(0, things), env["before"]).args[0]
    stayed = set(things).difference(moved)
    for at, member in zip(seats, members, strict=True):
        events[at] = member._replace(cancelled=True) if member.args[0][0] in stayed else member
    env["events"] = tuple(events)
    return tuple(seats)


def _count_moved(state: State, frame: Frame) -> Items:
    """How many cards "draws N cards" came to is how many its body moved."""
    env, key = frame.env, ("gathered", len(state.stack))
    inner, at = state.memory.get(key, ()), env["counting"]
    moved = len({each.args[0] for each in inner if each.routine.op == "move"})
    if moved < (event := env["events"][at]).amount:
        env["short"] = (*env.get("short", ()), (at, event.with_arg(event.routine.amount, moved)))
    state.forget(key)
    gather(state, frame.context.gathers, inner)
    env["counting"] = None
    return env["events"]  # type: ignore[no-any-return]


def gather(state: State, key: Hashable, events: Sequence[Event]) -> None:
    if key and events:
        state.remember(key, (*state.memory.get(key, ()), *events))  # type: ignore[arg-type]


def _arrivals(state: State, hearing: Items, events: Sequence[Event]) -> tuple[Items, list[Live]]:
    """A thing that the batch moves, or gives a status to, hears about itself, and has the holder that it has now."""
    own = [event for event in events if event.routine.op in ("move", "become") and not event.cancelled]
    arrived = {event.args[0] for event in own}
    now = {live.identity: live for live in listeners(state, "after", own) if live.bearer in arrived}
    left = {event.args[0] for event in own if "#out of play" in event.tags}
    hearing = tuple(now.get(x.identity, x) if x.text.home != "play" and x.bearer not in left else x for x in hearing)
    known = {live.identity for live in hearing}
    return hearing, [live for identity, live in now.items() if identity not in known]


def _announce(state: State, frame: Frame) -> bool:
    env, context, verbs = frame.env, frame.context, state.rules.verbs
    events = happened = env["events"]
    if short := dict(env.get("short", ())):
        happened = [short.get(at, event) for at, event in enumerate(events)]
        is_heard_of = env["hearing"] or any(verbs[each.routine].log for each in short.values())
        events = happened if is_heard_of and state.reading(EMPTY_DEED, events[0].span) else events
    told = [x.record() for x in events if (verb := verbs[x.routine]).log or ("after", x.routine.name) in verb.topics]
    if told := [event for event in told if event.routine.sort != "procedure"]:
        hearing, arrived = _arrivals(state, env["hearing"], told)
        is_logged = told[0].routine.sort != "action"
        announce(state, told, hearing, (*env["stamp"], inf), context, env["before"], arrived, is_logged)
    if context.gathers:
        gather(state, context.gathers, [event.record() for event in happened if not event.cancelled])
    if context.attempt and context.strict:
        thwarted = [
            x for x in events if x.applied != context.applied and (x.cancelled or (x.attempted and not x.amount))
        ]
        gather(state, context.attempt, thwarted)
    if env["is_moment"]:
        state.moment = None
    return leave(state, frame)


_BATCH = Code([_listen, screen, _replace, _replaced, _commit, _announce])
