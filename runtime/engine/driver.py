"""Run steps until a decision, give the answer, and try a payment out on a copy.

A step returns nothing to go on, True when it has changed the stack or jumped back, or else what ends the drive.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ...compiler.core.book import WATCHES
from .decisions import Decision, Items, PaidError, RefusedError, StoppedError, UndecidedError
from .records import ALL_WAIT, Context, Env
from .rules import Code, Step
from .state import NO_ANSWERS, PAUSED, Done, Frame, State

_NESTED_TRIALS = 25
_SPENT = "the step budget ran out before the run came to an end"
_STEPS_BETWEEN_COUNTS, _STEPS_PER_LAP = 100, 4


def drive(state: State, floor: int = 0) -> Decision | Done:
    """It pauses when no more than `floor` frames are left."""
    stack, steps_taken = state.stack, 0
    try:
        while True:
            frame = stack[-1]
            if frame.key is not None:
                frame = stack[-1] = frame.copy()
            start = frame.pc
            found: bool | Decision | Done = frame.code.runs[start](state, frame)
            steps_taken += frame.pc - start if frame.pc > start else _STEPS_PER_LAP
            if found is not True:
                return found  # type: ignore[return-value]
            state.answers = NO_ANSWERS
            if floor and len(stack) <= floor:
                return PAUSED
            if steps_taken > _STEPS_BETWEEN_COUNTS:
                state.steps += steps_taken
                state.session.steps_left -= steps_taken
                steps_taken = 0
                if state.steps > state.step_limit or state.session.steps_left < 0:
                    raise StoppedError("budget", _SPENT)
    except UndecidedError as undecided:
        frame.pc -= 1
        return undecided.decision
    finally:
        state.steps += steps_taken
        state.session.steps_left -= steps_taken


def stages(*steps: Step) -> Code:
    """Code whose steps are written out by hand."""

    def run(state: State, frame: Frame) -> Any:
        while True:
            pc = frame.pc = frame.pc + 1
            try:
                if found := steps[pc - 1](state, frame):
                    return found
            except UndecidedError:
                frame.pc = pc
                raise
            state.answers = NO_ANSWERS

    return Code([run] * len(steps))


def leave(state: State, frame: Frame) -> bool:
    """The last step of all code."""
    state.stack.pop()
    return True


def take(state: State, decision: Decision, items: Items) -> None:
    # A chain that has met a decision may have a way out, so it is no loop.
    state.suspect = None
    if state.knowledge:
        state.knowledge.decided(state, decision, items)
        items = (decision.sealed._replace(items=items),) if decision.sealed else items
    if decision.var is not None:
        frame = state.frame()
        frame.env[decision.var] = items
        frame.pc += 1
        state.answers = NO_ANSWERS
    elif decision.fact is not None:
        state.facts = {**state.facts, decision.fact: decision.pool.index(items[0])}
    elif decision.keep:
        decision.keep(state, items)
    else:
        state.answers = {**state.answers, decision.site: items}


def unwind(state: State) -> bool:
    """Nothing more of what is under way happens. A ruling goes on with its next line."""
    if state.goal:
        raise PaidError
    del state.stack[2:]
    root = state.frame(1)
    root.pc = next((each for each in root.code.exits if each >= root.pc), len(root.code.runs) - 1)
    root.context, root.outer = Context(), ()
    state.pending, state.moment, state.answers = (), None, NO_ANSWERS
    state.forget(*(key for key in state.memory if key[0] == "gathered"))
    return True


def cut_short(state: State, period: str) -> bool:
    """Every frame up to the period's own goes to its exit. Events under way and triggers due still finish."""
    for at in range(len(state.stack) - 1, 0, -1):
        if (code := state.stack[at].code).flow is not None:
            frame = state.frame(at)
            frame.pc = max(frame.pc, code.exits[0] if code.exits else len(code.runs) - 1)
            frame.context, frame.outer = (*frame.outer, frame.context)[0], ()
        if code.period == period:
            break
    return True


def trial(state: State, code: Code, env: Env, context: Context, hopeful: bool) -> RefusedError | None:
    """Why the payment that this code opens cannot be made, or None if there is a way to make it."""
    if state.trials >= _NESTED_TRIALS:
        raise StoppedError("budget", "whether something is possible depends, in the end, on whether it is possible")
    if state.session.steps_left < 0:
        raise StoppedError("budget", _SPENT)
    if WATCHES in state.busy:
        # While "as soon as" rules are being read, none applies, even to what is only tried.
        context = context._replace(hold=ALL_WAIT)
    twin = state.apart()
    twin.stack.append(Frame(code, env, context))
    twin.goal, twin.trials = (2, 1), state.trials + 1
    twin.answers, twin.fired = NO_ANSWERS, state.session.consulted
    state.refusal = _search(state, twin, hopeful)
    return state.refusal


def is_viable(state: State, decision: Decision, items: Items) -> bool:
    """Whether the payment under way can still be made after this answer."""
    twin = state.copy()
    twin.goal, twin.fired = state.context.guard, state.session.consulted
    take(twin, decision, items)
    return _search(state, twin, hopeful=True) is None


def _search(state: State, twin: State | None, hopeful: bool) -> RefusedError | None:
    """A gap on the way is a way through if `hopeful`, since the real run will then report it."""
    refusal: RefusedError | None = None
    stopped: StoppedError | None = None
    pending: list[Iterator[State]] = []
    while twin is not None:
        try:
            if not isinstance(decision := drive(twin), Decision):
                return None
            decision = listed(decision)
        except PaidError:
            return None
        except RefusedError as error:
            # Its traceback would hold this frame, and so the whole trial, until the next collection.
            refusal = refusal or error.with_traceback(None)
        except StoppedError as error:
            if error.status == "budget":
                raise
            if hopeful:
                return None
            stopped = error
        else:
            if decision.fact is not None or (decision.applies and not state.is_past and decision.applies(state)):
                raise UndecidedError(decision)
            pending.append(_forks(twin, decision))
        twin = None
        while pending and (twin := next(pending[-1], None)) is None:
            pending.pop()
    if stopped:
        raise stopped
    return refusal


def listed(decision: Decision) -> Decision:
    """It, or else what must be settled before its options can be listed."""
    try:
        decision.pool  # noqa: B018
    except UndecidedError as undecided:
        return undecided.decision
    return decision


def _forks(state: State, decision: Decision) -> Iterator[State]:
    only = decision.only_answer()
    for answer in decision.answers() if only is None else (only,):
        if state.session.steps_left < 0:
            raise StoppedError("budget", _SPENT)
        twin = state.copy()
        take(twin, decision, decision.taken(answer))
        yield twin
