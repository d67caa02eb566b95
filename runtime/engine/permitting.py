"""Weigh each "can't" against each "can"."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from ...compiler.core.book import Text
from . import history, lasting
from .decisions import Decision
from .records import Event, Live
from .state import State
from .texts import applies, copies, fits, rely_on

# The actions whose legality is being looked into.
TRIED = ("tried",)


@contextmanager
def trying(state: State, event: Event) -> Iterator[None]:
    """For text that holds "while paying for" a thing, or lets it be done "as though" something were so."""
    memory = state.memory
    if event.routine.name in state.rules.book.followed:
        state.remember(TRIED, (*memory.get(TRIED, ()), event.record()))
    try:
        yield
    finally:
        state.memory = memory


def _sides(state: State, event: Event) -> tuple[list[Live], list[Live]]:
    """The bans on an event, and the permissions. Those that are used up come last."""
    sides: tuple[list[Live], list[Live]] = [], []
    for live in copies(state, ("permit", event.routine.name), event.things):
        is_fit = state.unless_busy(live.identity, partial(fits, state, live, (event,)))
        if is_fit and history.has_uses_left(state, live) and applies(state, live):
            sides[state.rules.ready[live.text].node.allowed].append(live)
    sides[1].sort(key=lambda live: bool(state.rules.ready[live.text].node.lifts))
    return sides


def _weighed(state: State, event: Event) -> list[tuple[Live, Live | None]]:
    """Each ban with the permission that beats it, as far as the first that nothing beats."""
    found: list[tuple[Live, Live | None]] = []
    bans, cans = _sides(state, event)
    for ban in bans:
        found.append((ban, next((each for each in cans if _beats(state, each.text, ban.text)), None)))
        if found[-1][1] is None:
            break
    return found


def forbidding(state: State, event: Event) -> Live | None:
    """The "can't" that stops an event, unless a "can" is stated, or assumed, to beat it."""
    if ("permit", event.routine.name) not in state.rules.book.index:
        return None
    if event.routine.name in state.rules.book.followed:
        with trying(state, event):
            weighed = _weighed(state, event)
    else:
        weighed = _weighed(state, event)
    ban = weighed[-1][0] if weighed and weighed[-1][1] is None else None
    if ban and state.session.blocked is not None and event.span.file:
        state.session.blocked.add((event.span, ban.text.origin))
    return ban


def licence(state: State, event: Event) -> Live | None:
    """What lets an action be taken with a thing that is not where its slot looks."""
    return next((x for x in _sides(state, event)[1] if state.rules.ready[x.text].node.lifts == "slots"), None)


def spend_permissions(state: State, event: Event) -> None:
    """One that is good for so many times is used up only by a deed that needs it."""
    with trying(state, event):
        needed = dict.fromkeys(can for _, can in _weighed(state, event) if can)
        needed |= dict.fromkeys(filter(None, [licence(state, event)]))
    for live in needed:
        if limit := state.rules.ready[live.text].node.limit:
            history.use(state, live, limit)
        elif live.effect and live.effect.lasting.once:
            lasting.finish(state, live.effect)


def _beats(state: State, can: Text, cannot: Text) -> bool:
    for winner, loser in ((can, cannot), (cannot, can)):
        if any((first, second) in state.rules.program.orders.beats for first in winner.names for second in loser.names):
            state.fire(winner.block)
            rely_on(state, "override", winner.names)
            return winner is can
    lifts = state.rules.ready[can].node.lifts
    if lifts == "slots":
        return False
    if lifts == "counts" and not any(x.key.startswith("#log") for x in state.rules.footprints.of_test(cannot)):
        return False
    if lifts and cannot.block.sort == "rule":
        state.fire(can.block)
        return True
    options = f"{can.title} beats {cannot.title}", f"{cannot.title} beats {can.title}"
    what = f"whether the 'can' of {can.title} beats the 'can't' of {cannot.title}"
    fact = "override", can.origin, cannot.origin
    return state.assume(fact, lambda: Decision("reading", can.span, what=what, pool=options)) == 0
