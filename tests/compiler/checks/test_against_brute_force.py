"""The linter against a brute force, on generated games.

For more games, with the figures: BRUTE_FORCE_GAMES=440 pytest -s tests/compiler/checks/test_against_brute_force.py
Seeds count up from BRUTE_FORCE_SEED, or from 0.
"""

import os
from collections import Counter
from dataclasses import dataclass
from itertools import product

import pytest
from brute_force import Game
from support import compile_text

from rulewright.compiler.checks.causes import block_of
from rulewright.compiler.checks.codes import CONFLICTS
from rulewright.runtime.engine import Machine
from rulewright.runtime.rulings.verdicts import run_ruling
from rulewright.runtime.witness.conflicts import gather
from rulewright.runtime.witness.doubts import undecided
from rulewright.runtime.witness.lint import findings_of, run_search

FIRST_SEED = int(os.environ.get("BRUTE_FORCE_SEED", "0"))
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("BRUTE_FORCE_GAMES", "44")))


@dataclass
class Comparison:
    """`shown` and `open` are faults as the brute force gives them."""

    seed: int
    game: Game
    shown: set
    open: set
    suspects: int
    witnesses: list


def compare(seed):
    game = Game(seed)
    compiled = compile_text(game.text)
    assert not compiled.diagnostics(), game.text
    machine = Machine(compiled.program)
    search, nominations = run_search(compiled, machine)
    conflicts = gather(search)
    open_ = {(x.code, frozenset(block_of(unit).name for unit in x.units)) for x in undecided(search, conflicts)}
    suspects = sum(not hunt.suspect.is_of_copies for hunt in search.hunts.values())
    warnings = [
        x for x in findings_of(compiled, search, nominations) if x.severity == "warning" and x.code in CONFLICTS
    ]
    shown = {(x.code, frozenset(x.rules[:1] if x.code == "target-forbidden" else x.rules)) for x in warnings}
    # One finding may stand for several pairs, so the search is asked which.
    found = (each.abilities for each, _ in search.found.values() if each.code == "order-conflict")
    pairs = (twins for pair in found for twins in product(*map(search.likeness.twins, pair)))
    shown = {x for x in shown if x[0] != "order-conflict"} | {
        ("order-conflict", names)
        for names in (frozenset(each.block.name for each in pair) for pair in pairs)
        if any(code == "order-conflict" and names <= rules for code, rules in shown)
    }
    rulings = [
        compiled.question(x.witness.partition("\n")[2].replace("\n    ", "\n")[4:], "w") for x in warnings if x.witness
    ]
    return Comparison(seed, game, shown, open_, suspects, [run_ruling(each, machine).status for each in rulings])


@pytest.fixture(scope="module")
def comparisons():
    return [*map(compare, SEEDS)]


def test_the_games_have_every_sort_of_conflict_and_some_have_none(comparisons):
    assert {code for each in comparisons for code, _ in each.game.faults} == CONFLICTS.keys()
    assert any(not each.game.faults for each in comparisons)


def test_no_conflict_is_dropped_as_harmless(comparisons):
    assert {each.seed: lost for each in comparisons if (lost := each.game.faults - each.shown - each.open)} == {}


@pytest.mark.parametrize("seed", [950103, 950412, 960422, 961445])
def test_nor_is_one_that_needs_a_third_card_or_that_a_twin_shares(seed):
    found = compare(seed)
    assert found.game.faults and found.game.faults <= found.shown


def test_every_witness_passes(comparisons):
    assert {status for each in comparisons for status in each.witnesses} == {"passed"}


def test_no_warning_is_false(comparisons):
    """The brute force has one of each card and tries no order but that of the round's start, so others are left out."""
    judged = {
        each.seed: {
            x
            for x in each.shown - each.game.faults
            if x[0] != "order-conflict" or (len(x[1]) > 1 and "Flint" not in x[1])
        }
        for each in comparisons
    }
    assert {seed: false for seed, false in judged.items() if false} == {}


def test_few_are_undecided(comparisons):
    counts = Counter()
    for each in comparisons:
        faults = each.game.faults
        counts.update(games=1, sound=not faults, conflicts=len(faults), confirmed=len(faults & each.shown))
        counts.update(left=len(faults & each.open), suspects=each.suspects, undecided=len(each.open))
    print(f"\nseeds {SEEDS[0]} to {SEEDS[-1]}: {dict(counts)}", {x.seed: x.open for x in comparisons if x.open})
    assert counts["left"] <= 0.02 * counts["conflicts"]
    assert counts["undecided"] <= 0.02 * counts["suspects"]
