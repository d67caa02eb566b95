"""Table talk: patterns of words with typed slots, each with the plainer words that it means."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ....compiler.model.program import Kind
from ..terms import root


@dataclass(eq=False)
class Thing:
    """Someone or something in a question. One that is `standard` comes from the game's default situation."""

    name: str
    kind: Kind
    is_person: bool = False
    owner: Thing | None = None
    is_standard: bool = False
    # Whether it was brought in as "a ...", and so may be one that was spoken of before.
    is_any: bool = False
    # Whether it is a person, and not the first to be spoken of.
    is_further: bool = False


# A word, a thing, several things, or a card's name that has not yet been made a thing.
Word = str | Thing | tuple[Thing, ...] | Kind
Words = tuple[Word, ...]
# The ends of the runs of words, from a start, that are of a category.
Ends = Callable[[str, Words, int], Iterable[int]]
# What joins one clause to another.
LINKS = {
    ",",
    "and",
    "but",
    "then",
    "so",
    "if",
    "when",
    "after",
    "once",
    "while",
    "because",
    "since",
    "though",
    "although",
}
_PIECE = re.compile(r"\{[^{}]*\}|[\[\],;]|[^\s\[\]{},;]+")
_SLOT, _WORD = re.compile(r"\{[^{}]*\}"), re.compile(r"[a-z']+")
_SHORT = {"N": "number", "M": "number", "x": "thing", "y": "thing", "p": "person", "c": "item", "u": "unit"}
_SHORT |= {"a": "words", "b": "words"}


class _Slot(NamedTuple):
    name: str
    category: str


class _Either(NamedTuple):
    spellings: tuple[tuple[str, ...], ...]


class _Optional(NamedTuple):
    elements: tuple[_Element, ...]


_Element = _Slot | _Either | _Optional


def key(word: Word) -> str:
    return _key(word) if isinstance(word, str) else ""


@cache
def _key(word: str) -> str:
    return word.lower() if word.endswith("ly") or word in ("too", "off", "costing") else root(word.lower())


def is_word(word: Word, *spellings: str) -> bool:
    """In any of its forms."""
    return key(word) in map(key, spellings)


def word_at(words: Sequence[Word], at: int) -> str:
    """Or "", for a thing or for a place past either end."""
    return word if 0 <= at < len(words) and isinstance(word := words[at], str) else ""


def things_in(words: Iterable[Word]) -> list[Thing]:
    found = (each for word in words for each in (word if isinstance(word, tuple) else (word,)))
    return [*dict.fromkeys(each for each in found if isinstance(each, Thing))]


def spelt(words: Iterable[Word]) -> str:
    def one(word: Word) -> str:
        return word if isinstance(word, str) else " and ".join(map(one, word)) if isinstance(word, tuple) else word.name

    return re.sub(r" (?='s\b|,)|(?<=\d)~\d+", "", " ".join(map(one, words)))


def guessed_otherwise(words: Words) -> Words:
    """Talk writes a number that it makes up as "1~3": it is 1, and the answer must be the same for 3."""
    return tuple(re.sub(r"\d+~", "", each) if isinstance(each, str) else each for each in words)


def split_at(words: Sequence[Word], mark: str) -> list[Words]:
    marks = [-1, *(at for at, word in enumerate(words) if word == mark), len(words)]
    return [tuple(words[start + 1 : end]) for start, end in pairwise(marks)]


@cache
def _slot(piece: str) -> _Slot:
    name, _, category = (half.strip() for half in piece[1:-1].partition(":"))
    return _Slot(name, category or _SHORT.get(name, name))


@cache
def _either(piece: str) -> _Either:
    return _Either(tuple(tuple(map(_key, each.split("_"))) for each in piece.split("|")))


def _elements(pieces: Iterator[str]) -> tuple[_Element, ...]:
    found: list[_Element] = []
    for piece in pieces:
        if piece == "]":
            break
        if piece == "[":
            found.append(_Optional(_elements(pieces)))
        elif piece.startswith("{"):
            found.append(_slot(piece))
        else:
            found.append(_either(piece))
    return tuple(found)


class Pattern:
    """Most are never tried on a question, so each is parsed only as far as it is needed."""

    def __init__(self, said: str, meant: str) -> None:
        self.said, self._meaning = said, meant
        self.words = frozenset(_WORD.findall(_SLOT.sub("", said).lower()))

    @cached_property
    def _elements(self) -> tuple[_Element, ...]:
        return _elements(iter(_PIECE.findall(self.said)))

    @cached_property
    def _meant(self) -> list[_Slot | str]:
        pieces = _PIECE.findall(self._meaning.replace("someone's", "someone 's"))
        return [_slot(piece) if piece.startswith("{") else piece for piece in pieces]

    @cached_property
    def _needs(self) -> list[set[str]]:
        return [{each[0] for each in it.spellings} for it in self._elements if isinstance(it, _Either)]

    def matches(self, words: Words, keys: Sequence[str], start: int, ends: Ends) -> Iterator[tuple[int, Words]]:
        """Where each match from `start` ends, and what it means."""

        def match(elements: tuple[_Element, ...], at: int, slots: dict[str, Words]) -> Iterator[tuple[int, Words]]:
            if not elements:
                parts = (slots.get(each.name, ()) if isinstance(each, _Slot) else (each,) for each in self._meant)
                yield at, tuple(word for part in parts for word in part)
            elif isinstance(first := elements[0], _Optional):
                yield from match((*first.elements, *elements[1:]), at, slots)
                yield from match(elements[1:], at, slots)
            elif isinstance(first, _Slot):
                for end in ends(first.category, words, at):
                    if slots.get(first.name, words[at:end]) == words[at:end]:
                        yield from match(elements[1:], end, {**slots, first.name: words[at:end]})
            else:
                for spelling in first.spellings:
                    if tuple(keys[at : at + len(spelling)]) == spelling:
                        yield from match(elements[1:], at + len(spelling), slots)

        return match(self._elements, start, {})

    def could_match(self, keys: Iterable[str]) -> bool:
        return not any(need.isdisjoint(keys) for need in self._needs)


def rewordings(patterns: Iterable[Pattern], words: Words, ends: Ends) -> Iterator[Words]:
    """What each pattern that fits all of the words makes of them."""
    keys = [*map(key, words)]
    for pattern in patterns:
        if pattern.could_match(keys):
            yield from (meant for end, meant in pattern.matches(words, keys, 0, ends) if end == len(words))


def loosened(patterns: Iterable[Pattern], words: Words, ends: Ends) -> Iterator[Words]:
    """With one pattern applied in one place."""
    keys = [*map(key, words)]
    for pattern in (each for each in patterns if each.could_match(keys)):
        for at in range(len(words)):
            yield from ((*words[:at], *meant, *words[end:]) for end, meant in pattern.matches(words, keys, at, ends))


def reworded(patterns: Iterable[Pattern], words: Words, ends: Ends) -> Words:
    """With each pattern in turn applied wherever it fits."""
    keys = [*map(key, words)]
    for pattern in patterns:
        at = 0 if pattern.could_match(keys) else len(words)
        while at < len(words):
            end, meant = max(pattern.matches(words, keys, at, ends), key=lambda each: each[0], default=(at, ()))
            # "Total" adds nothing, unless the game has a "wound total".
            if any(words[each] not in meant and any(ends("term", words, each)) for each in range(at, end)):
                end = at
            if end > at:
                words = (*words[:at], *meant, *words[end:])
                keys = [*map(key, words)]
            at += len(meant) if end > at else 1
    return words


@cache
def common_talk() -> dict[str, list[Pattern]]:
    sections: dict[str, list[Pattern]] = {}
    for line in Path(__file__).with_name("talk.txt").read_text(encoding="utf-8").splitlines():
        if line.endswith(":") and not line.startswith("#"):
            section = sections.setdefault(line[:-1], [])
        elif line.strip() and not line.lstrip().startswith("#"):
            said, _, meant = line.strip().partition(" means")
            section.append(Pattern(said, meant))
    return sections
