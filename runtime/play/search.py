"""Look ahead from one decision: try each answer on samples of the chooser's view, and judge where it leads.

An answer is followed until the game rests: at the next turn, or the next occasion to act. Any further actions that
could be taken now are declined on the way, so that acting and stopping are judged at the same point. Where
there are many answers, a glance at what each does at once decides which are followed so far.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

from ...dsl.diagnostics import Span
from .. import engine
from ..engine import Decision, Observer, State, StoppedError
from ..engine.aiming import actions_under_way, aimed
from ..engine.decisions import Items, RefusedError, UndecidedError
from ..engine.forgetting import forget_shuffles
from ..engine.records import Event, Period
from .features import Describer
from .judging import Judge, Outset
from .options import NO, YES, answers, at_random, legal_moves, may_take
from .sides import side_of

# The answers that make one move, in turn.
Plan = tuple[Items, ...]
_Worths = dict[str, float]
_MOST_LOOKS, _HASTY_LOOKS, _FEWEST_KEPT = 12, 3, 3
# A try costs this many steps besides its own, and one more for so many facts that are weighed.
_STEPS_A_TRY, _FACTS_A_STEP = 5, 4
_LONGEST_TRY, _MOST_SEQUELS = 3000, 8


def is_rest(state: State, decision: Decision, is_new_turn: bool, site: Span | None) -> bool:
    """`site` is where the last action was offered, if more may be."""
    if decision.kind != "choice" or decision.incidental:
        return False
    is_fresh = decision.style == "actions" or (decision.style == "whether to act" and decision.span != site)
    return is_new_turn or (is_fresh and not actions_under_way(state))


def plans(sample: State, decision: Decision, luck: Random) -> list[Plan]:
    if decision.style == "whether to act":
        moves: list[Plan] = [(YES, (move,)) for move in legal_moves(sample, decision.chooser, luck)]
        # Of equal answers the first is taken, and to act may do good that is not yet seen.
        return [*moves[:1], (NO,), *moves[1:]]
    if decision.style == "actions":
        return [((move,),) for move in legal_moves(sample, decision.chooser, luck)]
    return [(items,) for items in answers(aimed(sample, decision), luck)]


class _Turns(Observer):
    """A round may bring new foes, which must not hide what was done to the old ones."""

    def __init__(self, describer: Describer, outset: Outset) -> None:
        self._describer, self.outset, self.is_new = describer, outset, False

    def started(self, state: State, period: Period) -> None:
        if period.name == "round" and self.outset.distances:
            self.outset = self.outset.nearer(self._describer.progress(state)[0])
        self.is_new = self.is_new or period.name in ("turn", "round")


class Search:
    """It stops at about its `budget` of steps, but to give each answer a first look it may go on to its `limit`."""

    def __init__(self, judge: Judge, budget: int, limit: int, seat: str, site: Span | None, luck: Random) -> None:
        self._judge, self._budget, self._seat, self._site, self._luck = judge, budget, seat, site, luck
        self._goals, self._limit = judge.describer.goals, limit
        self.spent, self._met_chance, self._saw_the_end = 0, False, True
        # During a glance: what the seat had to pay with, and whether any try has been cut short.
        self._purse: dict[tuple[str, str], int] | None = None
        self._was_cut = False
        # The moves that seem good in themselves, best first, and those that lead to further choices.
        self._sequels: Sequence[Event] = ()
        self._involved: set[Plan] = set()
        self._outset = Outset({}, None)

    def best(self, view: State, sample: State, decision: Decision, offered: Sequence[Plan], is_hasty: bool) -> Plan:
        """`sample` waits at `decision`. Where luck bears, more samples are tried; where not, it looks further.

        One that `is_hasty` looks again only at what is left to chance.
        """
        totals, last, depth, samples = dict.fromkeys(offered, 0.0), dict[Plan, float](), 0, 0
        self._outset = self._judge.outset(sample)
        items = [item for plan in offered for answer in plan for item in answer]
        is_stale = forget_shuffles(
            view, {x for item in items for x in (item.things if type(item) is Event else [item])}
        )
        for look in range(_HASTY_LOOKS if is_hasty else _MOST_LOOKS):
            if look or is_stale:
                sample = engine.sample(view, self._luck)
                if not isinstance(again := engine.advance(sample), Decision):
                    break
                decision = again
            began = self.spent
            if look or not offered[_FEWEST_KEPT:]:
                found = self._look(sample, decision, [*totals], depth)
            else:
                found = self._first_look(sample, decision, offered, is_hasty)
            if look and len(found) < len(totals):
                break
            is_sure = not self._met_chance and all(abs(last.get(x, 9) - worth) < 1e-9 for x, worth in found.items())
            totals = {plan: worth + totals[plan] * bool(samples) for plan, worth in found.items()}
            # Sorting is stable, and the answers came in random order.
            ranked = sorted(totals, key=lambda plan: -round(totals[plan], 9))
            kept = ranked[: max(_FEWEST_KEPT, len(ranked) // 3)]
            cost = (self.spent - began) * len(kept) // len(ranked)
            totals, last, samples = {plan: totals[plan] for plan in kept}, found, samples + 1
            if (is_hasty and not self._met_chance) or (is_sure and (self._saw_the_end or (self._site and depth))):
                break
            if is_sure:
                depth, samples, cost = depth + 1, 0, cost * 3
            if self.spent + cost > self._budget:
                break
        return next(iter(totals))

    def _first_look(
        self, sample: State, decision: Decision, offered: Sequence[Plan], is_hasty: bool
    ) -> dict[Plan, float]:
        """A glance takes no account of prices, since what is not spent may soon be lost."""
        names = self._judge.describer.currencies
        self._purse = {(self._seat, name): sample.values.get((self._seat, name), 0) for name in names}
        glanced = self._look(sample, decision, offered, 0)
        self._purse = None
        if not self._was_cut:
            return glanced
        ranked = sorted(glanced, key=lambda plan: -round(glanced[plan], 9))
        if decision.style == "whether to act" and (NO,) in offered:
            ranked = [plan for plan in ranked if plan != (NO,)]
            now = self._judged(sample.copy(), None).get(self._seat, 0)
            good = (plan[1][0] for plan in ranked if glanced[plan] > now + 1e-9 and plan not in self._involved)
            self._sequels = [*islice(good, _MOST_SEQUELS)]
            ranked.insert(1, (NO,))
        return self._look(sample, decision, ranked[: _FEWEST_KEPT if is_hasty else None], 0, _FEWEST_KEPT)

    def _look(
        self, sample: State, decision: Decision, offered: Sequence[Plan], depth: int, fewest: int | None = None
    ) -> dict[Plan, float]:
        """Each answer meets the same luck. After the `fewest`, it goes on only while half its budget is left."""
        seed, found = self._luck.random(), dict[Plan, float]()
        self._saw_the_end = True
        for at, plan in enumerate(offered):
            if at >= fewest and self.spent > self._budget / 2 if fewest else found and self.spent > self._limit:
                break
            allowance = (self._budget - self.spent) // (len(offered) - at)
            if worths := self._try(sample, decision, plan, Random(seed), allowance, depth):
                found[plan] = worths.get(self._seat, 0)
        return found or {offered[0]: 0}

    def _try(
        self, start: State, decision: Decision, plan: Plan, luck: Random, allowance: int, depth: int
    ) -> _Worths | None:
        """None if a payment under way could not then be made."""
        state, turns = start.copy(), _Turns(self._judge.describer, self._outset)
        state.session.dealer, state.session.steps_left, state.steps = luck, _LONGEST_TRY, 0
        self.spent += _STEPS_A_TRY
        sequels = (each for each in self._sequels if plan != (NO,) and (YES, (each,)) != plan and not depth)
        try:
            if decision.style not in ("actions", "whether to act") and not _can_pay(state, decision, plan[0]):
                return None
            found = self._given(state, decision, plan, turns)
            while isinstance(found, Decision):
                found = engine.listed(found) if found.style not in ("actions", "whether to act") else found
                rests = is_rest(state, found, turns.is_new, self._site)
                is_again = found.style == "whether to act" and not rests
                if depth and (rests if self._site is None else is_again and self._is_ours(state, found)):
                    return self._best_of(state, found, luck, allowance, depth - 1) or self._judged(state, found)
                if rests or self._is_next_to_prepare(state, found):
                    break
                if self._purse is not None and not actions_under_way(state) and not found.incidental:
                    state.values.update({x: had for x, had in self._purse.items() if had > state.values.get(x, 0)})
                    self._was_cut = True
                    return self._judged(state, None)
                is_open = found.kind == "choice" and not (is_again or found.incidental)
                if is_open and self._is_ours(state, found):
                    self._involved.add(plan)
                    return self._best_of(state, found, luck, allowance, depth) or self._judged(state, found)
                if is_again and self._is_ours(state, found) and (move := self._first_legal(state, sequels, luck)):
                    found = self._given(state, found, (YES, (move,)), turns)
                    continue
                self._met_chance = self._met_chance or not (is_again or found.incidental)
                found = self._given(state, found, (NO if is_again else self._anyhow(state, found, luck),), turns)
        except (StoppedError, RefusedError, UndecidedError, RecursionError):
            found = None
        return self._judged(state, found, turns.outset)

    def _is_next_to_prepare(self, state: State, decision: Decision) -> bool:
        """Outside turns and rounds, partners get ready one by one. To follow them all would only add their luck."""
        if self._goals.has_rivals or decision.kind != "choice" or decision.incidental or not decision.chooser:
            return False
        is_between = not (state.depth("turn") or state.depth("round") or actions_under_way(state))
        return is_between and side_of(state, decision.chooser[0], self._goals.sides) not in (None, self._seat)

    def _is_ours(self, state: State, decision: Decision) -> bool:
        sides = [side_of(state, each, self._goals.sides) for each in decision.chooser[:1]]
        return sides == [self._seat] if self._goals.has_rivals else all(sides) or not decision.chooser

    def _anyhow(self, state: State, decision: Decision, luck: Random) -> Items:
        if decision.style == "actions":
            return tuple(legal_moves(state, decision.chooser, luck)[:1])
        return at_random(decision, luck)

    def _given(self, state: State, found: object, plan: Plan, turns: _Turns) -> object:
        """What the game comes to after these answers."""
        left = state.session.steps_left
        for items in plan:
            if isinstance(found, Decision):
                engine.take(state, found, items)
                found = engine.advance(state, turns)
        self.spent += left - state.session.steps_left
        return found

    def _first_legal(self, state: State, moves: Iterator[Event], luck: Random) -> Event | None:
        left = state.session.steps_left
        found = next((move for move in moves if may_take(state, move, luck)), None)
        self.spent += left - state.session.steps_left
        return found

    def _best_of(self, state: State, decision: Decision, luck: Random, allowance: int, depth: int) -> _Worths | None:
        """As its chooser would have it, of the answers that there is time for."""
        chooser = side_of(state, decision.chooser[0], self._goals.sides) if decision.chooser else None
        began, left, best = self.spent, state.session.steps_left, None
        offered = plans(state, decision, luck) or [((),)]
        self.spent += left - state.session.steps_left
        seed, seat = luck.random(), chooser or self._seat
        for at, plan in enumerate(offered):
            spare = allowance - (self.spent - began)
            if best and spare < 0:
                # A deeper look that is cut short is as good as luck.
                self._met_chance = True
                break
            worths = self._try(state, decision, plan, Random(seed), spare // (len(offered) - at), depth)
            if worths and (best is None or worths.get(seat, 0) > best.get(seat, 0)):
                best = worths
        return best

    def _judged(self, state: State, found: object, outset: Outset | None = None) -> _Worths:
        is_over, work = isinstance(found, engine.Done), self._judge.work
        state.session.steps_left, self._saw_the_end = _LONGEST_TRY, self._saw_the_end and is_over
        waiting = found if isinstance(found, Decision) else None
        worths = self._judge.worth(state, waiting, is_over, outset or self._outset)
        self.spent += (self._judge.work - work) // _FACTS_A_STEP
        return worths


def _can_pay(state: State, decision: Decision, items: Items) -> bool:
    return decision.kind != "choice" or not state.context.guard or engine.is_viable(state, decision, items)
