"""A game's blocks apart from their place and layout, and which of them differ between two versions."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from ...compiler.declare.blocks import ATTRIBUTES, SETTINGS, field_name
from ...compiler.elaborate.lines import line_groups, line_sentences
from ...compiler.lookup import Declared, declarations
from ...compiler.model import ir
from ...compiler.model.program import Block, Definition, Kind, Program, Routine, Rule
from ...compiler.model.trees import meaning_of, steps
from ...dsl.diagnostics import TextError
from ...dsl.parser import parse, parse_line
from ...dsl.syntax import Line, Tokens, spell
from ..loaded import LoadedGame

# What these say is already in the blocks that they bear on.
_FOLDED_IN = ("basis", "extension", "use")
_FIELDS = ("copies", "alias", "also", "tags", "called", "lasts", "answer", "by")


@dataclass(eq=False)
class Printed:
    """A block as it would be written out by itself. `fields` are the lines of its body that can go in any order."""

    block: Block
    header: str
    fields: tuple[Line, ...]
    body: tuple[Line, ...]
    declared: Declared | None
    # What is printed on a card that has an override.
    overridden: str = ""
    # What each `extend` added to a define: another way to meet it, which further lines of its own would not be.
    alternatives: tuple[tuple[Line, ...], ...] = ()

    @cached_property
    def name(self) -> str:
        if self.block.sort in SETTINGS:
            return f"{self.block.sort}: {' '.join(line.raw() for line in self.body[:1])}".rstrip(".")
        return re.split(r",|=| is ", self.block.name)[0].strip() if self.block.sort in ATTRIBUTES else self.block.title

    @cached_property
    def lines(self) -> tuple[str, ...]:
        return self._lines(self.fields, self.body)

    def written(self) -> Iterator[tuple[str, Sequence[str]]]:
        """As lines to compile, by file: a kind may declare an attribute again only in a file that extends it."""
        files = {line.span.file for line in self.fields if self.block.sort == "kind"} - {self.block.span.file}
        body = [line for line in self.body if all(line not in each for each in self.alternatives)]
        yield "", self._lines([line for line in self.fields if line.span.file not in files], body)
        for lines in self.alternatives:
            yield "", (f"extend {self.header}:", *_written(lines, 1))
        for file in dict.fromkeys(line.span.file for line in self.fields if line.span.file in files):
            added = (line for line in self.fields if line.span.file == file)
            yield file, (f"extend {self.header}:", *_written(added, 1))

    def _lines(self, fields: Iterable[Line], body: Iterable[Line]) -> tuple[str, ...]:
        block = self.block
        notes = {"id": block.id, "source": block.source, "basis": block.basis * (block.basis != "stated")}
        inside = [*(f"    {name}: {text}" for name, text in notes.items() if text), *_written(fields, 1)]
        inside += [*_written(body, 1), *[f"    # printed: {self.overridden}"] * bool(self.overridden)]
        return self.header + ":" * bool(inside), *inside

    @cached_property
    def words(self) -> tuple[object, ...]:
        block = self.block
        fields = sorted(map(_words, ([line] for line in self.fields)))
        notes = " ".join((block.id, block.source, block.basis, self.overridden, *block.reminders)).split()
        return re.findall(r"\w+|\S", self.header), notes, fields, _words(self.body)

    def is_like(self, other: Printed) -> bool:
        """Where a line or sentence ends counts only if it changes what the words mean."""
        if self.words != other.words:
            return False
        meaning = _meaning(self)
        return _shape(self.body) == _shape(other.body) or (meaning is not None and meaning == _meaning(other))


@dataclass(frozen=True, eq=False)
class Edit:
    """A block that is added, removed or changed."""

    old: Printed | None
    new: Printed | None

    @property
    def latest(self) -> Printed:
        latest = self.new or self.old
        assert latest
        return latest


def _written(lines: Iterable[Line], depth: int) -> Iterator[str]:
    for line in lines:
        if line.text:
            yield "    " * depth + line.text
        yield from _written(line.children, depth + 1)


def _words(lines: Iterable[Line]) -> list[str]:
    texts = (each.text[each.bullet :] for line in lines for each in line.walk())
    return [word for text in texts for word in re.findall(r"\d+(?:\.\d+)?(?!\w)|\w+|\.{2,}|[^\s.]", text)]


def _shape(lines: Sequence[Line]) -> object:
    """The abilities and sentences that the compiler sees in these lines."""

    def sentence(tokens: Tokens) -> object:
        return [_shape(token.lines) if token.sort == "body" else token.text for token in tokens]

    try:
        return [[sentence(each) for line in group for each in line_sentences(line)] for group in line_groups(lines)]
    except TextError:
        return [each.text for line in lines for each in line.walk()]


def _meaning(printed: Printed) -> str | None:
    declared = printed.declared
    if printed.block.sort in ("ruling", "situation"):
        lines = (each for line in printed.body for each in line.walk())
        texts = (split[1] if (split := line.split()) else line for line in lines)
        return repr([spell(sentence) for text in texts for sentence in text.sentences])
    if not printed.block.understood:
        return None
    if isinstance(declared, Kind | Rule):
        found: list[object] = []
        for part in declared.parts:
            found += [(part.labels, part)] if part.labels else [*steps(part.effect), *part.text]
        return meaning_of([each for each in found if each != ir.NOTHING])
    if isinstance(declared, Routine):
        return meaning_of((declared.opening, declared.body))
    return meaning_of(declared.value) if isinstance(declared, Definition) else None


def printed_blocks(game: LoadedGame) -> list[Printed]:
    program = game.compiled.program
    declared = dict(declarations(game.compiled))
    tops = {line.span: line for file, text in game.sources.files.items() for line in parse(text, file)}
    numbers = {*_FIELDS, *(name.lower() for name in program.attributes)}
    overridden = {each.name: each.printed for each in game.compiled.overrides}
    extensions = [{line.span for line in each.lines} for each in program.blocks if each.sort == "extension"]
    found = []
    for block in program.blocks:
        if block.sort in _FOLDED_IN:
            continue
        meant, top = declared.get(block), tops.get(block.span)
        if isinstance(meant, Kind) and meant.is_card and meant.parents:
            name = block.name if re.fullmatch(r"[^\W\d][\w ]*", block.name) else f'"{block.name}"'
            header = f"{program.kinds[meant.parents[0]].name} {name}"
        elif top is None:
            header = f"{block.sort} {block.title}"
        else:
            split = top.split() if block.sort not in ATTRIBUTES else None
            header = spell(split[0]) if split else top.text.rstrip(":")
            header = re.sub(r"^replace\s+", "", header, flags=re.IGNORECASE)
        fields = [line for line in block.lines if field_name(line) in numbers or _is_attribute(block, line)]
        body = [line for line in block.lines if not any(line is each for each in fields)]
        if isinstance(meant, Kind) and meant.is_card:
            fields = _card_fields(meant, fields, program)
        printed = overridden.get(block.name, "") if block.sort == "card" else ""
        added = (tuple(line for line in body if line.span in each) for each in extensions if block.sort == "define")
        found.append(Printed(block, header, tuple(fields), tuple(body), meant, printed, tuple(filter(None, added))))
    return found


def _card_fields(card: Kind, written: Sequence[Line], program: Program) -> list[Line]:
    """A row of a table has no line for its further kinds, and a number that an option gives again is given once."""
    fields = {at if field_name(line) == "alias" else field_name(line): line for at, line in enumerate(written)}
    if others := sorted(program.kinds[parent].name for parent in card.parents[1:]):
        fields["also"] = parse_line(f"also: {', '.join(others)}", card.block.span)
    return [*fields.values()]


def _is_attribute(block: Block, line: Line) -> bool:
    return block.sort == "kind" and bool(line.tokens) and line.tokens[0].text.lower() in ATTRIBUTES


def _identity(printed: Printed) -> object:
    return printed.block.sort, printed.name.casefold().split()


def _overlap(pair: tuple[Printed, Printed]) -> float:
    first, second = (Counter(_words(each.body)) for each in pair)
    return (first & second).total() / max((first | second).total(), 1)


def pair_up(old: Sequence[Printed], new: Sequence[Printed]) -> list[tuple[Printed | None, Printed | None]]:
    """Each new block with the old one that it is a version of, and then the old ones that are gone."""
    partners: dict[Printed, Printed] = {}
    left = dict.fromkeys(old)
    keys = (
        lambda each: (_identity(each), each.words),
        lambda each: (each.block.sort, each.block.id.casefold()) if each.block.id else None,
        _identity,
    )
    for key in keys:
        waiting: dict[str, list[Printed]] = {}
        for each in left:
            waiting.setdefault(repr(key(each)), []).append(each)
        for each in new:
            if each not in partners and key(each) and (matches := waiting.get(repr(key(each)))):
                partners[each] = matches.pop(0)
                del left[partners[each]]
    # An `order:` and its like have no name, so one is known by most of its words being the same.
    settings = product((each for each in left if each.block.sort in SETTINGS), (b for b in new if b not in partners))
    for pair in sorted((p for p in settings if p[0].block.sort == p[1].block.sort), key=_overlap, reverse=True):
        if _overlap(pair) >= 0.5 and pair[0] in left and pair[1] not in partners:
            partners[pair[1]] = pair[0]
            del left[pair[0]]
    return [*((partners.get(each), each) for each in new), *((each, None) for each in left)]
