"""Write a question as a ruling that records its answer, and run that to see that it passes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from textwrap import dedent, indent

from ...compiler.model.program import OVER, SQUARE, THE_GAME
from ...dsl.diagnostics import RulewrightError
from ...runtime.engine.records import GONE
from ...runtime.engine.state import State
from ...runtime.rulings.scenes import value_of
from ...runtime.rulings.situations import value_fact
from ..asking.posing import INDENT, laid_out
from .jobs import Row
from .questions import Question

_STOPS = {"loop": "in a loop", "empty": "with no target", "gap": "at a gap"}
_MOST_OUTCOMES, _MOST_FACTS = 6, 12


def _changed(before: State, now: State) -> Iterator[tuple[str, str]]:
    """Each thing that a ruling can name, with an attribute of it that has changed, or "" if its place has."""
    changed = [key for key in (*now.values, *before.values) if now.values.get(key) != before.values.get(key)]
    changed += [(thing, "") for thing, place in now.where.items() if place != before.where.get(thing)]
    return (key for key in changed if key[0] in before.types and key[0] not in now.unnamed)


def _fact(state: State, thing: str, name: str) -> str | None:
    if not name:
        place = state.where.get(thing)
        return place and (f"{thing} is removed." if place == GONE else f"{thing} is in {place}.")
    if name == OVER:
        return f"The game is {'' if (THE_GAME, OVER) in state.values else 'not '}over."
    value = value_of(state, thing, name) if name in state.rules.program.attributes else None
    return (
        None if value is None or (name == SQUARE and not value) else value_fact(state.rules.program, thing, name, value)
    )


def _claims(question: Question) -> list[Row]:
    """Where nothing was claimed: how each outcome ends."""
    trial = question.trial
    stops = {_STOPS.get(end.stopped.status, "") for end in trial.ends if end.stopped} - {""}
    if stops:
        return [Row("stops", each) for each in sorted(stops)]
    runs = [trial.before_and_after(each) for each in question.answer.outcomes[:_MOST_OUTCOMES] if not each.stopped]
    topics = [*dict.fromkeys(key for run in runs for key in _changed(*run))][:_MOST_FACTS]
    endings = [[fact for key in topics if (fact := _fact(state, *key))] for _, state in runs]
    sayable = {
        fact
        for fact in {fact for facts in endings for fact in facts}
        if not Question(question.game, (*question.rows, Row("then", fact))).faults
    }
    shared = [fact for fact in sayable if all(fact in facts for facts in endings)]
    claims = [[fact for fact in facts if fact in shared] for facts in endings[:1]]
    claims += [[fact for fact in facts if fact in sayable and fact not in shared] for facts in endings]
    return [Row("then", text) for text in dict.fromkeys(map(" ".join, claims)) if text]


def _marks(question: Question, at: int) -> list[int]:
    """Which of the trial's checks a row makes."""
    return [mark for mark, step in enumerate(question.trial.checks) if question.draft.row_at(step.span) == at]


def _strongest(question: Question, marks: Sequence[int]) -> str:
    """The field that says the most that can be said of these checks together."""
    trial = question.trial
    ends = [end for end in trial.ends if len(end.marks) > marks[-1]]
    holding = {end for end in ends if all(end.marks[mark] for mark in marks)}
    low, high = trial.bounds(holding.__contains__)
    is_exact = low == high and len(ends) == len(trial.ends) and low.denominator < 10**9
    if len(holding) == len(trial.ends) or not (is_exact or holding):
        return "then"
    return f"chance {low}" if is_exact else "possibly"


def _weakened(question: Question, together: bool) -> tuple[Row, ...]:
    """A `then` that does not always hold becomes the most that can be said of it.

    `together` makes one claim of those about one moment, as the verdict does.
    """
    rows, moment = dict(enumerate(question.rows)), 0
    groups: dict[int, dict[int, list[int]]] = {}
    for at, row in rows.items():
        moment += row.field in ("given", "when") and bool(row.text.strip())
        if row.field == "then" and (marks := _marks(question, at)):
            groups.setdefault(moment if together else at, {})[at] = marks
    for group in groups.values():
        field = _strongest(question, [mark for marks in group.values() for mark in marks])
        if field != "then":
            # The last row's place is the one where every name has been brought in.
            rows[max(group)] = Row(field, "\n".join(dedent(rows.pop(at).text).strip("\n") for at in group))
    return tuple(rows[at] for at in sorted(rows))


def _written(row: Row) -> str:
    lines = dedent(row.text).strip("\n").rstrip().split("\n")
    if not lines[1:]:
        return f"{row.field}: {lines[0]}"
    return "\n".join(lead if at is None else lead + lines[at] for lead, at in laid_out(row.field, lines))


def _said(rows: Sequence[Row]) -> list[tuple[str, list[str]]]:
    return [(row.field, row.text.split()) for row in rows if row.text.strip()]


def _is_borrowed(question: Question, saved: Sequence[Sequence[Row]]) -> bool:
    """Whether its written answer is that of one of the game's rulings, whose other lines were different."""
    said = _said(question.rows)
    answers = [each for each in said if each[0] == "answer"]
    sources = [lines for lines in map(_said, saved) if any(each in lines for each in answers)]
    return bool(sources) and said not in sources


def as_ruling(question: Question, saved: Sequence[Sequence[Row]]) -> object:
    """The lines to go under the ruling's question, and whether they pass. `saved` are the game's own rulings."""
    asked, notes = question, []
    if not question.trial.checks:
        if not (claims := _claims(question)):
            raise RulewrightError("A ruling must expect something. Make a claim in Then, and run it again.")
        question = Question(question.game, (*question.rows, *claims))
    rows = _weakened(question, together=question is asked)
    result = (question if rows == question.rows else Question(question.game, rows)).trial.result()
    if question is asked and sum(row not in asked.rows for row in rows) > 1:
        notes.append("A line is about one moment, so each is judged alone. The verdict was of all of them together.")
    is_outdated = rows != asked.rows or result.status != "passed" or _is_borrowed(asked, saved)
    if is_outdated and any(field == "answer" for field, _ in _said(rows)):
        rows = tuple(row for row in rows if row.field != "answer")
        notes.append("The written answer is left out, since it may not be true of these lines. Write a new one.")
    body = "\n".join(_written(row) for row in rows if row.text.strip())
    return {"body": indent(body, INDENT) + "\n", "status": result.status, "reason": result.reason, "notes": notes}
