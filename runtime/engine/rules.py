"""A book of core made ready to run. Everything here is worked out once, when it is first needed, and holds no state."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from ...compiler.core import nodes as c
from ...compiler.core.book import BLANKS, STAGES, WATCHES, Book, Text, Topic
from ...compiler.core.footprints import Footprints, about, may_remove
from ...compiler.core.primitives import PERIODS, SEEN, WHERE
from ...compiler.model.builtins import ECHO, WORD, caused_by
from ...compiler.model.program import NUMBER, Block, Routine
from ...compiler.model.typesets import any_of
from ...dsl.words import drop_s
from .decisions import lazy

_K = TypeVar("_K")
_V = TypeVar("_V")
# Each takes a state, and the names or the frame.
Value = Callable[[Any, dict[str, Any]], Any]
Step = Callable[[Any, Any], Any]
# What has changed since the "as soon as" rules were read is kept as bits: these two, and one for each declared cell.
ANYTHING, TIME = 1, 2


class Made(dict[_K, _V]):
    def __init__(self, make: Callable[[_K], _V]) -> None:
        self._make = make

    def __missing__(self, key: _K) -> _V:
        return self.setdefault(key, self._make(key))


class Code:
    """Numbered steps. For each there is one of its `runs`, which goes on from there as far as it can.

    `exits` are where cutting them short leads, and `period` is the one whose body they are.
    `flow` gives the names that each step reads and sets, and where it may go. Code without it is never cut short.
    """

    def __init__(self, runs: list[Step]) -> None:
        self.runs = runs
        self.flow: Callable[[], Iterable[tuple[set[str], str | None, list[int]]]] | None = None
        self.exits: list[int] = []
        self.period: str | None = None
        self.is_action = False

    @lazy
    def live(self) -> list[tuple[str, ...]] | None:
        """For each step, the names whose values can still matter."""
        if self.flow is None:
            return None
        flow = [*enumerate(self.flow())]
        live, changed = [set[str]()] * len(flow), True
        while changed:
            changed = False
            for at, (reads, sets, following) in reversed(flow):
                needed = reads | (set[str]().union(*(live[each] for each in following)) - {sets})
                changed, live[at] = changed or needed != live[at], needed
        return [tuple(sorted(names)) for names in live]


@dataclass(slots=True)
class Declared:
    """A base, floor, cap or capacity: a `fixed` value, or else one that is worked out."""

    fixed: Any
    value: Value | None
    block: Block | None
    node: c.Expr


@dataclass(slots=True)
class Slot:
    """What one type declares about a cell. One that `is_stored` is read just as it is stored.

    While nothing is stored, such a one may have a fixed `start`, which rests on the block that it `cites`.
    """

    base: Declared | None
    low: Declared | None
    high: Declared | None
    is_stored: bool
    start: Any = None
    cites: Block | None = None


class Cell:
    """A declared counter, number, status or link. A counter `is_bare` if it always starts at 0, which is its floor."""

    def __init__(self, rules: Rules, name: str) -> None:
        attributes = rules.program.attributes
        self.name, self.attribute, self.sort = name, attributes[name], attributes[name].sort
        self.bit = 4 << [*attributes].index(name)
        self.topic = "modify", name
        self.is_modified = self.sort != "counter" and self.topic in rules.book.index
        self.families = [each for each, its in attributes.items() if name in its.members]
        self.slots: dict[str | None, Slot | None] = Made(lambda kind: self._slot(rules, kind or ""))
        bounds = rules.book.all_bounds(name) if self.sort == "counter" and not self.attribute.members else ()
        self.is_bare = bool(bounds) and all(_is_zero(x.base or c.ZERO) and _is_zero(x.low) for x in bounds)
        self.is_capped = not bounds or bool(self.families) or any(each.high for each in bounds)

    def _slot(self, rules: Rules, kind: str) -> Slot | None:
        if (bounds := rules.book.bounds(self.name, kind)) is None:
            return None
        base, low, high = map(rules.declared, bounds)
        is_clamped = self.sort == "number" and bool(low or high)
        slot = Slot(base, low, high, not (self.is_modified or is_clamped or self.attribute.members))
        if slot.is_stored and self.sort != "link":
            slot.start, slot.cites = (base.fixed, base.block) if base else (None if self.sort == "number" else 0, None)
        return slot


class Verb:
    """A routine. `topics` are those of all the text that could stop, change or answer it."""

    def __init__(self, rules: Rules, routine: Routine) -> None:
        self._rules, self.routine = rules, routine
        self.roles = [role.name for role in routine.roles]
        self.about = self.roles.index(role) if (role := about(routine)) else None
        self.topics = {stage: (stage, routine.name) for stage in STAGES if (stage, routine.name) in rules.book.index}
        self.log = rules.book.logs.get(routine.name)
        self.sort, self.op = routine.sort, routine.op
        # A period and a procedure are only ways to run other things, and go through no stages themselves.
        # A period that some text may skip does.
        self.is_staged = routine.sort != "procedure" and (routine.sort != "period" or bool(self.topics))
        self.is_spoken_of = bool(self.topics or self.log)
        self.cause = frozenset({caused_by(routine.name)})
        # An event is one event just as it stands if it has one thing in each of these slots, and is not reworded.
        roles = enumerate(routine.roles if routine.op != "move" else ())
        self.singles = [at for at, role in roles if not role.group and role.type not in (WORD, NUMBER)]
        self.is_reworded = bool(routine.alias) or routine.op == "set"
        # The functions that are written for it, by what writes each.
        self.made: dict[Callable[[Any, Verb], Any], Any] = Made(lambda write: write(rules.source(), self))

    @lazy
    def code(self) -> Code:
        return self._rules.codes[self.routine]

    @lazy
    def may_remove(self) -> bool:
        routine = self.routine
        is_event = routine.sort in ("event", "procedure")
        return routine.op == "move" or (is_event and may_remove(self._rules.footprints.of_routine(routine, False)))

    @lazy
    def counts_things(self) -> bool:
        """Whether its amount is how many things it is to move, as in "draws N cards"."""
        routine, kinds = self.routine, self._rules.program.kinds
        unit = "" if routine.amount is None or routine.sort != "event" else routine.roles[routine.amount].unit
        is_kind = unit in kinds or drop_s(unit) in kinds
        return is_kind and any(
            x.key == WHERE and x.mode != "read" for x in self._rules.footprints.of_routine(routine, False)
        )

    @lazy
    def remembered(self) -> frozenset[str]:
        """The cells that text which looks back on it reads."""
        patterns = self._rules.book.looked_for(self.routine.name)
        return frozenset(x.key for each in patterns for x in self._rules.footprints.of_node(each, consequences=False))


class Ready:
    """Standing text. It `is_certain` if nothing but where it is decides whether it works."""

    def __init__(self, rules: Rules, text: Text) -> None:
        self._rules, self.text = rules, text
        self.node: Any = rules.book.standing(text)
        self.conditions = (
            None
            if isinstance(self.node.conditions, c.Const) and self.node.conditions.value
            else rules.values[self.node.conditions]
        )
        self.is_blankable = bool(BLANKS in rules.book.index and text.part and (text.kind or text.granted))
        self.is_certain = not (self.conditions or self.is_blankable)
        node = self.node
        self.test = rules.values[
            node.covers if isinstance(node, c.Modify) else node.test if isinstance(node, c.Watch) else node.pattern.test
        ]

    @lazy
    def code(self) -> Code:
        return self._rules.assemble(self.node.body)

    @lazy
    def sees(self) -> bool:
        return SEEN in c.names_needed(self.node.body)

    @lazy
    def is_impersonal(self) -> bool:
        """Whether an "as soon as" rule is about some things, and does nothing with them."""
        return bool(self.node.binds) and c.names_needed(self.node.body).isdisjoint(each.var for each in self.node.binds)

    @lazy
    def wakes(self) -> int:
        """The changes after which its test must be read again."""
        keys = {each.key for each in self._rules.footprints.of_test(self.text)}
        timed = TIME if any(key in (PERIODS, "*") or key.startswith("#log") for key in keys) else 0
        cells = (self._rules.cells[key].bit for key in keys if key in self._rules.program.attributes)
        return -1 if "*" in keys else ANYTHING | timed | sum(cells)


class Rules:
    def __init__(self, book: Book) -> None:
        self.book, self.program, self.footprints = book, book.program, Footprints(book)
        program, zones = book.program, [zone for zones in book.program.zones.values() for zone in zones]
        self.secrecy = book.secrecy
        self.block_at = cache(program.block_at)
        self.values: dict[c.Expr, Value] = Made(self.function)
        self.codes: dict[Hashable, Code] = Made(lambda key: self.assemble(book.unit(key).body))
        self.cells: dict[str, Cell] = Made(lambda name: Cell(self, name))
        self.verbs: dict[Routine, Verb] = Made(lambda routine: Verb(self, routine))
        self.ready: dict[Text, Ready] = Made(lambda text: Ready(self, text))
        self.zones: dict[tuple[str | None, str], Any] = Made(lambda key: program.zone(key[0] or "", key[1]))
        self.zoned = any_of(zone.holds for zone in zones)
        self.active = frozenset(zone.name for zone in zones if zone.active)
        self.grids = [zone for zone in zones if zone.grid]
        self.has_slots = any(zone.slots for zone in zones)
        self.broken = frozenset(kind.id for kind in program.kinds.values() if not kind.block.understood)
        # By topic, the text that is printed on each type of thing; and by type, those topics.
        self.printed: dict[Topic, dict[str, list[Text]]] = {}
        self.topics_of: dict[str, set[Topic]] = {}
        for text in book.texts:
            for kind in text.kind.type if text.kind else ():
                self.topics_of.setdefault(kind, set()).update(text.topics)
                for topic in text.topics:
                    self.printed.setdefault(topic, {}).setdefault(kind, []).append(text)
        self.texted = frozenset(self.topics_of)
        self.echoes = frozenset(name.removeprefix(ECHO) for name in program.attributes if name.startswith(ECHO))
        self.keeps_ages = any(each.how in ("oldest", "newest") for each in program.orders.tiebreaks)
        self._made: dict[Hashable, Any] = {}
        # Counters whose cap can fall below what they hold, and those that start at an amount that could change later.
        counters = {name: book.all_bounds(name) for name, each in program.attributes.items() if each.sort == "counter"}
        self.floating = [name for name, each in counters.items() if any(_varies(bounds.high) for bounds in each)]
        self.reckoned = [name for name, each in counters.items() if any(_varies(bounds.base) for bounds in each)]
        self.has_upkeep = bool(self.floating or self.reckoned or self.broken or book.conditional())
        self.scans = self.has_upkeep or WATCHES in book.index

    def source(self) -> Any:
        raise NotImplementedError

    def inline(self, source: Any, node: c.Expr) -> str | None:
        raise NotImplementedError

    def function(self, node: c.Expr) -> Value:
        raise NotImplementedError

    def assemble(self, node: c.Statement) -> Code:
        raise NotImplementedError

    def declared(self, node: c.Expr | None) -> Declared | None:
        if node is None:
            return None
        is_fixed = isinstance(node, c.Const)
        return Declared(
            vars(node)["value"] if is_fixed else None,
            None if is_fixed else self.values[node],
            self.block_at(node.span),
            node,
        )

    def once(self, key: Hashable, make: Callable[[], _V]) -> _V:
        if key not in self._made:
            self._made[key] = make()
        made: _V = self._made[key]
        return made


def _is_zero(node: c.Expr | None) -> bool:
    """And is written nowhere, so that no answer rests on it."""
    return isinstance(node, c.Const) and node.value == 0 and not node.span.file


def _varies(node: c.Expr | None) -> bool:
    return not (
        node is None or isinstance(node, c.Const | c.Stop) or (isinstance(node, c.Read) and node.cell == "#unknown")
    )
