"""Text that cannot be read is marked where reading failed, on its own card, with no advice that leads nowhere."""

import re

import pytest
from bench.generated import WORLD

import rulewright

WORDS = """
label Dawn: At the start of your turn, ...
label Rush: If you have a gem, ...
words:
    purse means coins
"""


@pytest.fixture
def errors(write):
    def of(text):
        write(WORLD + WORDS, "world.rules")
        quoted = text.replace('"', '""')
        write(f'name,type,text\nAsh,relic,Gain 1 coin.\nBirch,relic,"{quoted}"\n', "cards.csv")
        game = write("rules: [world.rules]\ncards: [{file: cards.csv, kind: type, text: [text]}]", "game.yaml").parent
        return [each for each in rulewright.load(game).check(select=["errors"]).findings if each.severity == "error"]

    return of


def marked(finding):
    place = finding.locations[0]
    assert place.cell == "C3"
    return place.text[place.column - 1 : place.end_column - 1]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("If you have a gem, draw a card under the monster.", "under the monster"),
        ("If you have a gem, gain 2 coins under each monster, then draw a card.", "under each monster"),
        ("Gain 2 coins (3 if if you have a gem), then draw a card.", "(3 if if you have a gem)"),
        ("Deal 2 damage to each back monster.", "back"),
        ("Draw a card. Deal 2 damage to.", "to"),
        ("Rush: Gain 2 coins under each monster.", "under each monster"),
        ("Dawn: Gain 2 coins under each monster.", "under each monster"),
        ("Gain 2 coins under your purse.", "under your purse"),
        ("Whenever a monster coin, gain 2 gems.", "coin"),
    ],
)
def test_the_words_where_reading_failed_are_marked(text, words, errors):
    (fault,) = errors(text)
    assert (fault.code, marked(fault)) == ("no-phrase", words)
    assert f"'{words}'" in fault.message


@pytest.mark.parametrize("text", ["Rush: It gains 1 gem.", "Dawn: You have +1 power.", "Dawn: 3."])
def test_a_fault_that_shows_in_a_labels_words_is_placed_on_the_card(text, errors):
    assert {marked(fault) in text for fault in errors(text)} == {True}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Gain 2 cions.", ["coins"]),
        ("Rush: Deal 1 damgae to a mosnter.", ["damage", "monster"]),
        ("Draw a card. Lose 1 sheild.", ["shield"]),
    ],
)
def test_a_slip_gets_the_spelling_that_compiles(text, words, errors):
    faults = errors(text)
    assert [fault.hint for fault in faults] == [f"Did you mean '{word}'?" for word in words]
    for fault, word in zip(faults, words, strict=True):
        text = text.replace(marked(fault), word)
    assert errors(text) == []


@pytest.mark.parametrize(
    "text", ["Gain 2 gold.", "Flying", "Gain 2 corns.", "Draw 2 carts.", "Gain a germ.", "Draw draw 2 cions."]
)
def test_a_real_word_or_a_spelling_that_mends_nothing_is_a_word_to_declare(text, errors):
    (fault,) = errors(text)
    assert fault.code == "unknown-word" and fault.hint.startswith("Declare it")


def test_a_comma_is_offered_only_where_it_mends_the_sentence(errors):
    (fault,) = errors("As soon as you have 2 or more gems draw a card.")
    assert fault.message == "A comma is missing before 'draw'."
    assert errors("As soon as you have 2 or more gems, draw a card.") == []
    (fault,) = errors("Gain 2, coins.")
    assert (marked(fault), fault.hint) == (",", "Remove it.")
    (fault,) = errors("If you have 2 or more gems draw a monster monster.")
    assert "comma" not in fault.message


def test_the_phrases_shown_are_those_of_the_verb_being_read(errors):
    (fault,) = errors("Draw a card, then deal 2 damage under each monster this turn.")
    assert re.findall(r"'(\w+) N", fault.hint) == ["deal"]


def test_an_apostrophe_is_offered_only_where_it_mends_the_sentence(errors):
    (fault,) = errors("Choose a monster. Gain coins equal to that monsters power.")
    assert (marked(fault), fault.hint) == ("monsters", 'Write "monster\'s".')
    assert errors("Choose a monster. Gain coins equal to that monster's power.") == []


def test_what_stands_before_a_colon_is_taken_for_a_label_or_a_cost(errors):
    (fault,) = errors("+2: Draw a card.")
    assert marked(fault) == "+2" and "label or cost" in fault.message


def test_a_letter_that_nothing_explains_is_not_a_word_to_declare(errors):
    (fault,) = errors("Gain X coins.")
    assert (marked(fault), fault.hint) == ("X", "Say what it is, after ', where X is'.")
    assert errors("Gain X coins, where X is your gems.") == []


@pytest.mark.parametrize(
    "text",
    [
        "If you have a gem, gain 1 coin and draw a card if you have a coin.",
        "You may gain 1 coin and draw a card unless you have a gem.",
    ],
)
def test_each_meaning_offered_for_an_ambiguous_sentence_compiles(text, errors):
    (fault,) = errors(text)
    offered = re.split(r" \(\d\) ", fault.message)[1:]
    assert fault.code == "ambiguous-text" and "each compiles" in fault.hint and len({*offered}) > 1
    for each in offered:
        assert errors(text.replace(marked(fault) + ".", each)) == []
