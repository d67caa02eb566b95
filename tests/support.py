"""Compile and run small games that a test gives as text."""

from functools import lru_cache
from pathlib import Path
from textwrap import dedent

from rulewright.compiler.build import compile_game
from rulewright.dsl.sources import Sources
from rulewright.runtime.engine import Machine
from rulewright.runtime.rulings.verdicts import Trial, run_ruling

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
HARBOUR = ROOT / "tests" / "language" / "harbour"
WORLD = (HARBOUR / "world.rules").read_text(encoding="utf-8")
FILE = "game.rules"


def compile_text(text, world=""):
    """`text` is the file FILE. `world` is a file of its own, so that it shifts no line numbers."""
    return compile_game(Sources("Test", {"world.rules": world, FILE: dedent(text)}))


def faults(text, world=WORLD):
    return compile_text(text, world).diagnostics()


# Neighbouring cases often ask several questions of one game.
_compiled = lru_cache(maxsize=1)(compile_text)


def _prepare(text, steps, world, broken):
    game = _compiled(text, world)
    found = game.diagnostics()
    assert bool(found) == broken, found
    ruling = game.question(dedent(steps), "question")
    assert not ruling.errors, ruling.errors
    return ruling, Machine(game.program)


def ask(text, steps, world=WORLD, broken=False):
    """The answer to a ruling's steps. The game must compile, unless it is meant to be `broken`."""
    return Trial(*_prepare(text, steps, world, broken)).answer()


def judge(text, steps, world=WORLD, broken=False):
    """Whether a ruling's steps pass."""
    return run_ruling(*_prepare(text, steps, world, broken))
