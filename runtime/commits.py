"""Make a built-in event happen. Each gives back the event as it actually turned out."""

from __future__ import annotations

from ..compiler.program import LOST, OVER, SQUARE, THE_GAME, WON, Routine
from . import lasting
from .attributes import clamp, read, slot_of, store, stored, tidy
from .decisions import Decision
from .fields import capacity
from .grids import fits_on, lay_out
from .live import check_understood
from .narration import counted, event_text, sentence
from .run import Run, refuse
from .state import GONE, Event, Number
from .zones import contents, in_play, is_live, relocate, shuffle, zone_at


def commit(run: Run, event: Event, routine: Routine) -> Event:
    thing, world = event.args[0][0], run.world
    if routine.op in ("gain", "lose"):
        return _change(run, event, routine, thing)
    if routine.op in ("become", "stop"):
        return _status(run, event, routine, thing)
    if routine.op == "move":
        return _move(run, event, thing)
    if routine.topic == SQUARE and event.args[1] and not fits_on(run, thing, event.args[1][0]):
        return _falls_short(run, event, "it does not fit there")
    if routine.op in ("set", "link"):
        slot = slot_of(run, thing, routine.topic)
        assert slot
        store(run, thing, routine.topic, event.args[1], slot)
    elif routine.op == "shuffle":
        shuffle(run, thing, event.span)
    elif routine.op in ("win", "defeat"):
        if routine.op == "win" or not _goes_on_without(run, event, thing):
            world.values[THE_GAME, OVER] = 1
        world.values[thing, WON if routine.op == "win" else LOST] = 1
    run.dirty = True
    run.say(lambda: sentence(event_text(run, event)), event.span)
    return event


def _goes_on_without(run: Run, event: Event, loser: str) -> bool:
    """With two or more others still in, "X loses" does not say whether that ends the game."""
    world, kinds = run.world, run.machine.program.kinds
    kind = kinds[world.types[loser]]
    peers = kinds[kind.parents[0]].type if kind.is_card else kind.type
    losing = {each.args[0][0] for each in run.stack[-1].env["events"] if each.routine == event.routine}
    left = [
        name for name, each in world.types.items() if each in peers and name not in losing and not read(run, name, LOST)
    ]
    if len(left) < 2:
        return False
    what = "whether the game ends when one of several loses"
    return bool(
        run.assume(Decision("reading", what, ("it ends", "it goes on"), event.span, fact=("loses", event.span)))
    )


def _falls_short(run: Run, event: Event, reason: str) -> Event:
    if run.context.strict:
        raise refuse(run, reason, event.span)
    if run.machine.program.routines[event.routine].op != "stop":
        run.say(lambda: sentence(f"{event_text(run, event, 'would')}, but {reason}"), event.span)
    return event._replace(cancelled=True)


def _room(run: Run, thing: str, name: str, wanted: Number) -> Number:
    """How much of a gain fits under the caps of the families that a counter is in."""
    for family in run.machine.program.attributes.values():
        if name in family.members and (slot := slot_of(run, thing, family.name)) and slot.high:
            held = read(run, thing, family.name)
            wanted = max(0, clamp(run, thing, family.name, held + wanted, slot) - held)
    return wanted


def _change(run: Run, event: Event, routine: Routine, thing: str) -> Event:
    name, asked, sign = routine.topic, event.args[1], 1 if routine.op == "gain" else -1
    slot = slot_of(run, thing, name)
    assert slot
    is_number = run.machine.program.attributes[name].sort == "number"
    actual = _room(run, thing, name, asked) if sign > 0 else asked
    if (slot.high if sign > 0 else slot.low) or (sign < 0 and run.context.strict):
        before = read(run, thing, name)
        actual = max(0, sign * (clamp(run, thing, name, before + sign * actual, slot) - before))
        if sign < 0 and run.context.strict and (actual < asked or (is_number and not slot.low and before < asked)):
            raise refuse(run, f"{thing} has {counted(run, before, name)} and needs {asked}", event.span)
    if sign > 0 and actual < asked and run.context.strict and run.context.paying:
        raise refuse(run, f"{thing} cannot have that many more", event.span)
    # Adding to a value is not reading it: a loop that only piles tokens up is still a loop.
    reads, run.reads = run.reads, None
    try:
        base = stored(run, thing, name, slot)
    finally:
        run.reads = reads
    store(run, thing, name, tidy(base + sign * actual), slot)
    done = event.with_arg(1, actual)
    why = "" if actual == asked else ", but the rest is over the limit" if sign > 0 else ", but there are no more"
    tried = f" ({event.attempted} attempted{why})" if event.attempted != actual else ""
    now = "" if is_number else f", and now has {base + sign * actual}"
    if event.attempted:
        run.say(lambda: sentence(f"{event_text(run, done)}{tried}{now}"), event.span)
    return done


def _status(run: Run, event: Event, routine: Routine, thing: str) -> Event:
    name, wanted = routine.topic, routine.op == "become"
    slot, already = slot_of(run, thing, name), bool(read(run, thing, name)) == wanted
    assert slot
    if already:
        event = _falls_short(run, event, f"{thing} is {'already' if wanted else 'not'} {name}")
    if event.held:
        lasting.begin(run, event.held)
    else:
        store(run, thing, name, int(wanted), slot)
    if not already:
        run.say(lambda: sentence(event_text(run, event) + (" for a time" if event.held else "")), event.span)
    if not wanted:
        lasting.shed(run, thing, name)
    return event


def as_move(run: Run, event: Event) -> Event:
    """A move with where it is from, and tags for what it amounts to, as things stand now."""
    thing, is_new = event.args[0][0], "#create" in event.tags
    origin, (to,) = run.world.where.get(thing), event.args[1] or (GONE,)
    zone = zone_at(run, to)
    will_be_in_play = zone.active if zone else is_new
    amounts_to = {
        "#elsewhere": origin != to,
        "#into play": will_be_in_play and not is_live(run, thing),
        "#out of play": not will_be_in_play and in_play(run, thing),
        "#remove": not is_new and not zone,
    }
    tags = event.tags - amounts_to.keys() | {tag for tag, so in amounts_to.items() if so}
    return event.with_arg(2, (origin,) if origin and origin != GONE else ())._replace(tags=frozenset(tags))


def _move(run: Run, event: Event, thing: str) -> Event:
    world, is_new = run.world, "#create" in event.tags
    origin, (to,) = world.where.get(thing), event.args[1] or (GONE,)
    if origin == GONE and not is_new:
        return _falls_short(run, event, f"{thing} has left the game")
    if zone := zone_at(run, to):
        if world.types[thing] not in zone.holds:
            return _falls_short(run, event, f"{to} does not hold such things")
        if origin != to and zone.capacity and len(contents(world, to)) >= capacity(run, to):
            return _falls_short(run, event, f"{to} is full")
    done = as_move(run, event)
    if is_new and not zone:
        del world.where[thing]
    else:
        relocate(run, thing, to, event.args[3])
    run.dirty = True
    run.say(lambda: sentence(event_text(run, done)), event.span)
    if is_new:
        lay_out(run, thing)
        run.session.consulted[run.machine.program.kinds[world.types[thing]].block] = None
    if "#out of play" in done.tags:
        lasting.shed(run, thing)
    if is_live(run, thing):
        check_understood(run, thing)
    return done
