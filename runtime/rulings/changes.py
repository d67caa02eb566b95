"""Say how one state differs from another."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ...compiler.model import ir
from ...compiler.model.builtins import FACINGS
from ...compiler.model.program import LOST, OVER, SQUARE, THE_GAME, WON
from ..engine.records import GONE, Cluster
from ..engine.state import State
from ..engine.values import read
from ..engine.wording import counted, names, sentence, show, who
from ..engine.zones import entries, slots_taken
from .situations import value_fact


def changes(state: State, before: State) -> list[str]:
    found = (*_things(state, before), *_values(state, before), *_orders(state, before), *_effects(state, before))
    return [sentence(text) for text in found]


def _things(state: State, before: State) -> Iterator[str]:
    for thing in state.types:
        place = state.where.get(thing)
        if thing not in before.types:
            if place != GONE and thing not in state.squares:
                yield f"{thing} is created" + (f" in {place}" if place else "")
        elif place != before.where.get(thing):
            yield f"{thing} is out of the game" if place == GONE else f"{thing} is now in {place}"


def _shown(state: State, then: State, thing: str, name: str) -> Any:
    value = then.values.get((thing, name))
    if value is not None:
        return names(state, value) if isinstance(value, tuple) else value
    attribute = state.rules.program.attributes[name]
    base = attribute.slots[state.types[thing]].base
    return base.value if isinstance(base, ir.Const) else "nothing" if attribute.sort == "link" else "its base value"


def _values(state: State, before: State) -> Iterator[str]:
    now, seats = state.values, {thing: at for at, thing in enumerate(state.types)}
    for thing, name in sorted({*now, *before.values}, key=lambda key: (seats[key[0]], key[1])):
        if now.get((thing, name)) == before.values.get((thing, name)):
            continue
        if name in (WON, LOST):
            yield f"{who(state, (thing,))} {'win' if name == WON else 'lose'}{'' if thing == THE_GAME else 's'}"
        elif name == SQUARE:
            yield f"{thing} is now on {now[thing, name][0] if (thing, name) in now else 'no square'}"
        elif name in FACINGS:
            yield f"{thing} is {'now' if (thing, name) in now else 'no longer'} {name[1:]}"
        elif name.startswith("#") and name != OVER:
            yield value_fact(state.rules.program, thing, name, read(state, thing, name)).removesuffix(".")
        elif name == OVER:
            yield "the game is over"
        elif state.rules.program.attributes[name].sort == "status":
            yield f"{thing} is {'now' if (thing, name) in now else 'no longer'} {name}"
        else:
            owner = "the" if thing == THE_GAME else f"{thing}'s"
            noun = counted(state, 2, name)[2:] if state.rules.program.attributes[name].sort == "counter" else name
            yield f"{owner} {noun}: from {_shown(state, before, thing, name)} to {_shown(state, state, thing, name)}"


def _orders(state: State, before: State) -> Iterator[str]:
    for place in state.zones:
        listed = entries(state, place)
        zone = state.rules.program.zone(state.types[place.holder], place.zone)
        if zone and zone.slots and place not in state.unsettled:
            if (listed, state.slots.get(place)) != (entries(before, place), before.slots.get(place)):
                taken = (f"{x} in slot {slot}" for x, slot in zip(listed, slots_taken(state, place), strict=True))
                yield f"{place} has {', '.join(taken)}"
            continue
        old = set(listed).intersection(entries(before, place))
        if (
            zone
            and zone.ordered
            and listed != [each for each in entries(before, place) if each in old]
            and (listed[1:] or isinstance(listed[0], Cluster))
        ):
            shown = [
                f"({names(state, each.members)} in some order)" if isinstance(each, Cluster) else each
                for each in listed
            ]
            yield f"{place}, from the top: {', '.join(shown)}"


def _effects(state: State, before: State) -> Iterator[str]:
    for ref in state.installed:
        if ref not in before.installed:
            targets = state.installed[ref].targets
            yield f"{show(state, ref)} is in force" + (f" on {names(state, targets)}" if targets else "")
    yield from (f"{show(state, ref)} has ended" for ref in before.installed if ref not in state.installed)
