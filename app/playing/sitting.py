"""A game that is played one decision at a time, with a way back."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from ...dsl.diagnostics import RulewrightError
from ...dsl.syntax import Line
from ...runtime import engine
from ...runtime.engine import Answer, Decision, Machine, State, StoppedError
from ...runtime.engine.decisions import UndecidedError
from ...runtime.engine.records import TraceStep, may_be_passed
from ...runtime.engine.sight import Viewer, viewer_of
from ...runtime.engine.writes import STEPS_PER_GAME
from ...runtime.explore.records import is_answer, read_answer, written
from ...runtime.explore.stepping import next_open
from ...runtime.play.bots import RANDOM, SEARCH, Bots
from ...runtime.play.judging import Mind
from ...runtime.play.learning import learn
from ...runtime.play.menus import Option, decider, menu
from ...runtime.play.narration import Account, Narrator
from ...runtime.play.options import at_random
from ...runtime.play.playout import new_game

_MOST_TURNS = 1000


class Position(NamedTuple):
    """The game as it waits for a person; with no `decision`, at its end or `stopped` short of that.

    `moves` are all the answers so far, as the lines of `playing:`. The `viewer` is to have the screen, and each viewer
    has already been shown so many of the steps that the `narrator` has for them.
    """

    state: State
    narrator: Narrator
    moves: tuple[str, ...]
    viewer: Viewer = None
    shown: Mapping[Viewer, int] = {}
    decision: Decision | None = None
    allowed: Sequence[Answer] | None = None
    options: Sequence[Option] = ()
    stopped: StoppedError | None = None

    @property
    def account(self) -> Account:
        return self.narrator.account(self.viewer)

    def news(self, viewer: Viewer) -> list[TraceStep]:
        return self.narrator.account(viewer).steps[self.shown.get(viewer, 0) :]


class Sitting:
    """People make every decision but chance's. With a `bot`, that has every seat but the first.

    A game starts with the answers in the `record`, which are the lines of a `playing:` ruling.
    """

    def __init__(self, machine: Machine, seed: int, bot: str | None, record: Sequence[Line] = ()) -> None:
        self._machine, self.seed, self.bot, self._record = machine, seed, bot, deque(record)
        self._mind = _learnt(machine, seed) if bot == SEARCH else None
        self._positions = [self._go_on(Position(new_game(machine), Narrator(), ()), None)]
        while (decision := self.now.decision) and (answer := self._recorded(decision, self.now.allowed)) is not None:
            self._positions.append(self._go_on(self.now, answer))
        if left := [line for line in self._record if not may_be_passed(line)]:
            raise _misfit(left[0], "the game is over by then")
        self._record.clear()

    @property
    def now(self) -> Position:
        return self._positions[-1]

    def choose(self, picks: Sequence[Option]) -> None:
        """Raises RulewrightError if they are not an answer."""
        now, luck, units = self.now, Random(f"{self.seed}/{len(self.now.moves)}/blind"), list[int]()
        assert now.decision
        for option, times in Counter(picks).items():
            units += luck.sample(option.units, times) if times <= len(option.units) else option.units[:1] * times
        if not is_answer(now.decision, answer := tuple(sorted(units)), None):
            raise MiscountError
        if not is_answer(now.decision, answer, now.allowed):
            raise RulewrightError("That would leave a cost unpaid. Choose again.")
        self._positions.append(self._go_on(now, answer))

    def undo(self) -> bool:
        return len(self._positions) > 1 and bool(self._positions.pop())

    def _recorded(self, decision: Decision, allowed: Sequence[Answer] | None) -> Answer | None:
        """An order or an open point that the record passes over goes the first way, as it does in a ruling."""
        while self._record:
            if (answer := read_answer(self._record[0], decision, allowed)) is not None:
                self._record.popleft()
                return answer
            if decision.incidental or decision.point:
                return allowed[0] if allowed else next(decision.answers())
            if not may_be_passed(line := self._record.popleft()):
                raise _misfit(line, f"the next decision is the {decision.kind} of {decision.what}")
        return None

    def _go_on(self, last: Position, answer: Answer | None) -> Position:
        # Luck depends only on how far the game has got, so that undoing a move is no way to roll again.
        seed, moves = f"{self.seed}/{len(last.moves)}", [*last.moves]
        luck, bots = Random(seed), Bots(self._machine, seed, [self.bot or RANDOM], self._mind)
        state, narrator, decision, allowed = last.state.copy(), last.narrator.fork(), last.decision, None
        state.session.steps_left, state.steps, stopped = STEPS_PER_GAME, 0, None
        try:
            while True:
                if decision and answer is not None:
                    moves += written(decision, answer)
                    narrator.decided(state, decision, answer)
                    engine.answer(state, decision, answer)
                decision, allowed = next_open(state, narrator, is_blind=True) or (None, None)
                if not decision or not (decision.kind == "chance" or self._is_for_a_bot(state, decision, bots)):
                    break
                if (answer := self._recorded(decision, allowed)) is None:
                    answer = _answer_for(state, decision, allowed, bots, luck)
        except StoppedError as error:
            decision, allowed, stopped = None, None, error
        viewer = self._viewer(state, decision, bots, last.viewer)
        shown = {**last.shown, last.viewer: len(last.account.steps)} if last.decision else {}
        if last.decision and last.viewer is None is not viewer:
            shown.setdefault(viewer, shown[None])
        options = menu(state, decision, allowed, narrator.account(viewer)) if decision else ()
        return Position(state, narrator, tuple(moves), viewer, shown, decision, allowed, options, stopped)

    def _is_for_a_bot(self, state: State, decision: Decision, bots: Bots) -> bool:
        """Where cards are hidden, that takes in what is left to the players on a bot's turn."""
        if not self.bot or decision.kind != "choice":
            return False
        seats = [*bots.seats(state)]
        return (decider(state, decision, seats) if state.knowledge else next(iter(decision.chooser), None)) in seats[1:]

    def _viewer(self, state: State, decision: Decision | None, bots: Bots, last: Viewer) -> Viewer:
        if not state.knowledge:
            return None
        seats = [*bots.seats(state)]
        if self.bot or len(seats) == 1:
            return viewer_of(state, tuple(seats))
        seat = decision and decider(state, decision, [*seats, *filter(None, state.knowledge.lost)])
        return viewer_of(state, (seat,)) if seat else last


class MiscountError(Exception):
    """Too many options were picked, or too few."""


def _learnt(machine: Machine, seed: int) -> Mind:
    lessons = learn(machine, str(seed), [SEARCH], _MOST_TURNS, None)
    try:
        while True:
            next(lessons)
    except StopIteration as end:
        mind: Mind = end.value
        return mind


def _misfit(line: Line, why: str) -> RulewrightError:
    advice = "Give the game the rules and the options that it was saved with."
    return RulewrightError(f"{line.span}: '{line.raw()}' does not fit, since {why}. {advice}")


def _answer_for(state: State, decision: Decision, allowed: Sequence[Answer] | None, bots: Bots, luck: Random) -> Answer:
    """Chance's, or a bot's. A bot thinks on a copy, so that what it looks at is not settled for the game."""
    if decision.kind == "chance":
        return decision.answer_of(at_random(decision, luck))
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
