"""Say how a game stands."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ...compiler.model.program import FOOTPRINT, SQUARE, THE_GAME, Attribute
from ...runtime import engine
from ...runtime.engine import State
from ...runtime.engine.records import GONE, Cluster, Place
from ...runtime.engine.wording import counted, names, show
from ...runtime.engine.zones import contents, entries, in_play, zone_at
from ...runtime.rulings.scenes import value_of


def readings(state: State) -> Iterator[tuple[str, Attribute, Any]]:
    """What each thing has now, with its modifiers. A value that the game has yet to settle is left out."""
    view, attributes = engine.view(state), [x for x in state.rules.program.attributes.values() if not x.members]
    for thing, kind in state.types.items():
        if thing in state.squares or state.where.get(thing) == GONE:
            continue
        for attribute in attributes:
            is_shown = kind in attribute.slots and (in_play(state, thing) or (thing, attribute.name) in state.values)
            if is_shown and (value := value_of(view, thing, attribute.name)) is not None:
                yield thing, attribute, value


def _is_worth_saying(state: State, thing: str, attribute: Attribute, value: Any) -> bool:
    """A card's printed numbers are on the card."""
    if attribute.name == FOOTPRINT:
        return bool(value > 1)
    if attribute.sort != "number":
        return bool(value)
    base = attribute.slots[state.types[thing]].base
    return value != getattr(base, "value", None) or (bool(value) and thing not in state.where)


def _having(state: State, attribute: Attribute, value: Any) -> str:
    if attribute.name == SQUARE:
        return f"on {names(state, value)}"
    if attribute.sort == "counter":
        return counted(state, value, attribute.name)
    if attribute.sort == "status":
        return attribute.name
    return f"{attribute.name} {names(state, value) if attribute.sort == 'link' else value}"


def _pile(state: State, things: tuple[str, ...], notes: dict[str, list[str]]) -> str:
    """Copies that there is nothing to say about are counted under their card's name."""
    kinds = state.rules.program.kinds
    noted = [f"{thing} ({', '.join(notes[thing])})" for thing in things if thing in notes]
    plain = Counter(kinds[state.types[thing]].name for thing in things if thing not in notes)
    return ", ".join([*noted, *(name if copies == 1 else f"{name} x{copies}" for name, copies in plain.items())])


def _zone(state: State, place: Place, notes: dict[str, list[str]]) -> str:
    zone = zone_at(state, place)
    if not (zone and zone.ordered):
        return f"{place.zone}: {_pile(state, contents(state, place), notes)}"
    listed = [
        f"{len(each.members)} in no known order ({_pile(state, each.members, notes)})"
        if isinstance(each, Cluster)
        else _pile(state, (each,), notes)
        for each in entries(state, place)
    ]
    return f"{place.zone}, from the top: {', '.join(listed)}"


def state_lines(state: State) -> list[str]:
    notes: dict[str, list[str]] = {}
    for thing, attribute, value in readings(state):
        if _is_worth_saying(state, thing, attribute, value):
            notes.setdefault(thing, []).append(_having(state, attribute, value))
    notes |= {thing: ["out of the game"] for thing, place in state.where.items() if place == GONE}
    places: dict[str, list[Place]] = {}
    for place in sorted(state.zones):
        if not ((zone := zone_at(state, place)) and zone.grid):
            places.setdefault(place.holder, []).append(place)
    periods = [f"{each.subject[0]}'s {each.name}" if each.subject else f"the {each.name}" for each in state.periods[1:]]
    lines = [f"Now: {', '.join(periods)}"] if periods else []
    for thing in state.types:
        if thing in places or (thing not in state.where and (thing in notes or thing != THE_GAME)):
            lines.append(f"{thing}: {', '.join(notes.get(thing, ()))}".rstrip(": "))
            lines += [f"  {_zone(state, place, notes)}" for place in places.get(thing, ())]
    for ref in state.installed:
        targets = state.installed[ref].targets
        lines.append(f"In force: {show(state, ref)}" + (f" on {names(state, targets)}" if targets else ""))
    return lines
