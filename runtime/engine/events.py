"""Raise a batch of events: permit, replace, commit, announce. A stage that no text is live for has nothing to do."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice, product
from math import inf
from operator import attrgetter
from typing import Any

from ...compiler.core.nodes import Expr, Propose
from ...compiler.core.points import EMPTY_DEED
from ...compiler.model.builtins import ARRIVING, FACINGS, MOVE, REDIRECTED, WORD, builtin
from ...compiler.model.program import NUMBER, SQUARE
from .calls import calling, refusal, tell_refusal
from .clashes import is_any_order, next_member
from .commits import committing
from .decisions import Items, StoppedError
from .driver import leave, stages
from .headings import with_space_left
from .moving import NEW, as_move, move
from .notes import as_it_went
from .records import GONE, Context, Env, Event, Live, make
from .replacing import end_replacement, screen, start_replacement
from .rules import Verb
from .source import Source
from .state import Frame, State
from .texts import is_heard
from .triggers import announce, listeners, newest
from .values import read
from .wording import event_text

MOST_THINGS = 5000
_MOVED_APART = FACINGS | {NEW}
_PERMIT, _COMMIT = 1, 4
_OP = attrgetter("routine.op")


def raising(source: Source, events: Expr) -> str:
    """The Python that raises `events`. Where their verb is known, it holds only the tests that this can come to."""
    split = source.call(raise_events, "state", "frame", "events")
    if not isinstance(events, Propose) or events.held:
        return split
    verb = source.rules.verbs[events.routine]
    if verb.is_reworded or verb.sort == "action":
        return split
    are_single = " and ".join(f"len(events[0][1][{at}]) == 1" for at in verb.singles)
    return f"({_one(source, verb)} if {are_single} else {split})" if are_single else _one(source, verb)


def _one(source: Source, verb: Verb) -> str:
    """For one event, and gives whether a frame was pushed. It goes through the stages only if some text could tell."""
    staged = source.call(_begin, "state", "frame", "events")
    if commit := verb.made[committing]:
        alone = f"not {source.call(commit, 'state', 'events[0]')}"
    elif verb.sort == "builtin":
        return staged
    else:
        path = "()" if verb.sort in ("action", "period") else source.call(_stamp, "state", "frame")
        alone = source.call(verb.made[calling], "state", "events[0]", "frame.context", path, "True")
    is_staged = "frame.context.gathers"
    if verb.is_spoken_of:
        is_staged += f" or {source.call(is_heard, 'state', source.constant(verb), 'events[0]')}"
    return f"({staged} if {is_staged} else {alone})" if verb.is_staged else alone


def _raising_one(source: Source, verb: Verb) -> Any:
    return source.function(f"return {_one(source, verb)}", takes="state, frame, events")


def raise_events(state: State, frame: Frame, events: Items, is_legal: bool = False) -> Any:
    """An event may have several things in a slot. It is split into one for each only as far as some text could tell."""
    verb = state.rules.verbs[events[0][0]]
    is_single = len(events) == 1 and not verb.is_reworded
    for at in verb.singles:
        is_single = is_single and len(events[0][1][at]) == 1
    if not is_single:
        if not (events := _split(state, events)):
            return False
        verb = state.rules.verbs[events[0].routine]
        if verb.sort not in ("action", "period") and events[1:]:
            return _begin(state, frame, events)
        events = events[:1]
    if not is_legal and verb.sort == "action" and not _is_legal(state, events[0], frame.context):
        return False
    return verb.made[_raising_one](state, frame, events)


def _stamp(state: State, frame: Frame) -> tuple[float, ...]:
    path = frame.context.path
    return (*path, frame.pc) if path else newest(state) if state.waiting else (1,)


def _begin(state: State, frame: Frame, events: Items) -> bool:
    stamp, batch = _stamp(state, frame), _batch(state, events, bool(frame.context.gathers))
    return state.push(_BATCH, {"events": batch, "stamp": stamp, "screened": 0}, frame.context)


def _is_legal(state: State, action: Event, context: Context) -> bool:
    if error := refusal(state, action):
        if context.strict:
            raise error
        text = tell_refusal(state, event_text(state, action), error)
        if context.insist:
            raise StoppedError("illegal", text.rstrip("."), error.span)
    return error is None


def _split(state: State, events: Items) -> Items:
    return tuple([each for event in events for each in _members(state, event)])


def _members(state: State, event: Event) -> list[Event]:
    """One event for each thing in a slot, in terms of the event that a procedure is another way to say."""
    routine, rules = event.routine, state.rules
    if routine.op in ("move", "create") or (routine.op == "shuffle" and len(event.args[0]) == 1):
        return [event]
    slots = zip(routine.roles, event.args, strict=True)
    choices = [[value] if role.group or role.type in (WORD, NUMBER) else zip(value) for role, value in slots]
    members = [event._replace(args=args) for args in product(*choices)]
    if node := rules.book.alias(routine):
        verb, alias = rules.verbs[routine], rules.values[node]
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


def _created(state: State, events: Items) -> list[Event]:
    """New things are given their names, and come into the game by a move."""
    members, types, move = [], state.types.copy(), state.rules.program.routines[MOVE]
    for event in events:
        if event.routine.op != "create":
            members.append(event)
            continue
        (kinds, count, places, end), rest = event.args, (event.tags | {NEW}, event.source, event.owner, 0, *event[6:])
        if len(types) + len(kinds) * count > MOST_THINGS:
            raise StoppedError("budget", f"there would be more than {MOST_THINGS} things", event.span)
        for kind, to in product(kinds, [*zip(places)] or [()]) if count else ():
            types.update(dict.fromkeys(names := state.new_names(kind, count, types), kind))
            members.append(make(Event, (move, (names, to, (), end), *rest)))
    if made := dict(islice(types.items(), len(state.types), None)):
        state.add_all(made, are_unnamed=True)
        state.where.update(dict.fromkeys(made, GONE))
    return members


def _batch(state: State, events: Items, is_gathered: bool) -> Items:
    members = _created(state, events) if "create" in map(_OP, events) else events
    batch: list[Event] = []
    for event in members:
        if event.routine.op == "move" and (is_gathered or is_heard(state, state.rules.verbs[event.routine], event)):
            for thing in event.args[0]:
                batch.append(as_move(state, event.with_arg(0, (thing,))))
        else:
            batch.append(with_space_left(state, event) if event.routine.topic == SQUARE else event)
    if len(batch) < 2:
        return tuple(batch)
    # A zone that several things are shuffled into is shuffled once, after them all.
    shuffles = {event.args: event for event in batch if event.routine.op == "shuffle"}
    return (*[event for event in batch if event.routine.op != "shuffle"], *shuffles.values())


def _listen(state: State, frame: Frame) -> None:
    """To hear a batch, a trigger must have been live before it."""
    env, may_remove, has_body = frame.env, False, False
    events = env["events"]
    for event in events:
        may_remove = may_remove or state.rules.verbs[event.routine].may_remove
        has_body = has_body or event.routine.sort != "builtin"
    env["hearing"], env["before"] = listeners(state, "after", events), state.snapshot() if may_remove else None
    env["seats"], env["due"], env["counting"] = (), None, None
    env["is_moment"] = has_body and len(events) > 1 and not state.moment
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


def _uncancelled(events: Items) -> Items:
    return tuple([at for at, event in enumerate(events) if not event.cancelled])


def _ready(events: Items, due: Items) -> list[int]:
    """The gain of a transfer follows its loss, and is cut by as much as that fell short."""
    return [at for at in due if not (ARRIVING in events[at].tags and at - 1 in due)]


def _commit(state: State, frame: Frame) -> bool | None:
    env = frame.env
    events = env["events"]
    if env["counting"] is not None:
        _count_moved(state, frame)
    if env["due"] is None:
        open_ = _uncancelled(events)
        env["is_plain"] = len(open_) < 2 or is_any_order(state, [*map(events.__getitem__, open_)])
        env["due"] = open_
    if not (due := env["due"]):
        return None
    at = due[0] if env["is_plain"] else next_member(state, events, _ready(events, due))
    event, done = events[at], (at,)
    verb, context = state.rules.verbs[event.routine], frame.context
    if ARRIVING in event.tags and REDIRECTED not in event.tags:
        left = events[at - 1].amount
        event = event.with_arg(1, max(0, event.args[1] - max(0, event.attempted - left)))._replace(attempted=left)
    if event.routine.op == "move":
        done = _move_together(state, frame, event)
    elif event.routine.sort == "builtin":
        env["events"] = (*events[:at], verb.made[committing](state, event), *events[at + 1 :])
    else:
        if verb.counts_things and (env["hearing"] or verb.log or context.gathers):
            env["counting"], context = at, context._replace(gathers=("gathered", len(state.stack)))
        verb.made[calling](state, event, context, env["stamp"], False)
    env["due"] = due[1:] if done == due[:1] else tuple(sorted(set(due).difference(done)))
    if env["due"] or env["counting"] is not None:
        frame.pc = _COMMIT
    return state.stack[-1] is not frame or None


def _move_together(state: State, frame: Frame, first: Event) -> Items:
    """Things that go to the same end of the same zone go at once."""
    env, events, members = frame.env, [*frame.env["events"]], {}
    is_told, verb = env["hearing"] or frame.context.gathers, state.rules.verbs[first.routine]
    things: dict[str, None] = {}
    for at in env["due"]:
        event = events[at]
        is_like = event.routine is first.routine and event.args[1::2] == first.args[1::2] and event.held == first.held
        if is_like and event.tags & _MOVED_APART == first.tags & _MOVED_APART:
            is_read = len(event.args[0]) == 1 and (is_told or is_heard(state, verb, event))
            members[at] = as_move(state, event) if is_read else event
            things.update(dict.fromkeys(event.args[0]))
    moved = move(state, first.with_arg(0, tuple(things)), env["before"]).args[0]
    stayed = things.keys() - moved if len(moved) < len(things) else ()
    for at, member in members.items():
        events[at] = member._replace(cancelled=True) if member.args[0][0] in stayed else member
    env["events"] = tuple(events)
    return tuple(members)


def _count_moved(state: State, frame: Frame) -> None:
    """How many cards "draws N cards" came to is how many its body moved."""
    env, key = frame.env, ("gathered", len(state.stack))
    inner, at = state.memory.get(key, ()), env["counting"]
    # To stock a pile before taking from it is not to move those things.
    taken = {each.args[2]: n for n, each in enumerate(inner) if each.routine.op == "move" and each.args[2]}
    inner = [each for n, each in enumerate(inner) if each.routine.op != "move" or taken.get(each.args[1], -1) <= n]
    moved = len({each.args[0] for each in inner if each.routine.op == "move"})
    if moved < (event := env["events"][at]).amount:
        env["short"] = (*env.get("short", ()), (at, event.with_arg(event.routine.amount, moved)))
    state.forget(key)
    gather(state, frame.context.gathers, inner)
    env["counting"] = None


def gather(state: State, key: Any, events: Sequence[Event]) -> None:
    if key and events:
        state.remember(key, (*state.memory.get(key, ()), *events))


def _arrivals(state: State, hearing: Items, events: Sequence[Event]) -> tuple[Items, list[Live]]:
    """A thing that the batch moves, or gives a status to, hears about itself, and has the holder that it has now."""
    own = [event for event in events if event.routine.op in ("move", "become") and not event.cancelled]
    arrived = {event.args[0] for event in own}
    now = {live.identity: live for live in listeners(state, "after", own) if live.bearer in arrived}
    left = {event.args[0] for event in own if "#out of play" in event.tags}
    hearing = tuple(now.get(x.identity, x) if x.text.home != "play" and x.bearer not in left else x for x in hearing)
    known = {live.identity for live in hearing}
    return hearing, [live for identity, live in now.items() if identity not in known]


def _with_shortfalls(state: State, env: Env) -> tuple[Items, Items]:
    """The events as text hears of them, and as they happened."""
    short = dict(env["short"])
    happened = tuple(short.get(at, event) for at, event in enumerate(env["events"]))
    is_heard_of = env["hearing"] or any(state.rules.verbs[each.routine].log for each in short.values())
    return happened if is_heard_of and state.reading(EMPTY_DEED, happened[0].span) else env["events"], happened


def _announce(state: State, frame: Frame) -> bool:
    env, context, told = frame.env, frame.context, []
    events, happened = _with_shortfalls(state, env) if "short" in env else (env["events"], env["events"])
    if state.memory and events and events[0].routine.sort == "action":
        events = happened = tuple(as_it_went(state, each) for each in events)
    for event in events:
        verb = state.rules.verbs[event.routine]
        if (verb.log or "after" in verb.topics) and event.routine.sort != "procedure":
            told.append(event.record())
    if told:
        hearing, arrived = _arrivals(state, env["hearing"], told)
        is_logged = told[0].routine.sort != "action"
        if hearing or arrived or any(state.rules.verbs[each.routine].log for each in told):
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


_BATCH = stages(_listen, screen, _replace, _replaced, _commit, _announce)
