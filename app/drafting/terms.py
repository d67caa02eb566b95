"""What a word is taken for, as a form holds it and as it is declared."""

from __future__ import annotations

import re
from dataclasses import dataclass
from textwrap import dedent, indent

from ...compiler.model.program import Kind
from ...dsl.words import drop_s, with_article
from ..editing.texts import INDENT
from .cast import Cast

# Each sort in plain words, and what more must be said of a word of that sort.
SORTS = {
    "counter": ("Something that players gain and spend", ""),
    "resource": ("What players pay for cards with", ""),
    "card counter": ("Tokens that are put on cards", ""),
    "any counter": ("Tokens that are put on players or cards", ""),
    "number": ("A number that cards have", ""),
    "keyword": ("A keyword", "What it does"),
    "label": ("A label that says when the text after it happens", "When it happens"),
    "verb": ("Something that is done", "What it does"),
    "status": ("A state that a card is in or is not", ""),
    "quality": ("A description that fits some cards", "It fits if"),
    "kind": ("A kind of card", "It is a kind of"),
    "zone": ("A pile that each player has", ""),
    "player": ("A name for a player", ""),
    "synonym": ("Another name for a word that the game knows", "It means"),
    "nothing": ("Words that make no difference to play", ""),
    "library": ("A word of one of the libraries", "Library"),
    "text": ("Something else: I will write the declaration", "Declaration"),
}
ON_PLAY = "After you play this, ..."
TIMINGS = {
    "...": "When the card is played",
    ON_PLAY: "Once, just after the card is played",
    "When this enters play, ...": "When it enters play, in any way",
    "When this dies, ...": "When it dies",
    "Whenever this attacks, ...": "When it attacks",
    "Whenever this takes damage, ...": "When it takes damage",
    "Whenever this deals damage to a player, ...": "When it damages a player",
    "At the start of your turn, ...": "At the start of your turn",
    "At the end of your turn, ...": "At the end of your turn",
    "While this is in play, ...": "All the time that it is in play",
    "": "I will say later",
}
_HOLDERS = {"counter": ("player",), "card counter": ("card",), "any counter": ("player", "card")}
# A gap alone would stop only the run in which the card is played.
_STANDING_GAP = 'As soon as this is in play, gap: "{}"'
_BASIS = re.compile(r"^\s+basis\s*:.*\n?", re.MULTILINE)


@dataclass(frozen=True)
class Term:
    """`meaning` answers its sort's question; with none, what the word does is a gap. `shape` is a header with slots."""

    word: str
    sort: str
    meaning: str = ""
    shape: str = ""


def _block(header: str, *lines: str) -> str:
    return f"{header}:\n" + indent("\n".join(lines), INDENT)


def card_gap(card: Kind, why: str, test: str = "") -> str:
    """Makes a run inconclusive whenever this one card is in play, and any further `test` holds."""
    return _block(f'extend {card.parents[0]} "{card.name}"', _STANDING_GAP.replace(",", f"{test},").format(why))


def _written(term: Term, cast: Cast) -> str:
    word, meaning, shape = term.word, dedent(term.meaning).strip(), term.shape or term.word
    said = word.replace('"', "'")
    match term.sort:
        case "counter" | "card counter" | "any counter":
            return "\n\n".join(
                _block(f"extend kind {getattr(cast, x)}", f"counter {word}") for x in _HOLDERS[term.sort]
            )
        case "resource":
            return _block(f"extend kind {cast.player}", f"counter {word} is a resource")
        case "number":
            return _block(f"extend kind {cast.card}", f"number {word} = 0")
        case "status":
            return _block(f"extend kind {cast.card}", f"status {word}")
        case "zone":
            return _block(f"extend kind {cast.player}", f"zone {word}, of {cast.card}s")
        case "keyword":
            return _block(f"keyword {shape}", meaning or _STANDING_GAP.format(f"say what {said} does"))
        case "label":
            why = f"say when {said} happens"
            return _block(
                f"label {shape}", *([meaning] if meaning else [f'gap: "{why}"', _STANDING_GAP.format(why), "..."])
            )
        case "verb":
            return _block(f"event {shape}", meaning or f'gap: "say what it is to {said.lower()}"')
        case "quality":
            return _block(f"define {{{cast.card}}} is {word}", meaning or f'gap: "say which cards are {said}"')
        case "kind":
            return f"kind {word} is {with_article(meaning or cast.card)}"
        case "player":
            return _block("words", f"{word} means {cast.player}")
        case "synonym" | "nothing":
            return _block("words", f"{word} means {meaning}" if term.sort == "synonym" else f"{word} adds nothing")
        case "library":
            return f"use: {meaning}"
    return meaning


def with_basis(block: str, *notes: str) -> str:
    """The block, marked as inferred. `notes` become comments in it."""
    header, *body = block.split("\n")
    if header.startswith("use:"):
        return block
    if not body and ": " in header and "{" not in header:
        header, _, inline = header.partition(": ")
        body = [INDENT + inline]
    marks = [*(f"# {each}" for each in notes), "basis: inferred"]
    return "\n".join([header.removesuffix(":") + ":", *(INDENT + each for each in marks), *body])


def without_basis(block: str) -> str:
    text = _BASIS.sub("", block).rstrip()
    return text if "\n" in text else text.removesuffix(":")


def blocks_of(term: Term, cast: Cast) -> list[str]:
    return [each.strip("\n") for each in re.split(r"\n(?=\S)", _written(term, cast)) if each.strip()]


def declaration(term: Term, cast: Cast) -> str:
    return term.meaning.strip("\n") if term.sort == "text" else "\n\n".join(blocks_of(term, cast))


def term_in(block: str, cast: Cast) -> Term:
    """What a form would have held to write this block. Its sort is "text" if no form could."""
    lines = [each for each in without_basis(block).split("\n") if not each.lstrip().startswith("#")]
    header, body = lines[0].rstrip(":"), dedent("\n".join(lines[1:]))
    sort, _, shape = header.partition(" ")
    word = " ".join(re.sub(r"\{[^{}]*\}|,.*", " ", shape).split())
    guesses = [Term(word, each, meaning, shape) for each in ("keyword", "label") for meaning in ("", body)]
    if found := re.fullmatch(r"(?:counter|number|status|zone) ([^,=\n]+?)(?: =.*|,.*| is a resource)?(\n.*)*", body):
        word = found[1]
        guesses = [Term(word, each) for each in (*_HOLDERS, "resource", "number", "status", "zone")]
    elif found := re.fullmatch(r"(.+?) (?:means (.+)|adds nothing)", body if sort == "words" else ""):
        word = found[1]
        guesses = [Term(word, "player"), Term(word, "synonym" if found[2] else "nothing", found[2] or "")]
    elif sort == "words":
        word = body.partition(" means ")[0].partition(",")[0].replace("{", "").replace("}", "")
    elif found := re.fullmatch(r"kind (.+?) is an? (.+)", header):
        word = found[1]
        guesses = [Term(word, "kind", found[2])]
    elif body.startswith("tags: "):
        word = body.removeprefix("tags: ")
    elif sort in ("event", "to", "action") and word:
        word = drop_s(word.split()[0]) if shape.startswith("{") else word.split()[0]
        guesses = [Term(word, "verb", meaning, shape) for meaning in ("", body)]
    elif sort == "extend":
        word = re.sub(r'^kind |^define |^[^"]*"|"$', "", word)
    elif sort == "define":
        word = re.sub(r"^(is|'s|the) ", "", word)
        guesses = [Term(word, "quality", meaning) for meaning in ("", body)]
    elif sort == "convention":
        word = "1/1" if "1/1" in body else body.partition(" means")[0]
    fitting = (each for each in guesses if _written(each, cast).split() == " ".join(lines).split())
    return next(fitting, Term(word or header, "text", without_basis(block)))
