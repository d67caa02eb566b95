"""Show what `diff` found."""

from __future__ import annotations

from collections.abc import Sequence
from difflib import SequenceMatcher

from ...dsl.words import listed
from ..checking.reports import show_findings
from ..output.page import Page
from ..output.wording import count, odds
from .causes import Reply
from .comparison import BlockChange, Comparison, RulingChange

_STYLES = {"added": "green", "removed": "red", "changed": "yellow"}
_MARGIN = " " * 11


def _heading(page: Page, title: str) -> None:
    page.gap()
    page.say((title, "bold"))


def _show_text(page: Page, block: BlockChange) -> None:
    old, new = (text.split("\n") if text else [] for text in (block.old, block.new))
    if len(old or new) == 1 and block.change != "changed":
        return
    for tag, start, end, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        for line in old[start:end] if tag != "equal" and new else ():
            page.say((line.removeprefix("    "), "red"), lead=(f"{_MARGIN}- ", "red"))
        for line in new[first:last] if tag != "equal" else ():
            page.say((line.removeprefix("    "), "green"), lead=(f"{_MARGIN}+ ", "green"))


def _show_blocks(page: Page, title: str, blocks: Sequence[BlockChange]) -> None:
    if blocks:
        _heading(page, title)
    for block in blocks:
        sort = "" if block.sort == "card" or block.name.startswith(f"{block.sort}:") else f"{block.sort} "
        place = f"  [{block.file}:{block.line}]"
        page.say(sort, (block.name, "bold"), (place, "dim"), lead=(f"  {block.change:<9}", _STYLES[block.change]))
        _show_text(page, block)


def _said(reply: Reply, other: Reply | None) -> str:
    parts = [reply.status.replace("-", " ")]
    if reply.verdict and reply.verdict != reply.status:
        parts.append(f"verdict {reply.verdict}")
    if reply.probability is not None:
        parts.append(f"chance {odds(reply.probability)}")
    elif reply.bounds:
        parts.append(f"chance from {odds(reply.bounds[0])} to {odds(reply.bounds[1])}")
    if reply.rests_on and not (other and other.rests_on == reply.rests_on):
        parts.append(f"resting on {listed(reply.rests_on)}")
    return " ".join(filter(None, (f"{', '.join(parts)}.", reply.reason, *reply.result)))


def _show_ruling(page: Page, ruling: RulingChange) -> None:
    lead = f"  {ruling.change:<9}", _STYLES[ruling.change]
    page.say((f"{ruling.id}  " if ruling.id else "") + ruling.question, lead=lead)
    if ruling.text and ruling.change == "changed":
        _show_text(page, ruling.text)
    if ruling.old and ruling.new and not ruling.old.is_like(ruling.new):
        page.say(_said(ruling.old, ruling.new), lead=f"{_MARGIN}was: ")
    if ruling.new:
        page.say((_said(ruling.new, ruling.old), "bold red" if ruling.is_worse else ""), lead=f"{_MARGIN}now: ")
    if ruling.rules:
        how = "changed by" if ruling.confirmed else "perhaps changed by"
        page.say((listed(ruling.rules), "bold"), lead=f"{_MARGIN}{how}: ")
    elif ruling.old and ruling.new and not ruling.text:
        page.say(
            "No edit was shown to cause this. Look at the manifest, the tables and the blocks' order.", lead=_MARGIN
        )


def _summary(comparison: Comparison) -> str:
    groups = {"card": comparison.cards, "other block": comparison.rules, "ruling": comparison.rulings}
    changed = [count(len(group), noun) for noun, group in groups.items() if group]
    parts = [f"{listed(changed)} changed"] if changed else []
    if worse := sum(ruling.is_worse for ruling in comparison.rulings):
        parts.append(f"{count(worse, 'ruling')} newly failing or inconclusive")
    if comparison.findings.added:
        parts.append(count(len(comparison.findings.added), "new finding"))
    if comparison.findings.removed:
        parts.append(f"{count(len(comparison.findings.removed), 'finding')} gone")
    return "; ".join(parts) or "no changes"


def show_comparison(page: Page, comparison: Comparison) -> None:
    _show_blocks(page, "Cards", comparison.cards)
    _show_blocks(page, "Rules and other blocks", comparison.rules)
    if comparison.rulings:
        _heading(page, "Rulings")
    for ruling in comparison.rulings:
        _show_ruling(page, ruling)
    if comparison.findings.removed:
        _heading(page, "Findings that are gone")
    for finding in comparison.findings.removed:
        page.say(finding.message.partition("\n")[0], lead=(f"  {finding.severity}[{finding.code}]: ", "green"))
    if comparison.findings.added:
        _heading(page, "New findings")
        show_findings(page, comparison.findings.added)
    page.gap()
    style = "green" if comparison.ok else "bold red"
    page.say(f"From {comparison.old} to {comparison.new}: ", (_summary(comparison), style), ".")
