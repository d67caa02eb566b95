"""Suspects for the order within one text: a "for each" whose passes get in one another's way."""

from __future__ import annotations

from collections.abc import Iterator

from ..core import nodes as c
from ..core.footprints import interfere
from ..model import ir
from ..model.abilities import Ability
from ..model.program import Kind, Routine
from .causes import Causes, Unit
from .likeness import shape_of
from .suspects import Suspect

# It is reported as an `order-conflict`, but lies at one place, as a tie does.
EACH = "order-of-each"


def _core(causes: Causes, unit: Unit) -> list[c.Node]:
    book = causes.footprints.book
    if isinstance(unit, Ability):
        return c.walk(book.standing(causes.texts[unit]))
    if isinstance(unit, Kind):
        return c.walk(*(book.unit((part,)).body for part in book.parts(unit.id) if part.runs))
    return c.walk(book.unit(unit).body) if isinstance(unit, Routine) and unit.sort != "period" else []


def each_suspects(causes: Causes, unit: Unit) -> Iterator[Suspect]:
    loops = [x for x in causes.nodes(unit) if type(x) is ir.ForEach and not (x.in_turn or x.rank or x.chooser)]
    if not loops or any(each.how == "choice" and not each.names for each in causes.program.orders.tiebreaks):
        return
    gists = {each.span: shape_of(each)[0] for each in loops}
    for node in (each for each in _core(causes, unit) if isinstance(each, c.Each) and each.span in gists):
        footprint = causes.footprints.of_node(node.body, node.var, consequences=False)
        if node.order == "open" and interfere(footprint, footprint, same_thing=False):
            yield Suspect(EACH, (unit,), span=node.span, gist=gists[node.span])
