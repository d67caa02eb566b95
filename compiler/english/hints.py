"""The known word that a misspelt one was likeliest meant for."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from ...dsl.words import add_s, drop_s, ends_in_s

if TYPE_CHECKING:
    from spellchecker import SpellChecker


def closest(word: str, known: Iterable[str]) -> list[str]:
    """Known words near this one, best first. Two letters swapped is the likeliest slip, and a plural is no slip."""
    spelt = {
        form.casefold(): form for name in known for form in (name, add_s(name) if ends_in_s(word) else drop_s(name))
    }
    word = word.casefold()
    swaps = (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1))
    close = [*(each for each in swaps if each in spelt), *difflib.get_close_matches(word, spelt, 4, cutoff=0.72)]
    return [spelt[each] for each in dict.fromkeys(close)]


def nearest(word: str, known: Iterable[str]) -> str | None:
    return next(iter(closest(word, known)), None)


def did_you_mean(word: str, known: Iterable[str], otherwise: str) -> str:
    close = nearest(word, known)
    return f"Did you mean '{close}'?" if close else otherwise


@cache
def _english() -> SpellChecker:
    from spellchecker import SpellChecker  # Slow to load, and most games have no word that needs it.

    return SpellChecker()


def commonness(word: str) -> int:
    """How often it is met in English. It is 0 for what is no word."""
    word = word.lower().removesuffix("'s")
    return int(_english()[word] or (ends_in_s(word) and _english()[word[:-1]]))
