"""What the engine itself records about things, places, parts, events and lasting effects."""

from __future__ import annotations

from typing import Any

from .attributes import declared
from .decisions import StoppedError
from .grids import field_of_space
from .ordering import from_seat
from .run import Run
from .state import GONE, EffectRef, Event, Items, PartRef, Place
from .zones import contents, in_order, in_play, owner_of, settle_order, zone_at

NUMERIC_FIELDS = frozenset(
    {
        "#amount",
        "#attempted",
        "#prevented",
        "#position",
        "#slot",
        "#removed",
        "#capacity",
        "#bought",
        "#temporary",
        "#column",
        "#row",
        "#edge",
    }
)
_UNLIMITED = 10**18


def field_of(run: Run, item: Any, name: str) -> Any:
    if isinstance(item, Event):
        return _of_event(run, item, name)
    if isinstance(item, Place):
        return (item.holder,) if name == "#holder" else capacity(run, item)
    if isinstance(item, PartRef):
        return run.world.memory.get(("bought", item.bearer), ()).count(item.part)
    if isinstance(item, EffectRef):
        return _of_effect(run, item, name)
    return _of_thing(run, item, name)


def capacity(run: Run, place: Place) -> Any:
    zone = zone_at(run, place)
    return declared(run, place.holder, place.zone, zone.capacity) if zone and zone.capacity else _UNLIMITED


def _of_event(run: Run, event: Event, name: str) -> Any:
    routine = run.machine.program.routines[event.routine]
    match name:
        case "#subject":
            return () if routine.subject is None else event.args[routine.subject]
        case "#amount":
            return 0 if routine.amount is None or event.cancelled else event.args[routine.amount]
        case "#prevented":
            return event.prevented
        case "#attempted":
            return event.attempted
        case "#source":
            return event.source
        case "#owner":
            return event.owner
        case "#tags":
            return tuple(event.tags)
    return next((value for role, value in zip(routine.roles, event.args, strict=True) if role.name == name), ())


def _of_effect(run: Run, ref: EffectRef, name: str) -> Any:
    text, made = run.machine.lasting[ref.text], run.world.lasting.get(ref)
    if name == "#temporary":
        return int(bool(text.duration.period or text.duration.until or text.duration.ending or text.once))
    if made is None:
        return ()
    if name == "#targets":
        return tuple(thing for var, things in made.env if var in text.targets for thing in things)
    return made.source if name == "#source" else made.owner


def _of_thing(run: Run, thing: str, name: str) -> Any:
    world = run.world
    place = world.where.get(thing)
    match name:
        case "#owner":
            return (owner_of(world, thing),)
        case "#column" | "#row" | "#edge" | "#occupants":
            return field_of_space(run, thing, name)
        case "#type":
            return (world.types[thing],)
        case "#removed":
            return int(place == GONE)
        case "#place":
            return (place,) if place and place != GONE else ()
        case "#neighbours":
            return _neighbours(run, thing)
        case "#next" | "#previous":
            others = from_seat(_ring(run, thing), (thing,))[1:]
            return (*(others if name == "#next" else reversed(others)), thing)
    zone = zone_at(run, place) if place else None
    if place and zone and zone.ordered:
        order = settle_order(run, place, (thing,), 1)
        return world.zones[place].index(thing) if name == "#slot" else order.index(thing) + 1
    peers = run.machine.program.kinds[_family(run, thing)].type
    return 0 if name == "#slot" else 1 + [each for each, kind in world.types.items() if kind in peers].index(thing)


def _neighbours(run: Run, thing: str) -> Items:
    place = run.world.where.get(thing)
    if not in_play(run, thing):
        raise StoppedError("gap", f"{thing} is not in play, and the rules do not say what is next to it then")
    if not (place and (zone := zone_at(run, place)) and zone.ordered):
        return ()
    row = settle_order(run, place, contents(run.world, place), 2)
    at = row.index(thing)
    return (*row[max(0, at - 1) : at], *row[at + 1 : at + 2])


def _family(run: Run, thing: str) -> str:
    kind = run.machine.program.kinds[run.world.types[thing]]
    return kind.parents[0] if kind.is_card else kind.id


def _ring(run: Run, thing: str) -> Items:
    place = run.world.where.get(thing)
    if place and (zone := zone_at(run, place)) and zone.ordered:
        return in_order(run, contents(run.world, place))
    return tuple(each for each in run.world.types if each == thing or in_play(run, each))
