"""Doing clauses from memory changes no answer. Small questions never reach it, so here it is on from the start."""

import pytest
from support import HARBOUR, ROOT, compile_text

from rulewright.compiler.build import compile_game
from rulewright.dsl.sources import read_game
from rulewright.runtime import explore
from rulewright.runtime.machine import Machine
from rulewright.runtime.verdicts import Trial

FIGHT = (ROOT / "tests" / "bench" / "fight.rules").read_text(encoding="utf-8")
TWISTS = {
    "none": "",
    "a trigger with a limit": "rule Roar: Once per round, when an ogre takes damage, each hero takes 1 damage.",
    "a look back": "rule Spite: At the end of each round, each ogre that took damage this round loses 1 wound.",
    "a choice within": "rule Dodge: If a hero would take 3 or more damage, they may prevent that damage.",
    "a round cut short": "rule Reel: Whenever an ogre takes 4 or more damage, end the round.",
    "a lasting effect": "rule Crack: Whenever an ogre takes damage, it has -2 health until the end of the next round.",
    "an unknown": "rule Hide: If an ogre would take damage, reduce that damage by unknown(0..1).",
    "a new thing": "rule Call: Whenever a hero takes 4 or more damage, create a fighter.",
}


def conclusions(ruling, machine):
    trial = Trial(ruling, machine)
    ends = {(end.marks, end.state, end.stopped and end.stopped.reason) for end in trial.ends}
    return ends, len(trial.graph.vertices), trial.answer().bounds, set(trial.fired), trial.rests_on


def both_ways(compiled, monkeypatch):
    machine, found = Machine(compiled.program), []
    for start in (0, explore.STATES):
        monkeypatch.setattr(explore, "STATES_BEFORE_RECALL", start)
        found.append([conclusions(ruling, machine) for ruling in compiled.rulings() if ruling.steps])
    return found


@pytest.mark.parametrize("twist", TWISTS)
def test_a_fight_ends_the_same(twist, monkeypatch):
    text = FIGHT.replace("12 rounds.", "3 rounds.").replace("= 20", "= 5") + TWISTS[twist]
    compiled = compile_text(text)
    assert compiled.diagnostics() == []
    recalled, afresh = both_ways(compiled, monkeypatch)
    assert recalled == afresh


@pytest.mark.parametrize("topic", ["interplay", "loops", "triggers"])
def test_rulings_end_the_same(topic, monkeypatch):
    recalled, afresh = both_ways(compile_game(read_game(HARBOUR, [topic])), monkeypatch)
    assert recalled == afresh


def test_it_saves_work(monkeypatch):
    compiled, steps = compile_text(FIGHT.replace("12 rounds.", "5 rounds.")), []
    for start in (0, explore.STATES):
        monkeypatch.setattr(explore, "STATES_BEFORE_RECALL", start)
        session = Trial(compiled.rulings()[0], Machine(compiled.program)).graph.start.session
        steps.append(session.steps_left)
    assert steps[0] > steps[1]
