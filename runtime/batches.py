"""Work out the events of one clause. Targets and amounts are all fixed before any of them happens."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any

from ..compiler import ir
from ..compiler.builtins import MOVE, PLACE, SHUFFLE, WORD, builtin
from ..compiler.program import NUMBER, Routine
from ..compiler.summary import moves_things
from ..compiler.trees import names_read
from .attributes import read, whole
from .commits import as_move
from .decisions import StoppedError
from .lasting import prepare
from .machine import Machine
from .narration import names
from .ordering import pick_first, players_choose
from .run import Run, refuse
from .state import GONE, Env, Event, Items
from .zones import owner_of

Gather = Callable[[Run, Env], list[Event]]
MOST_THINGS = 5000


def gatherer(batches: Sequence[ir.Batch], machine: Machine) -> Gather:
    parts = [_members(batch, machine) for batch in batches]

    def gather(run: Run, env: Env) -> list[Event]:
        run.rolled, events = {}, []
        try:
            for part in parts:
                events += part(run, env)
        finally:
            run.rolled = run.claimed = None
        if len(events) == 1:
            return events
        # A zone that several things are shuffled into is shuffled once, after them all.
        shuffles = {event.args: event for event in events if event.routine == SHUFFLE}
        return [*(event for event in events if event.routine != SHUFFLE), *shuffles.values()] if shuffles else events

    return gather


def _pool(pick: ir.Pick) -> ir.Expr:
    items = pick.items
    while isinstance(items, ir.Filter | ir.Extreme):
        items = items.items
    return items


def _members(batch: ir.Batch, machine: Machine) -> Gather:
    acts = [_act(act, machine) for act in batch.acts]
    if not batch.binds:
        return acts[0] if len(acts) == 1 else lambda run, env: [event for act in acts for event in act(run, env)]
    binds = [(bind, machine.value(bind.value)) for bind in batch.binds]
    loops = {bind.var for bind in batch.binds if bind.each}
    picks = [bind.value for bind in batch.binds if isinstance(bind.value, ir.Pick) and not bind.each]
    # Two members cannot both take one thing from a pool that they share, so who picks first may matter.
    contested = any(not names_read(_pool(pick)) & loops for pick in picks) and moves_things(
        machine.summaries.of_node(batch, consequences=False)
    )

    def gather(run: Run, env: Env) -> list[Event]:
        events: list[Event] = []
        is_open = contested or bool(picks and not run.session.prune)
        held: dict[str, dict[Any, None]] = {bind.var: {} for bind, _ in binds if not bind.each}

        def bind_from(index: int) -> None:
            if index == len(binds):
                events.extend(event for act in acts for event in act(run, env))
                for var, items in held.items():
                    items.update(dict.fromkeys(env[var] if isinstance(env[var], tuple) else ()))
                    if contested:
                        run.claimed = (run.claimed or set()) | set(items)
                return
            bind, value = binds[index]
            result = value(run, env)
            for each in ((item,) for item in _turns(run, result, is_open, batch)) if bind.each else (result,):
                env[bind.var] = each
                bind_from(index + 1)

        bind_from(0)
        env.update({var: tuple(items) for var, items in held.items()})
        return events

    return gather


def _turns(run: Run, items: Items, contested: bool, batch: ir.Batch) -> Iterator[Any]:
    left = [*items]
    while left:
        rivals = range(len(left) if contested else 1)
        yield left.pop(pick_first(run, rivals, lambda at: names(run, (left[at],)), "", batch.span, players_choose(run)))


def _act(act: ir.Act, machine: Machine) -> Gather:
    routine = machine.program.routines[act.routine]
    args = [
        machine.amount(arg) if role.type == NUMBER else machine.value(arg)
        for role, arg in zip(routine.roles, act.args, strict=True)
    ]
    sources = machine.value(act.source) if act.source else None
    block = machine.block_at(act.span)
    amounts = [at for at, role in enumerate(routine.roles) if role.type == NUMBER]
    things = [at for at in range(len(args)) if at not in amounts]
    needed = [at for at in things if not routine.roles[at].group and routine.roles[at].type != WORD]
    needed = [] if routine.op == "create" else needed + [1] * (act.routine == MOVE and act.args[1] != ir.NOBODY)

    def events(run: Run, env: Env) -> list[Event]:
        context = run.context
        event = Event(
            act.routine,
            (),
            act.tags | context.cause,
            context.source,
            context.owner,
            applied=context.applied,
            you=env.get("you", ()),
            span=act.span,
        )
        if sources:
            if not (source := sources(run, env)):
                return []
            event = event._replace(source=source, owner=(owner_of(run.world, source[0]),), you=source)
        values: list[Any] = [None] * len(args)
        for at in things:
            values[at] = args[at](run, env)
        # Nothing is rolled or chosen for an amount that has nothing to go to.
        for at in needed:
            if values[at] == ():
                return []
        for at in amounts:
            values[at] = args[at](run, env)
        run.fire(block)
        found = expand(run, routine, values, event)
        if act.duration:
            found = [
                each._replace(held=prepare(run, machine.held[id(act)], {**env, "#held": each.args[0]}))
                for each in found
            ]
        return found

    return events


def expand(run: Run, routine: Routine, values: list[Any], event: Event) -> list[Event]:
    """One event for each thing in a slot, in terms of the event that a procedure is another way to say."""
    machine = run.machine
    choices: list[list[Any]] = []
    for at, (role, value) in enumerate(zip(routine.roles, values, strict=True)):
        if role.type == NUMBER:
            number = whole(run, value, event.span) if routine.sort != "procedure" or routine.alias is None else value
            choices.append([max(0, number) if at == routine.amount else number])
        elif role.group or role.type == WORD:
            choices.append([value])
        else:
            choices.append([])
            for item in value:
                if role.type == PLACE or _is_for(run, item, role.type, routine, event, at == routine.subject):
                    choices[-1].append((item,))
    events: list[Event] = []
    for args in product(*choices):
        if routine.alias:
            run.fire(routine.block)
            env = {"you": event.you, **{role.name: value for role, value in zip(routine.roles, args, strict=True)}}
            inner = machine.once(("alias", routine.name), partial(_act, routine.alias, machine))
            for each in inner(run, env):
                if not (routine.alias.source and routine.subject is None):
                    each = each._replace(source=event.source, owner=event.owner)
                events.append(each._replace(tags=each.tags | event.tags, span=event.span))
        else:
            attempted = 0 if routine.amount is None or routine.op == "create" else args[routine.amount]
            events += _events(run, routine, event._replace(routine=routine.name, args=args, attempted=attempted))
    return events


def _is_for(run: Run, item: str, types: frozenset[str], routine: Routine, event: Event, is_subject: bool) -> bool:
    if run.world.where.get(item) == GONE and routine.sort != "procedure" and is_subject:
        if run.context.strict:
            raise refuse(run, f"{item} has left the game", event.span)
        return False
    fits = run.world.types.get(item) in types
    if not fits and (run.context.strict or (run.context.insist and routine.sort == "action")):
        raise refuse(
            run,
            f"{item} has no {routine.topic}" if routine.topic else f"'{routine.name}' is not for {item}",
            event.span,
        )
    return fits


def _events(run: Run, routine: Routine, event: Event) -> list[Event]:
    args = event.args
    if routine.op == "create":
        if len(run.world.types) + len(args[0]) * args[1] > MOST_THINGS:
            raise StoppedError("budget", f"there would be more than {MOST_THINGS} things", event.span)
        places = [(place,) for place in args[2]] or [()]
        # Each is given its name when the batch begins.
        return [
            event._replace(routine=MOVE, args=((kind,), to, (), args[3]), tags=event.tags | {"#create"})
            for kind in args[0]
            for to in places
            for _ in range(args[1])
        ]
    if routine.op == "move":
        return [as_move(run, event.with_arg(1, args[1][:1]))]
    if routine.op == "set" and run.machine.program.attributes[routine.topic].sort == "counter":
        change = args[1] - read(run, args[0][0], routine.topic)
        name = builtin("gain" if change > 0 else "lose", routine.topic)
        return [event._replace(routine=name, args=(args[0], abs(change)), attempted=abs(change))] if change else []
    if routine.sort == "action":
        event = event._replace(source=args[0], owner=(owner_of(run.world, args[0][0]),))
    return [] if "#share" in event.tags and routine.amount is not None and not args[routine.amount] else [event]
