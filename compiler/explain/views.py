"""Read back what the engine works out about orders and directions."""

from __future__ import annotations

from ..model import ir
from .things import measure, operand
from .trips import Lineup, Shift
from .words import Reader, Step, enclosed, joined, wording

# Each has a phrase in the grammar, whose builder is in explicit_views.py.
_WORDS = {
    "#is known": "{} is known",
    "#clockwise": "those sitting clockwise from {}",
    "#anticlockwise": "those sitting anticlockwise from {}",
    "#place in": "the place of {} among {}",
    "#reversed": "{} in reverse",
    "#led by": "{} going round from {}",
    "#ended by": "{} going round so as to end with {}",
    "#with first": "{} with {} moved to the front",
    "#with last": "{} with {} moved to the back",
    "#with moved": "{} with {} moved {} places back",
    "#with swapped": "{} with {} and {} changing places",
    "#above": "whatever is above {}",
    "#below": "whatever is below {}",
    "#next above": "whatever is directly above {}",
    "#next below": "whatever is directly below {}",
    "#slot number": "the slot number of {}",
    "#vacant slots": "the empty slots of {}",
}
_WAYS = {"turn": "in turn", "reverse": "in reverse turn order", "random": "in a random order"}
_SLOTS = {"choice": "an", "random": "a random", "first": "the first", "last": "the last"}


@wording(ir.View)
def _view(node: ir.View, r: Reader) -> str:
    match node:
        case ir.View("#pair", (things,)):
            return f"the pair of {enclosed(r.say(things))}"
        case ir.View("#in turn", (_, first)):
            return "the present turn order" + (f" starting from {r.tight(first)}" if first != ir.NOBODY else "")
        case ir.View("#turned", (piece, _, _)):
            faced, angle = f"the direction that {r.clause(piece, 'face')}", degrees(node)
            return f"{abs(angle)} degrees {'right' if angle > 0 else 'left'} of {faced}" if angle else faced
        case ir.View("#number of", (ir.Pick(ir.View("#vacant slots", (row,)), how),)):
            return f"the number of {_SLOTS[how]} empty slot of {r.say(row)}"
    words = (r.say(x) if isinstance(x, ir.Place) else operand(x, r) for x in node.args)
    return _WORDS.get(node.name, f"the {node.name[1:]} of {{}}").format(*words)


def degrees(turned: ir.View) -> int:
    _, ways, sides = turned.args
    assert isinstance(ways, ir.Const) and isinstance(sides, ir.Const)
    return int(sides.value * 360 // len(ways.value))


def is_direction(value: ir.Expr, r: Reader) -> bool:
    """Whether it is a pick among all the directions of a grid."""
    grids = (zone.grid for zones in r.program.zones.values() for zone in zones if zone.grid)
    return isinstance(value, ir.Pick) and any(value.items == ir.Const(grid.directions) for grid in grids)


def direction(way: ir.Expr, r: Reader) -> str:
    match r.plain(way):
        case ir.Pick(_, how, _, _, who) as pick if is_direction(pick, r):
            return "a random direction" if how == "random" else f"a direction of {r.of(who, 'choice')}"
    return r.say(way)


def turning(piece: ir.Expr, way: ir.Expr, r: Reader) -> str:
    match way:
        case ir.View("#turned", (own, _, _)) if own == piece:
            return f"{abs(degrees(way))} degrees {'right' if degrees(way) > 0 else 'left'}"
        case ir.Cases(((_, ir.Pick(ir.View("#direction", (_, goal)))), _)):
            return f"to face {r.tight(goal)}"
    return f"to face {enclosed(r.say(way)) if isinstance(way, ir.Cases) else direction(way, r)}"


def ordering(node: ir.ForEach, r: Reader) -> str:
    if node.in_turn:
        return joined(_WAYS.get(node.way, node.way), f"starting with {r.whole(node.first)}" if node.first else "")
    if node.rank is None:
        if node.chooser is None:
            return "in no stated order"
        return "in any order" if node.chooser == ir.NOBODY else f"in the order that {r.player(node.chooser, 'choose')}"
    keys: list[str] = []
    for rank in (node.rank, *node.ties):
        is_highest = isinstance(rank, ir.Arithmetic) and (rank.op, rank.left) == ("*", ir.Const(-1))
        key = measure(node.var, rank.right if is_highest and isinstance(rank, ir.Arithmetic) else rank, r)
        side = "highest" if is_highest else "lowest"
        if keys and isinstance(rank, ir.View) and rank.name == "#place in" and isinstance(rank.args[1], ir.View):
            first = rank.args[1].args[1]
            keys.append("in turn order" + (f" starting with {r.tight(first)}" if first != ir.NOBODY else ""))
        else:
            keys.append(f"by the {side} {key}" if keys else f"in order of {key}, {side} first")
    keys += [f"as {r.player(node.chooser, 'choose')}"] if node.chooser else ["at random"] * (node.way == "random")
    return ", then ".join(keys)


@wording(Lineup)
def _lineup(node: Lineup, r: Reader) -> list[Step]:
    return [Step(f"set the turn order {ordering(node.loop, r)}")]


@wording(Shift)
def _shift(node: Shift, r: Reader) -> list[Step]:
    things, way = r.tight(node.items), "up" if node.is_upward else "down"
    return [Step(f"move {things} {way} {operand(node.by, r)} places" if node.by else f"slide {things} {way}")]


def placing(to: ir.Expr, position: ir.Expr, r: Reader) -> str:
    """Where in a zone something other than a word puts a thing."""
    zone = r.say(to) if isinstance(to, ir.Place) else enclosed(r.say(to))
    has_slots = isinstance(to, ir.Place) and any(each.slots for each in r.program.zones[to.zone])
    match position:
        case ir.View("#number of", (ir.Pick(ir.View("#vacant slots"), how),)):
            return f"into {_SLOTS[how]} empty slot of {zone}"
        case ir.View("#number of", (ir.Pick(ir.View("#vacant beside" | "#vacant around" as which)),)):
            return f"into {'an adjacent' if which == '#vacant beside' else 'another'} empty slot"
        case ir.View("#number of", (ir.Pick(ir.View("#positions"), how),)):
            return f"into {zone} at {'a random' if how == 'random' else 'any'} position"
        case ir.View("#position above" | "#position below" as side, (other, _)) if to == ir.Field(other, "#place"):
            return f"directly {side.split()[1]} {r.tight(other)}"
        case ir.Cases(((_, ir.Const("top")), _)):
            return f"at the chosen end of {zone}"
        case ir.Const(number) if number < 0:
            return f"into {zone} at position {-number} from the bottom"
    number = operand(position, r)
    return f"into slot {number} of {zone}" if has_slots else f"into {zone} at position {number}"
