"""Where things are. An order that nobody has looked at yet stays open until it is read."""

from __future__ import annotations

from collections.abc import Collection, Container, Iterable, Sequence
from functools import partial
from itertools import accumulate, filterfalse, groupby
from random import Random
from typing import Any

from ...compiler.model.program import SQUARE, THE_GAME, TURN_ORDER, Zone
from ...dsl.diagnostics import NOWHERE, Span
from .decisions import Items, StoppedError, UndecidedError
from .likeness import Among
from .records import GONE, Cluster, Place
from .state import State

Entry = str | Cluster
_IN_ORDER = frozenset(f"{end} {order}" for end in ("top", "bottom") for order in ("same", "reversed"))


def zone_at(state: State, place: Place) -> Zone | None:
    zone: Zone | None = state.rules.zones[state.types.get(place[0]), place[1]]
    return zone


def is_active_at(state: State, place: Place) -> bool:
    zone = state.rules.zones[state.types.get(place[0]), place[1]]
    return zone is not None and bool(zone.active)


def in_play(state: State, thing: str) -> bool:
    """In an active zone, or in none."""
    place = state.where.get(thing)
    return place is None or (place[1] in state.rules.active and is_active_at(state, place))


def is_live(state: State, thing: str) -> bool:
    """In an active zone; or in no zone, and either on a space or of a kind that no zone holds."""
    if thing in state.where:
        return in_play(state, thing)
    return state.types[thing] not in state.rules.zoned or bool(dict.get(state.values, (thing, SQUARE)))


def controller_of(state: State, thing: str) -> str:
    """Whoever holds the zone that it is in, or else the thing itself."""
    place = state.where.get(thing)
    return place[0] if place and place[0] not in ("", THE_GAME) else thing


def contents(state: State, place: Place) -> tuple[str, ...]:
    return state.zones.get(place, ())


def entries(state: State, place: Place) -> list[Entry]:
    """From the top, with each run of things that are in no settled order as one entry."""
    things, at = contents(state, place), 0
    found: list[Entry] = []
    for each in state.unsettled.get(place, ()):
        start = things.index(each.members[0], at)
        found += [*things[at:start], each]
        at = start + len(each.members)
    return [*found, *things[at:]]


def members_of(entry: Entry) -> tuple[str, ...]:
    return entry.members if isinstance(entry, Cluster) else (entry,)


def cluster_of(kind: Any, members: Iterable[str], span: Span) -> tuple[Entry, ...]:
    ordered = tuple(sorted(members))
    return (Cluster(kind, ordered, span),) if ordered[1:] else ordered


def store_order(state: State, place: Place, listed: Sequence[Entry]) -> None:
    state.rearrange()
    clusters = [each for each in listed if isinstance(each, Cluster)] if Cluster in map(type, listed) else ()
    things: Sequence[Any] = [thing for entry in listed for thing in members_of(entry)] if clusters else listed
    state.zones[place] = tuple(things)
    if not things:
        del state.zones[place]
    state.unsettled = {**state.unsettled, place: tuple(clusters)}
    if not clusters:
        del state.unsettled[place]


def _take_out(state: State, place: Place, things: Items) -> None:
    there = state.zones[place]
    if place in state.unsettled:
        kept, going = list[Entry](), set(things)
        for entry in entries(state, place):
            if isinstance(entry, Cluster):
                kept += cluster_of(entry.kind, filterfalse(going.__contains__, entry.members), entry.span)
            elif entry not in going:
                kept.append(entry)
        store_order(state, place, kept)
        return
    # Things are mostly taken just as they lie, and then the others need not be looked at.
    start = there.index(things[0]) if len(things) == 1 else 0
    if there[start : (end := start + len(things))] == things:
        left = there[:start] + there[end:]
    else:
        left = tuple(filterfalse(set(things).__contains__, there))
    if left:
        state.zones[place] = left
    else:
        del state.zones[place]


def relocate(state: State, things: Items, origins: Collection[Any], place: Place, end: str | int, span: Span) -> None:
    """`end` starts "top" or "bottom", or is a position. Things put in a pile together are in no stated order."""
    state.rearrange()
    kept = _as_they_lie(state, things, origins, end) if end in _IN_ORDER else None
    where, rules = state.where, state.rules
    for origin in origins:
        if origin is not None and origin is not GONE:
            _take_out(state, origin, things)
    for thing in things:
        where[thing] = place
    if rules.texted:
        for kind in rules.texted.intersection(map(state.types.get, things)):
            state.relist(rules.topics_of[kind])
    if (zone := rules.zones[state.types.get(place[0]), place[1]]) is None:
        return
    there = state.zones.get(place, ())
    if not zone.ordered:
        state.zones[place] = tuple(sorted(there + things))
    elif type(end) is str and (len(things) == 1 or end == "shuffled"):
        state.zones[place] = there + things if end.startswith("bottom") else things + there
    else:
        insert(state, place, kept or cluster_of(unstated_kind(end), things, span), depth_of(end, len(there)))


def _as_they_lie(state: State, things: Items, origins: Collection[Any], end: Any) -> list[Entry] | None:
    """If they all come from one ordered zone."""
    if len(origins) > 1 or not (place := row_of(state, things[0])):
        return None
    kept: list[Entry] = []
    for entry in entries(state, place):
        going = [*filter(things.__contains__, members_of(entry))]
        kept += cluster_of(entry.kind, going, entry.span) if isinstance(entry, Cluster) else going
    return kept[::-1] if end.endswith("reversed") else kept


def unstated_kind(end: str | int) -> str:
    """The kind of decision that settles the order of things which are put there together."""
    return "choice" if str(end).endswith("choice") else "chance" if str(end).endswith("shuffled") else "order"


def depth_of(end: str | int, size: int) -> int:
    """How many of the things that are there already will be above those that come."""
    if isinstance(end, str):
        return size if end.startswith("bottom") else 0
    return min(size, max(0, end - 1 if end >= 0 else size + end + 1))


def insert(state: State, place: Place, new: Sequence[Entry], depth: int) -> None:
    listed = entries(state, place)
    at = sum(above <= depth for above in accumulate(len(members_of(each)) for each in listed))
    store_order(state, place, [*listed[:at], *new, *listed[at:]])


def shuffle(state: State, place: Place, span: Span) -> None:
    """Where one game is played and not all, chance settles the order at once. A trial run must try every order."""
    if (zone := zone_at(state, place)) and zone.ordered:
        luck, things = state.session.dealer, contents(state, place)
        store_order(
            state, place, _dealt(things, luck) if luck and not state.goal else cluster_of("chance", things, span)
        )
        if state.knowledge:
            state.knowledge.shuffled(state, place)


def leave_to_chance(state: State, place: Place, but: Container[str]) -> None:
    runs = groupby(contents(state, place), but.__contains__)
    store_order(
        state, place, [x for stays, run in runs for x in (run if stays else cluster_of("chance", run, NOWHERE))]
    )


def _dealt(things: Iterable[str], luck: Random) -> list[str]:
    return sorted(sorted(things), key=partial(next, iter(luck.random, None)))


def deal(state: State, luck: Random) -> None:
    """Settle every order that chance has yet to."""
    for place in sorted(state.unsettled):
        dealt: list[Entry] = []
        for entry in entries(state, place):
            dealt += _dealt(entry.members, luck) if isinstance(entry, Cluster) and entry.kind == "chance" else (entry,)
        store_order(state, place, dealt)


def _split(state: State, place: Place, entry: Cluster, count: int, from_bottom: bool) -> None:
    """Settle which members of a cluster are nearest one end of it."""

    def keep(state: State, chosen: Items) -> None:
        rest = filterfalse(set(chosen).__contains__, entry.members)
        halves = [cluster_of(entry.kind, chosen, entry.span), cluster_of(entry.kind, rest, entry.span)]
        listed = entries(state, place)
        at = listed.index(entry)
        store_order(state, place, [*listed[:at], *halves[from_bottom], *halves[not from_bottom], *listed[at + 1 :]])

    what = f"what is {'at the bottom' if from_bottom else 'on top'} of {place}"
    decision = Among(entry.kind, entry.span, state=state, what=what, pool=entry.members, least=count, most=count)
    if state.knowledge and entry.kind == "choice":
        decision.chooser = state.knowledge.arrangers.get(place, ())
    if state.is_past:
        decision.site = entry, count, from_bottom
        keep(state, state.decide(decision))
        return
    decision.keep, decision.applies = keep, lambda state: entry in state.unsettled.get(place, ())
    raise UndecidedError(decision)


def from_end(state: State, things: Items, count: int, from_bottom: bool) -> Items:
    """In each zone that they are in, the `count` of these things that are nearest one end."""
    if len(things) <= count:
        return things
    place = state.where[things[0]]
    if things is state.zones.get(place) and place not in state.unsettled:
        return things[::-1][:count] if from_bottom else things[:count]
    wanted, found = set(things), []
    for place in dict.fromkeys(map(state.where.__getitem__, things)):
        found += _from_end(state, place, wanted, count, from_bottom)
    return tuple(found)


def _from_end(state: State, place: Place, wanted: Collection[str], count: int, from_bottom: bool) -> list[str]:
    found: list[str] = []
    for entry in entries(state, place)[:: -1 if from_bottom else 1]:
        if len(found) == count:
            break
        fitting = [thing for thing in members_of(entry) if thing in wanted]
        if len(found) + len(fitting) > count and isinstance(entry, Cluster):
            _split(state, place, entry, count - len(found) if len(fitting) == len(entry.members) else 1, from_bottom)
            return _from_end(state, place, wanted, count, from_bottom)
        found += fitting
    return found


def settled(state: State, place: Place, things: Collection[str], enough: int) -> tuple[str, ...]:
    """The zone's contents, once every cluster with `enough` of these things in it has been put in order."""
    for each in state.unsettled.get(place, ()):
        if sum(thing in things for thing in each.members) >= enough:
            _split(state, place, each, 1, False)
            return settled(state, place, things, enough)
    return contents(state, place)


def row_of(state: State, thing: Any) -> Place | None:
    """The ordered zone that it is in, if any."""
    place = state.where.get(thing)
    return place if place and (zone := zone_at(state, place)) and zone.ordered else None


def in_order(state: State, things: Items) -> Items:
    """By position if they share an ordered zone, and by seat if not."""
    wanted = set(things)
    if len(set(map(state.where.get, things))) == 1 and (place := row_of(state, things[0])):
        return tuple(filter(wanted.__contains__, settled(state, place, wanted, 2)))
    return tuple(filter(wanted.__contains__, state.types)) if wanted <= state.types.keys() else things


def from_seat(seats: Items, first: Items) -> Items:
    start = seats.index(first[0]) if first and first[0] in seats else 0
    return seats[start:] + seats[:start]


def peers_of(state: State, thing: str) -> Items:
    """Those of its kind, or for a card, of the kind above it."""
    kinds = state.rules.program.kinds
    kind = kinds[state.types[thing]]
    return state.of_types(kinds[kind.parents[0]].type if kind.is_card else kind.type)


def slots_taken(state: State, place: Place) -> Sequence[int]:
    """The position of each thing in an ordered zone."""
    return state.slots.get(place) or range(1, len(contents(state, place)) + 1)


def position(state: State, thing: str, as_slot: bool = False) -> int:
    if place := row_of(state, thing):
        return slots_taken(state, place)[settled(state, place, (thing,), 1).index(thing)]
    return 0 if as_slot else 1 + peers_of(state, thing).index(thing)


def neighbours(state: State, thing: str) -> Items:
    if not in_play(state, thing):
        raise StoppedError("gap", f"{thing} is not in play, and the rules do not say what is next to it then")
    if not (place := row_of(state, thing)):
        return ()
    row = settled(state, place, contents(state, place), 2)
    positions = dict(zip(row, slots_taken(state, place), strict=True))
    return tuple(each for each in row if abs(positions[each] - positions[thing]) == 1)


def following(state: State, thing: str, backwards: bool, by_seat: bool = False) -> Items:
    """All the others round the row or the table, nearest first, and then the thing itself."""
    place = row_of(state, thing)
    ring = (
        in_order(state, contents(state, place))
        if place
        else [x for x in state.types if x == thing or in_play(state, x)]
    )
    if not by_seat and thing in (turns := state.values.get((THE_GAME, TURN_ORDER), ())):
        ring = [*dict.fromkeys((*filter(ring.__contains__, turns), *ring))]
    others = from_seat(tuple(ring), (thing,))[1:]
    return (*(reversed(others) if backwards else others), thing)
