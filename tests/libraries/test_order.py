"""The rulings of the libraries for turn order and for piles that refill."""

from pathlib import Path

import pytest

import rulewright


@pytest.mark.parametrize("others", ["", ", decks, turns, health"], ids=["alone", "with others"])
@pytest.mark.parametrize("name", ["initiative", "reshuffle", "market"])
def test_rulings(write, name, others):
    text = (Path(__file__).parent / f"{name}.rules").read_text(encoding="utf-8")
    report = rulewright.load(write(f"use: {name}{others}\n\n{text}")).test()
    assert report.findings == ()
    assert report.rulings
    assert {each.question: each.reason for each in report.rulings if each.status != "passed"} == {}
