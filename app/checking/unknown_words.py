"""The words that keep a game's cards from being understood, ranked by how many cards each blocks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...compiler.declare.tables import is_from_number
from ...compiler.elaborate.failures import unknown_label
from ...compiler.english.fragments import fragments
from ...compiler.english.vocabulary import Vocabulary
from ...compiler.model.program import Block
from ...dsl.parser import parse_inside
from ...dsl.syntax import Line, Tokens, spell
from ...dsl.words import number_value
from ..output.results import UnknownWord


class Sighting(NamedTuple):
    """An unknown word in a card's sentence."""

    card: Block
    sentence: Tokens
    at: int


def _sentences(line: Line) -> Iterator[Tokens]:
    for sentence in () if is_from_number(line) else line.sentences:
        yield sentence
        is_gap = any(token.text.lower() == "gap" for token in sentence)
        quoted = (token for token in sentence if token.sort == "string" and " " in token.text and not is_gap)
        yield from (inner for token in quoted for inner in parse_inside(token).sentences)


def sightings(words: Vocabulary) -> list[list[Sighting]]:
    """For each word, most cards first. A word that is only known as part of some name is unknown elsewhere."""
    cards = [block for block in words.program.blocks if block.sort == "card" and not block.understood]
    known: set[object] = {"a", "'s", ".", ":", ",", "(", ")", *words.separators}
    known.update(element for phrase in words.grammar.phrases for element in phrase.elements if cards)
    labels = {phrase.elements for phrase in words.grammar.phrases if phrase.category == "label"}
    faulty = {
        rule for each in words.program.diagnostics if each.code in ("unknown-word", "no-phrase") for rule in each.rules
    }
    found: dict[str, list[Sighting]] = {}
    for card in (card for card in cards if card.title in faulty):
        coined: set[str] = set()
        for written in (each for top in card.lines for line in top.walk() for each in _sentences(line)):
            sentence = words.lexicon.expand(written)
            keys = words.lexicon.keys(sentence)
            if keys[:2] in (("copy", ":"), ("also", ":"), ("alias", ":")):
                continue
            coined.update(keys[1 : keys.index("be")] if keys[:1] == ("let",) and "be" in keys else ())
            coined.update(keys[at + 1] for at, key in enumerate(keys[:-1]) if key == "where")
            parts, label = fragments(keys, words.grammar), unknown_label(sentence)
            is_field = keys[: len(label)] in words.units or keys[: len(label)] in labels
            if label and not is_field and known.issuperset(keys[: len(label)]):
                # Each of its words is known, so it counts as one word.
                whole = label[0]._replace(text=spell(label))
                found.setdefault(whole.text.lower(), []).append(Sighting(card, (whole, *sentence[len(label) :]), 0))
            for at, (token, key) in enumerate(zip(sentence, keys, strict=True)):
                is_word = token.sort in ("word", "symbol", "braces", "brackets") and number_value(token) is None
                if is_word and (key not in known or at in parts) and key not in coined:
                    found.setdefault(key, []).append(Sighting(card, sentence, at))
    return sorted(found.values(), key=lambda seen: -len({each.card for each in seen}))


def unknown_words(words: Vocabulary) -> tuple[UnknownWord, ...]:
    ranked = []
    for seen in sightings(words):
        cards = tuple(card.name for card in dict.fromkeys(each.card for each in seen))
        ranked.append(UnknownWord(seen[0].sentence[seen[0].at].text, len(cards), cards))
    return tuple(ranked)
