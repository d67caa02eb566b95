"""Rank a game's rulings by how near each is to a question."""

from __future__ import annotations

import difflib
import math
import re
from collections import Counter
from functools import cache
from itertools import compress, pairwise
from pathlib import Path

from ...compiler.build import Compiled
from ...compiler.declare.blocks import Entry
from ...dsl.words import NUMBER_WORDS
from .terms import GRAMMAR, root, words_of

# What a word is worth in a ruling's question, in its answer, in its other lines, and on a card that it asks about.
_QUESTION, _ANSWER, _LINES, _PRINTED = 1.0, 0.6, 0.3, 0.2
# What a related word is worth, against the word itself; and a card's name, against another word as rare.
_RELATED, _NAME = 0.78, 1.9
# How much it counts against a ruling that its question has words that the asker's lacks, or asks another sort of thing.
_UNASKED, _OTHER_FORM = 0.85, 0.18
# What is left of its score for each card that only the asker names, and if they name none of its own.
_OTHER_CARD = 0.75
_SHORTEST_PART, _FEW = 4, 12
_EXAMPLE = re.compile(r"such as \d[^,?]*")
_FORMS = {
    "who": r"\b(who|whom|whose|which)\b",
    "amount": r"\bhow (much|many|big|far|often|likely)\b|\b(cost|odds|chances?)\b",
    "time": r"\bhow long\b|\bwhat('s| is) (the|its) (cooldown|duration)\b|(^|[.,?] )when (do|does|is|can|may|will)\b",
    "what": r"\b(what|where|how)\b",
}
_UNTELLING = frozenset("not no get got happen happens just now say says card game guys way".split())  # noqa: SIM905
_FORMS_OF = """
    3 third; 4 fourth; 5 fifth; far farthest farther furthest further; near nearest nearer; close closest closer;
    cheap cheaper cheapest; dear dearer; high higher highest; low lower lowest; big bigger biggest; run ran;
    easy easier; hard harder; large larger; small smaller; strong stronger; weak weaker; fast faster; leave left
"""
_PLAINER = {form: words[0] for words in map(str.split, _FORMS_OF.split(";")) for form in words[1:]}
# These may stand within a pair of words, as in "knock me out".
_WITHIN = {"me", "him", "her", "it", "them", "us", "you"}
# Whoever asks is one of these.
_ASKERS = frozenset(map(root, ("hero", "player", "character", "villager")))


@cache
def _related() -> dict[str, frozenset[str]]:
    """A pair of words has one key, with a space in it."""
    found: dict[str, frozenset[str]] = {}
    for line in Path(__file__).with_name("related.txt").read_text(encoding="utf-8").splitlines():
        group = frozenset(" ".join(map(_key, each.split("_"))) for each in line.partition("#")[0].split())
        found |= {each: found.get(each, frozenset()) | group for each in group}
    return found


@cache
def _key(word: str) -> str:
    word = _PLAINER.get(word := word.casefold().partition("'")[0], word)
    if word in NUMBER_WORDS and word != "one":
        return str(NUMBER_WORDS[word])
    return root(re.sub(r"(?<=\w{4})(?<!al)(?<!pp)ly$|(?<=al)ly$", "", word))


@cache
def _is_telling(word: str) -> bool:
    word = word.casefold().partition("'")[0]
    return word == "must" or (word not in GRAMMAR and word not in _UNTELLING)


def _is_card(key: str) -> bool:
    return key.startswith('"')


def search_words(text: str) -> set[str]:
    """For a page that searches with no Python: the roots of the telling words, and after "~" of those related."""
    own = {_key(word) for word in words_of(text) if _is_telling(word)}
    return own | {f"~{each}" for key in own for each in _related().get(key, frozenset()) - own if " " not in each}


def form_of(question: str) -> str:
    """What sort of thing is asked for, or "" for a yes or a no."""
    asking = " ".join(each for each in re.split(r"(?<=[.?!])\s+", question) if "?" in each) or question
    return next((form for form, words in _FORMS.items() if re.search(words, asking, re.IGNORECASE)), "")


def _text(entry: Entry, is_answer: bool) -> str:
    return " ".join(
        line.raw().partition(":")[2] for line in entry.lines if line.text.startswith("answer:") == is_answer
    )


class Ranking:
    def __init__(self, compiled: Compiled) -> None:
        kinds = compiled.program.kinds
        # A card's name is one key, however many words it has. So is a word of it that is written with a capital.
        self._cards: dict[tuple[str, ...], str] = {}
        self._parts: dict[str, set[str]] = {}
        self._near: dict[str, dict[str, float]] = {}
        for card in (each for each in kinds.values() if each.is_card):
            for words in map(words_of, (card.name, *card.aliases)):
                self._cards[tuple(map(_key, words))] = card.id
                for word in filter(_is_telling, words):
                    self._parts.setdefault(_key(word), set()).add(card.id)
            names = (word for each in card.ancestors for word in kinds[each].name.split() if each != card.id)
            self._near[card.id] = dict.fromkeys(map(_key, filter(_is_telling, names)), _RELATED)
        self._starts = {keys[0] for keys in self._cards if keys}
        for said, meant in compiled.words.lexicon.synonyms.items():
            self._near.setdefault(_key(said[-1]), {}).update({_key(token.text): 1.0 for token in meant[-1:]})
        self._questions = {entry: {*self._keys(entry.block.name)} for entry in compiled.ruling_entries}
        self._kinds = kinds
        self._worth = {
            entry: dict.fromkeys(self._keys(_text(entry, is_answer=True)), _ANSWER) | dict.fromkeys(question, _QUESTION)
            for entry, question in self._questions.items()
        }
        self._in_full = cache(self._with_lines)
        self._spread = Counter(key for worth in self._worth.values() for key in worth)
        self._weight = cache(self._rarity)

    def _with_lines(self, entry: Entry) -> dict[str, float]:
        cards = (
            line.raw() for key in filter(_is_card, self._questions[entry]) for line in self._kinds[key].block.lines
        )
        return {
            **dict.fromkeys(self._keys(" ".join(cards), with_pairs=False), _PRINTED),
            **dict.fromkeys(self._keys(_text(entry, is_answer=False), with_pairs=False), _LINES),
            **self._worth[entry],
        }

    def _keys(self, text: str, with_pairs: bool = True) -> list[str]:
        words = words_of(text)
        keys = tuple(map(_key, words))
        telling = [*map(_is_telling, words)]
        found, end = [], 0
        for at in (at for at, key in enumerate(keys) if key in self._starts):
            sizes = range(min(5, len(keys) - at), 0, -1) if at >= end else ()
            if size := next((size for size in sizes if keys[at : at + size] in self._cards), 0):
                found.append(self._cards[keys[at : (end := at + size)]])
                telling[at:end] = [size == 1 and telling[at] and not words[at].istitle()] * size
        found += compress(keys, telling)
        if with_pairs:
            closed_up = (key for key, word in zip(keys, words, strict=True) if word not in _WITHIN)
            pairs = {*map(" ".join, pairwise(keys)), *map(" ".join, pairwise(closed_up))}
            found += sorted(pairs & _related().keys() | {each for each in pairs if each.startswith("any ")})
        return found

    def asked_by(self, key: str) -> int:
        """How many rulings have this root, or this card's id, in their question."""
        return sum(key in each for each in self._questions.values())

    def _rarity(self, key: str) -> float:
        rarity = math.log(1 + (len(self._worth) + 5) / (self._spread[key] + 1))
        return rarity * (_NAME if _is_card(key) else 0.7 if key.isdigit() else 1)

    def _alike(self, key: str) -> list[str]:
        """For a word that no ruling has: those within it, as "heal" is in "overheal", or one that is spelt like it."""
        if key in self._spread or key in _related() or len(key) < _SHORTEST_PART + 1 or not key.isalpha():
            return []
        within = [
            each
            for each in self._spread
            if len(each) >= _SHORTEST_PART and (key.startswith(each) or key.endswith(each))
        ]
        return within or difflib.get_close_matches(key, [each for each in self._spread if each[0] == key[0]], 1, 0.85)

    def scores(self, question: str) -> dict[Entry, float]:
        """From 0 to about 1, best first. Those that share nothing with it are left out."""
        asked = {}
        for key in self._keys(question):
            related = dict.fromkeys((*_related().get(key, ()), *self._parts.get(key, ()), *self._alike(key)), _RELATED)
            asked[key] = related | self._near.get(key, {}) | {key: 1.0}
        form, size = form_of(question), sum(map(self._weight, asked)) or 1
        rough = {entry: self._score(asked, entry, worth) for entry, worth in self._worth.items()}
        near = sorted((entry for entry in rough if rough[entry]), key=lambda entry: -rough[entry])
        # To read every ruling's example takes longer than to answer, so that is done only if few come near.
        rough |= {it: self._score(asked, it, self._in_full(it)) for it in (near[:_FEW] if near[_FEW:] else rough)}
        found = {
            entry: score * (1 - _OTHER_FORM * (form_of(entry.block.name) != form)) / size
            for entry, score in rough.items()
            if score
        }
        return {entry: found[entry] for entry in sorted(found, key=lambda entry: -found[entry])}

    def _score(self, asked: dict[str, dict[str, float]], entry: Entry, worth: dict[str, float]) -> float:
        """Each of the asker's words is credited for one of the ruling's, the best first, and none of those twice."""
        weight = self._weight
        pairs = [
            (share * worth[way] * min(weight(way), weight(key)), key, way)
            for key, ways in asked.items()
            for way, share in ways.items()
            if way in worth
        ]
        if not pairs:
            return 0
        credit: dict[str, float] = {}
        used = set()
        for gain, key, way in sorted(pairs, reverse=True):
            if key not in used and way not in credit:
                credit[way] = gain
                used.add(key)
        # An asker need not say who asks, nor give the ruling's own example.
        example = _EXAMPLE.search(entry.block.name)
        question = self._questions[entry] - _ASKERS - {*(self._keys(example[0]) if example else ())}
        shares = {way: asked[key][way] for _, key, way in sorted(pairs) if way in question}
        shares |= {word: share for way, share in shares.items() for word in way.split() if word in question}
        covered = sum(weight(way) * share for way, share in shares.items()) / (sum(map(weight, question)) or 1)
        strangers = sum(_is_card(key) and key not in worth for key in asked)
        strangers += any(map(_is_card, question)) and not any(map(_is_card, shares))
        return sum(credit.values()) * (1 - _UNASKED + _UNASKED * covered) * _OTHER_CARD**strangers
