"""Prices that are written in symbols, such as "{2}{R}{R}" or "2RR"."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from ...dsl.words import ANY_AMOUNT
from ..english.vocabulary import Vocabulary

_SYMBOL = re.compile(r"\{[^{}]*\}|\[[^\[\]]*\]|\d+|\S")


class Price(NamedTuple):
    """Its `total`, how much of that must be paid in each counter, and how often X is added."""

    total: int
    parts: dict[str, int]
    xs: int


def part_of(number: str, counter: str) -> str:
    """The name of the number that says how much of a price is in one counter, or with "X", how many Xs it has."""
    return f"#{number} in {counter}"


def price_in(text: str, words: Vocabulary) -> Price | None:
    """None unless every symbol is a number, an X, or one that the game says is so much of a counter."""
    synonyms, parts, plain, xs = words.lexicon.synonyms, Counter[str](), 0, 0
    generic = words.lexicon.keys(synonyms.get(ANY_AMOUNT, ())[1:])
    for symbol in _SYMBOL.findall(text.casefold()) if generic and not text.isdecimal() else ():
        inside = symbol.strip("{}")
        meant = synonyms.get((f"{{{inside}}}",)) or synonyms.get((symbol,), ())
        unit = words.units.get(words.lexicon.keys(meant[1:])) if meant and meant[0].text.isdecimal() else None
        if inside.isdecimal() or inside == "x":
            plain, xs = plain + (int(inside) if inside != "x" else 0), xs + (inside == "x")
        elif unit and unit.attribute:
            parts[unit.attribute.name] += int(meant[0].text)
        else:
            return None
    return Price(plain + parts.total(), dict(parts), xs) if parts or xs or text.startswith("{") else None
