"""What one game calls the things that most games have, so that a declaration can be written in its words."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from ...compiler.build import Compiled
from ...compiler.model.program import GAME_ID, Kind, Program
from .usual import is_usual


class Cast(NamedTuple):
    """`unit` is the kind of card that has health, and `attack` the number that it fights with. Either may be empty."""

    player: str
    card: str
    unit: str
    attack: str

    @property
    def piece(self) -> str:
        return self.unit or self.card


def _widest(kinds: list[Kind], usual: str) -> str:
    named = (each for each in kinds if each.name.lower() == usual)
    widest = max(kinds, key=lambda each: len(each.type), default=None)
    return next((each.name for each in (*named, widest) if each), usual)


def _givers(program: Program, name: str) -> list[Kind]:
    """The cards that print this number."""
    cards = (each for each in program.kinds.values() if each.is_card and each.parents)
    return [
        each for each in cards if any(line.text.lower().startswith(f"{name.lower()}: ") for line in each.block.lines)
    ]


def cast_of(compiled: Compiled) -> Cast:
    program = compiled.program
    kinds = [each for each in program.kinds.values() if not each.is_card and each.id != GAME_ID]
    seats = program.seat_types() or frozenset().union(*(zone.holders for x in program.zones.values() for zone in x))
    player = _widest([each for each in kinds if each.id in seats or each.name == "player"], "player")
    printed = [x for x in kinds if x.name == "card" or any(program.kinds[each].is_card for each in x.type)]
    numbers = [name for name, each in program.attributes.items() if each.sort == "number"]
    given = {name: _givers(program, name) for name in numbers if name == "health" or is_usual("attacks", name)}
    # A column of damage may be for spells.
    attack = max(
        given.keys() - {"health"}, key=lambda x: (len({*given[x]} & {*given.get("health", given[x])}), x), default=""
    )
    firsts = [program.kinds[each.parents[0]] for each in given.get("health") or given.get(attack, [])]
    fighters = Counter(
        name for kind in firsts for name in (kind.id, *kind.ancestors) if name == kind.id or name != "card"
    )
    card = _widest([each for each in printed if each.name != player], "card")
    return Cast(player, card, max(fighters, key=fighters.__getitem__, default=""), attack)
