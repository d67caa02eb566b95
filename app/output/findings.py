"""Say where a fault is: give diagnostics the lines that they point at, and failures the text behind them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import PurePath
from typing import TYPE_CHECKING

from ...dsl.diagnostics import Diagnostic, RulewrightError, Span
from ...dsl.tables.model import SUFFIXES, Row, Table
from .results import Finding, Location

if TYPE_CHECKING:
    from ...compiler.model.program import Program


class UncompiledError(RulewrightError):
    """A question that does not compile."""

    def __init__(self, message: str, diagnostics: tuple[Diagnostic, ...], findings: tuple[Finding, ...]) -> None:
        super().__init__(message, diagnostics)
        self.findings = findings


@contextmanager
def working_on(what: str) -> Iterator[None]:
    """Name the text behind a failure, since the failure itself cannot."""
    try:
        yield
    except RecursionError:
        advice = "Shorten its longest sentence, or its longest chain of definitions."
        raise RulewrightError(f"Something in {what} is nested too deeply to follow. {advice}") from None
    except RulewrightError:
        raise
    except Exception as error:
        error.add_note(f"It happened in {what}.")
        raise


class Places:
    """Turns spans into what a person sees: a line of a file, or a cell of a table."""

    def __init__(self, texts: Mapping[str, str], program: Program, tables: Sequence[Table] = ()) -> None:
        self.texts, self.program = texts, program
        self.lines: dict[str, list[str]] = {}
        self.tables = {table.label: table for table in tables}
        self.rows: dict[tuple[str, int], list[Row]] = {}
        for table in tables:
            for row in table.rows:
                self.rows.setdefault(row.name.span[:2], []).append(row)

    def has(self, span: Span) -> bool:
        return span.file in self.texts or span.file in self.tables or PurePath(span.file).suffix.lower() in SUFFIXES

    def locate(self, span: Span) -> Location:
        from ...dsl.parser import split_lines

        if span.file not in self.texts:
            return self._in_table(span)
        if span.file not in self.lines:
            self.lines[span.file] = split_lines(self.texts[span.file])
        text = "".join(self.lines[span.file][span.line - 1 : span.line])
        block = self.program.block_at(span)
        # Column 0 stands for the whole line.
        start, end = (span.column, span.end) if span.column else (1, len(text) + 1)
        return Location(span.file, span.line, start, end, text, *((block.title, block.source) if block else ()))

    def _in_table(self, span: Span) -> Location:
        table, rows = self.tables.get(span.file), self.rows.get(span[:2], [])
        file, tab = (table.file, table.tab or None) if table else (span.file, None)
        at = bisect_right(rows, span.column, key=lambda row: row.name.span.column)
        if not at:
            return Location(file, span.line, max(span.column, 1), max(span.end, 2), "", tab=tab)
        row = rows[at - 1]
        cell = next(each for each in reversed(row.cells) if each.span.column <= span.column)
        start, end = (min(each, cell.span.end) - cell.span.column + 1 for each in (span.column, span.end))
        return Location(
            file,
            cell.line,
            start,
            end,
            cell.text,
            row.name.text,
            "",
            tab,
            cell.address or None,
            cell.heading,
            cell.file_line,
        )


def to_findings(
    diagnostics: Iterable[Diagnostic], texts: Mapping[str, str], program: Program, tables: Sequence[Table] = ()
) -> tuple[Finding, ...]:
    places = Places(texts, program, tables)
    return tuple(
        Finding(
            each.code,
            each.severity,
            each.message,
            each.hint,
            each.rules,
            tuple(places.locate(span) for span in dict.fromkeys((each.span, *each.related)) if places.has(span)),
            each.status,
            each.witness,
            each.declared,
        )
        for each in diagnostics
    )
