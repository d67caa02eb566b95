"""Now or Never as written, and played out under its house rules."""

from functools import cache

import pytest

from rulewright.compiler.build import compile_game
from rulewright.dsl.diagnostics import NOWHERE
from rulewright.dsl.sources import read_game
from rulewright.runtime.machine import Machine
from rulewright.runtime.playout import play
from rulewright.runtime.setup import verify
from rulewright.runtime.verdicts import Trial, run_ruling

SETTLED_BY_THE_BOOK = ["N-X01", "N-Q01", "N-Q03", "N-Q04", "N-Q06", "N-Q07", "N-Q09", "N-Q10", "N-Q12"]


@cache
def load(*options):
    compiled = compile_game(read_game("now-or-never", list(options)))
    assert compiled.diagnostics() == []
    return compiled, Machine(compiled.program)


@cache
def results(*options):
    compiled, machine = load(*options)
    return [run_ruling(ruling, machine) for ruling in compiled.rulings()]


def ask(steps):
    compiled, machine = load()
    question = compiled.question(steps, "question")
    assert not question.errors
    return Trial(question, machine).answer()


@pytest.mark.parametrize("ruling_id", SETTLED_BY_THE_BOOK)
def test_the_books_own_answers_pass_with_no_option(ruling_id):
    assert [result.status for result in results() if result.id == ruling_id] == ["passed"]


@pytest.mark.parametrize("options", [(), ("house-rules",)])
def test_every_ruling_passes(options):
    assert {result.question: result.reason for result in results(*options) if result.status != "passed"} == {}


def test_every_rule_cites_the_book_and_only_the_house_rules_invent():
    written, housed = (load(*options)[0].program.blocks for options in ((), ("house-rules",)))
    rules = [block for block in written if block.sort not in ("words", "convention", "situation")]
    assert [block.title for block in rules if block.basis == "invented" or not block.source] == []
    assert {block.basis for block in housed if "/house-rules/" in block.span.file} == {"invented"}


@pytest.mark.parametrize(
    ("ruling_id", "kind", "reason"),
    [
        ("open-double-death", "order", "Dying and Winning"),
        ("open-face-down", "reading", "Face-down"),
        ("open-display", "reading", "display"),
        ("open-adjacency", "reading", "Adjacency"),
        ("open-retreat", "reading", "retreat"),
    ],
)
def test_an_open_question_depends_and_says_on_what(ruling_id, kind, reason):
    compiled, machine = load()
    (ruling,) = (each for each in compiled.rulings() if each.block.id == ruling_id)
    answer = Trial(ruling, machine).answer()
    assert answer.verdict == "depends"
    assert any(each.kind == kind and reason in each.what for each in answer.depends_on)


@pytest.mark.parametrize(
    ("given", "when", "reason"),
    [
        ("Traveller. Ana has 1 heart.", "Ana moves to space (8, 1).", "more hearts"),
        ("Ana is a player with 5 coins. Crate is an order in the tower.", "Ana completes Crate.", "face-down order"),
        ("Ana is a player.", "Take a round.", "how turns pass"),
    ],
)
def test_what_the_book_leaves_out_is_not_guessed(given, when, reason):
    answer = ask(f"given: {given}\nwhen: {when}\nthen: The game is not over.")
    assert answer.verdict == "inconclusive"
    assert reason in answer.summary


def test_the_book_alone_cannot_be_played_through():
    assert "gap" in play(load()[1], 0).stopped


def test_random_games_reach_an_ending_under_the_house_rules():
    _, machine = load("house-rules")
    unseen = {"recruits", "rests", "builds", "trades blows", "houses", "sells", "produces"}
    for seed in range(30):
        playout = play(machine, seed, lambda run: verify(run, NOWHERE))
        assert (playout.stopped, playout.stuck, playout.unsettled) == (None, (), ())
        assert playout.winners
        told = " ".join(step.text for step in playout.run.trace)
        unseen = {words for words in unseen if words not in told}
        if seed and not unseen:
            break
    assert not unseen
