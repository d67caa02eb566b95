"""Policies made ready to run. Each line searches, in random order, for one action that its caller will accept."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import filterfalse
from random import Random
from typing import Any, NamedTuple

from ..compiler import ir
from ..compiler.program import NUMBER, Routine
from ..compiler.trees import steps
from ..dsl.diagnostics import Span
from .actions import action_event, conceivable_actions
from .attributes import whole
from .decisions import StoppedError
from .likeness import twins
from .machine import Machine
from .picks import MOST_OPTIONS
from .run import Run
from .state import Env, Event, Items


class Search(NamedTuple):
    """With `skip_alike`, a thing that will not do stands for all those that nothing tells apart from it."""

    run: Run
    subject: Items
    span: Span
    luck: Random
    accept: Callable[[Event], object]
    skip_alike: bool


Line = Callable[[Search, Env], Event | None]


class NotAMoveError(Exception):
    """A policy's line is something other than one action, which no player could do on being asked for a move."""

    def __init__(self, span: Span) -> None:
        self.span = span


@dataclass(frozen=True)
class Policy:
    """`actions` are those that its lines name."""

    name: str
    lines: tuple[Line, ...]
    actions: frozenset[str]

    def first_move(self, search: Search) -> Event | None:
        for line in self.lines:
            if move := line(search, {"you": search.subject}):
                return move
        return None


def policy_named(machine: Machine, name: str) -> Policy:
    def make() -> Policy:
        reader = _Reader(machine)
        lines = tuple(reader.line(each) for each in machine.program.policies[name])
        return Policy(name, lines, frozenset(reader.actions))

    return machine.once(("policy", name), make)


def _shuffled(items: Sequence[Any], luck: Random) -> Iterator[Any]:
    """Only as much of the shuffle is done as is read."""
    left = [*items]
    while left:
        yield left.pop(luck.randrange(len(left)) if left[1:] else 0)


def _first(lines: Sequence[Line], search: Search, env: Env) -> Event | None:
    return next(filter(None, (line(search, env) for line in _shuffled(lines, search.luck))), None)


def any_action(search: Search, env: Env) -> Event | None:
    moves = conceivable_actions(search.run, search.subject[0], search.span)
    return next(filter(search.accept, _shuffled(moves, search.luck)), None)


class _Reader:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.actions: set[str] = set()
        self._within: list[Routine] = []

    def line(self, effect: ir.Effect) -> Line:
        match steps(effect):
            case (ir.Let() as let, *rest) if rest:
                return self._let(let.var, let.value, self.line(ir.Sequence(tuple(rest))))
            case (ir.If() as branch,):
                return self._if(branch)
            case (ir.Modes(most=ir.ONE) as modes,):
                return partial(_first, [self.line(each) for each in modes.options])
            case (ir.Attempt(then=None, otherwise=None) as attempt,):
                line = self.line(attempt.effect)
                return lambda search, env: line(search, env) if search.luck.random() < 0.5 else None
            case (ir.TakeAction(subject=ir.YOU),):
                routines = self.machine.program.routines.values()
                self.actions.update(each.name for each in routines if each.sort == "action")
                return any_action
            case (ir.Batch(acts=(act,)) as batch,) if not any(bind.each for bind in batch.binds):
                line = self._act(act)
                for bind in reversed(batch.binds):
                    line = self._let(bind.var, bind.value, line)
                return line
        raise NotAMoveError(next((each.span for each in reversed(steps(effect)) if each.span.file), effect.span))

    def _if(self, node: ir.If) -> Line:
        test, then = self.machine.value(node.test), self.line(node.then)
        otherwise = self.line(node.otherwise) if node.otherwise else lambda search, env: None
        return lambda search, env: (then if test(search.run, env) else otherwise)(search, env)

    def _let(self, var: str, node: ir.Expr, rest: Line) -> Line:
        if isinstance(node, ir.ChosenNumber):
            return self._some_number(var, node, rest)
        if isinstance(node, ir.Pick) and node.least == node.most == ir.ONE and node.how in ("choice", "random", "the"):
            return self._some_thing(var, node, rest)
        value = self.machine.value(node)
        return lambda search, env: rest(search, {**env, var: value(search.run, env)})

    def _some_thing(self, var: str, pick: ir.Pick, rest: Line) -> Line:
        # Trying the rest of the line shows what is possible, and stops at the first.
        items = pick.items
        if isinstance(items, ir.Filter) and isinstance(items.test, ir.Possible) and items.var == var:
            items = items.items
        candidates = self.machine.value(items)

        def line(search: Search, env: Env) -> Event | None:
            things = candidates(search.run, env)
            while things:
                thing = things[search.luck.randrange(len(things)) if len(things) > 1 else 0]
                if move := rest(search, {**env, var: (thing,)}):
                    return move
                chosen = {each for value in env.values() if type(value) is tuple for each in value}
                tried = twins(search.run, thing) - chosen if search.skip_alike and thing not in chosen else {thing}
                things = [*filterfalse(tried.__contains__, things)]
            return None

        return line

    def _some_number(self, var: str, node: ir.ChosenNumber, rest: Line) -> Line:
        ends = self.machine.amount(node.low), self.machine.amount(node.high)

        def line(search: Search, env: Env) -> Event | None:
            low, high = (whole(search.run, end(search.run, env), node.span) for end in ends)
            if high - low > MOST_OPTIONS:
                raise StoppedError("budget", f"'{node.about}' leaves too many numbers to try", node.span)
            tried = (rest(search, {**env, var: each}) for each in _shuffled(range(low, high + 1), search.luck))
            return next(filter(None, tried), None)

        return line

    def _act(self, act: ir.Act) -> Line:
        routine = self.machine.program.routines[act.routine]
        names = [f"#{at}" for at in range(len(act.args))]
        if routine.sort == "action" and act.args[0] == ir.YOU and not act.tags:
            self.actions.add(routine.name)
            line: Line = partial(_action, routine, names)
        elif routine.sort == "procedure" and act.source in (None, ir.YOU) and routine not in self._within:
            line = self._procedure(routine, names, act.span)
        else:
            raise NotAMoveError(act.span)
        for name, arg in reversed([*zip(names, act.args, strict=True)]):
            line = self._let(name, arg, line)
        return line

    def _procedure(self, routine: Routine, names: Sequence[str], span: Span) -> Line:
        self._within.append(routine)
        try:
            body = self.line(routine.body)
        except NotAMoveError:
            raise NotAMoveError(span) from None
        self._within.pop()
        slots = {role.name: name for role, name in zip(routine.roles, names, strict=True)}
        return lambda search, env: body(search, {"you": env["you"], **{slot: env[slots[slot]] for slot in slots}})


def _action(routine: Routine, names: Sequence[str], search: Search, env: Env) -> Event | None:
    run, args = search.run, []
    for role, name in zip(routine.roles, names, strict=True):
        value = env[name]
        if role.type == NUMBER:
            value = max(0, whole(run, value, search.span))
        elif not role.group and (
            len(value) != 1 or (isinstance(value[0], str) and run.world.types[value[0]] not in role.type)
        ):
            return None
        args.append(value)
    move = action_event(run, routine, tuple(args), search.span)
    return move if search.accept(move) else None
