"""A compiled game made ready to run: its standing text indexed, and its IR turned into closures as it is needed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import cache, cached_property, singledispatch
from typing import TYPE_CHECKING, Any, TypeVar

from ..compiler import ir
from ..compiler.abilities import WATCH, Ability, Topic, abilities_in, held_status, texts
from ..compiler.program import GAME, Block, Program, Routine
from ..compiler.summary import Summaries, histories
from ..compiler.trees import find, names_needed, walk
from .decisions import StoppedError
from .state import Env

if TYPE_CHECKING:
    from .run import Code, Run

_T = TypeVar("_T")
_BY_SEAT = ("#next", "#previous", "#position")
Value = Callable[["Run", Env], Any]
Member = Callable[["Run", Env, Any], bool]


# Expressions, effects and events all lead to one another, so their modules register here and never import in a ring.
@singledispatch
def closure(node: ir.Expr, machine: Machine) -> Value:
    raise TypeError(f"{type(node).__name__} is not an expression")


@singledispatch
def membership(node: ir.Expr, machine: Machine) -> Member:
    """Whether an item is among some. Most kinds of expression can tell without listing them all."""
    items = machine.value(node)
    return lambda run, env, item: item in items(run, env)


@singledispatch
def code_for(unit: object, machine: Machine) -> Code:
    raise TypeError(f"{type(unit).__name__} cannot be run")


class Machine:
    """`extra` is a ruling's own text, if that can stand or look back."""

    def __init__(self, program: Program, extra: Iterable[tuple[Block, ir.Node]] = ()) -> None:
        self.program, self.block_at = program, cache(program.block_at)
        written = [*texts(program), *((block, None, node) for block, node in extra)]
        # The lasting effect behind each "becomes ... until".
        self.held: dict[int, ir.Lasting] = {}
        found: defaultdict[type, list[Any]] = defaultdict(list)
        for block, _, tree in list(written):
            for node in walk(tree):
                found[type(node)].append(node)
                if isinstance(node, ir.Act) and node.duration:
                    self.held[id(node)] = held_status(program.routines[node.routine].topic, node.duration, node.span)
                    written.append((block, None, self.held[id(node)]))
        self.abilities: list[Ability] = []
        self.index: dict[Topic, list[Ability]] = {}
        # By topic: the abilities printed on each type of thing, and all the others.
        self.printed: dict[Topic, dict[str, list[Ability]]] = {}
        self.unprinted: dict[Topic, list[Ability]] = {}
        for ability in abilities_in(program, written):
            self._add(ability)
        self.lasting = {id(each): each for each in (*found[ir.Lasting], *self.held.values())}
        self.parts: dict[int, ir.Part] = {id(part): part for part in found[ir.Part]}
        slots = [slot for attribute in program.attributes.values() for slot in attribute.slots.values()]
        limits = {id(each): each for slot in slots for each in (slot.base, slot.low, slot.high) if each}
        capacities = [zone.capacity for zones in program.zones.values() for zone in zones]
        for node in walk(*limits.values(), *capacities):
            found[type(node)].append(node)
        past = found[ir.History] + found[ir.Pick]
        self.summaries = Summaries(program, self.index, past)
        self.summaries_for_odds = Summaries(program, self.index, past, luck=True)
        self._seat_readers = [each for each in found[ir.ForEach] if each.in_turn] + found[ir.Filter] + found[ir.Field]
        # By routine: the periods that log it, and what the log must remember of the things in it.
        self.logged: dict[str, dict[str, None]] = {}
        self.remembered: dict[str, set[str]] = {}
        counting = [each for each in (*found[ir.Trigger], *found[ir.Replacement]) if each.limit]
        for pattern, period in histories([*found[ir.History], *counting]):
            keys = {access.key for access in self.summaries.of_node(pattern.test, consequences=False)}
            placed = {"#where" for key in keys if key.startswith(("#where", "#zone", "#in play"))}
            for routine in pattern.routines:
                self.logged.setdefault(routine, {})[period] = None
                self.remembered.setdefault(routine, set()).update(keys & program.attributes.keys(), placed)
        self.recalled = {each.period for each in found[ir.History] if each.previous}
        self.zoned = frozenset[str]().union(*(zone.holds for zones in program.zones.values() for zone in zones))
        self.broken = frozenset(kind.id for kind in program.kinds.values() if not kind.block.understood)
        # Counters whose cap can fall below what they hold.
        self.floating = frozenset(
            name
            for name, attribute in program.attributes.items()
            if attribute.sort == "counter"
            and any(slot.high and not isinstance(slot.high, ir.Const | ir.Unknown) for slot in attribute.slots.values())
        )
        # Counters that start at an amount that could change later, by type of holder.
        self.reckoned: dict[str, list[str]] = {}
        for name, attribute in program.attributes.items():
            for holder, slot in attribute.slots.items() if attribute.sort == "counter" else ():
                if not isinstance(slot.base, ir.Const | ir.Unknown | ir.Gap):
                    self.reckoned.setdefault(holder, []).append(name)
        conditional = any(each.duration.until for each in self.lasting.values())
        # Whether the start or end of a period can change what any condition finds.
        self.is_timed = bool(self.logged or self.lasting or found[ir.Current])
        self.has_upkeep = bool(self.floating or self.reckoned or conditional)
        self.scans = bool(WATCH in self.index or self.broken or self.held or self.has_upkeep)
        # By routine: the topics of all the text that could stop, change or answer it.
        self.audiences: dict[str, list[Topic]] = {}
        for topic in self.index:
            if topic[0] in ("permission", "replacement", "trigger", "after"):
                self.audiences.setdefault(topic[1], []).append(topic)
        self.zones = {
            (holder, zone.name): zone
            for zones in program.zones.values()
            for zone in reversed(zones)
            for holder in zone.holders
        }
        self._made: dict[Hashable, Any] = {}
        self._values: dict[int, tuple[ir.Expr, Value]] = {}
        self._members: dict[int, tuple[ir.Expr, Member]] = {}
        self._codes: dict[int, tuple[object, Code]] = {}

    def _add(self, ability: Ability) -> None:
        self.abilities.append(ability)
        for topic in ability.topics():
            self.index.setdefault(topic, []).append(ability)
            if ability.kind is None:
                self.unprinted.setdefault(topic, []).append(ability)
            for each in ability.kind.type if ability.kind else ():
                self.printed.setdefault(topic, {}).setdefault(each, []).append(ability)

    def seat_types(self, actions: Iterable[str] = ()) -> frozenset[str]:
        """Those that take these actions, or any, and also take turns; or else those that do either."""
        actors = {name: each.roles[0].type for name, each in self.program.routines.items() if each.sort == "action"}
        acting = frozenset[str]().union(*(actors[name] for name in actions or actors))
        taking_turns = self.program.periods.get("turn", frozenset()) - GAME
        return (acting & taking_turns) or acting or taking_turns

    @cached_property
    def seated(self) -> frozenset[str]:
        """The types of thing that the order of their seats may tell apart."""
        types = set(self.seat_types() - self.zoned)
        is_read = any(each.how == "seat" for each in self.program.orders.tiebreaks)
        for node in self._seat_readers:
            if isinstance(node, ir.ForEach) or any(each.name in _BY_SEAT for each in find(ir.Field, node)):
                is_read = True
                types.update(*(each.types for each in find(ir.All, getattr(node, "test", node.items))))
        return frozenset(types | (self.program.things - self.zoned) if is_read else types)

    def once(self, key: Hashable, make: Callable[[], _T]) -> _T:
        if key not in self._made:
            self._made[key] = make()
        made: _T = self._made[key]
        return made

    def value(self, node: ir.Expr) -> Value:
        # The node is kept with its closure, so that its id is never used again.
        if id(node) not in self._values:
            self._values[id(node)] = node, closure(node, self)
        return self._values[id(node)][1]

    def amount(self, node: ir.Expr) -> Value:
        """For a place that needs a number. A name that was never given one is a gap."""
        if not isinstance(node, ir.Var):
            return self.value(node)
        name = node.name

        def named(run: Run, env: Env) -> Any:
            if isinstance(number := env.get(name, ()), tuple):
                raise StoppedError("gap", "this speaks of an amount that was never settled", node.span)
            return number

        return named

    def member(self, node: ir.Expr) -> Member:
        if id(node) not in self._members:
            self._members[id(node)] = node, membership(node, self)
        return self._members[id(node)][1]

    def code(self, unit: Routine | Ability | ir.Effect) -> Code:
        if id(unit) not in self._codes:
            self._codes[id(unit)] = unit, code_for(unit, self)
        return self._codes[id(unit)][1]

    def captured(self, text: ir.Lasting) -> tuple[str, ...]:
        """The names that a lasting effect keeps from where it was made."""
        return self.once(
            ("captured", id(text)),
            lambda: tuple(
                sorted(names_needed(*text.text, text.duration.until, text.duration.ending) | {"this", "you"})
            ),
        )

    def printed_parts(self, kind: str) -> tuple[ir.Part, ...]:
        kinds = self.program.kinds
        return self.once(
            ("parts", kind),
            lambda: tuple(part for each in (*reversed(kinds[kind].ancestors), kind) for part in kinds[each].parts),
        )
