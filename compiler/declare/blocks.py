"""Sort a game's top-level lines into blocks, and read the fields that any block may have."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ...dsl.diagnostics import Diagnostic, Span, TextError, problem
from ...dsl.syntax import Line, Token, Tokens, span_of, spell, split_on
from ...dsl.tables import pastes
from ..model.program import Block

ATTRIBUTES = ("number", "counter", "status", "zone", "link", "grid")
SETTINGS = ("order", "override", "prefer", "words", "convention", "waive", "use")
SORTS = (
    *("kind", "period", "event", "to", "action", "define", "keyword", "label", "die", "board"),
    *("situation", "policy", "rule", "ruling", *ATTRIBUTES, *SETTINGS),
)
_SEVERAL = ("kinds", "keywords")
BASES = ("stated", "inferred", "invented")


@dataclass(eq=False)
class Entry:
    """A block, with the words of its header after the first. `change` is "replace" or "extend" in an option."""

    block: Block
    head: Tokens
    lines: list[Line]
    change: str = ""
    errors: list[Diagnostic] = field(default_factory=list)
    # The whole header, for a card whose kind starts with a word such as "event".
    header: Tokens = ()
    # A row of a card table, whose head is only its name.
    in_table: bool = False
    # Where the lines stand that an `extend` block has added.
    added: frozenset[Span] = frozenset()

    def take(self, *names: str) -> list[Line]:
        """Remove the lines that start "name:", and give what follows each colon."""
        taken = [line for line in self.lines if field_name(line) in names]
        self.lines = [line for line in self.lines if not taken or field_name(line) not in names]
        return [split[1] for line in taken if (split := line.split())]


def field_name(line: Line) -> str:
    split = line.split()
    return spell(split[0]).lower() if split else ""


def name_of(tokens: Sequence[Token]) -> str:
    return tokens[0].text[1:-1].strip() if len(tokens) == 1 and tokens[0].sort == "string" else spell(tokens)


def inline_tokens(line: Line) -> Tokens:
    """The words of a field's value, whether it is inline or indented."""
    for each in line.walk():
        if each.error:
            raise TextError(each.error)
    tokens = tuple(token for each in line.walk() for token in each.tokens)
    if not tokens:
        raise problem("syntax", "Nothing follows this colon.", line.span, "Give a value, or remove the line.")
    return tokens


def read_entries(lines: Sequence[Line]) -> Iterator[Entry]:
    """`basis:` on a line of its own holds for the rest of its file."""
    basis = "stated"
    for line in lines:
        if (not line.sentences and not line.error and not line.children) or line.text.startswith(pastes.START):
            continue
        entry = _entry(line)
        entry.block.basis = basis
        if field_name(line) == "basis":
            entry.block.sort, entry.lines = "basis", [line]
        _read_fields(entry)
        if entry.block.sort == "basis":
            basis = entry.block.basis
        entry.block.lines = tuple(entry.lines)
        entry.block.reminders = tuple(text for each in line.walk() for text in each.reminders)
        yield from _each_named(entry)


def _each_named(entry: Entry) -> list[Entry]:
    """ "kinds Elf, Imp and Ox are units" and "keywords Swift, Winged" declare each of them."""
    sort = entry.header[0].text.lower()[:-1] if entry.header and entry.header[0].text.lower() in _SEVERAL else ""
    names, *above = split_on(entry.header[1:], "are")
    if not sort or entry.change or entry.lines or not (pieces := [*filter(None, split_on(names, ",", "and"))]):
        return [entry]
    tail = (above[0][0]._replace(text="is"), *above[0]) if above and above[0] else ()
    blocks = ((name, replace(entry.block, sort=sort, name=name_of(name), span=span_of(name))) for name in pieces)
    return [Entry(block, (*name, *tail), [], errors=entry.errors, header=(*name, *tail)) for name, block in blocks]


def _entry(line: Line) -> Entry:
    head, rest = line.split() or (line.sentences[0] if line.sentences else (), replace(line, sentences=()))
    if [token.text.lower() for token in head[-2:]] == ["=", "gap"]:
        head, rest = line.tokens, replace(line, sentences=())
    errors = [line.error] if line.error else []
    if not line.split() and line.sentences[1:]:
        hint = "Put a colon after the header, and quotation marks around a name with a full stop or '!' in it."
        errors.append(Diagnostic("syntax", "This is not a header.", line.span, hint))
    change = ""
    if len(head) > 1 and head[0].text.lower() in ("replace", "extend"):
        change, head = head[0].text.lower(), head[1:]
    word = head[0].text.lower() if head else ""
    # A game may have a kind called board.
    is_card = word not in SORTS or (word == "board" and not split_on(head, ",")[1:])
    block = Block("card" if is_card else word, name_of(head if is_card else head[1:]) or word, line.span)
    rest = replace(rest, error=None) if rest.error else rest
    # Fields may be indented under a header whose text is inline.
    body = [replace(rest, children=()), *rest.children] if rest.sentences and _has_fields(rest) else [*rest.body()]
    return Entry(block, head if is_card else head[1:], body, change, errors, head)


def _has_fields(line: Line) -> bool:
    return line.closed or field_name(line) != "" or any(field_name(child) for child in line.children)


def _read_fields(entry: Entry) -> None:
    block = entry.block
    for name in ("source", "id", "basis"):
        values = entry.take(name)
        if not values:
            continue
        text = values[-1].raw().strip()
        if len(values) > 1 and name != "source":
            entry.errors.append(Diagnostic("duplicate-name", f"'{name}:' is given twice.", values[1].span, "Keep one."))
        if name == "source":
            block.source = "; ".join(value.raw().strip() for value in values)
        elif name == "id":
            block.id = text
        elif text.lower().rstrip(".") in BASES:
            block.basis = text.lower().rstrip(".")
        else:
            hint = "It is one of: stated, inferred, invented."
            entry.errors.append(Diagnostic("syntax", f"'{text}' is not a basis.", values[-1].span, hint))


def split_reading(entry: Entry) -> None:
    """ "rule Refresh [sheet]" is one reading of the rule Refresh."""
    if len(entry.head) > 1 and entry.head[-1].sort == "brackets":
        entry.block.name, entry.block.reading = name_of(entry.head[:-1]), entry.head[-1].text[1:-1].strip()


def need_name(entry: Entry, tokens: Tokens, example: str) -> str:
    if not tokens or not name_of(tokens):
        raise problem(
            "syntax", f"This {entry.block.sort} has no name.", entry.block.span, f"Write it as in '{example}'."
        )
    return name_of(tokens)


def plain_name(entry: Entry, tokens: Tokens, example: str) -> str:
    name = need_name(entry, tokens, example)
    words = tokens[5:] if re.fullmatch(r"[+-]\d+/[+-]\d+ \w+", name) else tokens
    if words[0].sort not in ("word", "non") or any(token.sort not in ("word", "non", "number") for token in words):
        raise problem("syntax", f"'{name}' cannot be a name: it must be words.", span_of(tokens), f"Write '{example}'.")
    return name
