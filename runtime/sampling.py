"""Make up small legal situations around a suspect, from the kinds, values and moves that its text speaks of."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, product
from math import prod
from typing import Any

from ..compiler import ir
from ..compiler.abilities import Ability
from ..compiler.checks.causes import Causes, Unit
from ..compiler.checks.suspects import Suspect
from ..compiler.program import GAME_ID, SQUARE, THE_GAME, Kind, Type, Zone
from ..compiler.trees import find, walk
from .moves import Mover
from .situations import Situation
from .state import Place

_NAMES = "Ada Bram Cleo Dov Edda Finn Gita Hugo Ines Joss Kira Lars Mina Nils Oona Piet Rhea Sven Tova Ugo Vera Wim"
_MOST_THINGS = 12


def mentioned_kinds(causes: Causes, units: Sequence[Unit]) -> list[Type]:
    """A witness has at least one thing of each of these."""
    things, found = causes.program.things, dict[Type, None]()
    for unit in units:
        found.update({node.types: None for node in causes.nodes(unit) if isinstance(node, ir.All)})
    squares = causes.program.attributes[SQUARE].target if SQUARE in causes.program.attributes else frozenset()
    return [
        types
        for types in found
        if (types and types < things and not types <= squares) or (types == things and not squares)
    ]


class Sampler:
    def __init__(self, causes: Causes, suspect: Suspect, seed: int, taken: set[str]) -> None:
        self.causes, self.program, self.suspect = causes, causes.program, suspect
        self.dice = random.Random(seed)
        self.names = [name for name in _NAMES.split() if name.lower() not in taken]
        self.mover = Mover(causes, suspect, self.dice)
        near = [each for unit in (*suspect.units, *self.mover.entries[:4]) for each in causes.within(unit)]
        own = [node for unit in dict.fromkeys(near) for node in causes.nodes(unit)]
        self.attributes = self._attributes(own)
        # What it writes may set off an "as soon as" rule, or be replaced, on terms that matter too.
        heard = [each for unit in suspect.units for each, _ in causes.set_off(unit)][:12]
        around = [node for each in dict.fromkeys(heard) for unit in causes.within(each) for node in causes.nodes(unit)]
        self.remote = [name for name in self._attributes(around) if name not in self.attributes]
        self.numbers = self._numbers([*own, *around])
        self.mover.numbers = self.numbers
        self.kinds = mentioned_kinds(causes, suspect.units)
        self.extras = [each for each in mentioned_kinds(causes, [*near, *heard]) if each not in self.kinds]
        self.zones = sorted({node.zone for node in own if isinstance(node, ir.Place)})
        self.periods = sorted({node.period for node in own if isinstance(node, ir.Current)})
        self.is_plain = (
            not self.zones
            and not self.periods
            and not any(isinstance(node, ir.History | ir.Resolve | ir.Distance) for node in own)
        )

    def _attributes(self, nodes: Sequence[ir.Node]) -> list[str]:
        program = self.program
        names = [node.name for node in nodes if isinstance(node, ir.Attribute | ir.Modifier)]
        names += [program.routines[node.routine].topic for node in nodes if isinstance(node, ir.Act)]
        names += [SQUARE for node in nodes if isinstance(node, ir.Distance | ir.Steps)]
        found = [
            each for name in names if name in program.attributes for each in program.attributes[name].members or (name,)
        ]
        for name in found:
            limits = [part for slot in program.attributes[name].slots.values() for part in (slot.base, slot.high)]
            found += sorted({each.name for each in find(ir.Attribute, *dict.fromkeys(limits))} - set(found))
        return [*dict.fromkeys(found)]

    def _numbers(self, nodes: Sequence[ir.Node]) -> list[int]:
        """0, 1, the caps, and each constant in the text, plus and minus 1."""
        slots = [
            slot for name in self.attributes + self.remote for slot in self.program.attributes[name].slots.values()
        ]
        declared = walk(*dict.fromkeys(part for slot in slots for part in (slot.base, slot.high, slot.low)))
        constants = {
            node.value for node in (*nodes, *declared) if isinstance(node, ir.Const) and type(node.value) is int
        }
        return sorted(
            {0, 1, 2, 3} | {abs(each) + step for each in constants for step in (-1, 0, 1) if 0 < abs(each) < ir.FAR}
        )

    def _name(self, situation: Situation) -> str:
        spare = (f"{name} {number}" for number in count(2) for name in self.names)
        return next(name for names in (self.names, spare) for name in names if name not in situation.things)

    def _type_among(self, types: Type) -> str:
        """Mostly the plainest kind, since a card's own text is another matter; but any card that is involved."""
        kinds = self.program.kinds
        widest = [each for each in sorted(types) if not any(parent in types for parent in kinds[each].parents)]
        below = [each for each in sorted(types) if not kinds[each].is_card]
        return self.dice.choice(widest if self.dice.random() < 0.5 else below or sorted(types))

    def is_legal(self, situation: Situation, kinds: Sequence[Type] = ()) -> bool:
        present = [*situation.things.values()]
        counted = (kind for kind in self.program.kinds.values() if kind.count)
        if not all(
            kind.count and kind.count[0] <= sum(each in kind.type for each in present) <= kind.count[1]
            for kind in counted
        ):
            return False
        return all(any(each in types for each in present) for types in kinds)

    def add(self, situation: Situation, kind: str, active: bool | None = None) -> tuple[Situation, str | None]:
        """With a new thing of this type, in a zone if any can hold it; or with none, if there are too many already."""
        counted = [each for each in self.program.kinds.values() if each.count and kind in each.type]
        present = [*situation.things.values()]
        if any(each.count and sum(one in each.type for one in present) >= each.count[1] for each in counted):
            return situation, None
        zones = [
            zone for named in self.program.zones.values() for zone in named if kind in zone.holds and not zone.grid
        ]
        preferred = [zone for zone in zones if (zone.active if active else zone.name in self.zones or zone.active)]
        place = None
        if zones and (preferred or not active):
            situation, place = self._place(situation, self.dice.choice(preferred or zones))
        name = self._name(situation)
        places = situation.places | {name: place} if place else situation.places
        return replace(situation, things=situation.things | {name: kind}, places=places), name

    def _place(self, situation: Situation, zone: Zone) -> tuple[Situation, Place | None]:
        if GAME_ID in zone.holders:
            return situation, Place(THE_GAME, zone.name)
        if zone.holders & zone.holds and not any(kind in zone.holders for kind in situation.things.values()):
            return situation, None
        situation, holder = self.some(situation, zone.holders)
        return situation, Place(holder, zone.name) if holder else None

    def some(self, situation: Situation, types: Type) -> tuple[Situation, str | None]:
        """A thing of these types, brought in if there is none."""
        if present := [name for name, kind in situation.things.items() if kind in types]:
            return situation, self.dice.choice(present)
        if GAME_ID in types:
            return situation, THE_GAME
        squares = self._squares(situation, types)
        return (situation, self.dice.choice(squares)) if squares else self.add(situation, self._type_among(types))

    def _squares(self, situation: Situation, types: Type) -> list[str]:
        zones = [
            zone for named in self.program.zones.values() for zone in named if zone.grid and zone.grid.kind in types
        ]
        if len(zones) != 1 or GAME_ID not in zones[0].holders or zones[0].grid is None:
            return []
        grid = zones[0].grid
        return [
            f"{grid.kind} ({x}, {y})"
            for x in range(1, min(grid.columns, 14) + 1)
            for y in range(1, min(grid.rows, 14) + 1)
        ]

    def complete(self, situation: Situation) -> Situation:
        """With as many things as the game says there are, and a value for all that is read and has none."""
        for kind in self.program.kinds.values():
            while kind.count and sum(each in kind.type for each in situation.things.values()) < min(kind.count[0], 30):
                cards = sorted(each for each in kind.type if self.program.kinds[each].is_card)
                situation, name = self.add(situation, cards[0] if len(cards) == 1 else kind.id, active=True)
                if name is None:
                    break
        values = dict(situation.values)
        for thing, kind_id in {THE_GAME: GAME_ID, **situation.things}.items():
            for name, attribute in self.program.attributes.items():
                slot = attribute.slots.get(kind_id)
                if slot is None or (thing, name) in values:
                    continue
                is_read = name in self.attributes or name in self.remote
                is_blank = attribute.sort == "number" and (slot.base is None or isinstance(slot.base, ir.Gap))
                is_link = (
                    attribute.sort == "link"
                    and not attribute.plural
                    and (is_read or (thing == THE_GAME and name != SQUARE))
                )
                if (is_blank or is_link) and (value := self._value(situation, thing, name)) is not None:
                    values[thing, name] = value if is_read or is_link else 9
        return replace(situation, values=values)

    def made_legal(self, situation: Situation) -> Situation:
        for types in self.kinds:
            situation, _ = self.some(situation, types)
        return self.complete(situation)

    def keeps_links(self, situation: Situation) -> bool:
        """Whether each link of the game that could point at something still does."""
        links = (each for each in self.program.attributes.values() if each.sort == "link" and GAME_ID in each.slots)
        present = set(situation.things.values())
        return all(
            (THE_GAME, each.name) in situation.values or each.plural or not each.target & present for each in links
        )

    def _value(self, situation: Situation, thing: str, name: str) -> Any:
        attribute = self.program.attributes[name]
        if attribute.sort == "link":
            targets = [each for each, kind in situation.things.items() if kind in attribute.target]
            targets = targets or self._squares(situation, attribute.target)
            return (self.dice.choice(targets),) if targets else None
        return self.dice.choice(self._range(situation.things.get(thing, GAME_ID), name))

    def _range(self, kind: str, name: str, fine: bool = False) -> list[int]:
        attribute = self.program.attributes[name]
        if attribute.sort == "status":
            return [0, 1] if fine else [0, 1, 1]
        slot = attribute.slots[kind]
        low, high = (each.value if isinstance(each, ir.Const) else None for each in (slot.low, slot.high))
        numbers = (
            sorted({*self.numbers, *range(min(max(self.numbers) + 2, 13))})
            if fine or self.dice.random() < 0.3
            else self.numbers
        )
        return [each for each in numbers if (low is None or each >= low) and (high is None or each <= high)] or [
            int(low or 0)
        ]

    def _cast(self) -> Situation:
        situation = Situation()
        units = self.suspect.units
        for unit in units:
            bearer = _bearer(unit)
            is_twin = len(units) == 2 and units[0] is units[1]
            if bearer and (is_twin or not any(kind in bearer.type for kind in situation.things.values())):
                kind = bearer.id if bearer.is_card else self._type_among(bearer.type)
                situation, _ = self.add(situation, kind, active=isinstance(unit, Ability) or None)
        for types in self.kinds:
            situation, _ = self.some(situation, types)
        return situation

    def fresh(self, richness: int) -> Situation:
        situation = self._cast()
        for types in self.extras:
            if self.dice.random() < (0.8 if len(self.extras) < 4 else 0.4):
                situation, _ = self.some(situation, types)
        situation = self.complete(self.mover.with_moves(situation, self))
        for _ in range(richness):
            situation = self.varied(situation)
        return situation

    def varied(self, situation: Situation) -> Situation:
        """One small change."""
        roll, dice = self.dice.random(), self.dice
        things = {THE_GAME: GAME_ID, **situation.things}
        names = self.remote if self.remote and dice.random() < 0.2 else self.attributes
        slots = [
            (thing, name)
            for thing, kind in things.items()
            for name in names
            if kind in self.program.attributes[name].slots
        ]
        if slots and roll < 0.65:
            thing, name = dice.choice(slots)
            if (value := self._value(situation, thing, name)) is not None:
                # Ties need equal values, and thresholds neighbouring ones.
                others = [
                    each
                    for each in situation.values.values()
                    if type(each) is int and each in self._range(things[thing], name, True)
                ]
                value = dice.choice(others) if others and dice.random() < 0.2 and type(value) is int else value
                holders = (
                    [each for each, same in slots if same == name]
                    if dice.random() < 0.15 and name != SQUARE
                    else [thing]
                )
                return replace(situation, values=situation.values | {(each, name): value for each in holders})
        if roll < 0.85 and len(situation.things) < _MOST_THINGS and (self.kinds or self.extras or situation.things):
            pool = [*self.kinds, *self.kinds, *self.extras, *(frozenset({kind}) for kind in situation.things.values())]
            return self.complete(self.add(situation, self._type_among(dice.choice(pool)))[0])
        if roll < 0.88 and self.periods:
            name = dice.choice(self.periods)
            situation, subject = (
                self.some(situation, self.program.periods[name]) if self.program.periods[name] else (situation, None)
            )
            kept = tuple(each for each in situation.periods if each[0] != name)
            return self.complete(replace(situation, periods=(*kept, (name, (subject,) if subject else ()))))
        return self.complete(self.mover.with_moves(situation, self))

    def every(self, limit: int) -> Iterator[Situation] | None:
        """Every situation with one thing of each kind, if that is few enough and nothing but values can matter."""
        base = self.complete(self.mover.with_moves(self._cast(), self))
        moves = self.mover.every_move(base) if self.is_plain else None
        things = {THE_GAME: GAME_ID, **base.things}
        attributes = [self.program.attributes[name] for name in self.attributes + self.remote]
        slots = [(thing, each.name) for thing, kind in things.items() for each in attributes if kind in each.slots]
        if not moves or any(each.sort == "link" for each in attributes):
            return None
        ranges = [self._range(things[thing], name, fine=True) for thing, name in slots]
        if prod(map(len, ranges)) * len(moves) > limit:
            return None
        return (
            replace(base, values=base.values | dict(zip(slots, values, strict=True)), moves=(move,))
            for values in product(*ranges)
            for move in moves
        )


def _bearer(unit: Unit) -> Kind | None:
    """The kind of thing that must be there for a text to work."""
    while isinstance(unit, Ability) and unit.granted:
        unit = unit.granted
    return unit if isinstance(unit, Kind) else unit.kind if isinstance(unit, Ability) else None
