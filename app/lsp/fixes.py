"""A finding's fixes as edits to the file that it is shown in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...dsl.diagnostics import Span
from ..editing.fixes import respelling, settlements
from ..editing.texts import end_of_block
from ..output.results import Finding, Location
from .analysis import span_of_place


class Edit(NamedTuple):
    """Put `text` in the place of `span`. One that is `preferred` takes no decision for the designer."""

    title: str
    span: Span
    text: str
    preferred: bool = False


def fixes(finding: Finding, place: Location, lines: Sequence[str], newline: str | None) -> Iterator[Edit]:
    """`lines` are those of the file that `place` is in. `newline` is None if a block cannot be added to it."""
    if place is finding.locations[0] and (found := respelling(finding)):
        yield Edit(found[0].says, span_of_place(found[1]), found[0].text, preferred=True)
    last = end_of_block(lines, place.line)
    for fix in settlements(finding) if newline and last <= len(lines) else ():
        end = len(lines[last - 1]) + 1
        yield Edit(f"Add '{fix.text}'", Span(place.file, last, end, end), f"{newline}{newline}{fix.text}")
