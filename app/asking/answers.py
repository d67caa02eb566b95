"""Run one ruling or new situation, and put what it shows into an answer."""

from __future__ import annotations

import re
from dataclasses import replace

from ...compiler.build import Compiled
from ...compiler.model.program import Ruling
from ...dsl.syntax import Line
from ...dsl.words import listed
from ...runtime.engine import Machine
from ...runtime.engine.wording import sentence
from ...runtime.rulings import results
from ...runtime.rulings.verdicts import Trial, run_ruling
from ..output.results import Answer, Match
from .phrasing import UNSETTLED, chance, changes_told, deciding_steps, is_open, reason_for, refusal, unsettled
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


def _reply(trial: Trial, found: results.Answer, summary: str) -> tuple[str, str | None]:
    """In a player's words, with its value. It is about the claim, if there is one."""
    stops = [end.stopped for end in trial.ends if end.stopped]
    changes = changes_told(found.outcomes)
    if found.verdict == "inconclusive":
        stop = next((each for each in stops if each.status in ("script", "situation")), None)
        return summary if stop else unsettled(next(each for each in stops if each.status != "illegal")), None
    if stops and all(end.stopped and end.stopped.status == "illegal" for end in trial.ends):
        return sentence(f"The rules do not allow that. {refusal(stops[0].reason)}"), None
    if found.verdict == "depends":
        lead = f"{UNSETTLED}: it depends" if is_open(found.depends_on) else "It depends"
        odds = f" {chance(found.probability)}" if found.probability is not None else ""
        return f"{lead} on {reason_for(found.depends_on)}.{odds}" if found.depends_on else summary, "depends"
    if not found.claim:
        return changes or (summary if summary == NOTHING_HAPPENS else "Nothing changes."), None
    if found.verdict == "always":
        return f"Yes. {sentence(found.claim)}", "yes"
    return f"No. {changes}" if changes else f"No, it is not so that {found.claim}.", "no"


def written_value(answer: str) -> str | None:
    """What a written answer starts by saying, if that is a plain yes, no, "it depends" or number."""
    if found := re.match(r"(?i)(yes|no)(?=[.,!]|$)|it (depends)\b|(\d+(?:/\d+)?)(?: \w+)?(?:\.|$)", answer):
        return (found[1] or found[2] or found[3]).lower()
    return None


def _of_ruling(found: Answer, ruling: Match, trial: Trial | None) -> Answer:
    """Its author's answer stands only if running it bore that out."""
    if ruling.status in ("failed", "inconclusive"):
        how = "fails" if ruling.status == "failed" else "could not be confirmed"
        lead = found.reply if found.value == "depends" and is_open(found.depends_on) else ""
        return replace(
            found, reply=f"{lead} This ruling {how}, so do not rely on it. {ruling.reason}".strip(), value=None
        )
    if ruling.answer:
        return replace(found, reply=ruling.answer, value=written_value(ruling.answer))
    if found.probability is not None and re.search(r"(?i)how (often|likely)|odds|chance", ruling.question):
        return replace(found, reply=chance(found.probability), value=str(found.probability))
    # The claim may be the opposite of what the question asks, so it cannot be given as a yes or no.
    return replace(found, reply=shown_by(trial.ruling) if trial else "", value=None)


def shown_by(ruling: Ruling) -> str:
    """What a ruling with no written answer shows: each thing that happens, and what is then so."""
    leads = {"refused": "'{}' is not allowed", "possibly": "it can be that {}", "stops": "a run stops {}"}
    moments: list[tuple[list[str], list[str]]] = [([], [])]
    for step in ruling.steps:
        if step.sort == "when":
            moments += [([], [])] * bool(moments[-1][1])
            moments[-1][0].extend(
                re.sub(r"^(A|An|The) ", lambda it: it[0].lower(), each.strip())
                for each in step.text.split(".")
                if each.strip()
            )
        elif step.expected and step.sort != "stops":
            moments[-1][1].append(
                f"the {step.sort} {'that' if step.sort == 'chance' else 'of'} {step.text} is {step.expected.value}"
            )
        elif step.sort != "given":
            moments[-1][1].append(leads.get(step.sort, "{}").format(step.text))
    return " ".join(sentence(f"{f'after {listed(done)}: ' * bool(done)}{'; '.join(so)}") for done, so in moments if so)


def _by_its_numbers(outcome: results.Outcome) -> tuple[bool, list[int], tuple[str, ...]]:
    """So that 2 comes before 10."""
    numbers = re.findall(r"(?<= )-?\d+|(?<=\()\d+", " ".join(outcome.changes))
    return bool(outcome.stopped), [*map(int, numbers)], outcome.changes


def answer(ruling: Ruling, lines: tuple[Line, ...], compiled: Compiled, machine: Machine) -> Answer:
    if not ruling.steps:
        match = _match(ruling, run_ruling(ruling, machine))
        summary = "Inconclusive: this ruling is prose, so nothing was executed."
        return _of_ruling(Answer("inconclusive", summary, ruling=match), match, None)
    return answer_from(Trial(ruling, machine), tuple(spelt_out(lines, compiled)))


def answer_from(trial: Trial, situation: tuple[str, ...]) -> Answer:
    ruling, found = trial.ruling, trial.answer()
    summary = _summary(trial, found)
    reply, value = _reply(trial, found, summary)
    made = Answer(
        found.verdict,
        summary,
        found.claim,
        found.probability,
        found.bounds,
        found.depends_on,
        found.rests_on,
        situation,
        tuple(sorted(found.outcomes, key=_by_its_numbers)),
        found.outcome_count,
        _match(ruling, trial.result()) if ruling.block.sort == "ruling" else None,
        reply=reply,
        value=value,
        because=deciding_steps(found.outcomes),
    )
    return _of_ruling(made, made.ruling, trial) if made.ruling else made
