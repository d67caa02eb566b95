"""All that a guess at a word may look at, and how firmly it is held."""

from __future__ import annotations

from collections.abc import Set
from enum import IntEnum
from typing import NamedTuple

from ...compiler.build import Compiled
from ...compiler.model.program import card_id
from ...dsl.sources import Sources
from .cast import cast_of
from .rulebook import Rulebook
from .sentences import Sentence, sentences_of
from .terms import Term


class Belief(IntEnum):
    """One that is only offered waits for the designer. One that is likely is kept if a sentence compiles with it."""

    OFFERED = 0
    LIKELY = 1
    EVIDENT = 2


class Guess(NamedTuple):
    term: Term
    belief: Belief = Belief.LIKELY


class Clues:
    def __init__(self, sources: Sources, compiled: Compiled, book: Rulebook) -> None:
        self.sources, self.compiled, self.book = sources, compiled, book
        self.cast, self.sentences = cast_of(compiled), [*sentences_of(compiled)]
        self._having: dict[str, list[tuple[Sentence, int]]] = {}
        for sentence in self.sentences:
            for at, key in enumerate(sentence.keys):
                self._having.setdefault(key, []).append((sentence, at))

    @property
    def spoken(self) -> Set[str]:
        return self._having.keys()

    def uses(self, word: str) -> list[tuple[Sentence, int]]:
        keys = self.compiled.words.keys(word)
        return [(x, at) for x, at in self._having.get("".join(keys[:1]), ()) if x.keys[at : at + len(keys)] == keys]

    def knows(self, name: str) -> bool:
        keys = self.compiled.words.keys(name)
        return bool(keys) and all(key in self.compiled.words.grammar.spellings for key in keys)

    def is_on_unit(self, sentence: Sentence) -> bool:
        card = self.compiled.program.kinds.get(card_id(sentence.block.name))
        return card is not None and self.cast.unit in card.ancestors
