"""Find one number of a card or a rule, and give the game's text with another in its place.

A sweep is written as the name, and then the words around the number with the values in its place: "Spark: cost 1..4".
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from ...compiler.declare.blocks import field_name
from ...compiler.declare.tables import is_from_number
from ...compiler.english.hints import did_you_mean
from ...compiler.model import ir
from ...compiler.model.program import Block, Kind
from ...dsl.diagnostics import RulewrightError, Span
from ...dsl.parser import parse, parse_line
from ...dsl.sources import Sources
from ...dsl.syntax import Line, Token, Tokens, spell
from ...dsl.tables.model import Cell, Row
from ...dsl.words import listed, number_value
from ..loaded import LoadedGame

_MOST_VALUES, _MOST_LISTED = 30, 8
_WHOLE = r"(?:(?<![\w/])-)?\d{1,9}"
_VALUES = re.compile(rf"(?<![\d.,])({_WHOLE})\s*\.\.\s*({_WHOLE})(?!\d)|{_WHOLE}(?:\s*,\s*{_WHOLE})+(?!\d)")
_EXAMPLE = "Write the name, and the words around the number with a range or a list in its place: 'Spark: cost 1..4'."
_HAS_NO_NUMBERS = ("ruling", "situation", "waive", "extension", "words", "convention", "basis")
_ADDED = "(the sweep)"


class _Number(NamedTuple):
    """`before` and `after` are the rest of its sentence. One that is a card's `field` may be named on either side."""

    value: int
    before: str
    after: str
    edit: Callable[[Sources, int], Sources]
    is_field: bool = False

    def worded(self, number: object) -> str:
        before, after = re.findall(r"\S+\s*", self.before)[-3:], re.findall(r"\s*\S+", self.after)[:2]
        return f"{''.join(before)}{number}{''.join(after)}"


@dataclass(frozen=True)
class Swept:
    name: str
    number: _Number
    values: tuple[int, ...]
    # What was written before the values, and after them.
    around: tuple[str, str]

    def at(self, value: int) -> str:
        """The same sweep with this value alone."""
        return f"{self.name}: {self.around[0]}{value}..{value}{self.around[1]}"

    def sources(self, game: LoadedGame, value: int) -> Sources:
        return self.number.edit(game.sources, value)


def _spliced(text: str, start: int, end: int, value: int) -> str:
    return f"{text[:start]}{value}{text[end:]}"


def _in_text(at: Span, sources: Sources, value: int) -> Sources:
    if at.file in sources.files:
        lines = sources.files[at.file].split("\n")
        lines[at.line - 1] = _spliced(lines[at.line - 1], at.column - 1, at.end - 1, value)
        return replace(sources, files=sources.files | {at.file: "\n".join(lines)})

    def holds(cell: Cell) -> bool:
        return cell.span[:2] == at[:2] and 0 <= at.column - cell.span.column < len(cell.text)

    row, index = next((x, i) for t in sources.tables for x in t.rows for i, cell in enumerate(x.text) if holds(cell))
    start = at.column - row.text[index].span.column
    text = _spliced(row.text[index].text, start, start + at.end - at.column, value)

    def edited(each: Row) -> Row:
        """A card's copies may each have a row."""
        if (each.name.text.casefold(), each.printed) != (row.name.text.casefold(), row.printed):
            return each
        return replace(each, text=(*each.text[:index], each.text[index]._replace(text=text), *each.text[index + 1 :]))

    return replace(sources, tables=tuple(replace(x, rows=tuple(map(edited, x.rows))) for x in sources.tables))


def _in_field(header: str, field: str, sources: Sources, value: int) -> Sources:
    return replace(sources, files=sources.files | {_ADDED: f"extend {header}:\n    {field}: {value}\n"})


def _written(sentence: Tokens, is_field: bool) -> Iterator[_Number]:
    for at, token in enumerate(sentence):
        before, after = (
            spell(sentence[: at + 1]).removesuffix(token.text),
            spell(sentence[at:]).removeprefix(token.text),
        )
        for start, end, value in _digits(token):
            span = token.span._replace(column=token.span.column + start, end=token.span.column + end)
            yield _Number(
                value, before + token.text[:start], token.text[end:] + after, partial(_in_text, span), is_field
            )


def _digits(token: Token) -> list[tuple[int, int, int]]:
    if token.sort == "dice":
        return [(*each.span(), int(each[0])) for each in re.finditer(r"\d+", token.text)]
    value = number_value(token) if token.sort in ("number", "word") else None
    return [(0, len(token.text), value)] if type(value) is int else []


def _numbers(game: LoadedGame, block: Block, card: Kind | None) -> Iterator[_Number]:
    """A card's numbers that come from a sheet or from its kind, and its copies, are set by extending it."""
    text = game.sources.files.get(block.span.file, "")
    top: list[Line] = [each for each in parse(text, block.span.file) if each.span.line == block.span.line]
    header = [(line.split() or (line.tokens,))[0] for line in top]
    own = [each for each in block.lines if not is_from_number(each)]
    yield from (number for tokens in header if not card for number in _written(tokens, False))
    for line in (each for top in own for each in top.walk()):
        is_field = bool(card and field_name(line) and len(line.tokens) == len(field_name(line).split()) + 2)
        yield from (number for sentence in line.sentences for number in _written(sentence, is_field))
    if card:
        slots = ((name, each.slots.get(card.id)) for name, each in game.compiled.program.attributes.items())
        fields = {name: slot.base.value for name, slot in slots if slot and isinstance(slot.base, ir.Const)}
        called = re.sub(r"(?i)^replace\s+", "", spell(header[0])) if header else f'card "{card.name}"'
        for name, value in (fields | {"copies": card.copies}).items():
            if type(value) is int and name.lower() not in map(field_name, own):
                yield _Number(value, f"{name} ", "", partial(_in_field, called, name), True)


def _fitting(game: LoadedGame, numbers: Sequence[_Number], before: str, after: str) -> list[_Number]:
    def keys(text: str) -> tuple[str, ...]:
        tokens = parse_line(text, Span("", 1, 1, 1)).tokens
        return game.compiled.words.lexicon.keys([each for each in tokens if each.text not in (":", "=", ",", "+")])

    lead, tail = keys(before), keys(after)

    def fits(number: _Number) -> bool:
        its_lead = keys(number.before)
        is_after = number.is_field and not lead and tail == its_lead
        return is_after or (its_lead[::-1][: len(lead)] == lead[::-1] and keys(number.after)[: len(tail)] == tail)

    return [*filter(fits, numbers)]


def _values(found: re.Match[str]) -> Sequence[int]:
    if found[1] is None:
        return sorted({int(each) for each in found[0].split(",")})
    low, high = sorted(map(int, found.groups()))
    return range(low, high + 1)


def read_sweep(game: LoadedGame, wanted: str) -> Swept:
    """Raises RulewrightError unless the words fit exactly one number."""
    program, wanted = game.compiled.program, wanted.strip()
    blocks = [each for each in program.blocks if each.sort not in _HAS_NO_NUMBERS]
    named = [each for each in blocks if re.match(rf"{re.escape(each.title)}(?!\w)", wanted, re.IGNORECASE)]
    if not named:
        name = wanted.partition(":")[0]
        hint = did_you_mean(name, (each.title for each in blocks), _EXAMPLE)
        raise RulewrightError(f"{game.name} has no card or rule called '{name}' to sweep. {hint}")
    name = max((each.title for each in named), key=len)
    rest = wanted[len(name) :].lstrip(": ")
    if len(ranges := [*_VALUES.finditer(rest)]) != 1:
        raise RulewrightError(f"'{wanted}' must have one range or list of whole numbers. {_EXAMPLE}")
    if len(values := _values(ranges[0])) > _MOST_VALUES:
        raise RulewrightError(f"A sweep can have at most {_MOST_VALUES} values. List some of them, as in 10,20,30.")
    cards = {kind.block: kind for kind in program.kinds.values() if kind.is_card}
    numbers = [
        x for each in named if each.title.casefold() == name.casefold() for x in _numbers(game, each, cards.get(each))
    ]
    around = rest[: ranges[0].start()], rest[ranges[0].end() :]
    found = _fitting(game, numbers, *around)
    if len(found) == 1:
        return Swept(name, found[0], tuple(values), around)
    if not numbers:
        raise RulewrightError(f"{name} has no number to sweep. Write a number that it has as digits, not as 'a'.")
    ways = [f"'{name}: {each.worded(ranges[0][0])}'" for each in (found or numbers)[:_MOST_LISTED]]
    trouble = "several numbers that fit" if found else "no number that fits"
    raise RulewrightError(f"{name} has {trouble} '{rest}'. Try {listed(dict.fromkeys(ways), 'or')}.")
