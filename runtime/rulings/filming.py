"""Play an outcome back, and see the table after each step of its trace."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable
from fractions import Fraction

from ...compiler.model.program import Ruling
from .. import engine
from ..engine import Machine, State
from ..engine.records import TraceStep
from ..explore.graph import Vertex
from ..explore.stepping import Tracer
from .results import Outcome
from .scenes import Scene, scene_of
from .telling import Teller
from .verdicts import Trial


class _Camera(Teller):
    """Keeps the table at so many of the first steps, and of the last."""

    def __init__(self, head: int, tail: int) -> None:
        super().__init__()
        self._head, self.first, self.last = head, list[State](), deque[State](maxlen=tail)

    def told(self, state: State, step: TraceStep) -> None:
        if self.is_echo(step):
            (self.last or self.first).pop()
        super().told(state, step)
        (self.first if len(self.first) < self._head else self.last).append(engine.view(state))


class FilmedTrial(Trial):
    """A trial that remembers which end each of its outcomes came from."""

    def __init__(self, ruling: Ruling, machine: Machine) -> None:
        super().__init__(ruling, machine)
        self._ends: dict[Outcome, Vertex] = {}

    def outcome(self, end: Vertex, holds: bool | None, probability: Fraction | None = None) -> Outcome:
        found = super().outcome(end, holds, probability)
        self._ends[found] = end
        return found

    def before_and_after(self, outcome: Outcome) -> tuple[State, State]:
        after = engine.view(self.graph.replay(self._ends[outcome], tracer := Tracer()))
        return tracer.before or after, after

    def film(self, outcome: Outcome) -> list[Scene]:
        """The scene before the first step, and one after each."""
        # A long trace has one step of no rule in the place of its middle.
        head = next((at for at, step in enumerate(outcome.trace) if not step.rule), len(outcome.trace))
        camera = _Camera(head, len(outcome.trace) - head)
        end = engine.view(self.graph.replay(self._ends[outcome], camera))
        stills = [*camera.first, *camera.last]
        scenes: dict[Hashable, Scene] = {}
        film = []
        # The last step shows the end, since some changes, such as a period's closing, have no step.
        for still in [camera.before or next(iter(stills), end), *stills[:-1], *[end] * bool(stills)]:
            if (key := still.key()) not in scenes:
                scenes[key] = scene_of(still)
            film.append(scenes[key])
        return film
