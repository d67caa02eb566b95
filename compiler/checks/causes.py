"""What can set off what.

In `trigger_graph` a vertex is a trigger, replacement or "as soon as" rule. An edge from A to B says that what A does
can set B off, through the routine or attribute in the edge's `routine`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from .. import ir
from ..abilities import Ability, Topic, abilities_in, texts
from ..builtins import MOVE, builtin
from ..program import Definition, Kind, Program, Routine
from ..summary import Summaries
from ..trees import children, walk

if TYPE_CHECKING:
    import networkx

# A stretch of text that runs or is read as a whole. A kind stands for its cards' plain text.
Unit = Ability | Routine | Definition | Kind


def running_nodes(*roots: ir.Node | None) -> Iterator[ir.Node]:
    """The nodes of a text, leaving out the standing text that it only makes or grants."""
    pending = [root for root in roots if root is not None]
    while pending:
        yield (node := pending.pop())
        pending += [child for child in children(node) if not isinstance(child, ir.Standing | ir.Part)]


class Causes:
    def __init__(self, program: Program, abilities: Iterable[Ability] | None = None) -> None:
        self.program = program
        self.abilities = [*(abilities_in(program, texts(program)) if abilities is None else abilities)]
        self.index: dict[Topic, list[Ability]] = {}
        for ability in self.abilities:
            for topic in ability.topics():
                self.index.setdefault(topic, []).append(ability)
        self.summaries = Summaries(program, self.index)
        self._nodes: dict[Unit, list[ir.Node]] = {}
        self._events: dict[Unit, frozenset[str]] = {}

    @cached_property
    def units(self) -> list[Unit]:
        routines = [routine for routine in self.program.routines.values() if routine.block]
        cards = [kind for kind in self.program.kinds.values() if any(part.effect != ir.NOTHING for part in kind.parts)]
        return [*self.abilities, *routines, *self.program.definitions.values(), *cards]

    def nodes(self, unit: Unit) -> list[ir.Node]:
        if unit not in self._nodes:
            roots: list[ir.Node | None]
            if isinstance(unit, Ability):
                roots = [*unit.conditions, unit.text]
            elif isinstance(unit, Kind):
                roots = [each for part in unit.parts for each in (*_plain(part.effect), part.cost)]
            else:
                roots = [unit.value] if isinstance(unit, Definition) else [unit.opening, unit.body]
            self._nodes[unit] = [*running_nodes(*roots)]
        return self._nodes[unit]

    def called(self, unit: Unit) -> Iterator[Unit]:
        for node in self.nodes(unit):
            if isinstance(node, ir.Act) and self.program.routines[node.routine].block:
                yield self.program.routines[node.routine]
            elif isinstance(node, ir.Call):
                yield self.program.definitions[node.name]

    def within(self, unit: Unit) -> list[Unit]:
        """It, and every routine and define that it uses, directly or not."""
        reached = {unit: None}
        pending = [unit]
        while pending:
            new = [each for each in self.called(pending.pop()) if each not in reached]
            reached.update(dict.fromkeys(new))
            pending += new
        return [*reached]

    @cached_property
    def callers(self) -> dict[Unit, list[Unit]]:
        found: dict[Unit, list[Unit]] = {}
        for unit in self.units:
            for callee in dict.fromkeys(self.called(unit)):
                found.setdefault(callee, []).append(unit)
        return found

    def direct_events(self, nodes: Iterable[ir.Node]) -> Iterator[str]:
        for node in nodes:
            if isinstance(node, ir.Edge):
                yield builtin(node.edge, node.period)
            elif isinstance(node, ir.Act):
                routine = self.program.routines[node.routine]
                yield MOVE if routine.op == "create" else routine.name
                if routine.op == "set":
                    yield from (builtin(op, routine.topic) for op in ("gain", "lose"))
                for period in filter(None, (routine.lasts, routine.name if routine.sort == "period" else None)):
                    yield from (builtin(edge, period) for edge in ("start", "end"))

    @cached_property
    def _card_events(self) -> frozenset[str]:
        cards = (each for unit in self.units if isinstance(unit, Kind) for each in self.within(unit))
        return frozenset(name for each in set(cards) for name in self.direct_events(self.nodes(each)))

    def events(self, unit: Unit) -> frozenset[str]:
        """The routines that running it can bring about, before any trigger."""
        if unit not in self._events:
            nodes = [node for each in self.within(unit) for node in self.nodes(each)]
            resolves = any(isinstance(node, ir.Resolve | ir.TakeAction) for node in nodes)
            self._events[unit] = frozenset(self.direct_events(nodes)) | (self._card_events if resolves else frozenset())
        return self._events[unit]

    def changes(self, routine: str) -> frozenset[str]:
        """The keys, as in a summary, that a built-in event writes."""
        found = self.program.routines[routine]
        if found.op == "move":
            return frozenset({"#where", "#things", "#in play", *(f"#zone {name}" for name in self.program.zones)})
        return frozenset({found.topic} if found.topic in self.program.attributes else ())

    def watched(self, watch: Ability) -> frozenset[str]:
        return frozenset(access.key for access in self.summaries.of_test(watch))

    def set_off(self, unit: Unit) -> Iterator[tuple[Ability, str]]:
        for routine in sorted(self.events(unit)):
            for topic in ("trigger", "after", "replacement"):
                yield from ((ability, routine) for ability in self.index.get((topic, routine), ()))
            written = self.changes(routine)
            yield from (
                (watch, routine) for watch in self.index.get(("watch", ""), ()) if written & self.watched(watch)
            )

    def trigger_graph(self, abilities: Iterable[Ability] | None = None) -> networkx.DiGraph[Ability]:
        import networkx  # Slow to import, and only checks need it.

        graph: networkx.DiGraph[Ability] = networkx.DiGraph()
        reacting = self.abilities if abilities is None else abilities
        graph.add_nodes_from(each for each in reacting if isinstance(each.text, ir.Trigger | ir.Replacement | ir.Watch))
        for ability in [*graph]:
            graph.add_edges_from(
                (ability, other, {"routine": why}) for other, why in self.set_off(ability) if other in graph
            )
        return graph


def _plain(effect: ir.Effect) -> list[ir.Effect]:
    """Keywords that run are parts within a part."""
    return [effect, *(node.effect for node in walk(effect) if isinstance(node, ir.Part))]


def trigger_graph(program: Program) -> networkx.DiGraph[Ability]:
    return Causes(program).trigger_graph()
