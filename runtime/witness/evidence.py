"""Run a situation in every way, and pick out each open point that changes how it ends."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from random import Random
from typing import Any

from ...compiler.core.points import Point
from ...compiler.model import ir
from ...compiler.model.abilities import Ability
from ...compiler.model.program import THE_GAME, Block
from ...dsl.diagnostics import NOWHERE, Span
from .. import engine
from ..engine import Machine
from ..engine.decisions import Decision, StoppedError
from ..engine.state import State
from ..explore.graph import Graph, Vertex, acyclic_order, advance
from ..rulings.situations import Situation
from ..rulings.staging import stage
from .facts import default_fact, facts_of, modified_values

STATES, STEPS, _DECISIONS = 150, 4000, 30
_COST_OF_A_STATE = 8
# How a situation ends: for each thing that could be said of it, a sentence, or None for "as declared".
Ending = frozenset[tuple[tuple[str, ...], str]]
# How the runs through a vertex can end. None is a run that stopped short.
Endings = frozenset[Ending | None]
# Ways to settle a point, each with facts that can then hold.
Sides = tuple[tuple[str, tuple[str, ...]], ...]


@dataclass(frozen=True)
class Evidence:
    """`key` tells one fault from another."""

    code: str
    key: Hashable
    abilities: tuple[Ability, ...] = ()
    span: Span = NOWHERE
    what: str = ""
    sides: Sides = ()
    point: Point | None = None


@dataclass
class Observation:
    """`met` are the keys of the open points that were reached, whether or not they mattered.

    It `is_explored` if the situation was run in every way, and `is_clear` if the evidence then leaves nothing out.
    """

    evidence: list[Evidence]
    met: set[Hashable]
    fired: frozenset[Block]
    cost: int
    is_legal: bool = True
    is_explored: bool = False
    is_clear: bool = True
    is_cut_off: bool = False
    # Whether its steps ran out with no decision on the way.
    runs_on: bool = False


def _open_points(decision: Decision) -> list[Evidence]:
    """What the rules leave unsettled in a decision."""
    fact: Any = decision.fact or ("",)
    if decision.kind == "order" and decision.parties:
        pairs = combinations((party[0] for party in decision.parties), 2)
        return [Evidence("order-conflict", ("order-conflict", frozenset(pair)), pair) for pair in pairs]
    if decision.point:
        return [Evidence("open-point", ("open-point", decision.point), span=decision.span, point=decision.point)]
    if fact[0] == "override":
        return [Evidence("permission-conflict", ("permission-conflict", frozenset(fact[1:])), fact[1:])]
    if fact[0] == "reading":
        return [Evidence("contradiction", ("contradiction", fact[1]), span=decision.span)]
    code = "target-tie" if decision.kind == "tie" else "unstated-rounding" if fact[0] == "rounding" else None
    return [Evidence(code, (code, decision.span), span=decision.span, what=decision.what)] if code else []


def _stop_points(stop: StoppedError | None) -> list[Evidence]:
    if stop and stop.status == "loop" and stop.culprits:
        abilities = tuple(sorted(stop.culprits, key=lambda each: each.text.span))
        return [Evidence("trigger-loop", ("trigger-loop", frozenset(abilities)), abilities)]
    if stop and stop.status == "empty":
        return [Evidence("target-empty", ("target-empty", stop.span), span=stop.span, what=stop.reason)]
    return []


class Observer:
    """One way through a situation is cheap. Every way is tried only if that one meets a point that is wanted."""

    def __init__(self, machine: Machine, situation: Situation, steps: int = STEPS, reads_all: bool = False) -> None:
        """With `reads_all`, even the first way through ends by reading each value that standing text changes."""
        self.machine, self.situation, self._steps, self._reads_all = machine, situation, steps, reads_all
        self.start = stage(situation.ruling(), machine)
        self.session = session = self.start.session
        session.steps_left, self.start.step_limit, session.blocked, session.one_value = steps, STEPS // 2, set(), True
        self._is_exploring = False
        self._confirmed: set[Hashable] = set()

    def _mark(self, run: State) -> None:
        if self._is_exploring:
            run.marks = (frozenset(facts_of(run, self.situation).items()),)
        elif self._reads_all:
            modified_values(run, (THE_GAME, *self.situation.things))

    def _blocked(self) -> list[Evidence]:
        stopped = sorted(self.session.blocked or (), key=lambda each: (each[0], each[1].text.span))
        return [Evidence("target-forbidden", ("target-forbidden", span), (ban,), span) for span, ban in stopped]

    def _seen(self, stops: Sequence[StoppedError], states: int) -> Observation:
        cost = (self._steps - self.session.steps_left) * 2 // 3 + _COST_OF_A_STATE * states
        is_legal = not self.session.unsettled_start and not any(s.status in ("situation", "illegal") for s in stops)
        return Observation([], set(), frozenset(self.session.fired), cost, is_legal, is_clear=not (stops and is_legal))

    def observe(self, is_wanted: Callable[[Evidence], bool], dice: Random) -> Observation:
        run, paused, stop, met, decisions = self.start.copy(), self.start, None, list[Evidence](), 0
        try:
            while (
                decisions < _DECISIONS
                and not any(map(is_wanted, met))
                and (following := advance(run, None, self._mark))
            ):
                paused, decisions = paused if decisions else run.copy(), decisions + 1
                met += _open_points(following[0])
                engine.answer(run, following[0], dice.choice(following[1]))
        except StoppedError as stopped:
            stop = stopped
        met += [*_stop_points(stop), *self._blocked()]
        glance = self._seen([stop] if stop else [], 1 + decisions)
        glance.met, glance.is_explored = {each.key for each in met}, not (decisions or met)
        glance.runs_on = bool(stop and stop.status == "budget" and not decisions)
        if not glance.is_legal or not any(map(is_wanted, met)):
            return glance
        seen = self.explore(paused)
        seen.cost += glance.cost
        return seen

    def explore(self, start: State | None = None) -> Observation:
        self._is_exploring, self.session.steps_left = True, self._steps
        self.graph = graph = Graph(start or self.start, states=STATES, closing=self._mark)
        ends = graph.ends
        seen = self._seen([end.stopped for end in ends if end.stopped], len(graph.vertices) + 2 * len(ends))
        seen.is_explored, seen.is_cut_off = True, self.session.steps_left < 0
        if not seen.is_legal:
            return seen
        # States may differ in ways that no ruling can speak of.
        seen.is_clear &= len({end.marks for end in ends}) == len({end.state for end in ends})
        seen.evidence += [each for end in ends for each in _stop_points(end.stopped)]
        for end in [end for end in ends if end.marks][:1]:
            seen.evidence += [self._spared(each, end.marks[0]) for each in self._blocked()]
        seen.met.update(each.key for each in seen.evidence)
        self._all = self._endings()
        for vertex in graph.vertices:
            for evidence in self._points(vertex) if vertex.decision else ():
                seen.met.add(evidence.key)
                if evidence.sides and evidence.key not in self._confirmed:
                    self._confirmed.add(evidence.key)
                    seen.evidence.append(evidence)
        return seen

    def _spared(self, blocked: Evidence, ending: Ending) -> Evidence:
        """With the facts that the forbidden event would have changed."""
        routines = (self.machine.program.routines[name] for _, name in blocked.abilities[0].topics())
        keys = {
            key
            for each in routines
            for key in (each.topic, *(one.key for one in self.machine.footprints.of_routine(each, False)))
        }
        attributes, things = self.machine.program.attributes, self.situation.things
        topics = (
            (thing, key)
            for key in sorted(keys & attributes.keys())
            for thing in things
            if things[thing] in attributes[key].slots
        )
        facts = tuple(filter(None, (self._say(dict(ending), topic) for topic in topics)))
        return replace(blocked, sides=(("", facts[:3] or ("The game is not over.",)),))

    def _endings(self) -> dict[Vertex, Endings]:
        endings: dict[Vertex, Endings] = {}
        order = acyclic_order(self.graph)
        for vertex in [group[0] for group in order] if order else self.graph.vertices[::-1] * 3:
            below = (endings.get(target, frozenset()) for _, _, target in vertex.edges)
            endings[vertex] = (
                frozenset[Ending | None]().union(*below) if vertex.decision else frozenset(vertex.marks or (None,))
            )
        return endings

    def _points(self, vertex: Vertex) -> Iterator[Evidence]:
        decision = vertex.decision
        assert decision
        points = _open_points(decision)
        if len(self._all[vertex] - {None}) < 2 and decision.kind != "tie":
            yield from points
        elif decision.kind == "order" and decision.parties:
            for point, seats in zip(points, combinations(range(len(decision.parties)), 2), strict=True):
                yield point if point.key in self._confirmed else replace(point, sides=self._orders(vertex, *seats))
        elif points and points[0].key not in self._confirmed:
            branches = [(decision.options[answer[0]], self._all[target]) for answer, _, target in vertex.edges[:8]]
            sides = next(filter(None, (self._sides(*pair) for pair in combinations(branches, 2))), ())
            if decision.kind == "tie" and not sides and self._cuts_short(vertex):
                sides = tuple((name, ()) for name, _ in branches[:2])
            yield replace(points[0], sides=sides)

    def _cuts_short(self, vertex: Vertex) -> bool:
        """Whether a tie leads to different states, though some other fault then stops every run."""
        ends = [target for _, _, target in vertex.edges]
        is_cut = all(end.stopped and end.stopped.status in ("loop", "gap") for end in ends)
        return is_cut and len({end.state for end in ends}) > 1

    def _orders(self, vertex: Vertex, one: int, other: int) -> Sides:
        """Two conflict if running them back to back one way round can end as the other way round cannot."""
        decision = vertex.decision
        assert decision and decision.parties
        parties = tuple(decision.parties)

        def sides(waiting: tuple[Any, ...] | None) -> Sides:
            ends = (
                (decision.options[at], self._with_next(vertex.edges[at][2], parties[then], parties[at], waiting))
                for at, then in ((one, other), (other, one))
            )
            return self._sides(*ends)

        # One of them may bring in a further replacement, which can then come between them.
        return sides(None) or (sides(parties) if isinstance(parties[one][0].text, ir.Replacement) else ())

    def _with_next(self, start: Vertex, party: Any, gone: Any, waiting: tuple[Any, ...] | None) -> Endings:
        """The endings if `party` goes ahead of those that were `waiting` with it, or with None ahead of all."""
        found, reached = set[Ending | None](), {start}
        pending = [start]
        for vertex in pending:
            parties = (vertex.decision.parties or ()) if vertex.decision else None
            # If what has just gone is due again, this is a later occasion, whose order is another matter.
            if parties is None or gone in parties:
                found |= self._all[vertex]
                continue
            for answer, _, target in vertex.edges:
                first = parties[answer[0]] if party in parties else None
                if first == party:
                    found |= self._all[target]
                elif (first is None or (waiting is not None and first not in waiting)) and target not in reached:
                    reached.add(target)
                    pending.append(target)
        return frozenset(found)

    def _sides(self, *branches: tuple[str, Endings]) -> Sides:
        """Facts that one way of settling it can bring about and the other cannot, and what the other gives instead."""
        for (name, endings), (other_name, others) in (branches, branches[::-1]):
            if None in others or endings <= others:
                continue
            rivals = sorted((dict(each) for each in others if each is not None), key=lambda each: sorted(each.items()))
            for ending in sorted(
                (dict(each) for each in endings - others if each is not None), key=lambda each: sorted(each.items())
            ):
                if rivals and (topics := self._telling(ending, rivals)):
                    said = [tuple(self._say(each, topic) or "" for topic in topics) for each in (ending, rivals[0])]
                    sides = (name, said[0]), (other_name, tuple(filter(None, said[1])))
                    return sides if name == branches[0][0] else sides[::-1]
        return ()

    def _say(self, ending: dict[tuple[str, ...], str], topic: tuple[str, ...]) -> str | None:
        return ending.get(topic) or default_fact(self.machine.program, self.situation, topic)

    def _telling(
        self, ending: dict[tuple[str, ...], str], rivals: list[dict[tuple[str, ...], str]]
    ) -> list[tuple[str, ...]]:
        """A few topics that between them tell this ending from every rival."""
        topics = sorted(topic for topic in set(ending).union(*rivals) if self._say(ending, topic))
        chosen: list[tuple[str, ...]] = []
        while rivals:
            differing = {
                topic: [each for each in rivals if self._say(each, topic) not in (None, self._say(ending, topic))]
                for topic in topics
            }
            best = max(topics, key=lambda topic: (len(differing[topic]), topic in ending), default=None)
            if best is None or not differing[best]:
                return []
            chosen.append(best)
            rivals = [each for each in rivals if each not in differing[best]]
        return chosen
