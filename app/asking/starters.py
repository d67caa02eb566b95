"""Write a sample command that poses a situation in one game's own words."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence

from ...compiler.build import Compiled
from ...compiler.declare.blocks import Entry, field_name
from ...compiler.lookup import declarations
from ...compiler.model.program import GAME_ID
from ...dsl.diagnostics import RulewrightError
from ...dsl.words import add_s, with_article
from ..output.results import Candidate
from .posing import FILE, Part, Posed
from .situations import said

_FLAGS = ("prefer", "convention", "given", "when", "choosing", "rolling", "refused", "then")
_PLACEHOLDERS = [("given", "WHAT THERE IS"), ("when", "WHAT HAPPENS"), ("then", "WHAT SHOULD BE SO")]
_MOST_TRIED = 12
_ABOUT_A_CARD = re.compile(r"(?:what does (?P<does>.+) do|how does (?P<works>.+) work)\W*", re.IGNORECASE)


def _quoted(text: str) -> str:
    """Double quotation marks where they are safe, since card text is full of apostrophes."""
    if re.fullmatch(r"[\w./:-]+", text):
        return text
    return shlex.quote(text) if re.search(r'["$`\\!]', text) else f'"{text}"'


def _from_ruling(entry: Entry) -> list[Part]:
    parts: list[Part] = []
    for line in entry.lines:
        name = field_name(line).partition(" ")[0]
        name = "then" if name in ("possibly", "chance") else name
        if name in _FLAGS and (split := line.split()):
            parts.append((name, said(split[1])))
    return parts if any(name in ("when", "refused") for name, _ in parts) else []


def _from_declarations(compiled: Compiled) -> Iterator[list[Part]]:
    for attribute in compiled.program.attributes.values():
        if attribute.sort == "counter" and not attribute.members:
            for kind in compiled.words.kind_names(attribute.holders)[:1]:
                who, given = ("The game", []) if kind == GAME_ID else ("Ana", [f"Ana is {with_article(kind)}."])
                tokens = (
                    add_s(attribute.name) if add_s(attribute.name) in compiled.program.spellings else attribute.name
                )
                yield [
                    *(("given", fact) for fact in given),
                    ("when", f"{who} gains 2 {tokens}."),
                    ("then", f"{who} has 2 {tokens}."),
                ]


def starter(compiled: Compiled, near: Sequence[Candidate]) -> list[Part]:
    """The nearest ruling's own lines are the best start; failing those, the shortest ruling's, or any counter."""
    questions = [candidate.question for candidate in near]
    ranked = sorted(
        ((entry.block.name, parts) for entry in compiled.ruling_entries if (parts := _from_ruling(entry))),
        key=lambda each: ([*questions, each[0]].index(each[0]), len(each[1]) < 3, len(str(each[1]))),
    )
    drafts = [*(parts for _, parts in ranked[:_MOST_TRIED]), *[*_from_declarations(compiled)][:_MOST_TRIED]]
    sound = (parts for parts in drafts if all(text for _, text in parts) and _compiles(compiled, parts))
    return next(sound, _PLACEHOLDERS)


def _compiles(compiled: Compiled, parts: list[Part]) -> bool:
    try:
        return not compiled.question(Posed(parts).text, FILE).errors
    except RulewrightError:
        return False


def _command(name: str, game: str, options: Sequence[str]) -> str:
    return " ".join(["rulewright", name, _quoted(game), *(f"--with {_quoted(option)}" for option in options)])


def sample_command(compiled: Compiled, game: str, options: Sequence[str], near: Sequence[Candidate]) -> list[str]:
    parts = (f"  --{name} {_quoted(text)}" for name, text in starter(compiled, near))
    *most, last = [_command("ask", game, options), *parts]
    return [*(f"{line} \\" for line in most), last]


def explaining_command(compiled: Compiled, game: str, options: Sequence[str], question: str) -> str:
    """For a question about all that a card or keyword does, which is no one situation. Empty for any other."""
    asked = _ABOUT_A_CARD.fullmatch(question.strip())
    wanted = asked and (asked["does"] or asked["works"]).casefold()
    for block, _ in declarations(compiled) if wanted else ():
        if block.sort in ("card", "keyword") and wanted in (block.title.casefold(), f"the {block.title.casefold()}"):
            return f"{_command('explain', game, options)} {_quoted(block.title)}"
    return ""
