"""A number in a card's text that disagrees with its column. It also works on text that does not compile.

A column may repeat the text ("Coins: 2" beside "Gain 2 coins") or be a number of the card's own that text only happens
to speak of. The rest of the table shows which: a column of the first sort is filled where the text speaks of it, and
mostly agrees.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import prod
from typing import NamedTuple

from ...dsl.diagnostics import Diagnostic, Span
from ...dsl.tables.model import Cell, Row, Table
from ...dsl.tables.values import bare_heading
from ...dsl.words import NUMBER_WORDS, stem

CODE = "text-mismatch"
_TOKEN = re.compile(r"\d{1,15}(?:\.\d{1,15})?(?!\w)|\w+|[^\w\s]")
# Words that make a number a bound or a change, and so no statement of what a card has.
_BOUNDS = {"or", "more", "less", "fewer", "least", "most", "than", "additional", "extra", "per", "every"}
_CHANGES = {"gain", "lose", "give", "get", "have", "with", "restore", "pay", "spend", "add", "to", "by", "+", "-"}
_JOINTS = {"to", "and", "or", "for", "from", "of", "in", "on", "if", "then", "with", "the", "your"}
_OWN = ("cost", "price", "level")


class _Mention(NamedTuple):
    """A number in a card's text, with the words on each side of it."""

    value: Fraction
    before: tuple[str, ...]
    after: tuple[str, ...]
    span: Span
    is_article: bool


class _Case(NamedTuple):
    row: Row
    cell: Cell
    value: Fraction
    mentions: list[_Mention]


def text_mismatches(tables: Sequence[Table]) -> Iterator[Diagnostic]:
    for table in tables:
        mentions = [[each for cell in row.text for each in _mentions(cell)] for row in table.rows if table.numeric]
        names = {column: name for name, column in (table.settings.numbers or {}).items()}
        for heading in table.numeric:
            cases = [
                _Case(row, row.fields[heading], Fraction(numbers[0]), found)
                for row, found in zip(table.rows, mentions, strict=True)
                if len(numbers := table.readings(row.fields[heading])) == 1
            ]
            nouns = {
                stem(word) for name in (heading, names.get(heading, "")) for word in bare_heading(name).split()[-1:]
            }
            for case, mention in {
                case.row.name.text: (case, each) for case, each in _mismatches(cases, nouns)
            }.values():
                name = case.row.name.text
                message = f"The text of {name} says {float(mention.value):g}, but its '{heading}' is {case.cell.text}."
                hint = "Change whichever is out of date."
                yield Diagnostic(CODE, message, mention.span, hint, (name,), (case.cell.span,), "warning")


def _mentions(cell: Cell) -> Iterator[_Mention]:
    tokens = list(_TOKEN.finditer(cell.text))
    words = [stem(token[0]) for token in tokens]
    for at, token in enumerate(tokens):
        text = token[0].lower()
        if re.fullmatch(r"[0-9]{1,15}(\.[0-9]+)?", text) or text in NUMBER_WORDS or words[at] == "a":
            value = Fraction(text if text[0].isdigit() else NUMBER_WORDS.get(text, 1))
            span = cell.span._replace(column=cell.span.column + token.start(), end=cell.span.column + token.end())
            before = tuple(each for each in words[max(at - 4, 0) : at] if each not in "$[{")
            after = tuple(each for each in words[at + 1 : at + 4] if each not in "]}[{")
            yield _Mention(value, before, after, span, text in ("a", "an"))


def _is_noun(word: str, nouns: set[str]) -> bool:
    """A heading may leave out a word's vowels."""
    return word in nouns or (len(word) > 4 and word[0] + re.sub("[aeiou]", "", word[1:]) in nouns)


def _speaks_of(mention: _Mention, nouns: set[str]) -> bool:
    before, after = [each for each in mention.before if each != ":"], mention.after
    if _BOUNDS.intersection((*before[-1:], *after[:1])) or before[-2:] == ["up", "to"] or after[1:2] == ("or",):
        return False
    if any(_is_noun(word, nouns) for word in after[:1]) or any(_is_noun(word, nouns) for word in before[-1:]):
        return True
    return bool(after[1:]) and after[0].isalpha() and after[0] not in _JOINTS and _is_noun(after[1], nouns)


def _states(mention: _Mention, nouns: set[str]) -> bool:
    """Whether the text says outright what the card's own number is, as in "Cost: 3" or "This card costs 3"."""
    sentence = " ".join(mention.before).rpartition(". ")[2]
    ends = mention.after[:1] in ((), (".",), (",",))
    return not mention.is_article and any(
        (
            re.fullmatch(rf"(this \w* ?)?{re.escape(noun)}( :)?", sentence)
            and (ends or "this" in sentence)
            and noun != "draw"
        )
        or (re.fullmatch(r"(this \w* ?)?(have|be worth)|worth", sentence) and mention.after[:1] == (noun,))
        for noun in nouns
    )


def _agrees(case: _Case, spoken: list[_Mention]) -> bool:
    values = [each.value for each in spoken]
    times = prod(each.value for each in case.mentions if each.after[:1] == ("time",))
    return abs(case.value) in (*values, sum(values), sum(values) * times)


def _mismatches(cases: list[_Case], nouns: set[str]) -> Iterator[tuple[_Case, _Mention]]:
    spoken = [(case, [each for each in case.mentions if _speaks_of(each, nouns)]) for case in cases]
    for case, found in spoken:
        stated = [each for each in found if _states(each, nouns)]
        if stated and not _agrees(case, found) and not any(word in ("if", "while") for word in _words(case)):
            yield case, stated[0]
    if any(found for _, found in spoken):
        yield from _outliers(spoken, is_named=True)
    elif nouns.isdisjoint(_OWN):
        # A heading such as Amount does not say what it counts, so the usual wording around its number is looked for.
        usual = Counter((m.before[-1:], m.after[:1]) for case in cases for m in case.mentions if m.value == case.value)
        for wording, _ in usual.most_common(1):
            alike = [(case, [m for m in case.mentions if (m.before[-1:], m.after[:1]) == wording]) for case in cases]
            yield from _outliers(alike, is_named=False)


def _words(case: _Case) -> list[str]:
    return re.findall(r"\w+", case.row.printed.lower())


def _outliers(spoken: list[tuple[_Case, list[_Mention]]], *, is_named: bool) -> Iterator[tuple[_Case, _Mention]]:
    filled = [(case, found) for case, found in spoken if case.value]
    agreed = [(case, found) for case, found in filled if found and _agrees(case, found)]
    differ = [(case, found) for case, found in filled if found and not _agrees(case, found)]
    share = (len(agreed) + len(differ)) / max(len(filled), 1)
    verbs = {each.before[-1:] for _, found in agreed for each in found}
    is_clear = len(agreed) >= max(3, 3 * len(differ)) and len({case.value for case, _ in agreed}) > 1
    if is_named:
        is_change = any(_CHANGES.intersection(each.before[-1:]) for _, found in differ for each in found)
        is_even = len(agreed) >= len(differ) or (len(differ) <= 2 and not is_change)
        is_repeat = is_clear or (is_even and share >= (0.6 if agreed[1:] or not is_change else 1))
    else:
        is_repeat = is_clear and share >= 0.7
    for case, found in spoken if is_repeat else ():
        numbers = [each for each in found if not each.is_article or each.before[-1:] in verbs]
        if numbers and not _agrees(case, found) and (case.value or numbers[0].before[-1:] in verbs):
            yield case, numbers[0]
