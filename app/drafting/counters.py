"""Guess what is counted: "Gain 3 gold", "a charge counter", "+1 Speed", "2 fire damage"."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from .clues import Belief, Clues, Guess
from .sentences import Sentence
from .terms import Term
from .usual import is_usual, usual

TOKENS = "(counter|token|marker|stack)s?"
MAKING = "(summon|create|spawn|conjure|raise|build|hatch|deploy|call|recruit)s?"
_AMOUNT = r"([-+] )?(#|all|all your|that much|that many)( extra| more| less| additional)?( stacks? of)?"
_GAINING = "(gain|lose|pay|spend|get|add|steal|have|has|earn|cost|generate)s?"
_OF_CARDS = "this|it|them|CARD|THING"


def icon_name(icon: str) -> str:
    """ "[gold]" is gold, and "🔥" is fire."""
    drawn = usual()["icons"].get(icon[:1]) or "-".join(unicodedata.name(icon[0], "icon").lower().split()[-2:])
    name: str = re.sub(r"\W", "", icon).lower() or drawn
    return name if name[1:] and name[0].isalpha() else f"icon-{name}"


def _holder(s: Sentence, at: int) -> str:
    """The sort of counter that one use suggests, if it suggests any."""
    given = rf"(gives?|puts?|places?) (?!#).*(?P<to>{_OF_CARDS})( you control)? {_AMOUNT}"
    if s.follows(at, given) or s.follows(at, rf"({_OF_CARDS}) ({_GAINING}|with) {_AMOUNT}"):
        return "card counter"
    if s.follows(at, f"{_AMOUNT}|an?") and s.precedes(at, rf"({TOKENS} )?(on|from) (\w+ ){{0,3}}({_OF_CARDS})"):
        return "card counter"
    if s.follows(at, rf"gives? .* {_AMOUNT}") or s.follows(at, rf"(apply|inflict) {_AMOUNT}"):
        return "any counter"
    if s.follows(at, rf"{_GAINING} ({_AMOUNT}|an?)|(^|: |, )\+ #") or (
        s.follows(at, _GAINING) and s.precedes(at, "equal")
    ):
        return "counter"
    return "card counter" if s.precedes(at, TOKENS) else ""


def counted(s: Sentence, at: int, clues: Clues) -> Iterator[Guess]:
    if not (s.follows(at, f"{_AMOUNT}|each|per") or _holder(s, at)) or s.follows(at, "/ #") or s.is_noun(at):
        return
    name = s.singular(at) if s.tokens[at].sort == "word" else icon_name(s.word(at))
    if s.tokens[at].sort != "word" and name in (clues.cast.attack, "health"):
        return
    is_titled = s.is_capital(at) and s.is_capital(at + 1) and at + 1 in s.unknown
    if s.tokens[at].sort == "word" and (is_titled or s.precedes(at, "points?")) and not s.precedes(at, TOKENS):
        name = f"{s.tokens[at].text} {s.singular(at + 1)}"
        short = (name[0] + s.word(at + 1)[0]).upper()
        if clues.uses(short):
            yield Guess(Term(name, "synonym", short), Belief.EVIDENT)
    if s.precedes(at, "damage"):
        if "victim takes N damage" in clues.compiled.program.routines and not is_usual("not sorts of damage", name):
            yield Guess(Term(name, "text", f"extend event {{victim}} takes {{N}} damage:\n    tags: {s.word(at)}"))
        return
    if (
        s.is_unit(at)
        or s.precedes(at, r"tokens? \( \S+ /")
        or s.follows(at, f"{MAKING} (#|an?)")
        or (s.is_noun(at + 1) and not s.precedes(at, TOKENS))
    ):
        return
    uses = clues.uses(s.word(at))
    if any(
        each.follows(place, rf"({_OF_CARDS})( you control)?( gets?| has| have| gains?)? [-+] #") for each, place in uses
    ):
        yield Guess(Term(name, "number"))
    holders = {_holder(*each) for each in uses} - {""}
    sort = "any counter" if len(holders) > 1 else min(holders, default="counter")
    yield Guess(Term(name, sort), Belief.EVIDENT if holders else Belief.OFFERED)
