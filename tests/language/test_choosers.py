"""Who makes a choice, which a ruling's answers do not show."""

from pathlib import Path

import pytest

from rulewright.compiler.build import compile_game
from rulewright.compiler.model import ir
from rulewright.compiler.model.trees import find
from rulewright.dsl.sources import read_game

WORLD = Path(__file__).with_name("arena").joinpath("world.rules").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "is_yours"),
    [
        ("Choose a unit. Swap its power with a Wolf's.", True),
        ("Choose an enemy unit. It deals 2 damage to another unit.", True),
        ("Your opponent loses up to 3 coins.", True),
        ("Your opponent discards a card.", False),
    ],
)
def test_the_last_choice(text, is_yours, tmp_path):
    game = tmp_path / "game.rules"
    game.write_text(f"{WORLD}\nspell Probe: {text}\n", "utf-8")
    parts = compile_game(read_game(game)).program.kinds['"Probe"'].parts
    choices = find(ir.ChosenNumber, *parts) or [each for each in find(ir.Pick, *parts) if each.how == "choice"]
    assert (choices[-1].chooser == ir.YOU) == is_yours
