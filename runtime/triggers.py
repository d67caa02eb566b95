"""Announce events, and after each clause run what they set off: "as soon as" rules, then triggers, newest first."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from ..compiler import ir
from ..compiler.abilities import WATCH, Ability, Topic
from ..compiler.builtins import LOSE, WIN, builtin
from ..compiler.program import OVER, THE_GAME
from ..compiler.trees import find
from ..dsl.words import listed
from . import lasting
from .attributes import clamp, fix_starts, read, slot_of, store
from .decisions import Decision, PaidError, StoppedError
from .growth import has_outgrown
from .history import last_known, log, recall
from .live import Live, amount_of, applies, check_understood, copies, fits
from .narration import counted, event_text, names, sentence
from .ordering import next_ability
from .picks import MOST_OPTIONS
from .run import ALL_WAIT, FREE, TRIGGERS_WAIT, Code, Context, Frame, Run
from .state import LAST_KNOWN, Env, Event, Items, World
from .waking import EVERYTHING, bits
from .zones import in_play, is_live


class Pending(NamedTuple):
    """A trigger that has fired. Of two, the one with the higher `age` is newer."""

    age: tuple[float, ...]
    live: Live
    context: Context


def newest(run: Run) -> tuple[float, ...]:
    return (1 + max(each.age[0] for each in run.world.waiting),) if run.world.waiting else (1,)


def listeners(run: Run, topics: Iterable[Topic]) -> Items:
    found = [live for topic in sorted(topics) if topic in run.machine.index for live in copies(run, topic)]
    return tuple(dict.fromkeys(found))


def _pattern(live: Live) -> ir.Pattern:
    assert isinstance(live.ability.text, ir.Trigger | ir.Replacement)
    return live.ability.text.pattern


def matches(run: Run, hearing: Iterable[Live], event: Event) -> Items:
    return tuple(
        live
        for live in hearing
        if event.routine in _pattern(live).routines and fits(run, _pattern(live), event, dict(live.env))
    )


def _use_key(run: Run, live: Live, limit: ir.Limit) -> tuple[Any, ...]:
    return "use", limit.period, run.world.depth(limit.period), live.identity


def _tally_of(run: Run, live: Live, limit: ir.Limit, event: Event) -> Items:
    """Which count an event goes toward."""
    env = {**dict(live.env), _pattern(live).var: (event,)}
    return tuple(run.machine.value(each)(run, env) for each in limit.apart)


def _earlier(run: Run, live: Live, limit: ir.Limit, event: Event, also: Iterable[Event] = ()) -> int:
    """How many events of the period have matched before this one. For a replacement, attempts count."""
    pattern, attempts = _pattern(live), isinstance(live.ability.text, ir.Replacement)
    past = recall(run, pattern, limit.period, dict(live.env), attempts=attempts)
    tally = _tally_of(run, live, limit, event)
    return sum(_tally_of(run, live, limit, each) == tally for each in (*past, *also))


def within_limit(run: Run, live: Live, event: Event | None = None, earlier: Iterable[Event] = ()) -> bool:
    """For "the first time" to be checked, give the event, and the members of its batch that came `earlier`."""
    if live.effect and live.ability.lasting and live.ability.lasting.once and live.effect not in run.world.lasting:
        return False
    limit: ir.Limit | None = getattr(live.ability.text, "limit", None)
    if limit is None:
        return True
    if limit.op == "uses":
        return bool(run.world.memory.get(_use_key(run, live, limit), 0) < limit.count)
    return event is None or _earlier(run, live, limit, event, earlier) + 1 == limit.count


def spend_use(run: Run, frame: Frame) -> None:
    live: Live = frame.env["#live"]
    assert isinstance(live.ability.text, ir.Trigger | ir.Replacement | ir.Watch) and live.ability.text.limit
    key = _use_key(run, live, live.ability.text.limit)
    run.world.memory[key] = run.world.memory.get(key, 0) + 1


def announce(
    run: Run,
    events: Sequence[Event],
    hearing: Sequence[Live],
    age: tuple[float, ...],
    context: Context,
    known: Mapping[int, Items] | None = None,
    own_only: int | None = None,
    were: Items = (),
) -> None:
    """`known` are matches made beforehand, and `were` the numbers then of things that may since have left play.

    Listeners from `own_only` on hear only about their own bearers.
    """
    heard: dict[Live, list[Event]] = {}
    for at, event in enumerate(events) if hearing else ():
        able = [
            live
            for index, live in enumerate(hearing)
            if own_only is None or index < own_only or live.bearer == event.args[0]
        ]
        found = matches(run, able, event) if not known or at not in known or event.cancelled else known[at]
        for live in found:
            if (amount_of(run, event, _pattern(live).attempts) or 0) >= _pattern(live).minimum or amount_of(
                run, event
            ) is None:
                heard.setdefault(live, []).append(event)
    fired = [(live, event) for live, its in heard.items() for event in _counted(run, live, its) if applies(run, live)]
    if context.given:
        return
    world = run.world
    gone = tuple(each for each in were if not in_play(run, each[0][0]))
    for live, event in fired:
        # An "as soon as" rule may yet take these out of play before the trigger runs.
        things = [thing for value in event.args if type(value) is tuple for thing in value if thing in world.types]
        numbers = gone + last_known(run, [live], [thing for thing in things if in_play(run, thing)])
        recalled = ((LAST_KNOWN, numbers),) if numbers else ()
        bound = live._replace(env=(*live.env, *recalled, (_pattern(live).var, (event,))))
        world.waiting += (Pending(age, bound, live.context(run)._replace(chain=context.chain)),)
    for event in events:
        is_done = run.machine.program.routines[event.routine].sort == "action" and own_only is not None
        if not is_done:
            log(run, event)


def occasions(run: Run, live: Live, event: Event) -> list[Event]:
    index, amount = run.machine.program.routines[event.routine].amount, int(amount_of(run, event) or 0)
    if index is None or amount < 2:
        return [event]
    verb = "fires" if isinstance(live.ability.text, ir.Trigger) else "applies"
    what = f"whether {live.ability.title} {verb} once or for each, when several come at once"
    decision = Decision("reading", what, ("once", "once for each"), live.ability.text.span, fact=("each", live.ability))
    if amount > MOST_OPTIONS:
        raise StoppedError("budget", f"{live.ability.title} may count more than {MOST_OPTIONS:,} times", decision.span)
    return [event.with_arg(index, 1)._replace(attempted=1)] * amount if run.assume(decision) else [event]


def _counted(run: Run, live: Live, events: list[Event]) -> list[Event]:
    """Of the events that a "first time" trigger hears at once, the one that is the first."""
    text = live.ability.text
    assert isinstance(text, ir.Trigger)
    if text.limit is None or text.limit.op != "nth":
        return [each for event in events for each in occasions(run, live, event)] if text.pattern.by_unit else events
    tallies: dict[Items, list[Event]] = {}
    for event in events:
        tallies.setdefault(_tally_of(run, live, text.limit, event), []).append(event)
    return [event for together in tallies.values() for event in _nth(run, live, text, together)]


def _nth(run: Run, live: Live, text: ir.Trigger, events: list[Event]) -> list[Event]:
    assert text.limit
    # An action is logged when it is paid for, before it is done.
    before = _earlier(run, live, text.limit, events[0]) - text.after
    if not before < text.limit.count <= before + len(events):
        return []
    options = [f"'{event_text(run, event)}'" for event in events]
    return [
        events[
            run.decide(Decision("tie", f"which of {listed(options)} counts for {live.title}", options, text.span))[0]
        ]
    ]


def start_ability(run: Run, live: Live, context: Context) -> None:
    if run.pilot:
        run.pilot.used(run, live.bearer, dict(live.env).get("you", ()), "triggered")
    run.fire(live.ability.block)
    run.fire(run.machine.block_at(live.ability.text.span))
    if live.effect and live.ability.lasting and live.ability.lasting.once:
        del run.world.lasting[live.effect]
    identity = live._replace(env=tuple(item for item in live.env if item[0] == "this"))
    run.push(run.machine.code(live.ability), {**dict(live.env), "#live": identity, "#effect": (live.effect,)}, context)


def settle(run: Run, frame: Frame) -> None:
    """The step after every clause."""
    world, context = run.world, frame.context
    if context.hold == ALL_WAIT:
        return
    if (THE_GAME, OVER) in world.values:
        end_game(run)
    elif (run.dirty and run.machine.scans) or (world.waiting and context.hold == FREE):
        run.push(
            _SETTLE,
            {"watches": (), "triggers": ()},
            Context(hold=context.hold, chain=context.chain, given=context.given),
        )


def end_game(run: Run) -> None:
    """Nothing more happens. A ruling goes on with its next line."""
    if run.goal:
        raise PaidError
    del run.stack[1:]
    run.world.waiting = ()
    root = run.stack[0]
    root.pc, root.context, root.outer = root.env.get("#exit", len(root.code.steps)), Context(), ()


def _bindings(run: Run, binds: Sequence[ir.Bind], env: Env) -> Iterator[tuple[tuple[str, Any], ...]]:
    if not binds:
        yield ()
        return
    for item in run.machine.value(binds[0].value)(run, env):
        env[binds[0].var] = (item,)
        yield from (((binds[0].var, (item,)), *rest) for rest in _bindings(run, binds[1:], env))


def _true_watches(run: Run) -> list[Live]:
    found = []
    woken = None if run.dirty & EVERYTHING else {each for each, bit in bits(run.machine).items() if run.dirty & bit}
    for live in copies(run, WATCH, woken):
        text = live.ability.text
        assert isinstance(text, ir.Watch)
        env, test = {**dict(live.env), "#watching": True}, run.machine.value(text.test)
        found += [
            live._replace(env=live.env + binding) for binding in _bindings(run, text.binds, env) if test(run, env)
        ]
    asleep = [] if woken is None else [live for live in run.world.latched if isinstance(live, Live)]
    return [live for live in found if applies(run, live)] + [
        each for each in asleep if each.ability not in (woken or ())
    ]


def is_ending(run: Run, ability: Ability) -> bool:
    def ends() -> bool:
        by_result = any(act.routine in (WIN, LOSE) for act in find(ir.Act, ability.text))
        return by_result or any(edge.period == "game" for edge in find(ir.Edge, ability.text))

    return run.machine.once(("ending", ability), ends)


def _over_cap(run: Run) -> list[tuple[str, str, Any]]:
    held = [(*key, value) for key, value in run.world.values.items() if key[1] in run.machine.floating]
    capped = (
        (thing, name, value, clamp(run, thing, name, value, slot))
        for thing, name, value in held
        if (slot := slot_of(run, thing, name))
    )
    return [(thing, name, cap) for thing, name, value, cap in capped if cap < value]


def _scan(run: Run, frame: Frame) -> None:
    world = run.world
    if (THE_GAME, OVER) in world.values:
        end_game(run)
        return
    if not (run.dirty and run.machine.scans):
        return
    for thing, kind in world.types.items() if run.machine.broken else ():
        if kind in run.machine.broken and is_live(run, thing):
            check_understood(run, thing)
    if lapsed := world.memory.get(("lapsed",)):
        stops = [
            Event(builtin("stop", name), ((thing,),))
            for thing, name in dict.fromkeys(lapsed)
            if not read(run, thing, name)
        ]
        announce(run, stops, listeners(run, {("trigger", each.routine) for each in stops}), newest(run), frame.context)
        del world.memory[("lapsed",)]
        frame.pc = 0
        return
    if run.machine.reckoned:
        fix_starts(run)
    ended, excess = lasting.expired(run) if world.lasting else [], _over_cap(run) if run.machine.floating else []
    if ended or excess:
        for ref in ended:
            lasting.finish(run, ref)
        for thing, name, cap in excess:
            slot = slot_of(run, thing, name)
            assert slot and slot.high
            store(run, thing, name, cap, slot)
            run.say(partial(sentence, f"{thing} can now hold only {counted(run, cap, name)}"), slot.high.span)
        frame.pc = 0
        return
    true = _true_watches(run)
    new = tuple(live for live in true if live not in world.latched)
    if frame.context.given:
        world.memory[("endings",)] = frozenset(live for live in true if is_ending(run, live.ability))
        run.session.unsettled_start |= bool(world.memory[("endings",)])
        new = tuple(live for live in new if not is_ending(run, live.ability))
    world.latched, run.dirty = frozenset(true), False
    frame.env["watches"] = tuple(dict.fromkeys(live for live in frame.env["watches"] + new if live in world.latched))


def _run_next(run: Run, frame: Frame) -> None:
    env, world, context = frame.env, run.world, frame.context
    if watches := [live for live in env["watches"] if live in world.latched and within_limit(run, live)]:
        live = watches.pop(next_ability(run, watches, consequences=True))
        chain = _check_loop(run, live, context.chain)
        env["watches"], frame.pc = tuple(watches), 0
        about = [value for name, value in live.env if name.startswith("%") and isinstance(value, tuple)]
        run.say(
            lambda: sentence(f"{live.title} applies" + (f" to {names(run, about[0])}" if about else "")),
            live.ability.text.span,
        )
        hold = TRIGGERS_WAIT if watches or world.waiting else context.hold
        start_ability(run, live, live.context(run)._replace(hold=hold, chain=chain, given=context.given))
        return
    env["watches"] = ()
    if context.hold != FREE:
        return
    round_ = 1 + max((each.age[0] for each in env["triggers"]), default=0)
    due = [*env["triggers"], *(each._replace(age=(round_, *each.age)) for each in world.waiting)]
    due = [each for each in due if within_limit(run, each.live)]
    chosen = due.pop(next_ability(run, [each.live for each in due], True, [each.age for each in due])) if due else None
    env["triggers"], world.waiting = tuple(due), ()
    if chosen:
        live, frame.pc = chosen.live, 0
        chain = _check_loop(run, live, chosen.context.chain)
        cause = live.env[-1][1][0]
        run.say(lambda: sentence(f"{live.title} triggers, because {event_text(run, cause)}"), live.ability.text.span)
        start_ability(run, live, chosen.context._replace(chain=chain))


@dataclass
class _Suspect:
    live: Live
    world: World
    patience: int = 8
    waited: int = 0
    fired: set[Ability] = field(default_factory=set)


def _check_loop(run: Run, live: Live, chain: frozenset[Any]) -> frozenset[Any]:
    """A loop: it fires within its own consequences, with nothing that the chain reads changed and no decision made.

    Gives the chain for its consequences. A suspect marks its own, since a like firing in another chain is no loop.
    """
    if live.identity not in chain:
        return chain | {live.identity}
    suspect: _Suspect | None = run.suspect
    is_within = suspect is not None and suspect.live in chain
    if (
        suspect
        and is_within
        and suspect.live == live
        and run.reads is not None
        and _same_reads(run, live.ability, suspect.world, run.reads)
    ):
        culprits = {live.ability, *suspect.fired}
        titles, verb = (
            listed(sorted({each.title for each in culprits})),
            "set each other" if culprits - {live.ability} else "sets itself",
        )
        raise StoppedError("loop", f"{titles} {verb} off in a loop without end", live.ability.text.span, culprits)
    if suspect is None or suspect.waited == suspect.patience:
        run.suspect, run.reads = _Suspect(live, run.world.copy(), suspect.patience * 2 if suspect else 8), set()
        return chain | {live}
    suspect.waited += 1
    suspect.fired.add(live.ability)
    return chain


def _same_reads(run: Run, ability: Ability, before: World, reads: set[Any]) -> bool:
    def remembered(world: World) -> dict[Any, Any]:
        return {key: value for key, value in world.memory.items() if key[0] != "log" or "#log" in reads}

    def is_same(key: Any) -> bool:
        old, new = before.values.get(key), now.values.get(key)
        return old == new or has_outgrown(run.machine, ability, key[1], old, new)

    now = run.world
    fixed = all(
        getattr(before, name) == getattr(now, name) for name in ("types", "where", "zones", "lasting", "periods")
    )
    return fixed and remembered(before) == remembered(now) and all(map(is_same, reads))


_SETTLE = Code([_scan, _run_next])
