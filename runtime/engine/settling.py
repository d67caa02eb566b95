"""What follows each clause: the end of the game, upkeep, "as soon as" rules as a batch, and then triggers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from math import inf

from ...compiler.core.book import GAME_OVER, WATCHES
from ...compiler.core.nodes import Let, Raise, Var
from ...compiler.core.points import LAST_LEFT
from ...compiler.model.builtins import MOVE, builtin
from ...compiler.model.program import LOST, OVER, THE_GAME, WON
from . import lasting
from .decisions import Items, StoppedError, UndecidedError
from .driver import leave, stages, unwind
from .history import has_uses_left
from .loops import check_loop
from .ordering import next_text, not_preceded
from .permitting import forbidding
from .records import ALL_WAIT, FREE, TRIGGERS_WAIT, Context, Env, Event, Frozen, Live, context_with, make
from .state import Frame, State
from .texts import applies, check_understood, context_of, copies, fits, is_heard
from .triggers import Pending, announce, listeners, newest, sightings, start_text
from .values import clamp, is_last_left, read, store
from .wording import counted, event_text, names, sentence
from .zones import in_play, is_live

IS_OVER = THE_GAME, OVER
ENDING, ENDED, HELD_ENDINGS, BLOCKED, LAPSED = ("ending",), ("ended",), ("endings",), ("blocked",), ("lapsed",)
_RETRY = Raise(Var("events"))


def settle(state: State, frame: Frame) -> bool | None:
    """The step after every clause."""
    context = frame.context
    if context.hold == ALL_WAIT:
        return None
    if IS_OVER in state.values and (ended := _end_game(state)):
        return ended
    watches = _scan(state, context) if state.changed and (state.rules.scans or state.memory) else ()
    if watches or (state.waiting and context.hold == FREE) or (state.memory and _is_put_off(state)):
        inner = context_with((), (), context.hold, (), context.chain, frozenset(), context.given)
        return state.push(_SETTLE, {"watches": watches, "triggers": ()}, inner)
    return None


def _end_game(state: State) -> bool:
    """Text that runs at the end of the game runs in full, though it names a winner."""
    if ENDING in state.memory:
        if any(key[1] == WON or key == (THE_GAME, LOST) for key in state.values):
            state.remember(("decided",), True)
        return False
    ending = (
        Event(state.rules.program.routines[builtin("end", "game")], ((),))
        if "game" in state.rules.program.periods
        else None
    )
    is_heard = ending and ENDED not in state.memory and listeners(state, "after", [ending])
    unwind(state)
    state.waiting = ()
    if is_heard:
        return state.push(state.rules.codes[GAME_OVER], {}, Context())
    if state.stated_way(LAST_LEFT):
        state.values |= {(thing, WON): 1 for thing in state.types if is_last_left(state, thing)}
    return True


def _upkeep(state: State, context: Context) -> bool:
    """Whether something changed."""
    rules = state.rules
    for thing in state.of_types(rules.broken):
        if is_live(state, thing):
            check_understood(state, thing)
    if lapsed := state.memory.get(LAPSED):
        stopped = ((thing, name) for thing, name in dict.fromkeys(lapsed) if not read(state, thing, name))
        stops = [Event(rules.program.routines[builtin("stop", name)], ((thing,),)) for thing, name in stopped]
        announce(state, stops, listeners(state, "after", stops), newest(state), context)
        state.forget(LAPSED)
        return True
    # A counter's start is read once. One that rests on an unknown or a gap waits until it is needed.
    for cell in map(rules.cells.__getitem__, rules.reckoned):
        for thing in state.of_types(cell.attribute.holders):
            slot = cell.slots[state.types[thing]]
            if slot and slot.base and slot.base.value and (thing, cell.name) not in state.values:
                with suppress(UndecidedError, StoppedError):
                    state.values[thing, cell.name] = read(state, thing, cell.name)
    tests = [(ref, made, made.lasting.until) for ref, made in state.installed.items()]
    ended = [ref for ref, made, until in tests if until and rules.values[until](state, dict(made.env))]
    held = [(*key, value) for key, value in state.values.items() if key[1] in rules.floating] if rules.floating else ()
    slots = ((thing, name, value, rules.cells[name].slots[state.types[thing]]) for thing, name, value in held)
    excess = [
        (x, name, cap, slot)
        for x, name, value, slot in slots
        if slot and (cap := clamp(state, x, name, value, slot)) < value
    ]
    for ref in ended:
        lasting.finish(state, ref)
    for thing, name, cap, slot in excess:
        store(state, thing, rules.cells[name], slot, cap)
        if state.is_told and slot.high:
            state.say(sentence(f"{thing} can now hold only {counted(state, cap, name)}"), slot.high.node.span)
    return bool(ended or excess)


def _bindings(state: State, binds: Sequence[Let], env: Env) -> Iterator[Frozen]:
    for item in state.rules.values[binds[0].value](state, env):
        env[binds[0].var] = (item,)
        for rest in _bindings(state, binds[1:], env) if binds[1:] else ((),):
            yield (binds[0].var, (item,)), *rest


def _true_watches(state: State) -> list[Live]:
    true = []
    for live in copies(state, WATCHES):
        watch = state.rules.ready[live.text]
        if state.changed & watch.wakes:
            env, binds = dict(live.env), watch.node.binds
            for binding in _bindings(state, binds, env) if binds else ((),):
                if watch.test(state, env) and applies(state, live):
                    true.append(live.given(*binding))
    return true


def _scan(state: State, context: Context) -> Items:
    """The "as soon as" rules that have just come true. One is read again only if what it reads may have changed."""
    while (state.rules.has_upkeep or LAPSED in state.memory) and _upkeep(state, context):
        pass
    true = state.unless_busy(WATCHES, partial(_true_watches, state)) or []
    new: Items = ()
    if true or state.latched or context.given:
        new = _latch(state, true, context.given)
    state.changed = 0
    return new


def _latch(state: State, true: list[Live], is_given: bool) -> Items:
    new, ready = tuple(live for live in true if live not in state.latched), state.rules.ready
    state.latched = frozenset(true).union(x for x in state.latched if not state.changed & ready[x.text].wakes)
    if BLOCKED in state.memory:
        state.remember(BLOCKED, tuple(each for each in state.memory[BLOCKED] if each[0] in state.latched))
    if is_given:
        state.forget(HELD_ENDINGS)
        if endings := frozenset(live for live in state.latched if live.text.ends_the_game):
            state.remember(HELD_ENDINGS, endings)
            state.session.unsettled_start = True
        new = tuple(live for live in new if not live.text.ends_the_game)
    return new


def _unblocked(state: State) -> Items | None:
    """An event of an "as soon as" rule that was stopped, by something that would no longer stop it."""
    for blocked in state.memory.get(BLOCKED, ()):
        _, event, blocker = blocked
        if blocker is None:
            is_blocked = forbidding(state, event) is not None
        else:
            lives = copies(state, ("replace", event.routine.name), event.things)
            is_blocked = any(live.identity == blocker and fits(state, live, (event,)) for live in lives)
        if not is_blocked:
            return blocked  # type: ignore[no-any-return]
    return None


def _is_put_off(state: State) -> bool:
    return lasting.RETURNS in state.memory or (BLOCKED in state.memory and _unblocked(state) is not None)


def _raise(state: State, frame: Frame, events: Items, context: Context) -> bool:
    frame.pc = 0
    return state.push(state.rules.once(_RETRY, lambda: state.rules.assemble(_RETRY)), {"events": events}, context)


def _rescan(state: State, frame: Frame) -> bool | None:
    if IS_OVER in state.values and (ended := _end_game(state)):
        return ended
    new = _scan(state, frame.context) if state.changed and (state.rules.scans or state.memory) else ()
    if watches := frame.env["watches"] + new:
        frame.env["watches"] = tuple(dict.fromkeys(filter(state.latched.__contains__, watches)))
    return None


def _seen(state: State, live: Live) -> Items:
    ready = state.rules.ready[live.text]
    bound = (value[0] for _, value in live.env[len(live.env) - len(ready.node.binds) :])
    return sightings(state, (*live.bearer, *bound)) if ready.sees else ()


def _apply(state: State, live: Live, seen: Items, context: Context) -> bool:
    chain = check_loop(state, live, context.chain)
    if state.is_told:
        about = [value for name, value in live.env if name.startswith("%") and name[-1] != "@" and type(value) is tuple]
        state.say(
            sentence(f"{live.title} applies" + (f" to {names(state, about[0])}" if about else "")), live.text.span
        )
    inner = Context(*context_of(state, live), context.hold, context.path, chain, given=context.given, watch=live)
    return start_text(state, live, inner, seen)


def _run_next(state: State, frame: Frame) -> bool | None:
    env, context = frame.env, frame.context
    if returns := state.memory.get(lasting.RETURNS):
        state.forget(lasting.RETURNS)
        move, tags = state.rules.program.routines[MOVE], frozenset({lasting.GIVEN_BACK})
        moves = [Event(move, ((thing,), (home,), (), "top"), tags) for thing, home in returns if in_play(state, thing)]
        return _raise(state, frame, tuple(moves), context._replace(hold=ALL_WAIT))
    if watches := env["watches"] and [live for live in env["watches"] if has_uses_left(state, live)]:
        # Those that no stated order puts later apply together.
        batch = tuple((watches[at], _seen(state, watches[at])) for at in not_preceded(state, watches))
        env["watches"], frame.pc = tuple(live for live in watches if live not in dict(batch)), 0
        if batch[1:]:
            state.moment = state.snapshot()
            return state.push(_BATCH, {"due": batch}, context._replace(hold=ALL_WAIT, path=newest(state)))
        hold = TRIGGERS_WAIT if env["watches"] or state.waiting else context.hold
        return _apply(state, *batch[0], context._replace(hold=hold))
    env["watches"] = ()
    if blocked := state.memory and _unblocked(state):
        state.remember(BLOCKED, tuple(each for each in state.memory[BLOCKED] if each is not blocked))
        if state.is_told:
            state.say(sentence(f"nothing stops {blocked[0].title} now"), blocked[0].text.span)
        return _raise(state, frame, (blocked[1],), context._replace(watch=blocked[0]))
    return _trigger(state, frame) if context.hold == FREE and (state.waiting or env["triggers"]) else None


def _trigger(state: State, frame: Frame) -> bool | None:
    env, round_, due = frame.env, 1, []
    for each in env["triggers"]:
        round_ = max(round_, each.age[0] + 1)
        due += [each] * has_uses_left(state, each.live)
    for each in state.waiting:
        due += [make(Pending, ((round_, *each.age), *each[1:]))] * has_uses_left(state, each.live)
    at = next_text(state, [each.live for each in due], True, [each.age for each in due]) if len(due) > 1 else 0
    chosen = due.pop(at) if due else None
    env["triggers"], state.waiting = tuple(due), ()
    if chosen is None:
        return None
    live, frame.pc = chosen.live, 0
    chain = check_loop(state, live, chosen.context.chain)
    if state.is_told:
        causes = names(state, live.env[-1][1]) if live.env[-1][1][1:] else event_text(state, live.env[-1][1][0])
        state.say(sentence(f"{live.title} triggers, because {causes}"), live.text.span)
    return start_text(state, live, context_with(*chosen.context[:4], chain, chosen.context.cause), chosen.seen)


def _is_spent(state: State, live: Live) -> bool:
    """A rule that does the same whichever thing sets it off does not apply again to one that it has put right."""
    watch = state.rules.ready[live.text]
    return watch.is_impersonal and not watch.test(state, dict(live.env))


def _apply_next(state: State, frame: Frame) -> bool | None:
    due = [each for each in frame.env["due"] if has_uses_left(state, each[0]) and not _is_spent(state, each[0])]
    if not due:
        state.moment = None
        return None
    live, seen = due.pop(next_text(state, [live for live, _ in due], consequences=False))
    frame.env["due"], frame.pc = tuple(due), 0
    return _apply(state, live, seen, frame.context)


def hear(state: State, frame: Frame, stage: str, events: Items) -> None:
    """Announce what nothing can stop or change: the edge of a period, or that an action has been paid for."""
    verb = state.rules.verbs[events[0][0]]
    if len(events) == 1 and not (verb.is_spoken_of and is_heard(state, verb, events[0])):
        return
    context = frame.context
    age = (*context.path, frame.pc) if context.path and stage == "before" else newest(state)
    announce(state, [each.record() for each in events], listeners(state, stage, events), (*age, inf), context)


_SETTLE = stages(_rescan, _run_next, leave)
_BATCH = stages(_apply_next, leave)
