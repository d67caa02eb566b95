"""One set of cards, saved in each way that programs save it, reads the same."""

import codecs
import csv
import datetime
import json
import zipfile

import pytest
from sheets import CLEAN, HEADINGS, ROWS, cards, delimited, doubts, folder, load, ods, rewritten, save, xlsx

from rulewright.dsl.diagnostics import RulewrightError
from rulewright.dsl.sources import read_game

TABLE = [HEADINGS, *ROWS]
CSV = delimited(TABLE)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "txt", "xlsx", "ods", "yaml", "json"])
def test_each_format_reads_the_same_and_is_left_as_it_was(tmp_path, suffix):
    path = save(tmp_path / f"cards.{suffix}", TABLE)
    before = path.read_bytes()
    assert cards(path) == CLEAN
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


SAVED = {
    "semicolons": delimited(TABLE, ";").encode(),
    "bars": delimited(TABLE, "|").encode(),
    "tabs in a .csv": delimited(TABLE, "\t").encode(),
    "comma and space": "\n".join(", ".join(f'"{c}"' if "," in str(c) else str(c) for c in r) for r in TABLE).encode(),
    "padded quotes": "\n".join(" , ".join(f'"{cell}"' for cell in row) + " " for row in TABLE).encode(),
    "all quoted": delimited(TABLE, quoting=csv.QUOTE_ALL).encode(),
    "sep line": f"sep=;\r\n{delimited(TABLE, ';')}".encode(),
    "CRLF": CSV.replace("\n", "\r\n").encode(),
    "CR": CSV.replace("\n", "\r").encode(),
    "no last newline": CSV.rstrip().encode(),
    "BOM": CSV.encode("utf-8-sig"),
    "UTF-16": codecs.BOM_UTF16_LE + delimited(TABLE, "\t").encode("utf-16-le"),
    "UTF-16 unmarked": CSV.encode("utf-16-be"),
    "Windows-1252 with curly quotes": CSV.replace("'", "’").encode("cp1252"),
    "no-break spaces": CSV.replace(" ", "\u00a0").encode(),
    "decomposed accents": CSV.replace("é", "e\u0301").encode(),
    "trailing delimiters": delimited([[*row, "", ""] for row in TABLE]).encode(),
    "a blank first column": delimited([["", *row] for row in TABLE]).encode(),
    "short rows": CSV.replace("10,\n", "10\n").encode(),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_delimited_text(tmp_path, data):
    (tmp_path / "cards.csv").write_bytes(data)
    assert cards(tmp_path / "cards.csv") == CLEAN


def test_a_stated_encoding_and_delimiter(tmp_path):
    game = folder(tmp_path, "", "encoding: mac-roman, delimiter: '^'")
    (game / "cards.csv").write_bytes(delimited(TABLE, "^").encode("mac-roman"))
    assert cards(game) == CLEAN


def test_tabs_with_no_quoting_keep_their_quotation_marks(write):
    assert cards(write('Name\tText\n"Lucky" Jim\tDraw a card.\n', "cards.tsv"))[0][0] == '"Lucky" Jim'


def test_a_quotation_mark_that_is_never_closed_swallows_no_rows(write):
    (told,) = doubts(write('Name,Text\nA,Draw.\nB,"Draw.\nC,Draw.\nD,"Draw, then win."\n', "cards.csv"))
    assert told.startswith("syntax 3: A cell in this row starts with a quotation mark")


def test_a_txt_file_of_rules_is_still_rules(write):
    assert read_game(write("kind player:\n    counter coin\n", "game.txt")).tables == ()


SHAPES = {
    "a list": "- {name: No, cost: 1, text: Draw a card.}",
    "under a key": "title: Duel\ncards:\n  - name: No\n    cost: 1\n    text: Draw a card.",
    "by name": "No:\n  cost: 1\n  text: Draw a card.",
    "by name under a key": "cards:\n  No:\n    cost: 1\n    text: Draw a card.",
    "by name, with a list": "No:\n  cost: 1\n  text: [Draw a card.]",
    "by name, with nested numbers": "No:\n  stats: {cost: 1}\n  text: Draw a card.",
    "beside other things": "game: {title: Duel}\ntags: [a]\ncards:\n  No: {cost: 1, text: Draw a card.}",
    "by id": "c1: {name: No, cost: 1, text: Draw a card.}",
    "a list of names": "- No:\n    cost: 1\n    text: Draw a card.",
    "nested numbers": "- name: No\n  stats: {cost: 1}\n  text: |\n    Draw a card.\n",
    "merged": "defaults: &usual {cost: 1, text: None}\ncards:\n  - {<<: *usual, name: No, text: Draw a card.}",
    "rows": "- [name, cost, text]\n- [No, 1, Draw a card.]",
    "one card": "name: No\ncost: 1\ntext: Draw a card.",
    "tabs and no-break spaces": "cards:\n\t-\u00a0{name:\u00a0No, cost: 1, text: Draw a card.}",
}


@pytest.mark.parametrize("text", SHAPES.values(), ids=SHAPES)
def test_shapes_of_yaml(write, text):
    assert cards(write(text, "cards.yaml")) == [("No", (), None, {"cost": "1"}, "Draw a card.")]


def test_text_that_yaml_takes_for_structure_is_still_text(write):
    text = "- {name: A, text: {fire}}\n- {name: B, text: [Arrival: Draw a card., Guard]}\n- {name: C, text: [G]}"
    assert [card[4] for card in cards(write(text, "cards.yaml"))] == ["{fire}", "Arrival: Draw a card.\nGuard", "[G]"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("cards.yaml", "- name: A\n  text: Draw.\n  text: Win."),
        ("cards.json", '[{"name": "A",\n"text": "x",\n"text": "y"}]'),
    ],
)
def test_a_repeated_key_is_reported(write, name, text):
    assert doubts(write(text, name)) == ["schema 3: The key 'text' is given twice, on lines 2 and 3. Keep one of them."]


@pytest.mark.parametrize("indent", [None, 2])
def test_a_fault_in_json_has_its_own_card_and_line(write, indent):
    records = [{"name": "A", "text": "Draw a zorp."}, {"name": "B", "text": "Draw a card."}]
    (finding,) = load(write(json.dumps(records, indent=indent), "cards.json")).errors()
    place = finding.locations[0]
    assert (place.rule, place.line, place.text[place.column - 1 : place.end_column - 1]) == (
        "A",
        4 if indent else 1,
        "zorp",
    )


@pytest.mark.parametrize("make", [xlsx, ods])
def test_tabs_are_kinds_and_other_tabs_are_passed_over(tmp_path, make):
    tabs = {
        "Notes": [["Name", "Description"], ["Guard", "A keyword."]],
        "Spells": [[], ["", "Name", "Text"], ["", "Spark", "Draw a card.\nDraw a zorp."]],
        "Relics": [["Title", "Cost", "Effect"], ["Stone", 2.5, ""]],
        "Curve": [["Cost", "Cards"], [1, 4]],
    }
    path = make(tmp_path / f"cards.{make.__name__}", tabs)
    assert cards(path) == [
        ("Spark", ("spell",), None, {}, "Draw a card.\nDraw a zorp."),
        ("Stone", ("relic",), None, {"Cost": "2.5"}, ""),
    ]
    report = load(path).check(select=())
    place = report.findings[0].locations[0]
    assert (place.file, place.tab, place.line, place.cell, place.heading) == (str(path), "Spells", 3, "C3", "Text")
    assert [(each.tab, each.rows) for each in report.tables] == [
        ("Notes", 0),
        ("Spells", 1),
        ("Relics", 1),
        ("Curve", 0),
    ]


def messages(path):
    return [(each.locations[0].cell, each.message) for each in load(path).errors()]


def test_a_formula_is_read_by_its_saved_value_or_reported(tmp_path):
    path = xlsx(tmp_path / "cards.xlsx", {"Cards": [["Name", "Cost", "Text"], ["A", "=1+1", '="Draw "&"a card."']]})
    unsaved = "This cell is a formula with no saved value."
    assert messages(path) == [("B2", unsaved), ("C2", unsaved)]
    with zipfile.ZipFile(path) as archive:
        empty = b"<v />" if b"<v />" in archive.read("xl/worksheets/sheet1.xml") else b"<v></v>"
    rewritten(path, b"1+1</f>" + empty, b"1+1</f><v>2</v>")
    rewritten(rewritten(path, empty, b"<v>Draw a card.</v>"), b'r="C2"', b'r="C2" t="str"')
    assert cards(path) == [("A", (), None, {"Cost": "2"}, "Draw a card.")]


def test_formulas_in_ods(tmp_path):
    saved = {"formula": "of:=1+1", "valuetype": "float", "value": 2, "text": "2"}
    rows = [["Name", "Cost", "Text"], ["A", saved, "Draw a card."], ["B", {"formula": "of:=1+1"}, "Draw a card."]]
    assert messages(ods(tmp_path / "cards.ods", {"Cards": rows})) == [
        ("B3", "This cell is a formula with no saved value.")
    ]


def test_errors_and_dates_in_cells_are_reported(tmp_path):
    rows = [["Name", "Cost", "Text"], ["A", 1, "#NAME?"], ["B", datetime.date(2024, 1, 2), ""], ["C", 2, ""]]
    assert messages(xlsx(tmp_path / "cards.xlsx", {"Cards": rows})) == [
        ("C2", "This cell holds the spreadsheet's error #NAME?."),
        ("B3", "'2024-01-02' is a date, not a number."),
    ]


def test_a_cell_merged_down_belongs_to_each_row_and_a_hidden_tab_is_not_read(tmp_path):
    def change(book):
        book["Cards"].merge_cells("B2:B3")
        book["Old"].sheet_state = "hidden"

    tabs = {"Cards": [["Name", "Type", "Text"], ["A", "Spell", "x"], ["B", "", "y"]], "Old": TABLE}
    assert [card[:2] for card in cards(xlsx(tmp_path / "cards.xlsx", tabs, change))] == [
        ("A", ("Spell",)),
        ("B", ("Spell",)),
    ]


def test_a_manifest_picks_tabs(tmp_path):
    game = folder(tmp_path, "", "tab: relics, kind: relic", "kind relic", "cards.xlsx")
    xlsx(game / "cards.xlsx", {"Spells": TABLE, "Relics": [["Name", "Text"], ["Stone", "-"], ["Rock", "-"]]})
    assert [card[:2] for card in cards(game)] == [("Stone", ("relic",)), ("Rock", ("relic",))]
    (game / "game.yaml").write_text("cards: [{file: cards.xlsx, tab: Relic}]")
    assert "Its tabs are: Spells, Relics." in doubts(game)[0]


@pytest.mark.parametrize(("name", "data"), [("a.xlsx", b"Name,Text"), ("a.ods", b"PK\3\4"), ("a.xls", b"\xd0\xcf")])
def test_what_is_no_workbook_is_refused(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(RulewrightError, match="XLSX, ODS or CSV"):
        read_game(tmp_path / name)
