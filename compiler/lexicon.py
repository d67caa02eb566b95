"""The `words:` and `convention:` blocks: a game's spellings, and what its idioms mean."""

from __future__ import annotations

from collections.abc import Iterator

from ..dsl.diagnostics import TextError, problem
from ..dsl.syntax import Line, Tokens, split_on
from ..dsl.words import Lexicon, drop_s, stem
from .blocks import Entry, name_of
from .vocabulary import Vocabulary

_WORDS_HINT = "Write 'X means Y', 'the plural of X is Y', 'the past of X is Y', or 'the separator is |'."
_CONVENTIONS = {
    "has n means at least n": ("has", ">="),
    "has n means n or more": ("has", ">="),
    "has n means exactly n": ("has", "="),
    "triggers wait for the action to end": ("wait", ""),
}


def statements(entry: Entry) -> Iterator[tuple[Tokens, Line]]:
    for line in (each for top in entry.lines for each in top.walk()):
        if line.error:
            raise TextError(line.error)
        yield from ((sentence, line) for sentence in line.sentences)


def read_words(entry: Entry, lexicon: Lexicon, separators: set[str]) -> None:
    for tokens, line in statements(entry):
        words = [token.text.lower() for token in tokens]
        match words[words[0] == "the" :]:
            case ["plural", "of", one, "is", many]:
                lexicon.singulars[many] = one
            case ["past", "of", verb, "is", *forms] if forms:
                lexicon.pasts[stem(drop_s(verb))] = tuple(form for form in forms if form not in (",", "and"))
            case ["separator", "is", _]:
                separators.add(name_of(tokens[-1:]).lower())
            case _ if "means" in words[1:-1]:
                at = words.index("means", 1)
                for spelling in filter(None, split_on(tokens[:at], ",", "or")):
                    lexicon.synonyms[lexicon.keys(spelling)] = tokens[at + 1 :]
            case _:
                raise problem("syntax", "This line does not declare a word.", line.span, _WORDS_HINT)


def read_conventions(entry: Entry, words: Vocabulary) -> None:
    for tokens, line in statements(entry):
        text = " ".join(token.text.lower().strip('"') for token in tokens)
        if text not in _CONVENTIONS:
            hint = "They are: 'has N means at least N', 'has N means exactly N', 'triggers wait for the action to end'."
            raise problem("syntax", "This is not a convention that a game can declare.", line.span, hint)
        sort, value = _CONVENTIONS[text]
        if sort == "wait":
            words.program.triggers_wait = True
        elif words.has_means not in (None, value):
            raise problem("duplicate-name", "'Has N' already has the other meaning.", line.span, "Keep one of them.")
        else:
            words.has_means = ">=" if value == ">=" else "="
