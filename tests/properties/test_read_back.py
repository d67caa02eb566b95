"""What `explain` says of a text compiles back to the same meaning. `bench/read_back.py` tries every game."""

import pytest
from books import load
from properties.games import GRID, GRID_SENTENCES, ROOT, SENTENCES, WORKSHOP, compile_text
from properties.read_back import crossed, inexact, library_game, rewritten

from rulewright.compiler.build import compile_game
from rulewright.compiler.roundtrip import KindText, texts
from rulewright.dsl.sources import read_game
from rulewright.runtime.engine import Machine
from rulewright.runtime.rulings.verdicts import run_ruling

LANGUAGE = ROOT / "tests" / "language"


@pytest.mark.parametrize(
    "path", [*sorted((ROOT / "examples").glob("*.rules")), LANGUAGE / "duel", LANGUAGE / "arena"], ids=lambda x: x.stem
)
def test_every_text_of_a_game(path):
    words = compile_game(read_game(path)).words
    assert len([*texts(words)]) > 10
    assert inexact(words) == []


@pytest.mark.parametrize("name", ["bending", "layers"])
def test_text_that_bends_rules_and_changes_kinds(name):
    assert inexact(compile_game(read_game(LANGUAGE / "games" / f"{name}.rules")).words) == []


@pytest.mark.parametrize("name", ["costs", "responses"])
def test_the_libraries_mechanisms(name, tmp_path):
    game = compile_game(library_game(name, tmp_path))
    assert game.diagnostics() == []
    assert inexact(game.words) == []


def test_things_that_are_each_moved_for_a_time():
    text = "Put each beast into its owner's hand until the start of your next turn."
    game = compile_text(f"{WORKSHOP}\ncard Probe:\n    {text}\n")
    assert KindText(game.words, game.program.kinds['"Probe"']).reading().is_exact


def test_a_rulebook():
    assert inexact(load("darkquest")[0].words) == []


def test_every_sort_of_sentence():
    cards = "".join(f"\ncard Probe{at}:\n    {text}\n" for at, text in enumerate(SENTENCES + GRID_SENTENCES))
    assert inexact(compile_text(WORKSHOP + GRID + cards).words) == []


def test_frames_crossed_with_fillers(tmp_path):
    game = compile_game(crossed(tmp_path, every=7))
    assert game.diagnostics() == []
    assert inexact(game.words) == []


@pytest.mark.parametrize("name", ["everyday", "costs"])
def test_a_game_made_of_its_own_read_back_passes_its_rulings(name, tmp_path):
    """Meanings are compared once they are tidied, so this checks the tidying by what the text does."""
    path = LANGUAGE / "games" / f"{name}.rules"
    game = rewritten(compile_game(read_game(path) if path.exists() else library_game(name, tmp_path)))
    machine = Machine(game.program)
    assert {run_ruling(ruling, machine).status for ruling in game.rulings()} == {"passed"}


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("Gain 1 coin.", "Gain 2 coins."),
        ("Deal 1 harm to a beast.", "Deal 1 harm to a random beast."),
        ("Deal 1 harm to a beast twice.", "Twice: Deal 1 harm to a beast."),
        ("Deal 1d2 harm to each beast.", "For each beast, deal 1d2 harm to it."),
        ("Each player draws a card.", "Each player in turn draws a card."),
        ("Let X be your coins. Lose 1 coin. Gain X scars.", "Lose 1 coin. Gain scars equal to your coins."),
        ("Reveal the top card of your deck. Draw a card. Reveal that card.", "Reveal the top card of your deck."),
        ("Tired players have +1 might this turn.", "As a lasting effect, this turn: Tired players have +1 might."),
        ("If the leader has no coins, draw a card.", "If it is not so that (the leader has a coin), draw a card."),
        ("You may lose 1 coin.", "You may do this, in full or not at all: Lose 1 coin."),
        ("Whenever a player rests, gain 1 coin.", "After a player rests, gain 1 coin."),
        ("Whenever you gain coins, draw a card.", "Whenever you gain a coin, draw a card."),
    ],
)
def test_another_meaning_is_not_taken_for_the_same(text, other):
    game = compile_text(f"{WORKSHOP}\ncard Probe:\n    {text}\n")
    probe = KindText(game.words, game.program.kinds['"Probe"'])
    assert probe.compiled(other)
    assert (probe.is_meant_by(text), probe.is_meant_by(other)) == (True, False)
