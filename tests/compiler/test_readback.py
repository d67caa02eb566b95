import re
from dataclasses import fields, is_dataclass, replace
from functools import cache

import pytest
from properties.games import (
    GRID_SENTENCES,
    SENTENCES,
    SITUATION,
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
from rulewright.compiler.model.trees import walk

INTERNAL = re.compile(r"[%#]\w|frozenset|what was mentioned earlier")


def said(text):
    compiled = workshop(grid=True)
    parts = card_parts(text, compiled)
    assert parts, f"{text} does not compile"
    return read_back(parts, compiled.program)


def test_every_class_of_node_has_a_wording():
    abstract = {ir.Node, ir.Expr, ir.Effect, ir.Standing}
    classes = {each for each in vars(ir).values() if isinstance(each, type) and issubclass(each, ir.Node)}
    assert sorted(each.__name__ for each in classes - abstract - set(WORDINGS)) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Deal 2 harm to a beast.", "you choose 1 beast; deal 2 harm to the chosen beast"),
        (
            "Deal 1d2 fiery harm to each other player.",
            "deal 1d2 fiery harm to (each player other than you), all at once",
        ),
        (
            "Deal 1 harm to a random piece twice.",
            "repeat 2 times [chance picks 1 piece in play; deal 1 harm to the picked piece]",
        ),
        (
            "Deal 1 harm to a beast. If you have 3 or more coins, deal 2 harm to it instead.",
            "you choose 1 beast; if you have at least 3 coins [deal 2 harm to the chosen beast]; "
            "otherwise [deal 1 harm to the chosen beast]",
        ),
        (
            "Reveal the top card of your deck. If it is a Trinket, put it into your hand.",
            'let "that card" be the top card in your deck; reveal that card; '
            "if that card is a Trinket [put that card into your hand]",
        ),
        (
            "Create a Trinket in your hand. It gains 1 coin.",
            "create 1 Trinket in your hand; the Trinket just created gains 1 coin",
        ),
        (
            "Deal 2 harm to a beast. Gain that many coins.",
            "you choose 1 beast; deal 2 harm to the chosen beast; "
            "you gain coins equal to the amount of the harm just dealt",
        ),
        (
            "You may lose 1 coin. If you do, draw a card.",
            "you choose whether to do this, in full or not at all [you lose 1 coin]; if that is done [you draw 1 card]",
        ),
        ("Lose 2 coins or scars in any mix.", "you lose 2 (coins or scars), in any mix, as you choose"),
        (
            "Move 1 coin from a player to yourself.",
            "you choose 1 player; move 1 coin from the chosen player to you, as far as there are any",
        ),
        ("Each player takes a turn.", "for each player, one at a time in no stated order [that player takes a turn]"),
        ("Take up to 2 actions.", "up to 2 times, until you stop [you take any one legal action]"),
        ("If you have taken harm this turn, draw a card.", "if (you took 1 or more harm) this turn [you draw 1 card]"),
        ("If no hurt beast is tired, draw a card.", "if there is no hurt tired beast [you draw 1 card]"),
        (
            "A beast has +1 might until the end of the round.",
            "you choose 1 beast; from now until the end of the current round [the chosen beast has +1 might]",
        ),
        ("Become tired until a player rests.", "you become tired until the next time a player rests"),
        (
            "Whenever a beast takes harm from a player, that player draws a card.",
            "whenever a beast takes 1 or more harm from a player [the player it came from draws 1 card]",
        ),
        ("When this enters your table, gain 1 coin.", "whenever this enters your table [you gain 1 coin]"),
        (
            "If a beast would take non-fiery harm, reduce that harm by 1.",
            "if a beast would take 1 or more non-fiery harm, before it happens [reduce that amount by 1]",
        ),
        ("Deal 2 harm to target beast.", "you choose 1 beast to target; deal 2 harm to the chosen beast"),
        ("Whenever you spend coins, pay 1 scar.", "whenever you spend 1 or more coins [you spend 1 scar]"),
        (
            "Whenever one or more players rest, gain that many coins.",
            "whenever a player rests (once for all that happen together), once that action is paid for "
            "[you gain coins equal to the number of those players]",
        ),
        ("Tired players can't rest.", "a tired player cannot rest"),
        (
            "Move to an empty square adjacent to you.",
            "you choose 1 non-occupied square in play adjacent to you; move you onto the chosen square",
        ),
    ],
)
def test_wording(text, expected):
    assert said(text) == expected


def test_the_words_come_from_the_meaning_and_not_from_the_text():
    assert said("+2 coins.") == said("You gain two coins.") == "you gain 2 coins"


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


@cache
def samples():
    """Trees of every sort, each with its program."""
    compiled = workshop(grid=True)
    found = [(part, compiled.program) for text in SENTENCES + GRID_SENTENCES for part in card_parts(text, compiled)]
    ruling = compiled.question(f"given: {SITUATION} Ana's deck is shuffled. It is Ana's turn.", "question")
    return [*found, (ruling.steps[0].effect, compiled.program)]


def with_node(tree, old, new):
    if tree is old:
        return new
    if isinstance(tree, tuple):
        return tuple(with_node(each, old, new) for each in tree)
    if not is_dataclass(tree):
        return tree
    values = {each.name: with_node(getattr(tree, each.name), old, new) for each in fields(tree) if each.compare}
    return replace(tree, **values)


def test_every_switch_on_a_node_shows():
    switches, shown = set(), set()
    for tree, program in samples():
        for node in walk(tree):
            for name in (each.name for each in fields(node) if each.type == "bool"):
                switch = type(node).__name__, name
                switches.add(switch)
                flipped = with_node(tree, node, replace(node, **{name: not getattr(node, name)}))
                if switch not in shown and read_back(flipped, program) != read_back(tree, program):
                    shown.add(switch)
    assert len(switches) > 10
    assert switches - shown == set()


def test_no_two_samples_read_alike_or_show_an_internal_name():
    read = [said(text) for text in SENTENCES + GRID_SENTENCES]
    assert len(set(read)) == len(read)
    assert [each for each in read if INTERNAL.search(each)] == []


def test_a_situation_reads_back():
    ruling = workshop().question("given: Ana is a player with 2 coins.", "question")
    assert read_back(ruling.steps[0].effect, workshop().program) == (
        "to begin with, Ana is a new player; to begin with, Ana's coin is 2"
    )


def test_descriptions_amendments_and_lists():
    program = workshop().program
    tired = Description(program.kinds["beast"].type, "beast", "%1", tests=[ir.Attribute(ir.Var("%1"), "tired")])
    assert read_back(tired, program) == "the tired beasts"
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
