"""A declaration to start from for each unknown word, chosen by where the word stands in the cards' sentences."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ...compiler.english.vocabulary import Vocabulary
from ...dsl.syntax import spell
from ...dsl.words import drop_s, number_value
from ..checking.unknown_words import Sighting, sightings
from ..output.wording import count
from .manifest import comment

_MOST = 25
_TO_DO = 'gap: "say what this does"'
_ARTICLES = (
    "a",
    "an",
    "the",
    "each",
    "all",
    "another",
    "target",
    "this",
    "that",
    "random",
    "other",
    "friendly",
    "enemy",
)
_PLACES = ("in", "into", "from", "to", "on", "onto", "of")


def _declaration(seen: Sighting) -> tuple[str, ...]:
    sentence, at = seen.sentence, seen.at
    words = [token.text.lower() for token in sentence]
    token, word = sentence[at], drop_s(words[at])
    before, after = words[at - 1] if at else "", "".join(words[at + 1 : at + 2])
    is_counted = bool(at) and before != "one" and number_value(sentence[at - 1]) is not None
    counts = bool(after) and number_value(sentence[at + 1]) is not None
    if token.sort != "word":
        is_mark = token.text.isascii() and token.sort == "symbol"
        return (
            () if is_mark else ("words:", f"    {token.text} means token", "extend kind player:", "    counter token")
        )
    if ":" in words[at + 1 : 4] and all(each.sort == "word" for each in sentence[: words.index(":")]):
        label = spell(sentence[: words.index(":")])
        return f"label {label}:", "    When this enters your play area, ..."
    if before in ("", ",") and token.text[0].isupper() and "".join(words[at + 1 + counts :][:1]) in ("", ","):
        return f"keyword {token.text}{' {N: number}' * counts}:", f"    {_TO_DO}"
    if is_counted and after not in ("damage", "card", "cards"):
        return "extend kind player:", f"    counter {word}"
    if before in ("", ",", ":", "may", "then", "and", "you") and (counts or after in _ARTICLES):
        return f"to {{player}} {word}s {'{N: number}' if counts else '{card}'}:", f"    {_TO_DO}"
    if before in ("your", "their", "the") and words[at - 2] in _PLACES and at > 1:
        return "extend kind player:", f"    zone {word}, of cards"
    if before in ("is", "are", "becomes", "become") or word.endswith(("ed", "en")):
        return "extend kind card:", f"    status {words[at]}"
    if before in (*_ARTICLES, "your") or (not at and word != words[at] and after in ("cost", "have", "get", "can")):
        return (f"kind {word} is a card",)
    return ()


def suggestions(words: Vocabulary, slips: dict[str, str]) -> Iterator[str]:
    """`slips` are the usual spellings of words that seem to be misspelt."""
    found = sightings(words)
    if found:
        yield comment("These words keep cards from being understood, the worst first. Each has a guess at what it is:")
        yield comment("take the '#' from the lines that you want, and say what the word does.")
    offered: set[tuple[str, ...]] = set()
    for seen in found[:_MOST]:
        word, cards = seen[0].sentence[seen[0].at].text, len({each.card for each in seen})
        guesses = Counter(filter(None, map(_declaration, seen[:50]))).most_common(1)
        guess = ("words:", f"    {word} means {slips[word]}") if word in slips else guesses[0][0] if guesses else ()
        yield ""
        yield (
            "#"
            + comment(
                f"'{word}' blocks {count(cards, 'card')}, such as {seen[0].card.name}: {spell(seen[0].sentence)}"
            )[:120]
        )
        if not guess:
            yield "#" + comment("Reword the cards, or declare a phrase with it by 'to', 'event' or 'define'.")
        yield from (f"#{comment(line)[2:]}" for line in guess if guess not in offered)
        offered.add(guess)
