"""`override Name:` gives a card the text to run, where what is printed on it cannot be that."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ...dsl.diagnostics import Diagnostic, Span, problem
from ...dsl.syntax import Line
from ..english.hints import did_you_mean
from ..model.program import Kind
from .blocks import Entry, name_of
from .kinds import duplicate

STALE = "stale-override"
_PRINTED = re.compile(r"printed\s*:\s*", re.IGNORECASE)


@dataclass(frozen=True)
class Override:
    """`quoted` is the card's text as the override has it, and `printed` as the card has it now."""

    name: str
    span: Span
    quoted: str | None
    printed: str
    printed_at: Span

    @property
    def is_stale(self) -> bool:
        return self.quoted is not None and _gist(self.quoted) != _gist(self.printed)

    def warning(self) -> Diagnostic | None:
        if self.quoted is not None and not self.is_stale:
            return None
        message = f"The printed text of '{self.name}' has changed since its override was written."
        if self.quoted is None:
            message = f"The override of '{self.name}' does not quote the printed text, so a change would go unseen."
        hint = f"See that the override says what the card does, and then give it this line:\nprinted: {self.printed}"
        return Diagnostic(STALE, message, self.span, hint, (self.name,), (self.printed_at,), "warning")


def _gist(text: str) -> list[str]:
    """Case, spacing, quotation marks and a last full stop are no change."""
    return re.findall(r"\w+|[^\w\s\"']", text.casefold().rstrip(". \"'"))


def is_override(entry: Entry) -> bool:
    """As against `override: A beats B`."""
    return entry.block.sort == "override" and bool(entry.head)


class Overrides:
    def __init__(self, bearers: Sequence[tuple[Entry, Kind]]) -> None:
        self.cards = {kind.name.casefold(): (entry, kind) for entry, kind in bearers if kind.is_card}
        self.made: dict[str, Override] = {}

    def apply(self, override: Entry, added: Sequence[Line]) -> None:
        """`added` are the lines that `extend` puts on cards, which are no part of what is printed."""
        block, name = override.block, name_of(override.head)
        block.sort = "extension"
        if name.casefold() not in self.cards:
            hint = did_you_mean(name, (kind.name for _, kind in self.cards.values()), "Give its name, and no kind.")
            raise problem("unknown-word", f"There is no card called '{name}' to override.", block.span, hint)
        entry, card = self.cards[name.casefold()]
        block.name = card.name
        if first := self.made.get(card.name):
            raise duplicate(f"override {card.name}", block.span, first.span, "Keep one of them.")
        quotes = [line for line in override.lines if _PRINTED.match(line.text)]
        text = [line for line in override.lines if line not in quotes]
        if not text:
            hint = "Add what the card does, or 'Nothing happens.'"
            raise problem("syntax", "This override has no text to run.", block.span, hint)
        own = [line for line in entry.lines if line not in added]
        quoted = " ".join(_PRINTED.sub("", line.raw(), count=1) for line in quotes) if quotes else None
        printed = " ".join(line.raw() for line in own)
        self.made[card.name] = Override(card.name, block.span, quoted, printed, own[0].span if own else card.block.span)
        entry.lines = [*text, *(line for line in entry.lines if line in added)]
        card.block.lines = (*(line for line in card.block.lines if line not in own), *text)
        card.block.reminders = block.reminders
        card.block.basis = block.basis if block.basis != "stated" else card.block.basis
