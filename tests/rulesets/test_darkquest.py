"""DarkQuest as written, and played out under its house rules."""

from functools import cache

import pytest

from rulewright.compiler.build import compile_game
from rulewright.dsl.diagnostics import NOWHERE
from rulewright.dsl.sources import read_game
from rulewright.runtime.machine import Machine
from rulewright.runtime.playout import play
from rulewright.runtime.setup import verify
from rulewright.runtime.verdicts import Trial, run_ruling

SETTLED_BY_THE_BOOK = ["D-X01", "D-Q01", "D-Q03", "D-Q04", "D-Q06", "D-Q07", "D-Q09", "D-Q10", "D-Q12"]


@cache
def load(*options):
    compiled = compile_game(read_game("darkquest", list(options)))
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
        ("D-one-empty-hand", "reading", "Out of cards"),
        ("D-last-card", "order", "Tomb cleared"),
        ("D-fourth-icon", "reading", "Repeat Surge"),
    ],
)
def test_an_open_question_depends_and_says_on_what(ruling_id, kind, reason):
    compiled, machine = load()
    (ruling,) = (each for each in compiled.rulings() if each.block.id == ruling_id)
    answer = Trial(ruling, machine).answer()
    assert answer.verdict == "depends"
    assert any(each.kind == kind and reason in each.what for each in answer.depends_on)


@pytest.mark.parametrize(("state", "die"), [("Corrupted", "Corruption die"), ("not Corrupted", "White die")])
def test_a_roll_uses_the_right_die_and_has_no_odds(state, die):
    answer = ask(
        f"given: Midgame. Ana is {state}. Rat is a minion with difficulty 2 in the Tomb row.\n"
        "when: Ana attacks Rat.\n"
        "then: The Tomb row is empty."
    )
    assert (answer.verdict, answer.probability) == ("depends", None)
    assert [(each.kind, die in each.what) for each in answer.depends_on] == [("unknown", True)]


def test_a_search_as_written_has_no_treasure_to_find():
    answer = ask(
        "given: Midgame. Known weapon.\nwhen: Ana searches.\nrolling: Skull and Shield\nthen: Ana has a treasure."
    )
    assert answer.verdict == "inconclusive"
    assert "no Treasure" in answer.summary


def test_random_games_reach_an_ending_under_the_house_rules():
    _, machine = load("house-rules")
    playouts = [play(machine, seed, lambda run: verify(run, NOWHERE)) for seed in range(6)]
    for playout in playouts:
        assert (playout.stopped, playout.stuck, playout.unsettled) == (None, (), ())
        assert bool(playout.winners) != bool(playout.losers)
    told = " ".join(step.text for playout in playouts for step in playout.run.trace)
    assert [words for words in ("surges", "defeats", "discards", "searches", "heals") if words not in told] == []
