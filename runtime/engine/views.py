"""The core's `Read`s of what the engine itself records."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import Any

from ...compiler.core.nodes import Const, Read
from ...compiler.model.builtins import ARRIVING, LEAVING
from ...compiler.model.program import GAME_ID, OVER, THE_GAME
from ...compiler.model.typesets import any_of
from .aiming import with_aims
from .calls import UNDER_WAY, refusal
from .decisions import Decision, Items, StoppedError
from .grids import field_of_space
from .headings import HEADINGS
from .history import recall
from .likeness import alike
from .moving import owner_of
from .notes import astray, noted
from .permitting import TRIED, forbidding, licence
from .records import GONE, EffectRef, Event, Place, Snapshot
from .rules import Made
from .sequences import SEQUENCES
from .settling import ENDED, ENDING
from .showing import SIGHT_READINGS
from .source import Source, Template, plain, shaped, stateful
from .state import State
from .texts import check_understood, parts_of
from .triggers import sightings
from .values import capacity, declared, has_result, slot_of
from .zones import controller_of, following, from_end, in_play, neighbours, position


def _summed(of: Callable[[State, Read, Any], Any]) -> Template:
    return stateful(lambda state, node, items: sum([of(state, node, item) for item in items]))


def _joined(of: Callable[[State, Read, Any], Items]) -> Template:
    def joined(state: State, node: Read, items: Items) -> Items:
        if len(items) == 1:
            return of(state, node, items[0])
        return tuple(dict.fromkeys(chain.from_iterable([of(state, node, item) for item in items])))

    return stateful(joined)


def _of_all(of: Callable[[State, Read, Any], Any]) -> Template:
    def holds(state: State, node: Read, items: Items) -> bool:
        held = bool(items)
        for item in items:
            held &= bool(of(state, node, item))
        return held

    return stateful(holds)


def _things(state: State, node: Read) -> Items:
    things = state.census.get(node.key) or state.of_types(node.key)
    if not state.where or state.where.keys().isdisjoint(things):
        return things
    if node.cell == "#things in play":
        return tuple([each for each in things if in_play(state, each)])
    return tuple([each for each in things if state.where.get(each) is not GONE])


def _zones(state: State, name: str, holders: Items) -> Items:
    return tuple([Place(each, name) for each in holders if state.rules.zones[state.types.get(each), name]])


def _zone(source: Source, node: Read, holders: str) -> str:
    found, name = source.temporary(), node.key
    kinds = any_of(zone.holders for zone in source.rules.program.zones.get(name, ()))
    places: dict[str, Items] = source.rules.once(("places", name), lambda: Made(lambda x: (Place(x, name),)))
    if GAME_ID in kinds and isinstance(node.operands[0], Const) and node.operands[0].value == (THE_GAME,):
        return source.constant(places[THE_GAME])
    is_one = f"len({found} := {holders}) == 1 and state.types.get({found}[0]) in {source.constant(kinds)}"
    several = source.call(_zones, "state", source.constant(name), found)
    return f"({source.constant(places)}[{found}[0]] if {is_one} else {several})"


def _held(state: State, places: Items) -> Items:
    return tuple([thing for place in places for thing in state.zones.get(place, ())])


def _contents(source: Source, node: Read, places: str) -> str:
    inner, held = node.operands[0], partial(source.call, _held, "state")
    if not (isinstance(inner, Read) and inner.cell == "#zone"):
        return source.of_one(places, "state.zones.get({}, ())".format, held)
    # A zone that its holder lacks is empty, so there is no need to ask whether it has one.
    name = source.constant(inner.key)
    return source.of_one(
        source.value(inner.operands[0]),
        lambda holder: f"state.zones.get(({holder}, {name}), ())",
        lambda holders: held(source.call(_zones, "state", name, holders)),
    )


def _inside(state: State, node: Read, items: Items, places: Items) -> bool:
    for item in items:
        if state.where.get(item) not in places:
            return False
    return bool(items)


def _whose(state: State, node: Read, item: Any) -> Items:
    if isinstance(item, str):
        return (owner_of(state, item, node.span) if node.cell == "#owner" else controller_of(state, item),)
    made = state.installed.get(item) if isinstance(item, EffectRef) else item
    return getattr(made, "source" if node.cell == "#source" else "owner", ())


def _printed(state: State, node: Read, thing: str) -> Any:
    slot = slot_of(state, thing, node.key)
    if slot is None or slot.base is None:
        raise StoppedError("gap", f"the {node.key} of {thing} is not given", state.rules.cells[node.key].attribute.span)
    return declared(state, thing, node.key, slot.base)


def _standing(state: State, node: Read, thing: str) -> int:
    """How much of its own text works only in play."""
    check_understood(state, thing)
    return state.rules.book.standing_in_play(state.types[thing])


def _is_known(work_out: Callable[[], Any]) -> bool:
    try:
        work_out()
    except StoppedError as stop:
        if stop.status != "gap":
            raise
        return False
    return True


def _amount(state: State, node: Read, events: Items) -> Any:
    """A transfer's amount counts once."""
    if len(events) == 1 and node.cell == "#amount":
        return events[0].amount
    is_transfer = any(LEAVING in each.tags for each in events)
    return sum([getattr(each, node.cell[1:]) for each in events if not (is_transfer and ARRIVING in each.tags)])


def _role(state: State, node: Read, events: Items) -> Any:
    found = [
        x for each in events for role, x in zip(each.routine.roles, each.args, strict=True) if role.name == node.key
    ]
    if len(found) == 1:
        return found[0]
    return sum(found) if found and type(found[0]) is not tuple else tuple(dict.fromkeys(chain.from_iterable(found)))


def _permitted(state: State, node: Read, events: Items) -> bool:
    ban = forbidding(state, events[0]._replace(owner=events[0].args[0] or events[0].owner))
    state.fire(ban and ban.text.block)
    return ban is None


def _legal(state: State, node: Read, events: Items) -> bool:
    hopeful, must_be = node.key
    error = refusal(state, events[0], hopeful) if events else None
    if error and must_be:
        raise error
    return bool(events) and error is None


def _current(state: State, node: Read) -> Items:
    name, or_the_game = node.key
    return next((x.subject or (THE_GAME,) * or_the_game for x in reversed(state.periods) if x.name == name), ())


def _marked(state: State, node: Read) -> Items:
    """What closes the innermost period within this one, if that was only marked as started."""
    periods = state.periods
    if not periods or periods[-1].taken or periods[-1][::2] == node.key:
        return ()
    return (("close", periods[-1].name),) if any(each[::2] == node.key for each in periods) else ()


def _log(state: State, node: Read, whose: Items) -> Items:
    routines, period, previous, minimum, attempts = node.key
    events = recall(state, routines, period, whose if previous else None, node.span)
    counted = (each for each in events if attempts or not each.cancelled)
    return tuple(x for x in counted if x.routine.amount is None or (x.attempted if attempts else x.amount) >= minimum)


def _under_way(state: State, node: Read) -> Items:
    routines, or_tried = node.key
    events = state.memory.get(UNDER_WAY, ()) + (state.memory.get(TRIED, ()) if or_tried else ())
    return tuple([each for each in events if each.routine.name in routines])


def _left(state: State, node: Read, seen: Items) -> Items:
    """Those sighted that are out of play. They are "#gone" unless they left in the event that the text is about."""
    if not state.last:
        return ()
    return tuple(
        [x for x, then in seen if x in state.last and not in_play(state, x) and not (then and node.cell == "#gone")]
    )


def _as_it_was(state: State, node: Read, things: Items, seen: Items) -> Snapshot | None:
    """The cell that the node names, if any, is read as it is if it has been changed since."""
    for thing, then in seen if state.last else ():
        if (thing,) == things and thing in state.last and not in_play(state, thing):
            (before, values), key = state.last[thing], (thing, node.key)
            if values.get(key) == state.values.get(key):
                return then or before
    return None


def _unknown(state: State, node: Read) -> int:
    (low, high, about), span = node.key, node.span
    if block := state.rules.block_at(span):
        state.session.consulted[block] = None
    ask = lambda: Decision("unknown", span, what=about, pool=tuple(range(low, high + 1)))  # noqa: E731
    return int(low) + state.assume(("unknown", span), ask)


def _mode(state: State, node: Read) -> bool:
    context = state.context
    if node.key == "card":
        return any(state.rules.program.kinds[state.types[each]].is_card for each in context.source)
    return bool(getattr(context, "insist" if node.key == "when" else node.key))


def _cited(state: State, node: Read, value: Any) -> Any:
    state.fire(node.key)
    return value


def _at_random(state: State, node: Read, items: Items, are_apart: Items) -> Iterator[Any]:
    """In random order. If the first will not do, one of each sort stands for all that are like it."""
    luck = state.session.luck
    assert luck
    if items:
        yield (first := items[int(luck.random() * len(items))])
        sorts = [each for each in (zip(items) if are_apart else alike(state, items)) if first not in each]
        while sorts:
            yield sorts.pop(int(luck.random() * len(sorts)))[0]


def _beyond(state: State, node: Read, written: Items) -> Items:
    numbers = {each for each in (*written, *state.values.values()) if type(each) is int and each >= node.key}
    return tuple(sorted(each + step for each in numbers for step in (0, 1)))


def _of_events(get: Callable[[Event], Any]) -> Template:
    def joined(events: Items) -> Items:
        return tuple(dict.fromkeys(chain.from_iterable(map(get, events))))

    return lambda source, node, events: source.of_one(
        events, lambda event: f"tuple({source.call(get, event)})", partial(source.call, joined)
    )


READINGS: dict[str, Template] = {
    **SIGHT_READINGS,
    **dict.fromkeys(("#things", "#things in play"), stateful(_things)),
    "#new name": stateful(lambda state, node: state.new_names(node.key, 1, state.types)),
    "#is in play": _of_all(lambda state, node, thing: in_play(state, thing)),
    "#type": _joined(lambda state, node, thing: (state.types[thing],)),
    "#holder": _joined(lambda state, node, place: (place.holder,)),
    "#zone": _zone,
    "#contents": _contents,
    "#inside": stateful(_inside),
    "#place": _joined(lambda state, node, x: (state.where[x],) if state.where.get(x, GONE) is not GONE else ()),
    **dict.fromkeys(("#controller", "#owner", "#source"), _joined(_whose)),
    "#removed": _summed(lambda state, node, thing: state.where.get(thing) is GONE),
    "#capacity": _summed(lambda state, node, place: capacity(state, place)),
    "#printed": _summed(_printed),
    **dict.fromkeys(
        ("#won", "#lost", "#over"), _of_all(lambda state, node, x: has_result(state, x, node.cell, node.span))
    ),
    "#top": lambda source, node, *operands: source.call(from_end, "state", *operands, "False"),
    "#bottom": lambda source, node, *operands: source.call(from_end, "state", *operands, "True"),
    "#is known": lambda source, node, amount: source.call(_is_known, f"lambda: {amount}"),
    **SEQUENCES,
    **HEADINGS,
    "#neighbours": _joined(lambda state, node, thing: neighbours(state, thing)),
    **dict.fromkeys(
        ("#next", "#previous"), _joined(lambda state, node, x: following(state, x, node.cell == "#previous"))
    ),
    **dict.fromkeys(("#position", "#slot"), _summed(lambda state, node, x: position(state, x, node.cell == "#slot"))),
    **dict.fromkeys(("#column", "#row", "#edge"), _summed(lambda state, node, x: field_of_space(state, x, node.cell))),
    "#occupants": _joined(lambda state, node, thing: field_of_space(state, thing, node.cell)),
    "#parts": stateful(
        lambda state, node, things: tuple(x for thing in things for x in parts_of(state, thing, node.key))
    ),
    "#with a cost": plain(lambda parts: tuple(each for each in parts if each.part.has_cost)),
    "#bearers": plain(lambda items: tuple(dict.fromkeys(getattr(each, "bearer", each) for each in items))),
    "#noted": stateful(noted),
    "#astray": _summed(astray),
    "#standing": _summed(_standing),
    "#bought": _summed(lambda state, node, x: state.memory.get(("bought", x.bearer), ((),))[0].count(x.part)),
    "#effects": stateful(lambda state, node: tuple(state.installed)),
    "#targets": _joined(lambda state, node, ref: state.installed[ref].targets if ref in state.installed else ()),
    "#temporary": _summed(lambda state, node, ref: not ref.lasting.is_for_good),
    "#subject": _of_events(attrgetter("subject")),
    "#tags": _of_events(attrgetter("tags")),
    "#occasion": _of_events(lambda event: ((event.applied, event.subject),)),
    "#deed": _of_events(lambda event: (event[:2],)),
    "#role": stateful(_role),
    **dict.fromkeys(("#amount", "#attempted", "#prevented"), stateful(_amount)),
    "#permitted": stateful(_permitted),
    "#licensed": stateful(lambda state, node, events: bool(events and licence(state, events[0]))),
    "#legal": stateful(_legal),
    "#current": stateful(_current),
    "#marked": stateful(_marked),
    "#owed": stateful(lambda state, node: state.memory.get(("owed", "", node.key), ())[:1]),
    "#taken": stateful(
        lambda state, node: next((x.taken for x in reversed(state.periods) if x.name == node.key), False)
    ),
    "#ended": stateful(
        lambda state, node: ENDING in state.memory or ENDED in state.memory or (THE_GAME, OVER) in state.values
    ),
    "#log": stateful(_log),
    "#under way": stateful(_under_way),
    "#then": plain(lambda events: events[0].then),
    "#specimen": plain(lambda cards: Snapshot(types={cards[0]: cards[0]})),
    "#seen": stateful(lambda state, node, things: sightings(state, things) if type(things) is tuple else ()),
    **dict.fromkeys(("#left", "#gone"), stateful(_left)),
    "#as it was": stateful(_as_it_was),
    "#unknown": stateful(_unknown),
    "#reading": stateful(lambda state, node: state.reading(node.key, node.span)),
    "#mode": stateful(_mode),
    "#refusal": shaped("state.refusal"),
    "#cited": stateful(_cited),
    "#at random": stateful(_at_random),
    "#aimed": plain(lambda moves, things: tuple(with_aims(each, things) for each in moves)),
    "#beyond": stateful(_beyond),
}
