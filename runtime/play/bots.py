"""Bots: who sits where, and how each seat answers. A seat follows its policy, and leaves all else to luck."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

from ...compiler.lowering.moves import OFFERED
from .. import engine
from ..engine import Decision, Machine, Observer, Session, State, StoppedError
from ..engine.decisions import MOST_OPTIONS, Items, RefusedError, UndecidedError
from ..engine.records import Event

RANDOM = "random"
_YES, _NO = ("yes",), ("no",)
# Among the actions that a choice leads to, this says that the text did not name them.
_ANY_ACTION = None
# How far a bot looks to see which actions a choice leads to.
_CHOICES_AHEAD, _STEPS_AHEAD = 4, 20_000


def at_random(decision: Decision, luck: Random) -> Items:
    """Each size of answer is as likely as any other. Items count by their weights, or else by their shares."""
    least, most, pool = decision.least, decision.most, decision.pool
    size = least if least == most else luck.randint(least, most)
    if decision.weights:
        total, weights = sum(decision.weights), decision.weights
        return tuple(pool[at] for at in sorted(_weighed(weights, luck.randrange(total)) for _ in range(size)))
    units = (
        [at for at, share in enumerate(decision.shares) for _ in range(share)] if decision.shares else range(len(pool))
    )
    return tuple(pool[at] for at in sorted(luck.sample(units, min(size, len(units)))))


def _weighed(weights: Sequence[int], drawn: int) -> int:
    return next(at for at, weight in enumerate(weights) if (drawn := drawn - weight) < 0)


class Bots:
    """Chance, choices and each unknown draw on separate streams, so that a change to one leaves the others in step."""

    def __init__(self, machine: Machine, seed: str, bots: Sequence[str]) -> None:
        self._seed, self.chance, self._luck = seed, Random(f"{seed}/chance"), Random(f"{seed}/choice")
        self._book, self._order = machine.book, self._luck.sample(bots, len(bots))
        named = (action for name in bots if name != RANDOM for action in self._book.policy(name)[1])
        self._types = machine.once(("seats", tuple(bots)), lambda: machine.program.seat_types({*named}))
        self._seats: dict[str, str] = {}
        self._planned: Items = ()

    def seats(self, state: State) -> dict[str, str]:
        """Each seat's bot. The bots are dealt round the table, again and again if there are too few."""
        return {seat: self._order[at % len(self._order)] for at, seat in enumerate(state.of_types(self._types))}

    def is_seat(self, state: State, thing: str) -> bool:
        return state.types.get(thing) in self._types

    def _policy_of(self, state: State, subject: Items) -> str | None:
        if not subject or not self.is_seat(state, subject[0]):
            return None
        if subject[0] not in self._seats:
            self._seats = self.seats(state)
        name = self._seats[subject[0]]
        return None if name == RANDOM else name

    def respond(self, state: State, decision: Decision) -> Items:
        """Raises UndecidedError if something else must be settled first."""
        if decision.kind != "choice":
            return self._draw(decision)
        policy, subject = self._policy_of(state, decision.chooser), decision.chooser[:1]
        if decision.style == "whether to act":
            # A policy stops when it has no legal line. A random bot stops half the time.
            wants_to = subject and (policy or self._luck.random() < 0.5)
            self._planned = self._think(state, policy, subject) if wants_to else ()
            return _YES if self._planned else _NO
        if decision.style == "actions":
            move, self._planned = self._planned, ()
            return subject and (
                move or (policy and self._think(state, policy, subject)) or self._think(state, None, subject)
            )
        is_plain = decision.most == 1 and not decision.incidental
        items = (self._steer(state, decision, policy) if policy and is_plain else None) or self._draw(decision)
        if not state.context.guard or engine.is_viable(state, decision, items):
            return items
        others = [*map(decision.taken, islice(decision.answers(), MOST_OPTIONS))]
        self._luck.shuffle(others)
        return next((each for each in others if engine.is_viable(state, decision, each)), items)

    def _draw(self, decision: Decision) -> Items:
        if decision.fact is not None:
            place = "" if decision.point else f"{decision.span.line}:{decision.span.column}"
            return at_random(decision, Random(f"{self._seed}/{decision.what}/{place}"))
        return at_random(decision, self.chance if decision.kind == "chance" else self._luck)

    def _think(self, state: State, policy: str | None, subject: Items, offered: Items = ()) -> Items:
        """The move that a policy gives, or with None any legal one. What its own lines leave open is left to luck."""
        state.session.luck = self._luck
        while True:
            try:
                move: Items = engine.evaluate(state, self._book.policy(policy)[0], {"you": subject, OFFERED: offered})
                return move
            except UndecidedError as undecided:
                if undecided.decision.site is None:
                    raise
                engine.take(state, undecided.decision, at_random(undecided.decision, self._luck))

    def _steer(self, state: State, decision: Decision, policy: str) -> Items | None:
        """Where the text names the action, as in "you may buy a card", a policy that speaks of it still decides."""
        offers = {items: _actions_after(state, decision, items) for items in map(decision.taken, decision.answers())}
        spoken_of = self._book.policy(policy)[1]
        others = [
            x for x, deeds in offers.items() if not any(r is _ANY_ACTION or r.name in spoken_of for r, _ in deeds)
        ]
        if len(others) == len(offers):
            return None
        if move := self._think(state, policy, decision.chooser[:1], tuple(set().union(*offers.values()))):
            return self._luck.choice([items for items, deeds in offers.items() if move[0][:2] in deeds])
        return self._luck.choice(others) if others else None


class _ReachedError(Exception):
    def __init__(self, action: Event) -> None:
        self.action = action


class _Scout(Observer):
    """Stops a copy of the game at the first action."""

    def acted(self, state: State, action: Event) -> None:
        raise _ReachedError(action)


def _actions_after(state: State, decision: Decision, items: Items) -> set[Items]:
    """The chooser's actions that an answer leads straight to, with nothing but more of their choices in between."""
    session, subject = Session(state.session.prefer, _STEPS_AHEAD), decision.chooser[:1]

    def follow(start: State, met: Decision, given: Items, depth: int) -> Iterator[Items]:
        if given in ((), _NO):
            return
        twin = start.copy()
        twin.session, twin.fired = session, session.fired
        engine.take(twin, met, given)
        found: list[Items] = []
        try:
            following = engine.advance(twin, _Scout())
            following = engine.listed(following) if isinstance(following, Decision) else following
        except _ReachedError as reached:
            following, found = engine.Done(), [reached.action[:2]]
        except (StoppedError, RefusedError):
            return
        if (twin.values, twin.where, twin.periods) != (state.values, state.where, state.periods):
            return
        if isinstance(following, Decision) and following.style == "actions":
            found = [(_ANY_ACTION, (following.chooser,)), *(move[:2] for move in following.pool)]
        elif isinstance(following, Decision) and following.kind == "choice" and following.chooser == decision.chooser:
            for answer in following.answers() if following.most == 1 and depth else ():
                yield from follow(twin, following, following.taken(answer), depth - 1)
        yield from found

    return {deed for deed in follow(state, decision, items, _CHOICES_AHEAD) if deed[1][0] == subject}
