"""A sheet in a designer's own notes, read with only what `init` drafts."""

import io
from contextlib import redirect_stdout

import pytest

from rulewright.app.cli import run
from rulewright.app.loaded import LoadedGame

from .test_styles import asked

SHEET = """\
card,wood,kind,pow,hp,traits,text
Ox,0,critter,2,4,,
Elk,2,champion,2,4,,
Wren,0,critter,1,1,flying,
Toad,0,critter,1,1,taunt,
Crow,0,critter,1,3,,Any critter dies: +1 pow
Mole,0,critter,1,1,,"When I die, grant an ally +1|+1."
Hare,0,critter,1,1,,play: draw 1 and gain an empty inkwell
Boar,0,critter,1,1,,This has +1 pow for each meadow you control.
Zap,0,trick,,,,1 dmg all enemy critters
Dig,0,trick,,,,return critter from discard pile to hand
Sap,0,trick,,,,Give an enemy critter -1 pow.
Peek,0,trick,,,,draw 1
Grow,0,trick,,,,+2/+2 this turn
Trade,0,trick,,,,Discard a card: draw 2
Cap,0,hat,,,,+1/+2
Fez,0,hat,,,,+2 pow
"""


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    (sheet := tmp_path_factory.mktemp("terse") / "cards.csv").write_text(SHEET)
    with redirect_stdout(io.StringIO()):
        assert run(["init", str(sheet)]) == 0
    return LoadedGame(str(sheet.parent), ())


def test_a_bonus_for_no_one_is_refused(game):
    assert [each.name for each in game.compiled.program.blocks if not each.understood] == ["Grow"]


@pytest.mark.parametrize(
    ("hand", "ours", "theirs", "given", "when", "then"),
    [
        ("Elk", "", "", "Ana has 3 wood.", "Ana plays Elk.", "Ana has 1 wood."),
        ("Zap", "Ox", "Elk", "", "Ana plays Zap.", "Elk's health is 3. Ox's health is 4."),
        ("Dig", "", "", "Ox is in Ana's discard pile.", "Ana plays Dig.", "Ox is in Ana's hand."),
        ("Sap", "", "Ox", "", "Ana plays Sap.", "Ox's pow is 1."),
        ("", "Crow", "Ox", "", "Destroy Ox.", "Crow's pow is 2."),
        ("", "Mole", "Elk", "Ox is in Ana's play area.", "Destroy Mole.", "Ox's pow is 3. Elk's pow is 2."),
        ("Cap", "Ox", "Elk", "", "Ana plays Cap.", "Ox's pow is 3. Ox's health is 6."),
    ],
    ids=range(7),
)
def test_a_card_does_what_it_says(game, hand, ours, theirs, given, when, then):
    assert asked(game, hand, ours, theirs, given, when, then).verdict == "always"


@pytest.mark.parametrize(
    ("card", "word"), [("Wren", "Flying"), ("Hare", "inkwell"), ("Boar", "meadow"), ("Trade", "how long")]
)
def test_what_could_only_be_a_guess_is_a_gap(game, card, word):
    answer = asked(game, card, "Ox", "", "", f"Ana plays {card}.", "Each critter has at least 1 pow.")
    assert answer.verdict == "inconclusive" and word in answer.summary
