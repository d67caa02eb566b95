"""Write what was typed into a page's boxes as lines of the language, and trace faults back to the boxes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from ...dsl.diagnostics import Diagnostic, Span
from ...dsl.parser import split_lines
from ...dsl.syntax import Line, spell
from ..asking.posing import laid_out
from ..editing.texts import text_of
from .jobs import Row


@dataclass(frozen=True)
class Fault:
    """An error in the box `row`. `start` and `end` count the characters of its text, or are both 0.

    `word` is the one that the game does not know, if that is the fault.
    """

    code: str
    message: str
    hint: str
    row: int
    start: int = 0
    end: int = 0
    word: str = ""


class Draft:
    """`rows` have their numbers, since empty ones may have been left out."""

    def __init__(self, rows: Iterable[tuple[int, Row]], file: str) -> None:
        self.file = file
        written: list[str] = []
        # For each line written: its row, where its text starts in the row's, and the width of what was put before that.
        self._origins: list[tuple[int, int, int]] = []
        for number, row in rows:
            lines = split_lines(row.text)
            starts = [0, *accumulate(len(line) + 1 for line in lines)]
            for lead, at in laid_out(" ".join(row.field.split()), lines):
                written.append(lead if at is None else lead + lines[at])
                self._origins.append((number, starts[at or 0], len(lead)))
        self.text = "\n".join(written)

    def faults(self, errors: Iterable[Diagnostic]) -> list[Fault]:
        return [*dict.fromkeys(map(self._fault, errors))]

    def row_at(self, span: Span) -> int | None:
        return self._origins[span.line - 1][0] if span.file == self.file else None

    def _fault(self, error: Diagnostic) -> Fault:
        span = next((each for each in (error.span, *error.related) if each.file == self.file), None)
        row, offset, margin = self._origins[span.line - 1 if span else 0]
        if span is None or span.column <= margin:
            return Fault(error.code, error.message, error.hint, row)
        start, end = (offset + column - 1 - margin for column in (span.column, span.end))
        return Fault(error.code, error.message, error.hint, row, start, end)


def rows_of(lines: Sequence[Line]) -> list[Row]:
    """A ruling's lines, as they would be typed into the page."""
    halves = (line.split() or ((), line) for line in lines)
    return [Row(spell(field).lower(), text_of([rest])) for field, rest in halves]
