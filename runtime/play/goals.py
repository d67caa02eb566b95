"""What a game's endings depend on, as amounts that can be read at any moment: how far off each ending is.

They come from the conditions under which the rules say that someone wins or loses.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ...compiler.model import ir
from ...compiler.model.abilities import texts
from ...compiler.model.builtins import LOSE, WIN, builtin
from ...compiler.model.program import GAME_ITEM, Block, Program, Type
from ...compiler.model.trees import (
    children,
    contains,
    find,
    meaning_of,
    names_needed,
    names_read,
    negate,
    rewrite,
    steps,
    substitute,
)
from .. import engine
from ..engine import State, StoppedError
from ..engine.decisions import RefusedError, UndecidedError
from ..engine.rules import Rules
from .sides import player_types, seat_types

EACH = ir.Var("#each")
_Names = Mapping[str, ir.Expr]
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_UNREADABLE = ir.Possible, ir.Dice, ir.Roll, ir.ChosenNumber, ir.Share, ir.Gap, ir.Unknown, ir.UnderWay
_CALLS_FOLLOWED = 2


@dataclass(frozen=True)
class Measure:
    """An ending needs `amount` `op` `target`; with no target, the most (">") or the least ("<") of it.

    It is read for each of the things that it is `over`, as EACH, or else once. `outcome` is 1 if the ending is a win
    for that thing's side, or for all if it `is_shared`; -1 if it is a loss; and 0 if this only says when it comes.
    """

    amount: ir.Expr
    op: str
    target: ir.Expr | None
    over: ir.Expr | None = None
    outcome: int = 0
    is_shared: bool = False
    is_test: bool = False

    def distance(self, amount: float, target: float) -> float:
        short = abs(target - amount) if self.op == "=" else target - amount if ">" in self.op else amount - target
        return short if self.target is None else max(0, short + (self.op in "<>"))


@dataclass(frozen=True)
class _Ending:
    """`subjects` are the ways in which the text names who wins or loses, ending with where they are looked for."""

    outcome: int
    subjects: tuple[ir.Expr, ...]
    tests: tuple[ir.Expr, ...]
    names: _Names
    is_shared: bool


def _meant(value: ir.Expr, names: _Names) -> tuple[ir.Expr, ...]:
    if isinstance(value, ir.Var) and value.name in names:
        return value, *_meant(names[value.name], {name: x for name, x in names.items() if name != value.name})
    return _meant(value.items, names) if isinstance(value, ir.Pick) else (value,)


def _endings(
    program: Program, node: ir.Node, tests: tuple[ir.Expr, ...], names: _Names, calls: int
) -> Iterator[_Ending]:
    match node:
        case ir.Sequence():
            for step in steps(node):
                yield from _endings(program, step, tests, names, calls)
                names = {**names, step.var: step.value} if isinstance(step, ir.Let) else names
                tests += (step.until,) if isinstance(step, ir.Repeat) and step.until else ()
        case ir.If(test, then, otherwise):
            yield from _endings(program, then, (*tests, test), names, calls)
            yield from _endings(program, otherwise or ir.NOTHING, (*tests, negate(test)), names, calls)
        case ir.Watch(binds, test, effect):
            for idle in (each for each in binds if each.var not in names_read(effect)):
                test = ir.Quantified("some", idle.value, idle.var, test)
            bound = {**names, **{each.var: each.value for each in binds if each.var in names_read(effect)}}
            yield from _endings(program, effect, (*tests, test), bound, calls)
        case ir.ForEach(var, items, body):
            yield from _endings(program, body, tests, {**names, var: items}, calls)
        case ir.Batch(binds, acts):
            names = {**names, **{each.var: each.value for each in binds}}
            for act in acts:
                routine = program.routines[act.routine]
                if act.routine in (WIN, LOSE):
                    subjects = _meant(act.args[0], names)
                    # "Each player loses" is one ending for all.
                    is_for_each = any(each.each and ir.Var(each.var) == subjects[0] for each in binds)
                    is_shared = subjects[-1] == GAME_ITEM or (is_for_each and isinstance(subjects[-1], ir.All))
                    yield _Ending(1 if act.routine == WIN else -1, subjects, tests, names, is_shared)
                elif calls and routine.sort in ("event", "procedure") and tests:
                    given = {role.name: arg for role, arg in zip(routine.roles, act.args, strict=True)}
                    inner = {**names, **{name: arg for name, arg in given.items() if arg != ir.Var(name)}}
                    yield from _endings(program, routine.body, tests, inner, calls - 1)
        case ir.Effect():
            for child in children(node):
                yield from _endings(program, child, tests, names, calls)


def _asks_only_its_kind(test: ir.Expr) -> bool:
    return isinstance(test, ir.Among) and isinstance(test.group, ir.All)


def _sifted(items: ir.Expr) -> tuple[ir.Expr, list[ir.Expr]]:
    """Where things are looked for, and what is asked of EACH of them besides its kind."""
    if isinstance(items, ir.Filter) and not _asks_only_its_kind(items.test):
        pool, tests = _sifted(items.items)
        return pool, [*tests, substitute(items.test, {items.var: EACH})]
    return items, []


def _measures(program: Program, test: ir.Expr, over: ir.Expr | None) -> Iterator[Measure]:
    match test:
        case ir.Const():
            return
        case ir.Logic(_, tests):
            yield from (each for part in tests for each in _measures(program, part, over))
        case ir.Not(ir.Logic(_, tests)):
            yield from (each for part in tests for each in _measures(program, negate(part), over))
        case ir.Compare(op, left, right):
            yield Measure(left, op, right, over)
        case ir.Not(ir.Compare(op, left, right)) if op in _OPPOSITE:
            yield Measure(left, _OPPOSITE[op], right, over)
        case ir.Not(ir.Quantified("some", items, var, inner)):
            yield Measure(ir.Count(ir.Filter(items, var, inner) if inner != ir.TRUE else items), "=", ir.ZERO, over)
        case ir.Quantified(_, items, var, inner) if over is None:
            pool, asked = _sifted(items)
            parts = [each for each in (*asked, substitute(inner, {var: EACH})) if each != ir.TRUE]
            yield from (each for part in parts for each in _measures(program, part, pool))
            if not parts:
                yield Measure(ir.Count(items), ">=", ir.ONE)
        case ir.Call(name, args) if not isinstance(body := program.definitions[name].value, ir.Cases):
            yield from _measures(program, substitute(body, dict(args)), over)
        case _:
            yield Measure(test, ">=", ir.ONE, over, is_test=True)
            if isinstance(test, ir.Attribute) and test.items == EACH:
                causes = (x for each in _causes(program, test.name) for x in _compared(program, each))
                yield from (Measure(each.left, each.op, each.right, over) for each in causes)


def _causes(program: Program, status: str) -> Iterator[ir.Expr]:
    """What is so of EACH as soon as the rules give it a status."""
    for watch in find(ir.Watch, *(part for rule in program.rules for part in rule.parts)):
        given = {act.args[0] for act in find(ir.Act, watch.effect) if act.routine == builtin("become", status)}
        yield from (substitute(watch.test, {each.var: EACH}) for each in watch.binds if ir.Var(each.var) in given)


def _compared(program: Program, test: ir.Expr) -> list[ir.Compare]:
    """In "has cracks, and has at least its limit in cracks", the last says it all."""
    if isinstance(test, ir.Call):
        return _compared(program, substitute(program.definitions[test.name].value, dict(test.args)))
    if isinstance(test, ir.Logic):
        return [*{(x.left, x.op): x for part in test.tests for x in _compared(program, part)}.values()]
    return [test] if isinstance(test, ir.Compare) else []


def _wear(program: Program, measures: Sequence[Measure], sides: Type) -> Iterator[Measure]:
    """How near the foes that a shared win speaks of are to what the rules watch for in them."""
    wins = (x for each in measures if each.is_shared and each.outcome > 0 for x in (each.over, each.amount))
    foes = {kind for each in find(ir.All, *wins) for kind in each.types} - sides
    for watch in find(ir.Watch, *(part for rule in program.rules for part in rule.parts)):
        for bind in watch.binds:
            if isinstance(pool := _sifted(bind.value)[0], ir.All) and foes.issuperset(pool.types):
                tests = _compared(program, substitute(watch.test, {bind.var: EACH}))
                yield from (Measure(x.left, x.op, x.right, pool, 1, True) for x in tests)


def _of_ending(program: Program, ending: _Ending, players: ir.Expr) -> Iterator[Measure]:
    """The tests about whoever wins or loses are read for each who could. Any other only says when the ending comes."""
    *aliases, last = ending.subjects
    pool, asked = _sifted(last.items if isinstance(last, ir.Extreme) else last)
    if isinstance(last, ir.Field) and last.name in ("#controller", "#owner"):
        *aliases, last = _meant(last.items, ending.names)
        pool, asked = _sifted(last)
    if not isinstance(pool, ir.All | ir.Contents | ir.Filter | ir.Const):
        aliases, pool = [*aliases, pool], players
    if isinstance(last, ir.Extreme):
        amount = substitute(last.amount, {last.var: EACH})
        yield Measure(amount, ">" if last.most else "<", None, pool, ending.outcome)

    # In "if a player has no cards, that player loses", the name is given by the test itself.
    given = {ir.Var(each.var) for each in find(ir.Quantified, *ending.tests)}

    def written_out(node: ir.Node) -> ir.Node | None:
        if node in aliases and node not in given and not ending.is_shared:
            return EACH
        meant = ending.names.get(node.name) if isinstance(node, ir.Var) else None
        return meant and (meant if node in find(ir.Var, meant) else rewrite(meant, written_out))

    for test in (*asked, *(rewrite(each, written_out) for each in ending.tests)):
        if EACH in find(ir.Var, test) or ir.YOU in find(ir.Var, test):
            is_own = EACH in find(ir.Var, test)
            found = _measures(program, substitute(test, {"you": EACH}), pool if is_own else players)
        else:
            found, is_own = _measures(program, test, None), False
        is_own |= any(ir.Var(each.var) in aliases for each in find(ir.Quantified, test))
        for each in found:
            is_about_them = is_own and EACH in find(ir.Var, each.amount, each.target)
            outcome = ending.outcome * (ending.is_shared or is_about_them)
            yield replace(each, outcome=outcome, is_shared=ending.is_shared)


def _is_in_force(program: Program, block: Block) -> bool:
    return not block.reading or program.prefer.get(block.name, block.reading) == block.reading


def _is_readable(measure: Measure) -> bool:
    parts = measure.amount, measure.target, measure.over
    is_picked = any(each.how in ("choice", "random") for each in find(ir.Pick, *parts))
    is_bound = names_needed(*parts) <= ({EACH.name} if measure.over else set())
    return is_bound and not is_picked and not any(contains(each, *_UNREADABLE) for each in parts)


class Goals:
    """A game `has_rivals` if some ending names who wins or loses, and `has_shared` if some ending is for all.

    One with only such endings, both good and bad, `is_cooperative`. Its `sides` are the types of those who try to win.
    A bot's `aims` are the `measures`, and then the steps on the way to them.
    """

    def __init__(self, machine: Rules) -> None:
        program = self._program = machine.program
        written = [(kind, node) for block, kind, node in texts(program) if _is_in_force(program, block)]
        endings = [(kind, x) for kind, node in written for x in _endings(program, node, (), {}, _CALLS_FOLLOWED)]
        self.has_rivals = any(not each.is_shared for _, each in endings)
        self.has_shared = any(each.is_shared for _, each in endings)
        self.is_cooperative = not self.has_rivals and {each.outcome for _, each in endings} == {1, -1}
        self.sides: Type = seat_types(program) if self.has_rivals else player_types(program)
        # A card's own way to win is no goal while the card is elsewhere.
        general = (each for kind, each in endings if not (kind and kind.is_card))
        found = (x for each in general for x in _of_ending(program, each, ir.All(self.sides, True)))
        self.measures: Sequence[Measure] = [*{meaning_of(each): each for each in found if _is_readable(each)}.values()]
        known = {(x.amount, x.over) for x in self.measures}
        wear = (x for x in _wear(program, self.measures, self.sides) if (x.amount, x.over) not in known)
        self.aims = [*self.measures, *{meaning_of(each): each for each in wear if _is_readable(each)}.values()]
        lowered = machine.book.lowered
        self._core = [
            (lowered(each.over or GAME_ITEM), lowered(each.amount), lowered(each.target or ir.ZERO))
            for each in self.aims
        ]

    def read(self, state: State) -> list[list[tuple[str, float, float]]]:
        """For each aim, each thing with its amount and target; or nothing, while it cannot be told."""
        found = []
        for over, amount, target in self._core:
            try:
                things = [(thing, {EACH.name: (thing,)}) for thing in engine.evaluate(state, over)]
                readings = [(x, *(engine.evaluate(state, each, env) for each in (amount, target))) for x, env in things]
            except (UndecidedError, StoppedError, RefusedError):
                readings = []
            found.append([(thing, _number(one), _number(other)) for thing, one, other in readings])
        return found


def _number(value: object) -> float:
    return float(bool(value) if isinstance(value, tuple) else value)  # type: ignore[arg-type]


def goals_of(machine: Rules) -> Goals:
    return machine.once(Goals, lambda: Goals(machine))
