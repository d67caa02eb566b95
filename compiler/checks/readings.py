"""Suspects for `contradiction`: a rule with several readings, none of them preferred."""

from __future__ import annotations

from collections.abc import Iterator

from .causes import Causes
from .suspects import Suspect


def reading_suspects(causes: Causes) -> Iterator[Suspect]:
    program = causes.program
    for name, labels in program.readings.items():
        abilities = tuple(each for each in causes.abilities if each.block.name == name and each.block.reading)
        if len(labels) > 1 and name not in program.prefer and abilities:
            yield Suspect("contradiction", abilities)
