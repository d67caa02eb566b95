import re
from pathlib import Path

import pytest

from rulewright.app.editing.completion import SORTS, Completer
from rulewright.app.loaded import LoadedGame

SKIRMISH = Path(__file__).parents[3] / "examples" / "skirmish.rules"
GIVEN = "Ana is a hero. Grey is a Wolf.\nStorm is a Firestorm in Ana's hand."


@pytest.fixture(scope="module")
def game():
    return LoadedGame(str(SKIRMISH), ())


@pytest.fixture(scope="module")
def offered(game):
    completer = Completer(game.compiled)
    return lambda sort, text, earlier="", **more: [
        each.text for each in completer.complete(text, len(text), sort, earlier, **more)
    ]


@pytest.mark.parametrize(
    ("sort", "text", "best"),
    [
        ("card", "De", "Deal"),
        ("card", "Gain 1 coin. Dr", "Draw"),
        ("card", "Deal 3 ", "damage"),
        ("card", "Draw 2 ", "cards"),
        ("card", "Draw 1 c", "card"),
        ("card", "Each hero dr", "draws"),
        ("card", "Deal 3 damage to a ", "mob"),
        ("card", "Deal 3 damage to a non-", "downed"),
        ("card", "Deal 3 damage to the fr", "front line"),
        ("card", "Put a card into your di", "discard pile"),
        ("card", "Create a War B", "Banner"),
        ("card", "Arr", "Arrival:"),
        ("card", "Arrival: Dr", "Draw"),
        ("card", "- Dr", "Draw"),
        ("card", "Gain 1 coin for each card you dre", "drew"),
        ("card", "Whenever you take damage,\n    dr", "draw"),
        ("card", 'Mobs have "Whene', "Whenever"),
        ("card", "Blorp the shi", "shield"),
        ("given", "Bo is a hero. Bo has 2 wo", "wounds"),
        ("given", "Bo is a hero. B", "Bo"),
        ("when", "Ana plays ", "Storm"),
        ("when", "Grey att", "attacks"),
        ("then", "Grey is do", "downed"),
        ("then", "Storm is in Ana’s ha", "hand"),
        ("choosing", "yes, G", "Grey"),
        ("order", "Ward, then Go", "Going down"),
        ("override", "Ward be", "beats"),
    ],
)
def test_the_best_completion(offered, sort, text, best):
    assert offered(sort, text, GIVEN if sort != "card" else "")[0] == best


def test_only_what_can_follow_is_offered(offered):
    assert offered("given", "Bo ") == ["is", "and"]
    assert "you" not in offered("when", "Grey deals 1 damage to ", GIVEN, limit=1000)


def test_slots_and_let_names_are_in_reach(offered):
    earlier = "event {victim: fighter} bleeds:\n    Let the toll be 3."
    assert offered("effect", "The vi", earlier)[0] == "victim"
    assert offered("effect", "Gain coins equal to the tol", earlier) == ["toll"]


def test_a_completion_replaces_the_word_at_the_cursor(game):
    first = Completer(game.compiled).complete("Gain 2 shi and 1 coin.", 10, "card")[0]
    assert (first.text, first.start, first.kind) == ("shields", 7, "attribute")


def test_every_word_of_the_cards_is_offered_where_it_stands(game, offered):
    lines = [line.text for block in game.compiled.program.blocks if block.sort == "card" for line in block.lines]
    texts = [line[: word.end()] for line in lines if ":" not in line for word in re.finditer(r"\b[A-Za-z]\w+", line)]
    assert len(texts) > 80
    for text in texts:
        word = re.search(r"\w+$", text)[0].lower()
        assert any(each.lower().startswith(word) for each in offered("card", text)), text


@pytest.mark.parametrize("text", ["# Dr", "Gain 1 coin. (Dr", "Deal 1", "a " * 500, "{", "(" * 50])
def test_nothing_is_offered_where_no_phrase_can_stand(offered, text):
    for sort in SORTS:
        assert offered(sort, text) == []
