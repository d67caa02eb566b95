"""What a game's text does with hidden information."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from . import ir
from .builtins import FACINGS
from .program import Program


class Secrecy(NamedTuple):
    """It `has_zones` that are not public, `has_faces` if it turns cards over, and `has_choices` made in secret."""

    has_zones: bool
    has_faces: bool
    has_choices: bool
    # It asks who has seen what.
    is_read: bool

    @property
    def hides(self) -> bool:
        return self.has_zones or self.has_faces or self.has_choices


def secrecy_of(program: Program, nodes: Iterable[ir.Node]) -> Secrecy:
    has_faces = has_choices = is_read = False
    for node in nodes:
        if type(node) is ir.Act:
            has_faces = has_faces or node.routine in FACINGS or not FACINGS.isdisjoint(node.tags)
        elif type(node) is ir.Sight:
            is_read = is_read or node.viewer != ir.NOBODY
        has_choices = has_choices or type(node) is ir.InSecret
    has_zones = any(zone.sight != "public" for zones in program.zones.values() for zone in zones)
    return Secrecy(has_zones, has_faces, has_choices, is_read)
