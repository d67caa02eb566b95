"""The Elder Dragon quest as written, and played out under its house rules."""

from functools import cache

import pytest

from rulewright.compiler.build import compile_game
from rulewright.dsl.diagnostics import NOWHERE
from rulewright.dsl.sources import read_game
from rulewright.runtime.machine import Machine
from rulewright.runtime.playout import play
from rulewright.runtime.setup import verify
from rulewright.runtime.verdicts import Trial, run_ruling

SETTLED_BY_THE_BOOK = ["A-X01", "A-X02", "A-Q01", "A-Q03", "A-Q04", "A-Q06", "A-Q07", "A-Q09", "A-Q10", "A-Q12"]


@cache
def load(*options):
    compiled = compile_game(read_game("elder-dragon", list(options)))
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
        ("open-refresh", "reading", "Refresh"),
        ("open-ritual", "reading", "Ritual totem"),
        ("open-lava", "tie", "lava"),
        ("open-door", "tie", "farthest"),
        ("open-breath", "tie", "permanent effects"),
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
        ("Duel.", "Elder Dragon hits Ana with Dimensional Door.", "nothing is"),
        ("Duel.", "Elder Dragon takes 350 damage.", "victory or defeat"),
        ("Duel.", "Ana hits Elder Dragon with Axe.", "Life Tokens"),
        ("Duel.", "Elder Dragon attacks Ana with Armageddon.", "critical hit"),
        ("Arena.", "Take a totem phase.", "Ancient Totem"),
        ("Arena.", "Elder Dragon moves to square (16, 8).", "Hastened"),
    ],
)
def test_what_the_book_leaves_out_is_not_guessed(given, when, reason):
    answer = ask(f"given: {given}\nwhen: {when}\nthen: The game is not over.")
    assert answer.verdict == "inconclusive"
    assert reason in answer.summary


def test_the_book_alone_cannot_be_played_through():
    assert "gap" in play(load()[1], 0).stopped


def test_whether_a_totem_can_repeat_depends_on_sheet_or_card():
    answer = ask("given: Arena. Totem I is drawn.\nwhen: The dragon draws a Fate Card.\nthen: Totem I is not drawn.")
    assert answer.verdict == "depends"
    assert any(each.kind == "reading" and "Ancient Totem" in each.what for each in answer.depends_on)


def test_random_games_reach_both_endings_under_the_house_rules():
    _, machine = load("house-rules")
    playouts = [play(machine, seed, lambda run: verify(run, NOWHERE)) for seed in range(6)]
    for playout in playouts:
        assert (playout.stopped, playout.stuck, playout.unsettled) == (None, (), ())
        assert bool(playout.winners) != bool(playout.losers)
    assert {bool(playout.winners) for playout in playouts} == {True, False}
    told = " ".join(step.text for playout in playouts for step in playout.run.trace)
    events = ("Fire Blast", "reacts", "drags", "Armageddon resolves", "Dimensional Door resolves")
    assert [words for words in events if words not in told] == []
