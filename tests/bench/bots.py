"""Measure the figures of docs/bots.md. Run it with no arguments for all, or name some: gloamwood darkquest ranking ...

Times are CPU time. `--seed` picks the games, and what the bots learn.
"""

import argparse
import re
import shutil
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import rulewright
from rulewright.app.loaded import LoadedGame
from rulewright.app.playing import MAX_TURNS
from rulewright.app.playing.figures import wilson
from rulewright.app.playing.settings import Settings
from rulewright.app.playing.simulation import usual_games
from rulewright.app.playing.versions import usual_players, version_of

EXAMPLES = Path(__file__).parents[2] / "examples"
# How many games the search bot plays against each rival. With none, it has every seat, and then random bots do.
GAMES = {
    "gloamwood": {"random": 24, "Rusher": 80, "Brawler": 10},
    "saltmarket": {"random": 16, "Hoarder": 30, "Trader": 30},
    "stormglass": {"random": 12},
    "delve.rules": {None: 60},
    "darkquest": {None: 30},
    "elder-dragon": {None: 24},
    "defiance": {None: 6},
    "testament": {None: 12},
    "now-or-never": {},
}
TIMED_GAMES = 3


def learnt(name, seed, bots):
    """With the seconds that it took. Bundled games need their house rules to be played to the end."""
    is_example = name in {each.name for each in EXAMPLES.iterdir()}
    game = LoadedGame(str(EXAMPLES / name) if is_example else name, options := () if is_example else ["house-rules"])
    version = version_of(game, options, Settings(1, seed, bots, None, MAX_TURNS, 1, None, None), usual_players(game))
    began = time.process_time()
    list(version.learn(None))
    return version, time.process_time() - began


def played(version, bots, games):
    """The results, and the seconds a game."""
    table = replace(version.table, bots=bots, mind=None if bots == ("random",) else version.table.mind)
    began = time.process_time()
    results = Counter(table.result(table.play(version.machine, number)) for number in range(1, games + 1))
    return results, (time.process_time() - began) / games


def show(what, wins, results):
    low, high = wilson(wins, results.total())
    print(f"  {what}: {wins} of {results.total()} won ({low:.0%} to {high:.0%}); {dict(results)}", flush=True)


def strength(name, scale, seed):
    (version, learning), counts = learnt(name, seed, ["search"]), {x: n * scale for x, n in GAMES[name].items()}
    print(f"{name}: learnt in {learning:.0f} s; budget {version.table.mind.budget}", flush=True)
    for rival in filter(None, counts):
        results, _ = played(version, ("search", rival), counts[rival])
        show(f"against {rival}", results["search"] + results[f"{rival} loses"], results)
    seconds = {}
    for bot, more in (("search", 1), ("random", 2)):
        results, seconds[bot] = played(version, (bot,), more * counts.get(None, TIMED_GAMES))
        if None in counts:
            show(bot, results.total() - results["the players lose"] - results["unfinished"], results)
    print(f"  {seconds['search']:.2f} s a game: {seconds['search'] / seconds['random']:.0f}x as long as random")
    if version.machine.program.policies:
        version, learning = learnt(name, seed, [])
        _, seconds["search"] = played(version, version.table.bots, 2 * TIMED_GAMES)
    games = usual_games(version.table)
    print(f"  a default run: {games} games by {version.table.bots}, about {learning + games * seconds['search']:.0f} s")


def tougher(games, seed):
    """Random bots nearly always win Defiance's chapter, so a copy gives its enemies three times the HP."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(EXAMPLES.with_name("rulesets") / "defiance", Path(scratch, "game")))
        party, enemies = (
            (chapter := copy / "house" / "chapter.rules").read_text(encoding="utf-8").split("enemy Hollow:")
        )
        enemies = re.sub(r"(?<=max HP: )\d+", lambda found: str(3 * int(found[0])), enemies)
        chapter.write_text(f"{party}enemy Hollow:{enemies}", encoding="utf-8")
        version, _ = learnt(str(copy), seed, ["search"])
    print("defiance, with three times the enemies' HP:")
    for bot, more in (("search", 1), ("random", 2)):
        results, seconds = played(version, (bot,), more * games)
        show(f"{bot}, at {seconds:.2f} s a game", results["the players win"], results)


def ranking(games, seed):
    """Gloamwood with four of a card that is plainly too strong, and a twin of another, as its policies play it."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(EXAMPLES / "gloamwood", Path(scratch, "game")))
        added = "\nBeast Titan:\n    copies: 4\n    cost: 1\n    Attack: 9\n    health: 9\n    Swift\n"
        added += "\nBug Twin Leech:\n    cost: 2\n    Attack: 2\n    health: 2\n    Drain\n"
        with (copy / "rules.rules").open("a", encoding="utf-8") as rules:
            rules.write(added)
        cards = rulewright.load(copy).simulate(games, seed, rank=True, budget=0).ranking.cards
    for place, card in enumerate(cards, 1):
        if place <= 3 or card.name in ("Titan", "Bog Leech", "Twin Leech"):
            low, high = card.wins.interval
            print(f"  {place} of {len(cards)}: {card.name} {card.wins.mean:+.1%} ({low:+.1%} to {high:+.1%})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=[*GAMES, "tougher", "ranking"])
    parser.add_argument("--scale", type=int, default=1, help="play so many times as many games")
    parser.add_argument("--seed", type=int, default=47)
    chosen = parser.parse_args()
    for part in chosen.parts:
        if part == "ranking":
            ranking(24 * chosen.scale, chosen.seed)
        elif part == "tougher":
            tougher(12 * chosen.scale, chosen.seed)
        else:
            strength(part, chosen.scale, chosen.seed)
