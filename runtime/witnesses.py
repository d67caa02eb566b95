"""The search for witnesses. It is seeded and budgeted, so the same game always gets the same findings.

Each suspect gets small situations made of what its text speaks of. Those that come nearest to the fault are varied
further. The game's own rulings are tried too, since they reach states that chance would seldom build.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace

from ..compiler import ir
from ..compiler.abilities import Ability
from ..compiler.build import Compiled
from ..compiler.checks.causes import Causes, Unit
from ..compiler.checks.suspects import Suspect
from ..compiler.program import THE_GAME, Block, Ruling
from ..compiler.trees import find, names_needed
from .decisions import StoppedError
from .evidence import Evidence, Observation, observe
from .explore import advance
from .machine import Machine
from .sampling import Sampler, mentioned_kinds
from .situations import Move, Situation
from .staging import stage
from .state import Cluster

# Situations for each suspect in each round, and steps for the whole search.
ROUNDS, STEPS = (6, 24, 50, 100), 240_000
_STEPS_PER_SUSPECT = 30_000
MOST_EXHAUSTIVE, _SHRINKS, _MOST_HUNTS = 300, 40, 400


def key_of(suspect: Suspect) -> Hashable:
    if suspect.code == "contradiction":
        return suspect.code, block_of(suspect.units[0]).name
    return (suspect.code, suspect.span) if suspect.span.file else (suspect.code, frozenset(suspect.units))


def block_of(unit: Unit) -> Block:
    assert unit.block
    return unit.block


@dataclass
class Hunt:
    suspect: Suspect
    sampler: Sampler
    # The situations that came nearest, and how near.
    best: list[Situation] = field(default_factory=list)
    score: int = -1
    tried: int = 0
    credit: float = 0
    is_cleared: bool = False
    all_complete: bool = True


class Search:
    def __init__(
        self,
        compiled: Compiled,
        machine: Machine,
        causes: Causes,
        suspects: list[Suspect],
        twins: dict[Ability, list[Ability]],
    ) -> None:
        self.compiled, self.machine, self.causes, self.twins = compiled, machine, causes, twins
        self.suspects = {key_of(suspect): suspect for suspect in suspects}
        self.hunts: dict[Hashable, Hunt] = {}
        self.found: dict[Hashable, tuple[Evidence, Situation]] = {}
        self.steps = self.steps_left = min(STEPS, _STEPS_PER_SUSPECT * len(self.suspects))
        self._seen: dict[object, Observation] = {}
        self._words = {word.lower() for word in compiled.words.grammar.spellings.values()}

    def run(self) -> None:
        for key in [*self.suspects][:_MOST_HUNTS]:
            self.hunt(key)
        self._try_rulings()
        for at, quota in enumerate(ROUNDS):
            waiting = [key for key in self.hunts if not self.is_confirmed(key)]
            # Pairs to order are many and often confirm one another, so the other suspects get larger shares.
            weights = {key: 1 if self.suspects[key].code == "order-conflict" else 4 for key in waiting}
            share = self.steps_left / max(1, sum(weights.values())) / (len(ROUNDS) - at)
            for key in waiting:
                self._pursue(key, quota, share * weights[key])
        for key, hunt in self.hunts.items():
            if not self.is_confirmed(key) and hunt.all_complete and hunt.tried >= sum(ROUNDS):
                hunt.is_cleared = self._exhaust(key, hunt)
        for key in [*self.found]:
            self._shrink(key)

    def is_confirmed(self, key: Hashable) -> bool:
        suspect = self.suspects[key]
        if suspect.code == "trigger-loop":
            loops = (set(evidence.abilities) for evidence, _ in self.found.values() if evidence.code == suspect.code)
            return any(loop <= set(suspect.units) or loop >= set(suspect.units) for loop in loops)
        return key in self.found

    def hunt(self, key: Hashable, suspect: Suspect | None = None) -> Hunt:
        if key not in self.hunts:
            suspect = suspect or self.suspects[key]
            self.hunts[key] = Hunt(suspect, Sampler(self.causes, suspect, len(self.hunts), self._words))
        return self.hunts[key]

    def _key(self, evidence: Evidence) -> Hashable:
        """Cards that say the same have one fault between them."""
        if evidence.code in ("order-conflict", "permission-conflict", "trigger-loop"):
            return evidence.code, frozenset(self.twins.get(each, [each])[0] for each in evidence.abilities)
        return evidence.key

    def _observe(self, situation: Situation) -> Observation:
        key = situation.key()
        if key not in self._seen:
            self._seen[key] = observe(self.machine, situation)
            self.steps_left -= self._seen[key].steps
        return self._seen[key]

    def _involved(self, key: Hashable, evidence: Evidence) -> tuple[Unit, ...]:
        if key in self.suspects:
            return self.suspects[key].units
        block = self.compiled.program.block_at(evidence.span)
        return evidence.abilities or tuple(unit for unit in self.causes.units if unit.block is block)

    def _shows(self, sampler: Sampler, situation: Situation) -> dict[Hashable, Evidence]:
        seen = self._observe(situation)
        found = {self._key(evidence): evidence for evidence in seen.evidence} if seen.is_legal else {}
        wanted = {key: each for key, each in found.items() if each.code != "target-forbidden" or key in self.suspects}
        return {
            key: each
            for key, each in wanted.items()
            if sampler.is_legal(situation, mentioned_kinds(self.causes, self._involved(key, each)))
        }

    def _try(self, hunt: Hunt, situation: Situation) -> Observation:
        for key, evidence in self._shows(hunt.sampler, situation).items():
            self.found.setdefault(key, (evidence, situation))
        return self._observe(situation)

    def _note(self, key: Hashable, hunt: Hunt, situation: Situation, seen: Observation) -> None:
        blocks = {block_of(unit) for unit in (*hunt.suspect.units, *hunt.suspect.ways)}
        score = len(blocks & seen.fired) + 5 * (key in seen.met) if seen.is_legal else -1
        if score > hunt.score:
            hunt.best, hunt.score = [], score
        if score == hunt.score >= 0:
            hunt.best = [*hunt.best[-11:], situation]

    def _pursue(self, key: Hashable, quota: int, allowance: float) -> None:
        hunt = self.hunt(key)
        hunt.credit += allowance
        sampler, dice = hunt.sampler, hunt.sampler.dice
        for _ in range(quota):
            if self.is_confirmed(key) or self.steps_left < 0 or hunt.credit < 0:
                return
            before = self.steps_left
            if hunt.best and hunt.tried > 2 and dice.random() < 0.6:
                situation = dice.choice(hunt.best)
                for _ in range(dice.choice((1, 1, 2, 3))):
                    situation = sampler.varied(situation)
            else:
                situation = sampler.fresh(min(hunt.tried, dice.randint(1, 8)))
            hunt.tried += 1
            seen = self._try(hunt, situation)
            hunt.credit -= before - self.steps_left
            hunt.all_complete &= seen.is_complete
            self._note(key, hunt, situation, seen)

    def _exhaust(self, key: Hashable, hunt: Hunt) -> bool:
        situations = hunt.sampler.every(MOST_EXHAUSTIVE)
        for situation in situations or ():
            if self.steps_left < 0 or not self._try(hunt, situation).is_complete or self.is_confirmed(key):
                return False
        return situations is not None

    def _try_rulings(self) -> None:
        for situation in self._from_rulings() if self.hunts else ():
            waiting = [key for key in self.hunts if not self.is_confirmed(key)]
            if not waiting or self.steps_left < self.steps // 3:
                return
            seen = self._observe(situation)
            for key in waiting:
                hunt = self.hunts[key]
                is_near = hunt.score < 0 and {block_of(unit) for unit in hunt.suspect.units} <= seen.fired
                if (key in seen.met or is_near) and not self.is_confirmed(key):
                    legal = hunt.sampler.made_legal(situation)
                    self._note(key, hunt, legal, self._try(hunt, legal))

    def _from_rulings(self) -> Iterator[Situation]:
        for ruling in self.compiled.rulings():
            if not ruling.errors and (situation := _snapshot(ruling, self.machine)):
                yield situation

    def _shrink(self, key: Hashable) -> None:
        evidence, situation = self.found[key]
        sampler = self.hunt(key, Suspect(evidence.code, self._involved(key, evidence))).sampler
        tries, at, floor = 0, 0, self.steps_left - _STEPS_PER_SUSPECT // 3
        while tries < _SHRINKS and self.steps_left > floor and at < len(options := [*situation.simpler()]):
            tries += 1
            if sampler.keeps_links(options[at]) and (still := self._shows(sampler, options[at]).get(key)):
                evidence, situation = still, options[at]
            else:
                at += 1
        self.found[key] = evidence, situation


def _snapshot(ruling: Ruling, machine: Machine) -> Situation | None:
    """A ruling's own situation and moves, if they can stand apart from it."""
    givens = [step for step in ruling.steps if step.sort == "given"]
    whens = [step for step in ruling.steps if step.sort == "when"]
    if (
        not whens
        or ruling.steps[: len(givens)] != tuple(givens)
        or any(names_needed(step.effect) or find(ir.Lasting, step.effect) for step in whens)
    ):
        return None
    run = stage(replace(ruling, steps=tuple(givens)), machine)
    try:
        if advance(run):
            return None
    except StoppedError:
        return None
    world = run.world
    things = {name: kind for name, kind in world.types.items() if name != THE_GAME and name not in world.squares}
    if any(isinstance(entry, Cluster) for entries in world.zones.values() for entry in entries) or world.lasting:
        return None
    places = {
        thing: place
        for place, entries in world.zones.items()
        for thing in entries
        if isinstance(thing, str) and thing in things
    }
    named = [
        {each for const in find(ir.Const, step.effect) if isinstance(const.value, tuple) for each in const.value}
        for step in whens
    ]
    moves = tuple(Move(step.text, step.effect, frozenset(names)) for step, names in zip(whens, named, strict=True))
    values = {key: value for key, value in world.values.items() if key[1] in machine.program.attributes}
    return Situation(things, places, values, tuple((each.name, each.subject) for each in world.periods), moves)
