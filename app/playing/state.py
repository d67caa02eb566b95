"""Say how a game stands, to someone who sees all of it or to one viewer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import groupby
from typing import Any

from ...compiler.model.builtins import FACINGS
from ...compiler.model.program import CONNECTIONS, FACING, FOOTPRINT, SQUARE, THE_GAME, Attribute
from ...dsl.words import add_s, listed, with_article
from ...runtime import engine
from ...runtime.engine import State
from ...runtime.engine.decisions import Items
from ...runtime.engine.records import GONE, Cluster, Place
from ...runtime.engine.wording import counted, show
from ...runtime.engine.zones import contents, entries, in_play, members_of, slots_taken, zone_at
from ...runtime.play.narration import Account, unseen_noun
from ...runtime.rulings.scenes import value_of


def readings(state: State, unseen: Collection[str] = ()) -> Iterator[tuple[str, Attribute, Any]]:
    """What each thing has now, with its modifiers. A value that the game has yet to settle is left out.

    Of the `unseen`, there is only what has been put on them while they are in play.
    """
    view, attributes = engine.view(state), [x for x in state.rules.program.attributes.values() if not x.members]
    marked = {thing for thing, _ in state.values}
    for thing, kind in state.types.items():
        is_there = in_play(state, thing)
        if state.where.get(thing) == GONE or not (thing in marked or (is_there and thing not in state.squares)):
            continue
        for attribute in attributes:
            is_marked = (thing, attribute.name) in state.values
            is_shown = (
                is_there and is_marked and attribute.sort != "number" if thing in unseen else is_there or is_marked
            )
            if is_shown and kind in attribute.slots and (value := value_of(view, thing, attribute.name)) is not None:
                yield thing, attribute, value


def _is_worth_saying(state: State, thing: str, attribute: Attribute, value: Any) -> bool:
    """A card's printed numbers are on the card."""
    if attribute.name == CONNECTIONS:
        return (thing, CONNECTIONS) in state.values
    if attribute.name == FOOTPRINT:
        return bool(value > 1)
    if attribute.sort != "number":
        return bool(value)
    base = attribute.slots[state.types[thing]].base
    return value != getattr(base, "value", None) or (bool(value) and thing not in state.where)


def _having(state: State, attribute: Attribute, value: Any, names: Callable[[Items], str]) -> str:
    if attribute.name == SQUARE:
        return f"on {names(value)}"
    if attribute.name == FACING:
        return f"facing {value[0]}"
    if attribute.sort == "counter":
        return counted(state, value, attribute.name)
    if attribute.sort == "status":
        return attribute.name
    return f"{attribute.name.removeprefix('#')} {names(value) if attribute.sort == 'link' else value}"


class _Table:
    def __init__(self, state: State, account: Account | None) -> None:
        self._state, self._account = state, account
        self._hidden = account.hidden(state, state.types) if account else frozenset()
        self._notes: dict[str, list[str]] = {}
        for thing, face in (key for key in state.values if key[1] in FACINGS):
            self._notes[thing] = [face[1:]]
        for thing, attribute, value in readings(state, self._hidden):
            if _is_worth_saying(state, thing, attribute, value):
                self._notes.setdefault(thing, []).append(_having(state, attribute, value, self._names))
        self._notes |= {thing: ["out of the game"] for thing, place in state.where.items() if place == GONE}

    def _name(self, thing: str) -> str:
        if thing in self._hidden:
            return with_article(unseen_noun(self._state, thing))
        return self._account.name(self._state, thing) if self._account else thing

    def _names(self, things: Items) -> str:
        return listed(map(self._name, things)) or "nothing"

    def _pile(self, things: Sequence[str]) -> str:
        """Copies that there is nothing to say about are counted under their card's name."""
        state, notes, hidden = self._state, self._notes, self._hidden
        noted = [
            (thing in hidden, f"{self._name(thing)} ({', '.join(notes[thing])})") for thing in things if thing in notes
        ]
        rest = [thing for thing in things if thing not in notes]
        plain = Counter(state.rules.program.kinds[state.types[thing]].name for thing in rest if thing not in hidden)
        unseen = Counter(unseen_noun(state, thing) for thing in rest if thing in hidden)
        return ", ".join(
            [
                *(text for is_hidden, text in noted if not is_hidden),
                *(name if copies == 1 else f"{name} x{copies}" for name, copies in plain.items()),
                *sorted(text for is_hidden, text in noted if is_hidden),
                *(f"{count} {noun if count == 1 else add_s(noun)}" for noun, count in unseen.items()),
            ]
        )

    def _zone(self, place: Place) -> str:
        zone = zone_at(self._state, place)
        if not (zone and zone.ordered):
            return f"{place.zone}: {self._pile(contents(self._state, place))}"
        said, slots = [], slots_taken(self._state, place) if zone.slots else ()
        for is_unseen, run in groupby(entries(self._state, place), self._is_unseen):
            if is_unseen:
                said.append(self._pile([thing for each in run for thing in members_of(each)]))
                continue
            for each in run:
                pile = self._pile(members_of(each))
                said.append(f"{len(each.members)} in no known order ({pile})" if isinstance(each, Cluster) else pile)
        order = f"in {'slots' if slots[1:] else 'slot'} {listed(map(str, slots))}" if slots else "from the top"
        return f"{place.zone}, {order}: {', '.join(said)}"

    def _is_unseen(self, entry: str | Cluster) -> bool:
        return self._hidden.issuperset(members_of(entry)) and self._notes.keys().isdisjoint(members_of(entry))

    def lines(self) -> Iterator[str]:
        state, notes = self._state, self._notes
        places: dict[str, list[Place]] = {}
        for place in sorted(state.zones):
            if not ((zone := zone_at(state, place)) and zone.grid):
                places.setdefault(place.holder, []).append(place)
        running = [each for each in state.periods[1:] if each.name not in state.rules.program.families.values()]
        periods = [f"{x.subject[0]}'s {x.name}" if x.subject else f"the {x.name}" for x in running]
        if periods:
            yield f"Now: {', '.join(periods)}"
        for thing in state.types:
            is_loose = thing not in state.where and (thing in notes or thing != THE_GAME)
            if thing in places or is_loose or (thing in state.squares and thing in notes):
                yield f"{self._name(thing)}: {', '.join(notes.get(thing, ()))}".rstrip(": ")
                yield from (f"  {self._zone(place)}" for place in places.get(thing, ()))
        for ref, made in state.installed.items():
            if self._hidden.isdisjoint(made.source):
                yield f"In force: {show(state, ref)}" + (f" on {self._names(made.targets)}" if made.targets else "")


def state_lines(state: State, account: Account | None = None) -> list[str]:
    return [*_Table(state, account).lines()]
