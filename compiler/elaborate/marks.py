"""Numbers and statuses that no game declares, which come into being with the first text that needs them."""

from __future__ import annotations

from typing import Literal

from ...dsl.diagnostics import Span
from ..model import ir
from ..model.program import Attribute, Slot, Type
from .scope import Scope


def hidden_attribute(
    name: str, sort: Literal["number", "status"], span: Span, s: Scope, of: Type = frozenset()
) -> Attribute:
    """Every thing has it. It starts at 1 for those `of` some types, and otherwise at 0."""
    if name not in s.program.attributes:
        on, off = Slot(ir.ONE), Slot(ir.ZERO)
        slots = {kind: on if kind in of else off for kind in sorted(s.program.things)}
        s.program.attributes[name] = Attribute(name, sort, span, slots)
    return s.program.attributes[name]
