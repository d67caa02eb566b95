"""Turn a ruling's lines into a run that marks down what each of its checks finds."""

from __future__ import annotations

from ..compiler import ir
from ..compiler.program import OVER, THE_GAME, Ruling, Step
from ..compiler.trees import names_read, sequence, steps, walk
from ..dsl.words import listed
from . import code as code  # Registers the effects.
from . import printed as printed  # Registers what concerns cards as printed.
from . import setup
from . import values as values  # Registers the expressions.
from .actions import tell_refusal
from .assembler import Assembler, Label
from .attempts import why_not
from .control import assemble
from .decisions import RefusedError, StoppedError
from .grids import lay_out
from .machine import Machine
from .narration import sentence
from .records import play_back
from .run import Context, Frame, Run, Session
from .scripts import Script
from .triggers import settle

STEPS_PER_QUESTION = 4_000_000


def checks(ruling: Ruling) -> list[Step]:
    """In the order of a run's marks."""
    return [step for step in ruling.steps if step.sort not in ("given", "when")]


def open_game(run: Run) -> None:
    if broken := run.machine.program.broken:
        titles = listed(each.title for each in broken[:3])
        raise StoppedError("gap", f"{titles} did not compile, and could bear on this", broken[0].span)
    lay_out(run, THE_GAME)


def stage(ruling: Ruling, machine: Machine) -> Run:
    program = machine.program
    nodes = [node for step in ruling.steps for node in (step.effect, step.value)]
    if any(isinstance(node, ir.Lasting | ir.History | ir.Duration | ir.Part) for node in walk(*nodes)):
        machine = Machine(program, [(ruling.block, node) for node in nodes])
    a = Assembler(machine, names_read(*nodes))
    a.emit(lambda run, frame: open_game(run))
    whens = [step for step in ruling.steps if step.sort == "when"]
    for step in ruling.steps:
        if step.sort == "given":
            _given(step, a)
        elif step.sort == "when":
            _when(step, a, step is whens[0], step is whens[-1])
        else:
            _check(step, a)
    run = Run(machine, Session(program.prefer | ruling.prefer, STEPS_PER_QUESTION))
    run.push(a.finish(), {}, Context())
    return run


def _enter(a: Assembler, context: Context, done: Label) -> None:
    def step(run: Run, frame: Frame) -> None:
        frame.context, frame.env["#exit"] = context, done.at
        if (THE_GAME, OVER) in run.world.values and context.insist:
            frame.pc = done.at

    a.emit(step, jumps=[done])


def _given(step: Step, a: Assembler) -> None:
    done = Label()
    _enter(a, Context(given=True), done)
    assemble(sequence(sorted(steps(step.effect), key=lambda each: isinstance(each, ir.Require))), a)
    a.emit(lambda run, frame: setup.verify(run, step.span))
    a.emit(settle)
    a.here(done)


def _when(step: Step, a: Assembler, is_first: bool, is_last: bool) -> None:
    done = Label()

    def begin(run: Run, frame: Frame) -> None:
        run.script = Script(step.choices, step.rolls, step.span) if step.choices or step.rolls else None
        if is_first and run.trace is not None:
            run.before = run.world.copy()

    def release_endings(run: Run, frame: Frame) -> None:
        """An ending that was already so in the situation is held back until all has been done."""
        if endings := run.world.memory.pop(("endings",), None):
            run.world.latched -= endings
            run.dirty = True

    def finish(run: Run, frame: Frame) -> None:
        script, run.script, frame.context = run.script, None, Context()
        if script and (left := script.choices + script.rolls):
            why = (
                "a decision with only one option is not asked" if script.choices else "there were fewer rolls than that"
            )
            reason = f"the answer '{left[0]}' is left over: {why}"
            raise StoppedError("script", reason, step.span)

    a.emit(begin)
    if (moves := step.moves) is not None:
        a.emit(lambda run, frame: play_back(run, moves, step.named, step.span))
    _enter(a, Context(insist=True), done)
    assemble(step.effect, a)
    if is_last and moves is None:
        a.emit(release_endings)
        a.emit(settle)
    a.here(done)
    a.emit(finish)


def _check(step: Step, a: Assembler) -> None:
    value = a.machine.amount(step.value)
    refusal = (
        why_not(step.value.effect, a.machine, hopeful=False)
        if isinstance(step.value, ir.Possible) and step.sort == "refused"
        else None
    )

    def mark(run: Run, frame: Frame) -> None:
        if refusal is None:
            found = value(run, frame.env)
            run.marks += (found if step.sort == "average" else bool(found),)
            return
        is_over = (THE_GAME, OVER) in run.world.values
        error = RefusedError("the game is over", step.span) if is_over else refusal(run, frame.env)
        if error:
            tell_refusal(run, step.text, error)
        else:
            run.say(lambda: sentence(f"'{step.text}' is allowed"), step.span)
        run.marks += (error is not None,)

    a.emit(mark, step.value)
