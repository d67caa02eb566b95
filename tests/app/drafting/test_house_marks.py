"""Dashes for colons, tribes in braces, and cards whose plain reading hides a question."""

import pytest

from .test_everyday import answer
from .test_keywords import game_of

SHEET = """\
Name,Type,Cost (Gems),AP,HP,Tribe,Text
Ox,Unit,0,2,4,Beast,
Elk,Unit,2,2,4,Beast,
Gate,Unit,0,1,5,Golem,<Blocker> (You may tap this to take an attack in another's place.)
Keg,Unit,0,1,1,Golem,Dies - 1 to all enemy units
Crow,Unit,0,1,2,Bird,Any unit dies - draw 1
Herder,Unit,0,1,2,Folk,[Your Turn] Your {Beast} units get AP+1.
Hermit,Unit,0,1,2,Folk,+3 HP if alone
Miner,Unit,0,1,1,Folk,"When this enters play, you get 1 extra gem for the rest of the game."
Bolt,Order,0,,,,[Main] Deal 2 damage to an enemy unit.
Swap,Order,0,,,,"Discard a card, then draw 2 cards."
Flock,Order,0,,,,Put 2 Lamb tokens (1/2) into play.
Feast,Order,0,,,,An own unit gets +2 HP.
Levy,Order,0,,,,Create 2 Serf tokens.
"""
STOCK = "Create 3 Elks into Ana's deck."


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return game_of(tmp_path_factory.mktemp("marks"), SHEET)


@pytest.mark.parametrize(
    ("cards", "when", "then"),
    [
        ("hand Elk", "Ana gains 3 gems. Ana plays Elk.", "Ana has 1 gem."),
        ("ours Ox, theirs Gate", "Gate blocks Ox.", "Gate is exhausted."),
        ("ours Keg, ours Elk, theirs Ox", "Destroy Keg.", "Ox's health is 3. Elk's health is 4."),
        ("ours Crow, theirs Ox", f"{STOCK} Destroy Ox.", "Ana has 1 card in her hand."),
        ("ours Herder, ours Ox", "Ana's turn starts.", "Ox's attack is 3. Herder's attack is 1."),
        ("ours Herder, ours Ox", "Ben's turn starts.", "Ox's attack is 2."),
        ("ours Hermit, ours Ox, theirs Elk", "Destroy Ox.", "Hermit's health is 5."),
        ("hand Bolt, theirs Ox", "Ana plays Bolt.", "Ox's health is 2. Bolt is in Ana's discard pile."),
        (
            "hand Swap, hand Ox",
            f"{STOCK} Ana plays Swap.",
            "Ana has 2 cards in her hand. Swap is in Ana's discard pile.",
        ),
        ("hand Flock", "Ana plays Flock.", "Ana has 2 Lambs in her play area. Every Lamb's health is 2."),
        ("hand Feast, ours Ox, theirs Elk", "Ana plays Feast.", "Ox's health is 6."),
    ],
    ids=range(11),
)
def test_a_card_does_what_it_says(game, cards, when, then):
    assert answer(game, cards, when, then).verdict == "always"


@pytest.mark.parametrize(
    ("card", "why"),
    [("Miner", "once or every turn"), ("Swap", "too few cards"), ("Levy", "no Serf")],
)
def test_what_the_card_leaves_open_is_asked(game, card, why):
    found = answer(game, f"hand {card}", f"Ana plays {card}.", "Ben's health is 20.")
    assert found.verdict == "inconclusive" and why in found.summary


def test_a_blocker_that_is_told_to_be_something_else_is_a_gap(tmp_path):
    rows = "Ox,Unit,2,4,\nGate,Unit,1,5,Blocker (Enemies must attack this first.)\n"
    game = game_of(tmp_path, f"Name,Type,Attack,Health,Text\n{rows}")
    found = answer(game, "hand Gate", "Ana plays Gate.", "Ben's health is 20.")
    assert found.verdict == "inconclusive" and "Blocker" in found.summary
