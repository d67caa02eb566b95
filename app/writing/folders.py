"""A game's files as a save will leave them, and which of them takes a new block."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from ...dsl.diagnostics import RulewrightError
from ...dsl.files import read_bytes
from ...dsl.sources import BUNDLED, GUESSED, MANIFEST, read_game
from ..loaded import LoadedGame
from ..starting.files import first_files
from ..starting.manifest import RULINGS, VOCABULARY
from .disk import Write
from .documents import Document


class Folder:
    """A bare sheet becomes a game beside itself, and a bundled game is copied into the current folder.

    `name` is what the game is then opened by, and `notes` tell the designer of anything that they did not ask for.
    """

    def __init__(self, game: LoadedGame, options: Collection[str]) -> None:
        self.game, self.sources, self.options = game, game.sources, tuple(options)
        self.paths = {name: path for name, path in self.sources.paths.items() if name not in self.sources.libraries}
        main = self.paths[self.sources.manifest[0]] if self.sources.manifest else next(iter(self.paths.values()))
        self.origin = self.root = Path(game.name).resolve() if os.path.isdir(game.name) else main.parent
        self.name = game.name
        self.main = "" if self.sources.manifest or GUESSED in self.sources.files else main.name
        self.notes: list[str] = []
        self.documents: dict[str, Document] = {}
        if GUESSED in self.sources.files:
            self._start(main)
        elif self.origin.parent == BUNDLED.resolve() and not os.path.exists(game.name):
            self.root = Path.cwd().resolve() / self.origin.name
            self.name = str(self.root)
            self.notes.append(f"This game comes with Rulewright, so it is first copied to {self.root}.")

    def _start(self, sheet: Path) -> None:
        for name, text in first_files(self.game, sheet).texts.items():
            if os.path.lexists(self.root / name):
                advice = "Move the sheet into a folder of its own, and open it there."
                raise RulewrightError(f"The sheet cannot become a game here, since {name} already exists. {advice}")
            self.documents[GUESSED if name == VOCABULARY else name] = Document(self.root / name, text)
        typed = Path(self.name).parent
        self.name = str(typed if typed.resolve() == self.root else self.root)
        self.notes.append("The sheet becomes a game, with three new files beside it.")

    def document(self, name: str) -> Document:
        if name not in self.documents:
            if name not in self.paths:
                raise RulewrightError(f"{name} comes with Rulewright, and cannot be changed.")
            stated = [each.given.encoding for each in self.sources.tables if each.file == name]
            self.documents[name] = Document.read(self.paths[name], *stated[:1], is_sheet=bool(stated))
        return self.documents[name]

    @property
    def rules_files(self) -> list[str]:
        return [name for name in self.sources.files if name not in self.sources.libraries]

    def home(self, sorts: Collection[str], usual: str = VOCABULARY, *, in_option: bool = True) -> Document:
        """The file called `usual`, or else the one with the most blocks of these sorts.

        What was written with an option on may need that option, so it goes into one of its files.
        """
        if GUESSED in self.sources.files:
            return self.documents[RULINGS if usual == RULINGS else GUESSED]
        names = self.rules_files
        main = read_game(self.game.name).files if self.options else names
        names = [each for each in names if each not in main and in_option] or [each for each in names if each in main]
        if not names:
            return self._first_rules_file()
        having = Counter(block.span.file for block in self.game.compiled.program.blocks if block.sort in sorts)
        return self.document(max(names, key=lambda name: (Path(name).name == usual, having[name])))

    def _first_rules_file(self) -> Document:
        assert self.sources.manifest
        if VOCABULARY not in self.documents:
            manifest = self.document(self.sources.manifest[0])
            if os.path.lexists(self.origin / VOCABULARY) or any(each.startswith("rules") for each in manifest.lines):
                raise RulewrightError(
                    f"The game has no rules file to save into. List one under 'rules:' in {MANIFEST}."
                )
            manifest.append(f"rules: [{VOCABULARY}]")
            self.documents[VOCABULARY] = Document(self.origin / VOCABULARY, "")
        return self.documents[VOCABULARY]

    def changed(self) -> list[Document]:
        return [each for each in self.documents.values() if each.before is None or each.edited() != each.text]

    def writes(self) -> list[Write]:
        """The manifest comes last, so that there is never a game with only some of its files."""
        writes = {each.path: each.write() for each in self.changed()}
        if self.root != self.origin:
            files = (each for each in self.origin.rglob("*") if each.is_file())
            data = {each: writes[each].after if each in writes else read_bytes(each) for each in files}
            writes = {each: Write(self.root / each.relative_to(self.origin), None, data[each]) for each in data}
        return sorted(writes.values(), key=lambda each: (each.path.name == MANIFEST, each.path))
