"""Steps that are sure to be taken, and tests that are sure to end the game once a counter is so high."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from ..core import nodes as c
from ..model import ir
from ..model.builtins import builtin
from ..model.program import GAME, THE_GAME, Routine, Type
from .ranges import Reader
from .replaced import can_be_stopped


def flat_steps(body: c.Statement) -> list[c.Statement]:
    return [x for each in body.steps for x in flat_steps(each)] if isinstance(body, c.Seq) else [body]


def sure_steps(body: c.Statement) -> list[c.Statement]:
    """The steps that are sure to be reached."""
    steps = flat_steps(body)
    stops = (at for at, each in enumerate(steps) if any(isinstance(x, c.Stop) for x in c.walk(each)))
    return steps[: next(stops, None)]


def reached_steps(body: c.Statement) -> list[c.Statement]:
    """Up to the first step that might stop the rest."""
    steps = flat_steps(body)
    stops = (at + 1 for at, each in enumerate(steps) if any(isinstance(x, c.Stop) for x in c.walk(each)))
    return steps[: next(stops, None)]


def is_about(node: c.Expr | None, var: str) -> bool:
    while isinstance(node, c.Op) and node.op == "without" and getattr(node.operands[1], "cell", "") == "#gone":
        node = node.operands[0]
    return isinstance(node, c.Var) and node.name == var if var else getattr(node, "value", ()) == (THE_GAME,)


def cell_read(node: c.Expr, var: str) -> str:
    """The cell of that thing which this reads, if it does no more."""
    match node:
        case c.Op("natural", (inner,)) | c.Cond(c.Read("#left"), _, inner):
            return cell_read(inner, var)
        case c.Read(cell, (items,)) if is_about(items, var):
            return cell
    return ""


def _all_of(reader: Reader, items: c.Expr) -> Type:
    """The types, if these are all the things of some that never leave play."""
    is_all = isinstance(items, c.Read) and items.cell == "#things in play"
    return vars(items)["key"] if is_all and reader.limits.is_always_in_play(vars(items)["key"]) else frozenset()


def ends_the_game(reader: Reader, body: c.Statement) -> bool:
    """By saying so, or by naming the best of all the players as the winner."""
    names: dict[str, c.Expr] = {}
    for step in reached_steps(body):
        match step:
            case c.If(_, _, c.If(c.Read("#taken", _, "game"), c.Stop("cut", "game"))):
                return True
            case c.Let(var, value) | c.Choose(var, c.Offer(kind="tie", options=value)):
                names[var] = value
            case c.Raise(c.Propose(routine, args)) if routine.op in ("win", "defeat"):
                who = names.get(getattr(args["subject"], "name", ""), args["subject"])
                while isinstance(who, c.Fold | c.Op) and who.op in ("most", "least", "enough"):
                    who = who.items if isinstance(who, c.Fold) else who.operands[0]
                seats = reader.program.seat_types()
                is_anyone = is_about(who, "") or (routine.op == "win" and seats and _all_of(reader, who) >= seats)
                if is_anyone and not can_be_stopped(reader.book, routine):
                    return True
    return False


def spared_by(reader: Reader, test: c.Expr, var: str = "", types: Type = GAME) -> Iterator[tuple[str, Type, float]]:
    """Each cell, with the types that have it and the most that they can have if the test is false."""
    match test:
        case c.Op("or", tests):
            yield from (each for inner in tests for each in spared_by(reader, inner, var, types))
        case c.Op(">=" | ">" as op, (held, c.Const(int() as bound))) if cell := cell_read(held, var):
            yield cell, types, bound - (op == ">=")
        case c.Fold("some", items, name, inner) | c.Op("some", (c.Select(items, name, inner),)) if not var:
            yield from spared_by(reader, inner, name, its) if (its := _all_of(reader, items)) else ()


def periods_checked(reader: Reader, cuts: Collection[str]) -> Iterator[tuple[str, Type, float, Routine]]:
    """Tests that come once for each time that a period is taken: among its own steps, or in the loop that takes it."""
    routines, acts = reader.program.routines, vars(reader.book)["survey"].nodes[ir.Act]
    for period in (each for each in routines.values() if each.sort == "period" and each.block):
        body = next((x.body for x in c.walk(reader.book.unit(period).body) if isinstance(x, c.Within)), c.NOTHING)
        for step in reached_steps(body):
            match step:
                case c.If(test, then) if {*cuts} <= {"game"} and ends_the_game(reader, then):
                    taken = period
                case c.Loop(c.Let(var, test), c.Op("not", (c.Var(same),)), inner) if var == same:
                    first, *others = reached_steps(inner) or [c.NOTHING]
                    if others or not (isinstance(first, c.Raise) and isinstance(first.events, c.Propose)):
                        continue
                    taken = first.events.routine
                    if taken.sort != "period" or sum(act.routine == taken.name for act in acts) > 1:
                        continue
                case _:
                    continue
            yield from ((*each, routines[builtin("start", taken.name)]) for each in spared_by(reader, test))
