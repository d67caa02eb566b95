"""Find a game's cards and rules, a page at a time, and say all that is known of one."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass

from ...compiler.build import Compiled
from ...compiler.declare.blocks import field_name
from ...compiler.explanations import Explanation, explain
from ...compiler.model.program import GAME_ID, Block, card_id
from ...dsl.diagnostics import Diagnostic, RulewrightError
from ..loaded import LoadedGame
from ..output.encoding import as_data
from ..output.findings import Places, working_on
from .drafts import text_of
from .faces import face_of, kind_of

PAGE = 48
_GROUPS = {"card": "cards", "unknown": "cards", "rule": "rules"}
_GROUPS |= dict.fromkeys(("kind", "period", "event", "to", "action", "define", "keyword", "label", "die"), "terms")


@dataclass(frozen=True)
class _Item:
    key: str
    block: Block
    kind: str
    searched: str


def reading_of(block: Block, compiled: Compiled) -> Explanation | None:
    """None if the block was not declared, or another has taken its name."""
    try:
        with working_on(f"the reading of '{block.title}'"):
            told = explain(compiled, block.title)
    except RulewrightError:
        return None
    here = block.title, block.span.file, block.span.line
    return next((each for each in (told, *told.others) if (each.name, each.file, each.line) == here), None)


class Catalogue:
    def __init__(self, game: LoadedGame) -> None:
        self._compiled, program = game.compiled, game.compiled.program
        self._places = Places(game.texts, program, game.sources.tables)
        self._items: dict[str, _Item] = {}
        repeats = Counter[str]()
        for block in program.blocks:
            if block.sort in _GROUPS:
                # A key outlasts a reload, so it is a name and not a position.
                repeats[block.title] += 1
                key = block.title if repeats[block.title] == 1 else f"{block.title} #{repeats[block.title]}"
                kind = kind_of(block, game.compiled)
                searched = " ".join([block.title, kind, block.id, *(line.raw() for line in block.lines)])
                self._items[key] = _Item(key, block, kind, searched.casefold())
        self._errors: dict[str, list[Diagnostic]] = defaultdict(list)
        for error in program.diagnostics:
            for title in error.rules:
                self._errors[title].append(error)

    def contents(self) -> dict[str, object]:
        groups: dict[str, Counter[str]] = {group: Counter() for group in _GROUPS.values()}
        for item in self._items.values():
            groups[_GROUPS[item.block.sort]][item.kind] += 1
        kinds = self._compiled.program.kinds.values()
        return {
            "groups": {group: counts.most_common() for group, counts in groups.items()},
            "unread": sum(not it.block.understood for it in self._items.values() if _GROUPS[it.block.sort] == "cards"),
            "kinds": [kind.name for kind in kinds if not kind.is_card and kind.id != GAME_ID],
        }

    def search(self, group: str, words: str, kind: str, only: str, start: int, warned: Collection[str]) -> object:
        """Those with every word in their name come first."""
        tests: dict[str, Callable[[Block], bool]] = {
            "unread": lambda block: not block.understood,
            "findings": lambda block: not block.understood or block.name in warned,
            "doubtful": lambda block: block.basis != "stated",
        }
        wanted = words.casefold().split()
        found = [
            item
            for item in self._items.values()
            if all(word in item.searched for word in wanted)
            and (kind in ("", item.kind) or _GROUPS[item.block.sort] != group)
            and (only not in tests or tests[only](item.block))
        ]
        counts = Counter(_GROUPS[item.block.sort] for item in found)
        found = [item for item in found if _GROUPS[item.block.sort] == group]
        found.sort(key=lambda item: not all(word in item.block.title.casefold() for word in wanted))
        return {"counts": counts, "cards": [self._face(item) for item in found[max(start, 0) :][:PAGE]]}

    def detail(self, key: str) -> object:
        item = self._items.get(key) or next((each for each in self._items.values() if each.block.name == key), None)
        if item is None:
            raise RulewrightError(f"The game has no card or rule called '{key}'.")
        block = item.block
        named = re.compile(rf"(?<!\w){re.escape(block.name)}(?!\w)")
        rulings = enumerate(self._compiled.ruling_entries)
        is_editable = block.sort in ("card", "rule") and not block.reading
        text = "".join(f"also: {kind}\n" for kind in self._further_kinds(block)) + text_of(block.lines)
        override = next((each for each in self._compiled.overrides if each.name == block.name), None)
        return {
            "face": self._face(item),
            "reading": reading_of(block, self._compiled),
            "source": block.source,
            "place": self._places.locate(block.span),
            "printed": override.printed if override and block.sort == "card" else None,
            "text": text if is_editable else None,
            "named_in": [at for at, entry in rulings if any(named.search(line.raw()) for line in entry.lines)],
        }

    def _further_kinds(self, block: Block) -> list[str]:
        """A table gives a card's further kinds in a cell, and not in a line."""
        kinds = self._compiled.program.kinds
        card = kinds.get(card_id(block.name)) if block.sort == "card" else None
        further = card.parents[1:] if card and "also" not in map(field_name, block.lines) else ()
        return [kinds[each].name for each in further]

    def _face(self, item: _Item) -> dict[str, object]:
        errors = self._errors.get(item.block.title, []) if not item.block.understood else []
        face = face_of(item.block, item.kind, errors, self._compiled)
        numbers = (*(("also", kind) for kind in self._further_kinds(item.block)), *face.numbers)
        # Findings and rulings name a rule without its reading.
        return {**as_data(face), "numbers": numbers, "id": item.key, "rule": item.block.name}
