"""The Words page and the form that teaches one word: what is unknown, what it might be, and what that would unlock."""

from __future__ import annotations

import re
from functools import cached_property

from ...compiler.build import compile_game
from ...compiler.model.program import Program
from ...dsl.parser import split_lines
from ..drafting import lessons
from ..drafting.clues import Clues
from ..drafting.libraries import with_files
from ..drafting.rulebook import Rulebook
from ..drafting.search import draft_terms, vocabulary
from ..drafting.terms import SORTS, TIMINGS, Term, declaration, term_in
from ..editing.headers import card_kinds
from ..loaded import LoadedGame

_FILE = "declaration"
_MOST_EXAMPLES = 3


def _understood(program: Program) -> set[str]:
    return {each.title for each in program.blocks if each.sort in ("card", "rule") and each.understood}


class Teacher:
    def __init__(self, game: LoadedGame, book: str) -> None:
        self.game, self._book = game, Rulebook(book)
        self._clues = Clues(game.sources, game.compiled, self._book)

    @cached_property
    def _unknown(self) -> dict[str, int]:
        return {word: len({s.block for s in seen}) for word, seen in lessons.unknown_words(self._clues).items()}

    @cached_property
    def _drafts(self) -> list[lessons.Drafted]:
        return sorted(lessons.drafts(self._clues), key=lambda each: not each.has_gap)

    def words(self) -> object:
        book = self._book
        only_book, only_cards = lessons.differences(self._clues) if book else ([], [])
        return {
            "unknown": [
                {"word": word, "cards": size, "book": book.sentence(word)} for word, size in self._unknown.items()
            ],
            "drafts": [
                {
                    "word": each.term.word,
                    "says": lessons.in_plain_words(each),
                    "was": each.written,
                    "has_gap": each.has_gap,
                    "book": book.sentence(each.term.word),
                }
                for each in self._drafts
            ],
            "only_book": only_book,
            "only_cards": only_cards,
        }

    def lesson(self, marked: str, was: str) -> object:
        """`marked` may be more words than the one that is unknown. `was` is the declaration to change, if any."""
        within = (each for each in self._unknown if re.search(rf"(?i)(?<!\w){re.escape(each)}(?!\w)", marked))
        word = marked if was or marked in self._unknown else next(within, marked)
        own = [each for each in self._drafts if each.written == was or (not was and each.term.word == word)][:1]
        was = was or "".join(each.written for each in own if word not in self._unknown)
        first = [term_in(was, self._clues.cast)] if was else lessons.proposals(word, self._clues)
        word = first[0].word if was else word
        blanks = lessons.blank_forms(word, self._clues) if word else [Term("", "text")]
        forms = {term.sort: term for term in reversed((*first, *blanks))}
        uses = lessons.examples(word, self._clues) if word else {}
        return {
            "word": word,
            "was": was,
            "is_proposed": bool(first),
            "cards": len(uses),
            "examples": [*uses.items()][:_MOST_EXAMPLES],
            "book": self._book.sentence(word),
            "forms": [
                self._form(forms[sort]) for sort in dict.fromkeys(each.sort for each in (*first[:1], *blanks, *first))
            ],
        }

    def _form(self, term: Term) -> object:
        compiled, (says, asks) = self.game.compiled, SORTS[term.sort]
        choices = {
            "label": TIMINGS | ({} if term.meaning in TIMINGS else {term.meaning: term.meaning}),
            "kind": {name: name for name in card_kinds(compiled)},
            "library": {term.meaning: term.meaning},
        }
        program = compiled.program
        names = [*program.zones, *(each.name for each in compiled.words.units.values()), *compiled.words.templates]
        return {
            **vars(term),
            "says": says,
            "asks": asks,
            "choices": [*choices.get(term.sort, {}).items()],
            "names": [*dict.fromkeys((*names, *card_kinds(compiled)))] if term.sort == "synonym" else [],
        }

    def trial(self, term: Term, was: str) -> object:
        """The game, compiled with this declaration."""
        text, sources = declaration(term, self._clues.cast), self.game.sources
        own = {
            name: "\n".join(split_lines(each)) for name, each in sources.files.items() if name not in sources.libraries
        }
        files = {
            name: f"\n{each}\n".replace(f"\n{was}\n", "\n", 1) for name, each in own.items() if was and was in each
        }
        tried = with_files(sources, files | {_FILE: text})
        program = compile_game(tried).program
        before, after = _understood(self.game.compiled.program), _understood(program)
        faults = [f"{each.message} {each.hint}" for each in program.diagnostics if each.span.file == _FILE]
        users = lessons.examples(term.word, self._clues).keys() - after if term.word else set()
        reasons = {name: each.message for each in reversed(program.diagnostics) for name in each.rules if name in users}
        return {
            "text": text,
            "faults": [*dict.fromkeys(faults)],
            "unlocked": sorted(after - before),
            "spoilt": sorted(before - after),
            "held": sorted(reasons.items())[:_MOST_EXAMPLES],
            "has_gap": "gap:" in text,
        }

    def rest(self) -> str:
        """Drafts for all the words that can be told from their use."""
        return vocabulary(*draft_terms(self.game.sources, self._book), self._book)
