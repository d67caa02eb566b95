"""Read back amounts."""

from __future__ import annotations

from fractions import Fraction

from ...dsl.words import add_s
from ..model import ir
from ..model.program import GAME_ITEM
from .things import describe, is_description, measure, named_things, operand
from .words import Reader, enclosed, is_generated, joined, wording

_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
_FRACTIONS = {Fraction(1, 2): "half of", Fraction(1, 3): "a third of", Fraction(1, 4): "a quarter of"}
_MEASURES = {"#amount": "amount", "#attempted": "attempted amount", "#bought": "number of purchases"}
_MEASURES |= {"#astray": "number of lost targets"}


def _is_a_keyword(unit: str, r: Reader) -> bool:
    """Then "gain 2 Guard" could also be to gain that keyword."""
    return any(block.sort == "keyword" and unit in block.name.split() for block in r.program.blocks)


def counted(amount: ir.Expr, unit: str, r: Reader, tags: frozenset[str] = frozenset()) -> str:
    words = joined(*sorted(tag for tag in tags if not is_generated(tag)), r.unit(unit, r.plain(amount) == ir.ONE))
    text = r.say(amount)
    if r.style.brackets and _is_a_keyword(unit, r):
        return f"{r.unit(unit)} equal to {r.held(text)}" if not tags else f"{enclosed(text)} {words}"
    if " " not in text:
        return f"{text} {words}"
    return f"{enclosed(text)} {words}" if r.style.explicit else f"{words} equal to {r.held(text)}"


@wording(ir.Const)
def _const(node: ir.Const, r: Reader) -> str:
    value = node.value
    if isinstance(value, bool):
        return "1 is 1" if value else "1 is not 1"
    if isinstance(value, tuple):
        return named_things(value, r)
    if not isinstance(value, Fraction) or value.denominator == 1:
        return str(value)
    return str(float(value)) if 1000 % value.denominator == 0 else f"({value.numerator} divided by {value.denominator})"


def number_of(node: ir.Attribute, r: Reader) -> str:
    noun = r.unit(node.name)
    if r.is_plural(node.items):
        return f"the total {noun} of {r.tight(node.items)}"
    return f"the game's {noun}" if node.items == GAME_ITEM else r.of(node.items, noun)


def measure_of(node: ir.Field, r: Reader) -> str:
    """A number that the engine records."""
    noun = _MEASURES.get(node.name, node.name.removeprefix("#"))
    if node.name == "#prevented":
        return "the amount prevented"
    if node.name in ("#column", "#row", "#position"):
        return r.of(node.items, noun)
    if node.name == "#capacity":
        return f"the capacity of {r.say(node.items)}"
    return f"the {noun} of {r.tight(node.items)}" if node.name[0] == "#" else f'the "{noun}" of {r.tight(node.items)}'


@wording(ir.Printed)
def _printed(node: ir.Printed, r: Reader) -> str:
    return r.of(node.items, "number of standing abilities" if node.name == ir.STANDING else f"printed {node.name}")


@wording(ir.Dice)
def _dice(node: ir.Dice, r: Reader) -> str:
    return f"{operand(node.count, r)}{'' if isinstance(node.count, ir.Const) else ' '}d{node.sides}"


def dice_rolled(node: ir.Roll, r: Reader) -> str:
    name = node.die if node.die.endswith(" die") else f"{node.die} die"
    return f"{operand(node.count, r)} {name if node.count == ir.ONE else add_s(name)}"


@wording(ir.Roll)
def _roll(node: ir.Roll, r: Reader) -> str:
    return f"a roll of {dice_rolled(node, r)}"


@wording(ir.Symbols)
def _symbols(node: ir.Symbols, r: Reader) -> str:
    return f"the {f'number of {add_s(node.symbol)} in' if node.symbol else 'total of'} {r.tight(node.faces)}"


@wording(ir.Unknown)
def _unknown(node: ir.Unknown, r: Reader) -> str:
    return f"an unknown number from {node.low} to {node.high}"


@wording(ir.ChosenNumber)
def _chosen_number(node: ir.ChosenNumber, r: Reader) -> str:
    who = r.players if node.chooser == ir.NOBODY else r.tight(node.chooser)
    return f"a number from {r.tight(node.low)} to {r.tight(node.high)} chosen by {who}"


@wording(ir.Arithmetic)
def _arithmetic(node: ir.Arithmetic, r: Reader) -> str:
    if node.op == "*" and isinstance(node.left, ir.Const) and node.left.value in _FRACTIONS:
        return f"{_FRACTIONS[node.left.value]} {r.tight(node.right)}"
    left, right = (operand(x, r) if isinstance(x, ir.Arithmetic) else r.tight(x) for x in (node.left, node.right))
    if node.op in "+-" and isinstance(node.left, ir.Arithmetic) and node.left.op in "+-" and not r.style.brackets:
        left = left[1:-1]
    if node.op in _OPERATORS:
        return f"{left} {_OPERATORS[node.op]} {right}"
    return f"the {'greater' if node.op == 'max' else 'lesser'} of {left} and {right}"


@wording(ir.Rounded)
def _rounded(node: ir.Rounded, r: Reader) -> str:
    direction = "to the nearest whole number" if node.direction == "nearest" else node.direction
    return f"{r.tight(node.amount)}, rounded {direction}"


def size_of(items: ir.Expr, r: Reader) -> str:
    with r.scope(), r.claiming(False):
        if is_description(items, r):
            return f"the number of {describe(items, r).words(r, plural=True)}"
        return f"the number of {r.tight(items)}"


@wording(ir.Total)
def _total(node: ir.Total, r: Reader) -> str:
    how = {"sum": "total", "max": "highest", "min": "lowest", "distinct": "number of different"}[node.op]
    what = measure(node.var, node.amount, r)
    with r.scope(), r.claiming(False):
        return f"the {how} {add_s(what) if what == 'name' else what} among {r.tight(node.items)}"
