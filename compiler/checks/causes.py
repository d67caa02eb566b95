"""What can set off what."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import product
from typing import TypeVar

from ..core.footprints import Footprint, Footprints
from ..core.primitives import LUCK
from ..lowering.book import Lowering
from ..model import ir
from ..model.abilities import WATCH, Ability, Topic
from ..model.builtins import MOVE, builtin
from ..model.program import Block, Definition, Kind, Program, Routine
from ..model.trees import children, walk

# A stretch of text that runs or is read as a whole. A kind stands for its cards' plain text.
Unit = Ability | Routine | Definition | Kind
_N = TypeVar("_N", bound=ir.Node)
_APART, _LEAVES = (ir.Standing, ir.Part), (ir.Const, ir.Var, ir.All)


def _running_nodes(roots: Iterable[ir.Node | None]) -> tuple[list[ir.Node], bool]:
    """The nodes of a text without the parts and standing text within it, and whether there are any of those."""
    pending, found, has_more = [root for root in roots if root is not None], [], False
    while pending:
        found.append(node := pending.pop())
        for child in children(node) if type(node) not in _LEAVES else ():
            if isinstance(child, _APART):
                has_more = True
            else:
                pending.append(child)
    return found, has_more


class Causes:
    def __init__(self, program: Program, footprints: Footprints | None = None) -> None:
        self.program = program
        self.footprints = footprints or Footprints(Lowering(program))
        self.texts = {text.origin: text for text in self.footprints.book.texts}
        self.abilities: list[Ability] = [*self.texts]
        self.index: dict[Topic, list[Ability]] = {}
        for ability in self.abilities:
            for topic in ability.topics():
                self.index.setdefault(topic, []).append(ability)
        # What waits for any phase is due along with what waits for a particular one.
        for (member, family), edge in product(program.families.items(), ("start", "end")):
            if general := self.index.get(("trigger", builtin(edge, family))):
                self.index.setdefault(("trigger", builtin(edge, member)), []).extend(general)
        self._nodes: dict[Unit, list[ir.Node]] = {}
        self._events: dict[Unit, frozenset[str]] = {}
        self._hearing: dict[str, dict[Ability, None]] = {}
        self._limits: dict[str, list[ir.Expr]] = {}
        self._watched: dict[Ability, frozenset[str]] = {}

    def every(self, sort: type[_N]) -> list[_N]:
        """All the game's nodes of a class, wherever they are."""
        return vars(self.footprints.book)["survey"].nodes[sort]  # type: ignore[no-any-return]

    def footprint(self, ability: Ability, consequences: bool) -> Footprint:
        """Without what only bears on odds, since a conflict is a difference in how things can end."""
        found = self.footprints.of_text(self.texts[ability], consequences)
        return frozenset(each._replace(threshold=None) for each in found if each.key != LUCK)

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
                roots = [each for part in unit.parts for each in (part.effect, part.cost)]
            else:
                roots = [unit.value] if isinstance(unit, Definition) else [unit.opening, unit.body]
            found, has_more = _running_nodes(roots)
            if has_more and isinstance(unit, Kind):
                found, _ = _running_nodes(each for part in unit.parts for each in (*_plain(part.effect), part.cost))
            self._nodes[unit] = found
        return self._nodes[unit]

    def called(self, unit: Unit) -> Iterator[Unit]:
        for node in self.nodes(unit):
            if type(node) is ir.Act and self.program.routines[node.routine].block:
                yield self.program.routines[node.routine]
            elif type(node) is ir.Call:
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

    @cached_property
    def makers(self) -> dict[int, Unit]:
        """The text that makes each lasting effect, by that effect's id."""
        return {id(node): unit for unit in self.units for node in self.nodes(unit) if isinstance(node, ir.Lasting)}

    @cached_property
    def modifiers(self) -> dict[str, list[ir.Expr]]:
        """The different amounts by which standing text changes each number."""
        found: dict[str, dict[ir.Expr, None]] = {}
        for text in (each.text for each in self.abilities if isinstance(each.text, ir.Modifier)):
            found.setdefault(text.name, {})[text.amount] = None
        return {name: [*amounts] for name, amounts in found.items()}

    def limits(self, attribute: str) -> list[ir.Expr]:
        """The different amounts that an attribute is declared to start at or stay within."""
        if attribute not in self._limits:
            slots = self.program.attributes[attribute].slots.values()
            parts = (part for slot in slots for part in (slot.base, slot.high, slot.low) if part)
            self._limits[attribute] = [*dict.fromkeys({id(part): part for part in parts}.values())]
        return self._limits[attribute]

    def direct_events(self, nodes: Iterable[ir.Node]) -> Iterator[str]:
        for node in nodes:
            if isinstance(node, ir.Edge):
                yield from (builtin(node.edge, each) for each in self._with_family(node.period))
            elif isinstance(node, ir.Act):
                routine = self.program.routines[node.routine]
                yield MOVE if routine.op == "create" else routine.name
                if routine.op == "set":
                    yield from (builtin(op, routine.topic) for op in ("gain", "lose"))
                for period in filter(None, (routine.lasts, routine.name if routine.sort == "period" else None)):
                    yield from (builtin(edge, each) for edge in ("start", "end") for each in self._with_family(period))

    def _with_family(self, period: str) -> Iterator[str]:
        return filter(None, (period, self.program.families.get(period)))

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
        """The keys, as in a footprint, that a built-in event writes."""
        found = self.program.routines[routine]
        if found.op == "move":
            return frozenset({"#where", "#things", "#in play", *(f"#zone {name}" for name in self.program.zones)})
        return frozenset({found.topic} if found.topic in self.program.attributes else ())

    def watched(self, watch: Ability) -> frozenset[str]:
        if watch not in self._watched:
            self._watched[watch] = frozenset(access.key for access in self.footprints.of_test(self.texts[watch]))
        return self._watched[watch]

    def hearing(self, routine: str) -> dict[Ability, None]:
        """The triggers, replacements and "as soon as" rules that a routine can set off."""
        if routine not in self._hearing:
            written = self.changes(routine)
            found = [
                each for sort in ("trigger", "after", "replacement") for each in self.index.get((sort, routine), ())
            ]
            found += [watch for watch in self.index.get(WATCH, ()) if written and written & self.watched(watch)]
            self._hearing[routine] = dict.fromkeys(found)
        return self._hearing[routine]

    def set_off(self, unit: Unit) -> Iterator[tuple[Ability, str]]:
        return ((ability, routine) for routine in sorted(self.events(unit)) for ability in self.hearing(routine))


def block_of(unit: Unit) -> Block:
    assert unit.block
    return unit.block


def _plain(effect: ir.Effect) -> list[ir.Effect]:
    """Keywords that run are parts within a part."""
    return [effect, *(node.effect for node in walk(effect) if isinstance(node, ir.Part))]
