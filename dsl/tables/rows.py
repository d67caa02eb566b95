"""The rows under one row of headings: which of them are cards, and what each card's cells are."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from .. import limits
from ..diagnostics import Diagnostic, Span
from .breaks import Breaks
from .columns import SLOT, Columns, columns_in
from .gaps import reads_as_rule, some, unread_rows
from .headings import headings_of
from .markup import LINE_END, one_line, printed
from .model import Cell, Grid, Paste, Record, Row, Settings, Skipped, Table, at_row, letter
from .pastes import with_pastes
from .values import ABSENT, broken, count_of, has_one_unit, is_broken, is_number, is_placeholder

_DECORATED = re.compile(r"(#+ |##|//|[-=*~_—–]{2}|[-=*~—–] .* [-=*~—–]$)")
_TOTAL = re.compile(r"(grand |sub-? ?)?(totals?|sum|average)( cards| copies| count)?( ?[:=])?", re.IGNORECASE)
_SECTION = re.compile(r"\[.*\]|.*:|.* (cards|deck|set|section)|(section|part|set|tier|level|chapter) \w+\b.*", re.I)
_MOST_LINES = 50
ABOVE = "above the headings"
# The names made up so far for cards that have none, by their cells, so that rows that are the same are copies.
Unnamed = dict[tuple[str, ...], str]


def _start(record: Record) -> str:
    return one_line(" ".join(record.fields))[:60]


class Section:
    def __init__(self, grid: Grid, header: Record | None, records: Sequence[Record], label: str) -> None:
        self.grid, self.label = grid, label
        self.span = self.at(header or (records[0] if records else Record(1, [])))
        self.records = [each._replace(fields=[*map(printed, each.fields)], written=each.fields) for each in records]
        given = grid.keys or (header.fields if header else [])
        self.headed = max((at + 1 for at, each in enumerate(given) if each.strip()), default=0)
        self.written = len(given)
        filled = (at + 1 for record in self.records for at, each in enumerate(record.fields) if each)
        self.headings = headings_of(given, max(self.headed, max(filled, default=0)))
        self.bare = {each for at, each in enumerate(self.headings) if not "".join(given[at : at + 1]).strip()}
        self.places = {heading: at for at, heading in enumerate(self.headings)}
        self.remarks: list[str] = []
        # The rows that were passed over and may be cards, by the reason.
        self.passed: dict[str, list[Record]] = {}
        # The row that was last laid out, and the column after it: JSON may have all its cards on one line.
        self.line, self.column = 0, 1

    def at(self, record: Record) -> Span:
        """A row as a whole, which a delimited file cites by its line."""
        return at_row(self.label, record.lines[0] if self.grid.delimiter and record.lines else record.number)

    def read(
        self, file: str, given: Settings, above: list[tuple[Record, str]], unnamed: Unnamed, problems: list[Diagnostic]
    ) -> Table:
        """`above` are the rows that were set aside while the headings were looked for."""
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
        pastes = self.paste(given.pastes)
        if settings.extra == "join":
            self.records = [*map(self.joined, self.records)]
        self.join_merged()
        kept, skipped = self.sort()
        for record, why in above:
            is_told = given.header or str(record.number) in given.skip
            if why == ABOVE and not is_told and self.is_like_a_card(record):
                self.passed.setdefault(ABOVE, []).append(record)
        skipped = tuple(sorted((*skipped, *(Skipped(each.number, why, _start(each)) for each, why in above))))
        self.breaks = Breaks((self.cell(record, each) for record in kept for each in self.texts), settings.newlines)
        rows = tuple(self.row(record, unnamed) for record in kept)
        problems += columns.doubts if rows else ()
        remarks = tuple(filter(None, (*columns.remarks, self.breaks.remark, *self.remarks, *self.grid.remarks)))
        filled = {each: [cell for record in kept if (cell := self.cell(record, each))] for each in self.headings}
        left = [each for each in columns.free if any(cell.casefold() not in ABSENT for cell in filled[each])]
        left = [each for each in left if not (settings.extra and self.places[each] >= self.headed > 0)]
        idle = [each for each in left if columns.is_idle(each, filled[each], given)]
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
            with_unit=tuple(each for each in self.headings if has_one_unit(filled[each], each)),
            untaken=tuple(each for each in left if each not in idle),
            idle=tuple(each for each in idle if each in spare),
            hidden=tuple(self.hidden(kept, (*taken, *self.numeric))),
            warnings=tuple(self.warnings(kept, (*taken, *self.numeric))),
            span=self.span,
            given=given,
            columns=tuple(self.headings),
            pastes=pastes,
        )

    def paste(self, given: Sequence[Paste]) -> tuple[Paste, ...]:
        pastes = (*with_pastes(self.grid, self.records, self.headings, self.named, self.called, given),)
        if waiting := [f"{each.heading} of {each.card}" for each in pastes if each.state == "waiting"]:
            self.remarks.append(f"Until they are pasted in, these are read from a rules file: {some(waiting)}")
        return pastes

    def join_merged(self) -> None:
        """Rows that share one merged cell for their name are one card, unless their numbers or kinds differ."""
        records: list[Record] = []
        for record in self.records:
            if records and self.named and all(self.places[each] in record.merged for each in self.named):
                fields, is_one = records[-1].fields.copy(), True
                for at, (heading, cell) in enumerate(zip(self.headings, record.fields, strict=False)):
                    if cell and at not in record.merged:
                        if heading in (*self.numeric, *self.kinds, self.settings.copies) and fields[at]:
                            is_one = is_one and fields[at] == cell
                        else:
                            fields[at] = f"{fields[at]}\n{cell}".lstrip()
                if is_one:
                    records[-1] = records[-1]._replace(fields=fields, struck=(*records[-1].struck, *record.struck))
                    continue
            records.append(record)
        self.records = records

    def called(self, record: Record) -> str:
        return one_line(self.compose(record, self.settings.name or ""))

    def hidden(self, kept: list[Record], taken: Collection[str | None]) -> Iterator[str]:
        hidden = {row for rows in self.grid.hidden_rows for row in rows}
        if rows := [f"row {each.number} ({self.called(each)})" for each in kept if each.number - 1 in hidden]:
            yield some(rows)
        for heading, at in self.places.items():
            if heading in taken and any(at in each for each in self.grid.hidden_columns):
                yield f"column {letter(at)} ({heading})"

    def warnings(self, kept: list[Record], taken: Collection[str | None]) -> Iterator[Diagnostic]:
        for why, records in self.passed.items():
            remedy = "Put the headings above every card." if why == ABOVE else "To read a row, list it under 'keep:'."
            rows = [(each.number, _start(each)) for each in records]
            yield unread_rows(rows, f"skipped ({why})", self.at(records[0]), remedy)
        keep = {each.casefold() for each in self.settings.keep}
        struck = [each for each in kept if any(self.headings[at] in taken for at in each.struck if each.fields[at])]
        if struck := [each for each in struck if keep.isdisjoint((str(each.number), self.called(each).casefold()))]:
            rows = [(each.number, self.called(each)) for each in struck]
            remedy = "Clear the cell or its formatting, or list the row under 'keep:'."
            yield unread_rows(rows, "read in full, with cells that are struck through", self.at(struck[0]), remedy)

    def is_like_a_card(self, record: Record) -> bool:
        filled = [printed(each) for each in record.fields if each.strip()]
        is_full = len(filled) >= max(3, 0.7 * self.headed) and any(map(is_number, filled))
        return is_full or any(map(reads_as_rule, filled))

    def may_be_a_card(self, record: Record, why: str) -> bool:
        """Of a row that is skipped by a guess."""
        name, filled = self.called(record), [each for each in record.fields if each]
        if why == "section title" and filled == [name] and not _DECORATED.match(name):
            is_title = name.isupper() or re.search("[^su]s$", name) or _SECTION.fullmatch(name)
            return not is_title and name.casefold() not in self.groups
        return any(map(reads_as_rule, filled)) if why == "total" else self.is_like_a_card(record)

    @cached_property
    def groups(self) -> set[str]:
        """What cards have beside their names, such as a type, and so what a section may be called."""
        others = [each for each in self.headings if each not in self.named]
        return {self.cell(record, each).casefold() for record in self.records for each in others}

    def cell(self, record: Record, heading: str) -> str:
        at = self.places[heading]
        return record.fields[at] if at < len(record.fields) else ""

    def sort(self) -> tuple[list[Record], tuple[Skipped, ...]]:
        kept, skipped = [], []
        keep, skip = ({each.casefold() for each in rows} for rows in (self.settings.keep, self.settings.skip))
        after_gap = False
        for record in self.records:
            filled = [each for each in record.fields if each]
            names = {str(record.number), self.called(record).casefold()}
            why = "blank" if not filled else "skip" if names & skip else ""
            why = why or ("" if names & keep else self.why_no_card(record, filled, after_gap))
            if why:
                skipped.append(Skipped(record.number, why, _start(record)))
                if why not in ("blank", "skip") and self.may_be_a_card(record, why):
                    self.passed.setdefault(why, []).append(record)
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
        # A dash for "none" in the first column is no decoration.
        is_dash = filled[0] in ABSENT and sum(each not in ABSENT for each in filled) > 1
        if _DECORATED.match(filled[0]) and not is_dash and not any(map(is_number, filled)):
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
        return False

    def place(self, record: Record, heading: str, text: str) -> Cell:
        if record.number != self.line:
            self.line, self.column = record.number, 1
        span = Span(self.label, record.number, self.column, self.column + max(len(text), 1))
        self.column = span.end + 1
        at = self.places.get(heading, 0)
        if self.grid.keys:
            return Cell(text, heading, span, record.lines[at])
        address = f"{letter(at)}{record.number}" if heading else ""
        return Cell(text, heading, span, record.number, address, self.file_line(record, at, text))

    def file_line(self, record: Record, at: int, text: str) -> int | None:
        """Where some of a cell's text starts in a delimited file, in which a cell may take several lines."""
        if not self.grid.delimiter or not record.lines:
            return None
        at = min(at, len(record.lines) - 1)
        lines = LINE_END.split("".join(record.written[at : at + 1]))[:_MOST_LINES]
        starts = (down for down, line in enumerate(map(printed, lines)) if line and text.startswith(line))
        return record.lines[at] + (next(starts, 0) if lines[1:] else 0)

    def row(self, record: Record, unnamed: Unnamed) -> Row:
        def short(heading: str) -> Cell:
            return self.place(record, heading, one_line(self.cell(record, heading)))

        called = self.called(record)
        if not self.named:
            read = tuple(self.cell(record, each) for each in (*self.kinds, *self.numeric, *self.texts))
            called = unnamed.setdefault(read, f"Unnamed {len(unnamed) + 1}")
        name = self.place(record, "".join(self.named[:1]), called)
        kinds = tuple(self.place(record, each, re.sub(r"\n+", ", ", self.cell(record, each))) for each in self.kinds)
        copies = short(self.settings.copies) if self.settings.copies else None
        fields = {heading: short(heading) for heading in self.others}
        text, doubts = self.text(record)
        faults = [broken(cell.text, cell.span) for cell in (name, *kinds) if is_broken(cell.text)]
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
        line = record.lines[0] if self.grid.delimiter and record.lines else 0
        return Row(name, kinds, copies, fields, text, tuple(faults), doubts, is_guessed, record.written, line)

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
                    doubts.append(broken(cells[-1].text, cells[-1].span))
                elif is_doubtful:
                    message = "This table wraps its text, so this line may be a new ability or part of the one above."
                    hint = "In game.yaml, give this table 'newlines: wraps' or 'newlines: stops'."
                    doubts.append(Diagnostic("ambiguous-text", message, cells[-1].span, hint))
        return tuple(cells), tuple(doubts)
