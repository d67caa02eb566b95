"""Measure each speed target as a ratio taken in the same run. See docs/performance.md.

Run as: python tests/bench/measure.py [--games N] [PART ...]
"""

import argparse
import gc
import json
import logging
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from generated import big_deck, card_set, wide_slot, with_a_planted_conflict, with_idle_cards

HERE = Path(__file__).parent
DECKBUILDER = HERE / "deckbuilder"
BASELINE = ("-c", "import lark, networkx, jsonschema, yaml")
GAMES = 5000


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def python(*arguments, cache="off"):
    """One whole process, which must end with exit status 0 or 1."""
    environment = {**os.environ, "RULEWRIGHT_CACHE": str(cache)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        began = time.perf_counter()
        process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=output, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        assert process.returncode in (0, 1), arguments
        output.seek(0)
        return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), output.read())


def rulewright(*arguments, cache="off"):
    return python("-m", "rulewright", *arguments, cache=cache)


def against_baseline(*arguments, runs=3, cache="off"):
    """The median ratio, with the baseline timed beside each run, and the last run's cost."""
    ratios = []
    for _ in range(runs):
        baseline = median(python(*BASELINE).seconds for _ in range(3))
        cost = rulewright(*arguments, cache=cache)
        ratios.append(cost.seconds / baseline)
    return median(ratios), cost


def report(work, figure, target=None, unit="x", at_least=False, note=""):
    verdict = ""
    if target:
        is_met = figure >= target if at_least else figure <= target
        verdict = f"{'met' if is_met else 'MISSED'}: at {'least' if at_least else 'most'} {target}{unit}"
    print(f"{work:<58}{figure:>8.2f}{unit:<4}{verdict:<26}{note}", flush=True)


def pyminion_rate(games):
    from pyminion.bots.examples import BigMoney, BigMoneySmithy
    from pyminion.expansions.base import base_set, smithy
    from pyminion.game import Game
    from pyminion.simulator import Simulator

    logging.disable(logging.CRITICAL)
    game = Game([BigMoney(), BigMoneySmithy()], [base_set], [smithy], log_stdout=False)
    began = time.perf_counter()
    Simulator(game, games).run()
    return games / (time.perf_counter() - began)


def playouts(scratch, games):
    cost = rulewright("simulate", DECKBUILDER, "--games", games, "--format", "json", "--save", scratch / "replays")
    ours, theirs, found = games / cost.seconds, pyminion_rate(games), json.loads(cost.output)
    report(
        "Playouts, against pyminion", ours / theirs, 0.5, at_least=True, note=f"{ours:.0f} and {theirs:.0f} a second"
    )
    for outcome, count in found["results"].items():
        report(f"  {outcome}", 100 * count / games, unit="%")
    report("  Turns", found["mean_turns"], unit="")


def timed(scratch, text, work):
    """The seconds that some work on a game takes, and its result. Starting up and compiling would hide the ratio."""
    from rulewright import load

    (scratch / "game.rules").write_text(text, encoding="utf-8")
    game = load(scratch / "game.rules")
    assert game.check(select="errors").ok
    # As the command line does. Otherwise the time includes collecting what earlier runs left behind.
    gc.collect()
    gc.freeze()
    began = time.perf_counter()
    result = work(game)
    return time.perf_counter() - began, result


def idle(scratch, games):
    plain = (DECKBUILDER / "deckbuilder.rules").read_text(encoding="utf-8")
    (without, expected), (with_them, found) = (
        timed(scratch, text, lambda game: game.simulate(games)) for text in (plain, with_idle_cards(plain))
    )
    assert found.results == expected.results
    note = f"{with_them:.1f} s and {without:.1f} s"
    report("Playouts with 50 idle trigger cards, against none", with_them / without, 1.2, note=note)


def growth(scratch, work, make, small, large):
    seconds = {}
    for size in (small, large):
        runs = []
        # A short time is noisy, so it is taken again.
        while len(runs) < 5 and sum(taken for taken, _ in runs) < 3:
            runs.append(timed(scratch, make(size), lambda game: game.ask("grows")))
        assert all(answer.ruling.status == "passed" for _, answer in runs)
        seconds[size] = median(taken for taken, _ in runs)
    note = f"{seconds[large]:.3f} s and {seconds[small]:.3f} s"
    report(f"{work.format(large)}, against {small:,}", seconds[large] / seconds[small], 12, note=note)


def slot(scratch):
    growth(scratch, "A slot with {:,} options", wide_slot, 200, 2000)


def deck(scratch):
    growth(scratch, "Creating and shuffling {:,} cards", big_deck, 490, 4900)


def cards(scratch):
    for size in (1000, 10_000):
        (scratch / f"{size}.rules").write_text(with_a_planted_conflict(card_set(size - 2)), encoding="utf-8")
    _, small = against_baseline("check", scratch / "1000.rules", "--format", "json", runs=1)
    ratio, large = against_baseline("check", scratch / "10000.rules", "--format", "json", runs=1)
    assert json.loads(large.output)["cards"]["understood"] == 10_000
    warned = (each["rules"] for each in json.loads(large.output)["findings"] if each["status"] == "confirmed")
    assert any({"Planted Mint", "Planted Toll"} <= set(each) for each in warned)
    report("check of 10,000 cards, against the baseline", ratio, 30, note=f"{large.seconds:.1f} s")
    report("  Time, against 1,000 cards", large.seconds / small.seconds, 12)
    report("  Memory, against 1,000 cards", large.megabytes / small.megabytes, 12)
    report("  Memory", large.megabytes, 500, unit=" MB")


def edit(scratch):
    game, text, ratios = scratch / "edited.rules", card_set(1000), []
    arguments = "check", game, "--select", "errors", "--format", "json"
    for coins in range(100, 104):
        game.write_text(text.replace("Gain 7 coins.", f"Gain {coins} coins.", 1), encoding="utf-8")
        ratio, cost = against_baseline(*arguments, runs=1, cache=scratch / "edits")
        assert json.loads(cost.output)["cards"]["understood"] == 1000
        ratios.append(ratio)
    report("One edit in 1,000 cards, against the baseline", median(ratios[1:]), 3, note=f"{cost.seconds:.2f} s")
    report("  With nothing in the cache", ratios[0])


def testament(scratch):
    question = "Can Divine Chain take just part of a hit?"
    new = "If I have 3 shields and take 5 damage, how much do I take?"
    rulewright("ask", "testament", "T-H02", cache=scratch / "cache")
    for name, arguments, target in [
        ("ask testament, by id", ("ask", "testament", "T-H02"), 2),
        ("ask testament, in other words", ("ask", "testament", question), 2),
        ("ask testament, a new question", ("ask", "testament", new), 2),
        ("test testament", ("test", "testament"), 10),
        ("check testament", ("check", "testament"), 20),
    ]:
        ratio, cost = against_baseline(*arguments, cache=scratch / "cache")
        report(f"{name}, against the baseline", ratio, target, note=f"{cost.seconds:.2f} s")
        report("  With nothing in the cache", against_baseline(*arguments, runs=1)[0])


def odds(scratch):
    ratio, cost = against_baseline("ask", HERE / "fight.rules", "odds", "--format", "json", runs=1)
    assert json.loads(cost.output)["verdict"] == "depends"
    report("Exact odds of a 12-round fight, against the baseline", ratio, 8, note=f"{cost.seconds:.1f} s")


def jobs(scratch, games):
    arguments = "simulate", DECKBUILDER, "--games", min(games, 2000), "--format", "json", "--save", scratch / "replays"
    one, two = (rulewright(*arguments, "--jobs", count) for count in (1, 2))
    assert json.loads(one.output)["results"] == json.loads(two.output)["results"]
    report("--jobs 2, against --jobs 1", one.seconds / two.seconds, 1.7, at_least=True)


def main():
    parts = {part.__name__: part for part in (playouts, idle, cards, edit, testament, odds, slot, deck, jobs)}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("parts", nargs="*", help=f"any of: {', '.join(parts)}; by default, all")
    parser.add_argument("--games", type=int, default=GAMES, help="how many games each playout figure is from")
    chosen = parser.parse_args()
    if unknown := set(chosen.parts) - parts.keys():
        sys.exit(f"There is no part called {unknown.pop()}. The parts are: {', '.join(parts)}.")
    rulewright("--version")
    report("The baseline", median(python(*BASELINE).seconds for _ in range(5)), unit=" s")
    with tempfile.TemporaryDirectory() as scratch:
        for name in chosen.parts or parts:
            parts[name](Path(scratch), *[chosen.games] * (parts[name] in (playouts, idle, jobs)))


if __name__ == "__main__":
    main()
