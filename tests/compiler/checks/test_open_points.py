"""An open point that changes a result is warned of once, and one that cannot is not."""

import pytest
from open_points import CASES, TABLE
from support import compile_text

import rulewright
from rulewright.compiler.core.points import POINTS
from rulewright.runtime.engine import Machine
from rulewright.runtime.rulings.verdicts import run_ruling
from rulewright.runtime.witness.lint import lint


def found_in(text, world=TABLE, about=None):
    compiled = compile_text(text, world)
    assert not compiled.diagnostics()
    return [each for each in lint(compiled, Machine(compiled.program), about) if each.code == "open-point"]


def status_of(text, world):
    compiled = compile_text(text, world)
    assert not compiled.diagnostics()
    return run_ruling(compiled.rulings()[0], Machine(compiled.program)).status


def test_every_point_has_a_case():
    assert CASES.keys() == POINTS.keys()


@pytest.mark.parametrize("name", CASES)
def test_a_point_that_matters_is_one_warning_that_either_line_settles(name):
    case = CASES[name]
    (finding,) = found_in(case.text, case.world)
    assert (finding.severity, finding.status) == ("warning", "confirmed")
    assert POINTS[name].what in finding.message
    assert status_of(case.text + finding.witness, case.world) == "passed"
    lines = finding.hint.splitlines()[1:]
    assert lines == [*POINTS[name].lines]
    for line in lines:
        assert not found_in(f"{case.text}{line}\n", case.world)
        assert status_of(f"{case.text}{line}\n{finding.witness}", case.world) == "failed"


@pytest.mark.parametrize("name", CASES)
def test_a_point_that_cannot_matter_is_not_mentioned(name):
    assert [each.message for each in found_in(CASES[name].twin, CASES[name].world)] == []


def test_last_turn_is_open_as_next_turn_is():
    (finding,) = found_in("spell Grudge: If you gained coins last turn, gain 2 coins.\n")
    assert (finding.rules, POINTS["whose turn"].line(1) in finding.hint) == (("Grudge",), True)


def test_many_cards_that_meet_a_point_make_one_warning():
    cards = "".join(f"spell Boast{n}: If you have the most coins, gain {n} coins.\n" for n in range(1, 30))
    assert len(found_in(cards)) == 1
    assert [each.rules for each in found_in(cards, about="Boast27")] == [("Boast27",)]


@pytest.mark.parametrize(("players", "warnings"), [(2, 0), (3, 1)])
def test_the_set_up_says_how_many_play(players, warnings):
    text = (
        "kind rival\naction {rival} resigns: The rival loses the game.\n"
        f"period game:\n    Create {players} rivals.\n    Each rival in turn takes an action.\n"
    )
    assert len(found_in(text, "")) == warnings


@pytest.mark.parametrize(("more", "warnings"), [("", 0), ("kind player, 2 to 4 of them\n", 1)])
def test_the_libraries_alone_raise_no_point(tmp_path, more, warnings):
    (tmp_path / "game.rules").write_text(f"use: decks, turns, health\n{more}card Zap: Deal 3 damage to an opponent.\n")
    assert len(rulewright.load(tmp_path / "game.rules").check(select=["open-point"]).findings) == warnings
