"""Conflicts that show only after earlier moves, or by way of a rule that neither text names."""

import pytest
from support import compile_text

from rulewright.runtime.engine import Machine
from rulewright.runtime.witness.lint import lint

WORLD = """\
kind keeper:
    counter honey
    counter wax
    zone hand, of cards
    zone shed, of cards, active
kind wasp:
    counter sting
kind card:
    number price = 1, at least 0
kinds tool, song are cards
period turn, of a keeper: Take up to 3 actions.
event {wasp} drops: Remove the wasp from the game.
action {keeper} plays {card: card in the keeper's hand}:
    cost: Lose honey equal to the card's price.
    Put the card into your shed.
action {keeper} swats {wasp}: The wasp gains 1 sting.
rule Downed: As soon as a wasp has 4 or more stings, it drops.
wasp Drone
"""
DUSK = "At the end of your turn, "
CASES = {
    "two earlier moves to pay for": (
        "order-conflict",
        f"tool One: {DUSK}if you have played 2 or more songs this turn, gain 1 wax.\ntool Two: {DUSK}double your wax.",
    ),
    "a look back at what a rule does": (
        "order-conflict",
        f"tool One: {DUSK}each wasp gains 1 sting.\ntool Two: {DUSK}if a wasp dropped this turn, gain 1 wax.",
    ),
    "a discount that the other text deepens": (
        "order-conflict",
        f"tool One: {DUSK}create a Drone.\ntool Lure: Each song in your hand costs 1 less for each wasp.\n"
        f"tool Two: {DUSK}gain 1 wax for each song in your hand whose price is 0.",
    ),
    "the last one taken by a rule": (
        "target-empty",
        "tool One: After you swat a wasp, the wasp with the most stings, then as you choose, gains 1 sting.",
    ),
    "a test of the wrong kind": (
        "target-empty",
        f"tool One: {DUSK}if you have 2 or more cards in your hand, "
        "put the tool in your hand with the lowest price, then as you choose, into your shed.",
    ),
    "a card that must have a keyword": (
        "order-conflict",
        "keyword Swift\nwasp Dart: Swift\ntool One: If a wasp would gain stings, double it.\n"
        "tool Two: If a Swift wasp would gain stings, increase that amount by 1.",
    ),
    "a discount that the floor hides": (
        "order-conflict",
        "extend kind card:\n    number bulk = 0, at least 0\n"
        "tool One: Songs have -1 bulk.\ntool Two: Songs' bulk is doubled.",
    ),
    "a return from a fall that takes a large hit": (
        "open-point",
        "extend kind card:\n    counter crack\naction {keeper} bangs {tool}: The tool gains 3 cracks.\n"
        "rule Broken: As soon as a tool has 6 or more cracks, put it into its owner's hand.\n"
        "song One: Put a tool from your hand into your shed.",
    ),
    "a keyword that a third card gives": (
        "order-conflict",
        "keyword Swift\ntool Wind: Wasps have Swift.\ntool One: If a wasp would gain stings, double it.\n"
        "tool Two: If a Swift wasp would gain stings, increase that amount by 1.",
    ),
    "a keyword that was given earlier": (
        "order-conflict",
        "keyword Swift\nsong Gust: Each wasp has Swift permanently.\n"
        "tool One: If a wasp would gain stings, double it.\n"
        "tool Two: If a Swift wasp would gain stings, increase that amount by 1.",
    ),
    "cards of different names": (
        "order-conflict",
        f"song Air\nsong Reel\ntool Two: {DUSK}put a song from your hand into your shed.\n"
        f"tool One: {DUSK}if the number of different names among songs in your hand is at least 2, gain 1 wax.",
    ),
    "a card that someone else owns": (
        "order-conflict",
        f"tool One: {DUSK}gain 1 wax for each song in your shed that you do not own.\ntool Two: {DUSK}double your wax.",
    ),
    "many cards, and none of the kind": (
        "target-empty",
        f"tool One: {DUSK}if you have 3 or more cards in your hand, "
        "put the song in your hand with the lowest price, then as you choose, into your shed.",
    ),
    "a new thing each time round": (
        "trigger-loop",
        "tool One: Whenever a wasp drops, create a Drone.\ntool Two: Whenever a wasp is created, it gains 4 stings.",
    ),
    "a card and its copy": (
        "trigger-loop",
        "tool One: Whenever another keeper gains wax, if you have a honey and that keeper has more wax than you, "
        "gain 3 wax.",
    ),
    "an offer each time round": (
        "trigger-loop",
        "tool One: Whenever you gain wax, spend 1 wax to gain 1 honey.\ntool Two: Whenever you lose wax, gain 2 wax.",
    ),
}


def test_an_invariant_is_tried_with_the_sort_of_card_that_could_break_it():
    world = WORLD.replace(
        "    Put the card into your shed.",
        "    If the card is a song, remove it from the game.\n    Otherwise, put it into your shed.",
    ).replace("kinds tool, song", "kinds song, tool, toy")
    compiled = compile_text('invariant "Room": Every keeper has at most 3 toys in their shed.\n', world)
    found = lint(compiled, Machine(compiled.program))
    assert ("broken-invariant", "confirmed") in [(each.code, each.status) for each in found]


@pytest.mark.parametrize("name", CASES)
def test_it_is_confirmed(name):
    code, text = CASES[name]
    compiled = compile_text(f"{text}\n", WORLD)
    assert not compiled.diagnostics()
    found = lint(compiled, Machine(compiled.program), "One")
    assert any((each.code, each.status) == (code, "confirmed") for each in found)
