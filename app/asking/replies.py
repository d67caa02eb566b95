"""Show what `ask` found."""

from __future__ import annotations

from collections.abc import Sequence

from ...runtime.rulings.results import Dependency, Outcome
from ..checking.reports import show_trace
from ..output.page import Page
from ..output.results import Answer, Match
from ..output.wording import count, odds

FEW_OUTCOMES = 3
_VERDICTS = {"always": "bold green", "never": "bold red", "depends": "bold yellow", "inconclusive": "bold magenta"}
_DECIDERS = {
    "choice": "a player's choice",
    "order": "an unstated order",
    "tie": "an unbroken tie",
    "unknown": "a number that is not given",
    "reading": "how a rule is read",
}


def _field(page: Page, label: str, lines: Sequence[str], style: str = "") -> None:
    for at, line in enumerate(lines):
        page.say((line, style), lead=(f"{'' if at else label + ':':<12}", "bold"))


def _reason(dependency: Dependency) -> str:
    sort = (
        "a point on which games differ" if dependency.conventions else _DECIDERS.get(dependency.kind, dependency.kind)
    )
    return f"{sort}: {dependency.what}"


def _show_written(page: Page, ruling: Match) -> None:
    if ruling.status == "passed" and ruling.answer:
        _field(page, "Author", [f'"{ruling.answer}" (The ruling\'s own words. Only the claim below was checked.)'])
    elif ruling.status == "not-executed":
        _field(page, "Author", [f'"{ruling.answer}" (Not executed: the rules were not run to check this.)'])
    elif ruling.status != "passed":
        how = "FAILS" if ruling.status == "failed" else "could not be confirmed"
        _field(page, "Warning", [f"This ruling {how}, so do not rely on it. {ruling.reason}"], "bold red")


def _heading(outcome: Outcome, number: int, answer: Answer) -> str:
    notes = []
    if outcome.stopped:
        notes.append("the run stops short")
    elif outcome.holds is not None and answer.outcome_count > 1:
        notes.append(f"the claim {'holds' if outcome.holds else 'does not hold'}")
    if outcome.probability is not None:
        notes.append(f"chance {odds(outcome.probability)}")
    title = f"Outcome {number} of {answer.outcome_count:,}" if answer.outcome_count > 1 else "What happens"
    return f"{title}: {', '.join(notes)}" if notes else title


def show_answer(page: Page, answer: Answer, every: bool) -> None:
    ruling = answer.ruling
    if ruling:
        place = "; ".join(filter(None, (ruling.id, ruling.source, f"{ruling.file}:{ruling.line}")))
        page.say(ruling.question, (f"  [{place}]", "dim"), lead=(f"{'Ruling:':<12}", "bold"))
        _show_written(page, ruling)
    _field(page, "Verdict", [answer.summary], _VERDICTS[answer.verdict or "inconclusive"])
    if ruling and answer.claim:
        about = "this claim" if answer.claim.casefold() in answer.summary.casefold() else f"the claim ({answer.claim})"
        _field(page, "Note", [f"The verdict is about {about}. It is not a yes or no to the question."], "dim")
    if answer.probability is not None:
        _field(page, "Odds", [odds(answer.probability)])
    elif answer.bounds:
        _field(page, "Odds", [f"from {odds(answer.bounds[0])} to {odds(answer.bounds[1])}"])
    _field(page, "Depends on", [*map(_reason, answer.depends_on)])
    for each in (each for each in answer.depends_on if each.conventions):
        _field(page, "To settle", ["Add one of these lines to the rules:"])
        for line in each.conventions:
            page.say(line, lead=" " * 14, wrap=False)
    if answer.rests_on:
        _field(page, "Rests on", [f"{'; '.join(answer.rests_on)} (inferred or invented, not stated by the source)"])
    if answer.situation:
        page.gap()
        page.say(("What was run", "bold"))
        for line in answer.situation:
            page.say(line, lead="  ")
    shown = answer.outcomes if every else answer.outcomes[:FEW_OUTCOMES]
    for number, outcome in enumerate(shown, 1):
        if answer.outcome_count == 1 and not outcome.trace and not outcome.changes:
            continue
        page.gap()
        page.say((_heading(outcome, number, answer), "bold"))
        show_trace(page, outcome, "  ")
    if left := answer.outcome_count - len(shown):
        page.gap()
        advice = "Script some decisions with --choosing or --rolling to narrow them."
        if len(shown) < len(answer.outcomes):
            advice = f"Add --all to see {'every one' if len(answer.outcomes) == answer.outcome_count else 'more'}."
        page.say(f"{count(left, 'more outcome')} not shown. {advice}")


def show_no_match(page: Page, answer: Answer, command: Sequence[str]) -> None:
    """`command` is the lines of a command that poses a situation in this game."""
    page.say((answer.summary, "bold"))
    if answer.candidates:
        page.gap()
        page.say("The nearest rulings are below. To run one, ask for its id or its exact words.")
        for candidate in answer.candidates:
            page.say((f"{candidate.id}  " if candidate.id else "", "bold"), candidate.question, lead="  - ")
            if candidate.difference:
                page.say((candidate.difference, "dim"), lead="    ")
    page.gap()
    page.say("To try a situation of your own, set it up in the game's words, like this:")
    for line in command:
        page.say(line, lead="  ", wrap=False)
