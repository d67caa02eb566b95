"""The state of a game: tables of cells and a stack of frames, cheap to copy and to compare at any decision."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from operator import countOf
from random import Random
from typing import Any, TypeVar

from ...compiler.core.points import Point
from ...compiler.model.program import GAME_ID, THE_GAME, Block
from ...dsl.diagnostics import Span
from .decisions import Decision, Items, RefusedError, StoppedError, UndecidedError
from .records import (
    Cluster,
    Context,
    EffectRef,
    Env,
    Event,
    Installed,
    Live,
    Period,
    Place,
    Script,
    Sighting,
    Snapshot,
    Square,
    TraceStep,
)
from .rules import Code, Rules
from .source import written

_T = TypeVar("_T")
STEPS_PER_RUN = 100_000
DEEPEST_STACK = 4000


@dataclass
class Session:
    """What all the runs of one question share. An answer rests on the blocks that `fired` or were `consulted`."""

    prefer: dict[str, str]
    steps_left: int
    # The open points that a ruling settles for itself.
    settled: dict[str, int] = field(default_factory=dict)
    fired: dict[Block, None] = field(default_factory=dict)
    consulted: dict[Block, None] = field(default_factory=dict)
    # Whether to skip orders and options that cannot matter, and whether that must leave the odds as they are too.
    prune: bool = True
    keeps_odds: bool = False
    # For a witness: to try each unknown at one value only; whether the situation was open or already over; and which
    # text a "can't" has stopped.
    one_value: bool = False
    unsettled_start: bool = False
    blocked: set[tuple[Span, Any]] | None = None
    # Whether `rolling: 4, 5` is two dice and not two totals, and whether a script could have been read so.
    by_die: bool = False
    could_be_by_die: bool = False
    # How many orders and open points a `playing:` ruling passes after its last line, and whether it then met another.
    passes: int = 0
    could_play_on: bool = False
    # While runs are being traced: the moves that have been listed, since many runs start alike.
    listings: dict[Hashable, Items] | None = None
    # What shuffles, if only one game is being played; and what a policy leaves to luck.
    dealer: Random | None = None
    luck: Random | None = None
    # The types of card that are left out: each for one seat, or with None for all.
    withheld: Mapping[str, str | None] = field(default_factory=dict)

    def aside(self) -> Session:
        """For reading that must not bear on the run."""
        return replace(self, fired={}, consulted={}, blocked=None, steps_left=10**6, dealer=None)


class Observer:
    """Is told what happens. Steps are put into words only for one that `wants_words`."""

    wants_words = False

    def told(self, state: State, step: TraceStep) -> None:
        pass

    def began(self, state: State) -> None:
        """A ruling's `when` line is about to be run."""

    def started(self, state: State, period: Period) -> None:
        pass

    def acted(self, state: State, action: Event) -> None:
        pass

    def happened(self, state: State, event: Event) -> None:
        """An event or a procedure is about to be done, a move is about to be made, or a result has been given."""

    def used(self, state: State, things: Items, user: Items, way: str) -> None:
        """A thing's text is "resolved", or one of its abilities is "triggered"."""

    def stuck(self, state: State, why: str, span: Span) -> None:
        """Someone had to act and could not."""


class Frame:
    """A frame that has a `key` may be in several states, and is copied before it is changed."""

    __slots__ = ("code", "context", "env", "key", "outer", "pc")

    def __init__(self, code: Code, env: Env, context: Context, pc: int = 0, outer: tuple[Context, ...] = ()) -> None:
        self.code, self.env, self.context, self.pc = code, env, context, pc
        # The contexts to go back to, as each stretch that has its own comes to an end.
        self.outer = outer
        self.key: Items | None = None

    def copy(self) -> Frame:
        return Frame(self.code, self.env.copy(), self.context, self.pc, self.outer)

    def live_values(self) -> Items:
        live = self.code.live
        return tuple(self.env.values() if live is None else map(self.env.get, live[self.pc]))

    def freeze(self) -> Items:
        self.key = self.code, self.pc, self.context, self.outer, self.live_values()
        return self.key


class Done:
    """Nothing is left to run, unless it is PAUSED."""


def _rest(state: State, frame: Frame) -> Done:
    frame.pc = 0
    return DONE


DONE, PAUSED, _BASE = Done(), Done(), Code([_rest])
NO_ANSWERS: Mapping[Hashable, Items] = {}
_FIELDS = """
    rules session fired types unnamed squares square_names values where zones unsettled slots borrowed installed periods
    owners memory facts last latched waiting pending moment stack answers script marks steps step_limit observer
    is_told goal trials refusal census members live layout changed busy suspect is_past as_printed knowledge floor
""".split()  # noqa: SIM905
# A state is copied at every branch and trial, and this is several times quicker than a loop over its fields.
_fill = written([*(f"twin.{each} = state.{each}" for each in _FIELDS), "return twin"], "twin, state", {})


class State:
    """`types` lists the things in seat order, and `values` holds only what differs from the declared start.

    `values` and the stack are copied with a state. The tables of things are copied before they are next changed, if
    they are `borrowed`. Everything else is replaced and never changed, so copies share it.
    """

    __slots__ = _FIELDS

    def __init__(self, rules: Rules, session: Session) -> None:
        self.rules, self.session, self.fired = rules, session, session.fired
        self.types: dict[str, str] = {THE_GAME: GAME_ID}
        self.unnamed: frozenset[str] = frozenset()
        self.squares: dict[str, Square] = {}
        self.square_names: dict[Square, str] = {}
        self.values: dict[tuple[str, str], Any] = {}
        self.where: dict[str, Place] = {}
        self.zones: dict[Place, tuple[str, ...]] = {}
        self.unsettled: dict[Place, tuple[Cluster, ...]] = {}
        # Which slots are taken, of each zone that has an empty one before its last thing.
        self.slots: dict[Place, tuple[int, ...]] = {}
        # The numbers that a situation gives to things that have no card, which are as good as printed.
        self.as_printed: dict[tuple[str, str], Any] = {}
        self.borrowed = False
        # What each viewer remembers, where anything is hidden and that may matter.
        self.knowledge: Any = None
        self.installed: dict[EffectRef, Installed] = {}
        self.periods: tuple[Period, ...] = ()
        # For a thing that another holds: its first owner, and its owner if a hand or a pile changes that.
        self.owners: dict[str, tuple[str, str]] = {}
        # Logs, uses and the like, by a key that starts with which it is.
        self.memory: dict[Items, Any] = {}
        # The unknowns, readings and roundings that this run has assumed.
        self.facts: dict[Hashable, int] = {}
        # For a thing that has left play: how things stood before, and the values as it left.
        self.last: dict[str, tuple[Snapshot, dict[tuple[str, str], Any]]] = {}
        # "As soon as" rules whose condition holds, and triggers that have fired but not yet been taken up.
        self.latched: frozenset[Live] = frozenset()
        self.waiting: Items = ()
        # The events that replacements are looking at, innermost last; and how things stood before a batch under way.
        self.pending: Items = ()
        self.moment: Snapshot | None = None
        # A run pauses when no more frames are left than the `floor`.
        self.stack, self.floor = [Frame(_BASE, {}, Context())], 0
        # The answers that the current step has had, by site.
        self.answers = NO_ANSWERS
        self.script: Script | None = None
        self.marks: Items = ()
        self.steps, self.step_limit = 0, STEPS_PER_RUN
        self.observer: Observer | None = None
        self.is_told = False
        # In a trial run: the payment that it is to make, and how many trials it is within. After one: why it failed.
        self.goal: tuple[int, int] | None = None
        self.trials = 0
        self.refusal: RefusedError | None = None
        # Worked out from the above, and kept until that changes.
        self.census: dict[frozenset[str], tuple[str, ...]] = {}
        self.members: dict[frozenset[str], frozenset[str]] = {}
        self.live: dict[Hashable, Any] = {}
        self.layout: Hashable = None
        self.changed = -1
        # Values that are being worked out, a trigger that may be looping, and whether this only shows the past.
        self.busy: frozenset[Hashable] = frozenset()
        self.suspect: Any = None
        self.is_past = False

    def apart(self, values: dict[tuple[str, str], Any] | None = None) -> State:
        """A copy in which nothing is under way, and that nobody observes."""
        self.borrowed = True
        twin: State = _fill(State.__new__(State), self)
        twin.values, twin.stack = self.values.copy() if values is None else values, self.stack[:1]
        twin.observer, twin.is_told, twin.floor = None, False, 0
        return twin

    def copy(self) -> State:
        twin = self.apart()
        for frame in self.stack:
            if frame.key is None:
                frame.freeze()
        twin.stack, twin.suspect, twin.floor = self.stack.copy(), None, self.floor
        return twin

    def rearrange(self) -> None:
        """To be called before a change to the things, or to where they are."""
        if self.borrowed:
            self.where, self.zones, self.borrowed = self.where.copy(), self.zones.copy(), False
        self.layout = None
        self.changed = -1

    def visible(self) -> tuple[Hashable, ...]:
        """All that someone looking at the table could tell."""
        tables = self.types, self.where, self.zones, self.unsettled, self.slots, self.values, self.installed
        return tuple(frozenset(table.items()) for table in tables)

    def key(self) -> Hashable:
        """Equal for states that can go on only in the same ways."""
        if self.layout is None:
            tables = self.where, self.zones, self.unsettled, self.slots, self.owners
            self.layout = frozenset([tuple(self.types.items()), *(frozenset(table.items()) for table in tables)])
        frames = tuple([frame.key or frame.freeze() for frame in self.stack[1:]])
        rest = None
        if self.installed or self.facts or self.answers or self.waiting or self.pending or self.last:
            kept = self.installed, self.facts, self.answers
            waiting = frozenset((each, self.waiting.count(each)) for each in self.waiting)
            rest = *(frozenset(table.items()) for table in kept), waiting, self.pending, self._departures(frames)
        known = self.knowledge and self.knowledge.key()
        values = frozenset(self.values.items()), frozenset(self.memory.items()), known, self.floor
        return values, frames, self.layout, rest, self.periods, self.latched, self.moment, self.script, self.marks

    def _departures(self, frames: Items) -> Hashable:
        """How things left play matters only while some text has sighted them."""
        names = [value for frame in frames for value in frame[-1]] if self.last else []
        names += [each.seen for each in self.waiting] + [x for each in self.installed.values() for _, x in each.env]
        sightings = (
            each for value in names if type(value) is tuple and value and type(value[0]) is Sighting for each in value
        )
        return frozenset((thing, self.last[thing][0]) for thing, _ in sightings if thing in self.last)

    def snapshot(self) -> Snapshot:
        self.borrowed = True
        return Snapshot(
            values=self.values.copy(),
            where=self.where,
            zones=self.zones,
            unsettled=self.unsettled,
            slots=self.slots,
            installed=self.installed,
            owners=self.owners,
        )

    def at(self, snapshot: Snapshot) -> State:
        """For reading only. A thing that has been made since is read as it is now."""
        past = self.apart(self.values)
        for name, table in snapshot.tables.items():
            setattr(past, name, table)
        past.live, past.stack, past.is_past, past.moment = {}, self.stack, True, None
        if "types" in snapshot.tables:
            past.types, past.census, past.members = self.types | past.types, {}, {}
        elif len(past.where) < len(self.where):
            past.where = self.where | past.where
        return past

    def remember(self, key: Items, value: Any) -> None:
        self.memory = {**self.memory, key: value}

    def forget(self, *keys: Items) -> None:
        self.memory = {key: value for key, value in self.memory.items() if key not in keys}

    # Things

    def of_types(self, types: frozenset[str]) -> tuple[str, ...]:
        """In seat order, with those that have left the game."""
        found = self.census.get(types)
        if found is None:
            found = self.census[types] = tuple(compress(self.types, map(types.__contains__, self.types.values())))
        return found

    def set_of_types(self, types: frozenset[str]) -> frozenset[str]:
        found = self.members.get(types)
        if found is None:
            found = self.members[types] = frozenset(self.of_types(types))
        return found

    def new_names(self, kind: str, count: int, types: Mapping[str, str]) -> tuple[str, ...]:
        """For things that are to join these. The first of a card goes by the card's own name."""
        title, number = self.rules.program.kinds[kind].name, countOf(types.values(), kind)
        made: list[str] = []
        while len(made) < count:
            number += 1
            if (name := title if number == 1 and kind != title else f"{title} {number}") not in types:
                made.append(name)
        return tuple(made)

    def add(self, names: Sequence[str], kind: str, are_unnamed: bool) -> None:
        self.add_all(dict.fromkeys(names, kind), are_unnamed)

    def add_all(self, types: dict[str, str], are_unnamed: bool) -> None:
        self.rearrange()
        self.types, kinds = self.types | types, set(types.values())
        self.unnamed = self.unnamed.union(types) if are_unnamed else self.unnamed
        self.census = {key: found for key, found in self.census.items() if key.isdisjoint(kinds)}
        self.members = {key: found for key, found in self.members.items() if key.isdisjoint(kinds)}
        self.relist({topic for kind in kinds for topic in self.rules.topics_of.get(kind, ())})

    def relist(self, topics: Iterable[Hashable]) -> None:
        """The text on these topics may have become live, or ceased to be. What is kept for each verb rests on that."""
        if topics:
            self.live = {key: found for key, found in self.live.items() if type(key) is tuple and key not in topics}

    def depth(self, period: str) -> int:
        return [each[0] for each in self.periods].count(period)

    # Running

    @property
    def context(self) -> Context:
        return self.stack[-1].context

    def push(self, code: Code, env: Env, context: Context) -> bool:
        if len(self.stack) > DEEPEST_STACK:
            raise StoppedError("budget", "the step budget ran out, with effects still leading to further effects")
        self.stack.append(Frame(code, env, context))
        return True

    def frame(self, at: int = -1) -> Frame:
        """To be changed."""
        if self.stack[at].key is not None:
            self.stack[at] = self.stack[at].copy()
        return self.stack[at]

    def say(self, text: str, span: Span, sort: str = "") -> None:
        if self.observer:
            self.observer.told(self, TraceStep(text, span, sort))

    def fire(self, block: Block | None) -> None:
        if block is not None:
            self.fired[block] = None

    def refuse(self, reason: str, span: Span) -> RefusedError:
        paying = self.context.paying
        return RefusedError(f"the cost '{paying}' cannot be paid: {reason}" if paying else reason, span)

    # Decisions within a step, which must all be made before it changes anything

    def decide(self, decision: Decision) -> Items:
        if decision.site not in self.answers:
            raise UndecidedError(decision)
        return self.answers[decision.site]

    def assume(self, fact: Hashable, decision: Callable[[], Decision]) -> int:
        """The index of the option that this run takes to be so, from the first time that it matters."""
        if fact not in self.facts:
            asked = decision()
            asked.fact = fact
            if len(asked.pool) > 1 and not (asked.kind == "unknown" and self.session.one_value):
                raise UndecidedError(asked)
            return len(asked.pool) // 2
        return self.facts[fact]

    def stated_way(self, point: Point) -> int | None:
        settled = self.rules.program.settled.get(point.name)
        return self.session.settled.get(point.name, settled[0] if settled else None)

    def reading(self, point: Point, span: Span) -> int:
        if point.name in self.session.settled:
            return self.session.settled[point.name]
        if settled := self.rules.program.settled.get(point.name):
            self.session.consulted[settled[1]] = None
            return settled[0]
        return self.assume(
            ("point", point), lambda: Decision("reading", span, what=point.what, pool=point.ways, point=point)
        )

    def despite(self, undecided: UndecidedError, compute: Callable[[], _T]) -> _T:
        """A value that comes out the same whatever an unknown is, so that there is no need to branch."""
        decision, facts, results = undecided.decision, self.facts, list[_T]()
        if decision.kind != "unknown" or decision.fact is None:
            raise undecided
        try:
            for index in range(len(decision.pool)):
                self.facts = {**facts, decision.fact: index}
                self.session.steps_left -= 1
                results.append(self.whichever(compute))
                if results[-1] != results[0] or self.session.steps_left < 0:
                    raise undecided
        except (UndecidedError, StoppedError):
            raise undecided from None
        finally:
            self.facts = facts
        return results[0]

    def whichever(self, compute: Callable[[], _T]) -> _T:
        try:
            return compute()
        except UndecidedError as undecided:
            return self.despite(undecided, compute)

    def unless_busy(self, key: Hashable, compute: Callable[[], _T]) -> _T | None:
        """Text is left out of the working out of its own condition or amount."""
        if key in (busy := self.busy):
            return None
        self.busy = busy | {key}
        try:
            return compute()
        finally:
            self.busy = busy
