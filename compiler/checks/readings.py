"""Suspects for `contradiction`: a rule with several readings, none of them preferred."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from ..model.abilities import Ability
from .causes import Causes, Unit
from .suspects import Lead, Suspect


def reading_leads(causes: Causes, own: Collection[Unit] | None) -> Iterator[Lead]:
    program, texts = causes.program, dict[str, list[Ability]]()
    for ability in causes.abilities:
        if ability.block.reading and (own is None or ability in own):
            texts.setdefault(ability.block.name, []).append(ability)
    for name, abilities in texts.items():
        if len(program.readings[name]) > 1 and name not in program.prefer:
            yield Lead("contradiction", abilities, iter([Suspect("contradiction", tuple(abilities))]))
