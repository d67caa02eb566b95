"""Defiance as written, and played out under its house rules."""

from functools import cache

import pytest

from rulewright.compiler.build import compile_game
from rulewright.dsl.diagnostics import NOWHERE
from rulewright.dsl.sources import read_game
from rulewright.runtime.machine import Machine
from rulewright.runtime.playout import play
from rulewright.runtime.setup import verify
from rulewright.runtime.verdicts import Trial, run_ruling

SETTLED_BY_THE_BOOK = ["H-X01", "H-X02", "H-Q01", "H-Q03", "H-Q04", "H-Q06", "H-Q07", "H-Q09", "H-Q10", "H-Q12"]


@cache
def load(*options):
    compiled = compile_game(read_game("defiance", list(options)))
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


def test_only_the_house_rules_invent_anything():
    written, housed = (load(*options)[0].program.blocks for options in ((), ("house-rules",)))
    assert [block.title for block in written if block.basis == "invented"] == []
    added = [block for block in housed if "/house/" in block.span.file and block.sort != "ruling"]
    assert {block.basis for block in added} == {"invented"}


@pytest.mark.parametrize(
    ("ruling_id", "kind", "reason"),
    [
        ("H-intercept", "order", "Being struck"),
        ("H-twisting-tie", "tie", "most threat"),
        ("H-look-back", "reading", "Look back"),
        ("H-crossing-bands", "reading", "Crossing a band"),
        ("H-two-swift-strikes", "order", "Slash"),
    ],
)
def test_an_open_question_depends_and_says_on_what(ruling_id, kind, reason):
    compiled, machine = load()
    (ruling,) = (each for each in compiled.rulings() if each.block.id == ruling_id)
    answer = Trial(ruling, machine).answer()
    assert answer.verdict == "depends"
    assert any(each.kind == kind and reason in each.what for each in answer.depends_on)


def test_an_odd_point_of_healing_has_no_rounding():
    answer = ask("given: Party. Ana has 12 HP and 10 Essence.\nwhen: Ana heals 1 HP.\nthen: Ana has 8 Essence.")
    assert answer.verdict == "depends"
    assert "rounded" in answer.summary


def test_falling_without_defiance_is_a_gap():
    answer = ask("given: Party. Ana has Defiance inactive.\nwhen: Ana takes 40 damage.\nthen: Ana has an Agony.")
    assert answer.verdict == "inconclusive"
    assert "0 HP" in answer.summary


def test_random_games_reach_an_ending_under_the_house_rules():
    _, machine = load("house-rules")
    playouts = [play(machine, seed, lambda run: verify(run, NOWHERE)) for seed in range(2)]
    for playout in playouts:
        assert (playout.stopped, playout.stuck, playout.unsettled) == (None, (), ())
        assert bool(playout.winners) != bool(playout.losers)
    told = " ".join(step.text for playout in playouts for step in playout.run.trace)
    assert [words for words in ("kills", "defies death", "falls", "Resurgence") if words not in told] == []
