"""Reduce English to the terms by which two questions can be compared."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from ...compiler.build import Compiled
from ...dsl.diagnostics import NOWHERE
from ...dsl.syntax import Token
from ...dsl.words import NUMBER_WORDS, Lexicon, stem

Sort = Literal["name", "game", "word", "number", "not"]


class Term(NamedTuple):
    """`text` is as it was written, and `link` is the small words that were dropped just before it.

    `family` groups the game's words that could stand in one another's place.
    """

    key: str
    sort: Sort
    text: str
    family: str = ""
    link: tuple[str, ...] = ()


_GRAMMAR_WORDS = """
    a an the this that these those it its they them their he him his she her i me my we us our you your there here
    be been being was were is are am do does did done doing have has had having can could may might must shall should
    will would what which who whom whose how why where when whenever if whether then so and or but as of to in into on
    onto at by for from with within about through via per out up off also too just still even yet ever really
    actually simply very some any one ones such like etc please exactly possible able okay ok regarding something
    anything someone somebody anyone due because since though although while during much many token tokens
"""
GRAMMAR = frozenset(_GRAMMAR_WORDS.split())
# These say little, unless the game gives them a meaning.
_VAGUE = "happen allow legal rule example instance case way thing get got go make time effect apply work count"
# A game may define these, but people also put them into any question without meaning more by it.
_GENERAL = "card action game player all"
_NEGATIONS = {"not", "no", "never", "without", "none", "nothing", "nobody", "neither", "nor", "non", "unless", "except"}
_TIMES = {"once": "1", "twice": "2", "thrice": "3"}
_NUMBERS = {"second": 2, "third": 3, "fourth": 4, "fifth": 5, "sixth": 6} | NUMBER_WORDS
# Everyday words that mean the same at a table. Where a game defines two of a group, they stay apart.
_SYNONYMS = """
    reduce lower decrease lessen soften cut shrink; increase raise boost improve; use play cast activate;
    gain earn; lose spend; limit max maximum cap ceiling; all every each everyone everybody;
    choose pick select decide; tie equal; defeat kill destroy slay; part partial portion split; whole entire full;
    self yourself itself themselves themself myself himself herself own; other another else;
    start begin beginning; end finish; stack cumulative; prevent stop block cancel; extra additional;
    multiple several repeated multi; damage hurt harm; remove clear; cause generate produce create
"""
# A game may tell these apart, but no one who asks about it does.
_TAKING = "take suffer receive"
_IRREGULAR = """
    take deal lose draw give choose spend pay buy win become hold keep bind hide fall steal slay be have do go get make
    sell build fight throw strike send bring
"""
_WORD = re.compile(r"\d+(?:[-/]\d+)+|\w+(?:'\w+)*")
_SHORT_FORMS = re.compile(
    r"\b(?:can'?t|cannot|won'?t|(?:other|rather) than|instead of)\b|n't\b|(?:(?<=\bdo)|(?<=\bdoes)|(?<=\bis))nt\b",
    re.IGNORECASE,
)


@cache
def _presents() -> dict[str, str]:
    pasts = {form: verb for verb in _IRREGULAR.split() for forms in Lexicon().past_forms(verb) for form in forms}
    return pasts | {"were": "be", "swung": "swing", "stuck": "stick", "came": "come", "dying": "die", "died": "die"}


@cache
def root(word: str) -> str:
    """One key for "revive", "revives", "revived" and "reviving"."""
    word = stem(_presents().get(word, word))
    for ending, rest in (("ied", "y"), ("ing", ""), ("ed", ""), ("ally", "al"), ("ely", "e"), ("usly", "us")):
        base = word.removesuffix(ending)
        if base != word and len(base) > 1 and re.search("[aeiouy]", base) and not word.endswith("eed"):
            word = base + rest
            break
    return re.sub(r"(.)\1$", r"\1", word.removesuffix("e")) if len(word) > 2 and not word.isdigit() else word


def roots(text: str) -> list[str]:
    return [root(word) for word in text.split()]


def words_of(text: str) -> list[str]:
    plain = text.replace("’", "'").replace("‘", "'")
    if not plain.isascii():
        plain = "".join(each for each in unicodedata.normalize("NFKD", plain) if not unicodedata.combining(each))
    plain = _SHORT_FORMS.sub(" not ", plain)
    words: list[str] = _WORD.findall(re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", plain))
    return words


def _bare(word: str) -> str:
    return word.casefold().partition("'")[0]


def _declared(compiled: Compiled) -> Iterator[tuple[str, str]]:
    """Each word that the game gives a meaning, and its family."""
    program = compiled.program
    yield from ((kind.name, "kind") for kind in program.kinds.values() if not kind.is_card)
    yield from ((name, "attribute") for name in program.attributes if not name.startswith("#"))
    yield from ((name, "zone") for name in program.zones)
    yield from ((name, "period") for name in program.periods)
    yield from ((name, "label") for name in compiled.words.templates)
    for routine in program.routines.values():
        if routine.block and routine.sort in ("event", "action"):
            yield from ((role.unit, "attribute") for role in routine.roles)
            yield from [(word, "verb") for word in routine.wording if isinstance(word, str)][:1]
            yield from ((tag, "tag") for tag in routine.tags)


class Reader:
    """Reads questions with one game's names, words and synonyms."""

    def __init__(self, compiled: Compiled) -> None:
        self._lexicon = compiled.words.lexicon
        self._names: dict[tuple[str, ...], str] = {}
        for kind in compiled.program.kinds.values():
            for name in (kind.name, *kind.aliases) if kind.is_card else ():
                keys = tuple(key for key, _ in self._keyed(re.sub(r"(?i)^the\s+", "", name)))
                self._names[keys] = kind.id
        self._longest = max(map(len, self._names), default=0)
        self._families: dict[str, str] = {}
        for name, family in _declared(compiled):
            for key, word in self._keyed(name):
                if _bare(word) not in GRAMMAR:
                    self._families.setdefault(key, family)
        self._vague = set(roots(_VAGUE)) - (self._families.keys() - {"effect"})
        # Every word that the game's text uses, declared or not.
        self.spoken = frozenset(map(root, compiled.program.spellings))
        self._general = set(roots(_GENERAL))
        self._same: dict[str, str] = {}
        for group in map(roots, _SYNONYMS.split(";")):
            head = next((key for key in group if key in self._families), group[0])
            self._same |= {key: head for key in group if key not in self._families}
        self._same |= dict.fromkeys(roots(_TAKING), root("take"))

        for keys, noun in compiled.words.nouns.items():
            routine = compiled.program.routines.get(noun.id) if noun.sort == "event" else None
            if routine and routine.amount is not None and len(keys) == 1:
                # What a game calls an event is another word for what that event counts.
                self._same[root(keys[0])] = root(routine.roles[routine.amount].unit)

    def _keyed(self, text: str) -> list[tuple[str, str]]:
        tokens = self._lexicon.expand([Token("word", word, NOWHERE) for word in words_of(text)])
        lowered = ((_bare(token.text), token.text) for token in tokens)
        return [(root(self._lexicon.singulars.get(word, word)), written) for word, written in lowered]

    def key(self, word: str) -> str:
        return next((term.key for term in self.terms(word)), word)

    def terms(self, text: str) -> list[Term]:
        keyed = self._keyed(text)
        keys = tuple(key for key, _ in keyed)
        found: list[Term] = []
        link: tuple[str, ...] = ()
        at = 0
        while at < len(keyed):
            sizes = range(min(self._longest, len(keyed) - at), 0, -1)
            if size := next((size for size in sizes if keys[at : at + size] in self._names), 0):
                written = " ".join(word for _, word in keyed[at : at + size])
                terms = [Term(self._names[keys[at : at + size]], "name", written, "name")]
            else:
                terms = [*self._word(*keyed[at], "".join(keys[at + 1 : at + 2]))]
            found += [*(term._replace(link=link) for term in terms[:1]), *terms[1:]]
            link = () if terms else (*link, keyed[at][1].casefold())
            at += size or 1
        return found

    def _word(self, key: str, written: str, following: str) -> Iterator[Term]:
        word = _bare(written)
        if word in _NEGATIONS:
            yield Term("not", "not", written)
        elif word in _TIMES:
            yield Term(_TIMES[word], "number", written)
            yield Term("#times", "word", "")
        elif word.isdecimal() or (word in _NUMBERS and (word != "one" or following in self._families)):
            yield Term(str(_NUMBERS.get(word, word)), "number", written)
        elif key.startswith("un") and key[2:] in self._families and key not in self._families:
            yield Term("not", "not", written)
            yield Term(key[2:], "game", written, self._families[key[2:]])
        elif word not in GRAMMAR and key not in self._vague:
            family = "" if key in self._general else self._families.get(key, "")
            yield Term(self._same.get(key, key), "game" if family else "word", written, family)
