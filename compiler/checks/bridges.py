"""Third texts that could carry what one text does to where another would notice it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

from ..core.footprints import interfere
from ..model import ir
from ..model.abilities import Ability
from ..model.builtins import CHOOSE, TARGET
from ..model.program import GAME_ITEM
from ..model.trees import find
from .causes import Causes, Unit
from .likeness import Likeness
from .suspects import Suspect, in_turns

_MOST_LOOKED_AT = 40


def flags_of(suspect: Suspect) -> set[str]:
    texts = [getattr(each, "text", None) for each in suspect.units] if suspect.code == "contradiction" else []
    modifiers = (each for each in texts if isinstance(each, ir.Modifier))
    return {each.name for each in modifiers if each.op == "=" or each.items == GAME_ITEM}


def _needs_an_amount(ability: Ability) -> bool:
    pattern = getattr(ability.text, "pattern", None)
    return any(each.name == "#amount" for each in find(ir.Field, pattern)) or getattr(pattern, "minimum", 1) > 1


def bridges(causes: Causes, likeness: Likeness, suspect: Suspect) -> Iterator[tuple[Unit, ...]]:
    """Chains of one or two texts. Of cards that differ only in their numbers, one stands for all."""
    own = [each for each in suspect.units if isinstance(each, Ability)]

    def following(text: Unit) -> list[Ability]:
        heard = (each for name in sorted(causes.events(text)) for each in likeness.heads(name, causes.hearing(name)))
        return [each for each in dict.fromkeys(heard) if each not in own][:_MOST_LOOKED_AT]

    def modifiers(names: Iterable[str]) -> Iterator[Ability]:
        for topic in (("modifier", name) for name in sorted(set(names))):
            yield from (each for each in likeness.heads(topic, causes.index.get(topic, ())) if each not in own)

    def meets(one: Ability, other: Ability, consequences: bool = False) -> bool:
        return interfere(causes.footprint(one, consequences), causes.footprint(other, consequences), same_thing=True)

    def between(one: Ability, other: Ability) -> Iterator[tuple[Ability, ...]]:
        firsts = following(one)
        yield from ((each,) for each in firsts if meets(each, other) or isinstance(each.text, ir.Replacement))
        # A replacement that needs some amount can cut in between two others, in one order of them and not the other.
        for topic in one.topics() if isinstance(one.text, ir.Replacement) else ():
            rivals = (each for each in likeness.heads(topic, causes.index[topic]) if each not in own)
            yield from ((each,) for each in rivals if _needs_an_amount(each))
        topics = (("permission", name) for name in (*sorted(causes.events(other)), CHOOSE, TARGET))
        bans = (each for topic in topics for each in likeness.heads(topic, causes.index.get(topic, ())))
        yield from ((each,) for each in bans if each.kind and meets(each, one, True))
        read = (each.key for each in causes.footprint(other, False))
        yield from ((each,) for each in modifiers(read) if each.kind and meets(each, one, True))
        for first in (each for each in firsts if meets(each, other, True)):
            yield from ((first, each) for each in following(first) if each is not first and meets(each, other))
            yield from ((first, each) for each in following(other) if each is not first and meets(first, each))

    chains: Iterable[tuple[Unit, ...]] = ()
    if suspect.code == "order-conflict":
        chains = islice(in_turns(between(*each) for each in (own, own[::-1])), _MOST_LOOKED_AT)
        # Rules are there in any case.
        chains = sorted(chains, key=lambda chain: not any(getattr(each, "kind", None) for each in chain))
    elif suspect.code == "trigger-loop":
        # One on the side may give back what each lap uses up.
        heard = dict.fromkeys(each for text in own for each in following(text))
        chains = ((each,) for each in heard if any(meets(each, text) for text in own))
    elif suspect.code == "contradiction" and (flags := flags_of(suspect)):
        # Readings that only set a flag differ in the text that reads it.
        reading = (
            x for x in causes.units if any(isinstance(y, ir.Attribute) and y.name in flags for y in causes.nodes(x))
        )
        chains = zip(each for each in reading if each not in own)
    elif suspect.code == "contradiction":
        # Readings that do different things may come to the same, but for what those set off.
        heard = dict.fromkeys(each for text in own for each in following(text))
        chains = zip(sorted(heard, key=lambda each: (each.block.sort == "card", isinstance(each.text, ir.Watch))))
    elif suspect.code == "unstated-rounding":
        read = (node.name for node in causes.nodes(suspect.units[0]) if isinstance(node, ir.Attribute))
        chains = ((each,) for each in modifiers(read) if find(ir.Arithmetic, each.text))
    found: set[frozenset[Unit]] = set()
    for chain in chains:
        if frozenset(chain) not in found:
            found.add(frozenset(chain))
            yield chain
