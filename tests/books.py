"""The bundled games, each compiled once for all the tests that need it."""

from functools import cache

from rulewright.compiler.build import compile_game
from rulewright.dsl.diagnostics import NOWHERE
from rulewright.dsl.sources import read_game
from rulewright.runtime.engine import Machine
from rulewright.runtime.engine.writes import verify
from rulewright.runtime.play.playout import play
from rulewright.runtime.rulings.verdicts import Trial, run_ruling

HOUSE = "house-rules"


@cache
def load(book, *options):
    compiled = compile_game(read_game(book, options))
    assert compiled.program.diagnostics == []
    return compiled, Machine(compiled.program)


@cache
def results(book, *options):
    compiled, machine = load(book, *options)
    assert compiled.diagnostics() == []
    return [run_ruling(ruling, machine) for ruling in compiled.rulings()]


def ask(book, steps, *options):
    compiled, machine = load(book, *options)
    question = compiled.question(steps, "question")
    assert question.errors == ()
    return Trial(question, machine).answer()


def answer_to(book, question_or_id, *options):
    compiled, machine = load(book, *options)
    (entry,) = (each for each in compiled.ruling_entries if question_or_id in (each.block.name, each.block.id))
    return Trial(compiled.ruling(entry), machine).answer()


def play_to_the_end(machine, seed):
    """Every counter and zone is checked against its bounds at each decision."""
    playout = play(machine, seed, lambda run: verify(run, NOWHERE))
    assert (playout.stopped, playout.stuck, playout.unsettled) == (None, (), ())
    assert playout.winners or playout.losers
    return playout
