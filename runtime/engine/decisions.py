"""The one interface through which every branch is taken, and the ways in which a run can stop short."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from math import comb, factorial, prod
from typing import Any, Generic, TypeVar

from ...compiler.core.nodes import DecisionKind
from ...compiler.core.points import Point
from ...dsl.diagnostics import NOWHERE, Span

_T = TypeVar("_T")
Items = tuple[Any, ...]
# The indices of the options taken, in order, with repeats.
Answer = tuple[int, ...]
MOST_OPTIONS = 20_000


class lazy(Generic[_T]):
    """`cached_property` without the lock, which costs more than most of what is cached here."""

    def __init__(self, compute: Callable[[Any], _T]) -> None:
        self._compute = compute

    def __get__(self, instance: Any, owner: type) -> _T:
        value: _T = instance.__dict__.setdefault(self._compute.__name__, self._compute(instance))
        return value


class Decision:
    """Take from `least` to `most` of the `pool`. Items that nothing tells apart make one option, with a higher limit.

    By chance, options are drawn in proportion to their limits, or rolled by their `weights` if there are any.
    An answer goes to a `var`, or stays in the state: as a `fact`, by `keep`, or by its `site` for the asking step.
    """

    least = most = 1
    chooser: Items = ()
    style = "plain"
    weights: Sequence[int] | None = None
    # How often each item of the pool may be taken, if not once.
    shares: Sequence[int] | None = None
    var: str | None = None
    fact: Hashable = None
    site: Hashable = None
    point: Point | None = None
    keep: Callable[[Any, Items], None] | None = None
    # Whether `keep` could be applied to another state.
    applies: Callable[[Any], bool] | None = None
    # For an order among texts: each option's text, with what tells this use of it from others.
    parties: Sequence[Items] | None = None
    # The count and sides of numbered dice.
    dice: tuple[int, int] | None = None
    # A choice of order, which a script need not answer.
    incidental = False
    # For a secret choice, the record that its answer goes into; and whether things are options by what is on them.
    sealed: Any = None
    by_faces = False

    def __init__(self, kind: DecisionKind, span: Span, **details: Any) -> None:
        self.__dict__ = details
        self.kind, self.span = kind, span

    @lazy
    def what(self) -> str:
        return ""

    @lazy
    def pool(self) -> Items:
        return ()

    def label(self, item: Any) -> str:
        return str(item)

    def other_names(self, item: Any) -> tuple[str, ...]:
        return ()

    @lazy
    def classes(self) -> Sequence[Sequence[Any]]:
        return [(item,) for item in self.pool]

    @lazy
    def options(self) -> Sequence[str]:
        return [self.label(each[0]) for each in self.classes]

    @lazy
    def aliases(self) -> Sequence[tuple[str, ...]]:
        """Other words that a script may use for each option."""
        return [tuple(name for item in each for name in self.other_names(item)) for each in self.classes]

    @lazy
    def limits(self) -> Sequence[int]:
        return self.shares or ([self.most] * len(self.pool) if self.weights else [*map(len, self.classes)])

    def taken(self, answer: Answer) -> Items:
        if len(answer) == 1:
            return (self.classes[answer[0]][0],)
        if self.shares or self.weights:
            return tuple(self.pool[index] for index in answer)
        return tuple(item for index, count in Counter(answer).items() for item in self.classes[index][:count])

    def answer_of(self, items: Items) -> Answer:
        indices = {item: at for at, each in enumerate(self.classes) for item in each}
        return tuple(sorted(indices[item] for item in items))

    def only_answer(self) -> Answer | None:
        if self.most == 1 < len(self.classes):
            return None
        limits = self.limits
        if not self.most or not limits:
            return ()
        if self.least >= sum(limits):
            return tuple(index for index, limit in enumerate(limits) for _ in range(limit))
        return (0,) * self.least if len(limits) == 1 and self.least == self.most else None

    def answers(self) -> Iterator[Answer]:
        if self.least == self.most == 1:
            return zip(range(len(self.classes)))
        limits, room = self.limits, [0]
        for limit in reversed(limits):
            room.append(room[-1] + limit)
        room.reverse()
        sizes = range(self.least, min(self.most, room[0]) + 1)
        return (answer for size in sizes for answer in _take(size, limits, room))

    def ways(self, answer: Answer) -> int:
        """How likely an answer is by chance, in proportion to the others."""
        counts = Counter(answer)
        if self.weights:
            orders = factorial(len(answer)) // prod(map(factorial, counts.values()))
            return orders * prod(self.weights[index] for index in answer)
        return prod(comb(self.limits[index], count) for index, count in counts.items())

    def chances(self, answers: Sequence[Answer]) -> list[Fraction]:
        ways = [*map(self.ways, answers)]
        total = sum(ways)
        return [Fraction(each, total) for each in ways]


def _take(size: int, limits: Sequence[int], room: Sequence[int]) -> Iterator[Answer]:
    pending: list[tuple[Answer, int]] = [((), 0)]
    while pending:
        taken, start = pending.pop()
        left = size - len(taken)
        if not left:
            yield taken
        elif left <= room[start]:
            pending += [(taken + (start,) * count, start + 1) for count in range(min(left, limits[start]) + 1)]


class UndecidedError(Exception):
    """A step has met a decision. It has changed nothing yet, and is run again once there is an answer."""

    def __init__(self, decision: Decision) -> None:
        self.decision = decision


class StoppedError(Exception):
    """A "gap", "empty", "loop", "budget" or "depth" leaves a run open. Any other status fails its ruling."""

    def __init__(self, status: str, reason: str, span: Span = NOWHERE, culprits: Iterable[Any] = ()) -> None:
        super().__init__(reason)
        self.status, self.reason, self.span = status, reason, span
        # The texts in a loop.
        self.culprits = frozenset(culprits)


class RefusedError(Exception):
    """Something that had to be done in full cannot be."""

    def __init__(self, reason: str, span: Span) -> None:
        self.reason, self.span = reason, span


class PaidError(Exception):
    """A trial run has got as far as it needed to."""
