"""Which "as soon as" rules a change of one value could wake, as bits, so that the others are not read again."""

from __future__ import annotations

from ..compiler.abilities import BLANK, GRANT, WATCH, Ability
from ..compiler.program import SQUARE
from .machine import Machine

# Any change that is not of one value wakes them all. It is the same as True.
EVERYTHING = 1
# Caps, starting amounts and "until" are read again after any change.
_UPKEEP = 2


def bits(machine: Machine) -> dict[Ability, int]:
    return machine.once("bits", lambda: {each: 4 << at for at, each in enumerate(machine.index.get(WATCH, ()))})


def _reads(machine: Machine, watch: Ability) -> set[str] | None:
    """None if the summaries may not tell it all."""
    summaries = machine.summaries
    found = set(summaries.of_test(watch))
    for topic in (BLANK, GRANT) if watch.kind or watch.granted else ():
        found.update(*(summaries.of_ability(each, False) for each in machine.index.get(topic, ())))
    for zones in machine.program.zones.values():
        found.update(*(summaries.of_node(zone.capacity, consequences=False) for zone in zones if zone.capacity))
    is_plain = all(access.mode == "read" and access.key != SQUARE for access in found)
    return {access.key for access in found} if is_plain else None


def woken_by(machine: Machine, name: str) -> int:
    def woken() -> int:
        reads = machine.once("watched", lambda: {watch: _reads(machine, watch) for watch in bits(machine)})
        watches = sum(bits(machine)[watch] for watch, keys in reads.items() if keys is None or name in keys)
        return watches | _UPKEEP * machine.has_upkeep

    return machine.once(("woken", name), woken)
