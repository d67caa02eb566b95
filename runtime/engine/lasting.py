"""Effects that last: making them, taking things out of them, and ending them."""

from __future__ import annotations

from collections.abc import Callable, Collection
from itertools import count

from ...compiler.core.nodes import Lasting
from .records import EffectRef, Installed
from .state import State
from .wording import sentence, show


def change(state: State, ref: EffectRef, made: Installed | None) -> None:
    installed = {**state.installed, ref: made}
    state.installed = {each: its for each, its in installed.items() if its is not None}
    state.relist({topic for text in state.rules.book.made_by(ref.lasting) for topic in text.topics})
    state.changed = -1


def begin(state: State, made: Installed) -> None:
    refs = (EffectRef(made.lasting, made.env, copy) for copy in count())
    change(state, next(ref for ref in refs if ref not in state.installed), made)


def finish(state: State, ref: EffectRef, lapses: bool = True) -> None:
    """When the time of a "becomes X until ..." `lapses`, its thing may stop being X."""
    if made := state.installed.get(ref):
        change(state, ref, None)
        if lapses and (held := dict(made.env).get("#held")):
            lapsed = ((held[0], status) for status in made.lasting.statuses or ())
            state.remember(("lapsed",), (*state.memory.get(("lapsed",), ()), *lapsed))
        if state.is_told:
            state.say(sentence(f"{show(state, ref)} ends"), ref.lasting.span)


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
