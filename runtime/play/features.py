"""A position as numbers: what each side has, what lies between them, and how far off each ending is."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from math import log1p
from typing import NamedTuple

from ...compiler.core import nodes as c
from ...compiler.model import ir
from ...compiler.model.abilities import texts
from ...compiler.model.program import THE_GAME
from ...compiler.model.trees import find, walk
from .. import engine
from ..engine import Decision, Machine, State, StoppedError
from ..engine.decisions import RefusedError, UndecidedError
from ..engine.rules import Made
from ..engine.zones import in_play, zone_at
from .goals import goals_of
from .levers import levers_of
from .sides import side_of
from .traits import ANY, KIND, currencies_of, prices_of, rationed_kinds, traits_of

# A fact is its sort, what it is about, and the type of thing whose traits it spreads over, if any.
Fact = tuple[str, str, str]
Facts = dict[Fact, float]
GOAL, NEAREST, ZONE, HAS, PIECES, PHASE = "goal", "nearest", "zone", "has", "pieces", "phase"
IN_PLAY, HELD, SHARE, CROWDING, PACE = "in play", "held", "share", "crowding", "pace"
# Shares are of a deck of this size, so that they are about as large as counts.
_USUAL_DECK = 15


class Position(NamedTuple):
    """`own` has an entry for each seat if they are rivals. The `clock` bears on how much of the game is left."""

    own: dict[str, Facts]
    shared: Facts
    clock: list[float]


class Describer:
    def __init__(self, machine: Machine) -> None:
        program = self._program = machine.program
        self.goals = goals_of(machine)
        self.levers = {} if self.goals.has_rivals else levers_of(program, self.goals.aims, self.goals.sides)
        self._traits = traits_of(program, self.levers)
        nodes = [node for _, _, tree in texts(program) for node in walk(tree)]
        changed = {program.routines[each.routine].topic for each in nodes if isinstance(each, ir.Act)}
        changed |= {each.name for each in nodes if isinstance(each, ir.Modifier)}
        self._varying = [each for name, each in program.attributes.items() if name in changed and each.sort != "link"]
        actions = [each for each in program.routines.values() if each.sort == "action"]
        sources = {x.zone for each in actions for role in each.roles for x in find(ir.Place, role.pool)}
        printed = {each.name for each in self._varying if each.sort == "number"} - prices_of(program)
        acts = find(ir.Act, *(each.body for each in program.routines.values()))
        amounts = (x.args[at] for x in acts if (at := program.routines[x.routine].amount) is not None)
        strengths = {each.name for each in find(ir.Attribute, *amounts)}
        # How good it likely is to have more: of things to act with, and of the numbers of one's pieces.
        # A number that says how much the rules do counts again on every turn.
        self.assets = dict.fromkeys(sources, 1.0) | {f"held {x}": 4.0 if x in strengths else 0.7 for x in printed}
        self.currencies, self._strengths = [*currencies_of(program)], strengths & printed
        self.rationed = rationed_kinds(program)
        aims = enumerate(self.goals.aims)
        self.wins: list[Fact] = [(GOAL, str(at), "") for at, each in aims if each.is_shared and each.outcome > 0]
        self._readers: dict[str, tuple[list[str], c.Expr]] = Made(self._reader)
        self._unzoned = program.things - machine.zoned - self.goals.sides

    def features(self, fact: Fact) -> Iterator[tuple[str, str, float]]:
        """Each that a fact adds to: its name, its sort of trait, and by how much."""
        sort, about, kind = fact
        for trait, size in self._traits[kind].items() if kind else [("", 1.0)]:
            family = trait.partition(" ")[0]
            if sort != PIECES or family in (ANY, KIND):
                yield f"{sort}/{about}/{trait}", family, size

    def _reader(self, kind: str) -> tuple[list[str], c.Expr]:
        names = [each.name for each in self._varying if kind in each.slots]
        return names, c.Op("list", tuple(c.Read(name, (c.Var("it"),)) for name in names))

    def _amounts(self, state: State, thing: str) -> Iterator[tuple[str, float]]:
        names, reader = self._readers[state.types[thing]]
        try:
            amounts = engine.evaluate(state, reader, {"it": (thing,)}) if names else ()
        except (UndecidedError, StoppedError, RefusedError):
            amounts = tuple(state.values.get((thing, name), 0) for name in names)
        return ((name, float(amount)) for name, amount in zip(names, amounts, strict=True) if amount)

    def position(self, state: State, decision: Decision | None = None) -> Position:
        """`decision` is the one that the game waits for."""
        goals, types = self.goals, state.types
        seats = state.of_types(goals.sides)
        shared: Facts = defaultdict(float)
        own: dict[str, Facts] = {seat: defaultdict(float) for seat in seats} if goals.has_rivals else {}
        held = {seat: Counter[str]() for seat in seats}
        pieces: list[tuple[str, str | None]] = [(thing, None) for thing in state.of_types(self._unzoned)]
        for place, things in state.zones.items():
            side, zone = side_of(state, place[0], goals.sides), zone_at(state, place)
            if zone and (side or goals.has_shared):
                own.get(side or "", shared)[ZONE, place[1], ""] += len(things)
                pieces += [(each, side) for each in things if each not in state.squares] if zone.active else ()
                if side:
                    held[side].update(map(types.__getitem__, things))
        might = defaultdict[str | None, float](float)
        for thing, side in pieces:
            if (side or goals.has_shared) and thing not in held and (side or in_play(state, thing)):
                facts, whose = own.get(side or "", shared), "held" if side else "loose"
                facts[IN_PLAY, whose, types[thing]] += 1
                for name, amount in self._amounts(state, thing):
                    facts[PIECES, f"{whose} {name}", types[thing]] += amount
                    might[side] += max(0, amount) * (name in self._strengths)
        decider = decision and decision.chooser and side_of(state, decision.chooser[0], goals.sides)
        for seat in seats:
            facts = own.get(seat, shared)
            self._add_holdings(facts, held[seat])
            for name, amount in self._amounts(state, seat):
                facts[HAS, f"{name}, to move" if seat == decider else name, ""] += amount
        for name, amount in self._amounts(state, THE_GAME):
            shared[HAS, f"the game's {name}", ""] += amount
        if decision:
            own.get(decider or "", shared)[PHASE, f"{decision.span.line} {decision.style}", ""] = 1
        shared[PHASE, "", ""] = 1
        return Position(own, shared, self._add_goals(state, own, shared, might))

    def progress(self, state: State) -> tuple[Facts, list[float]]:
        """Of a position, only the distances to each shared win, and the clock."""
        shared: Facts = defaultdict(float)
        clock = self._add_goals(state, {}, shared, {})
        return {fact: shared[fact] for fact in self.wins}, clock

    def _add_holdings(self, facts: Facts, held: Counter[str]) -> None:
        share, crowds = _USUAL_DECK / max(_USUAL_DECK / 2, held.total()), defaultdict[str, float](float)
        for kind, count in held.items():
            facts[HELD, "", kind] += count
            facts[SHARE, "", kind] += count * share
            for parent in self._program.kinds[kind].parents:
                crowds[parent] += count * share
        # More of a kind is often worth less and less.
        for parent, size in crowds.items():
            facts[CROWDING, parent, ""] += size * size / _USUAL_DECK

    def _add_goals(
        self, state: State, own: dict[str, Facts], shared: Facts, might: Mapping[str | None, float]
    ) -> list[float]:
        """The nearer an ending is, the more a side's `might` counts: the strength of its pieces."""
        clock = [1.0]
        for at, (measure, readings) in enumerate(zip(self.goals.aims, self.goals.read(state), strict=True)):
            distances = [measure.distance(amount, target) for _, amount, target in readings]
            for (thing, _, _), distance in zip(readings, distances, strict=True):
                side = None if measure.is_shared else side_of(state, thing, self.goals.sides)
                if side in own:
                    own[side or ""][GOAL, str(at), ""] += distance
                    for each in own if measure.target and measure.outcome else ():
                        if might.get(each) and (each == side) == (measure.outcome > 0):
                            own[each][PACE, str(at), ""] += might[each] / (might[each] + distance)
                elif measure.is_shared:
                    shared[GOAL, str(at), ""] += distance / (1 if measure.outcome > 0 else len(distances))
            nearest = min(distances, default=0)
            if measure.is_shared and measure.over and measure.outcome <= 0:
                shared[NEAREST, str(at), ""] = nearest
            clock.append(log1p(nearest) if measure.target else 0)
        return clock


def describer_of(machine: Machine) -> Describer:
    return machine.once(Describer, lambda: Describer(machine))
