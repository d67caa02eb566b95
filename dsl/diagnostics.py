"""Positions in source text, and the one record that describes a problem."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple


class Span(NamedTuple):
    """A run of characters on one line. Lines and columns count from 1; `end` is the column after the last."""

    file: str
    line: int
    column: int
    end: int

    def through(self, other: Span) -> Span:
        """Stretch to the end of `other`, if that is further along the same line."""
        if other[:2] == self[:2] and other.end > self.end:
            return Span(self.file, self.line, self.column, other.end)
        return self

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


NOWHERE = Span("", 0, 0, 0)


@dataclass(frozen=True)
class Diagnostic:
    """What is wrong, where, and a way forward."""

    code: str
    message: str
    span: Span
    hint: str = ""
    rules: tuple[str, ...] = ()
    related: tuple[Span, ...] = ()
    severity: str = "error"
    # For a conflict: "confirmed", with a ruling that shows it, or "possible".
    status: str | None = None
    witness: str | None = None
    # The author wrote it down, as two readings or as a gap.
    declared: bool = False


class TextError(Exception):
    """Text that cannot be compiled. The compiler catches it, records the diagnostics and goes on."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(diagnostics[0].message)
        self.diagnostics = diagnostics


def problem(code: str, message: str, span: Span, hint: str = "") -> TextError:
    return TextError(Diagnostic(code, message, span, hint))


UNREAD = "unread"


def unread(
    message: str, span: Span, hint: str, rules: tuple[str, ...] = (), related: tuple[Span, ...] = ()
) -> Diagnostic:
    """A warning that some input is passed over, or is read by a guess that changes results."""
    return Diagnostic(UNREAD, message, span, hint, rules, related, "warning")


class RulewrightError(Exception):
    """Input that cannot be used at all: a missing game, an unreadable file, a question that does not compile."""

    def __init__(self, message: str, diagnostics: tuple[Diagnostic, ...] = ()) -> None:
        super().__init__(message)
        self.diagnostics = diagnostics
