"""Bots: who sits where, and how each seat answers: by its policy, by looking ahead, or by luck."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from random import Random

from ...compiler.core.nodes import Expr
from ...compiler.lowering.moves import ANY_ONE, BY_LUCK, OFFERED
from ...dsl.diagnostics import Span
from .. import engine
from ..engine import Decision, Machine, State
from ..engine.aiming import aimed, narrowed, without_aims
from ..engine.decisions import MOST_OPTIONS, Items, UndecidedError
from ..engine.rules import Made
from ..engine.withholding import is_withheld
from .goals import goals_of
from .judging import Judge, Mind
from .offers import ANY_ACTION, actions_after
from .options import NO, YES, at_random, every_legal_move, is_legal
from .search import Plan, Search, plans
from .sides import seat_types, side_of

RANDOM, SEARCH = "random", "search"
# After so many actions in a row, one who could go on for ever stops by luck.
_LONGEST_RUN = 50
# While it learns, the search bot gives this share of its answers at random.
_WHIMS = 0.04
# A seat may save up so many budgets from easy choices, to spend on one with many answers.
_MOST_SAVED = 4


class Bots:
    """Chance, choices and each unknown draw on separate streams, so that a change to one leaves the others in step.

    With no `mind`, nobody looks ahead. `daring` gives each seat a mind of its own to try out.
    """

    def __init__(
        self,
        machine: Machine,
        seed: str,
        bots: Sequence[str],
        mind: Mind | None = None,
        withheld: Mapping[str, str | None] = {},
        daring: Callable[[], Mind] | None = None,
    ) -> None:
        self._seed, self.chance, self._luck = seed, Random(f"{seed}/chance"), Random(f"{seed}/choice")
        self._guesses = Random(f"{seed}/guess")
        self._machine, self._book, self._order = machine, machine.book, self._luck.sample(bots, len(bots))
        self._policies, self._mind, self._daring, self.withheld = machine.program.policies, mind, daring, withheld
        named = (action for name in bots if name in self._policies for action in self._book.policy(name)[1])
        self._types = machine.once(("seats", tuple(bots)), lambda: seat_types(machine.program, {*named}))
        self._lines: dict[str | None, Expr] = Made(lambda name: machine.book.policy(name)[0])
        self._seats: dict[str, str] = {}
        self._judges: dict[str, Judge] = {}
        self._savings: dict[Items, int] = {}
        # The move that is about to be asked for, and the latest that a policy gave, with what it aims at.
        self.planned: Items = ()
        self._aiming: Items = ()
        # Where the actions that are being taken one after another are offered, and how many there have been.
        self.site: Span | None = None
        self._run = 0
        # How many choices there have been, for how many a bot looked ahead, and the steps that this took.
        self.choices = self.searches = self.spent = 0

    def seats(self, state: State) -> dict[str, str]:
        """Each seat's bot. The bots are dealt round the table, again and again if there are too few."""
        return {seat: self._order[at % len(self._order)] for at, seat in enumerate(state.of_types(self._types))}

    def _bot_of(self, state: State, subject: Items) -> str:
        if not subject or state.types.get(subject[0]) not in self._types:
            return next((each for each in self._order if each != RANDOM and each not in self._policies), "")
        if subject[0] not in self._seats:
            self._seats = self.seats(state)
        return self._seats[subject[0]]

    def _thinker(self, state: State, decision: Decision, bot: str) -> str | None:
        """The seat for which to look ahead, if any. Foes choose by luck, and "the players" only if they are as one."""
        if not self._mind or bot == RANDOM or decision.incidental or self._run > _LONGEST_RUN:
            return None
        goals = goals_of(self._machine)
        if decision.chooser and (seat := side_of(state, decision.chooser[0], goals.sides)):
            return seat if self._bot_of(state, (seat,)) != RANDOM else None
        is_for_all = not (goals.has_rivals or (decision.chooser and state.types[decision.chooser[0]] in self._types))
        return next(iter(state.of_types(goals.sides)), None) if is_for_all else None

    def respond(self, state: State, decision: Decision) -> Items:
        """Raises UndecidedError if something else must be settled first."""
        if decision.kind != "choice":
            return self._draw(decision)
        if decision.style == "actions" and self.planned:
            move, self.planned = self.planned, ()
            return move
        self.choices += not decision.incidental
        bot = self._bot_of(state, decision.chooser)
        if self._mind and not decision.incidental:
            most = _MOST_SAVED * self._mind.budget
            self._savings[decision.chooser] = min(most, self._savings.get(decision.chooser, most) + self._mind.budget)
        if decision.style == "actions":
            self.site, self._run = None, 0
            return decision.chooser[:1] and self._move(state, decision, bot)
        if decision.style == "whether to act":
            self.planned = decision.chooser[:1] and self._move(state, decision, bot)
            self.site, self._run = (decision.span, self._run + 1) if self.planned else (None, 0)
            return YES if self.planned else NO
        decision = self._narrowed(state, decision)
        is_steered = bot in self._policies and decision.most == 1 and not decision.incidental
        offered = self._steer(state, decision, bot) if is_steered else None
        found = self._search(state, decision, bot, offered and [(each,) for each in offered])
        found = found and self._blindly(state, decision, found[0])
        items = found[0] if found else self._luck.choice(offered) if offered else self._draw(decision)
        if not state.context.guard or engine.is_viable(state, decision, items):
            return items
        others = [*map(decision.taken, islice(decision.answers(), MOST_OPTIONS))]
        self._luck.shuffle(others)
        return next((each for each in others if engine.is_viable(state, decision, each)), items)

    def _narrowed(self, state: State, decision: Decision) -> Decision:
        if self.withheld and decision.style == "things" and decision.chooser:
            wanted = (each for each in decision.pool if not is_withheld(state, each, decision.chooser[0]))
            decision = narrowed(decision, tuple(wanted))
        return aimed(state, decision, self._aiming) if self._aiming else decision

    def _draw(self, decision: Decision) -> Items:
        if decision.fact is not None:
            place = "" if decision.point else f"{decision.span.line}:{decision.span.column}"
            return at_random(decision, Random(f"{self._seed}/{decision.what}/{place}"))
        return at_random(decision, self.chance if decision.kind == "chance" else self._luck)

    def _move(self, state: State, decision: Decision, bot: str) -> Items:
        """One action, or none. A policy stops when it has no legal line, and a random bot half the time."""
        subject, may_stop = decision.chooser[:1], decision.style == "whether to act"
        moves = self._think(state, bot, subject) if bot in self._policies else ()
        if may_stop and bot in self._policies and not moves:
            return ()
        offered = [(YES, (each,)) if may_stop else ((each,),) for each in moves]
        plan = self._search(state, decision, bot, offered) or next(iter(offered), None)
        if plan == (NO,):
            return ()
        if plan:
            move = without_aims(plan[-1][0])
            self._aiming = plan[-1] if move != plan[-1][0] else ()
            if not moves and (placed := self._blindly(state, decision, (move,))) != ((move,),):
                self._aiming = ()
                return placed[0] if placed else () if may_stop else self._think(state, None, subject)
            # A sample may allow what the game does not.
            if moves or is_legal(state, move):
                return (move,)
        self._aiming = ()
        return () if may_stop and self._luck.random() >= 0.5 else self._think(state, None, subject)

    def _think(self, state: State, policy: str | None, subject: Items, offered: Items = ()) -> Items:
        """The moves of a policy's first line that has any, in random order; or with None, any one legal move."""
        if policy and engine.may_peek(self._machine, self._lines[policy], "you"):
            return self._guess(state, policy, subject, offered)
        return self._follow(state, policy, subject, offered)

    def _guess(self, state: State, policy: str, subject: Items, offered: Items) -> Items:
        """A policy reads what is hidden from a sample."""
        guess = engine.guess(state, subject, self._guesses)
        while True:
            try:
                moves = guess.true_items(self._follow(guess.state, policy, subject, offered))
                break
            except UndecidedError as undecided:
                if undecided.decision.fact is not None:
                    raise
                engine.take(guess.state, undecided.decision, at_random(undecided.decision, self._guesses))
        state.session.consulted.update(guess.state.session.consulted)
        state.fired.update(guess.state.fired)
        return moves if offered else tuple(move for move in moves if is_legal(state, without_aims(move)))

    def _blindly(self, state: State, decision: Decision, items: Items) -> Plan:
        """The search names things as they were in a sample."""
        is_move = decision.style in ("actions", "whether to act")
        options = (lambda: every_legal_move(state, decision.chooser)) if is_move else lambda: decision.pool
        placed = engine.blindly(state, decision.chooser, items, options, self._guesses)
        return () if placed is None else (placed,)

    def _follow(self, state: State, policy: str | None, subject: Items, offered: Items) -> Items:
        state.session.luck = self._luck
        names = {"you": subject, OFFERED: offered, BY_LUCK: True, ANY_ONE: not (policy and self._mind)}
        while True:
            try:
                moves: Items = engine.evaluate(state, self._lines[policy], names.copy())
                return moves
            except UndecidedError as undecided:
                if undecided.decision.site is None:
                    raise
                engine.take(state, undecided.decision, at_random(undecided.decision, self._luck))

    def _search(self, state: State, decision: Decision, bot: str, offered: Sequence[Plan] | None) -> Plan | None:
        """The best of those offered, or of all; or None if this is no choice to look ahead for."""
        if (offered and not offered[1:]) or not (seat := self._thinker(state, decision, bot)) or not self._mind:
            return None
        luck, view = Random(self._luck.random()), engine.view(state, seat)
        sample = engine.sample(view, luck)
        if not isinstance(asked := engine.advance(sample), Decision):
            return None
        offered = offered or plans(sample, self._narrowed(sample, asked), luck)
        # A "can't" that takes a move off the list has done its work.
        state.session.consulted.update(sample.session.consulted)
        if not offered[1:] or (self._daring and luck.random() < _WHIMS):
            return luck.choice(offered) if offered else None
        if seat not in self._judges:
            self._judges[seat] = Judge(self._machine, self._daring() if self._daring else self._mind)
        site = {"whether to act": decision.span, "actions": None}.get(decision.style, self.site)
        budget, saved = self._mind.budget, self._savings[decision.chooser]
        search = Search(self._judges[seat], min(budget, saved), max(2 * budget, saved), seat, site, luck)
        found = search.best(view, sample, asked, offered, self._daring is not None)
        self._savings[decision.chooser] -= search.spent
        self.searches, self.spent = self.searches + 1, self.spent + search.spent
        return found

    def _steer(self, state: State, decision: Decision, policy: str) -> list[Items] | None:
        """Where the text names the action, as in "you may buy a card", the answers that a policy would give."""
        offers = {items: actions_after(state, decision, items) for items in map(decision.taken, decision.answers())}
        spoken_of = self._book.policy(policy)[1]
        others = [x for x, deeds in offers.items() if not any(r is ANY_ACTION or r.name in spoken_of for r, _ in deeds)]
        if len(others) == len(offers):
            return None
        self._aiming = self._think(state, policy, decision.chooser[:1], tuple(set().union(*offers.values())))
        wanted = {move[:2] for move in self._aiming}
        return [items for items, deeds in offers.items() if not wanted.isdisjoint(deeds)] or others or None
