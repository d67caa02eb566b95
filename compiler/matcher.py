"""Find every way in which a run of tokens is made of phrases.

A chart is filled from the right, so each slot only ever looks up finished work, and left recursion needs no care.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from ..dsl.diagnostics import Span
from ..dsl.syntax import Token, Tokens, span_of, spell
from ..dsl.words import Lexicon, number_value
from .phrases import Grammar, Hole, Phrase, Trie

_Item = tuple[str, int, int]
_LONGEST_NAME = 5
_TOKEN_CATEGORIES = ("dice", "body", "string")


@dataclass(frozen=True, eq=False)
class Parse:
    """One phrase matched to `tokens`, which begin at index `start` of the sentence."""

    phrase: Phrase
    tokens: Tokens
    start: int
    parts: dict[str, Parse]

    def __getitem__(self, role: str) -> Parse:
        return self.parts[role]

    def get(self, role: str) -> Parse | None:
        return self.parts.get(role)

    @property
    def arg(self) -> Any:
        return self.phrase.arg

    @property
    def span(self) -> Span:
        return span_of(self.tokens)

    @property
    def text(self) -> str:
        return spell(self.tokens)

    def walk(self) -> Iterator[Parse]:
        yield self
        for part in self.parts.values():
            yield from part.walk()

    def inner(self) -> Parse:
        """The phrase itself, below any that only hand their meaning on."""
        return next(iter(self.parts.values())).inner() if self.phrase.builder == "same" else self


def _token_keys(token: Token, lexicon: Lexicon) -> tuple[str, ...]:
    key = lexicon.key(token)
    if token.text.lower() in ("one", "1"):
        return key, "#one", "a" if key == "1" else "1"
    return (key, "#a") if key == "a" else (key,)


class Chart:
    """`names` are the slot, `Let` and situation names in reach, as keys."""

    def __init__(self, grammar: Grammar, lexicon: Lexicon, tokens: Tokens, names: Iterable[tuple[str, ...]]) -> None:
        self.tokens = tokens
        self._keys = [_token_keys(token, lexicon) for token in tokens]
        self._ways: dict[_Item, list[tuple[Phrase, tuple[_Item, ...]]]] = {}
        self._ends: list[dict[str, list[int]]] = [{} for _ in range(len(tokens) + 1)]
        self._trees: dict[_Item, list[Parse]] = {}
        self._counts: dict[_Item, int] = {}
        plain = tuple(keys[0] for keys in self._keys)
        present = [name for name in names if name[0] in plain]
        for start in reversed(range(len(tokens))):
            self._fill(grammar.root, start, [name for name in present if plain[start : start + len(name)] == name])

    def _leaves(self, start: int, names: Sequence[tuple[str, ...]]) -> Iterator[tuple[Phrase, int]]:
        token = self.tokens[start]
        for name in names:
            yield Phrase("name", (), "leaf", name, own=True), start + len(name)
        if (value := number_value(token)) is not None:
            yield Phrase("numeral", (), "leaf", value), start + 1
        if token.sort in _TOKEN_CATEGORIES:
            yield Phrase(token.sort, (), "leaf", token), start + 1
        for end in range(start, min(start + _LONGEST_NAME, len(self.tokens))):
            if self.tokens[end].sort != "word" and not (end > start and self.tokens[end].sort == "number"):
                break
            yield Phrase("words", (), "leaf"), end + 1

    def _fill(self, root: Trie, start: int, names: Sequence[tuple[str, ...]]) -> None:
        agenda: list[tuple[Trie, int, tuple[_Item, ...]]] = []

        def found(phrase: Phrase, end: int, parts: tuple[_Item, ...]) -> None:
            item = (phrase.category, start, end)
            if item not in self._ways:
                self._ways[item] = []
                self._ends[start].setdefault(phrase.category, []).append(end)
                if phrase.category in root.holes:
                    agenda.append((root.holes[phrase.category], end, (item,)))
            self._ways[item].append((phrase, parts))

        for leaf, end in self._leaves(start, names):
            found(leaf, end, ())
        agenda += [(root.words[key], start + 1, ()) for key in self._keys[start] if key in root.words]
        while agenda:
            node, at, parts = agenda.pop()
            for phrase in node.phrases:
                found(phrase, at, parts)
            if at == len(self.tokens):
                continue
            for key in self._keys[at]:
                if key in node.words:
                    agenda.append((node.words[key], at + 1, parts))
            ends = self._ends[at]
            for category, following in node.holes.items():
                for end in ends.get(category, ()):
                    agenda.append((following, end, (*parts, (category, at, end))))

    def count(self, category: str) -> int:
        """In how many ways the whole run is of this category."""
        return self._count((category, 0, len(self.tokens)))

    def parses(self, category: str) -> list[Parse]:
        return self._parses((category, 0, len(self.tokens)))

    def pieces(self) -> Iterable[_Item]:
        return self._ways

    def _count(self, item: _Item) -> int:
        if item not in self._counts:
            total = 0
            for _, parts in self._ways.get(item, ()):
                ways = 1
                for part in parts:
                    ways *= self._count(part)
                total += ways
            self._counts[item] = total
        return self._counts[item]

    def _parses(self, item: _Item) -> list[Parse]:
        if item not in self._trees:
            _, start, end = item
            self._trees[item] = [
                Parse(phrase, self.tokens[start:end], start, dict(zip(_roles(phrase), chosen, strict=True)))
                for phrase, parts in self._ways.get(item, ())
                for chosen in product(*map(self._parses, parts))
            ]
        return self._trees[item]


def _roles(phrase: Phrase) -> list[str]:
    return [element.role for element in phrase.elements if isinstance(element, Hole)]
