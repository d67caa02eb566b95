"""With the house rules, Testament plays from set-up to an ending on random legal choices."""

from dataclasses import replace

import pytest
from books import HOUSE, load, play_to_the_end

from rulewright.compiler.build import compile_game
from rulewright.dsl.sources import read_game
from rulewright.runtime.engine import Machine

# Random heroes lose early. With this help they live to see every stage, under the same rules otherwise.
BLESSING = """
rule Blessing:
    Heroes have +60 HP.
    At the start of each round, each non-downed hero heals 60 damage.
    Whenever a hero uses a skill, each non-defeated enemy takes 2 plus the stage piercing damage.
"""


def times_said(playout, words):
    return sum(words in step.text for step in playout.trace)


@pytest.mark.parametrize("seed", range(3))
def test_a_random_party_reaches_an_ending(seed):
    play_to_the_end(load("testament", HOUSE)[1], seed)


def test_a_blessed_party_crosses_every_stage_and_wins():
    sources = read_game("testament", [HOUSE])
    compiled = compile_game(replace(sources, files=sources.files | {"extra.rules": BLESSING}))
    assert compiled.program.diagnostics == []
    playout = play_to_the_end(Machine(compiled.program), 0)
    assert playout.winners
    assert times_said(playout, "intermission starts") == 5
    assert times_said(playout, "becomes defeated") == 6


def test_skipping_the_tutorial_starts_with_an_intermission():
    trace = [step.text for step in play_to_the_end(load("testament", HOUSE, "skip-tutorial")[1], 0).trace]
    before_play = trace[: trace.index("The round starts.")]
    assert "The intermission starts." in before_play
    assert "The game gains 1 stage, and now has 1." in before_play
