"""Sentences that fold a trigger or a second clause into a noun phrase, written out in full.

Each is tried only when a sentence has no meaning as it stands.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..dsl.parser import parse_line
from ..dsl.syntax import Token, Tokens, span_of

_SOME, _WORD = r"((?:\S+ )+?)", r"(\S+ )"
# A verb before its object, if the sentence starts with one.
_VERB = r"((?:you may )?(?:\w+ )?)"
_ANY = r"((?:\S+ )*)"
# A pattern over the sentence's words, each followed by a space, and what to say instead. A digit stands for a group.
_ALWAYS = [
    (rf"{_VERB}the next {_SOME}you {_WORD}(this \w+ ){_ANY}", "the next time you 3 a 2 4 , 1 it 5"),
    (rf"{_VERB}the next {_SOME}you {_WORD}{_ANY}", "the next time you 3 a 2 , 1 it 4"),
    (
        rf"{_VERB}the (first |second |third ){_SOME}you {_WORD}((?:each|this) \w+ ){_ANY}",
        "the 2 time you 4 a 3 5 , 1 it 6",
    ),
    (rf"((?:you may )?){_WORD}and / or {_WORD}(any number of them )", "1 2 4 , then 3 4"),
    (rf"{_SOME}can not {_WORD}more than {_WORD}{_SOME}((?:each|per) \w+ )", "1 can not 2 a 4 more than 3 times 5"),
]
# A thing that is made in play cannot be changed beforehand, so it has a sentence of its own.
_ENTERS = "if 1 would enter play , it {0} 2 . when 1 is created and it is in play , it {0} 2"
# Where text runs, these would be about something that has entered already.
_STANDING = [
    (rf"{_SOME}enters? play with {_SOME}(?:on it |on them )?", _ENTERS.format("gains")),
    (rf"{_SOME}enters? play {_WORD}", _ENTERS.format("becomes")),
]


def paraphrases(tokens: Tokens, is_running: bool) -> Iterator[list[Tokens]]:
    """Each is one or more sentences."""
    words = [re.sub(r"\s", "_", token.text.lower()) or "_" for token in tokens]
    text = "".join(f"{word} " for word in words)
    for pattern, wording in _ALWAYS if is_running else (*_ALWAYS, *_STANDING):
        if found := re.fullmatch(pattern, text):
            sentences = (sentence.split() for sentence in wording.split(" . "))
            yield [tuple(token for word in each for token in _tokens(word, found, tokens)) for each in sentences]


def _tokens(word: str, found: re.Match[str], tokens: Tokens) -> Tokens | list[Token]:
    if not word.isdigit():
        return [token._replace(span=span_of(tokens)) for token in parse_line(word, span_of(tokens)).tokens]
    start, end = (found.string.count(" ", 0, at) for at in found.span(int(word)))
    return tokens[start:end]
