"""Read back expressions that give things, and amounts."""

from __future__ import annotations

from fractions import Fraction

from ...dsl.words import add_s, listed, with_article
from ..core.points import POINTS
from ..model import ir
from ..model.program import GAME_ITEM, NUMBER, PART
from .words import FIELDS, Described, Reader, enclosed, is_generated, joined, tight, wording

_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}


def describe(node: ir.Expr, r: Reader, matching: bool = False) -> Described:
    """When things are only matched against it, a description that holds anywhere need not say so."""
    node = r.plain(node)
    if node in r.names:
        return Described(r.type_of(node)).add(f"among {r.say(node)}")
    if events := r.describe_events(node):
        return events
    match node:
        case ir.All(types, anywhere):
            if anywhere:
                return Described(types) if matching else Described(types).add("in or out of play")
            return Described(types).add("in play") if matching or r.is_zoned(types) else Described(types)
        case ir.Contents(places):
            return Described(r.type_of(node)).add(f"in {r.tight(places)}")
        case ir.Catalogue(types, var, test):
            described = Described(types, adjectives=["printed"])
            r.qualify(described, var, test)
            return described
        case ir.Parts(items, label):
            return Described(PART, joined(label or "", "part")).add(f"of {r.tight(items)}")
        case ir.Field(items, "#next" | "#previous" as way):
            where = "after" if way == "#next" else "before"
            return Described(r.type_of(items)).add(f"going round {where} {r.tight(items)}")
        case ir.Filter(items, var, test):
            described = describe(items, r, matching)
            r.qualify(described, var, test)
            return described
        case ir.Extreme(items, var, amount, most):
            described = describe(items, r, matching)
            rank = f"with the {'most' if most else 'least'} {measure(items, var, amount, r)}"
            if isinstance(amount, ir.Distance) and (amount.start, amount.through) == (ir.Var(var), None):
                goal = tight(any_of(amount.goal, r))
                rank = f"{'farthest from' if most else 'nearest to'} {goal}"
                described.qualifiers[:] = [each for each in described.qualifiers if each[0] != f"on a grid with {goal}"]
            return described.add(
                f"of those, {rank}" if described.qualifiers[1:] or isinstance(items, ir.Extreme) else rank
            )
    return Described(r.type_of(node)).add(f"among {r.tight(node)}")


def is_description(node: ir.Expr, r: Reader) -> bool:
    node = r.plain(node)
    return node not in r.names and isinstance(
        node, ir.All | ir.Contents | ir.Parts | ir.Filter | ir.Extreme | ir.History | ir.Catalogue
    )


def defined_noun(node: ir.Expr, r: Reader) -> str:
    if not isinstance(node, ir.Call) or node.name.lower().startswith("the "):
        return ""
    definition = r.program.definitions[node.name]
    is_noun = definition.sort == "things" and not definition.roles
    return node.name.removeprefix("a ").removeprefix("an ") if is_noun else ""


def any_of(node: ir.Expr, r: Reader) -> str:
    """What something must be, to be among these."""
    node = r.plain(node)
    if is_description(node, r):
        return with_article(describe(node, r, matching=True).words(r))
    if isinstance(node, ir.Combine) and node.op == "union" and node.right != ir.NOBODY:
        return f"{tight(any_of(node.left, r))} or {tight(any_of(node.right, r))}"
    if noun := defined_noun(node, r):
        return with_article(noun)
    return f"one of {r.tight(node)}" if r.is_plural(node) and node != ir.YOU else r.say(node)


def each_of(node: ir.Expr, r: Reader, word: str = "each") -> str:
    if is_description(node, r):
        return f"{word} {describe(node, r).words(r)}"
    return f"{'each' if word == 'each' else f'{word} one'} of {r.tight(node)}"


def measure(items: ir.Expr, var: str, amount: ir.Expr, r: Reader) -> str:
    """An amount that each of the items has."""
    member = ir.Var(var)
    match amount:
        case ir.Attribute(holder, name) if holder == member:
            return r.unit(name)
        case ir.Field(holder, name) if holder == member:
            return FIELDS.get(name, name.removeprefix("#"))
    types = r.type_of(items)
    with r.scope(member):
        r.call(member, "the", f"{r.noun(types)} in question", types)
        if isinstance(amount, ir.Count) and is_description(amount.items, r):
            return tight(describe(amount.items, r).words(r, plural=True))
        return f"value of {enclosed(r.say(amount))}"


def how_many(least: ir.Expr, most: ir.Expr | None, r: Reader) -> str:
    if most is None:
        return "any number of" if least == ir.ZERO else f"{operand(least, r)} or more"
    if least == most:
        return operand(most, r)
    return f"up to {operand(most, r)}" if least == ir.ZERO else f"from {operand(least, r)} to {operand(most, r)}"


def picked(node: ir.Pick, r: Reader) -> str:
    """How many of what, with no word of how they are picked."""
    count = how_many(node.least, node.most, r)
    promise = "(there must be one)" if node.promised and node.least != ir.ZERO else ""
    promise = joined(promise, "to target" if node.targeted else "")
    if not is_description(node.items, r):
        return joined(count.removesuffix(" of"), "of", r.tight(node.items), promise)
    return joined(count, describe(node.items, r).words(r, node.most != ir.ONE), promise)


def operand(node: ir.Expr, r: Reader) -> str:
    text = r.say(node)
    return enclosed(text) if " " in text else text


def counted(amount: ir.Expr, unit: str, r: Reader, tags: frozenset[str] = frozenset()) -> str:
    words = joined(*sorted(tag for tag in tags if not is_generated(tag)), r.unit(unit, r.plain(amount) == ir.ONE))
    text = r.say(amount)
    return f"{words} equal to {r.tight(amount)}" if " " in text else f"{text} {words}"


@wording(ir.Const)
def _const(node: ir.Const, r: Reader) -> str:
    value = node.value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, tuple):
        kinds = r.program.kinds
        return listed(kinds[each].name if each in kinds else str(each).removeprefix("#") for each in value) or "nothing"
    return str(int(value) if isinstance(value, Fraction) and value.denominator == 1 else value)


@wording(ir.Var)
def _var(node: ir.Var, r: Reader) -> str:
    if is_generated(node.name):
        return "what was mentioned earlier"
    return node.name if node.name in ("you", "this") or len(node.name) == 1 else f"the {node.name}"


@wording(ir.All, ir.Contents, ir.Parts, ir.Filter, ir.Extreme, ir.History, ir.Catalogue)
def all_of(node: ir.Expr, r: Reader) -> str:
    return f"the {describe(node, r).words(r, plural=True)}"


@wording(ir.Place)
def _place(node: ir.Place, r: Reader) -> str:
    return f"the {node.zone}" if node.holders == GAME_ITEM else r.of(node.holders, node.zone)


@wording(ir.Pick)
def _pick(node: ir.Pick, r: Reader) -> str:
    if node.how == "choice":
        return f"{picked(node, r)}, as {r.player(node.chooser, 'choose')}"
    if node.how == "random":
        return f"{picked(node, r)}, at random"
    several = node.most != ir.ONE
    count = how_many(node.least, node.most, r) if several else ""
    if node.how == "the" and not is_description(node.items, r):
        return f"the {count or 'one'} of {r.tight(node.items)}" if r.is_plural(node.items) else r.say(node.items)
    how = ("" if several else "one") if node.how == "the" else node.how
    return joined("the", how, count, describe(node.items, r).words(r, several))


@wording(ir.Share)
def _share(node: ir.Share, r: Reader) -> str:
    return f"the shares when {sharing(node, r)}"


def sharing(node: ir.Share, r: Reader) -> str:
    text = r.player(node.chooser, "share", f"out {operand(node.total, r)} among {r.tight(node.items)}")
    if node.limit is None:
        return text
    if isinstance(node.items, ir.Const) and isinstance(node.limit, ir.Cases):
        return f"{text}, with no more to each than is held"
    return f"{text}, with no more to each than its {measure(node.items, node.var, node.limit, r)}"


@wording(ir.Combine)
def _combine(node: ir.Combine, r: Reader) -> str:
    if node.op == "union" and node.right == ir.NOBODY:
        return f"the {r.noun(r.type_of(node.left), plural=True)} given any of {r.say(node.left)}"
    return f"{r.tight(node.left)} {'and' if node.op == 'union' else 'other than'} {r.tight(node.right)}"


@wording(ir.Current)
def _current(node: ir.Current, r: Reader) -> str:
    whose = r.program.periods.get(node.period)
    return f"the {r.noun(whose)} whose {node.period} it is" if whose else f"the running {node.period}"


def filled(node: ir.Call, r: Reader, skip: int = 0) -> str:
    """A define's name is its header, with each slot under its own name. `skip` leaves out the first slots."""
    definition, args = r.program.definitions[node.name], dict(node.args)
    text, rest = "", definition.block.name.replace("'s", " 's")
    for at, role in enumerate(definition.roles):
        before, found, rest = f" {rest} ".partition(f" {role.name} ")
        text += before
        if found and role.name in args and at >= skip:
            text += f" {operand(args[role.name], r) if role.type == NUMBER else r.tight(args[role.name])} "
    words = " ".join(f"{text} {rest}".split())
    return f" {words} ".replace(" you 's ", " your ").replace(" it 's ", " its ").replace(" 's", "'s").strip()


@wording(ir.Cases)
def _cases(node: ir.Cases, r: Reader) -> str:
    return enclosed(
        "; ".join(
            f"otherwise {r.say(value)}" if test == ir.TRUE else f"{r.tight(value)} if {r.say(test)}"
            for test, value in node.cases
        )
    )


@wording(ir.Either)
def _either(node: ir.Either, r: Reader) -> str:
    (first, second), way = node.ways, POINTS[node.point].ways[1]
    if node.ways == (ir.FALSE, ir.TRUE):
        return way
    if isinstance(second, ir.Logic) and second.tests[:-1] == (first,):
        return f"{r.say(first)} (and, if {way}, {r.say(second.tests[-1])})"
    return enclosed(f"{r.tight(first)}; or, if {way}, {r.tight(second)}")


@wording(ir.Printed)
def _printed(node: ir.Printed, r: Reader) -> str:
    return r.of(node.items, "number of standing abilities" if node.name == ir.STANDING else f"printed {node.name}")


@wording(ir.Dice)
def _dice(node: ir.Dice, r: Reader) -> str:
    return f"{operand(node.count, r)}d{node.sides}"


def dice_rolled(node: ir.Roll, r: Reader) -> str:
    name = node.die.removesuffix(" die")
    return f"{operand(node.count, r)} {name} {'die' if node.count == ir.ONE else 'dice'}"


@wording(ir.Roll)
def _roll(node: ir.Roll, r: Reader) -> str:
    return f"a roll of {dice_rolled(node, r)}"


@wording(ir.Symbols)
def _symbols(node: ir.Symbols, r: Reader) -> str:
    return f"the {f'number of {add_s(node.symbol)} in' if node.symbol else 'total of'} {r.tight(node.faces)}"


@wording(ir.Unknown)
def _unknown(node: ir.Unknown, r: Reader) -> str:
    return f"an unknown number from {node.low} to {node.high}"


def number_range(node: ir.ChosenNumber, r: Reader) -> str:
    return f"a number from {r.tight(node.low)} to {r.tight(node.high)}"


@wording(ir.ChosenNumber)
def _chosen_number(node: ir.ChosenNumber, r: Reader) -> str:
    return f"{number_range(node, r)}, as {r.player(node.chooser, 'choose')}"


@wording(ir.Arithmetic)
def _arithmetic(node: ir.Arithmetic, r: Reader) -> str:
    left, right = r.tight(node.left), r.tight(node.right)
    if node.op in _OPERATORS:
        return f"{left} {_OPERATORS[node.op]} {right}"
    return f"the {'greater' if node.op == 'max' else 'lesser'} of {left} and {right}"


@wording(ir.Rounded)
def _rounded(node: ir.Rounded, r: Reader) -> str:
    direction = "to the nearest whole number" if node.direction == "nearest" else node.direction
    return f"{r.tight(node.amount)}, rounded {direction}"


@wording(ir.Count)
def _count(node: ir.Count, r: Reader) -> str:
    match node.items:
        case ir.Filter(shares, var, ir.Among(ir.Var(name), item)) if name == var and _is_shares(shares, r):
            return f"the share for {r.tight(item)}"
    if is_description(node.items, r):
        return f"the number of {describe(node.items, r).words(r, plural=True)}"
    return f"the number of {r.tight(node.items)}"


def _is_shares(node: ir.Expr, r: Reader) -> bool:
    return node in r.names and r.names[node].text.endswith(" shares")


@wording(ir.Total)
def _total(node: ir.Total, r: Reader) -> str:
    how = {"sum": "total", "max": "highest", "min": "lowest", "distinct": "number of different values of"}[node.op]
    return f"the {how} {measure(node.items, node.var, node.amount, r)} among {r.tight(node.items)}"
