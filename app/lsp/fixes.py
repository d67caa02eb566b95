"""A finding's fixes as edits to the file that it is shown in."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...dsl.diagnostics import Span
from ..drafting.clues import Clues
from ..drafting.lessons import proposals
from ..drafting.terms import declaration
from ..editing.fixes import respelling, rewordings, settlements
from ..editing.texts import end_of_block
from ..output.results import Finding, Location
from ..starting.manifest import VOCABULARY
from .analysis import Analysis, span_of_place

_MOST_PROPOSALS = 4
_UNREAD = ("unknown-word", "no-phrase")


class Edit(NamedTuple):
    """Put `text` in the place of `span`. One that is `preferred` takes no decision for the designer."""

    title: str
    span: Span
    text: str
    preferred: bool = False


def _declarations(place: Location, clues: Clues) -> Iterator[tuple[str, str]]:
    """What an unknown word may be, each with a title."""
    word = place.text[place.column - 1 : place.end_column - 1]
    for term in proposals(word, clues)[:_MOST_PROPOSALS] if word.strip() else ():
        text = declaration(term, clues.cast)
        header, *body = text.split("\n")
        said = " ".join([header, body[0].strip()] if body and "gap:" not in body[0] else [header.removesuffix(":")])
        yield f"Add '{said}'", text


def _after(place: Location, analysis: Analysis) -> Span | None:
    """Where a block can be added: below the one at fault, or for a table, at the end of the game's words."""
    sources = analysis.game.sources
    own = [name for name in sources.files if name not in sources.libraries and name in sources.paths]
    if not own:
        return None
    file = place.file if place.file in own else max(own, key=lambda name: name.endswith(VOCABULARY))
    lines = analysis.lines[file]
    filled = max((number for number, line in enumerate(lines, 1) if line.strip()), default=1)
    last = min(end_of_block(lines, place.line), filled) if file == place.file else filled
    return Span(file, last, len(lines[last - 1]) + 1, len(lines[last - 1]) + 1)


def fixes(finding: Finding, place: Location, analysis: Analysis) -> list[Edit]:
    spelling, here = respelling(finding), (place.file, place.line)
    own = ((fix, at) for fix, at in rewordings(finding) if (at.file, at.line) == here)
    edits = [Edit(fix.says, span_of_place(at), fix.text, preferred=(fix, at) == spelling) for fix, at in own]
    if span := _after(place, analysis):
        newline = "".join(re.findall(r"\r\n|\r|\n", analysis.game.texts[span.file])[:1]) or "\n"
        blocks = [(f"Add '{each.text}'", each.text) for each in settlements(finding)]
        blocks += _declarations(place, analysis.clues) if finding.code in _UNREAD else ()
        edits += (Edit(title, span, f"\n\n{text}".replace("\n", newline)) for title, text in blocks)
    return edits
