"""Which lines belong together, and which sentences each has, before any is given a meaning."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ...dsl.diagnostics import TextError, problem
from ...dsl.syntax import Line, Token, Tokens
from .layout import REFERRING

Group = tuple[Line, ...]


_SIDES = ("heads", "tails")


_DID = ("do", "does", "did", "don't", "doesn't", "didn't", "can't", "cannot")


# Two halves that open alike, each with its own comma.
_PARALLEL = re.compile(
    r"(?P<first>(?P<opening>for each|for every|on|if (?:it is|it ?'s|you \w+)) [^,;]+ , .+?) "
    r"(?P<joint>, and|, or|, but|[,;]|and) (?=(?P=opening) [^,;]+ , )(?!on (?:top|the|your)\b)"
)
_TWO_OFFERS = re.compile(r"(?P<first>you may .+?) (?P<joint>, and|and) (?=you may )")


def line_groups(lines: Sequence[Line]) -> list[Group]:
    """Each ability: a line, with those that continue it."""
    groups: list[list[Line]] = []
    for line in lines:
        last = groups[-1][-1] if groups else None
        ending = last.tokens[-1].text if last and last.tokens and not last.closed else ""
        words = [token.text.lower() for token in line.tokens[:4]]
        if not line.sentences and not line.error and not line.children:
            continue
        if last and ending == "," and not last.children:
            groups[-1][-1] = _joined(last, line)
        elif last and ending == ":" and line.bullet and not last.bullet:
            groups[-1][-1] = replace(last, children=(*last.children, line))
        elif last and not line.bullet and (words[:1] == ["otherwise"] or _follows_up(words)):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [tuple(group) for group in groups]


def _follows_up(words: list[str]) -> bool:
    if words[:3] in (["if", "so", ":"], ["if", "not", ":"]) or words[:2] == ["meanwhile", ":"]:
        return True
    if words[:3] == ["if", "not", ","] or (words[:1] == ["if"] and len(words) == 4 and words[2] in _DID):
        return words[-1] in (",", "so", "not") or words[1] == "not"
    return False


def _joined(first: Line, second: Line) -> Line:
    sentences = first.sentences + second.sentences
    if not first.closed and first.sentences and second.sentences:
        sentences = (*first.sentences[:-1], first.sentences[-1] + second.sentences[0], *second.sentences[1:])
    text, error = f"{first.text} {second.text}", first.error or second.error
    return replace(first, text=text, sentences=sentences, closed=second.closed, children=second.children, error=error)


def line_sentences(line: Line) -> Iterator[Tokens]:
    """A line's sentences. What follows a colon becomes one token, and other indented lines run on."""
    if line.error:
        raise TextError(line.error)
    for index, sentence in enumerate(line.sentences):
        colon = next((at for at, token in enumerate(sentence) if token.text == ":"), None)
        if colon is None or (colon and sentence[colon - 1].text.lower() == "gap"):
            if index + 1 < len(line.sentences) or not line.children:
                yield from _cases(sentence)
                continue
            first, *others = line.children
            for each in (_joined(replace(line, sentences=(sentence,), error=None), first), *others):
                yield from line_sentences(each)
            return
        inline = [part for part in (sentence[colon + 1 :], *line.sentences[index + 1 :]) if part]
        turn = next((at for at, part in enumerate(inline) if at and part[0].text.lower() == "otherwise"), len(inline))
        if sentence[0].text.lower() in _SIDES:
            turn = next((at for at, part in enumerate(inline) if at and part[0].text.lower() in _SIDES), len(inline))
        elif sentence[0].text.lower() != "if":
            turn = len(inline)
        after = line.children if turn == len(inline) else ()
        body = (replace(line, sentences=tuple(inline[:turn]), children=after, bullet=False),) if inline else after
        if not body:
            raise problem(
                "syntax", "Nothing follows this colon.", sentence[colon].span, "Add the text, or end with '.'."
            )
        yield (*sentence[: colon + 1], Token("body", "", sentence[colon].span, body))
        if inline[turn:]:
            yield from line_sentences(replace(line, sentences=tuple(inline[turn:])))
        return
    if not line.sentences:
        for child in line.children:
            yield from line_sentences(child)


def _halves(words: list[str]) -> re.Match[str] | None:
    """Where a sentence falls into two like halves, unless the second needs what the first brought in."""
    said = " ".join(words)
    if not (found := _PARALLEL.match(said) or _TWO_OFFERS.match(said)):
        return None
    brings_in = "choose" in found["first"] or "you" in words[:2]
    return None if brings_in and (REFERRING - {"the", "also"}) & {*said[found.end() :].split()} else found


def _cases(sentence: Tokens) -> Iterator[Tokens]:
    """In "If A, do this; if B, do that", the second test is not made only when the first holds."""
    words = [token.text.lower() for token in sentence]
    if words[0] in ("if", "on", "for", "you") and words.count(words[0]) > 1 and (found := _halves(words)):
        end, start = found["first"].count(" ") + 1, found[0].count(" ")
        other = sentence[end]._replace(sort="word", text="Otherwise"), sentence[end]
        yield from (sentence[:end], *_cases((*other * (found["joint"] == ", or"), *sentence[start:])))
        return
    at = next((at for at in range(len(words)) if words[at : at + 3] == [",", "and", "if"]), 0)
    if at and words[0] == "if" and {*_DID, *REFERRING, "so", "not"}.isdisjoint(words[at:]):
        yield from (sentence[:at], *_cases(sentence[at + 2 :]))
        return
    if at and words[at + 4 : at + 5] in [[each] for each in _DID] and words[at + 5 : at + 6] == [","]:
        yield from (sentence[:at], *_cases(sentence[at + 2 :]))
        return
    for at, (mark, word) in enumerate(pairwise(sentence)):
        if mark.text != ";" or word.text.lower() != "if" or not at:
            continue
        if sentence[0].text.lower() == "if" or any(each.text in _DID for each in sentence[at + 3 : at + 4]):
            yield sentence[:at]
            yield from _cases(sentence[at + 1 :])
            return
    yield sentence


def with_their_numbers(sentences: list[Tokens]) -> list[Tokens]:
    """ "Gain X coins. X is your power" is one sentence with "where"."""
    joined: list[Tokens] = []
    for sentence in sentences:
        name = sentence[0]
        is_named = joined and name.text in ("X", "Y") and name.text in [token.text for token in joined[-1]]
        if is_named and [token.text for token in sentence[1:2]] == ["is"] and joined[-1][0].text != "Let":
            amount = sentence[4:] if [token.text for token in sentence[2:4]] == ["equal", "to"] else sentence[2:]
            joined[-1] += (Token("symbol", ",", name.span), Token("word", "where", name.span), *sentence[:2], *amount)
        else:
            joined.append(sentence)
    return joined


def is_an_amendment(group: Group) -> bool:
    words = [token.text.lower() for token in group[0].tokens]
    return ("instead" in words and "would" not in words) or words[:2] in (["repeat", "this"], ["do", "this"])


def with_a_comma(line: Line) -> Line | None:
    """ "When this charges: Ready it", as the one sentence that it is."""
    first = line.sentences[0] if line.sentences and not line.children else ()
    words = [token.text.lower() for token in first]
    at = words.index(":") if ":" in words[1:-1] else 0
    is_trigger = at and (words[0] in ("when", "whenever", "after") or (words[0] == "if" and not line.sentences[1:]))
    if not is_trigger or ":" in [token.text for each in (first[at + 1 :], *line.sentences[1:]) for token in each]:
        return None
    joined = (*first[:at], first[at]._replace(text=","), *first[at + 1 :])
    return replace(line, sentences=(joined, *line.sentences[1:]))
