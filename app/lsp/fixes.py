"""Edits that do what a finding's hint says: respell a word, or add the line that settles a conflict."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...compiler.core.points import POINTS
from ...dsl.diagnostics import Span
from ..output.results import Finding, Location

_SPELLING = re.compile(r"(?:Did you mean '|Use one spelling, or declare '.+ means )(.+)'(?:\?| under)")
_SETTLING = re.compile(r"such as: (order|override|prefer): (.+)")


class Fix(NamedTuple):
    """Put `text` in the place of `span`. One that is `preferred` takes no decision for the designer."""

    title: str
    span: Span
    text: str
    preferred: bool = False


def _respelt(finding: Finding, place: Location) -> Iterator[Fix]:
    better = _SPELLING.search(finding.hint)
    if not better or place is not finding.locations[0]:
        return
    marked = place.text[place.column - 1 : place.end_column - 1]
    # A finding may mark more than the word that it quotes.
    quoted = [word for word in re.findall(r"(?<!\w)'(.+?)'(?!\w)", finding.message) if word in marked]
    if wrong := quoted[0] if quoted else marked if " " not in marked else "":
        start, word = place.column + marked.rindex(wrong), better[1]
        word = word[0].upper() + word[1:] if wrong[0].isupper() and finding.code != "schema" else word
        yield Fix(f"Change '{wrong}' to '{word}'", Span(place.file, place.line, start, start + len(wrong)), word, True)


def _settlements(finding: Finding) -> Iterator[str]:
    """The hint gives one way round, and the designer may want the other."""
    yield from (line for point in POINTS.values() for line in point.lines if line in finding.hint)
    for sort, said in _SETTLING.findall(finding.hint):
        for name in finding.rules:
            if re.search(r"[.!:(]", name) and f'"{name}"' not in said:
                said = said.replace(name, f'"{name}"')
        yield f"{sort}: {said}"
        joint = ", then " if sort == "order" else " beats "
        sides = said.split(joint)
        # A longer chain follows orders that are stated already.
        if len(sides) == 2:
            yield f"{sort}: {joint.join(reversed(sides))}"
        if len(sides) == 2 and sort == "order":
            yield f"order: {' and '.join(sides)} as the players choose"


def _end_of_block(lines: Sequence[str], number: int) -> int:
    for at, line in enumerate(lines[number:], number + 1):
        if line.strip() and not line.lstrip().startswith("#"):
            if not line[0].isspace():
                break
            number = at
    return number


def fixes(finding: Finding, place: Location, lines: Sequence[str], newline: str | None) -> Iterator[Fix]:
    """`lines` are those of the file that `place` is in. `newline` is None if a block cannot be added to it."""
    yield from _respelt(finding, place)
    last = _end_of_block(lines, place.line)
    for line in _settlements(finding) if newline and last <= len(lines) else ():
        end = len(lines[last - 1]) + 1
        yield Fix(f"Add '{line}'", Span(place.file, last, end, end), f"{newline}{newline}{line}")
