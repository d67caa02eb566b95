"""A card that stands on a space is in play, and its text works."""

import pytest

import rulewright

GAME = """\
use: decks, turns, health
kind goblin is a card
kind square
grid board, 4 by 4, of squares, for goblins, diagonal
extend kind player:
    counter coin
goblin Chief:
    health: 3
    At the start of each round, each player gains 1 coin.
goblin Scout:
    health: 1
    When this enters play, gain 2 coins.
card Call: Create a Chief. Put it on square (1, 1).
card Muster: Put a goblin from your hand on square (2, 2).
card Shift: Put a goblin on square (3, 3).
"""
RULINGS = {
    "in no zone": ("Chief is on square (1, 1).", "A round starts.", "Ana has 1 coin."),
    "made and then placed": (
        "Call is in Ana's hand.",
        "Ana plays Call. A round starts.",
        "Ana has 1 coin. Chief is in Ana's play area.",
    ),
    "from a hand": (
        "Muster is in Ana's hand. Scout is in Ana's hand.",
        "Ana plays Muster.",
        "Ana has 2 coins. Scout is in Ana's play area. Scout is on square (2, 2).",
    ),
    "from another space": (
        "Shift is in Ana's hand. Scout is in Ana's play area. Scout is on square (1, 1).",
        "Ana plays Shift.",
        "Ana has 0 coins. Scout is on square (3, 3).",
    ),
    "off the board again": (
        "Chief is on square (1, 1).",
        "A round starts. Remove Chief from the grid. A round starts.",
        "Ana has 1 coin.",
    ),
}


@pytest.mark.parametrize("name", RULINGS)
def test_a_card_on_a_space(name, tmp_path):
    given, when, then = RULINGS[name]
    ruling = f'ruling "?":\n    id: it\n    given: Ana is a player. {given}\n    when: {when}\n    then: {then}\n'
    (path := tmp_path / "game.rules").write_text(GAME + ruling, encoding="utf-8")
    assert rulewright.load(path).ask("it").ruling.status == "passed"
