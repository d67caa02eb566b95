"""Read back as one phrase what compiles to several steps: "in any mix", moving tokens, "reveal cards until"."""

from __future__ import annotations

from collections.abc import Sequence

from ...dsl.words import listed
from ..model import ir
from ..model.trees import combine, sequence
from .things import counted, operand
from .words import Reader, enclosed


def _shares(amount: ir.Expr) -> ir.Expr | None:
    match amount:
        case ir.Count(ir.Filter(ir.Var() as shares, _, ir.Among(_, ir.Const()))):
            return shares
    return None


def _asked(acts: Sequence[ir.Act]) -> list[ir.Expr] | None:
    """For a transfer, which is a loss and a gain for each counter: how much of each is asked for."""
    asked = []
    for loss, gain in zip(acts[::2], acts[1::2], strict=False):
        match loss.args, gain.args:
            case (giver, ir.Arithmetic("*", both, amount)), (taker, ir.Arithmetic("min", same, _)):
                if both == ir.Arithmetic("*", ir.Count(giver), ir.Count(taker)) and same == amount:
                    asked.append(amount)
    return asked if asked and 2 * len(asked) == len(acts) else None


def shares_of(acts: Sequence[ir.Act]) -> ir.Expr | None:
    """The one sharing among counters that gives all these events their amounts, if there is one."""
    amounts = _asked(acts) or [act.args[-1] if len(act.args) == 2 else ir.NOBODY for act in acts]
    found = {_shares(amount) for amount in amounts}
    return found.pop() if len(found) == 1 else None


def _mix(acts: Sequence[ir.Act], r: Reader) -> tuple[str, str] | None:
    shares = shares_of(acts)
    share = r.plain(shares) if shares else None
    if not isinstance(share, ir.Share) or not isinstance(share.items, ir.Const):
        return None
    units = listed((r.unit(name, share.total == ir.ONE) for name in share.items.value), "or")
    return f"{operand(share.total, r)} {enclosed(units)}", f"in any mix, as {r.player(share.chooser, 'choose')}"


def mixed(acts: Sequence[ir.Act], r: Reader) -> str:
    mix = None if _asked(acts) else _mix(acts, r)
    return f"{r.clause(acts[0].args[0], r.program.routines[acts[0].routine].op, mix[0])}, {mix[1]}" if mix else ""


def transferred(acts: Sequence[ir.Act], r: Reader) -> str:
    asked, mix = _asked(acts), _mix(acts, r)
    if not asked or (asked[1:] and not mix):
        return ""
    what = mix[0] if mix else counted(asked[0], r.program.routines[acts[0].routine].topic, r)
    text = f"move {what} from {r.tight(acts[0].args[0])} to {r.tight(acts[1].args[0])}, as far as there are any"
    return f"{text}, {mix[1]}" if mix else text


def turned_up(effect: ir.Effect) -> tuple[ir.Expr, ir.Expr] | None:
    """For "reveal cards until ...": the name of those revealed, and the pile."""
    match effect:
        case ir.Repeat(
            ir.Sequence((ir.Let(_, ir.Pick(ir.Combine("without", pile, seen), "top")), ir.Batch(), ir.Let(var))),
            None,
            ir.Logic("or", (_, _)),
        ) if seen == ir.Var(var):
            return seen, pile
    return None


def sought(effect: ir.Effect) -> tuple[ir.Effect, ir.Var, ir.Expr, ir.Expr] | None:
    """For "discard cards until you discard ...": the pass, all the events sought, those of one pass, and the test."""
    match effect:
        case ir.Repeat(
            ir.Sequence((*once, ir.Let(_, ir.Combine("union", ir.Var() as hits, latest)), ir.Let(_, ir.Count()))),
            None,
            ir.Logic("or", (enough, _)),
            True,
        ):
            return sequence(once), hits, latest, enough
    return None


def while_moving(node: ir.Repeat) -> tuple[ir.Effect, ir.Expr] | None:
    """For "draw cards until ...", which also stops once a pass moves nothing: the pass, and the test."""
    match node:
        case ir.Repeat(
            ir.Sequence((*once, ir.Let(var, ir.Count()))), None, ir.Logic("or", (*tests, ir.Compare("=", moved, _)))
        ) if moved == ir.Var(var) and var.startswith("%"):
            return sequence(once), combine("or", tests)
    return None
