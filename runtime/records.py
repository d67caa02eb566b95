"""A game written down as the answers to its decisions, one a line, and played back from them.

A line is a decision's kind and the options taken, in their own words: `choice: Ana plays Spark`, `chance: 4`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from ..compiler import ir
from ..dsl.diagnostics import Span
from ..dsl.syntax import Line
from ..dsl.words import listed
from .decisions import Answer, Decision, RefusedError, StoppedError, UndecidedError
from .explore import give
from .picks import MOST_OPTIONS
from .run import Context, Run

STEPS_PER_GAME = 2_000_000
_TAKE_THE_GAME = ir.Batch((), (ir.Act("game", ()),), "%game")
_NONE = "none"


def begin_game(run: Run) -> None:
    if "game" not in run.machine.program.routines:
        raise StoppedError("gap", "the game has no 'period game'")
    run.step_limit = STEPS_PER_GAME
    run.push(run.machine.code(_TAKE_THE_GAME), {}, Context())


def _may_pay(run: Run, decision: Decision, answer: Answer) -> bool:
    """Shuffled cards are not looked at to find out, since the one who is choosing could not look."""
    try:
        return run.viable(decision, answer)
    except UndecidedError as undecided:
        if undecided.decision.kind == "chance":
            return True
        raise


def next_decision(run: Run) -> tuple[Decision, list[Answer] | None] | None:
    """Run on to the next decision that is really open. Within a payment, it comes with the answers that can pay."""
    while True:
        try:
            decision = run.drive()
        except RefusedError as error:
            raise StoppedError("gap", f"{error.reason}, and the rules do not say what then", error.span) from None
        except RecursionError:
            raise StoppedError("budget", "a value depends on too long a chain of others") from None
        if decision is None:
            return None
        if decision.kind != "choice" or not run.context.guard:
            return decision, None
        try:
            viable = [each for each in islice(decision.answers(), MOST_OPTIONS) if _may_pay(run, decision, each)]
        except UndecidedError as undecided:
            return undecided.decision, None
        if len(viable) != 1:
            return decision, viable or None
        run.answer(decision, viable[0])


def labels(decision: Decision) -> list[str]:
    """The options, each on one line, and numbered where two read the same."""
    seen = Counter[str]([_NONE] if not decision.least else [])
    found = []
    for option in (" ".join(each.split()) for each in decision.options):
        seen[option] += 1
        found.append(option if seen[option] == 1 else f"{option} [{seen[option]}]")
    return found


def is_answer(decision: Decision, answer: Answer, allowed: Sequence[Answer] | None) -> bool:
    if allowed is not None:
        return answer in allowed
    limits = decision.limits or [1] * len(decision.options)
    enough = min(decision.least, sum(limits)) <= len(answer) <= decision.most
    return enough and all(count <= limits[at] for at, count in Counter(answer).items())


def written(decision: Decision, answer: Answer) -> list[str]:
    """Several options go on lines of their own, under the kind."""
    taken = [*map(labels(decision).__getitem__, answer)] or [_NONE]
    return [f"{decision.kind}:", *(f"    {each}" for each in taken)] if taken[1:] else [f"{decision.kind}: {taken[0]}"]


def _read(line: Line, decision: Decision, allowed: Sequence[Answer] | None) -> Answer:
    kind, _, inline = line.text.partition(":")
    taken = [" ".join(each.split()) for each in (inline, *(child.text for child in line.children)) if each.strip()]
    indices = {label: at for at, label in enumerate(labels(decision))}
    if kind.strip() == decision.kind and taken:
        answer = tuple(sorted(indices[each] for each in taken if each in indices))
        is_read = len(answer) == len(taken) or taken == [_NONE]
        if is_read and is_answer(decision, answer, allowed):
            return answer
    options = listed([*(f"'{each}'" for each in islice(indices, 8)), *(["more"] if len(indices) > 8 else [])], "or")
    reason = f"'{line.raw()}' does not answer the next decision, the {decision.kind} of {decision.what}: {options}"
    raise StoppedError("script", reason, line.span)


def _next_written(run: Run, line: Line) -> tuple[Decision, list[Answer] | None] | None:
    """An order that the record passes over went as it is listed."""
    while (following := next_decision(run)) and (decision := following[0]).incidental:
        if " ".join(line.text.partition(":")[2].split()) in labels(decision):
            break
        give(run, decision, following[1][0] if following[1] else (0,))
    return following


def play_back(run: Run, moves: Sequence[Line], named: Sequence[str], span: Span) -> None:
    """Leave a ruling's run with the state at the first decision that its moves do not answer, or at the end."""
    game = run.copy()
    game.stack, game.script, game.trace = [], None, run.trace
    begin_game(game)
    try:
        for line in moves:
            if (following := _next_written(game, line)) is None:
                raise StoppedError("script", f"'{line.raw()}' is left over: the game has ended", line.span)
            give(game, following[0], _read(line, *following))
        following = next_decision(game)
        for _ in range(run.session.orders_after):
            assert following
            give(game, following[0], (0,))
            following = next_decision(game)
        run.session.is_at_order = bool(following and following[0].incidental)
    finally:
        run.world, run.dirty = game.world, game.dirty
    # Nothing will come back to end these, so the ruling's later lines may.
    run.world.periods = tuple(each._replace(taken=False) for each in run.world.periods)
    if missing := [name for name in named if name not in run.world.types]:
        raise StoppedError("situation", f"nothing in the game is called {listed(missing, 'or')} at this point", span)
