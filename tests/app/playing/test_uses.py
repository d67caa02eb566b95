import pytest

import rulewright

GAME = """
kind player, 2 of them:
    zone hand, of cards
    zone table, of cards, active
kind card
zone heap, of cards, ordered
card Axe
card Orc
period game:
    Create 2 players. Let the host be the first player. Let the guest be the last player.
    Create an Axe in the host's hand. Create an Orc in the guest's hand.
    The host takes a turn. The host wins.
period turn, of a player:
    Let the tool be the Axe in your hand. Let the foe be the Orc in your opponent's hand.
    DOING
define opponent: a player other than you
"""


def cards(write, doing, more=""):
    report = rulewright.load(write(GAME.replace("DOING", doing) + more)).simulate(1, bots="random")
    assert report.ok
    return report.cards


@pytest.mark.parametrize(
    ("header", "doing", "axe", "orc"),
    [
        ("event {card} attacks {victim: card}", "The tool attacks the foe.", "attacks", "attacked"),
        (
            "action {player} sends {card} against {victim: card}",
            "Send the tool against the foe.",
            "sent",
            "card sent against it",
        ),
        ("event {player} adds {card} to the roll", "Add the tool to the roll.", "added to the roll", None),
        ("to ward off {card}", "Ward off the foe.", None, "warded off"),
        ("event {card} takes {N: number} damage", "The foe takes 2 damage.", None, "takes damage"),
        ("to deal {N: number} harm to {card}", "Deal 2 harm to the foe.", None, "harm dealt to it"),
        ("event {player} sets out with {card}", "Set out with the tool.", "set out with it", None),
        (
            "event {player} moves to {goal: card} with {card}",
            "Move to the foe with the tool.",
            "moved to goal with it",
            "moved to",
        ),
        ("event {player} drops {card}", "Drop the tool.", "dropped", None),
    ],
)
def test_a_card_is_counted_under_the_verb_as_it_applies_to_that_card(write, header, doing, axe, orc):
    found = cards(write, doing, f"{header}:\n    Nothing happens.\n")
    assert [each.uses for each in found] == [{way: 1} if way else {} for way in (axe, orc)]


@pytest.mark.parametrize(
    ("doing", "ways"),
    [
        ("Put a card from your hand into the heap.", ["put into the heap"]),
        ("Put your hand into your table.", ["put into play"]),
        ("Remove each Axe in your hand from the game.", ["removed from the game"]),
        ("Reveal a card in your hand.", ["revealed"]),
        ("Put your hand into the heap. Put the top card of the heap into your hand.", []),
    ],
)
def test_a_card_that_the_rules_single_out_takes_part_but_not_one_that_is_only_dealt(write, doing, ways):
    axe, _ = cards(write, doing)
    assert ([*axe.uses], axe.games) == (ways, len(ways))


def test_a_card_that_a_rival_aims_at_is_still_its_holders(write):
    axe, orc = cards(write, "The tool attacks the foe.", "event {card} attacks {victim: card}:\n    Nothing happens.\n")
    assert (axe.used.wins, axe.used.of, orc.used.wins, orc.used.of) == (1, 1, 0, 1)
