"""Large sets of cards: the work stays bounded, nothing is passed over in silence, and one card can be checked alone."""

import pytest
from planted import DAWN, HARBOUR, ORDER, TIE, dawn
from support import compile_text

from rulewright.compiler.checks import nominate, windows
from rulewright.compiler.checks.causes import Causes
from rulewright.compiler.checks.codes import CONFLICTS
from rulewright.compiler.checks.likeness import Likeness
from rulewright.runtime.engine import Machine
from rulewright.runtime.witness import search as witnesses
from rulewright.runtime.witness.lint import lint

TITHE = dawn("each captain loses half their crates, rounded down.")


def name(number):
    return "Q" + "".join("abcdefghij"[int(digit)] for digit in str(number)) + "x"


def flags(count, text):
    return "".join(f"flag {name(n)}: {DAWN}{text.format(n=n + 1)}\n" for n in range(count))


def conflicts(text, about=None):
    compiled = compile_text(text, HARBOUR)
    assert not compiled.diagnostics()
    return [each for each in lint(compiled, Machine(compiled.program), about) if each.code in CONFLICTS]


def test_one_conflict_is_found_among_many_harmless_cards():
    text = (
        "flag Amber: "
        + DAWN
        + "gain 2 crates.\n"
        + flags(300, "gain {n} pearls.")
        + f"flag Birch: {DAWN}lose 1 crate.\n"
    )
    assert [(each.status, each.rules) for each in conflicts(text)] == [("confirmed", ("Amber", "Birch"))]


def test_cards_are_not_compared_pair_by_pair(monkeypatch):
    compared = []
    monkeypatch.setattr(windows, "is_settled", lambda *pair: compared.append(pair))
    program = compile_text(TITHE + flags(300, "if you have {n} or more crates, lose 1 crate."), HARBOUR).program
    found = nominate.nominate(causes := Causes(program), Likeness(causes))
    assert len(found.suspects) == nominate.MOST_SUSPECTS
    assert 0 < len(compared) < 10
    assert len({unit for lead in found.left for unit in lead.units}) >= 300


def test_cards_that_were_not_tried_are_owned_up_to_and_settled_with_the_rest(monkeypatch):
    monkeypatch.setattr(nominate, "MOST_SUSPECTS", 5)
    text = TITHE + flags(20, "gain {n} crates.")
    (warning,) = conflicts(text)
    assert (warning.status, len(warning.rules)) == ("confirmed", 21)
    assert "15 more cards differ from these only in numbers, and were not tried." in warning.message
    assert warning.hint.endswith("order: Amber, then flag")
    assert conflicts(text + "order: Amber, then flag\n") == []


def test_a_suspect_that_the_budget_never_reached_is_not_said_to_be_tried(monkeypatch):
    monkeypatch.setattr(witnesses, "BUDGET", 0)
    (note,) = conflicts(TITHE + flags(1, "gain {n} crates."))
    assert (note.severity, set(note.rules)) == ("note", {"Amber", name(0)})
    assert "not examined" in note.message and "was tried" not in note.message


def test_cards_that_make_one_mistake_make_one_finding():
    text = "".join(f"chart {name(n)}: The captain with the most pearls gains {n + 1} crates.\n" for n in range(6))
    (finding,) = conflicts(text + "chart Birch: The captain with the most pearls becomes wanted.\n")
    assert (finding.code, set(finding.rules)) == (TIE, {"Birch", *map(name, range(6))})
    assert len(finding.related) == 6


ALONE = (
    TITHE
    + "define the richest: The captain with the most pearls.\n"
    + "keyword Salvage: The captain with the most leaks gains 1 pearl.\n"
    + flags(3, "gain 1 crate.")
    + "chart Reef: The richest loses 1 pearl.\nchart Shoal: The richest gains 1 sail.\n"
    + "chart Wreck: Salvage.\nchart Hulk: Salvage.\nchart Calm: Gain 1 pearl.\n"
)


@pytest.mark.parametrize(("card", "codes"), [(name(2), [ORDER]), ("Shoal", [TIE]), ("Hulk", [TIE]), ("Calm", [])])
def test_one_card_can_be_checked_alone(card, codes):
    found = conflicts(ALONE, card)
    assert [(each.code, each.status) for each in found] == [(code, "confirmed") for code in codes]
    assert all(card in each.rules and card in each.witness for each in found)
