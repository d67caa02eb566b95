"""Tell whether two questions with much the same words ask different things."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from .terms import Reader, Term

_OPPOSITES = """
    before/after first/last start/end most/least most/fewest highest/lowest more/less more/fewer above/below over/under
    top/bottom left/right increase/reduce gain/lose win/lose enter/leave same/different self/other all/1
    deal/take add/remove whole/part all/part
"""
# Each of these changes a question just by being in it.
_POINTED = "minimum below above empty next previous stack only"
_DIRECTIONS = ({"from", "to"}, {"by", "on"}, {"by", "to"}, {"by", "against"})
# The families whose words set a condition. People leave out the others, which the rest of a question implies.
_CONDITIONS = ("name", "attribute", "label", "tag")


@dataclass(frozen=True)
class Wording:
    """A ruling's terms: its question's, and those of each of its other lines. `known` has the keys of them all."""

    question: Sequence[Term]
    lines: Sequence[Sequence[Term]]
    known: frozenset[str]


def _keys(terms: Sequence[Term]) -> set[str]:
    return {term.key for term in terms}


def _bound(terms: Sequence[Term], sort: str) -> list[tuple[Term, Term | None]]:
    """Each number or negation, with the term that it bears on, if any."""
    pairs = ((term, after) for term, after in pairwise([*terms, None]) if term and term.sort == sort)
    return [(term, None if sort == "number" and after and set(after.link) - {"of"} else after) for term, after in pairs]


def narrowed(question: Sequence[Term], asked: Sequence[Term]) -> list[Term]:
    """A question about "A, B or C" is also one about B, and one about attacks "such as A" is one about attacks."""
    runs: list[list[Term]] = []
    for term in question:
        if runs and term.sort == runs[-1][-1].sort == "name" and set(term.link) <= {"or", "and", "the", "a"}:
            runs[-1].append(term)
        else:
            runs.append([term])
    kept: list[Term] = []
    for run in runs:
        named = [term for term in run if term.key in _keys(asked)]
        are_examples = run[0].sort == "name" and {"such", "like"} & set(run[0].link)
        kept += named if are_examples or (named and "or" in run[-1].link) else run
    return kept


def _apart(asked: Sequence[Term], ruling: Wording) -> tuple[list[Term], list[Term]]:
    """The terms that only the asker's question has, and those that only the ruling's has."""
    shared = _keys(asked) & _keys(ruling.question)
    return [term for term in asked if term.key not in shared], [
        term for term in ruling.question if term.key not in shared
    ]


def _place(term: Term, terms: Sequence[Term]) -> tuple[str, str]:
    keys, at = ["", *(each.key for each in terms), ""], terms.index(term)
    return keys[at], keys[at + 2]


def _replaced(asked: Sequence[Term], ruling: Wording, reader: Reader) -> Iterator[str]:
    for term, other in product(*_apart(asked, ruling)):
        # A word that the game never uses is probably a synonym, unless it displaces one of the game's nouns.
        could_differ = other.family not in ("", "verb") or {term.key, other.key} <= reader.spoken
        is_foreign = term.key not in ruling.known and term.sort == "word" and could_differ
        if (term.family and term.family == other.family) or (
            is_foreign and _place(term, asked) == _place(other, ruling.question)
        ):
            yield f"It asks about '{other.text}', not '{term.text}'."


def _unshared(asked: Sequence[Term], ruling: Wording, reader: Reader) -> Iterator[str]:
    mine, theirs = _apart(asked, ruling)
    pointed = set(map(reader.key, _POINTED.split()))
    for term in mine:
        if term.key in pointed or (term.family and term.key not in ruling.known):
            yield f"It does not ask about '{term.text}'."
    for term in theirs:
        if term.key in (*pointed, "already") or term.family in _CONDITIONS:
            yield f"It asks about '{term.text}' in particular."


def _directions(asked: Sequence[Term], ruling: Wording) -> Iterator[str]:
    def links(key: str, terms: Sequence[Term]) -> set[str]:
        return {word for term in terms if term.key == key for word in term.link}

    for term in asked:
        mine, theirs = links(term.key, asked), links(term.key, ruling.question)
        for pair in _DIRECTIONS:
            if term.family and len(pair & mine) == 1 and pair & theirs == pair - mine:
                yield f"It has '{min(pair & theirs)}' before '{term.text}', and your question has '{min(pair & mine)}'."


def _numbers(asked: Sequence[Term], ruling: Wording) -> Iterator[str]:
    stated = _bound(ruling.question, "number")
    in_lines = [pair for line in ruling.lines for pair in _bound(line, "number")]
    # Someone who gives all the numbers of a ruling's question may go on to give those of its situation.
    in_full = stated and all(each.key in _keys(asked) for each, _ in stated)
    for number, noun in _bound(asked, "number"):
        counted = noun.key if noun else None
        same = [[each for each, after in pairs if after and after.key == counted] for pairs in (stated, in_lines)]
        rivals = same[0] or same[1] or [each for each, _ in (*stated, *(in_lines if in_full else ()))]
        # "0" may be put as "no", and "1" as "a".
        may_be_unsaid = (number.key == "0" and not same[0]) or (number.key == "1" and not any(same))
        if number.key not in _keys(rivals) and not may_be_unsaid:
            what = f"{number.text} {noun.text if noun else ''}"
            yield f"It is not about '{what.rstrip()}'."


def _negations(asked: Sequence[Term], ruling: Wording) -> Iterator[str]:
    mine, theirs = ([term for term in each if term.key in ("not", "0")] for each in (asked, ruling.question))
    if len(mine) > len(theirs):
        yield f"Your question has '{mine[-1].text}' where this one does not."
    elif len(theirs) > len(mine):
        yield f"It has '{theirs[-1].text}' where your question does not."
    shared = _keys(asked) & _keys(ruling.question)
    nouns = ([term for term in each if term.family != "verb"] for each in (asked, ruling.question))
    mine, theirs = ([after for _, after in _bound(each, "not") if after] for each in nouns)
    if mine and theirs and _keys([*mine, *theirs]) <= shared and _keys(mine) != _keys(theirs):
        yield f"It denies '{theirs[0].text}', and your question denies '{mine[0].text}'."


def _opposites(asked: Sequence[Term], ruling: Wording, reader: Reader) -> Iterator[str]:
    mine, theirs = ({term.key: term for term in terms} for terms in _apart(asked, ruling))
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
            doer, other = (last, first) if "by" in last.link else (first, last)
            found[doer.key, middle.key, other.key] = doer, other
    return found


def _reversed(asked: Sequence[Term], ruling: Wording) -> Iterator[str]:
    theirs = _clauses(ruling.question)
    for keys, (doer, other) in _clauses(asked).items():
        if keys[::-1] in theirs and keys not in theirs:
            yield f"It has '{doer.text}' and '{other.text}' the other way round."


def _reordered(asked: Sequence[Term], ruling: Wording) -> Iterator[str]:
    def halves(terms: Sequence[Term]) -> tuple[set[str], set[str]]:
        at = next((at for at, term in enumerate(terms) if "then" in term.link), 0)
        return _keys(terms[:at]) - _keys(terms[at:]), _keys(terms[at:]) - _keys(terms[:at])

    (my_first, my_second), (first, second) = halves(asked), halves(ruling.question)
    if my_first & second and my_second & first:
        yield "It has things happen in another order."


def difference(asked: Sequence[Term], ruling: Wording, reader: Reader) -> str:
    """The most telling way in which a ruling's question is another one, or nothing."""
    found = (
        *_replaced(asked, ruling, reader),
        *_numbers(asked, ruling),
        *_negations(asked, ruling),
        *_opposites(asked, ruling, reader),
        *_reversed(asked, ruling),
        *_reordered(asked, ruling),
        *_directions(asked, ruling),
        *_unshared(asked, ruling, reader),
    )
    return found[0] if found else ""
