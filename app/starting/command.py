"""Write a game that runs, beside a sheet or in a folder. Nothing that is there is changed."""

from __future__ import annotations

import re
import shlex
import sys
from dataclasses import replace
from pathlib import Path

from ...dsl.diagnostics import UNREAD, RulewrightError
from ...dsl.sources import GUESSED, MANIFEST, read_game, read_sheet
from ..checking.tables import show_tables
from ..loaded import LoadedGame
from ..output.encoding import as_data, to_json
from ..output.findings import UncompiledError
from ..output.page import Page
from ..output.saving import save_in_folder
from ..output.wording import count
from .files import first_files
from .manifest import RULINGS, VOCABULARY, comment
from .sample import SAMPLE
from .suggestions import suggestions

_SHEET = "cards.csv"


def init(where: str, as_json: bool) -> int:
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
    # The manifest states each guess, which settles the doubts about them.
    doubts = [each.message for each in sources.problems]
    game = LoadedGame(str(sheet), (), replace(sources, problems=()))
    report = game.check(select=["near-duplicate"])
    slips = (
        re.findall(r"'(.+) means (.+)' under", each.hint) for each in report.findings if each.severity == "warning"
    )
    head = comment("The game's own words. The kinds and numbers here were guessed from the sheet.")
    advice = "\n".join(suggestions(game.compiled.words, dict(pair for each in slips for pair in each)))
    first, question = first_files(LoadedGame(str(sheet), (), sources), sheet)
    texts = first | {
        VOCABULARY: "\n\n".join(filter(None, (head, sources.files[GUESSED].strip(), advice))) + "\n",
        _SHEET: SAMPLE,
    }
    save_in_folder(folder, {name: texts[name] for name in names})
    files = [(folder / name).as_posix() for name in names]
    if as_json:
        kept = {key: value for key, value in as_data(report).items() if key in ("cards", "tables", "unknown_words")}
        print(
            to_json(
                {
                    "files": files,
                    **kept,
                    "doubts": doubts,
                    "warnings": game.unread_warnings(),
                    "question": question or None,
                }
            ),
            flush=True,
        )
        return 0
    page, shown = Page(sys.stdout), shlex.quote(str(folder))
    show_tables(page, report.tables, every=False)
    for doubt in doubts:
        page.say(f"{doubt} Check the guess in {MANIFEST}.", lead=("warning: ", "bold yellow"))
    for finding in (each for each in report.findings if each.code == UNREAD):
        page.say(f"{finding.message} {finding.hint}", lead=("warning: ", "bold yellow"))
    page.say(f"Wrote {', '.join(files)}.")
    understood = f"{report.cards.understood:,} of {count(report.cards.total, 'card')} understood"
    blocked = f"; {VOCABULARY} has suggestions for the unknown words" * bool(report.unknown_words)
    page.say(f"{understood}{blocked}. Next:")
    page.say(f"rulewright check {shown}", lead="  ", wrap=False)
    if question:
        page.say(f'rulewright ask {shown} "{question}"', lead="  ", wrap=False)
    page.write()
    return 0
