"""The libraries that come with Rulewright, which a manifest or a `use:` line brings into a game."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from .diagnostics import NOWHERE, Diagnostic, Span
from .manifest import Listed
from .parser import split_lines

FOLDER = Path(__file__).parent.parent / "libraries"
# What the others build on. It is read with any of them, and is not asked for by name.
_BASE = "base"
# It only lists the libraries for a card table that has no game around it.
_STARTER = "starter"
_BROUGHT_BY = {
    "attachments": r"\b(?:un)?attach",
    "growth": r"[+-]1/[+-]1 counter",
    "tucking": r"\b(?:under|beneath|underneath) this\b(?! \w+'s)",
}
_DECLARING = "to|event|action|define|keyword|label|kind|link|status|zone|counter|number|(?:replace|extend) \\w+"
_USE = re.compile(r"^use[^\S\n]*:", re.IGNORECASE | re.MULTILINE)


def library_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.rules") if path.stem not in (_BASE, _STARTER))


def used_in(text: str, file: str) -> Iterator[Listed]:
    """The names on the `use:` lines of a rules file."""
    for number, line in enumerate(split_lines(text) if "use" in text.lower() else (), 1):
        if start := _USE.match(line):
            for name in re.compile(r"[^\s,.\[\]]+").finditer(line, start.end()):
                if name[0].lower() != "and":
                    yield Listed(name[0], Span(file, number, name.start() + 1, name.end() + 1))


def starters() -> list[Listed]:
    return [*used_in((FOLDER / f"{_STARTER}.rules").read_text(encoding="utf-8"), "")]


def brought_in(own: Iterable[str], printed: Iterable[str]) -> Iterator[Listed]:
    """The libraries that come with any other, for a word that a game's files or cards say and do not declare."""
    files = [re.sub("#.*", "", text) for text in own]
    text = "\n".join((*files, *printed))
    for name, word in _BROUGHT_BY.items():
        declares = re.compile(rf"(?im)^(?:\s*(?:{_DECLARING})\b(?:[^:{{\n]|{{[^}}]*}})*{word}|.*{word}.* means )")
        if re.search(word, text, re.IGNORECASE) and not any(map(declares.search, files)):
            yield Listed(name, NOWHERE)


def find_libraries(wanted: Iterable[Listed], problems: list[Diagnostic]) -> list[Path]:
    """Each comes after those that it uses, and otherwise in one order however they were listed."""
    pending = sorted(wanted, key=lambda each: each.pattern.lower())
    known = library_names() if pending else []
    found: list[Path] = []
    seen: set[str] = set()

    def add(entry: Listed) -> None:
        name = entry.pattern.lower()
        if name not in known:
            hint = f"The libraries are: {', '.join(known)}."
            problems.append(Diagnostic("schema", f"There is no library called '{entry.pattern}'.", entry.span, hint))
        elif name not in seen:
            seen.add(name)
            path = FOLDER / f"{name}.rules"
            for needed in used_in(path.read_text(encoding="utf-8"), f"libraries/{path.name}"):
                add(needed)
            found.append(path)

    for entry in pending:
        add(entry)
    return [FOLDER / f"{_BASE}.rules", *found] if found else []
