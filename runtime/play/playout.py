"""Play a game from set-up to its end, with a bot in every seat."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...compiler.model.builtins import LOSE
from ...compiler.model.program import LOST, WON
from ...dsl.diagnostics import Span
from .. import engine
from ..engine import Decision, Machine, Observer, Session, State, StoppedError
from ..engine.decisions import Items, RefusedError, UndecidedError
from ..engine.records import Event, Period, TraceStep
from ..explore.stepping import tell
from ..rulings.invariants import insist, tests
from .bots import RANDOM, Bots
from .goals import goals_of
from .search import is_rest
from .uses import Uses, Way

STEPS_PER_TURN = 500_000


@dataclass(frozen=True)
class Playout:
    """`stopped` says why the game did not reach an ending, and `stuck` when someone had to act and could not.

    `seats` gives each seat's bot, and `players` are those who try to win, as play began. `open_points` are the points
    met that the rules leave open, by kind and wording. `lost_at` is the text that last said that someone loses.
    """

    state: State
    trace: Sequence[TraceStep]
    winners: tuple[str, ...]
    losers: tuple[str, ...]
    stopped: str | None
    stuck: tuple[str, ...]
    seats: dict[str, str]
    players: tuple[str, ...]
    periods: Counter[str]
    open_points: dict[tuple[str, str, Span], int]
    uses: Uses
    lost_at: Span | None
    steps: int

    @property
    def turns(self) -> int:
        return self.periods["turn"]

    @property
    def unsettled(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(what for _, what, _ in self.open_points))


class _Tally(Observer):
    def __init__(self, machine: Machine, most_turns: int, wants_words: bool, notes_arrivals: bool) -> None:
        self._most_turns, self.wants_words, self.sides = most_turns, wants_words, goals_of(machine).sides
        self.periods = Counter[str]()
        self.open_points = Counter[tuple[str, str, Span]]()
        self.uses = Uses(machine, self.sides, notes_arrivals)
        self.stuck_at: list[str] = []
        self.trace: list[TraceStep] = []
        self.players: tuple[str, ...] = ()
        self.lost_at: Span | None = None
        self.steps, self.is_new_turn, self.has_invariants = 0, False, bool(tests(machine))

    def told(self, state: State, step: TraceStep) -> None:
        self.trace.append(step)

    def acted(self, state: State, action: Event) -> None:
        self.uses.note(state, action)

    def happened(self, state: State, event: Event) -> None:
        if event.routine.name == LOSE:
            self.lost_at = event.span
        self.uses.note(state, event)

    def used(self, state: State, things: Items, user: Items, way: str) -> None:
        self.uses.add(state, things, user, Way(way))

    def started(self, state: State, period: Period) -> None:
        if period.name in ("turn", "round"):
            if self.periods[period.name] == self._most_turns:
                raise StoppedError("budget", f"it had not ended after {self._most_turns:,} {period.name}s")
            self.steps += STEPS_PER_TURN - state.session.steps_left
            state.steps, state.session.steps_left = 0, STEPS_PER_TURN
            self.players, self.is_new_turn = self.players or state.of_types(self.sides), True
            if self.has_invariants:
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


def play_out(
    machine: Machine,
    bots: Bots,
    most_turns: int,
    watch: Callable[[State], None] | None = None,
    at_rest: Callable[[State, Decision], None] | None = None,
    notes_arrivals: bool = False,
) -> Playout:
    """`watch` is shown the game at each decision and at the end, and `at_rest` wherever a search would judge it.

    Only a game that is watched keeps its `trace`, and watching changes nothing else.
    """
    state, tally = new_game(machine), _Tally(machine, most_turns, watch is not None, notes_arrivals)
    state.session.dealer, state.session.withheld = bots.chance, bots.withheld
    try:
        while isinstance(found := engine.advance(state, tally), Decision):
            if watch:
                watch(engine.view(state))
            if at_rest and not bots.planned and is_rest(state, found, tally.is_new_turn, bots.site):
                at_rest(engine.view(state), found)
                tally.is_new_turn = False
            if tally.has_invariants:
                insist(state, found)
            _decide(state, found, bots, tally)
        if not isinstance(found, StoppedError):
            insist(state)
    except (StoppedError, RefusedError, RecursionError) as error:
        found = engine.stopped_by(state, error)
    if watch:
        watch(engine.view(state))
    winners, losers = (tuple(thing for thing, name in state.values if name == end) for end in (WON, LOST))
    return Playout(
        state=state,
        trace=tally.trace,
        winners=winners,
        losers=losers,
        stopped=why_stopped(found) if isinstance(found, StoppedError) else None,
        stuck=tuple(tally.stuck_at),
        seats=bots.seats(state),
        players=tally.players or state.of_types(tally.sides),
        periods=tally.periods,
        open_points=tally.open_points,
        uses=tally.uses,
        lost_at=tally.lost_at,
        steps=tally.steps + STEPS_PER_TURN - state.session.steps_left,
    )


def play(
    machine: Machine,
    seed: int | str,
    watch: Callable[[State], None] | None = None,
    bots: Sequence[str] = (RANDOM,),
    most_turns: int = 1000,
) -> Playout:
    """With bots that do not look ahead: policies, or RANDOM. They are seated in random order."""
    return play_out(machine, Bots(machine, str(seed), bots), most_turns, watch)
