"""A card or rule as it is printed, with the words that were not understood marked."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ...compiler.build import Compiled
from ...compiler.model.program import Block
from ...dsl.diagnostics import Diagnostic
from ...dsl.syntax import Line
from ..editing.texts import number_in, outline


@dataclass(frozen=True)
class Printed:
    """A line of text. `marks` are the start, end and message of each error in it."""

    text: str
    depth: int
    marks: tuple[tuple[int, int, str], ...]


@dataclass(frozen=True)
class Face:
    """`kind` is what a card is one of, and for any other block the word that declares it."""

    name: str
    kind: str
    basis: str
    understood: bool
    numbers: tuple[tuple[str, str], ...]
    lines: tuple[Printed, ...]


def _marks(line: Line, errors: Sequence[Diagnostic]) -> tuple[tuple[int, int, str], ...]:
    """A line that stands for a table's cell of numbers has the cell's span, so it can only be marked whole."""
    span = line.span
    return tuple(
        (0, len(line.text), each.message)
        if each.span == span
        else (max(each.span.column - span.column, 0), each.span.end - span.column, each.message)
        for each in errors
        if each.span[:2] == span[:2]
        and (each.span == span or (each.span.column < span.end and each.span.end > span.column))
    )


def face_of(block: Block, kind: str, errors: Sequence[Diagnostic], compiled: Compiled) -> Face:
    numbers, text = [], []
    for line in block.lines:
        number = number_in(line, compiled) if block.sort == "card" and not _marks(line, errors) else None
        if number:
            numbers.append(number)
        else:
            text.append(line)
    lines = tuple(Printed(line.text, depth, _marks(line, errors)) for depth, line in outline(text))
    return Face(block.title, kind, block.basis, block.understood and not errors, tuple(numbers), lines)
