"""The flow checks on the samples and on the bundled rulebooks."""

from functools import cache

import pytest
from support import EXAMPLES, ROOT

from rulewright.compiler.build import compile_game
from rulewright.compiler.checks.flow import flow_findings
from rulewright.dsl.sources import read_game

BOOKS = ("testament", "darkquest", "elder-dragon", "defiance", "now-or-never")


@cache
def findings(path, *options):
    return flow_findings(compile_game(read_game(str(path), list(options))).program)


@pytest.mark.parametrize("sample", ["skirmish", "delve"])
def test_sound_sample_gets_no_warning(sample):
    assert findings(EXAMPLES / f"{sample}.rules") == []


def test_planted_faults():
    assert [(each.code, *each.rules) for each in findings(EXAMPLES / "faults.rules")] == [
        ("never-produced", "hero bribes", "gem"),
        ("never-used", "hero bribes", "hidden"),
        ("never-used", "hero boasts", "fame"),
    ]


@pytest.mark.parametrize(
    ("book", "code", "name"),
    [
        ("testament", "never-used", "item"),
        ("darkquest", "no-ending", "Tomb deck"),
        ("darkquest", "never-produced", "Treasure pile"),
        ("elder-dragon", "no-ending", "game"),
        ("defiance", "never-produced", "Agony"),
        ("now-or-never", "no-ending", "game"),
        ("now-or-never", "never-used", "mana"),
        ("now-or-never", "never-produced", "gear"),
        ("now-or-never", "never-produced", "villager"),
    ],
)
def test_defect_of_a_book_is_found_and_its_house_rules_settle_it(book, code, name):
    def matching(*options):
        return [
            each for each in findings(ROOT / "rulesets" / book, *options) if each.code == code and name in each.rules
        ]

    assert len(matching()) == 1
    # The house rules leave the items out of play, so they stay unused.
    assert len(matching("house-rules")) == (name == "item")


@pytest.mark.parametrize("book", BOOKS)
def test_no_book_is_flooded(book):
    assert len(findings(ROOT / "rulesets" / book)) <= 12
