"""Write a new situation as a ruling's lines, and trace positions in them back to what the asker typed."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...dsl.diagnostics import Diagnostic, RulewrightError, Span
from ...dsl.parser import split_lines
from ...runtime.rulings.results import Outcome, TraceStep

FILE = "<question>"
INDENT = "    "
SCRIPTS = ("choosing", "rolling")
# These only say how the rules are to be read.
SETTLING = ("prefer", "convention")
_SETTING = (*SETTLING, "given")
_STAGE = ("when", "choosing", "rolling", "refused", "then")
# A field's name and the asker's text for it.
Part = tuple[str, str]


def _stages(parts: Sequence[Part]) -> list[list[Part]]:
    """A `when` that comes after an earlier one's script or checks starts a new stage."""
    stages: list[list[Part]] = [[]]
    for part in parts:
        fields = [field for field, _ in stages[-1]]
        if part[0] == "when" and "when" in fields and fields[-1] != "when":
            stages.append([])
        if part[0] in _STAGE:
            stages[-1].append(part)
    return stages


def _is_blank(line: str) -> bool:
    return line.strip()[:1] in ("", "#")


def laid_out(field: str, lines: Sequence[str]) -> Iterator[tuple[str, int | None]]:
    """What to write for a field's lines: each lead, and which line follows it, if one does."""
    if field in SCRIPTS:
        # On a line of its own, an answer such as "(2, 1)" would be reminder text.
        yield from ((f"{field}: ", at) for at, line in enumerate(lines) if not _is_blank(line))
    else:
        yield f"{field}:", None
        yield from ((INDENT, at) for at in range(len(lines)))


class Posed:
    """`text` is for the compiler. `typed` has the asker's lines, under names such as "--given"."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self._lines: list[str] = []
        # For each line: the flag and its line, and the width of what was put before that.
        self._origins: list[tuple[str, int, int]] = []
        self._typed: dict[str, list[str]] = {}
        for field in _SETTING:
            for part in parts:
                self._add(field, [part])
        for stage in _stages(parts):
            fields = {field for field, _ in stage}
            if "when" not in fields and (script := sorted(fields & {*SCRIPTS})):
                raise RulewrightError(f"--{script[0]} answers the decisions of a --when, and there is none. Add one.")
            for field in _STAGE:
                self._add(field, stage)
        self.text = "\n".join(self._lines)
        self.typed = {name: "\n".join(lines) for name, lines in self._typed.items()}

    def _add(self, field: str, parts: Sequence[Part]) -> None:
        texts = [text for name, text in parts if name == field]
        if not texts:
            return
        name = f"--{field}"
        typed = self._typed.setdefault(name, [])
        start = len(typed)
        for text in texts:
            lines = split_lines(textwrap.dedent(text).strip())
            if all(map(_is_blank, lines)):
                raise RulewrightError(f"{name} is empty. Put its words in quotation marks after it, or leave it out.")
            typed += lines
        for lead, at in laid_out(field, typed[start:]):
            self._lines.append(lead if at is None else lead + typed[start + at])
            self._origins.append((name, start + (at or 0) + 1, len(lead)))

    def _origin(self, line: int) -> tuple[str, int, int]:
        return self._origins[min(max(line, 1), len(self._origins)) - 1]

    def _span(self, span: Span) -> Span:
        if span.file != FILE:
            return span
        name, line, margin = self._origin(span.line)
        if span.column <= margin:
            return Span(name, line, 1, len(self._typed[name][line - 1]) + 1)
        return Span(name, line, span.column - margin, max(span.end - margin, 2))

    def diagnostic(self, found: Diagnostic) -> Diagnostic:
        hint = found.hint.replace("'given:'", "--given").replace("given:", "--given")
        related = tuple(map(self._span, found.related))
        return replace(found, span=self._span(found.span), related=related, hint=hint, rules=())

    def step(self, step: TraceStep) -> TraceStep:
        if step.file != FILE:
            return step
        name, line, _ = self._origin(step.line)
        return replace(step, file=name, line=line)

    def outcome(self, outcome: Outcome) -> Outcome:
        return replace(outcome, trace=tuple(map(self.step, outcome.trace)))
