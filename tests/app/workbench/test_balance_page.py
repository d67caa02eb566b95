"""The Balance page, in a real browser."""

import psutil
import pytest

expect = pytest.importorskip("playwright.sync_api", reason="the browser tests need the playwright package").expect

GAME = """
kind player, 2 to 3 of them:
    counter point
    zone hand, of cards
kind card
card "<b>Dash</b>":
    Gain 1d2 points.
period game:
    Create 2 players. For each player, create each card in that player's hand.
    Repeat until the game ends: Each player in turn takes a turn.
period turn, of a player:
    Gain 1 point. Resolve each card in your hand.
rule Finish:
    As soon as a player has 6 or more points, that player wins.
"""


@pytest.fixture(scope="module")
def address(tab, serving, tmp_path_factory):
    (file := tmp_path_factory.mktemp("served") / "game.rules").write_text(GAME)
    with serving(file) as served:
        yield served


def test_a_question_is_answered_with_plots_and_a_long_one_can_be_stopped(page, address):
    def simulate(games):
        page.get_by_role("textbox", name="Games").fill(games)
        page.get_by_role("button", name="Simulate").click()

    page.goto(f"{address}/#balance")
    page.get_by_role("combobox", name="Bots").select_option(label="Random")
    page.get_by_role("combobox", name="Question").select_option("sweep")
    page.get_by_role("textbox", name="Number").fill("Finnish: 4..5")
    simulate("20")
    expect(page.get_by_role("alert")).to_contain_text("Did you mean 'Finish'?")
    page.get_by_role("combobox", name="Question").select_option("rank")
    simulate("999999999")
    ranking = page.get_by_role("group", name="Cards by what leaving each out does")
    expect(ranking.get_by_role("rowheader")).to_have_text(["<b>Dash</b>"])
    expect(ranking.locator("circle")).to_have_count(1)
    expect(page.get_by_text("of 999,999,999 games")).to_be_visible()
    running = set(psutil.Process().children())
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_text("Interrupted: these are the games that had finished.")).to_be_visible()
    assert running - set(psutil.Process().children())
