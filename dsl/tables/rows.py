"""The rows under one row of headings: which of them are cards, and what each card's cells are."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from .. import limits
from ..diagnostics import Diagnostic, Span
from .breaks import Breaks
from .columns import SLOT, Columns, columns_in
from .headings import headings_of
from .markup import one_line, printed
from .model import Cell, Grid, Record, Row, Settings, Skipped, Table, at_row, letter
from .values import ABSENT, broken, count_of, is_broken, is_number, is_placeholder

_DECORATED = re.compile(r"(#+ |##|//|[-=*~_—–]{2}|[-=*~—–] .* [-=*~—–]$)")
_TOTAL = re.compile(r"(grand |sub-? ?)?(totals?|sum|average)( cards| copies| count)?( ?[:=])?", re.IGNORECASE)
_SECTION = re.compile(r"\[.*\]|.*:|.* (cards|deck|set|section)|(section|part|set|tier|level|chapter) \w+\b.*", re.I)
# The names made up so far for cards that have none, by their cells, so that rows that are the same are copies.
Unnamed = dict[tuple[str, ...], str]


class Section:
    def __init__(self, grid: Grid, header: Record | None, records: Sequence[Record], label: str) -> None:
        self.grid, self.label = grid, label
        self.span = at_row(label, header.number if header else records[0].number if records else 1)
        self.records = [record._replace(fields=[*map(printed, record.fields)]) for record in records]
        given = grid.keys or (header.fields if header else [])
        self.headed = max((at + 1 for at, each in enumerate(given) if each.strip()), default=0)
        self.written = len(given)
        filled = (at + 1 for record in self.records for at, each in enumerate(record.fields) if each)
        self.headings = headings_of(given, max(self.headed, max(filled, default=0)))
        self.bare = {each for at, each in enumerate(self.headings) if not "".join(given[at : at + 1]).strip()}
        self.places = {heading: at for at, heading in enumerate(self.headings)}
        self.remarks: list[str] = []
        self.strays: list[int] = []
        # The row that was last laid out, and the column after it: JSON may have all its cards on one line.
        self.line, self.column = 0, 1

    def read(self, file: str, given: Settings, unnamed: Unnamed, problems: list[Diagnostic]) -> Table:
        full = [record for record in self.records if sum(map(bool, record.fields)) > 1] or self.records
        full = [record for record in full if str(record.number) not in given.skip]
        columns = Columns(self.headings, [record.fields for record in full], self.bare, self.span)
        cells = columns.cells
        self.settings = settings = columns.settle(given)
        self.numeric = tuple(dict.fromkeys((*columns.numeric(), *(settings.numbers or {}).values())))
        self.named = columns_in(settings.name or "", cells)
        self.texts = [heading for entry in settings.text or () for heading in columns_in(entry, cells)]
        self.kinds = [each for each in settings.kind or () if each in cells]
        taken = (*self.named, *self.texts, *self.kinds, settings.copies)
        self.others = [each for each in self.headings if each in self.numeric or each not in (*taken, *self.bare)]
        usual = [each for each in cells if len(cells[each]) >= 0.8 * len(full) and each not in self.texts]
        self.has_usual = bool(set(usual) - set(self.named))
        self.width = Counter(len(record.fields) for record in full).most_common(1)[0][0] if full else 0
        if settings.extra == "join":
            self.records = [*map(self.joined, self.records)]
        kept, skipped = self.sort()
        self.breaks = Breaks((self.cell(record, each) for record in kept for each in self.texts), settings.newlines)
        rows = tuple(self.row(record, unnamed) for record in kept)
        problems += columns.doubts if rows else ()
        if self.strays:
            which = f"row{'s' * (len(self.strays) > 1)} {', '.join(map(str, self.strays[:5]))}"
            self.remarks.append(
                f"What is past the last heading is not read, in {which}{', ...' * (len(self.strays) > 5)}"
            )
        remarks = tuple(filter(None, (*columns.remarks, self.breaks.remark, *self.remarks)))
        headings = tuple(each for each in self.headings if each not in self.bare or each in (*taken, *self.numeric))
        spare = tuple(each for each in self.others if each in columns.free and columns.roles[each] != "id")
        return Table(
            file,
            self.grid.tab,
            self.label,
            settings,
            headings,
            spare,
            self.numeric,
            rows,
            skipped,
            remarks,
            self.grid.delimiter,
        )

    def cell(self, record: Record, heading: str) -> str:
        at = self.places[heading]
        return record.fields[at] if at < len(record.fields) else ""

    def sort(self) -> tuple[list[Record], tuple[Skipped, ...]]:
        kept, skipped = [], []
        keep, skip = ({each.casefold() for each in rows} for rows in (self.settings.keep, self.settings.skip))
        after_gap = False
        for record in self.records:
            filled = [each for each in record.fields if each]
            names = {str(record.number), one_line(self.compose(record, self.settings.name or "")).casefold()}
            why = "blank" if not filled else "skip" if names & skip else ""
            why = why or ("" if names & keep else self.why_no_card(record, filled, after_gap))
            if why:
                skipped.append(Skipped(record.number, why, one_line(" ".join(filled))[:60]))
            else:
                kept.append(record)
            after_gap = not filled
        while skipped and skipped[-1].why == "blank" and (not kept or skipped[-1].row > kept[-1].number):
            skipped.pop()
        return kept, tuple(skipped)

    def why_no_card(self, record: Record, filled: list[str], after_gap: bool) -> str:
        if self.grid.keys:
            return ""
        name = " ".join(filter(None, (self.cell(record, each) for each in self.named)))
        has_text = any(self.cell(record, each) for each in self.texts)
        has_kind = any(self.cell(record, each) for each in self.kinds)
        if _DECORATED.match(filled[0]) and not any(map(is_number, filled)):
            return "section title"
        if any(_TOTAL.fullmatch(each) for each in filled[:2]) and not has_text and not (has_kind and name):
            return "total"
        if has_text:
            return ""
        if len(filled) > 1:
            return "" if name or has_kind or not self.named else "no name or text"
        if not name:
            return "no name or text" if is_number(filled[0]) else "section title"
        if len(self.headings) == 1:
            return ""
        is_short = bool(self.grid.delimiter) and len(record.fields) == 1 < self.width
        shouts = name.isupper() and not all(self.cell(each, self.named[0]).isupper() for each in self.records[:20])
        if self.has_usual or is_short or after_gap or shouts or _SECTION.fullmatch(name):
            return "section title"
        if len(self.remarks) < 3:
            self.remarks.append(f"Row {record.number} is read as a card with no text. If '{name}' is a title, set skip")
        return ""

    def compose(self, record: Record, entry: str) -> str:
        if entry in self.places:
            return self.cell(record, entry)
        cells = [self.cell(record, each) for each in columns_in(entry, self.places)]
        filled = [cell for cell in cells if cell and cell.casefold() not in ABSENT]
        if len(filled) < len(cells) or any(map(is_broken, filled)):
            return next(filter(is_broken, filled), " ".join(filled))
        return SLOT.sub(lambda slot: self.cell(record, slot[1]) if slot[1] in self.places else slot[0], entry)

    def joined(self, record: Record) -> Record:
        """Put back together a text that was split at its own commas."""
        fields, extra = record.fields, len(record.fields) - self.written
        if extra <= 0 or not self.texts or not self.grid.delimiter:
            return record
        at = self.places[self.texts[-1]]
        text = f"{self.grid.delimiter} ".join(filter(None, fields[at : at + extra + 1]))
        return record._replace(fields=[*fields[:at], text, *fields[at + extra + 1 :]])

    def is_split(self, record: Record) -> bool:
        """Whether a row's extra fields may come from a delimiter within a cell, which puts the rest out of place."""
        has_stray = any(each and self.headings[at] in self.bare for at, each in enumerate(record.fields))
        has_stray = has_stray and any(record.fields[self.headed :])
        if not self.headed or not (has_stray or len(record.fields) > max(self.written, self.width)):
            return False
        if self.grid.delimiter not in ("", "\t") and not self.settings.extra:
            counts = [self.cell(record, each) for each in (*self.numeric, self.settings.copies) if each]
            if not all(not each or is_number(each) or is_placeholder(each) or count_of(each) for each in counts):
                return True
            for at, (this, following) in enumerate(pairwise(record.fields[: self.headed + 1])):
                is_open = bool(this and following) and not this.endswith((".", "!", ")", '"'))
                if self.headings[at] in self.texts and is_open and not is_number(following):
                    return has_stray or following[0].islower()
                if self.headings[at] in self.texts and not this and following and has_stray and at + 1 < self.headed:
                    return True
        if has_stray and not set(self.headings[self.headed :]) & {*self.named, *self.texts, *self.numeric}:
            self.strays.append(record.number)
        return False

    def place(self, record: Record, heading: str, text: str) -> Cell:
        if record.number != self.line:
            self.line, self.column = record.number, 1
        span = Span(self.label, record.number, self.column, self.column + max(len(text), 1))
        self.column = span.end + 1
        at = self.places.get(heading, 0)
        if self.grid.keys:
            return Cell(text, heading, span, record.lines[at])
        return Cell(text, heading, span, record.number, f"{letter(at)}{record.number}" if heading else "")

    def row(self, record: Record, unnamed: Unnamed) -> Row:
        def short(heading: str) -> Cell:
            return self.place(record, heading, one_line(self.cell(record, heading)))

        called = one_line(self.compose(record, self.settings.name or ""))
        if not self.named:
            read = tuple(self.cell(record, each) for each in (*self.kinds, *self.numeric, *self.texts))
            called = unnamed.setdefault(read, f"Unnamed {len(unnamed) + 1}")
        name = self.place(record, "".join(self.named[:1]), called)
        kinds = tuple(self.place(record, each, re.sub(r"\n+", ", ", self.cell(record, each))) for each in self.kinds)
        copies = short(self.settings.copies) if self.settings.copies else None
        fields = {heading: short(heading) for heading in self.others}
        text, doubts = self.text(record)
        faults = [broken(cell) for cell in (name, *kinds) if is_broken(cell.text)]
        if not called:
            hint = f"Name it in the sheet, or give this table 'skip: [{record.number}]' in game.yaml."
            faults.append(Diagnostic("schema", "This row has no name.", name.span, hint))
        if len(called) > limits.LINE_CHARACTERS:
            message = f"This name is over {limits.LINE_CHARACTERS} characters long."
            faults.append(Diagnostic("limit", message, name.span, "Shorten it."))
        if self.is_split(record):
            message = (
                f"This row has more fields than there are headings, so a '{self.grid.delimiter}' may have split a cell."
            )
            hint = "Put that cell in quotation marks, or give this table 'extra: join' or 'extra: ignore' in game.yaml."
            faults.append(Diagnostic("schema", message, (text[-1] if text else name).span, hint))
        is_guessed = not self.settings.newlines and any("\n" in self.cell(record, each) for each in self.texts)
        return Row(name, kinds, copies, fields, text, tuple(faults), doubts, is_guessed)

    def text(self, record: Record) -> tuple[tuple[Cell, ...], tuple[Diagnostic, ...]]:
        cells, doubts = [], []
        for entry in self.settings.text or ():
            written, heading = self.compose(record, entry), columns_in(entry, self.places)[-1]
            if not written or written.casefold() in ABSENT:
                continue
            lines = (
                self.breaks.lines(written) if len(written) <= limits.LINE_CHARACTERS else [(one_line(written), False)]
            )
            if entry != heading and not any(line.startswith("- ") for line, _ in lines):
                # What a template puts before the text holds for all of it.
                ended = (line if line.endswith((".", "!", ")", ":")) else f"{line}." for line, _ in lines[:-1])
                lines = [(" ".join([*ended, lines[-1][0]]), False)]
            for line, is_doubtful in lines:
                cells.append(self.place(record, heading, line))
                if is_broken(line):
                    doubts.append(broken(cells[-1]))
                elif is_doubtful:
                    message = "This table wraps its text, so this line may be a new ability or part of the one above."
                    hint = "In game.yaml, give this table 'newlines: wraps' or 'newlines: stops'."
                    doubts.append(Diagnostic("ambiguous-text", message, cells[-1].span, hint))
        return tuple(cells), tuple(doubts)
