"""Any noun phrase, amount, condition or duration works in any frame that takes its sort, and does what it says."""

import pytest

from rulewright.compiler.build import compile_game
from rulewright.dsl.sources import read_game
from rulewright.runtime.engine import Machine
from rulewright.runtime.rulings.verdicts import Trial

WORLD = """
use: decks, turns, health
convention: a 1/1 unit has 1 might and 1 speed
convention: have means in play

extend kind player:
    counter coin
    counter gem
    counter point
    number luck = 0
kind spell is a card
kind relic is a card
kind unit is a card:
    health: 20
    number might = 0
    number speed = 10
    counter charge
    counter mark
    status dazed
    status lit
keyword Swift
keyword Earn {N: number}: Gain N points.
event {player} tags {unit}: The unit gains 1 mark.
event {player} scores {N: number} laurels: The player gains N points.
to kindle {unit}: The unit becomes lit.
to prime {unit} with {N: number} sparks: The unit gains N charges.

situation table:
    Ana is a player with 3 coins and 4 gems. Ben is a player with 6 coins. It is Ana's turn.
    Pup is a unit in Ana's play area. Kit is a dazed unit in Ana's play area.
    Ox is a unit in Ben's play area. Elk is a dazed unit in Ben's play area. Cub is a unit in Ben's hand.
    Pup's might is 1. Ox's might is 2. Kit's might is 3. Elk's might is 4.
    Ana has 12 relics in her deck.
"""
UNITS = ("Pup", "Kit", "Ox", "Elk")

THINGS = {
    "each unit": "Pup Kit Ox Elk",
    "all your units": "Pup Kit",
    "all of your opponent's units": "Ox Elk",
    "enemy units": "Ox Elk",
    "each dazed unit": "Kit Elk",
    "each non-dazed unit you control": "Pup",
    "the unit with the most might": "Elk",
    "each unit with might less than your coins": "Pup Ox",
    "each unit that is dazed or has exactly 2 might": "Kit Ox Elk",
    "each unit except (the unit with the least might)": "Kit Ox Elk",
    "each relic or dazed unit": "Kit Elk",
    "each friendly unit and the unit with the most might": "Pup Kit Elk",
}
# A frame, and what is then so of just the things that fill it.
ON_THINGS = {
    "Deal 2 damage to {}.": "has 18 health",
    "Put 2 charges on {}.": "has 2 charges",
    "Destroy {}.": "is not in play",
    "Return {} to your hand.": "is in Ana's hand",
    "Give {} +1/+2 this turn.": "has 12 speed",
    "Give {} Swift.": "has Swift",
    "Double the speed of {} until end of turn.": "has 20 speed",
    "Set the speed of {} to 3.": "has 3 speed",
    "Kindle {}.": "is lit",
    "Tag {}.": "has a mark",
    "Tag and kindle {}.": "is lit and has a mark",
    "Prime {} with 2 sparks.": "has 2 charges",
    "Your opponent tags {}.": "has a mark",
    "{} takes 2 damage.": "has 18 health",
    "{} gets -1 speed this turn.": "has 9 speed",
    "{} can't be tagged this turn. Tag each unit.": "has no marks",
}

AMOUNTS = {
    "3": 3,
    "your gems": 4,
    "your opponent's coins": 6,
    "twice your coins": 6,
    "your gems minus 2": 2,
    "the number of dazed units": 2,
    "the highest might among your units": 3,
    "the total might of all enemy units": 6,
    "the might of (the unit with the most might)": 4,
    "the greater of your coins and your gems": 4,
    "(half your coins, rounded up)": 2,
    "(the average might of all units, rounded to the nearest whole number)": 3,
}
# What is then so, of the amount n.
ON_AMOUNTS = {
    "Gain points equal to {}.": lambda n: f"Ana has {n} points",
    "Gain X points, where X is {}.": lambda n: f"Ana has {n} points",
    "Gain X points. X is {}.": lambda n: f"Ana has {n} points",
    "Score laurels equal to {}.": lambda n: f"Ana has {n} points",
    "Earn X, where X is {}.": lambda n: f"Ana has {n} points",
    "Gain 1 point X times, where X is {}.": lambda n: f"Ana has {n} points",
    "Set your points to {}.": lambda n: f"Ana has {n} points",
    "Draw cards equal to {}.": lambda n: f"Ana has {n} cards in her hand",
    "Put the top X cards of your deck into your hand, where X is {}.": lambda n: f"Ana has {n} cards in her hand",
    "Deal damage equal to {} to each unit.": lambda n: f"Ox has {20 - n} health",
    "Deal damage to your opponent equal to {}.": lambda n: f"Ben has {20 - n} health",
    "Prime each unit with X sparks, where X is {}.": lambda n: f"Ox has {n} charges",
    "Each unit gets +X speed this turn, where X is {}.": lambda n: f"Ox has {10 + n} speed",
    "Give each unit +0/-X, where X is {}.": lambda n: f"Ox has {10 - n} speed",
    "Increase the speed of each unit by {} this turn.": lambda n: f"Ox has {10 + n} speed",
    "Reduce your health by {}.": lambda n: f"Ana has {20 - n} health",
    "If {} is 4 or more, gain 1 point.": lambda n: f"Ana has {int(n >= 4)} points",
    "Kindle each unit with might equal to {}.": lambda n: f"Elk is {'lit' if n == 4 else 'not lit'}",
}

CONDITIONS = {
    "you have a coin": True,
    "you have no gems": False,
    "your opponent has more coins than you": True,
    "you control a dazed unit": True,
    "every unit is dazed": False,
    "there are 5 or more units": False,
    "your deck is not empty": True,
    "it is your turn": True,
    "you tagged a unit this turn": False,
    "you have a gem and your opponent has a gem": False,
    "you have a point or the total might of your units is 4": True,
}
# Each gives Ana 1 luck if the condition holds, and else none.
ON_CONDITIONS = (
    "If {}, gain 1 luck.",
    "If {} gain 1 luck.",
    "Gain 1 luck if {}.",
    "Gain 1 luck. Lose 1 luck unless {}.",
    "If {}, gain 1 luck. Otherwise, gain 1 gem.",
    "Lose 1 health. If {}, gain 1 luck instead.",
    "Gain 0 luck (1 luck instead if {}).",
    "This turn, you have +1 luck while {}.",
    "This turn, whenever you score laurels while {}, gain 1 luck.\n    Score 1 laurel.",
)

TURNS = ("Ana's turn ends. Ben's turn starts.", "Ben's turn ends. Ana's turn starts.", "Ana's turn ends.")
# Whether it holds at first, and then after each of those.
DURATIONS = {
    "this turn": (True, False, False, False),
    "until end of turn": (True, False, False, False),
    "until your next turn": (True, True, False, False),
    "until the end of your next turn": (True, True, True, False),
    "during your next turn": (False, False, True, False),
    "until it is not your turn": (True, False, False, False),
    "permanently": (True, True, True, True),
}
ON_DURATIONS = {
    "Each unit gets +1 speed {}.": "Ox has 11 speed",
    "{}, each unit gets +1 speed.": "Ox has 11 speed",
    "Give each unit +1/+1 {}.": "Ox has 11 speed",
    "Each unit gains Swift {}.": "Ox has Swift",
    "Each unit is lit {}.": "Ox is lit",
    "Double the speed of each unit {}.": "Ox has 20 speed",
    "{}, double the speed of each unit.": "Ox has 20 speed",
    "Reduce the speed of each unit by 2 {}.": "Ox has 8 speed",
    "Set the speed of each unit to 1 {}.": "Ox has 1 speed",
    "Each unit's speed is doubled {}.": "Ox has 20 speed",
    "Each unit gets +1 speed and gains Swift {}.": "Ox has Swift",
}


def faults(tmp_path, frame, expectations):
    """Each filler is put into the frame on a card of its own, which Ana plays. Its steps follow."""
    source, texts = WORLD, {}
    # To save time, each frame takes every other filler.
    expectations = dict([*expectations.items()][len(frame) % 2 :: 2])
    for at, (filler, steps) in enumerate(expectations.items()):
        text = frame.format(filler)
        texts[f"Card{at}"] = text = text[0].upper() + text[1:]
        source += f'\nspell Card{at}:\n    {text}\nruling "Card{at}":\n    given: table. Card{at} is in Ana\'s hand.\n'
        source += "".join(f"    {step}\n" for step in (f"when: Ana plays Card{at}.", *steps))
    (tmp_path / "game.rules").write_text(source)
    game = compile_game(read_game(tmp_path / "game.rules"))
    rulings, machine = game.rulings(), Machine(game.program)
    assert len(rulings) == len(expectations)
    found = [f"{texts.get(each.rules[0])} {each.message}" for each in game.diagnostics()]
    results = () if found else ((each, Trial(each, machine).result()) for each in rulings)
    return found + [f"{texts[each.question]} {result.reason}" for each, result in results if result.status != "passed"]


def whether(holds, claim):
    """A ruling has no word for "it is not so that", so the claim sets a mark."""
    return [f"when: Set Ben's points to 0. If {claim}, Ben gains 1 point.", f"then: Ben has {int(holds)} points."]


@pytest.mark.parametrize("frame", ON_THINGS)
def test_any_things(tmp_path, frame):
    def steps(names):
        return [step for unit in UNITS for step in whether(unit in names.split(), f"{unit} {ON_THINGS[frame]}")]

    assert faults(tmp_path, frame, {filler: steps(names) for filler, names in THINGS.items()}) == []


@pytest.mark.parametrize("frame", ON_AMOUNTS)
def test_any_amount(tmp_path, frame):
    assert faults(tmp_path, frame, {filler: [f"then: {ON_AMOUNTS[frame](n)}."] for filler, n in AMOUNTS.items()}) == []


@pytest.mark.parametrize("frame", ON_CONDITIONS)
def test_any_condition(tmp_path, frame):
    expected = {filler: [f"then: Ana has {int(holds)} luck."] for filler, holds in CONDITIONS.items()}
    assert faults(tmp_path, frame, expected) == []


@pytest.mark.parametrize("frame", ON_DURATIONS)
def test_any_duration(tmp_path, frame):
    def steps(first, *later):
        claim = ON_DURATIONS[frame]
        turns = ([f"when: {turn}", *whether(holds, claim)] for turn, holds in zip(TURNS, later, strict=True))
        return [*whether(first, claim), *(step for turn in turns for step in turn)]

    assert faults(tmp_path, frame, {filler: steps(*holds) for filler, holds in DURATIONS.items()}) == []


@pytest.mark.parametrize(
    "text",
    [
        "Discard a card before you draw a card.",
        "Choose a number. Gain that many coins.",
        "Deal X damage to a unit.",
        "Destroy X units. Gain X coins.",
        "You can't draw additional cards.",
        "Destroy an attacking unit.",
        "Gain 1 coin for each card you play this turn.",
        "Kindle unit.",
        "Frenzy - Draw a card.",
        "Gain 2 coins (3 on holidays).",
        "Deal 1 damage to each unit. Excess damage is dealt to your opponent.",
    ],
)
def test_looser_english_does_not_guess(tmp_path, text):
    attacks = "event {unit} attacks {defender: unit}: Nothing happens."
    (tmp_path / "game.rules").write_text(
        f"{WORLD}\n{attacks}\nlabel Cast: When you play this, ...\nspell Odd: Cast: {text}\n"
    )
    assert {each.rules for each in compile_game(read_game(tmp_path / "game.rules")).diagnostics()} == {("Odd",)}
