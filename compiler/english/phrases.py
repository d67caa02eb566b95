"""Phrases with typed slots, and the trie that holds them. The prelude and a game's own words share this form."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from ...dsl.words import NUMBER_WORDS, Lexicon, ing_forms, stem


class Hole(NamedTuple):
    role: str
    category: str


Element = str | Hole
REWORDED = "reworded"
_VARIANTS = (
    "variants.rules",
    "mechanisms.rules",
    "rewordings.rules",
    "shorthand.rules",
    "times.rules",
    "counters.rules",
    "luck.rules",
)

# Words that end the noun after a number slot, and that may be left out together with the slot after them.
PREPOSITIONS = frozenset(
    stem(word)
    for word in [
        "to",
        "from",
        "in",
        "into",
        "on",
        "onto",
        "at",
        "with",
        "for",
        "by",
        "of",
        "toward",
        "against",
        "among",
        "over",
        "under",
        "through",
        "as",
        "per",
        "off",
    ]
)


@dataclass(eq=False)
class Phrase:
    """`builder` names the function that gives it meaning, and `arg` is passed on to it.

    `gap` is a role that this form leaves for the sentence around it to fill, as in "cards [played] this turn".
    A `variant` is tried only for a sentence that has no meaning without one.
    """

    category: str
    elements: tuple[Element, ...]
    builder: str
    arg: Any = None
    shown: str = ""
    own: bool = False
    gap: str = ""
    variant: bool = False

    @cached_property
    def roles(self) -> tuple[str, ...]:
        return tuple(element.role for element in self.elements if isinstance(element, Hole))

    @cached_property
    def needs(self) -> frozenset[str]:
        """The words that a rewording puts in, after the first, which may only say where it holds."""
        words = self.arg.split()[1:] if self.builder == REWORDED else ()
        return frozenset(str(_element(word)).lstrip("#") for word in words if word.isalpha())


@dataclass
class Trie:
    """A node that is `shared` with other grammars is copied before it is changed."""

    words: dict[str, Trie] = field(default_factory=dict)
    holes: dict[str, Trie] = field(default_factory=dict)
    phrases: list[Phrase] = field(default_factory=list)
    shared: bool = False

    def copy(self) -> Trie:
        for child in (*self.words.values(), *self.holes.values()):
            child.shared = True
        return Trie(dict(self.words), dict(self.holes), [*self.phrases])


class Grammar:
    def __init__(self) -> None:
        self.root = Trie()
        self.phrases: list[Phrase] = []
        # Each key that some phrase uses, with a spelling of it.
        self.spellings: dict[str, str] = {}
        self.variant_words: set[str] = set()
        # For hints: the verb phrases by their first word, and the spellings near each unknown word.
        self.verbs: dict[Element, list[Phrase]] = {}
        self.near: dict[str, list[str]] = {}

    def copy(self) -> Grammar:
        twin = Grammar()
        twin.root, twin.phrases, twin.spellings = self.root.copy(), [*self.phrases], dict(self.spellings)
        twin.verbs = {word: [*phrases] for word, phrases in self.verbs.items()}
        twin.variant_words = set(self.variant_words)
        return twin

    def can_use(self, phrase: Phrase) -> bool:
        """A rewording is no use to a game that lacks one of its words."""
        return all(word in self.spellings or word in self.variant_words for word in phrase.needs)

    def add(self, phrase: Phrase) -> None:
        node = self.root
        for element in phrase.elements:
            edges, key = (node.holes, element.category) if isinstance(element, Hole) else (node.words, element)
            if key not in edges:
                edges[key] = Trie()
            elif edges[key].shared:
                edges[key] = edges[key].copy()
            node = edges[key]
        node.phrases.append(phrase)
        self.phrases.append(phrase)
        if phrase.category == "vp" and not phrase.variant:
            self.verbs.setdefault(phrase.elements[0], []).append(phrase)
        if phrase.variant:
            self.variant_words.update(element for element in phrase.elements if isinstance(element, str))
            return
        for word in phrase.shown.split():
            self.spellings.setdefault(stem(word), word)
        for element in phrase.elements:
            if isinstance(element, str):
                self.spellings.setdefault(element, element)

    def add_deed(self, phrase: Phrase, verb: str, lexicon: Lexicon, at: int = 0) -> None:
        """Add something that text can watch for, in each tense of its verb, whole and with each slot left as a gap."""
        pasts, participles = lexicon.past_forms(verb)
        manner, rest = phrase.elements[:at], phrase.elements[at + 1 :]
        meaning = (phrase.builder, phrase.arg, phrase.shown, phrase.own)
        forms = [("deed", (phrase.elements[at],)), ("did", pasts), ("done", participles)]
        for category, verbs in forms:
            variants = [(category, rest, ""), *((f"{category}-gap", *gap) for gap in _gaps(rest))]
            for (name, elements, gap), spelling in product(variants, verbs):
                key = spelling if category == "deed" else stem(str(spelling))
                self.add(Phrase(name, (*manner, key, *elements), *meaning, gap, phrase.variant))
        for spelling in ing_forms(verb):
            self.add(Phrase("doing", (*manner, spelling, *rest), *meaning, variant=True))


def _gaps(elements: tuple[Element, ...]) -> Iterator[tuple[tuple[Element, ...], str]]:
    for index, element in enumerate(elements):
        if isinstance(element, Hole) and element.category in ("things", "quantity", "amount"):
            yield elements[:index] + elements[index + 1 :], element.role
            if index and elements[index - 1] == "to":
                yield elements[: index - 1] + elements[index + 1 :], element.role


def _spellings(pieces: Iterator[str]) -> Iterable[tuple[str, ...]]:
    """Expand `a|b` and `[optional words]`, up to the bracket that closes this level."""
    choices: list[list[tuple[str, ...]]] = []
    for piece in pieces:
        if piece == "]":
            break
        if piece == "[":
            choices.append([(), *_spellings(pieces)])
        else:
            choices.append([tuple(option.split("_")) for option in piece.split("|")])
    return (sum(choice, ()) for choice in product(*choices))


def _element(piece: str) -> Element:
    if piece.startswith("{"):
        role, _, category = piece.strip("{}").partition(":")
        return Hole(role, category or role)
    # The prelude tells "a" from "one", because it reads "one" as a number.
    if piece != "one" and piece in NUMBER_WORDS:
        return str(NUMBER_WORDS[piece])
    return piece if piece == "'s" else f"#{piece}" if piece in ("a", "one") else stem(piece)


@cache
def prelude(file: str = "prelude.rules") -> tuple[Phrase, ...]:
    phrases: list[Phrase] = []
    category = ""
    for line in Path(__file__).with_name(file).read_text(encoding="utf-8").splitlines():
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if not line.startswith(" "):
            category = line.rstrip(":")
            continue
        pattern, _, meaning = line.strip().replace(" => ", f" -> {REWORDED} ").partition(" -> ")
        builder, _, arg = meaning.partition(" ")
        for pieces in _spellings(iter(re.findall(r"[\[\]]|[^\s\[\]]+", pattern))):
            elements, shown = tuple(map(_element, pieces)), " ".join(pieces)
            phrases.append(Phrase(category, elements, builder or "same", arg, shown, variant=file in _VARIANTS))
    return tuple(phrases)


def add_phrases(grammar: Grammar, file: str, lexicon: Lexicon) -> None:
    for phrase in prelude(file):
        if phrase.category == "deed" and isinstance(phrase.elements[0], str):
            grammar.add_deed(phrase, phrase.shown.split()[0], lexicon)
        else:
            grammar.add(phrase)


def core_english(lexicon: Lexicon) -> Grammar:
    """A grammar for a game to add to."""
    return _core_english(tuple(lexicon.pasts.items())).copy()


@lru_cache(maxsize=4)
def _core_english(pasts: tuple[tuple[str, tuple[str, ...]], ...]) -> Grammar:
    grammar = Grammar()
    for file in ("prelude.rules", "cards.rules", "secrets.rules", "explicit.rules", "policies.rules", *_VARIANTS):
        add_phrases(grammar, file, Lexicon(pasts=dict(pasts)))
    return grammar
