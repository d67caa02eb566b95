"""Describe each type of thing by its kinds, its numbers and what its text does, so that one card teaches of others."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping

from ...compiler.model import ir
from ...compiler.model.builtins import MOVE
from ...compiler.model.program import Kind, Program
from ...compiler.model.trees import children, find

# A trait's name starts with which sort it is.
ANY, KIND, CARD, PRICE, NUMBER, GAIN, TEXT = "any", "kind", "card", "price", "number", "gain", "text"
# How much good one use does, where all play together.
LEVER = "lever"
Traits = dict[str, float]


def _size(amount: ir.Expr) -> float:
    return float(amount.value) if isinstance(amount, ir.Const) and type(amount.value) is int else 1


def _deeds(program: Program, node: ir.Node, money: set[str], likelihood: float) -> Iterator[tuple[str, float]]:
    if isinstance(node, ir.Act):
        routine = program.routines[node.routine]
        is_own = routine.subject is None or node.args[routine.subject] in (ir.YOU, ir.THIS)
        where = f" to {node.args[1].zone}" if node.routine == MOVE and isinstance(node.args[1], ir.Place) else ""
        sort = GAIN if is_own and routine.op == "gain" and routine.topic in money else TEXT
        size = 1 if routine.amount is None else _size(node.args[routine.amount])
        yield f"{sort} {routine.name}{where}{'' if is_own else ', of another'}", likelihood * size
    elif isinstance(node, ir.Modifier):
        yield f"{TEXT} {node.name} {node.op}", likelihood * _size(node.amount)
    elif isinstance(node, ir.Effect):
        yield from ((f"{TEXT} {label}", 1) for label in (node.labels if isinstance(node, ir.Part) else ()))
        doubt = 2 if isinstance(node, ir.If | ir.Attempt | ir.Trigger) else 1
        doubt = len(node.options) if isinstance(node, ir.Modes) else doubt
        for child in children(node):
            yield from _deeds(program, child, money, likelihood / doubt)


def _traits(program: Program, kind: Kind, prices: set[str], money: set[str]) -> Traits:
    found: Traits = defaultdict(float, {ANY: 1, f"{CARD if kind.is_card else KIND} {kind.name}": 1})
    found.update((f"{KIND} {each}", 1) for each in kind.ancestors if program.kinds[each].parents)
    for name, attribute in program.attributes.items():
        slot = attribute.slots.get(kind.id)
        if attribute.sort != "link" and slot and isinstance(slot.base, ir.Const):
            found[f"{PRICE if name in prices else NUMBER} {name}"] = float(slot.base.value)
    for part in kind.parts:
        for name, size in _deeds(program, part, money, 1):
            found[name] += size
    return {name: size for name, size in found.items() if size}


def prices_of(program: Program) -> set[str]:
    """The numbers that say what an action costs."""
    payments = find(ir.Payment, *(each.opening for each in program.routines.values()))
    return {each.name for each in find(ir.Attribute, *payments) if each.items != ir.YOU}


def currencies_of(program: Program) -> dict[str, bool]:
    """The counters that actions are paid in, and whether each is money: what prices are paid in."""
    found: dict[str, bool] = {}
    for payment in find(ir.Payment, *(each.opening for each in program.routines.values())):
        for act in find(ir.Act, payment):
            if (routine := program.routines[act.routine]).op == "lose" and routine.amount is not None:
                amount = act.args[routine.amount]
                read = find(ir.Attribute, payment if isinstance(amount, ir.Var) else amount)
                is_price = any(each.items != ir.YOU for each in read)
                found[routine.topic] = found.get(routine.topic) or is_price
    return found


def rationed_kinds(program: Program) -> set[str]:
    """Those of which only so many can be used, since each use costs the same, and something other than money."""
    currencies, found = currencies_of(program), set[str]()
    for action in program.routines.values():
        paid = {program.routines[each.routine].topic for each in find(ir.Act, *find(ir.Payment, action.opening))}
        if (paid := paid & currencies.keys()) and not any(map(currencies.get, paid)):
            types = [x for role in action.roles[1:] for x in (role.type, *(y.types for y in find(ir.All, role.pool)))]
            found.update(kind.id for kind in program.kinds.values() if kind.parents and kind.type in types)
    return found


def traits_of(program: Program, levers: Mapping[str, float]) -> dict[str, Traits]:
    """By type. Each trait is scaled so that its usual size is 1."""
    prices, money = prices_of(program), {name for name, is_money in currencies_of(program).items() if is_money}
    found = {kind.id: _traits(program, kind, prices, money) for kind in program.kinds.values()}
    for kind, worth in levers.items():
        found[kind][LEVER] = worth
    sizes: dict[str, list[float]] = defaultdict(list)
    for name, size in (item for traits in found.values() for item in traits.items()):
        sizes[name].append(abs(size))
    usual = {name: sorted(each)[len(each) // 2] for name, each in sizes.items()}
    return {kind: {name: size / usual[name] for name, size in traits.items()} for kind, traits in found.items()}
