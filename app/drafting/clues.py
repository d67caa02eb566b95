"""All that a guess at a word may look at, and how firmly it is held."""

from __future__ import annotations

from collections.abc import Set
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from ...compiler.build import Compiled
from ...compiler.model.program import Block, Kind, card_id
from ...compiler.model.staying import stays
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


def printed(card: Kind) -> str:
    """Its lines, without what has been drafted for it."""
    return "\n".join(line.text for line in card.block.lines if line.span.file == card.block.span.file)


class Clues:
    def __init__(self, sources: Sources, compiled: Compiled, book: Rulebook) -> None:
        self.sources, self.compiled, self.book = sources, compiled, book
        self.cast, self.sentences = cast_of(compiled), [*sentences_of(compiled)]
        self._having: dict[str, list[tuple[Sentence, int]]] = {}
        self._within: dict[Block, list[Sentence]] = {}
        for sentence in self.sentences:
            self._within.setdefault(sentence.block, []).append(sentence)
            for at, key in enumerate(sentence.keys):
                self._having.setdefault(key, []).append((sentence, at))

    @property
    def spoken(self) -> Set[str]:
        return self._having.keys()

    def uses(self, word: str) -> list[tuple[Sentence, int]]:
        keys = self.compiled.words.keys(word)
        return [(x, at) for x, at in self._having.get("".join(keys[:1]), ()) if x.keys[at : at + len(keys)] == keys]

    def is_printed(self, word: str) -> bool:
        """Whether a card has it, and not only a draft."""
        return any(each.block.sort == "card" for each, _ in self.uses(word))

    def is_ruled(self, word: str) -> bool:
        """Whether one of the game's own rules or verbs has it, and so may have said what it does."""
        return any(x.block.sort != "card" and x.block.basis != "inferred" for x, _ in self.uses(word))

    def knows(self, name: str) -> bool:
        keys = self.compiled.words.keys(name)
        return bool(keys) and all(key in self.compiled.words.grammar.spellings for key in keys)

    @cached_property
    def cards(self) -> list[Kind]:
        return [each for each in self.compiled.program.kinds.values() if each.is_card and each.parents]

    def card_of(self, sentence: Sentence) -> Kind | None:
        return self.compiled.program.kinds.get(card_id(sentence.block.name))

    def sentences_on(self, card: Kind) -> list[Sentence]:
        return self._within.get(card.block, [])

    def is_on_unit(self, sentence: Sentence) -> bool:
        return (card := self.card_of(sentence)) is not None and self.cast.unit in card.ancestors

    def stays(self, card: Kind) -> bool:
        return stays(card, card.parts, self.compiled.program) is not False

    @cached_property
    def _spent_kinds(self) -> set[str]:
        fates: dict[str, list[bool]] = {}
        for card in (each for each in self.cards if each.block.understood and self.cast.unit not in each.ancestors):
            fates.setdefault(card.parents[0], []).append(self.stays(card))
        return {kind for kind, each in fates.items() if sum(each) <= len(each) / 4}

    def is_spent(self, card: Kind) -> bool:
        """Whether most cards of its kind are discarded as soon as they have been played."""
        return bool(self.cast.unit) and card.parents[0] in self._spent_kinds
