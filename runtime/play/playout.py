"""Play a game from set-up to its end, with a bot in every seat."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...compiler.model.program import LOST, WON
from ...dsl.diagnostics import Span
from .. import engine
from ..engine import Decision, Machine, Observer, Session, State, StoppedError
from ..engine.decisions import Items, RefusedError, UndecidedError
from ..engine.records import Event, Period, TraceStep
from ..engine.zones import controller_of
from ..explore.stepping import tell
from ..rulings.invariants import insist
from .bots import RANDOM, Bots

STEPS_PER_TURN = 500_000


@dataclass(frozen=True)
class Playout:
    """`stopped` says why the game did not reach an ending, and `stuck` when someone had to act and could not.

    `seats` gives each seat's bot. `open_points` are the points met that the rules leave open, by kind and wording.
    `uses` counts by a thing's type, its user, and the way: "resolved", "triggered" or the name of an action.
    """

    state: State
    trace: Sequence[TraceStep]
    winners: tuple[str, ...]
    losers: tuple[str, ...]
    stopped: str | None
    stuck: tuple[str, ...]
    seats: dict[str, str]
    periods: Counter[str]
    open_points: dict[tuple[str, str, Span], int]
    uses: Counter[tuple[str, Items, str]]

    @property
    def turns(self) -> int:
        return self.periods["turn"]

    @property
    def unsettled(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(what for _, what, _ in self.open_points))


class _Tally(Observer):
    def __init__(self, bots: Bots, most_turns: int, wants_words: bool) -> None:
        self._bots, self._most_turns, self.wants_words = bots, most_turns, wants_words
        self.periods = Counter[str]()
        self.open_points = Counter[tuple[str, str, Span]]()
        self.uses = Counter[tuple[str, Items, str]]()
        self.stuck_at: list[str] = []
        self.steps: list[TraceStep] = []

    def told(self, state: State, step: TraceStep) -> None:
        self.steps.append(step)

    def acted(self, state: State, action: Event) -> None:
        for things in action.args[self._bots.is_seat(state, action.args[0][0]) :]:
            if type(things) is tuple:
                self.used(state, things, action.args[0], action.routine.name)

    def used(self, state: State, things: Items, user: Items, way: str) -> None:
        # What a seat's piece does, the seat does.
        if things and not (len(user) == 1 and self._bots.is_seat(state, user[0])):
            user = tuple([each if self._bots.is_seat(state, each) else controller_of(state, each) for each in user])
        for each in things:
            if kind := state.types.get(each):
                self.uses[kind, user, way] += 1

    def started(self, state: State, period: Period) -> None:
        if period.name in ("turn", "round"):
            if self.periods[period.name] == self._most_turns:
                raise StoppedError("budget", f"it had not ended after {self._most_turns:,} {period.name}s")
            state.steps, state.session.steps_left = 0, STEPS_PER_TURN
            insist(state)
        self.periods[period.name] += 1

    def stuck(self, state: State, why: str, span: Span) -> None:
        self.stuck_at.append(f"{why} ({span})")


def new_game(machine: Machine) -> State:
    """About to take `period game`. Raises StoppedError if it cannot."""
    return engine.start(machine, Session(dict(machine.program.prefer), STEPS_PER_TURN))


def why_stopped(error: StoppedError) -> str:
    return f"{error.reason} ({error.span})" if error.span.file else error.reason


def _decide(state: State, decision: Decision, bots: Bots, tally: _Tally) -> None:
    if decision.keep and decision.kind == "chance":
        engine.deal(state, bots.chance)
        return
    try:
        items = bots.respond(state, decision)
    except UndecidedError as undecided:
        _decide(state, undecided.decision, bots, tally)
        return
    is_unsettled = decision.kind not in ("choice", "chance")
    is_told = tally.wants_words and decision.style not in ("actions", "whether to act")
    if (is_unsettled or is_told) and decision.only_answer() is None:
        if is_unsettled:
            tally.open_points[decision.kind, decision.what, decision.span] += 1
        if is_told:
            tell(state, decision, decision.answer_of(items), tally, items)
    engine.take(state, decision, items)


def play(
    machine: Machine,
    seed: int | str,
    watch: Callable[[State], None] | None = None,
    bots: Sequence[str] = (RANDOM,),
    most_turns: int = 1000,
) -> Playout:
    """`bots` are names of policies, or RANDOM. They are seated in random order.

    `watch` is shown the game at each decision and at the end. Only a game that is watched keeps its `trace`, and
    watching changes nothing else.
    """
    players, state = Bots(machine, str(seed), bots), new_game(machine)
    state.session.dealer = players.chance
    tally = _Tally(players, most_turns, watch is not None)
    try:
        while isinstance(found := engine.advance(state, tally), Decision):
            if watch:
                watch(engine.view(state))
            insist(state, found)
            _decide(state, found, players, tally)
        if not isinstance(found, StoppedError):
            insist(state)
    except (StoppedError, RefusedError, RecursionError) as error:
        found = engine.stopped_by(state, error)
    if watch:
        watch(engine.view(state))
    winners, losers = (tuple(thing for thing, name in state.values if name == end) for end in (WON, LOST))
    stopped = why_stopped(found) if isinstance(found, StoppedError) else None
    counts = tally.periods, tally.open_points, tally.uses
    return Playout(state, tally.steps, winners, losers, stopped, tuple(tally.stuck_at), players.seats(state), *counts)
