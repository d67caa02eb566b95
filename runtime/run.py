"""One run of a game: a state, and an explicit stack of frames that can be copied at any decision.

Every step makes all its decisions before it changes anything, so that it can simply be run again with the answers.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ..compiler.program import Block
from ..dsl.diagnostics import Span
from .decisions import Answer, Decision, PaidError, RefusedError, StoppedError, UndecidedError
from .state import LAST_KNOWN, Env, Event, Items, Period, World

if TYPE_CHECKING:
    from .machine import Machine

_T = TypeVar("_T")
Instruction = Callable[["Run", "Frame"], None]

# What is held back after a clause: nothing, triggers, or "as soon as" rules as well.
FREE, TRIGGERS_WAIT, ALL_WAIT = 0, 1, 2
STEPS_PER_RUN = 100_000
_DEEPEST_STACK = 4000
_NESTED_TRIALS = 25


@dataclass(eq=False)
class Code:
    """Steps, with the names that each reads and sets and where it may go. `exit` is where cutting short leads."""

    steps: list[Instruction] = field(default_factory=list)
    flow: list[tuple[frozenset[str], frozenset[str], list[int]]] | None = None
    exit: int | None = None
    period: str | None = None

    @cached_property
    def live(self) -> list[frozenset[str]] | None:
        """For each step, the names whose values can still matter."""
        if self.flow is None:
            return None
        live = [frozenset([LAST_KNOWN])] * (len(self.steps) + 1)
        changed = True
        while changed:
            changed = False
            for at, (reads, sets, following) in reversed([*enumerate(self.flow)]):
                needed = reads | (frozenset([LAST_KNOWN]).union(*(live[each] for each in following)) - sets)
                changed, live[at] = changed or needed != live[at], needed
        return live


class Context(NamedTuple):
    """What a frame passes on to the events that it causes."""

    source: Items = ()
    owner: Items = ()
    hold: int = FREE
    # Where this is within the clause that is being committed, for telling which trigger is newest.
    path: tuple[float, ...] = ()
    # `strict`: falling short is a refusal. `guard`: the payment that choices must leave possible.
    strict: bool = False
    guard: tuple[int, int] | None = None
    paying: str = ""
    # The tag that names the event or action whose body this is.
    cause: frozenset[str] = frozenset()
    applied: frozenset[Hashable] = frozenset()
    # The triggers whose consequence this is.
    chain: frozenset[Hashable] = frozenset()
    # The frame and index of the event being replaced, and the frame and name that collect events.
    replacing: tuple[int, int] | None = None
    collector: tuple[int, str] | None = None
    # In a ruling: an illegal action is the ruling's fault, and a situation settles without ending the game.
    insist: bool = False
    given: bool = False


class Frame:
    __slots__ = ("code", "context", "env", "outer", "pc")

    def __init__(self, code: Code, env: Env, context: Context, pc: int = 0, outer: tuple[Context, ...] = ()) -> None:
        self.code, self.env, self.context, self.pc = code, env, context, pc
        # The contexts to go back to as each payment is made.
        self.outer = outer

    def live_values(self, pc: int) -> Iterable[tuple[str, Any]]:
        live = self.code.live
        return self.env.items() if live is None else [(name, self.env[name]) for name in live[pc] if name in self.env]


class TraceStep(NamedTuple):
    text: str
    span: Span
    sort: str = ""


@dataclass
class Session:
    """What all the runs of one question share."""

    prefer: dict[str, str]
    steps_left: int
    fired: dict[Block, None] = field(default_factory=dict)
    consulted: dict[Block, None] = field(default_factory=dict)
    # For a witness: whether the situation was open or already over, and which text a "can't" has stopped.
    # The search tries each unknown at one value only; the witness that it finds is then run at them all.
    one_value: bool = False
    unsettled_start: bool = False
    blocked: set[tuple[Span, Any]] | None = None
    # Whether `rolling: 4, 5` is two dice and not two totals, and whether a script could have been read so.
    by_die: bool = False
    could_be_by_die: bool = False
    # Whether to skip orders and options that cannot matter, and whether that must leave the odds as they are too.
    prune: bool = True
    keeps_odds: bool = False
    # How many orders to pass over after a record's last line, and whether it then stands at another.
    orders_after: int = 0
    is_at_order: bool = False


class Pilot:
    """Steers one run as it goes, and is told what happens in it. This one leaves every decision to be asked."""

    def answer(self, run: Run, decision: Decision) -> Answer | None:
        """An answer on the spot saves running the step again."""
        return None

    def wants_to_act(self, run: Run, subject: Items, span: Span) -> bool | None:
        """Whether someone takes an action that they may decline. After a yes, `move` gives a legal one."""
        return None

    def move(self, run: Run, subject: Items, span: Span) -> Event | None:
        """A legal action, which saves listing them all."""
        return None

    def shuffled(self, things: Items) -> Items | None:
        """An order at once saves settling it card by card."""
        return None

    def acted(self, run: Run, action: Event) -> None:
        pass

    def used(self, run: Run, thing: Items, user: Items, way: str) -> None:
        """A thing's text is "resolved", or one of its abilities is "triggered"."""

    def started(self, run: Run, period: Period) -> None:
        pass

    def stuck(self, run: Run, why: str, span: Span) -> None:
        """Someone had to act and could not."""


class Run:
    def __init__(self, machine: Machine, session: Session) -> None:
        self.machine, self.session = machine, session
        self.world = World()
        self.stack: list[Frame] = []
        self.steps, self.step_limit = 0, STEPS_PER_RUN
        # The answers that the current step has had, and how many of them it has used this time round.
        self.answers: tuple[Answer, ...] = ()
        self.used = 0
        # A ruling's script, and what its checks have found so far.
        self.script: Any = None
        self.marks: tuple[Any, ...] = ()
        self.pilot: Pilot | None = None
        # Does a batch from memory, if it can: see recall.py.
        self.recall: Callable[[Run, Frame, list[Event]], bool] | None = None
        # Kept only when a run is played back: its steps, and the state before anything was done.
        self.trace: list[TraceStep] | None = None
        self.before: World | None = None
        # Shown the run at each step of its trace.
        self.onlooker: Callable[[Run], None] | None = None
        # In a trial run: the payment that it is to make, and how many trials it is within.
        self.goal: tuple[int, int] | None = None
        self.trials = 0
        # What may have changed since the "as soon as" rules were last read: see waking.py.
        self.dirty: int = True
        self.reset_scratch()

    def reset_scratch(self) -> None:
        # Within a step: dice already rolled, things already taken, things told apart, values being worked out,
        # and values as they were at the past event that is being read.
        self.rolled: dict[Span, Any] | None = None
        self.claimed: set[str] | None = None
        self.singled: set[str] = set()
        # A tie within a description is settled once, and not for each thing that is tested.
        self.ties: dict[tuple[int, Items], Items] = {}
        self.busy: set[Hashable] = set()
        self.then: dict[tuple[str, str], Any] = {}
        # Whose action is being weighed, before it has a frame of its own.
        self.asking: Items = ()
        # Between decisions: the trigger that may be looping, and what has been read since it last fired.
        self.suspect: Any = None
        self.reads: set[Hashable] | None = None

    def copy(self) -> Run:
        twin = Run.__new__(Run)
        twin.__dict__.update(self.__dict__)
        twin.world = self.world.copy()
        twin.stack = [Frame(each.code, each.env.copy(), each.context, each.pc, each.outer) for each in self.stack]
        twin.trace = twin.pilot = None
        twin.reset_scratch()
        return twin

    def key(self) -> Hashable:
        frames = [
            (each.code, each.pc, each.context, each.outer, frozenset(each.live_values(each.pc))) for each in self.stack
        ]
        return self.world.key(), tuple(frames), self.answers, self.script, self.marks

    @property
    def context(self) -> Context:
        return self.stack[-1].context

    def push(self, code: Code, env: Env, context: Context) -> None:
        if len(self.stack) > _DEEPEST_STACK:
            raise StoppedError("budget", "the step budget ran out, with effects still leading to further effects")
        if code.steps:
            self.stack.append(Frame(code, env, context))

    def say(self, text: Callable[[], str], span: Span, sort: str = "") -> None:
        if self.trace is not None:
            self.trace.append(TraceStep(text(), span, sort))
            if self.onlooker:
                self.onlooker(self)

    def fire(self, block: Block | None) -> None:
        if block is not None:
            self.session.consulted[block] = None
            if self.goal is None:
                self.session.fired[block] = None

    def drive(self) -> Decision | None:
        """Run until the stack is empty, or a decision is met."""
        stack, session = self.stack, self.session
        while stack:
            frame = stack[-1]
            pc = frame.pc
            if pc >= len(frame.code.steps):
                stack.pop()
                continue
            self.steps += 1
            session.steps_left -= 1
            if self.steps > self.step_limit or session.steps_left < 0:
                raise StoppedError("budget", "the step budget ran out before the run came to an end")
            frame.pc, self.used = pc + 1, 0
            try:
                frame.code.steps[pc](self, frame)
            except UndecidedError as undecided:
                frame.pc = pc
                self.reset_scratch()
                return undecided.decision
            if self.answers or self.singled or self.ties:
                self.answers, self.singled, self.ties = (), set(), {}
        return None

    def decide(self, decision: Decision) -> Answer:
        if (only := decision.only_answer()) is not None:
            return only
        if self.used < len(self.answers):
            self.used += 1
            return self.answers[self.used - 1]
        answer = self.answer_now(decision)
        self.answers += (answer,)
        self.used += 1
        return answer

    def answer_now(self, decision: Decision) -> Answer:
        """The pilot's answer. Without one, the step is given up, and is run again once there is an answer."""
        if self.pilot is None or (answer := self.pilot.answer(self, decision)) is None:
            raise UndecidedError(decision)
        # A chain that has met a decision may have a way out, so it is no loop.
        self.suspect = self.reads = None
        return answer

    def assume(self, decision: Decision) -> int:
        """The index of the option that this run takes to be so, from the first time that it matters."""
        if len(decision.options) == 1:
            return 0
        if decision.fact not in self.world.facts:
            if decision.kind == "unknown" and self.session.one_value:
                return len(decision.options) // 2
            raise UndecidedError(decision)
        return self.world.facts[decision.fact]

    def answer(self, decision: Decision, answer: Answer) -> None:
        if decision.fact is not None:
            self.world.facts[decision.fact] = answer[0]
        elif decision.keep:
            decision.keep(self.world, answer)
        else:
            self.answers += (answer,)

    def whichever(self, compute: Callable[[], _T]) -> _T:
        """A value that may come out the same whatever an unknown is, in which case there is no need to branch."""
        used = self.used
        try:
            return compute()
        except UndecidedError as undecided:
            return self.despite(undecided, used, compute)

    def despite(self, undecided: UndecidedError, used: int, compute: Callable[[], _T]) -> _T:
        """The rest of `whichever`, for a caller that has made the first try itself, with so many answers `used`."""
        decision = undecided.decision
        if decision.kind != "unknown" or decision.fact is None or self.used != used:
            raise undecided
        results: list[_T] = []
        pilot, self.pilot = self.pilot, None
        try:
            for index in range(len(decision.options)):
                self.world.facts[decision.fact] = index
                self.session.steps_left -= 1
                results.append(self.whichever(compute))
                if results[-1] != results[0] or self.used != used or self.session.steps_left < 0:
                    raise undecided
        except (UndecidedError, StoppedError):
            raise undecided from None
        finally:
            del self.world.facts[decision.fact]
            self.pilot = pilot
        return results[0]

    def trial(self, code: Code, env: Env, context: Context, hopeful: bool = True) -> RefusedError | None:
        """Why the payment that this code opens cannot be made, or None if there is a way to make it."""
        if self.trials >= _NESTED_TRIALS:
            raise StoppedError("budget", "whether something is possible depends, in the end, on whether it is possible")
        twin = self.copy()
        twin.answers, twin.script, twin.trials = (), None, self.trials + 1
        twin.stack.append(Frame(code, env, context._replace(guard=None, insist=False)))
        twin.goal = len(twin.stack), 1
        return self._search(twin, hopeful)

    def viable(self, decision: Decision, answer: Answer) -> bool:
        """Whether the payment under way can still be made after this answer."""
        twin = self.copy()
        twin.script, twin.goal = None, self.context.guard
        twin.answer(decision, answer)
        return self._search(twin, hopeful=True) is None

    def _search(self, start: Run, hopeful: bool) -> RefusedError | None:
        """A gap on the way is a way through if `hopeful`, since the real run will then report it."""
        refusal: RefusedError | None = None
        stopped: StoppedError | None = None
        pending = [iter([start])]
        while pending:
            if (twin := next(pending[-1], None)) is None:
                pending.pop()
                continue
            try:
                decision = twin.drive()
            except PaidError:
                return None
            except RefusedError as error:
                refusal = refusal or error
                continue
            except StoppedError as error:
                if error.status == "budget":
                    raise
                if hopeful:
                    return None
                stopped = error
                continue
            if decision is None:
                return None
            if decision.fact is not None or (decision.applies and decision.applies(self.world)):
                raise UndecidedError(decision)
            pending.append(_forks(twin, decision))
        if stopped:
            raise stopped
        return refusal


def _forks(run: Run, decision: Decision) -> Iterator[Run]:
    for answer in decision.answers():
        twin = run.copy()
        twin.answer(decision, answer)
        yield twin


def open_payment(run: Run, frame: Frame, **changes: Any) -> None:
    frame.outer += (frame.context,)
    frame.context = frame.context._replace(guard=frame.context.guard or (len(run.stack), len(frame.outer)), **changes)


def close_payment(run: Run, frame: Frame) -> None:
    if run.goal == (len(run.stack), len(frame.outer)):
        raise PaidError
    frame.context, frame.outer = frame.outer[-1], frame.outer[:-1]


def refuse(run: Run, reason: str, span: Span) -> RefusedError:
    paying = run.context.paying
    return RefusedError(f"the cost '{paying}' cannot be paid: {reason}" if paying else reason, span)
