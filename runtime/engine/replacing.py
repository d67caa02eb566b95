"""The first stages of a batch: a "can't" cancels its events, and replacements change them one at a time."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import filterfalse
from operator import attrgetter
from typing import Any

from ...compiler.core.nodes import Write
from ...compiler.model.builtins import ARRIVING, LEAVING, REDIRECTED
from .decisions import Items, StoppedError
from .history import earlier, has_uses_left
from .likeness import Among
from .ordering import next_text
from .permitting import forbidding
from .records import ALL_WAIT, Context, Event, Live, make
from .settling import BLOCKED
from .state import Frame, State
from .texts import applies, context_of, fits
from .triggers import by_units, listeners, occasions, sightings, start_text
from .wording import event_text, names, sentence

_IS_CANCELLED = attrgetter("cancelled")


def _note_block(state: State, context: Context, event: Event, blocker: Hashable) -> None:
    if context.watch and not state.goal:
        blocked = context.watch, event._replace(applied=frozenset(), cancelled=False), blocker
        state.remember(BLOCKED, (*state.memory.get(BLOCKED, ()), blocked))


def screen(state: State, frame: Frame) -> None:
    env, bans = frame.env, {}
    events = env["events"]
    for at in range(env["screened"], len(events)):
        if "permit" in state.rules.verbs[events[at].routine].topics and (ban := forbidding(state, events[at])):
            bans[at] = ban
    for at, ban in bans.items():
        state.fire(ban.text.block)
        if frame.context.strict:
            raise state.refuse(f"{ban.title} says that {event_text(state, events[at], 'cannot')}", ban.text.span)
        if state.is_told:
            text = f"{event_text(state, events[at], 'would')}, but {ban.title} says that it can't happen"
            state.say(sentence(text), ban.text.span)
        _note_block(state, frame.context, events[at], None)
        events = (*events[:at], events[at]._replace(cancelled=True), *events[at + 1 :])
    env["events"], env["screened"] = events, len(events)


def _is_due(state: State, live: Live, occasion: Items, events: Items) -> bool:
    applied = occasion[0].applied
    if (applied and (live.identity, occasion[0].subject) in applied) or not fits(state, live, occasion):
        return False
    limit = state.rules.ready[live.text].node.limit
    if limit and limit.op == "nth":
        done = (x for x in events if x not in occasion and any(mark[0] == live.identity for mark in x.applied))
        if earlier(state, live, occasion, done) + 1 != limit.count:
            return False
    return has_uses_left(state, live) and applies(state, live)


def start_replacement(state: State, frame: Frame) -> bool:
    """Whether one applies. It may only split an event into units, for the next to look at."""
    env, ready = frame.env, state.rules.ready
    events = env["events"]
    open_, found = [*filterfalse(_IS_CANCELLED, events)], []
    for live in listeners(state, "replace", open_):
        pattern = ready[live.text].node.pattern
        for occasion in occasions(pattern, open_):
            if _is_due(state, live, occasion, events):
                found.append(live.given((pattern.var, occasion)))
    if not found:
        return False
    live = found[next_text(state, found, consequences=False)]
    hook, occasion = ready[live.text], live.env[-1][1]
    seats = tuple(map([*map(id, events)].index, map(id, occasion)))
    if hook.node.pattern.by == "unit" and (units := by_units(state, live, occasion[0]))[1:]:
        if occasion[0].tags & {ARRIVING, LEAVING}:
            raise StoppedError("gap", f"the rules do not say how {live.title} changes a move of several", units[0].span)
        env["events"], env["seats"] = (*events, *units[1:]), seats
        state.pending += (((units[0],), (), None),)
        return True
    applied = occasion[0].applied | {(live.identity, occasion[0].subject)}
    env["seats"] = seats
    is_lasting = not (live.effect and live.effect.lasting.once)
    marked = tuple([make(Event, (*each[:8], applied, *each[9:])) for each in occasion])
    state.pending += ((marked, (), live.identity if is_lasting else None),)
    if state.is_told:
        would = names(state, tuple(event_text(state, each, "would") for each in occasion))
        state.say(sentence(f"{would}, so {live.title} applies"), live.text.span)
    # What happens instead still comes from where the event came from.
    origin = occasion[0][3:5] if hook.node.instead else context_of(state, live)
    outer = frame.context
    context = Context(
        origin[0], origin[1], ALL_WAIT, (*env["stamp"], -1), outer.chain, given=outer.given, applied=applied
    )
    seen = sightings(state, (*live.bearer, *occasion[0].things, *occasion[0].source)) if hook.sees else ()
    return start_text(state, live, context, seen)


def end_replacement(state: State, frame: Frame) -> None:
    (changed, added, identity), state.pending = state.pending[-1], state.pending[:-1]
    events = [*frame.env["events"], *added]
    for at, event in zip(frame.env["seats"], changed, strict=True):
        events[at] = event
        if event.cancelled and not event.is_replaced and identity:
            _note_block(state, frame.context, event, identity)
    frame.env["events"], frame.env["seats"] = tuple(events), ()


def _amounts(state: State, events: Items, total: int, node: Write) -> list[Any]:
    """Which of a mixed gain's counters there are more or fewer of is its subject's choice."""
    amounts = [each.args[each.routine.amount] for each in events]
    change = total - sum(amounts)
    if len(events) == 1 or not total or not change:
        return amounts if not change else [total] + [0] * (len(events) - 1)
    topics, shares = tuple(each.routine.topic for each in events), [change if change > 0 else x for x in amounts]
    what = f"which there are {'more' if change > 0 else 'fewer'} of"
    asked = Among("choice", node.span, state=state, what=what, pool=topics, least=abs(change), most=abs(change))
    asked.shares, asked.style, asked.chooser, asked.site = shares, "shares", events[0].subject, node
    chosen = state.decide(asked)
    return [
        amount + chosen.count(topic) * (1 if change > 0 else -1) for amount, topic in zip(amounts, topics, strict=True)
    ]


def _put_back(state: State, frame: Frame, var: str, events: list[Event], added: Items, prevented: Any) -> None:
    _, earlier_added, identity = state.pending[-1]
    state.pending = (*state.pending[:-1], (tuple(events), earlier_added + added, identity))
    shown = [each._replace(cancelled=False) if each.cancelled else each for each in events]
    frame.env[var] = (shown[0]._replace(prevented=prevented), *shown[1:]) if prevented else tuple(shown)


def adjust(state: State, frame: Frame, node: Write, seen: Items, amount: int | None = None) -> None:
    """Cancel the events that are being replaced, give them a new amount, or tag them."""
    var, how, cancel, tags, instead = node.key
    old = events = state.pending[-1][0]
    if amount is not None and (index := old[0].routine.amount) is not None:
        amounts = [each.args[index] * amount for each in old] if how == "times" else _amounts(state, old, amount, node)
        events = [each.with_arg(index, its) for each, its in zip(old, amounts, strict=True)]
    if cancel or tags:
        events = [x._replace(tags=x.tags | tags, cancelled=x.cancelled or cancel, is_replaced=instead) for x in events]
    removed = sum([before.amount - after.amount for before, after in zip(old, events, strict=True)])
    _put_back(state, frame, var, [*events], (), max(0, removed) + sum([each.prevented for each in seen]))
    for event in events if state.is_told else ():
        lead, mood = ("", "does not") if cancel else ("now ", "would")
        state.say(sentence(lead + event_text(state, event, mood)), node.span)


def redirect(state: State, frame: Frame, node: Write, to: Items, seen: Items, share: Any = None) -> None:
    """Send them, or some of their amount, to another thing."""
    kept, sent, left = [], [], share
    for event in state.pending[-1][0]:
        routine = event.routine
        whole = None if routine.amount is None else event.args[routine.amount]
        part = whole if left is None or whole is None else min(left, whole)
        if not to or part == 0 or event.cancelled or state.types[to[0]] not in routine.roles[routine.subject].type:
            kept.append(event)
            continue
        moved = event.with_arg(routine.subject, to[:1])._replace(tags=event.tags | {REDIRECTED}, span=node.span)
        event = event._replace(cancelled=part == whole, is_replaced=True)
        if whole is not None:
            moved, event = (
                moved.with_arg(routine.amount, part)._replace(attempted=part),
                event.with_arg(routine.amount, whole - part),
            )
            left = left and left - part
        if state.is_told:
            state.say(
                sentence(f"{'it' if part == whole else f'{part} of it'} is redirected to {names(state, to)}"), node.span
            )
        kept.append(event)
        sent.append(moved)
    _put_back(state, frame, node.key, kept, tuple(sent), sum(each.prevented for each in seen))
