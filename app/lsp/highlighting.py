"""What colour each stretch of a rules file has."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, get_args

from ...compiler.declare.blocks import ATTRIBUTES, SORTS
from ...dsl.diagnostics import Span
from ...dsl.parser import parse, split_lines
from ...dsl.syntax import Line
from .proposals import FIELDS
from .symbols import Style, Symbols

STYLES = ("keyword", "comment", "string", "number", *get_args(Style))
_FIELDS = {"source", "id", "basis", "reason", "printed", "use", *(name for names in FIELDS.values() for name in names)}


class Stretch(NamedTuple):
    span: Span
    style: str
    declares: bool = False


def _keywords(line: Line, top: Line) -> Iterator[Stretch]:
    words = [token.text.lower() for token in line.tokens[:2]]
    if line is top:
        count = 2 if words[1:] and words[0] in ("replace", "extend") and words[1] in SORTS else 0
        count = count or int(bool(words) and words[0] in (*SORTS, "replace", "extend", "basis", "use"))
    else:
        is_field = line.split() is not None and (words[1:] == [":"] or words[0] in ("chance", "average"))
        is_attribute = top.text.lower().startswith(("kind", "extend kind", "replace kind")) and not line.split()
        count = int(bool(words) and (words[0] in _FIELDS if is_field else is_attribute and words[0] in ATTRIBUTES))
    return (Stretch(token.span, "keyword") for token in line.tokens[:count])


def _literals(line: Line) -> Iterator[Stretch]:
    for reminder in line.reminders:
        start = line.span.column + line.text.find(reminder)
        yield Stretch(line.span._replace(column=start, end=start + len(reminder)), "comment")
    for token in line.tokens:
        if token.sort in ("number", "dice", "string"):
            yield Stretch(token.span, "string" if token.sort == "string" else "number")


def stretches(file: str, text: str, symbols: Symbols) -> list[Stretch]:
    """In order, with no overlaps. A keyword comes before a name, and a name before what it is spelt with."""
    lines = [(line, top) for top in parse(text, file) for line in top.walk()]
    found = [each for line, top in lines for each in _keywords(line, top)]
    found += [Stretch(use.span, use.symbol.style, use.role == "declaration") for use in symbols.uses(file)]
    found += [each for line, _ in lines for each in _literals(line)]
    for number, written in enumerate(split_lines(text), 1):
        if written.lstrip().startswith("#"):
            found.append(Stretch(Span(file, number, written.index("#") + 1, len(written) + 1), "comment"))
    kept: list[Stretch] = []
    for each in sorted(found, key=lambda each: each.span[1:3]):
        if not kept or (each.span.line, each.span.column) >= (kept[-1].span.line, kept[-1].span.end):
            kept.append(each)
    return kept
