"""Mechanisms that compile to many nodes. Each is known by a mark that only its own words leave, and is said so."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..model import ir
from ..model.builtins import ANSWERING, MOVE, PAID_X, SPENT, SURE, TAKEN
from ..model.records import record
from ..model.trees import find, negate, sequence, steps


@record
class Cancel(ir.Effect):
    """Cards, or parts of them, do not resolve. If it is `whole`, they do not come into play either."""

    items: ir.Expr
    whole: bool


@record
class Answer(ir.Standing):
    """This may be played from a place, by an action, to get a reaction."""

    action: str
    place: ir.Expr
    reaction: ir.Standing


@record
class Controls(ir.Standing):
    items: ir.Expr


@record
class Loan(ir.Effect):
    """What the clause moves goes back when the time is up."""

    clause: ir.Effect
    duration: ir.Duration


@record
class PayPrice(ir.Effect):
    """A price that may be written in symbols, paid in a family of counters."""

    payer: ir.Expr
    counter: str
    price: ir.Expr
    is_spent: bool


def bundled(node: ir.Node) -> ir.Node:
    match node:
        case ir.ForEach(_, items, ir.If(ir.Not(ir.Attribute(_, mark)), stopped)) if mark == SURE:
            labels = [min(each.labels) for each in find(ir.Blank, stopped)]
            is_whole = any(MOVE in each.routines for each in find(ir.Pattern, stopped))
            return Cancel(ir.Parts(items, labels[0]) if labels else items, is_whole or bool(labels), span=node.span)
        case ir.While(ir.Among(ir.THIS, ir.Contents(place)), (ir.Trigger() | ir.Replacement() | ir.Watch() as text,)):
            return _answer(place, text) or node
        case ir.Watch((ir.Bind(_, items, True),), ir.TRUE, ir.Batch((), (act,))) if TAKEN in act.tags and act.duration:
            return Controls(items, span=node.span)
        case ir.If(test, then, None) if (found := loan(steps(then))) and len(steps(then)) == found[1]:
            return found[0] if _has_not_ended(test, found[0].duration) else node
        case ir.Part():
            cost, effect = _uncarried(node.cost, node.effect)
            return replace(node, cost=cost, effect=effect, text=_unimplied(node.text))
        case ir.Lasting() | ir.While():
            return replace(node, text=_unimplied(node.text))
    return node


def _answer(place: ir.Expr, text: ir.Trigger | ir.Replacement | ir.Watch) -> Answer | None:
    match text.effect:
        case ir.If(_, ir.Sequence((_, ir.Note(_, mark), ir.Attempt(ir.Batch(_, (act,)), then=ir.Sequence((_, done)))))):
            if mark == ANSWERING and isinstance(done, ir.If):
                return Answer(act.routine, place, replace(text, effect=done.then), span=text.span)
    return None


def _unimplied(text: Sequence[ir.Standing]) -> tuple[ir.Standing, ...]:
    """Without the text that a given kind brings, and the ban on playing an answer at any other time."""

    def is_implied(each: ir.Standing) -> bool:
        match each:
            case ir.Grant(ir.Combine("without", _, ir.All(is_printed=True))):
                return True
        return isinstance(each, ir.Permission) and any(noted.name == ANSWERING for noted in find(ir.Noted, each))

    return tuple(each for each in text if not is_implied(each))


def _uncarried(cost: ir.Effect | None, effect: ir.Effect) -> tuple[ir.Effect | None, ir.Effect]:
    """What a cost picks is noted on the card and read again by the effect, which comes to sharing a name."""
    reading = (each for each in steps(effect) if isinstance(each, ir.Let) and isinstance(each.value, ir.Noted))
    carried = {each.var: each for each in reading if getattr(each.value, "name", "") == each.var}
    if cost is None or not carried:
        return cost, effect

    def unnoted(gate: ir.Effect) -> ir.Effect:
        if not isinstance(gate, ir.Payment):
            return gate
        paid = (each for each in steps(gate.effect) if not (isinstance(each, ir.Note) and each.name in carried))
        return replace(gate, effect=sequence(paid))

    return sequence(map(unnoted, steps(cost))), sequence(x for x in steps(effect) if x not in carried.values())


def loan(effects: Sequence[ir.Effect]) -> tuple[Loan, int] | None:
    match effects[:2]:
        case (
            ir.Batch(result=result) as clause,
            ir.ForEach(
                _,
                ir.Filter(ir.Var(moved)),
                ir.Sequence(
                    (ir.Let(), ir.Let(_, ir.Field(_, "from")), ir.Let(), ir.Lasting((back,), lasts, once=True))
                ),
            ),
        ) if moved == result and isinstance(back, ir.Trigger | ir.Watch):
            return Loan(clause, _until(back, lasts), span=clause.span), 2
    return None


def price_paid(effects: Sequence[ir.Effect]) -> tuple[PayPrice, int] | None:
    match effects[0]:
        case ir.Let(x, ir.ChosenNumber(_, ir.Arithmetic("*", ir.Arithmetic("min", xs), ir.Attribute(payer, counter)))):
            at = next((at for at, each in enumerate(effects) if not isinstance(each, ir.Let | ir.Note)), 0)
            paying = effects[at]
            is_noted = isinstance(xs, ir.Attribute) and ir.Note(xs.items, PAID_X, ir.Var(x)) in effects[:at]
            if is_noted and isinstance(xs, ir.Attribute) and isinstance(paying, ir.Batch) and not paying.binds:
                price = ir.Attribute(xs.items, xs.name[1:].rpartition(" in ")[0])
                return PayPrice(payer, counter, price, SPENT in paying.acts[0].tags), at + 1
    return None


def _until(back: ir.Trigger | ir.Watch, lasts: ir.Duration) -> ir.Duration:
    if isinstance(back, ir.Watch):
        return ir.Duration(until=back.test)
    edge, _, period = min(back.pattern.routines).partition(" ")
    if edge not in ("#start", "#end"):
        return ir.Duration(ending=replace(back, effect=ir.NOTHING))
    whose = back.pattern.test.group if isinstance(back.pattern.test, ir.Among) else None
    return ir.Duration(period, "start" if edge == "#start" else "end", lasts.starts, whose)


def _has_not_ended(test: ir.Expr, duration: ir.Duration) -> bool:
    """Whether it is the test by which a loan whose time is already up does not begin."""
    if duration.until:
        return test == negate(duration.until)
    tests = find(ir.Among, duration.ending) if duration.ending else []
    match test:
        case ir.Among(ir.THIS, ir.All(_, False, "thing")) if any(each.group == ir.THIS for each in tests):
            return any(each.items == ir.Const(("#out of play",)) for each in tests)
    return False
