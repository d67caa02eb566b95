"""Which cards say the same. *Twins* have the same text, and a *family* differs only in its numbers."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Any, TypeVar

from ..model import ir
from ..model.abilities import Ability
from ..model.program import Kind, card_id
from ..model.trees import field_names
from .causes import Causes, Unit, block_of

_U = TypeVar("_U", bound=Unit)


def shape_of(*values: Any) -> tuple[Hashable, tuple[int, ...]]:
    """IR without its numbers and generated names, and those numbers."""
    names: dict[str, int] = {}
    shape, numbers, pending = list[Any](), list[int](), [*values]
    while pending:
        value = pending.pop()
        if isinstance(value, ir.Node):
            shape.append(type(value))
            pending += [getattr(value, name) for name in field_names(type(value))]
        elif type(value) is tuple:
            shape.append(len(value))
            pending += value
        elif type(value) is int:
            shape.append(int)
            numbers.append(value)
        elif type(value) is str and value.startswith("%"):
            shape.append(f"%{names.setdefault(value, len(names))}")
        else:
            shape.append(value)
    return tuple(shape), tuple(numbers)


class Likeness:
    """Only cards are ever alike, and only if no stated order tells them apart. The card called `apart` never is."""

    def __init__(self, causes: Causes, apart: str | None = None) -> None:
        self.program, self._apart = causes.program, apart
        self._ordered = frozenset(causes.program.orders.stated)
        self._heads: dict[Hashable, list[Any]] = {}
        self._shapes: dict[Hashable, int] = {}
        self._keys: dict[Unit, tuple[Hashable, tuple[int, ...]]] = {}
        self._members: dict[Hashable, dict[tuple[int, ...], list[Any]]] = {}

    def stated_names(self, ability: Ability) -> frozenset[str]:
        return ability.names & self._ordered

    def _key(self, unit: Unit) -> tuple[Hashable, tuple[int, ...]]:
        if unit not in self._keys:
            block = block_of(unit)
            card = self.program.kinds.get(card_id(block.name)) if block.sort == "card" else None
            if card is None or block.name == self._apart or not isinstance(unit, Ability | Kind):
                self._keys[unit] = unit, ()
            else:
                shape, numbers = shape_of(*self._text(unit), card.parents)
                self._keys[unit] = self._shapes.setdefault(shape, len(self._shapes)), numbers
            family, numbers = self._keys[unit]
            self._members.setdefault(family, {}).setdefault(numbers, []).append(unit)
        return self._keys[unit]

    def _text(self, unit: Ability | Kind) -> tuple[Any, ...]:
        if isinstance(unit, Kind):
            return unit.parts
        # What made it live fixes its targets and how long it lasts.
        return unit.text, unit.conditions, self.stated_names(unit), None if unit.kind else unit.part

    def family(self, unit: Unit) -> Hashable:
        return self._key(unit)[0]

    def twins(self, unit: _U) -> list[_U]:
        """Among the texts that have been asked about. The first stands for them all."""
        family, numbers = self._key(unit)
        return self._members[family][numbers]

    def relatives(self, unit: _U) -> list[_U]:
        return [each for twins in self._members[self.family(unit)].values() for each in twins]

    def heads(self, key: Hashable, units: Iterable[_U]) -> list[_U]:
        """The first of each family. `key` names the units, so that they are sorted only once."""
        if key not in self._heads:
            self._heads[key] = [family[0] for family in self.families(units)]
        return self._heads[key]

    def families(self, units: Iterable[_U]) -> list[list[_U]]:
        """Each has only the first of any twins."""
        found: dict[Hashable, dict[_U, None]] = {}
        for unit in units:
            found.setdefault(self.family(unit), {})[self.twins(unit)[0]] = None
        return [[*family] for family in found.values()]
