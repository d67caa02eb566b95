import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import rulewright
from rulewright.app.loaded import LoadedGame
from rulewright.app.playing import simulation
from rulewright.runtime.play.features import describer_of
from rulewright.runtime.play.goals import goals_of
from rulewright.runtime.play.judging import Judge, Mind
from rulewright.runtime.play.playout import play
from rulewright.runtime.play.traits import currencies_of, rationed_kinds

TABLE = """
kind player, 2 of them:
    counter coin
    counter poison
    counter heart = 6
    zone hand, of cards
kind card
counter stone = 7
period game:
    Create 2 players.
    Repeat until the game ends: Each player in turn takes a turn.
period turn, of a player:
    Take one action.
"""
NIM = """
action {player} takes {N: number from 1 to 2} stones:
    cost: The game loses N stones.
    If the game has no stones, you win.
"""
POISON = """
action {player} brews: Target player gains 1 poison.
rule Sick:
    At the end of each player's turn, that player loses hearts equal to that player's poison.
rule Down:
    As soon as a player has no hearts, that player loses.
policy Witch:
    Brew.
"""


def test_with_no_policy_the_search_bot_plays_and_results_go_by_seat(race):
    report = rulewright.load(race).simulate(6)
    assert [*report.bots] == ["search"] and report.budget > 0 and set(report.results) <= {"player 1", "player 2"}


def test_it_beats_the_random_bot(duel):
    assert rulewright.load(duel).simulate(20, bots=["search", "random"]).results["search"] >= 18


def test_it_looks_to_the_end_of_a_small_game(write):
    game = rulewright.load(write(TABLE.replace("stone = 7", "stone = 4") + NIM))
    assert game.simulate(10, budget=3000).results == {"player 1": 10}


def test_it_plays_for_all_in_a_game_that_is_played_together(write):
    rules = "action {player} digs: The game loses 1 stone.\naction {player} naps: Nothing happens.\n"
    rules += "action {player} piles: The game gains 1 stone.\n"
    rules += "rule Out:\n    As soon as the game has no stones, the players win.\n"
    rules += "rule Late:\n    At the end of each player's turn, that player loses 1 heart.\n"
    rules += "rule Dark:\n    As soon as a player has no hearts, the players lose.\n"
    game = rulewright.load(write(TABLE + rules))
    assert game.simulate(10).results == {"the players win": 10}
    assert game.simulate(10, bots="random").results["the players lose"] >= 9


def test_it_answers_what_a_policy_leaves_open_unless_the_budget_is_0(cli, write):
    def self_harm(*more):
        trace = cli("simulate", path, "--replay", 1, "--format", "json", *more).json["trace"]
        picks = [step["text"].lower() for step in trace if " chooses " in step["text"]]
        assert picks[2:]
        # The last pick is made by one who has lost either way.
        return sum(text.count(text[:8]) > 1 for text in picks[:-1])

    path = write(TABLE + POISON)
    assert self_harm() == 0 < self_harm("--budget", 0)


def test_it_cannot_see_the_order_of_a_shuffled_deck_that_is_not_declared_hidden(write):
    text = """
kind player, 1 of them
kind card
zone deck, of cards, ordered
card Red
card Blue
action {player} calls heads:
    If the top card of the deck is a Red, the players win. Otherwise, the players lose.
action {player} calls tails:
    If the top card of the deck is a Blue, the players win. Otherwise, the players lose.
period game:
    Create a player. Create each card in the deck. Shuffle the deck. Each player takes an action.
"""
    assert 8 < rulewright.load(write(text)).simulate(40).results["the players win"] < 32


def test_it_plays_on_under_an_effect_that_is_also_on_hidden_cards(write):
    text = """
kind player, 2 of them:
    counter coin
    zone hand, of cards, private
kind card:
    number cost = 1
card Gem
card Ore
zone deck, of cards, ordered, hidden
action {player} haggles: Each card anywhere gets -1 cost until end of turn.
action {player} sells {card: card in the player's hand}:
    requires: The card's cost is 0.
    Gain 1 coin.
period turn, of a player:
    Haggle. Sell a card. Take an action.
period game:
    Create 2 players. For each player, create each card in that player's hand.
    Create each card in the deck. Shuffle the deck.
    Each player in turn takes a turn. Each player with 2 or more coins wins.
"""
    # It sells again only if its samples keep the discount on its own cards.
    assert rulewright.load(write(text)).simulate(5).results == {"tie": 5}


def test_it_wears_a_foe_down_and_clears_a_stage_though_the_next_brings_a_stronger_one(write):
    text = """
kind player, 1 of them
kind ogre:
    counter wound
    number size = 4 plus 4 times the stage
counter stage
counter hour
action {player} strikes: Each ogre gains 2 wounds.
action {player} naps: Nothing happens.
action {player} soothes: Each ogre loses 2 wounds.
rule Felled:
    As soon as an ogre's wounds are at least its size: Remove that ogre from the game. The game gains 1 stage.
rule Free:
    As soon as the game has 3 or more stages and there is no ogre, the players win.
rule Late:
    As soon as the game has 15 or more hours, the players lose.
period turn, of a player:
    Take one action. The game gains 1 hour. If there is no ogre, create an ogre.
period game:
    Create a player. Create an ogre. Repeat until the game ends: Each player in turn takes a turn.
"""
    assert rulewright.load(write(text)).simulate(3, budget=60).results == {"the players win": 3}


HUNT = """
kind player, 1 of them:
    counter bruise
    counter song
    zone hand, of tools
kind ogre:
    counter wound
kind tool:
    number power = 0
zone shelf, of tools
counter hour
to hurt {ogre} by {N: number}: The ogre gains N wounds.
action {player} wields {tool: tool in the player's hand}: Resolve the tool.
tool Axe:
    power: 3
    For each ogre, hurt that ogre by this tool's power.
tool Twig: Each ogre gains 1 wound.
tool Salve: Lose 5 bruises.
tool Lute: Gain 4 songs. Gain 1 bruise. Each ogre loses 1 wound.
rule Felled:
    As soon as an ogre has 9 or more wounds, the players win.
rule Spent:
    As soon as a player has 4 or more bruises, the players lose.
period turn, of a player:
    Take one action. Gain 1 bruise.
period game:
    Create a player. Create an ogre. Create each tool in the shelf.
    For each player, that player chooses a tool in the shelf, and put that tool into that player's hand.
    Repeat until the game ends: Each player in turn takes a turn.
"""


def test_it_knows_how_far_a_lasting_card_moves_a_shared_ending(write):
    game = LoadedGame(str(write(HUNT)), ())
    assert game.errors() == ()
    assert describer_of(game.machine).levers == {'"Axe"': 3, '"Twig"': 1, '"Salve"': 2}


def test_it_does_not_prize_the_keeping_of_a_card_that_is_used_up(write):
    game = LoadedGame(
        str(write(HUNT.replace("Resolve the tool.", "Resolve the tool. Put the tool into the shelf."))), ()
    )
    assert game.errors() == () and describer_of(game.machine).levers == {}


def test_partners_gain_nothing_by_making_the_end_seem_further_off(write):
    machine = LoadedGame(str(write(HUNT)), ()).machine
    # All that it prizes fades, and more is left the fewer wounds the ogre has.
    clock = (-3.0, *(1.0 * (each.outcome > 0) for each in goals_of(machine).aims))
    judge, state = Judge(machine, Mind(1, {"~=phase//": 1.0}, clock)), play(machine, 1, most_turns=0).state
    outset, later = judge.outset(state), state.copy()
    later.values[state.of_types(machine.program.kinds["ogre"].type)[0], "wound"] = 6
    assert judge.outset(later).left < outset.left
    assert judge.worth(later, None, False, outset) == judge.worth(state, None, False, outset)


def test_it_finds_the_best_of_many_moves_on_a_small_budget(write):
    rules = "action {player} guesses {N: number from 1 to 30}: If N is 17, gain 1 coin.\n"
    rules += "rule End:\n    As soon as a player has a coin, that player wins.\n"
    rules += "rule Chores:\n    At the end of each player's turn, repeat 20 times: The game gains 1 stone.\n"
    game = rulewright.load(write(TABLE.replace("Take one action", "Take up to 2 actions") + rules))
    assert game.simulate(5, budget=600, max_turns=4).length.games == {1: 5}


def test_unless_told_how_many_it_plays_fewer_games_where_they_take_long(race, monkeypatch):
    monkeypatch.setattr(simulation, "_STEPS_OF_PLAY", 100)
    game = rulewright.load(race)
    report = game.simulate(budget=20)
    assert (report.games, report.ok) == (20, True) and "only 20" in report.warnings[0]
    assert game.simulate(21, budget=20).warnings == () and game.simulate(bots="random").games == 200


def test_it_knows_which_counter_is_money_and_which_cards_it_can_use_few_of(root):
    program = LoadedGame(str(root / "examples/saltmarket"), ()).compiled.program
    assert currencies_of(program) == {"Action": False, "Buy": False, "Coin": True}
    assert rationed_kinds(program) == {"Action"}


def test_a_free_action_that_always_helps_is_not_taken_for_ever(write):
    rules = "action {player} mints: Gain 1 coin.\n"
    rules += "rule End:\n    At the end of each turn, each player with the most coins wins.\n"
    game = rulewright.load(write(TABLE.replace("Take one action", "Take any number of actions") + rules))
    assert game.simulate(1, budget=1).ok


def test_one_seed_gives_one_report_whatever_the_workers_and_the_hash_seed(duel, cli):
    arguments = ["simulate", duel, "--games", "4", "--budget", "40", "--card", "Jab", "--format", "json"]
    command = [sys.executable, "-m", "rulewright", *arguments, "--jobs", "2"]
    ran = subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "77"}, capture_output=True, check=True)
    assert json.loads(ran.stdout) == cli(*arguments).json


def test_a_policy_that_is_called_search_keeps_its_name(race):
    rules = Path(race, "race.rules")
    rules.write_text(rules.read_text() + "policy search:\n    Sprint.\n")
    assert rulewright.load(race).simulate(3).results == {"search": 3}


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        ("As soon as a player has 9 or more coins, that player wins.", [(">=", 1, False)]),
        (
            "At the end of each player's turn, if that player has more than 9 coins, that player wins.",
            [(">", 1, False)],
        ),
        ("At the end of each turn, each player with 3 or more poison loses.", [(">=", -1, False)]),
        ("At the end of each turn, if a player has no hearts, that player loses.", [("=", -1, False)]),
        ("As soon as a player has 3 or more poison, each player loses.", [(">=", -1, True)]),
        (
            "As soon as the game has no stones, the player with the fewest coins wins.",
            [("<", 1, False), ("=", 0, False)],
        ),
    ],
)
def test_goals_are_read_from_the_endings(write, ending, expected):
    game = LoadedGame(str(write(f"{TABLE}action {{player}} rests: Nothing happens.\nrule End:\n    {ending}\n")), ())
    assert game.errors() == ()
    assert [(each.op, each.outcome, each.is_shared) for each in goals_of(game.machine).measures] == expected
