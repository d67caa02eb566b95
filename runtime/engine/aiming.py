"""An action may be taken with things in mind, as a policy's "targeting" says. Its choices then fall on those."""

from __future__ import annotations

from copy import copy

from ...compiler.core.primitives import THIS_EVENT
from .decisions import Decision, Items
from .records import Event
from .state import State
from .zones import controller_of

_AIM = "#aim "


def with_aims(move: Event, things: Items) -> Event:
    return move._replace(tags=move.tags.union(_AIM + each for each in things))


def aims_of(move: Event) -> set[str]:
    return {tag.removeprefix(_AIM) for tag in move.tags if tag.startswith(_AIM)}


def without_aims(move: Event) -> Event:
    aims = [tag for tag in move.tags if tag.startswith(_AIM)]
    return move._replace(tags=move.tags.difference(aims)) if aims else move


def actions_under_way(state: State) -> list[Event]:
    return [frame.env[THIS_EVENT][0] for frame in state.stack if frame.code.is_action and THIS_EVENT in frame.env]


def narrowed(decision: Decision, wanted: Items) -> Decision:
    """With only these of its pool, if that leaves enough."""
    if not wanted or len(wanted) == len(decision.pool):
        return decision
    shares = decision.shares and [x for item, x in zip(decision.pool, decision.shares, strict=True) if item in wanted]
    room = sum(shares) if shares else len(wanted)
    if room < decision.least:
        return decision
    twin = copy(decision)
    for derived in ("classes", "options", "aliases", "limits"):
        vars(twin).pop(derived, None)
    twin.pool, twin.shares, twin.least, twin.most = wanted, shares, max(1, decision.least), min(decision.most, room)
    return twin


def aimed(state: State, decision: Decision, moves: Items = ()) -> Decision:
    """`moves` are actions that were taken without their aims, and are given here with them."""
    if decision.kind != "choice" or decision.style not in ("things", "shares") or not decision.chooser:
        return decision
    chooser = controller_of(state, decision.chooser[0])
    for action in reversed(actions_under_way(state)):
        aims = aims_of(next((each for each in moves if each[:2] == action[:2]), action))
        if aims and controller_of(state, action.args[0][0]) == chooser:
            return narrowed(decision, tuple([each for each in decision.pool if each in aims]))
    return decision
