"""Work out what a save would write, and try the result, without changing any of the game's files."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from ...dsl.diagnostics import RulewrightError
from ...dsl.files import read_bytes
from ...dsl.sources import MANIFEST, read_game
from ...dsl.tables.gaps import some
from ...dsl.tables.markup import printed
from ..editing.fixes import rewordings
from ..editing.headers import Card, name_of, namesake
from ..editing.texts import editable
from ..loaded import LoadedGame
from ..output.results import Finding
from . import blocks
from .cards import save_card
from .cells import Cells, with_markup, written_in
from .disk import ChangedError, Write
from .folders import Folder


@dataclass(frozen=True)
class CardChange:
    """`was` is the text that it started from, if it started from one of the game's."""

    card: Card
    was: str | None = None


@dataclass(frozen=True)
class TextChange:
    """Blocks to add, or to put in the place of the one that is written as `was`."""

    text: str
    was: str = ""


@dataclass(frozen=True)
class Rewording:
    """The fix of this finding that puts `text` in the place of some words."""

    finding: Finding
    text: str


Change = CardChange | TextChange | Rewording


@dataclass(frozen=True)
class Difference:
    file: str
    is_new: bool
    lines: list[str]


@dataclass(frozen=True)
class Preview:
    """`understood` is how many cards are, before and after. `cautions` say what would be the worse for the save."""

    differences: list[Difference]
    pastes: list[dict[str, object]]
    notes: list[str]
    cautions: list[str]
    understood: tuple[int, int]


@dataclass(frozen=True)
class Plan:
    """`name` opens the game once the writes are made."""

    name: str
    root: Path
    writes: list[Write]
    preview: Preview


def _reword(folder: Folder, cells: Cells, change: Rewording) -> None:
    stale = ChangedError("These words have been changed in their file since they were checked, so nothing was written.")
    fix, place = next((each for each in rewordings(change.finding) if each[0].text == change.text), (None, None))
    if fix is None or place is None:
        raise RulewrightError("This finding has no such fix.")
    if place.file in folder.game.texts:
        document = folder.document(place.file)
        if document.lines[place.line - 1 : place.line] != [place.text]:
            raise stale
        start = document.offset(place.line, place.column)
        document.splice(start, start + len(fix.wrong), fix.text)
        return
    line = place.text[: place.column - 1] + fix.text + place.text[place.end_column - 1 :]
    for table in (each for each in folder.sources.tables if (each.file, each.tab or None) == (place.file, place.tab)):
        rows = [row for row in table.rows if row.name.text == place.rule]
        if rows and place.heading in table.columns and place.text in (cell.text for cell in rows[0].cells):
            old = printed(written := written_in(table, rows[0], place.heading))
            # The line may have a label from its column, or have been wrapped.
            new = old.replace(place.text, line, 1) if place.text in old else old.replace(fix.wrong, fix.text, 1)
            cells.change(table, rows, place.rule, {place.heading: with_markup(written, old, new)})
            return
    raise stale


def _result(folder: Folder, writes: Sequence[Write]) -> LoadedGame:
    """The game as it would be read from the very bytes."""
    # Only the manifest may be a link to a file elsewhere.
    inside = {x: x if x.is_relative_to(folder.origin) else folder.origin / MANIFEST for x in folder.paths.values()}
    files = {name.relative_to(folder.origin): read_bytes(path) for path, name in inside.items()}
    files |= {each.path.relative_to(folder.root): each.after or b"" for each in writes}
    with TemporaryDirectory(prefix="rulewright-") as scratch:
        for name, data in files.items():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).write_bytes(data)
        return LoadedGame(folder.name, (), read_game(Path(scratch, folder.main), folder.options))


def _gist(text: str) -> list[str]:
    lines = (
        re.sub(r"^also: ", "", line).split(", ") if line.startswith("also:") else [line] for line in text.split("\n")
    )
    return sorted(word for parts in lines for part in parts if part != "copies: 1" for word in part.casefold().split())


def _cautions(before: LoadedGame, after: LoadedGame, changes: Sequence[Change]) -> Iterator[str]:
    old, new = (each.compiled.program for each in (before, after))
    known = {(each.message, each.rules) for each in old.diagnostics}
    was_broken = {block.title for block in old.blocks if not block.understood}
    faults = [each for each in new.diagnostics if (each.message, each.rules) not in known]
    if faults := [each for each in faults if not each.rules or not was_broken.issuperset(each.rules)]:
        names = some([*dict.fromkeys(name for each in faults for name in each.rules)] or ["the game"])
        yield f"After this, {names} would not be understood. {faults[0].message}"
    for card in (each.card for each in changes if isinstance(each, CardChange)):
        block = namesake(card, after.compiled)
        text = editable(block, after.compiled) if block else "nothing"
        if _gist(text) != _gist(re.sub(r"(?m)^\s*#.*", "", card.text).translate(str.maketrans("‘’“”", "''\"\""))):
            yield f"Its file cannot hold {name_of(card)} just as you wrote it. It would read:\n{text}"


def _understood(game: LoadedGame) -> int:
    return sum(block.sort == "card" and block.understood for block in game.compiled.program.blocks)


def plan(game: LoadedGame, options: Sequence[str], changes: Sequence[Change]) -> Plan:
    """With no changes, it only makes a game of a sheet, or drops what was kept for a sheet and is not used."""
    folder = Folder(game, options)
    cells = Cells(folder, drops_passed=not changes)
    for change in changes:
        if isinstance(change, CardChange):
            save_card(folder, cells, change.card, change.was)
        elif isinstance(change, Rewording):
            _reword(folder, cells, change)
        elif change.was:
            blocks.swap(folder, change.was, change.text)
        else:
            blocks.add(folder, change.text)
    cells.close()
    if not folder.changed():
        return Plan(game.name, folder.origin, [], Preview([], [], [], [], (_understood(game),) * 2))
    writes = folder.writes()
    after = _result(folder, writes)
    differences = [
        Difference(
            each.path.relative_to(folder.origin).as_posix(), not each.before, each.difference(is_whole=not each.before)
        )
        for each in folder.changed()
    ]
    added = {each[:4] for each in cells.added}
    pastes = [each._asdict() for table in after.sources.tables for each in table.pastes if each[:4] in added]
    cautions, understood = [*_cautions(game, after, changes)], (_understood(game), _understood(after))
    return Plan(folder.name, folder.root, writes, Preview(differences, pastes, folder.notes, cautions, understood))
