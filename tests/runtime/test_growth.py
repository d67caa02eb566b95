"""Things that happen together must not cost every order of them. Work is counted in decisions, never timed."""

import pytest
from support import compile_text

from rulewright.runtime import engine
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


TIDE = """
convention: has N means at least N
kind diver:
    counter pearl, at most 3
    counter bubble, at most 3
rule Rich: As soon as a diver has 3 pearls and 3 bubbles, the players win.
period round:
    The diver chooses one:
        - The diver gains 1d2 pearls. The diver loses 1 bubble.
        - The diver gains 1d2 bubbles. If the diver has 2 pearls, the round ends. The diver loses 1 pearl.
"""


def dive(lines, **settings):
    compiled = compile_text(
        f'{TIDE}ruling "Three?":\n    given: Ida is a diver.\n    when: {lines}\n    possibly: Ida has 3 pearls.'
    )
    [ruling] = compiled.rulings()
    assert (compiled.diagnostics(), ruling.errors) == ([], ())
    return Trial(ruling, Machine(compiled.program), **settings)


@pytest.mark.parametrize(
    "lines",
    [
        "Take 4 rounds.",
        "Take 1d3 rounds. Take 1 round.",
        "Let the stake be 2. Take 3 rounds. Ida loses the stake pearls. Ida gains 1d2 pearls.",
        "Do this 2 times: Take 2 rounds. Ida gains 1d2 bubbles.",
    ],
)
def test_laps_that_are_run_once_for_every_count_give_the_same_odds(lines):
    merged, apart = dive(lines), dive(lines, merge=False)
    assert {(end.state, end.marks) for end in merged.ends} == {(end.state, end.marks) for end in apart.ends}
    assert merged.answer().bounds == apart.answer().bounds
    assert merged.answer().verdict == "depends"


def test_further_laps_do_not_run_the_same_decisions_again(monkeypatch):
    taken, take, counts = [], engine.take, []
    monkeypatch.setattr(engine, "take", lambda *given: taken.append(take(*given)))
    for laps in (8, 16):
        dive(f"Take {laps} rounds.")
        counts.append(len(taken) - sum(counts))
    assert counts[0] == counts[1] > 0
