"""Add blocks to rules files, and change the lines of one. Its comments and other lines stay as they are."""

from __future__ import annotations

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from ...compiler.declare.blocks import SORTS, read_entries
from ...compiler.model.program import Block
from ...dsl.parser import parse
from ...dsl.syntax import Line
from ..editing.texts import INDENT, as_written, end_of_block, outline
from ..starting.manifest import RULINGS, VOCABULARY
from .disk import ChangedError
from .documents import Document
from .folders import Folder

_APART = ("rule", "ruling", "situation", "policy")
_WORDS = tuple(sort for sort in SORTS if sort not in _APART)
_FIELD = re.compile(r"[\w ]+: *[-\d]|(also|alias):")
_BASIS = re.compile(r"^basis\s*:\s*(\w+)", re.IGNORECASE | re.MULTILINE)


def stand_ins(old: Sequence[str], new: Sequence[str]) -> list[list[str]]:
    """For each old line, the new ones that take its place. There must be an old line."""
    found: list[list[str]] = [[] for _ in old]
    for _, start, end, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        # Text that is put between the numbers and the other text belongs with the text.
        goes_below = not start or (start < len(old) and _FIELD.match(old[start - 1]))
        for step, line in enumerate(new[first:last]):
            found[min(start + step, end - 1) if end > start else start - (not goes_below)].append(line)
    return found


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _body_margin(document: Document, number: int) -> tuple[int, str]:
    """The header of the block that a line is in, and how far that block's body is indented."""
    lines = document.lines
    header = next(at for at in range(number, 0, -1) if lines[at - 1][:1].strip() not in ("", "#") or at == 1)
    body = (each for each in lines[header : end_of_block(lines, header)] if each.strip()[:1] not in ("", "#"))
    return header, _margin(next(body, INDENT))


def restate(folder: Folder, changes: Sequence[tuple[int, Line, list[str]]]) -> None:
    """Each line of a rules file comes with its depth, and with the lines that take its place."""
    if all(new == [INDENT * depth + line.text] for depth, line, new in changes):
        return
    is_nested = any(each[0].isspace() for *_, new in changes for each in new)
    for depth, line, new in changes:
        document, number = folder.document(line.span.file), line.span.line
        (header, margin), written = _body_margin(document, number), document.lines[number - 1]
        is_same = new == [INDENT * depth + line.text]
        if header != number:
            if not is_same or (is_nested and _margin(written) != margin + INDENT * depth):
                document.put(number, number, [margin + each for each in new])
            continue
        start = written[: line.span.column - 1]
        if len(new) != 1 or is_nested or (changes[1:] and not is_same):
            document.put(number, number, [start.rstrip(), *(margin + each for each in new)])
        elif not is_same:
            document.put(number, number, [start + new[0]])


def rewrite(folder: Folder, block: Block, new: Sequence[str]) -> None:
    old = [*outline(block.lines)]
    if old:
        places = stand_ins([INDENT * depth + line.text for depth, line in old], new)
        restate(folder, [(*each, lines) for each, lines in zip(old, places, strict=True)])
    elif new:
        document, number = folder.document(block.span.file), block.span.line
        if not document.lines[number - 1].rstrip().endswith(":"):
            document.put(number, number, [document.lines[number - 1].rstrip() + ":"])
        margin = _body_margin(document, number)[1]
        document.insert_after(end_of_block(document.lines, number), [margin + each for each in new])


def append(document: Document, text: str) -> None:
    """A `basis:` at the margin holds for the rest of its file, and so would fall on what is added."""
    if [each.lower() for each in _BASIS.findall(document.edited())[-1:]] not in ([], ["stated"]):
        document.append("basis: stated")
    document.append(text)


def add(folder: Folder, text: str) -> None:
    """A ruling takes the place of one that asks the same question."""
    entries = [*read_entries(parse(text, "new"))]
    sort = entries[0].block.sort if entries else ""
    asked = (entry.block for entry in folder.game.compiled.ruling_entries if sort == "ruling" and not entries[1:])
    if old := next((each for each in asked if each.name.casefold() == entries[0].block.name.casefold()), None):
        folder.notes.append("This takes the place of the ruling that asks the same question.")
        rewrite(folder, old, [INDENT * depth + line.text for depth, line in outline(entries[0].block.lines)])
    elif sort in _APART:
        append(folder.home([sort], RULINGS if sort in ("ruling", "situation") else ""), text)
    elif text.strip():
        append(folder.home(_WORDS, VOCABULARY), text)


def swap(folder: Folder, was: str, text: str) -> None:
    """Put `text` in the place of the block that is written as `was`. A library's is only overlaid."""
    sources = folder.sources
    for block in (each for each in folder.game.compiled.program.blocks if each.span.file in sources.files):
        if block.span.file in sources.libraries or was.partition("\n")[0] not in sources.files[block.span.file]:
            continue
        document, first = folder.document(block.span.file), block.span.line
        if document.lines[first - 1] == was.partition("\n")[0] and as_written(document.lines, block) == was:
            last = end_of_block(document.lines, first)
            is_parted = not text.strip() and document.lines[last : last + 2][:-1] == [""]
            document.put(first, last + is_parted, text.strip("\n").rstrip().split("\n") if text.strip() else [])
            return
    if not any(was in sources.files[name] for name in sources.libraries):
        raise ChangedError("This has been changed in its file since you opened it, so nothing was written.")
    add(folder, text)
