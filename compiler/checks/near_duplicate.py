"""One term that is spelt two ways. It reads the cards' words, so it also works on text that does not compile.

Two spellings are one term if they differ in spaces, hyphens or brackets, as British and American do, or by one slip
that does not make another English word.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, combinations, count, pairwise
from typing import NamedTuple

from ...dsl.diagnostics import Diagnostic, Span
from ...dsl.tables.model import Table
from ...dsl.words import stem
from ..declare.tables import is_from_number
from ..english.hints import commonness
from ..english.phrases import prelude
from ..english.vocabulary import Vocabulary

CODE = "near-duplicate"
_WORD = re.compile(r"[^\W\d_]+(?:[-'][^\W\d_]+)*")
_ICON = re.compile(r"\[\w+\]|\{\w+\}|<\w+>")
_BRITISH = {
    r"(arm|col|hon|val|fav|vig|flav|lab|neighb|harb|behavi|rum|vap|hum|splend|ferv|ranc|savi)our": r"\1or",
    r"(?<=\w{4})([iy])s(e|ed|er|ing|ation)?$": r"\1z\2",
    r"(?<=\w{4})([iy])ze$": r"\1z",
    r"(defen|offen|licen)[cs]e?": r"\1s",
    r"(cent|met|spect|sab|scept|lust|theat|fib)re$": r"\1er",
    r"(cancel|travel|level|label|duel|channel|fuel|jewel|model)l": r"\1",
    r"^grey": "gray",
    r"^artefact": "artifact",
    r"^judgement": "judgment",
}
# Pairs of words that are also one word with another meaning.
_APART = {
    "into",
    "onto",
    "maybe",
    "away",
    "another",
    "anyone",
    "anya",
    "everyone",
    "cannot",
    "within",
    "setup",
    "anytime",
}
_APART |= {"anyway", "everyday", "instead", "apart", "alone", "ahead", "itself", "nobody", "backup", "inplay", "upon"}
_SMALL = {"a", "the", "be", "in", "on", "to", "for", "at", "of", "as", "it", "or", "and", "no", "up", "all", "you"}
_ENDINGS = ("d", "r", "n", "y", "s", "e", "t")
_LONGEST = 30


class _Use(NamedTuple):
    """Characters `start` to `end` of a line that is at `place`."""

    line: str
    place: Span
    owner: str
    start: int = 0
    end: int | None = None
    follows_number: bool = False

    @property
    def text(self) -> str:
        return self.line[self.start : self.end]

    @property
    def span(self) -> Span:
        file, line, column, end = self.place
        return Span(file, line, column + self.start, end if self.end is None else min(column + self.end, end))


@dataclass
class _Term:
    """`is_name` if it is only found in the names of cards, which are often made up."""

    first: _Use
    # For each line that has it: where that line comes among all, and on whose card, each time that it is printed.
    printings: list[list[tuple[int, str]]]
    is_name: bool = True

    @property
    def times(self) -> int:
        return sum(map(len, self.printings))

    @property
    def owners(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(owner for _, owner in sorted(chain(*self.printings))))


def near_duplicates(words: Vocabulary, tables: Sequence[Table]) -> Iterator[Diagnostic]:
    terms, names = _terms(words, tables)
    ranked = sorted(terms, key=lambda key: (-terms[key].times, not terms[key].is_name, terms[key].first.span))
    rank = {key: at for at, key in enumerate(ranked)}
    seen: set[str] = set()
    for pair in (*_respaced(terms), *_regional(terms)):
        usual, odd = sorted(pair, key=rank.__getitem__)
        yield from _finding(terms[odd], terms[usual], words) if odd not in seen else ()
        seen.add(odd)
    for usual, odd in sorted(_slips(terms), key=lambda pair: rank[pair[0]]):
        yield from _finding(terms[odd], terms[usual], words) if odd not in seen else ()
        seen.add(odd)
    for first, second in (pair for same in names.values() for pair in pairwise(same)):
        if _key(first.text) not in seen and _key(second.text) not in seen:
            yield from _finding(_Term(second, [[(0, second.owner)]]), _Term(first, [[(0, first.owner)]]), words)


def _key(text: str) -> str:
    return re.sub(r"[^\W\d_]+$", lambda last: stem(last[0]), text.casefold().removesuffix("'s"))


def _terms(words: Vocabulary, tables: Sequence[Table]) -> tuple[dict[str, _Term], dict[str, list[_Use]]]:
    """Each word, icon and pair of words; and the names of cards, by their letters."""
    terms: dict[str, _Term] = {}
    names: dict[str, list[_Use]] = {}
    printed, serial = dict[tuple[str, bool], list[tuple[int, str]]](), count()

    def note(text: str, span: Span, owner: str, is_name: bool = False) -> None:
        if (text, is_name) not in printed:
            printed[text, is_name] = []
            for key, start, end, follows_number in _pieces(text):
                term = terms.get(key) or terms.setdefault(
                    key, _Term(_Use(text, span, owner, start, end, follows_number), [])
                )
                term.is_name = term.is_name and is_name
                term.printings.append(printed[text, is_name])
        printed[text, is_name].append((next(serial), owner))

    for block in words.program.blocks:
        at = block.span
        if block.sort == "card":
            for line in (line for top in block.lines for line in top.walk()):
                if not is_from_number(line):
                    note(line.text, line.span, block.name)
            if at.end - at.column == len(block.name):
                note(block.name, at, block.name, is_name=True)
            same = names.setdefault(re.sub(r"[-' ]", "", block.name.casefold()), [])
            same += [_Use(block.name, at, block.name)] * all(
                each.text.casefold() != block.name.casefold() for each in same
            )
    for row in (row for table in tables for row in table.rows):
        for cell in row.kinds:
            note(cell.text, cell.span, row.name.text)
    return terms, names


def _pieces(text: str) -> Iterator[tuple[str, int, int, bool]]:
    found = [each for each in _WORD.finditer(text) if len(each[0]) <= _LONGEST]
    for word in found:
        yield _key(word[0]), *word.span(), text[max(word.start() - 2, 0) : word.start() - 1].isdigit()
    for first, second in pairwise(found):
        if text[first.end() : second.start()] == " ":
            yield _key(f"{first[0]} {second[0]}"), first.start(), second.end(), False
    for icon in _ICON.finditer(text):
        yield icon[0].casefold(), *icon.span(), False


def _respaced(terms: dict[str, _Term]) -> Iterator[tuple[str, str]]:
    groups: dict[str, list[str]] = {}
    for key in terms:
        letters = re.sub(r"[- ]", "", key) if key[0].isalpha() else f"[{key[1:-1]}]"
        first, _, last = key.partition(" ")
        if not last or (letters not in _APART and first not in _SMALL and last not in _SMALL - {"up"}):
            groups.setdefault(letters, []).append(key)
    return (
        pair for group in groups.values() for pair in combinations(group, 2) if not all(terms[k].is_name for k in pair)
    )


def _regional(terms: dict[str, _Term]) -> Iterator[tuple[str, str]]:
    groups: dict[str, list[str]] = {}
    for key in (key for key in terms if key.isalpha() and not terms[key].is_name):
        american = key
        for british, instead in _BRITISH.items():
            american = re.sub(british, instead, american)
        groups.setdefault(american, []).append(key)
    return (pair for group in groups.values() for pair in combinations(group, 2))


@cache
def _core() -> frozenset[str]:
    return frozenset(stem(word) for phrase in prelude() for word in phrase.shown.split())


def _slip(first: str, second: str) -> str:
    """How one spelling becomes the other, if a single slip after the first letter does it."""
    at = next((at for at, (one, other) in enumerate(zip(first, second, strict=False)) if one != other), None)
    shorter, longer = sorted((first, second), key=len)
    if at is None:
        return "" if longer[len(shorter) :] in _ENDINGS and longer[-1] != shorter[-1] else "letter"
    if (
        len(first) == len(second)
        and first[at : at + 2] == second[at : at + 2][::-1]
        and first[at + 2 :] == second[at + 2 :]
    ):
        return "swap"
    if at and longer[at + 1 :] == shorter[at:]:
        return "letter"
    return "change" if at and first[at + 1 :] == second[at + 1 :] else ""


def _slips(terms: dict[str, _Term]) -> Iterator[tuple[str, str]]:
    """The usual spelling, then the odd one."""
    near: dict[str, list[str]] = {}
    for key in (key for key in terms if key.isalpha() and len(key) > 2):
        for rest in {key, *(key[:at] + key[at + 1 :] for at in range(len(key)))}:
            near.setdefault(rest, []).append(key)
    pairs = (
        (usual, odd)
        for group in near.values()
        for odd in group
        if not terms[odd].is_name and odd not in _core()
        for usual in group
        if usual != odd and len(usual) > 3
    )
    for usual, odd in sorted(set(pairs)):
        if (slip := _slip(usual, odd)) and _is_misspelt(terms[odd], terms[usual], slip, len(usual)):
            yield usual, odd


def _is_misspelt(odd: _Term, usual: _Term, slip: str, length: int) -> bool:
    times, usual_times = odd.times, usual.times
    if slip == "change" and length < 6 and (times > 1 or usual_times < 3):
        return False
    frequency, usual_frequency = (commonness(term.first.text) for term in (odd, usual))
    if frequency:
        is_counted = all(term.first.follows_number for term in (odd, usual)) and slip != "change" and length > 4
        return is_counted and times == 1 and usual_times > 2 and usual_frequency > 20 * frequency
    if usual_frequency:
        return not usual.is_name and (times <= usual_times or (length > 5 and slip != "change"))
    is_later = times == usual_times and (usual.is_name or odd.first.span > usual.first.span)
    return length > 4 and (times < usual_times or (is_later and length > 6))


def _finding(odd: _Term, usual: _Term, words: Vocabulary) -> Iterator[Diagnostic]:
    this, that = odd.first, usual.first
    if words.keys(this.text) == words.keys(that.text):
        return
    owners, others = odd.owners, usual.owners
    on = [f"{len(each)} cards" if each[1:] else each[0] for each in (owners, others)]
    message = f"'{this.text}' (on {on[0]}) and '{that.text}' (on {on[1]}) look like one term spelt two ways."
    hint = f"Use one spelling, or declare '{this.text} means {that.text}' under 'words:'."
    yield Diagnostic(CODE, message, this.span, hint, owners, (that.span,), "warning")
