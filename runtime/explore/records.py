"""A game written down as the answers to its decisions, one a line, and played back from them.

A line is a decision's kind and the options taken, in their own words: `choice: Ana plays Spark`, `chance: 4`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ...compiler.core.points import ELIMINATION
from ...dsl.syntax import Line
from ...dsl.words import listed, printable
from .. import engine
from ..engine import Answer, Decision, Observer, State, StoppedError
from ..engine.records import EARLIER_WAYS, Script, may_be_passed
from .stepping import give

_NONE = "none"


def _on_one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def labels(decision: Decision) -> list[str]:
    """The options, each on one line, and numbered where two read the same."""
    seen = Counter[str]([_NONE] if not decision.least else [])
    found = []
    for option in map(_on_one_line, decision.options):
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


def read_answer(line: Line, decision: Decision, allowed: Sequence[Answer] | None) -> Answer | None:
    kind, _, inline = line.text.partition(":")
    taken = [_on_one_line(each) for each in (inline, *(child.text for child in line.children)) if each.strip()]
    indices = {label: at for at, label in enumerate(labels(decision))}
    if decision.point is ELIMINATION and line.text in EARLIER_WAYS:
        return (EARLIER_WAYS[line.text],)
    answer = tuple(sorted(indices[each] for each in taken if each in indices))
    is_read = kind.strip() == decision.kind and taken and (len(answer) == len(taken) or taken == [_NONE])
    return answer if is_read and is_answer(decision, answer, allowed) else None


def follow(
    state: State, script: Script, decision: Decision, allowed: Sequence[Answer] | None, observer: Observer | None
) -> None:
    """Answer a decision from a `playing:` ruling's lines. At the first that they do not reach, the game is left off.

    Which orders and open points are asked about depends on the rules and the release. One that the lines pass over
    goes the first way, and a line for one that is no longer asked is passed over.
    """
    moves, is_optional = script.moves or (), decision.incidental or decision.point is not None
    while moves and (answer := read_answer(moves[0], decision, allowed)) is None:
        if is_optional:
            break
        if not may_be_passed(moves[0]):
            names = labels(decision)
            options = listed([*(f"'{each}'" for each in names[:8]), *(["more"] if names[8:] else [])], "or")
            asked = f"the {decision.kind} of {decision.what}"
            reason = f"'{moves[0].raw()}' does not answer the next decision, {asked}: {options}"
            raise StoppedError("script", reason, moves[0].span)
        moves = moves[1:]
    state.script = script._replace(moves=moves[1:] if moves and answer is not None else moves)
    if moves and answer is not None:
        give(state, decision, answer, observer)
    elif is_optional and (moves or script.passed < state.session.passes):
        state.script = state.script._replace(passed=script.passed + (not moves))
        give(state, decision, allowed[0] if allowed else next(decision.answers()), observer)
    else:
        state.session.could_play_on |= is_optional
        engine.abandon(state)
