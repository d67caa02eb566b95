"""What is drafted for a sheet, and what answers then say."""

import json
from contextlib import redirect_stdout

import pytest

from rulewright.app.cli import run
from rulewright.app.drafting.rulebook import Rulebook
from rulewright.app.drafting.sheets import drafted
from rulewright.app.editing.headers import Card
from rulewright.app.loaded import LoadedGame
from rulewright.app.writing.plans import CardChange, plan
from rulewright.compiler.build import compile_game
from rulewright.dsl.sources import read_game

SHEET = """\
Name,Type,Mana,ATK,Toughness,Text
Squire,Minion,1,1,2,Taunt
Ox,Minion,0,2,4,Plate 1 (Reduce all damage dealt to this by 1.)
Thief,Minion,2,2,1,On play: Gain 3 gems.
Ghoul,Minion,0,1,1,Swan Song: Deal 1 dmg to the enemy Keep.
Oddity,Minion,0,1,1,Flux: Draw a card.
Raise,Spell,0,,,Return a minion from your compost to your hand.
Scry,Spell,0,,,Scry 2.
Litter,Spell,0,,,Summon two 1/1 Cats.
Venom,Spell,0,,,Apply 2 Poison to a minion.
Hunt,Spell,0,,,Destroy the numerical minion.
Echo,Minion,0,1,1,"Whenever this wobbles, draw a card."
Stow,Spell,0,,,Put a card from your hand into your paw.
"""
BOOK = """\
# The game

**Turn:** draw, then play. Minions cost
mana. You win at 10 Glory.

- **Taunt**: enemies must go for this first. It is rude.
- Swan Song: when this is destroyed. Doom N: it is bad.

| Term | Meaning |
|---|---|
| Scry X | Look at your next cards |
"""
PLAYERS = "Ana is a player. Ben is a player."


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("duel")


@pytest.fixture(scope="module")
def made(folder):
    (folder / "cards.csv").write_text(SHEET)
    (folder / "book.md").write_text(BOOK)
    with (folder / "out").open("w") as out, redirect_stdout(out):
        assert run(["init", str(folder / "cards.csv"), "--rulebook", str(folder / "book.md"), "--format", "json"]) == 0
    return json.loads((folder / "out").read_text())


@pytest.fixture(scope="module")
def ask(made, folder):
    game = LoadedGame(str(folder), ())
    assert [each.status for each in game.test().rulings] == ["passed"]
    return lambda given, when, then: game.ask(None, [("given", f"{PLAYERS} {given}"), ("when", when), ("then", then)])


def test_what_could_only_be_guessed_at_is_left_unknown(made):
    assert {each["word"] for each in made["unknown_words"]} == {"paw"}
    assert (made["cards"]["understood"], made["libraries"]) == (11, ["costs", "decks", "health"])
    assert all("basis: inferred" in each["text"] for each in made["drafts"])


@pytest.mark.parametrize(
    ("given", "when", "then", "word"),
    [
        ("Thief is in Ana's hand. Ana has 3 mana.", "Ana plays Thief.", "Ana has 3 gems and 1 mana.", "gem"),
        ("Ox is in Ana's play area.", "Ox takes 3 damage.", "Ox has 2 health.", "Plate"),
        ("Ghoul is in Ana's play area.", "Destroy Ghoul.", "Ben has 19 health.", "dmg"),
        ("Ox is in Ana's discard pile. Raise is in Ana's hand.", "Ana plays Raise.", "Ox is in Ana's hand.", "compost"),
        ("Litter is in Ana's hand.", "Ana plays Litter.", "Ana has 2 Cats in her play area.", "summon"),
    ],
    ids=range(5),
)
def test_a_draft_does_what_the_card_says_and_the_answer_rests_on_it(ask, given, when, then, word):
    answer = ask(given, when, then)
    assert answer.verdict == "always" and word in " ".join(answer.rests_on)


@pytest.mark.parametrize(
    ("given", "when", "word"),
    [
        ("Squire is in Ben's play area.", "Ben takes 1 damage.", "Taunt"),
        ("Oddity is in Ben's play area.", "Ben takes 1 damage.", "Flux"),
        ("Echo is in Ben's play area.", "Ben takes 1 damage.", "wobbles"),
        ("Peek is a Scry in Ana's hand.", "Ana plays Peek.", "scry"),
        ("Ox is in Ben's play area. Hunt is in Ana's hand.", "Ana plays Hunt.", "numerical"),
        ("Ox is in Ben's play area. Venom is in Ana's hand.", "Ana plays Venom.", "Poison"),
    ],
    ids=range(6),
)
def test_a_word_of_unknown_meaning_is_never_a_silent_nothing(ask, given, when, word):
    answer = ask(given, when, "Ana has 20 health.")
    assert answer.verdict == "inconclusive" and word in answer.summary


def test_the_rulebook_is_shown_beside_the_drafts_and_compared(made):
    told = {each["word"]: each["rulebook"] for each in made["drafts"]}
    assert told["Taunt"] == "Taunt: enemies must go for this first. It is rude."
    assert (told["mana"], told["scry"]) == ("Minions cost mana.", "Scry X: Look at your next cards")
    assert set(made["only_in_rulebook"]) == {"Doom", "Glory"}
    assert {"gem", "Flux", "paw"} <= set(made["only_on_cards"]) and "Taunt" not in made["only_on_cards"]


def test_an_entry_ends_where_the_next_begins():
    assert Rulebook(BOOK).meaning("Swan Song") == "when this is destroyed."


def test_a_column_of_pairs_and_one_headed_by_an_icon_are_read_and_saved(cli, write, tmp_path):
    sheet = write("Name,Type,⚡,Stats,Text\nBot,Robot,1,2/2,\nZap,Program,2,,Gain 1⚡.\n", "cards.csv")
    assert cli("init", sheet, "--format", "json").json["cards"]["understood"] == 2
    change = CardChange(Card("robot", "Bot", "cost: 1\nattack: 2\nhealth: 5"), was="cost: 1\nattack: 2\nhealth: 2")
    made = plan(LoadedGame(str(tmp_path), ()), (), [change]).preview
    assert (made.cautions, "+Bot,Robot,1,2/5," in made.differences[0].lines) == ([], True)


@pytest.mark.parametrize("kinds", [("Beast", "Knight"), ("Creature", "Token")])
def test_every_kind_that_fights_is_what_the_text_calls_a_creature(write, kinds):
    rows = "".join(f"{kind} One,{kind},1,1,\n" for kind in kinds)
    sheet = write(f"Name,Type,Attack,Health,Text\n{rows}Doom,Spell,,,Destroy all creatures.\n", "cards.csv")
    program = compile_game(drafted(read_game(sheet), Rulebook())).program
    assert program.diagnostics == [] and {f'"{kind} One"' for kind in kinds} <= program.kinds["creature"].type


def test_a_game_with_no_damage_is_not_asked_about_it_and_a_spell_has_no_attack(cli, write, tmp_path):
    sheet = write("Name,Type,Attack,Text\nCub,Beast,1,Zorch the sky\nBoon,Spell,,Gain 2 gold.\n", "cards.csv")
    assert LoadedGame(str(sheet), ()).compiled.program.attributes["attack"].holders == {"beast", '"Cub"'}
    made = cli("init", sheet, "--format", "json").json
    assert (made["libraries"], made["question"]) == (["decks"], "What does Boon do?")


def test_no_draft_outlasts_the_library_that_it_needs(write):
    sheet = write(
        "Name,Type,Attack,Health,Text\nOx,Minion,1,1,Attack the blip.\nZap,Spell,,,Draw a card.\n", "cards.csv"
    )
    program = compile_game(drafted(read_game(sheet), Rulebook())).program
    assert {rule for each in program.diagnostics for rule in each.rules} == {"Ox"}


def test_the_columns_that_only_fighters_fill_in_are_what_they_fight_with(write):
    rows = "".join(f"{name},1,Bug,1,3,\n" for name in ("Ant", "Bee", "Fly"))
    sheet = write(f"Name,Sugar,Type,A,H,Text\n{rows}Sting,1,Trick,,,Give a bug +2 A.\n", "cards.csv")
    sources = drafted(read_game(sheet), Rulebook())
    program = compile_game(sources).program
    assert sources.tables[0].settings.numbers == {"cost": "Sugar", "attack": "A", "health": "H"}
    assert program.diagnostics == [] and "A" not in program.attributes


def test_damage_to_a_fighter_with_no_column_of_health_is_a_gap(cli, write, tmp_path):
    cli("init", write("Name,Type,Power,Text\nOx,Unit,2,\nZap,Spell,,Deal 1 damage to a unit.\n", "cards.csv"))
    given = f"{PLAYERS} Ox is in Ben's play area. Zap is in Ana's hand."
    lines = [("given", given), ("when", "Ana plays Zap."), ("then", "Ox is in play.")]
    answer = LoadedGame(str(tmp_path), ()).ask(None, lines)
    assert answer.verdict == "inconclusive" and "health" in answer.summary
