"""The state of a game: flat, cheap to copy, and comparable."""

from __future__ import annotations

from collections.abc import Hashable
from fractions import Fraction
from typing import Any, NamedTuple

from ..compiler.program import GAME_ID, THE_GAME
from ..dsl.diagnostics import NOWHERE, Span

Number = int | Fraction
Items = tuple[Any, ...]
Env = dict[str, Any]
Frozen = tuple[tuple[str, Any], ...]
# In a trigger's names: the numbers that things had just before its event took them out of play.
LAST_KNOWN = "#last known"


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

    kind: str
    members: tuple[str, ...]
    span: Span = NOWHERE


class PartRef(NamedTuple):
    bearer: str
    part: int


class EffectRef(NamedTuple):
    """Which lasting effect: the text that made it, what it was made with, and which copy of that it is."""

    text: int
    env: Frozen
    copy: int


class Lasting(NamedTuple):
    """It ends at an `edge` of a period once `starts` more have started. `depth` tells nested periods apart."""

    text: int
    env: Frozen
    source: Items
    owner: Items
    starts: int
    subject: Items | None
    depth: int
    dormant: bool


class Event(NamedTuple):
    """`applied` are the replacements that it has been through, each with the thing that it was then about."""

    routine: str
    args: Items
    tags: frozenset[str] = frozenset()
    source: Items = ()
    owner: Items = ()
    attempted: Number = 0
    cancelled: bool = False
    # For the log: where its things were, and what they had, as far as text that looks back could tell.
    then: tuple[tuple[tuple[str, str], Any], ...] = ()
    applied: frozenset[Hashable] = frozenset()
    you: Items = ()
    held: Lasting | None = None
    # How much the replacement that is looking at it has taken off.
    prevented: Number = 0
    span: Span = NOWHERE

    def with_arg(self, index: int, value: Any) -> Event:
        return self._replace(args=(*self.args[:index], value, *self.args[index + 1 :]))

    def record(self) -> Event:
        """Only what later text can read."""
        return Event(*self[:8])


class Period(NamedTuple):
    """A running period. One that is `taken` has a frame on the stack; any other was only marked as started."""

    name: str
    subject: Items
    taken: bool


class World:
    """Things are known by their names, and `types` lists them in seat order.

    `values` holds only what differs from the declared start. `memory` holds logs, uses and purchases.
    `facts` holds the unknowns, readings and roundings that this run has assumed. `census` keeps what has been worked
    out from `types` alone.
    """

    __slots__ = (
        "census",
        "facts",
        "lasting",
        "latched",
        "memory",
        "periods",
        "square_names",
        "squares",
        "types",
        "unnamed",
        "values",
        "waiting",
        "where",
        "zones",
    )

    def __init__(self) -> None:
        self.types: dict[str, str] = {THE_GAME: GAME_ID}
        self.census: dict[Hashable, Any] = {}
        self.unnamed: frozenset[str] = frozenset()
        self.squares: dict[str, Square] = {}
        self.square_names: dict[Square, str] = {}
        self.values: dict[tuple[str, str], Any] = {}
        self.where: dict[str, Place] = {}
        self.zones: dict[Place, tuple[str | Cluster, ...]] = {}
        self.lasting: dict[EffectRef, Lasting] = {}
        self.periods: tuple[Period, ...] = ()
        self.memory: dict[tuple[Any, ...], Any] = {}
        self.facts: dict[Hashable, int] = {}
        # "As soon as" rules whose condition holds, and triggers that have fired but not yet been taken up.
        self.latched: frozenset[Hashable] = frozenset()
        self.waiting: tuple[Any, ...] = ()

    def copy(self) -> World:
        twin = World.__new__(World)
        # These are replaced, never changed, so they can be shared.
        twin.squares, twin.square_names = self.squares, self.square_names
        twin.types, twin.unnamed, twin.periods = self.types, self.unnamed, self.periods
        twin.latched, twin.waiting, twin.census = self.latched, self.waiting, self.census
        twin.values, twin.where, twin.zones = self.values.copy(), self.where.copy(), self.zones.copy()
        twin.lasting, twin.memory, twin.facts = self.lasting.copy(), self.memory.copy(), self.facts.copy()
        return twin

    def visible(self) -> Hashable:
        """All that someone looking at the table could tell."""
        if "things" not in self.census:
            self.census["things"] = frozenset(self.types.items())
        things = self.census["things"], frozenset(self.where.items())
        return things, frozenset(self.values.items()), frozenset(self.zones.items()), frozenset(self.lasting.items())

    def key(self) -> Hashable:
        return self.key_without_values(), frozenset(self.values.items())

    def key_without_values(self) -> Hashable:
        if "seats" not in self.census:
            self.census["seats"] = frozenset(enumerate(self.types.items()))
        return (
            self.census["seats"],
            frozenset(self.where.items()) if self.where else None,
            frozenset(self.zones.items()) if self.zones else None,
            frozenset(self.lasting.items()) if self.lasting else None,
            frozenset(self.memory.items()) if self.memory else None,
            frozenset(self.facts.items()) if self.facts else None,
            self.periods,
            self.latched,
            self.waiting and frozenset((each, self.waiting.count(each)) for each in self.waiting),
        )

    def of_types(self, types: frozenset[str]) -> tuple[str, ...]:
        """In seat order, with those that have left the game."""
        found: tuple[str, ...] | None = self.census.get(types)
        if found is None:
            found = self.census[types] = tuple([name for name, kind in self.types.items() if kind in types])
        return found

    def set_of_types(self, types: frozenset[str]) -> frozenset[str]:
        found: frozenset[str] | None = self.census.get((types,))
        if found is None:
            found = self.census[types,] = frozenset(self.of_types(types))
        return found

    def depth(self, period: str) -> int:
        return [each[0] for each in self.periods].count(period)

    def add(self, things: dict[str, str]) -> None:
        self.types, self.census = self.types | things, {}

    def add_unnamed(self, kind: str, title: str, count: int = 1) -> list[str]:
        made: list[str] = []
        number = [*self.types.values()].count(kind)
        while len(made) < count:
            number += 1
            # The first of a card goes by the card's own name.
            if (name := title if number == 1 and kind != title else f"{title} {number}") not in self.types:
                made.append(name)
        self.unnamed = self.unnamed.union(made)
        self.add(dict.fromkeys(made, kind))
        return made


def freeze(env: Env, names: tuple[str, ...]) -> Frozen:
    return tuple((name, env[name]) for name in names if name in env)
