"""One compile of a game, with the editor's unsaved text in place of its files."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ...compiler.matcher import Parse
from ...compiler.resolve import chosen_parses
from ...dsl.parser import split_lines
from ...dsl.sources import read_game
from ..completion import Completer
from ..loaded import LoadedGame
from ..results import Finding, Location
from .homes import Home
from .symbols import Symbols


class Analysis:
    """`findings` are the compile errors at first, and all the findings once `is_linted`."""

    def __init__(self, home: Home, unsaved: Mapping[Path, str]) -> None:
        self._parses: list[Parse] = []
        listening = chosen_parses.set(self._parses)
        try:
            self.game = LoadedGame(str(home.path), home.options, read_game(home.path, home.options, unsaved))
            self.findings: Sequence[Finding] = self.game.errors()
        finally:
            chosen_parses.reset(listening)
        self.is_linted = False
        self.names = {path: name for name, path in self.game.sources.paths.items()}
        self.lines = {name: split_lines(text) for name, text in self.game.texts.items()}

    @cached_property
    def symbols(self) -> Symbols:
        return Symbols(self.game, self._parses)

    def completer(self) -> Completer:
        """One that has indexed the game already, so that no keystroke pays for that."""
        completer = Completer(self.game.compiled)
        for sort in ("card", "when"):
            completer.complete("", 0, sort)
        return completer

    def carried_over(self, earlier: Analysis) -> Iterator[Finding]:
        """Earlier warnings whose lines are still there, to show until the search has run again."""
        for finding in earlier.findings:
            places = [self._moved(place, earlier) for place in finding.locations]
            if finding.severity != "error" and all(places):
                yield replace(finding, locations=tuple(filter(None, places)))

    def _moved(self, place: Location, earlier: Analysis) -> Location | None:
        old, new = (
            [number for number, line in enumerate(each.lines.get(place.file, ()), 1) if line == place.text]
            for each in (earlier, self)
        )
        return replace(place, line=new[old.index(place.line)]) if len(old) == len(new) and place.line in old else None
