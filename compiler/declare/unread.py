"""Warn of input that a run does not take, or takes in a way that its writer may not expect."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from ...dsl.diagnostics import Diagnostic, unread
from ...dsl.parser import parse, swallowed_lines
from ...dsl.sources import Sources
from ...dsl.tables.gaps import setting, some
from ...dsl.tables.model import Table
from ...dsl.tables.values import bare_heading, count_of
from ..english.asides import rules_in_brackets
from ..english.vocabulary import Vocabulary
from .tables import Printing, number_columns

_COUNTING = re.compile(r"\b(decks?|count|num|number|total|amount|print(s|ed)?|many|times|cards)\b")


def unread_input(sources: Sources, words: Vocabulary, printings: Iterable[Printing]) -> list[Diagnostic]:
    found = [*sources.warnings, *_repeats(printings), *rules_in_brackets(words, sources.libraries)]
    for table in (each for each in sources.tables if each.rows):
        found += (*_columns(table, words), *_blank_counts(table))
    for file, text in sources.files.items():
        for line in swallowed_lines(parse(text, file)):
            message = "This line is indented under a field, so it is not run."
            hint = "Line it up with the field, or join it to the field's line."
            found.append(unread(message, line.span, hint))
    return sorted(dict.fromkeys(found), key=lambda each: each.span)


def _columns(table: Table, words: Vocabulary) -> Iterator[Diagnostic]:
    numbers = {heading for heading, _ in number_columns(table, words)}
    # Size or Colour is about the printing, unless the game has a use for the word.
    meant = (each for each in table.idle if _is_meant(each, table, words))
    if left := [each for each in (*table.untaken, *meant) if each not in numbers]:
        names = some([f"'{each}'" for each in left])
        message = f"The columns {names} are not read." if left[1:] else f"The column {names} is not read."
        hint = "In game.yaml, name a column under 'text:', 'kind:', 'numbers:' or 'copies:'."
        hint += f" If it has no bearing on play, give this table {setting('unused', left)}"
        yield unread(message, table.span, hint)
    for heading in () if table.settings.copies or table.given.copies else sorted(numbers):
        if _COUNTING.search(bare_heading(heading)) and bare_heading(heading) != "cards":
            message = f"'{heading}' is read as a number on each card, so there is one copy of each."
            yield unread(message, table.span, f"In game.yaml, give this table 'copies: {heading}' or 'copies: none'.")


def _is_meant(heading: str, table: Table, words: Vocabulary) -> bool:
    kinds = {kind.name.casefold() for kind in words.program.kinds.values() if not kind.is_card}
    is_kinds = all(row.fields[heading].text.casefold() in kinds for row in table.rows if row.fields[heading].text)
    return is_kinds or words.keys(bare_heading(heading)) in words.units


def _blank_counts(table: Table) -> Iterator[Diagnostic]:
    blank = [row for row in table.rows if row.name.text and row.copies and not row.copies.text]
    if blank and blank[0].copies and "" not in table.settings.values:
        names = tuple(row.name.text for row in blank)
        message = f"'{table.settings.copies}' is blank for {some(names)}, and a blank is taken for 1 copy."
        hint = "Fill it in, or in game.yaml, give this table values: {'': 1} or values: {'': 0}."
        yield unread(message, blank[0].copies.span, hint, names)


def _repeats(printings: Iterable[Printing]) -> Iterator[Diagnostic]:
    """Rows that count nothing, or count 1, are how some sheets list copies. Any other repeat may be a stray paste."""
    found: dict[tuple[str, str], list[Printing]] = {}
    for first, *others in printings:
        for table, row in others:
            is_counted = any(each.copies and (count_of(each.copies.text) or 1) > 1 for each in (first[1], row))
            if not table.settings.repeats and (table.label != first[0].label or is_counted):
                found.setdefault((first[0].label, table.label), []).append([first, (table, row)])
    for (here, there), pairs in found.items():
        names = tuple(dict.fromkeys(pair[0][1].name.text for pair in pairs))
        where = f"twice in {here}" if here == there else f"in both {here} and {there}"
        message = f"{some(names)} {'are' if names[1:] else 'is'} {where}, so the copies are added up."
        hint = "Remove the repeat, or in game.yaml, give this table 'repeats: once' or 'repeats: add'."
        (_, earlier), (_, later) = pairs[0]
        yield unread(message, later.name.span, hint, names, (earlier.name.span,))
