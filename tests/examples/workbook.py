"""Write Gloamwood's workbook from the text of its tabs. After editing a tab, run this file."""

import csv
from pathlib import Path

from openpyxl import Workbook
from openpyxl.styles import Font

HERE = Path(__file__).parent
WORKBOOK = HERE.parent.parent / "examples" / "gloamwood" / "cards.xlsx"
TABS = ("Creatures", "Spells", "Tokens")


def rows_of(tab):
    with (HERE / "gloamwood" / f"{tab}.tsv").open(encoding="utf-8", newline="") as file:
        return [
            [int(cell) if cell.isdigit() else cell or None for cell in row] for row in csv.reader(file, "excel-tab")
        ]


def write():
    book = Workbook()
    book.remove(book.active)
    for tab in TABS:
        sheet = book.create_sheet(tab)
        for row in rows_of(tab):
            sheet.append(row)
        for heading, column in zip(sheet[1], sheet.columns, strict=True):
            heading.font = Font(bold=True)
            sheet.column_dimensions[heading.column_letter].width = max(len(str(cell.value)) for cell in column) + 2
    book.save(WORKBOOK)


if __name__ == "__main__":
    write()
