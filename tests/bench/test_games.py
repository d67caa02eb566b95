"""The benchmark's games are what they are said to be. Nothing here is timed."""

from math import sqrt
from pathlib import Path

from bench.generated import card_set
from support import compile_text

import rulewright

HERE = Path(__file__).parent
GAMES = 120
# What pyminion gets over many games.
SHARES = {"Big Money with Smithy": 0.574, "Big Money": 0.152, "tie": 0.274}


def test_the_deckbuilders_rulings_pass():
    report = rulewright.load(HERE / "deckbuilder").test()
    assert report.rulings and report.ok


def test_the_deckbuilder_agrees_with_pyminion():
    report = rulewright.load(HERE / "deckbuilder").simulate(GAMES)
    assert sum(report.results[outcome] for outcome in SHARES) == GAMES
    for outcome, share in SHARES.items():
        assert abs(report.results[outcome] / GAMES - share) < 3.5 * sqrt(share * (1 - share) / GAMES), outcome
    assert abs(report.mean_turns - 32.5) < 0.7


def test_generated_cards_compile_and_a_tenth_are_standing_text():
    game = compile_text(card_set(200))
    assert game.diagnostics() == []
    cards = [kind for kind in game.program.kinds.values() if kind.is_card]
    assert (len(cards), sum(any(part.text for part in card.parts) for card in cards)) == (200, 20)
