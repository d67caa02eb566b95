"""Solve our Kuhn and Leduc poker and OpenSpiel's own with its CFR, and print a row of the manual's table for each.

Then run its random simulation test on them, and on a game too long for the test suite.

python tests/bench/poker.py [LEDUC_ITERATIONS]
"""

import sys
from pathlib import Path

import pyspiel
from open_spiel.python import policy
from open_spiel.python.algorithms import cfr, expected_game_score

import rulewright.openspiel

EXAMPLES = Path(__file__).parent.parent.parent / "examples"


def solved(game, iterations):
    solver = cfr.CFRSolver(game)
    for _ in range(iterations):
        solver.evaluate_and_update_policy()
    value = expected_game_score.policy_value(game.new_initial_state(), [solver.average_policy()] * 2)[0]
    return len(policy.TabularPolicy(game).state_lookup), value


if __name__ == "__main__":
    for name, iterations in {"kuhn": 1000, "leduc": int(sys.argv[1]) if sys.argv[1:] else 30}.items():
        games = rulewright.openspiel.load(EXAMPLES / f"{name}.rules"), pyspiel.load_game(f"{name}_poker")
        (ours, our_value), (theirs, their_value) = (solved(game, iterations) for game in games)
        print(
            f"| {name.title()} | {ours}, {theirs} | {iterations:,} | {our_value:.9f}, {their_value:.9f} |", flush=True
        )
        pyspiel.random_sim_test(games[0], num_sims=20, serialize=True, verbose=False)
    pyspiel.random_sim_test(rulewright.openspiel.load(EXAMPLES / "gloamwood"), 1, serialize=False, verbose=False)
    print("OpenSpiel's random simulation test passes on both, and on Gloamwood.")
