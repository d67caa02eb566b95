"""What a save writes: only that block or cell, and the rest byte for byte."""

import codecs
import os

import pytest
from sheets import xlsx

import rulewright
from rulewright.app.editing.fixes import rewordings
from rulewright.app.editing.headers import Card, namesake
from rulewright.app.editing.texts import editable
from rulewright.app.loaded import LoadedGame
from rulewright.app.writing import disk
from rulewright.app.writing.disk import ChangedError, Write, commit
from rulewright.app.writing.plans import CardChange, Rewording, TextChange, plan

WORDS = """\
kind player:
    counter coin
    zone table, of cards, active
kind card:
    number price = 0
    number power = 0
kind spell is a card
kind trap is a card
keyword Swift
label Scrap: ...
"""
SHEET = (
    'Café deck;;;;\nName;Type;Price;Keywords;Text\nAlms; Spell;1;Swift;"Gain <b>1</b> coin."\n'
    'Tithe;Spell - Trap;2;;"Lose 1 coin.\nGain 2 coins."\nOdd;Trap;3\nTotal;;6;;'
)
ALMS = "price: 1\nSwift\nGain 1 coin."


@pytest.fixture
def game(write, tmp_path):
    write("rules: [main.rules]\ncards: [cards.csv]\n", "game.yaml")
    write(WORDS, "main.rules")
    write(SHEET, "cards.csv")
    return tmp_path


def save(game, *changes, options=()):
    made = plan(LoadedGame(str(game), options), options, changes)
    commit(made.root, made.writes)
    return made


def card(name, text, kind="spell", was=None):
    return CardChange(Card(kind, name, text), was)


def text_in(game, name):
    compiled = LoadedGame(str(game), ()).compiled
    return editable(namesake(Card("spell", name, ""), compiled), compiled)


def files(folder):
    return {each.relative_to(folder).as_posix(): each.read_bytes() for each in folder.rglob("*") if each.is_file()}


@pytest.mark.parametrize(
    ("change", "old", "new"),
    [
        (card("Alms", ALMS.replace("Gain 1", "Gain 5")), "<b>1</b>", "<b>5</b>"),
        (card("Alms", ALMS.replace("price: 1", "price: 4")), "Spell;1;", "Spell;4;"),
        (card("Alms", "price: 1\nGain 1 coin."), ";Swift;", ";;"),
        (card("Alms", f"{ALMS}\nLose 1 coin."), '</b> coin."', '</b> coin.\nLose 1 coin."'),
        (card("Alms", f"also: trap\n{ALMS}"), "; Spell;", "; Spell - Trap;"),
        (card("Tithe", "also: trap\nprice: 2\nLose 1 coin.\nGain 3 coins."), "Gain 2", "Gain 3"),
        (card("Odd", "price: 3\n+2 coins", "trap"), "Trap;3\n", "Trap;3;;'+2 coins\n"),
        (
            card("New", "price: 7\nGain 1 coin; lose 1 coin."),
            "Trap;3\n",
            'Trap;3\nNew;Spell;7;;"Gain 1 coin; lose 1 coin."\n',
        ),
    ],
    ids=range(8),
)
def test_only_the_cell_changes(game, change, old, new):
    before = files(game)
    save(game, change)
    assert files(game) == before | {"cards.csv": SHEET.replace(old, new).encode()}
    assert text_in(game, change.card.name) == change.card.text


@pytest.mark.parametrize(
    ("mark", "encoding", "newline"),
    [
        (codecs.BOM_UTF8, "utf-8", "\r\n"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "\r\n"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "\n"),
        (b"", "cp1252", "\r\n"),
        (b"", "utf-8", "\r"),
    ],
)
def test_encodings_and_line_ends_are_kept(game, mark, encoding, newline):
    def encoded(text):
        return mark + text.replace("\n", newline).encode(encoding)

    words = f"# Café words\n{WORDS}"
    (game / "cards.csv").write_bytes(encoded(SHEET))
    (game / "main.rules").write_bytes(encoded(words.rstrip()))
    save(game, card("Odd", "price: 9", "trap"), card("Née", "price: 1"), TextChange("keyword Slow:\n    Lose 1 coin."))
    assert (game / "cards.csv").read_bytes() == encoded(SHEET.replace("Trap;3", "Trap;9\nNée;Spell;1"))
    assert (game / "main.rules").read_bytes() == encoded(f"{words}\nkeyword Slow:\n    Lose 1 coin.\n")


def test_a_letter_that_the_encoding_lacks_is_refused(game):
    (game / "cards.csv").write_bytes(SHEET.encode("cp1252"))
    with pytest.raises(rulewright.RulewrightError, match="which has no '火'"):
        save(game, card("火", "price: 1"))


@pytest.mark.parametrize(
    ("old", "text", "new"),
    [
        (
            "spell Gift:  \n\t# Why\n\tsource: p. 4\n\tprice: 1\n\tGain 1 coin.\n\n# After\n",
            "price: 1\nGain 2 coins.\nLose 1 coin.",
            "spell Gift:  \n\t# Why\n\tsource: p. 4\n\tprice: 1\n\tGain 2 coins.\n\tLose 1 coin.\n\n# After\n",
        ),
        ("spell Gift: Gain 1 coin.\n", "Gain 2 coins.", "spell Gift: Gain 2 coins.\n"),
        ("spell Gift: Gain 1 coin.\n", "price: 2\nGain 1 coin.", "spell Gift:\n    price: 2\n    Gain 1 coin.\n"),
        ("spell Gift", "Gain 1 coin.", "spell Gift:\n    Gain 1 coin."),
        ("spell Gift:\n  price: 1\n  Gain 1 coin.\n", "Gain 1 coin.", "spell Gift:\n  Gain 1 coin.\n"),
        (
            "spell Gift:\n  Choose one:\n    - Gain 1 coin.\n    - Lose 1 coin.\n",
            "Choose one:\n    - Gain 1 coin.\n    - Lose 2 coins.",
            "spell Gift:\n  Choose one:\n      - Gain 1 coin.\n      - Lose 2 coins.\n",
        ),
        ("trap Gift:\n    # Why\n    Gain 1 coin.\n", "Gain 1 coin.", "spell Gift:\n    # Why\n    Gain 1 coin.\n"),
    ],
    ids=range(7),
)
def test_only_the_lines_of_the_block_change(write, old, text, new):
    file = write(WORDS + old)
    assert save(file, card("Gift", text)).preview.cautions == []
    assert file.read_text() == WORDS + new


def test_overrides_extensions_and_numbers_with_no_column_are_saved_in_the_rules(game):
    rules = (
        f"{WORDS}override Alms:\n    printed: Swift Gain 1 coin.\n    Gain 8 coins.\nextend card Alms:\n    price: 5\n"
    )
    (game / "main.rules").write_text(rules)
    save(game, card("Alms", "price: 6\npower: 2\nGain 9 coins."))
    added = '\nextend card "Alms":\n    power: 2\n'
    assert (game / "main.rules").read_text() == rules.replace("8", "9").replace("5", "6") + added
    assert (game / "cards.csv").read_text() == SHEET


def test_a_labelled_column_gets_its_text_without_the_label(game):
    (game / "cards.csv").write_text("Name,Type,Effect,Scrap effect\nAlms,Spell,Gain 1 coin.,Gain 2 coins.\n")
    save(game, card("Alms", "Gain 1 coin.\nScrap: Gain 3 coins."))
    assert (game / "cards.csv").read_text().endswith("Alms,Spell,Gain 1 coin.,Gain 3 coins.\n")


def test_a_workbook_is_left_alone_and_its_change_is_dropped_once_the_cell_agrees(game):
    def book(price, *more):
        return xlsx(
            game / "cards.xlsx", {"Spells": [["Name", "Price", "Text"], ["Alms", price, "Gain 1 coin."], *more]}
        )

    (game / "game.yaml").write_text("rules: [main.rules]\ncards: [cards.xlsx]\n")
    before, text = book(1).read_bytes(), "price: 2\nGain 1 coin."
    save(game, card("Alms", "price: 7\nGain 1 coin."))
    pastes = save(game, card("Alms", text), card("New", "price: 3")).preview.pastes
    assert [(each["tab"], each["address"], each["now"]) for each in pastes] == [
        ("Spells", "B2", "2"),
        ("Spells", "A3", "New"),
        ("Spells", "B3", "3"),
    ]
    assert ((game / "cards.xlsx").read_bytes(), text_in(game, "Alms"), text_in(game, "New")) == (
        before,
        text,
        "price: 3",
    )
    assert rulewright.load(game).check(select="errors").findings == ()
    book(5)
    (warning,) = rulewright.load(game).check(select="errors").findings
    assert text_in(game, "Alms").startswith("price: 5") and "changed to something else" in warning.message
    assert (
        '-    "Price" was "1", and is now "2"' in plan(LoadedGame(str(game), ()), (), []).preview.differences[0].lines
    )
    book(2, ["New", 3, ""])
    assert rulewright.load(game).check(select="errors").findings == ()
    save(game)
    assert (game / "main.rules").read_text() == WORDS


def test_a_sheet_that_is_open_in_a_spreadsheet_program_is_left_alone(game):
    (game / ".~lock.cards.csv#").touch()
    made = save(game, card("Odd", "price: 9", "trap"))
    assert (made.preview.pastes[0]["address"], (game / "cards.csv").read_text()) == ("C5", SHEET)
    (game / ".~lock.cards.csv#").unlink()
    save(game, card("Odd", "price: 8", "trap"))
    assert ((game / "cards.csv").read_text(), (game / "main.rules").read_text()) == (SHEET.replace("p;3", "p;8"), WORDS)


def test_a_card_that_has_changed_since_it_was_opened_is_refused(game):
    with pytest.raises(ChangedError, match="Alms has been changed"):
        save(game, card("Alms", "price: 2", was="price: 0"))


def test_a_respelling_keeps_the_markup(game):
    (game / "cards.csv").write_text(SHEET.replace("</b> coin", "</b> cion"))
    save(game, Rewording(rulewright.load(game).check(select="errors").findings[0], "coin"))
    assert (game / "cards.csv").read_text() == SHEET


def test_a_conflict_is_settled_by_rewording_its_cell(game):
    (game / "main.rules").write_text(f"{WORDS}period round\n")
    sheet = 'Name,Type,Text\nTax,Trap,"At the start of each round, lose <b>half</b> your coins."\n'
    (game / "cards.csv").write_text(sheet)
    (finding,) = rulewright.load(game).check(select="unstated-rounding").findings
    save(game, Rewording(finding, [fix.text for fix, _ in rewordings(finding)][-1]))
    assert (game / "cards.csv").read_text() == sheet.replace("coins", "coins, rounded up")


def test_a_ruling_takes_the_place_of_its_namesake_and_nothing_inherits_a_basis(write):
    ruling = 'ruling "Rich?":\n    id: R1\n    given: Ana is a player with 1 coin.\n    then: Ana has 1 coin.\n'
    file = write(f"{WORDS}{ruling}basis: invented\n")
    save(file, TextChange(ruling.replace("    id: R1\n", "").replace("1 coin", "2 coins")), TextChange("keyword Slow"))
    assert (
        file.read_text()
        == WORDS + ruling.replace("1 coin", "2 coins") + "basis: invented\n\nbasis: stated\n\nkeyword Slow\n"
    )


def test_a_save_that_breaks_other_text_says_so(game):
    made = plan(LoadedGame(str(game), ()), (), [TextChange("", was="keyword Swift")])
    assert "Alms would not be understood" in made.preview.cautions[0]


def test_a_bundled_game_is_copied_first(tmp_path, monkeypatch, root):
    monkeypatch.chdir(tmp_path)
    bundled = files(root / "rulesets" / "darkquest")
    made = save("darkquest", TextChange("keyword Slow"))
    copied = files(tmp_path / "darkquest")
    assert (files(root / "rulesets" / "darkquest"), copied.keys()) == (bundled, bundled.keys())
    assert [name for name in copied if copied[name] != bundled[name]] == [made.preview.differences[0].file]


def test_a_write_that_fails_half_way_leaves_every_file_as_it_was(game, monkeypatch):
    before, replace = files(game), os.replace

    def fail_on_rules(staged, path):
        if path.name == "main.rules":
            raise OSError(28, "No space left on device")
        replace(staged, path)

    monkeypatch.setattr(disk.os, "replace", fail_on_rules)
    with pytest.raises(rulewright.RulewrightError, match=r"main\.rules cannot be written: No space"):
        save(game, card("Odd", "price: 9", "trap"), TextChange("keyword Slow"))
    assert files(game) == before


def test_nothing_is_written_over_an_outside_edit_a_read_only_file_or_a_link(game, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    (game / "link").symlink_to(outside)
    (game / "game.yaml").chmod(0o444)
    before = files(game)
    for write, message in [
        (Write(game / "main.rules", b"older", b""), "changed by something else"),
        (Write(game / "cards.csv", None, b""), "changed by something else"),
        (Write(game / "game.yaml", before["game.yaml"], b""), "read-only"),
        (Write(game / "link" / "a.rules", None, b""), "outside the game's folder"),
        (Write(outside / "a.rules", None, b""), "outside the game's folder"),
    ]:
        with pytest.raises(rulewright.RulewrightError, match=message):
            commit(game, [Write(game / "new.rules", None, b"x"), write])
    assert (files(game), files(outside)) == (before, {})
