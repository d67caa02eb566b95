"""What each viewer remembers. A viewer follows a thing out of sight, until a shuffle or an unseen pick loses it.

Things that a viewer has lost track of are in pools. Any thing of a pool could be in the place of any other.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from itertools import product
from operator import or_
from typing import Any, NamedTuple

from ...compiler.model.builtins import FACE_UP, FACINGS
from ...compiler.model.program import Step
from ...compiler.model.secrecy import Secrecy, secrecy_of
from ...compiler.model.trees import walk
from .decisions import Decision, Items
from .mentions import Before
from .moving import NEW
from .records import POSITION, Event, Place
from .rules import Rules
from .sight import Viewer, sees, sees_there, set_face, sight_at, viewer_of
from .state import State
from .zones import contents, zone_at


class Lost(NamedTuple):
    """It has been lost `since` some moment, or was never known. One made unseen could be of several `kinds`."""

    pool: object
    since: Before | None = None
    kinds: Items = ()


class Doubt(NamedTuple):
    """A thing, a kind to be made or a place in a pile, picked from `among` others. Only the `witnesses` know which."""

    among: Items
    witnesses: frozenset[Viewer]
    since: Before | None = None


Table = Mapping[str, Lost]
_GIVEN = Lost("given")


def is_old(lost: Lost, mark: Hashable) -> bool:
    """Whether something was noted of a thing before the viewer lost track of it."""
    return lost.since is not None and mark in lost.since.marks


def _merged(lost: Table, things: Collection[str], since: Before | None) -> Table:
    pools = {lost[each].pool if each in lost else each for each in things}
    if len(pools) < 2:
        return lost
    new = Lost(pool := object(), since)
    merged = {thing: Lost(pool, *each[1:]) if each.pool in pools else each for thing, each in lost.items()}
    return dict.fromkeys(things, new) | merged


def _found(lost: Table, things: Collection[str]) -> Table:
    if lost.keys().isdisjoint(things):
        return lost
    left = dict(lost)
    for thing in things:
        left.pop(thing, None)
    return left


class Knowledge(NamedTuple):
    """A state has this only while something needs it. Each method that is told of a change puts a new one there.

    A viewer that `lost` has no table for knows what anyone does. `seen` is kept only if the text `is_read`, and has
    what is no longer in sight. `arrangers` are those who are yet to say in which order they put things in a zone.
    """

    secrecy: Secrecy
    lost: Mapping[Viewer, Table] = {None: {}}
    doubts: Mapping[str, Doubt] = {}
    seen: frozenset[tuple[Viewer, str]] = frozenset()
    arrangers: Mapping[Place, Items] = {}
    # In a view: how to deal out what it leaves open.
    plan: Any = None
    # Whether copies of a card differ by who has seen them.
    tells_apart: bool = False

    def key(self) -> Hashable:
        """As much as text can tell."""
        if not self.secrecy.is_read:
            return None
        lost = frozenset((viewer, frozenset(table)) for viewer, table in self.lost.items())
        return self.seen, lost, frozenset((thing, doubt.witnesses) for thing, doubt in self.doubts.items())

    def marks(self, thing: str) -> Hashable:
        seers = frozenset(viewer for viewer, each in self.seen if each == thing)
        return seers, frozenset(viewer for viewer, table in self.lost.items() if thing in table)

    def lost_to(self, viewer: Viewer) -> Table:
        return self.lost[viewer if viewer in self.lost else None]

    def unknown(self, state: State, viewer: Viewer) -> Table:
        """With the things that one has been picked from, unseen, and that have yet to move."""
        lost = self.lost_to(viewer)
        for thing in self.doubts:
            if thing in state.where and not sees(state, viewer, thing):
                lost = self._doubted(state, viewer, lost, thing, state.where[thing], ())
        return lost

    def _doubted(self, state: State, viewer: Viewer, lost: Table, thing: str, place: Any, moved: Items) -> Table:
        among, witnesses, since = self.doubts[thing]
        if viewer in witnesses:
            return lost
        peers = [x for x in among if (x in moved or state.where[x] == place) and not sees(state, viewer, x)]
        return _merged(lost, peers, since)

    def _settled(self, state: State, things: Items, spared: Items, moved: Items = ()) -> Knowledge:
        """A pick that has not moved is lost among its peers for good, once one of those is shown, moved or picked."""
        picks = [x for x, doubt in self.doubts.items() if x not in spared and not set(things).isdisjoint(doubt.among)]
        lost = dict(self.lost)
        for viewer, thing in product(lost, picks):
            lost[viewer] = self._doubted(state, viewer, lost[viewer], thing, state.where[thing], moved)
        doubts = {thing: doubt for thing, doubt in self.doubts.items() if thing not in picks}
        return self._replace(lost=lost, doubts=doubts) if picks else self

    def _with(self, viewers: Iterable[Viewer]) -> dict[Viewer, Table]:
        return {**dict.fromkeys(viewers, self.lost[None]), **self.lost}

    def _change(self, state: State, change: Callable[[Viewer, Table], Table], *viewers: Viewer, **more: Any) -> None:
        lost = {viewer: change(viewer, table) for viewer, table in self._with(viewers).items()}
        state.knowledge = self._replace(lost=lost, **more)

    def _sightings(self, state: State, things: Items, places: Sequence[Place | None]) -> frozenset[tuple[Viewer, str]]:
        if not self.secrecy.is_read:
            return self.seen
        pairs = zip(things, places, strict=True)
        seers = ((who, x, place) for x, place in pairs for who in (None, viewer_of(state, place or ())))
        return self.seen.union((who, thing) for who, thing, place in seers if sees_there(state, who, thing, place))

    def shown(self, state: State, viewer: Viewer, things: Items) -> None:
        """To None is to everyone."""
        if self.doubts and (settled := self._settled(state, things, things)) is not self:
            state.knowledge = settled
            settled.shown(state, viewer, things)
            return
        tables = self.doubts, *self.lost.values()
        if not self.secrecy.is_read and all(each.keys().isdisjoint(things) for each in tables):
            return
        doubts = dict(self.doubts)
        for thing in doubts.keys() & things:
            doubt = doubts.pop(thing)
            if viewer is not None:
                doubts[thing] = doubt._replace(witnesses=doubt.witnesses | {viewer})
        seen = self.seen.union((viewer, each) for each in things) if self.secrecy.is_read else self.seen

        def change(who: Viewer, lost: Table) -> Table:
            return _found(lost, things) if viewer in (None, who) else lost

        self._change(state, change, viewer, doubts=doubts, seen=seen)

    def turned(self, state: State, thing: str, face: str) -> None:
        was_seen = self.seen if state.context.given else self._sightings(state, (thing,), (state.where.get(thing),))
        set_face(state, thing, face)
        if face == FACE_UP:
            self.shown(state, None, (thing,))
        elif state.context.given:
            self.placed(state, thing)
        else:
            state.knowledge = self._replace(seen=was_seen)

    def placed(self, state: State, thing: str) -> None:
        """By a ruling's situation, so that nobody saw it go there."""

        def change(viewer: Viewer, lost: Table) -> Table:
            is_known = sees(state, viewer, thing) or (viewer, thing) in self.seen
            return _found(lost, (thing,)) if is_known else {**lost, thing: _GIVEN}

        self._change(state, change, viewer_of(state, state.where.get(thing, ())))

    def shuffled(self, state: State, place: Place) -> None:
        things, since = contents(state, place), Before.now(state)
        seen = self._sightings(state, things, [place] * len(things))
        for thing in things if self.secrecy.has_faces and sight_at(state, place) != "public" else ():
            set_face(state, thing, None)

        def change(viewer: Viewer, lost: Table) -> Table:
            return _merged(lost, self._unseen(state, viewer, things, place), since)

        self._change(state, change, seen=seen)

    def rearranged(self, state: State, place: Place, things: Items, arranger: Items) -> None:
        """Some of a zone's things, at random or as the `arranger` chose."""
        since, who = Before.now(state), [viewer_of(state, arranger)] if arranger else []

        def change(viewer: Viewer, lost: Table) -> Table:
            is_told = viewer is not None and viewer in who
            return lost if is_told else _merged(lost, self._unseen(state, viewer, things, place), since)

        self._change(state, change, *who, arrangers={**self.arrangers, place: arranger} if arranger else self.arrangers)

    def _unseen(self, state: State, viewer: Viewer, things: Items, place: Place | None) -> Items:
        if self.secrecy.has_faces:
            return tuple([each for each in things if not sees_there(state, viewer, each, place)])
        return () if sees_there(state, viewer, "", place) else things

    def decided(self, state: State, decision: Decision, items: Items) -> None:
        """Whoever cannot see a zone does not see which of its things is picked."""
        if decision.keep or state.goal or not items:
            return
        chooser = {viewer_of(state, decision.chooser)} if decision.kind == "choice" else set()
        doubts: dict[str, Doubt] = {}
        since = None
        for thing in items[0].things if type(items[0]) is Event else items:
            if type(thing) is not str:
                return
            if (place := state.where.get(thing)) and (sight := sight_at(state, place)) != "public":
                is_row = getattr(zone_at(state, place), "ordered", False) and decision.style == "things"
                among = decision.pool if is_row and not decision.by_faces else contents(state, place)
                holder = {viewer_of(state, place)} if sight == "private" else set()
                since = since or Before.now(state)
                doubts[thing] = Doubt(among, frozenset(chooser | holder) - {None}, since)
            elif thing in state.rules.program.kinds and thing not in state.types and decision.style == "things":
                earlier = (kind for each in decision.pool if each in self.doubts for kind in self.doubts[each].among)
                doubts[thing] = Doubt(tuple(sorted({*decision.pool, *earlier})), frozenset(chooser) - {None})
            elif thing.startswith(POSITION) and thing not in state.types:
                doubts[POSITION] = Doubt((), frozenset(chooser) - {None})
        if doubts:
            witnesses = (viewer for doubt in doubts.values() for viewer in doubt.witnesses)
            known = self._settled(state, tuple(doubts.keys() & state.where.keys()), ()) if self.doubts else self
            state.knowledge = known._replace(lost=known._with(witnesses), doubts={**known.doubts, **doubts})

    def moved(self, state: State, event: Event, things: Items, origins: Sequence[Place | None]) -> None:
        if state.goal and not (self.secrecy.has_faces or self.secrecy.is_read):
            return
        if self.doubts and (settled := self._settled(state, things, things, things)) is not self:
            settled.moved(state, event, things, origins)
            return
        place, seen = state.where.get(things[0]), self._sightings(state, things, origins)
        if self.secrecy.has_faces:
            _give_faces(state, things, origins, next(iter(FACINGS & event.tags), None))
        doubts, arrangers, tables = self.doubts, self.arrangers, self.lost
        if sight_at(state, place) == "private" and (holder := viewer_of(state, place or ())) not in tables:
            tables = self._with([holder])
        bundle = next((x for x in state.unsettled.get(place, ()) if x.members[0] in things), None) if place else None
        arranger, since = None, Before.now(state, things) if bundle else None
        if place and bundle and bundle.kind == "choice":
            arranger, arrangers = viewer_of(state, event.owner), {**arrangers, place: event.owner}
            tables = {**tables, arranger: tables.get(arranger, tables[None])}
        # A place may have been picked for a move that came to nothing.
        changed, slipped = {}, doubts.get(POSITION) if int in map(type, event.args) else None
        for viewer, lost in tables.items():
            unseen = self._unseen(state, viewer, things, place)
            if len(unseen) < len(things):
                lost = _found(lost, [each for each in things if each not in unseen] if unseen else things)
            if unseen:
                lost = self._followed(state, viewer, lost, unseen, dict(zip(things, origins, strict=True)))
                lost = self._made(state, viewer, lost, unseen) if NEW in event.tags else lost
                lost = _merged(lost, unseen, since) if bundle and (viewer is None or viewer != arranger) else lost
                if place and slipped and viewer not in slipped.witnesses:
                    pile = self._unseen(state, viewer, contents(state, place), place)
                    lost = _merged(lost, pile, Before.now(state, things))
            changed[viewer] = lost
        if doubts:
            done = {POSITION, *things, *map(state.types.get, things if NEW in event.tags else ())}
            doubts = {thing: doubt for thing, doubt in doubts.items() if thing not in done}
        state.knowledge = Knowledge(self.secrecy, changed, doubts, seen, arrangers, None, self.tells_apart)

    def _followed(self, state: State, viewer: Viewer, lost: Table, things: Items, origins: Mapping[str, Any]) -> Table:
        """A thing that goes unseen from an unordered zone could have been any of the unknown ones there."""
        for thing in things if self.doubts else ():
            if thing in self.doubts:
                lost = self._doubted(state, viewer, lost, thing, origins[thing], things)
        for origin in {origins[thing] for thing in things if thing in lost}:
            zone = zone_at(state, origin) if origin in state.zones else None
            if zone and zone.sight != "public" and not zone.ordered:
                there = (*contents(state, origin), *(each for each in things if origins[each] == origin))
                lost = _merged(lost, [each for each in there if each in lost], None)
        return lost

    def _made(self, state: State, viewer: Viewer, lost: Table, things: Items) -> Table:
        """What is made unseen is unknown if its kind was picked unseen, or is that of a thing that is."""
        env = next((frame.env for frame in reversed(state.stack) if frame.code.flow), {})
        named = (x for name, its in env.items() if name[0] == "%" and type(its) is tuple for x in its)
        unknown = self.unknown(state, viewer)
        originals = {state.types[each]: unknown[each] for each in named if type(each) is str and each in unknown}
        for thing in things:
            doubt, original = self.doubts.get(kind := state.types[thing]), originals.get(kind)
            if doubt and viewer not in doubt.witnesses:
                lost = {**lost, thing: Lost(object(), None, doubt.among)}
            elif original:
                pool = (each.kinds or [state.types[x]] for x, each in unknown.items() if each.pool == original.pool)
                lost = {**lost, thing: Lost(object(), None, tuple(sorted({x for kinds in pool for x in kinds})))}
        return lost


def first_knowledge(rules: Rules, lines: Sequence[Step] | None) -> Knowledge | None:
    """A whole game keeps it if anything is hidden, and a ruling only if that can bear on its answer."""
    own = rules.secrecy
    if lines is None:
        return Knowledge(own, tells_apart=own.is_read) if own.hides else None
    asked = secrecy_of(rules.program, walk(*(node for line in lines for node in (line.effect, line.value))))
    both = Secrecy(*map(or_, own, asked))
    # A saved game must meet the same decisions as it did when it was played.
    tells_apart = own.is_read or (asked.is_read and all(line.moves is None for line in lines))
    return Knowledge(both, tells_apart=tells_apart) if both.has_faces or both.has_choices or both.is_read else None


def _give_faces(state: State, things: Items, origins: Sequence[Place | None], face: str | None) -> None:
    """Unless the move says otherwise, a thing keeps its face only within its zone, or within play."""
    for thing, origin in zip(things, origins, strict=True):
        ends = origin, state.where.get(thing)
        is_in_play = all(place and getattr(zone_at(state, place), "active", False) for place in ends)
        if face or not (is_in_play or origin == ends[1]):
            set_face(state, thing, face)
