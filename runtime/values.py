"""Turn expressions into closures."""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction
from math import ceil, floor
from typing import Any

from ..compiler import ir
from ..compiler.program import EFFECT, PART_ID, THE_GAME, event_id
from ..compiler.typesets import any_of
from .attributes import reader, tidy
from .decisions import Decision, StoppedError, UndecidedError
from .fields import NUMERIC_FIELDS, field_of
from .history import recall
from .live import parts_of
from .machine import Machine, Member, Value, closure, membership
from .run import Run
from .state import GONE, LAST_KNOWN, EffectRef, Env, Event, Items, PartRef, Place
from .zones import contents, in_play

_COMPARISONS = {"=": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "min": min,
    "max": max,
    "/": Fraction,
}


def type_of(run: Run, item: Any) -> str:
    if isinstance(item, str):
        return run.world.types.get(item, "")
    if isinstance(item, Event):
        return event_id(item.routine)
    return PART_ID if isinstance(item, PartRef) else "#effect" if isinstance(item, EffectRef) else ""


def _types_kept(node: ir.Filter, machine: Machine) -> frozenset[str] | None:
    """The types of thing that a filter lets through, if it asks nothing else."""
    match node.test:
        case ir.Among(ir.Var(node.var), ir.All(types, True)) if types <= machine.program.things:
            return types
    return None


def _is_idle(node: ir.Filter, machine: Machine) -> bool:
    """As in "cards in your hand", where a hand holds only cards."""
    match node.items, _types_kept(node, machine):
        case ir.Contents(ir.Place(_, name)), frozenset() as types:
            return all(zone.holds <= types for zone in machine.program.zones[name])
    return False


@membership.register
def _in_all(node: ir.All, machine: Machine) -> Member:
    types = node.types
    if types <= machine.program.things:
        if node.anywhere:
            return lambda run, env, item: run.world.types.get(item) in types
        return lambda run, env, item: run.world.types.get(item) in types and in_play(run, item)
    if node.anywhere or not types & machine.program.things:
        return lambda run, env, item: type_of(run, item) in types
    return lambda run, env, item: type_of(run, item) in types and in_play(run, item)


@membership.register
def _in_contents(node: ir.Contents, machine: Machine) -> Member:
    places = machine.value(node.places)
    return lambda run, env, item: run.world.where.get(item) in places(run, env)


@membership.register
def _in_filter(node: ir.Filter, machine: Machine) -> Member:
    inside, test, var = machine.member(node.items), machine.value(node.test), node.var
    if _is_idle(node, machine):
        return inside

    def passes(run: Run, env: Env, item: Any) -> bool:
        if not inside(run, env, item):
            return False
        env[var] = (item,)
        return bool(test(run, env))

    return passes


@membership.register
def _in_combination(node: ir.Combine, machine: Machine) -> Member:
    left, right = machine.member(node.left), machine.member(node.right)
    if node.op == "union":
        return lambda run, env, item: left(run, env, item) or right(run, env, item)
    return lambda run, env, item: left(run, env, item) and not right(run, env, item)


@membership.register
def _in_definition(node: ir.Call, machine: Machine) -> Member:
    definition, arguments = machine.program.definitions[node.name], _arguments(node, machine)
    return lambda run, env, item: machine.member(definition.value)(run, arguments(run, env), item)


@closure.register
def _const(node: ir.Const, machine: Machine) -> Value:
    value = node.value
    return lambda run, env: value


@closure.register
def _var(node: ir.Var, machine: Machine) -> Value:
    name = node.name
    return lambda run, env: env.get(name, ())


@closure.register
def _gap(node: ir.Gap, machine: Machine) -> Value:
    block = machine.block_at(node.span)
    is_declared = block and block.understood and block.sort != "ruling"
    reason = (
        f"the rules have a gap in {block.title}: {node.reason.rstrip('.')}" if block and is_declared else node.reason
    )

    def stop(run: Run, env: Env) -> Any:
        run.fire(block)
        raise StoppedError("gap", reason, node.span)

    return stop


@closure.register
def _all(node: ir.All, machine: Machine) -> Value:
    types = node.types
    if types == EFFECT:
        return lambda run, env: tuple(run.world.lasting)
    if not types & machine.program.things:

        def stop(run: Run, env: Env) -> Any:
            raise StoppedError("gap", f"'{node.noun}' does not say whose, or of which period", node.span)

        return stop
    is_here = in_play if not node.anywhere else lambda run, thing: run.world.where.get(thing) != GONE

    def present(run: Run, env: Env) -> Items:
        things = run.world.of_types(types)
        return things if run.world.where.keys().isdisjoint(things) else tuple([x for x in things if is_here(run, x)])

    return present


@closure.register
def _place(node: ir.Place, machine: Machine) -> Value:
    holders, zone = machine.value(node.holders), node.zone
    having = any_of(each.holders for each in machine.program.zones[zone])
    known: dict[str, Items] = {}

    def places(run: Run, env: Env) -> Items:
        found: Items = ()
        for holder in holders(run, env):
            if run.world.types.get(holder) in having:
                found += known.get(holder) or known.setdefault(holder, (Place(holder, zone),))
        return found

    return places


@closure.register
def _contents(node: ir.Contents, machine: Machine) -> Value:
    places, zones = machine.value(node.places), machine.program.zones
    is_set = isinstance(node.places, ir.Place) and not any(zone.ordered for zone in zones[node.places.zone])

    def held(run: Run, env: Env) -> Items:
        found: Items = ()
        for place in places(run, env):
            found += run.world.zones.get(place, ()) if is_set else contents(run.world, place)
        return found

    return held


def _each(items: Value, var: str, value: Value) -> Callable[[Run, Env], list[tuple[Any, Any]]]:
    def pairs(run: Run, env: Env) -> list[tuple[Any, Any]]:
        found = []
        for item in items(run, env):
            env[var] = (item,)
            found.append((item, value(run, env)))
        run.session.steps_left -= len(found) // 16
        return found

    return pairs


@closure.register
def _filter(node: ir.Filter, machine: Machine) -> Value:
    items, test, var = machine.value(node.items), machine.value(node.test), node.var
    if _is_idle(node, machine):
        return items
    if (types := _types_kept(node, machine)) is not None:

        def of_types(run: Run, env: Env) -> Items:
            things, wanted = items(run, env), run.world.set_of_types(types)
            return tuple(filter(wanted.__contains__, things))

        return of_types

    def passing(run: Run, env: Env) -> Items:
        things, found = items(run, env), []
        for item in things:
            env[var] = (item,)
            if test(run, env):
                found.append(item)
        run.session.steps_left -= len(things) // 16
        return tuple(found)

    return passing


@closure.register
def _extreme(node: ir.Extreme, machine: Machine) -> Value:
    items, score, best = machine.value(node.items), machine.amount(node.amount), max if node.most else min

    def extreme(run: Run, env: Env) -> Items:
        field: Items = items(run, env)
        if len(field) < 2:
            return field

        def leaders() -> Items:
            scored = _each(lambda *_: field, node.var, score)(run, env)
            top = best(value for _, value in scored)
            return tuple(item for item, value in scored if value == top)

        return run.whichever(leaders)

    return extreme


@closure.register
def _combine(node: ir.Combine, machine: Machine) -> Value:
    left, right = machine.value(node.left), machine.value(node.right)
    if node.op == "union":
        return lambda run, env: tuple(dict.fromkeys(left(run, env) + right(run, env)))

    def without(run: Run, env: Env) -> Items:
        items, excluded = left(run, env), right(run, env)
        return tuple(item for item in items if item not in excluded)

    return without


@closure.register
def _attribute(node: ir.Attribute, machine: Machine) -> Value:
    items, name = machine.value(node.items), node.name
    attribute, read = machine.program.attributes.get(name), reader(machine, name)

    def holds(run: Run, env: Env) -> bool:
        things = items(run, env)
        for thing in things:
            if not read(run, thing):
                return False
        return bool(things)

    def linked(run: Run, env: Env) -> Items:
        return tuple(dict.fromkeys([each for thing in items(run, env) for each in read(run, thing)]))

    def total(run: Run, env: Env) -> Any:
        amount, were = 0, dict(env[LAST_KNOWN]) if LAST_KNOWN in env else None
        for thing in items(run, env):
            is_gone = were and (thing, name) in were and not in_play(run, thing)
            amount += were[thing, name] if were and is_gone else read(run, thing)
        return amount

    return holds if attribute is None or attribute.sort == "status" else linked if attribute.sort == "link" else total


@closure.register
def _field(node: ir.Field, machine: Machine) -> Value:
    items, name = machine.value(node.items), node.name

    def field(run: Run, env: Env) -> Any:
        found = items(run, env)
        if len(found) == 1:
            return field_of(run, found[0], name)
        values = [field_of(run, item, name) for item in found]
        if name in NUMERIC_FIELDS or (values and not isinstance(values[0], tuple)):
            return sum(values)
        return tuple(dict.fromkeys(each for value in values for each in value))

    return field


@closure.register
def _history(node: ir.History, machine: Machine) -> Value:
    return lambda run, env: recall(run, node.pattern, node.period, env, node.previous)


@closure.register
def _parts(node: ir.Parts, machine: Machine) -> Value:
    items = machine.value(node.items)
    return lambda run, env: tuple(part for thing in items(run, env) for part in parts_of(run, thing, node.label))


@closure.register
def _current(node: ir.Current, machine: Machine) -> Value:
    name = node.period
    return lambda run, env: next(
        (each.subject or (THE_GAME,) for each in reversed(run.world.periods) if each.name == name), ()
    )


def _arguments(node: ir.Call, machine: Machine) -> Callable[[Run, Env], Env]:
    block = machine.program.definitions[node.name].block
    args = [(name, machine.value(value)) for name, value in node.args]

    def arguments(run: Run, env: Env) -> Env:
        run.fire(block)
        return {name: value(run, env) for name, value in args}

    return arguments


@closure.register
def _call(node: ir.Call, machine: Machine) -> Value:
    definition, arguments = machine.program.definitions[node.name], _arguments(node, machine)
    return lambda run, env: machine.value(definition.value)(run, arguments(run, env))


@closure.register
def _cases(node: ir.Cases, machine: Machine) -> Value:
    cases = [(machine.value(test), machine.value(value)) for test, value in node.cases]

    def choose(run: Run, env: Env) -> Any:
        for test, value in cases:
            if test(run, env):
                return value(run, env)
        block = machine.block_at(node.span)
        raise StoppedError("gap", f"no case of '{block.name if block else 'this'}' covers the situation", node.span)

    return choose


@closure.register
def _symbols(node: ir.Symbols, machine: Machine) -> Value:
    faces, symbol = machine.value(node.faces), node.symbol
    if symbol is None:
        return lambda run, env: sum(
            int(each) for face in faces(run, env) for each in face if each.lstrip("-").isdigit()
        )
    return lambda run, env: sum(face.count(symbol) for face in faces(run, env))


@closure.register
def _unknown(node: ir.Unknown, machine: Machine) -> Value:
    options = [str(value) for value in range(node.low, node.high + 1)]
    decision = Decision("unknown", node.about, options, node.span, fact=("unknown", node.span))
    block = machine.block_at(node.span)

    def value(run: Run, env: Env) -> int:
        if block:
            run.session.consulted[block] = None
        return node.low + run.assume(decision)

    return value


@closure.register
def _arithmetic(node: ir.Arithmetic, machine: Machine) -> Value:
    left, right, op = machine.amount(node.left), machine.amount(node.right), _ARITHMETIC[node.op]

    def compute(run: Run, env: Env) -> Any:
        try:
            return tidy(op(left(run, env), right(run, env)))
        except ZeroDivisionError:
            raise StoppedError("gap", "this divides by zero", node.span) from None

    return (lambda run, env: run.whichever(lambda: compute(run, env))) if node.op in ("min", "max") else compute


@closure.register
def _rounded(node: ir.Rounded, machine: Machine) -> Value:
    value, rounding = machine.amount(node.amount), ceil if node.direction == "up" else floor
    return lambda run, env: rounding(value(run, env))


@closure.register
def _count(node: ir.Count, machine: Machine) -> Value:
    items = machine.value(node.items)
    return lambda run, env: len(items(run, env))


@closure.register
def _total(node: ir.Total, machine: Machine) -> Value:
    if node.op == "sum" and isinstance(node.amount, ir.Attribute) and node.amount.items == ir.Var(node.var):
        attribute = machine.program.attributes.get(node.amount.name)
        if attribute and attribute.sort in ("counter", "number"):
            return machine.value(ir.Attribute(node.items, attribute.name))
    pairs = _each(machine.value(node.items), node.var, machine.amount(node.amount))

    def total(run: Run, env: Env) -> Any:
        values = [value for _, value in pairs(run, env)]
        if node.op in ("sum", "distinct"):
            return sum(values) if node.op == "sum" else len(set(values) - {()})
        if not values:
            raise StoppedError("gap", "this asks for the highest or lowest of nothing", node.span)
        return max(values) if node.op == "max" else min(values)

    return total


@closure.register
def _compare(node: ir.Compare, machine: Machine) -> Value:
    left, right, op = machine.amount(node.left), machine.amount(node.right), _COMPARISONS[node.op]

    def compare(run: Run, env: Env) -> Any:
        used = run.used
        try:
            return op(left(run, env), right(run, env))
        except UndecidedError as undecided:
            return run.despite(undecided, used, lambda: op(left(run, env), right(run, env)))

    return compare


@closure.register
def _not(node: ir.Not, machine: Machine) -> Value:
    test = machine.value(node.test)
    return lambda run, env: not test(run, env)


@closure.register
def _logic(node: ir.Logic, machine: Machine) -> Value:
    tests, needs_all = [machine.value(test) for test in node.tests], node.op == "and"

    def logic(run: Run, env: Env) -> bool:
        for test in tests:
            if (not test(run, env)) is needs_all:
                return not needs_all
        return needs_all

    return logic


@closure.register
def _quantified(node: ir.Quantified, machine: Machine) -> Value:
    items, test, var = machine.value(node.items), machine.value(node.test), node.var
    pairs = _each(items, var, test)

    def every(run: Run, env: Env) -> bool:
        things = items(run, env)
        for item in things:
            env[var] = (item,)
            if not test(run, env):
                return False
        # An "as soon as every ..." rule is not set off by there being none.
        return bool(things) or "#watching" not in env

    def some(run: Run, env: Env) -> bool:
        tested = pairs(run, env)
        env[var] = tuple(item for item, passes in tested if passes or node.op == "the")
        return any(passes for _, passes in tested)

    def any_at_all(run: Run, env: Env) -> bool:
        env[var] = items(run, env)
        return bool(env[var])

    return every if node.op == "every" else any_at_all if node.test == ir.TRUE else some


@closure.register
def _among(node: ir.Among, machine: Machine) -> Value:
    items, inside = machine.value(node.items), machine.member(node.group)

    def among(run: Run, env: Env) -> bool:
        things = items(run, env)
        for item in things:
            if not inside(run, env, item):
                return False
        return bool(things)

    return among
