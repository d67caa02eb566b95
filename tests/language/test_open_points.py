"""Each open point has rulings in points/. Two `possibly:` lines are the results of its first and second way."""

import re
from pathlib import Path

import pytest

from rulewright.compiler.build import compile_game
from rulewright.compiler.core.points import POINTS
from rulewright.dsl.sources import read_game
from rulewright.runtime.engine import Machine
from rulewright.runtime.rulings.verdicts import run_ruling

HERE = Path(__file__).parent
WORLD = (HERE / "interactions" / "world.rules").read_text(encoding="utf-8")
BOTH_WAYS = re.compile(r"possibly: (.*)\n    possibly: (.*)")


@pytest.mark.parametrize("way", [None, 0, 1], ids=["open", "first way", "second way"])
@pytest.mark.parametrize("name", POINTS)
def test_an_open_point_goes_both_ways_until_a_convention_settles_it(name, way, write):
    text = (HERE / "points" / f"{name.replace(' ', '-')}.rules").read_text(encoding="utf-8")
    assert BOTH_WAYS.search(text)
    if way is not None:
        text = BOTH_WAYS.sub(lambda found: f"then: {found[1 + way]}", text) + f"\n{POINTS[name].line(way)}\n"
    game = compile_game(read_game(Path(write(f"{text}\n{WORLD}"))))
    rulings, machine = game.rulings(), Machine(game.program)
    assert [each.message for each in game.diagnostics()] == []
    results = {ruling.question: run_ruling(ruling, machine) for ruling in rulings}
    assert {question: each.reason for question, each in results.items() if each.status != "passed"} == {}
