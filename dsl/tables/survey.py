"""A first pass over a workbook's XML, for what calamine does not tell.

It makes room for every cell up to the farthest, so the size must be known before it starts. It also reads an error,
or a formula with no saved value, as a blank, and sees no formatting.
"""

from __future__ import annotations

import io
import posixpath
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from xml.parsers import expat

from .. import limits
from ..diagnostics import TextError, problem
from .model import at_row, check_size

Attributes = dict[str, str]
_ADDRESS = re.compile(r"([A-Za-z]{1,7})(\d{1,12})")


@dataclass
class Unread:
    """A tab's errors and unsaved formulas, as a CSV would show them, and its merged cells as (top, bottom, column)."""

    cells: dict[tuple[int, int], str] = field(default_factory=dict)
    merged: list[tuple[int, int, int]] = field(default_factory=list)
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    # What is left of each cell that has words struck through.
    unstruck: dict[tuple[int, int], str] = field(default_factory=dict)
    rows: int = 0
    columns: int = 0


# A cell's pieces of text, each with whether it is struck through. None leaves that to the cell's style.
Runs = list[tuple[str, bool | None]]


def _unstruck(runs: Runs, in_struck_cell: bool) -> str | None:
    """None if no word is struck through."""
    marked = [(text, in_struck_cell if is_struck is None else is_struck) for text, is_struck in runs]
    if not any(is_struck and text.strip() for text, is_struck in marked):
        return None
    return "".join(text for text, is_struck in marked if not is_struck).strip()


def _is_on(value: str | None) -> bool:
    return value in ("1", "true")


def survey(data: bytes, file: str) -> dict[str, Unread]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        book = _Book(archive, file)
        if "content.xml" in book.parts:
            _OpenTabs(book).read()
        else:
            _OfficeTabs(book).read()
        return book.tabs


class _Book:
    def __init__(self, archive: zipfile.ZipFile, file: str) -> None:
        self.file, self.tabs = file, dict[str, Unread]()
        self.characters = self.elements = self.area = 0
        self.parts: dict[str, bytes] = {}
        room = limits.WORKBOOK_BYTES
        for part in archive.infolist():
            if part.filename.lower().endswith((".xml", ".rels")):
                with archive.open(part) as stream:
                    content = stream.read(room + 1)
                room -= len(content)
                name = part.filename.replace("\\", "/").lower()
                if room < 0:
                    raise self.too_big()
                if self.parts.setdefault(name, content) is not content:
                    raise zipfile.BadZipFile(name)

    def too_big(self, what: str = f"{limits.WORKBOOK_BYTES:,} bytes") -> TextError:
        hint = "Copy the cards into a new workbook, or save them as CSV."
        return problem("limit", f"This workbook expands to over {what}.", at_row(self.file), hint)

    def reach(self, tab: Unread, rows: int, columns: int, characters: int) -> None:
        """Count a cell that holds something."""
        self.characters += characters
        if self.characters > limits.WORKBOOK_BYTES:
            raise self.too_big()
        if rows > tab.rows or columns > tab.columns:
            self.area -= tab.rows * tab.columns
            tab.rows, tab.columns = max(tab.rows, rows), max(tab.columns, columns)
            self.area += tab.rows * tab.columns
            check_size(tab.rows, tab.columns, at_row(self.file, rows))
            if self.area > limits.CELLS:
                raise self.too_big(f"{limits.CELLS:,} cells")

    def walk(
        self,
        part: str,
        start: Callable[[str, Attributes], object],
        end: Callable[[str, str], object] = lambda name, text: None,
        characters: Callable[[str], object] = lambda text: None,
    ) -> None:
        """Names lose their prefixes. `end` is given the text since the last tag."""
        pieces: list[str] = []

        def opened(name: str, attributes: Attributes) -> None:
            self.elements += 1
            if self.elements > 2 * limits.CELLS:
                raise self.too_big(f"{limits.CELLS:,} cells")
            start(name.rpartition(":")[2], attributes)

        def closed(name: str) -> None:
            end(name.rpartition(":")[2], "".join(pieces))
            pieces.clear()

        def heard(text: str) -> None:
            pieces.append(text)
            characters(text)

        def refuse(*_: object) -> None:
            raise expat.ExpatError("a workbook declares no entities")

        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = opened, closed
        parser.CharacterDataHandler, parser.EntityDeclHandler = heard, refuse
        parser.Parse(self.parts[part], True)

    def all(self, part: str, *wanted: str) -> list[Attributes]:
        found: list[Attributes] = []
        self.walk(part, lambda name, attributes: found.append(_bare(attributes)) if name in wanted else None)
        return found


def _bare(attributes: Attributes) -> Attributes:
    return {name.rpartition(":")[2]: value for name, value in attributes.items()}


def _place(address: str) -> tuple[int, int]:
    if not (found := _ADDRESS.fullmatch(address)):
        raise expat.ExpatError(address)
    column = -1
    for mark in found[1].upper():
        column = (column + 1) * 26 + ord(mark) - ord("A")
    return int(found[2]) - 1, column


class _OfficeTabs:
    def __init__(self, book: _Book) -> None:
        self.book, self.tab = book, Unread()
        self.row = self.column = -1
        self.sort, self.inside = "", dict[str, str]()
        self.strings: list[Runs] = []
        self.runs: Runs = []
        self.run_is_struck: bool | None = None
        self.in_phonetics = False
        self.style = ""
        self.struck_styles: set[str] = set()
        self.is_stale = False

    def read(self) -> None:
        book = self.book
        targets = {each["Id"]: each["Target"] for each in book.all("xl/_rels/workbook.xml.rels", "Relationship")}
        if "xl/sharedstrings.xml" in book.parts:
            book.walk("xl/sharedstrings.xml", self.start_string, self.end_string)
        if "xl/styles.xml" in book.parts:
            self.read_styles()
        listed = book.all("xl/workbook.xml", "sheet", "calcPr")
        # Libraries that write workbooks save 0 for each formula, and ask whoever opens it to work them out.
        self.is_stale = any(_is_on(each.get("fullCalcOnLoad")) for each in listed)
        for sheet in (each for each in listed if "name" in each):
            target = targets[sheet["id"]].lower()
            part = posixpath.normpath(target if target.startswith(("/", "xl/")) else f"xl/{target}").lstrip("/")
            if sheet["name"] in book.tabs:
                raise zipfile.BadZipFile(part)
            self.tab = book.tabs[sheet["name"]] = Unread()
            self.row = self.column = -1
            book.walk(part, self.start, self.end)

    def read_styles(self) -> None:
        tags: list[tuple[str, Attributes]] = []
        self.book.walk("xl/styles.xml", lambda name, attributes: tags.append((name, attributes)))
        part, font, style, struck = "", -1, -1, set[str]()
        for name, attributes in tags:
            part = name if name in ("fonts", "fills", "cellStyleXfs", "cellXfs", "dxfs") else part
            if part == "fonts":
                font += name == "font"
                struck |= {str(font)} if name == "strike" and _is_on(attributes.get("val", "1")) else set()
            elif part == "cellXfs" and name == "xf":
                style += 1
                self.struck_styles |= {str(style)} if attributes.get("fontId") in struck else set()

    def start_string(self, name: str, attributes: Attributes) -> None:
        if name in ("si", "c"):
            self.runs, self.run_is_struck, self.in_phonetics = [], None, False
        elif name in ("r", "rPr"):
            self.run_is_struck = None if name == "r" else False
        elif name == "strike":
            self.run_is_struck = _is_on(attributes.get("val", "1"))
        elif name == "rPh":
            self.in_phonetics = True

    def end_string(self, name: str, text: str) -> None:
        if name == "t" and not self.in_phonetics:
            self.runs.append((text, self.run_is_struck))
        elif name == "si":
            self.strings.append(self.runs)

    def start(self, name: str, attributes: Attributes) -> None:
        self.start_string(name, attributes)
        if name == "col" and _is_on(attributes.get("hidden")):
            self.tab.hidden_columns.append(range(int(attributes["min"]) - 1, int(attributes["max"])))
        elif name == "row":
            self.row, self.column = int(attributes.get("r", self.row + 2)) - 1, -1
            if _is_on(attributes.get("hidden")):
                self.tab.hidden_rows.append(range(self.row, self.row + 1))
        elif name == "c":
            self.sort, self.inside, self.column = attributes.get("t", ""), {}, self.column + 1
            self.style = attributes.get("s", "0")
            if "r" in attributes:
                self.row, self.column = _place(attributes["r"])
        elif name == "mergeCell":
            first, _, last = attributes["ref"].partition(":")
            top, column = _place(first)
            self.tab.merged.append((top, _place(last or first)[0], column))

    def end(self, name: str, text: str) -> None:
        self.end_string(name, text)
        if name in ("f", "v", "t", "is"):
            self.inside[name] = text.strip()
        elif name == "c" and self.inside:
            value = self.inside.get("v")
            runs = self.strings[int(value)] if self.sort == "s" and value else self.runs or [(value or "", None)]
            self.book.reach(self.tab, self.row + 1, self.column + 1, sum(len(each) or 1 for each, _ in runs))
            if (left := _unstruck(runs, self.style in self.struck_styles)) is not None:
                self.tab.unstruck[self.row, self.column] = left
            is_saved = "t" in self.inside or (value is not None and (value != "" or self.sort == "str"))
            if self.sort == "e" and value:
                self.tab.cells[self.row, self.column] = value
            elif "f" in self.inside and (not is_saved or (self.is_stale and value in ("0", ""))):
                self.tab.cells[self.row, self.column] = f"={self.inside['f'] or 'FORMULA()'}"


class _OpenTabs:
    def __init__(self, book: _Book) -> None:
        self.book, self.tab = book, Unread()
        self.row = self.column = self.height = self.spaces = 0
        self.cell: Attributes = {}
        self.pieces: list[str] = []
        self.runs: Runs = []
        # Whether each style strikes text through, if it says; and the same for each element that is open.
        self.styles: dict[str, bool] = {}
        self.open: list[tuple[str, bool | None]] = [("", None)]
        self.style, self.columns = "", 0

    def read(self) -> None:
        self.book.walk("content.xml", self.start, self.end, self.hear)

    def hear(self, text: str) -> None:
        within, is_struck = self.open[-1]
        if within == "p":
            self.runs.append((text, is_struck))

    def follow_formatting(self, name: str, attributes: Attributes) -> None:
        within, is_struck = self.open[-1]
        within = name if name in ("p", "annotation") and within != "annotation" else within
        self.open.append((within, self.styles.get(attributes.get("style-name", ""), is_struck)))
        is_hidden = attributes.get("visibility", "visible") != "visible"
        if name == "style":
            self.style = attributes.get("name", "")
        elif "text-line-through-style" in attributes:
            self.styles[self.style] = attributes["text-line-through-style"] != "none"
        elif name == "table":
            self.columns = 0
        elif name == "table-column":
            start, self.columns = self.columns, self.columns + _times(attributes, "number-columns-repeated")
            self.tab.hidden_columns += [range(start, self.columns)] * is_hidden
        elif name == "table-row" and is_hidden:
            end = min(self.row + _times(attributes, "number-rows-repeated"), limits.ROWS)
            self.tab.hidden_rows.append(range(self.row, end))
        elif name in ("p", "s", "tab", "line-break"):
            self.hear(" " if name in ("s", "tab") else "\n")

    def start(self, name: str, attributes: Attributes) -> None:
        self.follow_formatting(name, _bare(attributes))
        if name == "table":
            self.tab = self.book.tabs.setdefault(_bare(attributes).get("name", ""), Unread())
            self.row = 0
        elif name == "table-row":
            self.column, self.height = 0, _times(_bare(attributes), "number-rows-repeated")
        elif name in ("table-cell", "covered-table-cell"):
            self.cell, self.pieces, self.runs, self.spaces = attributes, [], [], 0
        elif name == "s":
            self.spaces += _times(_bare(attributes), "c")

    def end(self, name: str, text: str) -> None:
        self.open.pop()
        if name == "table-row":
            self.row += self.height
        elif name in ("table-cell", "covered-table-cell"):
            self.end_cell()
        else:
            self.pieces.append(text)

    def end_cell(self) -> None:
        cell, shown = _bare(self.cell), "".join(self.pieces).strip()
        width = _times(cell, "number-columns-repeated")
        if shown or self.spaces or any("value" in key or key == "formula" for key in cell):
            length = (len(shown) + self.spaces + len(cell.get("string-value", ""))) * width * self.height
            self.book.reach(self.tab, self.row + self.height, self.column + width, length)
            is_error = cell.get("value-type") == "error"
            is_saved = any(key.endswith("value") for key in cell) or cell.get("value-type") == "string"
            rows, columns = range(self.row, self.row + self.height), range(self.column, self.column + width)
            if (left := _unstruck(self.runs, in_struck_cell=False)) is not None:
                self.tab.unstruck |= {(row, column): left for row in rows for column in columns}
            if is_error or ("formula" in cell and not is_saved):
                text = shown if is_error or shown else "=" + cell["formula"].partition("=")[2]
                self.tab.cells |= {(row, column): text for row in rows for column in columns}
            if (spanned := _times(cell, "number-rows-spanned")) > 1:
                self.tab.merged.append((self.row, self.row + spanned - 1, self.column))
        self.column += width


def _times(attributes: Attributes, name: str) -> int:
    if (times := int(attributes.get(name, 1))) < 0:
        raise expat.ExpatError(name)
    return times
