"""Every conflict and flow finding of a game. A conflict is a warning only if its witness passes as written."""

from __future__ import annotations

from dataclasses import replace

from ...compiler.build import Compiled
from ...compiler.checks.causes import Causes
from ...compiler.checks.flow import flow_findings
from ...compiler.checks.invariants import breach_suspects
from ...compiler.checks.likeness import Likeness
from ...compiler.checks.nominate import Nominations, nominate
from ...compiler.checks.open_points import point_suspects
from ...compiler.checks.waivers import read_waivers
from ...compiler.core.points import ELIMINATION
from ...dsl.diagnostics import Diagnostic
from ..engine import Machine
from .conflicts import Conflict, gather
from .doubts import doubt_notes
from .facts import internal_cells
from .probing import Probing
from .proofs import proof_of
from .reporting import as_finding
from .search import Search
from .shrinking import shrunk
from .stock import Stock

# Of the pairs or cards that share a finding, this many are tried for a witness that passes.
_PROOFS_TRIED = 3


def lint(compiled: Compiled, machine: Machine, about: str | None = None) -> list[Diagnostic]:
    """With `about`, only what involves the card or rule of that name is looked for."""
    return findings_of(compiled, *run_search(compiled, machine, about), about)


def findings_of(
    compiled: Compiled, search: Search, nominations: Nominations, about: str | None = None
) -> list[Diagnostic]:
    waivers = read_waivers(compiled.program)[0]
    conflicts = [each for each in gather(search, waivers) if about is None or about in each.names()]
    questions: set[str] = set()
    findings = [_finding(each, compiled, search, questions) for each in conflicts]
    findings.sort(key=lambda each: (each.span, each.code, each.related))
    flow = flow_findings(
        compiled.program, None if compiled.program.broken else search.machine.book, findings, compiled.libraries
    )
    findings += [*doubt_notes(search, nominations.left, conflicts), *flow]
    return [each for each in findings if about is None or about in each.rules]


def new_search(compiled: Compiled, machine: Machine, about: str | None = None) -> Search:
    program = compiled.program
    if program.broken:
        # Every run would be inconclusive, so what did compile is checked as if it were all there is.
        program = replace(program, broken=[])
        machine = Machine(program)
    causes = Causes(program, machine.footprints)
    return Search(
        Probing(machine, internal_cells(causes)),
        Stock(causes, Likeness(causes, about), compiled.words.grammar.spellings.values()),
    )


def run_search(compiled: Compiled, machine: Machine, about: str | None = None) -> tuple[Search, Nominations]:
    search, libraries = new_search(compiled, machine, about), compiled.libraries
    nominations = nominate(search.causes, search.likeness, about)
    points = [
        [each for each in its if point is not ELIMINATION or search.play.may_seat_three(each, libraries)]
        for point, its in point_suspects(search.causes, libraries, about).items()
    ]
    others = [*points, *breach_suspects(search.causes, search.likeness, about)]
    search.run(nominations.suspects, others, map(compiled.ruling, compiled.ruling_entries if about is None else ()))
    return search, nominations


def _finding(conflict: Conflict, compiled: Compiled, search: Search, questions: set[str]) -> Diagnostic:
    for case in sorted(conflict.cases, key=lambda each: (-each.evidence.quality, each.is_among_cards))[:_PROOFS_TRIED]:
        for evidence, situation in shrunk(search, case.key):
            if proof := proof_of(evidence, situation, compiled, search.machine):
                return as_finding(conflict, case, proof, search.causes, questions)
    return as_finding(conflict, conflict.cases[0], None, search.causes, questions)
