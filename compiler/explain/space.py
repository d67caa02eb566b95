"""Read back what concerns grids: distances, steps, and where a piece stands."""

from __future__ import annotations

from ..model import ir
from .things import any_of
from .words import RELATIONS, Reader, joined, tight, wording


def _through(squares: ir.Expr | None, r: Reader) -> str:
    return f"(passing only through {any_of(squares, r)})" if squares else ""


def _goal(goal: ir.Expr, r: Reader) -> str:
    return tight(any_of(goal, r))


@wording(ir.Distance)
def _distance(node: ir.Distance, r: Reader) -> str:
    return joined(f"the distance from {r.tight(node.start)} to {_goal(node.goal, r)}", _through(node.through, r))


@wording(ir.Steps)
def _steps(node: ir.Steps, r: Reader) -> str:
    way = f"{'farther from' if node.away else 'nearer to'} {_goal(node.goal, r)}"
    squares = "squares" if node.through else "empty squares"
    return joined(f"the {squares} one step from {r.tight(node.piece)} that are {way}", _through(node.through, r))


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
            elif op == "=" and steps in (ir.ZERO, ir.ONE):
                where = "overlapping" if steps == ir.ZERO else "adjacent to"
            else:
                where = f"{RELATIONS[op]} {r.tight(steps)} {'step' if steps == ir.ONE else 'steps'} from"
            return start, joined(where, _goal(goal, r), _through(through, r))
    return None
