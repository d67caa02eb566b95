"""Gather the suspects of every conflict check."""

from __future__ import annotations

from ..abilities import Ability
from .causes import Causes
from .loops import loop_suspects
from .permissions import permission_suspects
from .readings import reading_suspects
from .rounding import rounding_suspects
from .suspects import Suspect, alike
from .targets import target_suspects
from .windows import order_suspects


def nominate(causes: Causes) -> tuple[list[Suspect], dict[Ability, list[Ability]]]:
    """The suspects, and for each ability all that say the same. Only the first of those is ever a suspect."""
    groups = alike(causes.abilities, frozenset(causes.program.orders.stated))
    representatives = {group[0] for group in groups}
    # A keyword's text is in one place, however many cards bear it.
    placed = {(each.code, each.span): each for each in reversed([*target_suspects(causes), *rounding_suspects(causes)])}
    suspects = [
        *reading_suspects(causes),
        *reversed(placed.values()),
        *permission_suspects(causes, representatives),
        *loop_suspects(causes, representatives),
        *order_suspects(causes, representatives),
    ]
    return suspects, {ability: group for group in groups for ability in group}
