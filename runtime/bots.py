"""Bots: who sits where, and how each seat answers. A seat follows its policy, and leaves all else to luck."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from random import Random

from ..dsl.diagnostics import Span
from .actions import legal_actions, refusal
from .decisions import Answer, Decision, RefusedError, StoppedError, UndecidedError
from .machine import Machine
from .picks import MOST_OPTIONS
from .policies import Policy, Search, any_action, policy_named
from .run import Pilot, Run, Session
from .state import Event, Items, World

RANDOM = "random"
_ANYTHING = Policy(RANDOM, (any_action,), frozenset())
_NO = (1,)
# Among the actions that a choice leads to, this says that the text did not name them.
_ANY_ACTION = "#any"
# How far a bot looks to see which actions a choice leads to.
_CHOICES_AHEAD, _STEPS_AHEAD = 4, 20_000


def at_random(decision: Decision, luck: Random) -> Answer:
    """Each size of answer is as likely as any other. Options count by their weights, or else by their limits."""
    least, most, weights = decision.least, decision.most, decision.weights
    size = least if least == most else luck.randint(least, most)
    if weights:
        totals = [*accumulate(weights)]
        return tuple(sorted(bisect_right(totals, luck.randrange(totals[-1])) for _ in range(size)))
    if size == 1 and not decision.limits:
        return (luck.randrange(len(decision.options)),)
    units = [at for at, limit in enumerate(decision.limits or [1] * len(decision.options)) for _ in range(limit)]
    return tuple(sorted(luck.sample(units, min(size, len(units)))))


def _seat_types(machine: Machine, bots: Sequence[str]) -> frozenset[str]:
    named = {action for name in bots if name != RANDOM for action in policy_named(machine, name).actions}
    return machine.seat_types(named)


class Bots(Pilot):
    """Chance, choices and each unknown draw on separate streams, so that a change to one leaves the others in step."""

    def __init__(self, machine: Machine, seed: str, bots: Sequence[str]) -> None:
        self._seed, self._chance, self._luck = seed, Random(f"{seed}/chance"), Random(f"{seed}/choice")
        self._machine, self._order = machine, self._luck.sample(bots, len(bots))
        self._types = machine.once(("seats", tuple(bots)), lambda: _seat_types(machine, bots))
        self._seats: dict[str, str] = {}
        self._planned: Event | None = None
        self._thinking = False

    def seats(self, world: World) -> dict[str, str]:
        """Each seat's bot. The bots are dealt round the table, again and again if there are too few."""
        seats = [thing for thing, kind in world.types.items() if kind in self._types]
        return {seat: self._order[at % len(self._order)] for at, seat in enumerate(seats)}

    def is_seat(self, run: Run, thing: str) -> bool:
        return run.world.types.get(thing) in self._types

    def policy_of(self, run: Run, subject: Items) -> Policy | None:
        if not subject or not self.is_seat(run, subject[0]):
            return None
        if subject[0] not in self._seats:
            self._seats = self.seats(run.world)
        name = self._seats[subject[0]]
        return None if name == RANDOM else policy_named(self._machine, name)

    def answered(self, run: Run, decision: Decision, answer: Answer) -> None:
        """Told of each answer that is part of the game, and not only of a bot's thoughts."""

    def answer(self, run: Run, decision: Decision) -> Answer | None:
        if self._thinking and not decision.keep:
            return at_random(decision, self._luck)
        # Either of these tries answers out on copies of the run, which can be made only between steps.
        is_weighed = decision.kind == "choice" and (run.context.guard or self._steering(run, decision))
        if is_weighed:
            return None
        answer = self._draw(decision)
        self.answered(run, decision, answer)
        return answer

    def respond(self, run: Run, decision: Decision) -> Answer:
        """The answer to a decision that has stopped the run. Raises if another must be settled first."""
        if decision.kind != "choice":
            return self._draw(decision)
        policy = self._steering(run, decision)
        answer = (policy and self._steer(run, decision, policy)) or self._draw(decision)
        if not run.context.guard or run.viable(decision, answer):
            return answer
        others = [*islice(decision.answers(), MOST_OPTIONS)]
        self._luck.shuffle(others)
        return next((each for each in others if run.viable(decision, each)), answer)

    def _draw(self, decision: Decision) -> Answer:
        if decision.fact is not None:
            return at_random(
                decision, Random(f"{self._seed}/{decision.what}/{decision.span.line}:{decision.span.column}")
            )
        return at_random(decision, self._chance if decision.kind == "chance" else self._luck)

    def shuffled(self, things: Items) -> Items:
        order = [*things]
        self._chance.shuffle(order)
        return tuple(order)

    def wants_to_act(self, run: Run, subject: Items, span: Span) -> bool | None:
        """A policy stops when it has no legal line. A random bot stops half the time."""
        policy = self.policy_of(run, subject)
        if subject and (policy or self._luck.random() < 0.5):
            self._planned = self._legal_move(run, subject, span, policy or _ANYTHING)
        return self._planned is not None

    def move(self, run: Run, subject: Items, span: Span) -> Event | None:
        move, self._planned = self._planned, None
        if move is None and (policy := self.policy_of(run, subject)):
            move = self._legal_move(run, subject, span, policy)
        return move or self._legal_move(run, subject, span, _ANYTHING)

    def _legal_move(self, run: Run, subject: Items, span: Span, policy: Policy) -> Event | None:
        return self._think(
            policy, Search(run, subject[:1], span, self._luck, lambda move: not refusal(run, move, why=False), True)
        )

    def _think(self, policy: Policy, search: Search) -> Event | None:
        run = search.run
        before = run.answers, run.used, run.singled
        self._thinking, run.answers, run.used, run.singled = True, (), 0, set()
        try:
            return policy.first_move(search)
        finally:
            self._thinking = False
            run.answers, run.used, run.singled = before

    def _steering(self, run: Run, decision: Decision) -> Policy | None:
        is_plain = decision.most == 1 and not decision.incidental
        return self.policy_of(run, decision.chooser) if is_plain else None

    def _steer(self, run: Run, decision: Decision, policy: Policy) -> Answer | None:
        """Where the text names the action, as in "you may buy a card", a policy that speaks of it still decides."""
        offers = {answer: _actions_after(run, decision, answer) for answer in decision.answers()}
        spoken_of = policy.actions | {_ANY_ACTION}
        others = [answer for answer, offered in offers.items() if spoken_of.isdisjoint(name for name, _ in offered)]
        if len(others) == len(offers):
            return None

        def leading_to(move: Event) -> list[Answer]:
            return [answer for answer, offered in offers.items() if (move.routine, move.args) in offered]

        search = Search(run, decision.chooser[:1], decision.span, self._luck, leading_to, False)
        if move := self._think(policy, search):
            return self._luck.choice(leading_to(move))
        return self._luck.choice(others) if others else None


class _ReachedError(Exception):
    def __init__(self, actions: Sequence[Event]) -> None:
        self.actions = actions


class _Scout(Pilot):
    """Stops a copy of the run at the first action."""

    def move(self, run: Run, subject: Items, span: Span) -> Event | None:
        if run.answers:
            return None
        raise _ReachedError([Event(_ANY_ACTION, (subject,)), *legal_actions(run, subject[0], span)])

    def acted(self, run: Run, action: Event) -> None:
        raise _ReachedError([action])


def _actions_after(run: Run, decision: Decision, answer: Answer) -> set[tuple[str, Items]]:
    """The chooser's actions that an answer leads straight to, with nothing but more of their choices in between."""
    session, world = Session(run.session.prefer, _STEPS_AHEAD), run.world

    def follow(start: Run, met: Decision, given: Answer, depth: int) -> Iterator[Event]:
        if given == () or (given == _NO and tuple(met.options) == ("yes", "no")):
            return
        twin = start.copy()
        twin.session, twin.pilot = session, _Scout()
        twin.answer(met, given)
        following: Decision | None = None
        found: Sequence[Event] = ()
        try:
            following = twin.drive()
        except _ReachedError as reached:
            found = reached.actions
        except (StoppedError, RefusedError, UndecidedError):
            return
        if (twin.world.values, twin.world.where, twin.world.periods) != (world.values, world.where, world.periods):
            return
        yield from found
        if following and following.kind == "choice" and following.chooser == decision.chooser and depth:
            for each in following.answers() if following.most == 1 else ():
                yield from follow(twin, following, each, depth - 1)

    return {
        (each.routine, each.args)
        for each in follow(run, decision, answer, _CHOICES_AHEAD)
        if each.args[0] == decision.chooser[:1]
    }
