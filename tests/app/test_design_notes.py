"""Notes on a set's design, on a sheet with no rules and in a game that has them."""

import pytest

import rulewright

SHEET = """\
Name,Type,Cost,Attack,Speed,Faction,Text
Imp,Unit,2,2,,Red,Zap 1.
Ogre,Unit,2,3,,Red,Zap 1.
Elf,Unit,3,1,,Green,Zap 1.
Wisp,Unit,1,1,,Red,Zap 1.
Spark,Spell,1,,,Red,Draw a card.
Flare,Spell,1,,,Red,Draw 2 cards.
Pact,Spell,1,,,Red,Draw 3 cards. Lose 2 health.
Jinx,Spell,1,,,Red,Deal 1 damage to yourself.
Hex,Spell,1,,,Red,Deal 2 damage to yourself.
"""


def notes(path):
    return [each for each in rulewright.load(path).check(select=["design"]).findings if each.severity == "note"]


def test_a_bare_sheet_gets_its_notes(write, tmp_path):
    assert sorted(each.message.replace(f"{tmp_path}/", "") for each in notes(write(SHEET, "cards.csv"))) == [
        "Flare does all that Spark does, and does more.",
        "In cards.csv, no card has anything under 'Speed'.",
        "Ogre does all that Imp does, and has more attack.",
    ]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("keyword Swift\ncard Hare: Draw a card.", ["No card has Swift."]),
        ("keyword Swift\ncard Hare: Swift.", ["Swift does nothing, and no rule reads it."]),
        ("keyword Swift\ncard Hare: Swift.\ncard Net: Destroy a card with Swift.", []),
        ("keyword Swift: Draw a card.\ncard Hare: Swift.", []),
    ],
)
def test_keywords_that_come_to_nothing(write, text, said):
    assert [each.message for each in notes(write(f"use: decks\n{text}\n"))] == said
