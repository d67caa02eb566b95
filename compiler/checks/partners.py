"""The pairs of texts through which one card could bear on another."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from ..core.footprints import Footprint, interfere
from ..core.primitives import EVERYTHING, LUCK
from ..model import ir
from ..model.abilities import Ability
from ..model.program import Kind
from .causes import Causes, Unit, block_of
from .likeness import Likeness
from .suspects import Suspect


def partners(causes: Causes, likeness: Likeness, name: str) -> Iterator[Suspect]:
    """Each has a text of the card, then one of another. Its `gist` is set if one only answers what the other does."""
    book, attributes = causes.footprints.book, causes.program.attributes

    @cache
    def footprint(unit: Unit) -> Footprint:
        if isinstance(unit, Ability):
            return causes.footprint(unit, False)
        assert isinstance(unit, Kind)
        bodies = (book.unit((part,)).body for part in book.parts(unit.id) if part.runs)
        found = (each for body in bodies for each in causes.footprints.of_node(body, consequences=False))
        return frozenset(each._replace(threshold=None) for each in found if each.key not in (LUCK, EVERYTHING))

    def sets_off(one: Unit, other: Unit) -> bool:
        return isinstance(other, Ability) and any(
            other in causes.hearing(each) or ("permission", each) in other.topics() for each in causes.events(one)
        )

    def changes_for(one: Unit, other: Unit) -> bool:
        """Whether it is a modifier of a number that the other reads."""
        text = one.text if isinstance(one, Ability) else None
        return isinstance(text, ir.Modifier) and any(each.key == text.name for each in footprint(other))

    def closeness(one: Unit, other: Unit) -> int:
        if isinstance(one, Ability) and isinstance(other, Ability) and {*one.topics()} & {*other.topics()}:
            return 4 * interfere(causes.footprint(one, True), causes.footprint(other, True), True) or 4 * isinstance(
                one.text, ir.Modifier
            )
        if changes_for(one, other) or changes_for(other, one):
            return 3
        if sets_off(one, other) or sets_off(other, one):
            return 3 - all(isinstance(x.text, ir.Trigger) for x in (one, other) if isinstance(x, Ability))
        # Only a test of what the other changes counts: any two cards can fill a zone or reach a cap between them.
        reads, writes = (
            [{x.key for x in footprint(unit) if (x.mode == "read") == is_read} for unit in (one, other)]
            for is_read in (True, False)
        )
        return int(
            any(key in attributes or key.startswith("#zone ") for key in reads[0] & writes[1] | reads[1] & writes[0])
        )

    texts = [
        each for each in causes.units if isinstance(each, Ability | Kind) and block_of(each).sort in ("card", "rule")
    ]
    own = [each for each in texts if block_of(each).name == name]
    others = likeness.heads(partners, (each for each in texts if block_of(each).sort == "card" and each not in own))
    ranked = sorted(((closeness(one, other), one, other) for one in own for other in others), key=lambda each: -each[0])
    for near, one, other in (each for each in ranked if each[0]):
        if sets_off(one, other) or sets_off(other, one) or changes_for(one, other) or changes_for(other, one):
            first = one if sets_off(one, other) or changes_for(other, one) else other
            yield Suspect("", (one, other), ways=(first,), gist=near == 2)
        elif near == 4:
            yield Suspect("", (one, other))
        else:
            yield Suspect(
                "", (one, other), plot=tuple(sorted((one, other), key=lambda each: isinstance(each, Ability)))
            )
