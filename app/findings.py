"""Say where a fault is: give diagnostics the lines that they point at, and failures the text behind them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ..dsl.diagnostics import Diagnostic, RulewrightError, Span
from .results import Finding, Location

if TYPE_CHECKING:
    from ..compiler.program import Program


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


def to_findings(diagnostics: Iterable[Diagnostic], texts: Mapping[str, str], program: Program) -> tuple[Finding, ...]:
    from ..dsl.parser import split_lines

    lines: dict[str, list[str]] = {}

    def locate(span: Span) -> Location:
        if span.file not in lines:
            lines[span.file] = split_lines(texts.get(span.file, ""))
        text = "".join(lines[span.file][span.line - 1 : span.line])
        block = program.block_at(span)
        named = (block.title, block.source) if block else ()
        return Location(span.file, span.line, span.column, span.end, text, *named)

    return tuple(
        Finding(
            each.code,
            each.severity,
            each.message,
            each.hint,
            each.rules,
            tuple(locate(span) for span in dict.fromkeys((each.span, *each.related)) if span.file in texts),
            each.status,
            each.witness,
        )
        for each in diagnostics
    )
