"""The games that the open files belong to, each kept up to date as the user types.

Compiling runs on one thread beside the server's own, and the search for conflicts in another process.
"""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from ...dsl.diagnostics import RulewrightError
from ...dsl.sources import MANIFEST
from ..editing.completion import Completer
from ..editing.homes import Home, listed_home
from .analysis import Analysis
from .linting import all_findings

# How many seconds typing must pause before the game is compiled, and then before it is searched for conflicts.
COMPILE_PAUSE, LINT_PAUSE = 0.2, 0.5
_T = TypeVar("_T")


@dataclass
class OpenGame:
    """`trouble` says why the game could not be read at all, if so."""

    analysis: Analysis | None = None
    trouble: str = ""
    completer: Completer | None = None
    is_stale: bool = True
    linting: asyncio.Task[None] | None = None


class Games:
    """`publish` is called when findings change, and `complain` if a check fails."""

    def __init__(self, publish: Callable[[], None], complain: Callable[[str], None]) -> None:
        self._publish, self._complain = publish, complain
        self.texts: dict[Path, str] = {}
        self.homes: dict[Path, Home] = {}
        self.open: dict[Home, OpenGame] = {}
        self._worker = ThreadPoolExecutor(1)
        self._updating: asyncio.Task[None] | None = None
        self._hurry = asyncio.Event()
        self._edits = 0
        self._homes_are_stale = False

    def edited(self, file: Path, text: str) -> None:
        is_new = file not in self.texts
        self.texts[file] = text
        if is_new or file.name == MANIFEST:
            self.files_changed()
            return
        for home, game in self.open.items():
            if self.homes.get(file) == home or not game.analysis or file in game.analysis.names:
                self._expire(game)
        self._schedule()

    def closed(self, file: Path) -> None:
        self.texts.pop(file, None)
        self.files_changed()

    def files_changed(self) -> None:
        self._homes_are_stale = True
        for game in self.open.values():
            self._expire(game)
        self._schedule()
        self._hurry.set()

    def game_of(self, file: Path) -> OpenGame | None:
        return self.open.get(self.homes[file]) if file in self.homes else None

    async def settled(self) -> None:
        """Wait until every edit so far is compiled."""
        while self._updating and not self._updating.done():
            self._hurry.set()
            await asyncio.wait([self._updating])

    async def work(self, job: Callable[[], _T]) -> _T:
        return await asyncio.get_running_loop().run_in_executor(self._worker, job)

    def _expire(self, game: OpenGame) -> None:
        game.is_stale = True
        if game.linting:
            game.linting.cancel()

    def _schedule(self) -> None:
        self._edits += 1
        if self._updating is None or self._updating.done():
            self._hurry.clear()
            self._updating = asyncio.create_task(self._update())

    async def _update(self) -> None:
        done = -1
        while done != self._edits:
            seen = self._edits
            with suppress(TimeoutError):
                await asyncio.wait_for(self._hurry.wait(), COMPILE_PAUSE)
            if seen != self._edits and not self._hurry.is_set():
                continue
            self._hurry.clear()
            done, texts = self._edits, dict(self.texts)
            if self._homes_are_stale:
                self._homes_are_stale = False
                await self._find_homes(texts)
            for home, game in [*self.open.items()]:
                if game.is_stale and done == self._edits:
                    await self._compile(home, game, texts)
        self._publish()
        for game in self.open.values():
            if game.analysis and (not game.linting or game.linting.cancelling() or game.linting.done()):
                game.linting = asyncio.create_task(self._lint(game, game.analysis))

    async def _find_homes(self, texts: dict[Path, str]) -> None:
        listed = await self.work(lambda: {file: listed_home(file, texts) for file in texts})
        # A library that a game uses is shown as part of that game.
        readers = {
            file: home
            for home, game in self.open.items()
            if game.analysis and (home in listed.values() or (home.path in listed and not listed[home.path]))
            for file in game.analysis.names
            if not file.is_relative_to(home.path)
        }
        self.homes = {file: home or readers.get(file, Home(file)) for file, home in listed.items()}
        self.open = {home: self.open.get(home) or OpenGame() for home in self.homes.values()}

    async def _compile(self, home: Home, game: OpenGame, texts: dict[Path, str]) -> None:
        game.is_stale, earlier = False, game.analysis
        try:
            analysis = await self.work(lambda: Analysis(home, texts, earlier))
        except Exception as error:
            is_ours = not isinstance(error, RulewrightError)
            game.analysis = None
            game.trouble = f"Rulewright itself went wrong ({type(error).__name__}: {error})." if is_ours else str(error)
            return
        if earlier and (earlier.game.sources, earlier.lines) == (analysis.game.sources, analysis.lines):
            return
        game.analysis, game.trouble = analysis, ""

    async def _lint(self, game: OpenGame, analysis: Analysis) -> None:
        if analysis.is_linted:
            return
        game.completer = await self.work(analysis.completer)
        try:
            # One at a time, so that an edit or a request waits for no more than one.
            for entry in analysis.game.compiled.ruling_entries:
                await self.work(partial(analysis.compile_rulings, [entry]))
            shown = analysis.findings
            await self.work(analysis.find_every_error)
            if analysis.findings != shown:
                self._publish()
            await asyncio.sleep(LINT_PAUSE)
            analysis.findings = analysis.in_files(await all_findings(analysis.game.sources))
        except Exception as error:
            analysis.findings = [finding for finding in analysis.findings if finding.severity == "error"]
            self._complain(f"{os.path.basename(analysis.game.name)} could not be checked to the end. {error}")
        analysis.is_linted = True
        self._publish()
