"""A sheet with no game around it, and the game that init writes for it."""

import pytest
from sheets import HEADINGS, ROWS, delimited, load, save, xlsx

import rulewright

BLOCKED = [
    ["Well", "Relic", 1, 2, "Gain 2 mana."],
    ["Seer", "Unit", 1, "X", "Arrival: Gain 1 mana."],
    ["Mana Bat", "Unit", 2, "", "Swift\nScry 2"],
    ["Grave", "Trap", 1, 3, "Put a card from your crypt into your hand. Exile a card. Gain 1 mana."],
    ["Frost", "Spell", 1, 3, "Destroy a frozen unit. Gain 1 🔥."],
]


@pytest.fixture
def sheet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return save(tmp_path / "my cards.csv", [["Duel"], HEADINGS, *ROWS, *BLOCKED]).name


def test_check_needs_no_set_up(cli, sheet):
    ran = cli("check", sheet, "--select", "errors", "--format", "json")
    assert (ran.status, ran.json["cards"]) == (1, {"total": 9, "understood": 4, "rows": 9, "overridden": 0})
    (table,) = ran.json["tables"]
    assert [table[key] for key in ("name", "copies", "numbers", "text")] == [
        "Name",
        "Copies",
        {"cost": "Cost"},
        ["Text"],
    ]
    assert table["skipped_rows"] == [{"row": 1, "why": "above the headings", "text": "Duel"}]
    ranked = ran.json["unknown_words"]
    assert ranked[0] == {"word": "mana", "blocks": 3, "names": ["Well", "Seer", "Grave"]}
    assert {each["word"] for each in ranked[1:]} - {"Exile"} == {"Arrival", "Swift", "Scry", "crypt", "frozen", "🔥"}


def test_a_sheet_answers_questions_with_no_set_up(sheet):
    given = "Ana is a player. Ben is a player. Spark is in Ana's hand."
    assert (
        rulewright.load(sheet).ask(given=given, when="Ana plays Spark.", then="Ben has 17 health.").verdict == "always"
    )


def test_the_report_is_short_however_many_faults_there_are(cli, write):
    rows = [[f"C{at}", "Spell", "*" if at % 3 else 1, 1, f"Gain 1 zorp{at % 20}x. Draw draw."] for at in range(40)]
    path = write(delimited([HEADINGS, *rows]), "cards.csv")
    out = cli("check", path, "--select", "errors").out
    assert len(out.splitlines()) < 70
    assert "0 of 40 cards understood" in out.splitlines()[-1]
    assert cli("check", path, "--select", "errors", "--all").out.count("error[unknown-word]") == 40


def test_a_column_does_not_take_a_word_that_text_needs(write):
    rows = [["Name", "Type", "Gold", "Deck", "Draw", "Cards", "Text"], ["A1", "Hand", 2, 1, 2, 2, "Draw 2 cards."]]
    report = load(write(delimited([*rows, ["B1", "Card", 1, 1, 0, 0, "Gain 1 gold."]]), "cards.csv")).check(select=())
    assert ([each.word for each in report.unknown_words], report.cards.understood) == (["gold"], 1)


def test_init_writes_a_game_that_reads_as_it_says(cli, sheet, tmp_path):
    before = (tmp_path / sheet).read_bytes()
    made = cli("init", sheet, "--format", "json").json
    assert (made["files"], made["question"]) == (
        ["game.yaml", "vocabulary.rules", "rulings.rules"],
        "What does Spark do?",
    )
    game = rulewright.load(".")
    assert vars(game.check(select="errors").cards) == made["cards"]
    assert [each.status for each in game.test().rulings] == ["passed"]
    assert (tmp_path / sheet).read_bytes() == before


def test_init_with_no_sheet_writes_a_sound_game(cli, tmp_path):
    assert cli("init", tmp_path / "new" / "duel").status == 0
    assert cli("test", tmp_path / "new" / "duel").out.endswith("duel: 1 ruling: 1 passed.\n")
    assert cli("check", tmp_path / "new" / "duel", "--ignore", "conflicts").status == 0


def test_init_with_tabs_and_awkward_headings(cli, tmp_path):
    tabs = {"No, #1": [["Name", 'Text: "main" 🔥', "Cost ($)"], ["Spark", "Draw a card.", 1]], "Notes": [["Hello"]]}
    cli("init", xlsx(tmp_path / "a [b]: c.xlsx", tabs | {"Relics": [["Title", "Effect"], ["Stone", "Draw 2 cards."]]}))
    report = rulewright.load(tmp_path).check(select="errors")
    assert (report.findings, report.cards.understood, report.tables[0].numbers) == ((), 2, {"cost": "Cost ($)"})


@pytest.mark.parametrize("taken", ["game.yaml", "vocabulary.rules", "rulings.rules"])
def test_init_replaces_nothing(cli, sheet, tmp_path, taken):
    (tmp_path / taken).write_text("mine")
    ran = cli("init", sheet)
    assert (ran.status, f"{taken} already exists" in ran.err) == (2, True)
    assert ({each.name for each in tmp_path.iterdir()}, (tmp_path / taken).read_text()) == ({sheet, taken}, "mine")


@pytest.mark.parametrize(
    ("name", "text"), [("cards.csv", "Name,Text\n"), ("cards.yaml", "["), ("a.rules", "kind card")]
)
def test_init_writes_nothing_for_what_holds_no_cards(cli, write, tmp_path, name, text):
    assert cli("init", write(text, name)).status == 2
    assert [each.name for each in tmp_path.iterdir()] == [name]


def test_a_column_that_text_speaks_of_gives_kinds(write):
    rows = [["Name", "Clan", "Rarity", "Text"], ["A1", "Elf", "Rare", "Draw a card for each Elf in your hand."]]
    game = rulewright.load(write(delimited([*rows, ["B1", "Elf", "Rare", ""], ["C1", "Imp", "Rare", ""]]), "cards.csv"))
    assert (game.check(select="errors").tables[0].kind, game.check(select="errors").tables[0].unread) == (
        ("Clan",),
        ("Rarity",),
    )
    assert game.ask(given="Ana is a player. B1 is in Ana's hand.", then="B1 is an elf.").verdict == "always"
