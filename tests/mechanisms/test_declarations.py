"""Slots and phases that are declared wrongly, and what the players know of a pile that is rearranged."""

import pytest
from support import FILE, faults

import rulewright

KINDS = "kind player\nkind card\n"
WRONG = {
    "no slots": ("zone rack, of cards, 0 numbered slots", "limit", "from 1"),
    "too many slots": ("zone rack, of cards, 99999999 numbered slots", "limit", "from 1"),
    "two limits": ("zone rack, of cards, 3 numbered slots, at most 2", "limit", "no 'at most'"),
    "a phase of itself": ("period draw phase: phases: draw", "circular-definition", "itself"),
    "a phase with no name": ("period round: phases: draw, (main)", "syntax", "phases: draw, main"),
}


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_declaration_is_reported_at_its_line(name):
    text, code, words = WRONG[name]
    (fault,) = faults(text, KINDS)
    assert (fault.code, fault.span.file, fault.span.line) == (code, FILE, 1)
    assert words in f"{fault.message} {fault.hint}"


@pytest.mark.parametrize(
    ("effect", "ana", "ben"),
    [
        ("Reverse the order of", "knows", "knows"),
        ("Rearrange", "knows", "does not know"),
        ("Shuffle", "does not know", "does not know"),
    ],
)
def test_who_can_follow_a_card_through_a_hidden_pile(write, effect, ana, ben):
    game = f"""use: decks
card Stir: Reveal the top 2 cards of your deck. {effect} the top 2 cards of your deck.
ruling "Who knows?":
    given: Ana and Ben are players. Ash, Elm and Fir are cards in Ana's deck. Act is a Stir.
    when: Ana resolves Act.
    then: Ana {ana} where Ash is. Ben {ben} where Ash is.
"""
    assert [(each.status, each.reason) for each in rulewright.load(write(game)).test().rulings] == [("passed", "")]
