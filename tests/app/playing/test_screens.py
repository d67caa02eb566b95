"""`play` shows each person only their own view, and goes on from a saved game."""

import io
import os
import re
import select
import subprocess
import sys
from pathlib import Path

import pytest

import rulewright

SPIES = """
kind player, 2 of them:
    counter coin
    zone hand, of cards, private
    zone row, of cards, active
kind card
card Ace
card Ten
card King
card Queen: While this is in your hand, whenever another player rests, you may gain 1 coin.
card Joker
zone deck, of cards, ordered, hidden
period game:
    Create a player. Create an Ace and a Ten in the deck. Shuffle the deck. Put the deck into that player's hand.
    Create a player. Create a King and a Queen in the deck. Shuffle the deck. Put the deck into that player's hand.
    Create 3 Jokers in the deck. Shuffle the deck.
    Repeat 3 times: Each player in turn takes a turn.
period turn, of a player: Take one action.
action {player} rests: Gain 1d6 coins.
action {player} draws: Put the top card of the deck into your hand.
action {player} hides: Put a card from your hand face down into your row.
action {player} robs {card: card in a hand}:
    requires: The card is not in your hand.
    Put the card into your hand.
action {player} bids: Each player secretly chooses a number from 71 to 72.
"""


@pytest.fixture
def play(cli, monkeypatch, write):
    def run(lines, *arguments, game=None):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        return cli("play", game or write(SPIES), *(arguments or ("--seed", 1)))

    return run


def screens(out):
    """All that each person was shown."""
    parts = re.split(r"The screen goes to (player \d)\.", out)
    return {
        who: "".join(text for each, text in zip(parts[1::2], parts[2::2], strict=True) if each == who)
        for who in parts[1::2]
    }


def test_nobody_is_shown_anothers_cards(play):
    shown = screens(play(["draws", "log", "hides", "king", "log", "state", "hides", "ace", "log", "undo", "log"]).out)
    assert "Ace" in shown["player 1"] and "Joker" in shown["player 1"] and "King (face down)" in shown["player 2"]
    assert not re.search("King|Queen", shown["player 1"]) and not re.search("Ace|Joker", shown["player 2"])
    assert "row: an unseen card (face down)" in shown["player 1"] and "hand: 2 unseen cards" in shown["player 1"]


def test_text_that_works_from_a_hand_is_not_named_to_others(play):
    shown = screens(play(["rests", "no", "draws", "log"]).out)
    assert "Queen triggers" in shown["player 2"] and not re.search("Queen|triggers|whether", shown["player 1"])


def test_unseen_cards_are_one_option(play):
    out = play(["robs"], "--seed", 1, "--against", "random").out.partition("> robs")
    assert out[0].count("player 1 robs an unseen card (in player 2's hand)") == 1 and not re.search(
        "King|Queen", out[0]
    )
    taken = {re.search(r"(\w+) moves from player 2's hand", play(["robs"], "--seed", seed).out)[1] for seed in range(4)}
    assert taken == {"King", "Queen"}


def test_a_secret_number_is_not_told(play):
    shown = screens(play(["bids", "71", "log", "72", "log"]).out)
    assert "number: 71" in shown["player 1"] and "number: 71" not in shown["player 2"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_is_cleared_and_waits_between_people(write):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "rulewright", "play", write(SPIES), "--seed", "1"]

    def until(words, typed=""):
        os.write(ours, typed.encode())
        text, patience = "", iter(range(150))
        while words not in text:
            is_ready = select.select([ours], [], [], 0.2)[0]
            assert is_ready or (process.poll() is None and next(patience, None) is not None), text
            text += os.read(ours, 4096).decode() if is_ready else ""
        return text

    with subprocess.Popen(
        command, stdin=theirs, stdout=theirs, stderr=theirs, env=os.environ | {"COLUMNS": "100"}
    ) as process:
        try:
            assert "Ace" not in until("nobody else is looking")
            assert "Ace" in until("player 1 bids", "\n")
            assert "King" not in until("pass it to player 2", "draws\n")
            assert "\x1b[2J\x1b[3J" in (cleared := until("nobody else is looking", "\n")) and "King" not in cleared
            assert "Joker" not in (second := until("player 2 bids", "\n")) and "King" in second
        finally:
            process.kill()
    os.close(ours), os.close(theirs)


@pytest.mark.parametrize("rival", [(), ("--against", "random")])
def test_a_resumed_game_goes_on_as_if_it_had_not_stopped(play, rival):
    play(["draws", "save half.rules", "1", "1", "save whole.rules"], "--seed", 5, *rival)
    ran = play(["1", "1", "save resumed.rules"], "--resume", "half.rules")
    assert Path("resumed.rules").read_text() == Path("whole.rules").read_text()
    assert "seed 5" in ran.out and "Your last move is undone" in play(["undo"], "--resume", "half.rules").out


def test_a_game_that_the_first_release_saved_is_resumed(play, root):
    folder = root / "tests/compatibility/0.1.0/gloamwood"
    ran = play(["save again.rules"], "--resume", folder / "saved-1.rules", game=folder)
    facts = [
        {line for line in path.read_text().splitlines() if "then:" in line}
        for path in (folder / "saved-1.rules", Path("again.rules"))
    ]
    assert ran.status == 0 and facts[0] == facts[1]


PLAYING = 'ruling "?":\n    playing:\n'
BIDS = "".join(f"        choice: {x}\n" for n in range(7) for x in (f"player {1 + n % 2} bids", 71, 71))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("kind card\n", "has no ruling with 'playing:'"),
        (PLAYING + "        choice: player 1 flies\n", "saved.rules:3:9: 'choice: player 1 flies' does not fit"),
        (PLAYING + BIDS, "over by then"),
    ],
)
def test_a_file_that_does_not_fit_is_refused(play, write, text, message):
    ran = play([], "--resume", write(text, "saved.rules"))
    assert ran.status == 2 and message in ran.err


@pytest.mark.parametrize("code", ["\x1b[2J", "\x07", "\u202e", "\x9b"])
def test_a_save_holds_no_control_code_from_a_name(play, tmp_path, code):
    (tmp_path / "game.yaml").write_text("title: Odd\nrules: [odd.rules]\ncards: [cards.csv]\n")
    (tmp_path / "cards.csv").write_text(f"Name,Type,Text\nBell{code}Tower,card,\nWall,card,\n", encoding="utf-8")
    rules = "kind player:\n    zone hand, of cards\nkind card\nzone pile, of cards\nperiod game:\n"
    rules += "    Create a player. Create each card in the pile.\n"
    rules += "    Each player puts a card from the pile into their hand.\n"
    (tmp_path / "odd.rules").write_text(rules)
    assert "Saved in" in play(["tower", "save saved.rules"], game=tmp_path).out
    saved = Path("saved.rules").read_text(encoding="utf-8")
    assert saved.replace("\n", "").isprintable() and "Tower" in saved
    assert "hand: Bell" in play([], "--resume", "saved.rules", game=tmp_path).out
    (tmp_path / "odd.rules").write_text(rules + saved, encoding="utf-8")
    assert rulewright.load(tmp_path).test().ok
