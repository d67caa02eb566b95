"""Each library's rulings pass with that library alone and with all of them, and their page is true."""

import re
from pathlib import Path

import pytest

import rulewright

HERE = Path(__file__).parent
ALL = ("decks", "turns", "health")
# Each with the libraries that its rulings use. The first is brought in by its own word.
MECHANISMS = {
    "attachments": ALL,
    "costs": ("costs",),
    "exhaustion": ("exhaustion",),
    "responses": ("responses", "decks", "health"),
    "stack": ("stack", "health"),
    "combat": ("combat",),
    "battles": ("battles",),
}


@pytest.mark.parametrize(
    ("used", "topics"),
    [
        *(((name,), ("base", name)) for name in ALL),
        (ALL, ("base", *ALL, "together")),
        *((used, (name,)) for name, used in MECHANISMS.items()),
    ],
    ids=[*ALL, "all", *MECHANISMS],
)
def test_rulings(write, used, topics):
    texts = [(HERE / f"{name}.rules").read_text(encoding="utf-8") for name in topics]
    report = rulewright.load(write("\n".join([f"use: {', '.join(used)}\n", *texts]))).test()
    assert report.findings == ()
    assert report.rulings
    assert {each.question: each.reason for each in report.rulings if each.status != "passed"} == {}


@pytest.fixture
def page(root):
    return (root / "docs" / "libraries.md").read_text(encoding="utf-8")


def test_the_pages_sentences_compile(write, page):
    sentences = re.findall(r"`([A-Z][^`]*\.)`", page)
    cards = [f"card Sample{n}: {text}" for n, text in enumerate(sentences)]
    report = rulewright.load(write("\n".join([f"use: {', '.join(ALL)}", *cards]))).check(select="errors")
    assert report.findings == ()
    assert report.cards.understood == len(sentences) > 10


def test_the_pages_game_passes_its_ruling_and_then_plays_to_an_ending(write, page):
    first, *changes = re.findall(r"^```rules file=duel.rules\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    assert [each.status for each in rulewright.load(write(first)).test().rulings] == ["passed"]
    results = rulewright.load(write("\n".join([first, *changes]))).simulate(games=2, seed=1, bots="random").results
    assert sum(results.values()) == 2
    assert not results.get("unfinished")
