"""Learn what positions are worth from a short self-play, by least-squares temporal differences.

Before any game, a position is worth how near it is to the rules' own endings, and a thing its price and numbers.
The games then correct that, the more so the more often they show a feature.
"""

from __future__ import annotations

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np
from numpy.typing import NDArray

from .. import engine
from ..engine import Decision, Machine, State
from . import features as f
from . import traits as t
from .bots import RANDOM, SEARCH, Bots
from .features import Describer, Fact, Position, describer_of
from .judging import FADING, SHARED, Mind, outcome, share_left
from .playout import Playout, play_out

Array = NDArray[np.float64]
_RANDOM_GAMES, _ROUNDS, _GAMES_A_ROUND = 3, 12, 4
GAMES = _RANDOM_GAMES + _ROUNDS * _GAMES_A_ROUND
# Learning ends early past this many steps, or this many if only policies play, and a game of it past this many turns.
_MOST_STEPS, _MOST_FOR_POLICIES, _MOST_TURNS = 1_500_000, 300_000, 400
# The usual budget is this many times the steps that random play takes for each choice: the most that keeps a
# game within so many steps.
_EFFORTS, _STEPS_A_GAME = (6, 12), 150_000
# Partners who play well may last far longer than random ones. Past this many times, their usual budget falls, as far as
# this share of it.
_LONGER, _LEAST_SHARE = 1.5, 2 / 3
_MOST_FEATURES = 1200
# How far back a surprise teaches; what a round's games count for, against the next one's; and what a win is worth.
_TRACE, _MEMORY, _WIN = 0.75, 0.9, 0.25
# Where all play together, what it costs to take the usual time over a game that is not lost, so that nobody stalls.
_DELAY = 0.3
# Among rivals, this share of seats learn by going straight for the goal, which shows what is a danger.
_RUSHERS = 1 / 3
# How much one position's luck hides, at least. It is more where games stray further from what is first supposed.
_NOISE = 0.25
# So many positions in a row share their luck.
_RUNS = 3
# How far a weight may be from what is first supposed: for each sort of fact, as it lasts and as it fades.
_DOUBTS = {
    f.GOAL: (0.15, 0.05),
    f.NEAREST: (0.15, 0.05),
    f.ZONE: (0.02, 0.015),
    f.HAS: (0.08, 0.05),
    f.PIECES: (0.07, 0.07),
    f.PHASE: (0.5, 0.5),
    f.IN_PLAY: (0.02, 0.02),
    f.HELD: (0.008, 0.02),
    f.SHARE: (0.01, 0.08),
    f.CROWDING: (0.005, 0.05),
    f.PACE: (0.3, 0.15),
}
_DOUBT_OF_TRAIT = {t.CARD: 0.4, t.TEXT: 0.5, t.KIND: 0.4, t.GAIN: 0.25}
_SUPPOSED = {
    (f.IN_PLAY, t.ANY): (0.02, 0),
    (f.IN_PLAY, t.PRICE): (0.02, 0),
    (f.PIECES, t.ANY): (0.08, 0.1),
    (f.ZONE, ""): (0.03, 0),
    (f.SHARE, t.PRICE): (0, 0.05),
    (f.SHARE, t.GAIN): (0, 0.21),
    (f.SHARE, t.TEXT): (0, 0.015),
    (f.SHARE, t.LEVER): (0.15, 0),
    (f.PACE, ""): (1.5, 0),
    (f.CROWDING, ""): (0, -0.3),
}


@dataclass
class _Game:
    """Its positions at rest, and last its end. The `outcomes` are by seat, or for all."""

    positions: list[Position]
    outcomes: list[int]
    round: int


@dataclass
class _Feature:
    sort: str
    about: str
    trait: str
    is_shared: bool
    count: int = 0


class _Lesson:
    """The games so far as a table, with a row for each position from each seat, and a column for each feature."""

    def __init__(self, describer: Describer, games: Sequence[_Game]) -> None:
        self._describer, self._games, self._has_rivals = describer, games, describer.goals.has_rivals
        facts: dict[tuple[bool, Fact], int] = {}
        self._tables = [self._table(game, facts) for game in games]
        self._features: dict[str, _Feature] = {}
        parts = []
        for (is_shared, fact), row in facts.items():
            for name, trait, size in describer.features(fact):
                name = SHARED * is_shared + name
                self._features.setdefault(name, _Feature(fact[0], fact[1], trait, is_shared)).count += 1
                parts.append((row, name, size))
        # A feature of one card alone is the first to go.
        names = sorted(self._features, key=lambda name: self._features[name].trait == t.CARD)[:_MOST_FEATURES]
        self._features, columns = {name: self._features[name] for name in names}, {x: at for at, x in enumerate(names)}
        self._spread = np.zeros((len(facts), len(names)))
        for row, name, size in (each for each in parts if each[1] in columns):
            self._spread[row, columns[name]] = size

    @staticmethod
    def _table(game: _Game, facts: dict[tuple[bool, Fact], int]) -> list[list[tuple[list[int], list[float]]]]:
        """For each position: each seat's facts, and last the shared ones."""
        seats = [*game.positions[-1].own]
        return [
            [
                ([facts.setdefault((its is each.shared, fact), len(facts)) for fact in its], [*its.values()])
                for its in (*(each.own.get(seat, {}) for seat in seats), each.shared)
            ]
            for each in game.positions
        ]

    def _sides(self, table: list[list[tuple[list[int], list[float]]]]) -> Array:
        """By seat, position and feature, before rivals are taken off."""
        dense = np.zeros((len(table[0]), len(table), len(self._spread)))
        for at, position in enumerate(table):
            for side, (columns, amounts) in enumerate(position):
                dense[side, at, columns] = amounts
        return dense @ self._spread

    def _supposed(self, sides: Sequence[Array]) -> tuple[Array, Array, Array]:
        """What an end is worth by feature; and each weight and its doubt before any game, lasting and then fading."""
        rows = np.concatenate([each.reshape(-1, each.shape[-1]) for each in sides])
        usual = np.sqrt((rows**2).sum(0) / np.maximum(1, (rows != 0).sum(0)))
        reach, measures = np.abs(rows).max(0), self._describer.goals.aims
        ends, means, doubts = np.zeros(len(usual)), np.zeros((2, len(usual))), np.zeros((2, len(usual)))
        for at, each in enumerate(self._features.values()):
            scale = max(1, usual[at]) if each.sort in (f.HAS, f.PIECES) else 1
            if each.sort in (f.GOAL, f.NEAREST):
                measure = measures[int(each.about)]
                scale = max(1, min(reach[at], 2 * usual[at]))
                share = (0.5 if measure.is_shared and measure.over else 1) * (0.3 if measure.is_test else 1)
                ends[at] = means[0, at] = -measure.outcome * share / scale
            elif not each.is_shared or each.sort == f.SHARE:
                good = self._describer.assets.get(each.about, 0) if each.sort in (f.PIECES, f.ZONE) else 1
                good *= each.sort != f.CROWDING or each.about in self._describer.rationed
                # The length of a card's text is a poor guide where it is known what the text is good for.
                good *= each.trait != t.TEXT or not self._describer.levers
                means[:, at] = np.array(_SUPPOSED.get((each.sort, each.trait), (0, 0))) * good / scale
                scale /= max(1, good) if each.trait == t.ANY else 1
            if (each.sort, each.about, "") not in self._describer.wins:
                doubts[:, at] = np.array(_DOUBTS[each.sort]) * _DOUBT_OF_TRAIT.get(each.trait, 1) / scale
        return ends, means.ravel(), doubts.ravel()

    def _clock(self, weights: Sequence[float]) -> tuple[float, ...]:
        sizes = np.array([len(game.positions) for game in self._games])
        length, times = np.average(sizes, weights=weights), np.sqrt(np.repeat(weights, sizes))
        readings = np.array([each.clock for game in self._games for each in game.positions]) * times[:, None]
        left = np.log(np.concatenate([np.arange(size)[::-1] for size in sizes]) / length + 0.03) * times
        solved = np.linalg.solve(readings.T @ readings + 0.1 * np.eye(readings.shape[1]), readings.T @ left)
        return tuple(round(float(each), 6) for each in solved)

    def learnt(self, budget: int) -> tuple[Mind, dict[str, float]]:
        """With how far each weight may still be out."""
        weights = [_MEMORY ** (self._games[-1].round - game.round) * (1 if game.round else 0.2) for game in self._games]
        clock, sides = self._clock(weights), [*map(self._sides, self._tables)]
        ends, means, doubts = self._supposed(sides)
        wins = [at for at, x in enumerate(self._features.values()) if (x.sort, x.about, "") in self._describer.wins]
        for shared in (each[-1] for each in sides):
            # As in a search, a distance to a shared win only falls.
            shared[1:, wins] = shared[0, wins] + np.minimum(0, np.diff(shared[:, wins], axis=0)).cumsum(0)
        traces, changes, finals, ahead = [], [], [], []
        delay = _DELAY / np.mean([len(game.positions) for game in self._games]) * (not self._has_rivals)
        for game, dense, weight in zip(self._games, sides, weights, strict=True):
            own, left = dense[:-1], np.array([share_left(clock, each.clock) for each in game.positions[:-1]])[:, None]
            rivals = (own.sum(0) - own) / max(1, len(own) - 1)
            seats = dense[-1] + own - rivals if len(own) else dense[-1:]
            for rows, result in zip(seats, game.outcomes, strict=True):
                now, final = np.hstack([rows[:-1], rows[:-1] * left]), rows[-1] @ ends + _WIN * result
                trace = now.copy()
                for at in range(1, len(trace)):
                    trace[at] += _TRACE * trace[at - 1]
                traces.append(trace * weight / len(seats))
                changes.append(now - np.vstack([now[1:], np.zeros(len(means))]))
                finals.append(traces[-1][-1] * final - traces[-1].sum(0) * delay * (result >= 0))
                ahead.append((now, final, left))
        # In units of each weight's doubt, so that the system is well scaled.
        system = (np.concatenate(traces) * doubts).T @ np.concatenate(changes)
        surprise = np.sum(finals, axis=0) * doubts - system @ means
        system *= doubts
        noise = max(
            _NOISE, _RUNS * float(np.mean(np.concatenate([now @ means - final for now, final, _ in ahead]) ** 2))
        )
        solved = means + doubts * np.linalg.solve(system + noise * np.eye(len(means)), surprise)
        unsure = doubts * np.sqrt(noise / (noise + np.maximum(0, np.diag(system))))
        misses = sum(((now @ solved - final) ** 2).sum() for now, final, _ in ahead)
        spread = float(np.sqrt(misses / sum(left.sum() for _, _, left in ahead)))
        names = [*self._features, *(FADING + name for name in self._features)]
        found = {name: float(f"{weight:.4g}") for name, weight in zip(names, solved, strict=True) if weight}
        mind = Mind(budget, found, clock, round(max(0.2, 1.5 * spread), 3))
        return mind, dict(zip(names, map(float, unsure), strict=True))


def _played(machine: Machine, bots: Bots, most_turns: int, round_: int) -> tuple[Playout, _Game]:
    describer, positions = describer_of(machine), list[Position]()

    def note(state: State, decision: Decision) -> None:
        positions.append(describer.position(state, decision))

    game = play_out(machine, bots, most_turns, at_rest=note)
    end = describer.position(engine.view(game.state))
    seats = [*end.own] or [*game.state.of_types(describer.goals.sides), ""][:1]
    return game, _Game([*positions, end], [outcome(game.state, seat) for seat in seats], round_)


def learn(
    machine: Machine, seed: str, table: Sequence[str], most_turns: int, budget: int | None, withheld: Sequence[str] = ()
) -> Generator[None, None, Mind]:
    """It yields after each of at most GAMES games. Policies learn from their own, unless the search bot has a seat."""
    luck, left_out = Random(f"{seed}/learning"), dict.fromkeys(withheld)
    table, most_turns = [SEARCH] if SEARCH in table else table, min(most_turns, _MOST_TURNS)
    games, steps, choices, works = list[_Game](), 0, 0, list[int]()
    for number in range(_RANDOM_GAMES):
        bots = Bots(machine, f"{seed}/first/{number}", [RANDOM] if SEARCH in table else table, withheld=left_out)
        played, game = _played(machine, bots, most_turns, 0)
        games, steps, choices = [*games, game], steps + played.steps, choices + bots.choices
        yield
    effort = min(_EFFORTS[1], max(_EFFORTS[0], _STEPS_A_GAME * _RANDOM_GAMES // max(1, steps)))
    mind = Mind(budget or max(100, effort * steps // max(1, choices)))
    first_length, lengths = steps / _RANDOM_GAMES, list[int]()
    most_steps = _MOST_STEPS if SEARCH in table else _MOST_FOR_POLICIES
    for round_ in range(1, _ROUNDS + 2):
        if not (games := [each for each in games if each.positions[1:]]):
            break
        mind, unsure = _Lesson(describer_of(machine), games).learnt(mind.budget)
        if round_ > _ROUNDS or steps > most_steps or not choices:
            break

        def daring(mind: Mind = mind, unsure: dict[str, float] = unsure) -> Mind:
            """Each seat plays by its own guess at the weights, so that whole plans are tried and not single moves."""
            tried = {name: mind.weights.get(name, 0) + luck.gauss(0, doubt) for name, doubt in unsure.items()}
            if luck.random() < _RUSHERS * describer_of(machine).goals.has_rivals:
                tried = {name: weight * (1 if name.startswith(f.GOAL) else 0.2) for name, weight in tried.items()}
            return replace(mind, weights=tried)

        choices = 0
        for number in range(_GAMES_A_ROUND):
            bots = Bots(machine, f"{seed}/{round_}/{number}", table, mind, left_out, daring)
            played, game = _played(machine, bots, most_turns, round_)
            games, steps, choices = [*games, game], steps + played.steps + bots.spent, choices + bots.searches
            lengths.append(played.steps)
            works.append(played.steps + max(bots.spent, bots.searches * mind.budget))
            yield
            if steps > most_steps:
                break
    if any(lengths) and not (budget or describer_of(machine).goals.has_rivals):
        share = _LONGER * first_length * len(lengths) / sum(lengths)
        mind = replace(mind, budget=round(mind.budget * min(1, max(_LEAST_SHARE, share))))
    return replace(mind, steps_a_game=sum(works) // max(1, len(works)))
