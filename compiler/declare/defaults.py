"""What `situation Default` has for questions in plain words: facts for each thing of a kind, and table talk."""

from __future__ import annotations

import re

from ...dsl.diagnostics import problem
from ...dsl.syntax import Line
from ..english.vocabulary import Vocabulary
from ..model.program import Block, Kind
from .blocks import field_name

DEFAULT = "Default"
_SLOT = re.compile(r"\{\s*([^{}:]*?)\s*(?::[^{}]*)?\}")


def is_for_questions(line: Line) -> bool:
    return field_name(line) == "talk" or field_name(line).startswith("each ")


def _fields(block: Block, word: str) -> list[tuple[Line, tuple[Line, ...]]]:
    lines = [line for line in block.lines if is_for_questions(line) and field_name(line).startswith(word)]
    if lines and block.name.casefold() != DEFAULT.casefold():
        message = f"Only the situation {DEFAULT} can have this line."
        raise problem("syntax", message, lines[0].span, f"Move it to 'situation {DEFAULT}:'.")
    return [(line, split[1].body()) for line in lines if (split := line.split())]


def kind_defaults(block: Block, words: Vocabulary) -> list[tuple[Kind, tuple[Line, ...]]]:
    """Each "each KIND:" line's kind, and its facts about "the KIND"."""
    found = []
    for line, facts in _fields(block, "each"):
        name = field_name(line).removeprefix("each ")
        noun = words.nouns.get(words.keys(name))
        if noun is None or noun.sort != "kind":
            raise problem("unknown-word", f"'{name}' is not a kind.", line.span, "Write 'each KIND:', and its facts.")
        found.append((words.program.kinds[noun.id], facts))
    return found


def table_talk(block: Block) -> list[tuple[str, str]]:
    """What players say, each with what it means."""
    found = []
    for line in (each for _, lines in _fields(block, "talk") for top in lines for each in top.walk() if each.text):
        said, _, meant = (half.strip() for half in line.text.rstrip(".").partition(" means "))
        if not meant or said.count("[") != said.count("]"):
            hint = "Write it as in '{player} is broke means {player} has no coins'."
            raise problem("syntax", "This does not say what some words mean.", line.span, hint)
        if unknown := set(_SLOT.findall(meant)) - set(_SLOT.findall(said)):
            message = f"There is no slot called '{min(unknown)}' before 'means'."
            raise problem("unknown-word", message, line.span, "Use the same names on both sides.")
        found.append((said, meant))
    return found
