"""Show what `ask` found."""

from __future__ import annotations

from collections.abc import Sequence

from ...runtime.rulings.results import Dependency, Outcome
from ..checking.reports import show_trace
from ..output.page import Page
from ..output.results import Answer, Match
from ..output.wording import count, odds
from .phrasing import citation, is_open

FEW_OUTCOMES = 3
_COLOURS = {"yes": "bold green", "no": "bold red", "depends": "bold yellow"}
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


def _show_ruling(page: Page, ruling: Match, claim: str) -> None:
    place = "; ".join(filter(None, (ruling.id, ruling.source, f"{ruling.file}:{ruling.line}")))
    page.say(ruling.question, (f"  [{place}]", "dim"), lead=(f"{'Ruling:':<12}", "bold"))
    if ruling.status == "not-executed":
        _field(page, "Note", ["This is its author's answer. The rules were not run to check it."])
    elif ruling.answer and claim:
        _field(page, "Checked", [f"Its example, but not its author's words: {claim}."])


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


def show_answer(page: Page, answer: Answer, traced: int) -> None:
    """`traced` is how many outcomes to show in full."""
    is_sound = not answer.ruling or answer.ruling.status in ("passed", "not-executed")
    page.say((answer.reply, _COLOURS.get(answer.value or "", "bold") if is_sound else "bold red"))
    page.gap()
    if answer.ruling:
        _show_ruling(page, answer.ruling, answer.claim)
    if answer.bounds:
        _field(page, "Odds", [f"from {odds(answer.bounds[0])} to {odds(answer.bounds[1])}"])
    if any(each.what not in answer.reply for each in answer.depends_on if traced or is_open([each])):
        _field(page, "Depends on", [*map(_reason, answer.depends_on)])
    for each in (each for each in answer.depends_on if each.conventions):
        _field(page, "To settle", ["Add one of these lines to the rules:"])
        for line in each.conventions:
            page.say(line, lead=" " * 14, wrap=False)
    if not traced:
        for at, step in enumerate(answer.because):
            cited = f"  [{citation(step)}]" if citation(step) else ""
            page.say(step.text, (cited, "dim"), lead=(f"{'' if at else 'Why:':<12}", "bold"))
    if answer.rests_on:
        _field(page, "Rests on", [f"{'; '.join(answer.rests_on)} (inferred or invented, not stated by the source)"])
    _field(page, "Assumed", [" ".join(answer.assumed)] * bool(answer.assumed))
    for near in answer.candidates:
        page.say(near.question, lead=(f"{'See also:':<12}", "bold"))
    _show_understood(page, answer, "Understood as")
    if traced:
        _show_run(page, answer, traced)


def _show_understood(page: Page, answer: Answer, heading: str) -> None:
    if answer.understood_as:
        page.gap()
        page.say((heading, "bold"))
        for line in answer.understood_as.splitlines():
            page.say(line, lead="  ", wrap=False)


def _show_run(page: Page, answer: Answer, traced: int) -> None:
    if answer.situation:
        page.gap()
        page.say(("What was run", "bold"))
        for line in (*answer.situation * (not answer.understood_as), answer.summary):
            page.say(line, lead="  ")
    # One in which the claim holds, and one in which it does not, go before any others.
    firsts = {each.holds: each for each in reversed(answer.outcomes)}.values()
    shown = sorted(answer.outcomes, key=lambda each: each not in firsts)[:traced]
    for number, outcome in enumerate(answer.outcomes, 1):
        if outcome in shown and (answer.outcome_count > 1 or outcome.trace or outcome.changes):
            page.gap()
            page.say((_heading(outcome, number, answer), "bold"))
            show_trace(page, outcome, "  ")
    if left := answer.outcome_count - len(shown):
        page.gap()
        advice = "Script some decisions with --choosing or --rolling to narrow them."
        if len(shown) < len(answer.outcomes):
            advice = f"Add --all to see {'every one' if len(answer.outcomes) == answer.outcome_count else 'more'}."
        page.say(f"{count(left, 'more outcome')} not shown. {advice}")


def show_no_answer(page: Page, answer: Answer, command: Sequence[str], explaining: str) -> None:
    """`command` is the lines of a command that poses a situation in this game, and `explaining` reads a card back."""
    page.say((answer.reply, "bold"))
    if explaining:
        page.gap()
        page.say("To see all that it does:")
        page.say(explaining, lead="  ", wrap=False)
    if answer.candidates:
        page.gap()
        page.say("The nearest rulings, each with the answer to its own question:")
        for candidate in answer.candidates:
            page.say((candidate.question, "bold"), (f"  [{candidate.id}]" if candidate.id else "", "dim"), lead="  - ")
            for line, style in ((candidate.answer, ""), (candidate.difference, "dim")):
                if line:
                    page.say((line, style), lead="    ")
    _show_understood(page, answer, "The nearest reading")
    if not answer.understood_as:
        page.gap()
        page.say("To try a situation of your own, set it up in the game's words, like this:")
        for line in command:
            page.say(line, lead="  ", wrap=False)
