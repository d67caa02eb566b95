"""The game as its files now stand, the workers that serve it, and the slow reports that are made in the background."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from dataclasses import replace
from http import HTTPStatus
from pathlib import Path
from time import monotonic
from typing import Any
from uuid import uuid4

from ...dsl.diagnostics import RulewrightError
from ...dsl.sources import GUESSED, Sources, read_game
from ..editing.homes import listed_home
from ..writing.cells import passed_over
from .jobs import Edition, JobError
from .shelf import Shelf
from .simulating import Simulator
from .workers import Worker

# The most seconds for looking something up, for running something, and for each report.
READING, RUNNING, REPORTING = 120, 60, 300
_REPORTS = ("check", "test")
_RULEBOOK = "rulebook"


def _stamp(path: Path) -> object:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino


def _loss(sources: Sources) -> str:
    """Why some of the game could not be read, if so. A fault in a table that still gave its cards is only a finding."""
    read = {table.label for table in sources.tables if table.rows}
    for each in sources.problems:
        if each.severity == "error" and each.span.file not in read:
            place = f"{each.span.file}:{each.span.line}: " if each.span.file else ""
            return f"{place}{each.message} {each.hint}".rstrip()
    return ""


def _main_file(sources: Sources) -> Path:
    return sources.paths[sources.manifest[0]] if sources.manifest else next(iter(sources.paths.values()))


def _read(game: str, options: Sequence[str]) -> Edition:
    """A sheet that has become a game is read as that game."""
    sources = read_game(game, options)
    sheet = _main_file(sources)
    if GUESSED in sources.files and (home := listed_home(sheet, {}, or_unreadable=False)):
        game, options = str(home.path), home.options
        sources = read_game(game, options)
    return Edition(uuid4().hex, game, tuple(options), sources)


class Bench:
    """There are three workers, so that typing never waits for a question, nor a question for a check."""

    def __init__(self, game: str, options: Sequence[str]) -> None:
        self._files = _read(game, options)
        self.shelf = Shelf(_main_file(self._files.sources))
        # The drafts for a sheet that was made a game elsewhere.
        Shelf(Path(game).resolve()).move_to(self.shelf)
        kept = self.shelf.drafts().get(_RULEBOOK)
        # Its name and its text.
        self._rulebook = (str(kept[0]), str(kept[-1])) if isinstance(kept, list) and kept else ("", "")
        self._whole, self._drafting = replace(self._files, version=""), threading.Lock()
        self.reader = Worker(READING, patience=READING)
        self.runner = Worker(RUNNING, patience=2)
        self.simulator = Simulator()
        self._reporter = Worker(REPORTING, patience=0)
        # Each report of this edition that is finished, or the JobError that it ended in. None until one is begun.
        self._reports: dict[str, Any] | None = None
        self._stamps: dict[Path, object] = {}
        self._problem, self._next_retry = _loss(self._files.sources), 0.0
        self._lock = threading.Lock()

    @property
    def edition(self) -> Edition:
        """A bare sheet's words are drafted once, when a job first needs them."""
        with self._drafting:
            read = replace(self._files, rulebook=self._rulebook[1])
            if self._whole.version != read.version:
                if GUESSED in read.sources.files and any(table.rows for table in read.sources.tables):
                    read = replace(read, sources=self.reader.do(replace(read, version=f"{read.version} bare"), "draft"))
                self._whole = read
            return self._whole

    @property
    def title(self) -> str:
        return self._files.sources.title

    @property
    def name(self) -> str:
        return self._files.name

    @property
    def version(self) -> str:
        return self._files.version

    def look(self) -> tuple[object, str]:
        """How the game's files stand just now, and why it cannot all be read, if so."""
        with self._lock:
            self._next_retry = 0
            self._follow_files()
            return {path: _stamp(path) for path in self._files.sources.paths.values()}, self._problem

    def open(self, name: str) -> None:
        """After a save, which may have made the game or taken it away."""
        with self._lock:
            self._take(_read(name, self._files.options))
            self._stamps = {}

    def _take(self, edition: Edition) -> None:
        shelf = Shelf(_main_file(edition.sources))
        self.shelf.move_to(shelf)
        self._files, self._reports, self.shelf = edition, None, shelf

    def use_rulebook(self, book: tuple[str, str] | None) -> None:
        self.shelf.keep({_RULEBOOK: book})
        self._rulebook = book or ("", "")
        self.open(self.name)

    def close(self) -> None:
        self.simulator.stop()
        for worker in (self.reader, self.runner, self._reporter):
            worker.close()

    def status(self) -> dict[str, object]:
        """Pages ask for this every second, so nothing is read or checked while nobody is looking."""
        with self._lock:
            self._follow_files()
            if self._reports is None:
                self._reports = {}
                self._reporter.overtake("report")
                threading.Thread(target=self._make_reports, args=(self._files, self._reports), daemon=True).start()
            is_whole = not _loss(self._files.sources)
            shown = "This is the game as it was last read." if is_whole else "This is only the part that could be read."
            return {
                "version": self._files.version,
                "title": self._files.sources.title,
                "options": self._files.options,
                "problem": self._problem and f"{self._problem} {shown}",
                "reports": [*self._reports],
                "rulebook": self._rulebook[0],
                "passed_pastes": len(passed_over(self._files.sources)),
                "shelf": self.shelf.id,
                "is_bare": GUESSED in self._files.sources.files,
                "pastes": [each._asdict() for table in self._files.sources.tables for each in table.pastes],
            }

    def report(self, name: str) -> Any:
        """None if it is not finished."""
        found = (self._reports or {}).get(name)
        if isinstance(found, JobError):
            raise JobError(found.message, found.status)
        return found

    def _follow_files(self) -> None:
        """Text that cannot be read leaves the last whole edition in place, if there has been one."""
        old = self._files
        # A folder's stamp changes when a file is added, which a wildcard may take in.
        paths = {each for path in old.sources.paths.values() for each in (path, path.parent)}
        stamps = {path: _stamp(path) for path in paths}
        # What is missing has no stamp, so a game that is not whole is read again, for up to a tenth of the time.
        began = monotonic()
        if stamps == self._stamps and not ((self._problem or old.sources.problems) and began >= self._next_retry):
            return
        self._stamps = stamps
        try:
            new = _read(old.name, old.options)
        except RulewrightError as error:
            self._problem = str(error)
            return
        finally:
            self._next_retry = began + 10 * (monotonic() - began)
        self._problem = _loss(new.sources)
        if new.sources != old.sources and (not self._problem or _loss(old.sources)):
            self._take(new)

    def _make_reports(self, edition: Edition, reports: dict[str, Any]) -> None:
        for name in _REPORTS:
            while edition is self._files and name not in reports:
                try:
                    reports[name] = self._reporter.do(self.edition, name, topic="report")
                except JobError as error:
                    # The last edition's thread may, in passing, have overtaken this one.
                    if error.status != HTTPStatus.CONFLICT:
                        reports[name] = error
