"""Change cells of a card table: in place if it is delimited text, and otherwise in a rules file, to be pasted in."""

from __future__ import annotations

import re
from collections.abc import Mapping
from difflib import SequenceMatcher
from itertools import groupby

from ...dsl.diagnostics import RulewrightError
from ...dsl.sources import Sources
from ...dsl.tables.markup import printed
from ...dsl.tables.model import Paste, Row, Table
from ...dsl.tables.pastes import agree, header_of, line_of, pastes_in
from ...dsl.tables.values import is_number
from ..editing.texts import INDENT, end_of_block
from .disk import held_open
from .documents import Document
from .folders import Folder

_WORDS = re.compile(r"\w+|\s+|.")
_LONGEST_MARKED_UP = 2000


def written_in(table: Table, row: Row | None, heading: str) -> str:
    at = table.columns.index(heading)
    return "".join(row.written[at : at + 1]) if row else ""


def with_markup(written: str, old: str, new: str) -> str:
    """`new` with the markup that `written` puts around whatever words it shares with `old`, if that can be done."""
    raw, before, after = (_WORDS.findall(each) for each in (written, old, new))
    if written == old or len(written) > _LONGEST_MARKED_UP:
        return new
    places: dict[int, tuple[int, int]] = {}
    for _, start, end, first, last in SequenceMatcher(None, before, raw, autojunk=False).get_opcodes():
        places |= {at: (first + at - start, first + at - start + 1) for at in range(start, end)}
        places |= dict.fromkeys(range(start, end), (first, last)) if end - start != last - first else {}
    for sort, start, end, first, last in reversed(SequenceMatcher(None, before, after, autojunk=False).get_opcodes()):
        if sort != "equal":
            left = places[start][0] if end > start else 0 if not start else places[start - 1][1]
            right = places[end - 1][1] if end > start else left
            left, right = (len(raw),) * 2 if start == len(before) else (left, right)
            raw[left:right] = after[first:last]
    marked = "".join(raw)
    is_balanced = marked.count("</") == written.count("</") and marked.count("<") == written.count("<")
    return marked if is_balanced and agree(marked, new) and printed(marked).count("\n") >= new.count("\n") else new


def _as_text(text: str, table: Table) -> str:
    """A spreadsheet takes "+2 Cards" for a formula. A sheet that has such cells already is not opened in one."""

    def is_formula(cell: str, marks: str) -> bool:
        return cell[1:] != "" and cell[0] in marks and not is_number(cell)

    is_usual = any(is_formula(cell, "+-") for row in table.rows for cell in row.written)
    return f"'{text}" if is_formula(text, "=" if is_usual else "=+-") else text


def _fields(document: Document, table: Table, row: Row) -> list[tuple[int, int]]:
    """Where each field of a row is."""
    mark = re.escape(table.delimiter)
    field = re.compile(rf' *"(?:[^"]|"")*" *(?={mark}|[\r\n]|\x1a?\Z)|[^{mark}\r\n\x1a]*')
    found, at = [], document.offset(row.file_line)
    while (each := field.match(document.text, at)) is not None:
        found.append(each.span())
        if document.text[each.end() : each.end() + 1] != table.delimiter:
            break
        at = each.end() + 1
    if len(found) > max(len(row.written), 1) or (table.settings.extra == "join" and len(found) > len(table.columns)):
        raise RulewrightError(f"The cells of {row.name.text} cannot be told apart. Put its text in quotation marks.")
    return found


def _field(text: str, table: Table, old: str = "") -> str:
    text = _as_text(text, table)
    is_quoted = old.lstrip().startswith('"') or any(mark in text for mark in (table.delimiter, '"', "\n", "\r"))
    return old[: len(old) - len(old.lstrip(" "))] + ('"' + text.replace('"', '""') + '"' if is_quoted else text)


def _in_place(document: Document, table: Table, row: Row | None, cells: Mapping[str, str]) -> None:
    new = {table.columns.index(heading): text for heading, text in cells.items()}
    places = _fields(document, table, row or [each for each in table.rows if each.file_line][-1])
    end, width = places[-1][1], max(new) + 1
    if row is None:
        fields = (_field(new.get(at, ""), table) for at in range(max(width, len(places))))
        document.splice(end, end, document.newline + table.delimiter.join(fields))
        return
    for at, (start, stop) in enumerate(places):
        if at in new:
            document.splice(start, stop, _field(new[at], table, document.text[start:stop]))
    document.splice(
        end, end, "".join(table.delimiter + _field(new.get(at, ""), table) for at in range(len(places), width))
    )


def passed_over(sources: Sources) -> list[Paste]:
    """Those whose cell has become something else, or has gone."""
    warned = {each.span for each in sources.warnings}
    return [each for name, text in sources.files.items() for each in pastes_in(text, name, []) if each.span in warned]


class Cells:
    """Pastes that are done, or that a newer change takes the place of, are dropped from their file by `close`."""

    def __init__(self, folder: Folder, *, drops_passed: bool) -> None:
        self._folder = folder
        self._pastes = [each for table in folder.sources.tables for each in table.pastes]
        self._dropped = [each for each in self._pastes if each.state == "done"] + passed_over(
            folder.sources
        ) * drops_passed
        self.added: list[Paste] = []

    def change(self, table: Table, rows: list[Row], card: str, cells: Mapping[str, str]) -> None:
        """With no `rows`, the card is new."""
        folder = self._folder
        path = folder.paths[table.file]
        earlier = {each.heading: each for each in table.pastes if each.card.casefold() == card.casefold()}
        waiting = {heading: each for heading, each in earlier.items() if each.state == "waiting"}
        lock = held_open(path)
        self._dropped += (earlier[heading] for heading in cells if heading in earlier)
        if table.delimiter and not lock and all(row.file_line for row in rows):
            for row in rows or (None,):
                _in_place(folder.document(table.file), table, row, cells)
            return
        why = f"is open in a spreadsheet program ({lock.name})" if lock and table.delimiter else "is never rewritten"
        why = "does not have this card yet" if table.delimiter and not lock else why
        folder.notes.append(f"{path.name} {why}, so the change is kept in a rules file until you paste it in.")
        for heading, text in cells.items():
            was = waiting[heading].was if heading in waiting else written_in(table, rows[0] if rows else None, heading)
            if was != text:
                file = path.relative_to(folder.origin).as_posix()
                self.added.append(Paste(file, table.tab, card, heading, was, _as_text(text, table)))

    def close(self) -> None:
        folder = self._folder
        gone = {each.span[:2] for each in self._dropped}
        for file in {file for file, _ in gone}:
            document = folder.document(file)
            lines, numbers = document.lines, {number for each, number in gone if each == file}
            for header in {next(at for at in range(each, 0, -1) if lines[at - 1][:1].isalpha()) for each in numbers}:
                last = end_of_block(lines, header)
                if numbers.issuperset(range(header + 1, last + 1)):
                    numbers |= {header, *[header - 1] * (header > 1 and not lines[header - 2])}
            for number in numbers:
                document.put(number, number, [])
        if done := [*dict.fromkeys(each.card for each in self._pastes if each.state == "done")]:
            folder.notes.append(f"The sheet now has what was kept for it, so that is dropped: {', '.join(done)}.")
        for start, pastes in groupby(self.added, header_of):
            home = folder.home(["card", "override"], in_option=False)
            home.append("\n".join([start, *(INDENT + line_of(each) for each in pastes)]))
