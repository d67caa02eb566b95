"""Keep the steps of a run as a reader should see them."""

from __future__ import annotations

from ..engine import State
from ..engine.records import TraceStep
from ..explore.stepping import Tracer


class Teller(Tracer):
    """An action and the event that carries it out may read the same, as a move does. They are then one step."""

    def is_echo(self, step: TraceStep) -> bool:
        return bool(self.steps) and self.steps[-1].text == step.text and self.steps[-1].span != step.span

    def told(self, state: State, step: TraceStep) -> None:
        if not self.is_echo(step):
            super().told(state, step)
