"""`check` finds situations on hexes and graphs, with facings, pushes and phases, and each witness runs."""

import pytest

import rulewright

HEXES = """kind hex
kind unit:
    counter wound
grid field, 3 on a side, of hexes, for units, hexagonal, with facing
action {unit} shoves {foe: unit adjacent to the unit}: Push the foe 1 hex away from the unit.
action {unit} wheels: Turn the unit left.
rule Fall: As soon as a unit has 5 or more wounds, remove it from the game.
"""
GRAPH = """kind city
kind pawn:
    counter coin
board world, of cities, for pawns: Dock - Mill - "St. Ives" - Dock
period turn, of a pawn:
    phases: early, late
rule Rich: As soon as a pawn has 9 or more coins, that pawn wins.
"""
CASES = {
    "a push": (HEXES, "Whenever a unit is pushed, it gains 1 wound.", "Whenever a unit is pushed, double its wounds."),
    "a turn": (HEXES, "Whenever a unit turns, it gains 1 wound.", "Whenever a unit turns, double its wounds."),
    "a space": (
        GRAPH,
        "Whenever a pawn enters a city, that pawn gains 1 coin.",
        "Whenever a pawn enters Mill, double that pawn's coins.",
    ),
    "any phase": (
        GRAPH,
        "At the start of each phase, each pawn gains 1 coin.",
        "At the start of each late phase, double each pawn's coins.",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_an_order_that_matters_has_a_witness(write, name):
    world, first, second = CASES[name]
    game = f"{world}rule Adding: {first}\nrule Doubling: {second}\n"
    (finding,) = rulewright.load(write(game)).check(select=["order-conflict"]).findings
    assert (finding.status, {*finding.rules}) == ("confirmed", {"Adding", "Doubling"})
    assert [each.status for each in rulewright.load(write(game + finding.witness)).test().rulings] == ["passed"]
