"""Do the commonest clauses without making their events, when no text could notice those and no trace is kept.

A shortcut only reads until it is sure that the event pipeline would do nothing more than it does. If it is not sure, it
says so, and the clause goes the long way. Outcomes are replayed the long way too, which is how the two are tested.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..compiler import ir
from ..compiler.builtins import ARRIVING, LEAVING, MOVE, SHUFFLE
from ..compiler.program import Block, Zone
from ..compiler.trees import contains, names_read
from . import lasting
from .attributes import Plain, plain_slots
from .batches import MOST_THINGS
from .live import is_unheard
from .machine import Machine, Value
from .run import Run
from .state import GONE, Env, Items, Place
from .zones import in_play, relocate_all, shuffle, zone_at

# Whether it did the clause. Given `strict`, it does none that would fall short.
Shortcut = Callable[[Run, Env, bool], bool]
_DECIDING = (ir.Pick, ir.Share, ir.ChosenNumber, ir.Dice, ir.Roll, ir.Call, ir.Possible)
_LARGEST = 10**18


class _Clause(NamedTuple):
    """An act whose things are all treated alike. `var` is what the text calls each of them."""

    act: ir.Act
    things: Value
    var: str | None
    block: Block | None


def _clauses(batches: Sequence[ir.Batch], machine: Machine) -> list[_Clause] | None:
    found = []
    for batch in batches:
        if contains(batch, *_DECIDING) or batch.binds[1:]:
            return None
        for act in batch.acts:
            if act.duration or act.source or act.tags & {ARRIVING, LEAVING} or not act.args:
                return None
            things, var = act.args[0], None
            for bind in batch.binds:
                if not bind.each or things != ir.Var(bind.var) or bind.var in names_read(*act.args[1:]):
                    return None
                things, var = bind.value, bind.var
            found.append(_Clause(act, machine.value(things), var, machine.block_at(act.span)))
    return found


def shortcut(batches: Sequence[ir.Batch], machine: Machine) -> Shortcut | None:
    if not (clauses := _clauses(batches, machine)):
        return None
    routines = [machine.program.routines[each.act.routine] for each in clauses]
    ops = [each.op for each in routines]
    if set(ops) <= {"gain", "lose"} and len({each.topic for each in routines}) == len(ops):
        return _changes(clauses, machine)
    has_grids = any(zone.grid for zones in machine.program.zones.values() for zone in zones)
    if machine.broken or (has_grids and "create" in ops):
        return None
    if ops in (["move"], ["move", "shuffle"]):
        return _move(clauses[0], clauses[1] if clauses[1:] else None, machine)
    if set(ops) == {"create"} and len({each.act.args[2:] for each in clauses}) == 1:
        return _creation(clauses, machine)
    return None


def is_affordable(cost: ir.Effect, machine: Machine) -> Callable[[Run, Env], bool | None] | None:
    """For a cost that only loses tokens: a way to tell whether it can be paid, or None if that must be tried out."""
    clauses = _clauses([cost], machine) if isinstance(cost, ir.Batch) else None
    if not clauses or clauses[1:] or (routine := machine.program.routines[clauses[0].act.routine]).op != "lose":
        return None
    (act, payers, _, block), name = clauses[0], routine.topic
    price, slots = machine.amount(act.args[1]), plain_slots(machine, name)

    def affordable(run: Run, env: Env) -> bool | None:
        things, world = payers(run, env), run.world
        slot = slots[world.types.get(things[0])] if len(things) == 1 else None
        if not slot or not slot.is_counter or world.where.get(things[0]) == GONE or not is_unheard(run, routine.name):
            return None
        if type(amount := price(run, env)) is not int or run.reads is not None:
            return None
        run.session.consulted.update(dict.fromkeys(filter(None, (block, *slot.blocks))))
        return slot.low is None or bool(world.values.get((things[0], name), slot.start) - amount >= slot.low)

    return affordable


def _changes(clauses: Sequence[_Clause], machine: Machine) -> Shortcut:
    routines = [machine.program.routines[each.act.routine] for each in clauses]
    parts = [
        (*clause, machine.amount(clause.act.args[1]), each.topic, each.op == "gain", plain_slots(machine, each.topic))
        for clause, each in zip(clauses, routines, strict=True)
    ]

    def change(run: Run, env: Env, strict: bool) -> bool:
        world = run.world
        values = world.values
        due: dict[tuple[str, str], tuple[int, Plain, Block | None]] = {}
        for act, subjects, var, block, amounts, name, is_gain, slots in parts:
            if not is_unheard(run, act.routine):
                return False
            if not (things := subjects(run, env)):
                continue
            if var:
                env[var] = things[-1:]
            amount = amounts(run, env)
            if type(amount) is not int or not 0 <= amount < _LARGEST:
                return False
            for thing in things:
                slot, key = slots[world.types.get(thing)], (thing, name)
                if not slot or not slot.is_counter or key in due or world.where.get(thing) == GONE:
                    return False
                new = values.get(key, slot.start) + (amount if is_gain else -amount)
                if slot.high is not None and new > slot.high:
                    if strict or not is_gain or new - amount > slot.high:
                        return False
                    new = slot.high
                elif slot.low is not None and new < slot.low:
                    if strict or is_gain or new + amount < slot.low:
                        return False
                    new = slot.low
                due[key] = new, slot, block
        consulted = run.session.consulted
        for key, (new, slot, block) in due.items():
            run.fire(block)
            for each in slot.blocks:
                consulted[each] = None
            if new == slot.start:
                values.pop(key, None)
            else:
                values[key] = new
            run.dirty |= slot.wakes
        return True

    return change


def _roomy(run: Run, places: Items) -> Zone | None:
    """The one zone that things are going to, if it never fills."""
    zone = zone_at(run, places[0]) if len(places) == 1 else None
    return zone if zone and not zone.capacity else None


def _move(clause: _Clause, shuffling: _Clause | None, machine: Machine) -> Shortcut | None:
    act, subjects, var, block = clause
    if not isinstance(act.args[3], ir.Const) or not isinstance(end := act.args[3].value, str):
        return None
    destinations = machine.value(act.args[1])

    def move(run: Run, env: Env, strict: bool) -> bool:
        if not is_unheard(run, MOVE) or (shuffling and not is_unheard(run, SHUFFLE)):
            return False
        things, world = subjects(run, env), run.world
        if not things:
            return not shuffling
        places = destinations(run, env)
        zone, types = _roomy(run, places), world.types
        if not zone or not zone.holds.issuperset(map(types.get, things)) or len(set(things)) < len(things):
            return False
        if GONE in map(world.where.get, things) or (shuffling and shuffling.things(run, env) != places):
            return False
        if var:
            env[var] = things[-1:]
        run.fire(block)
        leaving = [each for each in things if in_play(run, each)] if world.lasting and not zone.active else ()
        relocate_all(run, things, places[0], end, act.span)
        for thing in leaving:
            lasting.shed(run, thing)
        if shuffling:
            shuffle(run, places[0], shuffling.act.span)
        run.dirty = True
        return True

    return move


def _creation(clauses: Sequence[_Clause], machine: Machine) -> Shortcut | None:
    first, kinds = clauses[0].act, machine.program.kinds
    if not isinstance(first.args[3], ir.Const) or not isinstance(end := first.args[3].value, str):
        return None
    destinations, counts = machine.value(first.args[2]), [machine.amount(each.act.args[1]) for each in clauses]
    # A new thing hears of its own arrival.
    hearing = {kind for topic in machine.audiences.get(MOVE, ()) for kind in machine.printed.get(topic, ())}

    def create(run: Run, env: Env, strict: bool) -> bool:
        places: tuple[Place, ...] = destinations(run, env)
        if not (zone := _roomy(run, places)) or not is_unheard(run, MOVE) or any(each.var for each in clauses):
            return False
        wanted = [
            (kind, count(run, env))
            for clause, count in zip(clauses, counts, strict=True)
            for kind in clause.things(run, env)
        ]
        if not all(
            kind in zone.holds and kind not in hearing and type(count) is int and count > 0 for kind, count in wanted
        ):
            return False
        if not wanted or len(run.world.types) + sum(count for _, count in wanted) > MOST_THINGS:
            return False
        run.fire(clauses[0].block)
        run.session.consulted.update({kinds[kind].block: None for kind, _ in wanted})
        made = [name for kind, count in wanted for name in run.world.add_unnamed(kind, kinds[kind].name, count)]
        relocate_all(run, made, places[0], end, first.span)
        run.dirty = True
        return True

    return create
