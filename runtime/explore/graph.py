"""Explore every way that a run can go. Equal states are merged, so the result is a graph of decisions.

A vertex is a state with a decision to make, or an end. An edge is an answer, with its probability if chance gives it.
"""

from __future__ import annotations

import gc
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, reduce
from itertools import islice
from operator import or_
from typing import Any

from .. import engine
from ..engine import Answer, Counts, Decision, Observer, State, StoppedError
from ..engine.decisions import MOST_OPTIONS, UndecidedError
from ..engine.records import TraceStep
from ..engine.wording import sentence
from .records import follow
from .scripts import narrow
from .stepping import Reached, Tracer, give, next_open

STATES, _LARGE = 250_000, 100
# A decision that keeps coming round is followed this often, and then further only while that is cheap.
LAPS, MOST_LAPS, STATES_PAST_LAPS = 32, 200, 4000
# What is done at the end of each run, and may itself call for a decision.
Closing = Callable[[State], None]
Following = tuple[Decision, Sequence[Answer]]


@dataclass(eq=False, slots=True)
class Vertex:
    """An end has no decision. It has the `marks` of the ruling's checks, and `stopped` if it fell short."""

    parent: tuple[Vertex, Answer] | None
    decision: Decision | None = None
    edges: list[tuple[Answer, Fraction | None, Vertex]] = field(default_factory=list)
    marks: tuple[Any, ...] = ()
    state: Hashable = None
    stopped: StoppedError | None = None


@dataclass(eq=False, slots=True)
class _Halt:
    """A state with the ruling's counts set aside: at a decision, at an end, or else back at the ruling's own line.

    `onward` is where each answer leads, with the counts there, or with None if they are still the same.
    """

    state: State
    following: Following | None
    end: Vertex | None = None
    onward: list[tuple[_Halt, Counts | None]] = field(default_factory=list)
    vertices: dict[Counts, Vertex] = field(default_factory=dict)


def _closed(state: State, closing: Closing | None) -> tuple[Decision, None] | None:
    try:
        return closing(state) if closing else None
    except UndecidedError as undecided:
        return undecided.decision, None


def advance(
    state: State, observer: Observer | None = None, closing: Closing | None = None, reached: Reached | None = None
) -> Following | None:
    """Run to the next decision that the ruling's own answers leave open, or as far as it can go."""
    while True:
        script = state.script
        is_blind = script is not None and script.moves is not None
        following, reached = next_open(state, observer, is_blind, reached), None
        following = following or (None if state.floor else _closed(state, closing))
        if following is None:
            return None
        decision, answers = following
        if (script := state.script) and script.moves is not None:
            follow(state, script, decision, answers, observer)
            continue
        if state.context.given and decision.kind in ("order", "tie", "choice", "chance"):
            state.session.unsettled_start = True
        if len(answers := answers or [*islice(decision.answers(), MOST_OPTIONS + 1)]) > MOST_OPTIONS:
            raise StoppedError("budget", f"{decision.what} can go more than {MOST_OPTIONS:,} ways", decision.span)
        if script:
            state.script, answers = narrow(script, decision, answers, state.session)
        if len(answers) > 1:
            return decision, answers
        give(state, decision, answers[0], observer)


@contextmanager
def _uncollected() -> Iterator[None]:
    """Nearly all that outlives a step is kept, so collecting would only walk the growing graph again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class Graph:
    def __init__(self, start: State, merge: bool = True, states: int = STATES, closing: Closing | None = None) -> None:
        self.start = start
        self.vertices: list[Vertex] = []
        # Ends for which this is equal are not told apart in a trace.
        self.looks: Callable[[Vertex], Hashable] = id
        self._merge, self._states, self._closing = merge, states, closing
        self._halts: dict[Hashable, _Halt] = {}
        self._tables: dict[Hashable, Hashable] = {}
        self._met: dict[Hashable, tuple[_Halt, Counts | None]] = {}
        self._known_chances: dict[Hashable, list[Fraction]] = {}
        self._open: deque[tuple[Vertex, _Halt, Counts, dict[Any, int]]] = deque()
        with _uncollected():
            self.root = self._arrive(*self._run(start.copy()), None, {})
            self._expand()
            self._halts, self._met = {}, {}

    @property
    def ends(self) -> list[Vertex]:
        return [vertex for vertex in self.vertices if vertex.decision is None]

    def _run(self, state: State, reached: Reached | None = None) -> tuple[_Halt, Any]:
        """The laps of a ruling's loop differ only in its count. With that set aside, each is run once for them all."""
        stopped = None
        try:
            following = advance(state, None, self._closing, reached)
        except StoppedError as error:
            following, stopped = None, error.with_traceback(None)
        if stopped or not (following or state.floor):
            # Most ends differ in one table only, and share the others.
            tables = state.visible()
            end = Vertex(None, None, [], state.marks, tuple(map(self._tables.setdefault, tables, tables)), stopped)
            key = end.marks, end.state, stopped and stopped.reason
            halt = _Halt(self.start, None, end)
            return self._halts.setdefault(key, halt) if self._merge else halt, ()
        if not self._merge:
            return _Halt(state, following), ()
        counts = None if state.floor else engine.set_counts_aside(state)
        return self._halts.setdefault(state.key(), _Halt(state, following)), counts

    def _arrive(
        self, halt: _Halt, counts: Counts, parent: tuple[Vertex, Answer] | None, laps: dict[Any, int]
    ) -> Vertex:
        if vertex := halt.vertices.get(counts):
            return vertex
        if vertex := halt.end:
            vertex.parent = parent
            self.vertices.append(vertex)
        elif halt.following:
            site = (decision := halt.following[0]).span
            self.vertices.append(vertex := Vertex(parent, decision))
            self._open.append((vertex, halt, counts, {**laps, site: laps.get(site, 0) + 1}))
        else:
            vertex = self._arrive(*self._run(engine.with_counts(halt.state, counts)), parent, laps)
        halt.vertices[counts] = vertex
        return vertex

    def _expand(self) -> None:
        deep: deque[tuple[Vertex, _Halt, Counts, dict[Any, int]]] = deque()
        spare = STATES_PAST_LAPS
        while self._open or deep:
            is_deep = not self._open
            vertex, halt, counts, laps = item = deep.popleft() if is_deep else self._open.popleft()
            assert halt.following
            state, (decision, answers) = halt.state, halt.following
            if not is_deep and max(laps.values()) > LAPS:
                deep.append(item)
                continue
            spare -= is_deep
            if len(self.vertices) > self._states or state.session.steps_left < 0:
                self._cut(
                    vertex, state, StoppedError("budget", "there are too many ways for this to go to try them all")
                )
            elif is_deep and (spare < 0 or max(laps.values()) > MOST_LAPS):
                self._cut(
                    vertex, state, StoppedError("depth", f"{decision.what} can come round without end", decision.span)
                )
            else:
                weights = self._chances(decision, answers) if decision.kind == "chance" else [None] * len(answers)
                taken = [] if halt.onward else [*map(decision.taken, answers)]
                for at, answer in enumerate(answers):
                    if taken:
                        twin = state if at == len(answers) - 1 and not counts else state.copy()
                        engine.take(twin, decision, taken[at])
                        halt.onward.append(self._follow(twin))
                    onward, its = halt.onward[at]
                    target = self._arrive(onward, counts if its is None else its, (vertex, answer), laps)
                    vertex.edges.append((answer, weights[at], target))

    def _follow(self, state: State) -> tuple[_Halt, Counts | None]:
        """Runs often meet again as soon as the clause that asked is over. In a large graph it pays to look."""
        if not self._merge or len(self.vertices) < _LARGE:
            return self._run(state)
        reached = engine.finish_clause(state)
        if reached is not engine.PAUSED:
            return self._run(state, reached)
        if (found := self._met.get(key := state.key())) is None:
            found = self._met[key] = self._run(state)
        return found

    def _chances(self, decision: Decision, answers: Sequence[Answer]) -> Sequence[Fraction | None]:
        key = tuple(decision.weights or decision.limits), bool(decision.weights), tuple(answers)
        if key not in self._known_chances:
            self._known_chances[key] = decision.chances(answers)
        return self._known_chances[key]

    @staticmethod
    def _cut(vertex: Vertex, state: State, why: StoppedError) -> None:
        vertex.decision, vertex.marks, vertex.stopped, vertex.state = None, state.marks, why, state.visible()

    @cached_property
    def _reach(self) -> dict[Vertex, int]:
        """The ends that each vertex can lead to, as bits."""
        bits: dict[Hashable, int] = {}
        reach = dict.fromkeys(self.vertices, 0)
        reach |= {end: 1 << bits.setdefault(self.looks(end), len(bits)) for end in self.ends}
        for group in acyclic_order(self) or [[vertex] for vertex in self.vertices[::-1] * 3]:
            reach[group[0]] |= reduce(or_, (reach[target] for _, _, target in group[0].edges), 0)
        return reach

    def _is_idle(self, vertex: Vertex) -> bool:
        """An order or an open point that leads to the same ends whichever way it goes is not worth telling."""
        decision = vertex.decision
        if decision is None or not (decision.kind == "order" or decision.point):
            return False
        return len({self._reach[target] for _, _, target in vertex.edges}) == 1

    def replay(self, end: Vertex, tracer: Tracer) -> State:
        """Run again along the path to an end, this time with a trace."""
        state, path, vertex = self.start.copy(), list[tuple[Vertex, Answer]](), end
        while vertex.parent:
            path.append(vertex.parent)
            vertex = vertex.parent[0]
        budget, state.session.steps_left = state.session.steps_left, max(state.session.steps_left, 10**7)
        state.session.listings = state.session.listings or {}
        try:
            for vertex, answer in reversed(path):
                following = advance(state, tracer)
                assert following
                give(state, following[0], answer, None if self._is_idle(vertex) else tracer)
            advance(state, tracer)
        except StoppedError:
            pass
        state.session.steps_left = budget
        stopped = end.stopped
        if stopped and not (tracer.steps and tracer.steps[-1].sort == "refusal" and stopped.status == "illegal"):
            tracer.told(state, TraceStep(sentence(f"the run stops here: {stopped.reason}"), stopped.span, "stop"))
        return state


def acyclic_order(graph: Graph) -> list[list[Vertex]] | None:
    """The ends, and then each vertex after all that it leads to, if there is no cycle."""
    waiting = {vertex: len(vertex.edges) for vertex in graph.vertices}
    parents: dict[Vertex, list[Vertex]] = {vertex: [] for vertex in graph.vertices}
    for vertex in graph.vertices:
        for _, _, target in vertex.edges:
            parents[target].append(vertex)
    order = graph.ends
    for vertex in order:
        for parent in parents[vertex]:
            waiting[parent] -= 1
            if not waiting[parent]:
                order.append(parent)
    return [[vertex] for vertex in order] if len(order) == len(graph.vertices) else None
