"""Word a conflict: what goes wrong, the two results, and a line that would settle it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import count

from ...compiler.checks.causes import Causes, block_of
from ...compiler.checks.for_each import EACH
from ...compiler.checks.permissions import allows
from ...compiler.model.program import Block
from ...dsl.diagnostics import Diagnostic
from ...dsl.words import listed
from .conflicts import Case, Conflict
from .evidence import BREACH, Evidence
from .hints import hint
from .proofs import Proof

_MOST_NAMED, _MOST_PLACES = 5, 8


def some(names: Iterable[str]) -> str:
    distinct = [*dict.fromkeys(names)]
    more = len(distinct) - _MOST_NAMED
    return listed([*distinct[:_MOST_NAMED], f"{more:,} more"] if more > 1 else distinct)


def called(block: Block) -> str:
    """A phrase is put in quotation marks, or it would run into the sentence around it."""
    return block.title if block.sort in ("rule", "card", "keyword", "label") else f"'{block.title}'"


def _results(evidence: Evidence, lead: str = "with {}") -> str:
    def clause(facts: Sequence[str]) -> str:
        distinct = (fact.rstrip(".") for fact in facts if not all(fact in each for _, each in evidence.sides))
        return listed(re.sub(r"^T(here|he) ", r"t\1 ", fact) for fact in distinct) or "that need not be so"

    if not any(facts for _, facts in evidence.sides):
        return f"it could be {listed((name for name, _ in evidence.sides), 'or')}"
    return "; ".join(f"{lead.format(name)}, {clause(facts)}" for name, facts in evidence.sides)


def _order(evidence: Evidence) -> tuple[str, str]:
    one, other = sorted(evidence.abilities, key=lambda each: each.text.span)
    if one.title != other.title:
        who = f"{one.title} and {other.title}"
    else:
        has_copies = one.kind or one.granted
        who = f"Two {'lines' if one is not other else 'copies' if has_copies else 'uses'} of {one.title}"
    question = f"Does the order of {who.replace('Two', 'two', one.title == other.title)} matter?"
    return f"{who} meet with no stated order, and the order matters: {_results(evidence)}.", question


def _told(case: Case, evidence: Evidence) -> tuple[str, str]:
    """What is wrong, and the question that its witness answers."""
    code, block, abilities = evidence.code, case.blocks[0], evidence.abilities
    here = called(block)
    what = re.sub(r"(?<= is ')The\b", "the", re.sub(r"^(which of \d+) is", r"\1 candidates is", evidence.what))
    if code == "order-conflict":
        return _order(evidence)
    if evidence.point:
        what = evidence.point.what
        message = f"Nothing settles {what}, and that matters to {some(map(called, case.blocks))}"
        return f"{message}: {_results(evidence, 'if {}')}.", f"Does it matter {what}?"
    if code == "trigger-loop":
        who = some(each.title for each in abilities)
        sets = "set each other" if len({each.title for each in abilities}) > 1 else "sets itself"
        return (
            f"{who} {sets} off without end{', with more each time round' * evidence.grows}.",
            f"Can {who} go on for ever?",
        )
    if code == BREACH:
        facts = listed(fact.rstrip(".") for fact in evidence.sides[0][1])
        message = f"{called(case.blocks[1])} can break the invariant {block.name}: afterwards {facts}."
        return message[0].upper() + message[1:], f"Can the invariant {block.name} be broken?"
    if code == "target-tie":
        return f"In {here}, nothing settles {what}: {_results(evidence)}.", f"Who or what is picked on a tie in {here}?"
    if code == EACH:
        return (
            f"In {here}, nothing settles {what}, and it matters: {_results(evidence)}.",
            f"Who or what goes first in {here}?",
        )
    if code == "target-empty":
        return f"In {here}, it can happen that {what}.", f"Can {here} be left with no target?"
    if code == "target-forbidden":
        message = f"Everything that this text of {here} could be done to is protected by {abilities[0].title}."
        return message, f"Does {abilities[0].title} stop {here}?"
    if code == "permission-conflict":
        can, cannot = (each.title for each in sorted(abilities, key=allows, reverse=True))
        message = f"{can} allows what {cannot} forbids, and nothing says which wins: {_results(evidence, 'if {}')}."
        return message, f"Does {can} beat {cannot}?"
    if code == "contradiction":
        message = f"The readings of {block.name} end differently: {_results(evidence)}."
        return message, f"Which reading of {block.name} holds?"
    return f"In {here}, nothing says how to round a fraction: {_results(evidence, '{}')}.", f"How does {here} round?"


def _others(conflict: Conflict, case: Case) -> str:
    """What else the finding stands for."""
    told = {case.blocks[0].name, *(each.block.name for each in case.evidence.abilities)}
    shown = [called(block) for each in conflict.cases for block in each.blocks if block.name not in told]
    text = ""
    if shown and not case.evidence.point and case.evidence.code != BREACH:
        is_shared = case.blocks[0].sort not in ("rule", "card") and not case.sides
        text += f" {'It is used by' if is_shared else 'The same fault involves'} {some(shown)}."
    if untried := {block_of(each).name for each in conflict.untried}:
        cards = "1 more card differs" if len(untried) == 1 else f"{len(untried):,} more cards differ"
        text += f" {cards} from these only in numbers, and {'was' if len(untried) == 1 else 'were'} not tried."
    return text


def as_finding(conflict: Conflict, case: Case, proof: Proof | None, causes: Causes, questions: set[str]) -> Diagnostic:
    """`questions` are those of the witnesses so far, since no two rulings may share one."""
    evidence = proof.evidence if proof else case.evidence
    message, question = _told(case, evidence)
    first, *related = dict.fromkeys(span for each in (case, *conflict.cases) for span in each.spans)
    names = tuple(dict.fromkeys((*(block.name for block in case.blocks), *conflict.names())))
    code, advice, places = evidence.code, hint(conflict, case, evidence, causes), tuple(related[: _MOST_PLACES - 1])
    message += _others(conflict, case)
    is_free = code == "order-conflict" and advice.endswith("as the players choose")
    code = "order-conflict" if code == EACH else code
    if proof is None:
        message += " A run showed this, but it could not be written as a ruling that passes."
        return Diagnostic(code, f"Undecided: {message}", first, advice, names, places, "note", "possible")
    titles = (f"{question} ({number})" if number > 1 else question for number in count(1))
    questions.add(question := next(each for each in titles if each not in questions))
    # An order that is left to the players can still go either way.
    stops = ["stops: at an unstated order"] * is_free
    lines = [f'ruling "{question.replace(chr(34), chr(39))}":', *(f"    {line}" for line in (*proof.lines, *stops)), ""]
    witness, is_declared = "\n".join(lines), code == "contradiction"
    return Diagnostic(code, message, first, advice, names, places, "warning", "confirmed", witness, is_declared)
