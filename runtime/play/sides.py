"""Who the players of a game are, and whether they win together or apart."""

from __future__ import annotations

from collections.abc import Iterable

from ...compiler.model.program import Kind, Program, Type
from ...compiler.model.typesets import any_of
from ..engine import State
from ..engine.zones import controller_of


def seat_types(program: Program, actions: Iterable[str] = ()) -> Type:
    """In a game with no actions or turns, they are of the kinds that say how many there are."""
    return program.seat_types(actions) or any_of(kind.type for kind in program.kinds.values() if kind.count)


def counted_kind(program: Program) -> Kind | None:
    """The kind of seat that says how many there may be of it, if that is more than one."""
    seats = seat_types(program)
    counted = [kind for kind in program.kinds.values() if kind.count and kind.count[1] > 1 and kind.type & seats]
    return counted[0] if len(counted) == 1 else None


def player_types(program: Program) -> Type:
    """Foes may take turns and actions too. They are of a kind that has no count, or of which there is only one."""
    if kind := counted_kind(program):
        return kind.type
    seats = seat_types(program)
    return seats.difference(*(kind.type for kind in program.kinds.values() if kind.count == (1, 1))) or seats


def side_of(state: State, thing: str, seats: Type) -> str | None:
    """The seat that it is, or that holds it or its host."""
    types = state.types
    if types.get(thing) in seats:
        return thing
    if types.get(holder := controller_of(state, thing)) in seats:
        return holder
    return outer if types.get(outer := controller_of(state, holder)) in seats else None
