"""The question box, and how answers and traces read, in a real browser."""

from pathlib import Path

import pytest

expect = pytest.importorskip("playwright.sync_api", reason="the browser tests need the playwright package").expect

ARENA = Path(__file__).with_name("arena.rules")


@pytest.fixture(scope="module")
def address(tab, serving):
    with serving(ARENA) as served:
        yield served


@pytest.fixture
def page(page, address):
    page.goto(f"{address}/#ask")
    return page


def box(page, name):
    return page.get_by_role("textbox", name=name, exact=True)


def run(page, **rows):
    for name, text in rows.items():
        box(page, name.title()).fill(text)
    page.keyboard.press("Control+Enter")


def ask(page, question):
    page.get_by_role("searchbox", name="Question").fill(question)
    page.keyboard.press("Enter")


def test_a_question_is_read_into_lines_or_gets_the_nearest_rulings(page):
    ask(page, "I have 3 wounds and play Mend on myself. How many wounds do I have left?")
    expect(page.locator(".headline")).to_have_text("2 2 wounds.")
    expect(page.locator(".assumed")).to_contain_text("Mend is in Ana's hand.")
    expect(box(page, "When")).to_have_value("Ana plays Mend on Ana.")
    ask(page, "I play Mend on myself. Is there any cash in it?")
    expect(page.locator(".unanswered")).to_contain_text("not understood")
    expect(page.locator(".candidates li").first).to_contain_text("No. It only mends.")
    page.get_by_role("button", name="Edit the nearest reading").click()
    expect(box(page, "When")).to_have_value("Ana plays Mend on Ana.")


def test_a_ruling_is_found_with_a_curly_apostrophe_and_shows_its_no_its_source_and_its_situation(page):
    page.get_by_role("searchbox", name="Question").fill("Ana’s Mend")
    expect(page.locator(".rulings .ruling")).to_have_count(1)
    ask(page, "Does Ana’s Mend pay a coin?")
    expect(page.locator(".verdict.no .headline")).to_have_text("No It only mends.")
    expect(page.locator(".verdict")).not_to_contain_text("Holds")
    expect(page.locator(".source")).to_have_text("Source: FAQ, page 4")
    expect(page.locator(".named")).to_have_text("Duo means: Ana is a hero. Ben is a hero with 2 wounds.")


def test_typed_lines_can_be_had_back_and_an_answer_outlasts_a_reload(page):
    run(page, given="Duo.", when="Ana hits Ben for 5 wounds.", then="Ben has 7 wounds.")
    expect(page.locator(".stamp")).to_have_text("Yes")
    page.get_by_role("button", name="Does Ana's Mend pay a coin?").click()
    expect(page.locator(".stamp")).to_have_text("No")
    page.reload()
    expect(page.locator(".stamp")).to_have_text("No")
    page.get_by_role("button", name="Back to the lines that you typed").click()
    expect(box(page, "When")).to_have_value("Ana hits Ben for 5 wounds.")
    expect(page.locator(".stamp")).to_have_text("Yes")


def test_a_move_is_one_step_and_empty_boards_are_left_out(page):
    run(page, given="Ana is a hero on square (1, 1) in the arena.", when="Ana moves to square (2, 3) in the arena.")
    expect(page.locator(".trace li")).to_have_count(2)
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".board svg[role=img]")).to_have_accessible_name("the arena: Ana on (2, 3)")
    expect(page.get_by_role("list", name="Key")).to_contain_text("hero")
    run(page, given="Ana is a hero.", when="Ana gains 1 coin.")
    expect(page.locator(".trace")).to_contain_text("Ana gains 1 coin")
    expect(page.locator(".board")).to_have_count(0)


def test_answers_read_as_english_with_outcomes_in_order(page):
    cards = "I am a hero. Chest is in I's hand. Dusk is in I's hand. Hoard is in I's hand."
    run(page, given=cards, when="I play Chest. I play Dusk. I gain coins equal to the toll.")
    expect(page.locator(".headline")).to_contain_text("the toll (from 2 to 3)")
    expect(page.locator(".trace")).to_contain_text("I choose what to do: Gain gems.")
    expect(page.locator(".trace")).to_contain_text("This round gets late.")
    expect(page.locator("article.outcome").first).to_contain_text("My wounds: from 0 to 1.")
    run(page, when="I gain 1d12 coins.", then="I have 12 coins.")
    expect(page.locator("article.outcome li")).to_have_text([f"My coins: from 0 to {n}." for n in range(1, 13)])
    run(page, when="I play Hoard.", then="")
    page.get_by_text("1 more change").click()
    expect(page.locator("article.outcome details li")).to_be_visible()


def test_the_faq_is_searched_and_prints_without_its_traces(tab, cli, tmp_path):
    cli("faq", ARENA, "--output", tmp_path / "faq.html")
    faq = tab.context.new_page()
    faq.goto((tmp_path / "faq.html").as_uri())
    expect(faq.get_by_text("Ben loses 1 wound")).to_be_hidden()
    faq.get_by_role("searchbox").fill("any money from Ana’s mending?")
    expect(faq.locator("article:visible h3")).to_have_text(["Does Ana's Mend pay a coin?"])
    faq.get_by_role("searchbox").fill("")
    faq.emulate_media(media="print")
    expect(faq.locator("article:visible")).to_have_count(3)
    expect(faq.locator("details:visible, input:visible")).to_have_count(0)
    faq.close()
