"""Read one file of cards, in whichever format, as tables."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import PurePath

from ..diagnostics import Diagnostic, problem
from ..documents import read_json, read_yaml
from .delimited import read_delimited
from .gaps import reads_as_rule, unread_tab
from .headings import find_header, is_heading_row, role_of, words_of
from .markup import printed
from .model import NO_CARDS, NONE, RECORDS, Grid, Record, Settings, Table, at_row
from .records import read_records
from .rows import ABOVE, Section, Unnamed
from .workbooks import read_workbook

_NOT_CARDS = {"notes", "readme", "changelog", "log", "glossary", "keywords", "legend", "instructions", "rules", "todo"}
_NOT_CARDS |= {"summary", "settings", "lists", "lookup", "about", "help", "icons", "credits", "meta", "metadata"}


def read_tables(
    content: str | bytes, file: str, settings: Settings, unnamed: Unnamed, problems: list[Diagnostic]
) -> list[Table]:
    """`content` is bytes for a workbook. A tab that is passed over is a table with no columns and a remark."""
    grids = _grids(content, file, settings)
    chosen = _chosen(grids, file, settings)
    tables: list[Table] = []
    for grid in grids:
        if any(grid is each for each in chosen):
            label = f"{file}[{grid.tab}]" if chosen[1:] or settings.tab else file
            for section, above in _sections(grid, label, settings):
                tables.append(section.read(file, settings, above, unnamed, problems))
        elif any(any(record.fields) for record in grid.records) and not _is_unused(grid, settings):
            label, why = f"{file}[{grid.tab}]", grid.aside or NO_CARDS
            why = why if settings.tab is None else "is not listed under 'tab:'"
            warnings = (unread_tab(file, grid.tab, why, at_row(label)),) * _may_hold_rules(grid, settings)
            remarks = (f"This tab {why}. To read it, set tab",)
            tables.append(Table(file, grid.tab, label, settings, remarks=remarks, warnings=warnings))
    if not any(table.rows for table in tables):
        hint = "A table has a row of headings, such as Name and Text, and then a row for each card."
        problems.append(Diagnostic("schema", f"{file} has no cards in it.", at_row(file), hint))
    return tables


def _grids(content: str | bytes, file: str, settings: Settings) -> list[Grid]:
    suffix = PurePath(file).suffix.lower()
    if isinstance(content, bytes):
        return read_workbook(content, file)
    if suffix in RECORDS:
        return read_records((read_json if suffix == ".json" else read_yaml)(content, file))
    return [read_delimited(content, file, settings)]


def _chosen(grids: list[Grid], file: str, settings: Settings) -> list[Grid]:
    if settings.tab is not None:
        tabs = {grid.tab.strip().casefold(): grid for grid in grids if grid.tab}
        for wanted in (each for each in settings.tab if each.strip().casefold() not in tabs):
            hint = f"Its tabs are: {', '.join(grid.tab for grid in tabs.values())}." if tabs else "It has no tabs."
            raise problem("schema", f"{file} has no tab '{wanted}'.", settings.spans["tab"], hint)
        names = dict.fromkeys(each.strip().casefold() for each in settings.tab)
        return [grid for name in names for grid in grids if grid.tab.strip().casefold() == name]
    shown = [grid for grid in grids if not grid.aside and any(any(record.fields) for record in grid.records)]
    shown = [grid for grid in shown if not _is_unused(grid, settings)]
    return [grid for grid in shown if not _is_notes(grid) and _holds_cards(grid, settings)] or shown[:1]


def _is_unused(grid: Grid, settings: Settings) -> bool:
    return grid.tab.strip().casefold() in (each.strip().casefold() for each in settings.unused)


def _is_notes(grid: Grid) -> bool:
    return not _NOT_CARDS.isdisjoint(words_of(grid.tab)[-1:])


def _headings_in(grid: Grid) -> list[str]:
    header = None if grid.keys else find_header(grid.records)
    return grid.keys or (header.fields if header else [])


def _may_hold_rules(grid: Grid, settings: Settings) -> bool:
    has_cards = grid.aside != NO_CARDS and _holds_cards(grid, settings)
    if _is_notes(grid):
        return has_cards and {"name", "text"} <= {*map(role_of, _headings_in(grid))}
    return has_cards or any(reads_as_rule(printed(cell)) for record in grid.records for cell in record.fields)


def _holds_cards(grid: Grid, settings: Settings) -> bool:
    headings = _headings_in(grid)
    stated = {each.casefold() for each in (settings.name or "", *(settings.text or ())) if each}
    roles = {role_of(each) for each in headings if each.strip()}
    is_stated = not stated.isdisjoint(each.strip().casefold() for each in headings)
    return is_stated or "text" in roles or ("name" in roles and len(roles) > 1) or {"prose", ""} <= roles


def _header(grid: Grid, settings: Settings) -> Record | None:
    if settings.header is None:
        return find_header(grid.records)
    header = next((each for each in grid.records if str(each.number) == settings.header and any(each.fields)), None)
    if header is None and settings.header != NONE:
        hint = "Give the number of the row that has the headings, or 'none'."
        raise problem("schema", f"There are no headings in row '{settings.header}'.", settings.spans["header"], hint)
    return header


def _sections(grid: Grid, label: str, settings: Settings) -> Iterator[tuple[Section, list[tuple[Record, str]]]]:
    """A later row of other headings starts a table of its own."""
    if grid.keys is not None:
        yield Section(grid, None, grid.records, label), []
        return
    header = _header(grid, settings)
    start = next((at for at, record in enumerate(grid.records) if record is header), -1)
    skipped = [(record, ABOVE) for record in grid.records[: max(start, 0)] if any(record.fields)]
    records: list[Record] = []
    for record in grid.records[start + 1 :]:
        if header and _headings(record) == _headings(header):
            skipped.append((record, "repeated headings"))
        elif header and is_heading_row(record.fields) and str(record.number) not in (*settings.keep, *settings.skip):
            yield Section(grid, header, records, label), skipped
            header, records, skipped = record, [], []
        else:
            records.append(record)
    yield Section(grid, header, records, label), skipped


def _headings(record: Record) -> str:
    return "\t".join(each.strip() for each in record.fields).rstrip().casefold()
