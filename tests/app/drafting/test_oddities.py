"""Sheets with marks and habits of their own, and cards that compile to something that nobody would print."""

import pytest

from .test_everyday import answer
from .test_keywords import game_of

MARKS = """\
Name,Type,Price,Stats,Tags,Text
Ox,Unit,$0,2/4,,
Cub,Unit,$0,1/1,,
Hare,Unit,$0,1/1,Haste,
Tick,Unit,$0,1/1,Lifesteal,
Wall,Unit,$0,0/4,,<Taunt> [On Destroy] Gain $2.
Bard,Unit,$0,1/1,,Always: Windfury
Pod,Unit,$0,1/1,,on death deal 1 wound to your opponent
Coach,Unit,$0,1/1,,Battlecry: Give a friendly unit +1 atk.
Seer,Unit,$0,1/1,,Once per turn: You can discard 1 card; deal 2 wounds to your opponent.
Champ,Unit,$0,3/3,,"When this card destroys a unit by battle, it gains 1 atk."
Owl,Unit,$0,1/1,,Perch (only units with Perch can attack it)
Tank,Unit,$0,1/4,,Takes 1 less wound from everything.
Hat,Item,$0,,,Equip: +2 health
Roller,Spell,$1,,,Destroy a unit.
Call,Spell,$0,,,Summon 2 Mud Imps (1/3).
Dart,Spell,$0,,,Deal 2 wounds.
Jab,Spell,$0,,,Deal 2 wounds to a rival unit.
Salve,Spell,$0,,,Heal 2.
"""
ODD = """\
Name,Type,Attack,Health,Tribe,Text
Ox,Unit,2,4,Beast,
Yak,Unit,2,4,Beast,Other Beasts you control get +1 attack.
Elk,Unit,2,4,Beast,
Gull,Unit,1,1,Flying,
Crow,Unit,1,1,,"When another unit dies, that unit gets +1 attack."
Wasp,Unit,1,1,,"When this damages a unit, heal it 2."
Ram,Unit,1,1,,Attack: +1 attack
Hog,Unit,1,1,,"When this is attacked, deal 1 damage."
Newt,Unit,1,1,,Draw a card at end of turn.
Pact,Spell,,,,You take 2 damage.
Boots,Spell,,,,A unit gets +1 speed.
Null,Spell,,,,Destroy a spell.
Dig,Spell,,,,Reanimate (3).
Pry,Spell,,,,Put a card from your opponent's hand into your hand.
Doom,Spell,,,,Destroy the unit.
"""


@pytest.fixture(scope="module")
def marks(tmp_path_factory):
    return game_of(tmp_path_factory.mktemp("marks"), MARKS)


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    return game_of(tmp_path_factory.mktemp("odd"), ODD)


@pytest.mark.parametrize(
    ("cards", "when", "then"),
    [
        ("hand Hare", "Ana plays Hare. Ana attacks Ben with Hare.", "Ben's health is 19."),
        ("ours Wall", "Destroy Wall.", "Ana has 2 money."),
        ("ours Ox, theirs Wall", "Ana gains 1 money.", "refused: Ana attacks Ben with Ox."),
        ("ours Bard", "Ana attacks Ben with Bard. Ana attacks Ben with Bard.", "Ben's health is 18."),
        ("ours Pod", "Destroy Pod.", "Ben's health is 19."),
        ("hand Roller, theirs Ox", "Ben gains 1 money.", "refused: Ana plays Roller."),
        ("ours Seer", "Ana gains 1 money.", "refused: Ana activates Seer."),
        ("ours Champ, theirs Cub", "Ana attacks Cub with Champ.", "Champ's attack is 4."),
        ("ours Ox, theirs Owl", "Ana gains 1 money.", "refused: Ana attacks Owl with Ox."),
        ("hand Jab, theirs Tank, ours Ox", "Ana plays Jab.", "Tank's health is 3."),
        ("hand Hat, ours Ox", "Ana plays Hat.", "Ox's health is 6."),
        ("hand Call", "Ana plays Call.", "Ana has 2 Mud Imps in her play area. Every Mud Imp's health is 3."),
    ],
    ids=range(12),
)
def test_a_card_does_what_it_says(marks, cards, when, then):
    assert answer(marks, cards, when, then).verdict == "always"


@pytest.mark.parametrize(
    ("cards", "when", "then", "word"),
    [
        ("hand Coach", "Ana plays Coach.", "Coach's attack is 1.", "Text on play"),
        ("hand Dart, theirs Ox", "Ana plays Dart.", "Ben's health is 18.", "Damage with no target"),
        ("hand Salve, ours Ox", "Ana takes 2 damage. Ana plays Salve.", "Ana's health is 20.", "Healing with no"),
    ],
    ids=range(3),
)
def test_a_target_that_is_left_open_is_tried_both_ways(marks, cards, when, then, word):
    found = answer(marks, cards, when, then)
    assert found.verdict == "depends" and word in found.summary


@pytest.mark.parametrize(
    ("card", "why"),
    [
        ("Gull", "what flying does"),
        ("Crow", "has died"),
        ("Wasp", "which card 'it' is"),
        ("Ram", "how long"),
        ("Hog", "what it deals damage to"),
        ("Newt", "each turn or only yours"),
        ("Pact", "its own player harm"),
        ("Boots", "what speed does"),
        ("Null", "none stays in play"),
        ("Dig", "the number of"),
        ("Pry", "chosen or random"),
        ("Doom", "the unit"),
    ],
)
def test_an_odd_card_is_a_gap(odd, card, why):
    found = answer(odd, f"hand {card}", f"Ana plays {card}.", "Ben's health is 20.")
    assert found.verdict == "inconclusive" and why in found.summary


def test_a_plain_card_beside_them_is_not(odd):
    assert answer(odd, "hand Yak, ours Ox", "Ana plays Yak.", "Ox's attack is 3.").verdict == "always"


def test_a_fighter_may_die_by_a_word_of_the_sheet_and_go_by_part_of_its_name(tmp_path):
    rows = 'Miller Meg,Big Unit,1,1,"When Meg is flattened, summon a Ghost (1/2)."\nRoller,Spell,,,Flatten a unit.\n'
    game = game_of(tmp_path, f"Name,Type,Attack,Health,Text\n{rows}")
    when = "Create a Miller Meg in Ben's play area. Ana plays Roller."
    assert answer(game, "hand Roller", when, "Ben controls a Ghost.").verdict == "always"
