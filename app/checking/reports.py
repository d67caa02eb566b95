"""Show what `check` and `test` found."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ...dsl.diagnostics import UNREAD
from ...runtime.rulings.results import Outcome, RulingResult
from ..output.page import Page, Piece, cell_len
from ..output.results import CheckReport, Finding, Location, RulingsReport, UnknownWord
from ..output.wording import count

_SEVERITIES = {"error": "bold red", "warning": "bold yellow", "note": "bold blue"}
_STATUSES = {"passed": "green", "failed": "bold red", "inconclusive": "bold yellow", "not-executed": "dim"}
# How many characters of a long line are shown before the marked words, of them, and after them.
_BEFORE, _MARKED, _AFTER = 70, 120, 40
# How many findings a game with tables shows in full, and then in a line each; and how many unknown words.
_IN_FULL, _IN_A_LINE, _RANKED = 4, 8, 12


def where(place: Location) -> str:
    if place.heading is None and place.tab is None:
        return f"{place.file}:{place.line}" + f":{place.column}" * bool(place.text)
    column = f"column {place.cell.rstrip('0123456789')} ({place.heading})" if place.cell else place.heading
    parts = (place.tab and f"tab {place.tab}", f"{'row' if place.cell else 'line'} {place.line}", column)
    return ", ".join(filter(None, (place.file, *parts, place.rule and f"card {place.rule}")))


def _excerpt(page: Page, place: Location, width: int, style: str, cited: str) -> None:
    start = min(max(place.column - 1, 0), len(place.text))
    end = min(max(place.end_column - 1, start + 1), start + _MARKED)
    before, marked, after = place.text[:start].lstrip(), place.text[start:end], place.text[end:]
    before = "..." + before[-_BEFORE:] if len(before) > _BEFORE + 3 else before
    after = after[:_AFTER] + "..." if len(after) > _AFTER + 3 else after
    is_typed = place.file.startswith("--")
    page.say(
        f"in {place.file}" if is_typed else where(place),
        (f"  [{cited}]" if cited else "", "dim"),
        lead="  ",
        wrap=False,
    )
    if not place.text and place.heading is None:
        return
    number = "" if is_typed else place.line
    page.say(before, (marked, style), after, lead=(f"  {number:>{width}} | ", "dim"), wrap=False)
    marks = " " * cell_len(page.shown(before)) + "^" * max(cell_len(page.shown(marked)), 1)
    page.say((marks, style), lead=(f"  {'':>{width}} | ", "dim"), wrap=False)


def show_findings(page: Page, findings: Sequence[Finding]) -> None:
    for at, finding in enumerate(findings):
        if finding.declared and not (at and findings[at - 1].declared):
            page.gap()
            page.say(("Declared in the rules, as two readings or a gap:", "bold"))
        style = _SEVERITIES.get(finding.severity, "bold")
        first, *more = finding.message.split("\n")
        page.gap()
        page.say((first, "bold"), lead=(f"{finding.severity}[{finding.code}]: ", style))
        for line in more:
            page.say(line, lead="  ")
        width = max((len(str(place.line)) for place in finding.locations), default=0)
        for place in finding.locations:
            is_cited = finding.severity != "error" and place.heading is None and finding.code != "unused-waiver"
            _excerpt(page, place, width, style, "; ".join(filter(None, (place.rule, place.source))) * is_cited)
        for index, line in enumerate(finding.hint.splitlines()):
            page.say(line, lead=("        " if index else "  hint: ", "cyan"))
        if finding.witness:
            page.say(("witness:", "cyan"), lead="  ")
            for line in finding.witness.rstrip("\n").split("\n"):
                page.say(line, lead="    ", wrap=False)
        page.gap()


def _tally(report: CheckReport) -> str:
    found = Counter("undecided" if each.status == "possible" else each.severity for each in report.findings)
    faults = [count(found[severity], severity) for severity in _SEVERITIES if found[severity]]
    faults += [f"{found['undecided']:,} undecided"] * bool(found["undecided"])
    return ", ".join([*(faults or ["no findings"]), *[f"{report.waived:,} waived"] * bool(report.waived)])


def _coverage(report: CheckReport) -> str:
    cards = f"{report.cards.understood:,} of {count(report.cards.total, 'card')} understood"
    cards += f" ({report.cards.overridden:,} by override)" * bool(report.cards.overridden)
    unread = f"{count(len(report.unchecked), 'block')} not understood, and so not checked"
    doubts = any(finding.code == UNREAD for finding in report.findings)
    gaps = [unread] * bool(report.unchecked) + ["some input is unread or in doubt"] * doubts
    parts = [cards] * bool(report.cards.total) + (gaps or ["no rules text left unread"])
    if report.skipped:
        parts.append(f"{count(len(report.skipped), 'check')} switched off")
    return "; ".join(parts)


def check_summary(title: str, report: CheckReport) -> str:
    return f"{title}: {_tally(report)}; {_coverage(report)}."


def _first_of_each(findings: Sequence[Finding]) -> list[Finding]:
    """In turns by code, so that none is crowded out. Errors outside the tables lead, as they may cause the rest."""
    seen = Counter[str]()

    def turn(finding: Finding) -> tuple[int, bool]:
        seen[finding.code] += 1
        is_outside = finding.severity == "error" and all(place.heading is None for place in finding.locations)
        return -1 if is_outside else seen[finding.code], finding.severity == "note"

    return sorted(findings, key=turn)


def _show_briefly(page: Page, report: CheckReport) -> None:
    """A sheet starts out with hundreds of faults, most of which the ranking of unknown words says better."""
    ranked = {name for each in report.unknown_words for name in each.names}
    is_ranked = [
        each.code in ("unknown-word", "no-phrase") and ranked.issuperset(each.rules) for each in report.findings
    ]
    others = _first_of_each([each for each, told in zip(report.findings, is_ranked, strict=True) if not told])
    show_findings(page, [replace(each, witness=None, locations=each.locations[:2]) for each in others[:_IN_FULL]])
    for finding in sorted(others[_IN_FULL : _IN_FULL + _IN_A_LINE], key=lambda each: each.code):
        at = "".join(f"  [{where(place)}]" for place in finding.locations[:1])
        lead = f"{finding.severity}[{finding.code}]: ", _SEVERITIES[finding.severity]
        page.say(_clipped(finding.message.partition("\n")[0], _MARKED), (at, "dim"), lead=lead)
    page.gap()
    page.say(f"To see all {len(report.findings):,} findings in full, add --all.")


def _clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 3]}..."


def _show_unknown_words(page: Page, words: Sequence[UnknownWord], every: bool) -> None:
    shown = words if every else words[:_RANKED]
    width = max(cell_len(page.shown(_clipped(each.word, 20))) for each in shown)
    page.gap()
    page.say(("Unknown words, by how many cards each blocks:", "bold"))
    for each in shown:
        word = page.shown(_clipped(each.word, 20))
        lead = f"  {each.blocks:>{len(str(words[0].blocks))}}  {word}{' ' * (width - cell_len(word))}  "
        page.say((_clipped(", ".join(each.names[:20]), 60), "dim"), lead=lead, wrap=False)
    if rest := words[len(shown) :]:
        page.say(_clipped(f"and {len(rest):,} more: {', '.join(each.word for each in rest[:30])}", 100), lead="  ")
    page.gap()


def show_check(page: Page, title: str, report: CheckReport, every: bool = False, advice: str = "") -> None:
    from .tables import show_tables

    show_tables(page, report.tables, every)
    if report.tables and len(report.findings) > _IN_FULL and not every:
        _show_briefly(page, report)
    else:
        show_findings(page, report.findings)
    if report.tables and report.unknown_words:
        _show_unknown_words(page, report.unknown_words, every)
    if advice:
        page.say(advice)
    style = "yellow" if any(each.status == "possible" for each in report.findings) else "green"
    page.say(f"{title}: ", (_tally(report), style if report.ok else "bold red"), f"; {_coverage(report)}.")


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
    in_cells = [each for each in report.findings if any(place.heading is not None for place in each.locations[:1])]
    left_out = set(in_cells[_IN_FULL:])
    show_findings(page, [each for each in report.findings if each not in left_out])
    if left_out:
        page.say(f"'rulewright check --all' shows the other {count(len(left_out), 'error')} in card tables.")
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
    summary = f"{count(len(report.rulings), 'ruling')}: {tally}" if tally else "no rulings"
    is_idle = found["not-executed"] == len(report.rulings)
    summary += ", so nothing was run" * is_idle
    errors = f"; {count(len(report.findings), 'compile error')}" if report.findings else ""
    page.say(f"{title}: ", (summary + errors, "bold red" if not report.ok else "yellow" if is_idle else "green"), ".")
    if is_idle:
        page.say("A ruling is run if it has lines such as 'given:', 'when:' and 'then:'.")
