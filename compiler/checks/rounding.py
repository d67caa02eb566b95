"""Suspects for `unstated-rounding`: a fraction that can reach a place for a whole number."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from ..model import ir
from ..model.program import NUMBER
from ..model.trees import children
from .causes import Causes, Unit
from .likeness import shape_of
from .suspects import Suspect


def is_fraction(node: ir.Node) -> bool:
    """Or a division."""
    return type(node.value) is Fraction if type(node) is ir.Const else type(node) is ir.Arithmetic and node.op == "/"


def _may_be_fraction(
    amount: ir.Node, causes: Causes, named: dict[str, list[ir.Expr]], seen: frozenset[str] = frozenset()
) -> bool:
    def within(*parts: ir.Node, name: str = "") -> bool:
        return name not in seen and any(_may_be_fraction(part, causes, named, seen | {name} - {""}) for part in parts)

    program = causes.program
    match amount:
        case _ if is_fraction(amount):
            return True
        case ir.Var(name):
            return within(*named.get(name, ()), name=name)
        case ir.Call(name, args):
            return within(program.definitions[name].value, *(value for _, value in args), name=f"#define {name}")
        case ir.Attribute(_, name) if name in program.attributes:
            return within(*causes.limits(name), *causes.modifiers.get(name, ()), name=f"#attribute {name}")
        case ir.Cases(cases):
            return within(*(value for _, value in cases))
        case ir.Arithmetic() | ir.Total():
            return within(*children(amount))
    return False


def rounding_suspects(causes: Causes, unit: Unit) -> Iterator[Suspect]:
    named: dict[str, list[ir.Expr]] = {}
    for let in (node for node in causes.nodes(unit) if isinstance(node, ir.Let | ir.Bind)):
        named.setdefault(let.var, []).append(let.value)
    for node in causes.nodes(unit):
        if isinstance(node, ir.Act):
            roles = causes.program.routines[node.routine].roles
            places = [arg for role, arg in zip(roles, node.args, strict=True) if role.type == NUMBER]
        elif isinstance(node, ir.Adjust | ir.Redirect | ir.Repeat | ir.Pick | ir.Share):
            places = [place for name in ("amount", "times", "most", "total") if (place := getattr(node, name, None))]
        else:
            continue
        if fractions := [place for place in places if _may_be_fraction(place, causes, named)]:
            yield Suspect("unstated-rounding", (unit,), span=node.span, gist=shape_of(*fractions)[0])
