"""Each command tells of the open points that it meets, with the lines that would settle them."""

import io
import json
from pathlib import Path

import pytest

import rulewright
from rulewright.app.cli import run
from rulewright.app.editing.completion import Completer
from rulewright.app.editing.homes import Home
from rulewright.app.loaded import LoadedGame
from rulewright.app.lsp.analysis import Analysis
from rulewright.app.lsp.fixes import fixes
from rulewright.app.lsp.hovering import hover
from rulewright.app.lsp.proposals import propose
from rulewright.compiler.core.points import TIED
from rulewright.dsl.diagnostics import Span

GAME = """\
kind hero, 2 of them:
    counter coin
rule Boast: At the start of a hero's turn, if that hero has the most coins, that hero gains 1 coin.
rule Brag: At the end of a hero's turn, if that hero has the most coins, that hero gains 1 coin.
period turn, of a hero: Nothing happens.
period game:
    Create 2 heroes.
    Each hero in turn takes a turn.
    If a hero has 1 or more coins, the players win. Otherwise, the players lose.
ruling "Can one who is tied boast?":
    given: Ana is a hero. Ben is a hero.
    when: Ana's turn starts.
    possibly: Ana has 1 coin.
"""
POSED = ["--given", "Ana is a hero. Ben is a hero.", "--when", "Ana's turn starts.", "--then"]


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game.rules").write_text(GAME, encoding="utf-8")

    def command(name, *args, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        assert run([name, "game.rules", *args]) == 0
        return capsys.readouterr().out

    return command


def add(text):
    with open("game.rules", "a", encoding="utf-8") as file:
        file.write(text)


def test_ask(command):
    assert {*TIED.lines} <= {line.strip() for line in command("ask", *POSED, "Ana has 1 coin.").splitlines()}
    (reason,) = json.loads(command("ask", *POSED, "Ana has 1 coin.", "--format", "json"))["depends_on"]
    assert reason["conventions"] == [*TIED.lines]
    assert "convention" not in command("ask", *POSED, "Ben has no coins.")
    for said in (TIED.ways[1], TIED.line(1)):
        assert command("ask", *POSED, "Ana has 1 coin.", "--convention", said).startswith("No")


@pytest.mark.parametrize("form", ["markdown", "html", "json"])
def test_faq(command, form):
    assert all(line in command("faq", "--format", form) for line in TIED.lines)
    add(f"{TIED.line(0)}\n")
    assert "convention" not in command("faq", "--format", form)


def test_simulate_draws_a_way_once_a_game(command):
    report = rulewright.load("game.rules").simulate(40)
    assert [(each.games, each.times, each.conventions) for each in report.unsettled] == [(40, 40, TIED.lines)]
    assert report.results.keys() == {"the players win", "the players lose"}
    assert all(line in " ".join(command("simulate", "--games", "5").split()) for line in TIED.lines)
    add(f"{TIED.line(0)}\n")
    report = rulewright.load("game.rules").simulate(40)
    assert (report.unsettled, report.results) == ((), {"the players win": 40})


@pytest.mark.parametrize(("way", "ending"), [(0, "the players win"), (1, "the players lose")])
def test_play_asks_once_and_saves_the_answer(command, tmp_path, way, ending):
    shown = command("play", typed=f"{way + 1}\nsave saved.rules\n")
    assert (shown.count("What do you suppose?"), f"The game is over: {ending}." in shown) == (1, True)
    saved = (tmp_path / "saved.rules").read_text(encoding="utf-8")
    assert f"reading: {TIED.ways[way]}\n" in saved
    add(saved)
    assert rulewright.load("game.rules").test().ok
    add(f"{TIED.line(way)}\n")
    assert rulewright.load("game.rules").test().rulings[1].status == "passed"


def test_explain_and_hover(command):
    assert "leaves it open" in command("explain", TIED.line(1))
    add(f"{TIED.line(0)}\n")
    assert f"says that {TIED.ways[0]}" in " ".join(command("explain", TIED.ways[1]).split())
    (section,) = hover(LoadedGame("game.rules", ()), Span("game.rules", GAME.count("\n") + 1, 15, 15), None)
    assert section.lines[1:] == [*TIED.lines]


def test_completion_and_quick_fixes(command):
    compiled = LoadedGame("game.rules", ()).compiled

    def offered(*lines):
        return [lines[-1][: each.start] + each.text for each in propose(lines, compiled.program, Completer(compiled))]

    assert offered("convention: a tie") == offered("convention: tie most") == [*TIED.lines]
    assert "convention: have means in play" in offered("convention: ")
    assert offered('ruling "Tied?":', "    convention: a tie") == [f"    {line}" for line in TIED.lines]
    assert offered('ruling "Tied?":', "    convention: have means") == []
    (finding,) = rulewright.load("game.rules").check(select="open-point").findings
    found = fixes(finding, finding.locations[0], Analysis(Home(Path("game.rules"), ()), {}))
    assert [each.text.strip() for each in found] == [*TIED.lines]
