"""Draft a vocabulary in rounds: guess at the sentences that fail, compile, and keep what a sentence then bears out."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from ...compiler.build import compile_game
from ...dsl.sources import Sources
from ...dsl.words import add_s, stem
from .cast import Cast
from .clues import Belief, Clues, Guess
from .companions import companions
from .doubts import doubts
from .fighting import customs
from .guesses import DRAFTS, TERSE, guesses_in
from .last_resorts import clauses, parts_of_speech
from .libraries import are_rivals, with_files
from .paraphrases import paraphrases
from .rulebook import Rulebook
from .terms import Term, blocks_of, declaration, with_basis

_MOST_ROUNDS = 18
# How many cards with each word are enough to judge it by.
_SAMPLE = 4


def vocabulary(terms: Iterable[Term], cast: Cast, book: Rulebook | None = None) -> str:
    blocks = {block: term for term in terms for block in blocks_of(term, cast)}
    told = {block: book.sentence(term.word) if book else "" for block, term in blocks.items()}
    return "\n\n".join(with_basis(block, *[f"Rulebook: {note}"] * bool(note)) for block, note in told.items())


def _sampled(sources: Sources) -> Sources:
    """A card that has no new word keeps its name and loses its text, so that the time does not grow with the sheet."""
    seen = Counter[str]()

    def is_telling(text: str) -> bool:
        seen.update(words := set(re.findall(r"[^\s\d.,]+", text.lower())))
        return any(seen[word] <= _SAMPLE for word in words)

    texts = {row.printed: True for table in sources.tables for row in table.rows}
    kept = {text for text in texts if is_telling(text) or len(texts) < 100}
    rows = ((*(x if x.printed in kept else replace(x, text=()) for x in table.rows),) for table in sources.tables)
    return replace(sources, tables=(*(replace(x, rows=own) for x, own in zip(sources.tables, rows, strict=True)),))


class _Search:
    def __init__(self, sources: Sources, book: Rulebook) -> None:
        self.whole, self.sources, self.book = sources, _sampled(sources), book
        self.held: dict[Term, Belief] = {}
        self.tried: set[Term] = set()
        self.libraries: set[str] = set()
        # The sentences that each term was guessed for.
        self.evidence: dict[Term, set[tuple[str, str]]] = {}
        self.clues = Clues(self.sources, compile_game(self.sources), book)
        self.cast = self.clues.cast
        self.passing = self._passing(self.clues)

    @staticmethod
    def _passing(clues: Clues) -> set[tuple[str, str]]:
        return {each.place for each in clues.sentences if each.passes}

    def compile(self, terms: Iterable[Term]) -> Clues:
        sources = with_files(self.sources, {DRAFTS: vocabulary(terms, self.cast)})
        return Clues(sources, compile_game(sources), self.book)

    def new_guesses(self) -> dict[Term, Belief]:
        """One for each word: the first that is left of what most of its sentences suggest."""
        votes: dict[str, Counter[Guess]] = {}
        reworded = [(term, s) for term, s in paraphrases(self.clues) if term not in self.tried]
        for term, sentence in reworded:
            self.evidence.setdefault(term, set()).add(sentence.place)
        # A rewording takes the place of an earlier one, and comes before any guess at the words that it does away with.
        self.held = {x: belief for x, belief in self.held.items() if all(x.word != y.word for y, _ in reworded)}
        waiting = {s for _, s in reworded}
        for sentence in (each for each in self.clues.sentences if each.fails and each not in waiting):
            firsts: dict[str, Guess] = {}
            for guess in guesses_in(sentence, self.clues):
                if guess.belief and guess.term not in self.tried and guess.term.meaning not in self.libraries:
                    firsts.setdefault(" ".join(map(stem, guess.term.word.split())), guess)
                    self.evidence.setdefault(guess.term, set()).add(sentence.place)
            for word, guess in firsts.items():
                votes.setdefault(word, Counter())[guess] += 1
        best = (max(each, key=lambda x: (each[x], x.belief)) for each in votes.values())
        first = [each for each in companions(self.clues) if each.term not in self.tried]
        taken = {stem(each.term.word) for each in first}
        first += (Guess(term) for term, _ in reworded)
        guesses = [*first, *(each for each in best if stem(each.term.word) not in taken)]
        # Two libraries may be two ways to do one thing, so they are tried one at a time.
        libraries = [each for each in guesses if each.term.sort == "library"]
        rivals = {
            each
            for each in libraries
            for other in libraries[: libraries.index(each)]
            if are_rivals(each.term.meaning, other.term.meaning)
        }
        return dict(each for each in guesses if each not in rivals)

    def last_resorts(self) -> dict[Term, Belief]:
        """Single words are tried before whole clauses, so that as much as can be is read."""
        clues, passing = self.clues, self._passing(self.clues)
        idle = [x for x, belief in self.held.items() if belief < Belief.EVIDENT and not self.is_borne_out(x, passing)]
        idle = [each for each in idle if "gap:" in declaration(each, self.cast)]
        doubted = {form for each in idle for form in (each.word.lower(), add_s(each.word.lower()))}
        for guesser in (parts_of_speech, partial(clauses, doubted=doubted)):
            found = [(x, s) for s in clues.sentences if s.fails for x in guesser(s, clues) if x.term not in self.tried]
            for guess, sentence in found:
                self.evidence.setdefault(guess.term, set()).add(sentence.place)
            if found:
                # A clause takes the place of the words in it.
                within = {stem(x) for guess, _ in found if " " in guess.term.word for x in guess.term.word.split()}
                self.held = {
                    x: belief for x, belief in self.held.items() if x not in idle or stem(x.word) not in within
                }
                return dict(guess for guess, _ in found)
        return {}

    def is_faulty(self, term: Term) -> bool:
        text, errors = self.clues.sources.files[DRAFTS], self.clues.compiled.program.diagnostics
        if term.sort == "library":
            return any(each.span.file.endswith(f"libraries/{term.meaning}.rules") for each in errors)
        blocks = [with_basis(each) for each in blocks_of(term, self.cast)]
        starts = {each: text[: f"{text}\n\n".index(f"{each}\n\n")].count("\n") + 1 for each in blocks}
        lines = {start + step for each, start in starts.items() for step in range(each.count("\n") + 1)}
        # A fault on a card may be placed in the label that it uses.
        cards = {each.title for each in self.clues.compiled.program.blocks if each.sort == "card"}
        spans = [each.span for each in errors if cards.isdisjoint(each.rules)]
        # Of two drafts with one name, the later is at fault.
        spans += (
            x for each in errors if each.code == "duplicate-name" and each.span.file != DRAFTS for x in each.related
        )
        return any(span.file == DRAFTS and span.line in lines for span in spans)

    def is_borne_out(self, term: Term, passing: set[tuple[str, str]]) -> bool:
        uses = {each.place for each, _ in self.clues.uses(term.word)} - self.passing
        return not passing.isdisjoint(self.evidence.get(term, set()) | uses)

    def doubtful(self) -> Iterator[Term]:
        passing = self._passing(self.clues)
        broken = {each.place for each in self.clues.sentences if each.errors} & self.passing
        for term, belief in self.held.items():
            spoils = any(each.place in broken for each, _ in self.clues.uses(term.word.split()[0]))
            if self.is_faulty(term) or spoils or (belief < Belief.EVIDENT and not self.is_borne_out(term, passing)):
                yield term

    def add(self, terms: Iterable[Term]) -> None:
        if new := {each: Belief.EVIDENT for each in terms if each not in self.tried}:
            self.held |= new
            self.clues = self.compile(self.held)

    def run(self) -> list[Term]:
        for number in range(2 * _MOST_ROUNDS):
            new = (self.new_guesses() or self.last_resorts()) if number < _MOST_ROUNDS else {}
            # A guess may need another before any sentence compiles, so none is dropped while there are more to make.
            dropped = [] if new or not self.held else [*self.doubtful()]
            if not new and not dropped:
                break
            faulty = [term for term in dropped if self.is_faulty(term)]
            self.tried |= new.keys()
            self.libraries |= {each.meaning for each in new if each.sort == "library"}
            self.held = {term: belief for term, belief in (self.held | new).items() if term not in (faulty or dropped)}
            self.clues = self.compile(self.held)
        # These bear on every sentence, so each is kept only if some sentence needs it.
        wide = (each for each in self.held if each.sort == "library" or each == TERSE)
        for term in {each.meaning: each for each in wide}.values():
            others = {each: belief for each, belief in self.held.items() if each.meaning != term.meaning}
            without = self.compile(others)
            if self._passing(without) >= self._passing(self.clues):
                self.held, self.clues = others, without
        # Any card may be doubtful or need a line of its own, and not only those that were sampled.
        if self.whole != self.sources:
            self.sources = self.whole
            self.clues = self.compile(self.held)
            self.add(each.term for each in companions(self.clues))
        self.add((*doubts(self.clues), *customs(self.clues)))
        # A draft may have leant on a library that has now gone.
        return [each for each in self.held if not self.is_faulty(each)]


def draft_terms(sources: Sources, book: Rulebook) -> tuple[list[Term], Cast]:
    """The terms with which most of the game's sentences compile, and the words that they are to be written in."""
    search = _Search(sources, book)
    return search.run(), search.cast
