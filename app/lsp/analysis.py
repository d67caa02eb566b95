"""One compile of a game, with the editor's unsaved text in place of its files."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ...compiler.declare.blocks import Entry
from ...compiler.elaborate.resolve import chosen_parses
from ...compiler.english.matcher import Parse
from ...dsl.diagnostics import RulewrightError, Span
from ...dsl.files import read_text
from ...dsl.parser import split_lines
from ...dsl.sources import read_game
from ...dsl.tables.model import WORKBOOKS
from ..drafting.clues import Clues
from ..drafting.rulebook import Rulebook
from ..editing.completion import Completer
from ..editing.homes import Home
from ..loaded import LoadedGame
from ..output.findings import Places, to_findings
from ..output.results import Finding, Location
from .symbols import Symbols

# How many lines of a file one row of a table is looked for in.
_ROW_LINES = 10
_RULINGS_AT_ONCE = 20


def span_of_place(place: Location) -> Span:
    return Span(place.file, place.line, place.column, place.end_column)


def _text(entry: Entry) -> tuple[str, ...]:
    return entry.block.span.file, entry.block.name, *(line.raw() for line in entry.block.lines)


class Analysis:
    """Rulings take most of a large game's compile, so at first only those that were just edited are compiled.

    `findings` are then the errors so far, with those of an `earlier` analysis that have yet to be looked for again.
    """

    def __init__(self, home: Home, unsaved: Mapping[Path, str], earlier: Analysis | None = None) -> None:
        self._parses: list[Parse] = []
        with self._listening():
            self.game = LoadedGame(str(home.path), home.options, read_game(home.path, home.options, unsaved))
        sources = self.game.sources
        self.names = {path: name for name, path in sources.paths.items()}
        self.lines = {name: split_lines(text) for name, text in self.game.texts.items()}
        for name, path in sources.paths.items():
            if name not in self.lines and path.suffix.lower() not in WORKBOOKS:
                with suppress(RulewrightError):
                    self.lines[name] = split_lines(unsaved[path] if path in unsaved else read_text(path))
        self._places = Places(self.game.texts, self.game.compiled.program, sources.tables)
        self.is_linted = False
        self._rulings = {_text(entry): entry for entry in self.game.compiled.ruling_entries}
        seen = earlier._rulings if earlier else {}
        edited = [each for text, each in self._rulings.items() if text not in seen][:_RULINGS_AT_ONCE]
        with self._listening():
            errors = replace(self.game.compiled, ruling_entries=edited).diagnostics()
        self.findings = self.in_files(to_findings(errors, self.game.texts, self.game.compiled.program, sources.tables))
        self.findings += self._carried_over(earlier, edited) if earlier else ()

    @contextmanager
    def _listening(self) -> Iterator[None]:
        listening = chosen_parses.set(self._parses)
        try:
            yield
        finally:
            chosen_parses.reset(listening)

    def compile_rulings(self, entries: Iterable[Entry]) -> None:
        with self._listening():
            for entry in entries:
                self.game.compiled.ruling(entry)

    def find_every_error(self) -> None:
        with self._listening():
            errors = self.in_files(self.game.errors())
        self.findings = [*errors, *(each for each in self.findings if each.severity != "error")]

    def symbols(self, file: str | None = None) -> Symbols:
        """Complete for one file, or for all."""
        self.compile_rulings(each for each in self.game.compiled.ruling_entries if file in (None, each.block.span.file))
        return self._symbols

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
    def _symbols(self) -> Symbols:
        return Symbols(self.game, self._parses)

    @cached_property
    def clues(self) -> Clues:
        return Clues(self.game.sources, self.game.compiled, Rulebook())

    def completer(self) -> Completer:
        """One that has indexed the game already, so that no keystroke pays for that."""
        completer = Completer(self.game.compiled)
        for sort in ("card", "when"):
            completer.complete("", 0, sort)
        return completer

    def _carried_over(self, earlier: Analysis, compiled: Sequence[Entry]) -> Iterator[Finding]:
        program, done = self.game.compiled.program, {entry.block for entry in compiled}
        for finding in earlier.findings:
            places = [place for each in finding.locations if (place := self._moved(each, earlier))]
            if not places or len(places) < len(finding.locations):
                continue
            block = program.block_at(span_of_place(places[0]))
            if finding.severity != "error" or (block and block.sort in ("ruling", "waive") and block not in done):
                yield replace(finding, locations=tuple(places))

    def _moved(self, place: Location, earlier: Analysis) -> Location | None:
        old, new = (
            [number for number, line in enumerate(each.lines.get(place.file, ()), 1) if line == place.text]
            for each in (earlier, self)
        )
        return replace(place, line=new[old.index(place.line)]) if len(old) == len(new) and place.line in old else None
