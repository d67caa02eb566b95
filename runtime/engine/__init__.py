"""The interpreter. It runs core until it meets a decision, and whoever drives it answers.

    state = start(machine, session, steps)
    while isinstance(decision := advance(state), Decision):
        answer(state, decision, ...)

Nothing outside this folder touches a frame.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from random import Random
from typing import Any

from ...compiler.core import nodes as c
from ...compiler.core.book import WHOLE_GAME
from ...compiler.lowering.book import Lowering
from ...compiler.model.program import Block, Program, Step
from .dealing import redeal
from .decisions import Answer, Decision, RefusedError, StoppedError
from .driver import drive, is_viable, listed, take, unwind
from .expressions import function, inline
from .guessing import blindly, guess, may_peek
from .knowledge import first_knowledge
from .records import Context, Env
from .rules import Code, Rules, Value
from .sight import viewer_of
from .source import Source
from .state import NO_ANSWERS, PAUSED, Done, Observer, Session, State
from .statements import Assembler
from .veiling import veil
from .writes import STEPS_PER_GAME, open_game
from .zones import deal

__all__ = [
    "PAUSED",
    "Answer",
    "Counts",
    "Decision",
    "Done",
    "Machine",
    "Observer",
    "Session",
    "State",
    "StoppedError",
    "abandon",
    "advance",
    "answer",
    "blindly",
    "deal",
    "evaluate",
    "finish_clause",
    "guess",
    "is_viable",
    "listed",
    "may_peek",
    "sample",
    "set_counts_aside",
    "start",
    "stopped_by",
    "take",
    "view",
    "with_counts",
]
Counts = tuple[tuple[str, int], ...]


class Machine(Rules):
    """`extra` is a ruling's own text, if that can stand or look back."""

    def __init__(self, program: Program, extra: Iterable[tuple[Block, Any]] = ()) -> None:
        super().__init__(Lowering(program, extra))

    def source(self) -> Source:
        return Source(self)

    def inline(self, source: Source, node: c.Expr) -> str | None:
        return inline(source, node)

    def function(self, node: c.Expr) -> Value:
        return function(self, node)

    def assemble(self, node: c.Statement) -> Code:
        return Assembler(self, node).code


def start(machine: Rules, session: Session, lines: Sequence[Step] | None = None) -> State:
    """About to run a ruling's lines, or else to take `period game`. Raises StoppedError if it cannot do that."""
    state = State(machine, session)
    state.knowledge = first_knowledge(machine, lines)
    if lines is not None:
        state.push(machine.assemble(machine.book.ruling(lines)), {}, Context())
        return state
    open_game(state)
    if "game" not in machine.program.routines:
        raise StoppedError("gap", "the game has no 'period game'")
    state.step_limit = STEPS_PER_GAME
    state.push(machine.codes[WHOLE_GAME], {}, Context())
    return state


def advance(state: State, observer: Observer | None = None) -> Decision | Done | StoppedError:
    state.observer, state.is_told = observer, observer is not None and observer.wants_words
    try:
        return PAUSED if state.floor and len(state.stack) <= state.floor else drive(state, state.floor)
    except (StoppedError, RefusedError, RecursionError) as error:
        return stopped_by(state, error)


def finish_clause(state: State) -> Decision | Done | StoppedError:
    """Go on only until what the present step sets going is over, and then give PAUSED."""
    try:
        return drive(state, len(state.stack))
    except (StoppedError, RefusedError, RecursionError) as error:
        return stopped_by(state, error)


def set_counts_aside(state: State) -> Counts:
    """Take out the numbers that a ruling's line holds while it waits for what it has set going, if there are any.

    Nothing reads them until that line goes on, so the state will pause there, and `with_counts` gives them back.
    """
    if len(state.stack) < 3 or (line := state.stack[1]).context.guard or not line.code.live:
        return ()
    counts = tuple([(name, x) for name in line.code.live[line.pc] if type(x := line.env.get(name)) is int])
    if counts:
        state.frame(1).env.update((name, 0) for name, _ in counts)
        state.floor = 2
    return counts


def with_counts(state: State, counts: Counts) -> State:
    twin = state.copy()
    twin.frame(1).env.update(counts)
    twin.floor = 0
    return twin


def stopped_by(state: State, error: StoppedError | RefusedError | RecursionError) -> StoppedError:
    if isinstance(error, RecursionError):
        return StoppedError("budget", "a value depends on too long a chain of others")
    if isinstance(error, StoppedError):
        return error.with_traceback(None)
    if state.context.insist:
        return StoppedError("illegal", error.reason, error.span)
    return StoppedError("gap", f"{error.reason}, and the rules do not say what then", error.span)


def answer(state: State, decision: Decision, given: Answer) -> None:
    """By the indices of its options. `take` answers with items of its pool, which need not be sorted into options."""
    take(state, decision, decision.taken(given))


def abandon(state: State) -> None:
    """Give up what is under way, and go on with the ruling's next line."""
    unwind(state)


def evaluate(state: State, expression: c.Expr, names: Env | None = None) -> Any:
    """Raises UndecidedError if a decision must come first."""
    return state.rules.values[expression](state, names or {})


def view(state: State, player: str | None = None) -> State:
    """A copy to be read without bearing on the run. With no `player` it is the whole table, with nothing under way.

    A player's view keeps what is under way, and holds only what that player knows. Only its samples can be run.
    """
    twin = state.apart() if player is None else state.copy()
    twin.session = state.session.aside()
    twin.fired = twin.session.fired
    if player is None:
        twin.answers = NO_ANSWERS
    elif state.knowledge or state.rules.secrecy.hides:
        veil(twin, viewer_of(state, (player,)))
    return twin


def sample(view: State, luck: Random) -> State:
    """A game that looks the same as the view, in which `luck` has settled all that the view leaves open.

    Advancing it asks the viewer's decision again, and the items of the real decision's pool answer that one too.
    It shares the view's session.
    """
    twin = view.copy()
    if view.knowledge and view.knowledge.plan:
        redeal(twin, luck)
    deal(twin, luck)
    return twin
