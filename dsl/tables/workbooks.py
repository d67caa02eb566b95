"""XLSX and ODS files, read by calamine once a survey has shown that it is safe to."""

from __future__ import annotations

import datetime
import io
from collections.abc import Sequence
from decimal import Decimal
from xml.parsers.expat import ExpatError

from ..diagnostics import RulewrightError, TextError
from .gaps import some
from .model import Grid, Record, letter
from .survey import Unread, survey


def read_workbook(data: bytes, file: str) -> list[Grid]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        unread = survey(data, file)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        tabs = [tab for tab in book.sheets_metadata if tab.typ == SheetTypeEnum.WorkSheet and tab.name in unread]
        sheets = [book.get_sheet_by_name(tab.name, load_merged_cells=False) for tab in tabs]
        values = [sheet.to_python(skip_empty_area=False) for sheet in sheets]
    except (TextError, KeyboardInterrupt, SystemExit):
        raise
    # A panic in calamine is no Exception, and a corrupt archive can fail in a dozen ways.
    except BaseException as error:
        why = "its XML is corrupt" if isinstance(error, ExpatError) else "it is corrupt, locked or of another format"
        advice = "Open it in a spreadsheet program, and save it as XLSX, ODS or CSV with no password."
        raise RulewrightError(f"{file} cannot be read as a workbook: {why}. {advice}") from None
    return [
        _grid(tab.name, cells, unread[tab.name], tab.visible != SheetVisibleEnum.Visible)
        for tab, cells in zip(tabs, values, strict=True)
    ]


def _grid(tab: str, cells: Sequence[Sequence[object]], unread: Unread, is_hidden: bool) -> Grid:
    rows = [[_text(value) for value in row] for row in cells]
    trimmed = {place: left for place, left in unread.unstruck.items() if left}
    for (row, column), text in (trimmed | unread.cells).items():
        rows += [[] for _ in range(row + 1 - len(rows))]
        rows[row] += [""] * (column + 1 - len(rows[row]))
        rows[row][column] = text
    merged = _fill_down(rows, unread.merged)
    records = []
    for at, fields in enumerate(rows):
        struck = [column for column in range(len(fields)) if unread.unstruck.get((at, column)) == ""]
        records.append(Record(at + 1, fields, merged=tuple(merged.get(at, ())), struck=tuple(struck)))
    places = some([f"{letter(column)}{row + 1}" for row, column in trimmed]) if trimmed else ""
    return Grid(
        tab,
        records,
        aside="is hidden" * is_hidden,
        hidden_rows=tuple(unread.hidden_rows),
        hidden_columns=tuple(unread.hidden_columns),
        remarks=(f"Words that are struck through are left out of {places}",) * bool(places),
    )


def _fill_down(rows: list[list[str]], merged: list[tuple[int, int, int]]) -> dict[int, list[int]]:
    """A cell that is merged over several rows belongs to each of them. Gives the columns so filled, by row."""
    reached: dict[int, int] = {}
    filled: dict[int, list[int]] = {}
    for top, bottom, column in sorted(merged):
        if top > reached.get(column, -1) and rows[top:] and rows[top][column:]:
            reached[column] = bottom
            for at, row in enumerate(rows[top + 1 : bottom + 1], top + 1):
                if row[column:] and any(row):
                    row[column] = rows[top][column]
                    filled.setdefault(at, []).append(column)
    return filled


def _text(value: object) -> str:
    if isinstance(value, float):
        # Spreadsheets show 15 digits, which hides the error of binary fractions.
        return format(Decimal(f"{value:.15g}"), "f")
    if isinstance(value, bool):
        return str(value).upper()
    return value.isoformat() if isinstance(value, datetime.date | datetime.time) else str(value)
