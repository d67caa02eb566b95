"""From a finding to its fix in the browser, and a card at work."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

GAME = """\
kind card
kind hero:
    counter coin
    zone table, of cards, active
period round
card Wages: At the start of each round, gain 2 coins.
card Tax: At the start of each round, lose half your coins, rounded down.
""" + "".join(
    f"counter {name}\naction {{hero}} makes {name}: The game gains 1 {name}.\n" for name in ("ash", "tar", "wax")
)


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "game.rules").write_text(GAME, encoding="utf-8")
    return path


@pytest.fixture
def address(serving, file):
    with serving(file) as found:
        yield found


def test_the_page_keeps_its_place_a_card_is_shown_at_work_and_a_witness_is_settled(page, address, file):
    page.goto(f"{address}/#findings")
    expect(page.locator(".findings .finding")).to_have_count(4)
    page.evaluate("scrollTo(0, 500)")
    file.write_text(GAME.replace("wax", "oil"), encoding="utf-8")
    expect(page.locator(".findings .finding").last).to_contain_text("oil")
    assert page.evaluate("scrollY") == 500

    page.locator(".findings .place").get_by_role("button", name="Wages").click()
    expect(page.locator(".detail .example")).to_contain_text("Ada has 2 coins.")
    page.get_by_role("button", name="Find the questions").click()
    expect(page.locator(".detail article.panel h3")).to_have_text("Which goes first, Wages or Tax?")
    page.keyboard.press("Escape")

    page.locator(".findings").get_by_role("button", name="Run the witness").click()
    expect(page.locator(".stamp")).to_have_text("Conflict")
    file.write_text(f"{GAME}order: Wages, then Tax\n", encoding="utf-8")
    expect(page.locator(".stamp")).to_have_text("Settled")
