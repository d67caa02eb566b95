"""Suspects for `order-conflict`: texts that can be due together, get in each other's way, and have no stated order.

The texts of a timing window are grouped by their *signature*: what they read and write, and what stated orders call
them. Groups are matched through the keys that they share, so the work does not grow with the number of pairs.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, combinations, product

from ..core.footprints import Access, Footprint, interfere, limit_cell
from ..core.nodes import Watch
from ..core.primitives import EVERYTHING, LUCK
from ..model import ir
from ..model.abilities import WATCH, Ability, Topic
from ..model.program import Orders
from .causes import Causes, Unit
from .exclusion import exclusion
from .likeness import Likeness
from .suspects import Lead, Suspect, across, among, in_turns

CODE = "order-conflict"
_MODES = ("read", "write", "add", "take")
# Of two modifiers of one number, only two sums with one floor, or two products, give the same either way round.
_AS_MODIFIER = {"+": "add", "*": "take", "=": "write"}
_MOST_WAYS = 30
# The events, and the texts, that can make two things due at once.
_Occasion = tuple[tuple[str, ...], tuple[Unit, ...]]


def is_settled(orders: Orders, one: Ability, other: Ability) -> bool:
    if any(pair in orders.before or pair[::-1] in orders.before for pair in product(one.names, other.names)):
        return True
    if any(bool(one.names & ends) != bool(other.names & ends) for ends in (orders.first, orders.last)):
        return True
    chosen = (each.names for each in orders.tiebreaks if each.how == "choice")
    return any(not names or (names & one.names and names & other.names) for names in chosen)


def are_rival_readings(one: Ability, other: Ability) -> bool:
    return one.block.name == other.block.name and one.block.reading != other.block.reading


def _set_the_same(one: Ability, other: Ability) -> bool:
    if not (isinstance(one.text, ir.Modifier) and isinstance(other.text, ir.Modifier)):
        return False
    is_same_amount = isinstance(one.text.amount, ir.Const) and one.text.amount == other.text.amount
    return (one.text.op, one.text.floor) == (other.text.op, other.text.floor) and (is_same_amount or one.text.op == "+")


def _has_copies(ability: Ability) -> bool:
    return bool(ability.kind or ability.lasting or ability.granted)


@dataclass(eq=False)
class _Group:
    """The families of texts that have one signature."""

    seat: int
    footprint: Footprint
    families: list[list[Ability]] = field(default_factory=list)

    @property
    def head(self) -> Ability:
        return self.families[0][0]


class _Window:
    def __init__(self, groups: list[_Group]) -> None:
        self.groups = groups
        self._by_access: dict[tuple[str, str], list[_Group]] = {}
        for group in groups:
            for key, mode in {(access.key, access.mode) for access in group.footprint}:
                self._by_access.setdefault((key, mode), []).append(group)

    def in_the_way(self, footprint: Footprint) -> Iterator[_Group]:
        wanted = sorted(
            {(each.key, mode) for each in footprint for mode in _MODES if mode != each.mode or mode == "write"}
        )
        found = [self._by_access.get(each, []) for each in (*wanted, (EVERYTHING, "write"))]
        seen: set[_Group] = set()
        for group in self.groups if any(each.key == EVERYTHING for each in footprint) else chain(*found):
            if group not in seen:
                seen.add(group)
                yield group


class _Meetings:
    def __init__(self, causes: Causes, likeness: Likeness, own: Collection[Unit] | None) -> None:
        self.causes, self.likeness, self.own = causes, likeness, own
        self.exclusion = exclusion(causes)
        self._windows: dict[Topic, _Window] = {}

    def leads(self) -> Iterator[Lead]:
        for topic in self.causes.index:
            if topic[0] in ("trigger", "after", "replacement", "modifier", "watch"):
                for group in self._window(topic).groups:
                    texts = [each for family in group.families for each in family]
                    yield Lead(CODE, texts, in_turns(self._pairings(topic, group)))

    def _footprint(self, ability: Ability) -> Footprint:
        if isinstance(ability.text, ir.Modifier):
            mode = _AS_MODIFIER[ability.text.op] if ability.text.floor is None else "write"
            return frozenset({Access(mode, ability.text.name)})
        # What a replacement or a batch of "as soon as" rules sets off waits until they are all done.
        return self.causes.footprint(ability, isinstance(ability.text, ir.Trigger))

    def _is_wanted(self, ability: Ability) -> bool:
        return self.own is None or ability in self.own

    def _window(self, topic: Topic) -> _Window:
        if topic not in self._windows:
            groups: dict[Hashable, _Group] = {}
            for family in self.likeness.families(self.causes.index[topic]):
                head = family[0]
                # Its own limit is no other text's concern.
                footprint = self._footprint(head) - {Access("write", limit_cell(self.causes.texts[head]))}
                watched = self.causes.watched(head) if topic == WATCH else None
                reading = head.block if head.block.reading else None
                signature = footprint, watched, reading, self.likeness.stated_names(head), self._is_wanted(head)
                groups.setdefault(signature, _Group(len(groups), footprint)).families.append(family)
            self._windows[topic] = _Window([*groups.values()])
        return self._windows[topic]

    def _is_open(self, one: Ability, other: Ability) -> bool:
        is_wanted = self._is_wanted(one) or self._is_wanted(other)
        return (
            is_wanted and not is_settled(self.causes.program.orders, one, other) and not are_rival_readings(one, other)
        )

    def _pairings(self, topic: Topic, group: _Group) -> Iterator[Iterator[Suspect]]:
        """For each two families that can meet, their suspects."""

        def suspects(pairs: Iterator[tuple[Ability, Ability]], occasion: _Occasion) -> Iterator[Suspect]:
            return (
                Suspect(CODE, pair, *occasion)
                for pair in pairs
                if not (_set_the_same(*pair) or self._apart(topic, *pair))
            )

        rivals = (
            (other, self._occasion(topic, group.head, other.head))
            for other in self._window(topic).in_the_way(group.footprint)
            if other.seat >= group.seat and self._is_open(group.head, other.head)
        )
        further = (
            (other, ((), tuple(ways)))
            for event, ways in self._shared_clauses.get(topic, {}).items()
            for other in self._window((topic[0], event)).in_the_way(group.footprint)
            if self._is_open(group.head, other.head)
        )
        for other, occasion in chain(rivals, further):
            if occasion and other is group:
                yield from (suspects(across(*pair), occasion) for pair in among(group.families))
                yield from (suspects(among(family), occasion) for family in group.families)
            elif occasion:
                yield from (suspects(across(*pair), occasion) for pair in across(group.families, other.families))
        for family in group.families if self._is_open(group.head, group.head) else ():
            if twice := self._twice_due(topic, family[0]):
                yield suspects(zip(family, family, strict=True), twice)

    def _apart(self, topic: Topic, one: Ability, other: Ability) -> bool:
        """Whether they are never both there, or only where they are about different things and do not interfere."""
        if self.exclusion.never_together(one, other):
            return True
        if one is other or not self.exclusion.never_of_one_event(one, other):
            return False
        is_edge = topic[1].startswith(("#start", "#end"))
        return is_edge or not interfere(self._footprint(one), self._footprint(other), same_thing=False)

    def _occasion(self, topic: Topic, one: Ability, other: Ability) -> _Occasion | None:
        if topic != WATCH:
            return () if topic[0] == "modifier" else (topic[1],), ()
        causes, reads = self.causes, (self.causes.watched(one), self.causes.watched(other))
        events = tuple(name for name in causes.program.routines if causes.changes(name) & reads[0] & reads[1])
        ways = (unit for keys, units in self._writers.items() if keys & reads[0] and keys & reads[1] for unit in units)
        found = events, tuple(dict.fromkeys(ways))[:_MOST_WAYS]
        return found if any(found) else None

    def _twice_due(self, topic: Topic, ability: Ability) -> _Occasion | None:
        """Two copies of a card may be about the same thing. One rule's firings differ only in what they are about."""
        text, footprint = ability.text, self._footprint(ability)
        if isinstance(watch := self.causes.footprints.book.standing(self.causes.texts[ability]), Watch) and watch.binds:
            found = self.causes.footprints.of_node(watch.body, watch.binds[0].var, consequences=False)
            footprint = frozenset(each for each in found if each.key != LUCK)
        if not interfere(footprint, footprint, _has_copies(ability)):
            return None
        if _has_copies(ability) and not isinstance(text, ir.Trigger | ir.Replacement):
            return self._occasion(topic, ability, ability)
        if isinstance(text, ir.Watch):
            occasion = self._occasion(topic, ability, ability) if text.binds else None
            ways = occasion[1] if occasion else ()
        else:
            routine = self.causes.program.routines.get(topic[1]) if topic[0] != "modifier" else None
            is_batched = routine and routine.sort in ("event", "builtin") and routine.op not in ("start", "end")
            ways = tuple(self._on_several.get(topic[1], ()))[:_MOST_WAYS] if is_batched else ()
        # Copies that each wait for their own bearer meet only in a clause on several things.
        return ((topic[1],), ways) if _has_copies(ability) else ((), ways) if ways else None

    @cached_property
    def _clauses(self) -> dict[tuple[tuple[str, ...], bool], dict[Unit, None]]:
        """By a clause's routines, and whether it is on several things: a few of the texts that have such a clause."""
        found: dict[tuple[tuple[str, ...], bool], dict[Unit, None]] = {}
        for unit in self.causes.units:
            for node in self.causes.nodes(unit):
                if type(node) is ir.Batch or type(node) is ir.Together:
                    batches = node.batches if isinstance(node, ir.Together) else (node,)
                    acts = tuple(act.routine for batch in batches for act in batch.acts)
                    units = found.setdefault((acts, any(bind.each for each in batches for bind in each.binds)), {})
                    if len(units) < _MOST_WAYS:
                        units[unit] = None
        return found

    def _events(self, acts: Sequence[str]) -> frozenset[str]:
        bodies = (self.causes.events(self.causes.program.routines[name]) for name in acts)
        return frozenset(self.causes.direct_events(ir.Act(name, ()) for name in acts)).union(*bodies)

    @cached_property
    def _writers(self) -> dict[frozenset[str], dict[Unit, None]]:
        found: dict[frozenset[str], dict[Unit, None]] = {}
        for (acts, _), units in self._clauses.items():
            found.setdefault(frozenset[str]().union(*map(self.causes.changes, self._events(acts))), {}).update(units)
        return found

    @cached_property
    def _on_several(self) -> dict[str, dict[Unit, None]]:
        found: dict[str, dict[Unit, None]] = {}
        for (acts, is_on_several), units in self._clauses.items():
            for event in self._events(acts) if is_on_several or acts[1:] else ():
                found.setdefault(event, {}).update(units)
        return found

    @cached_property
    def _shared_clauses(self) -> dict[Topic, dict[str, dict[Unit, None]]]:
        """For the texts that wait for one event: the other events that one clause brings about along with it."""
        found: dict[Topic, dict[str, dict[Unit, None]]] = {}
        for (acts, _), units in self._clauses.items():
            pairs = (product(self._events([one]), self._events([other])) for one, other in combinations(acts, 2))
            for (first, second), sort in product(sorted(map(sorted, chain(*pairs))), ("trigger", "replacement")):
                if first != second and (sort, second) in self.causes.index:
                    found.setdefault((sort, first), {}).setdefault(second, {}).update(units)
        return found


def order_leads(causes: Causes, likeness: Likeness, own: Collection[Unit] | None) -> Iterator[Lead]:
    if not any(each.how == "choice" and not each.names for each in causes.program.orders.tiebreaks):
        yield from _Meetings(causes, likeness, own).leads()
