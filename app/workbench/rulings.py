"""Write a question as a ruling that records its answer, and run that to see that it passes."""

from __future__ import annotations

from collections.abc import Iterator
from textwrap import dedent, indent

from ...compiler.program import OVER, SQUARE, THE_GAME
from ...dsl.diagnostics import RulewrightError
from ...runtime.run import Run
from ...runtime.scenes import value_of
from ...runtime.situations import value_fact
from ...runtime.state import GONE
from ..posing import INDENT, laid_out
from .jobs import Row
from .questions import Question

_STOPS = {"loop": "in a loop", "empty": "with no target", "gap": "at a gap"}
_MOST_OUTCOMES, _MOST_FACTS = 6, 12


def _changed(run: Run) -> Iterator[tuple[str, str]]:
    """Each thing that a ruling can name, with an attribute of it that has changed, or "" if its place has."""
    now, before = run.world, run.before or run.world
    changed = [key for key in (*now.values, *before.values) if now.values.get(key) != before.values.get(key)]
    changed += [(thing, "") for thing, place in now.where.items() if place != before.where.get(thing)]
    return (key for key in changed if key[0] in before.types and key[0] not in now.unnamed)


def _fact(run: Run, thing: str, name: str) -> str | None:
    if not name:
        place = run.world.where.get(thing)
        return place and (f"{thing} is removed." if place == GONE else f"{thing} is in {place}.")
    if name == OVER:
        return f"The game is {'' if (THE_GAME, OVER) in run.world.values else 'not '}over."
    value = value_of(run, thing, name) if name in run.machine.program.attributes else None
    return (
        None if value is None or (name == SQUARE and not value) else value_fact(run.machine.program, thing, name, value)
    )


def _claims(question: Question) -> list[Row]:
    """Where nothing was claimed: how each outcome ends."""
    trial = question.trial
    stops = {_STOPS.get(end.stopped.status, "") for end in trial.ends if end.stopped} - {""}
    if stops:
        return [Row("stops", each) for each in sorted(stops)]
    runs = [trial.replay(each) for each in question.answer.outcomes[:_MOST_OUTCOMES] if not each.stopped]
    topics = [*dict.fromkeys(key for run in runs for key in _changed(run))][:_MOST_FACTS]
    endings = [[fact for key in topics if (fact := _fact(run, *key))] for run in runs]
    sayable = {
        fact
        for fact in {fact for facts in endings for fact in facts}
        if not Question(question.game, (*question.rows, Row("then", fact))).faults
    }
    shared = [fact for fact in sayable if all(fact in facts for facts in endings)]
    claims = [[fact for fact in facts if fact in shared] for facts in endings[:1]]
    claims += [[fact for fact in facts if fact in sayable and fact not in shared] for facts in endings]
    return [Row("then", text) for text in dict.fromkeys(map(" ".join, claims)) if text]


def _weakened(question: Question) -> Iterator[Row]:
    """A `then` that does not always hold becomes the most that can be said of it."""
    trial = question.trial
    for at, row in enumerate(question.rows):
        marks = [mark for mark, step in enumerate(trial.checks) if question.draft.row_at(step.span) == at]
        if row.field != "then" or not marks:
            yield row
            continue
        ends = [end for end in trial.ends if len(end.marks) > marks[-1]]
        holding = {end for end in ends if all(end.marks[mark] for mark in marks)}
        low, high = trial.bounds(holding.__contains__)
        is_exact = low == high and len(ends) == len(trial.ends) and low.denominator < 10**9
        if len(holding) == len(trial.ends) or not (is_exact or holding):
            yield row
        else:
            yield Row(f"chance {low}" if is_exact else "possibly", row.text)


def _written(row: Row) -> str:
    lines = dedent(row.text).strip("\n").rstrip().split("\n")
    if not lines[1:]:
        return f"{row.field}: {lines[0]}"
    return "\n".join(lead if at is None else lead + lines[at] for lead, at in laid_out(row.field, lines))


def as_ruling(question: Question) -> object:
    """The lines to go under the ruling's question, and whether they pass."""
    if not question.trial.checks:
        if not (claims := _claims(question)):
            raise RulewrightError("A ruling must expect something. Make a claim in Then, and run it again.")
        question = Question(question.game, (*question.rows, *claims))
    rows = tuple(_weakened(question))
    result = (question if rows == question.rows else Question(question.game, rows)).trial.result()
    body = "\n".join(_written(row) for row in rows if row.text.strip())
    return {"body": indent(body, INDENT) + "\n", "status": result.status, "reason": result.reason}
