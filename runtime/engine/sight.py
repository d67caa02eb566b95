"""Who can see what, as things lie now. A viewer is a thing that nothing holds, or None for anyone at all."""

from __future__ import annotations

from ...compiler.model.builtins import FACE_DOWN, FACE_UP, FACINGS
from ...compiler.model.program import BOX, THE_GAME
from .decisions import Items
from .records import GONE, Place
from .state import State
from .zones import controller_of

Viewer = str | None


def viewer_of(state: State, things: Items) -> Viewer:
    """Whoever holds the first of them, in the end."""
    if not things or things[0] == THE_GAME:
        return None
    chain: list[str] = [things[0]]
    while (holder := controller_of(state, chain[-1])) not in chain:
        chain.append(holder)
    return chain[-1]


def sight_at(state: State, place: Place | None) -> str:
    """To leave the game shows nobody a thing, and nor does being made."""
    if place is None:
        return "public"
    zone = state.rules.zones[state.types.get(place[0]), place[1]]
    sight: str = "hidden" if zone is None or zone.name == BOX else zone.sight
    return sight


def sees_there(state: State, viewer: Viewer, thing: str, place: Place | None) -> bool:
    sight = sight_at(state, place)
    if sight == "public":
        return (thing, FACE_DOWN) not in state.values
    return (thing, FACE_UP) in state.values or (sight == "private" and viewer == viewer_of(state, place or ()))


def sees(state: State, viewer: Viewer, thing: str) -> bool:
    return sees_there(state, viewer, thing, state.where.get(thing))


def unseen_things(state: State, viewer: Viewer) -> set[str]:
    covered = (things for place, things in state.zones.items() if not sees_there(state, viewer, "", place))
    found = {thing for thing, place in state.where.items() if place is GONE}.union(*covered)
    found.update(thing for thing, cell in state.values if cell == FACE_DOWN and not sees(state, viewer, thing))
    return found.difference(thing for thing, cell in state.values if cell == FACE_UP)


def is_face_down(state: State, thing: str) -> bool:
    is_covered = sight_at(state, state.where.get(thing)) == "hidden" and (thing, FACE_UP) not in state.values
    return is_covered or (thing, FACE_DOWN) in state.values


def set_face(state: State, thing: str, face: str | None) -> None:
    """A face is noted only where its zone would not give it that one."""
    for each in FACINGS:
        state.values.pop((thing, each), None)
    if face and sight_at(state, state.where.get(thing)) != ("hidden" if face == FACE_DOWN else "public"):
        state.values[thing, face] = 1
    state.changed = -1
