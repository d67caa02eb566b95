"""A game's sentences, each with whether it compiled and which of its words the game lacks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ...compiler.build import Compiled
from ...compiler.declare.tables import is_from_number
from ...compiler.english.fragments import fragments
from ...compiler.english.vocabulary import Vocabulary
from ...compiler.model.program import Block
from ...dsl.diagnostics import Diagnostic, Span
from ...dsl.parser import parse_inside
from ...dsl.syntax import Line, Tokens, span_of, spell
from ...dsl.tables.model import SUFFIXES
from ...dsl.words import drop_s, number_value
from ..editing.texts import number_in

_ARTICLES = "a an the each all every another any target this that these those other random both one up"
DETERMINERS = frozenset(
    f"{_ARTICLES} it its them their your itself you yourself enemy friendly opposing allied".split()
)
_SORTS = ("card", "rule", "keyword", "label", "event", "to", "action")
_MARKS = frozenset(",:;()+-/'%–—=|&?#")


@dataclass(eq=False)
class Sentence:
    """`tokens` are in the game's own words. Before the first and after the last, a word is ""."""

    block: Block
    line: Line
    written: Tokens
    vocabulary: Vocabulary
    errors: tuple[Diagnostic, ...]
    # An error earlier on its line may have kept it from being read.
    is_reached: bool

    @cached_property
    def tokens(self) -> Tokens:
        return self.vocabulary.lexicon.expand(self.written)

    @cached_property
    def words(self) -> list[str]:
        return [token.text.lower() for token in self.tokens]

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return self.vocabulary.lexicon.keys(self.tokens)

    @cached_property
    def shape(self) -> list[str]:
        """Its words, but with "#" for a number, and "PLAYER", "CARD" or "THING" for a noun that is one or either."""
        return [self._class_of(at) for at in range(len(self.words))]

    def _class_of(self, at: int) -> str:
        if self.words[at] == "x" or number_value(self.tokens[at]) is not None:
            return "#"
        if not (noun := self.vocabulary.nouns.get(self.keys[at : at + 1])) or self.words[at] in DETERMINERS:
            return self.words[at]
        definition = self.vocabulary.program.definitions.get(noun.id) if noun.sort == "define" else None
        types = definition.type if definition else noun.type
        return "CARD" if types <= self.vocabulary.zoned else "THING" if types & self.vocabulary.zoned else "PLAYER"

    def follows(self, at: int, pattern: str) -> re.Match[str] | None:
        """Whether the shape of the words before this one ends so."""
        return re.search(rf"(?<!\S)(?:{pattern})$", " ".join(self.shape[:at]))

    def precedes(self, at: int, pattern: str) -> re.Match[str] | None:
        return re.match(rf"(?:{pattern})(?!\S)", " ".join(self.shape[at + 1 :]))

    def singular(self, at: int) -> str:
        return drop_s(self.tokens[at].text) if len(self.words[at]) > 3 else self.tokens[at].text

    @property
    def place(self) -> tuple[str, str]:
        """The same from one compile to the next."""
        return self.block.title, spell(self.written)

    @cached_property
    def unknown(self) -> list[int]:
        """A word that only some idiom has is unknown if the sentence fails with no other."""
        if self.passes:
            return []
        grammar = self.vocabulary.grammar
        parts = fragments(self.keys, grammar)
        found = [
            at
            for at, token in enumerate(self.tokens)
            if token.sort in ("word", "braces", "brackets", "symbol") and token.text not in _MARKS
            if self.shape[at] not in ("#", "n")
            and (self.keys[at] not in grammar.spellings or at in parts or self._is_namesake(at))
        ]
        marked = {each.span.column for each in self.errors if each.code == "unknown-word"}
        strange = [at for at in found if self.keys[at] not in grammar.variant_words]
        return strange or [at for at in found if self.tokens[at].span.column in marked]

    def _is_namesake(self, at: int) -> bool:
        """Whether it is only a card's name, and stands where no card could: the card Stun says "Stun a unit"."""
        key = self.keys[at]
        noun, is_other = self.vocabulary.nouns.get((key,)), key in self.vocabulary.grammar.verbs or self.is_unit(at)
        if noun is None or not noun.proper or is_other or not self.errors:
            return False
        is_verb = self.follows(at, "^|:|,|then") and self.precedes(at, "an?|all|each|target|another|the|#")
        return bool(is_verb or self.follows(at, "(gain|lose|apply|inflict|pay|spend)s? #"))

    @cached_property
    def dash(self) -> int | None:
        """Where one stands by itself after the first few words, as a label's colon would."""
        found = re.match(r"((?:[^\W\d]+ ){1,3})[-–—] ", spell(self.written))
        return found[1].count(" ") if found else None

    @property
    def fails(self) -> bool:
        return bool(self.errors or self.unknown)

    @property
    def passes(self) -> bool:
        return self.is_reached and not self.errors

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def is_number(self, at: int) -> bool:
        return self.shape[at : at + 1] == ["#"]

    def is_noun(self, at: int) -> bool:
        return self.keys[at : at + 1] in self.vocabulary.nouns and not self._is_namesake(at)

    def is_unit(self, at: int) -> bool:
        return self.keys[at : at + 1] in self.vocabulary.units

    def is_capital(self, at: int) -> bool:
        return 0 <= at < len(self.words) and self.tokens[at].text[0].isupper()


def _within(line: Line) -> Iterator[Tokens]:
    for sentence in line.sentences:
        # The compiler reads these as one word, before it looks for the game's own.
        is_when = re.match(r"(?i)(each|every) time (?!counter|token)", spell(sentence[:3]))
        yield (sentence[0]._replace(text="Whenever"), *sentence[2:]) if is_when else sentence
        is_gap = any(token.text.lower() == "gap" for token in sentence)
        quoted = (token for token in sentence if token.sort == "string" and " " in token.text and not is_gap)
        yield from (inner for token in quoted for inner in parse_inside(token).sentences)


def _overlap(one: Span, other: Span) -> bool:
    return one[:2] == other[:2] and one.column < other.end and other.column < one.end


def sentences_of(compiled: Compiled) -> Iterator[Sentence]:
    program, faults = compiled.program, dict[str, list[Diagnostic]]()
    for error in program.diagnostics:
        for title in error.rules:
            faults.setdefault(title, []).append(error)
    for block in program.blocks:
        if block.sort not in _SORTS or block.span.file in compiled.libraries:
            continue
        errors = faults.get(block.title, []) if not block.understood else []
        lines = [x for top in block.lines for x in top.walk() if not is_from_number(x)]
        # In a sheet's cell, "Attack: ..." is text even though a number has that name.
        lines = [x for x in lines if x.span.file.lower().endswith(SUFFIXES) or not number_in(x, compiled)]
        # A fault in what a label stands for is placed in the label.
        elsewhere = [x for x in errors if x.code != "schema" and not any(_overlap(x.span, y.span) for y in block.lines)]
        elsewhere = [x for x in elsewhere if not any(_overlap(x.span, y.span) for y in lines)]
        for line in lines:
            for written in _within(line):
                span = span_of(written)
                own = tuple(each for each in errors if _overlap(each.span, span))
                earlier = any(_overlap(each.span, line.span._replace(end=span.column)) for each in errors)
                yield Sentence(block, line, written, compiled.words, own, not earlier and not elsewhere)
