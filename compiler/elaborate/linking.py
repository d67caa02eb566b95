"""What one piece of a card's text settles and another speaks of: a cost and its effect, or two abilities."""

from __future__ import annotations

from dataclasses import replace

from ...dsl.diagnostics import Span, problem
from ..model import ir
from ..model.program import Program
from ..model.trees import find, names_needed, names_read, names_set, rewrite, sequence


def with_x_chosen(cost: ir.Effect, name: str, program: Program, span: Span) -> ir.Effect:
    """X may be as high as there are things or counters to pay it with."""
    limits: list[ir.Expr] = [ir.Count(each.items) for each in find(ir.Pick, cost) if name in names_read(each.least)]
    is_shared = any(name in names_read(each.total) for each in find(ir.Share, cost))
    for act in (each for each in find(ir.Act, cost) if program.routines[each.routine].op == "lose"):
        if (is_shared or name in names_read(act)) and names_needed(act.args[0]) <= {"this", "you"}:
            limits.append(ir.Attribute(act.args[0], program.routines[act.routine].topic))
    if not limits:
        raise problem("type-mismatch", "Nothing here says how high X may be.", span, "Make X a number that is paid.")
    high = limits[0]
    for each in dict.fromkeys(limits[1:]):
        high = ir.Arithmetic("+", high, each) if each != limits[0] else high
    return sequence([ir.Let(name, ir.ChosenNumber(ir.ZERO, high, ir.YOU, "X", span=span)), cost])


def carried_over(cost: ir.Payment, effect: ir.Effect) -> tuple[ir.Payment, ir.Effect]:
    names = sorted(name for name in names_needed(effect) & names_set(cost) if name[0] == "%")
    numbers = {let.var for let in find(ir.Let, cost) if isinstance(let.value, ir.ChosenNumber)}
    kept = (ir.Note(ir.THIS, name, ir.Var(name)) for name in names)
    read = (ir.Let(name, ir.Noted(ir.THIS, name, 0 if name in numbers else ())) for name in names)
    return replace(cost, effect=sequence([cost.effect, *kept])), sequence([*read, effect])


def with_notes(parts: tuple[ir.Part, ...]) -> tuple[ir.Part, ...]:
    """Each pick that a later ability speaks of is noted where it is made."""
    wanted = {each.name for each in find(ir.Noted, *parts) if each.name[0] == "%"}
    wanted -= {each.name for each in find(ir.Note, *parts)}

    def noting(node: ir.Node) -> ir.Node | None:
        if not isinstance(node, ir.Sequence | ir.Let):
            return None
        if isinstance(node, ir.Sequence):
            return sequence(rewrite(each, noting) for each in node.effects)
        return sequence([node, ir.Note(ir.THIS, node.var, ir.Var(node.var))]) if node.var in wanted else node

    return tuple(rewrite(part, noting) for part in parts) if wanted else parts
