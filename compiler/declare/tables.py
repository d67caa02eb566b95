"""Declare the rows of card tables as cards. A cell of text is only ever text: it is never sorted into fields."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from ...dsl.diagnostics import Diagnostic, Span, TextError, problem
from ...dsl.parser import parse_line
from ...dsl.syntax import Line, Token
from ...dsl.tables import values
from ...dsl.tables.model import CARD, Cell, Row, Table
from ...dsl.words import listed, with_article
from ..english.hints import did_you_mean
from ..english.vocabulary import Vocabulary
from ..model.program import Attribute, Block, Kind, card_id
from .attributes import Attributes
from .blocks import Entry, field_name
from .kinds import Kinds, duplicate
from .prices import price_in

# Every row that prints one card.
Printing = list[tuple[Table, Row]]
Schema = dict[str, Any]
# Headings, each with a number or counter that it gives.
Numbers = list[tuple[str, Attribute]]


def table_entries(tables: Sequence[Table]) -> dict[Entry, Printing]:
    """Rows that are the same in all that is read are copies of one card."""
    found: dict[Entry, Printing] = {}
    same: dict[object, Printing] = {}
    for table in tables:
        for row in table.rows:
            numbers = frozenset((each.casefold(), row.fields[each].text) for each in table.numeric)
            kinds = (*(cell.text.casefold() for cell in row.kinds), *table.stated_kinds)
            key = row.name.text.casefold(), kinds, numbers, row.printed, row.faults
            if key not in same:
                name = row.name.text or f"row {row.name.line}"
                block = Block("card", name, row.name.span)
                entry = Entry(block, (Token("string", f'"{name}"', row.name.span),), [], in_table=True)
                found[entry] = same[key] = []
            same[key].append((table, row))
    return found


def _number_called(name: str, words: Vocabulary) -> Attribute | None:
    unit = words.units.get(words.keys(name)) or words.units.get(words.keys(values.bare_heading(name)))
    attribute = unit.attribute if unit else None
    return attribute if attribute and attribute.sort in ("number", "counter") and not attribute.members else None


def number_columns(table: Table, words: Vocabulary) -> Numbers:
    stated = table.settings.numbers
    named = {each: each for each in table.spare} if stated is None else stated
    return [(heading, number) for name, heading in named.items() if (number := _number_called(name, words))]


def _field(name: str, value: str, span: Span) -> Line:
    """The line that a rules file would have, with every word placed at the cell."""
    line = parse_line(f"{name}: {value}", span)
    sentences = tuple(tuple(token._replace(span=span) for token in each) for each in line.sentences)
    return replace(line, span=span, sentences=sentences, error=line.error and replace(line.error, span=span))


def is_from_number(line: Line) -> bool:
    """Whether a line of a card's block stands for a cell of numbers, and so is not printed text."""
    return bool(line.tokens[1:]) and line.tokens[0].span == line.tokens[1].span


def _setting(text: str) -> str:
    return f"in game.yaml, give this table {text}"


class TableCards:
    def __init__(self, words: Vocabulary, kinds: Kinds, attributes: Attributes) -> None:
        self.words, self.kinds, self.attributes = words, kinds, attributes
        self.names: dict[str, Block] = {}
        self.blocks: set[Block] = set()
        self.columns: dict[int, Numbers] = {}
        self.schemas: dict[tuple[int, tuple[str, ...]], Schema] = {}

    def fault(self, entry: Entry, *faults: Diagnostic) -> None:
        if faults:
            self.words.report(entry.block, TextError(*faults))

    def declare(self, entry: Entry, printing: Printing) -> Kind:
        (table, row), block = printing[0], entry.block
        if not row.name.text or values.is_broken(row.name.text):
            raise TextError(*row.faults)
        self.fault(entry, *row.faults)
        namesake = self.words.program.kinds.get(card_id(block.name))
        first = namesake.block if namesake else self.names.setdefault(block.name.casefold(), block)
        if first is not block:
            hint = f"Rows with one name must be the same. Rename one, or {_setting('a name such as')}"
            hint += " 'name: \"{Name} {Level}\"'."
            fault = duplicate(block.name, block.span, first.span, hint).diagnostics[0]
            message = f"'{block.name}' is also the name of a different card, at {first.span.file}:{first.span.line}."
            # Nothing says which of the two is meant.
            first.understood = False
            raise TextError(replace(fault, message=message))
        card = Kind(card_id(block.name), block.name, block, self.parents(entry, table, row))
        self.words.program.kinds[card.id] = card
        self.blocks.add(block)
        # Two names may be one word to the compiler, as Wolf and Wolves are. Quotation marks then tell them apart.
        self.kinds.by_keys.setdefault(self.words.keys(block.name), card)
        if not any(field_name(line) == "copies" for line in entry.lines):
            card.copies = self.copies(entry, printing)
        return card

    def kind(self, name: str) -> Kind | None:
        for spelling in (name, name.lower().removesuffix("s").removesuffix(f" {CARD}")):
            kind = self.kinds.by_keys.get(self.words.keys(spelling))
            if kind and not kind.is_card and not parse_line(spelling, kind.block.span).error:
                return kind
        return None

    def parents(self, entry: Entry, table: Table, row: Row) -> tuple[str, ...]:
        named = [(name, table.settings.spans.get("kind", row.name.span)) for name in table.stated_kinds]
        for cell in row.kinds:
            text = table.settings.values.get(cell.text, cell.text)
            names = [text] if self.kind(text) else values.kinds_in(text)
            named += (
                (table.settings.values.get(name, name) if text == cell.text else name, cell.span) for name in names
            )
        found: list[Kind] = []
        for name, span in named:
            kinds = [self.kind(name)] if self.kind(name) else [*map(self.kind, name.split())]
            found += filter(None, kinds)
            if not all(kinds):
                known = (kind.name for kind in self.kinds.by_keys.values() if not kind.is_card)
                advice = f"Declare 'kind {name.lower()} is a card', or {_setting(f'values: {{{name}: KIND}}')}."
                what = "column or kind" if name in table.stated_kinds else "kind"
                hint = did_you_mean(name, known, advice) if len(name) < 50 else advice
                self.fault(entry, Diagnostic("schema", f"There is no {what} called '{name}'.", span, hint))
        if not found and (usual := self.kind(table.tab) or self.kind(CARD)):
            found.append(usual)
        if not found:
            hint = f"Declare 'kind card', or {_setting('a kind')}, as in 'kind: Type'."
            raise problem("schema", "Nothing says what kind of thing this row is.", row.name.span, hint)
        return tuple(dict.fromkeys(kind.id for kind in found))

    def copies(self, entry: Entry, printing: Printing) -> int:
        counts = []
        printing = [printing[0], *(each for each in printing[1:] if each[0].settings.repeats != "once")]
        for table, row in printing:
            text = table.settings.values.get(row.copies.text, row.copies.text) if row.copies else ""
            count = values.count_of(text) if text else 1
            if count is None and row.copies:
                hint = f"Put a whole number there, or {_setting(f'values: {{{text!r}: N}}')}."
                fault = Diagnostic("schema", f"'{text}' does not say how many copies there are.", row.copies.span, hint)
                self.fault(entry, values.broken(row.copies.text, row.copies.span) if values.is_broken(text) else fault)
            counts.append(1 if count is None else count)
        table, row = printing[0]
        if (
            row.copies
            and counts[1:]
            and {*counts} == {len(counts)}
            and printing[-1][0] is table
            and not table.settings.repeats
        ):
            message = f"This card has {len(counts)} rows that each say {len(counts)} copies, so the total is in doubt."
            hint = f"Keep one row, or {_setting('repeats: once')} or repeats: add."
            self.fault(entry, Diagnostic("schema", message, row.copies.span, hint))
        if sum(counts) != 1:
            entry.block.lines = (_field("copies", str(sum(counts)), (row.copies or row.name).span), *entry.block.lines)
        return sum(counts)

    def columns_of(self, table: Table) -> Numbers:
        if id(table) not in self.columns:
            span = table.settings.spans.get("numbers", table.rows[0].name.span)
            for name in table.settings.numbers or {}:
                if not _number_called(name, self.words):
                    known = (each.name for each in self.words.program.attributes.values())
                    hint = did_you_mean(name, known, f"Declare it under the cards' kind, as 'number {name.lower()}'.")
                    self.spoil(Diagnostic("schema", f"The game has no number called '{name}'.", span, hint))
            taken: dict[str, tuple[str, Attribute]] = {}
            for heading, attribute in number_columns(table, self.words):
                if (first := taken.setdefault(attribute.name, (heading, attribute))[0]) != heading:
                    message = f"The columns '{first}' and '{heading}' both give the {attribute.name}."
                    self.spoil(Diagnostic("schema", message, span, f"Choose one: {_setting('numbers')}."))
            self.columns[id(table)] = list(taken.values())
        return self.columns[id(table)]

    def spoil(self, fault: Diagnostic) -> None:
        """Record a fault that bears on a whole table."""
        self.words.program.diagnostics.append(fault)
        self.words.program.broken.append(Block("manifest", fault.span.file, fault.span, understood=False))

    def schema(self, table: Table, card: Kind) -> Schema:
        """What the game's kinds ask of the numbers in a row. Null stands for a cell such as X or ?."""
        if (id(table), card.parents) not in self.schemas:
            has = [each for _, each in self.columns_of(table) if card.id in self.attributes.holders[each.name]]
            self.schemas[id(table), card.parents] = {
                "type": "object",
                "properties": {
                    each.name: {"type": ["number" if each.sort == "number" else "integer", "null"]} for each in has
                },
                "required": [each.name for each in has if each.sort == "number" and not self.has_default(each, card)],
                # A sheet often has 0 where a number does not apply.
                "additionalProperties": {"const": 0},
            }
        return self.schemas[id(table), card.parents]

    def has_default(self, attribute: Attribute, card: Kind) -> bool:
        declared = self.attributes.declared.get(attribute.name, {})
        return any("base" in declared[each].amounts for each in card.ancestors if each in declared)

    def give_numbers(self, entry: Entry, card: Kind, printing: Printing) -> None:
        """A number that the rules already give this card is left as they have it."""
        table, row = printing[0]
        schema, cells = self.schema(table, card), dict[str, Cell]()
        data: dict[str, object] = {}
        amounts: dict[str, str] = {}
        for heading, attribute in self.columns_of(table):
            name, cell = attribute.name, row.fields[heading]
            sharing = [each for other, each in self.columns_of(table) if other == heading]
            if sharing[1:] and len(parts := cell.text.split("/")) == len(sharing):
                cell = cell._replace(text=parts[sharing.index(attribute)].strip())
            if card.id in self.attributes.declared.get(name, {}):
                data[name] = None
                continue
            cells[name] = cell
            if cell.text not in table.settings.values and price_in(cell.text, self.words):
                data[name], amounts[name] = 0, cell.text
            elif read := _amount(
                cell, table, is_required=name in schema["required"], applies=name in schema["properties"]
            ):
                data[name], amounts[name] = read
        kind = self.words.describe(frozenset(card.parents[:1]))
        for fault in _faults(data, schema, cells, table, kind) if cells else ():
            self.fault(entry, fault)
            amounts |= {
                name: 'gap: "its cell cannot be read"' for name, cell in cells.items() if cell.span == fault.span
            }
        lines = [_field(name, text, cells[name].span) for name, text in amounts.items() if name in schema["properties"]]
        entry.block.lines = (*lines, *entry.block.lines)
        for line in lines:
            self.attributes.read_field(entry, card, line)

    def check_repeats(self, entry: Entry, printing: Printing) -> None:
        """Rows were taken for copies before it was known which of their columns the game reads."""
        table, first = printing[0]
        for other, row in printing[1:]:
            for heading in (each[0] for each in self.columns_of(other) if each in self.columns_of(table)):
                if row.fields[heading].text != first.fields[heading].text:
                    message = f"Two rows called '{entry.block.name}' differ in '{heading}'."
                    span, related = row.fields[heading].span, (first.fields[heading].span,)
                    self.fault(entry, Diagnostic("duplicate-name", message, span, "Rename one.", related=related))


def _amount(cell: Cell, table: Table, *, is_required: bool, applies: bool) -> tuple[object, str] | None:
    """A cell as data for the schema and as an amount, or None if it gives nothing."""
    stated = table.settings.values.get(cell.text)
    text = cell.text if stated is None else stated
    if (
        not text
        or (text.casefold() in values.ABSENT and not is_required)
        or (values.is_placeholder(text) and not applies)
    ):
        return None
    if values.is_placeholder(text):
        return None, f'gap: "the sheet has {text} for it"'
    numbers = table.readings(cell._replace(text=text))
    if len(numbers) == 1:
        exact = Fraction(numbers[0])
        return int(exact) if exact.denominator == 1 else float(exact), numbers[0]
    return (text, "") if stated is None else (None, text)


def _faults(
    data: dict[str, object], schema: Schema, cells: dict[str, Cell], table: Table, kind: str
) -> Iterator[Diagnostic]:
    from jsonschema import Draft202012Validator  # Slow to import, and a game that is in the cache never needs it.

    errors = list(Draft202012Validator(schema).iter_errors(data))
    blank = (name for name in schema["required"] if name not in data)
    for name in dict.fromkeys((*(str(error.path[0]) for error in errors if error.path), *blank) if errors else ()):
        if name not in cells:
            continue
        cell = cells[name]
        mapped = _setting(f"values: {{{cell.text!r}: N}}")
        if values.is_broken(cell.text):
            yield values.broken(cell.text, cell.span)
        elif name not in data:
            hint = f"Fill it in, or give the kind a default, as in 'number {name} = 0'."
            yield Diagnostic("schema", f"This cell is blank, but {kind} needs {with_article(name)}.", cell.span, hint)
        elif name not in schema["properties"]:
            hint = f"Leave the cell blank, or declare 'number {name}' for that kind."
            yield Diagnostic("schema", f"This card is {kind}, which has no {name}.", cell.span, hint)
        elif (numbers := table.readings(cell))[1:]:
            hint = f"Say which: {_setting('decimal: point')} or decimal: comma."
            yield Diagnostic("schema", f"'{cell.text}' could be {listed(numbers, 'or')}.", cell.span, hint)
        elif values.is_date(cell.text):
            hint = "The spreadsheet may have made a date of a value such as 1/2. Type it again as a plain number."
            yield Diagnostic("schema", f"'{cell.text}' is a date, not a number.", cell.span, hint)
        else:
            message = f"'{cell.text}' is not a {'whole ' * bool(numbers)}number."
            yield Diagnostic("schema", message, cell.span, f"Put one there, or {mapped}.")


def printed_lines(row: Row) -> list[Line]:
    doubts = {each.span: each for each in row.doubts}
    lines = (parse_line(cell.text, cell.span) for cell in row.text)
    return [replace(line, error=doubts[line.span]) if line.span in doubts else line for line in lines]
