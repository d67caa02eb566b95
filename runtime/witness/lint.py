"""Every conflict and flow finding of a game. A conflict is a warning only if its witness passes as written."""

from __future__ import annotations

from dataclasses import replace

from ...compiler.build import Compiled
from ...compiler.checks.causes import Causes
from ...compiler.checks.flow import flow_findings
from ...compiler.checks.nominate import Nominations, nominate
from ...compiler.checks.open_points import point_suspects
from ...dsl.diagnostics import Diagnostic
from ..engine import Machine
from .conflicts import Conflict, gather
from .doubts import doubt_notes
from .points import seek_points
from .proofs import proof_of
from .reporting import as_finding
from .search import Search
from .stock import Stock

# Of the pairs or cards that share a finding, this many are tried for a witness that passes.
_PROOFS_TRIED = 3


def lint(compiled: Compiled, machine: Machine, about: str | None = None) -> list[Diagnostic]:
    """With `about`, only what involves the card or rule of that name is looked for."""
    search, nominations = run_search(compiled, machine, about)
    conflicts = [each for each in gather(search) if about is None or about in each.names()]
    questions: set[str] = set()
    findings = [_finding(each, compiled, search, questions) for each in conflicts]
    findings.sort(key=lambda each: (each.span, each.code, each.related))
    findings += [*doubt_notes(search, nominations.left, conflicts), *flow_findings(compiled.program)]
    return [each for each in findings if about is None or about in each.rules]


def run_search(compiled: Compiled, machine: Machine, about: str | None = None) -> tuple[Search, Nominations]:
    program = compiled.program
    if program.broken:
        # Every run would be inconclusive, so what did compile is checked as if it were all there is.
        program = replace(program, broken=[])
        machine = Machine(program)
    causes = Causes(program, machine.footprints)
    nominations = nominate(causes, about)
    stock = Stock(causes, compiled.words.grammar.spellings.values())
    search = Search(machine, stock, nominations.likeness, nominations.suspects)
    entries = compiled.ruling_entries if about is None else ()
    search.run(map(compiled.ruling, entries))
    suspects = point_suspects(causes, compiled.libraries, about)
    seek_points(search, suspects, compiled.libraries, map(compiled.ruling, entries))
    return search, nominations


def _finding(conflict: Conflict, compiled: Compiled, search: Search, questions: set[str]) -> Diagnostic:
    for case in conflict.cases[:_PROOFS_TRIED]:
        for evidence, situation in search.shrunk(case.key):
            if proof := proof_of(evidence, situation, compiled, search.machine):
                return as_finding(conflict, case, proof, compiled.program, questions)
    return as_finding(conflict, conflict.cases[0], None, compiled.program, questions)
