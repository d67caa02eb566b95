"""Read back what concerns grids: distances, steps, and where a piece stands."""

from __future__ import annotations

from ..model import ir
from .folds import Walk
from .nouns import plural_of
from .things import any_of, operand, region
from .words import RELATIONS, Reader, Step, joined, wording


def _through(squares: ir.Expr | None, r: Reader) -> str:
    return f"through {r.held(any_of(squares, r, matching=False))}" if squares else ""


def _squares(count: ir.Expr, r: Reader) -> str:
    noun = next(r.program.kinds[x.grid.kind].name for zones in r.program.zones.values() for x in zones if x.grid)
    return f"{operand(count, r)} {noun if count == ir.ONE else plural_of(noun)}"


@wording(ir.Distance)
def _distance(node: ir.Distance, r: Reader) -> str:
    ends = f"from {r.whole(node.start)} to {region(node.goal, r, node.start)}"
    return (
        f"the length of the shortest path {ends} {_through(node.through, r)}"
        if node.through
        else f"the distance {ends}"
    )


@wording(ir.Steps)
def _steps(node: ir.Steps, r: Reader) -> str:
    way = f"{'farther from' if node.away else 'nearer to'} {region(node.goal, r, node.piece)}"
    return joined(f"the squares one step from {r.tight(node.piece)} that are {way}", _through(node.through, r))


@wording(Walk)
def _walk(node: Walk, r: Reader) -> list[Step]:
    steps, piece = node.steps, r.tight(node.steps.piece)
    goal = f"{'away from' if steps.away else 'toward'} {r.tight(steps.goal)}"
    who = f", as {r.player(node.chooser, 'choose')}" if node.chooser else ""
    return [Step(joined("move", piece, _squares(node.count, r), goal, _through(steps.through, r)) + who)]


def position(test: ir.Expr, r: Reader) -> tuple[ir.Expr, str] | None:
    """For a test of where something is: that thing, and the words that follow "is"."""
    match test:
        case ir.Compare(">=", ir.Count(ir.Field(square, "#occupants")), ir.ONE):
            return square, "occupied"
        case ir.Compare(">=", ir.Field(item, "#edge"), ir.ONE):
            return item, "on the edge"
        case ir.Compare("=", ir.Field(item, "#column" | "#row" as line), ir.Const() as number):
            return item, f"in {line[1:]} {r.say(number)}"
        case ir.Compare(op, ir.Distance(start, goal, through, True), steps):
            if (op, steps) == ("<", ir.Const(ir.FAR)):
                where = "on a grid with"
            elif op == "=" and steps in (ir.ZERO, ir.ONE) and not through:
                where = "on" if steps == ir.ZERO else "adjacent to"
            else:
                count = _squares(steps, r)
                where = f"within {count} of" if op == "<=" else f"{RELATIONS[op]} {count} from"
            return start, joined(where, region(goal, r, start), _through(through, r))
    return None
