"""How good a position is for each seat, by weights that were learnt."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import exp, sqrt
from operator import mul
from typing import NamedTuple

from ...compiler.model.program import LOST, THE_GAME, WON
from ..engine import Decision, Machine, State
from ..engine.rules import Made
from .features import Fact, Facts, describer_of
from .goals import goals_of

# A name with this before it is the weight that fades as the game runs out. A shared fact's name has the other.
FADING, SHARED = "~", "="
# Beyond any position that is still in play.
_WON = 1.05
_LEAST_LEFT, _MOST_LEFT = 0.01, 1.5


@dataclass(frozen=True)
class Mind:
    """All that the search bot has learnt of a game, and the steps that it may take over one choice.

    The `clock` gives the logarithm of the share of a game that is left. The `spread` is how far a lead may yet move.
    A whole game between such minds takes about `steps_a_game`.
    """

    budget: int
    weights: Mapping[str, float] = field(default_factory=dict)
    clock: tuple[float, ...] = ()
    spread: float = 1
    steps_a_game: int = 0


class Outset(NamedTuple):
    """What is held as it was before a move, when judging where the move leads.

    A shared win counts as no further off than these `distances`, or nobody would clear a stage and meet new foes.
    Where all play together the share of the game that is `left` is held too. What they own is worth more the more is
    left, and with no rival's to set against it, they would gain by making the end seem further off.
    """

    distances: Facts
    left: float | None

    def nearer(self, distances: Facts) -> Outset:
        return Outset({fact: min(most, distances[fact]) for fact, most in self.distances.items()}, self.left)


def share_left(clock: tuple[float, ...], readings: Sequence[float]) -> float:
    return min(_MOST_LEFT, max(_LEAST_LEFT, exp(min(1, sum(map(mul, clock, readings)))) - 0.03))


def outcome(state: State, seat: str) -> int:
    """1 for a win and -1 for a loss. To share a win with rivals, or to end with no result, is 0."""
    values = state.values
    if (seat, LOST) in values or (THE_GAME, LOST) in values:
        return -1
    winners = [thing for thing, name in values if name == WON]
    if winners:
        is_whole = winners in ([seat], [THE_GAME]) or not goals_of(state.rules).has_rivals
        return 1 if is_whole else 0 if seat in winners else -1
    return int(any(name == LOST for _, name in values))


def leads(worths: dict[str, float]) -> dict[str, float]:
    """Each one's, less the mean of the others'."""
    total, others = sum(worths.values()), max(1, len(worths) - 1)
    return {seat: worth - (total - worth) / others for seat, worth in worths.items()}


class Judge:
    def __init__(self, machine: Machine, mind: Mind) -> None:
        self.describer, self._mind = describer_of(machine), mind
        self._own, self._shared = Made(partial(self._weigh, "")), Made(partial(self._weigh, SHARED))
        # How many facts have been weighed, which is work as steps are.
        self.work = 0

    def _weigh(self, mark: str, fact: Fact) -> tuple[float, float]:
        weights, features = self._mind.weights, [*self.describer.features(fact)]
        lasting, fading = (
            sum(weights.get(lead + mark + name, 0) * size for name, _, size in features) for lead in ("", FADING)
        )
        return lasting, fading

    def _sum(self, facts: Facts, weights: Mapping[Fact, tuple[float, float]], left: float) -> float:
        total = 0.0
        for fact, amount in facts.items():
            lasting, fading = weights[fact]
            total += amount * (lasting + fading * left)
        self.work += len(facts)
        return total

    def outset(self, state: State) -> Outset:
        has_rivals = self.describer.goals.has_rivals
        distances, clock = self.describer.progress(state) if self.describer.wins or not has_rivals else ({}, [])
        return Outset(distances, None if has_rivals else share_left(self._mind.clock, clock))

    def worth(self, state: State, decision: Decision | None, is_over: bool, outset: Outset) -> dict[str, float]:
        """For each seat; from -1 to 1 while the game goes on."""
        goals, position = self.describer.goals, self.describer.position(state, decision)
        position.shared.update({x: min(position.shared.get(x, 0), most) for x, most in outset.distances.items()})
        left = outset.left or share_left(self._mind.clock, position.clock)
        ahead = leads({seat: self._sum(facts, self._own, left) for seat, facts in position.own.items()})
        common = self._sum(position.shared, self._shared, left)
        # A lead is safer the less is left, so one who is ahead hurries the end.
        is_race = len(ahead) > 1 and not goals.has_shared
        doubt = self._mind.spread * sqrt(left) if is_race else 4
        found = {}
        for seat in state.of_types(goals.sides):
            lead = (ahead.get(seat, 0) + common) / doubt
            found[seat] = lead / sqrt(1 + lead * lead)
            if is_over or (seat, LOST) in state.values:
                found[seat] = _WON * outcome(state, seat) + found[seat] / 25
        return found
