"""One set of rules and cards gives every answer in Testament's FAQ, and its page says what those answers rest on."""

import re
from functools import partial

import books
import pytest

from rulewright.dsl.sources import BUNDLED
from rulewright.runtime.rulings.verdicts import run_ruling

# General, heroes, mobs, threat, and the worked examples.
SECTIONS = {"G": 10, "H": 32, "M": 13, "T": 17, "X": 9}
IDS = [f"T-{section}{number:02}" for section, count in SECTIONS.items() for number in range(1, count + 1)]
PROSE = ["T-G01", "T-G02", "T-X08", "T-X09"]
VARIANTS = ["extra-level-up", "weak-mobs", "rank-one-revival", "fewer-level-ups", "no-soul-actions"]
# Nearly every answer reads one of these guessed ranges, so the page speaks of them once.
RANGES = "the unprinted"
game, results, ask, answer_to = (
    partial(each, "testament") for each in (books.load, books.results, books.ask, books.answer_to)
)


def not_passing(found):
    return {each.question: each.reason for each in found if each.status not in ("passed", "not-executed")}


def test_each_entry_is_answered_with_no_option_on():
    statuses = {result.id: result.status for result in results() if result.id in IDS}
    assert statuses == {entry: "not-executed" if entry in PROSE else "passed" for entry in IDS}


def test_every_ruling_passes_and_has_a_short_answer():
    assert not_passing(results()) == {}
    assert [each.question for each in game()[0].rulings() if not each.answer] == []


def test_every_ruling_passes_with_the_house_rules():
    assert not_passing(results("house-rules")) == {}


@pytest.mark.parametrize("option", VARIANTS)
def test_a_variant_changes_the_answer_to_its_ruling(option):
    compiled, machine = game(option)
    [entry] = [each for each in compiled.ruling_entries if option in each.block.span.file]
    assert run_ruling(compiled.ruling(entry), machine).status == "passed"
    book, book_machine = game()
    assert run_ruling(book.ruling(entry), book_machine).status == "failed"


def test_every_rule_and_card_cites_the_book():
    sorts = ("rule", "card", "event", "action", "to", "define", "period", "keyword", "label", "die", "ruling")
    assert [block.name for block in game()[0].program.blocks if block.sort in sorts and not block.source] == []


def test_every_house_rule_is_marked_invented():
    blocks = [block for block in game("house-rules")[0].program.blocks if "house-rules/" in block.span.file]
    assert {block.basis for block in blocks} == {"invented"}


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        ("Is the stage cleared when the boss dies while a mob is still alive?", "reading"),
        ("Does a boss still act if a mob heals it after its HP ran out?", "reading"),
        ("Can Testament's black threat apply more than once in a turn?", "reading"),
        ("Can Heaven's Door heal a downed hero?", "reading"),
        ("Can a hero with no black threat be spared another's?", "reading"),
        ("Is the damage for two mobs that do not fit one hit or two?", "reading"),
        ("Does a named summon with no copy left deal damage if the mob area is full?", "reading"),
        ("Does a hero with 3 of Greedy Mother's blue threat take its damage before discarding it?", "order"),
    ],
)
def test_an_open_question_depends_until_the_house_rules_settle_it(question, kind):
    answer = answer_to(question)
    assert answer.verdict == "depends"
    assert kind in [each.kind for each in answer.depends_on]
    assert answer_to(question, "house-rules").verdict == "always"


def test_the_book_is_silent_on_a_downed_leader():
    text = "given: Duo. One mob. Ana is downed.\nwhen: Rat uses Attack 3 on the leader.\nthen: Ben has 3 damage."
    assert ask(text).verdict == "inconclusive"
    assert ask(text, "house-rules").verdict == "always"


def test_the_page_lists_the_answers_that_rest_on_guesses():
    basis = {block.title: block.basis for block in game()[0].program.blocks if block.basis != "stated"}
    expected = {"stated": [], "inferred": [], "invented": []}
    for result in results():
        if result.id in IDS and result.status == "passed":
            bases = {basis[title] for title in result.rests_on if not title.startswith(RANGES)}
            expected[next((each for each in ("invented", "inferred") if each in bases), "stated")].append(result.id)
    page = (BUNDLED / "testament" / "README.md").read_text(encoding="utf-8")
    for word, entries in expected.items():
        [row] = [line for line in page.splitlines() if line.startswith(f"| `{word}`")]
        assert re.findall(r"T-[A-Z]\d\d", row) == sorted(entries)
        assert f"| {len(entries)} |" in row
