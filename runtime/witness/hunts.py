"""The search for one suspect. Each run shows which gates to open or try at their edges, and so what to run next."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from heapq import heappop, heappush
from itertools import count, islice
from random import Random
from typing import NamedTuple

from ...compiler.checks.bridges import bridges, flags_of
from ...compiler.checks.causes import Unit, block_of
from ...compiler.checks.suspects import Suspect
from ...compiler.model.abilities import Ability
from ..rulings.situations import Situation
from .casting import Caster
from .evidence import BREACH, STEPS, Observation
from .needs import GOAL, Focus, Review
from .stock import Stock

# A situation with very many ways to go seldom makes a good witness, so it is given up early, at first.
_STEPS_AT_FIRST = 400
# A fresh cast is due after this many runs that come no nearer. Each way is cast once, and then a few by chance.
_PATIENCE, _SPARE_CASTS, _MOST_BRIDGES = 5, 2, 10
_MIXTURES, _LARGEST_MIXED = 12, 12
_FOR_MEETING, _DEEPEST = 3, 2


class Attempt(NamedTuple):
    """`depth` counts the edges that were tried on the way to it.

    One that is to open some gates has the `rank` of the run that found them `shut`, so that a setback is seen through.
    """

    situation: Situation
    focus: Focus
    depth: int = 0
    rank: float = 0
    shut: frozenset[Hashable] = frozenset()


class Hunt:
    """It `is_over` when nothing is left to try. That clears it, unless something on the way could not be followed."""

    def __init__(self, suspect: Suspect, key: Hashable, stock: Stock) -> None:
        self.suspect, self.key, self.stock = suspect, key, stock
        # Its seed is its own, so that its situations stay the same when other rules are added.
        self.dice = Random(" ".join((suspect.code, *(block_of(each).title for each in suspect.units))))
        self.tried, self.spent, self.steps = 0, 0, _STEPS_AT_FIRST
        self.is_over, self.is_met, self.runs_on, self._is_sure = False, False, False, True
        self._queue: list[tuple[float, int, Iterator[Situation], Attempt]] = []
        self._serial, self._known, self._courses = count(), set[Hashable](), Counter[Hashable]()
        self._opened, self._stuck, self._read = set[Hashable](), set[Hashable](), set[object]()
        self.is_nearing = False
        self._barred: set[Hashable] = set()
        self._best: list[Attempt] = []
        self._values: dict[tuple[str, str], set[int]] = {}
        self._score, self._waited = -99.0, 0
        self._nearest: tuple[float, Situation | None] = self._score, None

    @cached_property
    def focus(self) -> Focus:
        return Focus(Caster(self.stock, self.suspect, self.dice))

    @property
    def is_cleared(self) -> bool:
        sought = {each for each in self.suspect.units if isinstance(each, Ability)}
        is_reached = self._read >= sought and (
            not self.suspect.code.startswith("target") or self.suspect.span in self._read
        )
        # A gate of its own that nothing can open is reason enough for what lies behind it not to be reached.
        is_barred = bool(self._barred - self._opened)
        return self.is_over and self._is_sure and (is_reached or is_barred) and self._stuck <= self._opened

    @cached_property
    def _casts(self) -> Iterator[Attempt]:
        return self._cast()

    def _cast(self) -> Iterator[Attempt]:
        """A third text that could carry one's effect to the other is brought in with them."""
        caster = self.focus.caster
        ways = max(1, len(caster.mover.ways), *map(len, caster.mover.plot))
        yield Attempt(caster.cast(), self.focus)
        thirds: list[Sequence[Unit]] = [
            *islice(bridges(self.stock.causes, self.stock.likeness, self.suspect), _MOST_BRIDGES + 1)
        ]
        self._is_sure &= len(thirds) <= _MOST_BRIDGES
        for turn in range(max(ways - 1 + _SPARE_CASTS + 6 * bool(self.suspect.plot), len(thirds))):
            if turn < len(thirds):
                plain = self.suspect
                starts = tuple(thirds[turn]) if flags_of(plain) else plain.ways or (() if plain.events else plain.units)
                wider = Caster(self.stock, replace(plain, units=(*plain.units, *thirds[turn]), ways=starts), self.dice)
                focus = Focus(wider)
                if self._nearest[1] and plain.code == "order-conflict":
                    # What opened the first two's gates need not be found again.
                    yield Attempt(nearest := wider.made_legal(self._nearest[1]), focus)
                    yield from (Attempt(each, focus) for each in wider.across_the_table(nearest))
                else:
                    yield Attempt(wider.cast(), focus)
            if turn < ways - 1 + _SPARE_CASTS + 6 * bool(self.suspect.plot):
                yield Attempt(caster.cast(), self.focus)
        if self._nearest[1] and self.suspect.code == "order-conflict":
            yield from (Attempt(each, self.focus) for each in caster.across_the_table(self._nearest[1]))

    @cached_property
    def _mixtures(self) -> Iterator[Attempt]:
        """Edges that matter only together show nothing one at a time."""
        for turn in range(_MIXTURES if self._best and self._values else 0):
            best = self.dice.choice(self._best)
            values = dict(best.situation.values)
            for (thing, name), seen in self._values.items():
                kind = best.situation.things.get(thing, "#game")
                attribute = self.stock.program.attributes[name]
                if kind in attribute.slots and (thing in best.situation.things) == (kind != "#game"):
                    is_wild = turn % 2 and attribute.sort != "status" and self.dice.random() < 0.5
                    value = self.dice.randint(0, _LARGEST_MIXED) if is_wild else self.dice.choice(sorted(seen))
                    values[thing, name] = self.stock.clamped(kind, name, value)
            yield best._replace(situation=replace(best.situation, values=values))

    def offer(self, situation: Situation) -> None:
        """One from elsewhere, to be tried next."""
        self._push(iter([situation]), Attempt(situation, self.focus, rank=-99))
        self.is_over = False

    def _push(self, situations: Iterator[Situation], like: Attempt) -> None:
        heappush(self._queue, (like.rank, next(self._serial), situations, like))

    def _queued(self) -> Attempt | None:
        while self._queue:
            _, _, situations, like = self._queue[0]
            if situation := next(situations, None):
                return like._replace(situation=like.focus.caster.complete(situation))
            heappop(self._queue)
        return None

    def next(self) -> Attempt | None:
        while True:
            is_due = self._waited >= _PATIENCE * (1 + 2 * (self.is_met and not self.suspect.plot))
            attempt = next(self._casts, None) if is_due else None
            self._waited *= not is_due
            attempt = attempt or self._queued() or next(self._casts, None) or next(self._mixtures, None)
            if attempt is None:
                self.is_over = True
                return None
            if (key := (attempt.focus, attempt.situation.key())) not in self._known:
                self._known.add(key)
                self.tried += 1
                return attempt

    def learn(self, attempt: Attempt, seen: Observation) -> int:
        """Gives how many gates stayed shut."""
        situation, focus, depth = attempt[:3]
        review, is_met = Review(focus, situation, seen.readings), self.key in seen.met
        self.steps = min(STEPS, self.steps * (3 if seen.is_cut_off and is_met else 1) + 20)
        self.is_met |= is_met
        self._is_sure &= seen.is_clear and seen.is_explored if seen.is_legal else True
        self._opened.update(key[0] for key in review.open if seen.is_legal and "given" not in key)
        # What was to be empty cannot be if the text is then not reached.
        self._opened.update([GOAL] * (self.suspect.span in self._read - review.read and seen.is_legal))
        self._read |= review.read if seen.is_legal else set()
        fired = sum(block_of(each) in seen.fired for each in self.suspect.units)
        progress = sum(getattr(key[0], "owner", None) in (None, *self.suspect.units) for key in review.progress)  # type: ignore[index]
        score = (
            _FOR_MEETING * is_met
            + fired
            + seen.is_legal
            + progress / 2
            + (len(review.open) - len(review.shut) / 2) / 20
        )
        self._waited = 0 if score > self._score else self._waited + 1
        self.is_nearing = score > self._score and (is_met or fired == len(self.suspect.units) or self.tried == 1)
        if is_met and focus is self.focus and score > self._nearest[0]:
            self._nearest = score, situation
        self._score = max(self._score, score)
        course, *edges = review.edges() if seen.is_legal else ((attempt.shut, self.tried % 4),)
        course = (
            focus,
            course,
            frozenset(review.shut),
            is_met,
            *(move.text.split()[:2][-1] for move in situation.moves[-1:]),
        )
        holders = {x.holder for thing, x in situation.places.items() if situation.things[thing] in self.stock.bearers}
        course = course, len(holders)
        self._courses[course] += 1
        if self._courses[course] <= 2 and (review.shut or not fired):
            is_further = bool(attempt.shut) and not review.shut.keys() <= attempt.shut
            rank = min(depth - score - 1, attempt.rank - 0.01 if is_further else 0)
            self._waited *= not is_further
            self._push(self._opening(review), Attempt(situation, focus, depth, rank, attempt.shut.union(review.shut)))
        if self._courses[course] == 1 and not seen.is_legal and (not review.shut or situation.moves[1:]):
            # A cost that is shared out among several counters has no one gate.
            self._push(iter([focus.caster.enriched(situation)]), Attempt(situation, focus, depth, depth - score))
        if seen.is_legal and self.suspect.code == BREACH and not depth:
            # Its one gate stays shut till the fault is found, so it never gets as far as its edges.
            self._push(
                map(focus.caster.made_legal, review.other_sorts()), Attempt(situation, focus, 1, attempt.rank - 1)
            )
        if seen.is_legal:
            for key, value in situation.values.items():
                if type(value) is int and depth:
                    self._values.setdefault(key, {0}).add(value)
            if (
                self._courses[course] == 1
                and depth < _DEEPEST - (self.suspect.code == "trigger-loop")
                and (is_met or not review.shut)
            ):
                self._best.append(attempt)
                for delay, its in enumerate(edges):
                    rank = depth - score + _FOR_MEETING * delay
                    self._push(self._watching(review, its), Attempt(situation, focus, depth + 1, rank))
        return len(review.shut)

    def _watching(self, review: Review, situations: Iterator[Situation]) -> Iterator[Situation]:
        yield from situations
        self._is_sure &= not review.is_lost

    def _opening(self, review: Review) -> Iterator[Situation]:
        """All the shut gates at once, and then each in each of its ways."""
        yield review.all_opened()
        yield from review.on_the_brink()
        for key, wishes in review.shut.items():
            review.fell_short = False
            situations = [*islice(review.remedies(wishes), 4)]
            # A gate that no change can open is shut for good. One that a change failed to open is a doubt.
            reading = wishes[0].reading
            is_barred = review.fell_short or (
                reading.gate.sort in ("hook", "if") and self.stock.never_holds(reading.gate.node)
            )
            is_doubt = situations and not is_barred and "given" not in key and reading.gate not in review.sure
            self._stuck.update([key[0]] * bool(is_doubt))
            self._barred.update([key[0]] * (is_barred and reading.owner in self.suspect.units))
            yield from situations
        yield from review.unbanned()
        self._is_sure &= not review.is_lost
