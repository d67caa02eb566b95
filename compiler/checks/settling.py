"""One `order:` or `override:` line that would settle some conflicts, however many cards are in them."""

from __future__ import annotations

from collections.abc import Sequence

from ...dsl.words import listed
from ..model.abilities import Ability
from ..model.program import Program
from .permissions import allows

_MOST_NAMED = 8
# Abilities that are to keep one place in the order between them.
Side = Sequence[Ability]


def _names(program: Program, side: Side, rivals: Side = ()) -> list[str] | None:
    """What an order can call them all: a keyword or label, their own names if those are few, or else their kind."""
    own = [*dict.fromkeys(each.block.name for each in side)]
    shared = frozenset.intersection(*(each.names for each in side)).difference(*(each.names for each in rivals))
    labels = sorted(shared - program.kinds.keys() - {*own})
    if own[1:] and labels:
        return labels[:1]
    if len(own) <= _MOST_NAMED:
        return own
    kinds = sorted(shared & program.kinds.keys(), key=lambda name: (len(program.kinds[name].type), name))
    return kinds[:1] or None


def order_line(program: Program, conflicts: Sequence[tuple[Side, Side]], early: Ability, late: Ability) -> str:
    """One in which `early` goes before `late`, unless it leaves that to the players."""
    texts = [*dict.fromkeys(each for pair in conflicts for side in pair for each in side)]
    pairs = [tuple(frozenset(each.block.name for each in side) for side in pair) for pair in conflicts]
    before = program.orders.before
    if not any(one & other for one, other in pairs):
        for hub in pairs[0]:
            if all(hub in pair for pair in pairs):
                first, rest = ([each for each in texts if (each.block.name in hub) == is_hub] for is_hub in (1, 0))
                leading, following = _names(program, first, rest), _names(program, rest, first)
                if leading and following and (early.block.name in hub or late.block.name in hub):
                    ends = (leading, following) if early.block.name in hub else (following, leading)
                    return f"order: {listed(ends[0])}, then {listed(ends[1])}"
        # Those that more rules are stated to go before come later, so that the line contradicts none of them.
        ranks = {each.block.name: sum(second in each.names for _, second in before) for each in texts}
        if len(ranks) <= _MOST_NAMED:
            ranked = sorted(ranks, key=lambda name: (ranks[name], name == late.block.name))
            if ranked.index(early.block.name) < ranked.index(late.block.name):
                return f"order: {', then '.join(ranked)}"
    names = _names(program, texts)
    if names is None or any(first in names and second in names for first, second in before):
        return "order: otherwise as the players choose"
    return f"order: {listed(names)} as the players choose"


def override_line(program: Program, abilities: Side, can_wins: bool) -> str:
    cans, bans = ([each for each in abilities if allows(each) == is_can] for is_can in (can_wins, not can_wins))
    winners, losers = (
        listed(_names(program, side, rivals) or dict.fromkeys(each.block.name for each in side))
        for side, rivals in ((cans, bans), (bans, cans))
    )
    return f"override: {winners} beats {losers}"
