"""Cards that share text, or were compiled by an earlier run, come out exactly as if each were compiled afresh."""

import json

import pytest
from bench.generated import WORLD, card_set
from support import EXAMPLES

from rulewright.compiler import cache
from rulewright.compiler.build import compile_game
from rulewright.compiler.elaborate import abilities, sharing
from rulewright.compiler.model import ir
from rulewright.dsl.sources import Sources, read_game

MORE = """
keyword Keen, for relics: You have +1 power.
keyword Blessed, for Chalice: You have +2 power.
"""


def everything(value):
    """With the positions and wordings that equality leaves out."""
    if isinstance(value, ir.Node):
        return type(value), {name: everything(each) for name, each in vars(value).items()}
    return tuple(map(everything, value)) if type(value) is tuple else value


def outcome(compiled):
    kinds = compiled.program.kinds.values()
    cards = {kind.id: (everything(kind.parts), kind.block.understood, kind.block.reminders) for kind in kinds}
    return cards, compiled.program.diagnostics, sorted(compiled.program.zones)


def afresh(sources):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            sharing.Sharing, "parts", lambda self, lines, card, numbers: sharing.own_parts(lines, card, self.words)
        )
        return outcome(compile_game(sources))


def game(cards, world=WORLD + MORE):
    return Sources("Test", {"world.rules": world, "cards.rules": f"relic Chalice: Blessed\n{cards}"})


@pytest.fixture
def compiled_lines(monkeypatch, tmp_path):
    monkeypatch.setenv(cache.SETTING, str(tmp_path / "cache"))
    seen, compile_line = [], abilities._add_line

    def noting(parts, group, s):
        seen.extend([group[0].text] * (s.block.sort == "card"))
        return compile_line(parts, group, s)

    monkeypatch.setattr(abilities, "_add_line", noting)
    return seen


def test_generated_cards():
    sources = Sources("Test", {"game.rules": card_set(300)})
    assert outcome(compile_game(sources)) == afresh(sources)


def test_a_sheet(write):
    write(WORLD, "world.rules")
    texts = ["Gain 2 coins.\nDraw a card.", "Gain 2 coins.\nDraw a crad.", "Gain 2 coins.", "Gain 2 coins wisely."]
    names = ["Ash", "Birch Tree", "Cedar of the North", "Elm", "Fir", "Hazelnut", "Ivy", "Juniper Berry"]
    rows = [f'{name},spell,"{text}"\n' for name, text in zip(names, texts * 2, strict=True)]
    write("name,type,text\n" + "".join(rows), "cards.csv")
    manifest = "rules: [world.rules]\ncards: [{file: cards.csv, name: name, kind: type, text: [text], newlines: stops}]"
    sources = read_game(write(manifest, "game.yaml").parent)
    assert len(afresh(sources)[1]) == 4
    assert outcome(compile_game(sources)) == afresh(sources)


def test_cards_on_one_line_of_a_file(write):
    write(WORLD, "world.rules")
    texts = {"Ash": "Gain 2 coins.", "Birch": "Gain 2 coins.\nDraw a card.", "Cedar": "Gain 2 coins."}
    write(json.dumps([{"name": name, "type": "spell", "text": text} for name, text in texts.items()]), "cards.json")
    manifest = "rules: [world.rules]\ncards: [{file: cards.json, kind: type, text: [text], newlines: stops}]"
    sources = read_game(write(manifest, "game.yaml").parent)
    assert afresh(sources)[1] == []
    assert outcome(compile_game(sources)) == afresh(sources)


@pytest.mark.parametrize("name", ["skirmish.rules", "gloamwood"])
def test_the_examples(name):
    sources = read_game(EXAMPLES / name)
    assert outcome(compile_game(sources)) == afresh(sources)


@pytest.mark.parametrize(
    "cards",
    [
        "relic Ash: Put Birch into your hand.\nrelic Birch: Put Birch into your hand.",
        "relic Ash: Blessed\nrelic Birch: Blessed",
        "relic Ash: Keen\nspell Birch: Keen\nspell Cedar: Keen",
        "spell Ash: Gain unknown(1..3) coins.\nspell Birch: Gain unknown(1..3) coins.",
        "spell Ash: Gain 1 coin. (A reminder.)\nspell Longer Name: Gain 1 coin. (A reminder.)",
        "spell Ash: Gain 1 coin swiftly.\nspell Longer Name: Gain 1 coin swiftly.",
        "spell Ash:\n    Deal 1 damage to a monster.\nspell Elm:\n  Deal 1 damage to a monster.\n  It gains 1 shield.",
        "spell Ash:\n    Gain 1 coin.\nspell Birch:\n    Gain 1 coin.\n    If you have a gem, gain 2 coins instead.",
        "spell Ash:\n    Put this into your hand.\nspell Birch:\n    Put this into your hand.\n    Resolve it.",
        "spell Ash:\n    Gain 1 gem.\nspell Birch:\n    Gain 1 gem.\n    Lose 1.\nspell Cedar:\n    Lose 1.",
    ],
)
def test_cards_that_only_look_alike(cards):
    assert outcome(compile_game(game(cards))) == afresh(game(cards))


def test_shared_text_is_compiled_once(compiled_lines):
    cards = "spell Ash: Gain 1 coin.\nspell Birch: Gain 1 coin.\nspell Cedar:\n    Gain 1 coin.\n    Draw a card."
    compile_game(game(cards))
    assert compiled_lines == ["Blessed", "Gain 1 coin.", "Draw a card."]


def test_only_the_edited_card_is_compiled_again(compiled_lines):
    others = "spell Birch: Gain 2 gems.\nspell Cedar: Gain 2 gems oddly."
    cache.compile_or_recall(game(f"spell Ash: Gain 1 coin.\n{others}"))
    compiled_lines.clear()
    edited = game(f"spell Ash:\n    price: 3\n    Gain 5 coins.\n{others}")
    found = outcome(cache.compile_or_recall(edited))
    assert compiled_lines == ["Gain 5 coins."]
    assert found == afresh(edited)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("+1 power", "+5 power"),
        ("keyword Keen", "\n\nkeyword Keen"),
        ("counter gem", "counter jewel"),
        ("copies: 2", "copies: 3"),
        ("relic Ash", "spell Ash"),
        ("spell Birch", "spell Beech"),
        ("spell Cedar: Create a Birch.", "spell Cedar: Draw a card."),
    ],
)
def test_an_edit_reaches_the_cards_that_rest_on_it(old, new, compiled_lines):
    cards = "relic Ash: Keen\nspell Birch:\n    copies: 2\n    Gain 1 gem.\nspell Cedar: Create a Birch.\n"
    cards += "spell Elm: Create each spell in your hand.\nspell Fir: Create a Birch.\n"
    before, edited = game(cards), game(cards.replace(old, new), (WORLD + MORE).replace(old, new))
    assert outcome(cache.compile_or_recall(before)) != afresh(edited)
    assert outcome(cache.compile_or_recall(edited)) == afresh(edited)
