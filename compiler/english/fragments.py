"""Words that a game knows only as part of a longer name, as "gold" is known in "gold cost"."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from .phrases import Grammar, Phrase

_NAMING = ("noun", "unit", "zone", "link", "period", "keyword", "label")


def _is_long_name(phrase: Phrase) -> bool:
    is_words = all(isinstance(element, str) for element in phrase.elements)
    return phrase.own and phrase.category in _NAMING and len(phrase.elements) > 1 and is_words


@lru_cache(maxsize=4)
def _names_by_word(grammar: Grammar, size: int) -> dict[object, list[Phrase]]:
    """`size` tells a grammar from what it was before it grew."""
    free = {element for phrase in grammar.phrases if not _is_long_name(phrase) for element in phrase.elements}
    names: dict[object, list[Phrase]] = {}
    for phrase in filter(_is_long_name, grammar.phrases):
        for element in {*phrase.elements} - free:
            names.setdefault(element, []).append(phrase)
    return names


def fragments(keys: Sequence[str], grammar: Grammar) -> dict[int, str]:
    """Where such a word stands without the rest of its name, and that name."""
    names, found = _names_by_word(grammar, len(grammar.phrases)), {}
    for at, key in enumerate(keys):
        wholes = {each.elements for each in names.get(key, ())}
        spans = (
            tuple(keys[start : start + size])
            for size in {*map(len, wholes)}
            for start in range(max(0, at - size + 1), at + 1)
        )
        if wholes and wholes.isdisjoint(spans):
            found[at] = names[key][0].shown
    return found
