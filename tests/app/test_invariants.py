"""What a game says must always hold is held to in situations, playouts and the search."""

import pytest

import rulewright

GAME = """\
kind hero, 2 of them:
    counter wound
    status downed
action {hero} falls: The hero gains 2 wounds and becomes downed.
action {hero} rests: The hero loses 1 wound.
period game:
    Create 2 heroes.
    Repeat 12 times: Each hero in turn takes a turn.
    The players win.
period turn, of a hero: Take an action.
invariant Hurt: A downed hero has 1 or more wounds.
"""
CURE = "rule Recovery: As soon as a downed hero has no wounds, that hero stops being downed.\n"


def breaches(path):
    return [each for each in rulewright.load(path).check().findings if each.code == "broken-invariant"]


def test_a_breach_has_a_witness_that_the_cure_ends(write):
    (finding,) = breaches(write(GAME))
    assert finding.rules == ("Hurt", "hero rests")
    assert [each.status for each in rulewright.load(write(GAME + finding.witness)).test().rulings] == ["passed"]
    assert [each.status for each in rulewright.load(write(GAME + CURE + finding.witness)).test().rulings] == ["failed"]
    assert breaches(write(GAME + CURE)) == []


def test_a_situation_that_breaks_one_is_an_error_though_another_hero_keeps_it(write):
    ruling = (
        'ruling "Q":\n    given: Ana is a downed hero with 1 wound. Ben is a downed hero.\n    then: Ben is downed.\n'
    )
    path = write(GAME + ruling)
    assert [each.message for each in breaches(path) if each.severity == "error"] == [
        "This situation breaks the invariant Hurt."
    ]
    assert [each.status for each in rulewright.load(path).test().rulings] == ["failed"]


@pytest.mark.parametrize(("more", "reasons"), [("", ["the invariant Hurt is broken"]), (CURE, [])])
def test_a_playout_stops_at_a_breach(write, more, reasons):
    troubles = rulewright.load(write(GAME + more)).simulate(20, bots="random").troubles
    assert [each.reason.partition(" (")[0] for each in troubles] == reasons


def test_one_that_starts_with_if_is_refused(write):
    (error,) = (
        rulewright.load(write(GAME + "invariant Odd: If a hero is downed, it has a wound.\n"))
        .check(select=["errors"])
        .findings
    )
    assert "Every player" in error.hint
