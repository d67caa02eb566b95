"""Which edition of a game is served, as its files are broken and mended."""

from contextlib import closing

import pytest

from rulewright.app.workbench.bench import Bench

FILES = {
    "game.yaml": "rules: [main.rules]\ncards: [cards.csv]\n",
    "main.rules": "kind player:\n    counter coin\nkind card\n",
    "cards.csv": "Name,Text\nAlms,Each player gains 1 coin.\nTithe,Each player loses 1 coin.\n",
}
OPEN_QUOTE = FILES["cards.csv"].replace("Alms,", 'Alms,"')


@pytest.fixture
def folder(write, tmp_path, monkeypatch):
    monkeypatch.setattr(Bench, "_make_reports", lambda *_: None)
    for name, text in FILES.items():
        write(text, name)
    return tmp_path


def look(bench):
    bench._next_retry = 0
    bench._stamps = {}
    return bench.status()


@pytest.mark.parametrize(
    ("name", "text", "why"),
    [
        ("cards.csv", None, "There is no file 'cards.csv'"),
        ("main.rules", None, "There is no file 'main.rules'"),
        ("game.yaml", None, "has no game.yaml"),
        ("cards.csv", OPEN_QUOTE, "quotation mark"),
        ("cards.csv", "", "has no cards in it"),
        ("game.yaml", "rules: [main.rules\n", "game.yaml:"),
        ("game.yaml", "rules: [main.rules]\ncrads: [cards.csv]\n", "unknown key"),
        ("game.yaml", "rules: [main.rules]\ncards: [{file: cards.csv, name: Title}]\n", "Title"),
        ("game.yaml", FILES["game.yaml"] + "use: [nothing]\n", "no library"),
    ],
)
def test_a_game_that_is_not_whole_leaves_the_last_one_and_says_why(folder, write, name, text, why):
    with closing(Bench(str(folder), ())) as bench:
        whole = look(bench)
        assert whole["problem"] == ""
        (folder / name).unlink() if text is None else write(text, name)
        broken = look(bench)
        assert broken["version"] == whole["version"]
        assert why in broken["problem"] and broken["problem"].endswith("This is the game as it was last read.")
        write(FILES[name], name)
        assert look(bench) == whole


@pytest.mark.parametrize("game", [".", "cards.csv"])
def test_a_game_that_was_never_whole_is_said_to_be_partial_until_it_is(folder, write, game):
    write(OPEN_QUOTE, "cards.csv")
    with closing(Bench(str(folder / game), ())) as bench:
        assert look(bench)["problem"].endswith("This is only the part that could be read.")
        write(FILES["cards.csv"], "cards.csv")
        assert look(bench)["problem"] == "" and len(bench.edition.sources.tables[0].rows) == 2


def test_a_doubt_about_a_table_that_was_read_is_only_a_finding(folder, write):
    with closing(Bench(str(folder), ())) as bench:
        first = look(bench)
        write("Name,Copies,Quantity,Text\nAlms,2,3,Each player gains 1 coin.\n", "cards.csv")
        second = look(bench)
        assert bench.edition.sources.problems and second["problem"] == "" and second["version"] != first["version"]
