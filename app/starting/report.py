"""Tell what `init` wrote, what it drafted, and what to do next."""

from __future__ import annotations

import shlex
import sys
from pathlib import Path
from typing import NamedTuple

from ...dsl.diagnostics import UNREAD
from ...dsl.sources import MANIFEST
from ..checking.tables import show_tables
from ..drafting import lessons
from ..drafting.clues import Clues
from ..drafting.libraries import in_use
from ..drafting.rulebook import Rulebook
from ..loaded import LoadedGame
from ..output.encoding import as_data, to_json
from ..output.page import Page
from ..output.wording import count


class Written(NamedTuple):
    folder: Path
    files: list[str]
    doubts: list[str]
    question: str


def show(game: LoadedGame, book: Rulebook, written: Written, as_json: bool) -> None:
    report, clues = game.check(select=()), Clues(game.sources, game.compiled, book)
    drafts = [*lessons.drafts(clues)]
    only_book, only_cards = lessons.differences(clues) if book else ([], [])
    if as_json:
        data = {key: value for key, value in as_data(report).items() if key in ("cards", "tables", "unknown_words")}
        data |= {"doubts": written.doubts, "warnings": game.unread_warnings(), "question": written.question or None}
        data["libraries"] = in_use(game.sources)
        data["drafts"] = [
            {
                "word": x.term.word,
                "text": x.written,
                "has_gap": x.has_gap,
                "rulebook": book.sentence(x.term.word) or None,
            }
            for x in drafts
        ]
        data |= {"only_in_rulebook": only_book, "only_on_cards": only_cards}
        print(to_json({"files": written.files, **data}), flush=True)
        return
    page, shown = Page(sys.stdout), shlex.quote(str(written.folder))
    show_tables(page, report.tables, every=False)
    for doubt in written.doubts:
        page.say(f"{doubt} Check the guess in {MANIFEST}.", lead=("warning: ", "bold yellow"))
    for finding in (each for each in report.findings if each.code == UNREAD):
        page.say(f"{finding.message} {finding.hint}", lead=("warning: ", "bold yellow"))
    page.say(f"Wrote {', '.join(written.files)}.")
    reworded = sum(each.is_rewording for each in drafts)
    lists = {
        "Libraries": in_use(game.sources),
        "Drafted": [each.term.word for each in drafts if not (each.has_gap or each.is_rewording or each.block.reading)],
        "Reworded": [count(reworded, "phrase")] * bool(reworded),
        "Tried both ways": [each.block.name for each in drafts if each.block.reading],
        "Meaning not given": [each.term.word for each in drafts if each.has_gap],
        "Not known": [*lessons.unknown_words(clues)],
        "Only in the book": only_book,
        "Only on the cards": only_cards,
    }
    for title, words in lists.items():
        if words:
            page.say(", ".join(dict.fromkeys(words)), lead=(f"  {title:<19}", "cyan"))
    page.say(f"{report.cards.understood:,} of {count(report.cards.total, 'card')} understood. Next:")
    for command in (
        f"serve {shown}",
        f"check {shown}",
        *[f'ask {shown} "{written.question}"'] * bool(written.question),
    ):
        page.say(f"rulewright {command}", lead="  ", wrap=False)
    page.write()
