"""What a replacement can do to the event that would happen."""

from __future__ import annotations

from ...english.matcher import Parse
from ...english.vocabulary import Unit
from ...model import ir
from ...model.program import Routine
from ...model.typesets import any_of
from ..references import doer, thing
from ..scope import Mention, NotMeantError, Scope, builder, has_word, mismatch
from .amounts import PREVENTED, Quantity, amount_in, change_by


def _replaced(p: Parse, s: Scope, needs_amount: bool = True) -> tuple[str, list[Routine]]:
    if p.phrase.category == "vp":
        doer(p, s)
    if s.replacing is None:
        if has_word(p, "the", "it") and not has_word(p, "prevent", "redirect"):
            raise NotMeantError
        hint = "Put it after 'If ... would ...,' or 'The next time ... would ...,'."
        raise mismatch(p, f"Nothing is about to happen here, so '{p.text}' has nothing to change.", hint)
    routines = [s.program.routines[name.removeprefix("#event ")] for name in sorted(s.replacing.type)]
    if word := p.get("unit"):
        unit: Unit = s.build(word)
        if not all(routine in unit.routines for routine in routines):
            raise mismatch(word, f"What would happen here is not '{word.text}'.", "Use the noun of the 'would' clause.")
    if has_word(p, "loss", "gain") and any(each.op != ("gain" if has_word(p, "gain") else "lose") for each in routines):
        raise mismatch(p, "What would happen here is not that.", "Use the noun of the 'would' clause.")
    if needs_amount and any(routine.amount is None for routine in routines):
        raise mismatch(p, "What would happen here has no amount to change.", "Prevent it, or do something 'instead'.")
    assert isinstance(s.replacing.value, ir.Var)
    return s.replacing.value.name, routines


def _amount(event: str) -> ir.Expr:
    return ir.Field(ir.Var(event), "#amount")


def _part(p: Parse, s: Scope, event: str) -> ir.Expr | None:
    """How much of the event is meant, if not all of it."""
    if p.get("fraction"):
        share = ir.Arithmetic("*", s.value(p["fraction"]), _amount(event), span=p.span)
        return ir.Rounded(share, s.build(p["rounding"])) if p.get("rounding") else share
    if p.get("count") is None or p["count"].arg == "all":
        return None
    bound, amount = s.build(p["count"])
    return amount_in(Quantity(p, Unit("amount"), bound, amount), s, _amount(event))


@builder
def prevent(p: Parse, s: Scope) -> ir.Effect:
    event, _ = _replaced(p, s, needs_amount=any(map(p.get, ("count", "fraction", "amount"))))
    if p.get("amount"):
        left = ir.Arithmetic("min", _amount(event), s.value(p["amount"]))
    elif part := _part(p, s, event):
        left = ir.Arithmetic("-", _amount(event), part)
    else:
        return ir.Adjust(event, cancel=True)
    _mention_prevented(p, s, event)
    return ir.Adjust(event, amount=left)


def _mention_prevented(p: Parse, s: Scope, event: str) -> None:
    s.mention(Mention(ir.Field(ir.Var(event), "#prevented"), PREVENTED, p.text, settled=True), p)


@builder
def prevented(p: Parse, s: Scope) -> ir.Expr:
    return ir.Field(ir.Var(_replaced(p, s)[0]), "#prevented")


@builder
def adjust(p: Parse, s: Scope) -> ir.Effect:
    event, _ = _replaced(p, s)
    if p.arg in ("+", "-"):
        operand = change_by(p["amount"], s, p.arg, _amount(event))
    else:
        operand = s.value(p["amount"]) if p.get("amount") else ir.Const(2)
    if p.arg == "-":
        _mention_prevented(p, s, event)
    if p.arg == "=" and has_word(p, "reduce", "increase"):
        return ir.Adjust(
            event, amount=ir.Arithmetic("min" if has_word(p, "reduce") else "max", _amount(event), operand)
        )
    amount = operand if p.arg == "=" else ir.Arithmetic(p.arg[0], _amount(event), operand, span=p.span)
    return ir.Adjust(event, amount=ir.Rounded(amount, s.build(p["rounding"])) if p.get("rounding") else amount)


@builder
def add_tag(p: Parse, s: Scope) -> ir.Effect:
    event, routines = _replaced(p, s, needs_amount=False)
    tag = p["tag"].arg
    if any(tag not in routine.tags for routine in routines):
        raise mismatch(p["tag"], f"'{tag}' is not a tag of this event.", "Add it to the event's 'tags:'.")
    return ir.Adjust(event, tags=frozenset({tag}))


@builder
def redirect(p: Parse, s: Scope) -> ir.Effect:
    event, routines = _replaced(p, s, needs_amount=bool(p.get("count") or p.get("fraction")))
    if any(routine.subject is None or routine.sort == "action" for routine in routines):
        raise mismatch(p, "What would happen here cannot be sent to another thing.", "Do something 'instead'.")
    want = any_of(routine.roles[routine.subject or 0].type for routine in routines)
    return ir.Redirect(event, thing(p["things"], s, want), _part(p, s, event))
