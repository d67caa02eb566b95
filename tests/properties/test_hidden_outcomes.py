"""Outcomes that are lost if two things are wrongly taken to commute, or to be alike."""

import pytest

import rulewright

WORLD = """\
kind card:
    number price = 1
kind beast:
    counter coin
    status tired
kind player:
    counter coin
    counter sword
    counter shield, at most 2
    counter orb, at most its limit
    counter rune, at most 1
    counter red rune is a rune
    counter blue rune is a rune
    number limit = 1
    status tired
    zone hand, of cards, at most its limit
    zone table, of cards, active
    zone pile, of cards
counter gem
period round
event {player} rests
event {player} prays
event {beast} roars
event {card} glows
"""
RESTS = "Whenever a player rests,"
# Each: the rules, the situation, what happens, and a claim that is true in some outcomes and false in others.
CASES = {
    "a loss, and an offer to pay": (
        [f"{RESTS} that player loses 2 coins.", f"{RESTS} that player may pay 2 coins. If they do, they gain 1 sword."],
        "Ana has 2 coins.",
        "Ana rests.",
        "Ana has 1 sword",
    ),
    "a loss, and a count of what was lost": (
        [f"{RESTS} that player loses 2 coins.", f"{RESTS} that player loses 1 coin and then gains that many swords."],
        "Ana has 2 coins.",
        "Ana rests.",
        "Ana has 1 sword",
    ),
    "a loss, and a payment within a phrase": (
        [
            f"{RESTS} that player loses 1 coin.",
            f"{RESTS} that player tithes.\nevent {{player}} tithes: The player may pay 1 coin to gain 1 sword.",
        ],
        "Ana has 1 coin.",
        "Ana rests.",
        "Ana has 1 sword",
    ),
    "two gains under a cap, one of them counted": (
        [f"{RESTS} that player gains 2 shields.", f"{RESTS} that player gains 1 shield. They gain that many swords."],
        "",
        "Ana rests.",
        "Ana has 1 sword",
    ),
    "two gains under a family's cap": (
        [f"{RESTS} that player gains 1 red rune.", f"{RESTS} that player gains 1 blue rune."],
        "",
        "Ana rests.",
        "Ana has 1 red rune",
    ),
    "one clause under a family's cap": ([], "", "Ana gains 1 red rune and 1 blue rune.", "Ana has 1 red rune"),
    "one clause on a counter and its cap": ([], "", "Ana gains 2 orbs and 1 limit.", "Ana has 2 orbs"),
    "two losses that are looked back on": (
        [f"{RESTS} that player loses 2 coins.", f"{RESTS} that player loses 1 coin."],
        "Ana has 2 coins.",
        "A round starts. Ana rests.",
        "The number of times Ana lost coins this round is 1",
    ),
    "a status, and a past event that records it": (
        [f"{RESTS} that player becomes tired.", f"{RESTS} that player prays."],
        "",
        "A round starts. Ana rests.",
        "The number of times a tired player prayed this round is 1",
    ),
    "the last of a shared stock": (
        ["event the market opens: For each player, the game loses 1 gem and that player gains that many coins."],
        "Ben is a player. The game has 1 gem.",
        "The market opens.",
        "Ana has 1 coin",
    ),
    "a capacity, and a test of it": (
        [f"{RESTS} that player gains 1 limit.", f"{RESTS} if that player's hand is full, that player gains 1 coin."],
        "Ana has 1 card in her hand.",
        "Ana rests.",
        "Ana has 1 coin",
    ),
    "a capacity, and a move that needs it": (
        [f"{RESTS} that player gains 1 limit.", f"{RESTS} put a card from that player's pile into their hand."],
        "Ana has 1 card in her hand. Ana has 1 card in her pile.",
        "Ana rests.",
        "Ana's pile is empty",
    ),
    "a removal, and an event on that thing": (
        [
            "Whenever a beast becomes tired, remove it from the game.",
            "Whenever a beast becomes tired, it roars.",
            "Whenever a beast roars, the game gains 1 gem.",
        ],
        "Rex is a beast.",
        "Rex becomes tired.",
        "The game has 1 gem",
    ),
    "an effect's ending, and a read of what it changes": (
        [f"{RESTS} that player becomes tired.", f"{RESTS} that player gains coins equal to their limit."],
        "",
        "Ana has +1 limit until Ana is tired. Ana rests.",
        "Ana has 2 coins",
    ),
    "a change to an event, and a read of its amount": (
        [
            "If a player would gain coins, double that amount.",
            "If a player would gain coins, the game gains that many gems.",
        ],
        "",
        "Ana gains 1 coin.",
        "The game has 2 gems",
    ),
    "a replacement, and a trigger that the other sets off": (
        [
            "If a player would rest, they become tired.",
            "If a player would rest, they pray.",
            "Whenever a tired player prays, the game gains 1 gem.",
        ],
        "",
        "Ana rests.",
        "The game has 1 gem",
    ),
    "seats, with no period called a turn": (
        [
            "event {sender: beast} signals: Choose a beast other than the sender. "
            "If that beast is the next beast after the sender, the sender gains 1 coin."
        ],
        "Rex is a beast.",
        "Create 2 beasts. Rex signals.",
        "Rex has 1 coin",
    ),
    "seats, when things go in turn": (
        [
            "event the pack feeds: For each beast in turn, the game loses 1 gem and that beast gains that many coins.",
        ],
        "There are 2 beasts. The game has 1 gem.",
        "A beast becomes tired. The pack feeds.",
        "A tired beast has a coin",
    ),
}


def game_of(write, rules):
    blocks = [
        text if text.startswith(("event", "action")) else f"rule {name}: {text}"
        for name, text in zip("XYZ", rules, strict=False)
    ]
    game = rulewright.load(write(WORLD + "\n".join(blocks) + "\n"))
    assert game.check(select="errors").findings == ()
    return game


@pytest.mark.parametrize("case", CASES)
def test_both_outcomes_are_found(write, case):
    rules, given, when, claim = CASES[case]
    assert game_of(write, rules).ask(given=f"Ana is a player. {given}", when=when, then=claim).verdict == "depends"


@pytest.mark.parametrize("case", [name for name in CASES if name.startswith(("a loss", "a capacity", "two gains"))])
def test_check_warns_of_the_order(write, case):
    findings = game_of(write, CASES[case][0]).check(select="order-conflict").findings
    assert [(each.severity, each.rules) for each in findings] == [("warning", ("X", "Y"))]


@pytest.mark.parametrize("order", [1, -1])
def test_a_choice_may_come_before_a_roll_or_after_it(write, order):
    game = game_of(write, [f"{RESTS} that player may gain 1 sword.", f"{RESTS} that player gains 1d2 coins."][::order])
    answer = game.ask(given="Ana is a player.", when="Ana rests.", then="Ana's coins plus Ana's swords is 2.")
    # It is exactly 1/2 only if the choice comes first.
    assert (answer.verdict, answer.probability, answer.bounds) == ("depends", None, None)


def test_an_ending_does_not_hide_a_gap_or_the_reverse(write):
    game = game_of(write, [f'{RESTS} gap: "not printed"', f"{RESTS} that player wins."])
    answer = game.ask(given="Ana is a player.", when="Ana rests.")
    assert sorted(outcome.stopped is None for outcome in answer.outcomes) == [False, True]


@pytest.mark.parametrize(
    ("slot", "least"), [("number from 1 to 20000", "15000"), ("number", "150"), ("number", "the game's gems")]
)
def test_a_range_that_is_cut_short_gives_no_verdict(write, slot, least):
    game = game_of(
        write, [f"action {{player}} bids {{N: {slot}}}:\n    requires: N is at least {least}.\n    Gain N coins."]
    )
    answer = game.ask(
        given="Ana is a player. The game has 400 gems.", when="Ana takes an action.", then="Ana has no coins."
    )
    assert answer.verdict in ("inconclusive", "never")
