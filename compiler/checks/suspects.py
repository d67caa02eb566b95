"""A suspect is a fault that the text suggests. Only a run can confirm it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from ...dsl.diagnostics import NOWHERE, Span
from ..abilities import Ability
from ..trees import meaning_of
from .causes import Unit


@dataclass(frozen=True)
class Suspect:
    """`units` are the texts involved. `ways` are texts to set going, and `events` routines to bring about."""

    code: str
    units: tuple[Unit, ...]
    events: tuple[str, ...] = ()
    ways: tuple[Unit, ...] = ()
    span: Span = NOWHERE


def alike(abilities: Iterable[Ability], ordered: frozenset[str]) -> list[list[Ability]]:
    """Group the abilities that say the same on the same kind of card, and that no stated order tells apart."""
    groups: dict[object, list[Ability]] = {}
    for ability in abilities:
        card = ability.kind if ability.kind and ability.kind.is_card else None
        key = (
            (meaning_of((ability.text, ability.conditions)), card.parents, ability.names & ordered) if card else ability
        )
        groups.setdefault(key, []).append(ability)
    return [*groups.values()]
