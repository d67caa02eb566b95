"""Everyday sentences that have two senses are reported."""

from pathlib import Path

import pytest

import rulewright

WORLD = Path(__file__).with_name("games").joinpath("everyday.rules").read_text(encoding="utf-8").split("\n# Bounds")[0]
DOUBTFUL = {
    "Deal 2 damage to another player. Gain 1 gem. If you have a coin, deal 4 damage to that player instead.": "earlier",
    "Gain 1 gem. Roll 1d2. On a 2, gain 3 gems instead.": "meant for an earlier one",
    "You can't take more than 2 damage.": "only the excess",
    "If you would take damage, increase it by your power, to a maximum of 4.": "for the result",
    "If you have 5 or more coins, gain 1 gem. If you have no coins, gain 1 wound. Otherwise, gain 1 coin.": "all did",
    "Each player takes 2 damage. If you have a coin, you take 1 damage instead.": "your own share",
    "Gain 1 coin and 1 gem. If you have a coin, gain 3 gems instead.": "does several things",
    "Lose 1 coin. Gain 1 gem. Do this 3 times.": "all of those on its line",
    "Reveal your hand. If there are no spells, gain 1 gem.": "those in play, or those among",
    "If the players have 9 or more coins, gain 1 gem.": "all together",
    "This round, if a player is stunned, they have +1 power.": "cannot refer back",
    "Deal 1 damage to each player, and if they are stunned, gain 1 gem.": "or them all",
}


@pytest.mark.parametrize(("text", "words"), DOUBTFUL.items())
def test_it_is_reported(text, words, tmp_path):
    game = tmp_path / "game.rules"
    game.write_text(f"{WORLD}\nrelic Doubt:\n    {text}\n", "utf-8")
    (finding,) = rulewright.load(game).check(select="errors").findings
    assert finding.rules == ("Doubt",)
    assert words in finding.message
    assert finding.hint
