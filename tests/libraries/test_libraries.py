"""Each library's rulings pass with that library alone, and with all of them."""

from pathlib import Path

import pytest
from support import ROOT

from rulewright.compiler.build import compile_game
from rulewright.dsl.sources import Sources
from rulewright.runtime.machine import Machine
from rulewright.runtime.verdicts import run_ruling

HERE = Path(__file__).parent
ALL = ("decks", "turns", "health")


@pytest.mark.parametrize(
    ("used", "rulings"),
    [*(((name,), ("base", name)) for name in ALL), (ALL, ("base", *ALL, "together"))],
    ids=[*ALL, "all"],
)
def test_rulings(used, rulings):
    paths = [ROOT / "libraries" / f"{name}.rules" for name in ("base", *used)]
    paths += [HERE / f"{name}.rules" for name in rulings]
    game = compile_game(Sources("Test", {str(path): path.read_text(encoding="utf-8") for path in paths}))
    assert game.diagnostics() == []
    machine = Machine(game.program)
    results = {ruling.block.name: run_ruling(ruling, machine) for ruling in game.rulings()}
    assert results
    assert {question: result.reason for question, result in results.items() if result.status != "passed"} == {}
