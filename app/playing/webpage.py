"""A simulation as one HTML page, with its plots drawn in SVG. It has no scripts, and loads nothing."""

from __future__ import annotations

from collections import Counter
from importlib.resources import files
from math import ceil
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined

from ..output.page import printable
from .results import SimulationReport
from .sections import all_warnings, headline, parts

_MOST_BARS, _MOST_LABELS = 40, 14


class _Bar(NamedTuple):
    """`height` is a share of the tallest. Not every bar has room for its `label`."""

    span: str
    label: str
    games: int
    height: float


def histogram(lengths: dict[int, int]) -> list[_Bar]:
    shortest = min(lengths)
    width = ceil((max(lengths) - shortest + 1) / _MOST_BARS)
    bins = Counter[int]()
    for length, games in lengths.items():
        bins[(length - shortest) // width] += games
    tallest, every = max(bins.values()), ceil((max(bins) + 1) / _MOST_LABELS)
    bars = []
    for at in range(max(bins) + 1):
        start = shortest + at * width
        span = f"{start} to {start + width - 1}" if width > 1 else str(start)
        bars.append(_Bar(span, "" if at % every else str(start), bins[at], bins[at] / tallest))
    return bars


def webpage(title: str, report: SimulationReport, command: str) -> str:
    """ASCII only, so that it can go through any pipe."""
    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    template = environment.from_string(files(__package__).joinpath("report.html").read_text(encoding="utf-8"))
    text = template.render(
        title=title,
        headline=headline(title, report),
        warnings=all_warnings(report),
        parts=parts(report, command),
        histogram=histogram,
    )
    return text.encode("ascii", "xmlcharrefreplace").decode() + "\n"
