"""Write a ruling's situation straight into the state. Nothing is triggered by it."""

from __future__ import annotations

from ..compiler import ir
from ..compiler.program import SQUARE
from ..dsl.diagnostics import Span
from .assembler import Assembler
from .attributes import clamp, slot_of, store
from .batches import MOST_THINGS
from .control import assemble
from .decisions import StoppedError
from .fields import capacity
from .grids import fits_on, lay_out
from .narration import counted
from .run import Frame, Run
from .state import Items, Period, Place
from .zones import contents, owner_of, relocate, shuffle, zone_at


def impossible(reason: str, span: Span) -> StoppedError:
    return StoppedError("situation", f"the situation cannot be set up: {reason}", span)


@assemble.register
def _setup(node: ir.Setup, a: Assembler) -> None:
    items, values = a.machine.value(node.items), a.machine.value(node.value or ir.NOBODY)

    def step(run: Run, frame: Frame) -> None:
        things, value = items(run, frame.env), values(run, frame.env)
        run.dirty = True
        if node.op == "create":
            _create(run, frame, node)
        elif node.op == "start":
            run.world.periods += (Period(node.name, things[:1], taken=False),)
        elif not things:
            raise impossible("this speaks of something that is not there", node.span)
        for thing in things if node.op in ("set", "put", "shuffle") else ():
            if node.op == "shuffle":
                shuffle(run, thing, node.span)
            elif node.op == "put":
                _put(run, thing, value, node)
            elif node.name == SQUARE and (len(value) != 1 or not fits_on(run, thing, value[0])):
                raise impossible(f"{thing} needs one square that it fits on", node.span)
            elif slot := slot_of(run, thing, node.name):
                store(run, thing, node.name, value, slot)
            else:
                raise impossible(f"{thing} has no {node.name}", node.span)

    a.emit(step, node)


def _create(run: Run, frame: Frame, node: ir.Setup) -> None:
    kind = run.machine.program.kinds[node.name]
    run.session.consulted[kind.block] = None
    if len(run.world.types) > MOST_THINGS:
        raise StoppedError("budget", f"there would be more than {MOST_THINGS} things", node.span)
    if isinstance(node.items, ir.Var):
        frame.env[node.items.name] = tuple(run.world.add_unnamed(kind.id, kind.name))
        lay_out(run, frame.env[node.items.name][0])
        return
    assert isinstance(node.items, ir.Const)
    if node.items.value[0] in run.world.types:
        raise impossible(f"something is already called {node.items.value[0]}", node.span)
    run.world.add({node.items.value[0]: kind.id})
    lay_out(run, node.items.value[0])


def _put(run: Run, thing: str, where: Items, node: ir.Setup) -> None:
    world = run.world
    if not where:
        raise impossible("this speaks of something that is not there", node.span)
    if node.name == "owner":
        if thing in world.where and (owner_of(world, thing),) == where:
            return
        zones = [zone for named in run.machine.program.zones.values() for zone in named]
        zones = [zone for zone in zones if world.types[where[0]] in zone.holders and world.types[thing] in zone.holds]
        zones = [zone for zone in zones if zone.active] or zones
        if len(zones) != 1:
            raise impossible(f"it does not say which of {where[0]}'s zones {thing} is in", node.span)
        where = (Place(where[0], zones[0].name),)
    zone = zone_at(run, where[0]) if where else None
    if zone is None or world.types[thing] not in zone.holds:
        raise impossible(f"{thing} cannot be in {where[0] if where else 'that zone'}", node.span)
    if world.where.get(thing) != where[0] or node.name == "top":
        relocate(run, thing, where[0], "top" if node.name == "top" else "bottom")


def verify(run: Run, span: Span) -> None:
    """A situation may not break a cap."""
    program = run.machine.program
    for (thing, name), value in [*run.world.values.items()]:
        attribute = program.attributes.get(name)
        if attribute and attribute.sort in ("counter", "number") and (slot := slot_of(run, thing, name)):
            if value != int(value) and attribute.sort == "counter":
                raise impossible(f"{thing} cannot have a fraction of a {name}", span)
            if (allowed := clamp(run, thing, name, value, slot)) != value:
                raise impossible(f"{thing} has {counted(run, value, name)}, and the limit is {allowed}", span)
    for place in run.world.zones:
        if len(contents(run.world, place)) > capacity(run, place):
            raise impossible(f"{place} holds at most {capacity(run, place)}", span)
