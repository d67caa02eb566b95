"""Every conflict and flow finding of a game. A conflict is a warning only if its witness passes as written."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

import networkx

from ..compiler import ir
from ..compiler.abilities import Ability
from ..compiler.build import Compiled
from ..compiler.checks.causes import Causes, Unit
from ..compiler.checks.flow import flow_findings
from ..compiler.checks.nominate import nominate
from ..compiler.checks.suspects import Suspect
from ..compiler.program import Block, Program
from ..dsl.diagnostics import Diagnostic, Span
from ..dsl.words import listed
from .evidence import Evidence
from .machine import Machine
from .situations import Situation
from .verdicts import Trial
from .witnesses import Search, block_of

_POSSIBLE = {
    "order-conflict": "may be due together, with no stated order, where the order matters",
    "trigger-loop": "may set itself off without end",
    "target-tie": "says 'the' of what may be several things",
    "target-empty": "says 'the' of what may not be there",
    "target-forbidden": "may aim only at what is protected",
    "permission-conflict": "may both allow and forbid something",
    "contradiction": "has readings that may end differently",
    "unstated-rounding": "may need a fraction rounded, and does not say how",
}
_MOST_NAMED = 6
# A witness only needs its outcomes to be found, and a part of the graph is enough for that.
_STATES_TO_VERIFY = 600


def lint(compiled: Compiled, machine: Machine, about: str | None = None) -> list[Diagnostic]:
    """With `about`, only what involves the card or rule of that name is looked for."""
    found = [*_conflicts(compiled, machine, about), *flow_findings(compiled.program)]
    return [each for each in found if about is None or about in each.rules]


def _conflicts(compiled: Compiled, machine: Machine, about: str | None) -> list[Diagnostic]:
    program = compiled.program
    if program.broken:
        # Every run would be inconclusive, so what did compile is checked as if it were all there is.
        program = replace(program, broken=[])
        machine = Machine(program)
    causes = Causes(program, machine.abilities)
    suspects, twins = nominate(causes)
    if about is not None:
        own = [unit for unit in causes.units if block_of(unit).name == about]
        near = {each for unit in own for each in causes.within(unit)} | {twins[a][0] for a in twins if a in own}
        suspects = [each for each in suspects if near.intersection(each.units)]
    search = Search(compiled, machine, causes, suspects, twins)
    search.run()
    findings: list[Diagnostic] = []
    doubts = [
        suspect
        for key, suspect in search.suspects.items()
        if not search.is_confirmed(key) and not (key in search.hunts and search.hunts[key].is_cleared)
    ]
    for key, (evidence, situation) in search.found.items():
        finding = _confirmed(evidence, program, twins, _blocks(search, key, evidence))
        witness = _witness(finding, evidence, situation, compiled, machine)
        if witness:
            findings.append(replace(finding, witness=witness))
        else:
            findings.append(replace(finding, severity="note", status="possible"))
    return [*_merged(sorted(findings, key=lambda each: (each.span, each.code, each.related))), *_notes(doubts)]


def _blocks(search: Search, key: Hashable, evidence: Evidence) -> list[Block]:
    """The text at fault, and for a define or keyword the texts that use it."""
    program = search.compiled.program
    if evidence.code == "contradiction":
        named = program.block_at(evidence.span)
        return [rule.block for rule in program.rules if named and rule.block.name == named.name]
    written = [block] if (block := program.block_at(evidence.span)) else []
    units = search.suspects[key].units if key in search.suspects else ()
    users = [
        each
        for unit in units
        for each in search.causes.callers.get(unit, ())
        if block_of(unit).sort in ("define", "to")
    ]
    return [*dict.fromkeys([*written, *(each.block for each in evidence.abilities), *map(block_of, (*units, *users))])]


def _some(names: Iterable[str]) -> str:
    distinct = [*dict.fromkeys(names)]
    more = len(distinct) - _MOST_NAMED
    return listed([*distinct[:_MOST_NAMED], f"{more} more"] if more > 1 else distinct)


def _results(evidence: Evidence) -> str:
    def clause(facts: Sequence[str]) -> str:
        text = listed(fact.rstrip(".") for fact in facts if not all(fact in each for _, each in evidence.sides))
        return "t" + text[1:] if text.startswith(("The ", "There ")) else text

    if not any(facts for _, facts in evidence.sides):
        return f"it could be {listed((name for name, _ in evidence.sides), 'or')}"
    return "; ".join(f"with {name}, {clause(facts)}" for name, facts in evidence.sides)


def _order_name(ability: Ability, group: Sequence[Ability]) -> str:
    """A keyword that several cards share settles them all at once."""
    labels = ability.part.labels if ability.part else ()
    return labels[0] if labels and len(group) > 1 else ability.block.name


def _confirmed(
    evidence: Evidence, program: Program, twins: dict[Ability, list[Ability]], blocks: list[Block]
) -> Diagnostic:
    code, abilities = evidence.code, sorted(evidence.abilities, key=lambda each: each.text.span)
    groups = [twins.get(each, [each]) for each in abilities]
    spans = [
        *filter(lambda span: span.file, [evidence.span]),
        *(each.text.span for group in groups for each in group[:3]),
    ]
    names = [*(block.name for block in blocks), *(each.block.name for group in groups for each in group)]
    here, results = blocks[0].title, _results(evidence)
    ordered = [*dict.fromkeys(_order_name(each, group) for each, group in zip(abilities, groups, strict=True))]
    if code == "order-conflict":
        who = (
            _some(each.title for group in groups for each in group)
            if ordered[1:] or groups[0][1:]
            else f"Two uses of {abilities[0].title}"
        )
        message = f"{who} meet with no stated order, and the order matters: {results}."
        hint = (
            f"order: {ordered[0]}, then {ordered[1]}" if ordered[1:] else f"order: {ordered[0]} as the players choose"
        )
        hint = f"Settle it with a line such as: {hint}"
    elif code == "trigger-loop":
        sets = "set each other" if abilities[1:] else "sets itself"
        message = f"{_some(each.title for each in abilities)} {sets} off without end."
        hint = "Give one of them a limit, such as 'Once per turn, whenever ...', or a cost or condition that runs out."
    elif code == "target-tie":
        message = f"In {here}, nothing settles {evidence.what}: {results}."
        hint = "Add a tie-break, such as ', then as the players choose' or ', then at random'; or write 'each' or 'a'."
    elif code == "target-empty":
        message, hint = (
            f"In {here}, {evidence.what}.",
            "Write 'each' or 'a' instead of 'the', or start with 'If there is ...,'.",
        )
    elif code == "target-forbidden":
        message = f"Everything that this text of {here} could be done to is protected by {abilities[0].title}."
        hint = (
            f"Aim it elsewhere, or add a 'can' and the line: override: {blocks[0].name} beats {abilities[0].block.name}"
        )
    elif code == "permission-conflict":
        can, cannot = sorted(
            abilities, key=lambda each: not (isinstance(each.text, ir.Permission) and each.text.allowed)
        )
        message = f"{can.title} allows what {cannot.title} forbids, and nothing says which wins: {results}."
        hint = f"Settle it with a line such as: override: {can.block.name} beats {cannot.block.name}"
    elif code == "contradiction":
        spans = [block.span for block in blocks]
        message = f"The readings of {blocks[0].name} end differently: {results}."
        hint = f"Settle it with a line such as: prefer: {here}"
    else:
        message = f"{here} does not say how to round a fraction: {results.replace('with rounded', 'rounded')}."
        hint = "Add ', rounded down' or ', rounded up'."
    first, *related = dict.fromkeys(spans)
    return Diagnostic(code, message, first, hint, tuple(dict.fromkeys(names)), tuple(related), "warning", "confirmed")


def _witness(
    finding: Diagnostic, evidence: Evidence, situation: Situation, compiled: Compiled, machine: Machine
) -> str | None:
    checks = [f"possibly: {' '.join(facts)}" for _, facts in evidence.sides if facts]
    if evidence.code == "target-forbidden":
        checks = checks or ["possibly: The game is not over."]
    stops = {"trigger-loop": ["stops: in a loop"], "target-empty": ["stops: with no target"]}
    if evidence.code == "target-tie" and not checks:
        checks = ["stops: at a tie"]
    lines = [*situation.lines(compiled.program), *stops.get(evidence.code, checks)]
    ruling = compiled.question("\n".join(lines), "witness")
    if ruling.errors or Trial(ruling, machine, states=_STATES_TO_VERIFY).result().status != "passed":
        return None
    question = f"Is there a {evidence.code} in {_some(finding.rules)}?".replace("a order", "an order").replace(
        "a unst", "an unst"
    )
    return "\n".join([f'ruling "{question.replace(chr(34), chr(39))}":', *(f"    {line}" for line in lines)]) + "\n"


def _merged(findings: list[Diagnostic]) -> list[Diagnostic]:
    """Several lines of the same rules make one finding."""
    kept: dict[Hashable, Diagnostic] = {}
    for finding in findings:
        is_pair = finding.code in ("order-conflict", "permission-conflict", "trigger-loop")
        key = finding.code, finding.severity, frozenset(finding.rules) if is_pair else finding.rules[0]
        first = kept.setdefault(key, finding)
        if first is not finding:
            places = tuple(
                span for span in dict.fromkeys((*first.related, finding.span, *finding.related)) if span != first.span
            )
            kept[key] = replace(first, related=places, rules=tuple(dict.fromkeys(first.rules + finding.rules)))
    return _by_window([*kept.values()])


def _by_window(findings: list[Diagnostic]) -> list[Diagnostic]:
    """Where many rules all get in one another's way, the want of one order is one finding."""
    pairs = [each for each in findings if each.code == "order-conflict" and each.witness]
    graph: networkx.Graph[str] = networkx.Graph((each.rules[0], name) for each in pairs for name in each.rules)
    for names in networkx.connected_components(graph):
        first, *others = (each for each in pairs if each.rules[0] in names)
        if len(others) >= _MOST_NAMED:
            rules = tuple(dict.fromkeys(name for each in (first, *others) for name in each.rules))
            places = dict.fromkeys(span for each in (first, *others) for span in (each.span, *each.related))
            message = f"{first.message} So do {len(others)} more pairs of {_some(rules)}."
            hint = f"{first.hint}\nOr settle them all with: order: otherwise as the players choose"
            whole = replace(first, message=message, hint=hint, rules=rules, related=tuple(places)[1:])
            findings = [whole if each is first else each for each in findings if each not in others]
    return findings


def _notes(doubts: Sequence[Suspect]) -> list[Diagnostic]:
    """One note for each code, since none of these has been shown to go wrong."""
    notes = []
    for code, saying in _POSSIBLE.items():
        suspects = [each for each in doubts if each.code == code]
        names = tuple(dict.fromkeys(block_of(unit).name for each in suspects for unit in each.units))
        spans: list[Span] = [each.span if each.span.file else _span_of(each.units[0]) for each in suspects]
        if suspects:
            first, *related = dict.fromkeys(spans)
            message = f"Some text of {_some(names)} {saying}. No situation that was tried showed it."
            hint = "Nothing need change. To try a situation of your own, use 'rulewright ask' with --given and --when."
            notes.append(
                Diagnostic(code, message, first, hint, names, tuple(related[: _MOST_NAMED - 1]), "note", "possible")
            )
    return notes


def _span_of(unit: Unit) -> Span:
    return unit.text.span if isinstance(unit, Ability) else block_of(unit).span
