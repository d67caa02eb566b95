"""Text that can never work is warned of, and its twin that only seldom works is not."""

import pytest
from support import compile_text

import rulewright
from rulewright.compiler.checks.flow import flow_findings

WORLD = """\
kind pilot, 2 of them:
    number thrust = 1, at most 3
    counter fuel, at most 4
    counter scrap
    counter medal
    status stalled
    zone deck, of cards, ordered
    zone hand, of cards, at most 3
    zone hull, of cards, active
    zone void, of cards
kind card:
    number price = 0, at least 0
kind module is a card
kind stunt is a card
event {pilot} draws {N: number} cards: Put the top N cards of the pilot's deck into the pilot's hand.
event {pilot} takes {N: number} damage: The pilot gains N scrap.
action {pilot} plays {card: card in the pilot's hand}:
    cost: Lose fuel equal to the card's price.
    If the card is a module, put it into your hull.
    Otherwise, put it into your void.
    Resolve the card.
action {pilot} refuels: Gain 2 fuel. Become stalled. Take 1 damage.
action {pilot} repairs:
    cost: Lose 1 scrap.
    Gain 1 medal. You stop being stalled.
period game:
    Create 2 pilots.
    For each pilot in turn: Create each card in that pilot's deck.
    Repeat until the game ends: Each pilot in turn takes a turn.
period turn, of a pilot: Draw a card. Take an action.
rule Ace: As soon as a pilot has 9 or more medals, that pilot wins.
module Fin: At the start of your turn, gain 1 fuel.
stunt Roll: Gain 1 fuel.
"""
HEAT = "extend kind pilot:\n    counter heat\nstunt Dud: If you have 5 or more heat, gain 1 medal.\n"
CLOCK = (
    "counter hour\nrule Tick: At the start of each turn, the game gains 1 hour.\n"
    "stunt Dud: If the hour is 7 or more, gain 1 medal.\n"
)
# The code, the dead text, and what brings it to life: a change, or more text.
CASES = {
    "above a cap": ("dead-text", "stunt Dud: If you have 5 or more fuel, gain 1 medal.", ("5", "4")),
    "above what a zone holds": (
        "dead-text",
        "stunt Dud: If you have 4 or more cards in your hand, gain 1 medal.",
        ("4", "2"),
    ),
    "a number that nothing raises": (
        "dead-text",
        "stunt Dud: If your thrust is 2 or more, gain 1 medal.",
        "module Jet: You have +1 thrust.",
    ),
    "more than one player's own copies give": (
        "dead-text",
        "module Jet: You have +1 thrust.\nstunt Dud: If your thrust is 3 or more, gain 1 medal.",
        "stunt Tow: Put a module in another pilot's hull into your hull.",
    ),
    "more than the copies on one side give": (
        "dead-text",
        "extend kind module:\n    number mass = 1\nmodule Jet: Your modules have +1 mass.\n"
        "stunt Dud: If there is a module with 3 or more mass, gain 1 medal.",
        ("Your modules", "Modules"),
    ),
    "what the turn's last step has taken": (
        "dead-text",
        "extend period turn: Lose all your fuel.\n"
        "module Dud: At the end of your turn, if you have 2 or more fuel, gain 1 medal.",
        "module Tap: At the end of your turn, gain 2 fuel.",
    ),
    "past an ending, where an event resolves cards": (
        "dead-text",
        "event {card} misfires: Resolve the card.\n"
        "action {pilot} tests {card: card in the pilot's hand}: The card misfires.\n"
        "module Dud: At the start of your turn, if you have 9 or more medals, gain 1 fuel.",
        ("have 9", "have 8"),
    ),
    "a banned action, whose body changes what the ban reads": (
        "dead-text",
        "rule Idle: Stalled pilots can't refuel.\nmodule Dud: Whenever a stalled pilot refuels, gain 1 medal.",
        ("Whenever", "After"),
    ),
    "a gain that is too large": (
        "dead-text",
        "module Dud: Whenever you gain 5 or more fuel, gain 1 medal.\nstunt Tank: Gain 9 fuel.",
        ("5", "4"),
    ),
    "a contradiction": (
        "dead-text",
        "stunt Dud: If you have 3 or more scrap and you have at most 2 scrap, gain 1 medal.",
        ("most 2", "most 3"),
    ),
    "too dear": ("dead-text", "stunt Dud:\n    price: 5\n    Gain 1 medal.", "module Coupon: Your stunts cost 1 less."),
    "too dear but for a gift": (
        "dead-text",
        "stunt Dud:\n    price: 5\n    Gain 1 medal.",
        "stunt Gift: Play a stunt for free.",
    ),
    "an offer that cannot be paid": (
        "dead-text",
        "stunt Dud: You may lose 5 fuel. If you do, gain 1 medal.",
        ("5", "4"),
    ),
    "an action that cannot be paid": (
        "dead-text",
        "action {pilot} leaps:\n    cost: Lose 5 fuel.\n    Gain 1 medal.",
        ("5", "4"),
    ),
    "the wrong zone": (
        "dead-text",
        "stunt Dud: Put a module in your void into your hand.",
        "stunt Shed: Put a module in your hull into your void.",
    ),
    "never in play": (
        "never-fires",
        "stunt Dud: At the start of your turn, gain 1 medal.",
        "stunt Weld: Put a stunt in your void into your hull.",
    ),
    "two bans": (
        "target-forbidden",
        "stunt Dud: Each pilot takes 1 damage.\nrule One: Stalled pilots can't take damage.\n"
        "rule Two: Non-stalled pilots with at most 4 fuel can't take damage.",
        ("most 4", "most 3"),
    ),
    "too dear for the one discount": (
        "dead-text",
        "stunt Dud:\n    price: 6\n    Gain 1 medal.\nrule Sale: Stunts cost 1 less.",
        ("1 less", "2 less"),
    ),
    "more than it is ever set to": (
        "dead-text",
        f"{HEAT}rule Warm: At the start of each pilot's turn, set that pilot's heat to 4.",
        ("heat to 4", "heat to 5"),
    ),
    "more than a test lets it reach": (
        "dead-text",
        f"{HEAT}stunt Stoke: If you have at most 2 heat, gain 2 heat.",
        ("most 2", "most 3"),
    ),
    "a limit that a replacement could break": (
        "dead-text",
        f"{HEAT}stunt Stoke: If you have at most 2 heat, gain 2 heat.",
        "module Fan: If you would gain heat, double it.",
    ),
    "a limit that one more card breaks": (
        "dead-text",
        f"{HEAT}stunt Stoke: If you have at most 2 heat, gain 2 heat.",
        "stunt Fan: Gain 1 heat.",
    ),
    "a hit larger than any": (
        "dead-text",
        "module Dud: Whenever you take 3 or more damage, gain 1 medal.\nstunt Ram: Each pilot takes 2 damage.",
        "module Crack: If you would take damage, increase that damage by 1.",
    ),
    "a gain larger than any": (
        "dead-text",
        "module Dud: Whenever you gain 2 or more scrap, gain 1 medal.",
        "stunt Ram: Each pilot takes 2 damage.",
    ),
    "more cards than are made": (
        "dead-text",
        "stunt Dud: If there are 5 or more stunts in your void, gain 1 medal.",
        "stunt Echo: Create a Roll in your void.",
    ),
    "more players than there are": ("dead-text", "stunt Dud: If there are 3 or more pilots, gain 1 medal.", ("3", "2")),
    "a zone that it never enters": (
        "dead-text",
        "module Dud: When this enters your void, gain 1 medal.",
        "stunt Shed: Put a module in your hull into your void.",
    ),
    "an event that is never done to its kind": (
        "never-fires",
        "event {card} is lost: Put the card into its owner's void.\n"
        "module Dud: Whenever a module is lost, gain 1 medal.\n"
        "stunt Shed: A stunt in your hand is lost.",
        ("A stunt in", "A card in"),
    ),
    "always banned": (
        "dead-text",
        "stunt Dud:\n    price: 3\n    Gain 1 medal.\nrule Censor: Pilots can't play stunts whose price is at least 3.",
        ("least 3", "least 4"),
    ),
    "a gain that is always banned": (
        "target-forbidden",
        "stunt Dud: Each pilot gains 1 scrap.\nrule Clean: Pilots with at most 4 fuel can't gain scrap.",
        ("most 4", "most 3"),
    ),
    "too dear with a surcharge": (
        "dead-text",
        "stunt Dud:\n    price: 3\n    Gain 1 medal.\nrule Duty: Stunts cost 2 more.",
        ("Stunts cost", "While a pilot is stalled, stunts cost"),
    ),
    "more than a stock that only runs down": (
        "dead-text",
        "extend kind pilot:\n    counter wish = 3\nstunt Dud: You may lose 4 wishes. If you do, gain 1 medal.",
        ("= 3", "= 4"),
    ),
    "banned by two rules between them": (
        "dead-text",
        "kind loop is a stunt\nloop Dud: Gain 1 medal.\nrule One: Stalled pilots can't play loops.\n"
        "rule Two: Non-stalled pilots can't play loops.",
        ("Non-stalled pilots", "Non-stalled pilots with at most 3 fuel"),
    ),
    "banned by a status that never goes": (
        "target-forbidden",
        "extend kind pilot:\n    status sworn\nrule Vow: Pilots are sworn.\n"
        "rule Calm: Sworn pilots can't take damage.\nstunt Dud: Take 1 damage.",
        ("Pilots are", "Stalled pilots are"),
    ),
    "without the keyword that would keep it in play": (
        "never-fires",
        "keyword Bolted\nstunt Dud: At the start of your turn, gain 1 medal.\nstunt Nut: Bolted\n"
        "stunt Weld: Put a stunt with Bolted in your void into your hull.",
        "module Glue: Stunts in your void have Bolted.",
    ),
    "amounts that only feed each other": (
        "never-produced",
        "extend kind pilot:\n    counter ore\n    counter bar\nstunt Smelt: Gain 1 bar for each ore you have.\n"
        "stunt Dud: Gain 1 ore for each bar you have.",
        "stunt Mine: Gain 1 ore.",
    ),
    "more than the dice can show": ("dead-text", "stunt Dud: Roll 2d4. If it is 9 or more, gain 1 medal.", ("9", "8")),
    "a hit larger than any, with all that adds to it": (
        "dead-text",
        "module Dud: Whenever you take 4 or more damage, gain 1 medal.\n"
        "module Crack: If a pilot would take damage, increase that damage by 1.",
        ("4 or", "3 or"),
    ),
    "an amount that is always 0": (
        "dead-text",
        "stunt Dud: Gain 1 medal for each stunt in your hull.",
        ("stunt in", "module in"),
    ),
    "a status that its kind never gets": (
        "dead-text",
        "extend kind card:\n    status bent\nstunt Bend: Each stunt in your void becomes bent.\n"
        "stunt Dud: If there is a bent module in your hull, gain 1 medal.",
        ("Each stunt in your void", "Each card in your hull"),
    ),
    "a cure for what its kind never gets": (
        "dead-text",
        "extend kind card:\n    status bent\nstunt Bend: Each stunt in your void becomes bent.\n"
        "stunt Dud: Each module in your hull stops being bent.",
        ("Each stunt in your void", "Each card in your hull"),
    ),
    "always prevented": (
        "target-forbidden",
        "stunt Dud: Take 2 damage.\nrule Foam: If a pilot would take damage, prevent it.",
        ("If a pilot", "If a stalled pilot"),
    ),
    "an event that only it could lead to": (
        "never-produced",
        "extend kind pilot:\n    counter ore\nevent {pilot} digs\nstunt Pick: If you have an ore, you dig.\n"
        "module Dud: Whenever you dig, gain 1 ore.",
        "stunt Mine: Gain 1 ore.",
    ),
    "a trigger on what is banned": (
        "dead-text",
        "rule Limp: Stalled pilots can't play cards.\nstunt Dive: Become stalled.\n"
        "module Dud: Whenever a stalled pilot plays a card, gain 1 medal.",
        ("Whenever", "After"),
    ),
    "more deeds than fit in a turn": (
        "dead-text",
        "module Dud: At the end of your turn, if you have played 2 or more cards this turn, gain 1 medal.",
        "stunt Rush: Take an action.",
    ),
    "a second time that never comes": (
        "dead-text",
        "module Dud: The second time you repair each turn, gain 1 fuel.",
        ("each turn", "each game"),
    ),
    "more than one turn gives": (
        "dead-text",
        f"{HEAT}action {{pilot}} stokes: Gain 4 heat.\n"
        "rule Cool: At the end of each turn, each pilot loses all their heat.",
        ("each pilot loses", "each stalled pilot loses"),
    ),
    "more than a rule lets stand": (
        "dead-text",
        f"{HEAT}action {{pilot}} stokes: Gain 2 heat.\n"
        "rule Vent: As soon as a pilot has 3 or more heat, that pilot loses all their heat.",
        ("3 or more", "7 or more"),
    ),
    "more than ends the game": (
        "dead-text",
        "stunt Dud: If you have 10 or more medals, gain 1 fuel.",
        ("10", "8"),
    ),
    "more than all the copies of a bonus": (
        "dead-text",
        "extend kind pilot:\n    number rank = 1\nmodule Pip: You have +1 rank.\n"
        "stunt Dud: If your rank is 4 or more, gain 1 medal.",
        ("+1", "+3"),
    ),
    "a hit that only another kind takes": (
        "dead-text",
        "kind drone\nevent {target: pilot or drone} suffers {N: number} harm\n"
        "stunt Zap: Create a drone. Each drone suffers 3 harm. Each pilot suffers 1 harm.\n"
        "module Dud: Whenever a pilot suffers 2 or more harm, gain 1 medal.",
        ("1 harm", "2 harm"),
    ),
    "a loss larger than any": (
        "dead-text",
        "module Dud: Whenever you lose 2 or more scrap, gain 1 medal.",
        "stunt Wipe: Lose 2 scrap.",
    ),
    "a status that has always just been cleared": (
        "dead-text",
        "rule Reset: At the end of each turn, each pilot stops being stalled.\n"
        "module Dud: At the start of your turn, if you are stalled, gain 1 medal.",
        "module Choke: At the end of your turn, become stalled.",
    ),
    "a look back at a turn that has only begun": (
        "dead-text",
        "module Dud: At the start of your turn, if you have taken damage this turn, gain 1 medal.",
        "module Leak: At the start of your turn, take 1 damage.",
    ),
    "the start of the game, before it is made": (
        "dead-text",
        "module Dud: At the start of the game, gain 1 medal.",
        ("the game", "your turn"),
    ),
    "leaving play, which it never does": (
        "dead-text",
        "module Dud: When this leaves play, gain 1 medal.",
        "stunt Shed: Put a module in your hull into your void.",
    ),
    "more than a rule leaves as a turn starts": (
        "dead-text",
        "extend kind pilot:\n    counter heat\naction {pilot} stokes: Gain 5 heat.\n"
        "rule Vent: As soon as a pilot has 3 or more heat, that pilot loses all their heat.\n"
        "module Dud: At the start of your turn, if you have 3 or more heat, gain 1 medal.",
        ("3 or more heat, that", "6 or more heat, that"),
    ),
    "a full hand, which it has just left": (
        "dead-text",
        "stunt Dud: If you have 3 or more cards in your hand, gain 1 medal.",
        "module Rack: Whenever a card enters your void, draw a card.",
    ),
    "more than its own price leaves": (
        "dead-text",
        "stunt Dud:\n    price: 2\n    If you have 3 or more fuel, gain 1 medal.",
        "module Rebate: Whenever you play a stunt, gain 1 fuel.",
    ),
    "what the action requires not to be": (
        "dead-text",
        "action {pilot} dives:\n    requires: The pilot is not stalled.\n    cost: Lose 1 fuel.\n    Gain 1 medal.\n"
        "module Dud: Whenever you dive, if you are stalled, gain 1 medal.",
        "module Choke: Whenever you lose fuel, become stalled.",
    ),
    "the lack of what it has just been given": (
        "dead-text",
        "module Dud: Whenever you gain scrap, if you have no scrap, gain 1 medal.",
        "module Sieve: Whenever you gain scrap, lose 1 scrap.",
    ),
    "a card for someone else's turn": (
        "dead-text",
        "stunt Dud: If it is not your turn, gain 1 medal.",
        "module Reflex: Whenever another pilot refuels, you may play a stunt.",
    ),
    "another's action in your turn": (
        "dead-text",
        "module Dud: Whenever another pilot refuels during your turn, gain 1 medal.",
        "stunt Dare: Another pilot takes an action.",
    ),
    "a search of what it has found empty": (
        "dead-text",
        "stunt Dud: If your hand is empty, put a card from your hand into your void.",
        ("hand is", "deck is"),
    ),
    "a loss of what it has found to be none": (
        "dead-text",
        "stunt Dud: If you have no scrap, lose 2 scrap.",
        ("no scrap", "no fuel"),
    ),
    "the absence of its own kind": (
        "dead-text",
        "module Dud: While you control no modules, Rolls cost 1 more.",
        ("no modules", "no Fins"),
    ),
    "a discount on what is free": ("dead-text", "module Dud: Rolls cost 1 less.", ("less", "more")),
    "as much as has already won": ("dead-text", "stunt Dud: If you have 9 or more medals, gain 1 fuel.", ("9", "8")),
    "a turn after the last": (
        "dead-text",
        f"{CLOCK}rule Dusk: At the end of each turn, if the hour is 6 or more, the game ends.",
        ("is 6", "is 7"),
    ),
    "a turn after the winner is named": (
        "dead-text",
        f"{CLOCK}rule Dusk: At the end of each turn, if the hour is 6 or more, each pilot with the most medals wins.",
        ("the most medals", "5 or more medals"),
    ),
    "more than a card in play can bear": (
        "dead-text",
        "extend kind card:\n    number frame = 2\n    counter dent\n"
        "action {pilot} rams {module}: The module gains 9 dents.\n"
        "rule Wreck: As soon as a module's dents are at least its frame, put it into its owner's void.\n"
        "stunt Dud: Each module with 2 or more dents loses 1 dent.",
        "module Plate:\n    frame: 3",
    ),
    "a status that only other things get": (
        "dead-text",
        "kind hulk:\n    status lit\nextend kind pilot is a hulk\nextend kind module is a hulk\n"
        "stunt Flare: A module becomes lit.\nmodule Dud: While you are lit, Rolls cost 1 more.",
        ("A module becomes", "A hulk becomes"),
    ),
    "a large hit of a sort that is always small": (
        "dead-text",
        "event {pilot} feels {N: number} drag:\n    tags: icy\n    The pilot gains N scrap.\n"
        "stunt Sleet: Feel 1 icy drag.\nstunt Gale: Feel 5 drag.\n"
        "module Dud: Whenever you feel 2 or more icy drag, gain 1 medal.",
        "module Frost: If you would feel drag, that drag is icy.",
    ),
    "more than a slot allows": (
        "dead-text",
        "action {pilot} boasts {N: number from 1 to 3} times: Gain N medals.\n"
        "module Dud: Whenever you gain 4 or more medals, gain 1 fuel.",
        ("to 3", "to 4"),
    ),
    "more symbols than the dice have": (
        "dead-text",
        "die Wind die: gust, calm\nstunt Dud: Roll 2 Wind dice. If you rolled 3 or more gusts, gain 1 medal.",
        ("gust, calm", "2 gusts, calm"),
    ),
    "a cost beyond a whole family": (
        "dead-text",
        "extend kind pilot:\n    counter red cell is a cell, at most 2\n    counter blue cell is a cell, at most 1\n"
        "action {pilot} charges: Gain 1 red cell and 1 blue cell.\n"
        "stunt Dud: You may spend 4 cells. If you do, gain 1 medal.",
        ("4", "3"),
    ),
    "text that is put off": (
        "dead-text",
        "stunt Dud: At the end of this turn, if you have 5 or more fuel, gain 1 medal.",
        ("5", "4"),
    ),
    "text that is granted": (
        "dead-text",
        'module Dud: Fins have "Whenever you gain 5 or more fuel, gain 1 medal."',
        ("5", "2"),
    ),
    "what a rule always replaces": (
        "dead-text",
        "rule Hardy: If a pilot would take damage, that pilot gains 1 scrap instead.\n"
        "module Dud: Whenever you take damage, gain 1 medal.",
        ("a pilot would", "a stalled pilot would"),
    ),
    "what its own card forbids": (
        "dead-text",
        "event {module} cracks: Put the module into its owner's void.\n"
        "action {pilot} rams {module}: The module cracks.\n"
        "module Dud:\n    This can't crack.\n    Whenever this cracks, gain 1 medal.",
        ("This can't", "While you are stalled, this can't"),
    ),
    "a counter that a rule forbids": (
        "dead-text",
        f"{HEAT}rule Cold: Pilots can't gain heat.\nstunt Burn: Gain 5 heat and 1 medal.",
        ("Pilots can't", "Stalled pilots can't"),
    ),
    "bans on those with a keyword and without": (
        "target-forbidden",
        "keyword Light\nmodule Sail: Light\nextend kind module:\n    status bent\n"
        "rule Supple: Modules with Light can't become bent.\nrule Stiff: Modules without Light can't become bent.\n"
        "stunt Dud: A module becomes bent.",
        ("Modules without Light", "Sails"),
    ),
    "supplies in a circle": (
        "never-produced",
        "extend kind pilot:\n    counter ore\n    counter bar\n"
        "action {pilot} smelts:\n    cost: Lose 1 ore.\n    Gain 1 bar.\n"
        "stunt Dud: If you have a bar, gain 2 ore.",
        "stunt Mine: Gain 1 ore.",
    ),
}


def found_in(text):
    compiled = compile_text(f"{text}\n", WORLD)
    assert not compiled.diagnostics()
    return [each for each in flow_findings(compiled.program) if {"Dud", "pilot leaps"} & {*each.rules}]


@pytest.mark.parametrize("name", CASES)
def test_dead_text_is_warned_of_and_its_twin_is_not(name):
    code, text, cure = CASES[name]
    assert [(each.code, each.severity) for each in found_in(text)] == [(code, "warning")]
    assert found_in(f"{text}\n{cure}" if isinstance(cure, str) else text.replace(*cure)) == []


def test_text_that_is_not_given_might_make_anything_possible_but_passing_a_cap():
    gap = '\nstunt Smudge: gap: "the card is cut off"'
    assert found_in(CASES["too dear"][1] + gap) == []
    assert [each.code for each in found_in(CASES["above a cap"][1] + gap)] == ["dead-text"]


def test_a_trigger_is_dead_on_a_card_that_is_in_play_only_while_it_is_played():
    world = WORLD.replace(
        "    If the card is a module, put it into your hull.\n    Otherwise, put it into your void.\n"
        "    Resolve the card.",
        "    Put the card into your hull. Resolve the card.\n    If the card is a stunt, put it into your void.",
    )

    def codes(text):
        return [each.code for each in flow_findings(compile_text(text, world).program) if "Dud" in each.rules]

    assert codes("stunt Dud: Whenever a pilot repairs, gain 1 medal.\n") == ["never-fires"]
    assert codes("stunt Dud: Take 1 damage. Whenever a pilot takes damage, gain 1 medal.\n") == []


def test_a_library_game_has_dead_abilities_and_cards_too(tmp_path):
    def dead(cap, ban):
        (path := tmp_path / f"game{cap}.rules").write_text(
            "use: decks, turns, costs\n"
            f"extend kind player:\n    counter silk is a resource, at most {cap}\n"
            "extend kind card:\n    cost: 1\nkinds loom, fad are cards\n"
            "action {player} spins: Gain 2 silk.\n"
            "period game:\n    Create 2 players.\n"
            "    For each player in turn: Create each card in that player's deck.\n"
            "    Repeat until the game ends: Take a round.\n"
            "replace period turn, of a player: Draw a card. Take up to 2 actions.\n"
            f"rule Taste: {ban} can't play fads.\nfad Ruff: Draw a card.\nloom Frame: Spend 5 silk: Draw 2 cards.\n"
        )
        found = rulewright.load(path).check(select=["dead-text"]).findings
        return sorted(each.rules[0] for each in found)

    assert dead(4, "Players") == ["Frame", "Ruff"]
    assert dead(5, "Players with 2 or more silk") == []


ON_THE_LIBRARIES = """\
use: decks, turns, health, exhaustion, combat
extend kind player:
    counter heat
    counter medal
    status sworn
kind drone is a card:
    status bent
kinds module, stunt are cards
replace define {card} stays in play: The card is not a stunt.
period game:
    Create 2 players.
    For each player in turn: Create each card in that player's deck.
    Repeat until the game ends: Take a round.
replace period turn, of a player: Draw a card. Take up to 2 actions. You stop being sworn.
drone Wasp:
    power: 1
    health: 2
stunt Zap: Deal 2 damage to any target. A drone becomes bent. Become sworn.
stunt Stoke: If you have at most 2 heat, gain 2 heat.
module Fin: At the start of your turn, gain 1 medal.
rule Ace: As soon as a player has 9 or more medals, that player wins.
"""
LIBRARY_CASES = {
    "a kind that never dies": (
        "stunt Dud: Return a module from your discard pile to your hand.",
        "stunt Wreck: Destroy a module.",
    ),
    "a banned attack": (
        "rule Limp: Bent drones can't attack.\nmodule Dud: Whenever a bent drone attacks, gain 1 medal.",
        ("Bent drones", "Modules"),
    ),
    "a trigger on a card that is gone at once": (
        "stunt Dud: Whenever a drone dies, gain 1 medal.",
        "rule Backfire: Whenever a stunt enters play, deal 2 damage to each drone.",
    ),
    "the same, where a rule counts hands": (
        "stunt Dud: Whenever a drone dies, gain 1 medal.",
        "rule Drained: As soon as a player has no cards in their hand, each drone dies.",
    ),
    "its own condition, which a rule forbids": (
        "rule Vow: Sworn players can't play stunts.\n"
        "stunt Dud:\n    Play this only if you are sworn.\n    Gain 1 medal.",
        ("play stunts", "play modules"),
    ),
    "a status that the turn's last step clears": (
        "module Dud: At the end of your turn, if you are sworn, gain 1 medal.",
        ("end of your", "start of your"),
    ),
    "more than a test lets it reach": ("stunt Dud: If you have 5 or more heat, gain 1 medal.", ("5", "4")),
    "someone else's turn": ("stunt Dud: If it is not your turn, gain 1 medal.", ("not your", "your")),
    "more than one player's own copies give": (
        "module Jet: Your drones have +1 power.\nstunt Dud: Destroy a drone with 3 or more power.",
        ("3 or", "2 or"),
    ),
}


@pytest.mark.parametrize("name", LIBRARY_CASES)
def test_what_the_libraries_bring_does_not_hide_dead_text(name, tmp_path):
    def warned(text):
        (path := tmp_path / "game.rules").write_text(f"{ON_THE_LIBRARIES}{text}\n")
        found = rulewright.load(path).check(select=["flow"]).findings
        return [each.severity for each in found if "Dud" in each.rules or each.severity == "error"]

    text, cure = LIBRARY_CASES[name]
    assert warned(text) == ["warning"]
    assert warned(f"{text}\n{cure}" if isinstance(cure, str) else text.replace(*cure)) == []


def test_a_trigger_on_a_counter_of_the_game_itself_is_followed():
    text = "counter tide, at most 3\nstunt Wave: The game gains 1 tide.\n"
    text += "rule Ebb: As soon as the tide is 3, the players lose.\n"
    text += "module Dud: Whenever the game gains {}, gain 1 medal."
    assert found_in(text.format("tide")) == []
    assert [each.code for each in found_in(text.format("4 or more tide"))] == ["dead-text"]


def test_a_card_that_works_only_as_it_is_discarded_need_not_be_affordable():
    text = (
        "event {pilot} dumps {card: card in the pilot's hand}: Put the card into the pilot's void.\n"
        "action {pilot} clears {card: card in the pilot's hand}: The pilot dumps the card.\n"
        "stunt Dud:\n    price: 9\n    When you dump this, gain 1 medal."
    )
    assert found_in(text) == []
    assert [each.code for each in found_in(f"{text}\n    Gain 1 fuel.")] == ["dead-text"]


def test_cards_that_nothing_draws_are_one_finding(tmp_path):
    (path := tmp_path / "game.rules").write_text(ON_THE_LIBRARIES.replace("Draw a card. ", ""))
    found = [each for each in rulewright.load(path).check(select=["dead-text"]).findings if "played" in each.message]
    assert [each.rules for each in found] == [("Stoke", "Zap")]


def test_a_mark_of_the_compilers_own_is_no_status_to_give(tmp_path):
    (path := tmp_path / "game.rules").write_text(
        f"{ON_THE_LIBRARIES}stunt Ram: This can't be cancelled. Gain 1 medal.\n"
    )
    assert rulewright.load(path).check(select=["dead-text"]).findings == ()
