"""What the commands leave on disk."""

import signal
import sys
from contextlib import contextmanager

import pytest

import rulewright
from rulewright.app.output import saving

CONFLICT = """\
kind player:
    counter coin
period round
rule "Wages{}":
    At the start of each round, each player gains 1 coin.
rule Tax:
    At the start of each round, each player loses 1 coin.
ruling "Who goes first?":
    answer: Whoever last paid tax.
"""


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@contextmanager
def room_for(size):
    """No file can grow past this, as on a full disk."""
    resource = pytest.importorskip("resource")
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    # A module that is imported meanwhile would leave half its bytecode for every later run.
    was_kept, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
        sys.dont_write_bytecode = was_kept


@pytest.mark.parametrize(
    "command",
    [
        "faq game.rules --output faq.md",
        "check game.rules --save-witnesses found.rules",
        "graph game.rules --output graph.dot",
        "schema --output schema.json",
        "init new/game",
        "init cards.csv",
        "simulate delve.rules --budget 0 --games 1 --output report.json",
        "simulate delve.rules --budget 0 --replay 1 --output replay.txt",
    ],
)
def test_a_failed_write_leaves_nothing_and_can_be_tried_again(cli, write, root, tmp_path, command):
    write(CONFLICT.format(""))
    write("Name,Text\nSpark,Draw a card.\n", "cards.csv")
    write((root / "examples" / "delve.rules").read_text(encoding="utf-8"), "delve.rules")
    before = {*tmp_path.rglob("*")}
    with room_for(20):
        ran = cli(*command.split())
    assert ran.status == 2 and "Nothing was saved." in ran.out + ran.err
    assert {*tmp_path.rglob("*")} == before
    assert cli(*command.split()).status in (0, 1) and {*tmp_path.rglob("*")} > before


def test_a_game_that_cannot_be_saved_leaves_no_folder_and_keeps_its_report(cli, root, tmp_path):
    with room_for(20):
        ran = cli("simulate", root / "examples" / "delve.rules", "--games", 1, "--max-turns", 1, "--format", "json")
    assert ran.json["games"] == 1 and "could not be saved" in ran.json["warnings"][0]
    assert [*tmp_path.iterdir()] == []


def test_an_interrupt_takes_back_what_was_written_and_nothing_else(tmp_path):
    class Interrupted(dict):
        def items(self):
            yield "a.rules", "kind card"
            raise KeyboardInterrupt

    (tmp_path / "old").mkdir()
    with pytest.raises(KeyboardInterrupt):
        saving.save_in_folder(tmp_path / "old" / "new" / "game", Interrupted())
    assert [*tmp_path.rglob("*")] == [tmp_path / "old"]


@pytest.mark.parametrize("code", ["\x1b[2J", "\x07", "\x9b", "\u202e"])
def test_saved_witnesses_carry_no_control_codes_and_still_pass(cli, write, tmp_path, code):
    ally = f'kind ally\nally "Imp{code}":\n    At the start of each round, each player loses 2 gems.\n'
    ally += "extend kind player:\n    counter gem\nrule Dig: At the start of each round, each player gains 1 gem.\n"
    game = write(CONFLICT.format(code) + ally)
    ran = cli("check", game, "--save-witnesses", "found.rules")
    saved = (tmp_path / "found.rules").read_text(encoding="utf-8")
    assert saved.replace("\n", "").isprintable() and f"Wages{ascii(code)[1:-1]} and Tax" in saved
    assert "Saved 1 ruling in found.rules, and 1 more as a comment" in ran.out
    report = rulewright.load(write(game.read_text(encoding="utf-8") + saved)).test()
    assert [each.status for each in report.rulings] == ["not-executed", "passed"] and not report.findings
