"""The event pipeline: propose, apply "can't", apply replacements one at a time, commit, announce."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial
from math import inf
from typing import Any

from ..compiler import ir
from ..compiler.builtins import ARRIVING, LEAVING, MOVE, REDIRECTED, SHUFFLE, caused_by
from ..compiler.program import Routine
from ..compiler.summary import about_whom, interfere, moves_things
from ..compiler.trees import find
from .commits import as_move, commit
from .decisions import StoppedError
from .fields import capacity, field_of
from .history import last_known
from .live import Live, applies, copies, fits, forbidding, is_unheard
from .narration import event_text, names, sentence
from .ordering import entangled, next_ability, overlap, pick_first, players_choose, summaries_of
from .run import ALL_WAIT, Code, Context, Frame, Run, refuse
from .state import GONE, Event, Items, Number
from .triggers import announce, listeners, matches, newest, occasions, start_ability, within_limit
from .zones import contents, in_play, regroup, zone_at


def propose(run: Run, frame: Frame, events: list[Event], result: str | None) -> None:
    """Begin a batch. Its events, and those of their bodies, are added to `result` in the frame that asked."""
    world, context = run.world, frame.context
    stamp = (*context.path, frame.pc) if context.path else newest(run)
    is_alone = len(events) == 1 and not result and not context.collector
    if is_alone and _routine(run, events[0]).sort != "builtin" and is_unheard(run, events[0].routine):
        _run_body(run, events[0], context, stamp)
        return
    for at, event in enumerate(events):
        if "#create" in event.tags:
            kind = run.machine.program.kinds[event.args[0][0]]
            (name,) = world.add_unnamed(kind.id, kind.name)
            world.where[name] = GONE
            events[at] = as_move(run, event.with_arg(0, (name,)))
    if result:
        context = context._replace(collector=(len(run.stack) - 1, result))
    run.push(PIPELINE, {"events": tuple(events), "stamp": stamp, "screened": 0}, context)


def _routine(run: Run, event: Event) -> Routine:
    return run.machine.program.routines[event.routine]


def _topic(run: Run, event: Event) -> str:
    return "after" if _routine(run, event).sort == "action" else "trigger"


def _listen(run: Run, frame: Frame) -> None:
    frame.env["listeners"] = listeners(run, {(_topic(run, event), event.routine) for event in frame.env["events"]})


def _screen(run: Run, frame: Frame) -> None:
    env = frame.env
    if not any(("permission", event.routine) in run.machine.index for event in env["events"]):
        env["screened"] = len(env["events"])
        return
    events = [*env["events"]]
    bans = {at: ban for at in range(env["screened"], len(events)) if (ban := forbidding(run, events[at]))}
    for at, ban in bans.items():
        run.fire(ban.ability.block)
        if run.session.blocked is not None:
            run.session.blocked.add((events[at].span, ban.ability))
        if frame.context.strict:
            raise refuse(run, f"{ban.title} says that {event_text(run, events[at], 'cannot')}", ban.ability.text.span)
        text = sentence(f"{event_text(run, events[at], 'would')}, but {ban.title} says that it can't happen")
        run.say(partial(str, text), ban.ability.text.span)
        events[at] = events[at]._replace(cancelled=True)
    env["events"], env["screened"] = tuple(events), len(events)


def _replace(run: Run, frame: Frame) -> None:
    env, index = frame.env, run.machine.index
    found: list[tuple[int, Live]] = []
    for at, event in enumerate(env["events"]):
        if event.cancelled or ("replacement", event.routine) not in index:
            continue
        for live in copies(run, ("replacement", event.routine)):
            text = live.ability.text
            assert isinstance(text, ir.Replacement)
            bound = dict(live.env)
            if _mark(run, live, event) in event.applied or not fits(run, text.pattern, event, bound):
                continue
            others = (
                each
                for each in env["events"]
                if each is not event and any(mark[0] == live.identity for mark in each.applied)
            )
            if within_limit(run, live, event, others) and applies(run, live):
                found.append((at, live._replace(env=(*live.env, (text.pattern.var, (event,))))))
    if not found:
        return
    at, live = found[next_ability(run, [live for _, live in found], consequences=False)]
    event = env["events"][at]
    if units := _one_at_a_time(run, live, event):
        env["events"], frame.pc = (*_with(env["events"], at, units[0]), *units[1:]), 1
        return
    marked = event._replace(applied=event.applied | {_mark(run, live, event)})
    env["events"] = _with(env["events"], at, marked)
    frame.pc = 1
    run.say(lambda: sentence(f"{event_text(run, event, 'would')}, so {live.title} applies"), live.ability.text.span)
    context = live.context(run)._replace(
        hold=ALL_WAIT,
        path=(*env["stamp"], -1),
        applied=marked.applied,
        chain=frame.context.chain,
        replacing=(len(run.stack) - 1, at),
        given=frame.context.given,
    )
    # What happens instead still comes from where the event came from.
    start_ability(
        run, live, context._replace(source=event.source, owner=event.owner) if _is_instead(run, live) else context
    )


def _one_at_a_time(run: Run, live: Live, event: Event) -> list[Event]:
    """ "If you would gain a coin", when several would come at once. Nothing, if they are taken together."""
    assert isinstance(live.ability.text, ir.Replacement)
    units = occasions(run, live, event) if live.ability.text.pattern.by_unit else []
    if units[1:] and event.tags & {ARRIVING, LEAVING}:
        raise StoppedError("gap", f"the rules do not say how {live.title} changes a move of several", event.span)
    return units if units[1:] else []


def _is_instead(run: Run, live: Live) -> bool:
    return run.machine.once(
        ("instead", live.ability), lambda: any(each.instead for each in find(ir.Adjust, live.ability.text))
    )


def _mark(run: Run, live: Live, event: Event) -> tuple[Any, ...]:
    return live.identity, field_of(run, event, "#subject")


def _with(events: Items, at: int, event: Event) -> Items:
    return (*events[:at], event, *events[at + 1 :])


def replaced_event(run: Run, frame: Frame) -> Event:
    assert frame.context.replacing
    owner, at = frame.context.replacing
    event: Event = run.stack[owner].env["events"][at]
    return event


def adjust(run: Run, frame: Frame, var: str, event: Event, added: Event | None = None) -> None:
    assert frame.context.replacing
    owner, at = frame.context.replacing
    env = run.stack[owner].env
    removed = 0 if added else field_of(run, env["events"][at], "#amount") - field_of(run, event, "#amount")
    prevented = max(0, removed) + sum(each.prevented for each in frame.env.get(var, ()))
    env["events"] = _with(env["events"], at, event) + ((added,) if added else ())
    frame.env[var] = (event._replace(cancelled=False, prevented=prevented),)


def redirect(run: Run, frame: Frame, node: ir.Redirect, to: Items, share: Number | None) -> None:
    event = replaced_event(run, frame)
    routine = _routine(run, event)
    assert routine.subject is not None
    whole = None if routine.amount is None else event.args[routine.amount]
    share = whole if share is None or whole is None else min(share, whole)
    if not to or share == 0 or event.cancelled or run.world.types[to[0]] not in routine.roles[routine.subject].type:
        return
    sent = event.with_arg(routine.subject, to[:1])._replace(tags=event.tags | {REDIRECTED}, span=node.span)
    left = event._replace(cancelled=share == whole)
    if routine.amount is not None and share is not None:
        sent = sent.with_arg(routine.amount, share)._replace(attempted=share)
        left = left.with_arg(routine.amount, event.args[routine.amount] - share)
    run.say(
        lambda: sentence(f"{'it' if share == whole else f'{share} of it'} is redirected to {names(run, to)}"), node.span
    )
    adjust(run, frame, node.event, left, sent)


def _prepare(run: Run, frame: Frame) -> None:
    """A thing that leaves play is read as it last was, so triggers on events that may move it are matched now."""
    env, machine = frame.env, run.machine
    early: list[tuple[int, Items, Items]] = []
    for at, event in enumerate(env["events"]):
        routine = _routine(run, event)
        if not env["listeners"] or routine.sort == "action":
            continue
        if routine.op == "move" or (
            routine.sort == "event" and moves_things(machine.summaries.of_routine(routine.name, False))
        ):
            things = [
                thing for value in event.args if type(value) is tuple for thing in value if isinstance(thing, str)
            ]
            if present := tuple(thing for thing in things if thing in run.world.types and in_play(run, thing)):
                early.append((at, present, matches(run, env["listeners"], event)))
    env["early"] = tuple(early)
    env["were"] = last_known(run, env["listeners"], [thing for _, present, _ in early for thing in present])
    env["due"] = tuple(at for at, event in enumerate(env["events"]) if not event.cancelled)


def _clash(run: Run, events: Sequence[Event], crowded: set[Any], one: int, other: int) -> bool:
    """Whether it could matter which of two members of a batch is committed first."""
    first, second = events[one], events[other]
    a, b = _routine(run, first), _routine(run, second)
    if a.sort == b.sort == "builtin":
        if first.routine == second.routine == MOVE:
            if first.args[0] == second.args[0]:
                return bool(first.args[1] != second.args[1])
            return bool(crowded) and any(
                one.args[1] in crowded and one.args[1] in other.args[1:3]
                for one, other in ((first, second), (second, first))
            )
        differ = a.op != b.op or (a.op in ("set", "link") and first.args != second.args)
        differ = differ or LEAVING in first.tags & second.tags
        if a.topic and a.topic == b.topic and first.args[0] == second.args[0] and differ:
            return True
        if a is b and (first.args[0] != second.args[0] or first._replace(span=second.span) == second):
            return False
        bounds = summaries_of(run).of_bounds
        is_same = first.args[0] == second.args[0]
        return any(
            access.key == other.topic and (is_same or not access.own)
            for one, other in ((a, b), (b, a))
            for access in bounds(one.name)
        )
    if "builtin" in (a.sort, b.sort):
        return True
    things = [() if (at := about_whom(_routine(run, each))) is None else each.args[at] for each in (first, second)]
    key = summaries_of(run).of_routine(a.name, False), summaries_of(run).of_routine(b.name, False), overlap(*things)
    return run.machine.once(key, lambda: interfere(*key))


def _next_due(run: Run, events: Sequence[Event], due: Sequence[int]) -> int:
    if len(due) == 1:
        return due[0]
    arriving = Counter(events[at].args[1] for at in due if events[at].routine == MOVE and events[at].args[1])
    room = {to: capacity(run, to[0]) - len(contents(run.world, to[0])) for to in arriving}
    crowded = {
        to
        for to, count in arriving.items()
        if room[to] < count and (room[to] > 0 or any(events[at].args[2:3] == (to,) for at in due))
    }
    rivals = entangled(
        run,
        due,
        due,
        lambda one, other: _clash(run, events, crowded, one, other),
        lambda at: summaries_of(run).of_routine(events[at].routine, False),
    )
    # New things of one kind are all alike.
    rivals = [
        *{
            (run.world.types[events[at].args[0][0]], events[at].args[1])
            if "#create" in events[at].tags and run.session.prune
            else (events[at], at if LEAVING in events[at].tags else 0): at
            for at in reversed(rivals)
        }.values()
    ][::-1]
    return pick_first(
        run, rivals, lambda at: f"'{event_text(run, events[at])}'", "", events[due[0]].span, players_choose(run)
    )


def _commit(run: Run, frame: Frame) -> None:
    env = frame.env
    if not env["due"]:
        return
    ready = [at for at in env["due"] if not (ARRIVING in env["events"][at].tags and at - 1 in env["due"])]
    at = _next_due(run, env["events"], [at for at in ready if env["events"][at].routine != SHUFFLE] or ready)
    event = env["events"][at]
    if ARRIVING in event.tags and REDIRECTED not in event.tags:
        left = field_of(run, env["events"][at - 1], "#amount")
        event = event.with_arg(1, max(0, event.args[1] - max(0, event.attempted - left)))._replace(attempted=left)
    routine = _routine(run, event)
    if routine.sort == "builtin":
        env["events"] = _with(env["events"], at, commit(run, event, routine))
    else:
        _run_body(run, event, frame.context, env["stamp"])
    env["due"] = tuple(each for each in env["due"] if each != at)
    frame.pc -= 1


def _run_body(run: Run, event: Event, context: Context, stamp: tuple[float, ...]) -> None:
    hold, path = (context.hold, context.path) if _routine(run, event).sort == "action" else (ALL_WAIT, stamp)
    call(run, event, context._replace(hold=hold, path=path, applied=event.applied, replacing=None, insist=False))


def call(run: Run, event: Event, context: Context) -> None:
    """Run the body of a routine."""
    routine = _routine(run, event)
    run.fire(routine.block)
    # What a ruling itself sets going is credited to the block that says how it goes.
    written = run.machine.block_at(event.span)
    if routine.block and (written is None or written.sort == "ruling"):
        event = event._replace(span=routine.block.span)
    env = {role.name: value for role, value in zip(routine.roles, event.args, strict=True)} | {
        "you": event.you,
        "#event": event.record(),
        "#span": event.span,
    }
    if run.trace is not None and routine.sort in ("event", "procedure"):
        actual = None if routine.amount is None else event.args[routine.amount]
        tried = f" ({event.attempted} attempted)" if actual not in (None, event.attempted) else ""
        origin = (
            f", from {names(run, event.source)}"
            if event.source and routine.sort == "event" and event.source not in event.args
            else ""
        )
        run.say(lambda: sentence(f"{event_text(run, event)}{tried}{origin}"), event.span)
    cause = context.cause if routine.sort == "procedure" else frozenset({caused_by(routine.name)})
    run.push(run.machine.code(routine), env, context._replace(source=event.source, owner=event.owner, cause=cause))


def _announce(run: Run, frame: Frame) -> None:
    env, context = frame.env, frame.context
    events = [event.record() for event in env["events"] if _routine(run, event).sort != "procedure"]
    known = {at: found for at, present, found in env["early"] if not all(in_play(run, thing) for thing in present)}
    hearing = [*env["listeners"]]
    if arrived := {event.args[0] for event in events if _routine(run, event).op in ("move", "become")}:
        now = listeners(run, {("trigger", event.routine) for event in events})
        # A thing that has come from outside the active zones has the owner that it has now.
        left = {env["events"][at].args[0] for at in known}
        fresh = {live.identity: live for live in now if live.bearer in arrived - left and live.ability.anywhere}
        hearing = [fresh.get(live.identity, live) for live in hearing]
        identities = {live.identity for live in hearing}
        hearing += [live for live in now if live.bearer in arrived and live.identity not in identities]
    if len(events) < len(env["events"]):
        known = {}
    announce(run, events, hearing, (*env["stamp"], inf), context, known, len(env["listeners"]), env["were"])
    _regroup(run, env["events"])
    if context.collector:
        owner, name = context.collector
        happened = tuple(event.record() for event in env["events"] if not event.cancelled)
        run.stack[owner].env[name] = run.stack[owner].env.get(name, ()) + happened


def _regroup(run: Run, events: Sequence[Event]) -> None:
    together: dict[tuple[Any, str], list[Event]] = {}
    for event in events:
        if event.routine == MOVE and not event.cancelled and event.args[1] and isinstance(event.args[3], str):
            together.setdefault((event.args[1][0], event.args[3]), []).append(event)
    for (place, end), moves in together.items():
        things = [move.args[0][0] for move in moves if run.world.where.get(move.args[0][0]) == place]
        if things[1:] and end != "shuffled" and (zone := zone_at(run, place)) and zone.ordered:
            regroup(run, place, things, end, moves[0].span)


PIPELINE = Code([_listen, _screen, _replace, _prepare, _commit, _announce])
