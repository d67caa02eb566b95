import re
from dataclasses import replace

import pytest
from properties.games import (
    WORKSHOP,
    card_parts,
    compile_text,
    workshop,
)

from rulewright.compiler.elaborate.parts import Amended
from rulewright.compiler.elaborate.references import Description
from rulewright.compiler.explain.readback import read_back
from rulewright.compiler.explain.words import WORDINGS
from rulewright.compiler.model import ir
from rulewright.compiler.roundtrip import KindText

INTERNAL = re.compile(r"[%#]\w|frozenset|what was mentioned earlier")


def said(text):
    compiled = workshop(grid=True)
    parts = card_parts(text, compiled)
    assert parts, f"{text} does not compile"
    reading = KindText(compiled.words, replace(compiled.program.kinds["card"], parts=parts)).reading()
    assert reading.is_exact
    return reading.text


def test_every_class_of_node_has_a_wording():
    abstract = {ir.Node, ir.Expr, ir.Effect, ir.Standing}
    classes = {each for each in vars(ir).values() if isinstance(each, type) and issubclass(each, ir.Node)}
    assert sorted(each.__name__ for each in classes - abstract - set(WORDINGS)) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Deal 2 harm to a beast.", "You choose a beast.\nDeal 2 harm to that beast."),
        ("Deal 1d2 fiery harm to each other player.", "Deal 1d2 fiery harm to each player other than you."),
        (
            "Deal 1 harm to a random piece twice.",
            "Repeat 2 times:\n  Choose a piece in play at random.\n  Deal 1 harm to that piece.",
        ),
        (
            "Deal 1 harm to a beast. If you have 3 or more coins, deal 2 harm to it instead.",
            "You choose a beast.\nIf you have at least 3 coins: deal 2 harm to that beast.\n"
            "Otherwise: deal 1 harm to that beast.",
        ),
        (
            "Reveal the top card of your deck. If it is a Trinket, put it into your hand.",
            "Consider the top card of your deck.\nReveal that card.\n"
            "If that card is a Trinket: put that card into your hand.",
        ),
        (
            "Create a Trinket in your hand. It gains 1 coin.",
            "Create a Trinket in your hand.\nThat Trinket gains 1 coin.",
        ),
        (
            "Deal 2 harm to a beast. Gain that many coins.",
            "You choose a beast.\nDeal 2 harm to that beast.\nYou gain coins equal to the total harm taken this way.",
        ),
        (
            "You may lose 1 coin. If you do, draw a card.",
            "You may do this, in full or not at all: you lose 1 coin.\nIf so: you draw 1 card.",
        ),
        ("Lose 2 coins or scars in any mix.", "You lose 2 coins or scars in any mix."),
        ("Move 1 coin from a player to yourself.", "You choose a player.\nMove 1 coin from that player to you."),
        (
            "Each player takes a turn.",
            "For each player, one after another in no stated order: that player takes a turn.",
        ),
        ("Take up to 2 actions.", "You take up to 2 actions."),
        ("If you have taken harm this turn, draw a card.", "If you took harm this turn: you draw 1 card."),
        ("If no hurt beast is tired, draw a card.", "If there is no hurt tired beast: you draw 1 card."),
        (
            "A beast has +1 might until the end of the round.",
            "You choose a beast.\nThat beast has +1 might until the end of this round.",
        ),
        ("Become tired until a player rests.", "You become tired until the next time a player rests."),
        (
            "Whenever a beast takes harm from a player, that player draws a card.",
            "Whenever a beast takes harm from a player: that player draws 1 card.",
        ),
        ("When this enters your table, gain 1 coin.", "Whenever this card enters your table: you gain 1 coin."),
        (
            "If a beast would take non-fiery harm, reduce that harm by 1.",
            "If a beast would take non-fiery harm: reduce that amount by 1.",
        ),
        ("Deal 2 harm to target beast.", "You choose target beast.\nDeal 2 harm to that beast."),
        ("Whenever you spend coins, pay 1 scar.", "Whenever you spend coins: you spend 1 scar."),
        (
            "Whenever one or more players rest, gain that many coins.",
            "Whenever one or more players rest: you gain coins equal to the number of those players.",
        ),
        ("Tired players can't rest.", "A tired player cannot rest."),
        (
            "Move to an empty square adjacent to you.",
            "You choose a non-occupied square in play adjacent to you.\nYou move onto that square.",
        ),
        ("Deal 1 harm to each piece that has no coins.", "Deal 1 harm to each piece in play with no coins."),
    ],
)
def test_wording(text, expected):
    assert said(text) == expected


def test_the_words_come_from_the_meaning_and_not_from_the_text():
    assert said("+2 coins.") == said("You gain two coins.") == "You gain 2 coins."


@pytest.mark.parametrize(
    "alike",
    [
        ("If you are tired, gain 1 coin and draw a card.", "If you are tired, gain 1 coin. Draw a card."),
        ("You may lose 1 coin and draw a card.", "You may lose 1 coin. Draw a card."),
        ("Gain (1 plus 2) times 3 coins.", "Gain 1 plus 2 times 3 coins."),
        ("If a player is not tired, gain 1 coin.", "If no player is tired, gain 1 coin."),
        (
            "If (you are tired and you are hurt) or the row is empty, gain 1 coin.",
            "If you are tired and (you are hurt or the row is empty), gain 1 coin.",
        ),
        ("Whenever a player rests, gain 1 coin.", "After a player rests, gain 1 coin."),
        ("Each player draws a card.", "Each player in turn draws a card."),
        ("Deal 1 harm to a beast twice.", "Twice: Deal 1 harm to a beast."),
        ("You have +1 might next turn.", "You have +1 might until the end of the next turn."),
        (
            "Choose a player. Choose a player. That player draws a card.",
            "Choose a player. That player draws a card. Choose a player.",
        ),
    ],
)
def test_different_structure_reads_differently(alike):
    assert said(alike[0]) != said(alike[1])


def test_two_things_of_one_kind_are_given_names():
    assert said("Move 1 coin from a player to another player.").splitlines() == [
        "You choose a player (call it Player A).",
        "You choose a player other than Player A (call it Player B).",
        "Move 1 coin from Player A to Player B.",
    ]


def test_an_earlier_clause_is_given_a_number():
    assert said("Lose 2 coins. Lose 1 scar. Draw cards equal to the coins lost this way.").splitlines() == [
        "You lose 2 coins (step 1).",
        "You lose 1 scar.",
        "You draw cards equal to the total coins lost in step 1.",
    ]


def test_a_situation_reads_back():
    ruling = workshop().question("given: Ana is a player with 2 coins.", "question")
    assert read_back(ruling.steps[0].effect, workshop().program) == (
        "to begin with, Ana is a new player; to begin with, Ana's coin is 2"
    )


def test_descriptions_amendments_and_lists():
    program = workshop().program
    tired = Description(program.kinds["beast"].type, "beast", "%1", tests=[ir.Attribute(ir.Var("%1"), "tired")])
    assert read_back(tired, program) == "all tired beasts"
    (part,) = card_parts("Gain 1 coin.", workshop())
    assert read_back(Amended(part.effect), program) == "the sentence before becomes [you gain 1 coin]"
    assert read_back((ir.TRUE, ("amount", [ir.Const(2)])), program) == "2"


def test_a_name_from_an_earlier_sentence_is_given_its_words():
    coins, program = ir.Attribute(ir.Var("%7"), "coin"), workshop().program
    assert read_back(coins, program) == "the coins of what was mentioned earlier"
    assert read_back(coins, program, {ir.Var("%7"): "a beast"}) == "the coins of 'a beast'"


def test_an_ambiguous_sentence_shows_each_meaning():
    text = "Choose a player with a card with 2 or more coins and 1 or more scars."
    (fault,) = compile_text(f"{WORKSHOP}\ncard Probe: {text}\n").diagnostics()
    meanings = [each.strip() for each in re.split(r"\(\d\) ", fault.message)[1:]]
    assert fault.code == "ambiguous-text"
    assert len(set(meanings)) == len(meanings) > 1
    assert not INTERNAL.search(fault.message)


def test_what_the_players_choose_is_not_chosen_by_a_routines_subject():
    program = compile_text("kind hero\nevent {hero} rallies: The players choose 2 heroes.\n").program
    assert read_back(program.routines["hero rallies"].body, program) == "the players choose 2 heroes"
