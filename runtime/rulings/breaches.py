"""Find the rulings whose situations break an invariant."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile

from ...compiler.model.program import Ruling
from ...dsl.diagnostics import Diagnostic
from ..engine import Machine
from ..explore.graph import Graph
from .invariants import invariants
from .staging import stage

_STATES = 50


def situation_errors(rulings: Iterable[Ruling], machine: Machine) -> Iterator[Diagnostic]:
    for ruling in (each for each in rulings if not each.errors):
        if givens := tuple(takewhile(lambda step: step.sort == "given", ruling.steps)):
            ends = Graph(stage(replace(ruling, steps=givens), machine), states=_STATES).ends
            stops = [end.stopped.reason for end in ends if end.stopped and end.stopped.status == "situation"]
            for each in invariants(machine.program):
                if any(f"'{each.name}'" in reason for reason in stops):
                    message, names = f"This situation breaks the {each.name}.", (ruling.block.name, each.block.name)
                    hint = "Change the situation to one that play can reach, or the invariant to allow it."
                    yield Diagnostic("broken-invariant", message, givens[-1].span, hint, names, (each.block.span,))
