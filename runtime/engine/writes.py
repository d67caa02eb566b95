"""The core's `Write`s that are no events. Each takes the state, the frame, the node and its operands' values."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...compiler.core.nodes import Write
from ...compiler.core.points import BETWEEN
from ...compiler.model.program import LOST, OVER, SQUARE, THE_GAME, WON, Step
from ...dsl.diagnostics import Span
from ...dsl.words import listed
from . import history, lasting, notes
from .calls import tell_refusal
from .decisions import Items, RefusedError, StoppedError
from .events import MOST_THINGS
from .grids import fits_on, lay_out
from .ordering import pick_first, players_choose
from .permitting import spend_permissions
from .records import FREE, Period, Place, Script, make, may_be_passed
from .replacing import adjust, redirect
from .rules import TIME
from .settling import ENDED, ENDING, HELD_ENDINGS
from .slots import relocate_among_slots, slot_count, stuck
from .state import Frame, State
from .texts import NOTHING_BOUGHT
from .values import capacity, clamp, slot_of, store
from .wording import counted, event_text
from .zones import contents, controller_of, shuffle, zone_at

STEPS_PER_GAME = 2_000_000


def _at_edge(state: State, period: Period, edge: str, depth: int, span: Span) -> None:
    """What lasts for a period counts its starts, and ends at its edge."""
    due = [
        (ref, made)
        for ref, made in state.installed.items()
        if made.lasting.period == period.name
        and (made.subject is None or not set(made.subject).isdisjoint(period.subject))
    ]
    # "This turn", said between two turns, may mean the one that is over.
    between = [
        ref for ref, x in due if edge == "start" != x.lasting.edge and not (x.starts or x.depth) and x.subject is None
    ]
    is_over = between and ("taken", "", period.name) in state.memory and state.reading(BETWEEN, span)
    for ref, made in due:
        if edge == "start" and made.starts:
            made = made._replace(starts=made.starts - 1, depth=depth, dormant=made.dormant and made.starts > 1)
            lasting.change(state, ref, made)
        if (is_over and ref in between) or (
            edge == made.lasting.edge and not made.starts and (depth <= made.depth or not made.depth)
        ):
            lasting.finish(state, ref)


def _open(state: State, frame: Frame, node: Write, subject: Items) -> None:
    period = make(Period, (node.key[0], subject, node.key[1]))
    if state.installed:
        _at_edge(state, period, "start", state.depth(period.name) + 1, node.span)
    if state.observer:
        state.observer.started(state, period)
    if state.memory:
        history.end_count(state, period.name, 0, None)
    state.periods += (period,)
    state.changed |= TIME


def _close(state: State, frame: Frame, node: Write, subject: Items) -> None:
    name, taken = node.key
    if state.installed:
        _at_edge(state, Period(name, subject, taken), "end", state.depth(name), node.span)
    if state.memory:
        history.end_count(state, name, state.depth(name), subject)
    if name in state.rules.book.timed and ("taken", "", name) not in state.memory and history.has_turns(state, name):
        state.remember(("taken", "", name), True)
    for at in range(len(state.periods) - 1, -1, -1):
        if state.periods[at][::2] == node.key:
            state.periods = state.periods[:at] + state.periods[at + 1 :]
            break
    state.changed |= TIME
    if name == "game":
        # Where triggers were being held back, they have yet to hear of the end.
        state.forget(ENDING)
        state.memory |= {ENDED: True} if frame.context.hold == FREE else {}
        state.values[THE_GAME, OVER] = 1


def _finish(state: State, frame: Frame, node: Write) -> None:
    is_decided = any(key[1] == WON or key == (THE_GAME, LOST) for key in state.values)
    state.memory = state.memory | {ENDING: True, ("decided",): is_decided}


def _owe(state: State, frame: Frame, node: Write, events: Items | None = None) -> None:
    key = "owed", "", node.key
    if events and (owed := state.memory.get(key)) and len({each.subject for each in owed + events}) > 1:
        rivals = event_text(state, owed[0]), event_text(state, events[0])
        if pick_first(state, (0, 1), lambda at: f"'{rivals[at]}'", node.span, players_choose(state)):
            state.remember(key, events + owed)
            return
    state.remember(key, state.memory[key][1:] if events is None else state.memory.get(key, ()) + events)


def _buy(state: State, frame: Frame, node: Write, parts: Items) -> None:
    buyer = next((at for at in range(len(state.stack) - 1, 0, -1) if state.stack[at].code.is_action), 0)
    for ref in parts:
        bought, _, granted = state.memory.get(("bought", ref.bearer), NOTHING_BOUGHT)
        granted += (ref,) * (ref.env is not None)
        state.remember(("bought", ref.bearer), (tuple(sorted((*bought, ref.part), key=id)), buyer, granted))


def _forget(state: State, frame: Frame, node: Write) -> None:
    state.forget(*(key for key, its in state.memory.items() if key[0] == "bought" and its[1] == len(state.stack) - 1))


def _dispel(state: State, frame: Frame, node: Write, effects: Items) -> None:
    for ref in effects:
        lasting.finish(state, ref)


def _strip(state: State, frame: Frame, node: Write, things: Items) -> None:
    """Of all effects, or of those that only give text with these labels; no labels at all stands for any text."""
    labels = node.key

    def is_wanted(each: Any) -> bool:
        return labels is None or (each.gifts is not None and all(not labels or labels & set(x) for x in each.gifts))

    lasting.shed(state, things, is_wanted, lapses=True)


# A ruling's situation is written straight into the state. Nothing is triggered by it.


def _impossible(reason: str, span: Span) -> StoppedError:
    return StoppedError("situation", f"the situation cannot be set up: {reason}", span)


def _there(things: Items, node: Write) -> Items:
    if not things:
        raise _impossible("this speaks of something that is not there", node.span)
    return things


def _bring_in(state: State, frame: Frame, node: Write, names: Items) -> None:
    kind, is_unnamed = node.key
    state.session.consulted[state.rules.program.kinds[kind].block] = None
    if len(state.types) > MOST_THINGS:
        raise StoppedError("budget", f"there would be more than {MOST_THINGS} things", node.span)
    if names[0] in state.types:
        raise _impossible(f"something is already called {names[0]}", node.span)
    state.add(names[:1], kind, is_unnamed)
    lay_out(state, names[0])


def _put_in_slot(state: State, thing: str, slot: int, span: Span) -> None:
    place = state.where.get(thing)
    if place is None or not slot_count(state, place):
        raise _impossible(f"it does not say in which zone's slot {thing} is", span)
    if reason := stuck(state, (thing,), place, slot).get(thing):
        raise _impossible(reason, span)
    relocate_among_slots(state, (thing,), (place,), place, slot, span)


def _give(state: State, frame: Frame, node: Write, things: Items, value: Any) -> None:
    for thing in _there(things, node):
        if node.key == "#slot number":
            _put_in_slot(state, thing, value, node.span)
            continue
        if node.key == SQUARE and (len(value) != 1 or not fits_on(state, thing, value[0])):
            raise _impossible(f"{thing} needs one square that it fits on", node.span)
        if not (slot := slot_of(state, thing, node.key)):
            raise _impossible(f"{thing} has no {node.key}", node.span)
        store(state, thing, cell := state.rules.cells[node.key], slot, value)
        if cell.sort == "number" and not state.rules.program.kinds[state.types[thing]].is_card:
            state.as_printed = {(thing, node.key): value} | state.as_printed


def _is_held(state: State, thing: str) -> bool:
    return controller_of(state, thing) != thing


def _put(state: State, frame: Frame, node: Write, things: Items, where: Items) -> None:
    for thing in _there(things, node):
        place = _there(where, node)[0]
        if node.key == "owner":
            state.rearrange()
            state.owners = state.owners | {thing: (place, place)}
        if node.key in ("owner", "controller"):
            if thing in state.where and (
                controller_of(state, thing) == place or (node.key == "owner" and _is_held(state, thing))
            ):
                continue
            zones = [zone for named in state.rules.program.zones.values() for zone in named]
            zones = [zone for zone in zones if state.types[place] in zone.holders and state.types[thing] in zone.holds]
            if len(zones := [zone for zone in zones if zone.active] or zones) != 1:
                raise _impossible(f"it does not say which of {place}'s zones {thing} is in", node.span)
            place = Place(place, zones[0].name)
        if (zone := zone_at(state, place)) is None or state.types[thing] not in zone.holds:
            raise _impossible(f"{thing} cannot be in {place}", node.span)
        if state.where.get(thing) != place or node.key == "top":
            relocate_among_slots(
                state, (thing,), (state.where.get(thing),), place, "top" if node.key == "top" else "bottom", node.span
            )
        if state.knowledge:
            state.knowledge.placed(state, thing)


def _mix(state: State, frame: Frame, node: Write, places: Items) -> None:
    for place in _there(places, node):
        shuffle(state, place, node.span)


def _start(state: State, frame: Frame, node: Write, subject: Items) -> None:
    state.periods += (Period(node.key, subject[:1], taken=False),)
    state.changed |= TIME


def verify(state: State, span: Span) -> None:
    """A situation may not break a cap."""
    for (thing, name), value in [*state.values.items()]:
        attribute = state.rules.program.attributes.get(name)
        if attribute and attribute.sort in ("counter", "number") and (slot := slot_of(state, thing, name)):
            if value != int(value) and attribute.sort == "counter":
                raise _impossible(f"{thing} cannot have a fraction of a {name}", span)
            if (allowed := clamp(state, thing, name, value, slot)) != value:
                raise _impossible(f"{thing} has {counted(state, value, name)}, and the limit is {allowed}", span)
    for place in state.zones:
        if len(contents(state, place)) > capacity(state, place):
            raise _impossible(f"{place} holds at most {capacity(state, place)}", span)


def open_game(state: State) -> None:
    if broken := state.rules.program.broken:
        titles = listed(each.title for each in broken[:3])
        raise StoppedError("gap", f"{titles} did not compile, and could bear on this", broken[0].span)
    lay_out(state, THE_GAME)


def _steer(state: State, frame: Frame, node: Write, line: Step | None) -> None:
    """At the start of a `when` line, and with None at its end."""
    script, state.script = state.script, None
    if line is not None:
        if line.choices or line.rolls or line.aim or line.moves is not None:
            state.script = Script(line.choices, line.rolls, line.moves, line.named, line.span, aim=line.aim)
        state.step_limit = STEPS_PER_GAME if line.moves is not None else state.step_limit
        if state.observer:
            state.observer.began(state)
    elif script and script.moves is not None:
        # Nothing will come back to end these, so the ruling's later lines may.
        state.periods = tuple(each._replace(taken=False) for each in state.periods)
        if left := [line for line in script.moves if not may_be_passed(line)]:
            raise StoppedError("script", f"'{left[0].raw()}' is left over: the game has ended", left[0].span)
        if missing := [name for name in script.named if name not in state.types]:
            raise StoppedError(
                "situation", f"nothing in the game is called {listed(missing, 'or')} at this point", node.span
            )
    elif script and script.aim:
        raise StoppedError("script", f"nothing in this lets {script.aim} be picked", node.span)
    elif script and (unused := script.choices + script.rolls):
        why = "a decision with only one option is not asked" if script.choices else "there were fewer rolls than that"
        raise StoppedError("script", f"the answer '{unused[0]}' is left over: {why}", node.span)


def _release(state: State, frame: Frame, node: Write) -> None:
    if endings := state.memory.get(HELD_ENDINGS):
        state.latched, state.changed = state.latched - endings, -1
    state.forget(HELD_ENDINGS)


def _mark(state: State, frame: Frame, node: Write, found: Any) -> None:
    state.marks += (found,)


def _refuse(state: State, frame: Frame, node: Write, what: str, is_over: bool) -> None:
    tell_refusal(
        state, what, RefusedError("the game is over", node.span) if is_over or not state.refusal else state.refusal
    )
    state.marks += (True,)


WRITERS: dict[str, Callable[..., None]] = {
    "adjust": adjust,
    "redirect": redirect,
    "spend": lambda state, frame, node, events: spend_permissions(state, events[0]),
    "note": notes.note,
    "unaim": notes.unaim,
    "lend": notes.lend,
    "square up": notes.square_up,
    "imitate": notes.imitate,
    "dispel": _dispel,
    "strip": _strip,
    "open": _open,
    "close": _close,
    "finish": _finish,
    "owe": _owe,
    "repay": _owe,
    "use": lambda state, frame, node, lives: history.use(state, lives[0], state.rules.ready[lives[0].text].node.limit),
    "buy": _buy,
    "forget": _forget,
    "bring in": _bring_in,
    "give": _give,
    "put": _put,
    "mix": _mix,
    "start": _start,
    "verify": lambda state, frame, node: verify(state, node.span),
    "lay out": lambda state, frame, node: open_game(state),
    "steer": _steer,
    "release": _release,
    "mark": _mark,
    "refuse": _refuse,
}
