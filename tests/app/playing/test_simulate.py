import json
import shlex
from html.parser import HTMLParser
from pathlib import Path

import pytest

import rulewright
from rulewright.app.playing import tally

RANDOM = "--bot", "random"
PLAYERS = "kind player, 2 of them:\n    counter coin\n    zone table, of cards, active\nkind card\n"


@pytest.fixture
def game(write):
    def make(flow, more=""):
        turn = "" if "period turn" in more else "period turn, of a player:\n    Nothing happens.\n"
        return write(f"{PLAYERS}period game:\n    Create 2 players.\n    {flow}\n{turn}{more}")

    return make


def add_rules(race, text):
    rules = Path(race, "race.rules")
    rules.write_text(rules.read_text() + text)


def simulated(path, games=20, **settings):
    return rulewright.load(path).simulate(games, **{"bots": "random"} | settings)


def test_the_json_counts_every_game_and_every_players_turns(cli, race):
    add_rules(race, "policy Sure:\n    Sprint.\n")
    ran = cli("simulate", race, "--games", 10, "--seed", 3, "--format", "json")
    assert ran.status == 0
    wanted = {"games": 10, "results": {"Sure": 10}, "mean_turns": 5, "unsettled": [], "ok": True}
    wanted |= {"results_by_seat": {"player 1": 10}, "never_taken": ["player gambles"], "never_fired": []}
    assert {key: ran.json[key] for key in wanted} == wanted


def test_shares_agree_with_the_exact_odds(game):
    report = simulated(game("If 1d6 is at least 5, the first player wins. Otherwise, the last player wins."), 900)
    low, high = report.intervals["player 1"]
    assert low < 1 / 3 < high < low + 0.07


@pytest.mark.parametrize(
    ("flow", "result"),
    [
        ("Each player wins.", "tie"),
        ("The game wins.", "the players win"),
        ("Each player loses.", "the players lose"),
        ("The last player loses.", "player 2 loses"),
        ("Nothing happens.", "nobody wins"),
    ],
)
def test_results_are_named_as_the_rules_give_them(game, flow, result):
    assert simulated(game(flow), 2).results == {result: 2}


def test_another_seed_gives_other_games(race):
    assert simulated(race, seed=1) == simulated(race, seed=1)
    assert simulated(race, seed=1).length != simulated(race, seed=2).length


def test_a_card_is_credited_to_the_seat_that_used_it(game):
    cards = "card Charm:\n    At the start of your turn, you win.\ncard Dud:\n    Gain 1 coin.\n"
    flow = "Create a Charm on a random player's table. Each player in turn takes a turn."
    report = simulated(game(flow, cards))
    charm, dud = report.cards
    assert (charm.games, charm.uses, report.win_rates_of) == (20, {"put into play": 20, "triggered": 20}, "seats")
    assert (charm.used.wins, charm.used.of, charm.unused.wins, charm.unused.of) == (20, 20, 0, 20)
    assert (dud.games, dud.used, dud.unused.wins, dud.unused.of) == (0, None, 20, 40)


def test_a_cant_that_only_takes_moves_away_has_fired(race):
    add_rules(race, "rule Sober:\n    Players can't gamble.\n")
    add_rules(race, "rule Far:\n    As soon as a player has 9 or more points, that player loses.\n")
    assert simulated(race).never_fired == ("Far",)


def test_unknowns_are_sampled_and_unsettled_orders_are_counted_and_both_are_said(game, cli):
    rules = (
        "rule Double:\n    At the start of each player's turn, double that player's coins.\n"
        "rule Add:\n    At the start of each player's turn, that player gains 1 coin.\n"
    )
    path = game("Each player in turn takes a turn. If unknown(1..2) is 1, the first player wins.", rules)
    report = simulated(path, 30)
    assert set(report.results) == {"player 1", "nobody wins"}
    assert [(each.kind, each.games, each.times) for each in report.unsettled] == [("order", 30, 60)]
    assert [(each.games, each.line) for each in report.unknowns] == [(30, 7)]
    text = cli("simulate", path, "--games", 3).out
    assert "the order of Add and Double" in text and "sampled at random" in text


def test_an_unfinished_game_is_counted_saved_and_replayed(game, cli, typed):
    path = game(
        'Each player in turn takes a turn.\n    If 1d2 is 1:\n        gap: "a lost page"\n    Each player wins.'
    )
    ran = cli("simulate", path, "--games", 20, "--seed", 5, "--format", "json")
    (trouble,) = ran.json["troubles"]
    assert ran.status == 1 and ran.json["results"]["unfinished"] == trouble["games"] == 20 - ran.json["results"]["tie"]
    assert sum(ran.json["length"]["games"].values()) == ran.json["results"]["tie"]
    text = cli("simulate", path, "--games", 20, "--seed", 5).out
    assert [each.as_posix() for each in Path("replays").iterdir()] == [trouble["saved"]]
    again = typed(text.partition("To replay it: ")[2].splitlines()[0])
    assert again.status == 1 and "a lost page" in again.out and "Player 2's turn starts." in again.out
    assert cli("simulate", path, "--seed", 5, "--replay", trouble["first"]).out == again.out
    path.write_text(path.read_text().replace('gap: "a lost page"', "Nothing happens."))
    mended = cli("simulate", path, "--replay", trouble["saved"])
    assert mended.status == 0 and "rules have changed" in mended.out and "Result: tie" in mended.out


def test_an_endless_game_is_given_up_and_gives_no_length(game):
    report = simulated(game("Repeat until the game ends: Each player in turn takes a turn."), 3, max_turns=10)
    assert (report.results, report.mean_turns, report.ok) == ({"unfinished": 3}, None, False)
    assert report.troubles[0].reason == "it had not ended after 10 turns"
    assert not Path("replays").exists()


def test_a_turn_that_never_ends_is_given_up_but_many_turns_are_not(game, monkeypatch):
    monkeypatch.setattr("rulewright.runtime.play.playout.STEPS_PER_TURN", 500)
    endless = simulated(game("Repeat until the game ends: Each player gains 1 coin."), 1)
    assert "step budget" in endless.troubles[0].reason
    assert simulated(game("Repeat 200 times: Each player in turn takes a turn."), 1).mean_turns == 400


def test_a_seat_with_no_legal_action_is_reported_though_the_game_goes_on(game):
    more = "period turn, of a player:\n    Take one action.\naction {player} pays:\n    cost: Lose 1 coin.\n"
    report = simulated(game("The first player takes a turn. Each player wins.", more), 4, save="kept")
    assert report.results == {"tie": 4} and not report.ok
    assert [(each.kind, each.games) for each in report.troubles] == [("stuck", 4)]
    assert "player 1 has no legal action" in json.loads(Path(report.troubles[0].saved).read_text())["reason"]


def test_a_folder_that_cannot_be_made_does_not_cost_the_report(game, write):
    report = simulated(game('gap: "lost"'), 2, save=write("mine", "taken"))
    assert report.games == 2 and "could not be saved" in report.warnings[0]
    assert Path("taken").read_text() == "mine"


def test_an_option_is_compared_on_the_same_seeds(race):
    same, ahead = (simulated(race, 60, versus=option) for option in ("idle", "head-start"))
    assert same.results == ahead.results == simulated(race, 60).results == same.versus.report.results
    assert {each.mean for each in same.versus.results.values()} == {0} and same.versus.length.mean == 0
    assert ahead.versus.report.results == {"player 1": 60}
    gain = ahead.versus.results["player 1"]
    assert 0 < gain.interval[0] < gain.mean == ahead.results["player 2"] / 60
    assert ahead.versus.length.mean == pytest.approx(1 - ahead.mean_turns)


def test_ctrl_c_reports_the_games_that_had_finished(race, cli, monkeypatch):
    first_seven, play = cli("simulate", race, *RANDOM, "--games", 7, "--format", "json").json, tally.Table.play

    def interrupted(self, machine, number, withheld):
        if number == 8:
            raise KeyboardInterrupt
        return play(self, machine, number)

    monkeypatch.setattr(tally.Table, "play", interrupted)
    ran = cli("simulate", race, *RANDOM, "--format", "json")
    assert (ran.status, ran.json) == (130, first_seven | {"interrupted": True, "ok": False})
    assert "Interrupted" in cli("simulate", race, *RANDOM).out


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


def test_the_page_has_plots_loads_nothing_and_keeps_text_as_text(race, cli):
    title = "<script>é & </title>"
    manifest = Path(race, "game.yaml")
    manifest.write_text(manifest.read_text().replace("Race", json.dumps(title)))
    asked = "--games", 30, "--versus", "head-start", "--output", "out.html"
    assert cli("simulate", race, *RANDOM, *asked) == (0, "", "")
    page = Page(Path("out.html").read_text(encoding="ascii"))
    assert {"svg", "circle", "rect"} <= page.tags and not page.tags & {"script", "link", "img"}
    assert not page.attributes & {"src", "href"}
    assert title in page.text and "What head-start changes" in page.text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--games 0", "from 1 up"),
        ("--jobs -1", "from 1 up"),
        ("--jobs 2 --scheduler somewhere", "not both"),
        ("--scheduler ''", "address is empty"),
        ("--bot Nobody", "no policy called 'Nobody'"),
        ("--versus nothing", "nothing"),
        ("--versus idle --with idle", "on already"),
        ("--output race/game.yaml", "already exists"),
        ("--replay race/game.yaml", "not a game that 'simulate' saved"),
        ("--replay 0", "no file called"),
        ("--replay 1 --format html", "one game"),
        ("--replay 1 --rank", "one game"),
        ("--budget -1", "from 0 up"),
        ("--budget 0", "needs a budget"),
        ("--players 3", "allow 2 of the kind 'player'"),
        ("--players 0", "from 1 to"),
        ("--players two", "such as 2..4"),
        ("--rank", "no cards to rank"),
        ("--rank --versus idle", "one question at a time"),
        ("--sweep 'Finnish: 1..3'", "Did you mean 'Finish'?"),
        ("--sweep 'Finish: 4 points'", "one range or list"),
        ("--sweep 'Finish: 1..99999999'", "at most 30 values"),
        ("--sweep 'Finish: 3..3'", "there already"),
        ("--sweep 'player gambles: 1..2'", "several numbers that fit"),
        ("--sweep 'Finish: 1..2 coins'", "Try 'Finish: a player has 1..2 or more'"),
    ],
)
def test_wrong_usage_is_refused(race, cli, arguments, message):
    ran = cli("simulate", race, *shlex.split(arguments))
    assert (ran.status, ran.out) == (2, "") and message in ran.err


@pytest.mark.parametrize("command", ["simulate", "play"])
def test_a_game_that_cannot_be_played_gets_no_figures(command, cli, game, write):
    ran = cli(command, write(PLAYERS))
    assert (ran.status, ran.out) == (2, "") and "no 'period game'" in ran.err
    ran = cli(command, game("Each player wins.", "rule Odd:\n    Players frobnicate.\n"))
    assert (ran.status, ran.out) == (2, "") and "Odd did not compile" in ran.err and "frobnicate" in ran.err


def test_a_card_that_does_not_compile_matters_only_if_it_comes_into_a_game(game):
    odd = "zone box, of cards\ncard Odd:\n    Frobnicate.\n"
    assert "compile error" in simulated(game("Each player wins.", odd)).warnings[0]
    with pytest.raises(rulewright.RulewrightError, match="Odd did not compile"):
        simulated(game("Create an Odd in the box. Each player wins.", odd))
