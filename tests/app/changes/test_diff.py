import os
import subprocess

import openpyxl
import pytest

from rulewright.app.changes import causes

GAME = """\
kind player:
    number power = 1
    counter coin
    counter wound
    zone table, of cards, active
kind card

event {player} takes {N: number} damage:
    The player gains N wounds.

keyword Tough:
    If you would take damage, reduce that damage by 1.

card Purse:
    Gain 2 coins. Gain 1 wound.

card Mail:
    Tough.

card Spike:
    Take 3 damage.

action {player} uses {card}:
    Resolve the card.

situation Start: Ana is a player. Purse is on Ana's table.

ruling "What does Purse pay?":
    id: R1
    given: Start.
    when: Ana uses Purse.
    then: Ana has 2 coins.

ruling "Does Mail soften Spike?":
    given: Start. Mail is on Ana's table. Spike is on Ana's table.
    when: Ana uses Spike.
    then: Ana has 2 wounds.
"""
QUICK = ("--select", "errors")
PURSE, MAIL = "What does Purse pay?", "Does Mail soften Spike?"


def edited(*swaps, text=GAME):
    for old, new in swaps:
        assert text.count(old) == 1
        text = text.replace(old, new)
    return text


@pytest.fixture
def diff(cli, write):
    def compare(new, old=GAME, select="errors"):
        ran = cli("diff", write(old, "old.rules"), write(new, "new.rules"), "--select", select, "--format", "json")
        assert ran.status == (0 if ran.json["ok"] else 1)
        return ran.json

    return compare


def blamed(report):
    return {each["question"]: (sorted(each["rules"]), each["confirmed"]) for each in report["rulings"]}


def test_moving_and_reformatting_change_nothing(diff):
    text = edited(
        ("Gain 2 coins. Gain 1 wound.", "Gain  2 coins.\n    # A comment.\n    Gain 1 wound"),
        ("card Spike:\n    Take", 'card "Spike": Take'),
        ("    counter coin\n    counter wound\n", "    counter wound\n    counter coin\n"),
        ("take damage, reduce", "take damage,\n        reduce"),
        ("given: Start. Mail is on Ana's table.", "given:\n        Start.\n        Mail is on Ana’s table."),
        ("Start: Ana is a player. Purse", "Start:\n    Ana is a player.\n    Purse"),
    )
    report = diff("\n\n".join(reversed(text.split("\n\n"))).replace("    ", "\t").replace("\n", "\r\n"))
    assert not report["changed"], report


def test_a_line_break_that_changes_the_meaning_is_a_change(diff):
    card = "card Idol:\n    Whenever you take damage, gain 1 coin.{}Gain 1 wound.\n"
    report = diff(GAME + card.format("\n    "), GAME + card.format(" "))
    assert [(each["name"], each["change"]) for each in report["cards"]] == [("Idol", "changed")]


def test_cards_that_come_go_and_change(diff):
    report = diff(
        edited(("2 coins. Gain", "3 coins. Gain")) + "card New: Gain 1 coin.", GAME + "card Old: Take 1 damage."
    )
    assert [(each["name"], each["change"]) for each in report["cards"]] == [
        ("Purse", "changed"),
        ("New", "added"),
        ("Old", "removed"),
    ]
    assert report["cards"][0]["new"] == "card Purse:\n    Gain 3 coins. Gain 1 wound."
    (ruling,) = report["rulings"]
    assert (ruling["id"], ruling["old"]["status"], ruling["new"]["status"]) == ("R1", "passed", "failed")
    assert ruling["rules"] == ["Purse"] and not report["ok"]


def test_an_edit_that_is_run_but_changes_no_answer_is_not_blamed(diff):
    report = diff(
        edited(("by 1", "by 2"), ("Take 3 damage.", "Take 3 damage. Gain 1 coin."), ("1 wound.", "2 wounds."))
    )
    assert blamed(report) == {MAIL: (["Tough"], True)}


def test_two_edits_that_are_each_enough_are_both_blamed(diff):
    report = diff(edited(("by 1", "by 3"), ("Take 3", "Take 1"), ("1 wound.", "2 wounds.")))
    assert blamed(report) == {MAIL: (["Spike", "Tough"], True)}


def test_a_new_rule_and_its_order_are_blamed_only_where_they_bear(diff):
    rule = "rule Frail: If a player would take damage, double it.\norder: Frail, then Tough\n"
    report = diff(edited(("2 coins. Gain", "3 coins. Gain")) + rule)
    assert blamed(report)[PURSE] == (["Purse"], True)
    assert "Frail" in blamed(report)[MAIL][0] and "Purse" not in blamed(report)[MAIL][0]


def test_a_ruling_that_is_updated_with_its_card_has_changed_but_is_fine(diff):
    report = diff(edited(("Gain 2 coins", "Gain 3 coins"), ("has 2 coins", "has 3 coins"), (PURSE, "How much?")))
    assert blamed(report) == {"How much?": (["Purse"], True)}
    assert report["ok"] and "has 3 coins" in report["rulings"][0]["text"]["new"]


def test_past_the_budget_a_cause_is_only_suspected(diff, monkeypatch):
    monkeypatch.setattr(causes, "EXPERIMENTS", 1)
    report = diff(edited(("by 1", "by 2"), ("Take 3 damage.", "Take 3 damage. Gain 1 coin.")))
    assert not report["rulings"][0]["confirmed"] and "Spike" in report["rulings"][0]["rules"]


def test_findings_that_come_and_go_but_not_those_that_move(diff):
    stays = "card Odd: Gain 1 blorp.\ncard Odd: Gain 1 coin.\n"
    report = diff(stays + GAME + "card Typo: Gain 1 cion.\n", GAME + stays + "card Typo: Gian 1 coin.\n")
    said = {
        side: [each["message"] for each in found if each["severity"] == "error"]
        for side, found in report["findings"].items()
    }
    assert said == {
        "added": ["This game does not know the word 'cion'."],
        "removed": ["This game does not know the word 'Gian'."],
    }


def test_a_new_conflict_is_found(diff):
    report = diff(GAME + "rule Frail: If a player would take damage, double it.\n", select="conflicts")
    assert "order-conflict" in [each["code"] for each in report["findings"]["added"]]


def test_the_text_report_shows_text_as_text(cli, write):
    ran = cli(
        "diff", write(GAME, "old.rules"), write(GAME + 'card "[red]\x1b[2J": Gain 1 coin.\n', "new.rules"), *QUICK
    )
    assert "added    [red]\\x1b[2J" in ran.out and "\x1b" not in ran.out


def git(folder, *arguments):
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *who, *arguments], cwd=folder, check=True, capture_output=True, text=True).stdout


@pytest.fixture
def repository(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    game = tmp_path / "my game"
    game.mkdir()
    (game / "game.yaml").write_text("rules: ['*.rules']\n")
    (game / "main.rules").write_text(GAME)
    (game / "née.rules").write_text("card Typo: Gain 1 cion.\n")
    (tmp_path / ".gitattributes").write_text("*.rules export-ignore\n")
    git(tmp_path, "init", "-q")
    git(tmp_path, "add", ".")
    git(tmp_path, "commit", "-qm", "First")
    (game / "née.rules").unlink()
    (game / "main.rules").write_text(edited(("2 coins. Gain", "3 coins. Gain")))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_a_revision_is_read_without_touching_anything(cli, repository):
    def everything():
        return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in repository.rglob("*")}

    before = everything()
    ran = cli("diff", "HEAD", "my game", *QUICK, "--format", "json")
    assert everything() == before
    assert [(each["name"], each["file"]) for each in ran.json["cards"]] == [
        ("Purse", "my game/main.rules"),
        ("Typo", "HEAD:my game/née.rules"),
    ]
    assert blamed(ran.json) == {PURSE: (["Purse"], True)}
    assert "rulewright-" not in ran.out


def test_the_ways_to_name_a_revision(cli, repository, monkeypatch):
    def cards(*arguments):
        return [each["name"] for each in cli("diff", *arguments, *QUICK, "--format", "json").json["cards"]]

    assert cards("HEAD", "my game/main.rules") == ["Purse"]
    git(repository, "commit", "-qam", "Second")
    assert cards("HEAD~1:my game", "HEAD") == ["Purse", "Typo"]
    monkeypatch.chdir(repository / "my game")
    assert cards("HEAD") == []
    assert cards("HEAD~1:my game/main.rules", "main.rules") == ["Purse"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nonesuch", "my game"], "no file, folder, bundled game or git revision called 'nonesuch'"),
        (["--", "--output=x", "my game"], "git revision called '--output=x'"),
        (["HEAD:elsewhere", "my game"], "HEAD has no game at 'elsewhere'"),
        (["my game", "my gmae"], "called 'my gmae'"),
        (["my game", "my game", "--with", "storm"], "has an option 'storm'"),
        (["", "my game"], "name is empty"),
    ],
)
def test_what_cannot_be_compared(cli, repository, arguments, message):
    ran = cli("diff", *arguments)
    assert ran.status == 2 and message in ran.err


def test_a_revision_outside_a_repository(cli, write, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    ran = cli("diff", "HEAD", write(GAME))
    assert ran.status == 2 and "kept in git" in ran.err


def test_an_option_that_only_the_new_version_has(cli, repository):
    game = repository / "my game"
    (game / "game.yaml").write_text("rules: [main.rules]\noptions: {hard: {rules: [hard.rules]}}\n")
    (game / "hard.rules").write_text("replace card Spike: Take 5 damage.\n")
    report = cli("diff", "HEAD", "my game", "--with", "hard", *QUICK, "--format", "json").json
    assert blamed(report) == {PURSE: (["Purse"], True), MAIL: (["Spike"], True)}


SHEET = [
    ["Name", "Type", "Qty", "Health", "Text"],
    ["Bolt", "Spell", 2, "", "Deal 3 damage to an opponent."],
    ["Study", "Spell", 1, "", "Draw 2 cards."],
    ["Wall", "Spell", 1, 4, "Odd words."],
]
TABLE_RULES = """\
kind spell is a card
kind relic is a card
kind player:
    counter coin
override Wall:
    printed: Odd words.
    Nothing happens.
ruling "How hard is Bolt?":
    given: Ana is a player. Ben is a player. Bolt is in Ana's hand. Study is in Ana's hand.
    when: Ana plays Study. Ana plays Bolt.
    then: Ben has 17 health.
"""


@pytest.fixture
def diff_sheets(cli, tmp_path):
    """The old version is a CSV file, and the new a workbook."""

    def compare(rows):
        for name, file in (("old", "cards.csv"), ("new", "cards.xlsx")):
            (tmp_path / name).mkdir()
            (tmp_path / name / "game.yaml").write_text(f"use: [decks, health]\nrules: [a.rules]\ncards: [{file}]\n")
            (tmp_path / name / "a.rules").write_text(TABLE_RULES)
        (tmp_path / "old" / "cards.csv").write_text("\n".join(",".join(map(str, row)) for row in SHEET))
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(tmp_path / "new" / "cards.xlsx")
        return cli("diff", tmp_path / "old", tmp_path / "new", *QUICK, "--format", "json").json

    return compare


def test_sorting_a_sheet_changes_nothing(diff_sheets):
    report = diff_sheets([row[::-1] for row in (SHEET[0], *SHEET[:0:-1])])
    assert not report["changed"], report


def test_changes_in_a_sheet(diff_sheets):
    bolt = ["Bolt", "Spell", 2, "", "Deal 4 damage to an opponent."]
    study = ["Study", "Spell - Relic", 3, "", "Draw 2 cards."]
    report = diff_sheets([SHEET[0], bolt, study, ["Wall", "Spell", 1, 4, "Other words."]])
    assert [(each["name"], each["line"]) for each in report["cards"]] == [("Bolt", 2), ("Study", 3), ("Wall", 4)]
    assert report["cards"][1]["new"] == "spell Study:\n    copies: 3\n    also: relic\n    Draw 2 cards."
    assert blamed(report) == {"How hard is Bolt?": (["Bolt"], True)}


def test_a_cause_is_found_in_a_game_whose_option_declares_things_again(cli, tmp_path):
    for name, text in (("old", GAME), ("new", edited(("by 1", "by 2"), ("Take 3", "Gain 1 coin. Take 3")))):
        (tmp_path / name).mkdir()
        (tmp_path / name / "game.yaml").write_text("rules: [a.rules]\noptions: {x: {rules: [x.rules]}}")
        (tmp_path / name / "a.rules").write_text(text + "counter doom:\n    source: Page 3\n")
        (tmp_path / name / "x.rules").write_text("extend kind player:\n    counter wound, at most 9\n")
    report = cli("diff", tmp_path / "old", tmp_path / "new", "--with", "x", *QUICK, "--format", "json").json
    assert blamed(report) == {MAIL: (["Tough"], True)}


def test_no_edit_is_blamed_for_what_a_missing_file_does(cli, repository):
    (repository / "my game" / "game.yaml").write_text("rules: [main.rules, gone.rules]")
    report = cli("diff", "HEAD", "my game", *QUICK, "--format", "json").json
    assert blamed(report) == {PURSE: ([], False), MAIL: ([], False)}
