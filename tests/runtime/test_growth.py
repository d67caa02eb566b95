"""Things that happen together must not cost every order of them. Work is counted in decisions, never timed."""

import pytest
from support import compile_text

from rulewright.runtime.engine import Machine
from rulewright.runtime.rulings.verdicts import Trial

SEA = """
kind captain:
    counter pearl
    zone fleet, of ships, active
    zone wreckage, of ships
kind ship:
    counter leak
ship Skiff
ship Bell: Whenever a ship sinks, gain 1 pearl.
ship Tally: Gain 1 pearl for each time a ship has sunk this game.
event {ship} sinks: Put the ship into its owner's wreckage.
rule Flooded: As soon as a ship in play has 3 or more leaks and can sink, it sinks.
"""


def trial(text):
    compiled = compile_text(text)
    [ruling] = compiled.rulings()
    assert (compiled.diagnostics(), ruling.errors) == ([], ())
    found = Trial(ruling, Machine(compiled.program))
    assert found.result().status == "passed"
    return found


def assert_gained(lines, count):
    trial(f'{SEA}ruling "All?":\n    given: Ida is a captain.\n    when: {lines}\n    then: Ida has {count} pearls.')


def flood(fleet, count):
    return trial(f"""{SEA}
ruling "How many are heard to sink?":
    given: Ida is a captain. Bell is in Ida's fleet. {fleet}
    when: Each ship other than Bell gains 3 leaks.
    then: Ida has {count} pearls.
""")


def test_like_things_that_leave_together_go_in_one_order():
    assert len(flood("Ida has 14 Skiffs in her fleet.", 14).graph.vertices) == 1


def test_named_things_that_leave_together_meet_again_whatever_the_order():
    fleet = " ".join(f"{name} is a ship in Ida's fleet." for name in ("Ark", "Cog", "Dhow", "Hulk", "Junk", "Yawl"))
    assert len(flood(fleet, 6).graph.vertices) <= 2**6 + 6


@pytest.mark.parametrize("clauses", [31, 32, 33, 200])
def test_text_of_any_length_runs_to_its_end(clauses):
    lines = "If Ida has no pearls, Ida gains 1 pearl. " + "Ida gains 1 pearl. " * clauses
    assert_gained(lines, clauses + 1)


def test_a_long_sum_is_worked_out():
    lines = f"Ida gains pearls equal to {' plus '.join(['the number of captains'] * 20)}."
    assert_gained(lines, 20)
