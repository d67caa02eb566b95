"""Make up small legal situations around a suspect, from the kinds, values and moves that its text speaks of."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, islice, product
from math import prod
from typing import Any

from ...compiler.checks.causes import Unit
from ...compiler.checks.suspects import Suspect
from ...compiler.model import ir
from ...compiler.model.abilities import Ability
from ...compiler.model.program import GAME, GAME_ID, SQUARE, THE_GAME, Kind, Type, Zone
from ..engine.records import Place
from ..rulings.situations import Situation
from .moves import Mover
from .stock import MOST_OF_A_KIND, SMALL, Stock
from .thresholds import brinks, numbers_to_try, turning_points, zone_sizes

_MOST_THINGS, _MOST_COPIES, _NEIGHBOURS = 14, 3, 12
# With any of these, more than the values of one thing of each kind can matter.
_RELATIONS = ir.Place | ir.History | ir.Resolve | ir.Distance | ir.Current | ir.Limit | ir.Lasting | ir.Parts
_CHANCE = ir.Dice | ir.Roll
_CROWDS = ir.Pick | ir.Extreme | ir.Count | ir.Total | ir.Combine | ir.Share | ir.Quantified | ir.ForEach


class Sampler:
    def __init__(self, stock: Stock, suspect: Suspect, dice: random.Random) -> None:
        self.stock, self.program, self.suspect, self.dice = stock, stock.program, suspect, dice
        causes, self.mover = stock.causes, Mover(stock, suspect, dice)
        fractional = stock.cards_modifying(suspect.units) if suspect.code == "unstated-rounding" else []
        texts = [*suspect.units, *stock.bearing_on(suspect.units), *fractional]
        near = [*texts, *self.mover.users[:2], *self.mover.entries[:4]]
        # What it writes may set off an "as soon as" rule, or be replaced, on terms that matter too.
        # So may the other texts that wait for the same event.
        heard = [*islice((each for unit in suspect.units for each, _ in causes.set_off(unit)), _NEIGHBOURS)]
        heard += islice(
            (each for name in suspect.events for each in causes.hearing(name) if not each.kind), _NEIGHBOURS
        )
        core = [node for unit in texts for node in stock.nodes_read(unit)]
        own, around = stock.nodes(near), stock.nodes(heard)
        self.core = stock.attributes(core)
        self.attributes = stock.attributes(own)
        self.remote = [name for name in stock.attributes(around) if name not in self.attributes]
        self.numbers = self.mover.numbers = numbers_to_try(stock, core, [*own, *around], self.attributes + self.remote)
        self.kinds = stock.needed(suspect.units)
        self.cards = [each for each in stock.mentioned(suspect.units) if each not in self.kinds]
        inner = (each for unit in near for each in causes.within(unit))
        self.extras = [each for each in stock.mentioned([*inner, *heard]) if each not in self.kinds]
        self.extras += dict.fromkeys(each.kind.type for each in fractional if each.kind)
        self.zones = sorted({node.zone for node in own if isinstance(node, ir.Place)})
        periods = (node.period for node in own if isinstance(node, ir.Current | ir.History | ir.Limit | ir.Duration))
        self.periods = sorted({each for each in periods if each and each != "game"})
        self._scales = any(isinstance(each, ir.Arithmetic) and each.op in "*/" for each in (*own, *around))
        self._are_all_watches = all(isinstance(getattr(each, "text", None), ir.Watch) for each in suspect.units)
        self._wishes = turning_points(stock, core)
        self._short, self._just_met = brinks(stock, core, holds=False), brinks(stock, core, holds=True)
        self._sizes = zone_sizes(core)
        self._counted_zones = sorted({node.zone for node in core if isinstance(node, ir.Place)})
        self.is_plain = self._is_plain([*own, *around])

    def _is_plain(self, nodes: Sequence[ir.Node]) -> bool:
        """Whether one thing of each kind can show all that any number of them could."""
        if any(isinstance(unit, Ability) and unit.granted for unit in self.suspect.units):
            return False
        bearers = [kind.type for kind in map(_bearer, self.suspect.units) if kind]
        holds = (zone.holds for zones in self.program.zones.values() for zone in zones)
        if any(isinstance(each, _RELATIONS | _CHANCE) for each in nodes) or any(
            a & b for a, b in product(holds, bearers)
        ):
            return False
        if all(map(self.stock.is_single, (*self.kinds, *self.extras, *bearers))):
            return True
        if any(
            isinstance(each.test, ir.Among) if isinstance(each, ir.Not) else isinstance(each, _CROWDS) for each in nodes
        ):
            return False
        # Otherwise one thing could pass the test of one rule, another that of the other, and both change a third.
        acts = [each for each in nodes if isinstance(each, ir.Act)]
        written, read = (
            {frozenset(self.program.attributes[name].slots) for name in names}
            for names in (self.stock.attributes(acts), self.attributes + self.remote)
        )
        return not bearers and (read == {GAME} or (len(read - {GAME}) == 1 and GAME not in written))

    def _name(self, situation: Situation) -> str:
        spare = (f"{name} {number}" for number in count(2) for name in self.stock.names)
        return next(name for names in (self.stock.names, spare) for name in names if name not in situation.things)

    def _type_among(self, types: Type) -> str:
        """Mostly the plainest kind, since a card's own text is another matter; but sometimes a card."""
        widest, narrower, cards = self.stock.kinds_among(types)
        return self.dice.choice(self.dice.choice((widest, widest, widest, narrower, narrower, cards)))

    def add(self, situation: Situation, kind: str, active: bool | None = None) -> tuple[Situation, str | None]:
        """With a new thing of this type, in a zone if any can hold it; or with none, if there are too many already."""
        counted = [each for each in self.stock.counted if kind in each.type]
        present = [*situation.things.values()]
        if any(each.count and sum(one in each.type for one in present) >= each.count[1] for each in counted):
            return situation, None
        if SQUARE in self.program.attributes and kind in self.program.attributes[SQUARE].target:
            return situation, None
        # Each further copy of some standing text multiplies the orders to try.
        if kind in self.stock.bearers and not counted and present.count(kind) >= _MOST_COPIES:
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
        taken = [place.holder for place in situation.places.values()] if self.dice.random() < 0.25 else []
        situation, holder = self.some(situation, zone.holders, taken)
        return situation, Place(holder, zone.name) if holder else None

    def some(self, situation: Situation, types: Type, other_than: Sequence[str] = ()) -> tuple[Situation, str | None]:
        """A thing of these types, brought in if there is none."""
        if present := [name for name, kind in situation.things.items() if kind in types and name not in other_than]:
            # Most faults need several things to be true of one thing.
            return situation, present[0] if self.dice.random() < 0.5 else self.dice.choice(present)
        if GAME_ID in types:
            return situation, THE_GAME
        if squares := self._squares(situation, types):
            return situation, self.dice.choice(squares)
        situation, name = self.add(situation, self._type_among(types))
        return self.some(situation, types) if name is None and other_than else (situation, name)

    def _squares(self, situation: Situation, types: Type) -> list[str]:
        zones = [
            zone for named in self.program.zones.values() for zone in named if zone.grid and zone.grid.kind in types
        ]
        if len(zones) != 1 or GAME_ID not in zones[0].holders or zones[0].grid is None:
            return []
        grid = zones[0].grid
        # Pieces that are far apart seldom have to do with each other.
        side = self.dice.choice((4, 8, 14))
        columns, rows = (range(1, min(size, side) + 1) for size in (grid.columns, grid.rows))
        return [f"{grid.kind} ({x}, {y})" for x in columns for y in rows]

    def complete(self, situation: Situation) -> Situation:
        """With as many things as the game says there are, and a value for all that is read and has none."""
        for kind in self.stock.counted:
            fewest = min(kind.count[0], MOST_OF_A_KIND) if kind.count else 0
            for _ in range(fewest - sum(each in kind.type for each in situation.things.values())):
                situation, _ = self.add(situation, self.stock.kinds_among(kind.type)[0][0], active=True)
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

    def _with_all_kinds(self, situation: Situation) -> Situation:
        for types in self.kinds:
            situation, _ = self.some(situation, types)
        return self.complete(situation)

    def made_legal(self, situation: Situation) -> Situation:
        """A ruling may leave out things that a witness must have."""
        return self._with_all_kinds(replace(situation, moves=tuple(map(self.mover.offered, situation.moves))))

    def unended(self, situation: Situation, share: float = 1) -> Situation:
        """A bare table has often won or lost already, for want of anything in some zone. This fills a share of them."""
        for zone in (each for each in self.stock.ending_zones if not each.grid):
            for holder, kind in {THE_GAME: GAME_ID, **situation.things}.items():
                place = Place(holder, zone.name)
                if kind in zone.holders and place not in situation.places.values() and self.dice.random() < share:
                    situation, name = self.add(situation, self.stock.kinds_among(zone.holds)[0][0])
                    situation = replace(situation, places=situation.places | {name: place}) if name else situation
        return self.complete(situation)

    def keeps_plot(self, situation: Situation) -> bool:
        """A plot that ends with a period's end is judged there, since what is put off until then is no difference."""
        last = self.suspect.plot[-1] if self.suspect.plot else None
        if not isinstance(last, str) or self.program.routines[last].op != "end":
            return True
        return any(getattr(move.effect, "edge", "") == "end" for move in situation.moves[-1:])

    def keeps_links(self, situation: Situation) -> bool:
        """Whether each link of the game that could point at something still does, and each piece is on a square."""
        links = (each for each in self.program.attributes.values() if each.sort == "link" and GAME_ID in each.slots)
        present = set(situation.things.values())
        pieces = self._slots(situation, [SQUARE]) if SQUARE in self.attributes else ()
        return all(each in situation.values for each in pieces) and all(
            (THE_GAME, each.name) in situation.values or each.plural or not each.target & present for each in links
        )

    def _value(self, situation: Situation, thing: str, name: str) -> Any:
        attribute = self.program.attributes[name]
        if attribute.sort == "link":
            targets = [each for each, kind in situation.things.items() if kind in attribute.target]
            targets = targets or self._squares(situation, attribute.target)
            return (self.dice.choice(targets),) if targets else None
        kind = situation.things.get(thing, GAME_ID)
        if name in self._wishes and attribute.sort != "status" and self.dice.random() < 0.6:
            return self.dice.choice(self._within_limits(kind, name, self._wishes[name]))
        return self.dice.choice(self._range(kind, name))

    def _range(self, kind: str, name: str, fine: bool = False) -> list[int]:
        attribute = self.program.attributes[name]
        if attribute.sort == "status":
            return [0, 1] if fine else [0, 1, 1]
        is_fine = fine or self.dice.random() < 0.3
        # Rounding and the floor at 0 can hide a difference at every value near those that the text names.
        small = range(SMALL + 1 if self._scales else min(max(self.numbers) + 2, SMALL + 1)) if is_fine else ()
        return self._within_limits(kind, name, sorted({*self.numbers, *small}))

    def _within_limits(self, kind: str, name: str, numbers: list[int]) -> list[int]:
        slot = self.program.attributes[name].slots[kind]
        low, high = (each.value if isinstance(each, ir.Const) else None for each in (slot.low, slot.high))
        fitting = [each for each in numbers if (low is None or each >= low) and (high is None or each <= high)]
        return fitting or [int(low or 0)]

    def _cast(self, situation: Situation) -> Situation:
        units = self.suspect.units
        if star := self.suspect.star & self.program.things:
            situation, _ = self.add(situation, self._type_among(star), active=True)
        for unit in units * (2 if self.suspect.code == "trigger-loop" and not units[1:] else 1):
            bearer = _bearer(unit)
            is_twin = units[0] is units[-1] and (
                units[1:] or (self.suspect.code == "trigger-loop" and self.dice.random() < 0.5)
            )
            if bearer and (is_twin or not any(kind in bearer.type for kind in situation.things.values())):
                kind = bearer.id if bearer.is_card else self._type_among(bearer.type)
                situation, _ = self.add(situation, kind, active=isinstance(unit, Ability) or None)
        for types in self.kinds:
            situation, _ = self.some(situation, types)
        return situation

    def fresh(self, richness: int, backdrop: Situation) -> Situation:
        situation, dice = self._cast(backdrop), self.dice
        for types in self.cards:
            situation, _ = self.some(situation, types) if dice.random() < 0.8 else (situation, None)
        for types in self.extras:
            if dice.random() < (0.8 if len(self.extras) < 4 else 0.4):
                situation, _ = self.some(situation, types)
        for types in self.kinds if self.suspect.code == "target-tie" else ():
            situation, _ = self.add(situation, self._type_among(types))
        situation = self._crowded(situation) if self.suspect.plot else situation
        for name in self.periods if richness and dice.random() < 0.6 else ():
            situation = self._during(situation, name) if dice.random() < 0.6 else situation
        for name in self._counted_zones if richness else ():
            situation = self._filled(situation, dice.choice(self.program.zones[name]))
        situation = self.complete(self._at_capacity(self.mover.with_moves(situation, self)))
        if richness and self._short and dice.random() < (0.5 if self._are_all_watches else 0.1):
            situation, richness = self._on_the_brink(situation, self._short), richness // 4
        elif richness and len(self._just_met) > 1 and dice.random() < 0.15:
            situation, richness = self._on_the_brink(situation, self._just_met), richness // 2
        elif richness and dice.random() < 0.7:
            density = dice.choice((0.4, 0.7, 1))
            for thing, name in self._slots(situation, self.core):
                situation = self._changed(situation, thing, name) if dice.random() < density else situation
            richness //= 3
        for _ in range(richness):
            situation = self.varied(situation)
        return situation

    def overlapping(self) -> Situation | None:
        """One in which each status that is read is held, and each threshold only just met, as chance seldom has it."""
        held = {name: [1] for name in self.core if self.program.attributes[name].sort == "status"}
        return self._on_the_brink(self.fresh(0, Situation()), held | self._just_met) if self._just_met else None

    def _crowded(self, situation: Situation) -> Situation:
        """With more of those that are in no zone, and perhaps with things of their own."""
        for types in filter(None, dict.fromkeys((self.program.seat_types(), *self.kinds))):
            kind = self._type_among(types)
            wanted = 1 + self.suspect.crowd * (kind not in self.stock.zoned)
            for _ in range(wanted - sum(each in types for each in situation.things.values())):
                situation, _ = self.add(situation, kind)
        for name, place in situation.places.items() if self.suspect.crowd else ():
            peers = [each for each, its in situation.things.items() if its == situation.things.get(place.holder)]
            if peers and self.dice.random() < 0.5:
                situation = replace(
                    situation, places=situation.places | {name: Place(self.dice.choice(peers), place.zone)}
                )
        return situation

    def _at_capacity(self, situation: Situation) -> Situation:
        for zone in self.program.zones.get(self.suspect.full, ()):
            size = zone.capacity.value if isinstance(zone.capacity, ir.Const) else self.dice.choice(self.numbers)
            holders = [name for name, kind in {THE_GAME: GAME_ID, **situation.things}.items() if kind in zone.holders]
            for place in (Place(holder, zone.name) for holder in holders[:2] if size <= MOST_OF_A_KIND):
                for _ in range(size - [*situation.places.values()].count(place)):
                    situation, name = self.add(situation, self.stock.kinds_among(zone.holds)[0][0])
                    situation = replace(situation, places=situation.places | {name: place}) if name else situation
        return situation

    def _on_the_brink(self, situation: Situation, edges: dict[str, list[int]]) -> Situation:
        """Every thing is at every threshold at once, which values drawn one at a time would seldom be."""
        values = dict(situation.values)
        statuses = {name: [0, 1] for name in self.core if self.program.attributes[name].sort == "status"}
        for name, choices in (statuses | edges).items():
            value = self.dice.choice(choices)
            for thing, _ in self._slots(situation, [name]):
                kind = situation.things.get(thing, GAME_ID)
                values[thing, name] = value if name in statuses else self._within_limits(kind, name, [value])[0]
        return replace(situation, values=values)

    def _filled(self, situation: Situation, zone: Zone) -> Situation:
        """Text may count the things in a zone, as well as tokens."""
        several = [each for each in self.numbers if each <= _MOST_THINGS - len(situation.things)]
        if zone.grid or not several or self.dice.random() < 0.3:
            return situation
        situation, place = self._place(situation, zone)
        kind = self._type_among(zone.holds)
        sizes = [each for each in self._sizes.get(zone.name, ()) if each in several]
        for _ in range(self.dice.choice(sizes or several) if self.dice.random() < (0.8 if sizes else 0.5) else 1):
            situation, name = self.add(situation, kind)
            situation = replace(situation, places=situation.places | {name: place}) if name and place else situation
        return situation

    def _slots(self, situation: Situation, names: Sequence[str]) -> list[tuple[str, str]]:
        things, attributes = {THE_GAME: GAME_ID, **situation.things}, self.program.attributes
        return [(thing, name) for thing, kind in things.items() for name in names if kind in attributes[name].slots]

    def _changed(self, situation: Situation, thing: str, name: str) -> Situation:
        if (value := self._value(situation, thing, name)) is None:
            return situation
        if type(value) is int and self.dice.random() < 0.2:
            # Ties need equal values, and thresholds neighbouring ones.
            fitting = self._range(situation.things.get(thing, GAME_ID), name, fine=True)
            value = self.dice.choice([each for each in situation.values.values() if each in fitting] or [value])
        slots = self._slots(situation, [name]) if self.dice.random() < 0.15 and name != SQUARE else [(thing, name)]
        return replace(situation, values=situation.values | dict.fromkeys(slots, value))

    def _during(self, situation: Situation, period: str) -> Situation:
        subjects = self.program.periods[period]
        situation, subject = self.some(situation, subjects) if subjects else (situation, None)
        kept = tuple(each for each in situation.periods if each[0] != period)
        return replace(situation, periods=(*kept, (period, (subject,) if subject else ())))

    def varied(self, situation: Situation) -> Situation:
        """One small change."""
        roll, dice = self.dice.random(), self.dice
        names = dice.choice((self.core, self.core, self.attributes, self.attributes, self.remote)) or self.attributes
        if roll < 0.1 and (fewer := [each for _, each in islice(situation.simpler(), 40) if each.moves]):
            return self._with_all_kinds(dice.choice(fewer))
        if roll < 0.6 and (slots := self._slots(situation, names)):
            return self._changed(situation, *dice.choice(slots))
        pool = [*self.kinds, *self.kinds, *self.extras, *(frozenset({kind}) for kind in situation.things.values())]
        if roll < 0.8 and pool and (room := _MOST_THINGS - len(situation.things)) > 0:
            kind, several = self._type_among(dice.choice(pool)), [each for each in self.numbers if 0 < each <= room]
            for _ in range(dice.choice(several) if dice.random() < 0.2 else 1):
                situation = self.add(situation, kind)[0]
            return self.complete(situation)
        if roll < 0.85 and self.periods:
            return self.complete(self._during(situation, dice.choice(self.periods)))
        return self.complete(self.mover.with_moves(situation, self))

    def every(self, limit: int) -> Iterator[Situation] | None:
        """Every situation with one thing of each kind, if that is few enough and nothing but values can matter."""
        base = self.complete(self.mover.with_moves(self._cast(Situation()), self))
        moves = self.mover.every_move(base) if self.is_plain else None
        things = {THE_GAME: GAME_ID, **base.things}
        attributes = [self.program.attributes[name] for name in self.attributes + self.remote]
        slots = self._slots(base, self.attributes + self.remote)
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
