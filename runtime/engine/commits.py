"""Make a built-in event happen. Each gives back the event as it actually turned out."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...compiler.core.points import ELIMINATION, SETTING
from ...compiler.model.builtins import LANDED
from ...compiler.model.program import LOST, OVER, SQUARE, THE_GAME, WON
from . import lasting
from .grids import fits_on
from .moving import falls_short, move
from .records import Event, Number
from .rules import Cell, Slot, Verb
from .sequences import rearrange
from .showing import show
from .source import Source
from .state import State
from .texts import copies, covers
from .values import clamp, declared, read, slot_of, start_of, store, tidied, tidy, value_of
from .withholding import sift
from .wording import counted, event_text, sentence
from .zones import peers_of, shuffle


def _told(state: State, event: Event, more: str = "") -> Event:
    if state.is_told:
        state.say(sentence(event_text(state, event) + more), event.span)
    return event


def _noted(state: State, event: Event) -> Event:
    if state.observer:
        state.observer.happened(state, event)
    return _told(state, event)


def _cell(state: State, event: Event) -> tuple[str, Cell, Slot]:
    thing, cell = event.args[0][0], state.rules.cells[event.routine.topic]
    slot = cell.slots[state.types[thing]]
    assert slot
    return thing, cell, slot


def _room(state: State, thing: str, cell: Cell, wanted: Number) -> Number:
    """How much of a gain fits under the caps of the families that a counter is in."""
    for family in cell.families:
        if (slot := slot_of(state, thing, family)) and slot.high:
            held = read(state, thing, family)
            wanted = max(0, clamp(state, thing, family, held + wanted, slot) - held)
    return wanted


def _allowed(state: State, event: Event) -> Number:
    """How much of a gain or a loss the bounds allow."""
    (thing, cell, slot), asked = _cell(state, event), event.args[1]
    is_gain, context = event.routine.op == "gain", state.context
    actual = _room(state, thing, cell, asked) if is_gain and cell.families else asked
    sign, bound = (1, slot.high) if is_gain else (-1, slot.low)
    if bound or (context.strict and not is_gain):
        before = value_of(state, thing, cell)
        if bound and bound.value is None:
            limit = declared(state, thing, cell.name, bound)
        else:
            limit = clamp(state, thing, cell.name, before + sign * actual, slot)
        actual = max(0, min(actual, sign * (limit - before)))
        is_short = actual < asked or (not bound and cell.sort == "number" and before < asked)
        if is_short and context.strict and not is_gain:
            raise state.refuse(f"{thing} has {counted(state, before, cell.name)} and needs {asked}", event.span)
    if actual < asked and is_gain and context.strict and context.paying:
        raise state.refuse(f"{thing} cannot have that many more", event.span)
    return actual


def _add(state: State, event: Event, amount: Number) -> Number:
    thing, cell, slot = _cell(state, event)
    # Adding to a value is not reading it: a loop that only piles tokens up is still a loop.
    base = dict.get(state.values, (thing, cell.name))
    store(
        state, thing, cell, slot, now := tidy((start_of(state, thing, cell, slot) if base is None else base) + amount)
    )
    return now


def _tell_change(state: State, event: Event, actual: Number, now: Number) -> None:
    is_gain, is_number = event.routine.op == "gain", state.rules.cells[event.routine.topic].sort == "number"
    why = ", but the rest is over the limit" if is_gain else ", but there are no more"
    tried = f" ({event.attempted} attempted{why * (actual != event.args[1])})" * (event.attempted != actual)
    _told(state, event.with_arg(1, actual), tried + ("" if is_number else f", and now has {now}"))


def _changing(source: Source, verb: Verb) -> Any:
    """A gain or a loss, with only those bounds and starts that the game declares."""
    cell, known, sign = source.rules.cells[verb.routine.topic], source.constant, "+" if verb.op == "gain" else "-"
    allowed = f"actual = {source.call(_allowed, 'state', 'event')}"
    lines = ["(thing,), asked = event[1]", f"actual, values, key = asked, state.values, (thing, {known(cell.name)})"]
    if verb.op == "lose":
        lines.append("if values.get(key, 0) < asked: " * cell.is_bare + allowed)
    elif cell.is_capped:
        lines.append(allowed)
    if cell.is_bare:
        lines += [
            f"if now := {known(dict.get)}(values, key, 0) {sign} actual: values[key] = {tidied(source, 'now')}",
            "else: values.pop(key, None)",
            f"state.changed |= {known(cell.bit)}",
        ]
    else:
        lines.append(f"now = {source.call(_add, 'state', 'event', f'{sign}actual')}")
    lines.append(f"if state.is_told and event.attempted: {source.call(_tell_change, 'state, event, actual, now')}")
    return source.function(
        *lines, "return event if actual == asked else event.with_arg(1, actual)", takes="state, event"
    )


def _status(state: State, event: Event) -> Event:
    thing, cell, slot = _cell(state, event)
    wanted = event.routine.op == "become"
    if already := bool(value_of(state, thing, cell)) == wanted:
        event = falls_short(state, event, f"{thing} is {'already' if wanted else 'not'} {cell.name}")
    if event.held:
        lasting.begin(state, event.held)
    else:
        store(state, thing, cell, slot, int(wanted))
    if not already:
        _told(state, event, " for a time" if event.held else "")
    if not wanted:
        lasting.shed(state, (thing,), lambda each: each.statuses == frozenset({cell.name}))
    return event


def _set(state: State, event: Event) -> Event:
    thing, cell, slot = _cell(state, event)
    if cell.name == SQUARE and event.args[1] and not fits_on(state, thing, event.args[1][0]):
        return falls_short(state, event, "it does not fit there")
    lives = copies(state, cell.topic) if cell.is_modified and state.installed else ()
    earlier = [live.effect for live in lives if live.effect and covers(state, live, thing)]
    earlier = [ref for ref in earlier if (thing, cell.name) not in state.installed[ref].overridden]
    for ref in earlier if earlier and state.reading(SETTING, event.span) else ():
        made = state.installed[ref]
        lasting.change(state, ref, made._replace(overridden=made.overridden | {(thing, cell.name)}))
    store(state, thing, cell, slot, event.args[1])
    return _told(state, event)


def _shuffle(state: State, event: Event) -> Event:
    shuffle(state, event.args[0][0], event.span)
    if state.session.withheld:
        sift(state, event.args[0][0])
    return _told(state, event)


def _arrange(state: State, event: Event) -> Event:
    rearrange(state, event)
    return _told(state, event) if event.args[0] else event


def _result(state: State, event: Event) -> Event:
    """The game ends once the batch is over. Within it, and in "at the end" text, an earlier result stands."""
    thing, values = event.args[0][0], state.values
    result, opposite = (WON, LOST) if event.routine.op == "win" else (LOST, WON)
    is_over = (THE_GAME, OVER) in values
    if state.memory.get(("decided",)) or (is_over and ((thing, opposite) in values or (THE_GAME, opposite) in values)):
        return falls_short(state, event, "the result is already settled")
    if (thing, result) in values:
        return falls_short(state, event, "that has already happened")
    left = [each for each in peers_of(state, thing) if each != thing and (each, LOST) not in values]
    if result == WON or len(left) < 2 or not state.reading(ELIMINATION, event.span):
        values[THE_GAME, OVER] = 1
    values[thing, result], state.changed = 1, -1
    return _noted(state, event)


def committing(source: Source, verb: Verb) -> Any:
    """None unless it is a built-in event that happens just as it stands."""
    return _changing(source, verb) if verb.op in ("gain", "lose") else _COMMITS.get(verb.op)


_COMMITS: dict[str, Callable[[State, Event], Event]] = {
    "become": _status,
    "stop": _status,
    "set": _set,
    "link": _set,
    "move": move,
    "shuffle": _shuffle,
    "arrange": _arrange,
    "push": lambda state, event: event if LANDED in event.tags else _told(state, event),
    "win": _result,
    "defeat": _result,
    "reveal": show,
    "choose": _told,
    "resolve": lambda state, event: event,
}
