"""The jobs behind the pages, done in this process."""

import re
from dataclasses import replace

import pytest

from rulewright import RulewrightError, load
from rulewright.app.workbench.desk import Desk
from rulewright.app.workbench.jobs import Card, Edition, Row
from rulewright.dsl.sources import read_game

GAMBLER = "Ana is a hero with 1 coin. Bet is a Gamble in Ana's hand."


def desk_for(game):
    return Desk(Edition("1", str(game), (), read_game(game)))


@pytest.fixture(scope="module")
def desk(yard):
    return desk_for(yard)


def rows(**texts):
    return tuple(Row(field, text) for field, text in texts.items())


def marked(text, faults):
    return [text[fault.start : fault.end] for fault in faults]


def states(film, name):
    scenes = ([film["things"][at] for at in scene["things"]] for scene in film["scenes"])
    return [{it.name: it.text for thing in things if thing.name == name for it in thing.values} for things in scenes]


@pytest.mark.parametrize(
    ("card", "words"),
    [
        (Card("spell", "Gift", "price: 2\ncopies: 3\nGain coins equal to this card's price."), []),
        (
            Card("spell", "Gift", "(🎲 Luck.) Gain 1 coin.\n\nChoose one:\n  - Gain 2 cions.\n  - Gain 1 wound."),
            ["cions"],
        ),
        (Card("spell", "Gift", "Gain (2 coins."), ["("]),
        (Card("spell", "Gift", "Put Gift into your hand."), []),
        (Card("spell", "Gamble", "Put this into your hand. Gain 1 zork."), ["zork"]),
        (Card("spell", "Typo", "Gain 2 coins."), []),
        (Card("relic", "Odd, Name!", "You have +1 power."), []),
        (Card("rule", "Wages", "At the start of each round, each hero gains 3 cions."), ["cions"]),
    ],
    ids=range(8),
)
def test_the_quick_errors_are_those_of_a_whole_compile_and_leave_no_trace(desk, card, words):
    before = desk.overview()
    quick, whole = desk.proof_card(card), desk.try_card(card)
    assert marked(card.text, quick["faults"]) == marked(card.text, whole["faults"]) == words
    assert quick["face"] == whole["face"] and whole["face"].understood == (not words)
    assert whole["replaces"] == (card.name in ("Gamble", "Typo", "Wages"))
    assert desk.overview() == before


def test_a_changed_card_is_what_a_question_runs(desk):
    asked = rows(given=GAMBLER, when="Ana plays Bet.", then="Ana has 10 coins.")
    assert desk.ask(asked, Card("spell", "Gamble", "Gain 9 coins."))["verdict"] == "always"
    assert desk.ask(asked, None)["verdict"] == "never"


def test_a_card_can_be_tried_as_another_kind(desk):
    tried = desk.try_card(Card("relic", "Gamble", "You have +1 power."))
    assert (tried["faults"], tried["replaces"], tried["reading"].kind) == ([], True, "relic")


def test_a_kind_that_is_not_declared_is_refused(desk):
    with pytest.raises(RulewrightError, match="no kind called"):
        desk.try_card(Card("ruling", "X", ""))


@pytest.mark.parametrize(
    ("name", "text", "row", "message"),
    [
        ('A "B"', "Gain 1 coin.", -1, "quotation marks"),
        ("Relic", "Gain 1 coin.", -1, "already declared"),
        ("Gift", "Gain 1 coin.\nprice 2", 0, "A colon is missing after 'price'."),
        ("Gift", "Copies = 2", 0, "A colon is missing after 'Copies'."),
        ("Gift", "order: Wages, then Gift", 0, "no part of a card"),
        ("Gift", "counter mana", 0, "no part of a card"),
    ],
)
def test_a_slip_is_told_in_its_own_box(desk, name, text, row, message):
    (fault,) = desk.try_card(Card("spell", name, text))["faults"]
    assert (fault.row, message in fault.message) == (row, True)


def test_a_number_that_its_kind_always_gives_is_missed_and_made_up_kinds_are_not_offered(root):
    desk = desk_for(root / "examples" / "gloamwood")
    (warning,) = desk.try_card(Card("Beast", "Cub", "cost: 1\nAttack: 1"))["warnings"]
    assert "gives its health" in warning
    assert desk.try_card(Card("spell", "Zap", "cost: 1\nDraw a card."))["warnings"] == []
    assert [kind for kind in desk.overview()["kinds"] if "/" in kind] == []


@pytest.mark.parametrize("kind", ["Action", "Rule", "Event", "Status", "Order"])
def test_a_kind_may_be_called_what_a_block_is(write, kind):
    desk = desk_for(write(f"Name,Type,Text\nBig Idea,{kind},Draw a card.\n", "cards.csv"))
    opened = desk.card("Big Idea")
    card = Card(opened["face"]["kind"], "Big Idea", opened["text"])
    assert desk.proof_card(card)["faults"] == [] and desk.try_card(card)["reading"].sort == "card"


def test_only_the_tried_cards_own_conflicts_are_reported(desk):
    assert desk.conflicts(Card("spell", "Gift", "Gain 1 coin.")) == ()
    found = desk.conflicts(Card("rule", "Boom", "At the start of each round, double each hero's coins."))
    assert any(each.code == "order-conflict" and {"Boom", "Wages"} <= {*each.rules} for each in found)
    assert all("Boom" in each.rules for each in found)


def test_a_fault_is_traced_to_its_row_past_empty_ones(desk):
    asked = rows(given="Ana is a hero.", choosing=" ", when="Ana gains 1 coin.\nAna gains 1 zork.")
    (fault,) = desk.proof_question(asked, None)
    assert (fault.row, marked(asked[2].text, [fault])) == (2, ["zork"])


def test_the_state_is_that_just_after_each_step_with_its_modifiers(desk):
    given = "Ana is a hero. Puff is a Vanish in Ana's hand. It is the round."
    film = desk.film(rows(given=given, when="Ana plays Puff. The round ends."), None, 0)
    steps = ["", *(step.text for step in film["trace"])]
    ana = dict(zip(steps, states(film, "Ana"), strict=True))
    hiding = steps.index("Ana becomes hidden.")
    assert ["hidden" in ana[step] for step in steps[hiding - 1 : hiding + 1]] == [False, True]
    assert [ana[step]["power"] for step in steps[hiding : hiding + 2]] == ["1", "3"]
    assert ana[steps[-1]]["power"] == "1"
    assert [film["scenes"][at]["periods"] for at in (0, -1)] == [("round",), ()]


def test_the_states_keep_in_step_with_a_trace_that_is_cut_in_the_middle(desk):
    film = desk.film(rows(given="Ana is a hero.", when="Ana gains 1 coin 450 times."), None, 0)
    pairs = [*zip(film["trace"], states(film, "Ana")[1:], strict=True)]
    counted = [(step.text, state["coins"]) for step, state in pairs if step.rule]
    assert len(counted) == len(pairs) - 1 and counted[-1][1] == "450"
    assert all(text.endswith(f"now has {coins}.") for text, coins in counted)


def test_a_number_that_the_run_has_not_settled_is_not_made_up(skirmish):
    film = desk_for(skirmish).film(rows(given="Shade is a Stalker."), None, 0)
    assert states(film, "Shade") == [{"health": "?", "power": "1", "wounds": "0", "shields": "0"}]


@pytest.mark.parametrize(
    ("when", "then", "shares"),
    [
        ("Ana plays Bet.", "Ana has 1 or more coins.", [("holds", 1)]),
        ("Ana plays Bet.", "Ana has 9 coins.", [("fails", 1)]),
        ("Ana plays Bet.", "", [("outcome", 0.25)] * 4),
        ("Ana may play Bet.", "Ana has 4 coins.", [("open", 0.25), ("fails", 0.75)]),
        ("Ana may gain 1 coin.", "", []),
        ('gap: "unwritten"', "Ana has 1 coin.", []),
    ],
)
def test_the_bar_shows_only_odds_that_there_are(desk, when, then, shares):
    found = desk.ask(rows(given=GAMBLER, when=when, then=then), None)["shares"]
    assert [(each.sort, each.width) for each in found] == shares


@pytest.mark.parametrize(
    ("when", "then", "claims"),
    [
        ("Ana plays Bet.", "Ana has 1 or more coins.", ["then: Ana has 1 or more coins."]),
        ("Ana plays Bet.", "Ana has 9 coins.", ["chance 0: Ana has 9 coins."]),
        ("Ana may gain 1 coin.", "Ana has 2 coins.", ["possibly: Ana has 2 coins."]),
        ("Ana becomes hidden.", "", ["then: Ana is hidden."]),
        ("Ana may gain 1 coin.", "", ["possibly: Ana has 1 coin.", "possibly: Ana has 2 coins."]),
        (
            "Ana gains 1d2 coins. Put Bet onto Ana's table.",
            "",
            ["chance 1/2: Ana has 2 coins.", "chance 1/2: Ana has 3 coins.", "then: Bet is in Ana's table."],
        ),
        ('gap: "unwritten"', "", ["stops: at a gap"]),
    ],
)
def test_a_copied_ruling_claims_what_was_found_and_passes(desk, when, then, claims):
    ruling = desk.ruling(rows(given=GAMBLER, when=when, then=then), None)
    given, happens, *rest = (line.strip() for line in ruling["body"].splitlines())
    assert (given, happens, sorted(rest)) == (f"given: {GAMBLER}", f"when: {when}", claims)
    assert ruling["status"] == "passed"


def fields(ruling):
    return re.findall(r"^    (\w[^:]*):", ruling["body"], re.MULTILINE)


@pytest.mark.parametrize(
    ("when", "thens", "field"),
    [
        ("Ana gains 1d12 coins.", ["Ana has 9 or more coins.", "Ana has 11 or fewer coins"], "chance 1/4"),
        ("Ana gains 1d2 coins.", ["Ana has 2 coins", "Ana has no wounds.", "Ana has 3 coins."], "chance 0"),
        ("Ana may gain 1 coin.", ["Ana has 1 coin.", "Ana has 2 coins."], "chance 0"),
        ("Ana may gain 1 coin. Ana may gain 1 wound.", ["Ana has 2 coins.", "She has 1 wound."], "possibly"),
    ],
)
def test_several_claims_are_copied_as_the_one_that_was_judged(desk, when, thens, field):
    ruling = desk.ruling((*rows(given=GAMBLER, when=when), *(Row("then", each) for each in thens)), None)
    assert (fields(ruling), ruling["status"], ruling["notes"]) == (["given", "when", field], "passed", [])
    assert all(each in ruling["body"] for each in thens)


def test_claims_about_two_moments_are_said_to_be_judged_apart(desk):
    first = rows(given=GAMBLER, when="Ana gains 1d2 coins.", then="Ana has 2 coins.")
    ruling = desk.ruling((*first, *rows(when="Ana gains 1d3 wounds.", then="Ana has 1 wound.")), None)
    assert fields(ruling) == ["given", "when", "chance 1/2", "when", "chance 1/3"]
    assert ruling["status"] == "passed" and "judged alone" in ruling["notes"][0]


def test_a_written_answer_is_copied_only_with_the_lines_that_it_was_written_for(desk):
    pays, free = (tuple(each["rows"]) for each in desk.overview()["rulings"][:2])
    answer = next(row for row in pays if row.field == "answer")
    sure = rows(given=GAMBLER, when="Ana gains 1 coin.", then="Ana has 2 coins.")
    unsure = rows(given=GAMBLER, when="Ana gains 1d2 coins.", then="Ana has 2 coins.", answer="She always has two.")
    for asked in (pays, (*sure, Row("answer", "She has two."))):
        assert "answer" in fields(desk.ruling(asked, None))
    for asked in (free, (*sure, answer), unsure):
        ruling = desk.ruling(asked, None)
        assert "answer" not in fields(ruling) and "left out" in ruling["notes"][0]


def test_a_ruling_that_would_not_pass_is_not_said_to(desk):
    asked = rows(given="Ana is a hero. Bet is a Gamble in Ana's hand.", when="Ana plays Bet.", then="Ana has 1 coin.")
    assert desk.ruling(asked, None)["status"] == "failed"
    with pytest.raises(RulewrightError, match="must expect something"):
        desk.ruling(rows(given="Ana is a hero."), None)


def test_each_ruling_gives_the_same_result_from_its_rows(skirmish):
    desk = desk_for(skirmish)
    results = [desk.ask(tuple(each["rows"]), None)["result"]["status"] for each in desk.overview()["rulings"]]
    assert results == [each.status for each in desk.test().rulings] != []


def test_cards_that_were_not_declared_are_listed_with_their_text(write):
    desk = desk_for(write("kind card\ncard Ace:\n    Nothing happens.\ncard Ace:\n    Odd.\ncrad Two:\n    Even.\n"))
    found = desk.cards("cards", "", "", "unread", 0, set())["cards"]
    assert [(each["id"], each["lines"][0].text) for each in found] == [("Ace #2", "Odd."), ("crad Two", "Even.")]
    assert desk.card("Ace #2")["reading"] is None and desk.card("Ace")["reading"].line == 2


@pytest.fixture
def sheet(write):
    rules = (
        "kind hero:\n    counter coin\nkind card:\n    number price = 0\nkind spell is a card\nkind trap is a card\n"
    )
    write(rules + "override Odd:\n    printed: Do a dance.\n    Each hero gains 5 coins.\n", "main.rules")
    cards = "Odd,Spell,1,Do a dance.\nSnare,Spell - Trap,2,Each hero gains 1 coin.\n"
    cards += "Slip,Spell,lots,Each hero gains 1 zork.\n"
    write("Name,Type,Price,Text\n" + cards, "cards.csv")
    return desk_for(write("rules: [main.rules]\ncards: [cards.csv]\n", "game.yaml").parent)


def test_a_table_card_has_its_faults_marked_and_its_cell_named(sheet):
    slip = sheet.card("Slip")
    assert [line.text[start:end] for line in slip["face"]["lines"] for start, end, _ in line.marks][-1] == "zork"
    assert [line.text[:6] for line in slip["face"]["lines"] if line.marks] == ["price:", "Each h"]
    assert slip["place"].cell == "A4"
    assert [each.locations[0].cell for each in sheet.overview()["errors"]] == ["C4", "D4"]


def test_a_change_to_a_table_card_keeps_its_kinds_and_numbers(sheet):
    assert sheet.card("Snare")["face"]["numbers"] == (("also", "trap"), ("price", "2"))
    tried = sheet.try_card(Card("spell", "Snare", sheet.card("Snare")["text"]))
    assert (tried["replaces"], tried["faults"]) == (True, [])
    assert (tried["reading"].kind, tried["reading"].numbers) == ("spell and trap", (("price", "2"),))


def test_tried_text_is_run_in_place_of_an_override(sheet):
    assert sheet.card("Odd")["printed"] == "Do a dance."
    tried = sheet.try_card(Card("spell", "Odd", "Each hero gains 7 coins."))
    assert [each.text for each in tried["reading"].abilities] == ["Each hero gains 7 coins."]
    assert tried["elsewhere"] == ()


@pytest.mark.parametrize("name", ["Odd", "Snare"])
def test_copied_text_changes_the_card_once_it_is_pasted_into_the_rules(sheet, tmp_path, name):
    with (tmp_path / "main.rules").open("a") as rules:
        rules.write(sheet.try_card(Card("spell", name, "price: 4\nEach hero gains 7 coins."))["text"])
    pasted = desk_for(tmp_path)
    assert pasted.card(name)["text"] == "price: 4\nEach hero gains 7 coins."
    assert pasted.overview()["unread"] == sheet.overview()["unread"]


@pytest.mark.parametrize(
    ("words", "names"),
    [("“hero gains 1 coin”", ["Snare"]), ('"gains hero"', []), ("a dance", ["Odd"]), ("trap", ["Snare"])],
)
def test_search_takes_phrases_and_looks_in_printed_text(sheet, words, names):
    assert [each["id"] for each in sheet.cards("cards", words, "", "", 0, set())["cards"]] == names


def test_a_square_is_an_answer_and_not_reminder_text(desk, yard):
    given, when = "Ana is a hero on square (1, 1).", "Ana moves to a square. Ana moves to a square."
    then = "Ana is on square (3, 2)."
    assert desk.ask(rows(given=given, when=when, choosing="(2, 1)\n(3, 2)", then=then), None)["verdict"] == "always"
    assert load(yard).ask(given=given, when=when, choosing=["(2, 1)", "(3, 2)"], then=then).verdict == "always"


@pytest.mark.parametrize("example", ["gloamwood", "saltmarket", "skirmish.rules"])
def test_every_card_reads_the_same_once_its_copied_text_is_pasted(root, example):
    desk = desk_for(root / "examples" / example)
    cards = [desk.card(each.name) for each in desk._game.compiled.program.blocks if each.sort == "card"]
    pasted = (desk.try_card(Card(each["face"]["kind"], each["face"]["name"], each["text"]))["text"] for each in cards)
    sources = desk._game.sources
    again = Desk(Edition("2", example, (), replace(sources, files=sources.files | {"pasted": "".join(pasted)})))
    assert again.overview()["errors"] == ()
    for each in cards:
        now = again.card(each["face"]["name"])["reading"]
        assert (now.file, [x.lines for x in now.abilities]) == ("pasted", [x.lines for x in each["reading"].abilities])
