"""A block's text as a designer edits it, and where that text is in its file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from ...compiler.build import Compiled
from ...compiler.declare.blocks import field_name
from ...compiler.model.program import Block, card_id
from ...dsl.syntax import Line, spell

INDENT = "    "
CARD_FIELDS = ("also", "alias", "copies")
RULE = "rule"


def outline(lines: Iterable[Line], depth: int = 0) -> Iterator[tuple[int, Line]]:
    for line in lines:
        if line.text:
            yield depth, line
        yield from outline(line.children, depth + bool(line.text))


def text_of(lines: Iterable[Line]) -> str:
    return "\n".join(INDENT * depth + line.text for depth, line in outline(lines))


def kind_name(name: str) -> str:
    """A capital tells a kind of card that is called "rule" from a rule."""
    return name.capitalize() if name == RULE else name


def kind_of(block: Block, compiled: Compiled) -> str:
    kinds = compiled.program.kinds
    card = kinds.get(card_id(block.name)) if block.sort == "card" else None
    return kind_name(kinds[card.parents[0]].name) if card and card.parents else block.sort


def further_kinds(block: Block, compiled: Compiled) -> list[str]:
    """A table gives a card's further kinds in a cell, and not in a line."""
    kinds = compiled.program.kinds
    card = kinds.get(card_id(block.name)) if block.sort == "card" else None
    further = card.parents[1:] if card and "also" not in map(field_name, block.lines) else ()
    return [kinds[each].name for each in further]


def editable(block: Block, compiled: Compiled) -> str:
    return "".join(f"also: {kind}\n" for kind in further_kinds(block, compiled)) + text_of(block.lines)


def number_in(line: Line, compiled: Compiled) -> tuple[str, str] | None:
    """The name and value, if this is a line such as "price: 2"."""
    if not (split := line.split()):
        return None
    name, unit = spell(split[0]), compiled.words.units.get(compiled.words.keys(split[0]))
    is_number = unit is not None and unit.attribute is not None and unit.attribute.sort in ("number", "counter")
    value = line.raw().partition(":")[2].strip()
    # A label may share its name with a number. What follows a label is a sentence.
    is_field = (is_number and not (value[:1].isupper() and " " in value)) or name.lower() in CARD_FIELDS
    return (name, value) if is_field and not line.children and not value.endswith(".") else None


def end_of_block(lines: Sequence[str], number: int) -> int:
    """The last line of the block that this line is in."""
    for at in range(number, len(lines)):
        if lines[at].strip() and not lines[at].lstrip().startswith("#"):
            if not lines[at][0].isspace():
                break
            number = at + 1
    return number


def as_written(lines: Sequence[str], block: Block) -> str:
    return "\n".join(lines[block.span.line - 1 : end_of_block(lines, block.span.line)])
