"""What lowering needs to know of a whole game before it has lowered any of it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property
from typing import Any

from ..model import ir
from ..model.abilities import held_status, texts
from ..model.builtins import MOVE, RESOLVE, TARGETS, awaited, caused_by
from ..model.program import GAME, SQUARE, TURN_ORDER, Block, Kind, Program, Routine, Type, Zone
from ..model.trees import children, find, names_needed, names_set, walk
from ..model.typesets import any_of
from .credit import credited
from .kinds import ChangingKinds


def targets_of(effect: ir.Node, known: set[str] | None = None) -> list[ir.Let]:
    """The targets that can be picked beforehand: those that wait on no option, and on nothing that the text does."""
    known = {"this", "you"} if known is None else known
    if isinstance(effect, ir.Let) and isinstance(effect.value, ir.Pick) and effect.value.targeted:
        is_ready = names_needed(effect.value) - {effect.var} <= known
        known |= {effect.var} if is_ready else set()
        return [effect] * is_ready
    is_plain = isinstance(effect, ir.Sequence | ir.If | ir.Attempt | ir.Part)
    inner = (each for each in children(effect) if is_plain and isinstance(each, ir.Effect))
    return [let for each in inner for let in targets_of(each, known)]


class Survey:
    """`extra` is a ruling's own text. `nodes` has every node of the game by its class."""

    def __init__(self, program: Program, extra: Iterable[tuple[Block, ir.Node]]) -> None:
        self.program, self.block_at = program, cache(program.block_at)
        self.written: list[tuple[Block, Kind | None, ir.Node]] = [*texts(program), *((b, None, n) for b, n in extra)]
        self.nodes: defaultdict[type, list[Any]] = defaultdict(list)
        # The lasting effect behind each "becomes ... until", and the periods that something other than a period takes.
        self.held: dict[int, ir.Lasting] = {}
        self.given_periods: set[str] = set()
        # For each phase, the periods whose bodies take it.
        self.takers: defaultdict[str, set[str]] = defaultdict(set)
        for block, _, tree in list(self.written):
            for node in walk(tree):
                self.nodes[type(node)].append(node)
                if isinstance(node, ir.Act):
                    self._note(node, block)
        slots = [slot for attribute in program.attributes.values() for slot in attribute.slots.values()]
        limits = {id(each): each for slot in slots for each in (slot.base, slot.low, slot.high) if each}
        policies = (line for lines in program.policies.values() for line in lines)
        credits = [*credited(self.nodes)]
        self.credited = {id(watch): effect for watch, effect, _ in credits}
        lookbacks = (each for _, _, each in credits)
        for node in walk(*limits.values(), *(zone.capacity for zone in self.zones), *policies, *lookbacks):
            self.nodes[type(node)].append(node)
        self.kinds = ChangingKinds(program, self.nodes[ir.Modifier])
        self._destinations: dict[Routine, frozenset[bool]] = {}

    def _note(self, act: ir.Act, block: Block) -> None:
        routine = self.program.routines[act.routine]
        if act.duration:
            self.held[id(act)] = held_status(routine.topic, act.duration, act.span)
            self.written.append((block, None, self.held[id(act)]))
        if after := awaited(act.tags):
            self.given_periods.add(after)
        elif routine.sort == "period" and routine.roles and block.sort != "period":
            self.given_periods.add(routine.name)
        elif routine.name in self.program.families and block.sort == "period":
            self.takers[routine.name].add(block.name)

    @cached_property
    def zones(self) -> list[Zone]:
        return [zone for zones in self.program.zones.values() for zone in zones]

    @cached_property
    def leaving(self) -> Type:
        """The types of thing that text could take out of play."""
        slots = {
            id(act): role.type
            for routine in self.program.routines.values()
            for act in find(ir.Act, routine.body)
            for role in routine.roles
            if act.routine == MOVE and act.args[0] == ir.Var(role.name) and role.name not in names_set(routine.body)
        }
        removed = (act for act in self.nodes[ir.Act] if act.routine == MOVE and act.args[1] == ir.NOBODY)
        shelved = (zone.holds for zone in self.zones if not zone.active)
        return any_of((*shelved, *(slots.get(id(act), self.program.things) for act in removed)))

    @cached_property
    def _heard(self) -> frozenset[str]:
        waiting = (*self.nodes[ir.Trigger], *self.nodes[ir.Replacement], *self.nodes[ir.History])
        banned = (each for each in self.nodes[ir.Permission] if RESOLVE in each.pattern.routines)
        return frozenset(name for each in (*waiting, *banned) for name in each.pattern.routines)

    def hears(self, routine: str) -> bool:
        """Whether any text speaks of one of the events that are raised only if some does."""
        return routine in self._heard

    @cached_property
    def aims(self) -> bool:
        """Whether a card's targets are all picked before any of its text runs."""
        return bool(self.nodes[ir.Aim]) or any(each.name == TARGETS for each in self.nodes[ir.Noted])

    @cached_property
    def licensed(self) -> frozenset[str]:
        """The actions that some text allows with things that are not where their slots look."""
        return frozenset(name for x in self.nodes[ir.Permission] if x.lifts == "slots" for name in x.pattern.routines)

    @cached_property
    def aimed(self) -> set[int]:
        parts = self.nodes[ir.Part] if self.aims else ()
        return {id(let) for part in parts for let in targets_of(part.effect)}

    @cached_property
    def tags(self) -> frozenset[str]:
        """The causes that some text asks after."""
        words = (each.value[0] for each in self.nodes[ir.Const] if type(each.value) is tuple and each.value)
        return frozenset(each for each in words if isinstance(each, str) and each.startswith(caused_by("")))

    def seated(self) -> Type:
        things, zoned = self.program.things, any_of(zone.holds for zone in self.zones)
        by_seat = {id(each) for each in self.nodes[ir.Field] if each.name in ("#next", "#previous", "#position")}
        readers = [each.items for each in self.nodes[ir.ForEach] if each.in_turn]
        for each in self.nodes[ir.Filter] if by_seat else ():
            readers += [each] * any(id(field) in by_seat for field in find(ir.Field, each.test))
        is_read = readers or by_seat or any(each.how == "seat" for each in self.program.orders.tiebreaks)
        listed = any_of(each.types for reader in readers for each in find(ir.All, reader)[:1])
        return (self.program.seat_types() - zoned) | listed | (things - zoned if is_read else frozenset())

    @cached_property
    def changes_turn_order(self) -> bool:
        return any(self.program.routines[act.routine].topic == TURN_ORDER for act in self.nodes[ir.Act])

    def is_everyone_seated(self, items: ir.Expr) -> bool:
        """Whether these are picked from all who take turns, and so are in no order of their own."""
        while isinstance(items, ir.Filter | ir.Extreme):
            items = items.items
        turns = self.program.attributes.get(TURN_ORDER)
        return bool(turns and isinstance(items, ir.All) and items.types <= turns.target)

    def is_mixed(self, pattern: ir.Pattern) -> bool:
        """A family's counters that come or go together are one gain or loss."""
        routines = [self.program.routines[name] for name in pattern.routines]
        if len(routines) < 2 or {each.op for each in routines} not in ({"gain"}, {"lose"}):
            return False
        return any(
            {each.topic for each in routines} <= {*family.members} for family in self.program.attributes.values()
        )

    def may_be_unheld(self, things: Type) -> bool:
        """Whether a zone that is nobody's has them at work, or they may stand on a board outside every zone."""
        zones, square = [zone for zone in self.zones if zone.holds & things], self.program.attributes.get(SQUARE)
        is_piece = square is not None and bool(square.holders & things)
        return bool(zones) and (is_piece or any(zone.active and zone.holders & GAME for zone in zones))

    def is_active(self, zone: str) -> bool:
        return any(each.active for each in self.program.zones[zone])

    def destinations(self, act: ir.Act) -> frozenset[bool]:
        """Whether it may put things into play (True) or out of it (False), through the game's own verbs."""
        routine = self.program.routines[act.routine]
        if act.routine == MOVE:
            to = act.args[1]
            known = {self.is_active(to.zone)} if isinstance(to, ir.Place) else {False, to != ir.NOBODY}
            return frozenset(known)
        if routine not in self._destinations:
            self._destinations[routine] = frozenset()
            inner = () if routine.sort == "period" else find(ir.Act, routine.body)
            self._destinations[routine] = frozenset[bool]().union(*map(self.destinations, inner))
        return self._destinations[routine]

    def gives_a_move(self, effect: ir.Effect, seen: tuple[Routine, ...] = ()) -> bool:
        verbs = [self.program.routines[act.routine] for act in find(ir.Act, effect)]
        if find(ir.TakeAction, effect) or any(each.sort in ("action", "period") for each in verbs):
            return True
        return any(self.gives_a_move(each.body, (*seen, each)) for each in verbs if each not in seen)

    def is_from_play(self, items: ir.Expr | None) -> bool | None:
        """Whether these things are all looked for in play, or all out of it. None if it does not say."""
        while isinstance(items, ir.Filter | ir.Extreme | ir.Pick):
            items = items.items
        match items:
            case ir.All(_, False):
                return True
            case ir.Contents(ir.Place(_, zone)):
                return self.is_active(zone)
        return None

    def type_of(self, items: ir.Expr) -> Type:
        """The types of thing that it may give; none if it gives no things."""
        program = self.program
        match items:
            case ir.Filter(inner) | ir.Extreme(inner) | ir.Pick(inner) | ir.Share(inner):
                return self.type_of(inner)
            case ir.All(types) | ir.View(_, _, types):
                return types
            case ir.Contents(ir.Place(_, name)):
                return any_of(zone.holds for zone in program.zones[name])
            case ir.Combine(_, left, right):
                return self.type_of(left) | self.type_of(right)
            case ir.Call(name):
                return program.definitions[name].type
            case ir.Attribute(_, name) if name in program.attributes:
                return program.attributes[name].target
            case ir.Contents() | ir.Field(_, "#next" | "#previous" | "#neighbours" | "#occupants" | "#targets"):
                return program.things
        return frozenset()
