"""Read back answers and cancels, targets that are picked beforehand, notes on a card, costs, and loans."""

from __future__ import annotations

from ..model import ir
from ..model.builtins import CANCELLED, PAID_EXTRA, PAID_X, TARGETS, WAIVED
from .bundles import Answer, Cancel, Controls, Loan, PayPrice
from .things import each_of, is_description
from .words import Reader, Step, under, wording

_NOTED = {TARGETS: "the targets of {}", PAID_X: "the X that was paid for {}"}
_NOTED |= {PAID_EXTRA: "the number of additional costs that were paid for {}"}


def _title(name: str, r: Reader) -> str:
    """What a note is called. One that "the chosen ..." is enough for needs no title."""
    if name not in r.sorts.noted or (name in r.sorts.chosen and not (r.style.names or r.style.explicit)):
        return ""
    return f'"pick {r.sorts.noted.index(name) + 1}"'


@wording(ir.Noted)
def _noted(node: ir.Noted, r: Reader) -> str:
    if node.name in _NOTED:
        return _NOTED[node.name].format(r.tight(node.item))
    noun, title = r.noun(r.type_of(node), r.is_plural(node)), _title(node.name, r)
    return f"the {noun} noted as {title}" if title else f"the chosen {noun}"


@wording(ir.Note)
def _note(node: ir.Note, r: Reader) -> list[Step]:
    if node.name == PAID_EXTRA:
        return [Step(f"the additional cost counts as {'paid' if node.value == ir.ONE else 'unpaid'}")]
    if node.name in (CANCELLED, WAIVED):
        return [Step(f"{r.say(node.items)} {'does not happen' if node.name == CANCELLED else 'counts as paid for'}")]
    title = _title(node.name, r)
    return [Step(f"note {r.tight(node.value)} as {title}")] if title else []


@wording(ir.Aim)
def _aim(node: ir.Aim, r: Reader) -> list[Step]:
    whose = f"{r.tight(node.items)}'s targets"
    return [Step(f"choose {whose}" if node.you == ir.NOBODY else r.clause(node.you, "choose", whose))]


@wording(ir.Lend)
def _lend(node: ir.Lend, r: Reader) -> list[Step]:
    return [Step(f"count {r.tight(node.amount)} {r.unit(node.name)} toward the cost")]


@wording(ir.Imitate)
def _imitate(node: ir.Imitate, r: Reader) -> list[Step]:
    return [Step(f"give {r.tight(node.copies)} every change that {r.tight(node.original)} has")]


@wording(Cancel)
def _cancel(node: Cancel, r: Reader) -> list[Step]:
    return [Step(f"cancel {'' if node.whole else 'the effects of '}{r.tight(node.items)}")]


@wording(Answer)
def _answer(node: Answer, r: Reader) -> list[Step]:
    verb = r.verb(str(r.program.routines[node.action].wording[1]), True)
    return [under(f"you may {verb} this from {r.say(node.place)}", r.steps(node.reaction))]


@wording(Controls)
def _controls(node: Controls, r: Reader) -> list[Step]:
    return [Step(f"you control {each_of(node.items, r) if is_description(node.items, r) else r.say(node.items)}")]


@wording(PayPrice)
def _pay_price(node: PayPrice, r: Reader) -> list[Step]:
    what = f"{r.unit(node.counter)} equal to {r.tight(node.price)}"
    return [Step(r.clause(node.payer, "spend" if node.is_spent else "lose", what))]


@wording(Loan)
def _loan(node: Loan, r: Reader) -> list[Step]:
    match r.steps(node.clause):
        case [Step(text, ())]:
            return [Step(f"{text} {r.say(node.duration)}")]
        case said:
            return [under(f"{r.say(node.duration)}, and then put back", said)]
