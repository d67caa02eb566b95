"""The one interface through which every branch is taken, and the ways in which a run can stop short."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import comb, factorial, prod
from typing import Any, Literal

from ..dsl.diagnostics import NOWHERE, Span
from .state import Items, World

Kind = Literal["choice", "chance", "order", "tie", "unknown", "reading"]
# The indices of the options taken, in order, with repeats.
Answer = tuple[int, ...]


@dataclass
class Decision:
    """Take from `least` to `most` of the options, each up to its limit (1 if there are no `limits`).

    By chance, options are drawn in proportion to their limits, or rolled by their `weights` if there are any.
    An answer is used by the step that asked, unless it is kept in the state: as a `fact`, or by `keep`.
    """

    kind: Kind
    what: str
    options: Sequence[str]
    span: Span = NOWHERE
    least: int = 1
    most: int = 1
    limits: Sequence[int] | None = None
    weights: Sequence[int] | None = None
    chooser: Items = ()
    fact: Hashable | None = None
    keep: Callable[[World, Answer], None] | None = None
    # Whether `keep` could be applied to another state.
    applies: Callable[[World], bool] | None = None
    # Other words that a script may use for each option.
    aliases: Sequence[tuple[str, ...]] | None = None
    # For an order among abilities: each option's ability, with what tells this use of it from others.
    parties: Sequence[tuple[Any, ...]] | None = None
    # The count and sides of numbered dice.
    dice: tuple[int, int] | None = None
    # A choice of order, which a script need not answer.
    incidental: bool = False

    def only_answer(self) -> Answer | None:
        if self.most == 1 < len(self.options):
            return None
        limits = self.limits or [1] * len(self.options)
        if not self.most or not self.options:
            return ()
        if self.least >= sum(limits):
            return tuple(index for index, limit in enumerate(limits) for _ in range(limit))
        return (0,) * self.least if len(limits) == 1 and self.least == self.most else None

    def answers(self) -> Iterator[Answer]:
        limits = self.limits or [1] * len(self.options)
        if self.least == self.most == 1:
            return ((index,) for index, limit in enumerate(limits) if limit)
        room = [sum(limits[index:]) for index in range(len(limits) + 1)]
        return (
            answer for size in range(self.least, min(self.most, room[0]) + 1) for answer in _take(size, limits, room)
        )

    @cached_property
    def _total_weight(self) -> int:
        return sum(self.weights or ())

    def probability(self, answer: Answer) -> Fraction:
        counts = {index: answer.count(index) for index in answer}
        if self.weights:
            ways = factorial(len(answer)) // prod(map(factorial, counts.values()))
            return Fraction(ways * prod(self.weights[index] for index in answer), self._total_weight ** len(answer))
        limits = self.limits or [1] * len(self.options)
        return Fraction(
            prod(comb(limits[index], count) for index, count in counts.items()), comb(sum(limits), len(answer))
        )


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
        # The abilities in a loop.
        self.culprits = frozenset(culprits)


class RefusedError(Exception):
    """Something that had to be done in full cannot be."""

    def __init__(self, reason: str, span: Span) -> None:
        super().__init__(reason)
        self.reason, self.span = reason, span


class PaidError(Exception):
    """A trial run has got as far as it needed to."""
