"""The search for witnesses. It is seeded and budgeted, so the same game always gets the same findings.

Each suspect has a hunt, and the hunts take turns. The game's own rulings are tried for those that get nowhere.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from heapq import heapify, heappop, heappush

from ...compiler.checks.causes import Unit, block_of
from ...compiler.checks.for_each import EACH
from ...compiler.checks.nominate import MOST_SUSPECTS
from ...compiler.checks.suspects import Suspect
from ...compiler.checks.targets import is_the_only_one
from ...compiler.checks.windows import is_settled
from ...compiler.core.points import BETWEEN, ELIMINATION, EMPTY_DEED, EXTRA_TURN, FULL_ZONE, RETURNING, SETTING
from ...compiler.model import ir
from ...compiler.model.abilities import Ability
from ...compiler.model.program import Block, Ruling
from ..engine.zones import in_play
from ..rulings.situations import Situation
from .borrowing import by_promise, is_certain, snapshot
from .evidence import BREACH, STEPS, Evidence, Observation, Observer
from .growth import endless_texts
from .hunts import Attempt, Hunt
from .needs import Review
from .plausible import Play
from .probing import Probing
from .stock import Stock

# Budgets are in steps, weighed by how long a step takes in this game.
BUDGET, _BUDGET_PER_SUSPECT, _BUDGET_PER_POINT, _BUDGET_FOR_RULINGS = 150_000, 40_000, 8_000, 25_000
# How many situations a suspect gets before the rulings are tried, before the others have had as many, and in all.
_FIRST_TRIES, _SECOND_TRIES, _MOST_TRIES = 5, 24, 400
# Where there are too many suspects to try, how many are tried of those that differ only in their numbers; and how many
# where it is the order of such cards among themselves.
_VARIANTS, _MINOR_VARIANTS = 10, 2
# How often a point that a situation meets by the way is followed up, and how many pairs of one cause are shown.
_BY_THE_WAY, _CASES_PER_CAUSE = 2, 8
# Another suspect's moves may skip what an action requires, and so come to these where play would not.
_ONLY_IF_SOUGHT = ("target-empty", "open-point", BREACH, EACH)
# A point counts where the game's own text meets it. A move that was made up, and has no place, can meet these.
_MET_BY_EVENTS = RETURNING, EMPTY_DEED, EXTRA_TURN, ELIMINATION, FULL_ZONE, SETTING
AMONG_ABILITIES = ("order-conflict", "permission-conflict", "trigger-loop")


def key_of(suspect: Suspect) -> Hashable:
    if suspect.code in ("open-point", BREACH):
        return suspect.code, suspect.gist
    if suspect.code == "contradiction":
        return suspect.code, block_of(suspect.units[0]).name
    return (suspect.code, suspect.span) if suspect.span.file else (suspect.code, frozenset(suspect.units))


def _is_minor(suspect: Suspect) -> bool:
    """A card's order with its own copy, or a matter among the libraries' rules alone, which every game would repeat."""
    is_shipped = all(block_of(each).span.file.startswith("libraries/") for each in suspect.units)
    return suspect.is_of_copies or (is_shipped and suspect.code in AMONG_ABILITIES)


def _as_it_starts(situation: Situation, seen: Observation) -> Situation:
    """Without the things that a rule removes before the first move."""
    state = next((each.state for each in seen.readings if not each.is_given), None)
    kept = (x for x in situation.things if not state or x in situation.places or in_play(state, x))
    return replace(situation, things={name: situation.things[name] for name in kept})


class Search:
    """`hunts` has, for each fault, the hunt that found it or else the first that is after it."""

    def __init__(self, machine: Probing, stock: Stock) -> None:
        self.machine, self.stock, self.likeness, self.causes = machine, stock, stock.likeness, stock.causes
        self.hunts: dict[Hashable, Hunt] = {}
        self.found: dict[Hashable, tuple[Evidence, Situation]] = {}
        self.left = 0
        self._followed, self._shown_of = Counter[Hashable](), Counter[Hashable]()
        self.cause_of = cache(self._cause_of)
        self._borrowed: set[Hashable] = set()
        self._loops: list[frozenset[Unit]] = []
        # A step takes longer where more rules stand ready, and where there are more things.
        standing = sum(not (each.kind or each.lasting) for each in machine.book.texts)
        grids = [zone.grid for zones in machine.program.zones.values() for zone in zones if zone.grid]
        self._weight = 1 + standing / 40 + sum(grid.rows * grid.columns for grid in grids) / 200

    @cached_property
    def play(self) -> Play:
        return Play(self.causes)

    def hunt(self, suspect: Suspect) -> Hunt:
        hunt = Hunt(suspect, key_of(suspect), self.stock)
        self.hunts.setdefault(hunt.key, hunt)
        return hunt

    def run(self, suspects: Iterable[Suspect], others: Sequence[Sequence[Suspect]], rulings: Iterable[Ruling]) -> None:
        """Each of the `others` is the ways to one fault, and has a budget of its own."""
        hunts = [*map(self.hunt, suspects)]
        hunts = self._varied(hunts) if len(hunts) >= MOST_SUSPECTS else hunts
        for its in others:
            self.left = _BUDGET_PER_POINT
            self._take_turns([*map(self.hunt, its)], _SECOND_TRIES, 0)
        self.left = budget = min(BUDGET, _BUDGET_PER_SUSPECT * len(hunts))
        self._take_turns(hunts, _FIRST_TRIES, budget // 2)
        self._take_turns(hunts, _SECOND_TRIES, budget // 4)
        left, self.left = self.left, _BUDGET_FOR_RULINGS
        self._try_rulings(rulings)
        self.left = left
        self._take_turns(hunts, _MOST_TRIES, 0)

    def _varied(self, hunts: Sequence[Hunt]) -> list[Hunt]:
        seen, kept = Counter[Hashable](), []
        for hunt in hunts:
            cause = self.cause_of(hunt.suspect)
            is_minor = hunt.suspect.code == "order-conflict" and len({*map(self.side, hunt.suspect.units)}) == 1
            seen[sort := (cause, hunt.suspect.is_of_copies)] += 1
            kept += [hunt] * (seen[sort] <= (_MINOR_VARIANTS if is_minor else _VARIANTS))
        return kept

    def cause(self, code: str, units: Sequence[Unit], gist: Hashable, block: Block | None) -> Hashable:
        """Equal for faults that one change would settle."""
        if code in AMONG_ABILITIES:
            return code, frozenset(map(self.side, units))
        if code in ("open-point", BREACH):
            return code, gist
        return code, gist if block and block.sort == "card" and gist else (block and block.name, gist)

    def side(self, unit: Unit) -> Hashable:
        """The keyword that it is written in, or else its rule, or the cards that differ from it only in numbers."""
        written = self.causes.program.block_at(unit.text.span) if isinstance(unit, Ability) else None
        if written and written.sort == "keyword" and isinstance(unit, Ability):
            return unit.text.span
        return self.likeness.family(unit) if block_of(unit).sort == "card" else block_of(unit).name

    def _cause_of(self, suspect: Suspect) -> Hashable:
        block = self.causes.program.block_at(suspect.span) or block_of(suspect.units[0])
        return self.cause(suspect.code, suspect.units, suspect.gist, block)

    def _is_due(self, hunt: Hunt, tries: int) -> bool:
        if hunt.is_over or hunt.tried >= (min(tries, _SECOND_TRIES) if _is_minor(hunt.suspect) else tries):
            return False
        if hunt.key in self.found:
            # What was found on the way to another fault makes a roundabout witness, so a direct one is tried for.
            evidence = self.found[hunt.key][0]
            return (hunt.key in self._borrowed or evidence.quality < 3) and hunt.tried < _SECOND_TRIES * (
                1 + 2 * evidence.hidden
            )
        shown = self._shown_of[self.cause_of(hunt.suspect)]
        is_crowded = len(self.hunts) > 50 or tries == _FIRST_TRIES
        return (
            # That one way to a fault is cleared says nothing of the others.
            (self.is_open(hunt.key) or self.hunts[hunt.key] is not hunt)
            and shown < (1 if is_crowded else _CASES_PER_CAUSE)
            and (not shown or hunt.tried < _SECOND_TRIES)
        )

    def _take_turns(self, hunts: Sequence[Hunt], tries: int, floor: int) -> None:
        """The suspect that has cost least so far goes next."""
        queue = [(hunt.spent, at, hunt) for at, hunt in enumerate(hunts)]
        heapify(queue)
        while queue and self.left > floor:
            _, at, hunt = heappop(queue)
            before = self.left
            if self._is_due(hunt, tries) and (attempt := hunt.next()):
                self._attempt(hunt, attempt)
                # Pairs to order are many, so the other suspects get larger shares, as does one that is getting nearer.
                suspect = hunt.suspect
                is_pair = suspect.code == "order-conflict"
                share = 1 + 2 * is_pair + 5 * (is_pair and len(set(suspect.units)) == 1)
                hunt.spent += (before - self.left) * share // (4 if hunt.is_nearing else 1)
                heappush(queue, (hunt.spent, at, hunt))

    def _attempt(self, hunt: Hunt, attempt: Attempt) -> None:
        suspect, situation = hunt.suspect, attempt.situation
        if suspect.gist is RETURNING:
            attempt = attempt._replace(
                situation=(situation := self.play.as_printed(situation, attempt.focus.caster.mover))
            )
        is_plot = suspect.code in ("open-point", BREACH)
        seen = self.observe(situation, hunt.key, hunt.steps, by_the_way=not is_plot, fully=bool(suspect.plot))
        if seen.runs_on and suspect.code == "trigger-loop":
            seen.evidence += self.growing(situation, hunt)
        # A move that was made up to set a trigger off is no part of play unless it did so.
        triggers = [each.block for each in suspect.plot if isinstance(each, Ability)]
        is_fair = attempt.focus.caster.keeps_plot(situation) and seen.fired.issuperset(triggers)
        is_fair = is_fair and (suspect.code != "target-empty" or attempt.focus.caster.is_laid_out(situation))
        if is_fair and (not suspect.plot or self.play.has_room_for(situation)):
            self._record(situation, seen, hunt)
        if self._is_due(hunt, _MOST_TRIES):
            hunt.learn(attempt, seen)
            self.left -= 2 * len(seen.readings)

    def growing(self, situation: Situation, hunt: Hunt) -> list[Evidence]:
        observer = Observer(self.machine, situation, STEPS // 2)
        readings = self.machine.listen(observer.session, kept=STEPS)
        seen = self.spend(situation, observer.observe(lambda point: False))
        texts = endless_texts(readings, Review(hunt.focus, situation, ()).solver) if seen.runs_on else []
        abilities = tuple(sorted(texts, key=lambda each: each.text.span))
        return [Evidence("trigger-loop", ("trigger-loop", frozenset(texts)), abilities, grows=True)] * bool(texts)

    def is_open(self, key: Hashable) -> bool:
        """Whether it is neither confirmed nor cleared."""
        hunt = self.hunts.get(key)
        if hunt and hunt.suspect.code == "trigger-loop":
            units = set(hunt.suspect.units)
            if any(loop <= units or loop >= units for loop in self._loops):
                return False
        return key not in self.found and not (hunt and hunt.is_cleared)

    def _key(self, evidence: Evidence) -> Hashable:
        """Cards that say the same have one fault between them."""
        if evidence.code in AMONG_ABILITIES and evidence.abilities:
            return evidence.code, frozenset(self.likeness.twins(each)[0] for each in evidence.abilities)
        return evidence.key

    def _is_a_fault(self, evidence: Evidence) -> bool:
        program = self.causes.program
        if evidence.code == "order-conflict":
            return not is_settled(program.orders, *evidence.abilities)
        if evidence.code == "open-point":
            block = program.block_at(evidence.span)
            if block is not None and evidence.span.file:
                return evidence.point is BETWEEN or block.sort not in ("ruling", "situation")
            return evidence.point not in _MET_BY_EVENTS
        if evidence.code == "target-tie" and evidence.key not in self.hunts:
            nodes = (node for unit in self.involved(None, evidence) for node in self.causes.nodes(unit))
            picks = (node for node in nodes if isinstance(node, ir.Pick) and node.span == evidence.span)
            return not any(is_the_only_one(pick.items, program) for pick in picks)
        return (
            evidence.key in self.hunts if evidence.code in ("target-empty", "target-forbidden") else bool(evidence.code)
        )

    def observe(
        self, situation: Situation, sought: Hashable, steps: int = STEPS, by_the_way: bool = False, fully: bool = False
    ) -> Observation:
        """A plot has choices on the way, which one run would seldom make as it needs, so it is run `fully`."""
        followed: set[Hashable] = set()

        def is_wanted(point: Evidence) -> bool:
            key = self._key(point)
            if key == sought or (by_the_way and not point.code):
                return sought is not None
            is_due = by_the_way and point.code not in _ONLY_IF_SOUGHT and self._followed[key] < _BY_THE_WAY
            if is_due and self.is_open(key) and self._is_a_fault(point):
                followed.add(key)
            return key in followed

        units = self.hunts[sought].suspect.units if sought in self.hunts else ()
        reads_all = not units or any(isinstance(getattr(each, "text", None), ir.Modifier) for each in units)
        observer = Observer(self.machine, situation, steps, reads_all and sought is not None)
        seen = self.spend(situation, observer.explore() if fully else observer.observe(is_wanted))
        self._followed.update(followed)
        return seen

    def spend(self, situation: Situation, seen: Observation) -> Observation:
        self.machine.readings = None
        self.left -= round(30 + len(situation.values) + seen.cost * (self._weight + len(situation.things) / 8))
        return seen

    def involved(self, key: Hashable, evidence: Evidence) -> tuple[Unit, ...]:
        if key in self.hunts:
            return self.hunts[key].suspect.units
        block = self.causes.program.block_at(evidence.span)
        return evidence.abilities or tuple(unit for unit in self.causes.units if unit.block is block)

    def shown(self, situation: Situation, seen: Observation, hunt: Hunt | None = None) -> dict[Hashable, Evidence]:
        """The best evidence of each fault."""
        ranked = sorted(filter(self._is_a_fault, seen.evidence), key=lambda each: each.quality)
        return {
            key: each
            for key, each in {self._key(each): each for each in ranked}.items()
            if self.stock.is_legal(
                _as_it_starts(situation, seen) if each.code == "target-empty" else situation,
                self.stock.needed(hunt.suspect.units if hunt and hunt.key == key else self.involved(key, each)),
            )
        }

    def _record(self, situation: Situation, seen: Observation, hunt: Hunt) -> None:
        for key, evidence in self.shown(situation, seen, hunt).items():
            is_sought, known = key == hunt.key, self.found.get(key)
            is_better = not known or (evidence.quality, is_sought) > (known[0].quality, key not in self._borrowed)
            if not is_better or (evidence.code in _ONLY_IF_SOUGHT and not is_sought):
                continue
            self.found[key] = evidence, situation
            self._borrowed = self._borrowed - {key} if is_sought else self._borrowed | {key}
            if is_sought:
                self.hunts[key] = hunt
            if key in self.hunts and not known:
                self._shown_of[self.cause_of(self.hunts[key].suspect)] += 1
            if evidence.code == "trigger-loop":
                self._loops.append(frozenset(self.likeness.twins(each)[0] for each in evidence.abilities))

    def _try_rulings(self, rulings: Iterable[Ruling]) -> None:
        """Those that allow for several results, or settle a reading, are the likeliest to lie on a fault."""
        waiting = [hunt for hunt in self.hunts.values() if hunt.tried and not hunt.suspect.is_of_copies]
        offers = Counter[Hunt]()
        sound = (each for each in rulings if not each.errors) if any(map(self._is_waiting, waiting)) else ()
        for ruling in by_promise(
            sound,
            (
                block_of(x.suspect.units[0])
                for x in waiting
                if self._is_waiting(x) and x.suspect.code != "order-conflict"
            ),
        ):
            if not (waiting := [*filter(self._is_waiting, waiting)]) or self.left < 0:
                return
            if not (situation := snapshot(ruling, self.machine)):
                continue
            seen = self.observe(situation, None, STEPS // 4, fully=not is_certain(ruling))
            for hunt in waiting:
                is_named = hunt.suspect.code == "contradiction" and hunt.suspect.units[0].block.name in ruling.prefer  # type: ignore[union-attr]
                is_near = (
                    not hunt.is_met and {*map(block_of, hunt.suspect.units)} <= seen.fired and not hunt.suspect.plot
                )
                if is_named or offers[hunt] < (3 if hunt.key in seen.met else is_near):
                    offers[hunt] += 1
                    self._try_borrowed(hunt, situation, seen)

    def _try_borrowed(self, hunt: Hunt, situation: Situation, seen: Observation) -> None:
        if suspect := hunt.suspect.plot and hunt.suspect:
            units = tuple(each for each in suspect.units if block_of(each) in seen.fired) or suspect.units[:1]
            hunt = self.hunt(replace(suspect, units=units, plot=(), star=frozenset()))
        hunt.offer(hunt.focus.caster.made_legal(situation))
        hunt.steps = max(hunt.steps, STEPS // 2)
        for _ in range(2):
            if self._is_waiting(hunt) and (attempt := hunt.next()):
                self._attempt(hunt, attempt)

    def _is_waiting(self, hunt: Hunt) -> bool:
        return self.found[hunt.key][0].quality < 3 if hunt.key in self.found else self.is_open(hunt.key)
