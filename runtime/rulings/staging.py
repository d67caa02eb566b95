"""Make ready to run a ruling."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from ...compiler.model import ir
from ...compiler.model.builtins import EXTRA
from ...compiler.model.program import Ruling, Step
from ...compiler.model.trees import meaning_of, walk
from .. import engine
from ..engine import Machine, Session, State
from .invariants import with_invariants

STEPS_PER_QUESTION = 4_000_000
_looking_back = WeakKeyDictionary[Machine, tuple[object, Machine]]()


def checks(ruling: Ruling) -> list[Step]:
    """In the order of a run's marks."""
    return [step for step in ruling.steps if step.sort not in ("given", "when")]


def _bears_on_the_rules(node: ir.Node) -> bool:
    is_extra = isinstance(node, ir.Act) and EXTRA in node.tags
    return is_extra or isinstance(node, ir.Lasting | ir.History | ir.Duration | ir.Part)


def stage(ruling: Ruling, machine: Machine) -> State:
    program = machine.program
    nodes = [node for step in ruling.steps for node in (step.effect, step.value)]
    own = [node for node in walk(*nodes) if _bears_on_the_rules(node)]
    if own:
        # A question is run several times over, looking back at the same events each time.
        key = frozenset(map(meaning_of, own)) if all(isinstance(node, ir.History) for node in own) else object()
        if machine not in _looking_back or _looking_back[machine][0] != key:
            _looking_back[machine] = key, Machine(program, [(ruling.block, node) for node in nodes])
        machine = _looking_back[machine][1]
    session = Session(program.prefer | ruling.prefer, STEPS_PER_QUESTION, ruling.settled)
    return engine.start(machine, session, with_invariants(ruling.steps, program))
