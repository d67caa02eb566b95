"""Text that runs within an action: as part of its cost, or in answer to it once it is paid for."""

from __future__ import annotations

from .decisions import Items
from .driver import leave, stages
from .history import has_uses_left
from .ordering import next_text
from .records import Live
from .state import Frame, State
from .texts import applies, context_of, fits
from .triggers import fired_for, listeners, sightings, start_text
from .wording import event_text, sentence


def start_stage(state: State, frame: Frame, stage: str, actions: Items) -> bool:
    """Unlike a trigger, such text never waits, so it can bear on the action whatever else is being held back."""
    due = [
        live.given((state.rules.ready[live.text].node.pattern.var, actions))
        for live in listeners(state, stage, actions)
        if fits(state, live, actions) and fired_for(state, live, [actions]) and applies(state, live)
    ]
    return bool(due) and state.push(_STAGE, {"due": tuple(due)}, frame.context)


def _run_next(state: State, frame: Frame) -> bool | None:
    due: list[Live] = [live for live in frame.env["due"] if has_uses_left(state, live)]
    if not due:
        return None
    live = due.pop(next_text(state, due, consequences=False))
    frame.env["due"], frame.pc = tuple(due), 0
    (action,), ready, context = live.env[-1][1], state.rules.ready[live.text], frame.context
    if ready.node.stage == "respond":
        source, owner = context_of(state, live)
        context = context._replace(source=source, owner=owner, cause=frozenset())
    if state.is_told:
        verb = "bears on the cost" if ready.node.stage == "pay" else "answers"
        state.say(sentence(f"{live.title} {verb}, as {event_text(state, action)}"), live.text.span)
    return start_text(state, live, context, sightings(state, (*live.bearer, *action.things)) if ready.sees else ())


_STAGE = stages(_run_next, leave)
