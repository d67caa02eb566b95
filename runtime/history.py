"""The log of what has happened in each period. A past event's things are read as they were then."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from ..compiler import ir
from ..compiler.abilities import Ability
from ..compiler.trees import find
from .attributes import read, slot_of
from .decisions import StoppedError, UndecidedError
from .live import Live, fits
from .run import Run
from .state import Env, Event, Items


def log(run: Run, event: Event) -> None:
    world, periods = run.world, run.machine.logged.get(event.routine, ())
    event = event._replace(then=_as_it_stands(run, event)) if periods else event
    for period in periods:
        for depth in range(1, world.depth(period) + 1) or (0,):
            key = "log", period, depth, event.routine
            world.memory[key] = (*world.memory.get(key, ()), event)
            run.dirty = True


def _as_it_stands(run: Run, event: Event) -> Items:
    things = (item for value in (*event.args, event.source) if type(value) is tuple for item in value)
    then: list[tuple[tuple[str, str], Any]] = []
    for thing in dict.fromkeys(each for each in things if each in run.world.types):
        for name in sorted(run.machine.remembered[event.routine]):
            if name == "#where":
                then.append(((thing, name), run.world.where.get(thing)))
            elif slot_of(run, thing, name):
                # What is not known yet is read when it is needed.
                with suppress(UndecidedError, StoppedError):
                    then.append(((thing, name), read(run, thing, name)))
    return tuple(then)


def last_known(run: Run, listeners: Iterable[Live], things: Sequence[str]) -> Items:
    """The things' numbers as they stand, as far as these triggers read them."""
    attributes, found = run.machine.program.attributes, []

    def numbers(ability: Ability) -> list[str]:
        names = (each.name for each in find(ir.Attribute, getattr(ability.text, "effect", None)))
        return [name for name in names if name in attributes and attributes[name].sort == "number"]

    abilities = {live.ability for live in listeners} if things else set()
    for name in sorted(
        {name for each in abilities for name in run.machine.once(("numbers", each), partial(numbers, each))}
    ):
        for thing in (each for each in things if slot_of(run, each, name)):
            with suppress(UndecidedError, StoppedError):
                found.append(((thing, name), read(run, thing, name)))
    return tuple(found)


def recall(
    run: Run, pattern: ir.Pattern, period: str, env: Env, previous: bool = False, attempts: bool = False
) -> Items:
    """The period's events that fit the pattern."""
    if run.reads is not None:
        run.reads.add("#log")
    when = "last" if previous else run.world.depth(period)
    logs = (run.world.memory.get(("log", period, when, routine), ()) for routine in sorted(pattern.routines))
    return tuple(event for events in logs for event in events if _fitted(run, pattern, event, env, attempts))


def _fitted(run: Run, pattern: ir.Pattern, event: Event, env: Env, attempts: bool) -> bool:
    if not event.then:
        return fits(run, pattern, event, env, attempts)
    now, outer = run.world.where, run.then
    run.then = dict(event.then)
    run.world.where = now | {thing: place for (thing, name), place in event.then if name == "#where" and place}
    try:
        return fits(run, pattern, event, env, attempts)
    finally:
        run.world.where, run.then = now, outer
