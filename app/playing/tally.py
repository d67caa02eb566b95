"""Play numbered games and count what happens. Only whole numbers are added up, so any split gives the same sums."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from uuid import uuid4

from ...compiler.build import compile_game
from ...compiler.model.program import THE_GAME
from ...dsl.sources import Sources
from ...runtime.engine import Machine, State
from ...runtime.engine.rules import Rules
from ...runtime.play.bots import RANDOM, SEARCH, Bots
from ...runtime.play.goals import goals_of
from ...runtime.play.judging import Mind
from ...runtime.play.playout import Playout, play_out
from ...runtime.play.sides import counted_kind
from .facts import Key, facts_of, has_won, length_of
from .players import with_players
from .results import TIE, UNFINISHED

# Each key starts with how many played, and with which version it is about.
Tally = Counter[Key]


@dataclass(frozen=True)
class Table:
    """All that decides a game, besides its text and its number. The types of card in `left_out` are in no game."""

    seed: int
    bots: tuple[str, ...]
    max_turns: int
    players: int | None = None
    left_out: tuple[str, ...] = ()
    mind: Mind | None = None

    def play(
        self,
        machine: Machine,
        number: int,
        watch: Callable[[State], None] | None = None,
        withheld: Mapping[str, str | None] | None = None,
    ) -> Playout:
        """One that may be played again with cards `withheld` notes which seats they come to."""
        without = dict.fromkeys(self.left_out) | dict(withheld or {})
        bots = Bots(machine, f"{self.seed}/{number}", self.bots, self.mind, without)
        return play_out(machine, bots, self.max_turns, watch, notes_arrivals=withheld == {})

    def result(self, game: Playout) -> str:
        is_by_seat = set(self.bots) in ({RANDOM}, {SEARCH} - game.state.rules.program.policies.keys())
        return outcome(game, {} if is_by_seat else game.seats)


@dataclass(frozen=True)
class Job:
    """A game's text with its table, and then any versions to compare with it. It is all that a worker needs.

    `ranked` are the types of card to leave out of the first, one at a time.
    """

    versions: tuple[tuple[Sources, Table], ...]
    ranked: tuple[str, ...] = ()
    id: str = field(default_factory=lambda: uuid4().hex)


def outcome(game: Playout, names: dict[str, str]) -> str:
    """The winner, by the name that `names` gives it if any. A loser is named only where the rules name no winner."""
    if game.stopped:
        return UNFINISHED
    if THE_GAME in game.winners or (game.winners and goals_of(game.state.rules).is_cooperative):
        return "the players win"
    if game.winners:
        return TIE if game.winners[1:] else names.get(game.winners[0], game.winners[0])
    if THE_GAME in game.losers or (game.losers[1:] and game.seats and game.seats.keys() <= set(game.losers)):
        return "the players lose"
    standing = [seat for seat in game.seats if seat not in game.losers]
    if len(game.losers) == 1:
        return f"{names.get(game.losers[0], game.losers[0])} loses"
    if game.losers:
        return f"all but {names.get(standing[0], standing[0])} lose" if len(standing) == 1 else "several lose"
    return "nobody wins"


def _without_each(machine: Machine, job: Job, number: int, game: Playout) -> Iterator[Key]:
    """Among rivals, the seats take it in turns to do without. Where a card never came to that seat, nothing changes."""
    table, has_rivals = job.versions[0][1], goals_of(machine).has_rivals
    seat = game.players[(number - 1) % len(game.players)] if has_rivals and game.players else None
    met = {kind for kind, its in game.uses.met if its == seat} | {
        kind for kind, its, _ in game.uses.counts if its == seat
    }
    met = met if seat else set(game.state.types.values())

    def wins(played: Playout) -> bool:
        return not played.stopped and (has_won(played, seat) if seat else bool(played.winners))

    for card in job.ranked:
        other = table.play(machine, number, withheld={card: seat}) if card in met else game
        yield "ranked", card, wins(game), wins(other)
        if card in met:
            yield "ranked in", card
        if not (game.stopped or other.stopped):
            yield "ranked length", card, length_of(game) - length_of(other)
        elif not game.stopped:
            yield "ranked unfinished", card


def _may_vary(machine: Rules) -> bool:
    """Whether the seats are all players. In a game that is played together, some may be foes that come and go."""
    return goals_of(machine).has_rivals or counted_kind(machine.program) is not None


def tally_games(machines: Sequence[Machine], job: Job, numbers: range) -> Tally:
    tally, tables = Tally(), [table for _, table in job.versions]
    for number in numbers:
        withheld: dict[str, str | None] | None = {} if job.ranked else None
        games = [
            table.play(machine, number, withheld=withheld) for machine, table in zip(machines, tables, strict=True)
        ]
        first, players = games[0], tuple(len(game.players) * _may_vary(game.state.rules) for game in games)
        for at, (game, table) in enumerate(zip(games, tables, strict=True)):
            results = ("result", table.result(game)), ("by seat", outcome(game, {}))
            tally.update((players, at, *fact) for fact in (*results, *facts_of(game, number, table.left_out)))
            for (kind, _, way), times in game.uses.counts.items():
                tally[players, at, "uses", kind, way] += times
            for (sort, what, span), times in game.open_points.items():
                tally[players, at, "open", sort, span, what] += times
            if at:
                tally[players, at, "paired", tables[0].result(first), table.result(game)] += 1
            if at and not (first.stopped or game.stopped):
                tally[players, at, "paired length", length_of(game) - length_of(first)] += 1
        if job.ranked:
            tally.update((players, 0, *fact) for fact in _without_each(machines[0], job, number, first))
    return tally


# A worker keeps the machines of its latest jobs. Its threads take turns, since a machine builds itself as it runs.
_ready: dict[str, Sequence[Machine]] = {}
_one_at_a_time = threading.Lock()
_JOBS_KEPT = 3


def keep_ready(job: Job, machines: Sequence[Machine]) -> None:
    _ready[job.id] = machines
    for stale in [*_ready][:-_JOBS_KEPT]:
        del _ready[stale]


def work_on(job: Job, numbers: range) -> Tally:
    """A worker's task."""
    with _one_at_a_time:
        if job.id not in _ready:
            programs = (with_players(compile_game(sources).program, table.players) for sources, table in job.versions)
            keep_ready(job, [*map(Machine, programs)])
        return tally_games(_ready[job.id], job, numbers)
