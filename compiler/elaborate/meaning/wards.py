"""Replacements that are worded as commands: "prevent the next 3 X", "reduce all X you take by 1"."""

from __future__ import annotations

from ...english.matcher import Parse
from ...english.vocabulary import Unit
from ...model import ir
from ..scope import NotMeantError, Scope, builder, has_word, mismatch
from .amounts import Quantity
from .durations import make_lasting
from .patterns import Sketch, match_quantity
from .statics import Bearers


@builder
def harm(p: Parse, s: Scope) -> Sketch:
    """What would happen, by the noun that it counts."""
    if p.phrase.variant and p["unit"].get("tag") is None:
        raise NotMeantError
    sketch = Sketch(s.fresh(), p.get("things"), p["unit"], mood="would")
    if p.get("verb"):
        with s.setting(subject=None, mentions=list(s.mentions)):
            if s.lasting and s.draft.mode == "effect":
                sketch.fixing = s.draft
            s.build(p["verb"], sketch)
        if sketch.gap_unit is None:
            raise NotMeantError
        return sketch
    tagged: Quantity | None = s.build(p["unit"]) if p.phrase.variant else None
    unit: Unit = tagged.unit if tagged else s.build(p["unit"])
    events = [routine.name for routine in unit.routines if routine.sort == "event"]
    if len(events) != 1:
        raise mismatch(p, f"'{p.text}' does not say what would happen.", "Add a verb, as in '... you would take'.")
    sketch.routines.add(events[0])
    if tagged:
        match_quantity(sketch, tagged, s.program.routines[events[0]], s)
    return sketch


def _changed_by(sketch: Sketch, op: str, amount: ir.Expr, p: Parse) -> ir.Replacement:
    changed = ir.Arithmetic("+" if op == "+" else "-", sketch.field("#amount"), amount)
    return ir.Replacement(sketch.pattern(), ir.Adjust(sketch.var, amount=changed, span=p.span), span=p.span)


def _cancelled(sketch: Sketch, p: Parse) -> ir.Replacement:
    return ir.Replacement(sketch.pattern(), ir.Adjust(sketch.var, cancel=True, span=p.span), span=p.span)


@builder
def prevent_next(p: Parse, s: Scope) -> ir.Effect:
    """So many effects, each of which is spent on 1. With no number, one that stops a whole event."""
    if s.subject and s.subject.parse:
        raise NotMeantError
    if p["harm"].get("verb") is None:
        raise mismatch(p, f"'{p.text}' does not say whose.", "Add that, as in '... you would take'.")
    times = s.value(p["amount"]) if p.get("amount") else None
    with s.setting(lasting=True):
        sketch = s.build(p["harm"])
    text = _changed_by(sketch, "-", ir.ONE, p) if times else _cancelled(sketch, p)
    ward = make_lasting(p, s, text, s.build(p["duration"]) if p.get("duration") else ir.Duration(), once=True)
    return ir.Repeat(ward, times) if times else ward


@builder
def prevent_all(p: Parse, s: Scope) -> ir.Effect:
    if s.subject and s.subject.parse:
        raise NotMeantError
    with s.setting(lasting=True):
        text = _cancelled(s.build(p["harm"]), p)
    return make_lasting(p, s, text, s.build(p["duration"]))


@builder
def always_adjusted(p: Parse, s: Scope) -> tuple[list[ir.Standing], Bearers | None]:
    if s.replacing or (p["harm"].get("verb") is None and not s.lasting):
        raise NotMeantError
    sketch: Sketch = s.build(p["harm"])
    if tag := p.get("tag"):
        if any(tag.arg not in s.program.routines[name].tags for name in sketch.routines):
            raise NotMeantError
        return [ir.Replacement(sketch.pattern(), ir.Adjust(sketch.var, tags=frozenset({tag.arg}), span=p.span))], None
    if has_word(p, "double", "doubled"):
        return [_changed_by(sketch, "+", sketch.field("#amount"), p)], None
    if p.get("amount") is None:
        return [_cancelled(sketch, p)], None
    with s.drafting("plain"):
        return [
            _changed_by(sketch, "+" if has_word(p, "increase", "increased") else "-", s.value(p["amount"]), p)
        ], None
