"""Suspects for `permission-conflict`: a "can" and a "can't" on one event, with no override."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from .. import ir
from ..abilities import Ability
from .causes import Causes
from .suspects import Suspect


def permission_suspects(causes: Causes, representatives: set[Ability]) -> Iterator[Suspect]:
    beats = causes.program.orders.beats
    for (sort, routine), abilities in causes.index.items():
        texts = [each for each in abilities if each in representatives] if sort == "permission" else []
        allowing = [each for each in texts if isinstance(each.text, ir.Permission) and each.text.allowed]
        for can, cannot in product(allowing, (each for each in texts if each not in allowing)):
            are_rivals = can.block.name == cannot.block.name and can.block.reading != cannot.block.reading
            if not are_rivals and not any(
                pair in beats or pair[::-1] in beats for pair in product(can.names, cannot.names)
            ):
                yield Suspect("permission-conflict", (can, cannot), (routine,))
