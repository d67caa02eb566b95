"""Keywords get the meaning that their reminder gives, or that nearly every game does. Doubtful text gets none."""

import pytest

from rulewright.app.drafting.rulebook import Rulebook
from rulewright.app.drafting.sheets import drafted
from rulewright.app.loaded import LoadedGame
from rulewright.dsl.sources import read_game

DUEL = """\
Name,Type,Cost,Dmg,HP,Text
Ox,Unit,0,2,3,
Wall,Unit,0,1,5,Escort (Must be attacked first.)
Hare,Unit,0,1,1,Nimble (Can attack the turn it's played.)
Colt,Unit,0,1,1,May attack right away.
Boar,Unit,0,1,4,Rush
Tick,Unit,0,2,3,Lifesteal
Leech,Unit,0,2,3,Lifelink (It feeds on sorrow.)
Adder,Unit,0,1,1,Bane (Any unit it damages is destroyed.)
Glass,Unit,0,1,3,Bubble (Ignores the first hit.)
Hog,Unit,0,0,3,Spines 2 (Attackers take 2 dmg.)
Crab,Unit,0,1,3,Shell 1 (Takes 1 less dmg from everything.)
Chief,Unit,0,1,1,Battlecry: Your other units get +1 dmg.
Scout,Unit,0,1,1,"When summoned, you gain 2 life."
Troll,Unit,0,1,4,"At the end of your turn, heal 1."
Bomb,Unit,0,1,4,On play: Deal 1 dmg to all units.
Mine,Unit,0,1,4,"When played, deal 2 dmg to all units."
Pup,Unit,0,1,4,Eager (attacks immediately)
Cure,Spell,0,,,Remove all damage from a unit.
Helm,Gear,0,,,+1 HP / +2 dmg
Monk,Unit,0,1,4,Discard a card to draw a card.
Lancer,Unit,0,1,4,"When this attacks, it gets +2 dmg."
Bat,Unit,0,1,4,"Sip (When this deals damage, heal that much.)"
Cow,Unit,0,1,4,Vanilla
Call,Spell,0,,,Summon a unit.
Storm,Spell,0,,,Deal 1 dmg to all enemies.
Volley,Spell,0,,,Deal 1 dmg to all enemy units.
Litter,Spell,0,,,Summon an Ox.
Salve,Spell,0,,,Heal 2 HP from a unit.
Net,Spell,0,,,Exhaust an enemy unit.
Dart,Spell,0,3,,
Deny,Spell,0,,,Counter target spell.
Raise,Spell,0,,,Revive a unit with 1 HP.
Plate,Gear,0,,,+0/+3
Pike,Gear,0,,,Attached unit gets +1 dmg.
"""
WAR = """\
Name,Type,Cost,P/T,Text
Ox,Creature,0,2/2,
Gull,Creature,0,2/2,Flying
Bull,Creature,0,5/5,"Trample, Vigilance"
Pike,Creature,0,2/2,First strike
Sage,Creature,0,1/1,T: You gain 1 life.
Boon,Sorcery,0,,Draw a card.
"""
PLACES = {"hand": "Ana's hand", "ours": "Ana's play area", "theirs": "Ben's play area"}


def game_of(folder, sheet):
    (path := folder / "cards.csv").write_text(sheet)
    game = LoadedGame(str(path), (), drafted(read_game(path), Rulebook()))
    assert game.errors() == ()
    return game


@pytest.fixture(scope="module")
def duel(tmp_path_factory):
    return game_of(tmp_path_factory.mktemp("duel"), DUEL)


@pytest.fixture(scope="module")
def war(tmp_path_factory):
    return game_of(tmp_path_factory.mktemp("war"), WAR)


def asked(game, cards, *lines):
    """`cards` is such as "hand Ox, theirs Wall"."""
    facts = (f"{card} is in {PLACES[place]}." for place, card in map(str.split, cards.split(", ")))
    given = f"Ana is a player. Ben is a player. {' '.join(facts)}"
    return game.ask(None, [("given", given), *(tuple(each.split(": ")) for each in lines)])


@pytest.mark.parametrize(
    "case",
    [
        ("ours Ox, theirs Wall", "refused: Ana attacks Ben with Ox."),
        ("ours Ox, theirs Wall", "when: Ana attacks Wall with Ox.", "then: Wall's health is 3. Ox's health is 2."),
        ("hand Ox", "when: Ana plays Ox.", "refused: Ana attacks Ben with Ox."),
        ("hand Hare", "when: Ana plays Hare. Ana attacks Ben with Hare.", "then: Ben's health is 19."),
        ("hand Colt", "when: Ana plays Colt. Ana attacks Ben with Colt.", "then: Ben's health is 19."),
        ("hand Boar, theirs Ox", "when: Ana plays Boar. Ana attacks Ox with Boar.", "then: Ox's health is 2."),
        ("ours Tick", "when: Ana takes 5 damage. Ana attacks Ben with Tick.", "then: Ana's health is 17."),
        ("ours Adder, theirs Ox", "when: Ana attacks Ox with Adder.", "then: Ox is in Ben's discard pile."),
        ("ours Glass", "when: Glass takes 2 damage. Glass takes 1 damage.", "then: Glass's health is 2."),
        ("ours Ox, theirs Hog", "when: Ana attacks Hog with Ox.", "then: Ox's health is 1."),
        ("ours Crab", "when: Crab takes 3 damage.", "then: Crab's health is 1."),
        (
            "hand Chief, hand Hare, ours Ox",
            "when: Ana plays Chief. Ana plays Hare. Destroy Chief.",
            "then: Ox's attack is 3. Hare's attack is 1.",
        ),
        ("hand Bomb", "when: Ana plays Bomb.", "then: Bomb's health is 3."),
        ("hand Mine", "when: Ana plays Mine.", "then: Mine's health is 2."),
        ("hand Pup", "when: Ana plays Pup. Ana attacks Ben with Pup.", "then: Ben's health is 19."),
        ("hand Cure, ours Wall", "when: Wall takes 3 damage. Ana plays Cure.", "then: Wall's health is 5."),
        ("hand Helm, ours Ox", "when: Ana plays Helm.", "then: Ox's health is 4. Ox's attack is 4."),
        ("hand Cow", "when: Ana plays Cow.", "then: Cow is in play."),
        ("hand Litter", "when: Ana plays Litter.", "then: Ana has 1 Ox in her play area."),
        ("hand Scout", "when: Ana plays Scout.", "then: Ana's health is 22."),
        ("hand Salve, ours Wall", "when: Wall takes 3 damage. Ana plays Salve.", "then: Wall's health is 4."),
        ("hand Net, theirs Ox", "when: Ana plays Net.", "refused: Ben attacks Ana with Ox."),
        ("hand Plate, ours Ox", "when: Ana plays Plate.", "then: Ox's health is 6."),
        ("hand Pike, ours Ox", "when: Ana plays Pike.", "then: Ox's attack is 3."),
        ("hand Storm, theirs Ox", "when: Ana plays Storm.", "then: Ox's health is 2."),
        ("hand Volley, theirs Ox", "when: Ana plays Volley.", "then: Ox's health is 2. Ben's health is 20."),
    ],
    ids=lambda case: case[0],
)
def test_a_card_does_what_it_says(duel, case):
    assert asked(duel, *case).verdict == "always"


def test_whether_all_enemies_takes_in_the_player_is_tried_both_ways(duel):
    answer = asked(duel, "hand Storm", "when: Ana plays Storm.", "then: Ben's health is 19.")
    assert answer.verdict == "depends" and "enemies" in answer.summary


@pytest.mark.parametrize(
    ("card", "more", "word"),
    [
        ("Leech", "", "Lifelink"),
        ("Boar", "Ana attacks Ben with Boar.", "Rush"),
        ("Troll", "", "its own health"),
        ("Monk", "", "when its text"),
        ("Lancer", "", "how long"),
        ("Bat", "", "Sip"),
        ("Call", "", "which unit"),
        ("Dart", "", "its attack"),
        ("Deny", "", "in answer"),
        ("Raise", "", "that health"),
    ],
)
def test_what_could_be_meant_in_two_ways_is_a_gap(duel, card, more, word):
    answer = asked(duel, f"hand {card}", f"when: Ana plays {card}. {more}".strip(), "then: Ben's health is 20.")
    assert answer.verdict == "inconclusive" and word in answer.summary


@pytest.mark.parametrize(
    "case",
    [
        (
            "ours Gull, theirs Ox",
            "when: Ana battles Ben.",
            "then: Ox is in play. Ben's health is 20 or Gull is exhausted.",
        ),
        ("ours Pike, theirs Ox", "when: Ana battles Ben.", "then: Pike's health is 2."),
        ("ours Bull, theirs Ox", "when: Ana battles Ben.", "then: Ox is in play or Ben's health is 17. Bull is ready."),
        ("ours Sage", "when: Ana activates Sage. Ana battles Ben.", "then: Ana's health is 21. Ben's health is 20."),
    ],
    ids=lambda case: case[0],
)
def test_the_keywords_of_a_game_with_blockers(war, case):
    assert asked(war, *case).verdict == "always"
