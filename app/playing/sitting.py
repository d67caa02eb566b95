"""A game that is played one decision at a time, with a way back."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from random import Random
from typing import NamedTuple

from ...runtime.actions import legal_actions
from ...runtime.bots import Bots, at_random
from ...runtime.decisions import Answer, Decision, StoppedError, UndecidedError
from ...runtime.explore import give
from ...runtime.likeness import twins
from ...runtime.machine import Machine
from ...runtime.narration import event_text
from ...runtime.playout import new_game
from ...runtime.records import STEPS_PER_GAME, next_decision, written
from ...runtime.run import Run, TraceStep


class Position(NamedTuple):
    """The game as it waits for a person; with no `decision`, at its end or `stopped` short of that.

    `moves` are all the answers so far, as the lines of `playing:`. `news` is what has happened since the last position.
    """

    run: Run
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
        self.seed, self._bot = seed, bot
        self._positions = [self._go_on(new_game(machine), (), None)]

    @property
    def now(self) -> Position:
        return self._positions[-1]

    def answer(self, answer: Answer) -> None:
        assert self.now.decision
        self._positions.append(self._go_on(self.now.run.copy(), self.now.moves, (self.now.decision, answer)))

    def history(self) -> list[TraceStep]:
        return [step for position in self._positions for step in position.news]

    def undo(self) -> bool:
        return len(self._positions) > 1 and bool(self._positions.pop())

    def _go_on(self, run: Run, earlier: Sequence[str], given: tuple[Decision, Answer] | None) -> Position:
        # Luck depends only on how far the game has got, so that undoing a move is no way to roll again.
        seed, moves = f"{self.seed}/{len(earlier)}", [*earlier]
        luck, bots = Random(seed), self._bot and Bots(run.machine, seed, [self._bot])
        run.trace, run.session.steps_left, run.steps = [], STEPS_PER_GAME, 0
        try:
            while True:
                if given:
                    moves += written(*given)
                    give(run, *given)
                decision, allowed = next_decision(run) or (None, None)
                if decision and decision.kind == "chance":
                    given = decision, at_random(decision, luck)
                elif decision and bots and _is_for_a_bot(run, decision, bots):
                    given = decision, _bots_answer(run, decision, allowed, bots, luck)
                else:
                    return Position(run, decision, allowed, None, tuple(moves), run.trace, _repeats(run, decision))
        except StoppedError as error:
            return Position(run, None, None, error, tuple(moves), run.trace)


def _repeats(run: Run, decision: Decision | None) -> frozenset[int]:
    if decision is None or decision.what != "an action":
        return frozenset()
    twin, firsts = run.copy(), dict[Hashable, str]()
    repeated = set[str]()
    for action in legal_actions(twin, decision.chooser[0], decision.span):
        things = [each for value in action.args if type(value) is tuple for each in value]
        sorts = tuple((twins(twin, each), things.index(each)) for each in things)
        numbers, text = tuple(each for each in action.args if type(each) is not tuple), event_text(twin, action)
        if firsts.setdefault((action.routine, sorts, numbers), text) != text:
            repeated.add(text)
    return frozenset(at for at, option in enumerate(decision.options) if option in repeated)


def _is_for_a_bot(run: Run, decision: Decision, bots: Bots) -> bool:
    return decision.kind == "choice" and not set(decision.chooser[:1]).isdisjoint([*bots.seats(run.world)][1:])


def _bots_answer(run: Run, decision: Decision, allowed: Sequence[Answer] | None, bots: Bots, luck: Random) -> Answer:
    """The bot thinks on a copy, so that what it looks at is not settled for the game."""
    twin = run.copy()
    twin.pilot = bots
    while True:
        try:
            answer = bots.respond(twin, decision)
            return answer if allowed is None or answer in allowed else luck.choice(allowed)
        except UndecidedError as undecided:
            twin.reset_scratch()
            twin.answer(undecided.decision, at_random(undecided.decision, luck))
