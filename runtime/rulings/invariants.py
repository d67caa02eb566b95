"""What a game says must always hold. It must whenever the game is at rest, and not while something is resolving."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ...compiler.model import ir
from ...compiler.model.program import Definition, Program, Step
from .. import engine
from ..engine import Decision, State, StoppedError
from ..engine.decisions import UndecidedError
from ..engine.rules import Rules

BROKEN = "the invariant"


def invariants(program: Program) -> list[Definition]:
    return [each for each in program.definitions.values() if each.block.sort == "invariant"]


def with_invariants(steps: Sequence[Step], program: Program) -> tuple[Step, ...]:
    """A ruling's lines, in which each situation must keep the invariants once it has settled."""
    found: list[Step] = []
    for at, step in enumerate(steps):
        found.append(step)
        if step.sort == "given" and all(each.sort != "given" for each in steps[at + 1 : at + 2]):
            needs = (ir.Require(ir.Call(x.name, ()), x.name, span=step.span) for x in invariants(program))
            found += [Step("given", "", step.span, each) for each in needs]
    return tuple(found)


def tests(rules: Rules) -> dict[Definition, Any]:
    """The core of each."""
    return rules.once(tests, lambda: {x: rules.book.lowered(ir.Call(x.name, ())) for x in invariants(rules.program)})


def broken(state: State) -> list[Definition]:
    """One that turns on something unknown is not counted."""
    found = []
    for each, test in tests(state.rules).items():
        with suppress(StoppedError, UndecidedError):
            found += [each] * (not engine.evaluate(engine.view(state), test))
    return found


def insist(state: State, decision: Decision | None = None) -> None:
    """Stop a game that breaks one at rest: as a turn starts, as someone is to act in it, or at the end."""
    is_at_rest = decision is None or decision.style in ("actions", "whether to act")
    for each in broken(state) if is_at_rest and tests(state.rules) and not state.context.chain else ():
        if not any(state.rules.program.kinds[state.types[thing]].is_card for thing in state.context.source):
            raise StoppedError("breach", f"{BROKEN} {each.block.name} is broken", each.block.span)
