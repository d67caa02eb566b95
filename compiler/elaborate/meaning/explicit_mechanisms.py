"""Explicit words for what a permission lifts, for steps within a cost, and for what a card notes for its later text."""

from __future__ import annotations

from dataclasses import replace

from ...english.matcher import Parse
from ...model import ir
from ...model.builtins import PAID_EXTRA, PAID_X, WAIVED
from ...model.program import Routine
from ...model.trees import find, sequence
from ..references import NounPhrase, doer, you
from ..scope import Mention, NotMeantError, Scope, builder, mismatch
from .changes import attribute_of
from .explicit_steps import running_steps, told
from .explicit_things import exactly, quoted
from .patterns import Sketch
from .pronouns import known
from .standing import trigger
from .statics import Bearers

_PAYING = ("#paying",)


def _permissions(p: Parse, s: Scope) -> list[ir.Permission]:
    text, _ = s.build(p["stated"])
    if not all(isinstance(each, ir.Permission) and each.allowed for each in text):
        raise NotMeantError
    return [*text]


@builder
def lifting(p: Parse, s: Scope) -> tuple[list[ir.Standing], Bearers | None]:
    permissions = _permissions(p, s)
    if any(each.lifts or each.limit for each in permissions):
        raise NotMeantError
    return [replace(each, lifts=p.arg) for each in permissions], None


@builder
def so_often(p: Parse, s: Scope) -> tuple[list[ir.Standing], Bearers | None]:
    permissions, count = _permissions(p, s), s.value(p["often"])
    if not isinstance(count, ir.Const) or not all(each.lifts and not each.limit for each in permissions):
        raise NotMeantError
    return [replace(each, limit=ir.Limit("uses", count.value, p["period"].arg)) for each in permissions], None


@builder
def once_paid_for(p: Parse, s: Scope) -> ir.Effect:
    with s.setting(beforehand=True):
        text: ir.Effect = trigger(p, s)
    if not any(each.stage == "respond" for each in find(ir.Trigger, text)):
        raise mismatch(p["happening"], "Only an action is paid for.", "Write 'If ... would ...,' for an event.")
    return text


@builder
def as_a_cost(p: Parse, s: Scope) -> ir.Effect:
    with s.setting(names=dict(s.names), mentions=list(s.mentions)):
        sketch: Sketch = s.build(p["happening"])
        routines: list[Routine] = [s.program.routines[name] for name in sketch.routines]
        if sketch.mood or any(each.sort != "action" for each in routines):
            raise mismatch(p["happening"], "Only an action has a cost.", "Declare it with 'action'.")
        s.names[_PAYING] = sketch.event
        payer = [ir.Let("you", sketch.field("#subject"))] if p.arg else []
        effect = sequence([*payer, running_steps(p, s)])
    return ir.Trigger(replace(sketch.pattern(), minimum=0, span=p.span), effect, stage="pay", span=p.span)


def _paying(p: Parse, s: Scope) -> ir.Expr:
    if _PAYING not in s.names:
        raise mismatch(p, "Nothing is being paid for here.", "Put it under 'As a cost, whenever ...:'.")
    return s.names[_PAYING].value


@builder
def must_be_paid(p: Parse, s: Scope) -> ir.Effect:
    _paying(p, s)
    return ir.Payment(running_steps(p, s), told(p["effects"]), span=p.span)


@builder
def waived(p: Parse, s: Scope) -> ir.Effect:
    if exactly(p["things"], s).value != (action := _paying(p, s)):
        raise NotMeantError
    return ir.Note(action, WAIVED, ir.ONE)


@builder
def extra_counts_as(p: Parse, s: Scope) -> ir.Effect:
    _paying(p, s)
    if s.this is None:
        raise NotMeantError
    return ir.Note(ir.THIS, PAID_EXTRA, ir.ONE if p.arg else ir.ZERO)


@builder
def toward_the_cost(p: Parse, s: Scope) -> ir.Effect:
    _paying(p, s)
    counter = attribute_of(p["unit"], s.build(p["unit"]), "counter")
    return ir.Lend(you(p, s).value, counter.name, s.value(p["amount"]))


@builder
def paid_for(p: Parse, s: Scope) -> ir.Expr:
    return ir.Noted(exactly(p["things"], s, s.program.things).value, PAID_EXTRA if p.arg else PAID_X, 0)


def _title(p: Parse) -> str:
    return f"%noted {quoted(p['string'])[0]}"


@builder
def note_as(p: Parse, s: Scope) -> ir.Effect:
    if s.this is None:
        raise NotMeantError
    return ir.Note(ir.THIS, _title(p), exactly(p["things"], s, s.program.things).value)


@builder
def noted_as(p: Parse, s: Scope) -> NounPhrase:
    if p["noun"].arg.sort != "kind":
        raise NotMeantError
    if not any(each.name == _title(p) for each in find(ir.Note, *s.abilities)):
        raise mismatch(p["string"], "No earlier line notes anything by this name.", "Write 'Note ... as' there.")
    several = s.words.lexicon.is_plural(p["noun"].tokens[-1])
    return known(p, Mention(ir.Noted(ir.THIS, _title(p)), p["noun"].arg.type, p.text, several, picked=True))


@builder
def imitate(p: Parse, s: Scope) -> ir.Effect:
    doer(p, s)
    copies, original = (exactly(p[role], s, s.program.things).value for role in ("things", "original"))
    return ir.Imitate(copies, original, span=p.span)
