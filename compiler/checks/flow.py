"""The flow checks: what is needed and never supplied, supplied and never used, never fired, or never ended."""

from __future__ import annotations

from ...dsl.diagnostics import Diagnostic
from ..model.program import Program
from .never_fires import never_fires
from .never_produced import never_produced
from .never_used import never_used
from .no_ending import no_ending
from .survey import Survey


def flow_findings(program: Program) -> list[Diagnostic]:
    if any(block.sort == "manifest" for block in program.broken):
        # Whole files may be missing.
        return []
    survey = Survey(program)
    findings = [*never_produced(survey), *never_used(survey), *never_fires(survey), *no_ending(survey)]
    return sorted(findings, key=lambda each: (each.span, each.code, each.message))
