"""Tell triggers of events, and set text going."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ...compiler.core.book import Topic
from ...compiler.core.nodes import Pattern
from ...compiler.core.primitives import SEEN, THIS_EFFECT, THIS_TEXT
from ...dsl.words import listed
from . import lasting
from .decisions import MOST_OPTIONS, Decision, Items, StoppedError
from .history import earlier, log, tally_of, this_batch
from .records import FREE, Context, Event, Live, Sighting, Snapshot, context_with, make
from .state import State
from .texts import applies, context_of, copies, fits
from .values import echoes
from .wording import event_text
from .zones import in_play

Occasion = tuple[Event, ...]


class Pending(NamedTuple):
    """A trigger that has fired, with its occasion bound. Of two, the one with the higher `age` is newer."""

    age: tuple[float, ...]
    live: Live
    seen: Items
    context: Context


def newest(state: State) -> tuple[float, ...]:
    return (1 + max(each.age[0] for each in state.waiting),) if state.waiting else (1,)


def listeners(state: State, stage: str, events: Sequence[Event]) -> Items:
    """Text that was live when the batch under way began still hears it, though its bearer has since left."""
    topics = set()
    for event in events:
        if topic := state.rules.verbs[event[0]].topics.get(stage):
            topics.add(topic)
    if not topics:
        return ()
    found: list[Live] = []
    for topic in sorted(topics):
        found += copies(state, topic, _things_in(events))
        if state.moment:
            found += _departed(state, state.moment, topic, events)
    return tuple(dict.fromkeys(found) if len(found) > 1 else found)


def _things_in(events: Sequence[Event]) -> Iterator[str]:
    for event in events:
        yield from event.things


def _departed(state: State, moment: Snapshot, topic: Topic, events: Sequence[Event]) -> list[Live]:
    if not any(before is moment for before, _ in state.last.values()):
        return []
    then = copies(state.at(moment), topic, _things_in(events))
    return [x for x in then if x.bearer and x.text.home == "play" and not in_play(state, x.bearer[0]) and not x.effect]


def occasions(pattern: Pattern, events: Iterable[Event]) -> list[Occasion]:
    """A family's counters that one subject gains or loses together are one occasion."""
    if pattern.by != "subject":
        return [(event,) for event in events if event.routine.name in pattern.routines]
    together: dict[Hashable, Occasion] = {}
    for event in (each for each in events if each.routine.name in pattern.routines):
        together[event.subject, event.cancelled] = (*together.get((event.subject, event.cancelled), ()), event)
    return [*together.values()]


def by_units(state: State, live: Live, event: Event) -> list[Event]:
    """ "A coin", when several come at once."""
    index, amount, text = event.routine.amount, int(event.amount), live.text
    if index is None or amount < 2:
        return [event]
    verb = "applies" if state.rules.ready[text].node.stage == "replace" else "fires"
    if amount > MOST_OPTIONS:
        raise StoppedError("budget", f"{text.title} may count more than {MOST_OPTIONS:,} times", text.span)
    what = f"whether {text.title} {verb} once or for each, when several come at once"
    is_each = state.assume(
        ("each", text), lambda: Decision("reading", text.span, what=what, pool=("once", "once for each"))
    )
    return [event.with_arg(index, 1)._replace(attempted=1)] * amount if is_each else [event]


def fired_for(state: State, live: Live, heard: list[Occasion]) -> list[Occasion]:
    """Of the occasions that a trigger hears at once, those that it fires for."""
    node = state.rules.ready[live.text].node
    if node.pattern.by == "batch":
        heard = [sum(heard, ())]
    if node.limit is None or node.limit.op != "nth":
        return [(x,) for each in heard for x in by_units(state, live, each[0])] if node.pattern.by == "unit" else heard
    tallies: dict[Items, list[Occasion]] = {}
    for each in heard:
        tallies.setdefault(tally_of(state, live, each), []).append(each)
    found: list[Occasion] = []
    for together in tallies.values():
        # An action is logged when it is paid for, before it is done.
        before = earlier(state, live, together[0]) - (node.stage == "after" and together[0][0].routine.sort == "action")
        if before < node.limit.count <= before + len(together):
            options = [f"'{event_text(state, each[0])}'" for each in together] if together[1:] else []
            what, labels = (
                f"which of {listed(options)} counts for {live.title}",
                dict(zip(together, options, strict=False)),
            )
            tie = Decision(
                "tie", node.span, what=what, pool=tuple(together), label=labels.__getitem__, site=(live, *together)
            )
            found += state.decide(tie) if together[1:] else together
    return found


def sightings(state: State, things: Iterable[str], before: Snapshot | None = None, left: Items = ()) -> Items:
    return tuple(
        Sighting(x, before if x in left else None) for x in dict.fromkeys(things) if x in left or in_play(state, x)
    )


def announce(
    state: State,
    events: Sequence[Event],
    hearing: Sequence[Live],
    age: tuple[float, ...],
    context: Context,
    before: Snapshot | None = None,
    arrived: Sequence[Live] = (),
    is_logged: bool = True,
) -> None:
    """An event in which a thing left play is matched as things stood `before`. The `arrived` hear only of that."""
    past, rules = state.at(before) if before else state, state.rules
    left: dict[Event, Items] = {}
    about: dict[str, list[Event]] = {}
    if before:
        left = {event: tuple(x for x in event.things if in_play(past, x) and not in_play(state, x)) for event in events}
    for event in events if arrived or len(hearing) > 1 else ():
        for thing in dict.fromkeys(event.things):
            about.setdefault(thing, []).append(event)
    fired: list[Pending] = []
    for live in (*hearing, *arrived):
        ready, its = rules.ready[live.text], events
        if arrived and live in arrived:
            its = [each for each in about.get(live.bearer[0], ()) if each.args[0] == live.bearer]
        elif about and live.text.home == "own" and live.bearer and not live.effect:
            its = about.get(live.bearer[0], [])
        heard = occasions(ready.node.pattern, its)
        heard = [x for x in heard if fits(past if left and left.get(x[0]) else state, live, x)]
        for occasion in fired_for(state, live, heard) if heard else ():
            if applies(state, live):
                bound = live.given((ready.node.pattern.var, occasion))
                seen = _seen(state, live, occasion, before, [left.get(x, ()) for x in events]) if ready.sees else ()
                inner = context_with(*context_of(state, live), FREE, (), context.chain, _edge_of(state, occasion[0]))
                fired += [make(Pending, (age, bound, seen, inner))] * (_times(past, live) if rules.echoes else 1)
    if context.given:
        return
    for each in fired:
        _wait(state, each)
    if is_logged and rules.book.logs:
        logs = (rules.verbs[event.routine].log for event in events)
        batch = this_batch(state) if any(each and each.keeps_batches for each in logs) else frozenset()
        for event in events:
            log(state, event, before if left.get(event) else None, batch)


def _seen(state: State, live: Live, occasion: Occasion, before: Snapshot | None, left: Sequence[Items]) -> Items:
    things = [*live.bearer, *(x for each in occasion for x in (*each.things, *each.source))]
    gone = tuple(x for each in left for x in each if x in things)
    return sightings(state, things, before, gone) + _lingering(state, live)


def _edge_of(state: State, event: Event) -> frozenset[str]:
    """What a trigger does "at the start of" a period is tagged so."""
    return state.rules.verbs[event[0]].cause if event[0].op in ("start", "end") else frozenset()


def _times(state: State, live: Live) -> int:
    part = live.text.part
    return 1 + echoes(state, live.bearer[0], ("", *part.labels)) if part and live.bearer and not live.effect else 1


def _lingering(state: State, live: Live) -> Items:
    moment = state.moment
    return tuple(Sighting(x, moment) for x in live.bearer if moment and state.last.get(x, (None,))[0] is moment)


def _wait(state: State, fired: Pending) -> None:
    """What the members of one batch each bring about is one occasion, for a trigger that counts by the batch."""
    if state.moment and state.rules.ready[fired.live.text].node.pattern.by == "batch":
        for at, each in enumerate(state.waiting):
            if each.live.identity == fired.live.identity and each.age[0] == fired.age[0]:
                var, events = each.live.env[-1]
                # In a fixed order, so that runs which differ only in the order of the batch meet again.
                both = tuple(sorted(events + fired.live.env[-1][1], key=lambda event: str(event.args)))
                seen = tuple(sorted(each.seen + fired.seen, key=lambda sighting: sighting.thing))
                joined = each._replace(live=each.live._replace(env=(*each.live.env[:-1], (var, both))), seen=seen)
                state.waiting = (*state.waiting[:at], joined, *state.waiting[at + 1 :])
                return
    state.waiting += (fired,)


def start_text(state: State, live: Live, context: Context, seen: Items = ()) -> bool:
    text, env = live.text, dict(live.env)
    if state.observer:
        state.observer.used(state, live.bearer, env.get("you", ()), "triggered")
    state.fire(text.block)
    state.fire(state.rules.block_at(text.span))
    if live.effect and live.effect.lasting.once:
        lasting.change(state, live.effect, None)
    env[THIS_TEXT], env[THIS_EFFECT], env[SEEN] = make(Live, (text, (), *live[2:])), (live.effect,), seen
    return state.push(state.rules.ready[text].code, env, context)
