"""Whether it could matter which member of a batch happens first."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, combinations_with_replacement

from ...compiler.core.footprints import Footprint
from ...compiler.model.builtins import LEAVING, SWAPPED
from .decisions import Items
from .moving import NEW
from .ordering import entangled, in_the_way, pick_first, players_choose
from .records import Event
from .slots import slot_count
from .state import State
from .values import capacity
from .wording import event_text
from .zones import contents


def _about(state: State, event: Event) -> Items:
    at = state.rules.verbs[event.routine].about
    return () if at is None else event.args[at]


def _footprint(state: State, event: Event) -> Footprint:
    return state.rules.footprints.of_routine(event.routine, False)


def _clash(state: State, one: Event, other: Event) -> bool:
    a, b = one.routine, other.routine
    if a.op == b.op == "move":
        if one.args[1] == other.args[1]:
            # Of things that go to one zone together, the move itself asks which there is room for.
            return bool(one.args[3] != other.args[3] and _is_crowded(state, one, other))
        is_same = not set(one.args[0]).isdisjoint(other.args[0])
        return is_same or any(
            _makes_room(state, x, y) and _is_crowded(state, x) for x, y in ((one, other), (other, one))
        )
    if "shuffle" in (a.op, b.op) and a.sort == b.sort:
        return False
    if a.sort == b.sort == "builtin" and a.topic and a.topic == b.topic:
        differ = (
            a.op != b.op or (a.op in ("set", "link") and one.args != other.args) or LEAVING in one.tags & other.tags
        )
        return bool(one.args[0] == other.args[0] and differ)
    if a.sort == b.sort == "builtin" and not any(_is_bounded(state, x, y) for x, y in ((one, other), (other, one))):
        return False
    return in_the_way(state, _footprint(state, one), _footprint(state, other), _about(state, one), _about(state, other))


def _is_bounded(state: State, one: Event, other: Event) -> bool:
    """Whether how much of one built-in change fits may depend on the other."""
    if {one.routine.op, other.routine.op} == {"win", "defeat"}:
        return True
    written = {each.key for each in _footprint(state, other) if each.mode != "read"}
    is_capped = one.routine.op in ("gain", "lose", "move")
    return is_capped and any(x.mode == "read" and x.key in written and x.key[0] != "#" for x in _footprint(state, one))


def _makes_room(state: State, arriving: Event, leaving: Event) -> bool:
    return any((state.where.get(thing),) == arriving.args[1] for thing in leaving.args[0])


def _is_crowded(state: State, *moves: Event) -> bool:
    to: Items = () if SWAPPED in moves[0].tags else moves[0].args[1]
    if to and slot_count(state, to[0]):
        return True
    return bool(to) and len(contents(state, to[0])) + sum(len(each.args[0]) for each in moves) > capacity(state, to[0])


def is_any_order(state: State, events: Sequence[Event]) -> bool:
    """A quick test, which may say no needlessly: members that are each about a thing of their own, and never meet."""
    if not state.session.prune:
        return False
    things = [*chain.from_iterable([_about(state, event) or ("",) for event in events])]
    if len(set(things)) < len(things) or "" in things:
        return False
    sorts = {(each.routine, *(each.args[1:] if each.routine.op == "move" else ())): each for each in events}.values()
    for one, other in combinations_with_replacement(sorts, 2):
        if one is not other or one.routine.sort == "builtin":
            is_clash = one is not other and _clash(state, one, other)
        else:
            is_clash = in_the_way(state, _footprint(state, one), _footprint(state, one), (0,), (1,))
        if is_clash or (
            one.routine.op == other.routine.op == "move" and one is not other and _is_crowded(state, one, other)
        ):
            return False
    return True


def next_member(state: State, events: Sequence[Event], due: Sequence[int]) -> int:
    rivals = entangled(
        state, due, due, lambda a, b: _clash(state, events[a], events[b]), lambda at: _footprint(state, events[at])
    )
    if not state.session.prune:
        rivals = [at for at in rivals if events[at].routine.op != "shuffle"] or rivals

    def sort(at: int) -> object:
        """New things of one kind are all alike."""
        event = events[at]
        return (
            (state.types[event.args[0][0]], event.args[1])
            if NEW in event.tags
            else (event, at * (LEAVING in event.tags))
        )

    rivals = sorted({sort(at): at for at in reversed(rivals)}.values())
    return pick_first(
        state, rivals, lambda at: f"'{event_text(state, events[at])}'", events[due[0]].span, players_choose(state)
    )
