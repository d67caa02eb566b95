"""Say how a game stands."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ...compiler.program import FOOTPRINT, SQUARE, THE_GAME, Attribute
from ...runtime.attributes import read
from ...runtime.decisions import RefusedError, StoppedError, UndecidedError
from ...runtime.fields import field_of
from ...runtime.narration import counted, names, show
from ...runtime.run import Code, Context, Frame, Run, Session
from ...runtime.state import GONE, Cluster, Place
from ...runtime.zones import contents, in_play, zone_at

_STEPS_TO_READ = 100_000


def readings(run: Run) -> Iterator[tuple[str, Attribute, Any]]:
    """What each thing has now, with its modifiers. A value that the game has yet to settle is left out."""
    twin, world = run.copy(), run.world
    twin.session = Session(run.session.prefer, _STEPS_TO_READ)
    twin.stack.append(Frame(Code(), {}, Context()))
    attributes = [each for each in run.machine.program.attributes.values() if not each.members]
    for thing, kind in world.types.items():
        if thing in world.squares or world.where.get(thing) == GONE:
            continue
        for attribute in attributes:
            if kind in attribute.slots and (in_play(run, thing) or (thing, attribute.name) in world.values):
                try:
                    yield thing, attribute, read(twin, thing, attribute.name)
                except (UndecidedError, StoppedError, RefusedError):
                    twin.reset_scratch()


def _is_worth_saying(run: Run, thing: str, attribute: Attribute, value: Any) -> bool:
    """A card's printed numbers are on the card."""
    if attribute.name == FOOTPRINT:
        return bool(value > 1)
    if attribute.sort != "number":
        return bool(value)
    base = attribute.slots[run.world.types[thing]].base
    return value != getattr(base, "value", None) or (bool(value) and thing not in run.world.where)


def _having(run: Run, attribute: Attribute, value: Any) -> str:
    if attribute.name == SQUARE:
        return f"on {names(run, value)}"
    if attribute.sort == "counter":
        return counted(run, value, attribute.name)
    if attribute.sort == "status":
        return attribute.name
    return f"{attribute.name} {names(run, value) if attribute.sort == 'link' else value}"


def _pile(run: Run, things: tuple[str, ...], notes: dict[str, list[str]]) -> str:
    """Copies that there is nothing to say about are counted under their card's name."""
    kinds, world = run.machine.program.kinds, run.world
    noted = [f"{thing} ({', '.join(notes[thing])})" for thing in things if thing in notes]
    plain = Counter(kinds[world.types[thing]].name for thing in things if thing not in notes)
    return ", ".join([*noted, *(name if copies == 1 else f"{name} x{copies}" for name, copies in plain.items())])


def _zone(run: Run, place: Place, notes: dict[str, list[str]]) -> str:
    zone = zone_at(run, place)
    if not (zone and zone.ordered):
        return f"{place.zone}: {_pile(run, contents(run.world, place), notes)}"
    entries = [
        f"{len(each.members)} in no known order ({_pile(run, each.members, notes)})"
        if isinstance(each, Cluster)
        else _pile(run, (each,), notes)
        for each in run.world.zones[place]
    ]
    return f"{place.zone}, from the top: {', '.join(entries)}"


def state_lines(run: Run) -> list[str]:
    world = run.world
    notes: dict[str, list[str]] = {}
    for thing, attribute, value in readings(run):
        if _is_worth_saying(run, thing, attribute, value):
            notes.setdefault(thing, []).append(_having(run, attribute, value))
    notes |= {thing: ["out of the game"] for thing, place in world.where.items() if place == GONE}
    places: dict[str, list[Place]] = {}
    for place in sorted(world.zones):
        if not ((zone := zone_at(run, place)) and zone.grid):
            places.setdefault(place.holder, []).append(place)
    periods = [f"{each.subject[0]}'s {each.name}" if each.subject else f"the {each.name}" for each in world.periods[1:]]
    lines = [f"Now: {', '.join(periods)}"] if periods else []
    for thing in world.types:
        if thing in places or (thing not in world.where and (thing in notes or thing != THE_GAME)):
            lines.append(f"{thing}: {', '.join(notes.get(thing, ()))}".rstrip(": "))
            lines += [f"  {_zone(run, place, notes)}" for place in places.get(thing, ())]
    for ref in world.lasting:
        targets = field_of(run, ref, "#targets")
        lines.append(f"In force: {show(run, ref)}" + (f" on {names(run, targets)}" if targets else ""))
    return lines
