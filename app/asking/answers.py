"""Run one ruling or new situation, and put what it shows into an answer."""

from __future__ import annotations

from ...compiler.build import Compiled
from ...compiler.model.program import Ruling
from ...dsl.syntax import Line
from ...runtime.engine import Machine
from ...runtime.engine.wording import sentence
from ...runtime.rulings import results
from ...runtime.rulings.verdicts import Trial, run_ruling
from ..output.results import Answer, Match
from .situations import spelt_out

NOTHING_HAPPENS = "Nothing happens in this situation. Say what does with --when, or make a claim with --then."


def _match(ruling: Ruling, result: results.RulingResult) -> Match:
    written = ruling.answer if ruling.answer and result.status in ("passed", "not-executed") else None
    source = ruling.block.source
    return Match(result.id, result.question, result.status, result.reason, written, source, result.file, result.line)


def _summary(trial: Trial, found: results.Answer) -> str:
    """It must not read as a yes or no, nor as a finding about the claim if the situation could not be played."""
    summary, verdict = found.summary, found.verdict
    stops = [end.stopped for end in trial.ends]
    if script := next((stop for stop in stops if stop and stop.status == "script"), None):
        if verdict == "inconclusive":
            return sentence(f"Inconclusive, because the scripted answers do not fit: {script.reason}")
        return f"{summary} {sentence(f'In some runs the scripted answers do not fit: {script.reason}')}"
    if verdict == "never" and stops[0] and all(stop and stop.status == "illegal" for stop in stops):
        return sentence(f"Never, because the rules do not allow it: {stops[0].reason}")
    if verdict in ("always", "never") and found.claim and not any(stops):
        together = " all at once" if verdict == "never" and "; " in found.claim else ""
        return sentence(f"{verdict} true{together}: {found.claim}")
    if verdict == "always" and not found.claim and not found.outcomes[0].trace:
        return NOTHING_HAPPENS
    return summary


def answer(ruling: Ruling, lines: tuple[Line, ...], compiled: Compiled, machine: Machine) -> Answer:
    if not ruling.steps:
        summary = "Inconclusive: this ruling is prose, so nothing was executed."
        return Answer("inconclusive", summary, ruling=_match(ruling, run_ruling(ruling, machine)))
    return answer_from(Trial(ruling, machine), tuple(spelt_out(lines, compiled)))


def answer_from(trial: Trial, situation: tuple[str, ...]) -> Answer:
    ruling, found = trial.ruling, trial.answer()
    return Answer(
        found.verdict,
        _summary(trial, found),
        found.claim,
        found.probability,
        found.bounds,
        found.depends_on,
        found.rests_on,
        situation,
        found.outcomes,
        found.outcome_count,
        _match(ruling, trial.result()) if ruling.block.sort == "ruling" else None,
    )
