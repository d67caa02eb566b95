"""Move things, and see to what follows when they leave play, come back to it, or change hands."""

from __future__ import annotations

from collections.abc import Container
from functools import partial
from itertools import filterfalse
from operator import itemgetter
from typing import Any

from ...compiler.core.points import FULL_ZONE, GIVING, RETURNING
from ...compiler.model.builtins import PAID_EXTRA, PAID_X, SWAPPED
from ...compiler.model.program import THE_GAME, Zone
from ...dsl.diagnostics import Span
from . import lasting, slots
from .decisions import Items
from .grids import lay_out
from .likeness import Among
from .records import GONE, Event, Place, Snapshot
from .state import State
from .texts import check_understood
from .values import capacity
from .withholding import take_out, without_withheld
from .wording import event_text, sentence
from .zones import contents, controller_of, in_play, is_active_at, is_live, relocate, zone_at

NEW = "#create"
_MOST_TOLD_APART = 60
_AMOUNTS_TO = frozenset({"#elsewhere", "#into play", "#out of play", "#remove"})
_PAID = (PAID_X,), (PAID_EXTRA,)


def as_move(state: State, event: Event) -> Event:
    """One thing's move with where it is from, and tags for what it amounts to, as things stand now."""
    thing, is_new = event.args[0][0], NEW in event.tags
    origin, (to,) = state.where.get(thing), event.args[1] or (GONE,)
    zone = zone_at(state, to)
    will_be_in_play = zone.active if zone else is_new
    amounts_to = {
        "#elsewhere": origin != to,
        "#into play": will_be_in_play and not is_live(state, thing),
        "#out of play": not will_be_in_play and in_play(state, thing),
        "#remove": not is_new and not zone,
    }
    tags = event.tags - _AMOUNTS_TO | {tag for tag, is_so in amounts_to.items() if is_so}
    args = event.args[0], event.args[1], (origin,) if origin and origin is not GONE else (), event.args[3]
    return Event._make((event.routine, args, tags, *event[3:]))


def falls_short(state: State, event: Event, reason: str) -> Event:
    if state.context.strict:
        raise state.refuse(reason, event.span)
    if state.is_told and event.routine.op != "stop":
        state.say(sentence(f"{event_text(state, event, 'would')}, but {reason}"), event.span)
    return event._replace(cancelled=True)


def _left_out(state: State, things: Items, place: Place, span: Span, slot: int | None) -> Items:
    """Those that there is no room for."""
    arriving = tuple(thing for thing in things if slot or state.where.get(thing) != place)
    room = max(0, int(capacity(state, place)) - len(contents(state, place))) if arriving else 0
    room = int(slot in slots.vacant(state, place, things)) if slot else room
    # New things of one kind are all alike.
    are_alike = all(state.where.get(x) is GONE and state.types[x] == state.types[arriving[0]] for x in arriving)
    if not 0 < room < len(arriving) or state.context.strict or are_alike:
        return arriving[room:]
    asked = Among(
        "order", span, state=state, what=f"what there is room for in {place}", pool=arriving, least=room, most=room
    )
    asked.site, asked.incidental = ("room", arriving), True
    fitting = state.decide(asked)
    return tuple(thing for thing in arriving if thing not in fitting)


def _hindered(state: State, event: Event, place: Place, zone: Zone | None) -> tuple[dict[str, str], Items]:
    """Why each thing that cannot move cannot, and those of them that leave the game for want of room."""
    things, is_new = event.args[0], NEW in event.tags
    if zone is None:
        return {x: f"{x} has left the game" for x in things if state.where.get(x) is GONE and not is_new}, ()
    short = {thing: f"{place} does not hold such things" for thing in things if state.types[thing] not in zone.holds}
    if SWAPPED in event.tags:
        return short, ()
    slot = event.args[3] if zone.slots and type(event.args[3]) is int else None
    short |= {} if slot is None else slots.stuck(state, things, place, slot)
    fitting = tuple(thing for thing in things if thing not in short)
    over = _left_out(state, fitting, place, event.span, slot) if zone.capacity else ()
    # A thing that was only just made has nowhere to stay.
    is_burnt = over and not is_new and not state.context.strict and state.reading(FULL_ZONE, event.span)
    return short | dict.fromkeys(
        over, f"slot {slot} of {place} is taken" if slot else f"{place} is full"
    ), over if is_burnt else ()


def move(state: State, event: Event, before: Snapshot | None = None) -> Event:
    """Gives the event with only the things that did move. `before` is how things stood as its batch began."""
    is_new, rules, skipped = NEW in event.tags, state.rules, None
    if state.session.withheld:
        event, skipped = without_withheld(state, event, is_new)
    moving, to, _, end = event.args
    place = to[0] if to else GONE
    zone = rules.zones[state.types.get(place[0]), place[1]]
    short = burnt = renewed = told = None
    if zone is None or zone.capacity or not zone.holds.issuperset(map(state.types.get, moving)):
        short, burnt = _hindered(state, event, place, zone)
        moving = tuple(filterfalse(short.__contains__, moving))
    if (rules.has_slots or type(end) is int) and moving:
        slots.plan(state, moving, place, end, event.span)
    is_active = zone is not None and zone.active
    if is_active and state.memory:
        renewed = _renewed(state, moving, event.span)
    if short:
        for thing, reason in short.items():
            falls_short(state, as_move(state, event.with_arg(0, (thing,))), reason)
        event = event.with_arg(0, moving)
    if state.is_told:
        told = _worded(state, event, moving)
    if state.observer:
        state.observer.happened(state, event)
    if skipped:
        take_out(state, skipped)
    leaving: Items = ()
    if is_new and zone is None:
        state.rearrange()
        for thing in moving:
            del state.where[thing]
        state.live = {}
    elif moving:
        homes = [*map(state.where.get, moving)] if is_active and (event.held or state.installed) else None
        origins = state.knowledge and [*map(state.where.get, moving)]
        if is_active and rules.keeps_ages:
            lasting.make_newest(state, [*filterfalse(partial(is_live, state), moving)])
        leaving = _carry(state, moving, place, is_active, end, event.span, before)
        if origins:
            state.knowledge.moved(state, event, moving, origins)
        if homes and lasting.GIVEN_BACK not in event.tags:
            for thing, home in zip(moving, homes, strict=True):
                lasting.change_hands(state, thing, home, place, event.held)
    if renewed:
        for thing in renewed:
            _renew(state, thing)
    if told:
        for text in told:
            state.say(sentence(text), event.span)
    if is_new:
        _welcome(state, moving)
    if burnt:
        leaving += _carry(state, burnt, GONE, False, end, event.span, before)
        for thing in burnt if state.is_told else ():
            state.say(sentence(f"{thing} leaves the game"), event.span)
    if leaving:
        _depart(state, leaving)
    if rules.broken:
        for thing in filter(partial(is_live, state), moving):
            check_understood(state, thing)
    return event


def _worded(state: State, event: Event, things: Items) -> list[str]:
    if NEW in event.tags and len(things) > _MOST_TOLD_APART:
        place = f" in {event.args[1][0]}" if event.args[1] else ""
        return [f"{len(things):,} things, from {things[0]} to {things[-1]}, are created{place}"]
    return [event_text(state, as_move(state, event.with_arg(0, (thing,)))) for thing in things]


def _welcome(state: State, things: Items) -> None:
    for kind in dict.fromkeys(map(state.types.__getitem__, things)):
        state.session.consulted[state.rules.program.kinds[kind].block] = None
    for thing in things if state.rules.grids else ():
        lay_out(state, thing)


def _depart(state: State, things: Items) -> None:
    if state.memory and (paid := [key for key in state.memory if key[2:] in _PAID and key[1] in things]):
        state.forget(*paid)
    if state.installed:
        lasting.shed(state, set(things), lambda _: True)
    if state.installed or state.memory or not set(things).isdisjoint(map(itemgetter(0), state.values)):
        _note_departure(state, things)


def _carry(
    state: State, things: Items, place: Place, is_active: bool, end: str | int, span: Span, before: Snapshot | None
) -> Items:
    """Gives those that thereby leave play."""
    where, changes_hands = state.where, bool(state.owners)
    origins = dict.fromkeys(map(where.get, things)) if len(things) > 1 else (where.get(things[0]),)
    leaving: Items = ()
    for origin in origins:
        if not is_active and (origin is None or (origin[1] in state.rules.active and is_active_at(state, origin))):
            leaving += things if len(origins) == 1 else _those_in(state, things, origin)
        if origin is not None and origin[0] != place[0] and origin[0] != THE_GAME and origin is not GONE:
            changes_hands = True
    if leaving:
        now = state.snapshot()
        state.last = state.last | dict.fromkeys(leaving, (state.moment or before or now, now.tables["values"]))
    if changes_hands:
        _hand_over(state, things, place, is_active)
    (slots.relocate_among_slots if state.rules.has_slots else relocate)(state, things, origins, place, end, span)
    return leaving


def _those_in(state: State, things: Items, place: Place | None) -> Items:
    return tuple([thing for thing in things if state.where.get(thing) == place])


def _hand_over(state: State, things: Items, place: Place, is_active: bool) -> None:
    """The owner is kept while another holds a thing. Whether a hand or a pile changes the owner is open."""
    holder, owners = place[0], dict(state.owners)
    # What is kept under someone's piece does not come to belong to that piece.
    is_kept = place is GONE or controller_of(state, holder) != holder
    for thing in things:
        origin = state.where.get(thing, GONE)
        zone = zone_at(state, origin)
        if thing in owners or (zone and origin[0] != THE_GAME and (is_kept or state.types[holder] in zone.holders)):
            first, latest = owners.pop(thing, (origin[0], origin[0]))
            latest = latest if is_active or is_kept else holder
            if holder != THE_GAME and (first, latest) != (holder, holder):
                owners[thing] = first, latest
    state.owners = owners


def owner_of(state: State, thing: str, span: Span) -> str:
    if thing not in state.owners:
        return controller_of(state, thing)
    first, latest = state.owners[thing]
    return first if first == latest or state.reading(GIVING, span) else latest


def _note_departure(state: State, things: Items) -> None:
    """What a thing would be rid of, if it came back as a new one: its changes, its uses, and effects on it."""
    if state.stated_way(RETURNING) != 0:
        marks: dict[str, list[Items]] = {thing: [] for thing in things}
        for key, value in state.values.items():
            if value != state.as_printed.get(key):
                marks.get(key[0], []).append(("value", key, value))
        for use in (key[3] for key in state.memory if key[0] == "use" and key[3][1] and not key[3][2]):
            marks.get(use[1][0], []).append(("use", use))
        for ref, made in state.installed.items():
            for thing in {x for name, its in made.env if name.startswith("%") and type(its) is tuple for x in its}:
                marks.get(thing, []).append(("effect", ref))
        state.memory = state.memory | {("left", thing): frozenset(its) for thing, its in marks.items() if its}


def _still_marked(state: State, thing: str) -> list[Items]:
    uses = {key[3] for key in state.memory if key[0] == "use"}
    tables: dict[str, Container[Any]] = {"value": state.values, "use": uses, "effect": state.installed}
    return [mark for mark in state.memory.get(("left", thing), ()) if mark[1] in tables[mark[0]]]


def _renewed(state: State, things: Items, span: Span) -> list[str]:
    """Those that come back with something to be rid of. If they are the same things, that is only forgotten."""
    back = [thing for thing in things if ("left", thing) in state.memory and not in_play(state, thing)]
    if any(_still_marked(state, thing) for thing in back) and state.reading(RETURNING, span):
        return back
    if back and not state.context.strict:
        state.forget(*(("left", thing) for thing in back))
    return []


def _renew(state: State, thing: str) -> None:
    for sort, key, *value in _still_marked(state, thing):
        if sort == "effect":
            made = state.installed[key]
            lasting.change(
                state,
                key,
                lasting.without(made, {thing}, {x for x, its in made.env if x[0] == "%" and type(its) is tuple}),
            )
        elif sort == "use":
            state.forget(*(each for each in state.memory if each[0] == "use" and each[3] == key))
        elif key in state.as_printed:
            state.values[key] += state.as_printed[key] - value[0]
        elif state.values[key] == value[0] or key[1] not in state.rules.program.attributes:
            del state.values[key]
        elif (slot := state.rules.cells[key[1]].slots[state.types[thing]]) and slot.base and slot.base.value is None:
            # What it has gained or lost since it left is kept.
            state.values[key] = max(0, state.values[key] - value[0] + slot.base.fixed)
    state.forget(("left", thing))
    if state.is_told:
        state.say(
            sentence(f"{thing} comes back as a new thing"), state.rules.program.kinds[state.types[thing]].block.span
        )
