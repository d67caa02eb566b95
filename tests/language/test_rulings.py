"""Every ruling in the games beside this file, and in the examples, is one test."""

import re
from functools import cache
from pathlib import Path

import pytest
from support import EXAMPLES, HARBOUR

from rulewright.compiler.build import compile_game
from rulewright.dsl.sources import read_game
from rulewright.runtime.machine import Machine
from rulewright.runtime.verdicts import run_ruling

TOPICS = read_game(HARBOUR).options
WHOLE_GAMES = sorted(Path(__file__).with_name("games").glob("*.rules"))
GAMES = {topic: read_game(HARBOUR, [topic]) for topic in TOPICS} | {
    path.stem: read_game(path) for path in (*WHOLE_GAMES, EXAMPLES / "skirmish.rules", EXAMPLES / "delve.rules")
}


def questions(name):
    return re.findall(r'^ruling "(.*)":\r?$', "\n".join(GAMES[name].files.values()), re.MULTILINE)


@cache
def load(name):
    game = compile_game(GAMES[name])
    return game, Machine(game.program), {ruling.question: ruling for ruling in game.rulings()}


@pytest.mark.parametrize("name", GAMES)
def test_the_game_compiles_and_each_of_its_rulings_is_run(name):
    game, _, rulings = load(name)
    assert game.diagnostics() == []
    assert list(rulings) == questions(name) != []


@pytest.mark.parametrize(("name", "question"), [(name, question) for name in GAMES for question in questions(name)])
def test_ruling(name, question):
    _, machine, rulings = load(name)
    result = run_ruling(rulings[question], machine)
    assert result.status == "passed", f"{result.file}:{result.line}: {result.reason}"


def test_every_file_of_the_harbour_belongs_to_a_topic():
    assert {Path(file).name for topic in TOPICS for file in GAMES[topic].files} == {
        path.name for path in HARBOUR.glob("*.rules")
    }


def test_the_game_with_planted_faults_compiles():
    assert compile_game(read_game(EXAMPLES / "faults.rules")).diagnostics() == []
