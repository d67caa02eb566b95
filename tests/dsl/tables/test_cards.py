"""Rows become cards that run, and each fault points at its cell."""

import pickle

import pytest
from sheets import delimited, folder, load

import rulewright
from rulewright.dsl.sources import read_game

RULES = """
kind player:
    counter coin
    zone deck, of cards
    zone hand, of cards
kind card:
    number cost
kind spell is a card
kind quick is a card
kind unit is a card:
    number might = 1
words:
    ATK means might
to {player} casts {card}:
    Resolve the card.
"""
HEAD = "Name,Type,Qty,Cost,ATK,Text\n"


@pytest.fixture
def game(tmp_path):
    return lambda rows, settings="", rules="": load(folder(tmp_path, HEAD + rows, settings, RULES + rules))


def verdict(game, given, when, then):
    steps = [("given", f"Ana is a player. {given}"), ("when", when), ("then", then)]
    return game.ask(None, [step for step in steps if step[1]]).verdict


def faults(game):
    return [(each.code, each.locations[0].cell, f"{each.message} {each.hint}") for each in game.errors()]


def test_kinds_numbers_and_text_run(game):
    made = game("Bolt,Quick - Spell,1,2,0,Gain coins equal to this's cost.\nOgre,Units.,1,-1,4,\nImp,Unit card,1,1,,")
    assert faults(made) == []
    claim = "Ana has 2 coins. Bolt is a quick. Bolt is a spell. Ogre's might is 4. Ogre's cost is -1. Imp's might is 1."
    assert (
        verdict(made, "Bolt is in Ana's hand. Ogre is in Ana's hand. Imp is in Ana's hand.", "Ana casts Bolt.", claim)
        == "always"
    )


def test_copies_fill_a_deck(game):
    made = game(
        "A1,Spell,3,1,,\nB1,Spell,,1,,\nC1,Spell,0,1,,\nD1,Spell,x2,1,,\nE1,Spell,1,1,,\nE1,Spell,1,1,,\nF1,Unit,9,1,,"
    )
    count = made.check(select=()).cards
    assert (count.rows, count.total, count.understood) == (7, 6, 6)
    claim = "There are 8 cards in Ana's deck. There are 2 E1 in Ana's deck."
    assert verdict(made, "", "Create each spell in Ana's deck.", claim) == "always"


def test_values_rename_one_kind_in_a_list(game):
    made = game("Bolt,Spell - Instant,1,1,,", "values: {Instant: quick}")
    assert (faults(made), verdict(made, "Bolt is in Ana's hand.", "", "Bolt is a quick.")) == ([], "always")


@pytest.mark.parametrize("mark", ["X", "?", "-"])
def test_a_number_that_the_sheet_does_not_fix_is_never_made_up(game, mark):
    rows = f"Bolt,Spell,1,{mark},-,Gain coins equal to this's cost.\nOther,Spell,1,1,,"
    asked = "Bolt is in Ana's hand.", "Ana casts Bolt.", "Ana has 0 coins."
    assert (faults(game(rows)), verdict(game(rows), *asked)) == ([], "inconclusive")
    assert verdict(game(rows, f"values: {{'{mark}': 0}}"), *asked) == "always"
    assert verdict(game(rows, f"values: {{'{mark}': unknown(0..1)}}, numbers: [Cost]"), *asked) == "depends"


WRONG = {
    "a word for a number": ("Bolt,Spell,1,two,,", "schema", "D3", "values: {'two': N}"),
    "a blank with no default": ("Bolt,Spell,1,,,", "schema", "D3", "a spell needs a cost"),
    "a number that the kind lacks": ("Bolt,Spell,1,1,3,", "schema", "E3", "has no might"),
    "a point or a thousand": ("Bolt,Spell,1,1.000,,", "schema", "D3", "decimal: point"),
    "an unknown kind": ("Bolt,Spel,1,1,,", "schema", "B3", "Did you mean 'spell'?"),
    "a star for copies": ("Bolt,Spell,*,1,,", "schema", "C3", "values: {'*': N}"),
    "half a copy": ("Bolt,Spell,1.5,1,,", "schema", "C3", "how many copies"),
    "two cards of one name": ("Sound,Spell,1,2,,", "duplicate-name", "A3", "a different card"),
    "rows that each give the total": ("Bolt,Spell,2,1,,\nBolt,Spell,2,1,,", "schema", "C3", "repeats: once"),
    "an unknown word": ("Bolt,Spell,1,1,,Gain 2 <b>zorps</b>.", "unknown-word", "F3", "'zorps'"),
}


@pytest.mark.parametrize(("row", "code", "cell", "words"), WRONG.values(), ids=WRONG)
def test_a_fault_points_at_its_cell(game, row, code, cell, words):
    ((found, at, told),) = faults(game(f"Sound,Spell,1,1,,\n{row}"))
    assert (found, at) == (code, cell)
    assert words in told


@pytest.mark.parametrize(
    ("settings", "words"),
    [("name: Nmae", "Did you mean 'Name'?"), ("numbers: {speed: Cost}", "no number called"), ("header: 9", "row '9'")],
)
def test_a_wrong_setting_points_at_the_manifest(game, settings, words):
    (finding,) = game("Bolt,Spell,1,1,,", settings).errors()
    assert (finding.code, finding.locations[0].file[-9:], finding.locations[0].line) == ("schema", "game.yaml", 4)
    assert words in f"{finding.message} {finding.hint}"


def test_the_report_names_row_column_and_card_and_marks_the_words(cli, tmp_path):
    out = cli("check", folder(tmp_path, HEAD + 'Bolt,Spell,1,1,,"Gain 1 coin.\nGain 2 <b>zorps</b>."', "", RULES)).out
    assert "cards.csv, row 2, column F (Text), card Bolt\n  2 | Gain 2 zorps.\n    |        ^^^^^\n" in out


SMUGGLED = ["cost: 9", "copies: 9", "also: unit", "alias: Zap", "source: x", "id: 1", "basis: invented", "# note"]
SMUGGLED += ["\nspell Other:\n    Gain 1 coin.", "counter zorp", "use: decks", 'ruling "Why?":', "printed: x"]


def test_a_cell_of_text_is_never_a_field_a_comment_or_a_declaration(game):
    made = game(delimited([f"C{at}", "Spell", 1, 1, "", text] for at, text in enumerate(SMUGGLED)))
    program = made.compiled.program
    rows = [kind for kind in program.kinds.values() if kind.is_card]
    assert [kind.name for kind in rows] == [f"C{at}" for at in range(len(SMUGGLED))]
    assert {(k.block.understood, k.copies, k.parents, k.aliases, k.block.source, k.block.basis) for k in rows} == {
        (False, 1, ("spell",), (), "", "stated")
    }
    assert {slot.base.value for name, slot in program.attributes["cost"].slots.items() if name[0] == '"'} == {1}


NAMES = ["No", "<script>", 'The "Big" One', "Part 1: Dawn", "Spell", "Coin", "Gain", "You", "2", "!!!", "(Promo)", "🔥"]
NAMES += [
    "Wolf",
    "Wolves",
    "#1 Fan",
    "Boom (",
    "Each Player",
    "Random Card",
    "A",
    "2 Coins",
    "kind",
    "{x}",
    "It",
    "This",
]


def test_any_name_will_do_and_none_changes_what_text_means(game):
    text = "Each player gains 2 coins. You gain a coin. Put a random card from your deck into your hand. Reveal it."
    made = game(delimited([name, "Spell", 1, 1, "", text] for name in [*NAMES, "Bolt"]))
    assert faults(made) == []
    assert [kind.name for kind in made.compiled.program.kinds.values() if kind.is_card] == [*NAMES, "Bolt"]
    given = "Zap is a \"Wolves\" in Ana's deck. Bolt is in Ana's hand."
    assert verdict(made, given, "Ana casts Bolt.", "Ana has 3 coins. Zap is in Ana's hand.") == "always"


def test_rules_can_extend_and_replace_a_row(game):
    rules = "extend spell Bolt:\n    cost: 5\n    copies: 2\n    Gain 1 coin.\nreplace unit Ogre:\n    cost: 7\n"
    made = game("Bolt,Spell,*,lots,,Gain 2 coins.\nOgre,Unit,1,1,,Gain a zorp.", rules=rules)
    assert faults(made) == []
    claim = "Ana has 3 coins. Bolt's cost is 5. Ogre's cost is 7."
    assert verdict(made, "Bolt is in Ana's hand. Ogre is in Ana's deck.", "Ana casts Bolt.", claim) == "always"


def test_an_option_can_add_a_table(tmp_path):
    folder(tmp_path, HEAD + "Bolt,Spell,1,1,,", "", RULES)
    (tmp_path / "more.csv").write_text(HEAD + "Ogre,Unit,1,1,,")
    (tmp_path / "game.yaml").write_text("rules: [main.rules]\ncards: ['*.csv']\noptions: {more: {cards: [more.csv]}}")
    assert [rulewright.load(tmp_path, each).check(select="errors").cards.rows for each in ([], ["more"])] == [1, 2]


def test_sources_are_plain_data(tmp_path):
    sources = read_game(folder(tmp_path, HEAD + "Bolt,Spell,1,1,,Gain 1 coin.", "copies: Qty", RULES))
    assert pickle.loads(pickle.dumps(sources)) == sources == read_game(tmp_path)
    assert sources.paths[sources.tables[0].file] == tmp_path / "cards.csv"


OVERRIDE = 'override Bolt:\n    printed: Get rich "quick (really!\n    Gain 4 coins.\n'


def test_an_override_runs_in_place_of_the_printed_text_and_is_counted(game, cli, tmp_path):
    made = game('Bolt,Spell,1,1,,"get rich ""quick\n(really!"', rules=OVERRIDE)
    report = made.check(select=["stale-override"])
    assert (report.findings, report.cards.understood, report.cards.overridden) == ((), 1, 1)
    assert verdict(made, "Bolt is in Ana's hand.", "Ana casts Bolt.", "Ana has 4 coins.") == "always"
    assert "1 of 1 card understood (1 by override)" in cli("check", tmp_path, "--select", "errors").out


def test_a_change_under_an_override_is_a_warning_in_check_and_in_answers(game):
    made = game("Bolt,Spell,1,1,,Get poor.", rules=OVERRIDE)
    (finding,) = made.check(select=["stale-override"]).findings
    assert (finding.code, finding.severity, finding.locations[1].cell) == ("stale-override", "warning", "F2")
    assert finding.hint.endswith("printed: Get poor.")
    assert made.warnings() == ("The printed text has changed under the override of Bolt.",)


def test_an_override_of_a_card_in_rules_keeps_its_fields(game):
    made = game(
        "Other,Spell,1,1,,", rules="spell Bolt:\n    cost: 3\n    Be rich.\noverride Bolt:\n    Gain 4 coins.\n"
    )
    (finding,) = made.check(select=["stale-override"]).findings
    assert finding.hint.endswith("printed: Be rich.")
    assert verdict(made, "Bolt is in Ana's hand.", "Ana casts Bolt.", "Ana has 4 coins. Bolt's cost is 3.") == "always"


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ("override Blot:\n    Gain 1 coin.", "'Bolt'?"),
        (OVERRIDE * 2, "already"),
        ("override Bolt:\n    printed: x", "no text"),
    ],
)
def test_a_wrong_override(game, rules, words):
    ((_, _, told),) = faults(game("Bolt,Spell,1,1,,", rules=rules))
    assert words in told


def test_a_rules_file_can_use_libraries_and_replace_what_they_declare(write):
    text = (
        "use: health, decks\nkind player, 2 of them:\n    counter coin\n    number health = 7\nkind enemy is a card\n"
    )
    text += "replace event {player} draws {N: number} cards:\n    The player gains N coins.\n"
    made = load(write(text))
    assert (made.errors(), made.sources.libraries[1:]) == ((), ("libraries/decks.rules", "libraries/health.rules"))
    given, claim = "Rat is an enemy in Ana's hand.", "Ana has 2 coins. Ana has 4 health."
    assert verdict(made, given, "Ana draws 2 cards. Ana takes 3 damage.", claim) == "always"


def test_an_unknown_library_is_reported_where_it_is_named(write):
    (finding,) = load(write("kind player\nuse: ../decks")).errors()
    assert (finding.code, finding.locations[0].line) == ("schema", 2)
    assert "decks" in finding.hint


def test_a_label_or_a_counter_made_of_known_words_is_still_ranked_and_suggested(cli, tmp_path):
    sheet = tmp_path / "cards.csv"
    sheet.write_text("Name,Gold Cost,Effect,On Play\nMine,2,Gain 2 gold.,Draw a card.\nBank,3,Gain 1 gold.,\n", "utf-8")
    report = cli("check", sheet, "--format", "json").json
    assert [(each["word"], len(each["names"])) for each in report["unknown_words"]] == [("gold", 2), ("On play", 1)]
    messages = {each["message"] for each in report["findings"]}
    assert "This game knows the word 'gold' only as part of 'gold cost'." in messages
    assert "This game has no label 'On play'." in messages
    cli("init", sheet)
    vocabulary = (tmp_path / "vocabulary.rules").read_text("utf-8")
    assert "counter gold" in vocabulary
    assert "label On play:" in vocabulary
