"""Headings, rows and cells as people write them: each reads as a clean sheet does, or is reported."""

import pytest
from sheets import CLEAN, HEADINGS, ROWS, cards, delimited, doubts, folder

from rulewright.dsl.sources import read_game
from rulewright.dsl.tables.markup import printed
from rulewright.dsl.tables.values import readings


@pytest.fixture
def sheet(write):
    return lambda rows: write(rows if isinstance(rows, str) else delimited(rows), "cards.csv")


def table(path):
    (found,) = read_game(path).tables
    return found


BLANK = [""] * 5
LAYOUTS = {
    "a title": [["My Game: Card List, v3"], [], HEADINGS, *ROWS],
    "a padded title and a byline": [["Cards", *BLANK[1:]], ["Name:", "Duel", "", "", ""], HEADINGS, *ROWS],
    "groups above the headings": [["Card", "", "Numbers", "", ""], HEADINGS, *ROWS],
    "blank rows": [HEADINGS, BLANK, *ROWS[:2], [], BLANK, *ROWS[2:], BLANK],
    "section titles": [HEADINGS, ["Spells", *BLANK[1:]], *ROWS[:2], ["", "Rares", "", "", ""], *ROWS[2:]],
    "decorated titles": [HEADINGS, ["=== Common ==="], *ROWS[:2], ["# to do", " more"], *ROWS[2:], ["-- end --"]],
    "a title in the text column": [HEADINGS, ["", "", "", "", "== Spells =="], *ROWS],
    "repeated headings": [HEADINGS, *ROWS[:2], HEADINGS, *ROWS[2:]],
    "other headings below": [HEADINGS, *ROWS[:2], [], HEADINGS[::-1], *(row[::-1] for row in ROWS[2:])],
    "a total": [HEADINGS, *ROWS, ["Total", "", 10, "", ""], ["", "", 10, 13, ""]],
    "a stray field": [HEADINGS, [*ROWS[0], "too strong?"], *ROWS[1:3], [*ROWS[3], "art due"]],
    "an ID": [["ID", *HEADINGS], *([at, *row] for at, row in enumerate(ROWS, 1))],
    "a # that numbers rows": [["#", *HEADINGS], *([at, *row] for at, row in enumerate(ROWS, 1))],
    "flavour": [[*HEADINGS, "Flavor Text"], *([*row, "Draw 2 breaths."] for row in ROWS)],
    "a translation and advice": [
        [*HEADINGS, "Text FR", "Tips"],
        *([*row, "Piochez 2 cartes.", "Draw it early."] for row in ROWS),
    ],
    "notes": [[*HEADINGS, "comments"], *([*row, "Make it draw 2?"] for row in ROWS)],
    "a description beside the rules": [["Description", *HEADINGS], *(["It glows at night.", *row] for row in ROWS)],
}


@pytest.mark.parametrize("rows", LAYOUTS.values(), ids=LAYOUTS)
def test_a_layout_reads_as_the_clean_sheet(sheet, rows):
    assert cards(sheet(rows)) == CLEAN


@pytest.mark.parametrize(
    ("at", "heading"),
    [
        *((4, each) for each in ["Description", "Effect", "Rules", "Hint", "comments", "card_text", "What it does"]),
        *((2, each) for each in ["Qty", "Count", "num", "# of copies", "QUANTITY", "Number"]),
        *((0, each) for each in ["Title", "Card", "cardName", "Spell", ""]),
        *((1, each) for each in ["Kind", "Card Type", " category "]),
    ],
)
def test_other_words_for_a_column(sheet, at, heading):
    assert cards(sheet([[*HEADINGS[:at], heading, *HEADINGS[at + 1 :]], *ROWS])) == CLEAN


def test_skipped_rows_are_listed_with_the_reason(sheet):
    found = table(sheet([["Duel"], HEADINGS, ["Spells"], ROWS[0], [], ROWS[1], ["Total", "", 4], []]))
    assert [each[:2] for each in found.skipped] == [
        (1, "above the headings"),
        (3, "section title"),
        (5, "blank"),
        (7, "total"),
    ]


def test_rows_are_numbered_as_a_spreadsheet_shows_them(sheet):
    assert [row.name.address for row in table(sheet('Name,Text\nA,"x\ny\nz"\nB,w')).rows] == ["A2", "A3"]


def test_a_num_that_counts_up_is_no_count(sheet):
    found = table(sheet([["num", "Name", "Text"], *([at, f"C{at}", "Draw a card."] for at in (1, 2, 3))]))
    assert (found.settings.copies, found.numeric) == ("", ())
    assert "set copies: num" in found.remarks[0]


def test_an_amount_counts_copies_unless_the_text_repeats_it(sheet):
    rows = [["A", 3, "Draw 3 cards."], ["B", 2, "Gain 2 coins."]]
    assert [card[2] for card in cards(sheet([["Name", "Amount", "Text"], *rows]))] == [None, None]
    assert [card[2] for card in cards(sheet([["Name", "Amount", "Text"], *rows, ["C", 4, ""], ["D", 1, ""]]))] == [
        3,
        2,
        4,
        1,
    ]


def test_with_no_names_cards_are_numbered_and_repeats_share_one(sheet):
    rows = [["Qty", "Text"], [1, "Draw a card."], [2, "Draw 2 cards."], [1, "Draw a card."]]
    assert [card[0] for card in cards(sheet(rows))] == ["Unnamed 1", "Unnamed 2", "Unnamed 1"]


def test_one_column_keeps_its_commas(sheet):
    assert [card[4] for card in cards(sheet("Text\nDraw a card, then win.\nLose, or not."))] == [
        "Draw a card, then win.",
        "Lose, or not.",
    ]


def test_with_no_headings_the_first_row_is_a_card(sheet):
    assert [(card[0], card[4]) for card in cards(sheet(ROWS[:3]))] == [(row[0], row[4]) for row in ROWS[:3]]


def test_a_name_alone_is_a_card_where_cards_may_have_nothing_else(sheet, tmp_path):
    text = "Name,Text\nSPELLS,\nSpark,Draw a card.\nPebble,\n\nRelics,\nLamp,Draw a card."
    assert [card[0] for card in cards(sheet(text))] == ["Spark", "Pebble", "Lamp"]
    assert [card[0] for card in cards(folder(tmp_path, text, "skip: [pebble], keep: [6]"))] == [
        "Spark",
        "Relics",
        "Lamp",
    ]


def test_a_heading_that_says_when_is_part_of_the_text(sheet):
    rows = [
        ["Name", "Effect", "Scrap Effect", "When Bought"],
        ["A", "Draw a card.", "Draw 2 cards\nWin", "Gain 1 coin."],
    ]
    assert cards(sheet(rows))[0][4] == "Draw a card.\nScrap: Draw 2 cards. Win\nWhen bought: Gain 1 coin."
    rows = [["Name", "Timing", "Effect"], ["A", "Arrival", "Draw a card."], ["B", "", "Draw 2 cards."]]
    assert [card[4] for card in cards(sheet(rows))] == ["Arrival: Draw a card.", "Draw 2 cards."]


def test_stated_columns_and_templates(tmp_path):
    settings = "header: 2, name: '{Who} {Rank}', copies: none, text: [D, 'Late: {Then} {fire}']"
    text = "Name,Text\nWho,Rank,Qty,Now,Then\nImp,II,3,Draw a card.,Gain 1"
    assert cards(folder(tmp_path, text, settings)) == [("Imp II", (), None, {}, "Draw a card.\nLate: Gain 1 {fire}")]


DOUBTFUL = {
    "an unquoted comma": ("Name,Cost,Text\nA,1,Draw a card, then discard it.\nB,2,Win.", 2, "extra: join"),
    "a comma in a name": ("Name,Cost,Text\nAna, the Bold,1,Draw a card.\nB,2,Win.\nC,3,Win.", 2, "extra: ignore"),
    "a comma before notes": ("Name,Text,Notes\nA,Draw a card, then win.,\nB,Win.,\nC,Win.,", 2, "extra: join"),
    "no name": ("Name,Text\nA,Draw a card.\n,Then win.", 3, "skip: [3]"),
    "two columns of rules": ("Name,Rules,Description\nA,Draw 1 card.,Gain 2 coins.", 1, "text: [Rules, Description]"),
    "no column of rules": ("Name,Cost\nA,1", 1, "text: none"),
    "two counts": ("Name,Qty,Count,Text\nA,1,2,Win.", 1, "copies: Qty"),
    "a number of something": ("Name,Number,Text\nA,7,Win.\nB,7,Win.\nC,5,Win.", 1, "copies: none"),
    "a wrap after a trigger": ('Name,Text\nA,"Whenever you win, draw a\ncard.\nGain 1 coin."', 2, "newlines: wraps"),
    "no cards": ("Name,Text\n", 1, "a row for each card"),
    "nothing": ("", 1, "a row for each card"),
}


@pytest.mark.parametrize(("text", "row", "setting"), DOUBTFUL.values(), ids=DOUBTFUL)
def test_what_is_ambiguous_names_its_row_and_a_setting(sheet, text, row, setting):
    (told,) = doubts(sheet(text))
    assert f" {row}: " in told
    assert setting in told


@pytest.mark.parametrize(("setting", "text"), [("join", "Draw a card, then win."), ("ignore", "Draw a card")])
def test_extra_fields_as_stated(tmp_path, setting, text):
    game = folder(tmp_path, "Name,Text\nA,Draw a card, then win.\nB,Win.", f"extra: {setting}")
    assert [card[4] for card in cards(game)] == [text, "Win."]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("<b>Dr</b>aw <I>2</I> <span class='x'>cards</span>.", "Draw 2 cards."),
        ("**Guard**. [b]Draw[/b] *2* cards", "Guard. Draw 2 cards"),
        ("A<br>B<br />C%nD\\nE\r\nF", "A\nB\nC\nD\nE\nF"),
        ("<p>A</p><p>B</p>", "A\n\nB"),
        ("You can’t say “no” &amp; win", 'You can\'t say "no" & win'),
        (
            'Gain 1 <img src="icons/fire.png">, [B], {T}, <fire>, <B> or 🔥',
            "Gain 1 [fire], [B], {T}, <fire>, <B> or 🔥",
        ),
        ("'+2 Cards", "+2 Cards"),
        ("Ｄraw ２ cards", "Draw 2 cards"),
        ("If x < 3 or y > 2, gain 2 * 3 * 4", "If x < 3 or y > 2, gain 2 * 3 * 4"),
        ("<script>alert(1)</script> <s>3</s>", "<script>alert(1)</script> <s>3</s>"),
    ],
)
def test_markup_goes_and_all_else_stays(cell, text):
    assert printed(cell) == text


BREAKS = {
    "stops": (["+1 Card\n+2 Actions\nDraw a card", "Guard\nArrival: Win"], None),
    "stops in lower case": (["draw a card\ngain 1 coin"], None),
    "stops after a word that could go on": (
        ["Gain 1 coin for each\n\nDraw a card"],
        ["Gain 1 coin for each\nDraw a card"],
    ),
    "wraps": (
        [
            "Deal 3 damage to\nan enemy.",
            "Draw\n2 cards.",
            "Gain 2\nGold.",
            "Destroy each enemy\nRelic.",
            "Buy a Relic.",
        ],
        ["Deal 3 damage to an enemy.", "Draw 2 cards.", "Gain 2 Gold.", "Destroy each enemy Relic.", "Buy a Relic."],
    ),
    "both": (["Guard\nArrival: Draw 2\ncards."], ["Guard\nArrival: Draw 2 cards."]),
    "then": (["Arrival: Draw a card.\nThen win."], ["Arrival: Draw a card. Then win."]),
    "a label alone": (["Arrival:\nDraw a card."], ["Arrival: Draw a card."]),
    "modes": (["Choose one:\nDraw a card\nWin"], ["Choose one:\n- Draw a card\n- Win"]),
}


@pytest.mark.parametrize(("cells", "texts"), BREAKS.values(), ids=BREAKS)
def test_line_breaks(sheet, cells, texts):
    rows = [["Name", "Text"], *([f"C{at}", cell] for at, cell in enumerate(cells))]
    assert [card[4] for card in cards(sheet(rows))] == (texts or cells)


@pytest.mark.parametrize(("setting", "joint"), [("wraps", " "), ("stops", "\n")])
def test_line_breaks_as_stated(tmp_path, setting, joint):
    game = folder(tmp_path, 'Name,Text\nA,"When you win, draw a\ncard.\nGain 1."', f"newlines: {setting}")
    assert cards(game)[0][4] == joint.join(["When you win, draw a", "card.", "Gain 1."])


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        *((text, ["3"]) for text in ["3", "3.0", "3,00", "+3", "$3", "3 €", "03", "3.00E+00"]),
        ("–2", ["-2"]),
        ("1,5", ["1.5"]),
        ("1 000", ["1000"]),
        ("1.234,5", ["1234.5"]),
        ("1.000", ["1", "1000"]),
        *((text, []) for text in ["1/2", "2d6", "50%", "3+", "1-3", "2R", "1,2,3", "", "."]),
    ],
)
def test_what_a_number_could_be(text, numbers):
    assert readings(text, None) == numbers


@pytest.mark.parametrize("heading", ["Passive", "Aura"])
def test_a_column_of_standing_text_is_not_passed_over(sheet, heading):
    rows = [
        ["Plating", "If you would be hit, reduce it by 1.", ""],
        ["Reactor", "At the start of play, add 1.", "Win."],
    ]
    assert "reduce it by 1" in cards(sheet([["Name", heading, "On Play"], *rows]))[0][4]
