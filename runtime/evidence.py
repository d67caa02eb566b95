"""Run a situation in every way, and pick out each open point that changes how it ends."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from ..compiler.abilities import Ability
from ..compiler.program import LOST, OVER, THE_GAME, WON, Block, Program
from ..dsl.diagnostics import NOWHERE, Span
from ..dsl.words import add_s
from .attributes import read, slot_of
from .decisions import Answer, Decision, StoppedError, UndecidedError
from .explore import Graph, Vertex
from .machine import Machine
from .odds import acyclic_order
from .run import Frame, Run
from .situations import Situation, title, value_fact
from .staging import stage
from .state import GONE

STATES, STEPS = 150, 4000
# How a situation ends: for each thing that could be said of it, a sentence, or None for "as declared".
Ending = frozenset[tuple[tuple[str, ...], str]]


@dataclass(frozen=True)
class Evidence:
    """`key` tells one fault from another. Each of `sides` is one way to settle it, with the facts that can hold."""

    code: str
    key: Hashable
    abilities: tuple[Ability, ...] = ()
    span: Span = NOWHERE
    what: str = ""
    sides: tuple[tuple[str, tuple[str, ...]], ...] = ()


@dataclass
class Observation:
    """`met` are the keys of the open points that were reached, whether or not they mattered."""

    evidence: list[Evidence]
    met: set[Hashable]
    fired: set[Block]
    steps: int
    is_legal: bool = True
    is_complete: bool = True


def _facts(run: Run, situation: Situation) -> dict[tuple[str, ...], str]:
    """What a ruling could say about the state, by topic."""
    world, program, named = run.world, run.machine.program, {THE_GAME, *situation.things}
    facts: dict[tuple[str, ...], str] = {}
    for (thing, name), value in world.values.items():
        if thing not in named:
            continue
        if name in (WON, LOST):
            verb = "win" if name == WON else "lose"
            facts[thing, name] = f"The players {verb}." if thing == THE_GAME else f"{thing} {verb}s."
        elif name == OVER:
            facts[thing, name] = "The game is over."
        elif not isinstance(value, tuple) or named.issuperset(value) or value[0] in world.squares:
            facts[thing, name] = value_fact(program, thing, name, value)
    for name in (topic[1] for topic in run.machine.index if topic[0] == "modifier"):
        for thing in (each for each in named if slot_of(run, each, name)):
            try:
                facts[thing, name] = value_fact(program, thing, name, read(run, thing, name))
            except UndecidedError as undecided:
                if undecided.decision.kind != "unknown":
                    raise
            except StoppedError:
                continue
    made: dict[tuple[str, str], int] = {}
    for thing, kind in world.types.items():
        place = world.where.get(thing)
        if thing in named and place:
            facts[thing, "#place"] = f"{thing} is removed." if place == GONE else f"{thing} is in {place}."
        elif thing not in world.squares and place != GONE and (not place or place.holder in named):
            made[kind, f" in {place}" if place else ""] = made.get((kind, f" in {place}" if place else ""), 0) + 1
    for (kind, where), number in made.items():
        if kind in program.things and any(each in world.unnamed for each, its in world.types.items() if its == kind):
            facts["#count", kind, where] = f"The number of {add_s(title(program, kind))}{where} is {number}."
    return facts


def _absent(program: Program, situation: Situation, topic: tuple[str, ...]) -> str | None:
    """The sentence for a topic that an ending says nothing of, if there is a sure one."""
    if topic[0] == "#count":
        return f"There is no {title(program, topic[1])}{topic[2]}."
    thing, name = topic
    if name in (WON, LOST):
        verb = "win" if name == WON else "lose"
        return f"The players do not {verb}." if thing == THE_GAME else f"{thing} does not {verb}."
    if name not in program.attributes:
        return "The game is not over." if name == OVER else None
    attribute = program.attributes[name]
    base = attribute.slots[situation.things.get(thing, "#game")].base
    start = (
        getattr(base, "value", None)
        if base
        else ()
        if attribute.sort == "link"
        else 0
        if attribute.sort == "status"
        else None
    )
    return None if start is None or name == "#square" else value_fact(program, thing, name, start)


class Observer:
    def __init__(self, machine: Machine, situation: Situation) -> None:
        self.machine, self.situation = machine, situation
        run = stage(situation.ruling(), machine)
        run.session.steps_left, run.step_limit, run.session.blocked = STEPS, STEPS // 2, set()
        run.session.one_value = True
        run.stack[0].code.steps.append(self._mark)
        assert run.stack[0].code.flow is not None
        run.stack[0].code.flow.append((frozenset(), frozenset(), []))
        grids = [zone.grid for zones in machine.program.zones.values() for zone in zones if zone.grid]
        self.size = len(situation.things) + sum(grid.rows * grid.columns for grid in grids)
        self.graph, self.session = Graph(run, states=STATES), run.session
        self._confirmed: set[Hashable] = set()
        self._forced: dict[Any, dict[Vertex, frozenset[Ending | None]]] = {}

    def _mark(self, run: Run, frame: Frame) -> None:
        run.marks = (frozenset(_facts(run, self.situation).items()),)

    def observe(self) -> Observation:
        graph, stops = self.graph, [end.stopped for end in self.graph.ends if end.stopped]
        seen = Observation(
            [], set(), set(self.session.fired), STEPS - self.session.steps_left + 40 + 5 * len(graph.vertices)
        )
        # A step costs more where there is more standing text, and where there are more things.
        seen.steps *= 1 + len(self.machine.abilities) // 60 + self.size // 100
        seen.is_complete = all(stop.status in ("situation", "illegal") for stop in stops)
        if self.session.unsettled_start or any(stop.status in ("situation", "illegal") for stop in stops):
            seen.is_legal = False
            return seen
        for stop in stops:
            if stop.status == "loop" and stop.culprits:
                abilities = tuple(sorted(stop.culprits, key=lambda each: each.text.span))
                seen.evidence.append(Evidence("trigger-loop", ("trigger-loop", frozenset(abilities)), abilities))
            elif stop.status == "empty":
                seen.evidence.append(
                    Evidence("target-empty", ("target-empty", stop.span), span=stop.span, what=stop.reason)
                )
        finished = [end for end in graph.ends if end.marks]
        for span, ban in self.session.blocked or () if finished else ():
            facts = tuple(text for _, text in sorted(finished[0].marks[0]))
            seen.evidence.append(
                Evidence("target-forbidden", ("target-forbidden", span), (ban,), span, sides=(("", facts),))
            )
        self._order = acyclic_order(graph)
        self._all = self._endings(lambda vertex, answer: True)
        for vertex in graph.vertices:
            for evidence in self._points(vertex) if vertex.decision else ():
                seen.met.add(evidence.key)
                if evidence.sides and all(each.key != evidence.key for each in seen.evidence):
                    seen.evidence.append(evidence)
        return seen

    def _endings(self, allowed: Callable[[Vertex, Answer], bool]) -> dict[Vertex, frozenset[Ending | None]]:
        """For each vertex, how the runs through it can end. None is a run that stopped short."""
        endings: dict[Vertex, frozenset[Ending | None]] = {}
        order = [group[0] for group in self._order] if self._order else self.graph.vertices[::-1] * 3
        for vertex in order:
            below = (endings.get(target, frozenset()) for answer, _, target in vertex.edges if allowed(vertex, answer))
            endings[vertex] = (
                frozenset[Ending | None]().union(*below) if vertex.decision else frozenset(vertex.marks or (None,))
            )
        return endings

    def _points(self, vertex: Vertex) -> Iterator[Evidence]:
        decision = vertex.decision
        assert decision
        fact: Any = decision.fact or ("",)
        if decision.kind == "order" and decision.parties:
            yield from self._orders(vertex, decision)
            return
        if decision.kind == "tie":
            evidence = Evidence("target-tie", ("target-tie", decision.span), span=decision.span)
        elif fact[0] == "reading":
            evidence = Evidence("contradiction", ("contradiction", fact[1]), span=decision.span)
        elif fact[0] == "rounding":
            evidence = Evidence("unstated-rounding", ("unstated-rounding", decision.span), span=decision.span)
        elif fact[0] == "override":
            evidence = Evidence("permission-conflict", ("permission-conflict", frozenset(fact[1:])), fact[1:])
        else:
            return
        branches = [(decision.options[answer[0]], self._all[target]) for answer, _, target in vertex.edges[:8]]
        sides = next(filter(None, (self._sides(*pair) for pair in combinations(branches, 2))), ())
        if decision.kind == "tie" and not sides and self._cuts_short(vertex):
            sides = tuple((name, ()) for name, _ in branches[:2])
        yield Evidence(evidence.code, evidence.key, evidence.abilities, evidence.span, decision.what, sides)

    def _cuts_short(self, vertex: Vertex) -> bool:
        """Whether a tie leads to different states, though some other fault then stops every run."""
        ends = [target for _, _, target in vertex.edges]
        is_cut = all(end.stopped and end.stopped.status in ("loop", "gap") for end in ends)
        return is_cut and len({end.state for end in ends}) > 1

    def _orders(self, vertex: Vertex, decision: Decision) -> Iterator[Evidence]:
        """Two conflict if running them back to back one way round can end as the other way round cannot."""
        assert decision.parties
        for (one, first), (other, second) in combinations(enumerate(decision.parties), 2):
            pair = first[0], second[0]
            key = "order-conflict", frozenset(pair)
            branches = ((one, second), (other, first)) if key not in self._confirmed else ()
            ends = [(decision.options[at], self._with_next(then)[vertex.edges[at][2]]) for at, then in branches]
            if sides := self._sides(*ends) if ends else ():
                self._confirmed.add(key)
            yield Evidence("order-conflict", key, pair, sides=sides)

    def _with_next(self, party: Any) -> dict[Vertex, frozenset[Ending | None]]:
        """The endings if this goes as soon as it can."""

        def allowed(vertex: Vertex, answer: Answer) -> bool:
            parties = vertex.decision.parties if vertex.decision else None
            return not parties or party not in parties or parties[answer[0]] == party

        if party not in self._forced:
            self._forced[party] = self._endings(allowed)
        return self._forced[party]

    def _sides(self, *branches: tuple[str, frozenset[Ending | None]]) -> tuple[tuple[str, tuple[str, ...]], ...]:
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
        return ending.get(topic) or _absent(self.machine.program, self.situation, topic)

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


def observe(machine: Machine, situation: Situation) -> Observation:
    return Observer(machine, situation).observe()
