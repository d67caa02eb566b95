"""What a manifest says about a card table, and what is read from one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .. import limits
from ..diagnostics import NOWHERE, Diagnostic, Span, problem
from .values import readings, without_unit

DELIMITED, WORKBOOKS, RECORDS = (".csv", ".tsv", ".tab", ".txt"), (".xlsx", ".xlsm", ".ods"), (".yaml", ".yml", ".json")
SUFFIXES = (*DELIMITED, *WORKBOOKS, *RECORDS)
NONE = "none"
NO_CARDS = "does not seem to hold cards"
# The kind of a row that gives none.
CARD = "card"


class Paste(NamedTuple):
    """A change to a cell, kept in a rules file at `span`. `file` is from the game's folder.

    Once its table is read, its `state` is "waiting" to be pasted, "done", or "passed" over for a later change.
    """

    file: str
    tab: str
    card: str
    heading: str
    was: str
    now: str
    span: Span = NOWHERE
    state: str = ""
    address: str = ""


@dataclass(frozen=True)
class Settings:
    """The keys of an item of `cards:`. Whatever is None is guessed."""

    tab: tuple[str, ...] | None = None
    header: str | None = None
    name: str | None = None
    kind: tuple[str, ...] | None = None
    copies: str | None = None
    numbers: dict[str, str] | None = None
    text: tuple[str, ...] | None = None
    values: dict[str, str] = field(default_factory=dict)
    skip: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    unused: tuple[str, ...] = ()
    repeats: str | None = None
    newlines: str | None = None
    extra: str | None = None
    decimal: str | None = None
    delimiter: str | None = None
    encoding: str | None = None
    # Where each key is written.
    spans: dict[str, Span] = field(default_factory=dict)
    pastes: tuple[Paste, ...] = ()


class Record(NamedTuple):
    """A row as the file has it, with the line of each field. For YAML and JSON, `number` is the line where it starts.

    In a workbook, `merged` are the columns whose cells are those of the row above, and `struck` those that are
    wholly struck through. Once the fields have lost their markup, `written` keeps it.
    """

    number: int
    fields: list[str]
    lines: tuple[int, ...] = ()
    merged: tuple[int, ...] = ()
    struck: tuple[int, ...] = ()
    written: Sequence[str] = ()


@dataclass
class Grid:
    """A file or a tab, before anything is known of its meaning. YAML and JSON have `keys` in place of a header."""

    tab: str
    records: list[Record]
    keys: list[str] | None = None
    delimiter: str = ""
    # Why it is read only if the manifest asks for it.
    aside: str = ""
    hidden_rows: tuple[range, ...] = ()
    hidden_columns: tuple[range, ...] = ()
    remarks: tuple[str, ...] = ()


class Cell(NamedTuple):
    """A cell without its markup, or one line of a cell of rules text.

    Spans in a table count columns as if a row's cells were written out on one line, so that each word has its own.
    `line` is the row that the designer sees (in YAML and JSON, the line), and `address` is such as "D12".
    `file_line` is the line of a delimited file.
    """

    text: str
    heading: str
    span: Span
    line: int
    address: str = ""
    file_line: int | None = None


@dataclass(frozen=True)
class Row:
    """A card. `fields` are its cells that are not its name, kinds, copies or text, by heading.

    `faults` are in how the row is laid out, and `doubts` in how its text is broken into lines.
    """

    name: Cell
    kinds: tuple[Cell, ...]
    copies: Cell | None
    fields: dict[str, Cell]
    text: tuple[Cell, ...]
    faults: tuple[Diagnostic, ...] = ()
    doubts: tuple[Diagnostic, ...] = ()
    has_guessed_breaks: bool = False
    # Its fields with their markup, and the line of a delimited file that it starts on.
    written: Sequence[str] = field(default=(), repr=False)
    file_line: int = 0

    @property
    def printed(self) -> str:
        return "\n".join(cell.text for cell in self.text)

    @property
    def cells(self) -> tuple[Cell, ...]:
        cells = (self.name, *self.kinds, *filter(None, [self.copies]), *self.fields.values(), *self.text)
        return tuple(sorted(cells, key=lambda cell: cell.span))


class Skipped(NamedTuple):
    row: int
    why: str
    text: str


@dataclass(frozen=True)
class Table:
    """The cards under one row of headings. `label` is the file of their spans: it names the tab if there are several.

    `settings` has the columns filled in, but for `numbers`, which wait for the game's kinds: `spare` are the
    headings that are left for them, and `numeric` those that seem to hold numbers. `remarks` say what was guessed,
    where the guess might be wrong. Of the columns that hold something and were not taken, those that are plainly not
    rules are `idle`, and the rest `untaken`.
    """

    file: str
    tab: str
    label: str
    settings: Settings
    headings: tuple[str, ...] = ()
    spare: tuple[str, ...] = ()
    numeric: tuple[str, ...] = ()
    rows: tuple[Row, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    remarks: tuple[str, ...] = ()
    delimiter: str = ""
    # The columns whose numbers all have one word after them, as in "3 gold".
    with_unit: tuple[str, ...] = ()
    untaken: tuple[str, ...] = ()
    idle: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    warnings: tuple[Diagnostic, ...] = ()
    # Where the headings are, and the settings before anything was guessed.
    span: Span = NOWHERE
    given: Settings = field(default_factory=Settings)
    # The heading of each field of a record.
    columns: tuple[str, ...] = ()
    pastes: tuple[Paste, ...] = ()

    @property
    def stated_kinds(self) -> tuple[str, ...]:
        """The kinds that the settings give every row."""
        return tuple(each for each in self.settings.kind or () if each not in self.headings)

    def readings(self, cell: Cell) -> list[str]:
        """Each number that a cell could be."""
        text = without_unit(cell.text) if cell.heading in self.with_unit else cell.text
        # Semicolons are written between fields where the comma marks fractions.
        is_grouped = "," in text and "." not in text and self.delimiter != ";"
        return readings(text, self.settings.decimal or ("point" if is_grouped else None)) or readings(
            text, self.settings.decimal
        )


def letter(index: int) -> str:
    """A column's name in a spreadsheet, counting from 0."""
    return (letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def at_row(file: str, row: int = 1) -> Span:
    """A place in a table that is in no card's cell."""
    return Span(file, row, 0, 0)


def check_size(rows: int, columns: int, span: Span) -> None:
    for size, most, what in (
        (rows, limits.ROWS, "rows"),
        (columns, limits.COLUMNS, "columns"),
        (rows * columns, limits.CELLS, "cells"),
    ):
        if size > most:
            hint = "Remove what lies far below or beside the cards, or split the table."
            raise problem("limit", f"This table has over {most:,} {what}.", span, hint)
