import dataclasses
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import rulewright
from rulewright import RulewrightError

MARKET = Path(__file__).parent / "snapshots" / "market.rules"
ANA = "Ana is a trader."


@pytest.fixture(scope="module")
def market():
    return rulewright.load(MARKET)


def test_results_are_frozen_and_hashable(market):
    for result in (market.check(), market.test(), market.ask("M1")):
        assert result in {result}
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(result, dataclasses.fields(result)[0].name, None)


def test_importing_does_not_load_the_compiler_or_the_command_line():
    code = (
        "import sys; from rulewright import *; print(*{'lark', 'rich', 'typer', 'yaml', 'networkx'} & {*sys.modules})"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"


def test_only_cards_that_compile_in_every_word_are_understood():
    report = rulewright.load(MARKET.with_name("misspelt.rules")).check()
    assert report.cards == rulewright.CardCount(total=5, understood=1)
    place = report.findings[0].locations[0]
    assert place.text[place.column - 1 : place.end_column - 1] == "coinz"
    assert not report.ok


def test_each_ruling_has_its_own_status(market):
    report = market.test()
    assert {each.id: each.status for each in report.rulings} == {"M1": "passed", "M2": "failed", "M3": "not-executed"}
    assert not report.ok


def test_a_compile_error_fails_the_test_even_if_every_ruling_passes(write):
    text = "kind hero:\n  counter coin\nhero Bob:\n  Frob.\n"
    text += 'ruling "Q":\n  given: Ana is a hero.\n  then: Ana has no coins.'
    report = rulewright.load(write(text)).test()
    assert [each.status for each in report.rulings] == ["passed"]
    assert report.findings and not report.ok


def test_a_written_answer_is_withheld_from_a_ruling_that_fails(market):
    assert market.ask("M1").ruling.answer == "No, a cost is paid whole."
    failing = market.ask("M2")
    assert (failing.verdict, failing.ruling.status, failing.ruling.answer) == ("never", "failed", None)


def test_a_prose_ruling_is_inconclusive(market):
    answer = market.ask("M3")
    assert (answer.verdict, answer.ruling.status, answer.outcomes) == ("inconclusive", "not-executed", ())


def test_odds_are_exact(market):
    answer = market.ask(given=ANA, when=["Ana gambles.", "Ana gambles."], then="Ana has 7 coins.")
    assert (answer.verdict, answer.probability) == ("depends", Fraction(1, 6))
    assert {each.kind for each in answer.depends_on} == {"chance"}


def test_a_script_runs_across_several_whens(market):
    when = ["Ana gambles", "Ana borrows", "Ana gambles"]
    answer = market.ask(given=ANA, when=when, rolling=["1", "4"], choosing="yes", then="Ana has 7 coins")
    assert answer.verdict == "always"


def test_text_may_be_an_indented_block(market):
    given = """
        Ana is a trader.
        Ben is a trader with 3 coins.
    """
    assert market.ask(given=given, when="Ben bribes.", refused="Ben bribes.").verdict == "always"


def test_never_on_several_claims_does_not_deny_each(market):
    answer = market.ask(given=ANA, then=["Ana has no coins.", "Ana has 1 debt."])
    assert answer.summary.startswith("Never true all at once")


def test_a_preference_settles_a_reading(write):
    rules = "".join(f"rule Pay [{n}]:\n  At the start of each day, each hero gains {n} coins.\n" for n in (1, 2))
    game = rulewright.load(write(f"kind hero:\n  counter coin\nperiod day\n{rules}"))
    parts = {"given": "Ana is a hero.", "when": "A day starts.", "then": "Ana has 2 coins."}
    assert [game.ask(**parts, prefer=each).verdict for each in (None, "Pay [1]", "Pay [2]")] == [
        "depends",
        "never",
        "always",
    ]


def test_an_error_points_into_the_text_that_was_given(market):
    with pytest.raises(RulewrightError, match=r"--given:2:10: .*'tradr'"):
        market.ask(given=[ANA, "Ben is a tradr."])


@pytest.mark.parametrize(
    "parts",
    [
        {},
        {"question": " "},
        {"question": "M1", "given": ANA},
        {"given": ANA, "then": ""},
        {"given": ANA, "then": "# Ana has 1 coin."},
        {"given": ANA, "rolling": "3"},
        {"given": f"{ANA}\nthen: Ana has no coins."},
        {"given": ANA, "then": "source: Ana has 1 coin."},
    ],
    ids=str,
)
def test_a_question_that_cannot_be_used_raises(market, parts):
    with pytest.raises(RulewrightError):
        market.ask(**parts)


@pytest.mark.parametrize("game", ["", "no such game", "a\0b", Path(__file__).parent])
def test_a_game_that_cannot_be_read_raises(game):
    with pytest.raises(RulewrightError):
        rulewright.load(game)
