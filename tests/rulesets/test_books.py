"""DarkQuest, Defiance, the Elder Dragon and Now or Never, as written and under their house rules."""

import pytest
from books import HOUSE, answer_to, ask, load, play_to_the_end, results

from rulewright.runtime.play.playout import play

QUESTIONS = ["Q01", "Q03", "Q04", "Q06", "Q07", "Q09", "Q10", "Q12"]
SETTLED_BY_THE_BOOK = {
    "darkquest": [f"D-{each}" for each in ("X01", *QUESTIONS)],
    "defiance": [f"H-{each}" for each in ("X01", "X02", *QUESTIONS)],
    "elder-dragon": [f"A-{each}" for each in ("X01", "X02", *QUESTIONS)],
    "now-or-never": [f"N-{each}" for each in ("X01", *QUESTIONS)],
}
# What some game must tell of, so that play is known to reach these rules.
DEEDS = {
    "darkquest": {"surges", "defeats", "discards", "searches", "heals"},
    "defiance": {"kills", "defies death", "falls", "Resurgence"},
    "elder-dragon": {"Fire Blast", "reacts", "drags", "Armageddon resolves", "Dimensional Door resolves"},
    "now-or-never": {"recruits", "rests", "builds", "trades blows", "houses", "sells", "produces"},
}
BOOKKEEPING = ("words", "convention", "situation", "waive", "order", "zone", "counter", "status")
each_book = pytest.mark.parametrize("book", SETTLED_BY_THE_BOOK)


@each_book
def test_every_ruling_passes_as_written_and_the_books_own_answers_are_among_them(book):
    assert {result.question: result.reason for result in results(book) if result.status != "passed"} == {}
    assert set(SETTLED_BY_THE_BOOK[book]) <= {result.id for result in results(book)}


@each_book
def test_every_ruling_passes_under_the_house_rules(book):
    assert {result.question: result.reason for result in results(book, HOUSE) if result.status != "passed"} == {}


@each_book
def test_every_rule_cites_the_book_and_only_the_house_rules_invent(book):
    written, housed = (load(book, *options)[0].program.blocks for options in ((), (HOUSE,)))
    assert [block.title for block in written if block.basis == "invented"] == []
    rules = [block for block in written if block.sort not in BOOKKEEPING]
    assert [block.title for block in rules if not block.source] == []
    assert {block.basis for block in housed if "/house" in block.span.file and block.sort != "ruling"} == {"invented"}


@pytest.mark.parametrize(
    ("book", "ruling_id", "kind", "reason"),
    [
        ("darkquest", "D-one-empty-hand", "reading", "Out of cards"),
        ("darkquest", "D-last-card", "order", "Tomb cleared"),
        ("darkquest", "D-fourth-icon", "reading", "Repeat Surge"),
        ("defiance", "H-intercept", "order", "Being struck"),
        ("defiance", "H-twisting-tie", "tie", "most threat"),
        ("defiance", "H-look-back", "reading", "Look back"),
        ("defiance", "H-crossing-bands", "reading", "Crossing a band"),
        ("defiance", "H-two-swift-strikes", "order", "Slash"),
        ("elder-dragon", "open-refresh", "reading", "Refresh"),
        ("elder-dragon", "open-ritual", "reading", "Ritual totem"),
        ("elder-dragon", "open-double-effect", "reading", "Double hit"),
        ("elder-dragon", "open-lava", "tie", "lava"),
        ("elder-dragon", "open-door", "tie", "farthest"),
        ("elder-dragon", "open-breath", "tie", "permanent effects"),
        ("now-or-never", "open-double-death", "order", "Dying and Winning"),
        ("now-or-never", "open-face-down", "reading", "Face-down"),
        ("now-or-never", "open-display", "reading", "display"),
        ("now-or-never", "open-adjacency", "reading", "Adjacency"),
        ("now-or-never", "open-retreat", "reading", "retreat"),
    ],
)
def test_an_open_question_depends_and_says_on_what(book, ruling_id, kind, reason):
    answer = answer_to(book, ruling_id)
    assert answer.verdict == "depends"
    assert any(each.kind == kind and reason in each.what for each in answer.depends_on)


@pytest.mark.parametrize(
    ("book", "given", "when", "reason"),
    [
        ("darkquest", "Midgame. Known weapon.", "Ana searches.\nrolling: Skull and Shield", "no Treasure"),
        ("defiance", "Party. Ana has Defiance inactive.", "Ana takes 40 damage.", "0 HP"),
        ("elder-dragon", "Duel.", "Elder Dragon hits Ana with Dimensional Door.", "nothing is"),
        ("elder-dragon", "Duel.", "Elder Dragon takes 350 damage.", "victory or defeat"),
        ("elder-dragon", "Duel.", "Ana hits Elder Dragon with Axe.", "Life Tokens"),
        ("elder-dragon", "Duel.", "Elder Dragon attacks Ana with Armageddon.", "critical hit"),
        ("elder-dragon", "Arena.", "Take a totem phase.", "Ancient Totem"),
        ("elder-dragon", "Arena.", "Elder Dragon moves to square (16, 8).", "Hastened"),
        ("now-or-never", "Traveller. Ana has 1 heart.", "Ana moves to space (8, 1).", "more hearts"),
        (
            "now-or-never",
            "Ana is a player with 5 coins. Crate is an order in the tower.",
            "Ana completes Crate.",
            "face-down order",
        ),
        ("now-or-never", "Ana is a player.", "Take a round.", "how turns pass"),
    ],
)
def test_what_the_book_leaves_out_is_not_guessed(book, given, when, reason):
    answer = ask(book, f"given: {given}\nwhen: {when}\nthen: The game is not over.")
    assert answer.verdict == "inconclusive"
    assert reason in answer.summary


@pytest.mark.parametrize("book", ["elder-dragon", "now-or-never"])
def test_the_book_alone_cannot_be_played_through(book):
    assert "gap" in play(load(book)[1], 0).stopped


@each_book
def test_random_games_reach_an_ending_under_the_house_rules(book):
    unseen = DEEDS[book] | ({"won", "lost"} if book == "elder-dragon" else set())
    for seed in range(30):
        playout = play_to_the_end(load(book, HOUSE)[1], seed)
        assert bool(playout.winners) != bool(playout.losers)
        told = " ".join(step.text for step in playout.trace)
        unseen = {each for each in unseen if each in ("won", "lost") or each not in told}
        unseen.discard("won" if playout.winners else "lost")
        if seed and not unseen:
            break
    assert not unseen


@pytest.mark.parametrize(("state", "die"), [("Corrupted", "Corruption die"), ("not Corrupted", "White die")])
def test_a_darkquest_roll_uses_the_right_die_and_has_no_odds(state, die):
    answer = ask(
        "darkquest",
        f"given: Midgame. Ana is {state}. Rat is a minion with difficulty 2 in the Tomb row.\n"
        "when: Ana attacks Rat.\n"
        "then: The Tomb row is empty.",
    )
    assert (answer.verdict, answer.probability) == ("depends", None)
    assert [(each.kind, die in each.what) for each in answer.depends_on] == [("unknown", True)]


def test_an_odd_point_of_healing_in_defiance_has_no_rounding():
    steps = "given: Party. Ana has 12 HP and 10 Essence.\nwhen: Ana heals 1 HP.\nthen: Ana has 8 Essence."
    answer = ask("defiance", steps)
    assert answer.verdict == "depends"
    assert "rounded" in answer.summary


def test_whether_the_dragons_totem_can_repeat_depends_on_sheet_or_card():
    steps = "given: Arena. Totem I is drawn.\nwhen: The dragon draws a Fate Card.\nthen: Totem I is not drawn."
    answer = ask("elder-dragon", steps)
    assert answer.verdict == "depends"
    assert any(each.kind == "reading" and "Ancient Totem" in each.what for each in answer.depends_on)
