"""Write a game that runs, beside a sheet or in a folder. Nothing that is there is changed."""

from __future__ import annotations

import shlex
from dataclasses import replace
from pathlib import Path

from ...dsl.diagnostics import RulewrightError
from ...dsl.files import read_text
from ...dsl.sources import GUESSED, MANIFEST, read_game, read_sheet
from ..drafting.rulebook import Rulebook
from ..drafting.sheets import drafted
from ..loaded import LoadedGame
from ..output.findings import UncompiledError
from ..output.saving import save_in_folder
from .files import first_files
from .manifest import RULINGS, VOCABULARY
from .report import Written, show
from .sample import SAMPLE

_SHEET = "cards.csv"


def init(where: str, rulebook: str | None, as_json: bool) -> int:
    path = Path(where)
    is_sheet = not path.is_dir() and (bool(path.suffix) or path.exists())
    folder, sheet = (path.parent, path) if is_sheet else (path, path / _SHEET)
    names = [MANIFEST, VOCABULARY, RULINGS, *[_SHEET] * (not is_sheet)]
    if taken := next(
        (folder / name for name in names if (folder / name).is_symlink() or (folder / name).exists()), None
    ):
        advice = f"To start from it, run 'rulewright init {shlex.quote(str(sheet))}'."
        advice = advice if taken == sheet else "Move it away, or start the game in another folder."
        raise RulewrightError(f"{taken} already exists, so nothing was written. {advice}")
    if is_sheet and not sheet.resolve().is_relative_to(folder.resolve()):
        raise RulewrightError(f"{sheet} is a link to a file outside its folder. Give the file itself, or a copy.")
    sources = read_game(sheet) if is_sheet else read_sheet(sheet, {sheet.resolve(): SAMPLE})
    if GUESSED not in sources.files:
        raise RulewrightError(f"{sheet} is not a card table. Give a CSV, TSV, XLSX, ODS, YAML or JSON file.")
    if not any(table.rows for table in sources.tables):
        told = " ".join(f"{each.message} {each.hint}" for each in sources.problems)
        errors = LoadedGame(str(sheet), (), sources).errors()
        raise UncompiledError(f"No cards could be read, so nothing was written.\n{told}", sources.problems, errors)
    book = Rulebook(read_text(Path(rulebook)) if rulebook is not None else "")
    sources = drafted(sources, book)
    texts, question = first_files(LoadedGame(str(sheet), (), sources), sheet)
    save_in_folder(folder, {name: texts.get(name, SAMPLE) for name in names})
    # The manifest states each guess, which settles the doubts about them.
    game = LoadedGame(str(sheet), (), replace(sources, problems=()))
    files, doubts = [(folder / name).as_posix() for name in names], [each.message for each in sources.problems]
    show(game, book, Written(folder, files, doubts, question), as_json)
    return 0
