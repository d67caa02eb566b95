"""A game as a tree, in which each node asks one seat, or chance, for one of a few moves."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

from ...compiler.model import ir
from ...compiler.model.program import LOST, THE_GAME, WON
from ...compiler.model.typesets import any_of
from ...runtime import engine
from ...runtime.engine import Answer, Decision, Machine, State, StoppedError
from ...runtime.engine.decisions import UndecidedError
from ...runtime.engine.sight import viewer_of
from ...runtime.engine.writes import STEPS_PER_GAME
from ...runtime.explore.stepping import answer_text, next_open
from ...runtime.play.menus import Option, decider, menu
from ...runtime.play.narration import Account, Narrator
from ...runtime.play.playout import new_game, why_stopped
from ...runtime.play.sides import player_types
from ..playing.state import state_lines

CHANCE, TERMINAL = -1, -4
# The most moves that a node has, and the most nodes in a game.
WIDEST, LONGEST = 128, 20_000
_PAYOFF, _DONE = "'s payoff", "no more"


class Move(NamedTuple):
    label: str
    weight: int
    follow: Callable[[], Node]


@dataclass(eq=False)
class Spot:
    """The game as it waits for a decision, or at its end."""

    state: State
    narrator: Narrator
    seats: Sequence[str]
    decision: Decision | None = None
    allowed: Sequence[Answer] | None = None
    _tables: dict[int | None, list[str]] = field(default_factory=dict)

    def table(self, player: int | None) -> list[str]:
        """As a seat sees it, or else all of it."""
        if player not in self._tables:
            # To name things numbers them, which must not bear on what is told later.
            account = None if player is None else self.account(player)
            self._tables[player] = state_lines(self.state, account and account.fork(account.viewer))
        return self._tables[player]

    def account(self, player: int) -> Account:
        return self.narrator.account(viewer_of(self.state, tuple(self.seats[player : player + 1])))


@dataclass(eq=False)
class Node:
    """A decision may take several nodes. `picked` is what its chooser has said so far."""

    spot: Spot
    player: int = TERMINAL
    moves: Sequence[Move] = ()
    picked: tuple[str, ...] = ()
    # Kept once they are worked out: the nodes that follow, the move of each action, and at an end the returns.
    children: dict[int, Node] = field(default_factory=dict)
    actions: dict[int, int] = field(default_factory=dict)
    returns: list[float] | None = None

    def child(self, at: int, keep: bool) -> Node:
        found = self.children.get(at) or self.moves[at].follow()
        if keep:
            self.children[at] = found
        return found


class Tree:
    def __init__(self, machine: Machine) -> None:
        self.machine, program = machine, machine.program
        holders = (zone.holders for zones in program.zones.values() for zone in zones if zone.sight == "private")
        self._seat_types = player_types(program) or any_of(holders)
        named = (each for name, each in program.definitions.items() if name.lower().endswith(_PAYOFF))
        self.payoff = next((each for each in named if each.sort == "amount" and len(each.roles) == 1), None)
        self._warned: set[str] = set()

    @cached_property
    def root(self) -> Node:
        return self._go_on(new_game(self.machine), Narrator())

    def returns(self, node: Node) -> list[float]:
        if node.returns is None:
            node.returns = self._returns(node)
        return node.returns

    def _returns(self, node: Node) -> list[float]:
        """Each seat's payoff, if the game defines one; or else 1 for a win, and -1 for a loss or another's win."""
        state, seats = node.spot.state, node.spot.seats
        if self.payoff:
            call = ir.Call(self.payoff.name, ((self.payoff.roles[0].name, ir.Var("seat")),))
            payoff = self.machine.once("payoff", lambda: self.machine.book.lowered(call))
            try:
                return [float(engine.evaluate(engine.view(state), payoff, {"seat": (seat,)})) for seat in seats]
            except (StoppedError, UndecidedError):
                self._warn("The rules leave a payoff open, so each is taken to be 0.")
                return [0.0] * len(seats)
        won, lost = (
            {seat for seat in seats if {(seat, end), (THE_GAME, end)} & state.values.keys()} for end in (WON, LOST)
        )
        if not won and len(seats) == len(lost) + 1 > 1:
            won = {*seats} - lost
        is_drawn = len(won) == len(seats) > 1 and (THE_GAME, WON) not in state.values
        is_won = any(end == WON for _, end in state.values)
        return [0.0 if is_drawn else 1.0 if seat in won else -1.0 if is_won or seat in lost else 0.0 for seat in seats]

    def _warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            warnings.warn(message, stacklevel=2)

    def _go_on(self, state: State, narrator: Narrator) -> Node:
        state.session.steps_left, state.steps = STEPS_PER_GAME, 0
        try:
            decision, allowed = next_open(state, narrator, is_blind=True) or (None, None)
        except StoppedError as error:
            self._warn(f"A game stops short, and is taken to end there: {why_stopped(error)}.")
            decision = allowed = None
        spot = Spot(state, narrator, state.of_types(self._seat_types), decision, allowed)
        if decision is None:
            return Node(spot)
        # A foe chooses by luck, as it does against bots.
        chooser = viewer_of(state, decision.chooser)
        is_foes = chooser not in (None, *spot.seats) and state.types[chooser or ""] in self.machine.program.seat_types()
        if decision.kind == "choice" and spot.seats and not is_foes:
            player = spot.seats.index(decider(state, decision, spot.seats) or spot.seats[0])
            options = [each for each in menu(state, decision, allowed, spot.account(player)) if not each.is_repeat]
            return self._choosing(spot, player, sorted(options), (), ())
        if decision.kind not in ("chance", "choice"):
            self._warn(f"The rules leave a point open at {decision.span}, so chance settles it.")
        return self._drawing(spot, ())

    def _answered(self, spot: Spot, answer: Answer) -> Node:
        assert spot.decision
        state, narrator, answer = spot.state.copy(), spot.narrator.fork(), tuple(sorted(answer))
        narrator.decided(state, spot.decision, answer)
        engine.answer(state, spot.decision, answer)
        return self._go_on(state, narrator)

    def _drawing(self, spot: Spot, taken: Answer) -> Node:
        """Chance takes its items one at a time."""
        decision = spot.decision
        assert decision
        if spot.allowed:
            ways = (Move(answer_text(decision, each), 1, partial(self._answered, spot, each)) for each in spot.allowed)
            return _node(spot, CHANCE, [*ways], ())
        weights = decision.weights or [limit - taken.count(at) for at, limit in enumerate(decision.limits)]
        if len(taken) == decision.most or not any(weights):
            return self._answered(spot, taken)
        moves = [
            Move(decision.options[at], weight, partial(self._drawing, spot, (*taken, at)))
            for at, weight in enumerate(weights)
            if weight
        ]
        enough = [Move(_DONE, 1, partial(self._answered, spot, taken))] * (len(taken) >= decision.least)
        return _node(spot, CHANCE, moves + enough, ())

    def _choosing(self, spot: Spot, player: int, options: list[Option], taken: Answer, picked: tuple[str, ...]) -> Node:
        """So does a seat. Which of the things that it cannot tell apart it gets is up to chance."""
        decision, allowed, had = spot.decision, spot.allowed, Counter(taken)
        assert decision

        def can_take(unit: int) -> bool:
            return allowed is None or any(had + Counter([unit]) <= Counter(answer) for answer in allowed)

        def taking(label: str, units: Counter[int]) -> Node:
            then = partial(self._choosing, spot, player, options, picked=(*picked, label))
            moves = [Move(decision.options[at], times, partial(then, (*taken, at))) for at, times in units.items()]
            return _node(spot, CHANCE, moves, ())

        moves = []
        for label, units, _ in options if len(taken) < decision.most else ():
            if left := Counter({at: times for at, times in (Counter(units) - had).items() if can_take(at)}):
                moves.append(Move(label, 1, partial(taking, label, left)))
        if not moves or (len(taken) >= decision.least and (allowed is None or tuple(sorted(taken)) in allowed)):
            moves.append(Move(_DONE, 1, partial(self._answered, spot, taken)))
        return _node(spot, player, moves, picked)


def _node(spot: Spot, player: int, moves: Sequence[Move], picked: tuple[str, ...]) -> Node:
    """One move needs no node, and too many are first narrowed to a page of them."""
    if len(moves) == 1:
        return moves[0].follow()
    if len(moves) > WIDEST:
        size = -(-len(moves) // WIDEST)
        pages = {f"from {moves[at].label}": moves[at : at + size] for at in range(0, len(moves), size)}
        moves = [
            Move(label, sum(move.weight for move in page), partial(_node, spot, player, page, (*picked, label)))
            for label, page in pages.items()
        ]
    return Node(spot, player, moves, picked)
