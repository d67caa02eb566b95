"""What a decision keeps from others, and what it shows to its chooser."""

from __future__ import annotations

from collections.abc import Callable
from itertools import chain, islice
from random import Random
from typing import Any

from ...compiler.core import nodes as c
from ...compiler.core.primitives import SEALED
from .decisions import MOST_OPTIONS, Decision, Items, RefusedError, StoppedError, UndecidedError
from .records import Env, Sealed
from .rules import Rules
from .sight import viewer_of
from .state import State

Ask = Callable[[State, Env], Decision | Items]
_FACE_VALUES = frozenset({"#type", "#parts", "#printed", "#standing"})


def guarded(rules: Rules, offer: c.Offer, ask: Ask) -> Ask:
    """In a game that hides nothing, it is just `ask`."""
    if not rules.secrecy.hides:
        return ask
    if offer.kind == "choice" and offer.style == "things" and _goes_by_faces(rules, offer.options):
        ask = _after_a_look(rules, offer, ask)
    match offer.chooser:
        case c.Read(key=(mark, name)) if mark == SEALED:
            return _sealing(rules, offer, name, ask)
    return ask


def _goes_by_faces(rules: Rules, options: c.Expr) -> bool:
    """Whether it takes a look at the things to tell which of them are options."""

    def is_printed(node: c.Node, var: str) -> bool:
        if not any(isinstance(each, c.Var) and each.name == var for each in c.children(node)):
            return isinstance(node, c.Can)
        if isinstance(node, c.Read):
            attribute = rules.program.attributes.get(node.cell)
            return attribute.sort == "number" if attribute else node.cell in _FACE_VALUES
        return isinstance(node, c.Apply) or (isinstance(node, c.Op) and node.op in ("is a", "of type"))

    match options:
        case c.Op("of type"):
            return True
        case c.Select(items, var, test) | c.Fold(_, items, var, test):
            return any(is_printed(each, var) for each in c.walk(test)) or _goes_by_faces(rules, items)
        case c.Op(_, operands):
            return any(_goes_by_faces(rules, each) for each in operands)
    return False


def _after_a_look(rules: Rules, offer: c.Offer, ask: Ask) -> Ask:
    chooser = rules.values[offer.chooser]

    def asked(state: State, env: Env) -> Decision | Items:
        found = ask(state, env)
        if state.knowledge:
            options = found.pool if isinstance(found, Decision) else found
            state.knowledge.shown(state, viewer_of(state, chooser(state, env)), options)
        if isinstance(found, Decision):
            found.by_faces = True
        return found

    return asked


def _sealing(rules: Rules, offer: c.Offer, name: str, ask: Ask) -> Ask:
    chooser, needed = rules.values[offer.chooser], sorted(c.names_needed(offer))

    def asked(state: State, env: Env) -> Decision | Items:
        blank = Sealed(ask, name, tuple([(x, env[x]) for x in needed if x in env]), chooser(state, env))
        if isinstance(found := ask(state, env), Decision):
            found.sealed = blank
            return found
        return (blank._replace(items=found),)

    return asked


def guessed(state: State, blank: Sealed, luck: Random) -> Sealed:
    """With any answer that could have been given."""
    twin = state.apart()
    twin.stack, twin.session, twin.fired = state.stack, state.session.aside(), {}
    try:
        found = blank.ask(twin, dict(blank.env))
        if isinstance(found, Decision):
            found = found.taken(luck.choice([*islice(found.answers(), MOST_OPTIONS)] or [()]))
    except (UndecidedError, RefusedError, StoppedError):
        found = ()
    return blank._replace(items=found)


def opened(value: Any) -> Any:
    if type(value) is not tuple or Sealed not in map(type, value):
        return value
    if value[0].is_number if type(value[0]) is Sealed else False:
        return value[0].items[0]
    items = chain.from_iterable((each.items or ()) if type(each) is Sealed else (each,) for each in value)
    return tuple(dict.fromkeys(items) if value[1:] else items)


def as_number(value: Items) -> Any:
    return (value[0]._replace(is_number=True),) if type(value[0]) is Sealed else value[0]


def sealed_by(state: State, node: c.Read, answers: Items, chooser: Items) -> Items:
    return tuple([each for each in answers if (each.name, each.chooser) == (node.key, chooser)])


def any_of(state: State, node: c.Read, value: Any) -> Any:
    """All that a sealed answer might be."""
    return tuple(state.types) if type(value) is tuple and Sealed in map(type, value) else value
