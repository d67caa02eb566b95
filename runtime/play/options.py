"""What a bot can answer to a decision, with answers that nothing tells apart given once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import islice, takewhile
from operator import itemgetter
from random import Random
from typing import Any

from ...compiler.core import nodes as c
from ...compiler.core.primitives import MOVES
from ...compiler.model import ir
from ...compiler.model.program import Program, Routine
from ...compiler.model.trees import names_needed, steps
from ...dsl.diagnostics import Span
from .. import engine
from ..engine import Decision, State
from ..engine.decisions import Items, UndecidedError
from ..engine.likeness import alike
from ..engine.records import Event

YES, NO = ("yes",), ("no",)
_EVERY_MOVE = c.Apply(MOVES, {"actor": c.Var("actor")})
_IS_LEGAL = c.Read("#legal", (c.Var("move"),), (True, False))
_MOST_ANSWERS, _MOST_MOVES = 24, 400
_Slots = Callable[[Items], Any]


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


def supposing(sample: State, expression: c.Expr, names: dict[str, Any], luck: Random) -> Any:
    """Its value, with whatever it needs settled by luck. That is for a sample, and never for the game itself."""
    while True:
        try:
            return engine.evaluate(sample, expression, dict(names))
        except UndecidedError as undecided:
            engine.take(sample, undecided.decision, at_random(undecided.decision, luck))


def is_legal(state: State, move: Event) -> bool:
    return bool(engine.evaluate(state, _IS_LEGAL, {"move": (move,)}))


def may_take(sample: State, move: Event, luck: Random) -> bool:
    return bool(supposing(sample, _IS_LEGAL, {"move": (move,)}, luck))


def every_legal_move(state: State, actor: Items) -> list[Event]:
    return [move for move in engine.evaluate(state, _EVERY_MOVE, {"actor": actor[:1]}) if is_legal(state, move)]


def _slots_asked(program: Program) -> dict[tuple[Routine, Span], _Slots]:
    """For each requirement that an action starts with, what picks out the slots that alone decide it."""
    found: dict[tuple[Routine, Span], _Slots] = {}
    for action in (each for each in program.routines.values() if each.sort == "action"):
        slots = {"you": 0} | {role.name: at for at, role in enumerate(action.roles)}
        for each in takewhile(lambda step: isinstance(step, ir.Require), steps(action.opening)):
            if names_needed(each) <= slots.keys():
                found[action, each.span] = itemgetter(0, *map(slots.__getitem__, names_needed(each)))
    return found


def distinct(state: State, moves: Sequence[Event]) -> list[Event]:
    things = [*dict.fromkeys(thing for move in moves for thing in move.things)]
    sorts = {thing: like[0] for like in alike(state, things) for thing in like}
    firsts: dict[Hashable, Event] = {}
    for move in moves:
        its = move.things
        roles = tuple([(sorts[each], its.index(each)) for each in its])
        firsts.setdefault((move.routine, roles, *[each for each in move.args if type(each) is not tuple]), move)
    return [*firsts.values()]


def legal_moves(sample: State, actor: Items, luck: Random) -> list[Event]:
    """In random order. Of very many, only some."""
    moves = distinct(sample, supposing(sample, _EVERY_MOVE, {"actor": actor[:1]}, luck))
    luck.shuffle(moves)
    asked = sample.rules.once(_slots_asked, lambda: _slots_asked(sample.rules.program))
    # A requirement that is not met rules out each move that fills its slots in the same way.
    found, ruled_out = list[Event](), defaultdict[Routine, dict[_Slots, set[Any]]](dict)
    for at, move in enumerate(moves):
        if found and at > _MOST_MOVES:
            break
        if not any(slots(move.args) in refused for slots, refused in ruled_out[move.routine].items()):
            if may_take(sample, move, luck):
                found.append(move)
            elif sample.refusal and (slots := asked.get((move.routine, sample.refusal.span))):
                ruled_out[move.routine].setdefault(slots, set()).add(slots(move.args))
    return found


def answers(decision: Decision, luck: Random) -> list[Items]:
    """In random order. Of very many, only some."""
    found = [*map(decision.taken, islice(decision.answers(), _MOST_ANSWERS + 1 if decision.most > 1 else None))]
    if decision.most > 1 and found[_MOST_ANSWERS:]:
        found = [*dict.fromkeys(at_random(decision, luck) for _ in range(_MOST_ANSWERS))]
    luck.shuffle(found)
    return found
