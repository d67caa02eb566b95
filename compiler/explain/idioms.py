"""Read back as one phrase what compiles to several acts: "in any mix", moving tokens, "shuffle into", "swap"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...dsl.words import listed
from ..model import ir
from ..model.builtins import ARRIVING, LEAVING, MOVE, SHUFFLE, SPENT, builtin
from ..model.program import CONNECTIONS, SQUARE
from ..model.trees import find
from .acts import change_verb, does, each, quantity, some
from .amounts import counted
from .events import family_of
from .things import operand
from .words import Name, Reader, joined

_GAP = "___"


def in_one_phrase(acts: Sequence[ir.Act], r: Reader) -> str:
    """Or nothing, if each must be said apart."""
    phrases = (idiom(acts, r) for idiom in (_transferred, in_any_mix, _paired, _listed))
    return next(filter(None, phrases), "") if acts[1:] else r.say(acts[0])


def share_in(amount: ir.Expr, r: Reader) -> ir.Share | None:
    """For the part of a sharing that one counter or thing gets."""
    match amount:
        case ir.Count(ir.Filter(shares, _, ir.Among())) if isinstance(share := r.plain(shares), ir.Share):
            return share
    return None


def _transferred(acts: Sequence[ir.Act], r: Reader) -> str:
    """A transfer is a loss and a gain for each counter."""
    losses, gains = acts[::2], acts[1::2]
    if not all(LEAVING in act.tags for act in losses) or not all(ARRIVING in act.tags for act in gains):
        return ""
    (giver, product), taker = losses[0].args, gains[0].args[0]
    assert isinstance(product, ir.Arithmetic)
    share = share_in(product.right, r)
    (unit, *_) = family_of([r.program.routines[act.routine].topic for act in losses], r)
    asked, have = share.total if share else product.right, ir.Attribute(giver, unit)
    if SPENT in losses[0].tags:
        return f"{does(giver, 'pay', r)} {some(asked, unit, giver, r, frozenset(), have)} to {each(taker, r)}"
    chooser = share.chooser if share and share.chooser not in (ir.YOU, ir.NOBODY) else None
    what = f"all {r.unit(unit)}" if asked == have else some(asked, unit, chooser or ir.YOU, r, frozenset(), have)
    return f"{does(chooser, 'move', r)} {what} from {each(giver, r)} to {each(taker, r)}"


def in_any_mix(acts: Sequence[ir.Act], r: Reader) -> str:
    shares = {share_in(act.args[-1], r) for act in acts}
    share = shares.pop()
    if shares or share is None or not isinstance(share.items, ir.Const):
        return ""
    holder, verb, units = acts[0].args[0], change_verb(acts[0], r), family_of([*share.items.value], r)
    if units[1:]:
        names = listed((r.unit(name, share.total == ir.ONE) for name in units), "or")
        return f"{does(holder, verb, r)} {operand(share.total, r)} {names} in any mix"
    what = counted(share.total, units[0], r)
    if share.chooser == holder or verb == "spend":
        return f"{does(holder, verb, r)} {what} in any mix"
    verb, preposition = ("put", "on") if verb == "gain" else ("remove", "from")
    return f"{r.player(share.chooser, verb, what)} {preposition} {each(holder, r)}"


def _paired(acts: Sequence[ir.Act], r: Reader) -> str:
    match acts:
        case (ir.Act(_, (ir.Pick(ir.View("#pair", (things,))), *_)), _):
            return f"{does(acts[0].source, 'swap', r)} {r.tight(things)}"
        case (ir.Act(routine, (things, to, _, ir.Const("shuffled"))), ir.Act(other)) if (routine, other) == (
            MOVE,
            SHUFFLE,
        ):
            return f"{does(acts[0].source, 'shuffle', r)} {each(things, r)} into {r.say(to)}"
        case (ir.Act(routine, (one, _, _, ir.Field(two, "#slot"))), ir.Act(_, (same, *_))) if (
            routine == MOVE and same == two
        ):
            return f"{does(acts[0].source, 'swap', r)} {each(one, r)} with {each(two, r)}"
        case (ir.Act(routine, (one, ir.Attribute(two))), ir.Act(_, (same, _))) if routine == builtin("link", SQUARE):
            return f"swap {each(one, r)} with {each(two, r)}" if same == two else ""
        case (ir.Act(routine, (one, ends)), ir.Act(_, (two, _))) if routine == builtin("link", CONNECTIONS):
            words = "connect {} to {}" if isinstance(ends, ir.Combine) else "disconnect {} from {}"
            return words.format(each(one, r), each(two, r))
    return ""


def _listed(acts: Sequence[ir.Act], r: Reader) -> str:
    """ "You gain 2 coins and 1 gem"."""
    verbs = {(change_verb(act, r), act.args[0], act.source, act.tags - {SPENT}) for act in acts}
    verb, subject, source, tags = verbs.pop()
    if verbs or source or tags or verb not in ("gain", "lose", "spend") or r.style.explicit:
        return ""
    return joined(does(subject, verb, r), listed(quantity(act, r) for act in acts))


def divided(bind: ir.Bind, acts: Sequence[ir.Act], r: Reader) -> str:
    """For a clause that goes through those who were given a share of its amount."""
    share = r.plain(bind.value.left) if isinstance(bind.value, ir.Combine) else None
    if not isinstance(share, ir.Share) or len(acts) != 1:
        return ""
    (act,), routine = acts, r.program.routines[acts[0].routine]
    if routine.op == "gain":
        what = counted(share.total, routine.topic, r)
        return f"{r.player(share.chooser, 'distribute', what)} among {r.tight(share.items)}"
    (amount,) = (each for each in act.args if find(ir.Count, each))
    with r.scope():
        r.names[ir.Var(bind.var)] = Name(_GAP)
        words = r.say(replace(act, args=tuple(share.total if each == amount else each for each in act.args)))
    # The preposition goes with the slot.
    return f"{words.partition(_GAP)[0].rstrip().rpartition(' ')[0]} divided among {r.tight(share.items)}"
