"""Cards as they are printed, and taking off a thing what has been put on it."""

from __future__ import annotations

from typing import Any

from ..compiler import ir
from ..compiler.abilities import Ability
from . import lasting
from .assembler import Assembler
from .attributes import declared, slot_of
from .control import assemble
from .decisions import StoppedError
from .live import check_understood
from .machine import Machine, Value, closure
from .run import Frame, Run
from .state import Env, Items
from .triggers import settle


def _printed(run: Run, thing: str, name: str) -> Any:
    if name == ir.STANDING:
        check_understood(run, thing)
        kind = run.machine.program.kinds[run.world.types[thing]]
        return sum(not Ability(text, kind.block).anywhere for part in kind.parts for text in part.text)
    slot = slot_of(run, thing, name)
    if slot is None or slot.base is None:
        raise StoppedError("gap", f"the {name} of {thing} is not given", run.machine.program.attributes[name].span)
    return declared(run, thing, name, slot.base)


@closure.register
def _as_printed(node: ir.Printed, machine: Machine) -> Value:
    items = machine.value(node.items)
    return lambda run, env: sum(_printed(run, thing, node.name) for thing in items(run, env))


@closure.register
def _catalogue(node: ir.Catalogue, machine: Machine) -> Value:
    cards = tuple(kind.id for kind in machine.program.kinds.values() if kind.is_card and kind.id in node.types)
    if node.test == ir.TRUE:
        return lambda run, env: cards
    test = machine.value(node.test)

    def fits(run: Run, env: Env, card: str) -> bool:
        """A copy is made and tested in a world that is then thrown away."""
        world, run.world = run.world, run.world.copy()
        try:
            run.world.add({card: card})
            return bool(test(run, {**env, node.var: (card,)}))
        finally:
            run.world = world

    return lambda run, env: tuple(card for card in cards if fits(run, env, card))


def _is_taken(text: ir.Lasting, labels: frozenset[str] | None) -> bool:
    def grants(each: ir.Standing) -> bool:
        return isinstance(each, ir.Grant) and all(not labels or labels & set(part.labels) for part in each.parts)

    return labels is None or all(map(grants, text.text))


def _strip(run: Run, things: Items, labels: frozenset[str] | None) -> None:
    for ref, made in [*run.world.lasting.items()]:
        text = run.machine.lasting[ref.text]
        targets = {name: value for name, value in made.env if name in text.targets}
        left = {name: tuple(each for each in value if each not in things) for name, value in targets.items()}
        if left == targets or not _is_taken(text, labels):
            continue
        if any(left.values()):
            run.world.lasting[ref] = made._replace(env=tuple((name, left.get(name, value)) for name, value in made.env))
            run.dirty = True
        else:
            lasting.finish(run, ref)


@assemble.register
def _stripped(node: ir.Strip, a: Assembler) -> None:
    items = a.machine.value(node.items)

    def step(run: Run, frame: Frame) -> None:
        _strip(run, items(run, frame.env), node.labels)

    a.emit(step, node)
    a.emit(settle)
