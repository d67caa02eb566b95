"""The situations that a search starts from: the things that a suspect's text needs, and moves that set it going."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from ...compiler.checks.causes import Unit, block_of
from ...compiler.checks.exclusion import presence
from ...compiler.checks.suspects import Suspect
from ...compiler.model import ir
from ...compiler.model.abilities import Ability
from ...compiler.model.program import FACING, GAME_ID, SQUARE, THE_GAME, Kind, Type, Zone
from ...compiler.model.staying import stays
from ...compiler.model.typesets import any_of
from ..engine.records import Place
from ..rulings.situations import Situation
from .moves import Mover, deed_of
from .stock import MOST_OF_A_KIND, Stock

_MOST_COPIES, _MOST_THINGS, _MOST_SPACES = 3, 45, 24
# What a number is taken to be where its kind leaves it to each card.
_FOR_A_BLANK, _PLENTY = 9, 4


def bearer_of(unit: Unit) -> Kind | None:
    """The kind of thing that must be there for a text to work."""
    while isinstance(unit, Ability) and unit.granted:
        unit = unit.granted
    return unit if isinstance(unit, Kind) else unit.kind if isinstance(unit, Ability) else None


class Caster:
    """The first cast is the plainest. Later ones leave more to the dice."""

    def __init__(self, stock: Stock, suspect: Suspect, dice: random.Random) -> None:
        self.stock, self.program, self.suspect, self.dice = stock, stock.program, suspect, dice
        self.mover, self.casts = Mover(stock, suspect, dice), 0
        nodes = stock.nodes([*suspect.units, *self.mover.users[:2], *self.mover.entries[:4]])
        self.attributes = stock.attributes(nodes)
        self.kinds = stock.needed(suspect.units)
        self.bearers = [kind for kind in map(bearer_of, suspect.units) if kind]
        periods = (node.period for node in nodes if isinstance(node, ir.History | ir.Limit | ir.Duration))
        self._periods = sorted({each for each in periods if each and each != "game"})

    def _by_chance(self, share: float) -> bool:
        return self.casts > 1 and self.dice.random() < share

    def _name(self, situation: Situation) -> str:
        spare = (f"{name} {number}" for number in count(2) for name in self.stock.names)
        return next(name for names in (self.stock.names, spare) for name in names if name not in situation.things)

    def type_among(self, types: Type) -> str:
        """Mostly the plainest kind, since a card's own text is another matter."""
        widest, narrower, cards = self.stock.kinds_among(types)
        if self._by_chance(0.4):
            return self.dice.choice(self.dice.choice((narrower, narrower, cards)))
        return self.dice.choice(widest) if self.casts > 1 else widest[0]

    def zones_for(self, kind: str, active: bool | None = None) -> list[Zone]:
        zones = (zone for named in self.program.zones.values() for zone in named)
        fitting = (zone for zone in zones if kind in zone.holds and not zone.grid and active in (None, zone.active))
        return sorted(fitting, key=lambda zone: len(zone.holds))

    def add(self, situation: Situation, kind: str, place: Place | None = None) -> tuple[Situation, str | None]:
        """With a new thing of this type, in play unless a place is given; or with none, if there are too many."""
        counted = [each for each in self.stock.counted if kind in each.type]
        present = [*situation.things.values()]
        if any(each.count and sum(one in each.type for one in present) >= each.count[1] for each in counted):
            return situation, None
        if len(present) >= _MOST_THINGS or kind in self.stock.squares:
            return situation, None
        # Each further copy of some standing text multiplies the orders to try.
        if kind in self.stock.bearers and not counted and present.count(kind) >= _MOST_COPIES:
            return situation, None
        if not place and (zones := self.zones_for(kind, active=True) or self.zones_for(kind)):
            situation, place = self.place(situation, self.dice.choice(zones) if self.casts > 1 else zones[0])
        name = self._name(situation)
        places = situation.places | {name: place} if place else situation.places
        return replace(situation, things=situation.things | {name: kind}, places=places), name

    def place(self, situation: Situation, zone: Zone) -> tuple[Situation, Place | None]:
        if GAME_ID in zone.holders:
            return situation, Place(THE_GAME, zone.name)
        if zone.holders & zone.holds and not any(kind in zone.holders for kind in situation.things.values()):
            return situation, None
        taken = [place.holder for place in situation.places.values()] if self.casts == 2 else []
        situation, holder = self.some(situation, zone.holders, taken)
        return situation, Place(holder, zone.name) if holder else None

    def some(self, situation: Situation, types: Type, other_than: Sequence[str] = ()) -> tuple[Situation, str | None]:
        """A thing of these types, brought in if there is none."""
        if present := [name for name, kind in situation.things.items() if kind in types and name not in other_than]:
            return situation, self.dice.choice(present) if self._by_chance(0.4) else present[0]
        if GAME_ID in types:
            return situation, THE_GAME
        if squares := self.squares(types):
            return situation, self.dice.choice(squares)
        situation, name = self.add(situation, self.type_among(types))
        return self.some(situation, types) if name is None and other_than else (situation, name)

    def squares(self, types: Type) -> list[str]:
        zones = (zone for named in self.program.zones.values() for zone in named)
        boards = [(zone, zone.grid) for zone in zones if zone.grid]
        if named := [name for _, grid in boards for name, kind in grid.spaces if kind in types]:
            return [name for name in named if re.fullmatch(r"[\w -]+", name)][:_MOST_SPACES]
        grids = [(zone, grid) for zone, grid in boards if grid.kind in types and not grid.spaces]
        if len(grids) != 1 or GAME_ID not in grids[0][0].holders:
            return []
        # Pieces that are far apart seldom have to do with each other.
        grid, side = grids[0][1], self.dice.choice((4, 8, 14))
        first = max(0, grid.side - side // 2)
        return [
            f"{grid.kind} ({x}, {y})" for x, y in sorted(grid.cells) if first < min(x, y) and max(x, y) <= first + side
        ]

    def complete(self, situation: Situation) -> Situation:
        """With as many things as the game says there are, and a value for all that is read and has none."""
        for kind in self.stock.counted:
            fewest = min(kind.count[0], MOST_OF_A_KIND) if kind.count else 0
            for _ in range(fewest - sum(each in kind.type for each in situation.things.values())):
                situation, _ = self.add(situation, self.stock.kinds_among(kind.type)[0][0])
        values = dict(situation.values)
        for thing, kind_id in {THE_GAME: GAME_ID, **situation.things}.items():
            for name in self.stock.blanks(kind_id):
                is_number = self.program.attributes[name].sort == "number"
                is_due = is_number or name in self.attributes or (thing == THE_GAME and name != SQUARE)
                if is_due and (thing, name) not in values and (value := self.filler(situation, kind_id, name)):
                    values[thing, name] = value
        return replace(situation, values=values)

    def filler(self, situation: Situation, kind: str, name: str) -> Any:
        attribute = self.program.attributes[name]
        if attribute.sort != "link":
            return self.stock.typical(kind, name) or self.stock.clamped(kind, name, _FOR_A_BLANK)
        grids = [zone.grid for zones in self.program.zones.values() for zone in zones if zone.grid]
        if name == FACING:
            return (self.dice.choice(next(x.directions for x in grids if x.has_facing and kind in x.pieces)),)
        if name == SQUARE:
            own = any_of(self.program.kinds[x.kind].type for x in grids if kind in x.pieces)
            return (self.dice.choice(spaces),) if (spaces := self.squares(own)) else None
        targets = [each for each, its in situation.things.items() if its in attribute.target]
        targets = targets[: None if self.casts > 1 else 1] or self.squares(attribute.target)
        return (self.dice.choice(targets),) if targets else None

    def enriched(self, situation: Situation) -> Situation:
        """With plenty of each counter that one of a family could be paid with."""
        attributes = self.program.attributes
        made = (self.program.routines.get(deed.routine) for deed in map(deed_of, situation.moves) if deed)
        used = {
            *self.attributes,
            *self.stock.attributes(self.stock.nodes(each for each in made if each and each.block)),
        }
        members = {name for each in attributes.values() for name in each.members} & used
        plenty = {
            (thing, name): self.stock.clamped(kind, name, _PLENTY)
            for thing, kind in situation.things.items()
            for name in sorted(members)
            if kind in attributes[name].slots
        }
        return replace(situation, values=plenty | situation.values)

    def made_legal(self, situation: Situation) -> Situation:
        """A ruling may leave out things that a witness must have."""
        situation = replace(situation, moves=tuple(map(self.mover.offered, situation.moves)))
        return self._with_readings(self.complete(self._with_bearers(situation)))

    def _with_readings(self, situation: Situation) -> Situation:
        """With one reading of each rule that has several, but for a rule whose readings are in question."""
        open_ = {name: labels for name, labels in self.program.readings.items() if name not in self.program.prefer}
        prefer = {name: self.dice.choice(labels) if self.casts > 1 else labels[-1] for name, labels in open_.items()}
        for block in (block for block in map(block_of, self.suspect.units) if block.name in prefer):
            is_asked = self.suspect.code == "contradiction" and block.name == block_of(self.suspect.units[0]).name
            prefer[block.name] = "" if is_asked else block.reading
        return replace(situation, prefer=tuple(each for each in prefer.items() if each[1]))

    def keeps_plot(self, situation: Situation) -> bool:
        """A plot that ends with a period's end is judged there, since what is put off until then is no difference."""
        last = self.suspect.plot[-1] if self.suspect.plot else None
        if not isinstance(last, str) or self.program.routines[last].op != "end":
            return True
        return any(getattr(move.effect, "edge", "") == "end" for move in situation.moves[-1:])

    def is_laid_out(self, situation: Situation) -> bool:
        """Whether only the rules could leave a text with nothing to pick: all that it speaks of is on the table."""
        zones = {
            thing: self.program.zone(situation.things.get(x.holder, GAME_ID), x.zone)
            for thing, x in situation.places.items()
        }
        in_play = {kind for thing, kind in situation.things.items() if not (zone := zones.get(thing)) or zone.active}
        nodes = (node for unit in self.suspect.units for node in self.stock.causes.nodes(unit))
        sought = (node.types for node in nodes if isinstance(node, ir.All) and not node.anywhere)
        # A period that an action is cannot be under way without all that the action requires.
        is_at_rest = all(name in self.program.routines for name, _ in situation.periods)
        return (
            is_at_rest and self._keeps_links(situation) and all(each & in_play for each in sought if each in self.kinds)
        )

    def _keeps_links(self, situation: Situation) -> bool:
        """Whether each link of the game that could point at something still does, and each piece is on a square."""
        links = (each for each in self.program.attributes.values() if each.sort == "link" and GAME_ID in each.slots)
        present, square = set(situation.things.values()), self.program.attributes.get(SQUARE)
        pieces = [thing for thing, kind in situation.things.items() if square and kind in square.slots]
        return (SQUARE not in self.attributes or all((each, SQUARE) in situation.values for each in pieces)) and all(
            (THE_GAME, each.name) in situation.values or each.plural or not each.target & present for each in links
        )

    def _with_bearers(self, situation: Situation) -> Situation:
        units, code = self.suspect.units, self.suspect.code
        is_doubled = units[:1] == units[1:2] or (code == "trigger-loop" and not units[1:] and self.casts == 2)
        for unit in dict.fromkeys(units):
            if bearer := bearer_of(unit):
                present = sum(kind in bearer.type for kind in situation.things.values())
                for _ in range(1 + (is_doubled and unit is units[0]) - present):
                    kind, place = bearer.id if bearer.is_card else self.type_among(bearer.type), None
                    if unit is bearer and (spent := self._where_spent(bearer)):
                        situation, place = self.place(situation, spent)
                    situation, _ = self.add(situation, kind, place)
        awaited = [types for unit in units if isinstance(unit, Ability) for types in presence(unit)]
        for types in (*sorted(awaited, key=len), *self.kinds):
            situation, _ = self.some(situation, types)
        for text in (unit.text for unit in units if isinstance(unit, Ability)):
            if isinstance(text, ir.Modifier):
                situation, _ = self.some(situation, self.program.attributes[text.name].holders)
        return situation

    def _where_spent(self, card: Kind) -> Zone | None:
        """A card that does not stay in play is not left there to be counted while it is resolved."""
        zones = [
            each for each in self.zones_for(card.id, active=False) if not each.ordered and GAME_ID not in each.holders
        ]
        return zones[-1] if zones and stays(card, card.parts, self.program) is False else None

    def cast(self) -> Situation:
        self.casts += 1
        situation, suspect = Situation(), self.suspect
        if star := suspect.star & self.program.things:
            situation, _ = self.add(situation, self.type_among(star))
        situation = self._with_bearers(situation)
        situation = self._crowded(situation) if suspect.plot else situation
        for name in (
            x
            for x in self._periods
            if not suspect.plot and (x in self.program.routines or suspect.code != "target-empty")
        ):
            situation = situation if self._by_chance(0.5) else self.during(situation, name)
        situation = self.mover.with_moves(situation, self, self.casts - 1)
        return self._with_readings(self.complete(self._at_capacity(situation)))

    def across_the_table(self, situation: Situation) -> Iterator[Situation]:
        """With each card in turn held by the other player, where the texts have brought one in."""
        for name, place in situation.places.items():
            if any(situation.things[name] == each.id for each in self.bearers[:2]):
                kind = situation.things.get(place.holder)
                for other in [x for x, its in situation.things.items() if its == kind and x != place.holder][:1]:
                    yield replace(situation, places=situation.places | {name: Place(other, place.zone)})

    def _crowded(self, situation: Situation) -> Situation:
        """With more of those that are in no zone, and perhaps with things of their own."""
        for types in filter(None, dict.fromkeys((self.program.seat_types(), *self.kinds))):
            kind = self.type_among(types)
            wanted = 1 + self.suspect.crowd * (kind not in self.stock.zoned)
            for _ in range(wanted - sum(each in types for each in situation.things.values())):
                situation, _ = self.add(situation, kind)
        for name, place in situation.places.items() if self.suspect.crowd else ():
            peers = [each for each, its in situation.things.items() if its == situation.things.get(place.holder)]
            if peers and self._by_chance(0.5):
                moved = Place(self.dice.choice(peers), place.zone)
                situation = replace(situation, places=situation.places | {name: moved})
        return situation

    def _at_capacity(self, situation: Situation) -> Situation:
        for zone in self.program.zones.get(self.suspect.full, ()):
            size = zone.capacity.value if isinstance(zone.capacity, ir.Const) else self.dice.randint(1, 7)
            holders = [name for name, kind in {THE_GAME: GAME_ID, **situation.things}.items() if kind in zone.holders]
            for place in (Place(holder, zone.name) for holder in holders[:2] if size <= MOST_OF_A_KIND):
                for _ in range(size - [*situation.places.values()].count(place)):
                    situation, _ = self.add(situation, self.stock.kinds_among(zone.holds)[0][0], place)
        return situation

    def during(self, situation: Situation, period: str, subject: str | None = None) -> Situation:
        if (subjects := self.program.periods[period]) and subject is None:
            situation, subject = self.some(situation, subjects)
        kept = tuple(each for each in situation.periods if each[0] != period)
        return replace(situation, periods=(*kept, (period, (subject,) if subjects and subject else ())))
