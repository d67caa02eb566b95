"""Read back text that waits for an event or for a condition."""

from __future__ import annotations

from dataclasses import replace

from ..model import ir
from ..model.builtins import RESOLVE
from ..model.trees import rewrite, steps
from .conditions import bound_claim
from .events import Matcher, happening, is_simple
from .things import describe, is_description, operand
from .words import Reader, Step, ordinal, under, wording

Reaction = ir.Trigger | ir.Replacement


@wording(ir.Limit)
def _limit(node: ir.Limit, r: Reader) -> str:
    if node.op == "nth":
        return f"the {ordinal(node.count)} time each {node.period}"
    return f"{'once' if node.count == 1 else f'{node.count} times'} per {node.period}"


def as_written(pattern: ir.Pattern) -> ir.Pattern:
    """On a thing that nobody holds, "you" is whoever does it, and compiles to a longer test."""

    def plain(node: ir.Node) -> ir.Node | None:
        match node:
            case ir.Logic("or", (ir.Among(_, ir.YOU) as by_you, ir.Among(ir.YOU, ir.THIS))):
                return by_you
            case ir.Cases(((ir.Among(ir.YOU, ir.THIS), _), (ir.TRUE, ir.YOU))):
                return ir.YOU
        return None

    return replace(pattern, test=rewrite(pattern.test, plain))


def more_times(count: ir.Expr, r: Reader) -> str:
    return "an additional time" if count == ir.ONE else f"{operand(count, r)} additional times"


def _resolves_again(node: Reaction, r: Reader) -> list[Step]:
    match node:
        case ir.Replacement(
            ir.Pattern(routines, _, ir.Among(ir.Field(_, "#subject"), cards)),
            ir.Adjust(_, False, ir.Arithmetic("+", ir.Field(_, "#amount"), ir.Const() as more)),
            None,
        ) if routines == {RESOLVE} and not r.style.explicit and is_description(cards, r):
            return [Step(f"each {describe(cards, r, matching=True).words(r)} resolves {more_times(more, r)}")]
    return []


def _toll(node: Reaction, r: Reader) -> list[Step]:
    effects = steps(node.effect)
    is_payer = bool(effects) and isinstance(effects[0], ir.Let) and effects[0].var == "you"
    effects = effects[is_payer:]
    head = f"as a cost, {'with you as the payer, ' * is_payer}whenever {happening(node.pattern, r, '', *effects)}"
    r.is_in_a_cost = True
    said = r.steps(ir.Sequence(effects))
    r.is_in_a_cost = False
    return [under(head, said)]


@wording(ir.Trigger, ir.Replacement)
def _reaction(node: Reaction, r: Reader) -> list[Step]:
    pattern, limit, routine = as_written(node.pattern), node.limit, r.program.routines[min(node.pattern.routines)]
    mood, is_after = "would" * isinstance(node, ir.Replacement), getattr(node, "after", False)
    is_nth = limit is not None and limit.op == "nth"
    with r.scope():
        r.last_clause = None
        if (again := _resolves_again(node, r)) or getattr(node, "stage", "") == "pay":
            return again or _toll(node, r)
        if (
            routine.op in ("start", "end")
            and is_simple(pattern, r)
            and not (is_nth or mood)
            and len(pattern.routines) < 2
        ):
            matcher = Matcher(pattern, r, node.effect)
            head = f"at the {routine.op} of {matcher.period('each')}"
            matcher.name_event()
        else:
            is_last = getattr(node, "is_last", False)
            words = happening(pattern, r, "" if is_last else mood, node.effect, apart=limit.apart if limit else ())
            head = f"{'before' if is_last else 'if' if mood else 'after' if is_after else 'whenever'} {words}"
            head += ", once that is paid for" * (getattr(node, "stage", "") == "respond")
            if limit and is_nth:
                head = f"{r.say(limit)} that {words}" if not is_after else f"{head} for {r.say(limit)}"
        return [under(f"{r.say(limit)}, {head}" if limit and not is_nth else head, r.steps(node.effect))]


@wording(ir.Watch)
def _watch(node: ir.Watch, r: Reader) -> list[Step]:
    test = node.test
    for bind in reversed(node.binds[1:]):
        test = ir.Quantified("some" if r.is_plural(bind.value) else "the", bind.value, bind.var, test)
    with r.scope():
        with r.claiming():
            if node.binds:
                member, items = ir.Var(node.binds[0].var), node.binds[0].value
                words = bound_claim(member, items, r.is_plural(items), test, r.type_of(items), r)
            else:
                words = r.say(test)
        head = f"as soon as {words}"
        return [under(f"{r.say(node.limit)}, {head}" if node.limit else head, r.steps(node.effect))]
