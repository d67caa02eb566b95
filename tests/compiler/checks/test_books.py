"""The bundled rulebooks: each known defect is found in the book as written, and the house rules leave nothing."""

import textwrap
from functools import cache

import pytest
from hints import with_hints

import rulewright
from rulewright.app.loaded import LoadedGame
from rulewright.runtime.rulings.verdicts import Trial
from rulewright.runtime.witness import search

# Each of the 28 defects is a code, and names that one warning must have between them.
DEFECTS = {
    "testament": [
        ("contradiction", "Testament's black threat"),
        ("contradiction", "Clearing the stage"),
        ("contradiction", "Healing a depleted boss"),
        ("target-empty", "the standing leader"),
        ("order-conflict", "Greedy Mother's blue threat", "Shedding blue threat"),
        ("never-used", "item"),
        ("order-conflict", "Hero shields", "Crusader's March"),
    ],
    "darkquest": [
        ("no-ending", "Tomb cleared", "Tomb deck"),
        ("contradiction", "Out of cards"),
        ("contradiction", "Idle Enchantments"),
        ("never-produced", "Treasure pile"),
        ("order-conflict", "Tomb cleared", "Out of cards"),
    ],
    "elder-dragon": [
        ("contradiction", "Refresh"),
        ("contradiction", "Ancient Totem"),
        ("target-tie", "hero's nearest lava"),
        ("target-tie", "the farthest hero in range", "Dimensional Door"),
        ("target-empty", "the nearest other hero in range", "Dimensional Door"),
        ("target-tie", "the most enchanted hero", "Mystic Breath"),
        ("no-ending", "game"),
    ],
    "defiance": [
        ("never-produced", "Agony"),
        ("unstated-rounding", "character heals N HP"),
        ("target-tie", "character uses Twisting Blow with first and second"),
        ("order-conflict", "Intercepting a blow", "Being struck"),
    ],
    "now-or-never": [
        ("no-ending", "game"),
        ("order-conflict", "Dying", "Winning"),
        ("never-used", "mana"),
        ("never-produced", "gear"),
        ("never-produced", "villager"),
    ],
}
# The further warnings that are true to each book. Any other is a false alarm, or a defect to add here.
ALSO = {
    "testament": [
        "Healing the downed",
        "Testament's red threat",
        "Black threat of Adamant Colossus and The Abyss",
        "Failed summon",
        "Overrun",
    ],
    "darkquest": ["Whose wound", "Repeat Surge"],
    "elder-dragon": [
        "push hero N steps toward lava",
        "the nearest other hero in range",
        "dragon shoves hero",
        "Ritual totem",
        "Double hit",
    ],
    "defiance": [
        "Look back",
        "Desperate dice",
        "Crossing a band",
        "Long actions",
        "character removes an Agony",
        "red space",
        "Own Agony",
        "Swift strikes",
    ],
    "now-or-never": [
        "Wounds after a retreat",
        "Face-down specialists",
        "Specialist display",
        "Adjacency",
        "order",
        "season",
    ],
}


@cache
def loaded(book):
    return LoadedGame(book, ())


@cache
def warnings_of(book):
    return [each for each in loaded(book).check().findings if each.severity != "note"]


def is_about(finding, code, *names):
    return (finding.severity, finding.code) == ("warning", code) and set(names) <= set(finding.rules)


@pytest.mark.parametrize("book", DEFECTS)
def test_every_known_defect_is_found(book):
    assert [each for each in DEFECTS[book] if not any(is_about(one, *each) for one in warnings_of(book))] == []


@pytest.mark.parametrize("book", DEFECTS)
def test_no_book_is_flooded_or_falsely_accused(book):
    found = warnings_of(book)
    others = [one for one in found if not any(is_about(one, *each) for each in DEFECTS[book])]
    assert [each.message for each in others if set(ALSO[book]).isdisjoint(each.rules)] == []
    assert len(found) <= 40


@pytest.mark.parametrize("book", DEFECTS)
def test_every_witness_passes(book):
    witnesses = [each.witness for each in warnings_of(book) if each.status == "confirmed"]
    game = loaded(book)
    rulings = [game.compiled.question(textwrap.dedent(each.partition("\n")[2]), "witness") for each in witnesses]
    assert witnesses
    assert [Trial(each, game.machine, states=600).status()[0] for each in rulings] == ["passed"] * len(witnesses)


@pytest.mark.parametrize("book", DEFECTS)
def test_following_the_hints_settles_every_conflict(book):
    assert with_hints(loaded(book).sources, warnings_of(book)) == []


@pytest.mark.parametrize("book", DEFECTS)
def test_the_house_rules_settle_everything(book, monkeypatch):
    """With a quarter of the budget, since none is ever left over and what is found at all is mostly found early."""
    monkeypatch.setattr(search, "BUDGET", search.BUDGET // 4)
    report = rulewright.load(book, options=["house-rules"]).check()
    assert [each.message for each in report.findings if each.severity != "note"] == []
    assert report.waived == (book == "testament")
