"""Lower what finds an action to take: the list of every move, and a policy's search for one."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ...dsl.diagnostics import Span
from ..core import nodes as c
from ..core.primitives import MOVES
from ..model import ir
from ..model.program import NUMBER, Routine
from ..model.trees import find, renamed, steps, substitute
from .shorthand import all_of, concatenated, literal, op, read
from .statements import Statements

# Where text names the actions, a policy is given those that are on offer, and looks no further.
OFFERED = "#offered"
_HIGHEST_NUMBER = 100


class NotAMoveError(Exception):
    """A policy's line is something other than one action, which no player could do on being asked for a move."""

    def __init__(self, span: Span) -> None:
        self.span = span


class Moves(Statements):
    def every_move(self) -> c.Expr:
        """Every action of "actor", with everything that could fill its slots."""
        actions = [routine for routine in self.program.routines.values() if routine.sort == "action"]
        return concatenated(
            *(
                c.Cond(op("is a", c.Var("actor"), key=each.roles[0].type), self._filled(each), c.NOBODY)
                for each in actions
            )
        )

    def _filled(self, routine: Routine) -> c.Expr:
        span = routine.block.span if routine.block else ir.NOBODY.span
        self.aliases = {routine.roles[0].name: c.Var("actor")}
        pools: list[tuple[str, c.Expr]] = []
        for role in routine.roles[1:]:
            if role.group or "#place" in role.type:
                reason = f"the moves of '{routine.name}' cannot be listed, since its {role.name} is open"
                return c.Stop("gap", literal(reason), span=span)
            one = c.Var(self.fresh())
            if role.type == NUMBER:
                ends = (
                    [self.whole(end, span) for end in role.bounds] if role.bounds else [c.ONE, c.Const(_HIGHEST_NUMBER)]
                )
                pools.append((one.name, op("range", *ends, key=(routine.name, False), span=span)))
            else:
                usual = None if routine.name in self.survey.licensed else role.pool
                pools.append((one.name, self.value(usual) if usual else read("#things", key=role.type)))
            self.aliases[role.name] = op("only", one) if role.type == NUMBER else one
        moves: c.Expr = c.Propose(routine, dict(self.aliases))
        for role in (role for role in routine.roles if role.type == NUMBER and not role.bounds):
            # Past the numbers that are tried, it could turn legal at any number that it speaks of.
            written = {each.value for each in find(ir.Const, routine.opening) if type(each.value) is int}
            high, past = c.Var(self.fresh()), c.Const(tuple(written | {_HIGHEST_NUMBER, 100 * _HIGHEST_NUMBER}))
            beyond = c.Propose(routine, self.aliases | {role.name: op("only", high)})
            is_legal = c.Fold(
                "some", read("#beyond", past, key=_HIGHEST_NUMBER), high.name, read("#legal", beyond, key=(True, False))
            )
            is_endless = all_of(op("=", self.aliases[role.name], c.Const(_HIGHEST_NUMBER)), is_legal)
            moves = c.Cond(
                is_endless, c.Stop("gap", literal(f"nothing limits the number in '{routine.name}'"), span=span), moves
            )
        for var, pool in reversed(pools):
            moves = c.Fold("concatenate", pool, var, moves)
        return moves


class Policy(Statements):
    """Each line searches, in random order, for one action that is legal."""

    def first_move(self, lines: Sequence[ir.Effect]) -> tuple[c.Expr, frozenset[str]]:
        self._actions: set[str] = set()
        self._inside: list[Routine] = []
        found: c.Expr = c.NOBODY
        for line in reversed([*map(self._line, lines)]):
            found = c.Cond(*self.twice(line), found)
        return found, frozenset(self._actions)

    def _accepted(self, moves: c.Expr) -> c.Expr:
        move, offered = c.Var(self.fresh()), c.Var(OFFERED, optional=True)
        is_wanted = c.Cond(offered, op("within", read("#deed", move), offered), read("#legal", move, key=(True, False)))
        return c.Fold("first", moves, move.name, c.Cond(is_wanted, move, c.NOBODY))

    def _shuffled(self, items: c.Expr) -> c.Expr:
        """Like things stand for one another, unless only some of them are on offer."""
        return read("#at random", items, c.Var(OFFERED, optional=True))

    def _some(self, items: c.Expr, var: str, rest: Callable[[], c.Expr]) -> c.Expr:
        return c.Fold("first", self._shuffled(items), var, self.over(var, ir.NOBODY, rest))

    def _line(self, effect: ir.Effect) -> c.Expr:
        match steps(effect):
            case (ir.Let() as let, *rest) if rest:
                return self._let(let.var, let.value, lambda: self._line(ir.Sequence(tuple(rest))))
            case (ir.If(test, then, otherwise),):
                return c.Cond(self.value(test), self._line(then), self._line(otherwise) if otherwise else c.NOBODY)
            case (ir.Modes(options, most=ir.ONE),):
                return self._one_of([*map(self._line, options)])
            case (ir.Attempt(inner, then=None, otherwise=None),):
                toss = op("only", c.Fold("first", self._shuffled(c.Const((0, 1))), "%toss", c.Var("%toss")))
                return c.Cond(toss, self._line(inner), c.NOBODY)
            case (ir.TakeAction(subject=ir.YOU),):
                self._actions.update(each.name for each in self.program.routines.values() if each.sort == "action")
                return self._accepted(self._shuffled(c.Apply(MOVES, {"actor": c.Var("you")})))
            case (ir.Batch(binds, (act,)),) if not any(bind.each for bind in binds):
                return self._lets([(bind.var, bind.value) for bind in binds], lambda: self._deed(act))
        raise NotAMoveError(next((each.span for each in reversed(steps(effect)) if each.span.file), effect.span))

    def _one_of(self, lines: Sequence[c.Expr]) -> c.Expr:
        which, found = c.Var(self.fresh()), lines[0]
        for at, line in enumerate(lines[1:], 1):
            found = c.Cond(op("=", which, c.Const((at,))), line, found)
        return c.Fold("first", self._shuffled(c.Const(tuple(range(len(lines))))), which.name, found)

    def _lets(self, lets: Sequence[tuple[str, ir.Expr]], rest: Callable[[], c.Expr]) -> c.Expr:
        return self._let(*lets[0], lambda: self._lets(lets[1:], rest)) if lets else rest()

    def _let(self, var: str, node: ir.Expr, rest: Callable[[], c.Expr]) -> c.Expr:
        if isinstance(node, ir.ChosenNumber):
            one, ends = c.Var(self.fresh()), (self.whole(end, node.span) for end in (node.low, node.high))
            numbers = op("range", *ends, key=(node.about, False), span=node.span)
            self.aliases[var] = op("only", one)
            return self._some(numbers, one.name, rest)
        self.aliases.pop(var, None)
        if isinstance(node, ir.Pick) and node.least == node.most == ir.ONE and node.how in ("choice", "random", "the"):
            # Trying the rest of the line shows what is possible, and stops at the first.
            items = node.items
            if isinstance(items, ir.Filter) and isinstance(items.test, ir.Possible) and items.var == var:
                items = items.items
            return self._some(self.value(items), var, rest)
        if isinstance(node, ir.Var | ir.Const):
            self.aliases[var] = self.value(node)
            return rest()
        return c.Cond(op("list", c.Name(var, self.value(node))), rest(), c.NOBODY)

    def _deed(self, act: ir.Act) -> c.Expr:
        routine = self.program.routines[act.routine]
        names = {role.name: ir.Var(self.fresh()) for role in routine.roles}

        def action() -> c.Expr:
            plain = ir.Act(act.routine, tuple(names.values()))
            return self._accepted(self.propose(plain))

        def procedure() -> c.Expr:
            self._inside.append(routine)
            try:
                return self._line(substitute(renamed(routine.body, self.fresh()), names))
            except NotAMoveError:
                raise NotAMoveError(act.span) from None
            finally:
                self._inside.pop()

        lets = [(name.name, arg) for name, arg in zip(names.values(), act.args, strict=True)]
        if routine.sort == "action" and act.args[0] == ir.YOU and not act.tags:
            self._actions.add(routine.name)
            return self._lets(lets, action)
        if routine.sort == "procedure" and act.source in (None, ir.YOU) and routine not in self._inside:
            return self._lets(lets, procedure)
        raise NotAMoveError(act.span)
