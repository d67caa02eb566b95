"""Save a card or rule where it belongs: each line goes back to the block or the cell that it came from."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from textwrap import dedent

from ...compiler.declare.tables import number_columns
from ...compiler.model.program import Block, card_id
from ...dsl.diagnostics import NOWHERE, RulewrightError
from ...dsl.parser import parse_line, split_lines
from ...dsl.syntax import Line
from ...dsl.tables.columns import SLOT, columns_in
from ...dsl.tables.model import Row, Table
from ...dsl.tables.values import kinds_in
from ..editing.headers import Card, header_of, name_of, namesake
from ..editing.texts import INDENT, RULE, as_written, editable, further_kinds, kind_of, number_in, outline
from . import blocks
from .cells import Cells, with_markup, written_in
from .disk import ChangedError
from .folders import Folder


def save_card(folder: Folder, cells: Cells, card: Card, was: str | None) -> None:
    """`was` is the text that the designer started from, if the card was in the game then."""
    compiled = folder.game.compiled
    old, name = namesake(card, compiled), name_of(card)
    if old and was not in (None, editable(old, compiled)):
        raise ChangedError(f"{name} has been changed in its file since you opened it, so nothing was written.")
    if not old and re.search('["“”]', name):
        raise RulewrightError("A name cannot have double quotation marks in it. Use single ones.")
    if old and was is None:
        folder.notes.append(f"This takes the place of the game's own {old.name}.")
    lines = [each.rstrip() for each in split_lines(dedent(card.text)) if each.strip()]
    tables = [(table, _rows(table, old)) for table in folder.sources.tables] if old else []
    if rows := [(table, own) for table, own in tables if own]:
        _RowEdit(folder, card, old, *rows[0]).save(lines, cells, rows)
    elif old and old.span.file in folder.sources.libraries:
        blocks.add(folder, _block(f"replace {header_of(card, compiled)}", lines))
    elif old and kind_of(old, compiled) != card.kind:
        was_written = as_written(folder.document(old.span.file).lines, old)
        kept = re.findall(r"^\s+((?:#|source:|id:|basis:).*)", was_written, re.MULTILINE)
        change = "replace " * was_written.startswith("replace ")
        blocks.swap(folder, was_written, _block(change + header_of(card, compiled), [*kept, *lines]))
    elif old:
        blocks.rewrite(folder, old, lines)
    else:
        _add(folder, cells, card, lines)


def _block(header: str, lines: Sequence[str]) -> str:
    return "\n".join([header + ":" * bool(lines), *(INDENT + each for each in lines)])


def _rows(table: Table, block: Block) -> list[Row]:
    """None if a rules file has taken the card's place."""
    is_printed = any(row.name.span == block.span for row in table.rows)
    return [row for row in table.rows if is_printed and row.name.text.casefold() == block.name.casefold()]


def _add(folder: Folder, cells: Cells, card: Card, lines: list[str]) -> None:
    """It goes where most cards of its kind are."""
    compiled = folder.game.compiled
    own = [each for each in compiled.program.blocks if each.sort == "card" and card.kind != RULE]
    alike = [each for each in own if card.kind in (kind_of(each, compiled), *further_kinds(each, compiled))]
    places = Counter(each.span.file for each in alike or own)
    place = max(places, key=places.__getitem__, default="")
    tables = [table for table in folder.sources.tables if table.label == place and table.rows]
    if len(tables) == 1 and tables[0].settings.name in tables[0].columns and not folder.options:
        edit = _RowEdit(folder, card, None, tables[0], [])
        if edit.kind_columns or alike:
            edit.save(lines, cells, [(tables[0], [])])
            return
    is_own = place in folder.rules_files and not folder.options
    home = folder.document(place) if is_own else folder.home(["rule" if card.kind == RULE else "card"], "")
    blocks.append(home, _block(header_of(card, compiled), lines))


class _RowEdit:
    """What a table has no column for is put in an `extend` block."""

    def __init__(self, folder: Folder, card: Card, old: Block | None, table: Table, rows: list[Row]) -> None:
        self.folder, self.card, self.old, self.table, self.compiled = folder, card, old, table, folder.game.compiled
        self.row = rows[0] if rows else None
        self.columns = {each.name: heading for heading, each in number_columns(table, self.compiled.words)}
        self.columns |= {"copies": table.settings.copies} if table.settings.copies and not rows[1:] else {}
        self.kind_columns = [each for each in table.settings.kind or () if each in table.columns]
        self.cells: dict[str, str] = {} if old else {table.settings.name or "": name_of(card)}
        self.in_rules: list[tuple[int, Line, list[str]]] = []
        self.extra: list[str] = []

    def field(self, line: Line) -> tuple[str, str] | None:
        if not (found := number_in(line, self.compiled)):
            return None
        unit = self.compiled.words.units.get(self.compiled.words.keys(found[0]))
        return unit.attribute.name if unit and unit.attribute else found[0].lower(), found[1]

    def is_in_rules(self, line: Line) -> bool:
        return line.span.file != self.table.label

    def save(self, lines: list[str], cells: Cells, printings: list[tuple[Table, list[Row]]]) -> None:
        fields = [self.field(parse_line(each, NOWHERE)) if not each[0].isspace() else None for each in lines]
        old = [*outline(self.old.lines)] if self.old else []
        self.set_kinds([name for each in fields if each and each[0] == "also" for name in kinds_in(each[1])], old)
        self.set_numbers(dict(each for each in fields if each and each[0] != "also"), old)
        text = [line for line, field in zip(lines, fields, strict=True) if not field]
        self.set_text(text, [each for each in old if each[0] or not self.field(each[1])])
        blocks.restate(self.folder, self.in_rules)
        changed = {key: new for key, new in self.cells.items() if new != written_in(self.table, self.row, key)}
        for table, rows in printings if changed else ():
            cells.change(table, rows, self.old.name if self.old else name_of(self.card), changed)
        if self.extra:
            self.folder.notes.append(f"{self.table.file} has no column for some of this, so that goes in a rules file.")
            blocks.add(self.folder, _block(f'extend card "{name_of(self.card)}"', self.extra))

    def set_kinds(self, further: list[str], old: list[tuple[int, Line]]) -> None:
        keys, kinds = self.compiled.words.keys, self.compiled.program.kinds
        known = kinds.get(card_id(self.old.name)) if self.old else None
        before, now = [kinds[each].name for each in known.parents] if known else [], [self.card.kind, *further]
        if [*map(keys, before)] == [*map(keys, now)]:
            return
        stated = [line for _, line in old if (self.field(line) or [""])[0] == "also"]
        self.in_rules += ((0, line, []) for line in stated)
        if not self.kind_columns:
            if before and keys(before[0]) != keys(now[0]):
                raise RulewrightError(f"{self.table.label} has no column of kinds. Move the card's row in the sheet.")
            self.extra += [f"also: {', '.join(further)}"] * bool(further)
            return
        # Each kind goes in the column that has it on other rows, and is spelt as it is there.
        cells = [cell for row in self.table.rows for cell in row.kinds]
        seen = {keys(name): (cell.heading, name) for cell in cells for name in kinds_in(cell.text)}
        joint = next((found[1] for cell in cells if (found := re.search(r"\w( ?[,/;] ?| [-–—] )\w", cell.text))), ", ")
        usual = [self.kind_columns[0], *[self.kind_columns[-1]] * len(further)]
        placed = [seen.get(keys(name), (heading, name.title())) for name, heading in zip(now, usual, strict=True)]
        for column in self.kind_columns:
            self.cells[column] = joint.join(name for heading, name in placed if heading == column)

    def set_numbers(self, new: dict[str, str], old: list[tuple[int, Line]]) -> None:
        before = {field[0]: (field[1], line) for _, line in old if (field := self.field(line)) and field[0] != "also"}
        if "copies" in self.columns and (not self.old or "copies" in before):
            new.setdefault("copies", "1")
        for name in dict.fromkeys((*new, *before)):
            value, (was, line) = new.get(name, ""), before.get(name, ("", None))
            if value == was:
                continue
            if line and self.is_in_rules(line):
                self.in_rules.append((0, line, [f"{name}: {value}"] * bool(value)))
            elif (sharing := [x for x in self.columns if self.columns[x] == self.columns.get(name)])[1:]:
                self.cells[self.columns[name]] = "/".join(new.get(each, "") for each in sharing).strip("/")
            elif name in self.columns and re.fullmatch(r"(-?[\d.]+)?", value):
                written = written_in(self.table, self.row, self.columns[name])
                value = value.replace(".", ",") if self.table.settings.decimal == "comma" else value
                self.cells[self.columns[name]] = (
                    written.replace(was, value, 1) if value and was and was in written else value
                )
            else:
                self.extra.append(f"{name}: {value or 1}")

    def set_text(self, new: list[str], old: list[tuple[int, Line]]) -> None:
        entries = {columns_in(each, self.table.columns)[-1]: each for each in self.table.settings.text or ()}
        sizes = Counter(cell.heading for row in self.table.rows for cell in row.text for _ in cell.text.split())
        main = max(entries, key=lambda each: (entries[each] == each, sizes[each]), default="")
        headings = {cell.span: cell.heading for cell in self.row.text} if self.row else {}
        before: dict[str, list[str]] = {heading: [] for heading in entries}
        now: dict[str, list[str]] = {heading: [] for heading in entries}
        places = blocks.stand_ins([INDENT * depth + line.text for depth, line in old], new) if old else []
        loose = [] if old else new
        for (depth, line), lines in zip(old, places, strict=True):
            if self.is_in_rules(line):
                self.in_rules.append((depth, line, lines))
                continue
            heading = headings[line.span]
            before[heading].append(line.text)
            for each in lines:
                (now[heading] if heading == main or self.filling(entries[heading], each) else loose).append(each)
        (now[main] if main else self.extra).extend(loose)
        joint = "\n\n" if self.table.settings.newlines == "wraps" else "\n"
        for heading in (each for each in entries if now[each] != before[each]):
            was, text = (joint.join(each.strip() for each in lines[heading]) for lines in (before, now))
            columns = dict.fromkeys(columns_in(entries[heading], self.table.columns), "")
            olds, news = (columns | (self.filling(entries[heading], each) or {heading: each}) for each in (was, text))
            for column in (each for each in columns if news[each] != olds[each]):
                self.cells[column] = with_markup(written_in(self.table, self.row, column), olds[column], news[column])

    def filling(self, entry: str, text: str) -> dict[str, str]:
        """The cells that give this text under a setting such as "Scrap: {Scrap effect}", if any do."""
        if entry in self.table.columns:
            return {entry: text}
        pattern = "(.+?)".join(map(re.escape, SLOT.split(entry)[::2]))
        found = re.fullmatch(pattern, text, re.DOTALL | re.IGNORECASE)
        return dict(zip(SLOT.findall(entry), found.groups(), strict=True)) if found else {}
