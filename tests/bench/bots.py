"""Measure the figures of docs/bots.md. Run it with no arguments for all, or name some: gloamwood darkquest ranking ...

Times are CPU time. `--seed` picks the games, and what the bots learn.
"""

import argparse
import shutil
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import rulewright
from rulewright.app.api.game import GAMES, MAX_TURNS
from rulewright.app.loaded import LoadedGame
from rulewright.app.playing.figures import wilson
from rulewright.app.playing.settings import Settings
from rulewright.app.playing.versions import usual_players, version_of

EXAMPLES = Path(__file__).parents[2] / "examples"
# Each game's rivals for the search bot. With none, all seats are search bots, and are compared with all random ones.
RIVALS = {
    "gloamwood": ["random", "Rusher", "Brawler"],
    "saltmarket": ["random", "Hoarder", "Trader"],
    "delve.rules": [],
    "darkquest": [],
    "defiance": [],
    "elder-dragon": [],
    "testament": [],
}
TIMED_GAMES = 2


def played(version, bots, games):
    """The results, and the seconds a game."""
    table = replace(version.table, bots=bots, mind=version.table.mind if "search" in bots else None)
    began = time.process_time()
    results = Counter(table.result(table.play(version.machine, number)) for number in range(1, games + 1))
    return results, (time.process_time() - began) / games


def show(what, wins, results):
    low, high = wilson(wins, results.total())
    print(f"  {what}: {wins} of {results.total()} won ({low:.0%} to {high:.0%}); {dict(results)}", flush=True)


def strength(name, games, seed, against):
    is_example = (EXAMPLES / name).exists()
    game = LoadedGame(str(EXAMPLES / name) if is_example else name, options := () if is_example else ["house-rules"])
    version = version_of(
        game, options, Settings(games, seed, ["search"], None, MAX_TURNS, 1, None, None), usual_players(game)
    )
    began = time.process_time()
    lessons = sum(1 for _ in version.learn(None))
    learning = time.process_time() - began
    print(f"{name}: learnt from {lessons} games in {learning:.0f} s; budget {version.table.mind.budget}", flush=True)
    for rival in (each for each in RIVALS[name] if not against or each in against):
        results, _ = played(version, ("search", rival), games // 2 if rival == "random" else games)
        show(f"against {rival}", results["search"], results)
    seconds = {}
    for bot in ("search", "random"):
        results, seconds[bot] = played(version, (bot,), TIMED_GAMES if RIVALS[name] else games)
        if not RIVALS[name]:
            show(bot, results.total() - results["the players lose"] - results["unfinished"], results)
    ratio = (learning / GAMES + seconds["search"]) / seconds["random"]
    print(f"  {GAMES} games, with the learning: {ratio:.0f}x as long as random ({seconds['random']:.2f} s a game)")


def ranking(games, seed, only):
    """Gloamwood with one card more that is plainly too strong, and a twin of another, as its policies play it."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(EXAMPLES / "gloamwood", Path(scratch, "game")))
        added = "\nBeast Titan:\n    cost: 1\n    Attack: 9\n    health: 9\n    Swift\n"
        added += "\nBug Twin Leech:\n    cost: 2\n    Attack: 2\n    health: 2\n    Drain\n"
        with (copy / "rules.rules").open("a", encoding="utf-8") as rules:
            rules.write(added)
        cards = rulewright.load(copy).simulate(games, seed, rank=only or True, budget=0).ranking.cards
    for place, card in enumerate(cards, 1):
        if place <= 3 or card.name in ("Titan", "Bog Leech", "Twin Leech"):
            low, high = card.wins.interval
            print(f"  {place} of {len(cards)}: {card.name} {card.wins.mean:+.1%} ({low:+.1%} to {high:+.1%})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=[*RIVALS, "ranking"])
    parser.add_argument("--games", type=int, default=60)
    parser.add_argument("--seed", type=int, default=2026)
    parser.add_argument("--against", action="append", help="only this rival; may be repeated")
    parser.add_argument("--card", action="append", help="rank only this card; may be repeated")
    chosen = parser.parse_args()
    for part in chosen.parts:
        if part == "ranking":
            ranking(chosen.games, chosen.seed, chosen.card)
        else:
            strength(part, chosen.games, chosen.seed, chosen.against)
