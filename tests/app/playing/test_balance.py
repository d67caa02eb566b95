import json
from pathlib import Path

import pytest

import rulewright
from rulewright.app.loaded import LoadedGame
from rulewright.app.playing.figures import paired_shares
from rulewright.app.playing.sweeping import read_sweep
from rulewright.app.playing.versions import with_value
from rulewright.runtime.play.bots import Bots
from rulewright.runtime.play.playout import play_out

TOGETHER = """
kind hero, 1 to 3 of them
kind card
zone pile, of cards, ordered
zone done, of cards
counter step
period game:
    Create 2 heroes. Create each card in the pile. Shuffle the pile.
    Repeat 2 times: Each hero in turn takes a turn.
    The players lose.
period turn, of a hero:
    Let the find be the top card of the pile. Put the find into the done. Resolve the find.
rule Summit:
    As soon as the game has 3 or more steps, the players win.
card Rope:
    The game gains 3 steps.
card Fog:
    copies: 6
    Nothing happens.
card Path:
    The game gains 1 step.
"""


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))
    return path


def simulated(path, games=20, **settings):
    return rulewright.load(path).simulate(games, **{"bots": "random"} | settings)


@pytest.mark.parametrize(
    "set_up",
    [
        "Create 2 players.",
        "Create a player.",
        "Choose a number from 2 to 4. Create that many players.",
        "Repeat 2 times: Create a player.",
        "Create 2d2 players.",
    ],
)
def test_the_number_of_players_can_be_set_however_they_are_created(duel, set_up):
    report = simulated(edit(duel, "Create 2 players.", set_up), 6, players=[4, 2])
    assert [(each.players, each.games) for each in (report, *report.other_counts)] == [(4, 6), (2, 6)]


def test_where_the_set_up_leaves_the_number_open_one_is_taken_and_said(duel):
    report = simulated(edit(duel, "Create 2 players.", "Choose a number from 2 to 4. Create that many players."))
    assert (report.players, report.games, report.other_counts) == (3, 20, ())
    assert "--players 2..4" in report.warnings[0]


def test_numbers_that_come_about_in_another_way_are_still_kept_apart(duel, cli):
    edit(duel, "Create 2 players.", "Create 2 players. If 1d2 is 1, create a player.")
    report = simulated(duel, 30)
    two, three = sorted((report, *report.other_counts), key=lambda each: each.players)
    assert (two.players, three.players, two.games + three.games, report.ok) == (2, 3, 30, True)
    assert "player 3" in three.results and "player 3" not in two.results
    assert "created one by one" in cli("simulate", duel, "--players", 3).err


def test_a_sweep_changes_one_number_on_the_same_seeds(race):
    report = simulated(race, 40, sweep="Finish: 1,3,6 or more points")
    assert (report.sweep.now, [each.option for each in report.sweep.steps]) == (3, ["1", "6"])
    assert report.results == simulated(race, 40).results
    edit(Path(race, "race.rules"), "3 or more", "6 or more")
    longer = report.sweep.steps[1]
    assert longer.report.length == simulated(race, 40).length and longer.length.interval[0] > 0


@pytest.mark.parametrize(
    ("sweep", "written", "expected"),
    [
        ("Zap: cost 7..7", 2, "cost: 7"),
        ("zap 7..7 cost", 2, "cost: 7"),
        ("Zap: gain 7..7 coins", 2, "Gain 7 coins. Gain three stars."),
        ("Zap: 7..7 stars", 3, "Gain 2 coins. Gain 7 stars."),
        ("Zap: copies 7..7", 2, "copies: 7"),
        ("Hex: cost 7..7", 4, "cost: 7"),
        ("Hex: power 7..7", 1, "power: 7"),
        ("Hex: 1d7..7", 6, "Gain 1d7 coins."),
        ("player: star = 7..7", 5, "counter star = 7"),
    ],
)
def test_a_sweep_finds_its_number_in_a_sheet_or_a_rule(write, sweep, written, expected):
    write("Name,Type,Cost,Text\n" + "Zap,card,2,Gain 2 coins. Gain three stars.\n" * 2, "cards.csv")
    rules = "kind player:\n    counter coin\n    counter star = 5\nkind card:\n    number cost\n    number power = 1\n"
    write(
        rules + "extend kind player:\n    zone hand, of cards\ncard Hex:\n    cost: 4\n    Gain 1d6 coins.\n",
        "rules.rules",
    )
    game = LoadedGame(str(write("rules: [rules.rules]\ncards: [cards.csv]\n", "game.yaml").parent), ())
    swept = read_sweep(game, sweep)
    changed = with_value(game, swept, 7)
    (block,) = (
        each for each in changed.compiled.program.blocks if each.name == swept.name and each.sort != "extension"
    )
    assert (swept.number.value, changed.errors()) == (written, ())
    assert expected in [line.text for line in block.lines]
    assert read_sweep(changed, swept.at(8)).number.value == 7


def test_a_card_that_is_too_strong_comes_first_and_twins_do_not_clearly_differ(duel):
    edit(duel, "Nothing happens.", "Each other player loses 3 hearts.")
    ranking = simulated(duel, 120, rank=True).ranking
    first, one, other = ranking.cards
    assert (ranking.of, first.name) == ("one seat", "Nap") and first.wins.interval[0] > one.wins.interval[1]
    assert other.wins.interval[1] > one.wins.interval[0]


def test_a_seat_that_does_without_a_card_has_the_same_deck_otherwise(duel):
    machine = LoadedGame(edit(duel, "Repeat until the game ends: Each player in turn takes a turn.", ""), ()).machine
    whole, short = (
        play_out(machine, Bots(machine, "1", ["random"], None, x), 9).state for x in ({}, {'"Jab"': "player 1"})
    )
    assert short.zones["player 2", "deck"] == whole.zones["player 2", "deck"]
    assert [*short.zones["player 1", "deck"]] == [x for x in whole.zones["player 1", "deck"] if "Jab" not in x]


@pytest.mark.parametrize("taking", ["Take one action.", "Put a card in the shop into your bag."])
def test_a_seat_that_does_without_a_card_takes_another_from_the_shop(write, taking):
    text = "kind player:\n    zone bag, of cards\nkind card\nzone shop, of cards\ncard Gem\ncard Rock\n"
    text += "action {player} takes {card: card in the shop}: Put the card into your bag.\n"
    text += "period game:\n    Create a player. Create 9 Gems and 2 Rocks in the shop. Each player takes a turn.\n"
    machine = LoadedGame(str(write(f"{text}period turn, of a player:\n    {taking}\n")), ()).machine
    for seed in "abcd":
        state = play_out(machine, Bots(machine, seed, ["random"], None, {'"Gem"': "player 1"}), 9).state
        assert [state.types[each] for each in state.zones["player 1", "bag"]] == ['"Rock"']


def test_in_a_game_played_together_a_card_is_left_out_for_all(write):
    report = simulated(write(TOGETHER), 60, rank=True)
    rope, *_, fog = report.ranking.cards
    assert (report.ranking.of, rope.name, fog.name) == ("the game", "Rope", "Fog")
    # Only the Rope can win, and with no Fog it is always found.
    assert rope.wins.mean == report.results["the players win"] / 60
    assert fog.wins.mean == -report.results["the players lose"] / 60


def test_more_comparisons_make_wider_intervals():
    (low, high), (wide_low, wide_high) = (paired_shares(40, 12, 4, 44, among) for among in (1, 50))
    assert wide_low < 0 < low < high < wide_high


def test_lost_games_say_how_far_they_got(write, cli):
    report = simulated(path := write(TOGETHER), 40)
    losses, (steps,) = report.losses, report.losses.progress
    assert losses.games == report.results["the players lose"] == losses.endings["game"] == sum(steps.games.values())
    assert (steps.needs, steps.best, set(steps.games), losses.length.mean) == ("3 or more", 1, {0, 1}, 4)
    assert "How far lost games got" in cli("simulate", path, "--games", 9, "--bot", "random").out


def test_unread_cards_are_left_out_only_on_request_and_that_is_said(duel, cli):
    edit(duel, "Nothing happens.", "Frobnicate.")
    asked = "simulate", duel, "--games", 5, "--bot", "random"
    assert "--skip-unread" in cli(*asked).err
    ran = cli(*asked, "--skip-unread", "--format", "json")
    assert (ran.status, ran.json["left_out"]) == (0, ["Nap"]) and "without 1 card" in ran.json["warnings"][0]
    assert [each["name"] for each in ran.json["cards"]] == ["Jab", "Poke"]
    assert "Nap" not in cli(*asked, "--skip-unread", "--replay", 1).out


def test_a_saved_game_keeps_its_players_its_value_and_what_the_bots_had_learnt(duel, cli):
    edit(duel, "Take any number", 'If you have 5 or more hearts, gap: "too many".\n    Take any number')
    edit(duel, "heart = 4", "heart = 1")
    asked = "--players", 3, "--budget", 50, "--games", 2, "--sweep", "player: heart 9..9", "--format", "json"
    (trouble,) = cli("simulate", duel, *asked).json["sweep"]["steps"][0]["report"]["troubles"]
    assert json.loads(Path(trouble["saved"]).read_text())["mind"]["weights"]
    again = cli("simulate", duel, "--replay", trouble["saved"], "--format", "json").json
    assert (len(again["seats"]), again["stopped"], again["warnings"]) == (3, trouble["reason"], [])


@pytest.mark.parametrize("question", [["--rank"], ["--sweep", "Jab: 1..3 hearts"], ["--players", "2..3"]])
def test_each_question_is_plotted(duel, cli, question):
    assert cli("simulate", duel, "--games", 4, "--bot", "random", *question, "--output", "out.html").status == 0
    first = Path("out.html").read_text().partition("</table>")[0]
    assert "<circle" in first and "<h3>Results" not in first
