"""Guess from what card games commonly mean by a word, put into one game's own words."""

from __future__ import annotations

import re
from collections.abc import Iterator
from string import Template

from ...dsl.syntax import spell
from ...dsl.words import drop_s
from .clues import Belief, Clues, Guess
from .sentences import Sentence
from .terms import Term
from .usual import usual


def _filled(template: str, clues: Clues, **more: str) -> str:
    """Empty if it needs what the game lacks."""
    names = {name: word for name, word in clues.cast._asdict().items() if word} | {"piece": clues.cast.piece} | more
    try:
        return Template(re.sub(r"\$(?![\w{])", "$$", template)).substitute(names)
    except KeyError:
        return ""


def usual_words(s: Sentence, at: int, clues: Clues) -> Iterator[Guess]:
    runs = (s.tokens[start : start + size] for size in (2, 1) for start in range(max(at - size + 1, 0), at + 1))
    for spelt in (form for run in runs for form in (drop_s(spell(run)), spell(run))):
        for template, pattern in usual()["synonyms"].items():
            if re.fullmatch(pattern, spelt.lower()) and (meaning := _filled(template, clues)):
                yield Guess(Term(spelt if spelt.isupper() else spelt.lower(), "synonym", meaning), Belief.EVIDENT)
    word = drop_s(s.word(at))
    for pattern, template in usual()["words"].items():
        if re.fullmatch(pattern, word) and (text := _filled(template, clues, word=word)):
            yield Guess(Term(word, "text", text), Belief.EVIDENT)


def usual_phrases(s: Sentence, clues: Clues) -> Iterator[Guess]:
    """Each must account for all the words that the game does not know."""
    counters = [name for name, each in clues.compiled.program.attributes.items() if each.sort == "counter"]
    slots = {"counter": f"(?P<counter>{'|'.join(map(re.escape, counters))})s?"} if counters else {}
    forms = dict.fromkeys(map(spell, (s.tokens, s.written)))
    unknown = [s.word(at) for at in s.unknown]
    for pattern, template in usual()["phrases"].items():
        wanted = _filled(pattern, clues, **slots, n=r"(?:\d+|an?|one|two|three|four|five|x)")
        for found in (each for form in forms for each in re.finditer(wanted, form, re.IGNORECASE) if wanted):
            said = {name: word if name == "counter" else word.lower() for name, word in found.groupdict("").items()}
            text = _filled(template, clues, **said)
            if text and set(re.findall(r"\w+", text.lower())).issuperset(unknown):
                yield Guess(Term(unknown[0] if unknown else found[0].lower(), "text", text))
