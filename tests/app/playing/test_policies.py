from collections import Counter

import pytest

import rulewright
from rulewright.app.loaded import LoadedGame
from rulewright.runtime.play.playout import play

SHOP = """
kind player, 2 of them:
    counter coin
    zone bag, of cards
kind card:
    number price = 0
zone shop, of cards
card Apple:
    price: 1
card Boot:
    price: 2
card Crown:
    price: 9
action {player} buys {card: card in the shop}:
    cost: Lose coins equal to the card's price.
    Put the card into your bag.
action {player} rests:
    Nothing happens.
action {player} bids {N: number from 1 to 9} coins:
    cost: Lose N coins.
to splurge:
    Buy a Boot.
period game:
    Create a player. Create 5 Apples, 5 Boots and 5 Crowns in the shop.
    Each player gains 5 coins.
    Each player takes a turn.
period turn, of a player:
    TURN
policy Bot:
    LINES
"""


@pytest.fixture
def shop(write):
    return lambda turn, lines: str(write(SHOP.replace("TURN", turn).replace("LINES", "\n    ".join(lines))))


@pytest.fixture
def moves(shop):
    """The distinct lists of actions that the policy takes over several games."""

    def take(turn, *lines):
        game = LoadedGame(shop(turn, lines), ())
        assert game.errors() == ()
        found = set()
        for seed in range(25):
            played = play(game.machine, seed, lambda run: None, ["Bot"])
            assert played.stopped is None
            words = (step.text.rstrip(".").split()[2:4] for step in played.trace)
            found.add(" ".join(" ".join(each) for each in words if each[:1] in (["buys"], ["rests"], ["bids"])))
        return found

    return take


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["Buy a Crown.", "Buy a Boot.", "Rest."], {"buys Boot"}),
        (["If you have 6 or more coins, rest.", "Buy an Apple."], {"buys Apple"}),
        (["If you have 6 or more coins, rest. Otherwise, buy a Boot."], {"buys Boot"}),
        (["Buy a card."], {"buys Apple", "buys Boot"}),
        (["Buy a card with the most price.", "Rest."], {"rests"}),
        (["Buy a Crown or rest."], {"rests"}),
        (["Choose a card in the shop with 2 or more price. Buy it."], {"buys Boot"}),
        (["Bid 6 coins.", "Bid 4 coins."], {"bids 4"}),
        (["Bid up to 9 coins."], {f"bids {each}" for each in range(1, 6)}),
        (["Splurge."], {"buys Boot"}),
    ],
)
def test_a_policy_takes_its_first_legal_line(moves, lines, expected):
    assert moves("Take one action.", *lines) == expected


def test_with_no_legal_line_an_optional_action_is_declined(moves):
    assert moves("You may take an action.", "Buy a Crown.") == {""}
    assert moves("Take any number of actions.", "Buy a Boot.") == {"buys Boot buys Boot"}


def test_with_no_legal_line_a_compulsory_action_is_random(moves):
    assert {each.split()[0] for each in moves("Take one action.", "Buy a Crown.")} >= {"buys", "bids"}


@pytest.mark.parametrize(
    "turn", ["Buy a card.", "You may buy a card.", "Choose one:\n        - Rest.\n        - Buy a card."]
)
def test_a_policy_decides_where_the_text_names_the_action(moves, turn):
    assert moves(turn, "Buy a Crown.", "Buy a Boot.", "Rest.") == {"buys Boot"}


def test_a_named_action_is_declined_if_no_line_for_it_is_legal(moves):
    assert moves("You may buy a card.", "Buy a Crown.") == {""}


def test_declining_one_offer_is_not_weighed_against_the_next(moves):
    assert moves("You may rest. You may buy a card.", "Buy a Boot.", "Rest.") == {"rests buys Boot"}


def test_a_choice_that_a_policy_says_nothing_of_is_random(moves):
    assert moves("You may rest.", "Buy a Boot.") == {"", "rests"}


@pytest.mark.parametrize("line", ["Gain 5 coins.", "Rest. Rest.", "If you have a coin, gain 1 coin.", "You win."])
def test_a_policy_cannot_do_what_a_player_could_not(shop, line):
    with pytest.raises(rulewright.RulewrightError, match=r"game\.rules:\d+:\d+: A policy's line must be one action"):
        rulewright.load(shop("Take one action.", [line])).simulate(1)


def test_a_policy_with_a_line_that_does_not_compile_has_no_seat(shop):
    game = rulewright.load(shop("Take one action.", ["Frobnicate.", "Rest."]))
    with pytest.raises(rulewright.RulewrightError, match="Bot did not compile"):
        game.simulate(1)
    assert game.simulate(2, bots="random").games == 2


DARTS = """
kind card
kind player, 3 of them:
    counter heart = 3
    zone hand, of cards
action {player} plays {card: card in the player's hand}: Resolve the card.
action {player} rests: Nothing happens.
card Dart: Target player loses 1 heart.
policy Bot:
    LINE
    Rest.
period game:
    Create 3 players. Let the host be the first player. Let the guest be the last player.
    The guest gains 1 heart. Create a Dart in the host's hand.
    The host takes an action.
    Let the friend be a player chosen by the host. The friend gains 10 hearts.
ruling "Who is hit?":
    given: Ana is a player. Ben is a player. Cy is a player with 4 hearts. Dart is in Ana's hand.
    when: Ana follows Bot.
    then: Ana has 3 hearts.
"""


@pytest.mark.parametrize(
    ("line", "hit"),
    [
        ("Play a Dart, targeting another player.", {2, 3}),
        ("Play a card targeting yourself.", {1}),
        ("Play a Dart, targeting the player with the most hearts.", {3}),
        ("If you have a heart, play a Dart, targeting another player with 3 or fewer hearts.", {2}),
        ("Choose another player with 4 or more hearts. Play a Dart, targeting that player.", {3}),
        ("Play a Dart, targeting a player with 9 or more hearts.", set()),
        ("Play a Dart.", {1, 2, 3}),
    ],
)
def test_a_policy_names_its_targets_for_that_action_alone(write, line, hit):
    game = LoadedGame(str(write(DARTS.replace("LINE", line))), ())
    told = [step.text for seed in range(25) for step in play(game.machine, seed, lambda run: None, ["Bot"]).trace]
    assert {int(text[7]) for text in told if " loses 1 heart" in text} == hit
    assert {int(text[7]) for text in told if " gains 10 heart" in text} == {1, 2, 3}
    assert game.test().ok == (1 not in hit)


def test_bots_are_seated_in_random_order(delve):
    machine = LoadedGame(delve, ()).machine
    firsts = Counter(play(machine, seed, None, ["Steady", "random"], 1).seats["delver 1"] for seed in range(200))
    assert 75 < firsts["Steady"] < 125


@pytest.mark.parametrize("game", ["examples/delve.rules", "tests/bench/deckbuilder"])
def test_watching_a_game_changes_nothing_in_it(root, game):
    machine = LoadedGame(str(root / game), ()).machine
    for seed in range(3):
        plain, watched = (play(machine, seed, watch, [*machine.program.policies]) for watch in (None, lambda run: None))
        assert not plain.trace and watched.trace
        assert (plain.state.visible(), plain.uses.counts) == (watched.state.visible(), watched.uses.counts)
