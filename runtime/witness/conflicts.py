"""Gather what a search found by cause, so that many cards with one cause make one finding."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

import networkx

from ...compiler.checks.causes import Unit, block_of
from ...compiler.checks.suspects import Suspect
from ...compiler.checks.waivers import Waiver
from ...compiler.model.abilities import Ability
from ...compiler.model.program import Block
from ...dsl.diagnostics import NOWHERE, Diagnostic, Span
from .evidence import BREACH, Evidence
from .search import AMONG_ABILITIES, Search


@dataclass
class Case:
    """One fault that a run showed. For a fault among abilities, each of `sides` is one of them with its twins."""

    key: Hashable
    evidence: Evidence
    blocks: list[Block]
    spans: list[Span]
    sides: list[list[Ability]] = field(default_factory=list)
    # For a tie: the same words can also fit nothing, and one change should settle both.
    may_be_empty: bool = False

    @property
    def is_among_cards(self) -> bool:
        return all(each.sort == "card" for each in self.blocks)


@dataclass
class Conflict:
    """`untried` are cards that differ from those of its cases only in their numbers, and that the search left out."""

    cases: list[Case]
    untried: list[Unit]
    # For each cause: the abilities on each side of it.
    sides: list[list[list[Ability]]]
    causes: list[Hashable]

    def names(self) -> dict[str, None]:
        blocks = (*(block for case in self.cases for block in case.blocks), *map(block_of, self.untried))
        return dict.fromkeys(block.name for block in blocks)


def _case(search: Search, key: Hashable, evidence: Evidence) -> Case:
    causes, program = search.causes, search.causes.program
    if evidence.code in AMONG_ABILITIES:
        abilities = sorted(evidence.abilities, key=lambda each: each.text.span)
        sides = [search.likeness.twins(each) for each in abilities]
        texts = [*abilities, *(each for side in sides for each in side)]
        return Case(key, evidence, [each.block for each in texts], [each.text.span for each in texts], sides)
    written = [block] if (block := program.block_at(evidence.span)) else []
    if evidence.code == "contradiction":
        blocks = [rule.block for rule in program.rules if rule.block.name == written[0].name]
        return Case(key, evidence, blocks, [each.span for each in blocks])
    if evidence.code == BREACH:
        blocks = [*written, block_of(search.hunts[key].suspect.units[0])]
        return Case(key, evidence, blocks, [each.span for each in blocks])
    if evidence.point:
        # The cards come first, since they are what an author looks for.
        written = [block for block in written if evidence.span.file and block.sort not in ("ruling", "situation")]
        blocks = [*dict.fromkeys((*written, *map(block_of, search.hunts[key].suspect.units)))]
        blocks.sort(key=lambda block: block.sort != "card")
        return Case(key, evidence, blocks, [evidence.span if block in written else block.span for block in blocks])
    # The text at fault, and for a define or keyword the texts that use it.
    suspect = search.hunts[key].suspect if key in search.hunts else Suspect(evidence.code, ())
    units, spans = [*suspect.units, *suspect.ways], [evidence.span]
    for unit in suspect.units[:1]:
        at = next(at for at, node in enumerate(causes.nodes(unit)) if node.span == suspect.span)
        spans += [causes.nodes(twin)[at].span for twin in search.likeness.twins(unit)]
        units += search.likeness.twins(unit)
        units += causes.callers.get(unit, ()) if block_of(unit).sort in ("define", "to") and not suspect.ways else ()
    spans[1:1] = [each.text.span for each in evidence.abilities]
    return Case(
        key, evidence, [*written, *map(block_of, units)], spans, [], ("target-empty", evidence.span) in search.found
    )


def _causes(search: Search) -> Iterator[Conflict]:
    program, tried = search.causes.program, dict[Hashable, set[Unit]]()
    for hunt in search.hunts.values():
        suspect = hunt.suspect
        tried.setdefault(search.cause_of(suspect), set()).update(suspect.units if hunt.tried else ())
    causes: dict[Hashable, list[Case]] = {}
    for key, (evidence, _) in search.found.items():
        gist = search.hunts[key].suspect.gist if key in search.hunts else None
        cause = search.cause(evidence.code, evidence.abilities, gist, program.block_at(evidence.span))
        causes.setdefault(cause, []).append(_case(search, key, evidence))
    for cause, cases in causes.items():
        cases.sort(key=lambda case: case.spans[:2])
        shown = {block for case in cases for block in case.blocks}
        units = [unit for case in cases for unit in search.involved(case.key, case.evidence)[: 2 if case.sides else 1]]
        units = [] if cases[0].evidence.code in ("open-point", BREACH) else units
        untried = [
            each
            for unit in {search.likeness.family(unit): unit for unit in units if cause in tried}.values()
            for each in search.likeness.relatives(unit)
            if each.block not in shown and search.likeness.twins(each)[0] not in tried[cause]
        ]
        sides: dict[Hashable, dict[Ability, None]] = {}
        for each in (*(each for case in cases for side in case.sides for each in side), *untried):
            if isinstance(each, Ability) and cases[0].sides:
                sides.setdefault(search.side(each), {})[each] = None
        yield Conflict(cases, untried, [[[*side] for side in sides.values()]], [cause])


def gather(search: Search, waivers: Sequence[Waiver] = ()) -> list[Conflict]:
    """Orders, or permissions, that have a text in common are one finding. A waiver takes in no other by that."""
    conflicts = sorted(_causes(search), key=lambda each: each.cases[0].spans[:2])
    # A vertex is a conflict, by its place in the list, or something that conflicts may share.
    graph: networkx.Graph[Hashable] = networkx.Graph()
    for at, conflict in enumerate(conflicts):
        evidence, names = conflict.cases[0].evidence, tuple(conflict.names())
        finding = Diagnostic(evidence.code, "", NOWHERE, rules=names)
        sort = evidence.code, any(each.concerns(finding) for each in waivers)
        # Several lines of the same cards make one finding too.
        graph.add_edge(at, (sort, evidence.point, frozenset(names)))
        if evidence.code in ("order-conflict", "permission-conflict"):
            graph.add_edges_from((at, (sort, each.text.span)) for side in conflict.sides[0] for each in side)
    groups = (sorted(each for each in its if isinstance(each, int)) for its in networkx.connected_components(graph))
    return [_joined([conflicts[at] for at in seats]) for seats in sorted(groups)]


def _joined(conflicts: Sequence[Conflict]) -> Conflict:
    return Conflict(
        [case for each in conflicts for case in each.cases],
        [unit for each in conflicts for unit in each.untried],
        [sides for each in conflicts for sides in each.sides],
        [cause for each in conflicts for cause in each.causes],
    )
