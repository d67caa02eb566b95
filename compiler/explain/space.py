"""Read back what concerns grids: distances, steps, and where a piece stands."""

from __future__ import annotations

from ..model import ir
from ..model.builtins import PULLED, PUSHED
from ..model.program import FACING, SQUARE, Type
from .nouns import plural_of
from .things import any_of, has_one_way_paths, operand, region
from .trips import Trip
from .views import degrees, direction
from .words import RELATIONS, Reader, Step, joined, wording


def _through(squares: ir.Expr | None, r: Reader) -> str:
    return f"through {r.held(any_of(squares, r, matching=False))}" if squares else ""


def _squares(count: ir.Expr, r: Reader, types: Type) -> str:
    """Steps are counted in the spaces of a board that such things can be on."""
    kinds, grids = r.program.kinds, [x.grid for zones in r.program.zones.values() for x in zones if x.grid]
    noun = kinds[next((x for x in grids if types & (x.pieces | kinds[x.kind].type)), grids[0]).kind].name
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


def _way(node: Trip, r: Reader) -> tuple[str, ir.Expr | None]:
    """With whoever picks among ways that are as good."""
    match node.how, node.aim:
        case "toward" | "away", ir.Expr() as goal:
            return f"{'toward' if node.how == 'toward' else 'away from'} {r.tight(goal)}", node.chooser
        case "#steps on the way", ir.Expr() as goal:
            return f"toward {r.tight(goal)} by the shortest path", node.chooser
        case _, ir.Pick(ir.View("#direction", (start, end)), how, _, _, who) if node.piece in (start, end):
            words = f"toward {r.tight(end)}" if start == node.piece else f"away from {r.tight(start)}"
            return f"directly {words}", who if how == "choice" else None
        case _, ir.View("#turned", (piece, _, ir.ZERO)) if piece == node.piece:
            return "forward", None
        case _, ir.Expr() as aim:
            return joined("in" * (not isinstance(aim, ir.Const)), direction(aim, r)), None
    return node.how.removeprefix("#steps").strip(), node.chooser


@wording(Trip)
def _trip(node: Trip, r: Reader) -> list[Step]:
    verb = "push" if PUSHED in node.tags else "pull" if PULLED in node.tags else "move"
    doing = r.clause(node.source, verb) if node.source else verb
    count, types = r.plain(node.count), r.type_of(node.piece)
    piece = r.tight(node.piece)
    is_up_to = isinstance(count, ir.ChosenNumber) and (count.low, count.chooser) == (ir.ZERO, r.you)
    far = _squares(node.count, r, types)
    if is_up_to and isinstance(count, ir.ChosenNumber) and not r.style.explicit:
        far = f"up to {_squares(count.high, r, types)}"
    way, who = _way(node, r)
    text = joined(doing, piece, far, way, _through(node.through, r))
    if node.pushable != ir.NOBODY:
        text += f", pushing {r.held(any_of(node.pushable, r, matching=False))} in the way"
    return [Step(text + (f", as {r.player(who, 'choose')}" if who else ""))]


def _bearing(origin: ir.Expr, ways: ir.Expr, r: Reader) -> str:
    match ways:
        case ir.Const((name,)):
            return f"{name} of {r.tight(origin)}"
        case ir.View("#turned") if degrees(ways) % 180:
            return f"to {r.of(origin, 'right' if degrees(ways) > 0 else 'left')}"
        case ir.View("#turned"):
            return f"{'behind' if degrees(ways) else 'in front of'} {r.tight(origin)}"
    return f"in a straight line from {r.tight(origin)}"


def position(test: ir.Expr, r: Reader) -> tuple[ir.Expr, str] | None:
    """For a test of where something is: that thing, and the words that follow "is"."""
    match test:
        case ir.Among(item, ir.View("#line", (origin, ways))):
            return item, _bearing(origin, ways, r)
        case ir.Among(item, ir.View("#between", ends)):
            return item, f"between {' and '.join(map(r.tight, ends))}"
        case ir.Among(item, ir.View("#above" | "#below" | "#next above" | "#next below" as side, (other,))):
            return item, f"{side[1:].replace('next', 'directly')} {r.tight(other)}"
        case ir.Among(way, ir.Attribute(piece, name)) if name == FACING:
            return piece, f"facing {direction(way, r)}"
        case ir.Compare(">=", ir.Count(ir.Filter(ir.View("#line", (piece, _)), _, ir.Among(_, seen))), ir.ONE):
            return piece, f"facing {r.closed(any_of(seen, r, matching=False))}"
        case ir.Compare(">=", ir.Count(ir.Field(square, "#occupants")), ir.ONE):
            return square, "occupied"
        case ir.Compare(">=", ir.Field(item, "#edge"), ir.ONE):
            return item, "on the edge"
        case ir.Compare("=", ir.Field(item, "#column" | "#row" as line), ir.Const() as number):
            return item, f"in {line[1:]} {r.say(number)}"
        case ir.Compare(op, ir.Distance(start, goal, through, True), steps):
            if has_one_way_paths(r) and steps != ir.ZERO:
                start, goal = goal, start
            if (op, steps) == ("<", ir.Const(ir.FAR)):
                where = "reachable from" if has_one_way_paths(r) else "on a grid with"
            elif op == "=" and steps in (ir.ZERO, ir.ONE) and not through:
                spaces = r.program.attributes[SQUARE].target
                is_under = r.type_of(start) <= spaces and not r.type_of(goal) & spaces
                where = "adjacent to" if steps == ir.ONE else "occupied by" if is_under else "on"
            else:
                count = _squares(steps, r, r.type_of(start))
                where = f"within {count} of" if op == "<=" else f"{RELATIONS[op]} {count} from"
            return start, joined(where, region(goal, r, start), _through(through, r))
    return None
