"""An answer that turns on an open point says so, and a `convention:` line settles it."""

from fractions import Fraction

import pytest
from open_points import CASES, TABLE, TWO
from support import ask, faults, judge

from rulewright.compiler.core.points import POINTS


@pytest.mark.parametrize("name", CASES)
def test_an_answer_gives_the_lines_that_settle_it(name):
    case, point = CASES[name], POINTS[name]
    answer = ask(case.text, case.steps, case.world)
    assert answer.verdict == "depends"
    assert point.what in answer.summary
    assert [(each.kind, each.conventions) for each in answer.depends_on] == [("reading", point.lines)]
    for way, line in enumerate(point.lines):
        verdict = "always" if way == case.holds else "never"
        assert ask(f"{case.text}{line}\n", case.steps, case.world).verdict == verdict
        # A ruling's own line goes before the game's.
        assert ask(f"{case.text}{point.line(1 - way)}\n", f"{line}\n{case.steps}", case.world).verdict == verdict


@pytest.mark.parametrize("name", CASES)
def test_a_ruling_that_fails_names_the_line_under_which_it_passes(name):
    case, point = CASES[name], POINTS[name]
    result = judge(case.text, case.steps, case.world)
    assert result.status == "failed"
    assert [line in result.reason for line in point.lines] == [way == case.holds for way in (0, 1)]


def test_a_ruling_that_fails_either_way_names_no_line():
    case = CASES["tied"]
    assert "convention" not in judge(case.text, f"{case.situation}\nthen: Ana has 7 coins.", TABLE).reason


def test_a_ruling_is_told_only_of_the_lines_that_it_needs():
    text = CASES["tied"].text + CASES["empty deed"].text + CASES["targeting"].text
    steps = f"{TWO}Ghost is in Ben's field. Poke is a Jab.\nwhen: Ana resolves Poke. Ana boasts. Ben studies.\n"
    reason = judge(text, f"{steps}then: Ana has 1 coin. Ben has no coins.", TABLE).reason
    assert [line for point in POINTS.values() for line in point.lines if line in reason] == [
        POINTS["empty deed"].line(1),
        POINTS["tied"].line(0),
    ]


@pytest.mark.parametrize(
    "steps",
    [
        "when: Ana resolves Poke.\nchoosing: Ghost\nthen: Ben has no coins.",
        "when: Ana resolves Poke. Ana mocks Ghost.\nchoosing: Ghost\nthen: Ben has no coins.",
    ],
)
def test_a_script_or_a_move_that_no_longer_fits_names_the_line(steps):
    text = CASES["targeting"].text + "action {player} mocks {unit}:\n    requires: The unit has a wound.\n"
    given = f"{TWO}Ghost is in Ben's field. Ben has 2 units in his field. Poke is a Jab.\n"
    result = judge(text, given + steps, TABLE)
    assert result.status == "failed"
    assert POINTS["targeting"].line(1) in result.reason


def test_a_point_that_makes_no_visible_difference_leaves_no_mark():
    text = CASES["whose turn"].text
    steps = f"{TWO}\nwhen: Ana's turn starts. Ana trains. Ana gains 1d6 coins.\n"
    for claim in ("", "then: Ana has 6 coins."):
        answer = ask(text, steps + claim, TABLE)
        assert answer == ask(text, f"{steps}{claim}\n{POINTS['whose turn'].line(0)}", TABLE)
        assert [each.probability for each in answer.outcomes] == [Fraction(1, 6)] * 6
    assert answer.probability == Fraction(1, 6)


def test_odds_stay_exact_beside_a_point_that_they_do_not_turn_on():
    answer = ask(CASES["tied"].text, f"{TWO}\nwhen: Ana boasts. Ben gains 1d6 coins.\nthen: Ben has 6 coins.", TABLE)
    assert (answer.probability, [each.kind for each in answer.depends_on]) == (Fraction(1, 6), ["chance"])


def test_a_number_that_differs_is_a_difference_though_nothing_is_claimed():
    case = CASES["setting"]
    assert [each.conventions for each in ask(case.text, case.situation, TABLE).depends_on] == [POINTS["setting"].lines]


def test_a_mistyped_convention_is_offered_both_ways():
    (fault,) = faults("convention: the last player left win\n", TABLE)
    assert all(way in fault.hint for way in POINTS["last left"].ways)
    (fault,) = faults("convention: has N means at lest N\n", TABLE)
    assert fault.hint == "Did you mean 'has N means at least N'?"


def test_conventions_that_contradict_each_other_are_an_error():
    first, second = POINTS["tied"].lines
    assert not faults(f"{first}\n{first}\n", TABLE)
    (fault,) = faults(f"{first}\n{second}\n", TABLE)
    assert (fault.code, fault.span.line, "game.rules:1" in fault.message) == ("duplicate-name", 2, True)
    (fault,) = faults(f'ruling "Tied?":\n    {first}\n    {second}\n    then: The game is over.\n', TABLE)
    assert (fault.code, fault.span.line) == ("duplicate-name", 3)


def test_a_ruling_cannot_change_how_text_is_read():
    (fault,) = faults('ruling "Has?":\n    convention: have means in play\n    then: The game is over.\n', TABLE)
    assert "outside any ruling" in fault.hint
