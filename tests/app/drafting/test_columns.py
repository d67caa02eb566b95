"""Which columns are taken for a card's cost, attack and health, and what is said when that is in doubt."""

import pytest

from rulewright.app.drafting.columns import renamed_columns, with_money
from rulewright.app.drafting.rulebook import Rulebook
from rulewright.app.drafting.search import draft_terms
from rulewright.app.drafting.sheets import drafted
from rulewright.app.loaded import LoadedGame
from rulewright.dsl.sources import read_game

from .test_keywords import asked

ROWS = """\
Ant,Bug,1,1,2,
Bee,Bug,2,2,3,
Fly,Bug,2,1,1,
Wasp,Bug,3,3,4,
Moth,Bug,3,0,4,
Sting,Trick,1,_,_,Deal 1 damage to a bug.
Swarm,Trick,2,_,_,Draw a card.
"""


@pytest.mark.parametrize(
    ("headings", "blank", "renamed"),
    [
        ("Credits,Bite,Hull", "", {"Credits": "cost", "Bite": "attack", "Hull": "health"}),
        ("Nectar,Attack,Grit", "0", {"Nectar": "cost", "Grit": "health"}),
        ("Nectar,Bite,Shell", "-", {"Nectar": "cost", "Bite": "attack", "Shell": "health"}),
        ("Cost,Speed,Health", "", {}),
        ("Cost,Attack,Range", "0", {}),
    ],
)
def test_columns_are_known_by_which_cards_fill_them_in(write, headings, blank, renamed):
    sources = read_game(write(f"Name,Type,{headings},Text\n{ROWS.replace('_', blank)}", "cards.csv"))
    assert renamed_columns([*map(with_money, sources.tables)]) == renamed


def test_a_guess_from_the_cells_and_a_missing_cost_are_told(cli, write):
    out = " ".join(
        cli("init", write(f"Name,Type,Level,Bite,HP,Text\n{ROWS.replace('_', '')}", "cards.csv")).out.split()
    )
    assert "'Bite' is taken for attack" in out and "every card is free. If 'Level' is one" in out


def test_what_the_game_has_a_rule_for_gets_no_gap(write, tmp_path):
    write("Name,Type,Attack,Health,Armor\nOx,unit,30,60,5\n", "cards.csv")
    write("use: [decks, health]\nrules: [own.rules]\ncards: [cards.csv]\n", "game.yaml")
    kinds = "extend kind player:\n    health: 200\nkind unit is a card:\n    number attack\n    number armor\n"
    write(f"{kinds}rule Plate: If a unit would take damage, reduce that damage by its armor.\n", "own.rules")
    assert draft_terms(read_game(tmp_path), Rulebook())[0] == []


@pytest.mark.parametrize(
    ("sheet", "when", "word"),
    [
        ("Attack,Health,Armor,Text\nOx,Unit,1,3,1,", "Ox takes 1 damage.", "armor"),
        ("Attack,Health,Speed,Text\nOx,Unit,1,3,1,Taunt", "Ox attacks Ben.", "speed"),
        ("Health,Text\nOx,Unit,3,Taunt", "Ox attacks Ben.", "taken for attack"),
        ("Attack,Health,Text\nOx,Unit,30,60,", "Ben takes 30 damage.", "starts with"),
        ("Attack,Health,Lane,Text\nOx,Unit,1,3,Front,Taunt", "Ox attacks Ben.", "lane"),
    ],
    ids=range(5),
)
def test_a_number_whose_use_is_not_told_is_a_gap(write, sheet, when, word):
    path = write(f"Name,Type,{sheet}\n", "cards.csv")
    game = LoadedGame(str(path), (), drafted(read_game(path), Rulebook()))
    answer = asked(game, "ours Ox", f"when: {when}", "then: Ox is in play.")
    assert answer.verdict == "inconclusive" and word in answer.summary
