"""The small immutable records that a state is made of. A thing is known by its name."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import Any, NamedTuple

from ...compiler.core.book import Part, Text
from ...compiler.core.nodes import Lasting
from ...compiler.core.points import POINTS
from ...compiler.model.program import THE_GAME, Routine
from ...dsl.diagnostics import NOWHERE, Span
from ...dsl.syntax import Line
from .decisions import Items, lazy

Number = int | Fraction
Env = dict[str, Any]
Frozen = tuple[tuple[str, Any], ...]
# Makes a record from a tuple of all its fields, in a third of the time that its constructor takes.
make = tuple.__new__
# What is held back after a clause: nothing, triggers, or "as soon as" rules as well.
FREE, TRIGGERS_WAIT, ALL_WAIT = 0, 1, 2

# The key for the things in play and the lasting effects, oldest first, in a game that orders text by age.
AGES = ("ages",)
# How each option begins, where a place in a pile is picked.
POSITION = "position "


class Place(NamedTuple):
    holder: str
    zone: str

    def __str__(self) -> str:
        return f"the {self.zone}" if self.holder == THE_GAME else f"{self.holder}'s {self.zone}"


# Where a thing is once it has been removed from the game, or before it has been made.
GONE = Place("", "")


class Square(NamedTuple):
    place: Place
    column: int
    row: int


class Cluster(NamedTuple):
    """Neighbours in an ordered zone whose order is settled only when it is read, by a decision of this `kind`."""

    kind: Any
    members: tuple[str, ...]
    span: Span = NOWHERE


class PartRef(NamedTuple):
    """A line of a thing's text. One that was granted has the names that it was granted with."""

    bearer: str
    part: Part
    env: Frozen | None = None


class EffectRef(NamedTuple):
    """Which lasting effect: the text that made it, what it was made with, and which copy of that it is."""

    lasting: Lasting
    env: Frozen
    copy: int


class Installed(NamedTuple):
    """It ends at an edge of a period once `starts` more have started. `depth` tells nested periods apart.

    `overridden` are the cells, by thing and name, that it no longer changes. A loan has the `home` that its thing goes
    back to. Of two effects whose order may matter, the later has the higher `serial`.
    """

    lasting: Lasting
    env: Frozen
    source: Items
    owner: Items
    starts: int
    subject: Items | None
    depth: int
    dormant: bool
    overridden: frozenset[tuple[str, str]] = frozenset()
    home: Place | None = None
    serial: int = 0

    @property
    def targets(self) -> Items:
        return tuple(
            dict.fromkeys(each for name, things in self.env if name in self.lasting.targets for each in things)
        )


class Period(NamedTuple):
    """A running period. One that is `taken` has a frame on the stack; any other was only marked as started."""

    name: str
    subject: Items
    taken: bool


class Snapshot:
    """How things stood. A table that is None is read as it is now."""

    def __init__(self, **tables: Any) -> None:
        self.tables = tables

    @lazy
    def key(self) -> Hashable:
        return tuple(frozenset(each.items()) if isinstance(each, dict) else each for each in self.tables.values())

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Snapshot) and self.key == other.key)


class Sighting(NamedTuple):
    """A thing that was in play when text came to speak of it; or was so `then`, and has left in that very event."""

    thing: str
    then: Snapshot | None = None


class Event(NamedTuple):
    """`applied` are the replacements that it has been through, each with the thing that it was then about.

    In a log it tells the event's batch from others, if some text counts batches.
    """

    routine: Routine
    args: Items
    tags: frozenset[str] = frozenset()
    source: Items = ()
    owner: Items = ()
    attempted: Number = 0
    cancelled: bool = False
    # In a log: how things stood, as far as text that looks back could tell.
    then: Snapshot | None = None
    applied: frozenset[Hashable] = frozenset()
    you: Items = ()
    held: Installed | None = None
    span: Span = NOWHERE
    # How much the replacement that is looking at it has taken off, and whether something else has taken its place.
    prevented: Number = 0
    is_replaced: bool = False

    def with_arg(self, index: int, value: Any) -> Event:
        args = [*self[1]]
        args[index] = value
        return make(Event, (self[0], tuple(args), *self[2:]))

    def record(self) -> Event:
        """Only what later text can read."""
        return make(Event, self[:8] + _UNRECORDED)

    @property
    def subject(self) -> Items:
        return () if (at := self[0].subject) is None else self[1][at]

    @property
    def amount(self) -> Any:
        return 0 if (at := self[0].amount) is None or self.cancelled else self[1][at]

    @property
    def things(self) -> list[str]:
        return [each for value in self.args if type(value) is tuple for each in value if type(each) is str]


_UNRECORDED = tuple(Event._field_defaults.values())[6:]


class Live(NamedTuple):
    """One copy of standing text. `copy` tells apart those that are otherwise equal."""

    text: Text
    env: Frozen = ()
    bearer: Items = ()
    effect: EffectRef | None = None
    copy: Hashable = None

    def given(self, *names: tuple[str, Any]) -> Live:
        return make(Live, (self[0], self[1] + names, self[2], self[3], self[4]))

    @property
    def identity(self) -> Hashable:
        return self[0], self[2], self[3], self[4]

    @property
    def title(self) -> str:
        is_own = self.bearer[:1] in ((), (self.text.block.name,))
        return self.text.title if is_own else f"{self.text.title} on {self.bearer[0]}"


class Context(NamedTuple):
    """What a frame passes on to the events that it causes."""

    source: Items = ()
    owner: Items = ()
    hold: int = FREE
    # Where this is within the clause that is being committed, for telling which trigger is newest.
    path: tuple[float, ...] = ()
    # The triggers whose consequence this is, and the tag that names the event or action whose body it is.
    chain: frozenset[Hashable] = frozenset()
    cause: frozenset[str] = frozenset()
    # A ruling's situation settles without triggers, and without ending the game.
    given: bool = False
    # Under which key the events that happen are being gathered.
    gathers: Hashable = None
    applied: frozenset[Hashable] = frozenset()
    # The "as soon as" rule that is applying.
    watch: Live | None = None
    # `strict`: falling short is a refusal. `guard`: the payment that choices must leave possible.
    strict: bool = False
    guard: tuple[int, int] | None = None
    paying: str = ""
    # Under which key it is noted that a replacement kept something from happening.
    attempt: Hashable = None
    # In a ruling's `when`, an illegal action is the ruling's fault.
    insist: bool = False


_DEFAULTS: Items = tuple(Context())


def context_with(*fields: Any) -> Context:
    return make(Context, fields + _DEFAULTS[len(fields) :])


# What the first release called the two ways of the one open point that it had.
EARLIER_WAYS = {"reading: it ends": 0, "reading: it goes on": 1}
_WAYS = frozenset(way for point in POINTS.values() for way in point.ways)


def may_be_passed(line: Line) -> bool:
    """Whether a saved game's line answers an order or an open point, which the rules may since have settled."""
    kind, _, taken = line.text.partition(": ")
    return (
        kind == "order"
        or taken in _WAYS
        or line.text in EARLIER_WAYS
        or (kind == "choice" and taken.endswith(" first"))
    )


class Script(NamedTuple):
    """The answers that a ruling has written down, and that are still to be used."""

    choices: tuple[str, ...]
    rolls: tuple[str, ...]
    moves: tuple[Line, ...] | None
    named: tuple[str, ...]
    span: Span
    passed: int = 0
    aim: str = ""


class Sealed(NamedTuple):
    """The answer to a secret choice, with what it takes to ask that again. Others' views have it with no `items`."""

    ask: Callable[[Any, Env], Any]
    name: str
    env: Frozen
    chooser: Items
    items: Items | None = None
    is_number: bool = False


class TraceStep(NamedTuple):
    text: str
    span: Span
    sort: str = ""
