"""Count the ways in which cards take part in a game, and for whom."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import filterfalse
from typing import NamedTuple

from ...compiler.model import ir
from ...compiler.model.abilities import texts
from ...compiler.model.builtins import CREATE
from ...compiler.model.program import Program, Routine, Type
from ...compiler.model.trees import find, walk
from ...dsl.diagnostics import Span
from ..engine import Machine, State
from ..engine.decisions import Items
from ..engine.records import Event
from ..engine.rules import Made
from ..engine.zones import is_live, zone_at
from .sides import side_of

NO_SLOT = -1


class Way(NamedTuple):
    """A card fills this slot of the routine with this name. With NO_SLOT, the name is the words for what it did."""

    name: str
    slot: int = NO_SLOT


def _subjects(program: Program) -> Iterator[tuple[Span, bool]]:
    """Each clause about things that its routine or card has named already (False), or that it singles out (True)."""
    for _, _, tree in texts(program):
        names = {each.var: each.value for each in walk(tree) if isinstance(each, ir.Let | ir.Bind)}
        names |= {each.var: each.items for each in find(ir.ForEach, tree)}
        for act in (each for each in find(ir.Act, tree) if each.args):
            subject, left = act.args[0], dict(names)
            while isinstance(subject, ir.Var) and subject.name in left:
                subject = left.pop(subject.name)
            if isinstance(subject, ir.Var) and not subject.name.startswith("%"):
                yield act.span, False
            elif isinstance(subject, ir.Pick) and subject.how not in ("top", "bottom"):
                yield act.span, True


def _ways(cards: set[str], routine: Routine) -> list[Way]:
    roles = () if routine.sort in ("builtin", "period") else routine.roles
    return [Way(routine.name, at) for at, role in enumerate(roles) if role.type & cards]


class Uses:
    """`counts` are by a card's type, the seat that it was for, and the way. Dealing and tidying up are no use.

    Where it `notes_arrivals`, `met` has each type of card with each seat that it has come to.
    """

    def __init__(self, machine: Machine, seats: Type, notes_arrivals: bool) -> None:
        program = machine.program
        self._seats, self._notes_arrivals = seats, notes_arrivals
        self._cards = cards = machine.once(Way, lambda: {kind.id for kind in program.kinds.values() if kind.is_card})
        self._singled = machine.once(_subjects, lambda: dict(_subjects(program)))
        self._ways: dict[Routine, list[Way]] = machine.once(Uses, lambda: Made(partial(_ways, cards)))
        self.counts: dict[tuple[str, str | None, Way], int] = {}
        self.met: set[tuple[str, str | None]] = set()

    def add(self, state: State, things: Items, doers: Items, way: Way) -> None:
        """A card is used for the seat that holds it, and one that no seat holds for whoever is acting."""
        types, counts, seats = state.types, self.counts, self._seats
        for thing in things:
            if types.get(thing) in self._cards:
                side = side_of(state, thing, seats)
                for doer in () if side else doers:
                    side = side or side_of(state, doer, seats)
                key = types[thing], side, way
                counts[key] = counts.get(key, 0) + 1

    def note(self, state: State, event: Event) -> None:
        routine = event.routine
        if routine.op == "move":
            to = event.args[1]
            if not to or to[0][1] in state.rules.active or self._singled.get(event.span) or self._notes_arrivals:
                self._moved(state, event)
        elif routine.op == "reveal":
            self.add(state, event.args[0], event.owner, Way("revealed"))
        else:
            for way in self._ways[routine]:
                self.add(state, event.args[way.slot], (*event.subject, *event.you, *event.owner), way)

    def _moved(self, state: State, move: Event) -> None:
        things, to = move.args[:2]
        zone, is_new = zone_at(state, to[0]) if to else None, CREATE in move.tags
        if self._notes_arrivals and zone and not (is_new and zone.ordered and not zone.active):
            seat = side_of(state, to[0].holder, self._seats)
            self.met.update((state.types[thing], seat) for thing in things)
        is_singled = self._singled.get(move.span)
        if is_singled is False or (zone and not zone.active and (is_new or not is_singled)):
            return
        if zone.active if zone else is_new:
            things, words = things if is_new else tuple(filterfalse(partial(is_live, state), things)), "put into play"
        else:
            words = f"put into the {to[0].zone}" if zone else "removed from the game"
        block = state.rules.block_at(move.span)
        if block and block.sort not in ("card", "period") and not (zone or is_new):
            words += f" by '{block.title}'"
        self.add(state, things, (to[0].holder, *move.owner) if to else move.owner, Way(words))
