"""Text that would compile and do nothing, or pass over a rule, is reported."""

import pytest

import rulewright

WORLD = """\
use: decks, turns, health
convention: remarks in brackets are reminders
extend kind player:
    counter coin
kind unit is a card:
    health: 5
kind spell is a card
kind omen:
    counter charge
zone sky, of omens, active
event {unit} roars: The unit gains 1 health.
spell Tip: Gain 1 coin.
"""
IDLE = {
    "spell Doubt: Roar.": "unit",
    "unit Doubt: At the start of your turn, you roar.": "unit",
    "omen Doubt: At the end of each turn, you gain 1 coin.": "not clear who 'you' is",
    "omen Doubt: At the end of each turn, draw a card.": "not clear who 'you' is",
    "spell Doubt: Return a spell to your hand.": "No spell stays in play",
    "spell Doubt: Put 2 cards on the bottom of your deck.": "does not say where it is now",
    "spell Doubt: If you have no cards, draw a card.": "could mean only those in play",
    "spell Doubt: Target unit can't roar.": "only picked when the card resolves",
    "spell Doubt: Destroy a unit (your opponent chooses).": "",
    "spell Doubt: Deal 2 damage to a unit (doubled if you have a coin).": "",
    "spell Doubt: Swap your units and your opponent's units.": "which takes the place of which",
    "unit Doubt: You have +1 health. (Limit once per turn.)": "limit cannot be kept",
}


@pytest.mark.parametrize(("text", "words"), IDLE.items())
def test_it_is_reported(text, words, tmp_path):
    game = tmp_path / "game.rules"
    game.write_text(f"{WORLD}{text}\n", "utf-8")
    (finding,) = rulewright.load(game).check(select="errors").findings
    assert (finding.severity, finding.rules) == ("error", ("Doubt",))
    assert words in finding.message
