"""Design notes on a sheet that has no rules yet, and reactions that may be meant to wait in play."""

import pytest

import rulewright

SHEET = """\
Name,Type,Cost,Attack,Notes,Text
Jab,Spell,2,,,Draw a card.
Hook,Spell,1,,,Draw a card.
Wolf,Unit,2,2,,
Bear,Unit,2,3,,
Giant,Unit,5,7,,
"""


def test_a_bare_sheet_gets_its_notes(write):
    findings = rulewright.load(write(SHEET, "cards.csv")).check(select="design").findings
    assert [each.message for each in findings if each.code == "outclassed"] == [
        "Hook does all that Jab does, and costs less.",
        "Bear does all that Wolf does, and has more attack.",
    ]
    assert ["'Notes'" in each.message for each in findings if each.code == "blank-column"] == [True]


@pytest.mark.parametrize(
    ("kind", "label", "codes"),
    [("trick", "Interrupt", ["dead-text"]), ("ward", "Interrupt", []), ("trick", "Forced Interrupt", [])],
)
def test_only_a_reaction_on_a_card_that_is_spent_is_called_dead(write, kind, label, codes):
    text = f"use: decks, health\nkind {kind} is a card\nlabel {label}: ...\n"
    text += f"{kind} Duck: {label}: When you would take damage, prevent that damage.\n"
    assert [each.code for each in rulewright.load(write(text)).check(select="dead-text").findings] == codes
