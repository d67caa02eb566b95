"""Tell whether two questions with much the same words ask different things."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from .terms import Reader, Term

_OPPOSITES = """
    before/after first/last start/end most/least most/fewest highest/lowest more/less more/fewer above/below over/under
    top/bottom left/right up/down increase/reduce gain/lose win/lose enter/leave same/different self/other limit/minimum
    deal/take give/take add/remove once/twice whole/part next/previous
"""


@dataclass(frozen=True)
class Wording:
    """A ruling's terms: its question's, and those of each of its other lines. `known` has the keys of them all."""

    question: Sequence[Term]
    lines: Sequence[Sequence[Term]]
    known: frozenset[str]


def _keys(terms: Sequence[Term]) -> set[str]:
    return {term.key for term in terms}


def _bound(terms: Sequence[Term], sort: str) -> list[tuple[Term, Term | None]]:
    """Each number or negation, with the term that follows it."""
    return [(term, after) for term, after in pairwise([*terms, None]) if term and term.sort == sort]


def _missing(asked: Sequence[Term], ruling: Wording) -> Iterator[str]:
    for term in asked:
        if term.key not in ruling.known and term.sort in ("name", "game"):
            yield f"It says nothing of '{term.text}'."


def _replaced(asked: Sequence[Term], ruling: Wording) -> Iterator[str]:
    mine = [term for term in asked if term.family and term.key not in _keys(ruling.question)]
    for other in ruling.question:
        if other.key not in _keys(asked):
            for term in mine:
                if term.family == other.family:
                    yield f"It asks about '{other.text}', not '{term.text}'."
            if other.sort == "name":
                yield f"It asks about '{other.text}' in particular."


def _numbers(asked: Sequence[Term], ruling: Wording) -> Iterator[str]:
    stated = _bound(ruling.question, "number")
    anywhere = [*stated, *(pair for line in ruling.lines for pair in _bound(line, "number"))]
    for number, noun in _bound(asked, "number"):
        counted = noun.key if noun and noun.family else None
        rivals = [each for each, after in stated if counted and after and after.key == counted]
        rivals = rivals or [each for each, after in anywhere if counted and after and after.key == counted]
        rivals = rivals or [each for each, _ in stated]
        if number.key not in _keys(rivals):
            what = f"{number.text} {noun.text}" if noun and counted else number.text
            yield f"It is not about '{what}'."


def _negations(asked: Sequence[Term], ruling: Wording) -> Iterator[str]:
    def negated(terms: Sequence[Term]) -> list[Term]:
        return [term for term in terms if term.sort == "not" or term.key == "0"]

    mine, theirs = negated(asked), negated(ruling.question)
    if mine and not theirs:
        yield f"Your question has '{mine[0].text}', and this one does not."
    elif theirs and not mine:
        yield f"It has '{theirs[0].text}', and your question does not."


def _opposites(asked: Sequence[Term], ruling: Wording, reader: Reader) -> Iterator[str]:
    mine = {term.key: term for term in asked if term.key not in _keys(ruling.question)}
    theirs = {term.key: term for term in ruling.question if term.key not in _keys(asked)}
    for pair in _OPPOSITES.split():
        keys = [reader.key(word) for word in pair.split("/")]
        for one, other in (keys, keys[::-1]):
            if one in mine and other in theirs:
                yield f"It has '{theirs[other].text}' where your question has '{mine[one].text}'."


def _clauses(terms: Sequence[Term]) -> dict[tuple[str, str, str], tuple[Term, Term]]:
    """Each term that stands between two of one family, with the doer first."""
    found = {}
    for first, middle, last in zip(terms, terms[1:], terms[2:], strict=False):
        if first.family and first.family == last.family and first.key != last.key:
            doer, other = (last, first) if last.after_by else (first, last)
            found[doer.key, middle.key, other.key] = doer, other
    return found


def _reversed(asked: Sequence[Term], ruling: Wording) -> Iterator[str]:
    theirs = _clauses(ruling.question)
    for keys, (doer, other) in _clauses(asked).items():
        if keys[::-1] in theirs and keys not in theirs:
            yield f"It has '{doer.text}' and '{other.text}' the other way round."


def difference(asked: Sequence[Term], ruling: Wording, reader: Reader) -> str:
    """The most telling way in which a ruling's question is another one, or nothing."""
    found = (
        *_replaced(asked, ruling),
        *_missing(asked, ruling),
        *_numbers(asked, ruling),
        *_negations(asked, ruling),
        *_opposites(asked, ruling, reader),
        *_reversed(asked, ruling),
    )
    return found[0] if found else ""
