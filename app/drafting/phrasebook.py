"""Guess from what card games commonly mean by a word, put into one game's own words."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from string import Template

from ...dsl.syntax import spell
from ...dsl.words import add_s, drop_s, with_article
from .clues import Belief, Clues, Guess
from .sentences import Sentence
from .terms import Term
from .usual import usual

_WORD = re.compile(r"[\w-]+|\S")


def substituted(template: str, names: Mapping[str, str]) -> str:
    return Template(re.sub(r"\$(?![\w{])", "$$", template)).substitute(names)


def filled(template: str, clues: Clues, **more: str) -> str:
    """Empty if it needs what the game lacks."""
    names = {name: word for name, word in clues.cast._asdict().items() if word} | {"piece": clues.cast.piece} | more
    names |= {"a_unit": with_article(clues.cast.unit)} if clues.cast.unit else {}
    try:
        return substituted(template, names)
    except KeyError:
        return ""


def usual_words(s: Sentence, at: int, clues: Clues) -> Iterator[Guess]:
    runs = (s.tokens[start : start + size] for size in (2, 1) for start in range(max(at - size + 1, 0), at + 1))
    for spelt in (form for run in runs for form in (drop_s(spell(run)), spell(run))):
        for template, pattern in usual()["synonyms"].items():
            if re.fullmatch(pattern, spelt.lower()) and (meaning := filled(template, clues)):
                # In a sheet with no kinds, a unit is still not just any card.
                meaning = f"mortal {meaning}" if template == "$unit" and meaning == clues.cast.card else meaning
                yield Guess(Term(spelt if spelt.isupper() else spelt.lower(), "synonym", meaning), Belief.EVIDENT)
    for word in dict.fromkeys((drop_s(s.word(at)), s.word(at).removesuffix("ed"))):
        for pattern, template in usual()["words"].items():
            if re.fullmatch(pattern, word) and (text := filled(template, clues, word=word, does=add_s(word))):
                # One that a rewording brought goes if that does.
                is_printed = word[:-1] in spell(s.written).lower()
                yield Guess(Term(word, "text", text), Belief.EVIDENT if is_printed else Belief.LIKELY)


def usual_phrases(s: Sentence, clues: Clues) -> Iterator[Guess]:
    """Each must account for all the words within it that the game does not know, and there must be one if any are."""
    counters = [name for name, each in clues.compiled.program.attributes.items() if each.sort == "counter"]
    slots = {"counter": f"(?P<counter>{'|'.join(map(re.escape, counters))})s?"} if counters else {}
    synonyms = s.vocabulary.lexicon.synonyms.items()
    fields = (re.escape(" ".join(keys)) + r"\w?" for keys, meant in synonyms if spell(meant) == "play area")
    slots["field"] = "|".join(("battlefield|field|board", *fields))
    forms = dict.fromkeys(map(spell, (s.tokens, s.written)))
    unknown = [s.word(at) for at in s.unknown]
    for pattern, template in usual()["phrases"].items():
        wanted = filled(pattern, clues, **slots, n=r"(?:\d+|an?|one|two|three|four|five|x)")
        for found in (each for form in forms for each in re.finditer(wanted, form, re.IGNORECASE) if wanted):
            said = {
                name: word if name in ("counter", "name") else word.lower()
                for name, word in found.groupdict("").items()
            }
            text = filled(template, clues, said=found[0].lower(), **said)
            within = [each for each in unknown if each in _WORD.findall(found[0].lower())]
            if text and bool(within) == bool(unknown) and set(_WORD.findall(text.lower())).issuperset(within):
                yield Guess(Term(within[0] if within else found[0].lower(), "text", text))
