"""Find a game's cards and rules, a page at a time, and say all that is known of one."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass

from ...compiler.build import Compiled
from ...compiler.explanations import Explanation, explain
from ...compiler.model.program import Block
from ...dsl.diagnostics import Diagnostic, RulewrightError
from ...dsl.parser import split_lines
from ..editing.headers import card_kinds
from ..editing.texts import as_written, editable, further_kinds, kind_of
from ..loaded import LoadedGame
from ..output.encoding import as_data
from ..output.findings import Places, working_on
from .faces import face_of

PAGE = 48
_STRAIGHT = str.maketrans("‘’“”„−–", '\'\'"""--')
_GROUPS = {"card": "cards", "unknown": "cards", "rule": "rules"}
_GROUPS |= dict.fromkeys(("kind", "period", "event", "to", "action", "define", "keyword", "label", "die"), "terms")


@dataclass(frozen=True)
class _Item:
    key: str
    block: Block
    kind: str
    searched: str


def _plain(text: str) -> str:
    return " ".join(text.translate(_STRAIGHT).casefold().split())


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
        self._files = game.sources.files
        repeats, printed = Counter[str](), {each.name: each.printed for each in game.compiled.overrides}
        for block in program.blocks:
            if block.sort in _GROUPS:
                # A key outlasts a reload, so it is a name and not a position.
                repeats[block.title] += 1
                key = block.title if repeats[block.title] == 1 else f"{block.title} #{repeats[block.title]}"
                kind = kind_of(block, game.compiled)
                names = [block.title, kind, *further_kinds(block, game.compiled), block.id]
                texts = [*(line.raw() for line in block.lines), printed.get(block.name, "")]
                self._items[key] = _Item(key, block, kind, _plain(" ".join([*names, *texts])))
        self._errors: dict[str, list[Diagnostic]] = defaultdict(list)
        for error in program.diagnostics:
            for title in error.rules:
                self._errors[title].append(error)

    def contents(self) -> dict[str, object]:
        groups: dict[str, Counter[str]] = {group: Counter() for group in _GROUPS.values()}
        for item in self._items.values():
            groups[_GROUPS[item.block.sort]][item.kind] += 1
        return {
            "groups": {group: counts.most_common() for group, counts in groups.items()},
            "unread": sum(not it.block.understood for it in self._items.values() if _GROUPS[it.block.sort] == "cards"),
            "kinds": [*card_kinds(self._compiled)],
        }

    def search(self, group: str, words: str, kind: str, only: str, start: int, warned: Collection[str]) -> object:
        """Those with every word in their name come first."""
        tests: dict[str, Callable[[Block], bool]] = {
            "unread": lambda block: not block.understood,
            "findings": lambda block: not block.understood or block.name in warned,
            "doubtful": lambda block: block.basis != "stated",
        }
        wanted = [phrase or word for phrase, word in re.findall(r'"([^"]+)"?|([^\s"]+)', _plain(words))]
        found = [
            item
            for item in self._items.values()
            if all(word in item.searched for word in wanted)
            and (kind in ("", item.kind) or _GROUPS[item.block.sort] != group)
            and (only not in tests or tests[only](item.block))
        ]
        counts = Counter(_GROUPS[item.block.sort] for item in found)
        found = [item for item in found if _GROUPS[item.block.sort] == group]
        found.sort(key=lambda item: not all(word in _plain(item.block.title) for word in wanted))
        return {"counts": counts, "cards": [self._face(item) for item in found[max(start, 0) :][:PAGE]]}

    def detail(self, key: str) -> object:
        item = self._items.get(key) or next((each for each in self._items.values() if each.block.name == key), None)
        if item is None:
            raise RulewrightError(f"The game has no card or rule called '{key}'.")
        block = item.block
        named = re.compile(rf"(?<!\w){re.escape(block.name)}(?!\w)")
        rulings = enumerate(self._compiled.ruling_entries)
        is_text, file = (
            block.sort in ("card", "rule") and key in (block.title, block.name),
            self._files.get(block.span.file),
        )
        override = next((each for each in self._compiled.overrides if each.name == block.name), None)
        return {
            "face": self._face(item),
            "reading": reading_of(block, self._compiled),
            "source": block.source,
            "place": self._places.locate(block.span),
            "printed": override.printed if override and block.sort == "card" else None,
            "text": editable(block, self._compiled) if is_text else None,
            "written": as_written(split_lines(file), block) if file and not is_text else None,
            "named_in": [at for at, entry in rulings if any(named.search(line.raw()) for line in entry.lines)],
        }

    def _face(self, item: _Item) -> dict[str, object]:
        errors = self._errors.get(item.block.title, []) if not item.block.understood else []
        face = face_of(item.block, item.kind, errors, self._compiled)
        numbers = (*(("also", kind) for kind in further_kinds(item.block, self._compiled)), *face.numbers)
        # Findings and rulings name a rule without its reading.
        return {**as_data(face), "numbers": numbers, "id": item.key, "rule": item.block.name}
