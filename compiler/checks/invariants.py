"""Suspects for `broken-invariant`: each text that could change what an invariant reads."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from ..model import ir
from ..model.abilities import Ability
from ..model.program import Definition, Kind, Routine
from .causes import Causes, Unit, block_of
from .likeness import Likeness
from .suspects import Suspect

CODE = "broken-invariant"
_MOST_TEXTS = 40


def breach_suspects(causes: Causes, likeness: Likeness, about: str | None = None) -> Iterator[list[Suspect]]:
    """For each invariant. Actions come first, since nothing else need be on the table for them."""

    def is_entry(unit: Unit) -> bool:
        is_trigger = isinstance(unit, Ability) and isinstance(unit.text, ir.Trigger)
        is_step = isinstance(unit, Routine) and unit.sort in ("action", "period") and unit.name != "game"
        return (is_trigger or is_step or isinstance(unit, Kind)) and about in (None, block_of(unit).name)

    def changes(unit: Unit) -> set[str]:
        reached = {*causes.events(unit)}
        reached.update(name for each, _ in causes.set_off(unit) if not each.kind for name in causes.events(each))
        return set[str]().union(*map(causes.changes, reached))

    for invariant in (each for each in causes.units if isinstance(each, Definition) and each.block.sort == "invariant"):
        test = causes.footprints.book.define(invariant.name, False).body
        reads = {each.key for each in causes.footprints.of_node(test, consequences=False)}
        entries = sorted(
            likeness.heads(CODE, filter(is_entry, causes.units)), key=lambda x: block_of(x).sort != "action"
        )
        writers = islice((each for each in entries if reads & changes(each)), _MOST_TEXTS)
        yield [Suspect(CODE, (each, invariant), ways=(each,), gist=invariant.block) for each in writers]
