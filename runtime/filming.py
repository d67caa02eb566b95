"""Play an outcome back, and see the table after each step of its trace."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable
from dataclasses import replace
from fractions import Fraction

from ..compiler.program import Ruling
from .explore import Vertex
from .machine import Machine
from .results import Outcome
from .run import Code, Context, Frame, Run
from .scenes import Scene, scene_of
from .verdicts import Trial


class FilmedTrial(Trial):
    """A trial that remembers which end each of its outcomes came from."""

    def __init__(self, ruling: Ruling, machine: Machine) -> None:
        super().__init__(ruling, machine)
        self._ends: dict[Outcome, Vertex] = {}

    def outcome(self, end: Vertex, holds: bool | None, probability: Fraction | None = None) -> Outcome:
        found = super().outcome(end, holds, probability)
        self._ends[found] = end
        return found

    def replay(self, outcome: Outcome) -> Run:
        return _still(self.graph.replay(self._ends[outcome]))

    def film(self, outcome: Outcome) -> list[Scene]:
        """The scene before the first step, and one after each."""
        # A long trace has one step of no rule in the place of its middle.
        head = next((at for at, step in enumerate(outcome.trace) if not step.rule), len(outcome.trace))
        first: list[Run] = []
        last: deque[Run] = deque(maxlen=len(outcome.trace) - head)

        def look(run: Run) -> None:
            (first if len(first) < head else last).append(_still(run))

        self.graph.start.onlooker = look
        try:
            end = self.replay(outcome)
        finally:
            self.graph.start.onlooker = None
        stills = [*first, *last]
        opening = _still(stills[0] if stills else end)
        opening.world = opening.before or opening.world
        scenes: dict[Hashable, Scene] = {}
        film = []
        # The last step shows the end, since some changes, such as a period's closing, have no step.
        for still in [opening, *stills[:-1], *[end] * bool(stills)]:
            if (key := still.world.key()) not in scenes:
                scenes[key] = scene_of(still)
            film.append(scenes[key])
        return film


def _still(run: Run) -> Run:
    """A copy that can be read without bearing on the trial."""
    twin = run.copy()
    twin.session = replace(run.session, fired={}, consulted={}, steps_left=10**6)
    twin.stack, twin.answers, twin.used = [Frame(Code(), {}, Context())], (), 0
    return twin
