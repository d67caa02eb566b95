"""What compiles to several nodes and is said as one phrase. Each fold matches the whole shape, so it loses nothing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from ..model import ir
from ..model.builtins import MOVE, REVEAL
from ..model.program import EFFECT, event_id
from ..model.records import record
from ..model.trees import changed, combine, field_names, names_read, sequence, steps
from .bundles import bundled, loan, price_paid
from .trips import stepwise, trip

_N = TypeVar("_N", bound=ir.Node)
MOVES = ir.All(frozenset({event_id(MOVE)}), True)
# Stands for the label by which text that is limited to one use switches itself off.
ITSELF = "'"


@record
class Placed(ir.Effect):
    """A lasting effect, with what it is put `on`."""

    on: tuple[ir.Expr, ...]
    lasting: ir.Lasting


@record
class Exchange(ir.Effect):
    """A price that is paid only if it can be paid in full."""

    price: ir.Effect
    then: ir.Effect | None
    otherwise: ir.Effect | None


@record
class Lawful(ir.Effect):
    """Steps whose opening picks are made only among what lets the rest be done."""

    body: ir.Effect


@record
class Meanwhile(ir.Effect):
    """The lasting effects of the `rider` end when the `instruction` is over."""

    rider: ir.Effect
    instruction: ir.Effect


@record
class TurnUp(ir.Effect):
    """Reveal a pile from the top until there are `count` of the `hits` among those `seen`."""

    seen: str
    pile: ir.Expr
    hits: ir.Expr
    count: ir.Expr
    source: ir.Expr | None
    found: str


@record
class TakeActions(ir.Effect):
    """Up to so many actions, or any number."""

    subject: ir.Expr
    most: ir.Expr | None


@record
class WhileMoving(ir.Effect):
    """Repeat until a test holds, or a pass moves nothing."""

    until: ir.Expr
    body: ir.Effect
    keeps: tuple[str, ...]


@record
class Transform(ir.Effect):
    old: ir.Expr
    new: ir.Expr
    result: str


@record
class Own(ir.Expr):
    """Those of a clause's events that concern one of its several subjects."""

    events: ir.Expr
    member: ir.Expr


@record
class Leading(ir.Expr):
    """So many of the items with the most, or the least. The last places may be a tie."""

    items: ir.Expr
    var: str
    amount: ir.Expr
    most: bool
    count: ir.Expr


def conjuncts(test: ir.Expr) -> tuple[ir.Expr, ...]:
    return test.tests if isinstance(test, ir.Logic) and test.op == "and" else () if test == ir.TRUE else (test,)


def tag_of(test: ir.Expr, event: ir.Expr) -> str | None:
    match test:
        case ir.Among(ir.Const((str(tag),)), ir.Field(tagged, "#tags")) if tagged == event:
            return tag
    return None


def folded(node: _N) -> _N:
    found: _N = _fold(node)
    return found


def _fold(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_fold, value))
    if isinstance(value, frozenset) and any(each.startswith(ITSELF) for each in value if len(value) == 1):
        return frozenset({ITSELF})
    if not isinstance(value, ir.Node) or isinstance(value, ir.Var | ir.Const):
        return value
    node = sequence(_runs(steps(sequence(value.effects)))) if isinstance(value, ir.Sequence) else _one(bundled(value))
    node = changed(node, **{name: _fold(getattr(node, name)) for name in field_names(type(node))})
    if isinstance(node, ir.Lasting):
        return Placed(tuple(map(ir.Var, node.targets)), replace(node, targets=()), span=node.span)
    return node


def _one(node: ir.Node) -> ir.Node:
    match node:
        case ir.If(ir.Possible(price), ir.Attempt(paid, None, True, then, otherwise), None) if price == paid:
            return Exchange(price, then, otherwise, span=node.span)
        case ir.Filter(events, var, ir.Logic("or", (ir.Among(_, member), _, _)) as test):
            return Own(events, member) if test == _concerns(ir.Var(var), member) else node
        case ir.Combine(
            "union",
            ir.Filter(
                items, var, ir.Compare("<=", ir.Count(ir.Filter(_, _, ir.Compare(">=", one, other))), count)
            ) as sure,
            ir.Pick(ir.Combine("without", ir.Filter(), same), "the"),
        ) if same == sure:
            most = var in names_read(other)
            return Leading(items, var, other if most else one, most, count)
        case ir.Repeat() | ir.ForEach():
            return stepwise(node) or node
        case ir.Part(labels):
            return replace(node, labels=tuple(ITSELF if each.startswith(ITSELF) else each for each in labels))
    return node


def _concerns(event: ir.Var, member: ir.Expr) -> ir.Expr:
    holders = (ir.Among(ir.Field(ir.Field(event, role), "#holder"), member) for role in ("to", "from"))
    own = (ir.Among(ir.Field(event, role), member) for role in ("#subject", "#source"))
    return combine("or", (*own, combine("and", (ir.Among(event, MOVES), combine("or", holders)))))


def _runs(effects: Sequence[ir.Effect]) -> list[ir.Effect]:
    done: list[ir.Effect] = []
    while effects:
        folds = _lawful, _meanwhile, _loop, _transform, loan, price_paid, trip
        found = next(filter(None, (fold(effects) for fold in folds)), None)
        node, size = found or (effects[0], 1)
        done, effects = [*done, node], effects[size:]
    return done


def _lawful(effects: Sequence[ir.Effect]) -> tuple[ir.Effect, int] | None:
    def tried(let: ir.Effect) -> ir.Effect | None:
        match let:
            case ir.Let(var, ir.Pick(ir.Filter(_, member, ir.Possible(rest)))) if member == var:
                return sequence(steps(rest))
        return None

    rest = tried(effects[0])
    ends = (end for end in range(2, len(effects) + 1) if rest and steps(rest) == tuple(unridden(effects[1:end])))
    if (size := next(ends, None)) is None:
        return None
    plain = []
    for at, each in enumerate(effects[:size]):
        match each:
            case ir.Let(var, ir.Pick(ir.Filter(items)) as pick) if tried(each) == sequence(
                unridden(effects[at + 1 : size])
            ):
                plain.append(ir.Let(var, replace(pick, items=items), span=each.span))
            case _:
                return Lawful(sequence([*plain, *effects[at:size]]), span=effects[0].span), size
    return None


def unridden(effects: Sequence[ir.Effect]) -> list[ir.Effect]:
    """Without what is in force only while one of them runs."""
    for at in range(len(effects)):
        if found := _meanwhile(effects[at:]):
            return [*effects[:at], *steps(found[0].instruction), *effects[at + found[1] :]]
    return [*effects]


def _meanwhile(effects: Sequence[ir.Effect]) -> tuple[Meanwhile, int] | None:
    first, everything = effects[0], ir.All(EFFECT)
    if not isinstance(first, ir.Let) or first.value != everything:
        return None
    for at, each in enumerate(effects):
        is_new = isinstance(each, ir.Let) and each.value == ir.Combine("without", everything, ir.Var(first.var))
        if is_new and isinstance(each, ir.Let) and (ending := ir.Dispel(ir.Var(each.var))) in effects:
            end = effects.index(ending)
            return Meanwhile(sequence(effects[1:at]), sequence(effects[at + 1 : end])), end + 1
    return None


def _loop(effects: Sequence[ir.Effect]) -> tuple[ir.Effect, int] | None:
    match effects[:3]:
        case (
            ir.Let(stop, ir.ZERO),
            ir.Repeat(ir.Attempt(ir.TakeAction(subject), chooser, True, None, stopping), most, until, False),
            *_,
        ) if (chooser, stopping, until) == (subject, ir.Let(stop, ir.ONE), ir.Compare("=", ir.Var(stop), ir.ONE)):
            return TakeActions(subject, most), 2
        case (
            ir.Let(moved, ir.ONE),
            ir.Repeat(
                ir.Sequence((*once, ir.Let(tally, ir.Count(ir.Filter(_, _, ir.Among(_, moves)))))),
                None,
                ir.Logic("or", (*tests, ir.Compare("=", ir.Var(tested), ir.ZERO))),
                False,
                keeps,
            ),
            *_,
        ) if moved == tally == tested and moves == MOVES:
            return WhileMoving(combine("or", tests), sequence(once), keeps), 2
        case (
            ir.Let(seen, ir.NOBODY),
            ir.Repeat(
                ir.Sequence((ir.Let(_, ir.Pick(ir.Combine("without", pile), "top")), ir.Batch((), (act,)), ir.Let())),
                None,
                ir.Logic("or", (ir.Compare(">=", ir.Count(hits), count), _)),
            ),
            ir.Let(found, same),
        ) if act.routine == REVEAL and same == hits:
            return TurnUp(seen, pile, hits, count, act.source, found), 3
    return None


def _transform(effects: Sequence[ir.Effect]) -> tuple[ir.Effect, int] | None:
    match effects[:4]:
        case (
            ir.Let(place, ir.Field(old, "#place")),
            ir.Let(slot, ir.Field(same, "#slot")),
            ir.Batch((), (ir.Act("#move", (ir.Filter(gone), ir.NOBODY, _, _)),)),
            ir.Batch((), (ir.Act("#move", (new, to, _, end)),), result),
        ) if old == same == gone and (to, end) == (ir.Var(place), ir.Var(slot)):
            return Transform(old, new, result), 4
    return None
