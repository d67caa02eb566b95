"""The pieces that a report is laid out in, for the terminal, the HTML page and the workbench alike."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .results import Interval, WinRate


class Mark(NamedTuple):
    """An estimate to plot. `series` tells apart those of one row."""

    value: float
    interval: Interval
    series: int = 0


class Row(NamedTuple):
    cells: tuple[str, ...]
    marks: tuple[Mark, ...] = ()


@dataclass(frozen=True)
class Section:
    """`axis` is the range that the marks are plotted on, and `series` names them. `items` are a plain list."""

    title: str
    text: Sequence[str] = ()
    header: tuple[str, ...] = ()
    rows: Sequence[Row] = ()
    items: Sequence[str] = ()
    axis: Interval = (0, 1)
    series: tuple[str, ...] = ()
    lengths: dict[int, int] = field(default_factory=dict)


def percent(share: float) -> str:
    """Never rounded to a certainty."""
    text = f"{share:.1%}"
    return "<0.1%" if text == "0.0%" and share else ">99.9%" if text == "100.0%" and share < 1 else text


def between(interval: Interval) -> str:
    return " to ".join(map(percent, interval))


def win_rate(rate: WinRate | None) -> str:
    return f"{percent(rate.wins / rate.of)} ({between(rate.interval)})" if rate else "-"
