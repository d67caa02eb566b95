"""Each tab, row, column and cell is read, declared unused, plainly not rules, or named in a warning."""

import datetime
import os
import subprocess
import sys

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font
from sheets import cards, delimited, folder, load, ods, rewritten, xlsx

HEAD = ["Name", "Qty", "Text"]
SPARK, NOVA = ["Spark", 4, "Draw a card."], ["Nova", 2, "Draw 2 cards."]


def warned(game, *options):
    return [f"{each.message} {each.hint}" for each in load(game, *options).check(select=()).findings]


def copies(game):
    return {kind.name: kind.copies for kind in load(game).compiled.program.kinds.values() if kind.is_card}


def holds(game, name, claim):
    steps = [("given", f"Ana is a player. {name} is in Ana's hand."), ("then", claim)]
    return load(game).ask(None, steps).verdict == "always"


@pytest.fixture
def game(tmp_path):
    def make(sheet, settings="", rules=""):
        is_book = isinstance(sheet, dict)
        folder(tmp_path, "" if is_book else sheet, settings, rules, "cards.xlsx" if is_book else "cards.csv", "[decks]")
        if is_book:
            xlsx(tmp_path / "cards.xlsx", sheet)
        return tmp_path

    return make


def test_a_tab_added_after_init_is_named_by_every_command(cli, tmp_path):
    tabs = {"Core": [HEAD, SPARK], "Notes": [["Draw a card less often?"]]}
    cli("init", xlsx(tmp_path / "cards.xlsx", tabs))
    assert warned(tmp_path) == []
    xlsx(tmp_path / "cards.xlsx", tabs | {"Expansion": [HEAD, NOVA]})
    checked = cli("check", tmp_path, "--select", "errors")
    assert (checked.status, "no rules text left unread" in checked.out) == (1, False)
    for ran in (checked, cli("test", tmp_path), cli("ask", tmp_path, "What does Spark do?")):
        assert "The tab 'Expansion'" in ran.out
    assert "The tab 'Expansion'" in cli("test", tmp_path, "--format", "json").json["warnings"][0]


def test_a_simulation_warns_of_unread_input(cli, game):
    rules = "kind rival is a player, 2 of them\nperiod game:\n    A random rival wins the game.\n"
    ran = cli("simulate", game("Name,Text,Burst\nA,,2", "", rules), "--games", "1", "--jobs", "1", "--format", "json")
    (warning,) = ran.json["warnings"]
    assert warning.endswith("The column 'Burst' is not read.")


@pytest.mark.parametrize(
    ("tab", "rows", "warnings"),
    [
        ("Legend", [HEAD, NOVA], 1),
        ("Karten", [["Karte", "Wirkung"], NOVA[::2]], 1),
        ("Curve", [["Cost", "Cards"], [1, 4]], 0),
        ("Glossary", [["Term", "Meaning"], ["Cycle", "Draw a card."]], 0),
    ],
)
def test_a_tab_that_is_passed_over_by_a_guess(game, tab, rows, warnings):
    assert len(warned(game({"Core": [HEAD, SPARK], tab: rows}))) == warnings
    assert warned(game({"Core": [HEAD, SPARK], tab: rows}, f"unused: {tab}")) == []


def test_a_tab_that_an_option_reads_is_accounted_for(game):
    made = game({"Core": [HEAD, SPARK], "More": [HEAD, NOVA]}, "tab: Core")
    with (made / "game.yaml").open("a") as manifest:
        manifest.write("options: {more: {cards: [{file: cards.xlsx, tab: More}]}}")
    assert warned(made) == warned(made, "more") == []


def test_groups_of_one_name_are_all_read_and_loose_text_is_named(write, tmp_path):
    write("a: {spells: [{name: A, text: ''}]}\nb: {spells: [{name: B, text: ''}]}\nc: [Draw a card.]", "cards.yaml")
    write("use: [decks]\ncards: [{file: cards.yaml, tab: spells}]", "game.yaml")
    assert copies(tmp_path) == {"A": 1, "B": 1}
    assert ["The tab 'c'" in each for each in warned(tmp_path)] == [True]


@pytest.mark.parametrize(
    "sheet",
    [{"Cards": [HEAD, SPARK], "Copy of Cards": [HEAD, SPARK]}, {"Cards": [HEAD, SPARK, SPARK]}],
    ids=["a copied tab", "a pasted row"],
)
def test_repeated_rows_are_warned_of_until_it_is_said_how_they_count(game, sheet):
    assert ["copies are added up" in each for each in warned(game(sheet))] == [True]
    for setting, total in (("once", 4), ("add", 8)):
        made = game(sheet, f"repeats: {setting}")
        assert (warned(made), copies(made)) == ([], {"Spark": total})


def test_a_second_download_under_a_wildcard(write, tmp_path):
    for name in ("cards.csv", "cards (1).csv"):
        write("Name,Text\nSpark,Draw a card.", name)
    write("use: [decks]\ncards: ['*.csv']", "game.yaml")
    assert ["cards (1).csv" in each for each in warned(tmp_path)] == [True]


def test_one_card_over_merged_rows_is_one_card(tmp_path):
    def merge(book):
        for cells in ("A2:A3", "B2:B3"):
            book["Cards"].merge_cells(cells)

    path = xlsx(tmp_path / "cards.xlsx", {"Cards": [HEAD, SPARK, ["", "", "Discard a card."], NOVA]}, merge)
    assert [card[2::2] for card in cards(path)] == [(4, "Draw a card.\nDiscard a card."), (2, "Draw 2 cards.")]


@pytest.mark.parametrize("cells", [("4 HP", "6 HP"), ("4hp", "6hp"), ("4 health", "6")])
def test_a_number_with_its_unit(write, cells):
    path = write("Name,Health,Text\nWolf,{},\nBear,{},\nSpark,,Draw a card.".format(*cells), "cards.csv")
    assert holds(path, "Wolf", "Wolf's health is 4.")


@pytest.mark.parametrize("cells", [("4+", "6+"), (datetime.date(2024, 3, 4),) * 2, ("four", "six"), ("4 each", 6)])
def test_a_column_of_a_known_number_is_never_dropped(tmp_path, cells):
    rows = [["Name", "Health", "Text"], ["Wolf", cells[0], "Draw a card."], ["Bear", cells[1], ""]]
    assert load(xlsx(tmp_path / "cards.xlsx", {"Cards": rows})).errors()[0].locations[0].cell == "B2"


def test_a_stated_column_does_not_lose_units_that_differ(game):
    made = game("Name,Price,Text\nA,3 gold,\nB,2 wood,", "numbers: {cost: Price}", "extend kind card:\n  number cost")
    assert [each.locations[0].cell for each in load(made).errors()] == ["B2", "B3"]


def test_one_column_can_give_two_numbers(game):
    rules = "extend kind card:\n    number power = 0\n    number health = 0"
    made = game("Name,Str,Text\nWolf,3,", "numbers: {power: Str, health: Str}", rules)
    assert holds(made, "Wolf", "Wolf's power is 3. Wolf's health is 3.")


def test_struck_words_are_left_out_and_a_struck_cell_is_warned_of(tmp_path):
    def strike(book):
        book["Cards"]["C2"] = CellRichText("Draw ", TextBlock(InlineFont(strike=True), "3"), "2 cards.")
        book["Cards"]["A3"].font = Font(strike=True)
        book["Cards"]["B2"] = CellRichText("3", TextBlock(InlineFont(), "1"))
        book["Cards"]["B2"].font = Font(strike=True)

    path = xlsx(tmp_path / "cards.xlsx", {"Cards": [HEAD, SPARK, NOVA]}, strike)
    assert cards(path)[0][2::2] == (1, "Draw 2 cards.")
    assert [each.partition(" is ")[0] for each in warned(path)] == ["Row 3 (Nova)"]


def test_formatting_in_ods(tmp_path):
    path = ods(tmp_path / "cards.ods", {"Cards": [HEAD, ["Spark", 4, "Draw 32 cards."], NOVA]})
    style = b'<style:style style:name="T1"><style:text-properties style:text-line-through-style="solid"/></style:style>'
    rewritten(path, b"<office:body>", b"<office:automatic-styles>%s</office:automatic-styles><office:body>" % style)
    rewritten(path, b"Draw 32", b'Draw <text:span text:style-name="T1">3</text:span>2')
    rewritten(path, b"<table:table-row>", b'<table:table-row table:visibility="collapse">')
    assert cards(path)[0][4] == "Draw 2 cards."
    assert load(path).check(select=()).tables[0].hidden == ("row 2 (Spark) and row 3 (Nova)",)


def test_hidden_rows_and_columns_are_named(cli, tmp_path):
    def hide(book):
        book["Cards"].row_dimensions[3].hidden = book["Cards"].column_dimensions["B"].hidden = True

    out = cli("check", xlsx(tmp_path / "cards.xlsx", {"Cards": [HEAD, SPARK, NOVA]}, hide), "--select", "errors").out
    assert "Hidden    row 3 (Nova), column B (Qty)" in out


@pytest.mark.parametrize(
    "heading", ["# in deck", "Num in Deck", "Total Qty", "No. of cards", "Cards per deck", "Amount in box", "To print"]
)
def test_headings_of_counts(write, heading):
    assert copies(write(delimited([["Name", heading, "Text"], SPARK, NOVA]), "cards.csv")) == {"Spark": 4, "Nova": 2}


def test_a_total_does_not_displace_the_count(write):
    assert copies(write("Name,Total Qty,Deck Qty,Text\nA,8,4,Draw a card.", "cards.csv")) == {"A": 4}


UNREAD = {
    "more text": ("Name,Text,Effect 2\nA,,Discard a card.", "text: Text", "'Effect 2'", "unused: Effect 2"),
    "a number": ("Name,Might,Text\nA,3,", "", "'Might'", "unused: [might]"),
    "a trait": ("Name,Traits,Text\nA,Flying,", "", "'Traits'", "unused: Traits"),
    "a set bonus": ("Name,Set Bonus,Text\nA,Draw a card.,", "", "'Set Bonus'", "unused: Set Bonus"),
    "no heading": ("Name,,Text\nA,Guard,Draw a card.", "", "'B'", "unused: B"),
    "past the headings": ("Name,Text\nA,Draw a card.,Guard", "", "'C'", "extra: ignore"),
    "a blank count": ("Name,Qty,Text\nA,2,\nB,,Draw a card.", "", "blank for B", "values: {'': 1}"),
    "counts that rise": ("Name,Num,Text\nA,1,\nB,2,\nC,4,", "", "'Num'", "copies: Num"),
    "a name alone": ("Name,Qty,Text\nA,2,\nBoss,,\nB,1,", "", "Row 3 (Boss)", "skip: [3]"),
    "a decorated card": ("Name,Text\nA,\n// B,Draw a card.", "", "Row 3", "skip: [3]"),
    "a card on top": ("B,1,Draw a card.\nName,Qty,Text\nA,2,", "", "Row 1", "skip: [1]"),
}


@pytest.mark.parametrize(("sheet", "settings", "words", "remedy"), UNREAD.values(), ids=UNREAD)
def test_what_is_not_read_is_named_until_it_is_declared(game, sheet, settings, words, remedy):
    assert [words in each for each in warned(game(sheet, settings))] == [True]
    assert warned(game(sheet, ", ".join(filter(None, (settings, remedy))))) == []


def test_what_is_plainly_not_rules_needs_no_declaration(game):
    head = "#,Name,Rarity,Flavour,Art,Notes,Description,Empty,Text\n"
    rows = "".join(f"{at},C{at},Rare,Draw breath.,a.png,Draw 2?,It glows.,-,Draw a card.\n" for at in (1, 2, 3))
    assert warned(game(f"My game\n{head}Spells\n{rows}")) == []


def test_a_heading_is_not_idle_if_the_game_has_a_use_for_it(game):
    made = game(
        "Name,Colour,Size,Text\nA,Red,2,", "numbers: {}", "kind red is a card\nextend kind card:\n  counter size"
    )
    assert ["'Colour' and 'Size'" in each for each in warned(made)] == [True]


def test_a_dash_in_the_first_column_is_no_section_title(write):
    assert [*copies(write("Cost,Name,Text\n1,Spark,Draw a card.\n--,Curse,Lose 1 health.", "a.csv"))] == [
        "Spark",
        "Curse",
    ]


@pytest.mark.parametrize(
    ("text", "is_rule"),
    [
        ("Draw 2 cards. (Then discard a card.)", True),
        ("Draw 2 cards. (You may discard a card.)", True),
        ("Draw 2 cards.\n(Discard a card.)", True),
        ("Draw 2 cards. (Only if your hand is empty.)", True),
        ("Swift (Then discard a card.)", True),
        ("Swift (Draw a card.)", False),
        ("Draw a card. (See page 3.)", False),
        ("Draw a card. (Twice.)", True),
    ],
)
def test_rules_in_brackets(game, text, is_rule):
    sheet, rules = delimited([["Name", "Text"], ["Insight", text]]), "keyword Swift:\n    Draw a card.\n"
    assert ["in brackets" in each for each in warned(game(sheet, "", rules))] == [True] * is_rule
    if is_rule:
        made = game(sheet, "", f"{rules}waive: unread in Insight\n    reason: It reminds.")
        assert (warned(made), load(made).warnings()) == ([], ())


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("mac-roman", ["Crème brûlée", "Épée de l’été", "Jötunn"]),
        ("cp1251", ["Серый волк", "Огненный шар"]),
        ("cp1250", ["Żółw", "Łucznik", "Wąż"]),
        ("cp1252", ["Crème brûlée", "Wolf’s Café", "Jötunn"]),
    ],
)
def test_older_encodings(tmp_path, encoding, names):
    path = tmp_path / "cards.csv"
    path.write_bytes(delimited([["Name", "Text"], *([name, "Draw a card."] for name in names)]).encode(encoding))
    assert [*copies(path)] == [name.replace("’", "'") for name in names]
    assert ["not in UTF-8" in each for each in warned(path)] == [True] * (encoding != "cp1252")


@pytest.mark.parametrize("name", [b"Wolf\xd5s Caf\x8e", b"\xc3\x89p\xc3\xa9e Caf\xe9"], ids=["too short", "mixed"])
def test_letters_that_cannot_be_told_are_warned_of(game, name):
    made = game("")
    (made / "cards.csv").write_bytes(b"Name,Text\n%s,Draw a card.\n" % name)
    assert ["not in UTF-8" in each for each in warned(made)] == [True]


@pytest.mark.parametrize(("first", "line"), [("", 6), ("sep=,\r\n", 7)])
def test_annotations_give_the_line_in_the_file(cli, write, first, line):
    path = write(
        f'{first}Name,Text\nA,"Draw a card.\nDraw a card.\nDraw a card."\nB,"Draw a card.\nDraw 2 cardz."', "a.csv"
    )
    (result,) = cli("check", path, "--select", "errors", "--format", "sarif").json["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["region"] == {"startLine": line}
    assert f",line={line}," in cli("check", path, "--select", "errors", "--format", "github").out


def test_annotations_point_only_into_the_games_own_files(cli, write):
    path = write("use: decks\nkind player:\n    counter hand\n")
    assert "libraries/decks.rules:" in cli("check", path, "--select", "errors").out
    results = cli("check", path, "--select", "errors", "--format", "sarif").json["runs"][0]["results"]
    places = [place for each in results for place in each["locations"] + each["relatedLocations"]]
    assert {each["physicalLocation"]["artifactLocation"]["uri"] for each in places} == {path.as_uri()}


def test_annotations_are_utf_8_whatever_the_terminal_is(write):
    command = [
        sys.executable,
        "-m",
        "rulewright",
        "check",
        write("Name,Text\nЖук,Zorp.", "a.csv"),
        "--select",
        "errors",
    ]
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "Жук".encode() in subprocess.run([*command, "--format", "github"], env=env, capture_output=True).stdout
