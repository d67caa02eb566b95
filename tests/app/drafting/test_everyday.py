"""Sheets in everyday English and in bare notes, and the rules of a fight that no card tells of."""

import pytest

from rulewright.app.drafting.search import _sampled
from rulewright.dsl.sources import read_game

from .test_keywords import asked, game_of

CHAT = """\
Name,Type,Acorns,Bite,Hearts,Text
Ox,Pet,0,2,4,
Cub,Pet,0,1,1,
Yak,Giant,0,3,6,
Hen,Pet,0,1,1,When she shows up your Keeper gets 2 hearts back.
Puffy Toad,Pet,0,1,1,"When it gets squished, you get a 2/2 Frog."
Old Rex,Pet,0,1,3,Your other guys get +1 bite while Rex is around.
Hog,Pet,0,0,5,Anything that attacks this takes 2 damage.
Flea,Pet,0,1,5,Can attack twice each turn!
Hare,Pet,0,1,1,Zippy! (can attack straight away)
Crow,Pet,0,1,5,Every time he hits the other Keeper you get to pick up a card.
Bull,Pet,0,1,3,"Taunt, your other pets get +1 bite"
Gift,Trick,0,,,Gives you 2 acorns.
Stomp,Trick,0,,,Squish any pet you like.
Hail,Trick,0,,,"1 damage to all their pets and their Keeper too"
Nap,Trick,0,,,Choose an enemy pet. It misses its next attack.
Dare,Trick,0,,,"Flip a coin. Heads do 3 damage to the other Keeper, tails you take 1"
Dig,Trick,0,,,Put one of your dead pets back in your hand.
Bury,Trick,0,,,Put a Cub on top of your deck.
Lure,Trick,0,,,Play a Cub.
Ride,Trick,0,,,Saddle a Yak.
Cap,Tool,0,,,Put this on a pet. It has +1 bite.
Bone,Tool,0,,,Give one of your pets +2 bite
Pit,Prank,0,,,"When an enemy pet attacks, deal 1 damage to it."
"""
NOTES = """\
Name,K,Z,ATK,HP,FX
Spy,U,0,1,1,Leave → 2 dmg enemy base
Ox,U,0,2,4,
Cub,U,0,1,1,
Pod,U,0,0,2,SOT: +1 Z
Hive,U,0,0,2,Deploy: 2x 1/1 Wasp
Boss,U,0,1,2,Other allies +1 ATK
Zap,S,0,,,2 dmg unit
Rod,S,1,,,3 dmg enemy base
Cull,S,0,,,Destroy unit cost <=4
Weld,S,0,,,Base +2 HP
Plate,G,0,,,+0/+3
Spike,G,0,,,+1/+0
"""
BLOCKS = """\
Name,Type,Cost,P/T,Text
Ox,Creature,0,2/4,
Gull,Creature,0,2/2,Soar (Can only be blocked by creatures with Soar.)
Heap,Creature,0,*/*,This creature's power and toughness are each equal to the number of cards in your hand.
Axe,Equipment,0,,Equipped creature gets +2/+0. Equip 0
Echo,Sorcery,0,,Summon a friendly creature that died this game.
Usher,Creature,0,1/1,"Whenever you summon a creature, you gain 1 life."
Chief,Creature,0,1/1,Other creatures get +1/+0.
Adder,Creature,0,1/1,Destroys any creature that it damages.
Mage,Creature,0,1/1,Activate (1): You gain 1 life.
Imp,Creature,0,1/1,"At end of turn, draw a card."
Hawk,Creature,0,1/1,This can attack your opponent.
Cull,Sorcery,0,,Destroy an enemy with 3 or less health.
Jab,Sorcery,0,,Deal 1 damage to target creature.
"""
COLUMNS = """\
Name,Type,Dmg,Health,Target,Duration,Text
Ox,Unit,1,2,,,
Cull,Spell,,,,,Destroy a unit with 1 or more dmg.
Zap,Spell,,,All enemy units,,Deal 2 damage.
Doom,Spell,,,,,Destroy all units except one of yours.
Boost,Spell,,,,2,Give a unit +2 attack.
"""


@pytest.fixture(scope="module")
def columns(tmp_path_factory):
    return game_of(tmp_path_factory.mktemp("columns"), COLUMNS)


@pytest.fixture(scope="module")
def chat(tmp_path_factory):
    return game_of(tmp_path_factory.mktemp("chat"), CHAT)


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    return game_of(tmp_path_factory.mktemp("notes"), NOTES)


@pytest.fixture(scope="module")
def blocks(tmp_path_factory):
    return game_of(tmp_path_factory.mktemp("blocks"), BLOCKS)


def answer(game, cards, when, then):
    claim = then if then.startswith("refused") else f"then: {then}"
    return asked(game, cards, f"when: {when}", claim)


@pytest.mark.parametrize(
    ("sheet", "cards", "when", "then"),
    [
        ("chat", "hand Hen", "Ana takes 5 damage. Ana plays Hen.", "Ana's health is 17."),
        ("chat", "hand Stomp, theirs Yak", "Ana plays Stomp.", "Yak is in Ben's discard pile."),
        ("chat", "hand Stomp", "Create a Puffy Toad in Ben's play area. Ana plays Stomp.", "Ben controls a Frog."),
        ("chat", "ours Ox", "Create an Old Rex in Ana's play area.", "Ox's attack is 3."),
        ("chat", "ours Ox, theirs Hog", "Ana attacks Hog with Ox.", "Ox's health is 2."),
        ("chat", "ours Ox", "Ana attacks Ben with Ox.", "refused: Ana attacks Ben with Ox."),
        ("chat", "ours Flea", "Ana attacks Ben with Flea. Ana attacks Ben with Flea.", "Ben's health is 18."),
        ("chat", "ours Flea", "Flea attacks Ben. Flea attacks Ben.", "refused: Ana attacks Ben with Flea."),
        ("chat", "hand Hare", "Ana plays Hare. Ana attacks Ben with Hare.", "Ben's health is 19."),
        ("chat", "ours Crow, hand Ox", "Put Ox into Ana's deck. Ana attacks Ben with Crow.", "Ox is in Ana's hand."),
        ("chat", "hand Hail, ours Cub, theirs Ox", "Ana plays Hail.", "Ox's health is 3. Ben's health is 19."),
        ("chat", "hand Nap, theirs Ox", "Ana plays Nap. Ben's turn starts.", "refused: Ben attacks Ana with Ox."),
        ("chat", "hand Dare", "Ana plays Dare.", "Ben's health is 17 or Ana's health is 19."),
        ("chat", "hand Dig, ours Ox", "Destroy Ox. Ana plays Dig.", "Ox is in Ana's hand."),
        ("blocks", "hand Echo, ours Ox", "Destroy Ox. Ana plays Echo.", "Ox is not in play. Ana controls a creature."),
        ("chat", "hand Cap, ours Ox", "Ana plays Cap.", "Ox's attack is 3."),
        ("chat", "hand Bone, ours Ox", "Ana plays Bone.", "Ox's attack is 4. Bone is attached to Ox."),
        ("notes", "ours Pod", "Ana's turn starts.", "Ana has 1 z. Pod's cost is 0."),
        ("notes", "hand Hive", "Ana plays Hive.", "Ana has 2 Wasps in her play area."),
        ("notes", "hand Boss, hand Ox", "Ana plays Boss. Ana plays Ox.", "Ox's atk is 3."),
        ("notes", "hand Zap, theirs Ox", "Ana plays Zap.", "Ox's health is 2."),
        ("notes", "hand Rod", "Ana gains 1 z. Ana plays Rod.", "Ben's health is 17."),
        ("notes", "hand Cull, theirs Ox", "Ana plays Cull.", "Ox is in Ben's discard pile."),
        ("notes", "hand Weld", "Ana takes 5 damage. Ana plays Weld.", "Ana's health is 17."),
        ("notes", "hand Plate, ours Ox", "Ana plays Plate.", "Ox's health is 7."),
        ("blocks", "ours Gull, theirs Ox", "Ana battles Ben.", "Gull is in play. Ox's health is 4."),
        ("blocks", "hand Heap", "Ana plays Heap.", "Heap is in Ana's discard pile."),
        ("blocks", "ours Axe, ours Ox", "Ana fits Axe to Ox. Destroy Ox.", "Axe is in play."),
        ("blocks", "hand Usher, hand Ox", "Ana plays Usher. Ana plays Ox.", "Ana's health is 21."),
        ("blocks", "ours Chief, ours Ox", "Ben takes 1 damage.", "Ox's power is 3."),
        ("blocks", "ours Adder, theirs Ox", "Adder deals 1 damage to Ox.", "Ox is in Ben's discard pile."),
        (
            "blocks",
            "ours Mage",
            "Ana gains 1 resource. Ana activates Mage.",
            "Ana's health is 21. Ana has 0 resources.",
        ),
        ("blocks", "hand Cull, theirs Axe", "Ana plays Cull.", "Axe is in play."),
        ("chat", "ours Bull, hand Ox", "Ana plays Ox.", "Ox's attack is 3."),
        ("chat", "hand Gift", "Ana plays Gift.", "Ana has 2 acorns."),
        ("notes", "ours Spy", "Destroy Spy.", "Ben's health is 18."),
        ("columns", "hand Cull, theirs Ox", "Ana plays Cull.", "Ox is in Ben's discard pile."),
    ],
    ids=range(37),
)
def test_a_card_does_what_it_says(request, sheet, cards, when, then):
    assert answer(request.getfixturevalue(sheet), cards, when, then).verdict == "always"


def test_a_named_card_that_is_put_on_a_deck_is_a_new_one(chat):
    found = answer(chat, "hand Bury, ours Cub", "Ana plays Bury.", "Cub is in play. Ana has 1 card in her deck.")
    assert found.verdict == "always"


@pytest.mark.parametrize(
    ("sheet", "card", "word"),
    [
        ("chat", "Lure", "a Cub"),
        ("chat", "Ride", "saddle"),
        ("chat", "Pit", "once"),
        ("notes", "Weld", "above"),
        ("blocks", "Imp", "each turn"),
        ("blocks", "Hawk", "other cards"),
        ("columns", "Zap", "Target"),
        ("columns", "Boost", "duration"),
        ("columns", "Doom", "spared"),
    ],
    ids=range(9),
)
def test_what_could_be_meant_in_two_ways_is_a_gap(request, sheet, card, word):
    found = answer(request.getfixturevalue(sheet), f"hand {card}", f"Ana plays {card}.", "Ben's health is 20.")
    assert found.verdict == "inconclusive" and word in found.summary


@pytest.mark.parametrize(
    ("cards", "when", "then", "word"),
    [
        ("hand Jab, theirs Ox", "Ana plays Jab. Ana's turn ends.", "Ox's health is 4.", "Wounds"),
        ("hand Gull", "Ana plays Gull. Ana battles Ben.", "Ben's health is 20.", "Just arrived"),
        ("ours Chief, theirs Ox", "Ben takes 1 damage.", "Ox's power is 2.", "Whose cards"),
    ],
    ids=range(3),
)
def test_a_rule_on_which_games_differ_is_tried_both_ways(blocks, cards, when, then, word):
    found = answer(blocks, cards, when, then)
    assert found.verdict == "depends" and word in found.summary


def test_which_of_the_dead_comes_back_is_a_gap(blocks):
    when = "Destroy Ox. Destroy Gull. Ana plays Echo."
    found = answer(blocks, "hand Echo, ours Ox, ours Gull", when, "Ben's health is 20.")
    assert found.verdict == "inconclusive" and "random" in found.summary


def test_a_card_that_is_left_out_of_the_sample_is_still_doubted(tmp_path):
    rows = "".join(f"Monk {n},Unit,1,4,Discard a card to draw {n} cards.\n" for n in range(2, 104))
    game = game_of(tmp_path, f"Name,Type,Attack,Health,Text\n{rows}Last,Unit,1,4,Discard a card to draw 200 cards.\n")
    assert not _sampled(read_game(tmp_path / "cards.csv")).tables[0].rows[-1].text
    assert answer(game, "hand Last", "Ana plays Last.", "Ben's health is 20.").verdict == "inconclusive"
