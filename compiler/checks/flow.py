"""The flow checks: what is needed and never supplied, supplied and never used, never fired, or never ended."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

from ...dsl.diagnostics import Diagnostic
from ..core.book import Book
from ..lowering.book import Lowering
from ..model.program import Program
from .dead import dead_text
from .never_fires import never_fires
from .never_produced import never_produced
from .never_used import never_used
from .no_ending import no_ending
from .survey import Survey


def flow_findings(
    program: Program, book: Book | None = None, known: Sequence[Diagnostic] = (), libraries: Collection[str] = ()
) -> list[Diagnostic]:
    """`known` are the conflicts that have been found, and `libraries` the files that the game did not write."""
    if any(block.sort == "manifest" for block in program.broken):
        # Whole files may be missing.
        return []
    survey = Survey(program)
    findings = [*never_produced(survey), *never_used(survey), *never_fires(survey), *no_ending(survey)]
    findings += dead_text(survey, book or Lowering(program), [*known, *findings], libraries)
    # A fault of flow where the author has marked a gap is no news.
    gaps = {site.block.name for _, site in survey.gaps if site.block.sort != "card" and not site.guards}
    findings = [
        replace(each, declared=each.code == "no-ending" and not gaps.isdisjoint(each.rules)) for each in findings
    ]
    return sorted(findings, key=lambda each: (each.span, each.code, each.message))
