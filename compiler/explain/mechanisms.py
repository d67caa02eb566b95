"""Read back targets that are picked beforehand, what is noted on a card, loans toward a cost, and borrowed text."""

from __future__ import annotations

from ..model import ir
from ..model.builtins import CANCELLED, PAID_EXTRA, PAID_X, TARGETS, WAIVED
from .words import Reader, Step, wording

_NOTED = {TARGETS: "the targets of {}", PAID_X: "the X that was paid for {}"}
_MARKED = {CANCELLED: "cancelled", WAIVED: "paid for", PAID_EXTRA: "played with its additional cost"}


@wording(ir.Noted)
def _noted(node: ir.Noted, r: Reader) -> str:
    if node.name in _NOTED:
        return _NOTED[node.name].format(r.say(node.item))
    if node.name[0] == "%":
        return f"what an earlier ability or cost of {r.say(node.item)} picked"
    return f"the times that {r.say(node.item)} is {_MARKED.get(node.name, node.name[1:])}"


@wording(ir.Note)
def _note(node: ir.Note, r: Reader) -> list[Step]:
    is_told = node.name in (CANCELLED, WAIVED) and node.value == ir.ONE
    return [Step(f"{r.say(node.items)} counts as {_MARKED[node.name]}")] if is_told else []


@wording(ir.Aim)
def _aim(node: ir.Aim, r: Reader) -> list[Step]:
    return [Step(f"choose {r.tight(node.items)}'s targets")]


@wording(ir.Lend)
def _lend(node: ir.Lend, r: Reader) -> list[Step]:
    return [Step(f"those {r.say(node.amount)} go toward the cost")]


@wording(ir.Imitate)
def _imitate(node: ir.Imitate, r: Reader) -> list[Step]:
    return [Step(f"give {r.say(node.copies)} every change that {r.say(node.original)} has")]


@wording(ir.Borrow)
def _borrow(node: ir.Borrow, r: Reader) -> list[Step]:
    return [Step(f"{r.say(node.items)} has the {f'{node.label} ' if node.label else ''}text of {r.say(node.lenders)}")]
