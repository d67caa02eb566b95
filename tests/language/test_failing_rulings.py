"""Rulings that must not pass."""

import pytest
from support import WORLD, compile_text, judge

from rulewright.runtime.engine import Machine
from rulewright.runtime.rulings.verdicts import run_ruling

GAME = """
errand Gamble:
    Gain 1d4 pearls.
errand Offer:
    You may gain 1 pearl.
errand Aim:
    A raider gains 1 bruise.
errand Hedge:
    You may gain 1d2 pearls.
errand Torn:
    gap: "the chart is torn"
rule Queasy:
    Seasick captains can't fish.
"""
GIVEN = "given: Raid. Bet is a Gamble. Deal is an Offer. Shot is an Aim. Punt is a Hedge. Scrap is a Torn. "
GIVEN += "Talk is a Parley. Line is a Rope in Mara's bilge. Noor is seasick.\n"

FAILING = {
    "wrong then": ("when: Mara fishes.\nthen: Mara has 2 rations.", "Mara has 2 rations"),
    "second sentence wrong": ("when: Mara fishes.\nthen: Mara has 1 ration. Mara has 1 pearl.", "Mara has 1 pearl"),
    "second half wrong": ("when: Mara fishes.\nthen: Mara has 1 ration and 1 pearl.", "1 pearl"),
    "'has 2' is exact": ("when: Mara gains 3 pearls.\nthen: Mara has 2 pearls.", "Mara has 2 pearls"),
    "'has 1' is exact": ("when: Mara gains 3 pearls.\nthen: Mara has 1 pearl.", "Mara has 1 pearl"),
    "'has 2' of cards is exact": (
        "when: Create 3 Sails in Mara's locker.\nthen: Mara has 2 Sails in her locker.",
        "2 Sails",
    ),
    "'has 1' of cards is exact": (
        "when: Create 3 Sails in Mara's locker.\nthen: Mara has 1 Sail in her locker.",
        "1 Sail",
    ),
    "'there are 1' is exact": ("then: There is 1 raider.", "1 raider"),
    "earlier then wrong": ("then: Mara has 1 ration.\nwhen: Mara fishes.\nthen: Mara has 1 ration.", "1 ration"),
    "then only by choice": ("when: Mara runs Deal.\nthen: Mara has 1 pearl.", "not always"),
    "then only by chance": ("when: Mara runs Bet.\nthen: Mara has at most 3 pearls.", "not always"),
    "never possible": ("when: Mara runs Bet.\npossibly: Mara has 5 pearls.", "never"),
    "possible only apart": ("when: Mara runs Shot.\npossibly: Fang has 1 bruise. Gull has 1 bruise.", "never"),
    "wrong chance": ("when: Mara runs Bet.\nchance 1/3: Mara has 1 pearl.", "1/4"),
    "nearly right chance": ("when: Mara runs Bet.\nchance 2501/10000: Mara has 1 pearl.", "1/4"),
    "chance that a choice moves": ("when: Mara runs Punt.\nchance 1/2: Mara has 1 pearl.", "between 0 and 1/2"),
    "a choice is no coin": ("when: Mara runs Deal.\nchance 1/2: Mara has 1 pearl.", "not 1/2"),
    "wrong average": ("when: Mara runs Bet.\naverage 2: Mara's pearls.", "5/2"),
    "average that a choice moves": ("when: Mara runs Punt.\naverage 3/2: Mara's pearls.", "between 0 and 3/2"),
    "unpaid cost": ("when: Mara runs Talk.\nthen: Mara has no favour.", "pearls"),
    "unmet requirement": ("when: Mara rigs Line.\nthen: Line is in Mara's bilge.", "locker"),
    "forbidden action": ("when: Noor fishes.\nthen: Noor has no rations.", "Queasy"),
    "illegal on one branch": ("when: Mara runs Bet. Mara runs Talk.\npossibly: Mara has 1 favour.", "pearls"),
    "illegal after the last check": ("then: Mara has no pearls.\nwhen: Noor fishes.", "Queasy"),
    "legal action said to be refused": ("refused: Mara fishes.", "not refused"),
    "refused on one branch only": ("when: Mara runs Bet.\nrefused: Mara runs Talk.", "not always refused"),
    "left-over choice": ("when: Mara runs Deal.\nchoosing: yes, yes\nthen: Mara has 1 pearl.", "yes"),
    "choice with no decision": ("when: Mara fishes.\nchoosing: yes\nthen: Mara has 1 ration.", "yes"),
    "choice with one option": (
        "when: Remove Gull from the game. Mara runs Shot.\nchoosing: Fang\nthen: Fang has 1 bruise.",
        "Fang",
    ),
    "choice kept for a later step": (
        "when: Mara fishes.\nchoosing: yes\nwhen: Mara runs Deal.\nthen: Mara has 1 pearl.",
        "yes",
    ),
    "choice that is no option": ("when: Mara runs Shot.\nchoosing: Noor\nthen: Mara has no pearls.", "Noor"),
    "left-over roll": ("when: Mara runs Bet.\nrolling: 2, 3\nthen: Mara has 2 pearls.", "3"),
    "roll that is no face": ("when: Mara runs Bet.\nrolling: 5\nthen: Mara has a pearl.", "5"),
    "roll given as a choice": ("when: Mara runs Bet.\nchoosing: 2\nthen: Mara has 2 pearls.", "2"),
    "wrong before a gap": ("then: Mara has 1 pearl.\nwhen: Mara runs Scrap.\nthen: Mara has no pearls.", "1 pearl"),
}


@pytest.mark.parametrize(("steps", "reason"), FAILING.values(), ids=FAILING)
def test_the_ruling_fails_and_says_why(steps, reason):
    result = judge(GAME, GIVEN + steps)
    assert result.status == "failed"
    assert reason in result.reason


IMPOSSIBLE = {
    "over a cap": "Mara is a captain with 4 planks.",
    "below zero": "Mara is a captain with -1 pearls.",
    "in the wrong zone": "Crew. Fang is a raider in Mara's locker.",
    "two counts": "Mara is a captain with 1 pearl. Mara has 2 pearls.",
    "status and its denial": "Mara is a seasick captain. Mara is not seasick.",
    "two places": "Crew. Line is a Rope in Mara's locker. Line is in Mara's bilge.",
    "two kinds": "Mara is a captain. Mara is a raider.",
}


def result_of(text):
    game = compile_text(text, WORLD)
    (ruling,) = game.rulings()
    return run_ruling(ruling, Machine(game.program))


@pytest.mark.parametrize("given", IMPOSSIBLE.values(), ids=IMPOSSIBLE)
def test_a_situation_that_cannot_be_does_not_pass(given):
    assert result_of(f'ruling "Can it be?":\n    given: {given}\n    then: Mara is a captain.').status == "failed"


@pytest.mark.parametrize(
    "check", ["then: Mara has no pearls.", "possibly: Mara has no pearls.", "chance 1: Mara has no pearls."]
)
def test_a_ruling_that_reaches_a_gap_is_inconclusive(check):
    result = judge(GAME, f"{GIVEN}when: Mara runs Scrap.\n{check}")
    assert result.status == "inconclusive"
    assert "chart is torn" in result.reason


def test_a_ruling_that_checks_nothing_does_not_pass():
    assert result_of('ruling "So?":\n    given: Crew.\n    when: Mara fishes.').status != "passed"


def test_a_ruling_in_prose_is_not_executed():
    result = result_of('ruling "May we (all) talk?":\n    id: talk-1\n    answer: Yes: "freely (within reason.')
    assert (result.status, result.id, result.question) == ("not-executed", "talk-1", "May we (all) talk?")


def test_a_ruling_that_does_not_compile_fails():
    result = result_of('ruling "So?":\n    given: Crew.\n    then: Mara has no perls.')
    assert result.status == "failed"
    assert "perls" in result.reason


def test_a_failure_comes_with_the_run_that_shows_it():
    result = judge(GAME, GIVEN + "when: Mara runs Bet.\nthen: Mara has at most 3 pearls.")
    assert any("4 pearls" in step.text for step in result.counterexample.trace)


def test_only_rules_that_fired_are_listed():
    text = """
    rule Bonus:
        Whenever a captain fishes, they gain 1 pearl.
    rule Idle:
        Whenever a captain suffers harm, they gain 1 pearl.
    """
    result = judge(text, "given: Crew.\nwhen: Mara fishes.\nthen: Mara has 1 pearl.")
    assert result.status == "passed"
    assert "Bonus" in result.rules_fired
    assert "Idle" not in result.rules_fired
