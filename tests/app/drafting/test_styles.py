"""Sheets in the styles that designers borrow, read with only what `init` drafts."""

import io
from contextlib import redirect_stdout

import pytest

from rulewright.app.cli import run
from rulewright.app.loaded import LoadedGame

SHEET = """\
Name,Type,Gang,Sap Cost,ATK,HP,Text
Frost Imp,Beast,Rats,1R,1,2,R: This gets +1/+0 until end of turn.
Ox,Beast,any,2,2,4,
Sage,Beast,Owls,G,1,1,"2, Exhaust: Draw a card."
Usher,Beast,Owls,0,1,1,"Whenever you summon a beast, you gain 1 life."
Chief,Beast,Rats,0,1,3,other Rats +1/+1
Wolf,Beast,Owls,0,1,1,Cannot be destroyed by battle.
Feed,Spell,any,0,,,Put a +1/+1 counter on target beast.
Flood,Spell,any,0,,,Do 1 damage to all of your opponents beasts.
Tide,Spell,any,0,,,Return all beasts to hand.
Purge,Spell,any,0,,,Destroy all beasts and traps your opponent controls.
Dare,Spell,any,0,,,Flip 3 coins. Do 2 damage to enemy hero for each heads.
Call,Spell,any,0,,,"Add 1 ""Frost"" beast from your deck to your hand."
Lull,Spell,any,0,,,Target beast falls Asleep.
Pit,Trap,any,0,,,"When your opponent plays a beast: You can destroy it."
Axe,Tool,any,0,,,Equipped beast gets +2/+0. Equip 1
"""
PLAYERS = "Ana is a player. Ben is a player."


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    (sheet := tmp_path_factory.mktemp("styles") / "cards.csv").write_text(SHEET)
    with redirect_stdout(io.StringIO()):
        assert run(["init", str(sheet)]) == 0
    return LoadedGame(str(sheet.parent), ())


def asked(game, hand, ours, theirs, given, when, then):
    places = {"Ana's hand": hand, "Ana's play area": ours, "Ben's play area": theirs}
    facts = " ".join(f"{card} is in {place}." for place, card in places.items() if card)
    return game.ask(None, [("given", f"{PLAYERS} {facts} {given}"), ("when", when), ("then", then)])


def test_every_card_is_understood(game):
    assert game.errors() == ()


@pytest.mark.parametrize(
    ("hand", "ours", "theirs", "given", "when", "then"),
    [
        ("Frost Imp", "", "", "Ana has 1 R-sap and 1 G-sap.", "Ana plays Frost Imp.", "Ana has 0 G-sap."),
        ("", "Frost Imp", "", "Ana has 1 R-sap.", "Ana activates Frost Imp.", "Frost Imp has 2 atk. Ana has 0 R-sap."),
        ("", "Sage", "", "Ana has 2 sap.", "Ana activates Sage.", "Sage is exhausted. Ana has 0 sap."),
        ("Chief", "Usher", "", "", "Ana plays Chief.", "Ana's health is 21."),
        ("Feed", "Ox", "", "", "Ana plays Feed.", "Ox's atk is 3. Ox's health is 5."),
        ("Flood", "Chief", "Ox", "", "Ana plays Flood.", "Ox's health is 3. Chief's health is 3."),
        ("Tide", "", "Ox", "", "Ana plays Tide.", "Ox is in Ben's hand."),
        ("Purge", "Sage", "Ox", "", "Ana plays Purge.", "Sage is in play. Ox is in Ben's discard pile."),
        ("Call", "", "", "Ox and Frost Imp are in Ana's deck.", "Ana plays Call.", "Frost Imp is in Ana's hand."),
        ("Axe", "Ox", "", "Ana has 1 sap.", "Ana plays Axe. Ana fits Axe to Ox.", "Ox's atk is 4. Ana has 0 sap."),
    ],
    ids=range(10),
)
def test_a_card_does_what_it_says(game, hand, ours, theirs, given, when, then):
    assert asked(game, hand, ours, theirs, given, when, then).verdict == "always"


def test_heads_are_counted(game):
    assert str(asked(game, "Dare", "", "", "", "Ana plays Dare.", "Ben's health is 16.").probability) == "3/8"


def test_a_bare_bonus_on_a_card_that_stays_is_an_open_point(game):
    answer = asked(game, "Frost Imp", "Chief", "", "Ana has 2 R-sap.", "Ana plays Frost Imp.", "Frost Imp's atk is 2.")
    assert answer.verdict == "depends"


@pytest.mark.parametrize(
    ("hand", "theirs", "when", "word"),
    [
        ("Lull", "Ox", "Ana plays Lull.", "Asleep"),
        ("Pit", "", "Ana plays Pit.", "trap"),
        ("", "Wolf", "Destroy Wolf.", "battle"),
    ],
)
def test_what_only_the_rulebook_tells_is_a_gap(game, hand, theirs, when, word):
    answer = asked(game, hand, "", theirs, "", when, "Ana's health is 20.")
    assert answer.verdict == "inconclusive" and word in answer.summary
