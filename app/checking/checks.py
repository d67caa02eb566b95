"""Run the checks that were asked for, and only those, and set aside what the game waives."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Protocol

from ...compiler.build import Compiled
from ...compiler.checks.codes import ALWAYS, CODES, CONFLICTS, DESIGN, ERRORS, FLOW, UNUSED_WAIVER, WARNINGS
from ...compiler.checks.waivers import is_waived, read_waivers, unused_waivers
from ...compiler.english.hints import did_you_mean
from ...dsl.diagnostics import Diagnostic, RulewrightError
from ...dsl.sources import GUESSED, Sources
from ..output.findings import to_findings
from ..output.results import CardCount, CheckReport
from .tables import table_reports
from .unknown_words import unknown_words

if TYPE_CHECKING:
    from ...runtime.engine import Machine

_GROUPS = {"errors": ERRORS, "conflicts": CONFLICTS, "flow": FLOW, "design": DESIGN}
_NEVER_CHECKED = ("ruling", "situation", "policy", "waive")


class Checkable(Protocol):
    sources: Sources
    compiled: Compiled
    texts: dict[str, str]

    @property
    def machine(self) -> Machine: ...


def _codes(values: Iterable[str]) -> set[str]:
    codes: set[str] = set()
    for name in (each.strip().lower() for value in values for each in value.split(",")):
        if name not in CODES and name not in _GROUPS:
            known = [*_GROUPS, *WARNINGS]
            hint = did_you_mean(name, [*known, *ERRORS], f"Give one of: {', '.join(known)}.")
            raise RulewrightError(f"No check has the code '{name}'. {hint}")
        codes.update(_GROUPS.get(name, [name]))
    return codes


def chosen_codes(select: Sequence[str] | None, ignore: Sequence[str]) -> set[str]:
    """The warnings to look for. Errors are reported whatever is chosen."""
    ignored = _codes(ignore)
    if errors := sorted(ignored & ERRORS.keys()):
        raise RulewrightError(f"Errors such as '{errors[0]}' cannot be ignored, since faulty text is not checked.")
    if ignored & ALWAYS.keys():
        raise RulewrightError("Warnings of unread input cannot be ignored. Each says how to settle it.")
    return (set(WARNINGS) if select is None else _codes(select) & WARNINGS.keys()) - ignored


def _lint(game: Checkable, codes: set[str]) -> list[Diagnostic]:
    if codes & CONFLICTS.keys():
        from ...runtime.witness.lint import lint

        return lint(game.compiled, game.machine)
    if codes & FLOW.keys():
        from ...compiler.checks.flow import flow_findings

        return flow_findings(game.compiled.program, libraries=game.compiled.libraries)
    return []


def _breaches(game: Checkable) -> Iterator[Diagnostic]:
    if any(block.sort == "invariant" and block.understood for block in game.compiled.program.blocks):
        from ...runtime.rulings.breaches import situation_errors

        yield from situation_errors(game.compiled.rulings(), game.machine)


def _is_noise(finding: Diagnostic, game: Checkable) -> bool:
    """A game need not use all that a library offers, and a sheet on its own has no flow to judge."""
    is_shipped = [span.file in game.sources.libraries for span in (finding.span, *finding.related)]
    if GUESSED in game.sources.files and (finding.code in FLOW or (finding.severity == "note" and is_shipped[0])):
        return True
    if finding.code in ("never-used", "never-fires", "dead-text") or (
        finding.code == "target-forbidden" and not finding.status
    ):
        return is_shipped[0]
    if finding.code == "never-produced":
        return all(is_shipped) and game.compiled.program.zones.keys().isdisjoint(finding.rules)
    return finding.severity == "note" and all(is_shipped)


def _proofread(game: Checkable, codes: set[str]) -> Iterator[Diagnostic]:
    if "near-duplicate" in codes:
        from ...compiler.checks.near_duplicate import near_duplicates

        yield from near_duplicates(game.compiled.words, game.sources.tables)
    if "text-mismatch" in codes:
        from ...compiler.checks.text_mismatch import text_mismatches

        yield from text_mismatches(game.sources.tables)
    if "outclassed" in codes or "blank-column" in codes:
        from .design import blank_columns, outclassed

        yield from (*outclassed(game.compiled, game.sources.tables), *blank_columns(game.sources.tables))
    if "unused-keyword" in codes or "dead-text" in codes:
        from .keywords import keyword_notes, stranded_reactions

        yield from (*keyword_notes(game.compiled), *stranded_reactions(game.compiled))
    yield from filter(None, (each.warning() for each in game.compiled.overrides))


def _with_break_hints(errors: list[Diagnostic], game: Checkable) -> Iterator[Diagnostic]:
    guessed = {row.name.span[:2] for table in game.sources.tables for row in table.rows if row.has_guessed_breaks}
    advice = "If a line break in this cell was misread, give the table 'newlines: wraps' or 'newlines: stops'."
    for error in errors:
        is_suspect = error.code == "no-phrase" and error.span[:2] in guessed
        yield replace(error, hint=f"{error.hint}\n{advice}") if is_suspect else error


def _place(finding: Diagnostic) -> tuple[object, ...]:
    """What was discovered comes before what the author declared."""
    return finding.declared, finding.severity == "note", finding.span


def check(game: Checkable, codes: set[str]) -> CheckReport:
    program = game.compiled.program
    waivers, faulty = read_waivers(program)
    errors = sorted([*game.compiled.diagnostics(), *faulty], key=lambda each: each.span)
    unread = [block for block in program.blocks if not block.understood and block.sort not in _NEVER_CHECKED]
    # A waiver is judged only if its check runs, so asking about waivers alone runs the checks that they name.
    sought = {waiver.code for waiver in waivers} if codes == {UNUSED_WAIVER} else codes
    found = [each for each in _lint(game, sought) if not _is_noise(each, game)] + [*_proofread(game, sought)]
    found += game.compiled.unread
    errors = sorted([*errors, *_breaches(game)], key=lambda each: each.span)
    if UNUSED_WAIVER in codes:
        judged = [waiver for waiver in waivers if waiver.code in (*sought, *ALWAYS)]
        found += [*unused_waivers(judged, found, {block.name for block in unread})]
    skipped = tuple(code for code in WARNINGS if code not in codes)
    found = sorted((each for each in found if each.code not in skipped), key=_place)
    kept = [each for each in found if not is_waived(each, waivers)]
    cards = [block for block in program.blocks if block.sort == "card"]
    rows = sum(len(table.rows) for table in game.sources.tables)
    return CheckReport(
        CardCount(len(cards), sum(block.understood for block in cards), rows, len(game.compiled.overrides)),
        to_findings([*_with_break_hints(errors, game), *kept], game.texts, program, game.sources.tables),
        waived=len(found) - len(kept),
        unchecked=tuple(block.title for block in (*unread, *(b for b in program.broken if b.sort == "manifest"))),
        skipped=skipped,
        tables=table_reports(game.sources.tables, game.compiled.words),
        unknown_words=unknown_words(game.compiled.words),
    )
