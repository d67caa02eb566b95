"""Effects that last: making them, taking things out of them, and ending them."""

from __future__ import annotations

from collections.abc import Callable, Collection
from itertools import count
from typing import Any

from ...compiler.core.nodes import Lasting
from .records import AGES, EffectRef, Installed, Place
from .state import State
from .wording import sentence, show

# Borrowed things whose time is up, each with where it goes; and the tag on those moves.
RETURNS, GIVEN_BACK = ("returns",), "#given back"


def change(state: State, ref: EffectRef, made: Installed | None) -> None:
    installed = {**state.installed, ref: made}
    state.installed = {each: its for each, its in installed.items() if its is not None}
    state.relist({topic for text in state.rules.book.made_by(ref.lasting) for topic in text.topics})
    state.changed = -1


def begin(state: State, made: Installed) -> None:
    if made.home or made.lasting.is_layered:
        made = made._replace(serial=1 + max((each.serial for each in state.installed.values()), default=0))
    refs = (EffectRef(made.lasting, made.env, copy) for copy in count())
    change(state, ref := next(ref for ref in refs if ref not in state.installed), made)
    if state.rules.keeps_ages:
        make_newest(state, (ref,))


def make_newest(state: State, items: Collection[Any]) -> None:
    older = (x for x in state.memory.get(AGES, ()) if x not in items and (type(x) is str or x in state.installed))
    state.remember(AGES, (*older, *items))


def finish(state: State, ref: EffectRef, lapses: bool = True) -> None:
    """When its time `lapses`, a thing may stop being what it became, or go back to where it was borrowed from."""
    if made := state.installed.get(ref):
        change(state, ref, None)
        if lapses and made.home:
            _give_back(state, made)
        elif lapses and (held := dict(made.env).get("#held")):
            lapsed = ((held[0], status) for status in made.lasting.statuses or ())
            state.remember(("lapsed",), (*state.memory.get(("lapsed",), ()), *lapsed))
        if state.is_told:
            state.say(sentence(f"{show(state, ref)} ends"), ref.lasting.span)


def _loans(state: State, thing: str) -> list[EffectRef]:
    """Oldest first."""
    found = [ref for ref, made in state.installed.items() if made.home and made.targets == (thing,)]
    return sorted(found, key=lambda ref: state.installed[ref].serial)


def change_hands(state: State, thing: str, home: Place | None, place: Place, loan: Installed | None) -> None:
    """Taking a thing for good ends the loans of it. To move it between its controller's zones is not to take it."""
    if loan and home:
        begin(state, loan._replace(home=home))
    elif home == place or not home or home.holder != place.holder:
        for ref in _loans(state, thing):
            finish(state, ref, lapses=False)


def _give_back(state: State, loan: Installed) -> None:
    """While a later loan runs, the thing stays, and that one will send it all the way home."""
    (thing,) = loan.targets
    if later := [ref for ref in _loans(state, thing) if state.installed[ref].serial > loan.serial]:
        change(state, later[0], state.installed[later[0]]._replace(home=loan.home))
    else:
        state.remember(RETURNS, tuple((dict(state.memory.get(RETURNS, ())) | {thing: loan.home}).items()))


def without(made: Installed, things: Collection[str], names: Collection[str]) -> Installed:
    env = ((name, tuple(x for x in value if x not in things) if name in names else value) for name, value in made.env)
    return made._replace(env=tuple(env))


def shed(state: State, things: Collection[str], is_wanted: Callable[[Lasting], bool], lapses: bool = False) -> None:
    """Take things out of the effects that were put on them. An effect that is left on nothing ends."""
    for ref, made in state.installed.items():
        if any(thing in things for thing in made.targets) and is_wanted(made.lasting):
            left = without(made, things, made.lasting.targets)
            if left.targets:
                change(state, ref, left)
            else:
                finish(state, ref, lapses)
