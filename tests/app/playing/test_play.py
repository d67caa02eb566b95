import io
from pathlib import Path

import pytest

import rulewright

OPEN = """
kind player, 2 of them:
    counter coin
    zone hand, of cards
kind card
card Ace
card "Stop, Thief!"
zone deck, of cards, ordered
period game:
    Create 2 players. Create 3 Aces and 3 "Stop, Thief!" in the deck. Shuffle the deck.
    Each player in turn takes a turn.
    gap: "the last page"
period turn, of a player:
    Put the top 2 cards of the deck into your hand.
    Gain unknown(4..6) coins.
    Choose up to 2 players. Those players gain 1 coin.
rule Double:
    At the end of each player's turn, double that player's coins.
rule Add:
    At the end of each player's turn, that player gains 1 coin.
"""


@pytest.fixture
def play(cli, monkeypatch):
    def run(game, lines, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        return cli("play", game, "--seed", 1, *arguments)

    return run


@pytest.fixture
def appended(write):
    """The result of a saved ruling, once it is at the end of the game."""

    def run(game, edit=lambda text: text):
        text = Path(game).read_text() + edit(Path("saved.rules").read_text())
        report = rulewright.load(write(text, "both.rules")).test()
        assert report.findings == ()
        return report.rulings[-1]

    return run


def test_it_shows_the_state_and_the_legal_moves_and_ends_with_its_input(play, delve):
    ran = play(delve, ["rests"])
    assert (ran.status, ran.err) == (0, "")
    assert "  1. delver 1 uses Pick\n  2. delver 1 rests\n> rests\n" in ran.out
    assert "Delver 1 gains 1 focus" in ran.out and "delver 1: 1 focus\n" in ran.out


def test_a_wrong_answer_changes_nothing(play, delve):
    ran = play(delve, ["9", "-1", "delver", "\x1b[2J", "", "undo"])
    assert ran.out.count("is not one of the options") == 3 and "fits 2 options" in ran.out
    assert "no move to undo" in ran.out and "\x1b" not in ran.out


def test_undo_takes_back_a_move_and_its_luck(play, delve):
    play(delve, ["1", "1", "1", "save saved.rules"])
    play(delve, ["1", "2", "undo", "1", "1", "undo", "1", "save undone.rules"])
    assert Path("saved.rules").read_text() == Path("undone.rules").read_text()


@pytest.mark.parametrize("moves", [[], ["2", "2", "1"], ["2", "2", "1", "1", "1", "none"], ["1"] * 18])
def test_a_saved_game_passes_when_it_is_appended(play, appended, delve, moves):
    assert "Saved in" in play(delve, [*moves, "save saved.rules"]).out
    assert appended(delve).status == "passed"


def test_a_saved_game_fails_once_the_rules_give_another_state(play, appended, delve, write):
    play(delve, ["1", "save saved.rules"])
    changed = write(Path(delve).read_text().replace("Icons: Gain 1 gem", "Icons: Gain 2 gems"))
    assert "'Delver 1 has 1 gem' is not so" in appended(changed).reason


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("delver 1 rests", "delver 1 flies", "does not answer the next decision"),
        ("choice:", "chance:", "does not answer the next decision"),
        ("Delver 2 has no gems", "Delver 3 has no gems", "nothing in the game is called delver 3"),
    ],
)
def test_a_record_that_does_not_fit_the_game_fails(play, appended, delve, old, new, reason):
    play(delve, ["2", "save saved.rules"])
    result = appended(delve, lambda text: text.replace(old, new))
    assert result.status == "failed" and reason in result.reason.lower()


@pytest.mark.parametrize("moves", [["5"], ["5", "1, 2", "double"], ["5", "none", "1", "player 2", "2"]])
def test_shuffles_unknowns_orders_and_gaps_are_saved(play, appended, write, moves):
    game = write(OPEN)
    ran = play(game, [*moves, "save saved.rules"])
    assert "do not settle" in ran.out and "is not one of" not in ran.out
    assert ("cannot go on" in ran.out) == (ran.status == 1) == (len(moves) == 5)
    assert "unknown: 5" in Path("saved.rules").read_text()
    assert appended(game).status == "passed"


def test_weighing_the_options_does_not_turn_up_a_shuffled_card(play, write):
    game = write(
        "kind player:\n    zone hand, of cards\nkind card\nzone deck, of cards, ordered\n"
        "card Ace\ncard Dig:\n    Put the top card of the deck into your hand.\n"
        "action {player} plays {card: card in the player's hand}:\n    Resolve the card.\n"
        "period turn, of a player:\n    You may play a card.\n"
        "period game:\n    Create a player. Create an Ace and a Dig in that player's hand.\n"
        "    Create 2 Aces and 2 Digs in the deck. Shuffle the deck. Each player takes a turn.\n"
    )
    assert "on top" not in play(game, ["yes"]).out
    assert "on top" in play(game, ["yes", "dig"]).out


def test_saving_overwrites_nothing(play, delve, write):
    write("mine", "saved.rules")
    ran = play(delve, ["save saved.rules", "save no/such/folder.rules", "save", "quit", "1"])
    assert "already exists" in ran.out and "no folder" in ran.out and "> 1" not in ran.out
    assert Path("saved.rules").read_text() == "mine"


def test_a_bot_plays_the_other_seats_and_copies_are_one_move(play, appended, root):
    game = root / "tests/bench/deckbuilder/deckbuilder.rules"
    ran = play(game, ["yes", "silver", "save saved.rules"], "--against", "big money")
    assert ran.out.count(". player 1 buys Silver") == 1
    assert "Player 2 buys Silver" in ran.out and "Player 2 to choose" not in ran.out
    assert appended(game).status == "passed"


def test_the_end_is_told_and_can_be_undone(play, race):
    ran = play(race, ["sprints"] * 5 + ["sprints", "undo", "gambles"])
    assert "The game is over: player 1 wins." in ran.out and "no more moves" in ran.out
    assert "Player 1 gambles." in ran.out
