"""One compile of a game, with the editor's unsaved text in place of its files."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ...compiler.matcher import Parse
from ...compiler.resolve import chosen_parses
from ...dsl.diagnostics import RulewrightError, Span
from ...dsl.parser import split_lines
from ...dsl.sources import read_game, read_text
from ...dsl.tables.model import WORKBOOKS
from ..completion import Completer
from ..findings import Places
from ..loaded import LoadedGame
from ..results import Finding, Location
from .homes import Home
from .symbols import Symbols

# How many lines of a file one row of a table is looked for in.
_ROW_LINES = 10


def span_of_place(place: Location) -> Span:
    return Span(place.file, place.line, place.column, place.end_column)


class Analysis:
    """`findings` are the compile errors at first, and all the findings once `is_linted`."""

    def __init__(self, home: Home, unsaved: Mapping[Path, str]) -> None:
        self._parses: list[Parse] = []
        listening = chosen_parses.set(self._parses)
        try:
            self.game = LoadedGame(str(home.path), home.options, read_game(home.path, home.options, unsaved))
            errors = self.game.errors()
        finally:
            chosen_parses.reset(listening)
        sources = self.game.sources
        self.names = {path: name for name, path in sources.paths.items()}
        self.lines = {name: split_lines(text) for name, text in self.game.texts.items()}
        for name, path in sources.paths.items():
            if name not in self.lines and path.suffix.lower() not in WORKBOOKS:
                with suppress(RulewrightError):
                    self.lines[name] = split_lines(unsaved[path] if path in unsaved else read_text(path))
        self._places = Places(self.game.texts, self.game.compiled.program, sources.tables)
        self.findings = self.in_files(errors)
        self.is_linted = False

    def in_files(self, findings: Iterable[Finding]) -> list[Finding]:
        return [replace(each, locations=tuple(map(self._in_file, each.locations))) for each in findings]

    def in_file(self, span: Span) -> Span:
        return span_of_place(self._in_file(self._places.locate(span)))

    def _in_file(self, place: Location) -> Location:
        """A place in a table counts within its cell. Find that in the file's text, or else mark the row's start."""
        if place.file in self.game.texts:
            return place
        lines = self.lines.get(place.file, ())
        # Line breaks within earlier cells put a row further down than its number, so its card's name is found first.
        first = max(place.line - 1, 0)
        start = next((at for at in range(first, len(lines)) if place.rule in lines[at]), first) if place.cell else first
        for number, line in enumerate(lines[start : start + _ROW_LINES] if place.text else (), start + 1):
            if (at := line.find(place.text)) >= 0:
                return replace(
                    place, line=number, column=place.column + at, end_column=place.end_column + at, text=line
                )
        return replace(place, line=start + 1 if lines else 1, column=1, end_column=2, text="")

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
