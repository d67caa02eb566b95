"""Find the ruling that a question in free words is asking for, or say why none is."""

from __future__ import annotations

from ..compiler.blocks import Entry
from ..compiler.build import Compiled
from .results import Candidate


class Finder:
    def __init__(self, compiled: Compiled) -> None:
        self.entries = compiled.ruling_entries

    def find(self, question: str) -> tuple[Entry | None, tuple[Candidate, ...]]:
        asked = question.strip().casefold()
        for entry in self.entries:
            if asked in (entry.block.id.casefold(), entry.block.name.casefold()):
                return entry, ()
        near = [each.block for each in self.entries if asked in each.block.name.casefold()]
        return None, tuple(Candidate(block.id or None, block.name, "") for block in near[:5])
