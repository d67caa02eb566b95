"""A ruling's `choosing:` and `rolling:`: each answer narrows the decision that it comes to."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from ...dsl.words import NUMBER_WORDS, listed, stem
from ..engine.decisions import Answer, Decision, StoppedError
from ..engine.records import Script
from ..engine.state import Session
from .stepping import answer_text

_Words = tuple[str, ...]
_NOTHING = (("none",), ("nothing",), ("no",), ("0",), ("nobody",))


@cache
def _words(text: str) -> _Words:
    words = [str(NUMBER_WORDS.get(word, word)) for word in re.findall(r"-?\d+|\w+|[^\w\s.,:;'\"()]", text.lower())]
    return tuple(key for word in words if (key := stem(word)) not in ("a", "the"))


def _named(text: str, decision: Decision) -> set[int]:
    """The options that these words name exactly, or else those that have all the words in them."""
    words, indices = _words(text), range(len(decision.options))
    names = [(decision.options[at], *(decision.aliases[at] if decision.aliases else ())) for at in indices]
    for spellings in ([each[:1] for each in names], names):
        if exact := {
            at
            for at in indices
            if any(_words(name) == words or name.casefold() == text.casefold() for name in spellings[at])
        }:
            return exact
    if not words or all(word.lstrip("-").isdigit() for word in words):
        return set()
    return {at for at in indices if not Counter(words) - Counter(_words(decision.options[at]))}


def _wanted(text: str, decision: Decision) -> list[set[int]] | None:
    """One set of options for each item that an answer lists, as in "Ana and Ben" or "2 stars"."""
    if named := _named(text, decision):
        return [named]
    if _words(text) in _NOTHING and decision.least == 0:
        return []
    if _words(text) == ("yes",) and decision.least == 0:
        return [set(range(len(decision.options)))]
    pieces = re.split(r"\s+and\s+|\s*\+\s+", text, flags=re.IGNORECASE)
    if len(pieces) > 1:
        parts = [_wanted(piece, decision) for piece in pieces]
        return None if None in parts else [item for part in parts for item in part or ()]
    if (repeat := re.fullmatch(r"(.+?)\s+twice", text, re.IGNORECASE)) and (named := _named(repeat[1], decision)):
        return [named] * 2
    first, _, rest = text.partition(" ")
    count = NUMBER_WORDS.get(first.lower(), int(first) if first.isascii() and first.isdigit() else -1)
    named = (
        _named(rest, decision) if rest else set(range(len(decision.options))) if len(decision.options) == 1 else set()
    )
    return [named] * count if named and 0 <= count <= decision.most else None


def _fills(answer: Answer, wanted: list[set[int]]) -> bool:
    if not wanted:
        return not answer
    return any(
        _fills(answer[:at] + answer[at + 1 :], wanted[1:])
        for at, option in enumerate(answer)
        if option in wanted[0] and option not in answer[:at]
    )


def _dice(queue: tuple[str, ...], decision: Decision, session: Session) -> tuple[str, int]:
    """Several dice take one answer each, or one for their total."""
    assert decision.dice
    count, sides = decision.dice
    each = [int(text) for text in queue[:count] if text.isascii() and text.isdigit() and 1 <= int(text) <= sides]
    if len(each) == count > 1 and each[0] >= count and not session.by_die:
        session.could_be_by_die = True
        return queue[0], 1
    return (str(sum(each)), count) if len(each) == count else (queue[0], 1)


def narrow(
    script: Script, decision: Decision, answers: Sequence[Answer], session: Session
) -> tuple[Script, Sequence[Answer]]:
    """The script that is left, and the answers that it allows."""
    kind = "chance" if decision.weights else decision.kind
    field = {"choice": "choices", "chance": "rolls"}.get(kind)
    if not field or not (queue := getattr(script, field)):
        return script, answers
    text, used = _dice(queue, decision, session) if decision.dice else (queue[0], 1)
    wanted = _wanted(text, decision)
    if wanted is None and text.lower() == "any":
        return script._replace(**{field: queue[1:]}), answers
    # A decision that needs several items takes them from as many answers.
    while (
        wanted is not None
        and len(wanted) < decision.least
        and used < len(queue)
        and (more := _wanted(queue[used], decision))
    ):
        wanted, used = wanted + more, used + 1
    allowed = [
        answer for answer in answers if wanted is not None and len(answer) == len(wanted) and _fills(answer, wanted)
    ]
    if allowed:
        return script._replace(**{field: queue[used:]}), allowed
    if decision.incidental or (decision.keep and wanted is None):
        return script, answers
    options = listed(
        [*(f"'{answer_text(decision, answer)}'" for answer in answers[:8]), *(["more"] if answers[8:] else [])], "or"
    )
    raise StoppedError("script", f"'{text}' is not an answer to {decision.what}, which can be {options}", script.span)
