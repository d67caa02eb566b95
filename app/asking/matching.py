"""Find the ruling that a question in free words is asking for, or say why none is.

Answering the wrong question is far worse than offering a list. So a ruling is taken only if it shares most of the
question's rare words, differs from it in nothing telling, and has no close rival.
"""

from __future__ import annotations

import difflib
import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, cached_property

from ...compiler.build import Compiled
from ...compiler.declare.blocks import Entry, field_name
from ..output.results import Candidate
from .differences import Wording, difference, narrowed
from .situations import situations_in
from .terms import Reader, Term, words_of

MOST_CANDIDATES = 5
# Shares of the weight of words, from 0 to 1.
_NEAR, _GOOD, _WITHIN, _LEAD = 0.15, 0.62, 0.75, 0.08
# What a word is worth if it is in a ruling's answer or situation, and not in its question.
_IN_LINES = 0.45
_LONGEST_QUESTION = 2000


def _spelling(text: str) -> str:
    return " ".join(words_of(text)).casefold()


def _candidate(entry: Entry, why: str) -> Candidate:
    return Candidate(entry.block.id or None, entry.block.name, why)


class Finder:
    def __init__(self, compiled: Compiled) -> None:
        self._compiled = compiled
        self._entries = compiled.ruling_entries

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self._compiled)

    @cached_property
    def _read(self) -> Callable[[str], list[Term]]:
        return cache(self._reader.terms)

    @cached_property
    def _spread(self) -> Counter[str]:
        return Counter(key for entry in self._entries for key in {term.key for term in self._read(entry.block.name)})

    def _wording(self, entry: Entry) -> Wording:
        read, kinds = self._read, self._compiled.program.kinds
        situations = situations_in(tuple(entry.lines), self._compiled).values()
        texts = [line.raw().partition(":")[2] if field_name(line) else line.raw() for line in entry.lines]
        lines = [read(text) for text in (*texts, *(line.raw() for facts in situations for line in facts))]
        question = read(entry.block.name)
        terms = [term for line in (question, *lines) for term in line]
        # To name a card is to speak of its kinds, and to use the words of its name.
        for card in [kinds[term.key] for term in terms if term.sort == "name"]:
            terms += [term for name in (*card.name.split(), *card.ancestors) for term in read(name)]
        return Wording(question, lines, frozenset(term.key for term in terms))

    def _weight(self, term: Term) -> float:
        rarity = math.log(1 + (len(self._entries) + 5) / (self._spread[term.key] + 1))
        return rarity * {"name": 1.3, "game": 1.0}.get(term.sort, 0.7)

    def _likeness(self, asked: Sequence[Term], ruling: Wording) -> float:
        """The harmonic mean of how much of each question the other has."""
        mine, theirs = ({term.key: self._weight(term) for term in terms} for terms in (asked, ruling.question))
        if not mine.keys() & ruling.known or not theirs:
            return 0
        found = sum(
            weight * (1 if key in theirs else _IN_LINES * (key in ruling.known)) for key, weight in mine.items()
        )
        covered = found / sum(mine.values())
        asked_for = sum(weight for key, weight in theirs.items() if key in mine) / sum(theirs.values())
        return 2 * covered * asked_for / (covered + asked_for)

    def _is_within(self, terms: Sequence[Term], others: Sequence[Term]) -> bool:
        weights = {term.key: self._weight(term) for term in terms}
        return sum(weights.get(key, 0) for key in {term.key for term in others}) >= _WITHIN * sum(weights.values())

    def find(self, question: str) -> tuple[Entry | None, tuple[Candidate, ...]]:
        """The ruling that is asked for; or else None, and the nearest ones."""
        question = question.strip()[:_LONGEST_QUESTION]
        for same in (
            [entry for entry in self._entries if entry.block.id.casefold() == question.casefold()],
            [entry for entry in self._entries if entry.block.name == question],
            [entry for entry in self._entries if _spelling(entry.block.name) == _spelling(question) != ""],
        ):
            if len(same) == 1:
                return same[0], ()
            if same:
                return None, tuple(_candidate(entry, self._twin(entry)) for entry in same)
        return self._nearest(question)

    @staticmethod
    def _twin(entry: Entry) -> str:
        span = entry.block.span
        return f"Several rulings go by this. This one is at {span.file}:{span.line}; each needs an id of its own."

    def _contenders(self, asked: list[Term]) -> tuple[dict[Entry, Wording], dict[Entry, float]]:
        """The rulings that could be among the nearest, with their likeness. The lines of the others are never read."""
        every = frozenset(term.key for term in asked)
        questions = {entry: narrowed(self._read(entry.block.name), asked) for entry in self._entries}
        hopes = {entry: self._likeness(asked, Wording(question, [], every)) for entry, question in questions.items()}
        wordings, scores = dict[Entry, Wording](), dict[Entry, float]()
        for entry in sorted(hopes, key=lambda entry: -hopes[entry]):
            best = sorted(scores.values(), reverse=True)[:MOST_CANDIDATES]
            if hopes[entry] < max(_NEAR, *[each / 2 for each in best[:1]], *best[MOST_CANDIDATES - 1 :], 0):
                break
            wordings[entry] = replace(self._wording(entry), question=questions[entry])
            scores[entry] = self._likeness(asked, wordings[entry])
        return wordings, {entry: scores[entry] for entry in self._entries if entry in scores}

    def _nearest(self, question: str) -> tuple[Entry | None, tuple[Candidate, ...]]:
        asked = self._reader.terms(question)
        wordings, scores = self._contenders(asked)
        near = sorted((entry for entry in scores if scores[entry] >= _NEAR), key=lambda entry: -scores[entry])
        near = [entry for entry in near[:MOST_CANDIDATES] if scores[entry] >= scores[near[0]] / 2]
        differences = {entry: difference(asked, wordings[entry], self._reader) for entry in near}
        fits = [entry for entry in near if not differences[entry]]
        best, second, *_ = [*(scores[entry] for entry in fits), 0.0, 0.0]
        if best >= _GOOD and best - second >= _LEAD and scores[near[0]] - best < _LEAD:
            # One wording may have more detail. If both have much of their own, they are two questions.
            written = wordings[fits[0]].question
            if self._is_within(asked, written) or self._is_within(written, asked):
                return fits[0], ()
        return None, tuple(_candidate(entry, differences[entry]) for entry in near) or self._by_id(question)

    def _by_id(self, question: str) -> tuple[Candidate, ...]:
        ids = {entry.block.id.casefold(): entry for entry in self._entries if entry.block.id}
        close = difflib.get_close_matches(question.casefold(), ids, MOST_CANDIDATES)
        return tuple(_candidate(ids[each], "") for each in close)
