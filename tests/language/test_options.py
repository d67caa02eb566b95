"""An option adds to a game, extends its blocks, or replaces them."""

import pytest

from rulewright.compiler.build import compile_game
from rulewright.dsl.sources import read_game
from rulewright.runtime.engine import Machine
from rulewright.runtime.rulings.verdicts import Trial

MAIN = """
kind potter:
    number skill = 1
    counter clay, at most 9
    counter pot
kind glaze:
    number shine = 0
period day:
    Each potter gains 1 clay.
define the yield: 1
to reward {potter}:
    The potter gains pots equal to the yield.
rule Wheel:
    At the end of each day, reward each potter.
glaze Celadon:
    shine: 2
"""
STEPS = "given: Una is a potter. Jar is a Celadon.\nwhen: Take a day.\nthen: "


@pytest.fixture
def build(tmp_path):
    def make(option, switched_on=True):
        (tmp_path / "game.yaml").write_text("rules: [main.rules]\noptions:\n  extra: {rules: [extra.rules]}")
        (tmp_path / "main.rules").write_text(MAIN)
        (tmp_path / "extra.rules").write_text(option)
        return compile_game(read_game(tmp_path, ["extra"] if switched_on else []))

    return make


def answer(game, claim):
    ruling = game.question(STEPS + claim, "question")
    assert (game.diagnostics(), list(ruling.errors)) == ([], [])
    return Trial(ruling, Machine(game.program)).answer()


CHANGES = {
    "new rule": ("rule Kiln:\n    At the start of each day, each potter gains 2 pots.", "Una has 3 pots."),
    "replaced rule": ("replace rule Wheel:\n    At the end of each day, each potter gains 5 pots.", "Una has 5 pots."),
    "emptied rule": ("replace rule Wheel:", "Una has no pots."),
    "replaced phrase": ("replace to reward {potter}:\n    The potter gains 4 pots.", "Una has 4 pots."),
    "replaced define": ("replace define the yield: 3", "Una has 3 pots."),
    "replaced card": ("replace glaze Celadon:\n    shine: 7", "Jar's shine is 7."),
    "replaced period": ("replace period day:\n    Each potter gains 6 clay.", "Una has 6 clay."),
    "extended period": ("extend period day:\n    Double each potter's clay.", "Una has 2 clay."),
    "extended kind": ("extend kind potter:\n    number skill = 4", "Una's skill is 4."),
    "lowered cap": ("extend kind potter:\n    counter clay, at most 0", "Una has no clay."),
    "text for a kind": ("extend kind potter:\n    You have +2 skill.", "Una's skill is 3."),
    "extended card": ("extend glaze Celadon:\n    shine: 5", "Jar's shine is 5."),
}


def test_an_extension_may_say_how_many_there_are(build):
    assert build("extend kind potter, 2 to 3 of them:\n    number skill = 4").program.kinds["potter"].count == (2, 3)


@pytest.mark.parametrize(("option", "claim"), CHANGES.values(), ids=CHANGES)
def test_a_change_holds_only_with_its_option_on(build, option, claim):
    assert answer(build(option), claim).verdict == "always"
    assert answer(build(option, switched_on=False), claim).verdict == "never"


@pytest.mark.parametrize(
    ("change", "claim", "name"),
    [
        ("replace define the yield: 3", "Una has 3 pots.", "the yield"),
        ("extend period day:\n    Each potter gains 1 clay.", "Una has 2 clay.", "day"),
        ("extend kind potter:\n    number skill = 4", "Una's skill is 4.", "potter"),
    ],
)
def test_an_answer_rests_on_an_invented_change(build, change, claim, name):
    assert [name in each for each in answer(build("basis: invented\n" + change), claim).rests_on] == [True]


@pytest.mark.parametrize("verb", ["replace", "extend"])
def test_a_change_to_nothing_is_an_error_in_the_option(build, verb):
    (fault,) = build(f"\n{verb} rule Weel:\n    Potters have +1 skill.").diagnostics()
    assert (fault.span.file.endswith("extra.rules"), fault.span.line) == (True, 2)
    assert "Wheel" in fault.hint


def test_an_option_cannot_take_a_name_silently(build):
    (fault,) = build("rule Wheel:\n    Potters have +1 skill.").diagnostics()
    assert fault.code == "duplicate-name"
    assert "replace" in fault.hint
