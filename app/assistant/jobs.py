"""What each tool does, in a child process. Each takes the game's text as it now stands, and returns JSON."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from ...compiler.checks.waivers import is_waived, read_waivers
from ...compiler.explanations import explain
from ...dsl.diagnostics import RulewrightError
from ...dsl.sources import Sources
from ..asking.posing import Part
from ..asking.situations import said
from ..loaded import LoadedGame
from ..output.encoding import as_data, to_json
from ..output.findings import to_findings, working_on

UNSAVED = "unsaved"
_MOST_CARDS, _MOST_EXAMPLES, _MOST_OUTCOMES = 300, 5, 6
_last: tuple[Sources, LoadedGame] | None = None


def work(job: Callable[..., object], name: str, sources: Sources, unsaved: str, *arguments: object) -> tuple[bool, str]:
    """Whether it could be done, and its result or why not. The game stays compiled until its text changes."""
    global _last
    if unsaved.strip():
        sources = replace(sources, files=sources.files | {UNSAVED: unsaved})
    try:
        if _last is None or _last[0] != sources:
            _last = sources, LoadedGame(name, (), sources)
        with working_on(name):
            return True, to_json(job(_last[1], *arguments))
    except RulewrightError as error:
        return False, str(error)


def vocabulary(game: LoadedGame) -> object:
    words, program = game.compiled.words, game.compiled.program
    cards = [kind for kind in program.kinds.values() if kind.is_card]
    verbs = {routine.block: routine for routine in program.routines.values() if routine.block}
    rulings = [entry for entry in game.compiled.ruling_entries if game.compiled.ruling(entry).steps]
    return {
        "title": game.sources.title,
        "kinds": {
            kind.name: kind.parents for kind in program.kinds.values() if not kind.is_card and kind.id != "#game"
        },
        "attributes": [
            {"name": each.name, "sort": each.sort, "of": words.describe(each.holders)}
            for each in program.attributes.values()
            if not each.name.startswith("#")
        ],
        "zones": [
            {"name": zone.name, "of": words.describe(zone.holders), "holds": words.describe(zone.holds, plural=True)}
            for named in program.zones.values()
            for zone in named
        ],
        "verbs": [
            {"sort": each.sort, "phrase": each.name, "slots": {it.name: words.describe(it.type) for it in each.roles}}
            for each in verbs.values()
        ],
        "defines": [*program.definitions],
        "keywords": {name: " ".join(map(said, each.lines)) for name, each in words.templates.items()},
        "rules": [rule.block.title for rule in program.rules],
        "cards": {card.name: card.parents for card in cards[:_MOST_CARDS]},
        "card_count": len(cards),
        "situations": {block.name: " ".join(map(said, block.lines)) for block in words.situations.values()},
        "example_rulings": {entry.block.name: [*map(said, entry.lines)] for entry in rulings[:_MOST_EXAMPLES]},
        "warnings": game.warnings(),
    }


def explanation(game: LoadedGame, name: str) -> object:
    return explain(game.compiled, name)


def checked_text(game: LoadedGame, with_conflicts: bool) -> object:
    from ...runtime.rulings.verdicts import run_ruling
    from ...runtime.witness.lint import lint

    compiled = game.compiled
    errors = game.errors()
    own = [each for each in errors if any(place.file == UNSAVED for place in each.locations)]
    blocks = [block for block in compiled.program.blocks if block.span.file == UNSAVED and block.understood]
    texts = [block for block in blocks if block.sort in ("card", "rule")]
    explained = ("card", "rule", "event", "action", "to", "define", "keyword", "label")
    waivers, _ = read_waivers(compiled.program)
    found = [each for block in texts * with_conflicts for each in lint(compiled, game.machine, about=block.name)]
    conflicts = [each for each in dict.fromkeys(found) if not is_waived(each, waivers)]
    entries = [entry for entry in compiled.ruling_entries if entry.block.span.file == UNSAVED]
    return {
        "understood": not own,
        "errors": own,
        "errors_elsewhere": [each for each in errors if each not in own],
        "readings": [explain(compiled, block.title) for block in blocks if block.sort in explained],
        "conflicts": to_findings(conflicts, game.texts, compiled.program, game.sources.tables),
        "rulings": [run_ruling(compiled.ruling(entry), game.machine) for entry in entries],
    }


def answer(game: LoadedGame, question: str | None, parts: Sequence[Part]) -> dict[str, Any]:
    found = game.ask(question, parts)
    return as_data(replace(found, outcomes=found.outcomes[:_MOST_OUTCOMES]))
