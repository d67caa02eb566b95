"""Run a situation in every way, and pick out each open point that changes how it ends."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

from ...compiler.checks.for_each import EACH
from ...compiler.core.points import Point
from ...compiler.core.primitives import IN_PLAY
from ...compiler.model import ir
from ...compiler.model.abilities import Ability
from ...compiler.model.program import GAME_ID, THE_GAME, Block
from ...dsl.diagnostics import NOWHERE, Span
from .. import engine
from ..engine import Session
from ..engine.decisions import Answer, Decision, StoppedError
from ..engine.state import State
from ..explore.graph import Graph, Vertex, acyclic_order, advance
from ..rulings.invariants import broken, tests
from ..rulings.situations import Situation
from .facts import facts_of, modified_values, said
from .probing import Probing, Reading

STATES, STEPS, _DECISIONS, _FEW_DECISIONS = 150, 4000, 30, 3
BREACH = "broken-invariant"
_COST_OF_A_STATE = 8
# How a situation ends: for each thing that could be said of it, a sentence, or None for "as declared".
Ending = frozenset[tuple[tuple[str, ...], str]]
# How the runs through a vertex can end. None is a run that stopped short.
Endings = frozenset[Ending | None]
# Ways to settle a point, each with facts that can then hold.
Sides = tuple[tuple[str, tuple[str, ...]], ...]


@dataclass(frozen=True)
class Evidence:
    """`key` tells one fault from another.

    Settling it by the side that is `kept` rules the other side's facts out. `hidden` facts are not on the table.
    """

    code: str
    key: Hashable
    abilities: tuple[Ability, ...] = ()
    span: Span = NOWHERE
    what: str = ""
    sides: Sides = ()
    point: Point | None = None
    kept: int | None = None
    hidden: bool = False
    # For a loop: it never repeats exactly.
    grows: bool = False

    @property
    def quality(self) -> int:
        """From 0, for a witness with nothing to show, to 3."""
        if not self.sides or self.code in (BREACH, "target-forbidden"):
            return 3
        return any(facts for _, facts in self.sides) * (1 + (self.kept is not None) + (not self.hidden))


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
    readings: Sequence[Reading] = ()
    endings: list[Ending] = field(default_factory=list)


def _are_copies(one: Any, other: Any, situation: Situation) -> bool:
    """Of two parties to an order: whether they are one text, twice over in the same hands."""
    (_, bearer, effect, giver), (_, its_bearer, its_effect, its_giver) = one[1], other[1]
    if one[0] is not other[0] or (bearer, effect, giver) == (its_bearer, its_effect, its_giver):
        return False
    places = [situation.places.get(each[0]) if each else None for each in (bearer, its_bearer)]
    return bool(bearer == its_bearer or (places[0] == places[1] and (places[0] or bearer[0] not in situation.things)))


def _open_points(decision: Decision, situation: Situation) -> list[Evidence]:
    """What the rules leave unsettled in a decision. An order has one for each pair, but copies have no code."""
    fact: Any = decision.fact or ("",)
    if decision.kind == "order" and decision.parties:
        return [
            Evidence("order-conflict", ("order-conflict", frozenset((one[0], other[0]))), (one[0], other[0]))
            if not _are_copies(one, other, situation)
            else Evidence("", None)
            for one, other in combinations(decision.parties, 2)
        ]
    if decision.point:
        return [Evidence("open-point", ("open-point", decision.point), span=decision.span, point=decision.point)]
    if fact[0] == "override":
        return [Evidence("permission-conflict", ("permission-conflict", frozenset(fact[1:])), fact[1:])]
    if fact[0] == "reading":
        return [Evidence("contradiction", ("contradiction", fact[1]), span=decision.span)]
    code = {"tie": "target-tie", "order": EACH}.get(decision.kind, "unstated-rounding" * (fact[0] == "rounding"))
    return [Evidence(code, (code, decision.span), span=decision.span, what=decision.what)] if code else []


def _stop_points(stop: StoppedError | None) -> list[Evidence]:
    if stop and stop.status == "loop" and stop.culprits:
        abilities = tuple(sorted(stop.culprits, key=lambda each: each.text.span))
        return [Evidence("trigger-loop", ("trigger-loop", frozenset(abilities)), abilities)]
    if stop and stop.status == "empty":
        return [Evidence("target-empty", ("target-empty", stop.span), span=stop.span, what=stop.reason)]
    return []


class _Branch(NamedTuple):
    """One answer to a decision: how things can end from there, and `overall` if it were always the answer."""

    name: str
    endings: Endings
    overall: Endings


def _worth(evidence: Evidence) -> int:
    return evidence.quality if evidence.sides else -1


def _in_order(endings: Endings) -> list[dict[tuple[str, ...], str]]:
    return [dict(each) for each in sorted(sorted(each) for each in endings if each is not None)]


def _rules_out(settled: Decision, kept: Answer, decision: Decision, answer: Answer) -> bool:
    return (
        decision is settled and answer != kept
        if settled.fact is None
        else decision.fact == settled.fact and answer != kept
    )


def _jumps_ahead(later: Any, earlier: Any, decision: Decision, answer: Answer) -> bool:
    """Whether the answer has one text go while another, which is to go before it, is still waiting."""
    parties = decision.parties or ()
    at = slice(1 if later[0] is not earlier[0] else None)
    return bool(parties) and parties[answer[0]][at] == later[at] and any(each[at] == earlier[at] for each in parties)


class Observer:
    """One way through a situation is cheap. Every way is tried only if that one meets a point that is wanted."""

    def __init__(self, machine: Probing, situation: Situation, steps: int = STEPS, reads_all: bool = False) -> None:
        """With `reads_all`, even the first way through ends by reading each value that standing text changes."""
        self.machine, self.situation, self._steps, self._reads_all = machine, situation, steps, reads_all
        self.session = Session(machine.program.prefer | dict(situation.prefer), steps, one_value=True, blocked=set())
        self.readings = machine.listen(self.session)
        self._is_exploring = False
        self._confirmed: set[Hashable] = set()
        self._breaches: set[Block] = set()
        self.start: State | None = None
        with suppress(StoppedError):
            self.start = machine.staged(situation, self.session)
            self.start.step_limit = STEPS // 2

    def _mark(self, run: State) -> None:
        breaches = {(("#breach", each.name), "") for each in broken(run)}
        self._breaches |= {self.machine.program.definitions[topic[1]].block for topic, _ in breaches}
        if self._is_exploring:
            run.marks = (frozenset(facts_of(run, self.situation).items()) | breaches,)
        elif self._reads_all:
            modified_values(run, (THE_GAME, *self.situation.things))

    def _blocked(self) -> list[Evidence]:
        stopped = sorted(self.session.blocked or (), key=lambda each: (each[0], each[1].text.span))
        return [Evidence("target-forbidden", ("target-forbidden", span), (ban,), span) for span, ban in stopped]

    def _seen(self, stops: Sequence[StoppedError], states: int) -> Observation:
        cost = (self._steps - self.session.steps_left) * 2 // 3 + _COST_OF_A_STATE * states
        is_legal = not self.session.unsettled_start and not any(s.status in ("situation", "illegal") for s in stops)
        is_legal &= self.start is not None
        seen = Observation([], set(), frozenset(self.session.fired), cost, is_legal, readings=self.readings)
        seen.is_clear = all(each.status in ("empty", "loop") for each in stops)
        return seen

    def observe(self, is_wanted: Callable[[Evidence], bool]) -> Observation:
        """The first way through takes all that is offered."""
        if self.start is None:
            return self._seen([], 0)
        run, paused, stop, met, decisions = self.start.copy(), self.start, None, list[Evidence](), 0
        try:
            while (
                decisions < _DECISIONS
                and not any(map(is_wanted, met))
                and (following := advance(run, None, self._mark))
            ):
                paused, decisions = paused if decisions else run.copy(), decisions + 1
                (decision, answers), is_most = following, following[0].kind == "chance" or not following[0].least
                met += _open_points(decision, self.situation)
                engine.answer(run, decision, answers[-1 if is_most else 0])
        except StoppedError as stopped:
            stop = stopped
        met += [*_stop_points(stop), *self._blocked(), *(Evidence(BREACH, (BREACH, x)) for x in self._breaches)]
        glance = self._seen([stop] if stop else [], 1 + decisions)
        glance.met, glance.is_explored = {each.key for each in met}, not decisions
        glance.runs_on = glance.is_legal and bool(stop and stop.status == "budget" and not decisions)
        is_small = 0 < decisions <= _FEW_DECISIONS and is_wanted(Evidence("", None)) and not stop
        if not glance.is_legal or not (is_small or any(map(is_wanted, met))):
            return glance
        seen = self.explore(paused)
        seen.cost += glance.cost
        return seen

    def explore(self, start: State | None = None, states: int = STATES) -> Observation:
        if (start := start or self.start) is None:
            return self._seen([], 0)
        self._is_exploring, self.session.steps_left = True, self._steps
        self.graph = graph = Graph(start, states=states, closing=self._mark)
        ends = graph.ends
        seen = self._seen([end.stopped for end in ends if end.stopped], len(graph.vertices) + 2 * len(ends))
        seen.endings = [*dict.fromkeys(end.marks[0] for end in ends if end.marks)]
        seen.is_explored, seen.is_cut_off = True, self.session.steps_left < 0
        if not seen.is_legal:
            return seen
        # States may differ in ways that no ruling can speak of.
        seen.is_clear &= len({end.marks for end in ends}) == len({end.state for end in ends})
        seen.evidence += [each for end in ends for each in _stop_points(end.stopped)]
        for end in [end for end in ends if end.marks][:1]:
            seen.evidence += [self._spared(each, end.marks[0]) for each in self._blocked()]
        seen.evidence += [each for ending in seen.endings for each in self._broken(ending)]
        seen.met.update(each.key for each in seen.evidence)
        self._all = self._endings()
        for vertex in graph.vertices:
            for evidence in self._points(vertex) if vertex.decision else ():
                seen.met.add(evidence.key)
                if evidence.sides and evidence.key not in self._confirmed:
                    self._confirmed.update([evidence.key] * (evidence.quality == 3))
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
        return replace(blocked, sides=(("", self._about(keys, ending)[:3] or ("The game is not over.",)),))

    def _about(self, cells: set[str], ending: Ending) -> tuple[str, ...]:
        attributes, things = self.machine.program.attributes, {THE_GAME: GAME_ID, **self.situation.things}
        topics = [
            (x, key) for key in sorted(cells & attributes.keys()) for x in things if things[x] in attributes[key].slots
        ]
        return tuple(filter(None, (self._say(dict(ending), topic) for topic in topics)))

    def _broken(self, ending: Ending) -> Iterator[Evidence]:
        """With the facts that the invariant reads."""
        for definition, test in tests(self.machine).items():
            if (("#breach", definition.name), "") in ending:
                cells = {each.key for each in self.machine.footprints.of_node(test, consequences=False)}
                is_placed = any(each.startswith("#zone") or each == IN_PLAY for each in cells)
                places = (fact for topic, fact in sorted(ending) if is_placed and {"#place", "#count"} & {*topic})
                if facts := (*self._about(cells, ending), *places):
                    yield Evidence(BREACH, (BREACH, definition.block), span=definition.block.span, sides=(("", facts),))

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
        points = _open_points(decision, self.situation)
        if len(self._all[vertex] - {None}) < 2 and decision.kind != "tie":
            yield from points
        elif decision.kind == "order" and decision.parties:
            for point, seats in zip(points, combinations(range(len(decision.parties)), 2), strict=True):
                yield point if not point.code or point.key in self._confirmed else self._orders(point, vertex, *seats)
        elif points and points[0].key not in self._confirmed:
            branches = [
                _Branch(
                    decision.options[answer[0]], self._all[target], self._settled(partial(_rules_out, decision, answer))
                )
                for answer, _, target in vertex.edges[:8]
            ]
            shown = max(
                (self._sides(points[0], *pair) for pair in combinations(branches, 2)), key=_worth, default=points[0]
            )
            if decision.kind == "tie" and not shown.sides and self._cuts_short(vertex):
                shown = replace(shown, sides=tuple((each.name, ()) for each in branches[:2]))
            # A tie that is left to the players can still go either way, so its witness says where the run stops.
            yield replace(shown, kept=0) if decision.kind in ("tie", "order") else shown

    def _settled(self, rules_out: Callable[[Decision, Answer], bool]) -> Endings:
        """How the whole run can end once some answers are ruled out."""
        reached = {self.graph.root: None}
        for vertex in (pending := [self.graph.root]):
            for answer, _, target in vertex.edges if vertex.decision else ():
                if target not in reached and not (vertex.decision and rules_out(vertex.decision, answer)):
                    reached[target] = None
                    pending.append(target)
        return frozenset(each.marks[0] for each in reached if each.marks and not each.decision)

    def _cuts_short(self, vertex: Vertex) -> bool:
        """Whether a tie leads to different states, though some other fault then stops every run."""
        ends = [target for _, _, target in vertex.edges]
        is_cut = all(end.stopped and end.stopped.status in ("loop", "gap") for end in ends)
        return is_cut and len({end.state for end in ends}) > 1

    def _orders(self, point: Evidence, vertex: Vertex, one: int, other: int) -> Evidence:
        """Two conflict if running them back to back one way round can end as the other way round cannot."""
        decision = vertex.decision
        assert decision and decision.parties
        parties = tuple(decision.parties)

        def sides(waiting: tuple[Any, ...] | None) -> Evidence:
            ends = (
                _Branch(
                    decision.options[at],
                    self._with_next(vertex.edges[at][2], parties[then], parties[at], waiting),
                    self._settled(partial(_jumps_ahead, parties[then], parties[at])),
                )
                for at, then in ((one, other), (other, one))
            )
            return self._sides(point, *ends)

        # One of them may bring in a further replacement, which can then come between them.
        shown = sides(None)
        return shown if shown.sides or not isinstance(parties[one][0].text, ir.Replacement) else sides(parties)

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

    def _sides(self, point: Evidence, first: _Branch, second: _Branch) -> Evidence:
        """Facts that one way of settling it can bring about and the other cannot, and what the other gives instead."""
        found = [point]
        for at, (one, other) in enumerate(((first, second), (second, first))):
            for rivals in (
                () if None in other.endings else dict.fromkeys((other.overall | other.endings, other.endings))
            ):
                for ending in _in_order(one.endings - rivals)[:4]:
                    if other.endings and (topics := self._telling(ending, _in_order(rivals))):
                        # If it can be, the other side's are also facts that this side rules out.
                        shown = _in_order(other.endings - one.overall or other.endings)[0]
                        told = [
                            tuple(filter(None, (self._say(each, topic) for topic in topics)))
                            for each in (ending, shown)
                        ]
                        sides = (one.name, told[0]), (other.name, told[1])
                        kept = 1 - at if other.overall <= rivals else None
                        hidden = all(topic[-1] in self.machine.internal for topic in topics)
                        found.append(replace(point, sides=sides[:: -1 if at else 1], kept=kept, hidden=hidden))
                        break
        # Where either will do, the text that is written first is the one to keep.
        earlier = int(len(point.abilities) == 2 and point.abilities[1].text.span < point.abilities[0].text.span)
        return max(found, key=lambda each: (_worth(each), each.kept == earlier))

    def _say(self, ending: dict[tuple[str, ...], str], topic: tuple[str, ...]) -> str | None:
        return said(self.machine.program, self.situation, ending, topic)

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
            seen = [topic for topic in topics if differing[topic] and topic[-1] not in self.machine.internal]
            best = max(seen or topics, key=lambda topic: (len(differing[topic]), topic in ending), default=None)
            if best is None or not differing[best]:
                return []
            chosen.append(best)
            rivals = [each for each in rivals if each not in differing[best]]
        return chosen
