"""Every ruling in the games beside this file, and in the examples, is one test."""

import re
from functools import lru_cache
from pathlib import Path

import pytest
from support import EXAMPLES, HARBOUR

from rulewright.compiler.build import compile_game
from rulewright.dsl.sources import read_game
from rulewright.runtime.engine import Machine
from rulewright.runtime.explore.stepping import Tracer
from rulewright.runtime.rulings.verdicts import Trial

TOPICS = read_game(HARBOUR).options
WHOLE_GAMES = [
    *sorted(Path(__file__).with_name("games").glob("*.rules")),
    *map(Path(__file__).with_name, ("arena", "duel", "interactions", "market", "secrets")),
]
GAMES = {topic: read_game(HARBOUR, [topic]) for topic in TOPICS} | {
    path.stem: read_game(path)
    for path in (*WHOLE_GAMES, *(EXAMPLES / f"{name}.rules" for name in ("skirmish", "delve", "kuhn", "leduc")))
}


def questions(name):
    return re.findall(r'^ruling "(.*)":\r?$', "\n".join(GAMES[name].files.values()), re.MULTILINE)


@lru_cache(maxsize=1)
def load(name):
    game = compile_game(GAMES[name])
    rulings = {ruling.question: ruling for ruling in game.rulings()}
    assert game.diagnostics() == []
    assert list(rulings) == questions(name), "each ruling needs a question of its own, on one line"
    return Machine(game.program), rulings


@pytest.mark.parametrize(("name", "question"), [(name, question) for name in GAMES for question in questions(name)])
def test_ruling(name, question):
    machine, rulings = load(name)
    trial = Trial(rulings[question], machine)
    result = trial.result()
    assert result.status == "passed", f"{result.file}:{result.line}: {result.reason}"
    # A trace must not bear on what happens.
    fired = set(trial.graph.start.session.fired)
    for end in trial.ends[:4]:
        assert end.stopped or trial.graph.replay(end, Tracer()).visible() == end.state
    assert set(trial.graph.start.session.fired) == fired


def test_every_file_of_the_harbour_belongs_to_a_topic_with_rulings():
    assert all(questions(name) for name in GAMES)
    assert {Path(file).name for topic in TOPICS for file in GAMES[topic].files} == {
        path.name for path in HARBOUR.glob("*.rules")
    }


def test_the_game_with_planted_faults_compiles():
    assert compile_game(read_game(EXAMPLES / "faults.rules")).diagnostics() == []
