"""The search for witnesses. It is seeded and budgeted, so the same game always gets the same findings.

Each suspect gets small situations made of what its text speaks of. Those that come nearest to the fault are varied
further. The game's own rulings are tried too, since they reach states that chance would seldom build.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from heapq import heapify, heappop, heappush
from random import Random

from ...compiler.checks.causes import Unit, block_of
from ...compiler.checks.likeness import Likeness
from ...compiler.checks.suspects import Suspect
from ...compiler.checks.targets import is_the_only_one
from ...compiler.checks.windows import is_settled
from ...compiler.core.points import BETWEEN, ELIMINATION, EMPTY_DEED, EXTRA_TURN, FULL_ZONE, RETURNING, SETTING
from ...compiler.model import ir
from ...compiler.model.abilities import Ability
from ...compiler.model.program import THE_GAME, Ruling
from ...compiler.model.trees import find, names_needed
from ..engine import Machine
from ..engine.decisions import StoppedError
from ..explore.graph import advance
from ..rulings.situations import Move, Situation
from ..rulings.staging import stage
from .evidence import STEPS, Evidence, Observation, Observer
from .sampling import Sampler
from .stock import Stock

# Budgets are in steps, weighed by how long a step takes in this game.
BUDGET, _BUDGET_PER_SUSPECT, _BUDGET_TO_SHRINK = 180_000, 24_000, 15_000
# How many situations a suspect gets before the rulings are tried, before all its situations are, and in all.
_FIRST_TRIES, _SECOND_TRIES, _MOST_TRIES = 4, 20, 200
# A situation with very many ways to go seldom makes a good witness, so it is given up early, at first.
_STEPS_AT_FIRST = 400
_MOST_EXHAUSTIVE, _MOST_KEPT, _MOST_IN_A_BACKDROP = 300, 12, 8
# What it adds to a situation's score that it meets the decision that is sought.
_FOR_MEETING = 5
# How often a point that a situation meets by the way is followed up.
_BY_THE_WAY = 3
# Another suspect's moves may skip what an action requires, and so come to these where play would not.
_ONLY_IF_SOUGHT = ("target-empty", "open-point")
# A point counts where the game's own text meets it. A move that was made up, and has no place, can meet these.
_MET_BY_EVENTS = RETURNING, EMPTY_DEED, EXTRA_TURN, ELIMINATION, FULL_ZONE, SETTING
AMONG_ABILITIES = ("order-conflict", "permission-conflict", "trigger-loop")


def key_of(suspect: Suspect) -> Hashable:
    if suspect.code == "open-point":
        return suspect.code, suspect.gist
    if suspect.code == "contradiction":
        return suspect.code, block_of(suspect.units[0]).name
    return (suspect.code, suspect.span) if suspect.span.file else (suspect.code, frozenset(suspect.units))


@dataclass
class Hunt:
    suspect: Suspect
    stock: Stock
    seed: str
    # The situations that came nearest, one for each course that they took, and how near.
    best: dict[Hashable, Situation] = field(default_factory=dict)
    score: int = -1
    tried: int = 0
    illegal: int = 0
    steps: int = _STEPS_AT_FIRST
    spent: float = 0
    is_cleared: bool = False
    can_be_cleared: bool = True
    runs_on: bool = False

    @cached_property
    def sampler(self) -> Sampler:
        return Sampler(self.stock, self.suspect, Random(self.seed))

    def next_situation(self, backdrops: Sequence[Situation]) -> Situation:
        sampler, dice = self.sampler, self.sampler.dice
        self.tried += 1
        is_astray = self.suspect.plot and self.score < _FOR_MEETING
        if not self.best or self.tried <= _FIRST_TRIES or is_astray or dice.random() < 0.4:
            # Where a bare table has already won or lost, it helps to start from one that has not.
            backdrop = (
                dice.choice(backdrops) if backdrops and dice.random() < self.illegal / self.tried else Situation()
            )
            situation = sampler.fresh(min(self.tried - 1, dice.randint(1, 8)), backdrop)
            is_at_risk = self.illegal and self.stock.ending_zones
            return self.with_readings(sampler.unended(situation, 0.7) if is_at_risk else situation)
        situation = dice.choice([*self.best.values()])
        for _ in range(dice.choice((1, 1, 2, 3))):
            situation = sampler.varied(situation)
        return situation

    def with_readings(self, situation: Situation) -> Situation:
        """With one reading of each rule that has several, but for a rule whose readings are in question."""
        program, dice = self.stock.program, self.sampler.dice
        prefer = {name: dice.choice(labels) for name, labels in program.readings.items() if name not in program.prefer}
        for block in (block for block in map(block_of, self.suspect.units) if block.name in prefer):
            prefer[block.name] = "" if self.suspect.code == "contradiction" else block.reading
        return replace(situation, prefer=tuple(each for each in prefer.items() if each[1]))

    def note(self, situation: Situation, seen: Observation) -> None:
        blocks = {block_of(unit) for unit in (*self.suspect.units, *self.suspect.ways, *self.sampler.mover.entries)}
        score = len(blocks & seen.fired) + _FOR_MEETING * (key_of(self.suspect) in seen.met) if seen.is_legal else -1
        if score > self.score:
            self.best, self.score = {}, score
        if score == self.score >= 0:
            self.best[seen.fired, seen.cost] = situation
            if len(self.best) > _MOST_KEPT:
                del self.best[next(iter(self.best))]


class Search:
    def __init__(self, machine: Machine, stock: Stock, likeness: Likeness, suspects: Iterable[Suspect]) -> None:
        self.machine, self.stock, self.likeness, self.causes = machine, stock, likeness, stock.causes
        self.hunts = {key_of(each): self.hunt(each) for each in suspects}
        self.found: dict[Hashable, tuple[Evidence, Situation]] = {}
        self.budget = self.left = min(BUDGET, _BUDGET_PER_SUSPECT * len(self.hunts))
        self._seen: dict[object, Observation] = {}
        self._followed = Counter[Hashable]()
        self._borrowed: set[Hashable] = set()
        self.backdrops: list[Situation] = []
        self._loops: list[frozenset[Unit]] = []
        self._dice = Random(0)
        # A step takes longer where more rules stand ready, and where there are more things.
        standing = sum(not (each.kind or each.lasting) for each in machine.book.texts)
        grids = [zone.grid for zones in machine.program.zones.values() for zone in zones if zone.grid]
        self._weight = 1 + standing / 40 + sum(grid.rows * grid.columns for grid in grids) / 200

    def hunt(self, suspect: Suspect) -> Hunt:
        """Its seed is its own, so that its situations stay the same when other rules are added."""
        return Hunt(suspect, self.stock, " ".join((suspect.code, *(block_of(each).title for each in suspect.units))))

    def run(self, rulings: Iterable[Ruling]) -> None:
        self._take_turns(_FIRST_TRIES, self.budget * 3 // 4)
        self._try_rulings(rulings)
        self._take_turns(_SECOND_TRIES, self.left // 2)
        for key in filter(self.is_open, self.hunts):
            self._exhaust(key)
        self._try_overlaps(self.left - self.budget // 12)
        self._take_turns(_MOST_TRIES, 0)

    def glance(self, situation: Situation) -> Observation:
        return self._observe(situation, None, by_the_way=False)

    def attempt(self, hunt: Hunt, situation: Situation) -> bool:
        """Whether it shows the fault of a hunt that takes no turns. Nothing else that it shows is kept."""
        key = key_of(hunt.suspect)
        seen = self._observe(situation, key, hunt.steps, by_the_way=False)
        hunt.steps = min(STEPS, hunt.steps * (3 if seen.is_cut_off else 1) + 20)
        hunt.illegal += not seen.is_legal
        hunt.note(situation, seen)
        # A move that was made up to set a trigger off is no part of play unless it did so.
        triggers = [each.block for each in hunt.suspect.plot if isinstance(each, Ability)]
        is_fair = hunt.sampler.keeps_plot(situation) and seen.fired.issuperset(triggers)
        if evidence := is_fair and self._shown(situation, seen).get(key):
            self.hunts[key], self.found[key] = hunt, (evidence, situation)
        return bool(evidence)

    def _take_turns(self, tries: int, floor: int) -> None:
        """The suspect that has cost least so far goes next."""
        queue = [(hunt.spent, at, key) for at, (key, hunt) in enumerate(self.hunts.items())]
        heapify(queue)
        while queue and self.left > floor:
            _, at, key = heappop(queue)
            hunt, before = self.hunts[key], self.left
            # What was found on the way to another fault makes a roundabout witness, so a direct one is tried for.
            is_poor = (key in self._borrowed or self._is_bare(key)) and hunt.tried < _SECOND_TRIES
            if hunt.tried < tries and (self.is_open(key) or is_poor):
                situation = hunt.next_situation(self.backdrops)
                seen = self._record(situation, self._observe(situation, key, hunt.steps), key)
                hunt.steps = min(STEPS, hunt.steps * (3 if seen.is_cut_off and key in seen.met else 1) + 20)
                hunt.can_be_cleared &= seen.is_clear
                hunt.runs_on |= seen.runs_on and all(block_of(each) in seen.fired for each in hunt.suspect.units)
                hunt.illegal += not seen.is_legal
                hunt.note(situation, seen)
                # Pairs to order are many and often confirm one another, so the other suspects get larger shares.
                hunt.spent += (before - self.left) * (8 if hunt.suspect.code == "order-conflict" else 1)
                heappush(queue, (hunt.spent, at, key))

    def _try_overlaps(self, floor: int) -> None:
        for key, hunt in self.hunts.items():
            if self.left > max(floor, 0) and self.is_open(key) and (situation := hunt.sampler.overlapping()):
                situation = hunt.with_readings(situation)
                hunt.note(situation, self._record(situation, self._observe(situation, key, hunt.steps), key))

    def is_open(self, key: Hashable) -> bool:
        """Whether it is neither confirmed nor cleared."""
        hunt = self.hunts.get(key)
        if hunt and hunt.suspect.code == "trigger-loop":
            units = set(hunt.suspect.units)
            if any(loop <= units or loop >= units for loop in self._loops):
                return False
        return key not in self.found and not (hunt and hunt.is_cleared)

    def _is_bare(self, key: Hashable) -> bool:
        """Whether its witness so far is a tie with no results to show, since some other fault stops the run."""
        evidence = self.found[key][0] if key in self.found else None
        return bool(evidence and evidence.sides and not any(facts for _, facts in evidence.sides))

    def _key(self, evidence: Evidence) -> Hashable:
        """Cards that say the same have one fault between them."""
        if evidence.code in AMONG_ABILITIES:
            return evidence.code, frozenset(self.likeness.twins(each)[0] for each in evidence.abilities)
        return evidence.key

    @cached_property
    def _sure_picks(self) -> set[Hashable]:
        picks = (node for unit in self.causes.units for node in self.causes.nodes(unit) if isinstance(node, ir.Pick))
        return {pick.span for pick in picks if is_the_only_one(pick.items, self.causes.program)}

    def _is_a_fault(self, evidence: Evidence) -> bool:
        if evidence.code == "order-conflict":
            return not is_settled(self.causes.program.orders, *evidence.abilities)
        if evidence.code == "open-point":
            block = self.causes.program.block_at(evidence.span)
            if block is not None and evidence.span.file:
                return evidence.point is BETWEEN or block.sort not in ("ruling", "situation")
            return evidence.point not in _MET_BY_EVENTS
        if evidence.code in ("target-tie", "target-empty"):
            return evidence.key in self.hunts or (
                evidence.code == "target-tie" and evidence.span not in self._sure_picks
            )
        return evidence.code != "target-forbidden" or evidence.key in self.hunts

    def _observe(
        self, situation: Situation, sought: Hashable, steps: int = STEPS, by_the_way: bool = True
    ) -> Observation:
        followed: set[Hashable] = set()

        def is_wanted(point: Evidence) -> bool:
            key = self._key(point)
            if key == sought:
                return True
            is_due = by_the_way and point.code not in _ONLY_IF_SOUGHT and self._followed[key] < _BY_THE_WAY
            if is_due and self.is_open(key) and self._is_a_fault(point):
                followed.add(key)
            return key in followed

        seen = self._seen.get(key := situation.key())
        if isinstance(sought, tuple) and sought[0] == "open-point" and not (seen and seen.is_explored):
            # A plot has choices on the way, which one run would seldom make as it needs.
            seen = self._spend(situation, Observer(self.machine, situation, steps).explore())
        if seen is None or (not seen.is_explored and seen.is_legal and sought in seen.met):
            units = self.hunts[sought].suspect.units if sought in self.hunts else ()
            reads_all = not units or any(isinstance(getattr(each, "text", None), ir.Modifier) for each in units)
            observer = Observer(self.machine, situation, steps, reads_all and sought is not None)
            seen = self._spend(situation, observer.observe(is_wanted, self._dice))
            self._followed.update(followed)
        self._seen[key] = seen
        return seen

    def _spend(self, situation: Situation, seen: Observation) -> Observation:
        setting_up = 20 + 2 * (len(situation.things) + len(situation.values))
        self.left -= round(setting_up + seen.cost * (self._weight + len(situation.things) / 8))
        if seen.is_legal and len(situation.things) <= _MOST_IN_A_BACKDROP:
            self.backdrops = [*self.backdrops[1 - _MOST_KEPT :], replace(situation, moves=(), periods=())]
        return seen

    def involved(self, key: Hashable, evidence: Evidence) -> tuple[Unit, ...]:
        if key in self.hunts:
            return self.hunts[key].suspect.units
        block = self.causes.program.block_at(evidence.span)
        return evidence.abilities or tuple(unit for unit in self.causes.units if unit.block is block)

    def _shown(self, situation: Situation, seen: Observation) -> dict[Hashable, Evidence]:
        faults = {self._key(each): each for each in seen.evidence if self._is_a_fault(each)}
        return {
            key: each
            for key, each in faults.items()
            if self.stock.is_legal(situation, self.stock.needed(self.involved(key, each)))
        }

    def _record(self, situation: Situation, seen: Observation, sought: Hashable) -> Observation:
        for key, evidence in self._shown(situation, seen).items():
            is_new = key not in self.found and evidence.code not in _ONLY_IF_SOUGHT
            if is_new or key == sought:
                self.found[key] = evidence, situation
                self._borrowed = self._borrowed - {key} if key == sought else self._borrowed | {key}
                if evidence.code == "trigger-loop":
                    self._loops.append(frozenset(self.likeness.twins(each)[0] for each in evidence.abilities))
        return seen

    def _exhaust(self, key: Hashable) -> None:
        """A suspect is cleared only by running every situation in which it could matter, in every way."""
        hunt, floor = self.hunts[key], self.left - _BUDGET_PER_SUSPECT
        is_due = hunt.can_be_cleared and hunt.tried >= _SECOND_TRIES and self.left > self.budget // 3
        situations = hunt.sampler.every(_MOST_EXHAUSTIVE) if is_due else None
        for situation in situations or ():
            seen = self._seen.get(situation.key())
            if seen is None or not seen.is_explored:
                seen = self._spend(situation, Observer(self.machine, situation).explore())
                self._seen[situation.key()] = self._record(situation, seen, key)
            if self.left < floor or not seen.is_clear or any(self._key(each) == key for each in seen.evidence):
                return
        hunt.is_cleared = situations is not None

    def _try_rulings(self, rulings: Iterable[Ruling]) -> None:
        """Those that allow for several results, or settle a reading, are the likeliest to lie on a fault."""
        floor = self.left - self.budget // 3
        waiting = {key: {block_of(unit) for unit in hunt.suspect.units} for key, hunt in self.hunts.items()}
        sound = (each for each in rulings if not each.errors) if any(map(self.is_open, waiting)) else ()
        for ruling in sorted(sound, key=_is_certain):
            waiting = {key: blocks for key, blocks in waiting.items() if self.is_open(key) or self._is_bare(key)}
            if not waiting or self.left < floor + self.budget // 6 * _is_certain(ruling):
                return
            if not (situation := snapshot(ruling, self.machine)):
                continue
            if _is_certain(ruling):
                seen = self.glance(situation)
            else:
                seen = self._spend(situation, Observer(self.machine, situation).explore())
            shown = [key for each in seen.evidence if (key := self._key(each)) in waiting]
            met = [key for key in waiting if key in seen.met and not seen.is_explored and not self._followed[key]]
            preferred = [key for name in ruling.prefer if (key := ("contradiction", name)) in waiting]
            for key in dict.fromkeys((*shown, *met[:1], *preferred)):
                if self.is_open(key) or self._is_bare(key):
                    self._followed[key] += 1
                    self._try_in_full(self.hunts[key].sampler.made_legal(situation), key)
            for key, blocks in waiting.items():
                if key in seen.met or (not self.hunts[key].best and blocks <= seen.fired):
                    hunt = self.hunts[key]
                    hunt.note(hunt.with_readings(hunt.sampler.made_legal(situation)), seen)

    def _try_in_full(self, situation: Situation, key: Hashable) -> None:
        seen = self._record(situation, self._spend(situation, Observer(self.machine, situation).explore()), key)
        if not seen.is_legal and self.stock.ending_zones:
            situation = self.hunts[key].sampler.unended(situation)
            self._record(situation, self._spend(situation, Observer(self.machine, situation).explore()), key)

    def shrunk(self, key: Hashable) -> list[tuple[Evidence, Situation]]:
        """The smallest situation that was found to show a fault, and then the first."""
        evidence, situation = first = self.found[key]
        hunt = self.hunts.get(key) or self.hunt(Suspect(evidence.code, self.involved(key, evidence)))
        kinds = self.stock.needed(hunt.suspect.units)
        floor, failed = self.left - _BUDGET_TO_SHRINK, set[Hashable]()
        while self.left > floor and (option := next((e for e in situation.simpler() if e[0] not in failed), None)):
            change, smaller = option
            # Emptiness must come from the rules, and not from a link that was never set.
            is_fair = evidence.code != "target-empty" or hunt.sampler.keeps_links(smaller)
            is_fair = is_fair and self.stock.is_legal(smaller, kinds) and hunt.sampler.keeps_plot(smaller)
            still = self._shown(smaller, self._observe(smaller, key, by_the_way=False)).get(key) if is_fair else None
            if still and (self._is_bare(key) or not still.sides or any(facts for _, facts in still.sides)):
                evidence, situation = still, smaller
            else:
                failed.add(change)
        return [(evidence, situation), *[first] * (situation is not first[1])]


def _is_certain(ruling: Ruling) -> bool:
    return not ruling.prefer and not any(step.sort in ("possibly", "stops") for step in ruling.steps)


def snapshot(ruling: Ruling, machine: Machine) -> Situation | None:
    """A ruling's own situation and moves, if they can stand apart from it."""
    givens = [step for step in ruling.steps if step.sort == "given"]
    whens = [step for step in ruling.steps if step.sort == "when"]
    if (
        not whens
        or ruling.steps[: len(givens)] != tuple(givens)
        or any(names_needed(step.effect) or find(ir.Lasting, step.effect) for step in whens)
    ):
        return None
    state = stage(replace(ruling, steps=tuple(givens)), machine)
    try:
        if advance(state):
            return None
    except StoppedError:
        return None
    things = {name: kind for name, kind in state.types.items() if name != THE_GAME and name not in state.squares}
    if state.unsettled or state.installed:
        return None
    places = {thing: place for place, entries in state.zones.items() for thing in entries if thing in things}
    named = [
        {each for const in find(ir.Const, step.effect) if isinstance(const.value, tuple) for each in const.value}
        for step in whens
    ]
    moves = tuple(Move(step.text, step.effect, frozenset(names)) for step, names in zip(whens, named, strict=True))
    values = {key: value for key, value in state.values.items() if key[1] in machine.program.attributes}
    return Situation(things, places, values, tuple((each.name, each.subject) for each in state.periods), moves)
