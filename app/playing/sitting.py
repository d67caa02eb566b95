"""A game that is played one decision at a time, with a way back."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from random import Random
from typing import NamedTuple

from ...runtime import engine
from ...runtime.engine import Answer, Decision, Machine, State, StoppedError
from ...runtime.engine.decisions import UndecidedError
from ...runtime.engine.likeness import alike
from ...runtime.engine.records import TraceStep
from ...runtime.engine.writes import STEPS_PER_GAME
from ...runtime.explore.records import written
from ...runtime.explore.stepping import Tracer, give, next_open
from ...runtime.play.bots import Bots, at_random
from ...runtime.play.playout import new_game


class Position(NamedTuple):
    """The game as it waits for a person; with no `decision`, at its end or `stopped` short of that.

    `moves` are all the answers so far, as the lines of `playing:`. `news` is what has happened since the last position.
    """

    state: State
    decision: Decision | None
    allowed: Sequence[Answer] | None
    stopped: StoppedError | None
    moves: tuple[str, ...]
    news: Sequence[TraceStep]
    # Options that only repeat an earlier one with another copy of a card.
    repeats: frozenset[int] = frozenset()


class Sitting:
    """A person makes every decision but chance's. With a `bot`, that has every seat but the first."""

    def __init__(self, machine: Machine, seed: int, bot: str | None) -> None:
        self._machine, self.seed, self._bot = machine, seed, bot
        self._positions = [self._go_on(new_game(machine), (), None)]

    @property
    def now(self) -> Position:
        return self._positions[-1]

    def answer(self, answer: Answer) -> None:
        assert self.now.decision
        self._positions.append(self._go_on(self.now.state.copy(), self.now.moves, (self.now.decision, answer)))

    def history(self) -> list[TraceStep]:
        return [step for position in self._positions for step in position.news]

    def undo(self) -> bool:
        return len(self._positions) > 1 and bool(self._positions.pop())

    def _go_on(self, state: State, earlier: Sequence[str], given: tuple[Decision, Answer] | None) -> Position:
        # Luck depends only on how far the game has got, so that undoing a move is no way to roll again.
        seed, moves, tracer = f"{self.seed}/{len(earlier)}", [*earlier], Tracer()
        luck, bots = Random(seed), self._bot and Bots(self._machine, seed, [self._bot])
        state.session.steps_left, state.steps = STEPS_PER_GAME, 0
        try:
            while True:
                if given:
                    moves += written(*given)
                    give(state, *given, tracer)
                decision, allowed = next_open(state, tracer, is_blind=True) or (None, None)
                if decision and decision.kind == "chance":
                    given = decision, decision.answer_of(at_random(decision, luck))
                elif decision and bots and _is_for_a_bot(state, decision, bots):
                    given = decision, _bots_answer(state, decision, allowed, bots, luck)
                else:
                    return Position(
                        state, decision, allowed, None, tuple(moves), tracer.steps, _repeats(state, decision)
                    )
        except StoppedError as error:
            return Position(state, None, None, error, tuple(moves), tracer.steps)


def _repeats(state: State, decision: Decision | None) -> frozenset[int]:
    if decision is None or decision.style != "actions":
        return frozenset()
    things = [*dict.fromkeys(thing for action in decision.pool for thing in action.things)]
    sorts = {thing: like[0] for like in alike(state, things) for thing in like}
    firsts: dict[Hashable, int] = {}
    for at, action in enumerate(decision.pool):
        roles = tuple((sorts[each], action.things.index(each)) for each in action.things)
        firsts.setdefault((action.routine, roles, tuple(each for each in action.args if type(each) is not tuple)), at)
    return frozenset(range(len(decision.pool))).difference(firsts.values())


def _is_for_a_bot(state: State, decision: Decision, bots: Bots) -> bool:
    return decision.kind == "choice" and not set(decision.chooser[:1]).isdisjoint([*bots.seats(state)][1:])


def _bots_answer(
    state: State, decision: Decision, allowed: Sequence[Answer] | None, bots: Bots, luck: Random
) -> Answer:
    """The bot thinks on a copy, so that what it looks at is not settled for the game."""
    twin = engine.sample(state, luck)
    while True:
        try:
            items = bots.respond(twin, decision)
            answer = (
                decision.answer_of(items) if set(items) <= set(decision.pool) else luck.choice([*decision.answers()])
            )
            return answer if allowed is None or answer in allowed else luck.choice(allowed)
        except UndecidedError as undecided:
            engine.take(twin, undecided.decision, at_random(undecided.decision, luck))
