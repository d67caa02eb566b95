"""Zones with numbered slots. Their things are kept in order, and beside them which slots are taken."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import filterfalse, groupby
from typing import Any

from ...dsl.diagnostics import Span
from .decisions import Items
from .likeness import Among
from .records import GONE, Place
from .state import State
from .zones import cluster_of, contents, from_end, insert, relocate, settled, slots_taken, unstated_kind, zone_at


def slot_count(state: State, place: Place | None) -> int:
    zone = zone_at(state, place) if place else None
    return zone.slots if zone else 0


def _staying(state: State, place: Place, leaving: Collection[str]) -> dict[str, int]:
    """The slots that stay taken. Things whose order is open stand for one another."""
    there = settled(state, place, leaving, 1)
    return {thing: slot for thing, slot in zip(there, slots_taken(state, place), strict=True) if thing not in leaving}


def vacant(state: State, place: Place, leaving: Collection[str] = ()) -> list[int]:
    return [
        *filterfalse({*_staying(state, place, leaving).values()}.__contains__, range(1, slot_count(state, place) + 1))
    ]


def stuck(state: State, things: Items, place: Place, slot: int) -> dict[str, str]:
    """Why things cannot go to a slot, where that is not for want of room in the zone."""
    if not 0 < slot <= slot_count(state, place):
        return dict.fromkeys(things, f"{place} has no such slot")
    is_taken = slot not in vacant(state, place, things)
    return {x: f"slot {slot} of {place} is taken" for x in things if is_taken and state.where.get(x) == place}


def shared_out(state: State, things: Items, sizes: Sequence[int], kind: Any, place: Place, span: Span) -> list[Items]:
    """Which of some things go to each of several stretches of a zone."""
    groups: list[Items] = []
    for size in sizes[:-1]:
        asked = Among(kind, span, state=state, what=f"what comes first in {place}", pool=things, least=size, most=size)
        asked.site = "stretch", things
        groups.append(chosen := state.decide(asked))
        things = tuple(filterfalse(chosen.__contains__, things))
    return [*groups, things]


def plan(state: State, things: Items, place: Place, end: str | int, span: Span) -> list[tuple[int, list[int], Items]]:
    """Each stretch that the things go to: how many others are before it, its slots, and its things.

    This makes every decision that the move needs, and changes nothing.
    """
    for origin in filter(lambda each: slot_count(state, each), dict.fromkeys(map(state.where.get, things))):
        assert origin
        settled(state, origin, things, 1)
    if not slot_count(state, place):
        if isinstance(end, int) and place in state.unsettled:
            others = tuple(filterfalse(things.__contains__, contents(state, place)))
            from_end(state, others, abs(end) - 1 if end else 0, from_bottom=end < 0)
        return []
    staying = _staying(state, place, things)
    free = vacant(state, place, things)
    if isinstance(end, int):
        free = [end]
    elif end.startswith("bottom"):
        free.sort(key=lambda slot: slot < max(staying.values(), default=0))
    # A situation that overfills a zone is refused once it is all set up.
    slots = sorted([*free, *range(slot_count(state, place) + 1, len(staying) + len(things) + 1)][: len(things)])
    stretches = [(at, [*run]) for at, run in groupby(slots, lambda slot: sum(x < slot for x in staying.values()))]
    for at, _ in stretches:
        from_end(state, tuple(staying), at, False)
    groups = shared_out(state, things, [len(run) for _, run in stretches], unstated_kind(end), place, span)
    return [(at, run, group) for (at, run), group in zip(stretches, groups, strict=True)]


def relocate_among_slots(
    state: State, things: Items, origins: Collection[Any], place: Place, end: str | int, span: Span
) -> None:
    stretches = plan(state, things, place, end, span)
    taken = {each: [*_staying(state, each, things).values()] for each in {*origins, place} if slot_count(state, each)}
    relocate(state, things, origins, GONE if stretches else place, end, span)
    for at, run, group in reversed(stretches):
        state.where.update(dict.fromkeys(group, place))
        insert(state, place, cluster_of(unstated_kind(end), group, span), at)
        taken[place] += run
    table = state.slots | {each: tuple(sorted(numbers)) for each, numbers in taken.items()}
    state.slots = {each: its for each, its in table.items() if its != tuple(range(1, len(contents(state, each)) + 1))}
