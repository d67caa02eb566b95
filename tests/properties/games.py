"""Compile and run games that are given as text."""

import os
from functools import cache
from pathlib import Path

from hypothesis import HealthCheck, Phase, settings
from properties.derive import Deriver

from rulewright.compiler.build import compile_game
from rulewright.compiler.dump import dump_text
from rulewright.compiler.elaborate.abilities import bearer_parts
from rulewright.compiler.elaborate.scope import Mention, Scope
from rulewright.compiler.explanations import explain
from rulewright.compiler.lookup import declarations
from rulewright.compiler.model import ir
from rulewright.compiler.model.program import Block
from rulewright.dsl.diagnostics import NOWHERE
from rulewright.dsl.parser import parse
from rulewright.dsl.sources import Sources
from rulewright.runtime.engine import Machine
from rulewright.runtime.rulings.verdicts import Trial, run_ruling

ROOT = Path(__file__).parents[2]
WORKSHOP = Path(__file__).with_name("workshop.rules").read_text(encoding="utf-8")
SENTENCES = Path(__file__).with_name("sentences.txt").read_text(encoding="utf-8").splitlines()
GRID = "kind square\ngrid board, 3 by 3, of squares, for players and beasts, diagonal\n"
SITUATION = (
    "Ana is a player with 3 coins and 1 red mark. Ben is a tired player with 1 scar. Rex is a beast. "
    "The leader is Ana. Ana's friend is Ben. Ana has 2 Trinkets in her deck. Gem is a Trinket in Ben's hand."
)
GRID_SENTENCES = [
    "Move to an empty square adjacent to you.",
    "Move a beast 1 square toward the leader.",
    "Each beast within 2 squares of you takes 1 harm.",
    "Whenever a player enters a square on the edge, that player gains coins equal to that player's column.",
]
# For each line of a ruling: the category of its sentences, and some of them.
RULING_LINES = {
    "given": (
        "fact",
        ["Cy is a tired player with 2 coins.", "There are 2 Trinkets in the row.", "The game has 1 omen."],
    ),
    "when": ("sentence", ["Each player gains 1 coin.", "Deal 1d2 harm to a beast.", "The leader draws a card."]),
    "refused": ("sentence", ["The leader plays a card.", "Each player loses 2 coins."]),
    "then": ("condition", ["The leader has 3 or more coins.", "No beast is tired and the row is empty."]),
    "average 1": ("amount", ["The leader's coins plus the number of tired players."]),
}


def seeded(examples):
    """The same examples on every run. Set PROPERTY_SCALE=20 for a search that is 20 times as long."""
    return settings(
        max_examples=examples * int(os.environ.get("PROPERTY_SCALE", "1")),
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
        # Most examples grow from a seed, which shrinking would spend minutes on and not make simpler.
        phases=(Phase.explicit, Phase.generate),
        report_multiple_bugs=False,
    )


def compile_text(text):
    return compile_game(Sources("test", {"test.rules": text}))


@cache
def workshop(grid=False):
    return compile_text(WORKSHOP + GRID * grid)


@cache
def deriver(grid=False):
    samples = {category: [] for category, _ in RULING_LINES.values()}
    for category, texts in [*RULING_LINES.values(), ("sentence", SENTENCES + GRID_SENTENCES * grid)]:
        samples[category] += texts
    return Deriver(workshop(grid), samples)


def card_parts(text, compiled):
    """What a line means on a card of this game, or None if it is refused. The game is left as it was."""
    program, words = compiled.program, compiled.words
    block, kind = Block("card", "Probe", NOWHERE), program.kinds["card"].type
    scope = Scope(words, block, Mention(ir.YOU, words.owners(kind), "you"), Mention(ir.THIS, kind, "this"))
    faults, spellings = len(program.diagnostics), dict(words.grammar.spellings)
    parts = bearer_parts(parse(text, "probe.rules"), scope)
    del program.diagnostics[faults:]
    words.grammar.spellings = spellings
    return parts if block.understood else None


def probe_game(text, grid=False):
    """The workshop with one more card, and rulings that play it and then set off whatever it watches for."""
    placed = " Ana is on square (1, 1). Rex is on square (3, 3)." * grid
    return f"""{WORKSHOP}{GRID * grid}
card Probe:
    {text}

ruling "Played":
    given: {SITUATION}{placed} Key is a Probe in Ana's hand.
    when: A round starts. Ana's turn starts. Ana takes 1 harm. Ana plays Key.
    when: Rex takes 2 fiery harm from Ana. Ana takes 1 harm. Ana draws 1 card. Ben rests. Ana becomes tired.
    when: Ana's turn ends. The round ends. A round starts.
    then: Ana's might is 2 or Ana has 2 or more coins.
"""


def exercise(text):
    """Do all that a user can do with a game. Gives its faults, and the status of each ruling."""
    compiled = compile_text(text)
    faults, machine, statuses = compiled.diagnostics(), Machine(compiled.program), []
    for ruling in compiled.rulings():
        if ruling.steps and not ruling.errors:
            trial = Trial(ruling, machine)
            trial.answer()
            statuses.append(trial.result().status)
        else:
            statuses.append(run_ruling(ruling, machine).status)
    for name in {block.title for block, _ in declarations(compiled)} - {""}:
        explain(compiled, name)
    dump_text(compiled)
    return faults, statuses
