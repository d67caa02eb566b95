"""Input that is built to be too much is refused, with the limit named, before anything big is made."""

import json

import pytest
from sheets import doubts, folder, load, ods, rewritten, xlsx

from rulewright.dsl import limits
from rulewright.dsl.diagnostics import RulewrightError
from rulewright.dsl.sources import read_game

TABLE = [["Name", "Text"], ["Spark", "Draw a card."]]
LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}, *a{n - 1}]\n" for n in range(1, 17))
TEXTS = {
    "aliases": ("cards.yaml", LAUGHS, "aliases"),
    "aliases in a manifest": ("game.yaml", LAUGHS, "aliases"),
    "a long text aliased": ("cards.yaml", f"- &a {'x' * 100_000}\n" + "- *a\n" * 300, "aliases"),
    "a chain of aliases": ("cards.yaml", "- &a0 x\n" + "".join(f"- &a{n + 1} [*a{n}]\n" for n in range(30)), "nested"),
    "nested YAML": ("cards.yaml", "[" * 100_000, "nested"),
    "nested JSON": ("cards.json", "[" * 100_000, "nested"),
    "JSON a little too deep": ("cards.json", "[" * 30 + "]" * 30, "nested"),
    "keys": ("cards.json", json.dumps([{"name": "A", f"k{at}": 1} for at in range(1001)]), "columns"),
    "columns": ("cards.csv", "Name,Text" + ",x" * 1000, "columns"),
    "rows": ("cards.csv", "Name,Text" + "\n" * 100_000 + "A,b", "rows"),
    "a cell": ("cards.csv", 'Name,Text\nA,"' + "x" * 200_000, "characters"),
    "a name": ("cards.csv", f"Name,Text\n{'x' * 10_001},Win.", "characters"),
}


@pytest.mark.parametrize(("name", "text", "words"), TEXTS.values(), ids=TEXTS)
def test_text_past_a_limit(write, name, text, words):
    (told,) = doubts(write(text, name))
    assert told.startswith("limit")
    assert words in told


@pytest.mark.parametrize(
    "text", ["Draw a card. " * 1000, "draw " * 200, "(" * 50 + "a" + ")" * 50, "Draw 10000d6 cards."]
)
def test_a_cell_is_held_to_the_limits_of_any_text(write, text):
    assert [each.code for each in load(write(f"Name,Text\nA1,{text}", "cards.csv")).errors()] == ["limit"]


def test_a_far_cell_is_refused_and_far_formatting_is_not(tmp_path):
    far = xlsx(tmp_path / "far.xlsx", {"Cards": TABLE}, lambda book: book["Cards"].cell(1_048_576, 16_384, "x"))
    assert doubts(far)[0].startswith("limit 1048576: This table has over 100,000 rows.")
    bold = rewritten(
        xlsx(tmp_path / "bold.xlsx", {"Cards": TABLE}),
        b"</sheetData>",
        b'<row r="1048576"><c r="XFD1048576"/></row></sheetData>',
    )
    assert doubts(bold) == []


def test_repeats_in_ods_are_counted_only_where_they_hold_something(tmp_path):
    def repeated(name, cell):
        path = ods(tmp_path / name, {"Cards": [*TABLE, [{"numbercolumnsrepeated": 16_384, **cell}]]})
        row = b"</table:table-row><table:table-row>"
        return rewritten(
            path,
            b"card.</text:p></table:table-cell>" + row,
            b"card.</text:p></table:table-cell>" + row[:-1] + b' table:number-rows-repeated="1048000">',
        )

    assert doubts(repeated("blank.ods", {})) == []
    assert doubts(repeated("full.ods", {"valuetype": "string", "text": "x"}))[0].startswith("limit")


def test_a_workbook_that_expands_too_far(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 100_000)
    padded = rewritten(xlsx(tmp_path / "a.xlsx", {"Cards": TABLE}), b"<sheetData>", b" " * 100_000 + b"<sheetData>")
    shared = xlsx(tmp_path / "b.xlsx", {"Cards": [*TABLE, *[["A", "x" * 10_000]] * 11]})
    assert all("expands to over" in doubts(path)[0] for path in (padded, shared))


def test_a_workbook_declares_no_entities(tmp_path):
    path = rewritten(
        xlsx(tmp_path / "a.xlsx", {"Cards": TABLE}), b"<worksheet", b'<!DOCTYPE a [<!ENTITY a "b">]><worksheet'
    )
    with pytest.raises(RulewrightError, match="cannot be read as a workbook"):
        read_game(path)


@pytest.mark.parametrize("pattern", ["../other.csv", "link.csv", "../*.csv"])
def test_a_table_is_inside_the_folder(tmp_path, pattern):
    (tmp_path / "other.csv").write_text("Name,Text\nA,b")
    (tmp_path / "game").mkdir()
    (tmp_path / "game" / "link.csv").symlink_to(tmp_path / "other.csv")
    (tmp_path / "game" / "game.yaml").write_text(f"cards: ['{pattern}']")
    assert "outside the game's folder" in doubts(tmp_path / "game")[0]
    assert read_game(tmp_path / "game").tables == ()


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github"])
def test_a_cell_sends_no_control_code_to_the_terminal(cli, tmp_path, form):
    evil = "\x1b[2J\u202e[red]"
    sheet = f"{evil}\nName,Text,{evil}\n{evil},Gain {evil}.,1\n-- {evil}"
    out = cli("check", folder(tmp_path, sheet, "", "kind card"), "--select", "errors", "--format", form).out
    assert ("2J" in out, "\x1b" in out, "\u202e" in out) == (True, False, False)
