"""Suspects for `permission-conflict`: a "can" and a "can't" on one event, with no override."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import islice, product

from ..model import ir
from ..model.abilities import Ability
from ..model.builtins import CHOOSE, TARGET
from .causes import Causes, Unit
from .exclusion import exclusion
from .likeness import Likeness
from .suspects import Lead, Suspect, across, in_turns
from .windows import are_rival_readings

CODE = "permission-conflict"
_MOST_WAYS = 30


def allows(ability: Ability) -> bool:
    return isinstance(ability.text, ir.Permission) and ability.text.allowed


def permission_leads(causes: Causes, likeness: Likeness, own: Collection[Unit] | None) -> Iterator[Lead]:
    beats, proofs = causes.program.orders.beats, exclusion(causes)

    def is_open(can: Ability, cannot: Ability) -> bool:
        is_stated = any(pair in beats or pair[::-1] in beats for pair in product(can.names, cannot.names))
        return not is_stated and not are_rival_readings(can, cannot) and (own is None or can in own or cannot in own)

    def suspects(cans: Sequence[Ability], bans: Sequence[Sequence[Ability]], routine: str) -> Iterator[Suspect]:
        pairs = in_turns(across(cans, each) for each in bans if is_open(cans[0], each[0]))
        # A choice is never made by itself, but only within some text.
        ways = tuple(islice(filter(chooses, causes.units), _MOST_WAYS)) if routine in (CHOOSE, TARGET) else ()
        return (Suspect(CODE, pair, (routine,), ways) for pair in pairs if not proofs.rules_out(*pair))

    def chooses(unit: Unit) -> bool:
        return any(isinstance(node, ir.Pick) and node.how == "choice" for node in causes.nodes(unit))

    for (sort, routine), abilities in causes.index.items():
        families = likeness.families(abilities) if sort == "permission" else []
        bans = [family for family in families if not allows(family[0])]
        yield from (Lead(CODE, cans, suspects(cans, bans, routine)) for cans in families if allows(cans[0]))
