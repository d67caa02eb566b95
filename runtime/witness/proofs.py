"""Write a witness as a designer would, and run it as written."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from ...compiler.build import Compiled
from ..engine import Machine
from ..rulings.situations import Situation, title
from ..rulings.verdicts import Trial
from .evidence import Evidence
from .stock import NAMES

# A witness only needs its outcomes to be found, and a part of the graph is enough for that.
_STATES_TO_VERIFY = 40, 600
_STOPS = {"trigger-loop": "in a loop", "target-empty": "with no target", "target-tie": "at a tie"}


class Proof(NamedTuple):
    """The lines of a ruling that passes, and the evidence with the names that they use."""

    lines: list[str]
    evidence: Evidence


def proof_of(evidence: Evidence, situation: Situation, compiled: Compiled, machine: Machine) -> Proof | None:
    checks = [f"possibly: {' '.join(facts)}" for _, facts in evidence.sides if facts]
    plain = Proof([*situation.lines(compiled.program), *(checks or [f"stops: {_STOPS[evidence.code]}"])], evidence)
    # A better name may clash with a phrase of the game.
    named = _renamed(plain, _better_names(situation, machine))
    preferences = [f"prefer: {name} [{label}]" for name, label in situation.prefer]
    for proof in [named, plain] if named.lines != plain.lines else [plain]:
        if _passes(proof.lines, compiled, machine):
            return proof
        # It may be legal only under the readings that it was found with.
        if (needed := preferences) and _passes([*needed, *proof.lines], compiled, machine):
            for line in preferences:
                fewer = [each for each in needed if each != line]
                needed = fewer if fewer and _passes([*fewer, *proof.lines], compiled, machine) else needed
            return proof._replace(lines=[*needed, *proof.lines])
    return None


def _passes(lines: list[str], compiled: Compiled, machine: Machine) -> bool:
    ruling = compiled.question("\n".join(lines), "witness")
    for states in () if ruling.errors else _STATES_TO_VERIFY:
        if (status := Trial(ruling, machine, states=states).status()[0]) != "inconclusive":
            return status == "passed"
    return False


def _better_names(situation: Situation, machine: Machine) -> dict[str, str]:
    """Cards and pieces go by their kind, and only those who act by people's names."""
    program, made_up = machine.program, [name for name in situation.things if name.split()[0] in NAMES.split()]
    actions = (each for each in program.routines.values() if each.sort == "action" and each.roles)
    actors = [each.roles[0].type for each in actions] or [program.things]
    people = (name for name in NAMES.split() if name.lower() not in program.spellings)
    counts, seen, names = Counter(situation.things.values()), Counter[str](), {}
    for name in made_up:
        kind = situation.things[name]
        is_card, called = program.kinds[kind].is_card, title(program, kind)
        seen[kind] += 1
        better = called if is_card and counts[kind] == 1 else f"{called[0].upper()}{called[1:]} {seen[kind]}"
        is_person = not is_card and kind not in machine.zoned and any(kind in each for each in actors)
        is_taken = better.casefold() in map(str.casefold, situation.things)
        names[name] = next(people, name) if is_person or is_taken or called.startswith('"') else better
    return names


def _renamed(proof: Proof, names: dict[str, str]) -> Proof:
    pattern = re.compile(rf"\b({'|'.join(sorted(names, key=len, reverse=True))})\b")

    def rename(text: str) -> str:
        return pattern.sub(lambda found: names[found[0]], text) if names else text

    def label(text: str) -> str:
        return re.sub(r"^(.+?) on (\1\b)", r"\2", rename(text))

    # A card that goes by its own name needs no introduction.
    lines = [re.sub(r"^( +)(.+) is an? \2 in ", r"\1\2 is in ", rename(line)) for line in proof.lines]
    given = [*takewhile(lambda line: not line.startswith("when:"), lines)]
    for line in given:
        own = re.fullmatch(r"( +(.+)) is an? \2\.", line)
        if own and any(each is not line and re.match(rf"{re.escape(own[1])}( is| has|'s) ", each) for each in given):
            lines.remove(line)
    sides = tuple((label(name), tuple(map(rename, facts))) for name, facts in proof.evidence.sides)
    return Proof(lines, replace(proof.evidence, sides=sides, what=rename(proof.evidence.what)))
