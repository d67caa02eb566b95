"""Suspects for `target-tie` and `target-empty`: each "the X" that may match several things, or none."""

from __future__ import annotations

from collections.abc import Iterator

from ..model import ir
from ..model.abilities import Ability
from ..model.builtins import MOVE
from ..model.program import GAME_ITEM, Program
from .causes import Causes, Unit
from .likeness import shape_of
from .suspects import Suspect
from .usage import conjuncts


def is_the_only_one(items: ir.Expr, program: Program) -> bool:
    """Whether this is all of a kind that the game has at most one of, or names a card that has one copy."""
    if not isinstance(items, ir.All) or not items.types:
        return False
    kind = program.kinds[next(iter(items.types))]
    if len(items.types) == 1 and kind.is_card and kind.copies == 1:
        return True
    grids = (zone.grid for zones in program.zones.values() for zone in zones if zone.grid)
    if any(items.types == {space} for grid in grids for _, space in grid.spaces):
        return True
    above = (program.kinds[each] for each in (kind.id, *kind.ancestors))
    return any(each.count and each.count[1] == 1 and items.types <= each.type for each in above)


def _groups(test: ir.Expr, member: ir.Expr) -> Iterator[ir.Expr]:
    return (each.group for each in conjuncts(test) if isinstance(each, ir.Among) and each.items == member)


def _is_at_most_one(items: ir.Expr, program: Program) -> bool:
    match items:
        case ir.Filter(_, var, test) if any(_is_at_most_one(each, program) for each in _groups(test, ir.Var(var))):
            return True
        case ir.Filter(inner) | ir.Extreme(inner) | ir.Field(inner, "#owner" | "#controller"):
            return _is_at_most_one(inner, program)
        case ir.Attribute(inner, name) if name in program.attributes:
            return not program.attributes[name].plural and _is_at_most_one(inner, program)
    return items in (ir.THIS, ir.YOU, GAME_ITEM) or isinstance(items, ir.Current) or is_the_only_one(items, program)


def _follows_a_move(causes: Causes, unit: Unit, pick: ir.Pick) -> bool:
    text = unit.text if isinstance(unit, Ability) else None
    acts = [each for each in causes.nodes(unit) if isinstance(each, ir.Act) and each.span < pick.span]
    names = [*causes.direct_events(acts), *(text.pattern.routines if isinstance(text, ir.Trigger) else ())]
    routines = (causes.program.routines[name] for name in names)
    events = {*names}.union(*(causes.events(each) for each in routines if each.block))
    # An event that moves nothing itself may set off a rule that does.
    heard = (each for name in events for each in causes.hearing(name) if not each.kind)
    return MOVE in events or any(MOVE in causes.events(each) for each in heard)


def target_suspects(causes: Causes, unit: Unit) -> Iterator[Suspect]:
    for node in causes.nodes(unit):
        if not isinstance(node, ir.Pick) or not (node.promised or node.how == "the"):
            continue
        if is_the_only_one(node.items, causes.program):
            continue
        gist = shape_of(node)[0]
        if node.how == "the" and not _is_at_most_one(node.items, causes.program):
            yield Suspect("target-tie", (unit,), span=node.span, gist=gist)
        pool = node.items
        while isinstance(pool, ir.Extreme):
            pool = pool.items
        # A situation has one of each kind that is mentioned, but that may be the one that has just left.
        if node.least != ir.ZERO and (not isinstance(pool, ir.All) or _follows_a_move(causes, unit, node)):
            yield Suspect("target-empty", (unit,), span=node.span, gist=gist)
