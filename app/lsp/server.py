"""The protocol's messages, and the positions and addresses in them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcInvalidRequest
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol
from pygls.uris import to_fs_path

from ...dsl.diagnostics import Span
from ...dsl.sources import MANIFEST
from ..output.results import Finding, Location
from .analysis import Analysis, span_of_place
from .games import Games

_SEVERITIES = {"error": lsp.DiagnosticSeverity.Error, "warning": lsp.DiagnosticSeverity.Warning}
_START = lsp.Range(lsp.Position(0, 0), lsp.Position(0, 1))
_BOM = "\ufeff"


class _Protocol(LanguageServerProtocol):
    def handle_message(self, message: Any) -> None:
        """After shutdown pygls drops a request, and the editor would wait for ever."""
        if self._shutdown and hasattr(message, "id") and hasattr(message, "method"):
            refusal = JsonRpcInvalidRequest("The server has been shut down.")
            self._send_response(message.id, error=refusal.to_response_error())
        else:
            super().handle_message(message)


class Server(LanguageServer):
    """`scratch` is a folder for the empty files that stand in for documents which are not on disk."""

    def __init__(self, version: str, scratch: Path) -> None:
        # Whole texts, because pygls would apply an edit at the wrong line after a form feed or a U+2028.
        super().__init__("rulewright", version, lsp.TextDocumentSyncKind.Full, protocol_cls=_Protocol)
        self.games = Games(self._publish, self._complain)
        self.paths: dict[str, Path] = {}
        self.was_shut_down = False
        self._scratch = scratch
        # A byte order mark is no part of the game, but an editor that sends one counts it in its positions.
        self._marks: dict[Path, str] = {}
        self._shown: dict[str, list[lsp.Diagnostic]] = {}

    def take(self, uri: str) -> None:
        """Note a document's text as it now is."""
        known, path = self.paths.get(uri), self._on_disk(uri)
        if path is None and (known is None or known.parent.parent != self._scratch):
            folder = self._scratch / str(len([*self._scratch.iterdir()]))
            folder.mkdir()
            (path := folder / "untitled.rules").touch()
        self.paths[uri] = path = path or self.paths[uri]
        if known and known != path:
            self.games.closed(known)
        text = self.workspace.get_text_document(uri).source
        self._marks[path] = _BOM * text.startswith(_BOM)
        self.games.edited(path, text.removeprefix(_BOM))

    def _on_disk(self, uri: str) -> Path | None:
        name = to_fs_path(uri) if uri.startswith("file:") else None
        try:
            return Path(name).resolve() if name and Path(name).is_file() else None
        except (OSError, ValueError):
            return None

    def uri(self, path: Path) -> str:
        """An open document keeps the editor's own spelling of its address."""
        return next((uri for uri, each in self.paths.items() if each == path), None) or path.as_uri()

    async def analysis(self, uri: str) -> tuple[Analysis, str] | None:
        """The up-to-date game of a document, and the document's name in it."""
        await self.games.settled()
        path = self.paths.get(uri)
        game = self.games.game_of(path) if path else None
        if path and game and game.analysis and path in game.analysis.names:
            return game.analysis, game.analysis.names[path]
        return None

    def units(self, text: str) -> int:
        """The length of some text as the editor counts it: in UTF-16, unless it has asked for another encoding."""
        return len(text) if text.isascii() else self.workspace.position_codec.client_num_units(text)

    def _mark(self, path: Path | None, line: int) -> str:
        return self._marks[path] if line == 0 and path and path in self.games.texts else ""

    def index(self, path: Path | None, lines: Sequence[str], position: lsp.Position) -> int:
        line = lines[position.line] if position.line < len(lines) else ""
        character = position.character - self.units(self._mark(path, position.line))
        return sum(total <= character for total in accumulate(map(self.units, line)))

    def position(self, path: Path | None, line: int, before: str) -> lsp.Position:
        """The place on a line that comes after the text `before`."""
        return lsp.Position(line, self.units(self._mark(path, line) + before))

    def range(self, analysis: Analysis, span: Span) -> lsp.Range:
        number, path = max(span.line - 1, 0), analysis.game.sources.paths.get(span.file)
        line = "".join(analysis.lines.get(span.file, ())[number : number + 1])
        columns = span.column, max(span.end, span.column)
        return lsp.Range(*(self.position(path, number, line[: max(column - 1, 0)]) for column in columns))

    def location(self, analysis: Analysis, span: Span) -> lsp.Location | None:
        path = analysis.game.sources.paths.get(span.file)
        return lsp.Location(self.uri(path), self.range(analysis, span)) if path else None

    def diagnostic(self, analysis: Analysis, finding: Finding, place: Location) -> lsp.Diagnostic:
        others = ((each, self.location(analysis, span_of_place(each))) for each in finding.locations if each != place)
        witness = f"\nWitness:\n{finding.witness.rstrip()}" if finding.witness else ""
        cell = (
            f"In {place.tab or 'the sheet'}, cell {place.cell} ({place.rule}):" if place.cell and not place.text else ""
        )
        return lsp.Diagnostic(
            self.range(analysis, span_of_place(place)),
            "\n".join(filter(None, (cell, finding.message, finding.hint, witness))),
            _SEVERITIES.get(finding.severity, lsp.DiagnosticSeverity.Information),
            finding.code,
            source="rulewright",
            related_information=[
                lsp.DiagnosticRelatedInformation(location, each.rule or each.text.strip())
                for each, location in others
                if location
            ],
        )

    def _diagnostics(self) -> Iterator[tuple[Path, list[lsp.Diagnostic]]]:
        """A file that is in several open games is shown as its own game sees it, which comes last."""
        games = self.games
        for home, game in sorted(games.open.items(), key=lambda each: -len(each[0].options)):
            analysis = game.analysis
            for path, name in analysis.names.items() if analysis else ():
                if analysis and games.homes.get(path, home) == home:
                    yield path, [self.diagnostic(analysis, *each) for each in marks(analysis, name)]
            for path in (path for path, each in games.homes.items() if each == home):
                if not analysis or path not in analysis.names:
                    why = game.trouble or f"This file is not checked until the errors in its {MANIFEST} are mended."
                    yield path, [lsp.Diagnostic(_START, why, lsp.DiagnosticSeverity.Error, source="rulewright")]

    def _publish(self) -> None:
        found = {self.uri(path): each for path, each in self._diagnostics()}
        for uri in {**found, **self._shown}:
            now, is_open = found.get(uri, []), uri in self.paths
            if is_open or now != self._shown.get(uri, []):
                version = self.workspace.get_text_document(uri).version if is_open else None
                self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, now, version))
        self._shown = {uri: each for uri, each in found.items() if each}

    def _complain(self, message: str) -> None:
        self.window_show_message(lsp.ShowMessageParams(lsp.MessageType.Warning, message))


def marks(analysis: Analysis, file: str) -> Iterator[tuple[Finding, Location]]:
    """Where a file's findings are shown. A conflict is shown at each of its rules, since none is the one at fault."""
    for finding in analysis.findings:
        places = [place for place in finding.locations if place.file not in analysis.game.sources.libraries]
        places = (places or [*finding.locations])[: None if finding.status == "confirmed" else 1]
        yield from ((finding, place) for place in places if place.file == file)


def fenced(text: str) -> str:
    """Markdown that shows text as it is."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
