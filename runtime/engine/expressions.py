"""Turn expressions into closures, which take a state and the names."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from ...compiler.core import nodes as c
from ...compiler.core.book import WATCHES
from ...compiler.model.builtins import MOVE, PLACE, SPENT, WORD
from ...compiler.model.program import NUMBER, Role
from . import grids
from .choices import asking
from .decisions import Decision, Items, RefusedError, StoppedError
from .driver import trial
from .operations import FOLDINGS, OPERATIONS
from .records import ALL_WAIT, GONE, Context, Env, Event, Installed
from .rules import Rules, Value
from .state import State
from .values import value_of
from .views import READINGS
from .wording import worded
from .zones import controller_of


def closure(rules: Rules, node: c.Expr) -> Value:
    make: Callable[[Rules, Any], Value] = _MAKERS[type(node)]
    return make(rules, node)


def _const(rules: Rules, node: c.Const) -> Value:
    value = node.value
    return lambda state, env: value


def _var(rules: Rules, node: c.Var) -> Value:
    name = node.name
    return (lambda state, env: env.get(name, ())) if node.optional else lambda state, env: env[name]


def _name(rules: Rules, node: c.Name) -> Value:
    var, value = node.var, rules.values[node.value]

    def name(state: State, env: Env) -> Any:
        found = env[var] = value(state, env)
        return found

    return name


def _cond(rules: Rules, node: c.Cond) -> Value:
    test, then, otherwise = (rules.values[each] for each in (node.test, node.then, node.otherwise))
    return lambda state, env: then(state, env) if test(state, env) else otherwise(state, env)


def _read(rules: Rules, node: c.Read) -> Value:
    operands = [rules.values[each] for each in node.operands]
    if node.cell not in rules.program.attributes:
        return READINGS[node.cell](node, *operands)
    (items,), cell = operands, rules.cells[node.cell]

    def holds(state: State, env: Env) -> bool:
        things = items(state, env)
        for thing in things:
            if not value_of(state, thing, cell):
                return False
        return bool(things)

    def linked(state: State, env: Env) -> Items:
        return tuple(dict.fromkeys([each for thing in items(state, env) for each in value_of(state, thing, cell)]))

    def total(state: State, env: Env) -> Any:
        amount = 0
        for thing in items(state, env):
            amount += value_of(state, thing, cell)
        return amount

    return holds if cell.sort == "status" else linked if cell.sort == "link" else total


def _select(rules: Rules, node: c.Select) -> Value:
    items, test, var = rules.values[node.items], rules.values[node.test], node.var

    def passing(state: State, env: Env) -> Items:
        things, found = items(state, env), []
        for item in things:
            env[var] = (item,)
            if test(state, env):
                found.append(item)
        state.session.steps_left -= len(things) // 16
        return tuple(found)

    return passing


def _fold(rules: Rules, node: c.Fold) -> Value:
    items, value, var, fold = rules.values[node.items], rules.values[node.value], node.var, FOLDINGS[node.op]

    def values(state: State, env: Env, things: Items) -> Iterator[Any]:
        for item in things:
            env[var] = (item,)
            yield value(state, env)

    def folded(state: State, env: Env) -> Any:
        things = items(state, env)
        return fold(node, things, values(state, env, things))

    if node.op in ("most", "least"):
        return lambda state, env: state.whichever(partial(folded, state, env))
    return folded


def _apply(rules: Rules, node: c.Apply) -> Value:
    args, definition = (
        [(name, rules.values[each]) for name, each in node.args.items()],
        rules.program.definitions.get(node.define),
    )
    body = rules.book.define(node.define, "member" in node.args).body

    def apply(state: State, env: Env) -> Any:
        state.fire(definition and definition.block)
        return rules.values[body](state, {name: value(state, env) for name, value in args})

    return apply


def _at(rules: Rules, node: c.At) -> Value:
    snapshot, value = rules.values[node.snapshot], rules.values[node.value]
    return lambda state, env: value(state.at(then) if (then := snapshot(state, env)) else state, env)


def _reach(rules: Rules, node: c.Reach) -> Value:
    start, goal, through = (
        rules.values[node.start],
        rules.values[node.goal],
        node.through and rules.values[node.through],
    )

    def reach(state: State, env: Env) -> Any:
        passable = (lambda space: through(state, {**env, node.var: (space,)})) if through else None
        if node.wanted == "distance":
            return grids.distance(state, start(state, env), partial(goal, state, env), passable)
        return grids.steps(state, start(state, env), goal(state, env), passable, node.wanted == "farther")

    return reach


def _can(rules: Rules, node: c.Can) -> Value:
    def can(state: State, env: Env) -> bool:
        code = rules.once(node, lambda: rules.assemble(node.attempt))
        context = Context(*state.context[:7], applied=state.context.applied)
        # What an "as soon as" rule only tries sets no such rule off, or each would try all the others in every order.
        context = context._replace(hold=ALL_WAIT) if WATCHES in state.busy else context
        return trial(state, code, env.copy(), context, node.hopeful) is None

    return can


def installing(rules: Rules, node: c.Install) -> Value:
    kept = [(name, rules.values[each]) for name, each in node.kept.items()]
    starts, subject, lasting = rules.values[node.starts], node.subject and rules.values[node.subject], node.lasting

    def made(state: State, env: Env, **given: Any) -> Installed:
        count, depth = starts(state, env), state.depth(lasting.period) if lasting.period else 0
        names = tuple([(name, given.get(name) or value(state, env)) for name, value in kept])
        whose = subject(state, env) if subject else None
        return Installed(lasting, names, *state.context[:2], count, whose, depth, lasting.dormant and count > 0)

    return made


def _fitting(state: State, node: c.Propose, role: Role, things: Items) -> Items:
    """Those that the slot is for. Nothing but a move happens to a thing that has left the game."""
    routine, context, found = node.routine, state.context, []
    is_subject = routine.sort != "procedure" and routine.subject is not None and role is routine.roles[routine.subject]
    for thing in things:
        if is_subject and state.where.get(thing) is GONE and routine.op != "move":
            if context.strict:
                raise state.refuse(f"{thing} has left the game", node.span)
        elif state.types.get(thing) in role.type:
            found.append(thing)
        elif context.strict or (context.insist and routine.sort == "action"):
            reason = f"{thing} has no {routine.topic}" if routine.topic else f"'{routine.name}' is not for {thing}"
            raise state.refuse(reason, node.span)
    return tuple(found)


def _propose(rules: Rules, node: c.Propose) -> Value:
    routine, tags, span = node.routine, node.tags, node.span
    sources, yous = (each and rules.values[each] for each in (node.source, node.you))
    held: Any = node.held and installing(rules, node.held)
    block, amount, is_action = rules.block_at(span), routine.amount, routine.sort == "action"
    # Amounts come last, since nothing is worked out for one that has nothing to go to.
    slots = sorted(enumerate(routine.roles), key=lambda each: each[1].type == NUMBER)
    is_loose = routine.op in ("create", "start", "end", "choose")
    plan = [
        (at, rules.values[node.args[role.name]], role, is_needed, is_needed and role.type != PLACE)
        for at, role in slots
        for is_moved_to in [routine.name == MOVE and role.name == "to" and not isinstance(node.args["to"], c.Const)]
        for is_needed in [is_moved_to or not (is_loose or role.group or role.type in (WORD, NUMBER))]
    ]
    blank, is_share, is_move = [None] * len(plan), "#share" in tags and amount is not None, routine.op == "move"

    def propose(state: State, env: Env) -> Items:
        context = state.stack[-1].context
        source, owner, you = context.source, context.owner, yous(state, env) if yous else ()
        if sources:
            if not (source := sources(state, env)):
                return ()
            owner, you = (controller_of(state, source[0]),), source
        args: list[Any] = blank.copy()
        for at, value, role, is_needed, is_typed in plan:
            found = args[at] = value(state, env)
            if is_typed and not (
                state.set_of_types(role.type).issuperset(found) and (is_move or GONE not in map(state.where.get, found))
            ):
                found = args[at] = _fitting(state, node, role, found)
            if is_needed and not found:
                return ()
        if block:
            state.fired[block] = None
        if is_share and not args[amount or 0]:
            return ()
        if is_move:
            args[1] = args[1][:1]
        elif is_action:
            source, owner = args[0][:1], (controller_of(state, args[0][0]),)
        attempted = 0 if amount is None else args[amount]
        cause = tags | context.cause if tags else context.cause
        if context.paying and routine.op == "lose" and _is_payer(state, args[0][0], context):
            cause |= {SPENT}
        event = tuple.__new__(
            Event,
            (
                routine,
                tuple(args),
                cause,
                source,
                owner,
                attempted,
                False,
                None,
                context.applied,
                you,
                None,
                span,
                0,
                False,
            ),
        )
        if held:
            return tuple(
                event.with_arg(0, each)._replace(held=held(state, env, **{"#held": each})) for each in zip(args[0])
            )
        return (event,)

    return propose


def _is_payer(state: State, thing: str, context: Context) -> bool:
    """What a cost takes from a rival is not something that the rival spends."""
    holder = controller_of(state, thing)
    return holder in (*context.owner, *context.source) or state.types[holder] not in map(state.types.get, context.owner)


def _open(rules: Rules, node: c.Open) -> Value:
    ask, scope = asking(rules, node.offer), rules.values[node.scope]

    def settle(state: State, env: Env) -> Items:
        found = ask(state, env)
        if isinstance(found, Decision):
            # A tie within a description is settled once, and not for each thing that is tested.
            found.site = node, found.pool, None if found.kind == "tie" else scope(state, env)
            return state.decide(found)
        return found

    return settle


def stopping(rules: Rules, node: c.Stop) -> Value:
    operands, block = [rules.values[each] for each in node.operands], rules.block_at(node.span)

    def stop(state: State, env: Env) -> Any:
        reason = worded(state, node.reason, [each(state, env) for each in operands])
        if node.status in ("refused", "unmet"):
            raise state.refuse(reason, node.span) if node.status == "refused" else RefusedError(reason, node.span)
        state.fire(block if node.status == "gap" else None)
        raise StoppedError(node.status, reason, node.span)

    return stop


_MAKERS: dict[type, Any] = {
    c.Const: _const,
    c.Var: _var,
    c.Name: _name,
    c.Op: lambda rules, node: OPERATIONS[node.op](node, *(rules.values[each] for each in node.operands)),
    c.Cond: _cond,
    c.Read: _read,
    c.Select: _select,
    c.Fold: _fold,
    c.Apply: _apply,
    c.At: _at,
    c.Reach: _reach,
    c.Can: _can,
    c.Propose: _propose,
    c.Open: _open,
    c.Stop: stopping,
}
