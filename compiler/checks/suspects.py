"""A suspect is a fault that the text suggests. Only a run can confirm it."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from ...dsl.diagnostics import NOWHERE, Span
from ..model.abilities import Ability
from ..model.program import Type
from .causes import Unit

_T = TypeVar("_T")
_U = TypeVar("_U")


@dataclass(frozen=True)
class Suspect:
    """`units` are the texts involved. `ways` are texts to set going, and `events` routines to bring about.

    A fault at one `span` has a `gist`, which is equal wherever cards make the same mistake.
    One that takes several steps has a `plot`: texts, or routines by name, that follow one thing of the `star` types.
    It may need a `crowd` of further things of each kind, or a zone that is `full`.
    """

    code: str
    units: tuple[Unit, ...]
    events: tuple[str, ...] = ()
    ways: tuple[Unit, ...] = ()
    span: Span = NOWHERE
    gist: Hashable = None
    plot: tuple[Unit | str, ...] = ()
    star: Type = frozenset()
    crowd: int = 0
    full: str = ""

    @property
    def is_of_copies(self) -> bool:
        """Whether it is about the order of one card's text with that of its own copy."""
        text = self.units[0] if self.code == "order-conflict" and len(set(self.units)) == 1 else None
        return isinstance(text, Ability) and bool(text.kind or text.lasting or text.granted)


class Lead(NamedTuple):
    """Suspects about these texts, the most varied first. There may be very many, so they are made as they are taken."""

    code: str
    units: Sequence[Unit]
    suspects: Iterator[Suspect]


def in_turns(sources: Iterable[Iterator[_T]]) -> Iterator[_T]:
    """One from each, then a second from each, and so on. A source is not opened before its turn."""
    waiting: deque[Iterator[_T]] = deque()
    for source in sources:
        for first in source:
            yield first
            waiting.append(source)
            break
    while waiting:
        for item in (source := waiting.popleft()):
            yield item
            waiting.append(source)
            break


def across(ones: Sequence[_T], others: Sequence[_U]) -> Iterator[tuple[_T, _U]]:
    """Every pair of one from each, in an order that soon brings in them all."""
    if len(ones) < len(others):
        return ((one, other) for other, one in across(others, ones))
    return ((one, others[(at + shift) % len(others)]) for shift in range(len(others)) for at, one in enumerate(ones))


def among(items: Sequence[_T]) -> Iterator[tuple[_T, _T]]:
    """Every pair of two different items, neighbours first."""
    return (pair for gap in range(1, len(items)) for pair in zip(items, items[gap:], strict=False))
