"""near-duplicate and text-mismatch, on text that need not compile."""

import re

import pytest
from sheets import delimited, folder, load


@pytest.fixture
def found(tmp_path):
    def check(rows, code, rules=""):
        report = load(folder(tmp_path, delimited(rows), "", f"kind card\n{rules}")).check(select=[code])
        return [each for each in report.findings if each.code == code]

    return check


def named(texts):
    return [["Name", "Text"], *([f"C{at}", text] for at, text in enumerate(texts))]


TWO_WAYS = {
    "Life steal": ["Lifesteal.", "Lifesteal, Guard.", "Life steal."],
    "Re-roll": ["Reroll a die.", "Re-roll a die.", "Reroll it."],
    "armour": ["Gain 2 armor.", "Gain 1 armour."],
    "Defence": ["+1 Defense", "+2 Defence"],
    "Posion": ["Poison 2.", "Posion 1."],
    "oponent": ["Each opponent discards.", "Target oponent loses 1."],
    "Sheilds": ["Gain 1 Shield.", "Gain 2 Sheilds."],
    "Deathratle": ["Deathrattle: Win.", "Deathratle: Lose."],
    "heath": ["Gain 1 health.", "Gain 2 health.", "Lose 3 health.", "Gain 4 heath."],
    "{fire}": ["Gain 1 [fire].", "Lose 1 [fire].", "Pay 1 {fire}."],
}


def test_each_term_that_is_spelt_two_ways_is_reported_once_at_its_odd_spelling(found):
    findings = found(named(text for texts in TWO_WAYS.values() for text in texts), "near-duplicate")
    places = [each.locations[0] for each in findings]
    assert [place.text[place.column - 1 : place.end_column - 1] for place in places] == list(TWO_WAYS)


def test_ordinary_words_and_inflections_raise_nothing(found):
    words = """gain grain card cart cards draw drawn draws attack attach attacks attacked attacker health wealth heal
    healer turn burn charge change strike stroke silver sliver poison prison player prayer plant planet lose loose
    form from trial trail untap untaps untapped scry scries cry buff debuff orc orcs orb mana many wolf wolves Poison
    POISON ally allies ally's allies' exhaust unexhaust filled filed four for rise prize price regen regens"""
    texts = [*words.split(), *words.split()[::2], "Put it in to play into play.", "It may be a way, maybe away."]
    assert found(named(texts), "near-duplicate") == []


def test_names_of_cards_and_kinds(found):
    rows = [["Name", "Type", "Text"], ["Fire Bolt", "Creature", ""], ["Firebolt", "Creature", "Summon Gorthax."]]
    rows += [["Gorthaxx", "Creture", ""], ["Zarn", "Creature", ""], ["Zorn", "Creature", ""]]
    told = [re.findall(r"'(.*?)'", each.message) for each in found(rows, "near-duplicate")]
    assert told == [["Firebolt", "Fire Bolt"], ["Gorthax", "Gorthaxx"], ["Creture", "Creature"]]


@pytest.mark.parametrize(
    "rules", ["words:\n    armour means armor", "waive: near-duplicate in C1\n    reason: On purpose."]
)
def test_a_synonym_or_a_waiver_settles_it(found, rules):
    assert found(named(TWO_WAYS["armour"]), "near-duplicate", rules) == []


MISMATCHES = {
    "a named column": ("Damage", [(3, "Deal 3 damage."), (4, "Deal 5 fire damage."), ("", "Take 1 damage.")], ["C1"]),
    "a lone card": ("Damage", [(3, "Deal two damage to a zorp."), ("-", "Draw a card.")], ["C0"]),
    "an abbreviation": ("DMG", [(2, "Deal 2 damage."), (1, "Deal 3 damage."), (0, "Deal 1 damage.")], ["C1", "C2"]),
    "a verb": ("Draw", [(1, "Draw a card."), (2, "Draw 2 cards."), (2, "Draw a card.")], ["C2"]),
    "what is gained": ("Gold", [(1, "+1 Gold"), (2, "Gain 2 gold."), (3, "Gain 2 [gold].")], ["C2"]),
    "a card's own cost": ("Cost", [(3, "This card costs 2."), (1, "Cost: 1."), (2, "Win."), (4, "Win.")], ["C0"]),
    "a vague heading": ("Value", [(n, f"Deal {min(n, 4)} damage.") for n in range(1, 6)], ["C4"]),
    "sums and upgrades": (
        "Damage",
        [(3, "Deal 1 damage 3 times."), (3, "Deal 1 damage. Deal 2 damage."), (2, "Deal 2 damage, or 4 damage.")],
        [],
    ),
    "other cards' costs": (
        "Cost",
        [(3, "Gain a card costing up to 4."), (2, "Spells cost 1 less."), (5, "It costs 0.")],
        [],
    ),
    "a number of its own": ("Health", [(5, "Restore 2 health."), (3, "Guard."), (2, "Give a zorp +2 Health.")], []),
    "a small table": ("Health", [(5, "Restore 2 health."), ("", "Draw a card.")], []),
    "bounds": ("Attack", [(4, "Destroy a zorp with 2 attack or less."), (1, "Destroy one with 3 or more attack.")], []),
}


@pytest.mark.parametrize(("heading", "rows", "names"), MISMATCHES.values(), ids=MISMATCHES)
def test_text_that_disagrees_with_its_column(found, heading, rows, names):
    findings = found([["Name", heading, "Text"], *([f"C{at}", *row] for at, row in enumerate(rows))], "text-mismatch")
    assert [each.rules[0] for each in findings] == names
    assert all([place.heading for place in each.locations] == ["Text", heading] for each in findings)
