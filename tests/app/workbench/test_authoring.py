"""Writing a game in a real browser, from a bare sheet to saved cards."""

import os
import re
import shutil
from pathlib import Path

import pytest

import rulewright
from rulewright.app.loaded import LoadedGame
from rulewright.app.workbench.bench import Bench
from rulewright.app.writing import disk

expect = pytest.importorskip("playwright.sync_api", reason="the browser tests need the playwright package").expect

TUTORIAL = (Path(__file__).parents[3] / "docs" / "tutorial.md").read_text(encoding="utf-8")
SHEET = re.search(r"```text\n(.*?)```", TUTORIAL, re.DOTALL)[1].replace("\n", "\r\n")
RULES = """\
kind player:
    counter coin
    counter damage
    zone table, of cards, active
kind card
kind Action is a card
"""
CARDS = "Name,Type,Text\nAlms,Action,Gain 1 coin.\nTithe,Action,Lose 1 coin.\n"
# Run in the page, since a step from outside costs far more than the step itself. It gives the cards that show a fault.
TRY_EACH = """async (names) => {
  const { go, showCard } = await import("/static/game.js");
  const { call } = await import("/static/api.js");
  const find = (selector) => document.querySelector(selector);
  const until = async (test) => { while (!test()) await new Promise((on) => setTimeout(on, 15)); return test(); };
  const faulty = [];
  for (const name of names) {
    const { face, text } = await call("card", { id: name });
    // Drawing each card's dialog would take most of the time, so the others go as its button sends them.
    if (name !== names[0]) go("try", { kind: face.kind, name, text });
    else showCard(name), (await until(() => find(".detail[open] .side > button"))).click();
    await until(() => find(".try .conflicts :is(.notice, .quiet)") && !find(".try .desk > .panel > .stale"));
    const isRead = find(".preview h3")?.textContent === name && !find(".try :is(.faults li, .unread, .notice.bad)");
    if (!isRead) faulty.push(name);
  }
  return faulty;
}"""


def box(page, name):
    return page.get_by_role("textbox", name=name, exact=True)


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def go(page, name):
    page.get_by_role("link", name=name).click()


def change(page, card, text):
    go(page, "Cards")
    button(page.locator(".grid"), card).click()
    button(page, "Try a change").click()
    if text is not None:
        box(page, "Text").fill(text)


def shown(page):
    dialog = page.get_by_role("dialog", name="Save")
    expect(dialog.get_by_role("heading", name="This is what will change")).to_be_visible()
    return dialog


def confirm(page):
    button(shown(page), "Save").click()


def saved(page, file):
    expect(page.locator(".toast")).to_contain_text(re.compile(f"Saved in .*{file}"))
    button(page.locator(".toast"), "Dismiss").click()


def files(folder):
    return {each.name: each.read_bytes() for each in folder.iterdir()}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("game")


@pytest.fixture(scope="module")
def address(serving, folder):
    for name, text in {
        "game.yaml": "rules: [main.rules]\ncards: [cards.csv]\n",
        "main.rules": RULES,
        "cards.csv": CARDS,
    }.items():
        (folder / name).write_text(text)
    with serving(folder) as served:
        yield served


@pytest.fixture
def sheet(page, address, folder, monkeypatch):
    monkeypatch.setattr(Bench, "_make_reports", lambda *_: None)
    (folder / "cards.csv").write_text(CARDS)
    page.goto(address)
    return folder / "cards.csv"


def test_the_tutorials_sheet_becomes_a_game_whose_words_cards_fix_ruling_and_drafts_outlast_a_restart(
    page, serving, tmp_path
):
    (sheet := tmp_path / "duel.csv").write_bytes(SHEET.encode())
    with serving(sheet) as address:
        page.goto(address)
        expect(page.get_by_text("2 of 3 cards understood")).to_be_visible()
        button(page, "vault").click()
        teaching = page.get_by_role("dialog", name="Teach a word")
        expect(teaching.get_by_label("It is")).to_have_value("zone")
        expect(teaching).to_contain_text("1 more card understood: Hoard")
        button(teaching, "Save and go on").click()
        expect(shown(page)).to_contain_text("The sheet becomes a game")
        assert files(tmp_path) == {"duel.csv": SHEET.encode()}
        confirm(page)
        saved(page, "vocabulary.rules")
        expect(page.get_by_text("3 of 3 cards understood")).to_be_visible()

        go(page, "Try a card")
        page.get_by_label("Kind", exact=True).last.select_option("spell")
        box(page, "Name").fill("Gift")
        box(page, "Text").fill("Gain 4 gold.")
        button(page, "Save…").click()
        expect(shown(page).locator("ins")).to_have_text("Gift,Spell,Gain 4 gold.")
        confirm(page)
        saved(page, "duel.csv")

        go(page, "Findings")
        page.get_by_role("button", name="Well goes before Tax").first.click()
        saved(page, "vocabulary.rules")

        go(page, "Ask")
        for name, text in re.findall(r"\| (Given|When|Then) \| `(.*)`", TUTORIAL):
            box(page, name).fill(text)
        page.keyboard.press("Control+Enter")
        button(page, "Keep as a ruling").click()
        box(page, "The question that it answers").fill("Is the Well taxed?")
        button(page, "Save…").last.click()
        confirm(page)
        saved(page, "rulings.rules")

        with page.expect_response(lambda got: got.url.endswith("/keep") and "9 gold" in got.request.post_data):
            change(page, "Gift", "Gain 9 gold.")
    assert sheet.read_bytes() == SHEET.encode() + b"Gift,Spell,Gain 4 gold.\r\n"
    rulings = rulewright.load(tmp_path).test()
    assert rulings.ok and rulings.rulings[-1].question == "Is the Well taxed?"
    with serving(sheet) as address:
        page.goto(address)
        expect(page.get_by_text("4 of 4 cards understood")).to_be_visible()
        go(page, "Try a card")
        expect(box(page, "Text")).to_have_value("Gain 9 gold.")


def test_a_draft_outlasts_another_card_and_a_save_is_undone(page, sheet):
    change(page, "Alms", "Gain 5 coins.")
    change(page, "Tithe", None)
    expect(page.locator(".try .ability li")).to_contain_text(["lose 1 coin"])
    page.reload()
    button(page.get_by_role("group", name="Drafts"), "Alms").click()
    button(page, "Save…").click()
    confirm(page)
    expect(page.get_by_role("group", name="Drafts")).not_to_contain_text("Alms")
    assert sheet.read_text() == CARDS.replace("Gain 1 coin", "Gain 5 coins")
    button(page, "Undo").click()
    expect(page.get_by_role("group", name="Drafts")).to_contain_text("Alms")
    expect(box(page, "Text")).to_have_value("Gain 5 coins.")
    assert sheet.read_text() == CARDS


def test_a_save_that_meets_an_outside_edit_is_refused(page, sheet):
    change(page, "Alms", "Gain 5 coins.")
    button(page, "Save…").click()
    dialog, theirs = shown(page), CARDS.replace("Gain 1", "Gain 7")
    sheet.write_text(theirs)
    confirm(page)
    expect(dialog).to_contain_text("nothing was written")
    page.keyboard.press("Escape")
    button(page, "Save…").click()
    expect(dialog).to_contain_text("Alms has been changed in its file since you opened it")
    button(dialog, "Compare with the files as they are now").click()
    expect(dialog.locator("del")).to_have_text("Alms,Action,Gain 7 coin.")
    assert sheet.read_text() == theirs


def test_a_failed_write_loses_neither_the_file_nor_the_draft(page, sheet, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    change(page, "Alms", "Gain 5 coins.")
    with page.expect_response("**/api/keep"):
        box(page, "Text").fill("Gain 6 coins.")
    button(page, "Save…").click()
    dialog, before = shown(page), files(sheet.parent)
    with monkeypatch.context() as patch:
        patch.setattr(disk.os, "fsync", full)
        confirm(page)
        expect(dialog).to_contain_text("cards.csv cannot be written: No space left on device")
    assert files(sheet.parent) == before
    button(dialog, "Try again").click()
    confirm(page)
    saved(page, "cards.csv")
    assert "Gain 6 coins." in sheet.read_text()


def test_a_spreadsheet_program_saves_by_lock_file_and_rename(page, sheet, folder):
    (lock := folder / ".~lock.cards.csv#").touch()
    change(page, "Alms", "Gain 5 coins.")
    button(page, "Save…").click()
    expect(shown(page)).to_contain_text("cards.csv, cell C2")
    confirm(page)
    expect(page.get_by_text("1 change to paste into your sheet")).to_be_visible()
    assert sheet.read_text() == CARDS
    theirs = CARDS.replace("Gain 1 coin", "Gain 5 coins").replace("Tithe", "Toll")
    (folder / "lu4.tmp").write_text(theirs)
    sheet.rename(folder / "old.tmp")
    expect(page.get_by_role("alert")).to_contain_text("There is no file 'cards.csv'")
    os.replace(folder / "lu4.tmp", sheet)
    for each in (lock, folder / "old.tmp"):
        each.unlink()
    button(page, "Drop the copy").click()
    confirm(page)
    saved(page, "main.rules")
    assert (sheet.read_text(), (folder / "main.rules").read_text()) == (theirs, RULES)


def test_a_word_is_completed_in_its_middle_and_back_closes_a_card(page, sheet, address):
    change(page, "Alms", "Gain 1 damge.")
    for key in ("ArrowLeft",) * 3 + ("a",):
        box(page, "Text").press(key)
    expect(page.get_by_role("option", name="damage").first).to_be_visible()
    box(page, "Text").press("Tab")
    expect(box(page, "Text")).to_have_value("Gain 1 damage.")
    go(page, "Cards")
    button(page.locator(".grid"), "Tithe").click()
    expect(page.get_by_role("dialog", name="Tithe")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page).to_have_url(f"{address}/#cards")


def test_two_tabs_both_follow_a_save(page, sheet, address):
    with page.context.new_page() as other:
        other.goto(address)
        for tab, card in ((page, "Alms"), (other, "Tithe")):
            change(tab, card, None)
        sheet.write_text(CARDS.replace("1 coin", "3 coins"))
        for tab in (page, other):
            expect(tab.locator(".try .ability li")).to_contain_text(["3 coins"])
            expect(tab.locator(".conflicts")).not_to_contain_text(re.compile("Trying|stopped"))


def test_every_card_of_every_example_goes_through_try_a_change(page, sheet, folder, root):
    page.set_viewport_size({"width": 340, "height": 120})
    page.route("**/api/conflicts", lambda route: route.fulfill(json=[]))
    for example in sorted((root / "examples").iterdir()):
        cards = [each.name for each in LoadedGame(str(example), ()).compiled.program.blocks if each.sort == "card"]
        if not cards:
            continue
        if example.is_dir():
            shutil.copytree(example, folder, dirs_exist_ok=True)
        else:
            (folder / "game.yaml").write_text(f"rules: [{Path(shutil.copy(example, folder)).name}]\n")
        go(page, "Cards")
        expect(page.get_by_text(f"{len(cards)} of {len(cards)} card")).to_be_visible()
        assert page.evaluate(TRY_EACH, cards) == []
