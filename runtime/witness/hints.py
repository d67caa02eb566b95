"""The line to add, or the change to make, that would settle a conflict."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from ...compiler.checks.causes import Causes
from ...compiler.checks.for_each import EACH
from ...compiler.checks.settling import order_line, override_line
from ...compiler.model import ir
from ...compiler.model.abilities import Ability
from ...compiler.model.program import Program
from ...compiler.model.trees import find
from ...dsl.diagnostics import Span
from ...dsl.words import with_article
from .conflicts import Case, Conflict
from .evidence import BREACH, Evidence

_TIE_BREAK = re.compile(r",\s*then\s+(as\b[^,]*|at random),?$", re.IGNORECASE)
_MOST_CHANGES, _FREE = 4, "order: otherwise as the players choose"
_IN_GENERAL = {
    "trigger-loop": "Give one of them a limit, or a cost that runs out.",
    "target-tie": "Add a tie-break (', then as the players choose' or ', then at random'), or write 'each' or 'a'.",
    "target-empty": "Write 'each' or 'a' instead of 'the', or start with 'If there is ...,'.",
    "unstated-rounding": "Add ', rounded down' or ', rounded up'.",
    BREACH: "Make the text keep the invariant, or add an 'As soon as' rule that restores it.",
}


def hint(conflict: Conflict, case: Case, evidence: Evidence, causes: Causes) -> str:
    """It settles the way that the witness's other result cannot survive."""
    code, program, kept = evidence.code, causes.program, evidence.kept or 0
    pairs = [(sides[0], sides[-1]) for sides in conflict.sides if sides]
    if point := evidence.point:
        return "\n".join(("Settle it with one of these lines:", *point.lines))
    if code == "order-conflict":
        line = order_line(program, pairs, evidence.abilities[kept], evidence.abilities[1 - kept])
    elif code == "permission-conflict":
        line = override_line(program, [each for pair in pairs for side in pair for each in side], can_wins=not kept)
    elif code == "contradiction":
        line = f"prefer: {evidence.sides[kept][0]}"
    elif code == "target-forbidden":
        ban = evidence.abilities[0].block.name
        return f"Aim it elsewhere, or add a 'can' and the line: override: {case.blocks[0].name} beats {ban}"
    elif code == EACH:
        return 'Add "in turn" after the "for each", or leave all such orders to the players with the line: ' + _FREE
    elif code == "trigger-loop":
        return _limit(program, evidence.abilities) or _IN_GENERAL[code]
    else:
        first, rest = _reworded(causes, evidence, case.may_be_empty), [x for x in conflict.cases if x is not case]
        others = dict.fromkeys(_reworded(causes, x.evidence, x.may_be_empty) for x in rest[:_MOST_CHANGES])
        more = (f"Also change{each.partition(': change')[2]}" for each in others if each and each != first)
        return "\n".join((first, *more)) if first else _IN_GENERAL[code]
    return f"Settle it with a line such as: {line}"


def _written(program: Program, span: Span, to_the_end: bool = False) -> str:
    """The words at a place, as they were typed."""
    block = program.block_at(span)
    for line in (each for top in (block.lines if block else ()) for each in top.walk()):
        for sentence in line.sentences:
            if sentence[0].span[:3] <= span[:3] <= sentence[-1].span[:3] and line.span[:2] == span[:2]:
                end = sentence[-1].span.end if to_the_end else span.end
                return line.text[span.column - line.span.column : end - line.span.column].strip()
    return ""


def _limit(program: Program, abilities: Sequence[Ability]) -> str:
    period = next((each for each in ("turn", "round", *program.periods) if each in program.periods), "game")
    for ability in sorted(abilities, key=lambda each: each.block.sort != "card"):
        words = _written(program, ability.text.span).partition(",")[0]
        if isinstance(ability.text, ir.Trigger) and re.match(r"(when|whenever|after)\b", words, re.IGNORECASE):
            block = program.block_at(ability.text.span) or ability.block
            limited = f"Once per {period}, {words[0].lower()}{words[1:]}"
            return f"Give one of them a limit. In {block.title}, change “{words}” to “{limited}”."
    return ""


def _at(causes: Causes, span: Span) -> Iterable[ir.Node]:
    block = causes.program.block_at(span)
    units = (unit for unit in causes.units if unit.block is block or (block and block.sort in ("keyword", "label")))
    return (node for unit in units for node in causes.nodes(unit) if node.span == span)


def _uncounted_seat(program: Program, pick: ir.Pick) -> str:
    """The kind of player that is picked, if nothing says how many play."""
    described = [program.definitions[each.name].type for each in find(ir.Call, pick.items)]
    seats = (program.kinds[each] for each in sorted(program.seat_types()))
    named = (kind.name for kind in seats if kind.type in described and not kind.count)
    return "" if "game" in program.routines else next(named, "")


def _reworded(causes: Causes, evidence: Evidence, may_be_empty: bool) -> str:
    program, nodes = causes.program, _at(causes, evidence.span)
    if evidence.code == "unstated-rounding":
        words = _written(program, evidence.span)
        is_up = evidence.sides[evidence.kept or 0][0] == "rounded up" if evidence.sides else False
        way, other = ("up", "down") if is_up else ("down", "up")
        return f"Say which way it goes: change “{words}” to “{words}, rounded {way}”, or {other}." if words else ""
    pick = next((each for each in nodes if isinstance(each, ir.Pick)), None)
    words = _written(program, evidence.span)
    if pick and words and find(ir.Steps, pick.items):
        return f"Break the tie: change “{words}” to “{words}, as the players choose”."
    if pick and words.lower().startswith("your ") and (seat := _uncounted_seat(program, pick)):
        return f"If it is a game for two, settle it with a line such as: extend kind {seat}, 2 of them"
    if pick is None or not words.lower().startswith("the "):
        return ""
    if evidence.code == "target-tie" and find(ir.Extreme, pick.items) and not may_be_empty:
        is_last = _written(program, evidence.span, to_the_end=True) == words
        return f"Break the tie: change “{words}” to “{words}, then as the players choose{',' * (not is_last)}”."
    any_one = with_article(_TIE_BREAK.sub("", words[4:]))
    any_one = any_one[0].upper() + any_one[1:] if words[0].isupper() else any_one
    return f"Let it be any one, or none if there is none: change “{words}” to “{any_one}”."
