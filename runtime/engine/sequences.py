"""Things in order: positions in a pile or a row, the turn order, and rearranging them."""

from __future__ import annotations

from itertools import filterfalse, groupby
from typing import Any

from ...compiler.core.nodes import Read
from ...compiler.model.program import THE_GAME, TURN_ORDER
from .decisions import Items, StoppedError
from .records import POSITION, Cluster, Event, Place
from .slots import shared_out, slot_count, vacant
from .source import Template, plain, stateful
from .state import State
from .zones import (
    Entry,
    cluster_of,
    entries,
    following,
    from_end,
    from_seat,
    in_order,
    members_of,
    position,
    row_of,
    settled,
    store_order,
)


def _in_turn(state: State, node: Read, things: Items, first: Items) -> Items:
    """The key is a `ForEach`'s way; or "changed", to heed nothing but a turn order that text has set."""
    wanted, way, order = set(things), node.key, tuple(dict.fromkeys(things + first))
    order = order if way == "changed" else in_order(state, order)
    by_turn = order
    if changed := state.values.get((THE_GAME, TURN_ORDER)):
        by_turn = tuple(dict.fromkeys((*filter(order.__contains__, changed), *order)))
    if way in ("clockwise", "anticlockwise"):
        first = first or by_turn[:1]
    else:
        order = by_turn
    order = order[::-1] if way in ("reverse", "anticlockwise") else order
    return tuple(filter(wanted.__contains__, from_seat(order, first)))


def _with_moved(order: Items, who: Items, by: int) -> Items:
    if not who or who[0] not in order:
        return order
    at, others = max(0, order.index(who[0]) + by), tuple(filterfalse(who[:1].__contains__, order))
    return (*others[:at], who[0], *others[at:])


def _with_swapped(order: Items, one: Items, other: Items) -> Items:
    pair = dict(zip(one + other, other + one, strict=True)) if one and other else {}
    return tuple(pair.get(each, each) for each in order)


def _along(state: State, node: Read, things: Items) -> Items:
    """Those above or below, or only the next one. An empty slot is between two things as a third would be."""
    found: list[str] = []
    is_above = node.cell.endswith("above")
    for thing in things:
        if place := row_of(state, thing):
            row = settled(state, place, (thing,), 1)
            others = row[: row.index(thing)] if is_above else row[row.index(thing) + 1 :]
            if node.cell.startswith("#next"):
                nearest = from_end(state, others, 1, is_above)
                others = tuple(x for x in nearest if abs(position(state, x) - position(state, thing)) == 1)
            found += others
    return tuple(dict.fromkeys(found))


def _position_beside(state: State, node: Read, things: Items, moved: Items) -> int:
    if not things or not (place := row_of(state, things[0])):
        return 0
    at, is_above = position(state, things[0]), node.cell.endswith("above")
    if slot_count(state, place):
        return at - 1 if is_above else at + 1
    return at - sum(each in moved for each in state.zones[place][: at - 1]) + (not is_above)


def _shifted(state: State, node: Read, things: Items, by: int) -> int:
    if not (place := row_of(state, things[0])):
        return 0
    return max(1, min(position(state, things[0]) + by, slot_count(state, place) or len(state.zones[place])))


def _slid(state: State, node: Read, things: Items) -> int:
    """As far as the slots are empty."""
    if not (place := row_of(state, things[0])):
        return 0
    at, free, step = position(state, things[0]), vacant(state, place), -1 if node.cell.endswith("above") else 1
    while at + step in free:
        at += step
    return at


def _vacant_near(state: State, node: Read, things: Items) -> Items:
    """The empty slots next to a thing, or anywhere in its zone."""
    if not things or not slot_count(state, place := state.where.get(things[0])):
        return ()
    assert place
    at = position(state, things[0])
    return tuple(f"slot {n}" for n in vacant(state, place) if node.cell == "#vacant around" or abs(n - at) == 1)


def _slot_number(state: State, node: Read, things: Items) -> int:
    return sum(position(state, each) for each in things if slot_count(state, state.where.get(each)))


def _round_the_table(state: State, node: Read, things: Items) -> Items:
    rings = (following(state, each, node.cell == "#anticlockwise", by_seat=True) for each in things)
    return tuple(dict.fromkeys(each for ring in rings for each in ring))


def _pair(state: State, node: Read, things: Items) -> Items:
    if things[2:]:
        raise StoppedError("gap", "more than two things are to change places, and how is not said", node.span)
    return things if things[1:] else ()


SEQUENCES: dict[str, Template] = {
    "#in turn": stateful(_in_turn),
    **dict.fromkeys(("#clockwise", "#anticlockwise"), stateful(_round_the_table)),
    "#place in": plain(lambda items, order: order.index(items[0]) + 1 if items and items[0] in order else 0),
    "#reversed": plain(lambda order: order[::-1]),
    "#pair": stateful(_pair),
    "#led by": plain(from_seat),
    "#ended by": plain(lambda order, who: from_seat(order[::-1], who)[::-1]),
    "#with first": plain(lambda order, who: _with_moved(order, who, -len(order))),
    "#with last": plain(lambda order, who: _with_moved(order, who, len(order))),
    "#with moved": plain(_with_moved),
    "#with swapped": plain(_with_swapped),
    **dict.fromkeys(("#above", "#below", "#next above", "#next below"), stateful(_along)),
    **dict.fromkeys(("#position above", "#position below"), stateful(_position_beside)),
    "#shifted": stateful(_shifted),
    **dict.fromkeys(("#slid above", "#slid below"), stateful(_slid)),
    "#slot number": stateful(_slot_number),
    "#vacant slots": stateful(lambda state, node, places: tuple(f"slot {n}" for x in places for n in vacant(state, x))),
    **dict.fromkeys(("#vacant beside", "#vacant around"), stateful(_vacant_near)),
    "#positions": plain(lambda pile, moved: tuple(f"{POSITION}{n + 1}" for n in range(len({*pile} - {*moved}) + 1))),
    "#number of": plain(lambda options: int(options[0].split()[-1]) if options else 0),
}


def _rearranged(state: State, place: Place, things: Items, event: Event) -> list[Entry]:
    wanted, how = set(things), event.args[1]
    for each in state.unsettled.get(place, ()):
        if 0 < len(wanted.intersection(each.members)) < len(each.members):
            settled(state, place, wanted.intersection(each.members), 1)
    runs = [(are_in, [*run]) for are_in, run in groupby(entries(state, place), lambda x: members_of(x)[0] in wanted)]
    stretches = [run for are_in, run in runs if are_in]
    sizes = [sum(len(members_of(each)) for each in run) for run in stretches]
    new: list[Any]
    if how != "reversed":
        kind = "choice" if how == "choice" else "chance"
        new = [cluster_of(kind, x, event.span) for x in shared_out(state, things, sizes, kind, place, event.span)]
    elif stretches[1:] and any(isinstance(each, Cluster) for run in stretches for each in run):
        settled(state, place, wanted, 2)
        return _rearranged(state, place, things, event)
    else:
        backwards = iter([each for run in stretches for each in run][::-1])
        new = [[next(backwards) for _ in run] for run in stretches]
    return [each for are_in, run in runs for each in (new.pop(0) if are_in else run)]


def rearrange(state: State, event: Event) -> None:
    """In each ordered zone, the things change places among themselves."""
    by_place: dict[Place, Items] = {}
    for thing in event.args[0]:
        if place := row_of(state, thing):
            by_place[place] = (*by_place.get(place, ()), thing)
    orders = {place: _rearranged(state, place, things, event) for place, things in by_place.items()}
    for place, order in orders.items():
        store_order(state, place, order)
        if state.knowledge and event.args[1] != "reversed":
            state.knowledge.rearranged(state, place, by_place[place], event.owner if event.args[1] == "choice" else ())
