"""Explore every way that a run can go. Equal states are merged, so the result is a graph of decisions.

A vertex is a state with a decision to make, or an end. An edge is an answer, with its probability if chance gives it.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice
from typing import Any

from .decisions import Answer, Decision, RefusedError, StoppedError, UndecidedError
from .narration import decision_text, sentence
from .picks import MOST_OPTIONS
from .recall import Memory
from .run import Run
from .scripts import narrow

STATES, STATES_BEFORE_RECALL = 250_000, 200
# A decision that keeps coming round is followed this often, and then further only while that is cheap.
LAPS, MOST_LAPS, STATES_PAST_LAPS = 32, 200, 4000


@dataclass(eq=False, slots=True)
class Vertex:
    """An end has no decision. It has the `marks` of the ruling's checks, and `stopped` if it fell short."""

    parent: tuple[Vertex, Answer] | None
    decision: Decision | None = None
    edges: list[tuple[Answer, Fraction | None, Vertex]] = field(default_factory=list)
    marks: tuple[Any, ...] = ()
    state: Hashable = None
    stopped: StoppedError | None = None

    def path(self) -> list[Answer]:
        answers, vertex = [], self
        while vertex.parent:
            vertex, answer = vertex.parent
            answers.append(answer)
        return answers[::-1]


def _allowed(run: Run, decision: Decision) -> Sequence[Answer]:
    answers = [*islice(decision.answers(), MOST_OPTIONS + 1)]
    if len(answers) > MOST_OPTIONS:
        raise StoppedError("budget", f"{decision.what} can go more than {MOST_OPTIONS:,} ways", decision.span)
    if decision.kind == "choice" and run.context.guard:
        return [answer for answer in answers if run.viable(decision, answer)] or answers
    return answers


def give(run: Run, decision: Decision, answer: Answer) -> None:
    span = decision.parties[answer[0]][0].text.span if decision.parties else decision.span
    run.say(lambda: decision_text(run, decision, answer), span, decision.kind)
    run.answer(decision, answer)


def advance(run: Run) -> tuple[Decision, Sequence[Answer]] | None:
    """Run to the next decision that is really open, or to the end."""
    while True:
        try:
            decision = run.drive()
        except RefusedError as error:
            if run.context.insist:
                raise StoppedError("illegal", error.reason, error.span) from None
            raise StoppedError("gap", f"{error.reason}, and the rules do not say what then", error.span) from None
        except RecursionError:
            raise StoppedError("budget", "a value depends on too long a chain of others") from None
        if decision is None:
            return None
        if run.context.given and decision.kind in ("order", "tie", "choice", "chance"):
            run.session.unsettled_start = True
        try:
            answers = _allowed(run, decision)
        except UndecidedError as undecided:
            decision, answers = undecided.decision, [*undecided.decision.answers()]
        if len(answers) == 1:
            run.answer(decision, answers[0])
            continue
        if run.script:
            run.script, answers = narrow(run.script, decision, answers, run.session)
        if len(answers) > 1:
            return decision, answers
        give(run, decision, answers[0])


class Graph:
    def __init__(self, start: Run, merge: bool = True, states: int = STATES) -> None:
        self.start = start
        # What is bought is kept by the action under way, so such a clause cannot be run apart from the stack.
        buys = start.machine.once("buys", lambda: any(part.cost for part in start.machine.parts.values()))
        self._memory = Memory() if merge and not buys else None
        self.vertices: list[Vertex] = []
        self._merge, self._states = merge, states
        self._seen: dict[Hashable, Vertex] = {}
        self._known_chances: dict[Hashable, list[Fraction]] = {}
        self._open: deque[tuple[Vertex, Run, Sequence[Answer], dict[Any, int]]] = deque()
        self.root = self._arrive(start.copy(), None, {})
        self._expand()
        self._seen, self._memory = {}, None

    @property
    def ends(self) -> list[Vertex]:
        return [vertex for vertex in self.vertices if vertex.decision is None]

    def _arrive(self, run: Run, parent: tuple[Vertex, Answer] | None, laps: dict[Any, int]) -> Vertex:
        vertex, following = Vertex(parent), None
        run.recall = self._memory if len(self.vertices) >= STATES_BEFORE_RECALL else None
        try:
            following = advance(run)
        except StoppedError as stopped:
            vertex.stopped = stopped.with_traceback(None)
        if following:
            vertex.decision = following[0]
            key: Hashable = (run.key(), following[0].what) if self._merge else None
        else:
            vertex.marks, vertex.state = run.marks, run.world.visible()
            key = vertex.marks, vertex.state, vertex.stopped and vertex.stopped.reason
        if self._merge and (known := self._seen.setdefault(key, vertex)) is not vertex:
            return known
        self.vertices.append(vertex)
        if following:
            site = following[0].span
            self._open.append((vertex, run, following[1], {**laps, site: laps.get(site, 0) + 1}))
        return vertex

    def _expand(self) -> None:
        deep: deque[tuple[Vertex, Run, Sequence[Answer], dict[Any, int]]] = deque()
        spare = STATES_PAST_LAPS
        while self._open or deep:
            is_deep = not self._open
            vertex, run, answers, laps = item = deep.popleft() if is_deep else self._open.popleft()
            decision = vertex.decision
            assert decision
            if not is_deep and max(laps.values()) > LAPS:
                deep.append(item)
                continue
            spare -= is_deep
            if len(self.vertices) > self._states or run.session.steps_left < 0:
                self._cut(vertex, run, StoppedError("budget", "there are too many ways for this to go to try them all"))
            elif is_deep and (spare < 0 or max(laps.values()) > MOST_LAPS):
                self._cut(
                    vertex, run, StoppedError("depth", f"{decision.what} can come round without end", decision.span)
                )
            else:
                weights = self._chances(decision, answers) if decision.kind == "chance" else [None] * len(answers)
                for at, answer in enumerate(answers):
                    twin = run if at == len(answers) - 1 else run.copy()
                    twin.answer(decision, answer)
                    vertex.edges.append((answer, weights[at], self._arrive(twin, (vertex, answer), laps)))

    def _chances(self, decision: Decision, answers: Sequence[Answer]) -> Sequence[Fraction | None]:
        key = tuple(decision.weights or ()), tuple(decision.limits or ()), len(decision.options), tuple(answers)
        if key not in self._known_chances:
            chances = [decision.probability(answer) for answer in answers]
            total = sum(chances)
            self._known_chances[key] = [each / total for each in chances]
        return self._known_chances[key]

    @staticmethod
    def _cut(vertex: Vertex, run: Run, why: StoppedError) -> None:
        vertex.decision, vertex.marks, vertex.stopped, vertex.state = None, run.marks, why, run.world.visible()

    def replay(self, end: Vertex) -> Run:
        """Run again along the path to an end, this time with a trace."""
        run = self.start.copy()
        run.trace, budget = [], run.session.steps_left
        run.session.steps_left = max(budget, 10**7)
        try:
            for answer in end.path():
                following = advance(run)
                assert following
                give(run, following[0], answer)
            advance(run)
        except StoppedError:
            pass
        run.session.steps_left = budget
        if (stopped := end.stopped) and not (
            run.trace and run.trace[-1].sort == "refusal" and stopped.status == "illegal"
        ):
            run.say(lambda: sentence(f"the run stops here: {stopped.reason}"), stopped.span, "stop")
        return run
