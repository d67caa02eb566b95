"""Make a state into one viewer's view.

The things of each pool are laid in a fixed order, whatever their true places, and others' secret answers are made
blank. What was noted of a thing while the viewer knew it stays with that thing. What has been noted since, such as
a counter on a face-down card, stays with its place, and is left out where the viewer could not follow it.
"""

from __future__ import annotations

from collections.abc import Container, Hashable, Iterable, Iterator, Sequence
from itertools import count
from typing import Any

from ...compiler.model.builtins import FACINGS
from ...compiler.model.program import SQUARE
from .dealing import Entry, Names, Plan, exchange, is_ordered, matched, retype
from .knowledge import Knowledge, Lost, is_old
from .lasting import without
from .mentions import Before, mentions, put_table, tables_of
from .records import AGES, EffectRef, Installed, Sealed, Sighting
from .scrubbing import Scrubber
from .sight import Viewer, unseen_things
from .state import State
from .zones import in_play, zone_at

# The cells that say how a thing lies, and so are about its place.
_LYING = FACINGS | {SQUARE}
# How the name begins of a thing whose kind the viewer does not know.
STAND_IN = "unknown thing "


class Veil:
    """It changes the state that it is given. `names` then has what lies in the place of each true thing."""

    def __init__(self, state: State, viewer: Viewer) -> None:
        self._state = state
        knowledge: Knowledge = state.knowledge or Knowledge(state.rules.secrecy)
        unseen = unseen_things(state, viewer)
        # With no record of the past, a viewer knows only what is in sight.
        unknown = knowledge.unknown(state, viewer) if state.knowledge else dict.fromkeys(unseen, Lost(None))
        self._lost = lost = {thing: each for thing, each in unknown.items() if thing in unseen}
        # The name of a thing would tell its kind.
        made = [thing for thing in state.types if thing in lost and lost[thing].kinds]
        spare = (name for at in count(1) if (name := f"{STAND_IN}{at}") in made or name not in state.types)
        self._stand_ins = dict(zip(made, spare, strict=False))
        # What tells the place of each thing from the others of its zone.
        self._marks: dict[str, list[str]] = {thing: [] for thing in lost}
        self._entries: list[Entry] = []
        self._old: dict[str | int, Any] = {}
        self._specials: list[Any] = []
        self._scrubber = Scrubber(state, viewer, lost, self._stand_ins)
        self._survey()
        self.names: dict[str, str] = {}
        plan = self._plan()
        plan = plan._replace(entries=exchange(state, plan, self.names))
        since = Before(self._old)
        state.knowledge = knowledge._replace(
            lost={None: {self._stand_ins.get(x, x): Lost(each.pool, since, each.kinds) for x, each in lost.items()}},
            doubts={},
            seen=frozenset(each for each in knowledge.seen if each[0] in (None, viewer) or each[1] not in lost),
            plan=plan,
        )

    def _survey(self) -> None:
        state, lost = self._state, self._lost
        state.script = state.refusal = None
        state.owners = {thing: its for thing, its in state.owners.items() if thing not in lost}
        state.waiting = tuple(each for each in state.waiting if lost.keys().isdisjoint(each.live.bearer))
        for name, source in tables_of(state).items():
            table = dict(source)
            for at, (key, value) in enumerate(source.items()):
                if name == "memory" and key[0] == "log":
                    table[key] = self._scrubber.log(value, state.rules.book.logs[key[3]].is_ordered)
                    self._old.setdefault(name, {})[key] = table[key]
                elif key == AGES:
                    table[key] = tuple(each for each in value if each not in lost or in_play(state, each))
                    self._note(name, at, table, key)
                elif name != "values" or key[0] in lost or type(value) is tuple:
                    self._note(name, at, table, key)
            put_table(state, name, table)
        sighted = {each.thing for each in self._specials if type(each) is Sighting}
        state.last = {
            thing: (self._scrubber.scrubbed(then), {key: value for key, value in values.items() if key[0] == thing})
            for thing, (then, values) in state.last.items()
            if thing in sighted
        }

    def _note(self, name: str | int, at: int, table: dict[Any, Any], key: Any) -> None:
        lost, is_cell = self._lost, name == "values"
        in_key = mentions(key[0] if is_cell else () if type(key) is str else key, lost)
        if not ((found := mentions(table[key], lost)) or in_key):
            return
        keyed = [each for each, _ in in_key if type(each) is str]
        stays = keyed and all(is_old(lost[x], (name, key)) for x in keyed) and not (is_cell and key[1] in _LYING)
        if specials := [each for each, _ in in_key + found if type(each) is not str]:
            self._specials += specials
            key, value = self._scrubber.scrubbed((key, table.pop(key)))
            table[key] = value
        if not stays and not all(self._shows_on(thing, name, key) for thing in keyed):
            forgotten = table.pop(key)
            if name == "installed":
                self._keep_in_sight(table, forgotten)
            return
        found = [] if stays else [each for each in mentions(table[key], lost) if type(each[0]) is str]
        fresh = {id(holder): holder for thing, holder in found if keyed or not is_old(lost[thing], id(holder))}
        if (kept := tuple(holder for _, holder in found if id(holder) not in fresh)) or stays:
            self._old.setdefault(name, {})[key] = kept
        marks = [] if stays else [(x, f"{key[1]} {table[key]}" if is_cell else f"{name} {at}") for x in keyed]
        marks += [(x, f"{name} {at} {n}") for n, holder in enumerate(fresh.values()) for x in _among(holder, lost)]
        for thing, mark in marks:
            self._marks[thing].append(mark)
        self._entries += [(name, key)] * bool(marks)

    def _keep_in_sight(self, installed: dict[EffectRef, Installed], made: Installed) -> None:
        """An effect that is also on unseen things stays on the others."""
        self._state.live, left = {}, without(made, self._lost, made.lasting.targets)
        if left.targets and not mentions(left, self._lost):
            refs = (EffectRef(left.lasting, left.env, copy) for copy in count())
            installed[next(ref for ref in refs if ref not in installed)] = left

    def _shows_on(self, thing: str, name: str | int, key: Any) -> bool:
        """Whether the viewer can follow what has been noted of an unseen thing, as they can a counter on the table."""
        state = self._state
        zone = zone_at(state, state.where[thing])
        if name == "values" and key[1] in _LYING:
            return True
        if zone is None or (not zone.active and (zone.sight == "private" or (zone.sight == "hidden" and zone.ordered))):
            return False
        if name == "installed":
            return all(thing not in its for each, its in key.env if each in key.lasting.targets)
        return name != "values" or getattr(state.rules.program.attributes.get(key[1]), "sort", "") != "number"

    def _plan(self) -> Plan:
        """Which thing goes in the place of each rests on nothing that the viewer does not know."""
        state, stand_ins = self._state, self._stand_ins
        pools: dict[object, list[str]] = {}
        for thing, each in self._lost.items():
            pools.setdefault(each.pool, []).append(thing)
        kinds = {stand_ins[thing]: self._lost[thing].kinds for thing in stand_ins}
        if stand_ins:
            types = {stand_ins.get(thing, thing): kind for thing, kind in state.types.items()}
            retype(state, types | {thing: its[0] for thing, its in kinds.items()})
            state.unnamed = state.unnamed.difference(stand_ins).union(kinds)
        ranks = dict(pair for place in {*map(state.where.get, self._lost)} for pair in _ranks(state, place))
        fits, topics = dict[str, frozenset[str]](), set[Hashable]()
        for pool in pools.values():
            pool.sort(key=lambda thing: (state.where[thing], ranks.get(thing, 0), sorted(self._marks[thing])))
            things = sorted(map(stand_ins.get, pool, pool))
            types_there = {state.types[thing] for thing in things}
            zones = {place: zone for place in {state.where[x] for x in pool} if (zone := zone_at(state, place))}
            narrow = {place: zone.holds for place, zone in zones.items() if not types_there <= zone.holds}
            held = {thing: narrow[state.where[thing]] for thing in pool if state.where[thing] in narrow}
            self.names.update(matched(state, pool, things, held))
            fits.update((self.names[thing], holds) for thing, holds in held.items())
            topics.update(_topics(state, types_there, any(zone.active for zone in zones.values())))
        dealt = sorted([self.names[thing] for thing in pool] for pool in pools.values())
        fixed = frozenset(id(each) for table in self._old.values() for kept in table.values() for each in kept)
        return Plan(dealt, self._entries, fixed, fits, kinds, frozenset(topics), Sealed in map(type, self._specials))


def _among(parts: Iterable[Any], things: Container[str]) -> list[str]:
    return [each for each in parts if type(each) is str and each in things]


def _ranks(state: State, place: Any) -> Iterable[tuple[str, int]]:
    """Where each thing is in an ordered zone. Those in no settled order are level."""
    things: Sequence[str] = state.zones[place] if is_ordered(state, place) else ()
    ranks = {thing: at for at, thing in enumerate(things)}
    for cluster in state.unsettled.get(place, ()):
        ranks |= dict.fromkeys(cluster.members, ranks[cluster.members[0]])
    return ranks.items()


def _topics(state: State, types: set[str], is_in_play: bool) -> Iterator[Hashable]:
    """Those of the text that works where such things may be."""
    rules = state.rules
    for kind in types & rules.texted:
        for topic in rules.topics_of[kind]:
            if is_in_play or any(text.home == "anywhere" for text in rules.printed[topic][kind]):
                yield topic


def veil(state: State, viewer: Viewer) -> Names:
    return Veil(state, viewer).names
