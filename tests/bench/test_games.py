"""The benchmark's games are what they are said to be. Nothing here is timed."""

from math import sqrt
from pathlib import Path

from bench.generated import big_deck, card_set, wide_slot, with_idle_cards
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
    report = rulewright.load(HERE / "deckbuilder").simulate(GAMES, budget=0)
    assert sum(report.results[outcome] for outcome in SHARES) == GAMES
    for outcome, share in SHARES.items():
        assert abs(report.results[outcome] / GAMES - share) < 3.5 * sqrt(share * (1 - share) / GAMES), outcome
    assert abs(report.mean_turns - 32.5) < 0.7


def test_idle_cards_change_no_game(write):
    plain = (HERE / "deckbuilder" / "deckbuilder.rules").read_text(encoding="utf-8")
    games = [rulewright.load(write(text)) for text in (plain, with_idle_cards(plain))]
    assert [game.check(select="errors").cards.understood for game in games] == [6, 56]
    assert len({game.simulate(2, budget=0).mean_turns for game in games}) == 1


def test_the_games_that_grow_pass_their_rulings(write):
    for text in (wide_slot(20), big_deck(20)):
        assert [each.status for each in rulewright.load(write(text)).test().rulings] == ["passed"]


def test_generated_cards_compile_and_a_tenth_are_standing_text():
    game = compile_text(card_set(200))
    assert game.diagnostics() == []
    cards = [kind for kind in game.program.kinds.values() if kind.is_card]
    assert (len(cards), sum(any(part.text for part in card.parts) for card in cards)) == (200, 20)
