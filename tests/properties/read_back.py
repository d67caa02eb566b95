"""Try a game's read-back: whether it compiles to the same meaning, and a game that is made of it."""

from pathlib import Path

from language import test_composition as composition
from libraries.test_libraries import MECHANISMS

from rulewright.compiler.roundtrip import DefinitionText, KindText, RuleText, texts
from rulewright.dsl.sources import read_game


def crossed(folder, every=1):
    """A game with a card for each frame with each filler of its sort."""
    sorts = ("THINGS", "AMOUNTS", "CONDITIONS", "DURATIONS")
    pairs = ((getattr(composition, f"ON_{sort}"), getattr(composition, sort)) for sort in sorts)
    said = [frame.format(filler) for frames, fillers in pairs for frame in frames for filler in fillers][::every]
    cards = "".join(f"\nspell Card{at}:\n    {text[0].upper()}{text[1:]}\n" for at, text in enumerate(said))
    (folder / "crossed.rules").write_text(composition.WORLD + cards)
    return read_game(folder / "crossed.rules")


def inexact(words):
    """The texts whose read-back does not compile to what they mean, each with that read-back."""
    readings = ((text, text.reading()) for text in texts(words))
    return [(text.block.title, reading.text) for text, reading in readings if not reading.is_exact]


def rewritten(game):
    """The game, with each card, rule and define compiled from its read-back."""
    for text, meant in [(each, each.compiled(each.reading().text)) for each in texts(game.words)]:
        if isinstance(text, KindText):
            text.kind.parts = meant
        elif isinstance(text, RuleText):
            next(rule for rule in game.program.rules if rule.block is text.block).parts = meant
        elif isinstance(text, DefinitionText):
            (text.definition.value,) = meant
    return game


def library_game(name, folder):
    """The cards and rulings that test one of the libraries."""
    text = (Path(__file__).parents[1] / "libraries" / f"{name}.rules").read_text(encoding="utf-8")
    (path := folder / f"{name}.rules").write_text(f"use: {', '.join(MECHANISMS[name])}\n\n{text}", encoding="utf-8")
    return read_game(path)
