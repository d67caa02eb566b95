"""Turn expressions into Python, which takes a state and the names."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from operator import setitem
from typing import Any

from ...compiler.core import nodes as c
from . import grids
from .choices import asking
from .decisions import Decision, Items, RefusedError, StoppedError, UndecidedError
from .driver import trial
from .operations import COMPARISONS, FOLDINGS, OPERATIONS, SEARCHES
from .proposing import proposing
from .records import Context, Env
from .rules import Rules, Value
from .source import Source
from .state import State
from .values import reading
from .views import READINGS
from .wording import worded


def inline(source: Source, node: c.Expr) -> str | None:
    """None for one that needs a function of its own."""
    match node:
        case c.Const():
            return source.constant(node.value)
        case c.Var():
            return f"env.get({source.constant(node.name)}, ())" if node.optional else source.name(node.name)
        case c.Name():
            found = source.temporary()
            named = source.call(setitem, "env", source.constant(node.var), f"{found} := {source.value(node.value)}")
            return f"({named} or {found})"
        case c.Cond():
            return f"({source.value(node.then)} if {source.value(node.test)} else {source.value(node.otherwise)})"
        case c.Read() if node.cell in source.rules.program.attributes:
            return reading(source, source.value(node.operands[0]), source.rules.cells[node.cell])
        case c.Read():
            return READINGS[node.cell](source, node, *map(source.value, node.operands))
        case c.Op() if node.op not in COMPARISONS or _is_sure(source.rules, node):
            return OPERATIONS[node.op](source, node, *map(source.value, node.operands))
    return None


def function(rules: Rules, node: c.Expr) -> Value:
    source = Source(rules)
    text = inline(source, node)
    made: Value = source.function(f"return {text}") if text else _MAKERS[type(node)](rules, node)
    return made


def _is_sure(rules: Rules, node: c.Node) -> bool:
    """Whether it can meet no unknown."""
    if isinstance(node, c.Read) and node.cell not in ("#zone", "#contents"):
        is_sure = node.cell in rules.program.attributes and rules.cells[node.cell].is_bare
    else:
        is_sure = isinstance(node, c.Var | c.Const | c.Op | c.Read)
    return is_sure and all(_is_sure(rules, each) for each in c.children(node))


def _despite(state: State, env: Env, node: c.Op, undecided: UndecidedError) -> Any:
    source = Source(state.rules)
    compare = partial(COMPARISONS[node.op], source, node)
    plain = state.rules.once(node, lambda: source.function(f"return {compare(*map(source.value, node.operands))}"))
    return state.despite(undecided, partial(plain, state, env))


def _comparison(rules: Rules, node: c.Op) -> Any:
    source = Source(rules)
    return source.function(
        f"try: return {COMPARISONS[node.op](source, node, *map(source.value, node.operands))}",
        f"except {source.constant(UndecidedError)} as undecided:",
        f" return {source.call(_despite, 'state', 'env', source.constant(node), 'undecided')}",
    )


def _select(rules: Rules, node: c.Select) -> Any:
    source = Source(rules)
    return source.function(
        f"items, found = {source.value(node.items)}, []",
        "for item in items:",
        f" {source.name(node.var)} = (item,)",
        f" if {source.value(node.test)}: found.append(item)",
        "state.session.steps_left -= len(items) // 16",
        "return tuple(found)",
    )


def _fold(rules: Rules, node: c.Fold) -> Any:
    source, is_ranking = Source(rules), node.op in ("most", "least")
    each, result = SEARCHES.get(node.op) or ("values.append(value)", "")
    folded = source.function(
        f"items, values = {source.value(node.items)}, []",
        "if len(items) < 2: return items" * is_ranking,
        "for item in items:",
        f" {source.name(node.var)} = (item,)",
        f" value = {source.value(node.value)}",
        f" {each}",
        f"return {result or source.call(FOLDINGS[node.op], source.constant(node), 'items', 'values')}",
    )
    return (lambda state, env: state.whichever(partial(folded, state, env))) if is_ranking else folded


def _apply(rules: Rules, node: c.Apply) -> Any:
    source, definition = Source(rules), rules.program.definitions.get(node.define)
    body = source.constant(rules.book.define(node.define, "member" in node.args).body)
    args = ", ".join(f"{source.constant(name)}: {source.value(each)}" for name, each in node.args.items())
    return source.function(
        f"state.fire({source.constant(definition.block if definition else None)})",
        f"return state.rules.values[{body}](state, {{{args}}})",
    )


def _at(rules: Rules, node: c.At) -> Value:
    snapshot, value = rules.values[node.snapshot], rules.values[node.value]
    return lambda state, env: value(state.at(then) if (then := snapshot(state, env)) else state, env)


def _reach(rules: Rules, node: c.Reach) -> Value:
    start, goal = rules.values[node.start], rules.values[node.goal]
    through = rules.values[node.through] if node.through else None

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
        return trial(state, code, env.copy(), context, node.hopeful) is None

    return can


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


def _stop(rules: Rules, node: c.Stop) -> Value:
    def stop(state: State, env: Env) -> Any:
        reason = worded(state, node.reason, [rules.values[each](state, env) for each in node.operands])
        if node.status in ("refused", "unmet"):
            raise state.refuse(reason, node.span) if node.status == "refused" else RefusedError(reason, node.span)
        state.fire(rules.block_at(node.span) if node.status == "gap" else None)
        raise StoppedError(node.status, reason, node.span)

    return stop


_MAKERS: dict[type, Callable[[Rules, Any], Any]] = {
    c.Op: _comparison,
    c.Select: _select,
    c.Fold: _fold,
    c.Apply: _apply,
    c.At: _at,
    c.Reach: _reach,
    c.Can: _can,
    c.Propose: proposing,
    c.Open: _open,
    c.Stop: _stop,
}
