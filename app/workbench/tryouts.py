"""Try a card or rule that is in no file. One with the name of an existing one takes its place."""

from __future__ import annotations

import re
from dataclasses import replace

from ...compiler.build import Compiled
from ...compiler.checks.waivers import is_waived, read_waivers
from ...compiler.declare.blocks import SORTS, read_entries
from ...compiler.elaborate.scope import Mention, Scope
from ...compiler.elaborate.text import bearer_parts
from ...compiler.model import ir
from ...compiler.model.program import Block, Kind, card_id
from ...dsl.diagnostics import Diagnostic, RulewrightError
from ...dsl.parser import parse, split_lines
from ..loaded import LoadedGame
from ..output.findings import to_findings, working_on
from .catalogue import reading_of
from .drafts import Draft
from .faces import face_of, kind_of, number_in
from .jobs import Card, Row

FILE = "unsaved"


def _name(card: Card) -> str:
    return " ".join(card.name.split()) or ("New rule" if card.kind == "rule" else "New card")


def _header(card: Card, compiled: Compiled) -> str:
    name, kinds = _name(card), compiled.program.kinds
    if card.kind == "rule":
        is_plain = True
    elif card.kind in kinds and not kinds[card.kind].is_card:
        is_plain = card.kind.split()[0] not in SORTS and not any(each.startswith(f"{card.kind} ") for each in kinds)
    else:
        raise RulewrightError(f"The game has no kind called '{card.kind}'. Choose another.")
    if re.search('["“”]', name):
        raise RulewrightError("A name cannot have double quotation marks in it. Use single ones.")
    return f"{card.kind} {name}" if is_plain and re.fullmatch(r"[A-Za-z ]+", name) else f'{card.kind} "{name}"'


def _replaced(card: Card, compiled: Compiled) -> Block | None:
    name = _name(card).casefold()
    namesakes = (block for block in compiled.program.blocks if block.name.casefold() == name)
    return next((block for block in namesakes if kind_of(block, compiled) == card.kind), None)


def _draft(card: Card, compiled: Compiled, may_replace: bool = True) -> Draft:
    change = "replace " if may_replace and _replaced(card, compiled) else ""
    return Draft([(0, Row(change + _header(card, compiled), card.text.rstrip()))], FILE)


def proof(game: LoadedGame, card: Card) -> object:
    """The errors that the text has against the words already loaded, which is quick. `Tryout` has the last word."""
    compiled, draft = game.compiled, _draft(card, game.compiled)
    words, kinds = compiled.words, compiled.program.kinds
    entry = next(read_entries(parse(draft.text, FILE)))
    block = replace(entry.block, sort="rule" if card.kind == "rule" else "card", name=_name(card))
    old = _replaced(card, compiled)
    scope, lines = Scope(words, block), entry.lines
    if block.sort == "card":
        kind: Kind = kinds.get(card_id(old.name) if old else "", kinds[card.kind])
        own = frozenset({kind.id})
        scope = Scope(words, block, Mention(ir.YOU, words.owners(own), "you"), Mention(ir.THIS, own, "this"))
        # These would change the game's words, which only compiling it all can do.
        is_declaring = entry.take("also", "alias") or block.name.casefold() in card.text.casefold()
        lines = [] if is_declaring and not old else [line for line in entry.lines if not number_in(line, compiled)]
    known = len(compiled.program.diagnostics)
    try:
        bearer_parts(lines, scope)
        errors = [*entry.errors, *compiled.program.diagnostics[known:]]
    finally:
        del compiled.program.diagnostics[known:]
    return {"face": face_of(block, card.kind, errors, compiled), "faults": draft.faults(errors)}


def _without_override(game: LoadedGame, card: Card) -> dict[str, str]:
    """The game's files. An override of the card would be run in place of the text that is being tried."""
    files, old = dict(game.sources.files), _replaced(card, game.compiled)
    for span in (each.span for each in game.compiled.overrides if old and each.name == old.name):
        block = next(line for line in parse(files[span.file], span.file) if line.span.line == span.line)
        gone = {line.span.line for line in block.walk()}
        lines = enumerate(split_lines(files[span.file]), 1)
        files[span.file] = "\n".join("" if number in gone else line for number, line in lines)
    return files


class Tryout:
    """The whole game, compiled again with the card."""

    def __init__(self, base: LoadedGame, card: Card) -> None:
        self.card, self._base = card, base
        self._draft = _draft(card, base.compiled)
        sources = replace(base.sources, files=_without_override(base, card) | {FILE: self._draft.text})
        self.game = LoadedGame(base.name, (), sources)
        self._block = next(block for block in self.game.compiled.program.blocks if block.span.file == FILE)

    def reading(self) -> object:
        compiled, base = self.game.compiled, self._base.compiled
        before = {(each.code, each.span) for each in base.program.diagnostics}
        own: list[Diagnostic] = []
        elsewhere: list[Diagnostic] = []
        for error in compiled.program.diagnostics:
            if error.span.file == FILE or self._block.title in error.rules:
                own.append(error)
            elif (error.code, error.span) not in before:
                elsewhere.append(error)
        return {
            "face": face_of(self._block, self.card.kind, own, compiled),
            "faults": self._draft.faults(own),
            "elsewhere": self._findings(elsewhere),
            "reading": reading_of(self._block, compiled),
            "replaces": _replaced(self.card, base) is not None,
            "text": _draft(self.card, base, may_replace=False).text + "\n",
        }

    def conflicts(self) -> object:
        from ...runtime.witness.lint import lint

        waivers, _ = read_waivers(self.game.compiled.program)
        with working_on("the card"):
            found = lint(self.game.compiled, self.game.machine, about=self._block.name)
        kept = sorted((each for each in found if not is_waived(each, waivers)), key=lambda e: e.severity == "note")
        return self._findings(kept)

    def _findings(self, found: list[Diagnostic]) -> object:
        return to_findings(found, self.game.texts, self.game.compiled.program, self.game.sources.tables)
