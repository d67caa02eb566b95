"""Find which actions an answer leads to, where text names them, as in "you may buy a card"."""

from __future__ import annotations

from collections.abc import Iterator

from .. import engine
from ..engine import Decision, Observer, Session, State, StoppedError
from ..engine.decisions import Items, RefusedError
from ..engine.records import Event
from .options import NO

# Among the actions that a choice leads to, this says that the text did not name them.
ANY_ACTION = None
# How far a bot looks to see which actions a choice leads to.
_CHOICES_AHEAD, _STEPS_AHEAD = 4, 20_000


class _ReachedError(Exception):
    def __init__(self, action: Event) -> None:
        self.action = action


class _Scout(Observer):
    """Stops a copy of the game at the first action."""

    def acted(self, state: State, action: Event) -> None:
        raise _ReachedError(action)


def actions_after(state: State, decision: Decision, items: Items) -> set[Items]:
    """The chooser's actions that an answer leads straight to, with nothing but more of their choices in between."""
    session, subject = Session(state.session.prefer, _STEPS_AHEAD), decision.chooser[:1]

    def follow(start: State, met: Decision, given: Items, depth: int) -> Iterator[Items]:
        if given in ((), NO):
            return
        twin = start.copy()
        twin.session, twin.fired = session, session.fired
        engine.take(twin, met, given)
        found: list[Items] = []
        try:
            following = engine.advance(twin, _Scout())
            following = engine.listed(following) if isinstance(following, Decision) else following
        except _ReachedError as reached:
            following, found = engine.Done(), [reached.action[:2]]
        except (StoppedError, RefusedError):
            return
        if (twin.values, twin.where, twin.periods) != (state.values, state.where, state.periods):
            return
        if isinstance(following, Decision) and following.style == "actions":
            found = [(ANY_ACTION, (following.chooser,)), *(move[:2] for move in following.pool)]
        elif isinstance(following, Decision) and following.kind == "choice" and following.chooser == decision.chooser:
            for answer in following.answers() if following.most == 1 and depth else ():
                yield from follow(twin, following, following.taken(answer), depth - 1)
        yield from found

    return {deed for deed in follow(state, decision, items, _CHOICES_AHEAD) if deed[1][0] == subject}
