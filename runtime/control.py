"""Code for the effects that only steer: sequences, branches and loops."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, singledispatch

from ..compiler import ir
from ..compiler.summary import Summaries, interfere
from ..compiler.trees import find, names_read, names_set
from .assembler import Assembler, Label
from .narration import names
from .ordering import from_seat, pick_first, players_choose, summaries_of
from .picks import counting
from .run import Frame, Run
from .state import Env, Items
from .zones import in_order


@singledispatch
def assemble(node: ir.Effect, a: Assembler) -> None:
    raise TypeError(f"{type(node).__name__} cannot be run")


@assemble.register
def _sequence(node: ir.Sequence, a: Assembler) -> None:
    for effect in node.effects:
        assemble(effect, a)


@assemble.register
def _part(node: ir.Part, a: Assembler) -> None:
    assemble(node.effect, a)


@assemble.register
def _let(node: ir.Let, a: Assembler) -> None:
    a.assign(node.var, a.machine.value(node.value), node.value)


@assemble.register
def _if(node: ir.If, a: Assembler) -> None:
    otherwise, done = Label(), Label()
    a.jump_unless(a.machine.value(node.test), otherwise, node.test)
    assemble(node.then, a)
    if node.otherwise:
        a.jump(done)
    a.here(otherwise)
    if node.otherwise:
        assemble(node.otherwise, a)
    a.here(done)


def _loop_body(
    a: Assembler, body: ir.Effect, keeps: tuple[str, ...], head: Callable[[Label], None], tail: ir.Expr | None = None
) -> None:
    """Each pass starts with none of the last pass's names. Those in `keeps` gather what every pass gave them."""
    stale = [name for name in names_set(body) if name.startswith("%") and name not in a.assigned]
    gathered = {name: a.name() for name in keeps if name in a.needed}

    def clear(run: Run, frame: Frame) -> None:
        for name in stale:
            frame.env.pop(name, None)

    def gather(run: Run, frame: Frame) -> None:
        for name, store in gathered.items():
            value = frame.env.get(name, ())
            frame.env[store] += (
                tuple(each for each in value if not isinstance(each, str) or each not in frame.env[store])
                if isinstance(value, tuple)
                else ()
            )

    for store in gathered.values():
        a.assign(store, lambda run, env: ())
    top, done = a.here(), Label()
    head(done)
    if stale:
        a.emit(clear, sets=stale)
    assemble(body, a)
    if gathered:
        a.emit(gather, *gathered, *gathered.values())
    if tail is None:
        a.jump(top)
    else:
        a.jump_unless(a.machine.value(tail), top, tail)
    a.here(done)
    for name, store in gathered.items():
        a.assign(name, a.machine.value(ir.Var(store)), store)


@assemble.register
def _for_each(node: ir.ForEach, a: Assembler) -> None:
    machine, left = a.machine, a.name()
    items, first, rank, chooser = (
        each and machine.value(each) for each in (node.items, node.first, node.rank, node.chooser)
    )
    assert items

    def begin(run: Run, env: Env) -> Items:
        things: Items = items(run, env)
        if not node.in_turn:
            return things
        start = first(run, env) if first else ()
        return tuple(
            each for each in from_seat(in_order(run, tuple(dict.fromkeys(things + start))), start) if each in things
        )

    @cache
    def matters(summaries: Summaries) -> bool:
        summary = summaries.of_node(node.body, ir.Var(node.var))
        rebinds = any(
            not name.startswith("%") and not _is_sum(node.body, name) for name in names_set(node.body) & a.needed
        )
        return rebinds or interfere(summary, summary, same_thing=False)

    def head(done: Label) -> None:
        def step(run: Run, frame: Frame) -> None:
            env = frame.env
            things = env[left]
            if not things:
                frame.pc = done.at
                return
            rivals = [0] if node.in_turn else [*range(len(things))]
            if rank and things[1:]:
                ranks = [rank(run, {**env, node.var: (thing,)}) for thing in things]
                rivals = [at for at in rivals if ranks[at] == min(ranks)]
            if rivals[1:] and run.session.prune and not matters(summaries_of(run)):
                rivals = rivals[:1]
            deciders = chooser(run, env) if chooser else players_choose(run)
            at = pick_first(run, rivals, lambda at: names(run, things[at : at + 1]), "", node.span, deciders)
            env[node.var], env[left] = things[at : at + 1], things[:at] + things[at + 1 :]

        a.emit(step, left, node.rank, node.chooser, jumps=[done])

    a.assign(left, begin, node.items, node.first)
    _loop_body(a, node.body, node.keeps, head)


def _is_sum(body: ir.Effect, name: str) -> bool:
    """Whether a `Let` name in a loop is only ever added to, or is set afresh on each pass before it is read."""
    lets = [let for let in find(ir.Let, body) if let.var == name]
    adds = [
        isinstance(let.value, ir.Arithmetic) and let.value.op == "+" and let.value.left == ir.Var(name) for let in lets
    ]
    reads = sum(var.name == name for var in find(ir.Var, body))
    return (all(adds) and reads == len(lets)) or (not any(name in names_read(let.value) for let in lets) and reads > 0)


@assemble.register
def _repeat(node: ir.Repeat, a: Assembler) -> None:
    left = a.name()
    if node.times:
        a.assign(left, counting(node.times, a.machine, node.span), node.times)

    def head(done: Label) -> None:
        def count_down(run: Run, frame: Frame) -> None:
            if frame.env[left]:
                frame.env[left] -= 1
            else:
                frame.pc = done.at

        if node.until and not node.at_least_once:
            until = a.machine.value(node.until)
            a.jump_unless(lambda run, env: not until(run, env), done, node.until)
        if node.times:
            a.emit(count_down, left, jumps=[done])

    _loop_body(a, node.body, node.keeps, head, node.until if node.at_least_once else None)
