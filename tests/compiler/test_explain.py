import re
from functools import cache

import pytest
from books import load
from properties.games import ROOT, WORKSHOP, compile_text

from rulewright.compiler.build import compile_game
from rulewright.compiler.explanations import explain
from rulewright.compiler.lookup import declarations
from rulewright.dsl.diagnostics import RulewrightError
from rulewright.dsl.sources import bundled_games, read_game

EXTRAS = """
kind stone is a card:
    At the end of each round, this gains 1 scar.

stone Old Flint:
    alias: Sparker
    source: Chapter 2
    basis: inferred
    might: unknown(1..3)
    coin: 2
    (Strike it to make a spark.)
    Draw a card.
    Frobnicate a beast.
    When you play this, gain 1 coin.

rule Dawn [sheet]: At the start of each round, the leader gains 1 coin.
rule Dawn [book]: At the start of each round, the leader gains 2 coins.
rule Dusk: At the end of each round, the leader loses 1 coin.
order: Dusk before Dawn

keyword Echo: Deal 1 harm to it.
label Provided: If ..., gain 1 coin.

define the toll:
    If the game has no omens, 1.
    If the game has exactly 1 omen, 3.

to stumble: Trip over.
"""


@cache
def sample(name):
    return compile_game(read_game(ROOT / "examples" / f"{name}.rules"))


@cache
def extras():
    return compile_text(WORKSHOP + EXTRAS)


def test_a_card_says_who_chooses_and_what_it_is():
    told = explain(sample("skirmish"), "Finisher")
    assert (told.name, told.sort, told.kind, told.basis) == ("Finisher", "card", "spell", "stated")
    assert told.numbers == (("price", "0"),)
    (ability,) = told.abilities
    assert ability.text.startswith("Deal 1 damage to a mob. If you have")
    assert ability.when == 'It runs when this is resolved. "You" is whoever resolves it.'
    assert ability.lines == (
        "You choose a mob.",
        "If you have at least 3 aggro: deal 4 damage to that mob.",
        "Otherwise: deal 1 damage to that mob.",
    )


def test_standing_text_says_when_it_is_live_and_when_it_triggers():
    arrival, bonus = explain(sample("skirmish"), "War Banner").abilities
    assert arrival.lines == ('As its "Arrival" text:', "  Whenever this relic enters your table: you gain 1 aggro.")
    assert arrival.when.startswith("It works wherever this is.")
    assert bonus.when == 'It works while this is in a hero\'s table. "You" is whoever holds that zone.'
    assert explain(sample("skirmish"), "Bramble").abilities[0].when == "It works while this is in the game."


def test_standing_text_that_can_never_be_live_says_so():
    game = compile_text("kind card:\n    number size = 1\nzone pile, of cards\ncard Dud: Cards have +1 size.\n")
    assert explain(game, "Dud").abilities[0].when == "It never works: no active zone holds this."


def test_lasting_text_says_what_it_is_put_on_and_when_it_ends():
    assert explain(sample("skirmish"), "Rally").abilities[0].lines == (
        "Consider all heroes.",
        "Those heroes have +2 power until the end of this round.",
    )


def test_indentation_shows_what_governs_a_line():
    assert explain(sample("delve"), "Pick").abilities[2].lines == (
        'As its "Boost" text:',
        "  Cost: you lose 1 focus.",
        "  You gain 2 gems.",
        "  This tool gains 1 rust.",
    )


def test_every_line_of_a_card_is_accounted_for_in_its_order():
    told = explain(extras(), "Old Flint")
    assert (told.basis, told.source, told.file) == ("inferred", "Chapter 2", "test.rules")
    assert (WORKSHOP + EXTRAS).splitlines()[told.line - 1] == "stone Old Flint:"
    assert dict(told.numbers) == {
        "might": "an unknown number from 1 to 3",
        "price": "1",
        "coin": "a counter that starts at 2",
    }
    assert [(each.text, each.status, each.inherited_from) for each in told.abilities] == [
        ("(Strike it to make a spark.)", "not executed", ""),
        ("Draw a card.", "understood", ""),
        ("Frobnicate a beast.", "not understood", ""),
        ("When you play this, gain 1 coin.", "understood", ""),
        ("At the end of each round, this gains 1 scar.", "understood", "stone"),
    ]
    assert told.abilities[0].lines == ()
    assert "Frobnicate" in told.abilities[2].lines[0]


def test_a_body_with_a_fault_is_not_shown_as_understood():
    assert [(each.text, each.status) for each in explain(extras(), "stumble").abilities] == [
        ("Trip over.", "not understood")
    ]


@pytest.mark.parametrize(
    ("asked", "name", "sort"),
    [
        ("old  FLINT", "Old Flint", "card"),
        ("sparker", "Old Flint", "card"),
        ("Trinkets", "Trinket", "card"),
        ("dusk", "Dusk", "rule"),
        ("dawn [book]", "Dawn [book]", "rule"),
        ("spite", "Spite", "keyword"),
        ("Extra", "Extra", "label"),
        ("takes harm", "piece takes N harm", "event"),
        ("play", "player plays card", "action"),
        ("deal", "deal N harm to piece", "to"),
        ("richest", "the richest", "define"),
        ("hurt", "piece is hurt", "define"),
        ("worth", "piece's worth", "define"),
        ("turn", "turn", "period"),
        ("player", "player", "kind"),
        ("Fate die", "Fate", "die"),
    ],
)
def test_anything_declared_can_be_found(asked, name, sort):
    told = explain(extras(), asked)
    assert (told.name, told.sort, told.others) == (name, sort, ())


def test_a_rule_comes_with_its_other_readings_and_its_order():
    told = explain(extras(), "Dawn")
    assert [each.name for each in (told, *told.others)] == ["Dawn [sheet]", "Dawn [book]"]
    assert told.others[0].abilities[0].lines == ("At the start of each round: the leader gains 2 coins.",)
    assert told.notes == (
        "It is one of 2 readings of Dawn; none is preferred, so each is explored.",
        "It goes after Dusk.",
    )


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("Spite", ["Whenever this takes harm from a player: deal N harm to that player."]),
        ("Bonus", ["Do the labelled text."]),
        ("Provided", ["If the labelled condition holds: you gain 1 coin."]),
        ("Echo", ["Its meaning depends on the text around it, so explain a card that has it."]),
        ("hurt", ["The piece has at least 1 scar."]),
        (
            "toll",
            [
                "If the game has no omens, 1.",
                "If the game has exactly 1 omen, 3.",
            ],
        ),
        (
            "plays",
            [
                "Requires: the card is in the player's hand.",
                "Cost: the player loses coins equal to the card's price.",
                "Put the card into the player's table.",
                "The player resolves the card.",
            ],
        ),
    ],
)
def test_the_games_own_words(name, lines):
    assert [line for ability in explain(extras(), name).abilities for line in ability.lines] == lines


MARKS = """
keyword Guard
keyword Gilded
card Wall: Guard. Gilded.
rule Cover: Pieces with Guard can't take harm.
card Ram: Deal 1 harm to each card with Guard.
"""


def test_a_mark_points_to_the_text_that_reads_it():
    game = compile_text(WORKSHOP + MARKS)
    guard, gilded = explain(game, "Wall").abilities
    assert (guard.lines, guard.when) == (
        ("Guard.",),
        "It is only a mark, which is read by the rule 'Cover' and the card 'Ram'.",
    )
    assert gilded.when == "It is only a mark, and nothing reads it."
    assert guard.when in explain(game, "Guard").notes


def test_a_read_back_that_does_not_compile_back_says_so():
    words = "words:\n    choose means remove\n"
    game = compile_text(f"{WORKSHOP}\n{words}card Dart: Deal 1 harm to a beast.\ncard Purse: Gain 1 coin.\n")
    assert ["could not stand in" in note for note in explain(game, "Dart").notes] == [True]
    assert explain(game, "Purse").notes == ()


def test_a_die_gives_its_odds_and_a_kind_all_that_it_has():
    assert explain(sample("delve"), "Cave die").numbers == (("blank", "2/3"), ("rockfall", "1/3"))
    has = dict(explain(sample("skirmish"), "hero").numbers)
    assert has["aggro"] == "a counter that starts at 0, at most 5"
    assert has["deck"] == "a zone of cards, ordered"


@pytest.mark.parametrize(
    ("asked", "advice"),
    [("Firebold", "Did you mean 'Firebolt'"), ("banner", "'War Banner'"), ("", "such as"), ('{"\n', "such as")],
)
def test_an_unknown_name_gets_the_nearest(asked, advice):
    with pytest.raises(RulewrightError, match=advice):
        explain(sample("skirmish"), asked)


def test_explaining_leaves_the_game_as_it_was():
    game = compile_text(WORKSHOP + EXTRAS)
    faults = game.diagnostics()
    for name in ("Echo", "Provided", "Spite"):
        explain(game, name)
    assert game.diagnostics() == faults


@pytest.mark.parametrize("game", ["delve", "faults", "skirmish", "darkquest"])
def test_every_declaration_of_a_whole_game_is_found_and_shows_no_internal_name(game):
    compiled = load(game)[0] if game in bundled_games() else sample(game)
    for block, _ in declarations(compiled):
        told = explain(compiled, block.title)
        assert (block.span.file, block.span.line) in [(each.file, each.line) for each in (told, *told.others)]
        lines = [line for each in told.abilities if each.status == "understood" for line in each.lines]
        assert [line for line in lines if re.search(r"[%#]\w|frozenset|what was mentioned earlier", line)] == []
