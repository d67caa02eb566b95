"""The `words:` and `convention:` blocks: a game's spellings, and what its idioms mean."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from ...dsl.diagnostics import Diagnostic, TextError, problem
from ...dsl.frames import Frame, frame_of
from ...dsl.syntax import Line, Tokens, spell, split_on
from ...dsl.words import Lexicon, drop_s, listed, stem
from ..core.points import POINTS, Point
from ..english.vocabulary import Pair, Vocabulary
from .blocks import Entry, name_of
from .pairs import is_pair

_WORDS_HINT = (
    "Write 'X means Y', 'X adds nothing', 'the plural of X is Y', 'the past of X is Y', or 'the separator is |'."
)
_POINTS_HINT = "'check' and 'ask' give the lines for an open point."
_CONVENTIONS = {
    "has n means at least n": ("has", ">="),
    "has n means n or more": ("has", ">="),
    "has n means exactly n": ("has", "="),
    "gain means this gains": ("gain", "this"),
    "gain means you gain": ("gain", "you"),
    "have means in play": ("have", "play"),
    "have means in any zone": ("have", "anywhere"),
    "other means other than this": ("other", "this"),
    "1-3 means at random": ("range", "random"),
    "remarks in brackets are reminders": ("asides", "reminders"),
    "abilities have titles": ("titles", ""),
    "cards leave out small words": ("terse", ""),
    "triggers wait for the action to end": ("wait", ""),
}
# The last word may be that of any action.
_AIMED = "targets are chosen when a card is played"
_WAYS = {words: (point, way) for point in POINTS.values() for way, words in enumerate(point.ways)}

_IDIOMS = [re.sub(r"\bn\b", "N", words) for words in (*_CONVENTIONS, _AIMED)]
# All that can follow `convention:`, but for a game's own pairs of numbers.
CONVENTIONS = (*_IDIOMS, *_WAYS)


def statements(entry: Entry) -> Iterator[tuple[Tokens, Line]]:
    for line in (each for top in entry.lines for each in top.walk()):
        if line.error:
            raise TextError(line.error)
        yield from ((sentence, line) for sentence in line.sentences)


def read_words(entry: Entry, lexicon: Lexicon, separators: set[str]) -> None:
    """A faulty line spoils no other."""
    faults: list[Diagnostic] = []
    for line in (each for top in entry.lines for each in top.walk()):
        try:
            _read_line(line, lexicon, separators)
        except TextError as error:
            faults += error.diagnostics
    if faults:
        raise TextError(*faults)


def _read_line(line: Line, lexicon: Lexicon, separators: set[str]) -> None:
    if line.error:
        raise TextError(line.error)
    for tokens in line.sentences:
        words = [token.text.lower() for token in tokens]
        match words[words[0] == "the" :]:
            case ["plural", "of", one, "is", many]:
                lexicon.singulars[many] = one
            case ["past", "of", verb, "is", *forms] if forms:
                lexicon.pasts[stem(drop_s(verb))] = tuple(form for form in forms if form not in (",", "and"))
            case ["separator", "is", _]:
                separators.add(name_of(tokens[-1:]).lower())
            case [_, *_, "add" | "adds", "nothing"] if "means" not in words:
                for spelling in filter(None, split_on(tokens[:-2], ",")):
                    lexicon.synonyms[lexicon.keys(spelling)] = ()
            case _ if "means" in words[1:-1]:
                at = words.index("means", 1)
                if frame := frame_of(tokens[:at], lexicon.keys(tokens[:at]), tokens[at + 1 :]):
                    _add_frame(frame, line, lexicon)
                    continue
                # "If you fail, draw a card" is one phrase, and no list of two.
                is_test = words[0] in ("if", "unless") and words[1] != "," and words[:at].count(words[0]) == 1
                spellings = [tokens[:at]] if is_test and "," in words[:at] else split_on(tokens[:at], ",", "or")
                for spelling in filter(None, spellings):
                    lexicon.synonyms[lexicon.keys(spelling)] = tokens[at + 1 :]
            case _:
                raise problem("syntax", "This line does not declare a word.", line.span, _WORDS_HINT)


def _add_frame(frame: Frame, line: Line, lexicon: Lexicon) -> None:
    if sum(key in frame.slots for key in frame.said) > len(frame.slots):
        raise problem("duplicate-name", "Two slots before 'means' have one name.", line.span, "Rename one of them.")
    lexicon.frames.append(frame)


def _said(tokens: Tokens) -> str:
    text = " ".join(token.text.lower().strip('"') for token in tokens).replace(" - ", "-").replace(" '", "'")
    return text.removeprefix("convention : ")


def _no_such_convention(text: str, line: Line, known: Iterable[str], message: str, otherwise: str) -> TextError:
    """The two ways of a point are spelt much alike and mean the opposite, so both are offered."""
    close = get_close_matches(text, [*known], 1, 0.6)
    ways = _WAYS[close[0]][0].ways if close and close[0] in _WAYS else close
    hint = f"Did you mean {listed(map(repr, ways), 'or')}?" if ways else otherwise
    return problem("syntax", message, line.span, hint)


def _settled_twice(point: Point, line: Line, where: str) -> TextError:
    return problem("duplicate-name", f"{where} settles {point.what} the other way.", line.span, "Keep one of them.")


def read_own_conventions(entry: Entry, settled: dict[str, int]) -> None:
    """A ruling's. The other conventions say how text is read, which is done once for the whole game."""
    for tokens, line in statements(entry):
        if (text := _said(tokens)) in _CONVENTIONS:
            message = "Only the whole game can declare this convention."
            raise problem("syntax", message, line.span, "Put it in a rules file, outside any ruling.")
        if text not in _WAYS:
            raise _no_such_convention(text, line, _WAYS, "This does not settle an open point.", _POINTS_HINT)
        point, way = _WAYS[text]
        if settled.setdefault(point.name, way) != way:
            raise _settled_twice(point, line, "An earlier line")


def read_conventions(entry: Entry, words: Vocabulary) -> None:
    for tokens, line in statements(entry):
        text = _said(tokens)
        if pair := _pair(entry, tokens):
            words.conventions.pairs.append(pair)
            continue
        if text in _WAYS:
            point, way = _WAYS[text]
            earlier, block = words.program.settled.setdefault(point.name, (way, entry.block))
            if earlier != way:
                raise _settled_twice(point, line, f"The convention at {block.span.file}:{block.span.line}")
            continue
        if aimed := re.fullmatch(_AIMED.replace("played", r"(\w+)"), text):
            words.conventions.settled["targets"] = aimed[1]
            continue
        if hosted := re.fullmatch("an? (.+) speaks of the (.+) that it is attached to", text):
            words.conventions.hosts[hosted[1]] = hosted[2]
            continue
        if text not in _CONVENTIONS:
            idioms = listed(map(repr, (*_IDIOMS, "a 1/1 KIND has 1 NUMBER and 1 NUMBER")))
            hint = f"Those for idioms are {idioms}. {_POINTS_HINT}"
            raise _no_such_convention(
                text, line, CONVENTIONS, "This is not a convention that a game can declare.", hint
            )
        topic, value = _CONVENTIONS[text]
        if topic == "wait":
            words.program.triggers_wait = True
        elif words.conventions.settled.setdefault(topic, value) != value:
            message = f"'{spell(split_on(tokens, 'means')[0])}' already has the other meaning."
            raise problem("duplicate-name", message, line.span, "Keep one of them.")


def _pair(entry: Entry, tokens: Tokens) -> Pair | None:
    """ "A 2/3 unit has 2 power and 3 armour". The numbers themselves only show which is which."""
    subject, *rest = split_on(tokens, "has")
    halves = split_on(rest[0], "and") if len(rest) == 1 else []
    if not is_pair(subject[1:]) or not subject[4:] or [len(half) > 1 for half in halves] != [True, True]:
        return None
    said = [subject[1].text, subject[3].text]
    if [half[0].text for half in halves] != said:
        halves.reverse()
    if [half[0].text for half in halves] != said:
        return None
    return Pair(entry.block, subject[4:], (halves[0][1:], halves[1][1:]))
