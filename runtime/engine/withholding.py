"""Play a game as if some cards were not in the box, for one seat or for all: `Session.withheld`.

A card that is made in a deck is taken out only once that is shuffled, so the rest lie as they would have with it.
"""

from __future__ import annotations

from ...dsl.diagnostics import NOWHERE
from .decisions import Items
from .records import GONE, Event, Place
from .state import State
from .zones import contents, controller_of, relocate, row_of, zone_at


def is_withheld(state: State, thing: str, taker: str) -> bool:
    """Whether the taker is to do without it. A rival's copy is still there to be aimed at."""
    seat = state.session.withheld.get(state.types.get(thing, ""), "")
    return seat is None or (seat == controller_of(state, taker) and controller_of(state, thing) in (thing, seat))


def _is_barred(state: State, thing: str, place: Place) -> bool:
    seat = state.session.withheld.get(state.types[thing], "")
    return seat is None or (bool(seat) and seat == controller_of(state, place.holder))


def without_withheld(state: State, move: Event, is_new: bool) -> tuple[Event, Items]:
    """The move as it can be made, and the things that it takes out of decks, whose next cards go instead."""
    things, place = move.args[0], move.args[1][0] if move.args[1] else GONE
    zone, kept, skipped = zone_at(state, place), list[str](), list[str]()
    awaits_shuffle = is_new and zone is not None and zone.ordered and not zone.active
    for thing in things:
        if not _is_barred(state, thing, place) or (awaits_shuffle and state.types[thing] not in state.rules.broken):
            kept.append(thing)
        elif (deck := row_of(state, thing)) and contents(state, deck).index(thing) < len(things):
            others = (x for x in contents(state, deck) if x not in (*things, *kept) and not _is_barred(state, x, place))
            kept += [*others][:1]
            skipped.append(thing)
    return move.with_arg(0, tuple(kept)), tuple(skipped)


def take_out(state: State, things: Items) -> None:
    for thing in things:
        relocate(state, (thing,), (state.where[thing],), GONE, "top", NOWHERE)
    if state.knowledge:
        state.knowledge.shown(state, None, things)


def sift(state: State, deck: Place) -> None:
    take_out(state, tuple(thing for thing in contents(state, deck) if _is_barred(state, thing, deck)))
