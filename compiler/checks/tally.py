"""The most times that something can happen in one period, from a graph of what each text can bring about."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable
from functools import cached_property, partial
from math import inf

from ..model.builtins import builtin
from ..model.program import Program, Routine

# Any one action; and all the text of which it is not known how often it runs.
AN_ACTION, UNCOUNTED = "an action", "uncounted"
# With a routine: the sum of its amounts, and the part of that which can go to one thing.
IN_ALL, TO_ONE = "in all", "to one"
Steps = list[tuple[Hashable, float]]
_MOST_VERTICES = 600


def is_counted(routine: Routine) -> bool:
    """Whether only text brings it about, and never the engine."""
    return routine.sort != "builtin" or routine.op in ("gain", "lose", "become", "start", "end")


class Tally:
    """A vertex leads to each of its `steps` at most so many times; or if it is among the `forks`, to one of them."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.steps: dict[Hashable, Steps] = {}
        self.forks: set[Hashable] = set()

    @property
    def is_small(self) -> bool:
        return len(self.steps) <= _MOST_VERTICES

    def add(self, vertex: Hashable, step: Hashable, times: float = 1, is_fork: bool = False) -> None:
        self.steps.setdefault(vertex, []).append((step, times))
        self.forks.update([vertex] * is_fork)

    @cached_property
    def _before(self) -> dict[Hashable, list[Hashable]]:
        found: dict[Hashable, list[Hashable]] = {}
        for vertex, steps in self.steps.items():
            for step, _ in steps:
                found.setdefault(step, []).append(vertex)
        return found

    def most(
        self,
        sought: Collection[Hashable],
        start: Hashable,
        is_cut: Callable[[Hashable, Hashable], bool] = lambda vertex, step: False,
    ) -> float:
        """How often what is sought can come of one run of `start`. A cycle that leads to it has no limit."""
        leading, pending = set(sought), [*sought]
        for step in pending:
            new = {each for each in self._before.get(step, ()) if not is_cut(each, step)} - leading
            leading |= new
            pending += new
        known: dict[Hashable, float] = {}

        def value(vertex: Hashable) -> float:
            if vertex not in known:
                known[vertex] = inf
                amounts = [0.0]
                for step, times in self.steps.get(vertex, ()):
                    if times > 0 and step in leading and not is_cut(vertex, step) and (each := value(step)):
                        amounts.append(times * each)
                known[vertex] = (vertex in sought) + (max(amounts) if vertex in self.forks else sum(amounts))
            return known[vertex]

        return value(start) + value(UNCOUNTED)

    def in_one(self, sought: Collection[Hashable], period: str, edge: Routine | None = None) -> float:
        """With all that can happen while no such period is running. With an `edge`, only what comes of its start."""
        routine, game = (self.program.routines.get(name) for name in (period, "game"))
        if routine is None or routine.sort != "period":
            return inf
        outside = 0 if routine is game else self.most(sought, game, lambda _, step: step is routine)
        # One that starts within another of its kind has some of that behind it.
        is_early = edge and edge.topic == period and self.most([routine], routine) == 1
        return self.most(sought, edge if is_early else routine) + outside

    def at_once(self, sought: Collection[Hashable]) -> float:
        """From one time that the game is at rest to the next: in an action, or in the periods' own steps."""
        periods = [each for each in self.program.routines.values() if each.sort == "period"]
        found = self.most(sought, AN_ACTION)
        for period in periods:
            bodies = {body for body, _ in self.steps.get(("run", period), ())}
            found += self.most(sought, period, partial(_is_among, bodies, {AN_ACTION, *periods}))
        return found

    def starts_at_rest(self) -> list[Routine]:
        """The starts of those periods that only other periods take."""
        periods = [each for each in self.program.routines.values() if each.sort == "period"]
        bodies = {body for each in periods for body, _ in self.steps.get(("run", each), ())}
        taken = (each for each in periods if each in self._before and bodies.issuperset(self._before[each]))
        return [self.program.routines[builtin("start", each.name)] for each in taken]


def _is_among(vertices: Collection[Hashable], steps: Collection[Hashable], vertex: Hashable, step: Hashable) -> bool:
    return vertex in vertices and step in steps
