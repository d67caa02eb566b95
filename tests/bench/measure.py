"""Measure each speed target as a ratio taken in the same run. See docs/performance.md.

Run as: python tests/bench/measure.py [playouts] [cards] [testament] [odds] [jobs]
"""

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

from generated import card_set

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


def pyminion_rate():
    from pyminion.bots.examples import BigMoney, BigMoneySmithy
    from pyminion.expansions.base import base_set, smithy
    from pyminion.game import Game
    from pyminion.simulator import Simulator

    logging.disable(logging.CRITICAL)
    game = Game([BigMoney(), BigMoneySmithy()], [base_set], [smithy], log_stdout=False)
    began = time.perf_counter()
    Simulator(game, GAMES).run()
    return GAMES / (time.perf_counter() - began)


def playouts(scratch):
    cost = rulewright("simulate", DECKBUILDER, "--games", GAMES, "--format", "json", "--save", scratch / "replays")
    ours, theirs, found = GAMES / cost.seconds, pyminion_rate(), json.loads(cost.output)
    report(
        "Playouts, against pyminion", ours / theirs, 0.5, at_least=True, note=f"{ours:.0f} and {theirs:.0f} a second"
    )
    for outcome, count in found["results"].items():
        report(f"  {outcome}", 100 * count / GAMES, unit="%")
    report("  Turns", found["mean_turns"], unit="")


def cards(scratch):
    for size in (1000, 10_000):
        (scratch / f"{size}.rules").write_text(card_set(size), encoding="utf-8")
    _, small = against_baseline("check", scratch / "1000.rules", "--format", "json", runs=1)
    ratio, large = against_baseline("check", scratch / "10000.rules", "--format", "json", runs=1)
    assert json.loads(large.output)["cards"]["understood"] == 10_000
    report("check of 10,000 cards, against the baseline", ratio, 40, note=f"{large.seconds:.1f} s")
    report("  Time, against 1,000 cards", large.seconds / small.seconds, 12)
    report("  Memory, against 1,000 cards", large.megabytes / small.megabytes, 12)
    report("  Memory", large.megabytes, 500, unit=" MB")


def testament(scratch):
    question = "Can Divine Chain take just part of a hit?"
    rulewright("ask", "testament", "T-H02", cache=scratch / "cache")
    for name, arguments, target in [
        ("ask testament, by id", ("ask", "testament", "T-H02"), 2),
        ("ask testament, in other words", ("ask", "testament", question), 2),
        ("test testament", ("test", "testament"), 10),
        ("check testament", ("check", "testament"), 20),
    ]:
        ratio, cost = against_baseline(*arguments, cache=scratch / "cache")
        report(f"{name}, against the baseline", ratio, target, note=f"{cost.seconds:.2f} s")
        report("  With nothing in the cache", against_baseline(*arguments, runs=1)[0])


def odds(scratch):
    ratio, cost = against_baseline("ask", HERE / "fight.rules", "odds", "--format", "json", runs=1)
    assert json.loads(cost.output)["verdict"] == "depends"
    report("Exact odds of a 12-round fight, against the baseline", ratio, 15, note=f"{cost.seconds:.1f} s")


def jobs(scratch):
    arguments = "simulate", DECKBUILDER, "--games", 2000, "--format", "json", "--save", scratch / "replays"
    one, two = (rulewright(*arguments, "--jobs", count) for count in (1, 2))
    assert json.loads(one.output)["results"] == json.loads(two.output)["results"]
    report("--jobs 2, against --jobs 1", one.seconds / two.seconds, 1.7, at_least=True)


def main():
    parts = {part.__name__: part for part in (playouts, cards, testament, odds, jobs)}
    if unknown := set(sys.argv[1:]) - parts.keys():
        sys.exit(f"There is no part called {unknown.pop()}. The parts are: {', '.join(parts)}.")
    rulewright("--version")
    report("The baseline", median(python(*BASELINE).seconds for _ in range(5)), unit=" s")
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            parts[name](Path(scratch))


if __name__ == "__main__":
    main()
