"""Write a sheet in any format, and say what was read from it."""

import csv
import io
import json
import zipfile
from pathlib import Path

import yaml

from rulewright.app.loaded import LoadedGame
from rulewright.dsl.sources import read_game
from rulewright.dsl.tables.values import count_of

HEADINGS = ["Name", "Type", "Copies", "Cost", "Text"]
ROWS = [
    ["Spark", "Spell", 3, 1, "Deal 3 damage to an enemy."],
    ["Café's Ward", "Relic", 1, 2, "Whenever you draw a card, deal 1 damage to each opponent."],
    ["No", "Spell", 2, 0, "Draw 2 cards, then discard a card."],
    ["Stone", "Relic", 4, 10, ""],
]
CLEAN = [(name, (kind,), copies, {"Cost": str(cost)}, text) for name, kind, copies, cost, text in ROWS]


def delimited(rows, delimiter=",", **options):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter, lineterminator="\n", **options).writerows(rows)
    return stream.getvalue()


def xlsx(path, tabs, change=lambda book: None):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in tabs.items():
        tab = book.create_sheet(name)
        for row in rows:
            tab.append([None if cell == "" else cell for cell in row])
    change(book)
    book.save(path)
    return path


def ods(path, tabs):
    """A cell may be a dict of attributes, with its text under "text"."""
    from odf import opendocument, table, text

    book = opendocument.OpenDocumentSpreadsheet()
    for name, rows in tabs.items():
        tab = table.Table(name=name)
        for row in rows:
            line = table.TableRow()
            for value in row:
                if not isinstance(value, dict):
                    sort = {"valuetype": "string"} if isinstance(value, str) else {"valuetype": "float", "value": value}
                    value = {**sort, "text": str(value)} if value != "" else {}
                cell = table.TableCell(**{key: each for key, each in value.items() if key != "text"})
                for paragraph in value["text"].split("\n") if "text" in value else ():
                    cell.addElement(text.P(text=paragraph))
                line.addElement(cell)
            tab.addElement(line)
        book.spreadsheet.addElement(tab)
    book.save(str(path))
    return path


def rewritten(path, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in part for part in parts.values())
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part.replace(old, new))
    return path


def save(path, rows):
    """In the format that the path ends in."""
    if path.suffix in (".xlsx", ".ods"):
        return (xlsx if path.suffix == ".xlsx" else ods)(path, {"Cards": rows})
    records = [dict(zip(rows[0], row, strict=True)) for row in rows[1:]] if path.suffix in (".json", ".yaml") else []
    text = delimited(rows, "," if path.suffix == ".csv" else "\t")
    text = {".json": json.dumps(records), ".yaml": yaml.safe_dump(records, sort_keys=False)}.get(path.suffix, text)
    path.write_text(text, encoding="utf-8")
    return path


def cards(game):
    """Each row as in CLEAN, without compiling. Nothing about the table may be in doubt."""
    sources = read_game(game)
    rows = [(table, row) for table in sources.tables for row in table.rows]
    assert [*sources.problems, *(fault for _, row in rows for fault in (*row.faults, *row.doubts))] == []
    return [
        (
            row.name.text,
            (*table.stated_kinds, *(cell.text for cell in row.kinds)),
            count_of(row.copies.text) if row.copies else None,
            {each: "/".join(table.readings(row.fields[each])) for each in table.numeric},
            row.printed,
        )
        for table, row in rows
    ]


def doubts(game):
    """The text of all that is reported about how a table is laid out."""
    sources = read_game(game)
    rows = (row for table in sources.tables for row in table.rows)
    found = [*sources.problems, *(fault for row in rows for fault in (*row.faults, *row.doubts))]
    return [f"{each.code} {each.span.line}: {each.message} {each.hint}" for each in found]


def folder(root, sheet, settings="", rules="", name="cards.csv", use="[]"):
    """A game with one table. `settings` are further keys of its item, as in "copies: none"."""
    root = Path(root)
    (root / name).write_text(sheet, encoding="utf-8")
    (root / "main.rules").write_text(rules, encoding="utf-8")
    item = ", ".join(filter(None, (f"file: {name}", settings)))
    (root / "game.yaml").write_text(f"use: {use}\nrules: [main.rules]\ncards:\n  - {{{item}}}\n", encoding="utf-8")
    return root


def load(game, *options):
    return LoadedGame(str(game), options)
