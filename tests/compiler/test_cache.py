"""The cache of compiled games only ever saves time."""

import os
import pickle
import zlib

import pytest
from support import EXAMPLES

from rulewright.compiler import cache
from rulewright.dsl.sources import Sources, bundled_games, read_game
from rulewright.runtime.engine import Machine
from rulewright.runtime.rulings.verdicts import run_ruling


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(cache.SETTING, str(tmp_path / "cache"))
    return tmp_path / "cache"


def game(cap=3):
    return Sources("Test", {"game.rules": f"kind hero:\n    counter coin, at most {cap}\n"})


def cap_of(compiled):
    return compiled.program.attributes["coin"].slots["hero"].high.value


def results(compiled):
    machine = Machine(compiled.program)
    return [run_ruling(ruling, machine) for ruling in compiled.rulings()[:12]]


@pytest.mark.parametrize("name", [EXAMPLES / "skirmish.rules", bundled_games()[2]], ids=["one file", "a grid"])
def test_a_recalled_game_is_not_compiled_and_answers_the_same(name, folder, monkeypatch):
    sources = read_game(name)
    fresh = results(cache.compile_or_recall(sources))
    monkeypatch.setattr(cache, "compile_game", None)
    assert results(cache.compile_or_recall(sources)) == fresh


def test_changed_text_is_compiled_again(folder):
    assert [cap_of(cache.compile_or_recall(game(cap))) for cap in (3, 4, 3)] == [3, 4, 3]
    assert len([*folder.iterdir()]) == 2


@pytest.mark.parametrize(
    "spoil", [lambda data: b"", lambda data: data[:-9], lambda data: data[:900] + b"x" + data[901:]]
)
def test_a_corrupt_entry_is_replaced(spoil, folder):
    cache.compile_or_recall(game())
    (entry,) = folder.iterdir()
    entry.write_bytes(damaged := spoil(entry.read_bytes()))
    assert cap_of(cache.compile_or_recall(game())) == 3
    assert entry.read_bytes() != damaged


def test_an_entry_cannot_call_a_function(folder, tmp_path):
    class Call:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "called"),)

    cache.compile_or_recall(game())
    (entry,) = folder.iterdir()
    entry.write_bytes(zlib.compress(pickle.dumps(Call())))
    assert cap_of(cache.compile_or_recall(game())) == 3
    assert not (tmp_path / "called").exists()


def test_a_folder_that_cannot_be_written_does_no_harm(folder):
    folder.write_text("a file is in the way")
    assert cap_of(cache.compile_or_recall(game())) == 3
    assert folder.read_text() == "a file is in the way"


def test_it_can_be_switched_off(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(cache.SETTING, "off")
    monkeypatch.setattr(cache, "_write", None)
    assert cap_of(cache.compile_or_recall(game())) == 3


def test_only_its_own_oldest_entries_are_dropped(folder, monkeypatch):
    monkeypatch.setattr(cache, "_MOST_ENTRIES", 2)
    folder.mkdir()
    (folder / "my.game").write_text("mine")
    for cap in range(1, 5):
        cache.compile_or_recall(game(cap))
    assert len([*folder.iterdir()]) == 3
    assert (folder / "my.game").read_text() == "mine"


def test_rulings_are_recalled_for_the_commands_that_need_them_all(folder, monkeypatch):
    sources = read_game(EXAMPLES / "skirmish.rules")
    fresh = results(cache.compile_or_recall(sources, with_rulings=True))
    monkeypatch.setattr(cache, "compile_game", None)
    monkeypatch.setattr("rulewright.compiler.build.compile_ruling", None)
    assert results(cache.compile_or_recall(sources, with_rulings=True)) == fresh


def test_a_manifest_is_checked_once(folder, monkeypatch):
    fresh = cache.read_or_recall("rules: [a.rules]", "game.yaml")
    monkeypatch.setattr(cache, "read_manifest", None)
    assert cache.read_or_recall("rules: [a.rules]", "game.yaml") == fresh
