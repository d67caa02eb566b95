"""Make ready to run a ruling."""

from __future__ import annotations

from ...compiler.model import ir
from ...compiler.model.program import Ruling, Step
from ...compiler.model.trees import walk
from .. import engine
from ..engine import Machine, Session, State
from .invariants import with_invariants

STEPS_PER_QUESTION = 4_000_000


def checks(ruling: Ruling) -> list[Step]:
    """In the order of a run's marks."""
    return [step for step in ruling.steps if step.sort not in ("given", "when")]


def stage(ruling: Ruling, machine: Machine) -> State:
    program = machine.program
    nodes = [node for step in ruling.steps for node in (step.effect, step.value)]
    if any(isinstance(node, ir.Lasting | ir.History | ir.Duration | ir.Part) for node in walk(*nodes)):
        machine = Machine(program, [(ruling.block, node) for node in nodes])
    session = Session(program.prefer | ruling.prefer, STEPS_PER_QUESTION, ruling.settled)
    return engine.start(machine, session, with_invariants(ruling.steps, program))
