"""Find the ruling that a question in free words is asking for, or say why none is.

Answering the wrong question is far worse than offering a list. So a ruling is taken only if it shares most of the
question's rare words, differs from it in nothing telling, and has no close rival.
"""

from __future__ import annotations

import difflib
import math
import re
from collections.abc import Callable, Sequence
from functools import cache, cached_property

from ...compiler.build import Compiled
from ...compiler.declare.blocks import Entry, field_name
from .differences import Wording, difference, narrowed
from .ranking import Ranking, form_of
from .situations import situations_in
from .terms import Reader, Term, roots, words_of

MOST_CANDIDATES = 3
# Shares of the weight of words, from 0 to 1.
_NEAR, _ALIKE, _GOOD, _WITHIN, _LEAD = 0.008, 0.45, 0.62, 0.75, 0.08
# What a word is worth if it is in a ruling's answer or situation, and not in its question.
_IN_LINES = 0.45
_LONGEST_QUESTION = 2000
_TURNING = frozenset(roots("use prevent stop lose keep remove end ignore spare avoid skip waste cost need"))


def _spelling(text: str) -> str:
    return " ".join(words_of(text)).casefold()


# A ruling that is near a question, with how it differs, if that can be put in words.
Near = tuple[Entry, str]


def _other_sense(asked: str, written: str) -> str:
    """A "yes" to one is no answer to the other, however alike their words."""
    if form_of(asked) != form_of(written):
        return "It asks another sort of question."
    for word, pattern in (("must", r"must|ha(ve|s) to|needs? to|forced|required"), ("or", "or(?! not)")):
        mine, theirs = (bool(re.search(rf"\b({pattern})\b", each, re.IGNORECASE)) for each in (asked, written))
        if mine > theirs or (mine < theirs and word == "must"):
            return f"{'Your question' if mine else 'It'} has '{word}' where {'this one' if mine else 'yours'} does not."
    return ""


def _is_turned(asked: Sequence[Term], written: Sequence[Term]) -> bool:
    """A "no" to "Does it use up my move?" is a "yes" to "Do I still have my move?"."""
    mine, theirs = ({term.key for term in each} for each in (asked, written))
    return bool((mine ^ theirs) & _TURNING or {term.key for term in written if term.family == "verb"} - mine)


class Finder:
    def __init__(self, compiled: Compiled) -> None:
        self._compiled = compiled
        self._entries = compiled.ruling_entries

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self._compiled)

    @cached_property
    def _ranking(self) -> Ranking:
        return Ranking(self._compiled)

    @cached_property
    def _read(self) -> Callable[[str], list[Term]]:
        return cache(self._reader.terms)

    def _wording(self, entry: Entry, asked: Sequence[Term]) -> Wording:
        read, kinds = self._read, self._compiled.program.kinds
        situations = situations_in(tuple(entry.lines), self._compiled).values()
        texts = [line.raw().partition(":")[2] if field_name(line) else line.raw() for line in entry.lines]
        lines = [read(text) for text in (*texts, *(line.raw() for facts in situations for line in facts))]
        question = read(entry.block.name)
        terms = [term for line in (question, *lines) for term in line]
        # To name a card is to speak of its kinds, and to use the words of its name.
        for card in [kinds[term.key] for term in terms if term.sort == "name"]:
            terms += [term for name in (*card.name.split(), *card.ancestors) for term in read(name)]
        return Wording(narrowed(question, asked), lines, frozenset(term.key for term in terms))

    def _weight(self, term: Term) -> float:
        rarity = math.log(1 + (len(self._entries) + 5) / (self._ranking.asked_by(term.key) + 1))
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

    def named(self, question: str) -> list[Entry]:
        """The rulings that have this as their id, or as their very words."""
        question, spelling = question.strip(), _spelling(question[:_LONGEST_QUESTION])
        return (
            [entry for entry in self._entries if entry.block.id.casefold() == question.casefold()]
            or [entry for entry in self._entries if entry.block.name == question]
            or [entry for entry in self._entries if _spelling(entry.block.name) == spelling != ""]
        )

    def find(self, question: str) -> tuple[Entry | None, list[Near]]:
        """The ruling that is asked for; or else None, and the nearest ones."""
        if not (same := self.named(question)):
            return self._nearest(question.strip()[:_LONGEST_QUESTION])
        return (None, [(entry, self._twin(entry)) for entry in same]) if same[1:] else (same[0], [])

    @staticmethod
    def _twin(entry: Entry) -> str:
        span = entry.block.span
        return f"Several rulings go by this. This one is at {span.file}:{span.line}; each needs an id of its own."

    def ranked(self, words: str) -> list[Entry]:
        """Each ruling that has anything to do with these words, the nearest first."""
        start = words.strip().casefold()
        near = [entry for entry, score in self._ranking.scores(words[:_LONGEST_QUESTION]).items() if score >= _NEAR]
        # Someone who is still typing has the start of an id, or of a word.
        by_id = [entry for entry in self._entries if start and entry.block.id.casefold().startswith(start)]
        begun = (entry for entry in self._entries if start and start in entry.block.name.casefold())
        return [*dict.fromkeys((*by_id, *near, *begun))]

    def _nearest(self, question: str) -> tuple[Entry | None, list[Near]]:
        asked, near = self._reader.terms(question), self.ranked(question)[:MOST_CANDIDATES]
        wordings = {entry: self._wording(entry, asked) for entry in near}
        scores = {entry: self._likeness(asked, wording) for entry, wording in wordings.items()}
        differences = {
            entry: difference(asked, wording, self._reader) or _other_sense(question, entry.block.name)
            for entry, wording in wordings.items()
        }
        fits = sorted((entry for entry in near if not differences[entry]), key=lambda entry: -scores[entry])
        best, second, *_ = [*(scores[entry] for entry in fits), 0.0, 0.0]
        if best >= _GOOD and best - second >= _LEAD and max(scores.values()) - best < _LEAD:
            # One wording may have more detail. If both have much of their own, they are two questions.
            written = wordings[fits[0]].question
            is_turned = not form_of(question) and _is_turned(asked, written)
            if not is_turned and (self._is_within(asked, written) or self._is_within(written, asked)):
                return fits[0], []
        # Between questions that share few words, to name one difference would only mislead.
        return None, [(entry, differences[entry] * (scores[entry] >= _ALIKE)) for entry in near] or self._by_id(
            question
        )

    def _by_id(self, question: str) -> list[Near]:
        ids = {entry.block.id.casefold(): entry for entry in self._entries if entry.block.id}
        return [(ids[each], "") for each in difflib.get_close_matches(question.casefold(), ids, MOST_CANDIDATES)]
