"""A report claims no more than was checked."""

import pytest

import rulewright

WORLD = """\
kind card
kind grower:
    counter apple
    counter pear
    zone shed, of cards, active
event {grower} picks {N: number} apples: The grower gains N apples.
event {grower} rests
"""
RIVALS = """\
card Ladder: If you would pick apples, increase that amount by 1.
card Basket: If you would pick apples, double that amount.
"""
# Only at one count of pears, which no text names, does the order matter.
HIDDEN = """\
rule Gift: Whenever a grower rests, that grower gains 1 pear.
rule Prize:
    Whenever a grower rests, if that grower's pears times that grower's pears is 1369, that grower gains 1 apple.
"""
PROSE = 'ruling "Is it fair?":\n    answer: Yes, always.\n'
CHECKED = f"{PROSE}    given: Mia is a grower.\n    when: Mia picks 2 apples.\n    then: Mia has 2 apples.\n"


def test_a_suspect_that_is_not_cleared_is_called_undecided_and_counted(cli, write):
    ran = cli("check", write(WORLD + HIDDEN), "--select", "conflicts")
    assert ran.out.startswith("note[order-conflict]: Undecided: whether order matters between Gift and Prize.")
    assert "game: 1 undecided;" in ran.out
    assert "need change" not in ran.out


@pytest.mark.parametrize(
    "more", ["", "card Hat: If you would pick apples, if you have 977 or more pears, gain 1 pear.\n"]
)
def test_a_pair_with_a_warning_is_not_also_undecided(write, more):
    findings = rulewright.load(write(WORLD + RIVALS + more)).check(select="conflicts").findings
    assert [each.severity for each in findings if {"Ladder", "Basket"} <= set(each.rules)] == ["warning"]


@pytest.mark.parametrize(("rulings", "is_idle"), [("", True), (PROSE, True), (CHECKED, False)])
def test_test_says_when_it_ran_nothing(cli, write, rulings, is_idle):
    assert ("nothing was run" in cli("test", write(WORLD + rulings)).out) == is_idle


def test_ask_sets_the_authors_words_apart_from_the_verdict(cli, write):
    lines = cli("ask", write(WORLD + CHECKED), "Is it fair?").out.splitlines()
    assert lines[0] == "Yes, always."
    assert "Checked:    Its example, but not its author's words: Mia has 2 apples." in lines


@pytest.mark.parametrize("form", ["markdown", "html"])
def test_faq_sets_the_authors_words_apart_from_what_was_checked(cli, write, form):
    page = cli("faq", write(WORLD + CHECKED), "--format", form).out
    marks = ["Yes, always.", "What was checked", "Mia has 2 apples.", "answer was not checked"]
    assert sorted(marks, key=page.index) == marks
