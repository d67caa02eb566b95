"""What a keyword does: as its reminder or the rulebook says, or else as nearly every game has it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ...dsl.syntax import spell
from ...dsl.words import with_article
from .clues import Belief, Clues, Guess, printed
from .libraries import in_use, libraries_with
from .phrasebook import filled
from .terms import Term, declaration
from .usual import is_usual, usual

FIGHTING = ("combat", "battles")
_STANDING = re.compile(r"when|if|at the|while|can|this (\w+ )?(can|has|takes|deals)|enem|the first|after|reduce", re.I)
# These leave out whose health it is, or how long a bonus lasts.
_LOOSE = re.compile(
    r", (heal|restore|gain|lose|take) (that|N|\d)\w* ?(much|damage|health|hp|$|\.)|attacks.* gets? \+(?!.*turn)", re.I
)
_OF_ITSELF = re.compile(r"(takes|deals|has|can only) ", re.IGNORECASE)


def _told_as(text: str, clues: Clues, word: str = "$^") -> dict[str, Any] | None:
    """The usual meaning of which this is a whole wording."""
    healths = (x.settings.numbers.get("health", "") for x in clues.sources.tables if x.settings.numbers)
    nouns = filter(None, (clues.cast.unit, "card", *usual()["units"].split("|")))
    unit = f"(?:{'|'.join(map(re.escape, nouns))})"
    for pattern, plain in (
        (r"[.!]$|,", ""),
        (r"\bcan(['’]?t|not)\b", "can not"),
        (r"\bit['’]s\b", "it is"),
        (r"\bdmg\b", "damage"),
        (r"\binflicted\b", "dealt"),
        (r"\bbattle damage\b", "combat damage"),
        (r"\b(your |the )?opponent['’]s\b", "enemy"),
        (r"\b(defeated|killed|slain|knocked out)\b", "destroyed"),
        (r"\b(defeat|slay|kill)(s?)\b", r"destroy\2"),
        (rf"((?<=without )|(?<=with )){word.lower()}\b", "that"),
        (rf"\b({'|'.join(('hp', 'life', *(re.escape(x.lower()) for x in healths if x[1:])))})\b", "health"),
        (rf"\b(this( {unit})?|it|s?he|him|her)\b|~", "this"),
        (rf"\b{unit}(s?)\b", r"unit\1"),
    ):
        text = re.sub(pattern, plain, text.lower().strip())
    return next((each for each in usual()["keyword meanings"] if re.fullmatch(each.get("told", "$^"), text)), None)


def fighting_library(clues: Clues) -> str:
    """The one in use, or else the one whose sort of fight the cards' words suppose."""
    if used := [each for each in in_use(clues.sources) if each in FIGHTING]:
        return used[0]
    text = "\n".join({printed(card) for card in clues.cards}).lower()
    told = (_told_as(x, clues) for x in re.findall(r"[^().\n]*attack[^().\n]*", text))
    if "taunt" in clues.spoken or any(each and each["names"] == "taunt" for each in told):
        return "combat"
    # Where blocking is a keyword, only some cards do it.
    is_gated = any(s.follows(at, "^|,|has|have|gains?") for s, at in clues.uses("blocker"))
    is_blocked = re.search(usual()["blocking"], text) and not is_gated
    return "battles" if is_blocked or any(is_usual("blocking keywords", x) for x in clues.spoken) else "combat"


def _meant(term: Term, entry: dict[str, Any], clues: Clues) -> Iterator[Term]:
    """Nothing, if the game is not of the sort that the meaning needs, or its library has a sense for the word."""
    library = fighting_library(clues) if "needs" in entry else ""
    if not clues.sources.libraries or not clues.cast.unit or library not in entry.get("needs", "").split("|"):
        return
    # A game with a verb of its own for attacking has no use for a library's.
    routines = (each for name, each in clues.compiled.program.routines.items() if " attacks" in name)
    if library and any(x.block and x.block.span.file not in clues.sources.libraries for x in routines):
        return
    own = libraries_with(rf"(?i)^keywords? (\w+, )*{re.escape(term.word)}\b")
    is_taken = any(clues.is_printed(each) for each in entry.get("unless", "").split())
    if fighting_library(clues) in own or is_taken or ("{N" in term.shape) != (" N " in entry["text"]):
        return
    reach = " or Reach" * any(s.is_capital(at) and not s.follows(at, "you") for s, at in clues.uses("reach"))
    text, rules = (filled(entry.get(each, ""), clues, word=term.word, reach=reach) for each in ("text", "rules"))
    keyword = Term(term.word, "keyword", text.strip(), term.shape)
    blocks = [
        declaration(keyword, clues.cast) if text else f"keyword {term.shape}",
        rules.strip(),
        f"use: {library}" * bool(library),
    ]
    yield Term(term.word, "text", "\n".join(filter(None, blocks))) if rules or library or not text else keyword


def _reminders(term: Term, clues: Clues) -> list[str]:
    reminder = re.compile(rf"{re.escape(term.word)}(?: (\d+))?>?[.!]? ?\((.+?)\)", re.IGNORECASE)
    found = (found for each, _ in clues.uses(term.word) if (found := reminder.search(each.line.text)))
    return [re.sub(rf"\b{each[1]}\b", "N", each[2]) if each[1] else each[2] for each in found][:1]


def meanings(term: Term, clues: Clues, belief: Belief) -> Iterator[Guess]:
    """The likeliest first, and last a gap. What the game says of a word outweighs what other games mean by it."""
    told = [*_reminders(term, clues), *filter(None, [re.sub(r"\bX\b", "N", clues.book.meaning(term.word))])]
    found: list[Term] = []
    for meaning in told:
        if entry := _told_as(meaning, clues, re.escape(term.word)):
            found += _meant(term, entry, clues)
            continue
        meaning = f"This {meaning[0].lower()}{meaning[1:]}" if _OF_ITSELF.match(meaning) else meaning
        if _LOOSE.search(meaning):
            continue
        if _STANDING.match(meaning) and ("{N" in term.shape) == bool(re.search(r"\bN\b", meaning)):
            found.append(Term(term.word, "keyword", meaning[0].upper() + meaning[1:], term.shape))
    if not told and not clues.book.mentions(term.word):
        usuals = (x for x in usual()["keyword meanings"] if re.fullmatch(x["names"], term.word.lower()))
        found += (each for entry in usuals for each in _meant(term, entry, clues))
    yield from (Guess(each, min(belief, Belief.LIKELY)) for each in found)
    yield Guess(term, belief)


def blocking_terms(clues: Clues) -> Iterator[Term]:
    """The library's Blocker steps in for nothing, whatever the sheet's reminder says."""
    for told in _reminders(Term("Blocker", "keyword"), clues) if "combat" in in_use(clues.sources) else ():
        if re.search(r"(?i)\b(rest|tap|exhaust|suspend) (this|it)\b", told):
            text = f"Whenever {with_article(clues.cast.piece)} with Blocker blocks, exhaust it.\nuse: exhaustion"
        elif not re.search(r"(?i)\b(block|instead|redirect|intercept|new target)", told):
            text = 'As soon as a card with Blocker is in play, gap: "say what Blocker does"'
        else:
            continue
        yield Term("stepping in", "text", f"rule Stepping in:\n    {text}")


def read_remarks(clues: Clues) -> Iterator[Term]:
    """A reminder with no full stop is part of its keyword's sentence, where it would be refused or warned of."""
    for s in clues.sentences:
        if found := re.fullmatch(r"(?:\w+: )?([\w -]+?)(?: (\d+))? ?(\(([^(),.:]+)\))", spell(s.written)):
            blocks = (x for x in clues.compiled.program.blocks if x.sort == "keyword" and x.basis == "inferred")
            own = [x for x in blocks if re.match(rf"(?i){re.escape(found[1])}\b", x.name)]
            if own and (s.fails or not any("gap:" in line.text for line in own[0].lines)):
                yield Term(found[3], "nothing")


def spelt_out(clues: Clues) -> Iterator[Term]:
    """ "Can attack the turn it is played" is a keyword in all but name, and as it stands would change nothing."""
    for s in (each for each in clues.sentences if (each.fails or "attack" in each.keys) and clues.is_on_unit(each)):
        said = spell(s.written).lower()
        name_first = "|".join(map(re.escape, (s.block.name.lower(), *s.block.name.lower().split())))
        if (
            (entry := _told_as(re.sub(rf"^({name_first})(?= can | may )", "this", said), clues))
            and (name := entry.get("spelt out"))
            and not clues.is_printed(name)
        ):
            for term in _meant(Term(name, "keyword", "", name), entry, clues):
                yield Term(said, "text", f"{declaration(term, clues.cast)}\nwords: {said} means {name}")
