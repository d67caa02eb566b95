"""Give the compiler's diagnostics the lines that they point at."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from ..dsl.diagnostics import Diagnostic, RulewrightError, Span
from ..dsl.parser import split_lines
from .results import Finding, Location


class UncompiledError(RulewrightError):
    """A question that does not compile."""

    def __init__(self, message: str, diagnostics: tuple[Diagnostic, ...], findings: tuple[Finding, ...]) -> None:
        super().__init__(message, diagnostics)
        self.findings = findings


def to_findings(diagnostics: Iterable[Diagnostic], texts: Mapping[str, str]) -> tuple[Finding, ...]:
    lines: dict[str, list[str]] = {}

    def locate(span: Span) -> Location:
        if span.file not in lines:
            lines[span.file] = split_lines(texts.get(span.file, ""))
        text = "".join(lines[span.file][span.line - 1 : span.line])
        return Location(span.file, span.line, span.column, span.end, text)

    return tuple(
        Finding(
            each.code,
            each.severity,
            each.message,
            each.hint,
            each.rules,
            tuple(locate(span) for span in dict.fromkeys((each.span, *each.related)) if span.file in texts),
        )
        for each in diagnostics
    )
