"""`explain` shows each ability at work, and drafts the rulings that a card calls for."""

import pytest

import rulewright

GAME = """\
kind player:
    counter coin
    counter wound, at most 9
    status cursed
    zone deck, of cards, ordered
    zone hand, of cards
    zone table, of cards, active
kind card
period round
event {player} takes {N: number} damage: The player gains N wounds.
label Ability, an option:
    cost: ...
    ...
action {player} uses {card: card in the player's table}:
    cost: Buy 1 of the card's Abilities.
    Resolve the card's Abilities.
card Study: Put the top 2 cards of your deck into your hand.
card Shield: While you are cursed, if you would take damage, reduce that damage by 1.
card Crack: If you would take damage, double that damage.
card Horn: When this enters play, gain 3 coins.
card Pawnshop: Lose 2 coins: Become cursed.
card Dud: If you have 10 or more wounds, gain 1 coin.
card Smudge: gap: "the card is cut off"
"""


@pytest.fixture
def game(write):
    return write(GAME)


@pytest.mark.parametrize(
    ("card", "shown"),
    [
        ("Study", {"after": ["Card 1 is in Ada's hand.", "Card 2 is in Ada's hand."]}),
        ("Shield", {"when": ["Ada takes 1 damage."], "after": ["Ada has no wounds."], "without": ["Ada has 1 wound."]}),
        ("Horn", {"when": ["Put Horn into Ada's table."], "after": ["Ada has 3 coins."]}),
        ("Pawnshop", {"when": ["Ada uses Pawnshop."], "after": ["Ada has no coins.", "Ada is cursed."]}),
        ("Dud", {"when": []}),
    ],
)
def test_an_ability_is_shown_at_work(cli, game, card, shown):
    (example,) = cli("explain", game, card, "--format", "json").json["at_work"]
    assert {key: sorted(example[key]) for key in shown} == shown


def test_a_dud_is_pointed_out_and_a_gap_is_not(cli, game):
    assert "No situation was found in which this changes anything." in cli("explain", game, "Dud").out
    assert "At work" not in cli("explain", game, "Smudge").out


def test_the_questions_are_rulings_that_pass_once_saved(cli, game, write, tmp_path):
    found = cli("explain", game, "Shield", "--save-rulings", tmp_path / "asked.rules", "--format", "json").json
    assert (found["questions"][0]["card"], found["questions"][0]["sort"]) == ("Crack", "order")
    report = rulewright.load(write(GAME + (tmp_path / "asked.rules").read_text(encoding="utf-8"))).test()
    assert [each.status for each in report.rulings] == ["passed"] * len(found["questions"])


def test_a_card_that_nothing_bears_on_has_no_questions_and_a_kind_is_refused(cli, game):
    assert "no other card was found" in cli("explain", game, "Smudge", "--questions").out
    ran = cli("explain", game, "player", "--questions")
    assert ran.status == 2 and "is not a card or a rule" in ran.err


def test_with_no_name_every_card_is_read_back(cli, tmp_path):
    game = tmp_path / "game.rules"
    game.write_text("use: decks\ncard Blank\ncard Peek: Draw a card.\ncard Odd: Frobnicate a card.\n", "utf-8")
    run = cli("explain", game, "--format", "json")
    statuses = {card["name"]: card["abilities"][0]["status"] for card in run.json["cards"]}
    assert (run.status, [*statuses], statuses["Odd"]) == (1, ["Peek", "Odd"], "not understood")
    assert "You draw 1 card." in cli("explain", game).out
    assert cli("explain", game, "--questions").status == 2
