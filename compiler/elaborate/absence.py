"""Which of the things that a text has mentioned are out of play by the time that it goes on."""

from __future__ import annotations

from ..model import ir
from ..model.builtins import MOVE
from ..model.trees import find, walk
from .routes import body_of, destinations, is_moved
from .scope import Mention, Scope


def leaves_nothing_in_play(body: ir.Effect, s: Scope) -> bool:
    return not any(zone.active for name in destinations(body, s) for zone in s.program.zones[name])


def is_a_sacrifice(slot: str, body: ir.Effect, s: Scope) -> bool:
    """Whether a verb takes what fills this slot, and leaves it nowhere in play."""
    return is_moved(ir.Var(slot), body, s) and leaves_nothing_in_play(body, s)


def _takes_away(name: str, slot: str | None, s: Scope) -> bool:
    routine = s.program.routines[name]
    roles = routine.roles[:1] if slot == "#subject" else [x for x in routine.roles if slot in (None, x.name)]
    return bool(routine.block) and any(is_a_sacrifice(role.name, body_of(routine, s), s) for role in roles)


def _event_takes_away(slot: str, s: Scope) -> bool:
    events = [name.removeprefix("#event ") for m in s.mentions if m.word == "the event" for name in m.type]
    return bool(events) and s.replacing is None and all(_takes_away(name, slot, s) for name in events)


def _since(mention: Mention, s: Scope) -> list[Mention]:
    return next((s.mentions[at:] for at, m in enumerate(s.mentions) if m.value == mention.value), [])


def _brings_into_play(clause: Mention, s: Scope) -> bool:
    routines = [s.program.routines[name.removeprefix("#event ")] for name in clause.type if name.startswith("#event ")]
    places = ("play", *(name for name, zones in s.program.zones.items() if any(zone.active for zone in zones)))
    is_put = any(each.name == MOVE for each in routines) and any(name in clause.word for name in places)
    return is_put or any(each.block and not leaves_nothing_in_play(body_of(each, s), s) for each in routines)


def was_never_there(mention: Mention, s: Scope) -> bool:
    """It was drawn, or picked from a hand or a pile, and has not been brought into play."""
    zones = [zone for place in find(ir.Place, mention.pool or mention.choices) for zone in s.program.zones[place.zone]]
    is_drawn = ir.Const(("#elsewhere",)) in walk(mention.origin or mention.value)
    if not is_drawn and (not zones or any(zone.active for zone in zones)):
        return False
    return not any(_brings_into_play(m, s) for m in _since(mention, s))


def has_gone(mention: Mention, s: Scope) -> bool:
    """A verb of the text, or the event that it waited for, has put it out of play."""
    if mention.is_given_up or mention.done:
        return mention.is_given_up or _takes_away(mention.done, None, s)
    if mention.plural and not (mention.settled or mention.possessor):
        # The clause that dealt with several is mentioned straight after them.
        names = [x.removeprefix("#event ") for m in _since(mention, s)[1:2] for x in m.type if x.startswith("#event ")]
        return bool(names) and all(_takes_away(name, None, s) for name in names)
    value = mention.origin or mention.value
    return isinstance(value, ir.Field) and isinstance(value.items, ir.Var) and _event_takes_away(value.name, s)


def has_this_gone(s: Scope) -> bool:
    """Whether the text waited for this to leave play."""
    is_alone = not any(m.settled and m.type <= s.words.zoned and has_gone(m, s) for m in s.mentions)
    return s.said_this and is_alone and _event_takes_away("#subject", s)
