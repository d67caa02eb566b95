"""The most that a game could ever come to: what may be in each zone, and how far each number may go."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cache, reduce
from math import inf
from typing import Any, NamedTuple

from ...dsl.words import listed
from ..core import nodes as c
from ..core.book import Book, Text
from ..model import ir
from ..model.program import GAME, SQUARE, Routine, Type
from ..model.typesets import any_of, shared
from .changes import Changes
from .resources import widest_kinds
from .tally import Tally


class Range(NamedTuple):
    low: Any = -inf
    high: Any = inf

    @property
    def is_empty(self) -> bool:
        return bool(self.low > self.high)

    def within(self, other: Range) -> Range:
        return Range(max(self.low, other.low), min(self.high, other.high))

    def times(self, other: Range) -> Range:
        products = [one * two if one and two else 0 for one in self for two in other]
        return Range(min(products), max(products))

    def beyond(self, op: str, is_whole: bool) -> Range:
        """The values that stand so to some value of this."""
        step = (1 if is_whole and all(x in (inf, -inf) or x == int(x) for x in self) else 1e-9) * (op in "<>")
        return self if op == "=" else Range(low=self.low + step) if op[0] == ">" else Range(high=self.high - step)

    def short_of(self, wanted: Range, what: str) -> str:
        side, needed, bound = (
            ("more", wanted.low, self.high) if self.high < wanted.low else ("less", wanted.high, self.low)
        )
        needs = f"{side} than {round(needed)}" if needed % 1 else f"{round(needed)} or {side}"
        return f"it needs {needs} {what}, and there can never be {side} than {float(bound):g}"


# By cell, the most that some types of thing can have.
Ceilings = dict[str, list[tuple[Type, float]]]
YES, NO, EITHER = Range(1, 1), Range(0, 0), Range(0, 1)
_NONE: Type = frozenset()
_MOST_RISES, _MOST_BANS = 4, 50


def hull(one: Range, other: Range) -> Range:
    return Range(min(one.low, other.low), max(one.high, other.high))


def is_of_the_rules(text: Text) -> bool:
    """Whether there is always just one of it."""
    return not (text.kind or text.lasting or text.granted or text.block.reading)


class Peaks(dict[Hashable, Any]):
    """The most that each of some amounts comes to. One that keeps rising is taken to have no end."""

    def __init__(self) -> None:
        self._rises: dict[Hashable, int] = {}

    def rises(self, key: Hashable, amount: Any) -> bool:
        if amount <= self.get(key, -inf):
            return False
        self._rises[key] = self._rises.get(key, 0) + 1
        self[key] = amount if self._rises[key] <= _MOST_RISES else inf
        return True


class Limits:
    """It only ever grows, and counts each time that it does. Once it `is_open`, only what is declared holds."""

    def __init__(self, book: Book) -> None:
        self.book, self.program, self.growth, self.is_open = book, book.program, 0, False
        self.zones = [zone for named in self.program.zones.values() for zone in named]
        self.held: dict[str, Type] = dict.fromkeys(self.program.zones, _NONE)
        self.zoned = any_of(zone.holds for zone in self.zones if not zone.grid)
        self.in_play: Type = (self.program.things - self.zoned) | GAME
        self.live: Type = self.in_play
        # By cell, the types of thing on which it may rise and fall.
        self.raised: dict[str, Type] = {}
        self.lowered: dict[str, Type] = {}
        # By cell, the highest that a change takes it, and what each rule's modifier adds and takes off.
        self._tops, self._bonuses, self._penalties = Peaks(), dict[str, Peaks](), dict[str, Peaks]()
        # By routine, and by that with whom it is done to, its largest amount;
        # by kind, how many each text makes. They are kept only if it `is_counting`.
        self.is_counting, self.amounts, self._made = False, Peaks(), dict[str, Peaks]()
        # By kind, how many each text makes for one holder; and the types that may come to another.
        self._made_for_one, self.handed_on = dict[str, Peaks](), _NONE
        self._counted = [each for each in self.program.kinds.values() if each.count]
        self._populations: dict[Type, float] = {}
        self.evaluate: Callable[[c.Expr, Type], Range] = lambda node, kinds: Range()
        self._ranges: dict[str, list[tuple[Range, Type]]] = {}
        self._amongst: dict[tuple[str, Type], tuple[object, list[tuple[Range, Type]]]] = {}
        # By cell, each rule's modifier that is sure to apply to some types: whether it sets or adds, and what.
        self.sure: dict[str, list[tuple[Type, bool, Any]]] = {}
        # What an earlier and looser look at the whole game has proved: how often things happen, and how high they get.
        self.tally: Tally | None = None
        self.ceilings: dict[Routine | None, Ceilings] = {None: {}}
        # Those that hold once every "as soon as" rule has applied: of anything, and of what is still in play.
        self.at_rest: tuple[Ceilings, Ceilings] = {}, {}
        # By period, the most of each cell that its last steps leave the one whose period it is.
        self.at_ends: dict[str, dict[str, Range]] = {}
        # With none, anything may change between two clauses.
        self.changes: Changes | None = None
        # Whether a period is always or never the actor's own as an action is taken.
        self.own_periods: dict[str, bool] = {}
        # The types that can leave play.
        self.leaving: Type = _NONE
        self.copies_text = bool(vars(book)["survey"].nodes[ir.Imitate])
        self.labelled, self.is_stored = cache(self._labelled), cache(self._is_stored)
        self.can_move, self.holders_of = cache(lambda types: not self.zoned.isdisjoint(types)), cache(self._holders_of)
        self._declared, self._bans = cache(self._declarations), cache(self._standing_bans)
        for zone in (each for each in self.zones if each.grid):
            self.hold(zone.name, zone.holds)
            self.in_play |= zone.holds

    def open(self) -> None:
        self.is_open, self.in_play = True, self.program.things | GAME
        for zone in self.zones:
            self.hold(zone.name, zone.holds)
        for name, attribute in self.program.attributes.items():
            self.change(name, attribute.holders, rises=True, falls=True)

    def hold(self, name: str, types: Type) -> None:
        for zone in self.program.zones[name]:
            if not (kept := types & zone.holds) <= self.held[name]:
                self.held[name] = shared(self.held[name] | kept)
                self.growth += 1
            if zone.active and not kept <= self.live:
                self.live, self.in_play = shared(self.live | kept), shared(self.in_play | kept)
                self.growth += 1

    def leave_loose(self, types: Type) -> None:
        """Things that are made in no zone."""
        self.growth += not types <= self.in_play
        self.in_play = shared(self.in_play | types)
        if standing := self.program.attributes.get(SQUARE):
            self.growth += not types & standing.holders <= self.live
            self.live = shared(self.live | (types & standing.holders))

    def change(self, cell: str, types: Type, rises: bool, falls: bool, top: Any = inf) -> None:
        """`top` is the most that it can be afterwards."""
        self._move(cell, types, rises, falls)
        self._grow(rises and self._tops.rises(cell, top if self.is_counting else inf))
        self._grow(falls and self._penalties.setdefault(cell, Peaks()).rises(None, inf))

    def shift(self, cell: str, types: Type, source: Hashable, by: Range) -> None:
        """By all the copies of one modifier."""
        self._move(cell, types, by.high > 0, by.low < 0)
        for table, amount in ((self._bonuses, by.high), (self._penalties, -by.low)):
            self._grow(amount > 0 and table.setdefault(cell, Peaks()).rises(source, amount))

    def _move(self, cell: str, types: Type, rises: bool, falls: bool) -> None:
        for table, does in ((self.raised, rises), (self.lowered, falls)):
            if does and not types <= table.get(cell, _NONE):
                table[cell] = shared(table.get(cell, _NONE) | types)
                self._grow(True)

    def _grow(self, does: bool) -> None:
        if does:
            self.growth, self._ranges = self.growth + 1, {}

    def make(self, types: Type, source: Hashable, count: float, for_one: float) -> None:
        for kind in types if self.is_counting else ():
            self.growth += self._made_for_one.setdefault(kind, Peaks()).rises(source, for_one)
            if self._made.setdefault(kind, Peaks()).rises(source, count):
                self.growth, self._ranges, self._populations = self.growth + 1, {}, {}

    def population(self, types: Type) -> float:
        """How many of them there can be. Only a declaration limits players, since any number may be seated."""
        if types not in self._populations:
            counts: list[float] = [each.count[1] for each in self._counted if each.count and types <= each.type]
            if self.is_counting and types <= self.zoned and types.isdisjoint(self.program.seat_types()):
                counts.append(sum(sum(self._made[each].values()) for each in types if each in self._made) or inf)
            self._populations[types] = min(counts, default=inf)
        return self._populations[types]

    def with_one_holder(self, types: Type) -> float:
        """How many of them one player can have."""
        made = sum(sum(self._made_for_one.get(each, {}).values()) for each in types)
        return min(self.population(types), made if made and types.isdisjoint(self.handed_on) else inf)

    def _labelled(self, label: str, has: bool) -> Type | None:
        """The types that print a keyword. None if others could be given it, or for `has` false, if it can be lost."""
        nodes = vars(self.book)["survey"].nodes
        is_given = nodes[ir.Borrow] or any(label in part.labels for each in nodes[ir.Grant] for part in each.parts)
        if self.is_open or (is_given if has else nodes[ir.Blank]):
            return None
        return shared(x for x in self.program.things if any(label in part.labels for part in self.book.parts(x)))

    def _holders_of(self, types: Type) -> Type | None:
        """Who can be the "you" of these things in play, if that is always someone who is in no zone."""
        zones = [each for each in self.zones if (each.active or each.grid) and not each.holds.isdisjoint(types)]
        holders = any_of(each.holders for each in zones)
        is_plain = holders.isdisjoint(GAME) and self.zoned.isdisjoint(holders) and not any(x.grid for x in zones)
        return holders if zones and is_plain and types <= self.zoned else None

    def is_always_in_play(self, types: Type) -> bool:
        return self.zoned.isdisjoint(types) and not self.book.survey.leaving & types  # type: ignore[attr-defined]

    def _is_stored(self, cell: str) -> bool:
        """Whether it changes only by events of its own."""
        if (attribute := self.program.attributes.get(cell)) is None:
            return False
        parts = (x for slot in attribute.slots.values() for x in (slot.base, slot.low, slot.high) if x)
        is_fixed = all(isinstance(each, ir.Const) for each in parts)
        return is_fixed and not attribute.members and ("modify", cell) not in self.book.index

    def noun(self, types: Type) -> str:
        return listed([each.name for each in widest_kinds(self.program, types)[:3]], "or") or "such thing"

    def capacity(self, name: str) -> float:
        sizes = [(self.book.capacity(zone), zone.holders) for zone in self.program.zones[name]]
        # One that can fall may leave a zone with more than it can hold.
        return float(max(size.value if isinstance(size, c.Const) else inf for size, _ in sizes))

    def _declarations(self, cell: str) -> list[Type]:
        """The types that declare it alike."""
        alike: dict[tuple[Any, ...], list[str]] = {}
        for kind, slot in self.program.attributes[cell].slots.items():
            alike.setdefault((getattr(slot.base, "value", id(slot.base)), id(slot.low), id(slot.high)), []).append(kind)
        return [*map(shared, alike.values())]

    def _of_cell(self, cell: str) -> list[tuple[Range, Type]]:
        if cell not in self._ranges:
            # While it is being worked out from itself, it may be anything.
            self._ranges[cell] = [(Range(), self.program.attributes[cell].holders)]
            groups = self._declared(cell)
            for sure, *_ in (*self.sure.get(cell, ()), *self.ceilings[None].get(cell, ())):
                groups = [some for types in groups for some in (types & sure, types - sure) if some]
            self._ranges[cell] = [each for types in groups for each in self._split(cell, types)]
        return self._ranges[cell]

    def _split(self, cell: str, types: Type) -> list[tuple[Range, Type]]:
        attribute, bounds = self.program.attributes[cell], self.book.bounds(cell, next(iter(types)))
        base, low, high = (self.evaluate(each, types) if each else None for each in bounds or (None,) * 3)
        allowed = EITHER if attribute.sort == "status" else Range(low.low if low else -inf, high.high if high else inf)
        if attribute.members:
            return [
                (
                    Range(
                        high=allowed.high
                        if allowed.high < inf
                        else sum(self.of(x, types).high for x in attribute.members)
                    ),
                    types,
                )
            ]
        base = base or (NO if attribute.sort == "status" else Range())
        base = Range(*(min(max(each, allowed.low), allowed.high) for each in base))
        raised, lowered = self.raised.get(cell, _NONE), self.lowered.get(cell, _NONE)
        # A cap that falls takes a counter down with it, and a number is read within its bounds.
        is_pushed = [bool(each and each.low != each.high) for each in (low, high)]
        bonus, penalty = (sum(each.get(cell, {}).values()) for each in (self._bonuses, self._penalties))
        sure = [(is_set, value) for its, is_set, value in self.sure.get(cell, ()) if types <= its]
        if fixed := [value for is_set, value in sure if is_set]:
            return [(Range(fixed[0], fixed[0]), types)]
        lifted = min(allowed.high, base.low + sum(value for _, value in sure))
        least = allowed.low if is_pushed[1] else max(allowed.low, lifted - penalty)
        most = min(allowed.high, inf if is_pushed[0] else max(base.high, self._tops.get(cell, -inf)) + bonus)
        most = min(
            [most, *(top for its, top in self.ceilings[None].get(cell, ()) if types <= its and not is_pushed[0])]
        )
        base, most = Range(base.low, max(base.high, lifted)), max(most, lifted)
        return [
            (Range(least if falls or is_pushed[1] else lifted, most if rises or is_pushed[0] else base.high), its)
            for rises, some in ((True, types & raised), (False, types - raised))
            for falls, its in ((True, some & lowered), (False, some - lowered))
            if its
        ]

    def _among(self, cell: str, types: Type) -> list[tuple[Range, Type]]:
        """A thing that has no such counter has none of it. To read a number that a thing lacks stops a run."""
        ranges, attribute = self._of_cell(cell), self.program.attributes[cell]
        if self._amongst.get((cell, types), (None,))[0] is not ranges:
            found = [(its, kinds) for its, kinds in ranges if not kinds.isdisjoint(types)]
            if not types <= attribute.holders:
                found.append((Range(inf, -inf) if attribute.sort == "number" else NO, types - attribute.holders))
            self._amongst[cell, types] = ranges, found
        return self._amongst[cell, types][1]

    def of(self, cell: str, types: Type) -> Range:
        return reduce(hull, [its for its, _ in self._among(cell, types) if not its.is_empty] or [Range()])

    def printed(self, cell: str, types: Type) -> list[tuple[Range, Type]]:
        """What is printed on each of some of the types. Anything, where a card can be made a copy of another."""
        if (
            self.copies_text
            or cell not in self.program.attributes
            or not types <= self.program.attributes[cell].holders
        ):
            return [(Range(), types)]
        bases = (
            (self.book.bounds(cell, next(iter(its))), its) for its in self._declared(cell) if not its.isdisjoint(types)
        )
        return [(self.evaluate(x[0], its) if x and x[0] else Range(), its & types) for x, its in bases]

    def highs(self, cell: str, types: Type) -> list[tuple[Any, Type]]:
        """Each most that it can be on some of the types, with those on which it can be no more."""
        ranges = [(its.high, kinds & types) for its, kinds in self._among(cell, types) if not its.is_empty]
        return [(top, any_of(x for high, x in ranges if high <= top)) for top in sorted({x for x, _ in ranges})]

    def bound(self, cell: str, is_floor: bool) -> Any:
        """The lowest floor or highest cap that is declared for it, or no end if one is not a plain number."""
        bounds = (each.low if is_floor else each.high for each in self.book.all_bounds(cell))
        values = [each.value if isinstance(each, c.Const) else -inf if is_floor else inf for each in bounds]
        return min(values, default=-inf) if is_floor else max(values, default=inf)

    def having(self, cell: str, types: Type, wanted: Range) -> Type:
        """Those of the types on which it may be within the range."""
        barred = [kinds for its, kinds in self._among(cell, types) if its.within(wanted).is_empty]
        return types - any_of(barred) if barred else types

    def standing_bans(self, routine: Routine) -> list[tuple[Text, c.Hook]]:
        return [] if self.is_open else self._bans(routine)

    def _standing_bans(self, routine: Routine) -> list[tuple[Text, c.Hook]]:
        """The "can't"s that always hold, of rules or of things about themselves, unless some "can" might beat them."""
        texts = self.book.index.get(("permit", routine.name), ())
        hooks = [(text, hook) for text in texts if isinstance(hook := self.book.standing(text), c.Hook)]
        hooks = [
            (text, hook)
            for text, hook in hooks * (not any(hook.allowed for _, hook in hooks))
            if isinstance(hook.conditions, c.Const) and hook.pattern.minimum <= 1 and not hook.limit
        ]
        own = [(text, ban) for text, hook in hooks if (ban := self._of_its_kind(text, hook))]
        return [each for each in hooks if is_of_the_rules(each[0])] + own[:_MOST_BANS]

    def _of_its_kind(self, text: Text, hook: c.Hook) -> c.Hook | None:
        """A "this can't" as a rule about all such things, wherever their text works."""
        nodes = vars(self.book)["survey"].nodes
        if not text.kind or text.zones or self.copies_text or nodes[ir.Blank] or nodes[ir.Strip]:
            return None
        test, needs_play = hook.pattern.test, text.home == "play"
        first, *others = test.operands if isinstance(test, c.Op) and test.op == "and" else (test,)
        match first:
            case c.Op("within", (c.Read("#subject" | "#role") as itself, c.Var("this"))):
                tests = *[c.Read("#is in play", (itself,))] * needs_play, c.Op("is a", (itself,), text.kind.type)
                if self.holders_of(text.kind.type) or not needs_play:
                    return replace(hook, pattern=replace(hook.pattern, test=c.Op("and", (*tests, *others))))
        return None
