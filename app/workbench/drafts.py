"""Write what was typed into a page's boxes as lines of the language, and trace faults back to the boxes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ...dsl.diagnostics import Diagnostic, Span
from ...dsl.parser import split_lines
from ...dsl.syntax import Line, spell
from .jobs import Row

INDENT = "    "


@dataclass(frozen=True)
class Fault:
    """An error in the box `row`. `start` and `end` count the characters of its text, or are both 0."""

    code: str
    message: str
    hint: str
    row: int
    start: int = 0
    end: int = 0


class Draft:
    """Each row is its field, with its text indented under that."""

    def __init__(self, rows: Iterable[tuple[int, Row]], file: str) -> None:
        self.file = file
        written: list[str] = []
        # For each line written: its row, and where it starts in the row's text. A field is not in the text.
        self._origins: list[tuple[int, int | None]] = []
        for at, row in rows:
            written.append(f"{' '.join(row.field.split())}:")
            self._origins.append((at, None))
            offset = 0
            for line in split_lines(row.text):
                written.append(INDENT + line)
                self._origins.append((at, offset))
                offset += len(line) + 1
        self.text = "\n".join(written)

    def faults(self, errors: Iterable[Diagnostic]) -> list[Fault]:
        return [*dict.fromkeys(map(self._fault, errors))]

    def row_at(self, span: Span) -> int | None:
        return self._origins[span.line - 1][0] if span.file == self.file else None

    def _fault(self, error: Diagnostic) -> Fault:
        span = next((each for each in (error.span, *error.related) if each.file == self.file), None)
        row, offset = self._origins[span.line - 1] if span else (self._origins[0][0], None)
        if span is None or offset is None:
            return Fault(error.code, error.message, error.hint, row)
        start, end = (offset + max(column - 1 - len(INDENT), 0) for column in (span.column, span.end))
        return Fault(error.code, error.message, error.hint, row, start, end)


def outline(lines: Iterable[Line], depth: int = 0) -> Iterator[tuple[int, Line]]:
    for line in lines:
        if line.text:
            yield depth, line
        yield from outline(line.children, depth + bool(line.text))


def text_of(lines: Iterable[Line]) -> str:
    return "\n".join(INDENT * depth + line.text for depth, line in outline(lines))


def rows_of(lines: Sequence[Line]) -> list[Row]:
    """A ruling's lines, as they would be typed into the page."""
    halves = (line.split() or ((), line) for line in lines)
    return [Row(spell(field).lower(), text_of([rest])) for field, rest in halves]
