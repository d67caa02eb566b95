"""Changes to cells that are kept in a rules file, until the designer pastes them into the sheet.

    paste into "cards.xlsx", tab "Spells", for "Spark":
        "Cost" was "1", and is now "2"

A change is read in place of its cell only while the cell says what it did, so the sheet always has the last word.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from ..diagnostics import Diagnostic, Span, unread
from ..parser import split_lines
from .markup import one_line, printed
from .model import Grid, Paste, Record, letter

_QUOTED = r'("(?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*")'
START = 'paste into "'
_HEADER = re.compile(rf"paste into {_QUOTED}(?:, tab {_QUOTED})?, for {_QUOTED}:\s*")
_CHANGE = re.compile(rf"\s+{_QUOTED} was {_QUOTED}, and is now {_QUOTED}\s*")
_quoted = partial(json.dumps, ensure_ascii=False)


def _unquoted(found: re.Match[str]) -> list[str]:
    return [json.loads(each, strict=False) for each in found.groups('""')]


def pastes_in(text: str, file: str, warnings: list[Diagnostic]) -> Iterator[Paste]:
    header, is_inside = None, False
    for number, line in enumerate(split_lines(text) if START in text else (), 1):
        if line.strip()[:1] in ("", "#"):
            continue
        span = Span(file, number, len(line) - len(line.lstrip()) + 1, len(line) + 1)
        if not line[0].isspace():
            header, is_inside = _HEADER.fullmatch(line), line.startswith(START)
        if header and (change := _CHANGE.fullmatch(line)):
            table, tab, card, heading, was, now = *_unquoted(header), *_unquoted(change)
            yield Paste(table, tab, card, heading, was, now, span)
        elif is_inside and not _HEADER.fullmatch(line):
            hint = 'Under paste into "FILE", for "CARD": each line is "HEADING" was "OLD", and is now "NEW".'
            warnings.append(unread("This change to a cell cannot be read.", span, hint))


def header_of(paste: Paste) -> str:
    tab = f", tab {_quoted(paste.tab)}" * bool(paste.tab)
    return f"paste into {_quoted(paste.file)}{tab}, for {_quoted(paste.card)}:"


def line_of(paste: Paste) -> str:
    return f"{_quoted(paste.heading)} was {_quoted(paste.was)}, and is now {_quoted(paste.now)}"


def agree(one: str, other: str) -> bool:
    """Markup and line breaks may not survive being pasted."""
    return one_line(printed(one)) == one_line(printed(other))


def with_pastes(
    grid: Grid,
    records: list[Record],
    headings: Sequence[str],
    named: Sequence[str],
    called: Callable[[Record], str],
    pastes: Iterable[Paste],
) -> Iterator[Paste]:
    """Change the records, and give each paste that is for them, with its state. `named` are the columns of names."""
    by_card: dict[str, list[Paste]] = {}
    for paste in pastes:
        if paste.tab.casefold() == grid.tab.casefold() and paste.heading in headings:
            by_card.setdefault(paste.card.casefold(), []).append(paste)
    rows: dict[str, list[int]] = {}
    for at, record in enumerate(records if by_card else ()):
        rows.setdefault(called(record).casefold(), []).append(at)
    for card, own in by_card.items():
        if card not in rows and any(paste.heading in named for paste in own):
            last = max(each.number for each in (*grid.records, *records) if any(each.fields))
            rows[card] = [len(records)]
            records.append(Record(last + 1, [], (last + 1,) * len(headings) * bool(grid.keys)))
        for paste in own if card in rows else ():
            column, states = headings.index(paste.heading), dict[str, str]()
            for at in rows[card]:
                written = [*records[at].written, *[""] * (len(headings) - len(records[at].written))]
                cell = written[column]
                state = "waiting" if agree(cell, paste.was) else "done" if agree(cell, paste.now) else "passed"
                # A change of line breaks alone agrees with both.
                state = "done" if printed(cell) == printed(paste.now) else state
                states.setdefault(state, "" if grid.keys else f"{letter(column)}{records[at].number}")
                if state == "waiting":
                    written[column] = paste.now
                    records[at] = records[at]._replace(fields=[*map(printed, written)], written=written)
            state = next(each for each in ("waiting", "done", "passed") if each in states)
            yield paste._replace(state=state, address=states[state])


def passed_over(paste: Paste) -> Diagnostic:
    why = "the cell has been changed to something else" if paste.state else "the sheet has no such card or column"
    message = f"This change to the '{paste.heading}' of {paste.card} is not used, since {why}."
    return unread(message, paste.span, f"Put it into {paste.file} if you still want it, and remove this line.")
