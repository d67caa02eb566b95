"""Suspects for `open-point`: text that can meet a point on which games differ, with a plot that would lead there.

A plot is made of the game's own texts, each set going as play would, so that it passes no guard that play has.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from itertools import islice, product
from typing import NamedTuple, TypeVar

from ..core import points
from ..core.points import POINTS, Point
from ..model import ir
from ..model.abilities import Ability
from ..model.builtins import LOSE, MOVE, TARGET, builtin
from ..model.program import GAME, TURN_ORDER, WON, Definition, Routine, Type
from ..model.trees import find, walk
from .causes import Causes, Unit, block_of
from .suspects import Suspect, across, in_turns
from .usage import ANYWHERE, HANDED, Things, Types

CODE = "open-point"
_MOST_SUSPECTS, _MOST_LOOKED_AT, _MOST_ENTRIES = 12, 200, 4
_N = TypeVar("_N", bound=ir.Node)
# A text to set going, or the name of a built-in event.
Step = Unit | str


class _Route(NamedTuple):
    """A text's way of moving things. With no zone to go `to`, they leave the game."""

    unit: Unit
    things: Things
    to: str | None
    is_homeward: bool


class _Plot(NamedTuple):
    """`units` must be there while the `steps` are taken. The rest are as in a suspect."""

    units: Sequence[Unit]
    steps: Sequence[Step]
    star: Type = frozenset()
    crowd: int = 0
    full: str = ""


def point_suspects(causes: Causes, libraries: Collection[str], about: str | None = None) -> dict[Point, list[Suspect]]:
    """For each open point that some text could meet. With `about`, only where that block has a part in it."""
    plotter, found = _Plotter(causes, libraries, about), {}
    for point in (each for each in POINTS.values() if each.name not in causes.program.settled):
        suspects = islice(plotter.suspects(point), _MOST_LOOKED_AT)
        own = (each for each in suspects if about is None or about in (block_of(unit).name for unit in each.units))
        found[point] = [*islice(own, _MOST_SUSPECTS)]
    return {point: suspects for point, suspects in found.items() if suspects}


class _Plotter:
    def __init__(self, causes: Causes, libraries: Collection[str], about: str | None) -> None:
        self.causes, self.program, self.about, self.types = causes, causes.program, about, Types(causes.program)
        self.nodes: dict[type, list[tuple[Unit, ir.Node]]] = {}
        # A game need not use every verb that a library offers.
        verbs = (each for each in causes.units if isinstance(each, Routine) and each.sort in ("event", "procedure"))
        offered = {each for each in verbs if block_of(each).span.file in libraries}
        self.unused = offered.difference(
            *(causes.within(each) for each in causes.units if offered and each not in offered)
        )
        units = (each for each in causes.units if each not in self.unused)
        for unit in sorted(units, key=lambda each: block_of(each).name != about):
            for node in causes.nodes(unit):
                self.nodes.setdefault(type(node), []).append((unit, node))

    def suspects(self, point: Point) -> Iterator[Suspect]:
        either = (((unit,), [unit]) for unit in self._having(ir.Either, lambda node: node.point == point.name))
        plots = _PLOTS[point](self) if point in _PLOTS else (_Plot(*each, crowd=1) for each in either)
        return in_turns(self._cast(point, plot) for plot in islice(plots, _MOST_LOOKED_AT))

    def _cast(self, point: Point, plot: _Plot) -> Iterator[Suspect]:
        options = [[step] if isinstance(step, str) else self._entries(step) for step in plot.steps]
        for at in range(max(map(len, options))):
            steps = tuple(each[at % len(each)] for each in options)
            texts = (each for each in (*plot.steps, *steps) if not isinstance(each, str))
            # The plot itself makes its lasting texts, when they are due.
            units = dict.fromkeys((*plot.units, *(each for each in texts if not getattr(each, "lasting", None))))
            yield Suspect(CODE, tuple(units), gist=point, plot=steps, star=plot.star, crowd=plot.crowd, full=plot.full)

    def _entries(self, unit: Unit) -> list[Unit]:
        """The texts from which play reaches it. A period comes last, since much else happens in one."""
        reached, found = {unit: None}, list[Unit]()
        for each in (pending := [unit]):
            is_inner = isinstance(each, Definition) or (
                isinstance(each, Routine) and each.sort in ("event", "procedure")
            )
            callers = self.causes.callers.get(each, []) if is_inner else []
            pending += [caller for caller in callers if caller not in reached and caller not in self.unused]
            reached |= dict.fromkeys(callers)
            found += [each] * (not callers)
        found.sort(key=lambda each: (block_of(each).name != self.about, block_of(each).sort == "period"))
        return found[:_MOST_ENTRIES] or [unit]

    def _each(self, sort: type[_N]) -> list[tuple[Unit, _N]]:
        return self.nodes.get(sort, [])  # type: ignore[return-value]

    def _having(self, sort: type[_N], test: Callable[[_N], object]) -> list[Unit]:
        return [*dict.fromkeys(unit for unit, node in self._each(sort) if test(node))]

    def _is_active(self, zone: str | None) -> bool:
        return zone is not None and any(each.active for each in self.program.zones.get(zone, ()))

    @cached_property
    def _routes(self) -> list[_Route]:
        """One for each sort of move, however many texts make it."""
        found: dict[object, _Route] = {}
        for unit, act in self._each(ir.Act):
            to = act.args[1] if act.routine == MOVE else None
            if isinstance(to, ir.Place) or to == ir.NOBODY:
                route = _Route(
                    unit, self._things(unit, act.args[0]), getattr(to, "zone", None), self._is_homeward(unit, to)
                )
                found.setdefault((*route[1:], type(unit), isinstance(unit, Routine) and unit), route)
        return [*found.values()]

    def _is_homeward(self, unit: Unit, to: ir.Expr) -> bool:
        """Whether it seems to move a thing to its owner, or among the zones of one holder."""
        nodes = [*self.causes.nodes(unit), *walk(*(role.pool for role in getattr(unit, "roles", ())))]
        origins = (node.places for node in nodes if isinstance(node, ir.Contents))
        is_own = any(getattr(each, "holders", None) == getattr(to, "holders", None) for each in origins)
        return is_own or any(isinstance(node, ir.Field) and node.name == "#owner" for node in nodes)

    def _things(self, unit: Unit, items: ir.Expr) -> Things:
        names = self.types.names = {}
        for role in unit.roles if isinstance(unit, Routine) else ():
            names[role.name] = Things(role.type, self.types.of(role.pool).zones) if role.pool else Things(role.type)
        bound = [node for node in self.causes.nodes(unit) if isinstance(node, ir.Let | ir.Bind | ir.ForEach)]
        for node in reversed(bound):
            names[node.var] = self.types.of(node.items if isinstance(node, ir.ForEach) else node.value)
        return self.types.of(items)

    def _round_trips(self) -> Iterator[tuple[list[Unit], Type]]:
        """The shortest run of texts by which a thing that leaves play in each way comes back, and what can do so."""
        for out in self._routes:
            zones = out.things.zones
            if self._is_active(out.to) or not (
                not zones or zones & {HANDED, ANYWHERE} or any(map(self._is_active, zones))
            ):
                continue
            seen = {out.to}
            for zone, units, types in (pending := [(out.to, [out.unit], out.things.types)]):
                for route in self._routes:
                    is_next = route.unit is out.unit or route.things.zones & {zone, HANDED, ANYWHERE}
                    # Only text that kept hold of a thing can fetch it from outside the game.
                    is_lost = zone is None and route.unit is not out.unit and not isinstance(route.unit, Ability)
                    if is_lost or not is_next or not route.to or route.to in seen:
                        continue
                    kept = self.types.both(self.types.both(types, route.things.types), self.types.held(route.to))
                    way = [*dict.fromkeys((*units, route.unit))]
                    if kept and self._is_active(route.to):
                        yield way, kept
                    elif kept and zone in route.things.zones:
                        seen.add(route.to)
                        pending.append((route.to, way, kept))

    def returning(self) -> Iterator[_Plot]:
        def plots(way: list[Unit], types: Type) -> Iterator[_Plot]:
            used = [
                unit
                for unit in self._having(ir.Limit, lambda limit: limit.op == "uses")
                if isinstance(unit, Ability) and unit.kind and not unit.kind.type.isdisjoint(types)
            ]
            waiting = [each for each in self.causes.abilities if each.lasting and isinstance(each.text, ir.Trigger)]
            changers = in_turns(
                iter(units) for name, units in self._changers.items() if self.program.attributes[name].holders & types
            )
            return in_turns(
                (
                    (_Plot((), [unit, *way], types) for unit in changers),
                    (_Plot((unit,), [unit, *way, unit], unit.kind.type) for unit in used if unit.kind),
                    (_Plot((), [maker, *way, each], types) for each in waiting for maker in self._maker(each)),
                )
            )

        return in_turns(plots(*trip) for trip in sorted(self._round_trips(), key=lambda trip: len(trip[0])))

    @cached_property
    def _changers(self) -> dict[str, dict[Unit, None]]:
        """The texts that change each attribute for good."""
        found: dict[str, dict[Unit, None]] = {}
        for unit, act in self._each(ir.Act):
            routine = self.program.routines[act.routine]
            if routine.topic in self.program.attributes and not act.duration and routine.op != "stop":
                found.setdefault(routine.topic, {})[unit] = None
        return found

    def _maker(self, ability: Ability) -> list[Unit]:
        maker = self.causes.makers.get(id(ability.lasting))
        return [maker] if maker else []

    def replaced(self) -> Iterator[_Plot]:
        deeds = [(unit, node.effect) for unit, node in self._each(ir.Attempt) if node.then or node.otherwise]
        for unit, effect in (*deeds, *((unit, node.effect) for unit, node in self._each(ir.Payment))):
            routines = [self.program.routines[name] for name in self.causes.direct_events(find(ir.Act, effect))]
            names = {each.name for each in routines}.union(
                *(self.causes.events(each) for each in routines if each.block)
            )
            for each in (each for name in sorted(names) for each in self._thwarting.get(name, ())):
                yield _Plot((each,), [unit])

    @cached_property
    def _thwarting(self) -> dict[str, list[Unit]]:
        units = [*self._having(ir.Adjust, lambda node: node.cancel or node.amount), *self._having(ir.Redirect, bool)]
        found: dict[str, list[Unit]] = {}
        for unit in units:
            for _, routine in unit.topics() if isinstance(unit, Ability) else ():
                found.setdefault(routine, []).append(unit)
        return found

    def empty_deed(self) -> Iterator[_Plot]:
        for event in self.program.routines.values():
            if event.sort == "event" and event.amount is not None and MOVE in self.causes.events(event):
                hearing = (
                    each for sort in ("trigger", "after") for each in self.causes.index.get((sort, event.name), ())
                )
                past = (each for each in self._each(ir.History) if event.name in each[1].pattern.routines)
                yield from in_turns(
                    (
                        (_Plot((each,), [event]) for each in hearing),
                        (_Plot((), [*self._edge("start", node.period), event, unit]) for unit, node in past),
                    )
                )

    def targeting(self) -> Iterator[_Plot]:
        def plots(ban: Ability) -> Iterator[_Plot]:
            named = [each.types for each in find(ir.All, ban.text)] + ([ban.kind.type] if ban.kind else [])
            for unit, pick in self._each(ir.Pick):
                if pick.how == "choice" and not pick.targeted and block_of(unit).sort != "period":
                    types = self._things(unit, pick.items).types
                    if not named or any(self.types.both(types, each) for each in named):
                        yield _Plot((ban,), [unit], crowd=1)

        return in_turns(map(plots, self.causes.index.get(("permission", TARGET), ())))

    def _edge(self, edge: str, period: str | None) -> list[str]:
        return [builtin(edge, period)] if period and period != "game" else []

    def _made_by(self, unit: Unit, duration: ir.Duration) -> list[Ability]:
        lastings = [
            node for node in self.causes.nodes(unit) if isinstance(node, ir.Lasting) and node.duration is duration
        ]
        return [each for each in self.causes.abilities if any(each.lasting is one for one in lastings)]

    def whose_turn(self) -> Iterator[_Plot]:
        def is_taken(period: str | None) -> bool:
            return bool(period and self.program.periods[period] - GAME)

        for unit, ends in self._each(ir.Duration):
            if is_taken(ends.period) and ends.starts != ir.ZERO and not ends.subject:
                start = self._edge("start", ends.period)
                yield _Plot((), [*start, unit, *start, *self._made_by(unit, ends)[:1]], crowd=1)
        for unit, past in self._each(ir.History):
            if past.previous and is_taken(past.period):
                start = self._edge("start", past.period)
                yield _Plot((), [*start, min(past.pattern.routines), *start, unit], crowd=1)

    def _lies_outside(self, outer: str, inner: str) -> bool:
        """Whether a period's edges come between those of another. In a part of a game, one with a subject is inside."""

        def takes(one: str, other: str) -> bool:
            return one in self.program.routines and builtin("start", other) in self.causes.events(
                self.program.routines[one]
            )

        periods = self.program.periods
        is_guessed = not takes(inner, outer) and periods[inner] - GAME and not periods[outer] - GAME
        return "game" != outer != inner and bool(takes(outer, inner) or is_guessed)

    def between(self) -> Iterator[_Plot]:
        timed: dict[str, dict[Unit, None]] = {}
        spans = [(unit, x) for unit, x in self._each(ir.Duration) if x.edge == "end" and x.starts == ir.ZERO]
        for unit, node in (*self._each(ir.Limit), *self._each(ir.History), *spans):
            timed.setdefault(getattr(node, "period", None) or "game", {})[unit] = None
        for inner, outer in product(timed, self.program.periods):
            if inner == "game" or not self._lies_outside(outer, inner):
                continue
            start, end = builtin("start", inner), builtin("end", inner)
            heard = (self.causes.index.get(("trigger", builtin(edge, outer)), ()) for edge in ("end", "start"))
            for text in (each for texts in heard for each in texts):
                for unit in (*self.causes.within(text), *(each for each, _ in self.causes.set_off(text))):
                    if unit in timed[inner]:
                        past = [min(x.pattern.routines) for x in self.causes.nodes(unit) if isinstance(x, ir.History)]
                        before: Sequence[Step] = past[:1] if past or unit is text else (unit,)
                        yield _Plot((text, unit), [start, *before, end, text, start])
            if (body := self.program.routines.get(outer)) and body.block:
                for unit in (*self.causes.within(body), *(each for each, _ in self.causes.set_off(body))):
                    if unit in timed[inner]:
                        yield _Plot((unit,), [body, start])

    def extra_turn(self) -> Iterator[_Plot]:
        for unit, act in self._each(ir.Act):
            routine = self.program.routines[act.routine]
            if routine.sort == "period" and routine.roles and block_of(unit).sort != "period":
                yield _Plot((), [*self._edge("start", routine.name), unit, *self._edge("end", routine.name)])

    def reordering(self) -> Iterator[_Plot]:
        changers = self._having(ir.Act, lambda act: act.routine == builtin("link", TURN_ORDER))
        for changer, rota in across(changers, self._having(ir.ForEach, lambda loop: loop.in_turn)):
            if changer is rota or changer in self.causes.within(rota) or block_of(rota).sort == "period":
                yield _Plot((changer,), [rota], crowd=2)

    @cached_property
    def _losers(self) -> list[Unit]:
        return self._having(ir.Act, lambda act: act.routine == LOSE and not isinstance(act.args[0], ir.Const))

    def elimination(self) -> Iterator[_Plot]:
        return (_Plot((), [unit], crowd=2) for unit in self._losers)

    def last_left(self) -> Iterator[_Plot]:
        for reader, loser in across(self._having(ir.Attribute, lambda node: node.name == WON), self._losers):
            yield _Plot((reader,), [loser], crowd=1)

    def full_zone(self) -> Iterator[_Plot]:
        for route in self._routes:
            if route.to and any(zone.capacity for zone in self.program.zones[route.to]):
                yield _Plot((), [route.unit], full=route.to)

    def setting(self) -> Iterator[_Plot]:
        bonuses: dict[str, list[Unit]] = {}
        for each in self.causes.abilities:
            if isinstance(each.text, ir.Modifier) and each.lasting:
                bonuses.setdefault(each.text.name, []).extend(self._maker(each))
        for name, makers in bonuses.items():
            setters = [unit for unit, act in self._each(ir.Act) if act.routine == builtin("set", name)]
            yield from (_Plot((), pair) for pair in across(makers, setters))

    def giving(self) -> Iterator[_Plot]:
        readers = self._having(ir.Field, lambda field: field.name == "#owner")
        givers = [route for route in self._routes if route.to and not (route.is_homeward or self._is_active(route.to))]
        for giver, reader in across(givers, readers):
            yield _Plot((), [giver.unit, reader], giver.things.types, crowd=1)


# The other points are written into the text itself, as an `Either`.
_PLOTS: dict[Point, Callable[[_Plotter], Iterator[_Plot]]] = {
    points.RETURNING: _Plotter.returning,
    points.REPLACED: _Plotter.replaced,
    points.EMPTY_DEED: _Plotter.empty_deed,
    points.TARGETING: _Plotter.targeting,
    points.WHOSE_TURN: _Plotter.whose_turn,
    points.BETWEEN: _Plotter.between,
    points.EXTRA_TURN: _Plotter.extra_turn,
    points.REORDERING: _Plotter.reordering,
    points.ELIMINATION: _Plotter.elimination,
    points.LAST_LEFT: _Plotter.last_left,
    points.FULL_ZONE: _Plotter.full_zone,
    points.SETTING: _Plotter.setting,
    points.GIVING: _Plotter.giving,
}
