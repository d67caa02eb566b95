"""Play numbered games and count what happens. Only whole numbers are added up, so any split gives the same sums."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

from ...compiler.build import compile_game
from ...compiler.model.program import THE_GAME, Program
from ...dsl.sources import Sources
from ...runtime.engine import Machine
from ...runtime.engine.state import State
from ...runtime.engine.zones import controller_of
from ...runtime.play.bots import RANDOM
from ...runtime.play.playout import Playout, play
from .results import TIE, UNFINISHED

# A key's first item says what is counted. In a job's tally that comes after which of its games it is about.
Key = tuple[Any, ...]
Tally = Counter[Key]
PAIRS = "pairs"


@dataclass(frozen=True)
class Table:
    """All that decides a game, besides its rules and its number."""

    seed: int
    bots: tuple[str, ...]
    max_turns: int

    def play(self, machine: Machine, number: int, watch: Callable[[State], None] | None = None) -> Playout:
        return play(machine, f"{self.seed}/{number}", watch, self.bots, self.max_turns)

    def result(self, game: Playout) -> str:
        return outcome(game, game.seats if set(self.bots) != {RANDOM} else {})


@dataclass(frozen=True)
class Job:
    """One game's text, or two to compare. It is all that a worker needs."""

    games: tuple[Sources, ...]
    table: Table
    id: str = field(default_factory=lambda: uuid4().hex)


def outcome(game: Playout, names: dict[str, str]) -> str:
    """The winner, by the name that `names` gives it if any. A loser is named only where the rules name no winner."""
    if game.stopped:
        return UNFINISHED
    if THE_GAME in game.winners:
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


def period_of_length(program: Program) -> str | None:
    return next((name for name in ("turn", "round") if name in program.periods), None)


def _has_won(game: Playout, seat: str) -> bool:
    """Where nobody is said to win, to outlast a seat that lost is to win."""
    if game.winners:
        return seat in game.winners or (THE_GAME in game.winners and seat not in game.losers)
    return seat not in game.losers and any(loser in game.seats for loser in game.losers)


def _users(game: Playout) -> dict[str, set[str]]:
    """By card. One whose standing text applied, but that did nothing else, was used by whoever ends up with it."""
    state, kinds = game.state, game.state.rules.program.kinds
    users: dict[str, set[str]] = {}
    for kind, user, _ in game.uses:
        if kinds[kind].is_card:
            users.setdefault(kind, set()).update(user)
    fired = {block for block in game.state.session.fired if block.sort == "card"}
    if passive := fired - {kinds[kind].block for kind in users}:
        for thing, kind in state.types.items():
            if kinds[kind].block in passive:
                users.setdefault(kind, set()).add(controller_of(state, thing))
    return users


def _winning(game: Playout, users: dict[str, set[str]]) -> Iterator[Key]:
    """Wins and sides, in all and among a card's users. Whether seats or games are the sides is known only later."""
    won = {seat for seat in game.seats if _has_won(game, seat)}
    seats, together = (len(won), len(game.seats)), (int(bool(won) or THE_GAME in game.winners), 1)
    if 0 < len(won) < len(game.seats):
        yield ("apart",)
    yield "sides", "games", together
    yield "sides", "seats", seats
    for card, its_users in users.items():
        yield "users", card, "games", together, together
        yield "users", card, "seats", seats, (len(its_users & won), len(its_users & game.seats.keys()))


def _facts(game: Playout, table: Table, number: int) -> Iterator[Key]:
    machine, session, users = game.state.rules, game.state.session, _users(game)
    yield "result", table.result(game)
    yield "by seat", outcome(game, {})
    yield from (("sat", bot) for bot in set(game.seats.values()))
    yield from (("card", card) for card in users)
    yield from (("fired", block.sort, block.title) for block in session.fired)
    # A "can't" that takes a move off the list, or a cost that is worked out only in a trial, has done its work.
    yield from (("fired", "rule", block.title) for block in session.consulted if block.sort == "rule")
    yield from (("rests on", block.title) for block in session.consulted | session.fired if block.basis != "stated")
    yield from {("open games", kind, span) for kind, _, span in game.open_points}
    yield from (("trouble", "stuck", reason, number) for reason in set(game.stuck))
    if machine.broken:
        yield from (("uncompiled", kind) for kind in machine.broken.intersection(game.state.types.values()))
    if game.stopped:
        yield "trouble", UNFINISHED, game.stopped, number
    else:
        yield "length", game.periods[period_of_length(machine.program) or ""]
        yield from _winning(game, users)


def tally_games(machines: Sequence[Machine], table: Table, numbers: range) -> Tally:
    tally = Tally()
    for number in numbers:
        games = [table.play(machine, number) for machine in machines]
        for at, game in enumerate(games):
            tally.update((at, *fact) for fact in _facts(game, table, number))
            for (kind, _, way), times in game.uses.items():
                tally[at, "uses", kind, way] += times
            for (sort, what, span), times in game.open_points.items():
                tally[at, "open", sort, span, what] += times
        if games[1:]:
            tally[PAIRS, "result", *map(table.result, games)] += 1
            if not any(game.stopped for game in games) and (period := period_of_length(machines[0].program)):
                tally[PAIRS, "length", games[1].periods[period] - games[0].periods[period]] += 1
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
            keep_ready(job, [Machine(compile_game(sources).program) for sources in job.games])
        return tally_games(_ready[job.id], job.table, numbers)
