"""Sort what a line means into what runs and what stands, and refuse either in the other's place."""

from __future__ import annotations

from dataclasses import replace

from ...dsl.diagnostics import Span, problem
from ..english.matcher import Parse
from ..model import ir
from ..model.records import record
from ..model.trees import children, names_needed, names_set, rewrite, sequence, steps, substitute, walk
from .scope import mismatch

NOT_RUNNABLE = "This is standing text, in a place where text is run once."


@record
class Amended(ir.Effect):
    """A sentence such as "Otherwise, ..." has rewritten the one before it to this."""

    effect: ir.Effect


def is_standing(effect: ir.Effect) -> bool:
    text = [each for step in steps(effect) for each in standing_if(step)]
    return bool(text) and all(isinstance(each, ir.Standing) for each in text)


def standing_text(effect: ir.Effect, p: Parse) -> tuple[ir.Standing, ...]:
    parts = as_parts(effect, p.text)
    if any(part.effect != ir.NOTHING or part.cost for part in parts):
        raise mismatch(p, "This needs standing text, but here is something that runs.", "Write a trigger, or use 'if'.")
    return tuple(each for part in parts for each in part.text)


def as_parts(effect: ir.Effect, about: str) -> tuple[ir.Part, ...]:
    """Sort a line's meaning into what runs and what stands. Each keyword on it is a part of its own."""
    parts: list[ir.Part] = []
    plain: list[ir.Effect] = []

    def close() -> None:
        if plain:
            text = tuple(each for each in plain if isinstance(each, ir.Standing))
            runs = sequence(each for each in plain if not isinstance(each, ir.Standing))
            span = next((node.span for node in walk(*plain) if node.span.file), plain[0].span)
            parts.append(ir.Part((), runs, text, about=about, span=span))
            plain.clear()

    for step in (each for top in steps(effect) for each in standing_if(top)):
        if isinstance(step, ir.Part):
            close()
            parts.append(step)
        else:
            plain.append(step)
    close()
    for part in parts:
        check_running(part.effect)
        for each in part.text:
            _check_standing(each)
    return tuple(parts)


def standing_while(test: ir.Expr, text: tuple[ir.Standing, ...], span: Span) -> tuple[ir.Standing, ...]:
    """ "While a piece is hidden, it ..." is about each piece that is."""
    if not names_needed(*text) & names_set(test):
        return (ir.While(test, text, span=span),)
    if isinstance(test, ir.Quantified) and test.op != "every":
        # Padded so that it is none of the block's own names.
        name = f"{test.var}000000"
        those = ir.Filter(test.items, name, substitute(test.test, {test.var: ir.Var(name)}))
        text = tuple(_about(each, ir.Var(test.var), those) for each in text)
    if names_needed(*text) & names_set(test):
        message = "This text cannot refer back to what the condition before it describes."
        hint = "Describe those things in the text itself, as in 'Each ... that is ... has ...'."
        raise problem("type-mismatch", message, span, hint)
    return text


def _about(text: ir.Standing, one: ir.Var, those: ir.Expr) -> ir.Standing:
    if isinstance(text, ir.Modifier) and text.items == one:
        return replace(text, items=those, amount=substitute(text.amount, {one.name: ir.Var(text.var)}))
    return rewrite(text, lambda n: replace(n, group=those) if isinstance(n, ir.Among) and n.group == one else None)


def standing_if(step: ir.Effect) -> list[ir.Effect]:
    """An "if" around nothing but standing text is a "while"."""
    if not isinstance(step, ir.If):
        return [step]
    found: list[ir.Effect] = []
    for test, branch in ((step.test, step.then), (ir.Not(step.test), step.otherwise)):
        inner = [each for top in steps(branch or ir.NOTHING) for each in standing_if(top)]
        text = tuple(each for each in inner if isinstance(each, ir.Standing))
        if len(text) < len(inner):
            return [step]
        found += standing_while(test, text, step.span) if text else []
    return found or [step]


def check_running(effect: ir.Node) -> None:
    """Refuse standing text in a place where it would be run, and so do nothing."""
    if isinstance(effect, Amended):
        raise problem("no-phrase", "This follow-up cannot stand here.", effect.span, "Start a new sentence with it.")
    if isinstance(effect, ir.Standing) or (isinstance(effect, ir.Part) and (effect.text or effect.cost)):
        hint = "Say how long it lasts, as in 'this turn', or give it a line of its own."
        raise problem("type-mismatch", NOT_RUNNABLE, effect.span, hint)
    for child in children(effect):
        if isinstance(effect, ir.Lasting) and isinstance(child, ir.Standing):
            _check_standing(child)
        elif isinstance(child, ir.Effect):
            check_running(child)


def _check_standing(text: ir.Standing) -> None:
    if isinstance(text, ir.While):
        for each in text.text:
            _check_standing(each)
    elif isinstance(text, ir.Trigger | ir.Replacement | ir.Watch):
        check_running(text.effect)


def as_exchange(effect: ir.Effect) -> ir.Attempt | None:
    """What "pay this to do that" comes to."""
    match effect:
        case ir.If(ir.Possible(price), ir.Attempt() as attempt, None) if attempt.effect == price:
            return attempt
    return None
