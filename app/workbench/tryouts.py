"""Try a card or rule that is in no file. One with the name of an existing one takes its place."""

from __future__ import annotations

from dataclasses import replace

from ...compiler.build import Compiled
from ...compiler.checks.waivers import is_waived, read_waivers
from ...compiler.declare.blocks import read_entries
from ...compiler.elaborate.abilities import bearer_parts
from ...compiler.elaborate.scope import Mention, Scope
from ...compiler.model import ir
from ...compiler.model.program import Block, card_id
from ...dsl.diagnostics import Diagnostic
from ...dsl.parser import parse, split_lines
from ...dsl.sources import Sources
from ..editing.headers import Card, card_kinds, header_of, name_of, namesake
from ..editing.texts import INDENT, RULE, editable, end_of_block, kind_of, number_in, text_of
from ..loaded import LoadedGame
from ..output.findings import to_findings, working_on
from .catalogue import reading_of
from .drafts import Draft
from .faces import face_of
from .jobs import Row
from .slips import missing_numbers, told_plainly

FILE = "unsaved"


def _draft(card: Card, compiled: Compiled, change: str = "") -> Draft:
    return Draft([(0, Row(change + header_of(card, compiled), card.text.rstrip()))], FILE)


def proof(game: LoadedGame, card: Card) -> object:
    """The errors that the text has against the words already loaded, which is quick. `Tryout` has the last word."""
    compiled, draft = game.compiled, _draft(card, game.compiled)
    words, old = compiled.words, namesake(card, compiled)
    entry = next(read_entries(parse(draft.text, FILE)))
    block = replace(entry.block, sort="rule" if card.kind == RULE else "card", name=name_of(card))
    scope, lines = Scope(words, block), entry.lines
    if block.sort == "card":
        kind, known = card_kinds(compiled)[card.kind], compiled.program.kinds.get(card_id(old.name) if old else "")
        own = frozenset({known.id if known and kind.id in known.parents else kind.id})
        scope = Scope(words, block, Mention(ir.YOU, words.owners(own), "you"), Mention(ir.THIS, own, "this"))
        # These would change the game's words, which only compiling it all can do.
        is_declaring = entry.take("also", "alias") or block.name.casefold() in card.text.casefold()
        lines = [] if is_declaring and not old else [line for line in entry.lines if not number_in(line, compiled)]
    reported = len(compiled.program.diagnostics)
    try:
        bearer_parts(lines, scope)
        errors = [*entry.errors, *compiled.program.diagnostics[reported:]]
    finally:
        del compiled.program.diagnostics[reported:]
    faults = told_plainly(draft.faults(errors), card, compiled)
    return {"face": face_of(block, card.kind, errors, compiled), "faults": faults}


def _without(game: LoadedGame, old: Block | None) -> Sources:
    """The game less a card or rule, and less whatever overrides or extends it."""
    sources = game.sources
    if old is None:
        return sources
    files, blocks = dict(sources.files), game.compiled.program.blocks
    changes = [each for each in blocks if each.sort == "extension" and each.name == old.name]
    for span in (each.span for each in changes if each.span.file in files):
        lines = split_lines(files[span.file])
        last = end_of_block(lines, span.line)
        files[span.file] = "\n".join([*lines[: span.line - 1], *[""] * (last + 1 - span.line), *lines[last:]])
    if old.span.file in files:
        return replace(sources, files=files)
    name = old.name.casefold()
    tables = (replace(x, rows=(*(row for row in x.rows if row.name.text.casefold() != name),)) for x in sources.tables)
    return replace(sources, files=files, tables=tuple(tables))


class Tryout:
    """The whole game, compiled again with the card if that changes anything."""

    def __init__(self, base: LoadedGame, card: Card) -> None:
        self.card, self._base = card, base
        self._old = old = namesake(card, base.compiled)
        is_block = old is not None and old.span.file in base.sources.files
        self._draft = _draft(card, base.compiled, "replace " * is_block)
        is_same_kind = old is not None and kind_of(old, base.compiled) == card.kind
        if old and old.understood and is_same_kind and card.text == editable(old, base.compiled):
            self.game, self._block = base, old
            return
        sources = _without(base, old)
        files = sources.files | {FILE: self._draft.text}
        if old and is_block and not is_same_kind:
            lines = split_lines(files[old.span.file])
            lines[old.span.line - 1] = header_of(card, base.compiled) + ":"
            files[old.span.file] = "\n".join(lines)
        self.game = LoadedGame(base.name, (), replace(sources, files=files))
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
            "faults": told_plainly(self._draft.faults(own), self.card, base),
            "warnings": [*missing_numbers(self._block, compiled)],
            "elsewhere": self._findings(elsewhere),
            "reading": reading_of(self._block, compiled),
            "replaces": self._old is not None,
            "text": self._to_paste(),
        }

    def _to_paste(self) -> str:
        """Pasted at the end of the rules, it gives the game that was tried."""
        base, old = self._base.compiled, self._old
        text = _draft(self.card, base, "replace " * (old is not None)).text + "\n"
        if old and any(each.name == old.name for each in base.overrides):
            own = [line for line in self._block.lines if not number_in(line, base)]
            lines = [f"printed: {' '.join(line.raw() for line in own)}", *split_lines(text_of(own))]
            text += f'\nreplace override "{old.name}":\n' + "".join(f"{INDENT}{each}\n" for each in lines)
        return text

    def conflicts(self) -> object:
        from ...runtime.witness.lint import lint

        waivers, _ = read_waivers(self.game.compiled.program)
        with working_on("the card"):
            found = lint(self.game.compiled, self.game.machine, about=self._block.name)
        kept = sorted((each for each in found if not is_waived(each, waivers)), key=lambda e: e.severity == "note")
        return self._findings(kept)

    def _findings(self, found: list[Diagnostic]) -> object:
        return to_findings(found, self.game.texts, self.game.compiled.program, self.game.sources.tables)
