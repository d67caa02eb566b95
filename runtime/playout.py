"""Play a game from set-up to its end, answering every decision at random."""

from __future__ import annotations

import random
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate, islice

from ..compiler import ir
from ..compiler.program import LOST, WON
from .decisions import Answer, Decision, RefusedError, StoppedError, UndecidedError
from .explore import give
from .machine import Machine
from .picks import MOST_OPTIONS
from .run import Context, Run, Session
from .staging import open_game

STEPS_PER_GAME = 2_000_000
_TAKE_THE_GAME = ir.Batch((), (ir.Act("game", ()),), "%game")


@dataclass(frozen=True)
class Playout:
    """`stopped` says why the game did not reach an ending. `unsettled` are the points met that the rules leave open.

    `stuck` are the turns on which someone had to act and could not.
    """

    run: Run
    winners: tuple[str, ...]
    losers: tuple[str, ...]
    stopped: str | None
    unsettled: tuple[str, ...]
    stuck: tuple[str, ...]


def _at_random(decision: Decision, dice: random.Random) -> Answer:
    size = dice.randint(decision.least, decision.most)
    indices = range(len(decision.options))
    if decision.weights:
        totals = [*accumulate(decision.weights)]
        return tuple(sorted(bisect_right(totals, dice.randrange(totals[-1])) for _ in range(size)))
    limits = decision.limits or [1] * len(indices)
    return tuple(sorted(dice.sample(indices, min(size, sum(limits)), counts=limits)))


def _answer(run: Run, decision: Decision, dice: random.Random) -> Answer:
    answer = _at_random(decision, dice)
    if decision.kind != "choice" or not run.context.guard or run.viable(decision, answer):
        return answer
    others = [*islice(decision.answers(), MOST_OPTIONS)]
    dice.shuffle(others)
    return next((each for each in others if run.viable(decision, each)), answer)


def play(machine: Machine, seed: int, watch: Callable[[Run], None] | None = None) -> Playout:
    """`watch` is shown the run at each decision and at the end. The run's `trace` tells the whole game."""
    dice, run = random.Random(seed), Run(machine, Session(dict(machine.program.prefer), STEPS_PER_GAME))
    run.trace, run.step_limit = [], STEPS_PER_GAME
    unsettled: dict[str, None] = {}
    stopped = None if "game" in machine.program.routines else "the game has no 'period game'"
    try:
        open_game(run)
        if not stopped:
            run.push(machine.code(_TAKE_THE_GAME), {}, Context())
        while decision := run.drive():
            try:
                answer = _answer(run, decision, dice)
            except UndecidedError as undecided:
                decision, answer = undecided.decision, _at_random(undecided.decision, dice)
            if decision.kind not in ("choice", "chance"):
                unsettled[decision.what] = None
            if watch:
                watch(run)
            give(run, decision, answer)
    except (StoppedError, RefusedError) as error:
        stopped = f"{error.reason} ({error.span})"
    if watch:
        watch(run)
    winners, losers = (tuple(thing for thing, name in run.world.values if name == end) for end in (WON, LOST))
    stuck = tuple(step.text for step in run.trace if step.sort == "stuck")
    return Playout(run, winners, losers, stopped, tuple(unsettled), stuck)
