"""Finding a game's files and reading them as text."""

import codecs
from pathlib import Path

import pytest

from rulewright.compiler.build import compile_game
from rulewright.dsl import limits, sources
from rulewright.dsl.diagnostics import RulewrightError
from rulewright.dsl.files import read_text
from rulewright.dsl.sources import read_game

TEXT = "kind café:\r\n\tcounter crêpe\r\nrule Shut:\r\n\tCafés can’t gain crêpes.\r\n"
ENCODED = {
    "UTF-8": TEXT.encode(),
    "UTF-8 with a mark": TEXT.encode("utf-8-sig"),
    "UTF-16 little-endian": codecs.BOM_UTF16_LE + TEXT.encode("utf-16-le"),
    "UTF-16 big-endian": codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
    "UTF-16 little-endian, unmarked": TEXT.encode("utf-16-le"),
    "UTF-16 big-endian, unmarked": TEXT.encode("utf-16-be"),
    "Windows-1252": TEXT.encode("cp1252"),
}
WITH_OPTIONS = "rules: [main.rules]\noptions:\n  hard: {rules: [hard.rules]}\n  long: {rules: [long.rules]}"


@pytest.fixture
def folder(tmp_path):
    def make(manifest, *files):
        root = tmp_path / "my game"
        for name, text in {"game.yaml": manifest, **dict.fromkeys(files, "")}.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text, encoding="utf-8")
        return root

    return make


def names(game):
    return [Path(file).name for file in game.files]


@pytest.mark.parametrize("data", ENCODED.values(), ids=ENCODED)
def test_a_file_reads_and_compiles_in_any_common_encoding(tmp_path, data):
    path = tmp_path / "game.rules"
    path.write_bytes(data)
    assert read_text(path) == TEXT
    assert compile_game(read_game(path)).diagnostics() == []
    assert path.read_bytes() == data


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"\x81\x8d\x90", codecs.BOM_UTF16_LE + b"a"])
def test_a_file_that_is_not_text_is_refused(tmp_path, data):
    (tmp_path / "game.rules").write_bytes(data)
    with pytest.raises(RulewrightError, match="not a text file"):
        read_game(tmp_path / "game.rules")


def test_a_file_over_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    path = tmp_path / "game.rules"
    path.write_text("#" * 10)
    assert read_text(path) == "#" * 10
    path.write_text("#" * 11)
    with pytest.raises(RulewrightError, match="limit"):
        read_text(path)


@pytest.mark.parametrize("name", ["missing.rules", "a\0b", "x" * 5000], ids=["missing", "null", "too long"])
def test_a_game_that_is_not_there_is_refused(tmp_path, name):
    with pytest.raises(RulewrightError, match="There is no file"):
        read_game(f"{tmp_path}/{name}")


def test_a_folder_needs_a_manifest(tmp_path):
    with pytest.raises(RulewrightError, match=r"no game\.yaml"):
        read_game(tmp_path)


def test_a_bundled_game_is_found_by_name_and_offered_for_a_near_miss(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "BUNDLED", folder("rules: [main.rules]", "main.rules").parent)
    assert list(read_game("my game").files) == ["my game/main.rules"]
    with pytest.raises(RulewrightError, match="Did you mean 'my game'"):
        read_game("my gaem")


def test_the_manifest_stands_for_its_folder_whose_name_is_the_default_title(folder):
    root = folder("rules: [b.rules, a.rules]", "a.rules", "b.rules")
    game = read_game(root / "game.yaml")
    assert (game.title, names(game), game.problems) == ("my game", ["b.rules", "a.rules"], ())


def test_a_wildcard_takes_files_in_order_and_each_once(folder):
    root = folder("rules: [b.rules, '*.rules', 'cards\\*.rules']", "c.rules", "b.rules", "a.rules", "cards/d.rules")
    assert names(read_game(root)) == ["b.rules", "a.rules", "c.rules", "d.rules"]


def test_options_load_in_the_order_of_the_manifest(folder):
    root = folder(WITH_OPTIONS, "main.rules", "hard.rules", "long.rules")
    assert names(read_game(root)) == ["main.rules"]
    assert names(read_game(root, ["long", "hard", "long"])) == ["main.rules", "hard.rules", "long.rules"]


def test_a_wildcard_does_not_switch_an_option_on(folder):
    root = folder(WITH_OPTIONS.replace("main.rules", "'*.rules'"), "main.rules", "hard.rules", "long.rules")
    assert names(read_game(root)) == ["main.rules"]
    assert names(read_game(root, ["hard"])) == ["main.rules", "hard.rules"]


def test_an_unknown_option_is_refused_with_the_known_ones(folder):
    root = folder(WITH_OPTIONS, "main.rules", "hard.rules", "long.rules")
    with pytest.raises(RulewrightError, match="hard, long"):
        read_game(root, ["easy"])
    with pytest.raises(RulewrightError, match="no option 'hard'"):
        read_game(root / "main.rules", ["hard"])


def test_a_missing_file_is_reported_at_its_line_and_the_rest_are_read(folder):
    game = read_game(folder("rules:\n  - main.rules\n  - crads.rules", "main.rules", "cards.rules"))
    (fault,) = game.problems
    assert (fault.code, fault.span.line, names(game)) == ("schema", 3, ["main.rules"])
    assert "cards.rules" in fault.hint


@pytest.mark.parametrize("pattern", ["../other.rules", "..\\other.rules", "../*.rules", "{outside}", "link.rules"])
def test_a_manifest_reads_nothing_outside_its_folder(folder, tmp_path, pattern):
    outside = tmp_path / "other.rules"
    outside.write_text("kind other")
    root = folder(f"rules: ['{pattern.format(outside=outside)}']")
    (root / "link.rules").symlink_to(outside)
    game = read_game(root)
    assert game.files == {}
    assert ["outside" in fault.message for fault in game.problems] == [True]


def test_a_faulty_manifest_is_a_finding_and_not_an_exception(folder):
    assert [fault.code for fault in compile_game(read_game(folder("rules: ["))).diagnostics()] == ["syntax"]


@pytest.mark.parametrize(
    ("pattern", "found"),
    [
        ("*.rules", ["a.rules"]),
        ("**/*.rules", ["a.rules", "b.rules", "c.rules"]),
        ("more/**", ["b.rules", "c.rules"]),
        ("more/**.rules", ["b.rules"]),
        (".old/*.rules", ["d.rules"]),
    ],
)
def test_wildcards_pass_over_hidden_files_and_lock_files(folder, pattern, found):
    files = ["a.rules", "._a.rules", "~$a.rules", "more/b.rules", "more/deep/c.rules", "more/.DS_Store", ".old/d.rules"]
    assert names(read_game(folder(f"rules: ['{pattern}']", *files))) == found


def test_a_folder_is_not_swapped_for_the_bundled_game_of_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "testament").mkdir()
    with pytest.raises(RulewrightError, match=r"no game\.yaml.*bundled game"):
        read_game("testament")


PURSE = "kind player:\n    counter coin\nkind card\ncard Purse:\n    {}\n"
ASKED = 'kind player\nruling "Q?":\n    given: Ana is a player.\n    {}\n    then: Ana is a player.\n'


@pytest.mark.parametrize(
    ("text", "severity"),
    [
        (PURSE.format("source: page 3\n     Gain 2 coins."), "error"),
        (PURSE.format("id: p\n     Gain 2 coins."), "error"),
        (PURSE.format("source:\n        page 3\n      Gain 2 coins."), "error"),
        (PURSE.format("source: page 3\n        Gain 2 coins."), "warning"),
        (PURSE.format("source: page 3\n        copies: 2"), "warning"),
        (PURSE.format("id: p\n        Gain 2 coins."), "warning"),
        (PURSE.format("alias: Bag\n     Gain 2 coins."), "warning"),
        ("use: decks,\n    health\n", "warning"),
        (PURSE.format("source: The book,\n        Chapter 2"), None),
        (PURSE.format("source: The book\n            Chapter 2"), None),
        (ASKED.format("answer: Yes.\n     then: Ana is not a player."), "error"),
        (ASKED.format("answer: Yes.\n        Then: Ana is not a player."), "error"),
        (ASKED.format("answer: Yes.\n        chance 1/2: Ana is a player."), "error"),
        (ASKED.format("answer: Yes,\n      and so on.\n      Note: it is rare."), None),
    ],
)
def test_free_text_swallows_no_line(write, text, severity):
    compiled = compile_game(read_game(write(text)))
    assert {each.severity for each in (*compiled.diagnostics(), *compiled.unread)} == {severity} - {None}
