"""What each word of a game's text stands for.

In a sentence that compiled, that is the phrase which the compiler took it for. Elsewhere, as in headers and half-typed
text, it is the longest declared name that starts there.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ...compiler.declare.blocks import ATTRIBUTES, SETTINGS, field_name, name_of
from ...compiler.english.matcher import Parse
from ...compiler.english.vocabulary import Keys, Noun, Template, Unit
from ...compiler.model.program import Attribute, Block, Definition, Kind, Routine
from ...dsl.diagnostics import Span
from ...dsl.parser import parse, parse_inside
from ...dsl.syntax import Line, Token, Tokens, span_of
from ..asking.situations import situations_in
from ..loaded import LoadedGame

# These are the protocol's names for types of token.
Style = Literal["type", "class", "function", "property", "enumMember", "namespace", "macro", "event", "variable"]
_STYLES: dict[str, Style] = {"kind": "type", "card": "class", "rule": "class", "period": "event", "die": "enumMember"}
_STYLES |= dict.fromkeys(("event", "to", "action"), "function")
_STYLES |= dict.fromkeys(("keyword", "label", "situation"), "macro")
_STYLES |= {"define": "variable"}
_PHRASES = ("event", "to", "action", "define", "keyword", "label")


@dataclass(frozen=True)
class Symbol:
    """Something declared at `span`: a block, an attribute or zone, or a name within a block."""

    style: Style
    span: Span
    block: Block | None = field(default=None, compare=False)


class Use(NamedTuple):
    """`role` is "part" for words that go with a use beside them, as a verb's noun does."""

    span: Span
    symbol: Symbol
    role: Literal["declaration", "use", "part"] = "use"


def _of_block(block: Block | None) -> Symbol | None:
    if block is None or not block.span.file or block.sort not in _STYLES:
        return None
    return Symbol(_STYLES[block.sort], block.span, block)


def _of_attribute(attribute: Attribute) -> Symbol:
    return Symbol("enumMember" if attribute.sort == "status" else "property", attribute.span)


def _runs(tokens: Iterable[Token | None]) -> list[Span]:
    """Where each stretch of tokens is. A None or a line's end closes one."""
    runs: list[Span] = []
    is_open = False
    for token in tokens:
        if token and is_open and token.span[:2] == runs[-1][:2]:
            runs[-1] = runs[-1].through(token.span)
        elif token:
            runs.append(token.span)
        is_open = token is not None
    return runs


def _opened(tokens: Tokens) -> Iterator[Token]:
    for token in tokens:
        yield from parse_inside(token).tokens if token.sort == "braces" else (token,)


class Symbols:
    """`parses` may grow, as more of the game's rulings are compiled."""

    def __init__(self, game: LoadedGame, parses: Sequence[Parse]) -> None:
        self._compiled = game.compiled
        self._program, self._words = game.compiled.program, game.compiled.words
        self._headers = {line.span: line for file, text in game.sources.files.items() for line in parse(text, file)}
        self._names: dict[Keys, list[Symbol]] = {}
        for name, symbol in self._declared():
            if symbol:
                self._names.setdefault(self._words.keys(name), []).append(symbol)
        self._longest = max(map(len, self._names), default=0)
        self._locals: dict[tuple[Block, Keys], Symbol | None] = {}
        self._parses = parses
        self._uses: dict[str, tuple[int, list[Use]]] = {}

    def uses(self, file: str) -> list[Use]:
        parses = {(each.span, each.phrase): each for each in self._parses if each.tokens[0].span.file == file}
        if file not in self._uses or self._uses[file][0] != len(parses):
            found = {use.span: use for each in parses.values() for use in self._parsed(each, None)}
            read = {token.span for each in parses.values() for token in each.tokens}
            for block in (each for each in self._program.blocks if each.span.file == file):
                found |= {use.span: use for use in self._unparsed(block, read) if use.span not in found}
            self._uses[file] = len(parses), [found[span] for span in sorted(found) if span.file == file]
        return self._uses[file][1]

    def at(self, place: Span) -> Use | None:
        """A cursor just after a word counts as on it, if it is on no other."""
        on_line = (use for use in self.uses(place.file) if use.span.line == place.line)
        near = [use for use in on_line if use.span.column <= place.column <= use.span.end]
        return min(near, key=lambda use: (place.column == use.span.end, use.span.end - use.span.column), default=None)

    def declaration(self, symbol: Symbol) -> Span:
        declared = (use for use in self.uses(symbol.span.file) if use.role == "declaration")
        return next((use.span for use in declared if use.symbol == symbol), symbol.span)

    def references(self, symbol: Symbol) -> set[Span]:
        files = {block.span.file for block in self._program.blocks}
        return {use.span for file in files for use in self.uses(file) if (use.symbol, use.role) == (symbol, "use")}

    def _declared(self) -> Iterator[tuple[str, Symbol | None]]:
        program = self._program
        for kind in program.kinds.values():
            yield from ((name, _of_block(kind.block)) for name in (kind.name, *kind.aliases))
        yield from ((name, _of_attribute(each)) for name, each in program.attributes.items() if name[0] != "#")
        yield from ((name, Symbol("namespace", each.span)) for name, zones in program.zones.items() for each in zones)
        for block in program.blocks:
            if block.sort in ("keyword", "label", "define", "period", "die", "situation", "rule"):
                yield block.name, _of_block(block)
        for routine in program.routines.values():
            if routine.sort != "period":
                verb = next((word for word in routine.wording if isinstance(word, str)), "")
                yield verb, _of_block(routine.block) if routine.subject is not None or routine.sort != "event" else None

    def _parsed(self, part: Parse, outer: Symbol | None) -> Iterator[Use]:
        symbol, is_part = self._meant(part, outer) if part.phrase.own else (None, False)
        if symbol:
            inner = {at for each in part.parts.values() for at in range(each.start, each.start + len(each.tokens))}
            own = [None if at in inner else token for at, token in enumerate(part.tokens, part.start)]
            for span in _runs(own)[:1]:
                yield Use(span, symbol, "part" if is_part else "declaration" if span == symbol.span else "use")
        for each in part.parts.values():
            yield from self._parsed(each, symbol if isinstance(part.arg, Routine) else outer)

    def _meant(self, part: Parse, outer: Symbol | None) -> tuple[Symbol | None, bool]:
        """What a phrase of the game's own stands for, and whether it is only the noun of the verb `outer`."""
        program, meant, category = self._program, part.arg, part.phrase.category
        block: Block | None = None
        if isinstance(meant, Unit):
            slots = program.routines.get(outer.block.name) if outer and outer.block else None
            if slots and self._words.keys(meant.name) in (self._words.keys(role.unit) for role in slots.roles):
                return outer, True
            if not (meant.attribute or meant.definition or meant.routines):
                return None, False
            meant = meant.attribute or meant.definition or meant.routines[0]
        if isinstance(meant, Attribute):
            return _of_attribute(meant), False
        if isinstance(meant, Routine | Definition | Template):
            block = meant.block
        elif isinstance(meant, Noun):
            tables: dict[str, Mapping[str, Kind | Template | Definition | Routine]]
            tables = {"kind": program.kinds, "label": self._words.templates, "define": program.definitions}
            declared = tables.get(meant.sort, program.routines).get(meant.id)
            block = declared.block if declared else None
        elif category == "name":
            return self._local(part.span, meant), False
        elif category == "zone":
            return Symbol("namespace", program.zones[meant][0].span), False
        elif category in ("period", "tag"):
            routines = program.routines.values()
            block = next((each.block for each in routines if meant in (each.name, each.lasts, *each.tags)), None)
        elif category in ("die", "symbol"):
            dice = program.dice.values()
            block = next((die.block for die in dice if any(meant in (die.name, *face) for face in die.faces)), None)
        return _of_block(block), False

    def _local(self, span: Span, name: Keys) -> Symbol | None:
        """A slot, a `Let` or a thing in a ruling is declared where it is first written."""
        block = self._program.block_at(span)
        if block and (block, name) not in self._locals:
            lines: list[Line] = [self._headers[block.span]] if block.span in self._headers else []
            if block.sort in ("ruling", "situation"):
                shared = reversed(situations_in(block.lines, self._compiled).values())
                lines = [line for facts in shared for line in facts]
            tokens = [t for top in (*lines, *block.lines) for line in top.walk() for t in _opened(line.tokens)]
            keys = self._words.lexicon.keys(tokens)
            at = next((at for at in range(len(keys)) if keys[at : at + len(name)] == name), None)
            self._locals[block, name] = None if at is None else Symbol("variable", span_of(tokens[at : at + len(name)]))
        return self._locals[block, name] if block else None

    def _unparsed(self, block: Block, read: set[Span]) -> Iterator[Use]:
        top = self._headers.get(block.span)
        for line in top.walk() if top else ():
            tokens = () if field_name(line) in ("tags", "called", "lasts") and line is not top else line.tokens
            if line is top:
                tokens = tokens[bool(tokens) and tokens[0].text.lower() in ("replace", "extend") :]
                tokens = tokens[bool(tokens) and tokens[0].text.lower() == block.sort != "card" :]
            elif tokens and tokens[0].text.lower() in ATTRIBUTES and block.sort == "kind":
                tokens = tokens[1:]
            if line is top and block.sort in _PHRASES and (symbol := _of_block(block)):
                end = next((at for at, token in enumerate(tokens) if token.text in (":", ",")), len(tokens))
                runs = _runs(None if token.sort == "braces" else token for token in tokens[:end])
                yield from (Use(span, symbol, "part" if at else "declaration") for at, span in enumerate(runs))
                tokens = (*(token for token in tokens[:end] if token.sort == "braces"), *tokens[end:])
            yield from self._named([token for token in _opened(tokens) if token.span not in read], block, line)

    def _named(self, tokens: list[Token], block: Block, line: Line) -> Iterator[Use]:
        def rank(symbol: Symbol) -> tuple[bool, bool]:
            return symbol.span[:2] != line.span[:2], (symbol.block is None) == (block.sort in SETTINGS)

        def can_be(symbol: Symbol) -> bool:
            if symbol.block and symbol.block.sort == "rule":
                return block.sort in (*SETTINGS, "ruling", "extension") or symbol.block.span == line.span
            return symbol.style != "function" or not block.understood or block.sort in ("ruling", "keyword", "label")

        at, declared = 0, set[Symbol]()
        while at < len(tokens):
            size = 1
            for end in range(min(len(tokens), at + self._longest), at, -1):
                words = tokens[at:end]
                is_quoted = len(words) == 1 and words[0].sort == "string" and block.sort != "ruling"
                keys = self._words.keys(name_of(words) if is_quoted and words[0].text[0] == '"' else words)
                if symbol := min(filter(can_be, self._names.get(keys, ())), key=rank, default=None):
                    is_first = symbol.span[:2] == line.span[:2] and symbol not in declared
                    declared.add(symbol)
                    yield Use(span_of(words), symbol, "declaration" if is_first else "use")
                    size = end - at
                    break
            at += size
