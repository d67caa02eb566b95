"""A compiled game: what there is, what can happen, and the text of its rules and cards."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from ...dsl.diagnostics import NOWHERE, Diagnostic, Span
from ...dsl.syntax import Line
from . import ir
from .boards import Grid
from .typesets import shared

# A type is the set of ids that an item may have: kinds, cards (in quotation marks), and the engine's own (with #).
Type = frozenset[str]
AttributeSort = Literal["counter", "number", "status", "link"]
RoutineSort = Literal["event", "action", "procedure", "period", "builtin"]
ValueSort = Literal["things", "amount", "condition"]

GAME_ID = "#game"
GAME: Type = frozenset({GAME_ID})
NUMBER: Type = frozenset({"#number"})
FACES: Type = frozenset({"#faces"})
EFFECT: Type = frozenset({"#effect"})
PART_ID = "#part"
PART: Type = frozenset({PART_ID})

THE_GAME = "the game"
GAME_ITEM = ir.Const((THE_GAME,))
# Statuses that every game has.
WON, LOST, OVER = "#won", "#lost", "#over"
# The link from a piece to its square, and the number that gives the side of a piece that covers several.
SQUARE, FOOTPRINT = "#square", "footprint"
# Links from a piece to a direction, from a space to those that a step leads to, and from the game to who goes when.
FACING, CONNECTIONS, TURN_ORDER = "#facing", "#connections", "#turn order"
# The game's zone for things that have been made and are not yet anywhere else.
BOX = "game box"
# What text that only comes just before an event is called, among the orders.
JUST_BEFORE = "#just before"


def card_id(name: str) -> str:
    return f'"{name}"'


def event_id(routine: str) -> str:
    return f"#event {routine}"


@dataclass(eq=False)
class Block:
    """One top-level declaration. `sort` is its first word: rule, event, ..., or "card" for a named thing."""

    sort: str
    name: str
    span: Span
    source: str = ""
    basis: str = "stated"
    id: str = ""
    reading: str = ""
    lines: tuple[Line, ...] = ()
    reminders: tuple[str, ...] = ()
    understood: bool = True

    @property
    def title(self) -> str:
        return f"{self.name} [{self.reading}]" if self.reading else self.name


@dataclass(eq=False)
class Slot:
    """What one type declares about an attribute. A number with no `base` has no value until it is given one."""

    base: ir.Expr | None = None
    low: ir.Expr | None = None
    high: ir.Expr | None = None


@dataclass(eq=False)
class Attribute:
    """A counter, number, status or link. `members` are a family's counters; `target` is what a link points at."""

    name: str
    sort: AttributeSort
    span: Span
    slots: dict[str, Slot] = field(default_factory=dict)
    members: tuple[str, ...] = ()
    target: Type = frozenset()
    plural: bool = False
    # The counter that comes off a value which standing text sets it to.
    worn_by: str = ""
    # The word for what a link joins, such as "attached".
    called: str = ""
    _holders: Type = frozenset()

    @property
    def holders(self) -> Type:
        if len(self._holders) != len(self.slots):
            self._holders = shared(self.slots)
        return self._holders


@dataclass(eq=False)
class Zone:
    """A grid or a board is a zone that holds its spaces. One with numbered `slots` is ordered, and may have gaps."""

    name: str
    span: Span
    holders: Type
    holds: Type
    ordered: bool = False
    active: bool = False
    capacity: ir.Expr | None = None
    grid: Grid | None = None
    # Who sees its things: all if it is "public", its holder if "private", and nobody if "hidden".
    sight: str = "public"
    slots: int = 0


@dataclass(eq=False)
class Kind:
    """A kind, or a card: a kind with printed text and nothing below it. `type` covers it and all below it."""

    id: str
    name: str
    block: Block
    parents: tuple[str, ...] = ()
    type: Type = frozenset()
    ancestors: tuple[str, ...] = ()
    count: tuple[int, int] | None = None
    copies: int = 1
    aliases: tuple[str, ...] = ()
    parts: tuple[ir.Part, ...] = ()
    # Text declares it by name, as in "a 1/1 Boar".
    is_name: bool = False

    @property
    def is_card(self) -> bool:
        return self.id != self.name


@dataclass(eq=False)
class Role:
    """A slot of a routine. `pool` is where its things are looked for; `unit` is the noun after a number."""

    name: str
    type: Type
    group: bool = False
    unit: str = ""
    pool: ir.Expr | None = None
    bounds: tuple[ir.Expr, ir.Expr] | None = None
    # Whether what fills it is made for the purpose, and whether it is picked at random.
    new: bool = False
    random: bool = False


@dataclass(eq=False)
class Routine:
    """Something that can be done: a declared event, action, procedure or period, or a built-in event.

    `wording` is its words, with the index of a role in place of each slot. `subject` and `amount` are such indices.
    An action's `opening` holds its requirements and costs, and `lasts` names the period that it is.
    """

    name: str
    sort: RoutineSort
    roles: tuple[Role, ...]
    wording: tuple[str | int, ...] = ()
    subject: int | None = None
    amount: int | None = None
    block: Block | None = None
    tags: tuple[str, ...] = ()
    opening: ir.Effect = ir.NOTHING
    body: ir.Effect = ir.NOTHING
    lasts: str | None = None
    # The one event that a procedure's body is, if that is all it is.
    alias: ir.Act | None = None
    # The one event or action that it is, for text that watches for it.
    amounts_to: ir.Act | None = None
    # Whether a procedure speaks of "you". One that only has choices to make can leave them to the players.
    needs_you: bool = False
    # For a built-in event: which one, and the attribute or period that it concerns.
    op: str = ""
    topic: str = ""

    def index(self, role: str) -> int:
        return [each.name for each in self.roles].index(role)


@dataclass(eq=False)
class Definition:
    name: str
    block: Block
    roles: tuple[Role, ...]
    sort: ValueSort = "amount"
    value: ir.Expr = ir.ZERO
    type: Type = NUMBER
    plural: bool = False


@dataclass(eq=False)
class Rule:
    block: Block
    parts: tuple[ir.Part, ...] = ()


@dataclass(eq=False)
class Die:
    name: str
    block: Block
    faces: tuple[tuple[str, ...], ...]
    # The source gives its faces, but not how many there are of each.
    unknown_odds: bool = False


@dataclass(frozen=True)
class Tiebreak:
    """How rules with these names go among themselves; with no names, how all others do.

    `first` is the first seat, or for a choice who makes it, unless that is left to the `affected` thing's holder.
    """

    names: frozenset[str]
    how: Literal["choice", "seat", "position", "oldest", "newest"]
    first: ir.Expr | None = None
    span: Span = NOWHERE
    affected: bool = False


@dataclass(eq=False)
class Orders:
    """`before` and `beats` hold pairs of names, closed under transitivity."""

    before: frozenset[tuple[str, str]] = frozenset()
    first: frozenset[str] = frozenset()
    last: frozenset[str] = frozenset({JUST_BEFORE})
    tiebreaks: tuple[Tiebreak, ...] = ()
    beats: frozenset[tuple[str, str]] = frozenset()
    # The `order:`, `override:` and `prefer:` blocks, by each name that they speak of.
    stated: dict[str, list[Block]] = field(default_factory=dict)


@dataclass(frozen=True)
class Step:
    """One line of a ruling. `choices` and `rolls` are the script of a `when`; `expected` is a chance or average."""

    sort: Literal["given", "when", "then", "possibly", "chance", "average", "refused", "stops"]
    text: str
    span: Span
    effect: ir.Effect = ir.NOTHING
    value: ir.Expr = ir.TRUE
    expected: ir.Const | None = None
    choices: tuple[str, ...] = ()
    rolls: tuple[str, ...] = ()
    # In "Ana uses Mend on Ben", who is to be picked by the first choice that offers them.
    aim: str = ""
    # For `playing:`, a `when` that plays the game from its start: its lines, and the things that the ruling names.
    moves: tuple[Line, ...] | None = None
    named: tuple[str, ...] = ()


@dataclass(eq=False)
class Ruling:
    block: Block
    question: str
    answer: str = ""
    steps: tuple[Step, ...] = ()
    prefer: dict[str, str] = field(default_factory=dict)
    # The open points that it settles for itself, and which way.
    settled: dict[str, int] = field(default_factory=dict)
    errors: tuple[Diagnostic, ...] = ()


@dataclass(eq=False)
class Program:
    title: str
    blocks: list[Block] = field(default_factory=list)
    kinds: dict[str, Kind] = field(default_factory=dict)
    attributes: dict[str, Attribute] = field(default_factory=dict)
    # Several kinds may each declare a zone of one name.
    zones: dict[str, list[Zone]] = field(default_factory=dict)
    routines: dict[str, Routine] = field(default_factory=dict)
    periods: dict[str, Type] = field(default_factory=dict)
    # For a period such as "draw phase": the period "phase", which starts and ends with it.
    families: dict[str, str] = field(default_factory=dict)
    definitions: dict[str, Definition] = field(default_factory=dict)
    dice: dict[str, Die] = field(default_factory=dict)
    rules: list[Rule] = field(default_factory=list)
    policies: dict[str, tuple[ir.Effect, ...]] = field(default_factory=dict)
    orders: Orders = field(default_factory=Orders)
    readings: dict[str, tuple[str, ...]] = field(default_factory=dict)
    prefer: dict[str, str] = field(default_factory=dict)
    triggers_wait: bool = False
    # The open points that a convention settles: which way, and the block that says so.
    settled: dict[str, tuple[int, Block]] = field(default_factory=dict)
    # The words that the game's text counts, so that a trace gives a noun an -s only where the game does.
    spellings: frozenset[str] = frozenset()
    diagnostics: list[Diagnostic] = field(default_factory=list)
    # Text that did not compile and that could bear on any run.
    broken: list[Block] = field(default_factory=list)
    _starts: dict[str, tuple[list[tuple[int, int]], list[Block]]] = field(default_factory=dict)
    _things: Type = frozenset()

    @property
    def things(self) -> Type:
        if len(self._things) != len(self.kinds) - 1:
            self._things = shared(self.kinds.keys() - GAME)
        return self._things

    def seat_types(self, actions: Iterable[str] = ()) -> Type:
        """Those that take these actions, or any, and also take turns; or else those that do either."""
        actors = {name: each.roles[0].type for name, each in self.routines.items() if each.sort == "action"}
        acting = frozenset[str]().union(*(actors[name] for name in actions or actors))
        taking_turns = self.periods.get("turn", frozenset[str]().union(*self.periods.values())) - GAME
        return (acting & taking_turns) or acting or taking_turns

    def zone(self, holder: str, name: str) -> Zone | None:
        for zone in self.zones.get(name, ()):
            if holder in zone.holders:
                return zone
        return None

    def block_at(self, span: Span) -> Block | None:
        if span.file not in self._starts:
            blocks = sorted((each for each in self.blocks if each.span.file == span.file), key=lambda each: each.span)
            self._starts[span.file] = [(each.span.line, each.span.column) for each in blocks], blocks
        starts, blocks = self._starts[span.file]
        index = bisect_right(starts, (span.line, span.column))
        return blocks[index - 1] if index else None
