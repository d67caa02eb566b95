"""Small changes to a situation, each made also to the state that a gate saw, so that the gate can be read again."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from math import ceil
from typing import Any, NamedTuple

from ...compiler.model import ir
from ...compiler.model.builtins import MOVE
from ...compiler.model.program import GAME_ID, SQUARE, THE_GAME, Kind, Type
from ...dsl.diagnostics import NOWHERE
from ..engine import State
from ..engine.decisions import StoppedError, UndecidedError
from ..engine.grids import fits_on
from ..engine.records import GONE, Period, Place
from ..engine.values import start_of
from ..engine.zones import relocate
from ..rulings.situations import Situation
from .casting import Caster
from .moves import deed_of

_MOST_SQUARES, _MOST_CARDS = 80, 20


class Draft(NamedTuple):
    situation: Situation
    state: State


def _twin(state: State) -> State:
    twin = state.apart()
    twin.live, twin.census, twin.members = {}, {}, {}
    return twin


class Editor:
    """`origin` is the situation that was run, and `then` the state that it came to. Each edit gives any results."""

    def __init__(self, caster: Caster, origin: Situation, then: State) -> None:
        self.caster, self.program, self.origin, self.then = caster, caster.program, origin, then
        # Whether a bound has kept a number from where it was to go.
        self.fell_short = False

    def _stored(self, state: State, thing: str, name: str) -> Any:
        if (thing, name) in state.values:
            return state.values[thing, name]
        return self._start(state, thing, name)

    def _start(self, state: State, thing: str, name: str) -> Any:
        cell = state.rules.cells[name]
        try:
            return start_of(state, thing, cell, slot) if (slot := cell.slots[state.types[thing]]) else 0
        except (StoppedError, UndecidedError):
            return 0

    def _type(self, draft: Draft, thing: str) -> str | None:
        """None for a thing that the run made."""
        if thing in draft.state.squares:
            return draft.state.types[thing]
        return GAME_ID if thing == THE_GAME else draft.situation.things.get(thing)

    def given(self, draft: Draft, thing: str, name: str, value: Any) -> Iterator[Draft]:
        if self._type(draft, thing) in self.program.attributes[name].slots:
            (state := _twin(draft.state)).values[thing, name] = value
            yield Draft(replace(draft.situation, values=draft.situation.values | {(thing, name): value}), state)

    def shifted(self, draft: Draft, thing: str, name: str, by: Any) -> Iterator[Draft]:
        """What the run did to the number before the gate is taken to stay the same."""
        kind, stock, key = self._type(draft, thing), self.caster.stock, (thing, name)
        if kind is None or kind not in self.program.attributes[name].slots or not stock.may_differ(kind, name):
            return
        wanted, drift = ceil(self._stored(draft.state, thing, name) + by), 0
        if thing in self.origin.things or thing == THE_GAME or thing in self.then.squares:
            was = self.origin.values[key] if key in self.origin.values else self._start(self.then, thing, name)
            drift = self._stored(self.then, thing, name) - was
        start = stock.clamped(kind, name, ceil(wanted - drift))
        self.fell_short |= start != ceil(wanted - drift)
        if start + drift != self._stored(draft.state, thing, name):
            (state := _twin(draft.state)).values[key] = start + drift
            yield Draft(replace(draft.situation, values=draft.situation.values | {key: start}), state)

    def adopted(self, draft: Draft, situation: Situation) -> Draft:
        """With the things, places, values and periods that this situation has and the draft's lacks."""
        state, old = _twin(draft.state), draft.situation
        for name, kind in situation.things.items():
            if name not in state.types:
                state.add((name,), kind, are_unnamed=False)
        for name, place in situation.places.items():
            if old.places.get(name) != place:
                relocate(state, (name,), (state.where.get(name),), place, "bottom", NOWHERE)
        state.values |= {key: value for key, value in situation.values.items() if key not in old.values}
        state.periods += tuple(Period(*each, False) for each in situation.periods if each not in old.periods)
        return Draft(situation, state)

    def added(self, draft: Draft, types: Type, place: Place | None = None) -> Iterator[tuple[Draft, str]]:
        if things := types & self.program.things:
            situation, name = self.caster.add(draft.situation, self.caster.type_among(things), place)
            self.fell_short |= name is None and any(things <= each.type for each in self.caster.stock.counted)
            if name:
                yield self.adopted(draft, self.caster.complete(situation)), name

    def others(self, draft: Draft, thing: str) -> Iterator[tuple[Draft, str]]:
        """Another like it: one that is there, and then a new one."""
        if kind := draft.situation.things.get(thing):
            card = self.program.kinds[kind]
            types = self.program.kinds[card.parents[0]].type if card.is_card else card.type
            peers = [each for each, its in draft.situation.things.items() if its in types and each != thing]
            yield from ((draft, each) for each in peers[:1])
            yield from self.added(draft, types, draft.situation.places.get(thing))

    def is_bearer(self, draft: Draft, thing: str) -> bool:
        return any(draft.situation.things.get(thing) in each.type for each in self.caster.bearers)

    def moved(self, draft: Draft, thing: str, place: Place) -> Iterator[Draft]:
        zone = self.program.zone(self._type(draft, place.holder) or "", place.zone)
        if zone and not zone.grid and thing != place.holder and draft.situation.things.get(thing) in zone.holds:
            yield self.adopted(draft, replace(draft.situation, places=draft.situation.places | {thing: place}))

    def handed(self, draft: Draft, thing: str, holder: str) -> Iterator[Draft]:
        if place := draft.situation.places.get(thing):
            yield from self.moved(draft, thing, Place(holder, place.zone))

    def put(self, draft: Draft, thing: str, active: bool) -> Iterator[Draft]:
        """Into play or out of it, with the same holder if that can be."""
        holder = draft.situation.places.get(thing, GONE).holder
        for zone in self.caster.zones_for(draft.situation.things.get(thing, ""), active)[:1]:
            if self._type(draft, holder) in zone.holders:
                yield from self.moved(draft, thing, Place(holder, zone.name))
            elif (found := self.caster.place(draft.situation, zone))[1]:
                yield from self.moved(self.adopted(draft, found[0]), thing, found[1])

    def placed(self, draft: Draft, piece: str) -> Iterator[Draft]:
        """On each free square that is not far from the middle of the others."""
        squares, state = draft.state.squares, draft.state
        taken = [x[0] for (_, name), x in draft.situation.values.items() if name == SQUARE and x[0] in squares]
        if taken and (piece, SQUARE) in draft.situation.values:
            column, row = (sum(squares[each][at] for each in taken) / len(taken) for at in (1, 2))  # type: ignore[misc]
            near = sorted(
                squares.keys() - taken, key=lambda x: (abs(squares[x].column - column) + abs(squares[x].row - row), x)
            )
            for square in (each for each in near[:_MOST_SQUARES] if fits_on(state, piece, each)):
                yield from self.given(draft, piece, SQUARE, (square,))

    def removed(self, draft: Draft, thing: str) -> Iterator[Draft]:
        situation = draft.situation
        is_named = any(thing in move.things for move in situation.moves)
        holds = any(place.holder == thing for place in situation.places.values())
        if thing in situation.things and not self.caster.stock.is_legal(situation.without(thing), ()):
            self.fell_short = True
        elif thing in situation.things and not (is_named or holds or self.is_bearer(draft, thing)):
            state = _twin(draft.state)
            relocate(state, (thing,), (state.where.get(thing),), GONE, "bottom", NOWHERE)
            yield Draft(situation.without(thing), state)

    def retyped(self, draft: Draft, thing: str, types: Type) -> Iterator[Draft]:
        """As a narrower kind than it was, or else as one that can be where it is."""
        situation, kinds = draft.situation, self.program.kinds
        if (old := situation.things.get(thing)) is None:
            return
        types = types & self.program.things
        for bearer in (each for each in self.caster.bearers if old in each.type):
            types &= bearer.type
        if place := situation.places.get(thing):
            zone = self.program.zone(self._type(draft, place.holder) or "", place.zone)
            types &= zone.holds if zone else types
        elif not kinds[old].type & types:
            return
        if types := types & kinds[old].type or types:
            kind, slots = self.caster.type_among(types), self.program.attributes
            values = {key: x for key, x in situation.values.items() if key[0] != thing or kind in slots[key[1]].slots}
            state = _twin(draft.state)
            state.types = state.types | {thing: kind}
            changed = Draft(replace(situation, things=situation.things | {thing: kind}, values=values), state)
            yield self.adopted(changed, self.caster.complete(changed.situation))

    def printed(self, draft: Draft, thing: str) -> Iterator[Draft]:
        """A thing of a bare kind, as a card of that kind with little text."""
        kinds = self.program.kinds
        if not (kind := kinds[draft.situation.things[thing]]).is_card:
            cards = self.caster.stock.kinds_among(kind.type)[2][:_MOST_CARDS]
            yield from self.retyped(draft, thing, frozenset([min(cards, key=lambda each: len(kinds[each].parts))]))

    def _remade(self, draft: Draft, at: int, **changes: Any) -> Iterator[Draft]:
        situation = self.caster.mover.remade(draft.situation, at, **changes)
        if situation:
            yield Draft(situation, draft.state)

    def _deeds(self, draft: Draft, routine: str) -> list[tuple[int, ir.Act]]:
        """The moves that can be changed: those of this routine first, and the later before the earlier."""
        deeds = [(at, deed) for at, move in enumerate(draft.situation.moves) if (deed := deed_of(move))]
        return sorted(deeds, key=lambda each: (each[1].routine != routine, -each[0]))

    def recast(self, draft: Draft, old: Any, new: Any, routine: str = "") -> Iterator[Draft]:
        """With one thing or place for another in a move. If the move has both, they change parts."""
        swap: dict[Any, Any] = {(old,): (new,), (new,): (old,)}
        for at, deed in self._deeds(draft, routine) if old != new else ():
            args = [getattr(each, "value", None) for each in deed.args]
            if (old,) in args:
                yield from self._remade(draft, at, args=[swap.get(each, each) for each in args])
                return

    def amounted(self, draft: Draft, by: Any, routine: str = "", is_whole: bool = False) -> Iterator[Draft]:
        """With a move's amount changed `by` so much, or else made just that."""
        for at, deed in self._deeds(draft, routine):
            args = [getattr(each, "value", None) for each in deed.args]
            if numbers := [seat for seat, each in enumerate(args) if type(each) is int]:
                args[numbers[0]] = ceil(by if is_whole else vars(deed.args[numbers[0]])["value"] + by)
                yield from self._remade(draft, at, args=args)
                return

    def tagged(self, draft: Draft, tag: str, is_on: bool, routine: str) -> Iterator[Draft]:
        for at, deed in self._deeds(draft, routine)[:1]:
            yield from self._remade(draft, at, tags=deed.tags | {tag} if is_on else deed.tags - {tag})

    def sourced(self, draft: Draft, source: str, routine: str) -> Iterator[Draft]:
        for at, _ in self._deeds(draft, routine)[:1]:
            yield from self._remade(draft, at, source=source)

    def after(self, draft: Draft, card: Kind) -> Iterator[Draft]:
        """With a card resolved before the last move, unless it is there already."""
        is_new = card.id not in draft.situation.things.values()
        if is_new and (situation := self.caster.mover.preceded(draft.situation, card, self.caster)):
            yield self.adopted(draft, self.caster.complete(situation))

    def lent(self, draft: Draft, thing: str, owner: str) -> Iterator[Draft]:
        """A situation cannot state an owner, so the thing starts with that one and is first put where it is now."""
        situation, place = draft.situation, draft.situation.places.get(thing)
        zone = place and self.program.zone(self._type(draft, owner) or "", place.zone)
        if place and zone and zone.active and place.holder != owner:
            move = self.caster.mover.worded(
                self.program.routines[MOVE], [(thing,), (place,), (), "top"], frozenset(), None
            )
            places = situation.places | {thing: Place(owner, place.zone)}
            yield Draft(replace(situation, places=places, moves=(move, *situation.moves)), draft.state)

    def preceded(self, draft: Draft, routine: str, times: int) -> Iterator[Draft]:
        """With some more of an event before the last move, for text that looks back."""
        situation: Situation | None = draft.situation
        for _ in range(times):
            situation = situation and self.caster.mover.preceded(situation, self.program.routines[routine], self.caster)
        if situation:
            yield self.adopted(draft, self.caster.complete(situation))
