import pytest


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    """Unfinished games are saved under the working folder."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def delve(root):
    return str(root / "examples" / "delve.rules")


@pytest.fixture
def race(tmp_path):
    """A game with an option. The first to 3 points wins; a sprint is always a point, and a gamble is 2 or nothing."""
    folder = tmp_path / "race"
    folder.mkdir()
    (folder / "game.yaml").write_text(
        "title: Race\nrules: [race.rules]\n"
        "options:\n  head-start: {rules: [head-start.rules]}\n  idle: {rules: [idle.rules]}\n"
    )
    (folder / "race.rules").write_text(
        "kind player, 2 of them:\n    counter point\n"
        "period game:\n    Create 2 players.\n    Repeat until the game ends: Each player in turn takes a turn.\n"
        "period turn, of a player:\n    Take one action.\n"
        "action {player} sprints:\n    Gain 1 point.\n"
        "action {player} gambles:\n    If 1d2 is 2, gain 2 points.\n"
        "rule Finish:\n    As soon as a player has 3 or more points, that player wins.\n"
    )
    (folder / "head-start.rules").write_text(
        "rule Head start:\n    At the start of each player's turn, that player gains 3 points.\n"
    )
    (folder / "idle.rules").write_text("rule Idle:\n    As soon as a player has 50 or more points, that player wins.\n")
    return str(folder)


DUEL = """
kind player, 2 to 4 of them:
    counter heart = 4
    zone deck, of cards, ordered
    zone hand, of cards
    zone bin, of cards
kind card:
    number cost = 0
period game:
    Create 2 players.
    For each player in turn:
        Create each card in that player's deck. Shuffle that player's deck.
    Repeat until the game ends: Each player in turn takes a turn.
period turn, of a player:
    If your deck is empty, shuffle your bin into your deck.
    Put the top card of your deck into your hand.
    Take any number of actions.
action {player} plays {card: card in the player's hand}:
    requires: The card's cost is at most 1.
    Put the card into your bin. Resolve the card.
card Jab:
    copies: 2
    Target player loses 1 heart.
card Poke:
    copies: 2
    Target player loses 1 heart.
card Nap:
    copies: 2
    Nothing happens.
rule Down:
    As soon as a player has no hearts, each player with the most hearts wins.
"""


@pytest.fixture
def duel(write):
    """Each turn a player draws a card, and may play it at anyone."""
    return str(write(DUEL, "duel.rules"))
