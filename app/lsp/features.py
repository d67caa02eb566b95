"""What the server does for each message from the editor."""

from __future__ import annotations

import gc
import signal
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from lsprotocol import types as lsp

from ...dsl.diagnostics import Span
from ...dsl.parser import split_lines
from . import highlighting
from .analysis import Analysis, span_of_place
from .fixes import fixes
from .hovering import hover
from .proposals import propose
from .server import Server, fenced, marks
from .symbols import Use

_Handler = TypeVar("_Handler", bound=Callable[..., Any])
_HANDLERS: list[tuple[str, object, Callable[..., Any]]] = []
_WATCHED = "**/*.{rules,yaml,yml,json,csv,tsv,txt,xlsx,ods}"
_ITEMS = {
    "name": lsp.CompletionItemKind.Variable,
    "card": lsp.CompletionItemKind.Class,
    "kind": lsp.CompletionItemKind.Struct,
    "attribute": lsp.CompletionItemKind.Property,
    "zone": lsp.CompletionItemKind.Module,
    "keyword": lsp.CompletionItemKind.Constant,
    "phrase": lsp.CompletionItemKind.Function,
    "word": lsp.CompletionItemKind.Keyword,
}


def _handles(method: str, options: object = None) -> Callable[[_Handler], _Handler]:
    def note(handler: _Handler) -> _Handler:
        _HANDLERS.append((method, options, handler))
        return handler

    return note


def serve() -> int:
    """Talk to an editor over standard input and output, until it says to exit."""
    # Each compile leaves a whole game behind, and a process that lives for days must collect them.
    gc.set_threshold(50_000, 10, 10)
    # An orderly end would wait for the thread that reads standard input.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    with TemporaryDirectory(prefix="rulewright-") as scratch:
        server = Server(version("rulewright"), Path(scratch).resolve())
        for method, options, handler in _HANDLERS:
            server.feature(method, options)(handler)
        server.start_io()
    return 0 if server.was_shut_down else 1


@_handles(lsp.INITIALIZED)
def _initialized(ls: Server, params: lsp.InitializedParams) -> None:
    can = ls.client_capabilities.workspace
    if can and can.did_change_watched_files and can.did_change_watched_files.dynamic_registration:
        options = lsp.DidChangeWatchedFilesRegistrationOptions([lsp.FileSystemWatcher(_WATCHED)])
        watching = lsp.Registration("rulewright-files", lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        ls.client_register_capability(lsp.RegistrationParams([watching]))


@_handles(lsp.SHUTDOWN)
def _shutdown(ls: Server, params: None) -> None:
    ls.was_shut_down = True


@_handles(lsp.TEXT_DOCUMENT_DID_OPEN)
def _opened(ls: Server, params: lsp.DidOpenTextDocumentParams) -> None:
    ls.take(params.text_document.uri)


@_handles(lsp.TEXT_DOCUMENT_DID_CHANGE)
def _changed(ls: Server, params: lsp.DidChangeTextDocumentParams) -> None:
    ls.take(params.text_document.uri)


@_handles(lsp.TEXT_DOCUMENT_DID_CLOSE)
def _closed(ls: Server, params: lsp.DidCloseTextDocumentParams) -> None:
    if path := ls.paths.pop(params.text_document.uri, None):
        ls.games.closed(path)


def _look_again(ls: Server) -> None:
    for uri in [*ls.paths]:
        ls.take(uri)
    ls.games.files_changed()


@_handles(lsp.TEXT_DOCUMENT_DID_SAVE)
def _saved(ls: Server, params: lsp.DidSaveTextDocumentParams) -> None:
    _look_again(ls)


@_handles(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _files_changed(ls: Server, params: lsp.DidChangeWatchedFilesParams) -> None:
    _look_again(ls)


@_handles(lsp.TEXT_DOCUMENT_COMPLETION)
async def _complete(ls: Server, params: lsp.CompletionParams) -> lsp.CompletionList | None:
    uri, position = params.text_document.uri, params.position
    if (path := ls.paths.get(uri)) is None:
        return None
    # The words of a moment ago will do, so that typing never waits for the compiler.
    game = ls.games.game_of(path)
    if not (game and game.completer):
        await ls.games.settled()
        game = ls.games.game_of(path)
    if not (game and game.analysis and game.analysis.names.get(path) in game.analysis.game.sources.files):
        return None
    program = game.analysis.game.compiled.program
    completer = game.completer = game.completer or await ls.games.work(game.analysis.completer)
    lines = split_lines(ls.games.texts.get(path, ""))
    line = "".join(lines[position.line : position.line + 1])[: ls.index(path, lines, position)]
    end = ls.position(path, position.line, line)
    items = [
        lsp.CompletionItem(
            each.text,
            kind=_ITEMS[each.kind],
            detail=each.detail or None,
            sort_text=f"{rank:03}",
            text_edit=lsp.TextEdit(lsp.Range(ls.position(path, position.line, line[: each.start]), end), each.text),
        )
        for rank, each in enumerate(propose([*lines[: position.line], line], program, completer))
    ]
    return lsp.CompletionList(is_incomplete=True, items=items)


async def _pointed_at(ls: Server, uri: str, position: lsp.Position) -> tuple[Analysis, Span, Use | None] | None:
    if (found := await ls.analysis(uri)) is None:
        return None
    analysis, file = found
    column = ls.index(ls.paths.get(uri), analysis.lines.get(file, ()), position) + 1
    place = Span(file, position.line + 1, column, column)
    return analysis, place, await ls.games.work(lambda: analysis.symbols(file).at(place))


@_handles(lsp.TEXT_DOCUMENT_HOVER)
async def _hover(ls: Server, params: lsp.HoverParams) -> lsp.Hover | None:
    if (found := await _pointed_at(ls, params.text_document.uri, params.position)) is None:
        return None
    analysis, place, use = found
    sections = await ls.games.work(lambda: hover(analysis.game, place, use))
    texts = ["\n  ".join([f"{title}{':' * bool(lines)}", *lines]) for title, lines in sections]
    can = ls.client_capabilities.text_document
    if can and can.hover and lsp.MarkupKind.Markdown in (can.hover.content_format or ()):
        content = lsp.MarkupContent(lsp.MarkupKind.Markdown, "\n\n".join(map(fenced, texts)))
    else:
        content = lsp.MarkupContent(lsp.MarkupKind.PlainText, "\n\n".join(texts))
    return lsp.Hover(content, ls.range(analysis, use.span) if use else None) if sections else None


@_handles(lsp.TEXT_DOCUMENT_DEFINITION)
async def _definition(ls: Server, params: lsp.DefinitionParams) -> lsp.Location | None:
    found = await _pointed_at(ls, params.text_document.uri, params.position)
    if found is None or found[2] is None:
        return None
    analysis, file, symbol = found[0], found[1].file, found[2].symbol
    declared = await ls.games.work(lambda: analysis.symbols(file).declaration(symbol))
    return ls.location(analysis, analysis.in_file(declared))


@_handles(lsp.TEXT_DOCUMENT_REFERENCES)
async def _references(ls: Server, params: lsp.ReferenceParams) -> list[lsp.Location]:
    found = await _pointed_at(ls, params.text_document.uri, params.position)
    if found is None or found[2] is None:
        return []
    analysis, symbol = found[0], found[2].symbol
    spans = await ls.games.work(lambda: analysis.symbols().references(symbol))
    declared = {await ls.games.work(lambda: analysis.symbols().declaration(symbol))}
    spans = spans | declared if params.context.include_declaration else spans - declared
    return [location for span in sorted(spans) if (location := ls.location(analysis, analysis.in_file(span)))]


@_handles(lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, lsp.SemanticTokensLegend([*highlighting.STYLES], ["declaration"]))
async def _highlight(ls: Server, params: lsp.SemanticTokensParams) -> lsp.SemanticTokens:
    data: list[int] = []
    found = await ls.analysis(params.text_document.uri)
    if found and (text := found[0].game.sources.files.get(found[1])) is not None:
        (analysis, file), last = found, lsp.Position(0, 0)
        for each in await ls.games.work(lambda: highlighting.stretches(file, text, analysis.symbols(file))):
            marked = ls.range(analysis, each.span)
            start, down = marked.start, marked.start.line - last.line
            data += [down, start.character - (0 if down else last.character), marked.end.character - start.character]
            data += [highlighting.STYLES.index(each.style), int(each.declares)]
            last = start
    return lsp.SemanticTokens(data)


@_handles(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix]))
async def _fix(ls: Server, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    uri = params.text_document.uri
    if (found := await ls.analysis(uri)) is None:
        return []
    analysis, file = found
    actions: dict[tuple[str, Span], lsp.CodeAction] = {}
    for finding, place in marks(analysis, file):
        if not params.range.start.line <= ls.range(analysis, span_of_place(place)).start.line <= params.range.end.line:
            continue
        for fix in await ls.games.work(partial(fixes, finding, place, analysis)):
            target = ls.uri(analysis.game.sources.paths[fix.span.file])
            actions[fix.title, fix.span] = lsp.CodeAction(
                fix.title,
                lsp.CodeActionKind.QuickFix,
                [ls.diagnostic(analysis, finding, place)],
                is_preferred=fix.preferred,
                edit=lsp.WorkspaceEdit({target: [lsp.TextEdit(ls.range(analysis, fix.span), fix.text)]}),
            )
    return [*actions.values()]
