"""Suspects for `unstated-rounding`: a fraction that can reach a place for a whole number."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from .. import ir
from ..program import NUMBER, Program
from ..trees import children
from .causes import Causes
from .suspects import Suspect


def _may_be_fraction(
    amount: ir.Node, program: Program, named: dict[str, list[ir.Expr]], seen: frozenset[str] = frozenset()
) -> bool:
    def within(*parts: ir.Node, name: str = "") -> bool:
        return name not in seen and any(_may_be_fraction(part, program, named, seen | {name} - {""}) for part in parts)

    match amount:
        case ir.Const(Fraction()) | ir.Arithmetic("/"):
            return True
        case ir.Var(name):
            return within(*named.get(name, ()), name=name)
        case ir.Call(name, args):
            return within(program.definitions[name].value, *(value for _, value in args), name=f"#define {name}")
        case ir.Attribute(_, name) if name in program.attributes:
            bases = {slot.base for slot in program.attributes[name].slots.values() if slot.base}
            return within(*bases, *named.get(f"#modifier {name}", ()), name=f"#attribute {name}")
        case ir.Cases(cases):
            return within(*(value for _, value in cases))
        case ir.Arithmetic() | ir.Total():
            return within(*children(amount))
    return False


def rounding_suspects(causes: Causes) -> Iterator[Suspect]:
    program = causes.program
    modifiers: dict[str, list[ir.Expr]] = {}
    for text in (each.text for each in causes.abilities if isinstance(each.text, ir.Modifier)):
        modifiers.setdefault(f"#modifier {text.name}", []).append(text.amount)
    for unit in causes.units:
        named = dict(modifiers)
        for let in (node for node in causes.nodes(unit) if isinstance(node, ir.Let | ir.Bind)):
            named.setdefault(let.var, []).append(let.value)
        for node in causes.nodes(unit):
            places: list[ir.Expr | None] = []
            if isinstance(node, ir.Act):
                roles = program.routines[node.routine].roles
                places = [arg for role, arg in zip(roles, node.args, strict=True) if role.type == NUMBER]
            elif isinstance(node, ir.Adjust | ir.Redirect | ir.Repeat | ir.Pick | ir.Share):
                places = [getattr(node, name, None) for name in ("amount", "times", "most", "total")]
            if any(place and _may_be_fraction(place, program, named) for place in places):
                yield Suspect("unstated-rounding", (unit,), span=node.span)
