"""Play a game from set-up to its end, with a bot in every seat."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..compiler.program import LOST, WON
from ..dsl.diagnostics import Span
from .bots import RANDOM, Bots
from .decisions import Answer, Decision, RefusedError, StoppedError, UndecidedError
from .machine import Machine
from .narration import decision_text
from .records import STEPS_PER_GAME, begin_game
from .run import Run, Session
from .staging import open_game
from .state import Event, Items, Period
from .zones import owner_of

STEPS_PER_TURN = 500_000


@dataclass(frozen=True)
class Playout:
    """`stopped` says why the game did not reach an ending, and `stuck` when someone had to act and could not.

    `seats` gives each seat's bot. `open_points` are the points met that the rules leave open, by kind and wording.
    `uses` counts by a thing's type, its user, and the way: "resolved", "triggered" or the name of an action.
    """

    run: Run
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


class _Table(Bots):
    """The bots, with a tally of what happens."""

    def __init__(
        self,
        machine: Machine,
        seed: str,
        bots: Sequence[str],
        most_turns: int,
        watch: Callable[[Run], None] | None,
    ) -> None:
        super().__init__(machine, seed, bots)
        self._most_turns, self._watch = most_turns, watch
        self.periods = Counter[str]()
        self.open_points = Counter[tuple[str, str, Span]]()
        self.uses = Counter[tuple[str, Items, str]]()
        self.stuck_at: list[str] = []

    def answered(self, run: Run, decision: Decision, answer: Answer) -> None:
        if decision.kind not in ("choice", "chance"):
            self.open_points[decision.kind, decision.what, decision.span] += 1
        if self._watch:
            self._watch(run)
            span = decision.parties[answer[0]][0].text.span if decision.parties else decision.span
            run.say(lambda: decision_text(run, decision, answer), span, decision.kind)

    def acted(self, run: Run, action: Event) -> None:
        for things in action.args[self.is_seat(run, action.args[0][0]) :]:
            if type(things) is tuple:
                self.used(run, things, action.args[0], action.routine)

    def used(self, run: Run, thing: Items, user: Items, way: str) -> None:
        # What a seat's piece does, the seat does.
        user = tuple(each if self.is_seat(run, each) else owner_of(run.world, each) for each in user)
        for each in thing:
            if kind := run.world.types.get(each):
                self.uses[kind, user, way] += 1

    def started(self, run: Run, period: Period) -> None:
        if period.name in ("turn", "round"):
            if self.periods[period.name] == self._most_turns:
                raise StoppedError("budget", f"it had not ended after {self._most_turns:,} {period.name}s")
            run.steps, run.session.steps_left = 0, STEPS_PER_TURN
        self.periods[period.name] += 1

    def stuck(self, run: Run, why: str, span: Span) -> None:
        self.stuck_at.append(f"{why} ({span})")


def new_game(machine: Machine) -> Run:
    """A run that is about to take `period game`. Raises StoppedError if it cannot."""
    run = Run(machine, Session(dict(machine.program.prefer), STEPS_PER_GAME))
    open_game(run)
    begin_game(run)
    return run


def why_stopped(error: StoppedError | RefusedError | RecursionError) -> str:
    if isinstance(error, RecursionError):
        return "a value depends on too long a chain of others"
    reason = error.reason if isinstance(error, StoppedError) else f"{error.reason}, and the rules do not say what then"
    return f"{reason} ({error.span})" if error.span.file else reason


def play(
    machine: Machine,
    seed: int | str,
    watch: Callable[[Run], None] | None = None,
    bots: Sequence[str] = (RANDOM,),
    most_turns: int = 1000,
) -> Playout:
    """`bots` are names of policies, or RANDOM. They are seated in random order.

    `watch` is shown the run at each decision and at the end. Only a game that is watched keeps its `trace`, and
    watching changes nothing else.
    """
    table, run, stopped = _Table(machine, str(seed), bots, most_turns, watch), new_game(machine), None
    run.session.steps_left = STEPS_PER_TURN
    run.pilot, run.trace = table, [] if watch else None
    try:
        while decision := run.drive():
            while True:
                try:
                    answer = table.respond(run, decision)
                    break
                except UndecidedError as undecided:
                    decision = undecided.decision
            table.answered(run, decision, answer)
            run.answer(decision, answer)
    except (StoppedError, RefusedError, RecursionError) as error:
        stopped = why_stopped(error)
    if watch:
        watch(run)
    winners, losers = (tuple(thing for thing, name in run.world.values if name == end) for end in (WON, LOST))
    return Playout(
        run,
        winners,
        losers,
        stopped,
        tuple(table.stuck_at),
        table.seats(run.world),
        table.periods,
        table.open_points,
        table.uses,
    )
