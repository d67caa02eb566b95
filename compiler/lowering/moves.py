"""Lower what finds an action to take: the list of every move, and a policy's search for one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from ..core import nodes as c
from ..core.primitives import MOVES
from ..model import ir
from ..model.builtins import AIM
from ..model.program import NUMBER, Routine
from ..model.trees import find, renamed, steps, substitute
from .shorthand import all_of, concatenated, literal, op, read
from .statements import NotAMoveError, Statements

# Where text names the actions, a policy is given those that are on offer, and looks no further.
OFFERED = "#offered"
# A bot tries things in random order, and one that will not search needs only one move.
# A ruling is given them all, as they come.
BY_LUCK, ANY_ONE = "#by luck", "#any one"
_HIGHEST_NUMBER = 100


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
                pools.append((one.name, self.value(role.pool) if role.pool else read("#things", key=role.type)))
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
    """Each line lists the legal actions that it allows. The first line that has any gives the moves."""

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
        return self._each(moves, move.name, c.Cond(is_wanted, move, c.NOBODY))

    def _each(self, items: c.Expr, var: str, moves: c.Expr) -> c.Expr:
        first, every = (c.Fold(how, items, var, moves) for how in ("first", "concatenate"))
        return c.Cond(c.Var(ANY_ONE, optional=True), first, every)

    def _shuffled(self, items: c.Expr) -> c.Expr:
        """Like things stand for one another, unless only some of them are on offer."""
        return c.Cond(c.Var(BY_LUCK, optional=True), read("#at random", items, c.Var(OFFERED, optional=True)), items)

    def _some(self, items: c.Expr, var: str, rest: Callable[[], c.Expr], is_open: bool = True) -> c.Expr:
        moves = self.over(var, ir.NOBODY, rest)
        return (self._each if is_open else partial(c.Fold, "first"))(self._shuffled(items), var, moves)

    def _are_copies(self, items: ir.Expr) -> bool:
        """Whether they are all one card, and out of play, so that any will do."""
        kinds = (x.test.group for x in find(ir.Filter, items) if isinstance(x.test, ir.Among))
        is_one_card = any(isinstance(x, ir.All) and [*map(self._is_card, x.types)] == [True] for x in kinds)
        return is_one_card and self.survey.is_from_play(items) is False

    def _is_card(self, kind: str) -> bool:
        return kind in self.program.kinds and self.program.kinds[kind].is_card

    def _line(self, effect: ir.Effect) -> c.Expr:
        match steps(effect):
            case (ir.Let() as let, *rest) if rest and let.var == AIM:
                first, again = self.twice(self.value(let.value))
                return c.Cond(first, read("#aimed", self._line(ir.Sequence(tuple(rest))), again), c.NOBODY)
            case (ir.Let() as let, *rest) if rest:
                return self._let(let.var, let.value, lambda: self._line(ir.Sequence(tuple(rest))))
            case (ir.If(test, then, otherwise),):
                return c.Cond(self.value(test), self._line(then), self._line(otherwise) if otherwise else c.NOBODY)
            case (ir.Modes(options, most=ir.ONE),):
                return self._one_of([*map(self._line, options)])
            case (ir.Attempt(inner, then=None, otherwise=None),):
                about, sides = "whether the policy takes this line", c.Const((0, 1))
                offer = c.Offer("chance", about, sides, c.ONE, c.ONE, c.NOBODY, "plain", span=effect.span)
                toss = op("only", self.decided(offer))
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
        return self._each(self._shuffled(c.Const(tuple(range(len(lines))))), which.name, found)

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
            return self._some(self.value(items), var, rest, node.how != "random" and not self._are_copies(items))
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
