"""Say how one state differs from another."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..compiler import ir
from ..compiler.program import LOST, OVER, SQUARE, THE_GAME, WON
from .fields import field_of
from .narration import counted, names, sentence, show, who
from .run import Run
from .state import GONE, Cluster, World


def changes(run: Run, before: World) -> list[str]:
    found = (*_things(run, before), *_values(run, before), *_orders(run, before), *_effects(run, before))
    return [sentence(text) for text in found]


def _things(run: Run, before: World) -> Iterator[str]:
    for thing in run.world.types:
        place = run.world.where.get(thing)
        if thing not in before.types:
            if place != GONE and thing not in run.world.squares:
                yield f"{thing} is created" + (f" in {place}" if place else "")
        elif place != before.where.get(thing):
            yield f"{thing} is out of the game" if place == GONE else f"{thing} is now in {place}"


def _shown(run: Run, world: World, thing: str, name: str) -> Any:
    value = world.values.get((thing, name))
    if value is not None:
        return names(run, value) if isinstance(value, tuple) else value
    attribute = run.machine.program.attributes[name]
    base = attribute.slots[run.world.types[thing]].base
    return base.value if isinstance(base, ir.Const) else "nothing" if attribute.sort == "link" else "its base value"


def _values(run: Run, before: World) -> Iterator[str]:
    now, seats = run.world.values, [*run.world.types]
    for thing, name in sorted({*now, *before.values}, key=lambda key: (seats.index(key[0]), key[1])):
        if now.get((thing, name)) == before.values.get((thing, name)):
            continue
        if name in (WON, LOST):
            yield f"{who(run, (thing,))} {'win' if name == WON else 'lose'}{'' if thing == THE_GAME else 's'}"
        elif name == SQUARE:
            yield f"{thing} is now on {now[thing, name][0] if (thing, name) in now else 'no square'}"
        elif name == OVER:
            yield "the game is over"
        elif run.machine.program.attributes[name].sort == "status":
            yield f"{thing} is {'now' if (thing, name) in now else 'no longer'} {name}"
        else:
            owner = "the" if thing == THE_GAME else f"{thing}'s"
            noun = counted(run, 2, name)[2:] if run.machine.program.attributes[name].sort == "counter" else name
            yield f"{owner} {noun}: from {_shown(run, before, thing, name)} to {_shown(run, run.world, thing, name)}"


def _orders(run: Run, before: World) -> Iterator[str]:
    for place, entries in run.world.zones.items():
        zone = run.machine.program.zone(run.world.types[place.holder], place.zone)
        old = before.zones.get(place, ())
        if (
            zone
            and zone.ordered
            and entries != tuple(each for each in old if each in entries)
            and (entries[1:] or isinstance(entries[0], Cluster))
        ):
            shown = [
                f"({names(run, each.members)} in some order)" if isinstance(each, Cluster) else each for each in entries
            ]
            yield f"{place}, from the top: {', '.join(shown)}"


def _effects(run: Run, before: World) -> Iterator[str]:
    for ref in run.world.lasting:
        if ref not in before.lasting:
            targets = field_of(run, ref, "#targets")
            yield f"{show(run, ref)} is in force" + (f" on {names(run, targets)}" if targets else "")
    yield from (f"{show(run, ref)} has ended" for ref in before.lasting if ref not in run.world.lasting)
