"""Write a witness as a designer would, and run it as written."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from ...compiler.build import Compiled
from ...compiler.checks.for_each import EACH
from ..engine import Machine
from ..rulings.situations import Situation, title
from ..rulings.verdicts import Trial
from .evidence import Evidence
from .stock import NAMES

# A witness only needs its outcomes to be found, and a part of the graph is enough for that.
_STATES_TO_VERIFY = 40, 600
_STOPS = {
    "trigger-loop": "in a loop",
    "target-empty": "with no target",
    "target-tie": "at a tie",
    EACH: "at an unstated order",
}


class Proof(NamedTuple):
    """The lines of a ruling that passes, and the evidence with the names that they use."""

    lines: list[str]
    evidence: Evidence


def proof_of(evidence: Evidence, situation: Situation, compiled: Compiled, machine: Machine) -> Proof | None:
    checks = [f"possibly: {' '.join(facts)}" for _, facts in evidence.sides if facts]
    stops = [f"stops: {'out of steps' if evidence.grows else _STOPS[evidence.code]}"] if evidence.code in _STOPS else []
    proof = passing(Proof([*checks, *stops], evidence), situation, compiled, machine)
    if proof is None or evidence.code != "contradiction":
        return proof
    # As written, it tries every value of each unknown, which may let one reading give both results.
    ways = sorted(enumerate(evidence.sides), key=lambda each: each[0] != evidence.kept)
    kept = (at for at, (name, _) in ways if not _passes([f"prefer: {name}", *proof.lines], compiled, machine))
    return proof._replace(evidence=replace(proof.evidence, kept=next(kept, None)))


def passing(checks: Proof, situation: Situation, compiled: Compiled, machine: Machine) -> Proof | None:
    """The whole ruling for some last lines, if it passes."""
    preferences = [f"prefer: {name} [{label}]" for name, label in situation.prefer]
    plain = checks._replace(lines=[*preferences, *situation.lines(compiled.program), *checks.lines])
    # A better name may clash with a phrase of the game.
    named = _renamed(plain, renaming(better_names(situation, machine)))
    return next(
        (each for each in (named, plain)[: 1 + (named != plain)] if _passes(each.lines, compiled, machine)), None
    )


def _passes(lines: list[str], compiled: Compiled, machine: Machine) -> bool:
    ruling = compiled.question("\n".join(lines), "witness")
    for states in () if ruling.errors else _STATES_TO_VERIFY:
        if (status := Trial(ruling, machine, states=states).status()[0]) != "inconclusive":
            return status == "passed"
    return False


def better_names(situation: Situation, machine: Machine) -> dict[str, str]:
    """Cards and pieces go by their kind, and only those who act by people's names."""
    program, made_up = machine.program, [name for name in situation.things if name.split()[0] in NAMES.split()]
    actions = (each for each in program.routines.values() if each.sort == "action" and each.roles)
    actors = [each.roles[0].type for each in actions] or [program.things]
    people = (name for name in NAMES.split() if name.lower() not in program.spellings)
    counts, seen, names = Counter(situation.things.values()), Counter[str](), {}
    lettered = 0
    for name in made_up:
        kind = situation.things[name]
        is_card, called = program.kinds[kind].is_card, title(program, kind)
        if is_card and called.startswith('"'):
            # A name that needs quotation marks cannot be a thing's, so it goes by its kind's.
            kind = program.kinds[kind].parents[0]
            called = f"{title(program, kind).capitalize()} {'XYZW'[lettered % 4]}"
            names[name], lettered = called if lettered < 4 and '"' not in called else name, lettered + 1
            continue
        seen[kind] += 1
        better = called if is_card and counts[kind] == 1 else f"{called[0].upper()}{called[1:]} {seen[kind]}"
        is_person = not is_card and kind not in machine.zoned and any(kind in each for each in actors)
        is_taken = better.casefold() in map(str.casefold, situation.things)
        names[name] = next(people, name) if is_person or is_taken or called.startswith('"') else better
    return names


def renaming(names: dict[str, str]) -> Callable[[str], str]:
    pattern = re.compile(rf"\b({'|'.join(sorted(names, key=len, reverse=True))})\b")
    return lambda text: pattern.sub(lambda found: names[found[0]], text) if names else text


def tidied(lines: list[str]) -> list[str]:
    """A card that goes by its own name needs no introduction."""
    lines = [re.sub(r"^( +)(.+) is an? \2 in ", r"\1\2 is in ", line) for line in lines]
    given = [*takewhile(lambda line: not line.startswith("when:"), lines)]
    for line in given:
        own = re.fullmatch(r"( +(.+)) is an? \2\.", line)
        if own and any(each is not line and re.match(rf"{re.escape(own[1])}( is| has|'s) ", each) for each in given):
            lines.remove(line)
    return lines


def _renamed(proof: Proof, rename: Callable[[str], str]) -> Proof:
    def label(text: str) -> str:
        return re.sub(r"^(.*?([^()]+?)\)?) on \2\b(?! \d)", r"\1", rename(text))

    sides = tuple((label(name), tuple(map(rename, facts))) for name, facts in proof.evidence.sides)
    evidence = replace(proof.evidence, sides=sides, what=rename(proof.evidence.what))
    return Proof(tidied([*map(rename, proof.lines)]), evidence)
