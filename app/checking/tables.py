"""Tell how each card table was read: the columns that were taken, the rows that were not, and what was guessed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from ...compiler.declare.tables import number_columns
from ...compiler.english.vocabulary import Vocabulary
from ...dsl.tables.columns import columns_in
from ...dsl.tables.model import Table
from ...dsl.tables.values import UNFIXED
from ...dsl.words import listed
from ..output.page import Page
from ..output.results import SkippedRow, TableReport
from ..output.wording import count

_MOST_IN_FULL, _MOST_TABLES, _MOST_ROWS, _MOST_COLUMNS = 4, 12, 6, 12


def table_reports(tables: Sequence[Table], words: Vocabulary) -> tuple[TableReport, ...]:
    read = {(table.file, table.tab) for table in tables if table.headings}
    shown = {(each.file, each.tab, each.headings and at): each for at, each in enumerate(tables)}.values()
    return tuple(_report(table, words) for table in shown if table.headings or (table.file, table.tab) not in read)


def _report(table: Table, words: Vocabulary) -> TableReport:
    settings = table.settings
    numbers = {each.name: heading for heading, each in number_columns(table, words)} if table.rows else {}
    texts = (
        column
        for entry in (settings.name or "", *(settings.text or ()))
        for column in columns_in(entry, table.headings)
    )
    taken = {*texts, *(settings.kind or ()), settings.copies, *numbers.values()}
    return TableReport(
        file=table.file,
        tab=table.tab or None,
        rows=len(table.rows),
        name=settings.name or None,
        kind=settings.kind or (),
        copies=settings.copies or None,
        numbers=numbers,
        text=settings.text or (),
        unread=tuple(each for each in table.headings if each not in taken),
        skipped_rows=tuple(SkippedRow(*each) for each in table.skipped),
        remarks=(*table.remarks, *_remarks(table, list(dict.fromkeys(numbers.values())))),
        hidden=table.hidden,
    )


def _remarks(table: Table, numbers: list[str]) -> Iterator[str]:
    if plain := [str(row.name.line) for row in table.rows if row.kinds and not any(cell.text for cell in row.kinds)]:
        yield f"No kind is given in {count(len(plain), 'row')}: {_some(plain, _MOST_ROWS)}. If one is no card, set skip"
    names = Counter(row.name.text.casefold() for row in table.rows if row.name.text)
    if repeated := sum(times > 1 for times in names.values()):
        yield f"Rows that are the same are copies of one card ({count(repeated, 'name')} on several rows)"
    cells = (row.fields[heading].text for row in table.rows for heading in numbers)
    if unfixed := Counter(each for each in cells if each.casefold() in UNFIXED and each not in table.settings.values):
        marks = listed(map(repr, unfixed), "or")
        yield (
            f"A run that needs a number given as {marks} ({count(unfixed.total(), 'cell')}) is inconclusive. "
            f"To fix one, set values: {{{next(iter(unfixed))!r}: N}}"
        )


def _some(items: Sequence[str], most: int) -> str:
    return ", ".join([*items[:most], f"and {len(items) - most:,} more"] if items[most + 1 :] else items)


def show_tables(page: Page, tables: Sequence[TableReport], every: bool) -> None:
    for at, table in enumerate(tables if every else tables[:_MOST_TABLES]):
        name = table.file + (f", tab {table.tab}" if table.tab else "")
        if not table.rows and table.remarks:
            page.say(f"{table.remarks[0]}.", lead=(f"{name}: ", "bold"))
        else:
            page.say(f"{count(table.rows, 'row')} read as cards.", lead=(f"{name}: ", "bold"))
            if every or at < _MOST_IN_FULL:
                _show_table(page, table, every)
            if table.hidden:
                page.say(f"{', '.join(table.hidden)}: read all the same", lead=("  Hidden    ", "cyan"))
    if not every and (rest := tables[_MOST_TABLES:]):
        page.say(f"{count(sum(each.rows for each in rest), 'row')} in {count(len(rest), 'more table')}; see --all.")
    page.gap()


def _show_table(page: Page, table: TableReport, every: bool) -> None:
    numbers = [each if each.casefold() == name else f"{each} (as {name})" for name, each in table.numbers.items()]
    roles = {"name": [table.name], "kind": table.kind, "copies": [table.copies], "numbers": numbers, "text": table.text}
    taken = (f"{role}: {', '.join(filter(None, columns))}" for role, columns in roles.items() if any(columns))
    page.say("; ".join(taken) or "none", lead=("  Columns   ", "cyan"))
    if table.unread:
        page.say(_some(table.unread, len(table.unread) if every else _MOST_COLUMNS), lead=("  Not read  ", "cyan"))
    rows = [f"row {each.row} ({each.why}: {each.text})" for each in table.skipped_rows if each.text]
    blank = len(table.skipped_rows) - len(rows)
    if table.skipped_rows:
        told = [_some(rows, len(rows) if every else _MOST_ROWS), count(blank, "blank row") * bool(blank)]
        page.say(", ".join(filter(None, told)), lead=("  Skipped   ", "cyan"))
    for remark in table.remarks:
        page.say(f"{remark}.", lead=("  Note      ", "cyan"))
