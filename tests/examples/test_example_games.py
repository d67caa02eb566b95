"""The games that are kept in spreadsheets compile as printed, do what they say, and play to an ending."""

from functools import cache

import pytest
from examples.workbook import TABS, WORKBOOK, rows_of
from openpyxl import load_workbook
from support import EXAMPLES

import rulewright
from rulewright.app.loaded import LoadedGame

GAMES = ["saltmarket", "gloamwood", "stormglass"]
each_game = pytest.mark.parametrize("name", GAMES)


@cache
def loaded(name):
    return LoadedGame(str(EXAMPLES / name), ())


@cache
def rulings(name):
    return loaded(name).test().rulings


def with_text(name):
    return {row.name.text for table in loaded(name).sources.tables for row in table.rows if row.printed}


@each_game
def test_forty_cards_compile_as_printed_and_check_finds_no_fault(name):
    report = loaded(name).check()
    assert [each.message for each in report.findings if each.severity != "note"] == []
    assert report.cards.understood == report.cards.total
    assert len(with_text(name)) >= 40
    assert not loaded(name).compiled.overrides


@each_game
def test_the_rulings_pass(name):
    assert {each.question: each.reason for each in rulings(name) if each.status != "passed"} == {}


@each_game
def test_every_card_is_asked_about(name):
    questions = " ".join(each.question for each in rulings(name))
    assert {card for card in with_text(name) if card not in questions} == set()


@pytest.mark.parametrize(("name", "bots"), [("saltmarket", None), ("gloamwood", "random"), ("stormglass", "random")])
def test_games_reach_an_ending(name, bots):
    report = rulewright.load(EXAMPLES / name).simulate(games=1, seed=1, bots=bots, budget=0)
    assert sum(report.results.values()) == 1
    assert not report.results.get("unfinished")
    assert not report.unsettled


def test_the_workbook_holds_the_text_of_its_tabs():
    saved = {sheet.title: [list(row) for row in sheet.values] for sheet in load_workbook(WORKBOOK)}
    assert saved == {tab: rows_of(tab) for tab in TABS}
