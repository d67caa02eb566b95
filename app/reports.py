"""Show what `check` and `test` found."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from rich.cells import cell_len

from ..runtime.results import Outcome, RulingResult
from .page import Page, Piece
from .results import CheckReport, Finding, Location, RulingsReport
from .wording import count

_SEVERITIES = {"error": "bold red", "warning": "bold yellow", "note": "bold blue"}
_STATUSES = {"passed": "green", "failed": "bold red", "inconclusive": "bold yellow", "not-executed": "dim"}
# How many characters of a long line are shown before the marked words, of them, and after them.
_BEFORE, _MARKED, _AFTER = 70, 120, 40


def _excerpt(page: Page, place: Location, width: int, style: str) -> None:
    start = min(max(place.column - 1, 0), len(place.text))
    end = min(max(place.end_column - 1, start + 1), start + _MARKED)
    before, marked, after = place.text[:start].lstrip(), place.text[start:end], place.text[end:]
    before = "..." + before[-_BEFORE:] if len(before) > _BEFORE + 3 else before
    after = after[:_AFTER] + "..." if len(after) > _AFTER + 3 else after
    is_typed = place.file.startswith("--")
    page.say(f"in {place.file}" if is_typed else f"{place.file}:{place.line}:{place.column}", lead="  ", wrap=False)
    number = "" if is_typed else place.line
    page.say(before, (marked, style), after, lead=(f"  {number:>{width}} | ", "dim"), wrap=False)
    marks = " " * cell_len(page.shown(before)) + "^" * max(cell_len(page.shown(marked)), 1)
    page.say((marks, style), lead=(f"  {'':>{width}} | ", "dim"), wrap=False)


def show_findings(page: Page, findings: Sequence[Finding]) -> None:
    for finding in findings:
        style = _SEVERITIES.get(finding.severity, "bold")
        first, *more = finding.message.split("\n")
        page.gap()
        page.say((first, "bold"), lead=(f"{finding.severity}[{finding.code}]: ", style))
        for line in more:
            page.say(line, lead="  ")
        width = max((len(str(place.line)) for place in finding.locations), default=0)
        for place in finding.locations:
            _excerpt(page, place, width, style)
        for at, line in enumerate(finding.hint.splitlines()):
            page.say(line, lead=("        " if at else "  hint: ", "cyan"))
        page.gap()


def show_check(page: Page, title: str, report: CheckReport) -> None:
    show_findings(page, report.findings)
    found = Counter(finding.severity for finding in report.findings)
    faults = ", ".join(count(found[severity], severity) for severity in _SEVERITIES if found[severity])
    cards = f"{report.cards.understood:,} of {count(report.cards.total, 'card')} understood"
    verdict = (faults or "no errors", "green" if report.ok else "bold red")
    page.say(f"{title}: ", verdict, f"; {cards if report.cards.total else 'no cards'}.")


def show_trace(page: Page, outcome: Outcome, indent: str) -> None:
    width = len(str(len(outcome.trace)))
    for number, step in enumerate(outcome.trace, 1):
        cited: list[Piece] = []
        if step.rule and step.rule != "the situation":
            cited = [(f"  [{step.rule}; {step.source or f'{step.file}:{step.line}'}]", "dim")]
        page.say(step.text, *cited, lead=f"{indent}{number:>{width}}. ")
    if outcome.changes or not outcome.stopped:
        changes = " ".join(each if each.endswith(".") else f"{each}." for each in outcome.changes)
        page.say(changes or "Nothing has changed.", lead=(f"{indent}Result: ", "bold"))


def _show_ruling(page: Page, result: RulingResult) -> None:
    label: Piece = (f"{result.status.replace('-', ' '):<14}", _STATUSES[result.status])
    page.say((f"{result.id}  " if result.id else "", "bold"), result.question, lead=label)


def show_test(page: Page, title: str, report: RulingsReport) -> None:
    """What needs attention comes last, where the eye lands."""
    faulty = [result for result in report.rulings if result.status in ("failed", "inconclusive")]
    for result in report.rulings:
        if result.status in ("passed", "not-executed"):
            _show_ruling(page, result)
    show_findings(page, report.findings)
    for result in faulty:
        page.gap()
        _show_ruling(page, result)
        page.say(f"{result.file}:{result.line}", lead="  ", wrap=False)
        page.say((result.reason, "bold"), lead="  ")
        if result.counterexample:
            show_trace(page, result.counterexample, "  ")
    page.gap()
    found = Counter[str](result.status for result in report.rulings)
    tally = ", ".join(f"{found[status]:,} {status.replace('-', ' ')}" for status in _STATUSES if found[status])
    summary = f"{count(len(report.rulings), 'ruling')}: {tally}" if tally else "no rulings to run"
    errors = f"; {count(len(report.findings), 'compile error')}" if report.findings else ""
    page.say(f"{title}: ", (summary + errors, "green" if report.ok else "bold red"), ".")
