"""A game as the engine sees it: its standing text, and the core of each unit, which is made when it is first needed."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ...dsl.diagnostics import Span
from ..model.program import Block, Kind, Program, Routine, Step, Tiebreak, Zone
from ..model.secrecy import Secrecy
from .nodes import Expr, Hook, Lasting, Modify, Pattern, Statement, Watch

# A stage and a routine, "modify" and a cell, or one of the four below.
Topic = tuple[str, str]
WATCHES, BLANKS, GRANTS, BORROWS = ("watch", ""), ("blank", ""), ("grant", ""), ("borrow", "")
STAGES = ("permit", "replace", "pay", "respond", "before", "after")
# The unit that runs "at the end of the game" text, once a win or a loss has ended it.
GAME_OVER = ("over", "game")
# The unit that takes `period game`.
WHOLE_GAME = ("whole", "game")


@dataclass(eq=False)
class Part:
    """One line of a card. It `runs` if it has plain text, and one with a cost runs once for each time it is bought."""

    labels: tuple[str, ...]
    about: str
    runs: bool
    has_cost: bool
    origin: Any


@dataclass(eq=False)
class Text:
    """Standing text. It is printed on a `kind`, made by a `lasting` effect, `granted` by other text, or a rule's.

    On a thing it works in `play`; or `anywhere`, or in certain `zones`; or anywhere but only on its `own` bearer.
    `names` are what an `order:` or `override:` can call it, and `origin` is what it was lowered from.
    """

    origin: Any
    block: Block
    span: Span
    title: str
    names: frozenset[str]
    topics: tuple[Topic, ...]
    home: Literal["play", "own", "anywhere"]
    zones: frozenset[str]
    part: Part | None
    kind: Kind | None
    lasting: Lasting | None
    granted: Text | None
    ends_the_game: bool


class Unit(NamedTuple):
    """What can be run or applied, with the names that it is given."""

    params: tuple[str, ...]
    body: Any


class Bounds(NamedTuple):
    """What one type declares about a cell. Each is worked out with "this" and "you"."""

    base: Expr | None
    low: Expr | None
    high: Expr | None


@dataclass
class Lookback:
    """How a routine's events are kept: for which periods and patterns, and whether their order or batch is read."""

    periods: dict[str, None] = field(default_factory=dict)
    patterns: list[Any] = field(default_factory=list)
    is_ordered: bool = False
    keeps_batches: bool = False


class Book(ABC):
    """`recalled` are the periods whose last one is looked back on, and `conditional` the effects with an "until"."""

    program: Program
    texts: list[Text]
    index: dict[Topic, list[Text]]
    logs: dict[str, Lookback]
    recalled: frozenset[str]
    # The routines of which some text asks whether they are under way.
    followed: frozenset[str]
    # The periods that some effect lasts for.
    timed: frozenset[str | None]
    # The types of thing that the order of their seats may tell apart.
    seated: frozenset[str]
    secrecy: Secrecy

    @abstractmethod
    def unit(self, key: Hashable) -> Unit:
        """By a routine, a tuple of parts, ("cost" or "aim", part), ("open" or "close", period) or one of the above."""

    @abstractmethod
    def define(self, name: str, as_test: bool) -> Unit: ...

    @abstractmethod
    def alias(self, routine: Routine) -> Expr | None:
        """The event that a procedure is another way to say."""

    @abstractmethod
    def standing(self, text: Text) -> Hook | Modify | Watch: ...

    @abstractmethod
    def made_by(self, lasting: Lasting) -> Sequence[Text]:
        """The text that a lasting effect makes live, and all that this grants."""

    @abstractmethod
    def bounds(self, cell: str, kind: str) -> Bounds | None:
        """None if things of that type do not have it."""

    @abstractmethod
    def all_bounds(self, cell: str) -> Sequence[Bounds]:
        """Each different declaration of a cell."""

    @abstractmethod
    def capacity(self, zone: Zone) -> Expr | None: ...

    @abstractmethod
    def first_seat(self, tiebreak: Tiebreak) -> Expr: ...

    @abstractmethod
    def parts(self, kind: str) -> tuple[Part, ...]:
        """Those printed on a type, and on the kinds above it."""

    @abstractmethod
    def standing_in_play(self, kind: str) -> int:
        """How much of a type's own text works only in play."""

    @abstractmethod
    def every_part(self) -> Sequence[Part]: ...

    @abstractmethod
    def looked_for(self, routine: str) -> Sequence[Pattern]:
        """The patterns with which text looks back on a routine."""

    @abstractmethod
    def conditional(self) -> Sequence[Lasting]:
        """The lasting effects that end when a test holds."""

    @abstractmethod
    def policy(self, name: str | None) -> tuple[Expr, frozenset[str]]:
        """The first move of "you" that a policy gives, or with None any move; and the actions that it names."""

    @abstractmethod
    def lowered(self, node: Any) -> Any:
        """The core of text that is taken out of its place."""

    @abstractmethod
    def ruling(self, lines: Sequence[Step]) -> Statement:
        """What sets a ruling's situation up, does what it says, and marks down what each of its checks finds."""
