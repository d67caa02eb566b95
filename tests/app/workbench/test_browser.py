"""Each flow of the workbench, in a real browser. Every wait is for a condition."""

import re
import shutil
from pathlib import Path

import pytest

import rulewright
from rulewright.compiler.core.points import TIED

playwright = pytest.importorskip("playwright.sync_api", reason="the browser tests need the playwright package")
expect = playwright.expect

SCRIPT = "<script>alert(1)</script>"
GAMBLER = "Ana is a hero with 1 coin. Bet is a Gamble in Ana's hand."


@pytest.fixture(scope="module")
def file(yard, tmp_path_factory):
    return Path(shutil.copy(yard, tmp_path_factory.mktemp("served")))


@pytest.fixture(scope="module")
def address(tab, serving, file):
    with serving(file) as served:
        yield served


def box(page, name):
    return page.get_by_role("textbox", name=name, exact=True)


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def ask(page, **rows):
    for name, text in rows.items():
        box(page, name.title()).fill(text)
    page.keyboard.press("Control+Enter")


def names(page):
    return page.locator(".grid h3")


def test_cards_are_searched_and_filtered(page, address):
    page.goto(address)
    expect(names(page)).to_have_text(["Gamble", "Vanish", "Typo", SCRIPT])
    expect(page.get_by_text("3 of 4 cards understood")).to_be_visible()
    expect(page.get_by_role("article", name="Gamble").locator(".numbers")).to_have_text("price 1")
    expect(page.get_by_role("article", name="Typo").locator("mark")).to_have_text("cions")
    page.get_by_label("Search names and text").fill("HIDDEN")
    expect(names(page)).to_have_text(["Vanish"])
    page.get_by_label("Search names and text").fill("")
    page.get_by_label("Show", exact=True).select_option("With errors or warnings")
    expect(names(page)).to_have_text(["Vanish", "Typo", SCRIPT])
    page.get_by_role("button", name="Rules").click()
    expect(names(page)).to_have_text(["Wages"])


def test_a_card_is_opened_by_keyboard_with_its_reading_basis_and_rulings(page, address):
    page.goto(address)
    expect(names(page)).to_have_count(4)
    page.keyboard.press("/")
    page.keyboard.type("vanish")
    expect(names(page)).to_have_text(["Vanish"])
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    detail = page.get_by_role("dialog", name="Vanish")
    expect(detail.locator(".ability li").first).to_have_text("You become hidden.")
    expect(detail.locator(".about")).to_contain_text("Inferred")
    expect(detail.locator(".ruling")).to_have_count(1)
    expect(detail.get_by_role("img", name="Fails")).to_be_visible()
    page.keyboard.press("Escape")
    expect(button(page, "Vanish")).to_be_focused()


def test_a_card_named_script_is_text_everywhere(page, address):
    page.goto(address)
    button(page, SCRIPT).click()
    detail = page.get_by_role("dialog", name=SCRIPT)
    expect(detail.locator(".about")).to_contain_text("<img src=x onerror=alert(2)>")
    expect(detail.locator(".finding h3").first).to_contain_text(SCRIPT)
    button(detail, "Try a change").click()
    expect(page.locator(".preview h3")).to_have_text(SCRIPT)
    expect(page.locator(".conflicts .finding header").first).to_contain_text("Already in the game")
    with page.expect_response(lambda got: got.url.endswith("/graph") and "script" in got.text()) as drawn:
        page.get_by_role("link", name="Findings").click()
        conflict = page.locator(".findings .finding", has_text="Wages")
        conflict.locator(".graph").scroll_into_view_if_needed()
    assert "&lt;script&gt;alert(1)&lt;/script&gt;" in drawn.value.json()["svg"]
    expect(conflict.locator(".picture img")).not_to_have_js_property("naturalWidth", 0)
    expect(conflict.locator(".graph ul")).to_contain_text(SCRIPT)
    button(conflict, "Run the witness").click()
    expect(page.locator(".trace")).to_contain_text(SCRIPT)
    expect(page.locator(".table")).to_contain_text(SCRIPT)
    assert page.locator("script").count() == 1
    assert page.locator("img[onerror]").count() == 0


def test_a_card_is_tried_with_errors_completions_and_new_conflicts(page, address, file, yard):
    page.goto(f"{address}/#try")
    page.get_by_label("Kind").select_option("relic")
    box(page, "Name").fill("Thorn")
    text = box(page, "Text")
    text.fill("price: 2\nWhenever you gain wuonds, gain 1 coin.")
    expect(page.locator(".mirror mark")).to_have_text("wuonds")
    expect(page.locator(".editor .faults")).to_contain_text("Did you mean 'wound")
    text.fill("price: 2\nWhenever you gain wounds, gain 1 wo")
    expect(page.get_by_role("option", name="wound").first).to_be_visible()
    text.press("Tab")
    text.press(".")
    expect(text).to_have_value("price: 2\nWhenever you gain wounds, gain 1 wound.")
    finding = page.locator(".conflicts .finding", has_text="trigger-loop")
    expect(finding.locator("header")).to_contain_text("New")
    expect(page.locator(".try .ability li")).to_contain_text(["Whenever you gain wounds"])
    expect(page.locator(".faults li")).to_have_count(0)
    button(page, "Copy the text").click()
    expect(button(page, "Copied")).to_be_visible()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == "relic Thorn:\n    price: 2\n    Whenever you gain wounds, gain 1 wound.\n"
    button(finding, "Run the witness").click()
    expect(page.locator(".verdict")).to_contain_text("Thorn sets itself off in a loop")
    expect(page.locator(".stamp")).to_have_text("Conflict")
    expect(page.locator(".situation")).to_contain_text("With your unsaved Thorn")
    assert ([*file.parent.iterdir()], file.read_bytes()) == ([file], yard.read_bytes())


def test_a_late_reply_does_not_overwrite_a_newer_one(page, address):
    held = []
    page.route("**/api/proof-question", lambda route: held.append(route) if not held else route.continue_())
    page.goto(f"{address}/#ask")
    with page.expect_request(lambda sent: sent.url.endswith("/proof-question") and "horo" in sent.post_data):
        box(page, "Given").fill("Ana is a horo.")
    with page.expect_event("requestfailed", lambda sent: sent.url.endswith("/proof-question")):
        box(page, "Given").fill("Ana is a hero with 2 cions.")
    expect(page.locator(".mirror mark")).to_have_text("cions")


def test_a_situation_is_completed_answered_stepped_through_and_copied(page, address, copy):
    page.goto(f"{address}/#ask")
    box(page, "Given").fill(GAMBLER)
    box(page, "When").fill("Ana plays B")
    page.get_by_role("option", name="Bet").first.click()
    expect(box(page, "When")).to_have_value("Ana plays Bet")
    ask(page, then="Ana has 4 coins.")
    expect(page.locator(".stamp")).to_have_text("Depends")
    expect(page.locator(".key li")).to_have_text(["Holds: 1/4 (25%)", "Does not hold: 3/4 (75%)"])
    holds, fails = (each.bounding_box()["width"] for each in page.locator(".bar span").all())
    assert fails / holds == pytest.approx(3, abs=0.1)
    outcomes = page.locator("article.outcome")
    expect(outcomes).to_have_count(4)
    assert len({each.bounding_box()["y"] for each in outcomes.all()}) == 1

    outcomes.filter(has_text="from 1 to 3").get_by_role("button").click()
    expect(page.locator(".trace")).to_contain_text("Ana gains 3 coins")
    ana, steps = page.locator(".table").get_by_role("article", name="Ana"), page.get_by_role("listbox", name="Steps")
    expect(ana).to_contain_text("coins 1")
    expect(ana.locator(".pile").first).to_have_text("hand Bet")
    steps.press("ArrowDown")
    steps.press("ArrowDown")
    expect(ana.locator(".changed")).to_have_text("coins 1 → 0")
    button(page, "Next").click()
    expect(ana.locator(".pile").last).to_have_text("table Bet")
    steps.press("End")
    expect(ana.locator(".changed")).to_have_text("coins 0 → 3")

    button(page, "Keep as a ruling").click()
    box(page, "The question that it answers").fill('Is "four" likely?')
    button(page.get_by_role("dialog"), "Copy").click()
    expect(button(page, "Copied")).to_be_visible()
    ruling = page.evaluate("navigator.clipboard.readText()")
    assert ruling.endswith("    chance 1/4: Ana has 4 coins.\n")
    copy.write_text(copy.read_text(encoding="utf-8") + ruling, encoding="utf-8")
    last = rulewright.load(copy).test().rulings[-1]
    assert (last.question, last.status) == ("Is 'four' likely?", "passed")


def test_the_board_follows_the_steps(page, address):
    page.goto(f"{address}/#ask")
    ask(page, given="Ana is a hero on square (1, 1). Ben is a hero on square (4, 3).", when="Swap Ana with Ben.")
    expect(page.locator(".board svg")).to_have_accessible_name("the yard: Ana on (1, 1); Ben on (4, 3)")
    page.get_by_role("listbox", name="Steps").press("End")
    expect(page.locator(".board svg")).to_have_accessible_name("the yard: Ana on (4, 3); Ben on (1, 1)")
    ana, ben = (each.bounding_box() for each in page.locator(".piece rect").all())
    assert ana["x"] > ben["x"] and ana["y"] > ben["y"]
    expect(page.get_by_role("list", name="Key")).to_have_text("hero")


def test_an_answer_that_turns_on_an_open_point_gives_its_lines(page, address):
    page.goto(f"{address}/#ask")
    box(page, "Given").fill("Ana is a hero. Ben is a hero.")
    ask(page, then="Ana has the most coins.")
    expect(page.locator(".settling code")).to_have_text([*TIED.lines])


def test_rulings_run_and_only_one_that_passes_vouches_for_its_answer(page, address):
    page.goto(f"{address}/#ask")
    button(page, "Show me an example").click()
    expect(page.locator(".stamp")).to_be_visible()
    expect(box(page, "Given")).to_have_value(re.compile("^Ana is a hero"))
    page.get_by_role("button", name="Does a Gamble pay?").click()
    expect(page.locator(".verdict")).to_contain_text("Three times in four.")
    expect(box(page, "The chance expected")).to_have_value("3/4")
    page.get_by_role("button", name="Is a Vanish free of effect?").click()
    expect(page.locator(".verdict")).to_contain_text("This ruling fails.")
    expect(page.locator(".verdict")).not_to_contain_text("It does nothing.")
    page.get_by_role("button", name="Who goes first?").click()
    expect(page.locator(".result")).to_contain_text("The rules were not run")


def test_a_bare_sheet_shows_how_it_was_read_and_the_page_says_when_the_server_has_gone(page, serving, write):
    # The page drafts what it can. A pile that cards only go into stays unknown.
    cards = "Spark,1,Deal 2 damage to an enemy.\nZap,2,Put a card into your zorch.\nFizz,2,Put a card into your blip.\n"
    with serving(write(f"Name,Cost,Text,Artist\n{cards}", "cards.csv")) as address:
        page.goto(address)
        expect(page.get_by_role("article", name="Spark").locator(".numbers")).to_have_text(re.compile("^cost 1$", re.I))
        page.get_by_role("link", name="Findings").click()
        page.get_by_text("3 rows read as cards").click()
        expect(page.locator(".reading")).to_contain_text("Artist")
        page.locator(".chip", has_text="blip").click()
        expect(page.locator(".finding figcaption").first).to_contain_text("cell C4 (Text)")
    expect(page.get_by_role("alert")).to_contain_text("The workbench is not running.")


def test_lines_are_added_and_faults_marked_and_the_question_outlasts_a_reload(page, address):
    page.goto(f"{address}/#ask")
    ask(page, given=GAMBLER, when="Ana plays Bte.")
    expect(page.locator(".mirror mark")).to_have_text("Bte")
    expect(box(page, "When")).to_have_attribute("aria-invalid", "true")
    expect(page.get_by_role("alert")).to_contain_text("not understood")
    page.get_by_text("Add a line").click()
    button(page, "Rolling").click()
    page.keyboard.type("2")
    box(page, "When").fill("Ana plays Bet.")
    page.reload()
    ask(page, then="Ana has 2 coins.")
    expect(page.locator(".stamp")).to_have_text("Yes")


def test_a_runaway_question_is_stopped_and_holds_nothing_else_up(page, address, runaway):
    page.goto(f"{address}/#ask")
    with page.expect_request("**/api/ask"):
        ask(page, **runaway)
    box(page, "Then").fill("Ana is hi")
    expect(page.get_by_role("option", name="hidden").first).to_be_visible()
    box(page, "Then").press("Escape")
    button(page, "Stop").click()
    expect(page.locator(".result")).to_contain_text("Stopped.")
    ask(page, when="Ana becomes hidden.", then="Ana is hidden.")
    expect(page.locator(".stamp")).to_have_text("Yes")


def test_findings_are_filtered_and_a_witness_runs_in_one_click(page, address):
    page.goto(f"{address}/#findings")
    expect(page.get_by_role("heading", name="1 ruling does not pass")).to_be_visible()
    page.get_by_role("button", name="Errors").click()
    expect(page.locator(".finding mark")).to_have_text(["cions"])
    page.get_by_role("button", name="Warnings").click()
    page.get_by_label("Search the findings").fill("order-conflict wages")
    expect(page.locator(".finding")).to_have_count(1)
    expect(page.locator(".finding")).to_contain_text("Money, page 3")
    button(page, "Run the witness").click()
    expect(page.locator(".verdict")).to_contain_text("This witness passes.")
    expect(page.locator("article.outcome")).to_have_count(2)
    expect(page.locator(".stamp")).to_have_text("Conflict")
    expect(page.locator("article.outcome .badge")).to_have_count(0)
    page.go_back()
    expect(page.get_by_role("heading", name="Findings", exact=True)).to_be_visible()


def test_no_page_is_wider_than_a_phone(page, address):
    page.set_viewport_size({"width": 340, "height": 640})
    page.goto(address)

    def fits(shown):
        expect(page.locator(shown).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 340

    fits(".card")
    page.get_by_role("link", name="Try a card").click()
    fits(".preview .card")
    page.get_by_role("link", name="Findings").click()
    fits(".witness")
    page.get_by_role("link", name="Words").click()
    fits(".page:not([hidden]) .panel")
    page.get_by_role("link", name="Ask").click()
    ask(page, given="Ana is a hero on square (1, 1).", when="Ana gains 1 coin.")
    fits(".board")


def test_it_follows_a_file_that_is_changed_broken_deleted_and_put_back(page, address, file, yard, request):
    request.addfinalizer(lambda: shutil.copy(yard, file))
    text = file.read_text(encoding="utf-8")
    page.goto(f"{address}/#ask")
    ask(page, given=GAMBLER, when="Ana plays Bet.", then="Ana has 7 coins.")
    expect(page.locator(".stamp")).to_have_text("No")
    file.write_text(text.replace("Gain 1d4 coins.", "Gain 7 coins."), encoding="utf-8")
    expect(page.locator(".stamp")).to_have_text("Yes")
    page.get_by_role("link", name="Cards").click()
    gamble = page.get_by_role("article", name="Gamble")
    expect(gamble).to_contain_text("Gain 7 coins.")
    file.write_text(text.replace("Gain 1d4 coins.", "Gain 7 zorks."), encoding="utf-8")
    expect(gamble.locator("mark")).to_have_text("zorks")
    file.unlink()
    expect(page.get_by_role("alert")).to_contain_text("This is the game as it was last read.")
    expect(gamble).to_be_visible()
    file.write_text(text + "".join(f"spell Extra {n}\n" for n in range(60)), encoding="utf-8")
    expect(page.get_by_role("alert")).to_have_count(0)
    button(page, "Show more (16 left)").click()
    expect(names(page)).to_have_count(64)


def test_a_folder_game_that_loses_its_cards_keeps_them_under_a_banner(page, serving, write):
    write("kind player:\n    counter coin\nkind card\naction {player} rests:\n    cost: Lose 1 coin.\n", "main.rules")
    cards = write("Name,Text\nAlms,Each player gains 1 coin.\n", "cards.csv")
    with serving(write("rules: [main.rules]\ncards: [cards.csv]\n", "game.yaml").parent) as address:
        page.goto(f"{address}/#try")
        box(page, "Text").fill("Each player gains 2 coins.")
        expect(page.locator(".conflicts")).to_contain_text("No conflict")
        cards.unlink()
        expect(page.get_by_role("alert")).to_contain_text("There is no file 'cards.csv'.")
        expect(page.locator("#state")).to_have_text("Out of date")
        expect(page.locator(".conflicts")).not_to_contain_text("No conflict")
        page.get_by_role("link", name="Cards").click()
        expect(names(page)).to_have_text(["Alms"])
        write("Name,Text\nGift,Each player gains 1 coin.\n", "cards.csv")
        expect(names(page)).to_have_text(["Gift"])
        expect(page.locator("#state")).to_have_text("Up to date")


def test_an_edited_ruling_is_copied_only_once_it_is_run_and_without_its_old_answer(page, address):
    page.goto(f"{address}/#ask")
    page.get_by_role("button", name="Does a Gamble pay?").click()
    expect(button(page, "Keep as a ruling")).to_be_enabled()
    box(page, "When").fill("Ana gains 1d4 coins.")
    expect(button(page, "Keep as a ruling")).to_be_disabled()
    button(page, "Run").click()
    button(page, "Keep as a ruling").click()
    expect(page.get_by_role("dialog")).to_contain_text("The written answer is left out")
    expect(page.get_by_role("dialog").locator("pre")).to_contain_text("when: Ana gains 1d4 coins.")
    expect(page.get_by_role("dialog").locator("pre")).not_to_contain_text("Three times in four.")
