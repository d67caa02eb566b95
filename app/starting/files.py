"""The three files that make a game of a sheet."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...dsl.sources import GUESSED, MANIFEST
from ..drafting.libraries import in_use
from ..loaded import LoadedGame
from .first_ruling import first_ruling
from .manifest import RULINGS, VOCABULARY, comment, manifest


class FirstFiles(NamedTuple):
    """`question` is that of the first ruling, or is empty if no ruling could be made."""

    texts: dict[str, str]
    question: str


def first_files(game: LoadedGame, sheet: Path) -> FirstFiles:
    """`game` is the sheet with the words that were drafted for it."""
    sources = game.sources
    # The manifest states each guess, which settles the doubts about them.
    settled = LoadedGame(game.name, (), replace(sources, problems=())) if sources.problems else game
    question, ruling = first_ruling(settled) or ("", "")
    title = sheet.stem if sheet.stem.lower() != "cards" else sheet.parent.resolve().name
    doubts = [each.message for each in sources.problems]
    texts = {
        MANIFEST: manifest(title or "Untitled", sheet.name, sources.tables, in_use(sources), doubts),
        VOCABULARY: sources.files[GUESSED],
        RULINGS: comment("Questions with their answers. 'rulewright test' runs them all.") + f"\n\n{ruling}",
    }
    return FirstFiles(texts, question)
