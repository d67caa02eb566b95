"""Go between the true game and a sample, so that a bot's answer rests on nothing that it cannot see."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from random import Random
from typing import Any, NamedTuple

from ...compiler.core import nodes as c
from .dealing import Names, redeal
from .decisions import Items
from .mentions import named, rebuilt
from .records import Event
from .rules import Rules
from .sight import sees, viewer_of
from .state import State
from .veiling import STAND_IN, veil
from .zones import deal


class Guess(NamedTuple):
    """A sample of a view. `meant` has the true thing that lies where each of its things does."""

    state: State
    meant: Names

    def true_items(self, items: Items) -> Items:
        return tuple(rebuilt(item, partial(named, self.meant), ()) for item in items)


def guess(state: State, chooser: Items, luck: Random) -> Guess:
    twin = state.copy()
    twin.session = state.session.aside()
    twin.fired = twin.session.fired
    veiled = veil(twin, viewer_of(state, chooser))
    dealt = redeal(twin, luck)
    deal(twin, luck)
    return Guess(twin, {dealt[shown]: thing for thing, shown in veiled.items()})


def blindly(
    state: State, chooser: Items, items: Items, options: Callable[[], Sequence[Any]], luck: Random
) -> Items | None:
    """Items that were picked on a sample, with each that names an unseen thing put back to luck among its like.

    The name says only what the thing was in that sample. Gives None if the true options have too few of its like.
    """
    if not state.knowledge:
        return items
    unknown = state.knowledge.unknown(state, viewer := viewer_of(state, chooser))

    def masked(part: Any) -> str | None:
        if type(part) is str and part not in state.types:
            return "" if part.startswith(STAND_IN) else None
        return "" if type(part) is str and part in unknown and not sees(state, viewer, part) else None

    def shape(item: Any) -> Any:
        return rebuilt(item[:2] if type(item) is Event else item, masked, ())

    found = [item for item in items if shape(item) == (item[:2] if type(item) is Event else item)]
    for item in [item for item in items if item not in found]:
        if not (like := [each for each in options() if shape(each) == shape(item) and each not in found]):
            return None
        found.append(luck.choice(like))
    return tuple(found)


def may_peek(rules: Rules, node: c.Expr, *own: str) -> bool:
    """Whether an expression may read what is hidden from the one whom these names stand for."""
    return rules.secrecy.hides and rules.once(("peeks", node, own), lambda: _peeks(rules, node, own, frozenset()))


def _peeks(rules: Rules, root: c.Expr, own: Iterable[str], within: frozenset[str]) -> bool:
    zones = rules.program.zones

    def is_own(node: c.Expr) -> bool:
        return isinstance(node, c.Var) and node.name in own

    for node in c.walk(root):
        match node:
            case c.Read("#zone", (holders,), name):
                if any(
                    zone.sight == "hidden" or (zone.sight == "private" and not is_own(holders)) for zone in zones[name]
                ):
                    return True
            case c.Read("#things" | "#things in play", _, types):
                there = (zone for named in zones.values() for zone in named if zone.active or node.cell == "#things")
                if any(zone.holds & types and zone.sight != "public" for zone in there):
                    return True
            case c.Read("#log" | "#effects") | c.Can():
                return True
            case c.Apply(define, args) if define not in within:
                body = rules.book.define(define, "member" in args).body
                if _peeks(rules, body, [name for name, value in args.items() if is_own(value)], within | {define}):
                    return True
    return rules.secrecy.has_faces
