"""What there is to count in one game that has been played."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ...compiler.model.program import THE_GAME, Program
from ...runtime import engine
from ...runtime.play.goals import goals_of
from ...runtime.play.playout import Playout
from ...runtime.play.sides import side_of
from ...runtime.rulings.invariants import BROKEN
from .results import UNFINISHED

# A key's first item says what is counted.
Key = tuple[Any, ...]


def period_of_length(program: Program) -> str | None:
    return next((name for name in ("turn", "round") if name in program.periods), None)


def has_won(game: Playout, seat: str) -> bool:
    """Where nobody is said to win, to outlast a seat that lost is to win."""
    if game.winners:
        return seat in game.winners or (THE_GAME in game.winners and seat not in game.losers)
    return seat not in game.losers and any(loser in game.seats for loser in game.losers)


def _users(game: Playout) -> dict[str, set[str]]:
    """By card. One whose standing text applied, but that did nothing else, was used by whoever ends up with it."""
    state, kinds = game.state, game.state.rules.program.kinds
    users: dict[str, set[str]] = {}
    for kind, user, _ in game.uses.counts:
        users.setdefault(kind, set()).add(user or "")
    fired = {block for block in game.state.session.fired if block.sort == "card"}
    if passive := fired - {kinds[kind].block for kind in users}:
        for thing, kind in state.types.items():
            if kinds[kind].block in passive:
                users.setdefault(kind, set()).add(side_of(state, thing, goals_of(state.rules).sides) or "")
    return users


def _winning(game: Playout, users: dict[str, set[str]]) -> Iterator[Key]:
    """Wins and sides, in all and among a card's users. Whether seats or games are the sides is known only later."""
    everyone = {*game.players, *game.state.of_types(goals_of(game.state.rules).sides)}
    won = {seat for seat in everyone if has_won(game, seat)}
    seats, together = (len(won), len(everyone)), (int(bool(won) or THE_GAME in game.winners), 1)
    if 0 < len(won) < len(everyone):
        yield ("apart",)
    yield "sides", "games", together
    yield "sides", "seats", seats
    for card, its_users in users.items():
        yield "users", card, "games", together, together
        yield "users", card, "seats", seats, (len(its_users & won), len(its_users & everyone))


def length_of(game: Playout) -> int:
    return game.periods[period_of_length(game.state.rules.program) or ""]


def _loss(game: Playout) -> Iterator[Key]:
    """How far a game got that nobody won."""
    yield "lost after", length_of(game)
    if game.lost_at and not game.stopped and (block := game.state.rules.block_at(game.lost_at)):
        yield "lost by", block.title
    goals = goals_of(game.state.rules)
    for at, (measure, readings) in enumerate(zip(goals.measures, goals.read(engine.view(game.state)), strict=False)):
        if readings and measure.outcome > 0 and not measure.is_test:
            _, amount, target = min(readings, key=lambda each: measure.distance(*each[1:]))
            yield "lost with", at, round(amount), measure.distance(amount, target)


def facts_of(game: Playout, number: int, left_out: Sequence[str]) -> Iterator[Key]:
    machine, session, users = game.state.rules, game.state.session, _users(game)
    yield "players", len(game.players)
    yield from (("sat", bot) for bot in set(game.seats.values()))
    yield from (("card", card) for card in users)
    yield from (("fired", block.sort, block.title) for block in session.fired)
    # A "can't" that takes a move off the list, or a cost that is worked out only in a trial, has done its work.
    yield from (("fired", "rule", block.title) for block in session.consulted if block.sort == "rule")
    yield from (("rests on", block.title) for block in session.consulted | session.fired if block.basis != "stated")
    yield from {("open games", kind, span) for kind, _, span in game.open_points}
    yield from (("trouble", "stuck", reason, 0, number) for reason in set(game.stuck))
    if broken := machine.broken.difference(left_out):
        yield from (("uncompiled", kind) for kind in broken.intersection(game.state.types.values()))
    if not game.winners and not any(has_won(game, seat) for seat in game.seats):
        yield from _loss(game)
    if game.stopped:
        # Of the games that break an invariant, the shortest is the one to show.
        yield "trouble", UNFINISHED, game.stopped, game.turns * game.stopped.startswith(BROKEN), number
    else:
        yield "length", length_of(game)
        yield from _winning(game, users)
