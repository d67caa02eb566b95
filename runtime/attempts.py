"""Effects that must be done in full or not at all: costs, "may ... if you do", and options that must be legal."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from ..compiler import ir
from ..compiler.builtins import FREE_OF_COST
from ..compiler.trees import leading_lets, sequence, steps
from . import actions
from .assembler import Assembler, Label, assembled
from .batches import gatherer
from .control import assemble
from .decisions import Decision, Kind, RefusedError
from .machine import Machine, Value, closure
from .narration import sentence, who
from .picks import counting
from .run import ALL_WAIT, Frame, Instruction, Run, close_payment, open_payment, refuse
from .state import Env, Items


def strictly(a: Assembler, body: Callable[[], None], **changes: Any) -> None:
    def begin(run: Run, frame: Frame) -> None:
        open_payment(run, frame, strict=True, **changes)

    a.emit(begin)
    body()
    a.emit(close_payment)


def why_not(effect: ir.Effect, machine: Machine, hopeful: bool) -> Callable[[Run, Env], RefusedError | None]:
    """Why an effect could not be done in full. For an action it is enough that it is legal."""
    lets, core = leading_lets(effect)
    is_action = isinstance(core, ir.Batch) and any(
        machine.program.routines[act.routine].sort == "action" for act in core.acts
    )

    def build(a: Assembler) -> None:
        if isinstance(core, ir.Batch) and is_action:
            gather = gatherer([core], machine)

            def check(run: Run, frame: Frame) -> None:
                if not (found := gather(run, frame.env)):
                    raise refuse(run, "there is nothing to do it with", core.span)
                if error := actions.refusal(run, found[0], hopeful):
                    raise error

            assemble(sequence(lets), a)
            a.emit(check, core)
        elif isinstance(core, ir.TakeAction):
            subject = machine.value(core.subject)

            def check_any(run: Run, frame: Frame) -> None:
                if not any(actions.legal_actions(run, each, core.span) for each in subject(run, frame.env)):
                    raise refuse(run, "there is no legal action", core.span)

            a.emit(check_any, core)
        else:
            assemble(effect, a)

    def refusal(run: Run, env: Env) -> RefusedError | None:
        code = machine.once(
            ("trial", id(effect), hopeful),
            lambda: (effect, assembled(machine, lambda a: strictly(a, lambda: build(a), paying=""), effect)),
        )[1]
        return run.trial(code, dict(env), run.context, hopeful)

    return refusal


@closure.register
def _possible(node: ir.Possible, machine: Machine) -> Value:
    refusal = why_not(node.effect, machine, hopeful=False)
    return lambda run, env: refusal(run, env) is None


def assemble_attempt(node: ir.Attempt, a: Assembler, accepted: Instruction | None = None) -> None:
    declined, short, done = Label(), Label(), Label()
    chooser = a.machine.value(node.chooser) if node.chooser else None
    refusal = why_not(node.effect, a.machine, hopeful=True) if node.whole else None
    actor = a.machine.value(node.effect.subject) if isinstance(node.effect, ir.TakeAction) and chooser else None

    def offer(run: Run, frame: Frame) -> None:
        wish = run.pilot.wants_to_act(run, actor(run, frame.env), node.effect.span) if actor and run.pilot else None
        if wish is not None:
            frame.pc = frame.pc if wish else declined.at
        elif refusal and (error := refusal(run, frame.env)):
            frame.pc = declined.at if chooser else short.at
            if chooser:
                decider = who(run, chooser(run, frame.env))
                run.say(lambda: sentence(f"{decider} cannot {node.about}: {error.reason}"), node.span)
        elif chooser:
            decision = Decision(
                "choice", f"whether to '{node.about}'", ("yes", "no"), node.span, chooser=chooser(run, frame.env)
            )
            if run.decide(decision) == (1,):
                frame.pc = declined.at

    a.emit(offer, node.chooser, node.effect if node.whole else None, jumps=[declined, short])
    if accepted:
        a.emit(accepted, "#live")
    assigned = set(a.assigned)
    if node.whole:
        strictly(a, lambda: assemble(node.effect, a), paying="")
    else:
        assemble(node.effect, a)
    assemble(node.then or ir.NOTHING, a)
    a.jump(done)
    a.here(short)
    a.assigned = assigned
    # An effect that is not optional still does as much as it can.
    assemble(ir.NOTHING if chooser else node.effect, a)
    a.here(declined)
    assemble(node.otherwise or ir.NOTHING, a)
    a.here(done)


@assemble.register
def _attempt(node: ir.Attempt, a: Assembler) -> None:
    assemble_attempt(node, a)


@assemble.register
def _payment(node: ir.Payment, a: Assembler) -> None:
    paid = Label()
    a.jump_unless(lambda run, env: "#event" not in env or FREE_OF_COST not in env["#event"].tags, paid, "#event")
    strictly(a, lambda: assemble(node.effect, a), paying=node.about, hold=ALL_WAIT)
    a.here(paid)


def _gate(option: ir.Effect, machine: Machine) -> Callable[[Run, Env], RefusedError | None] | None:
    """An option that is a payment, or begins with an action, is open only if that can be done."""
    if isinstance(option, ir.Attempt) and option.whole and not (option.chooser or option.then or option.otherwise):
        return why_not(option.effect, machine, hopeful=True)
    lets, core = leading_lets(option)
    first = steps(core)[0] if steps(core) else core
    acts = first.acts if isinstance(first, ir.Batch) else ()
    if isinstance(first, ir.TakeAction) or any(machine.program.routines[act.routine].sort == "action" for act in acts):
        return why_not(sequence([*lets, first]), machine, hopeful=True)
    return None


def _was_chosen(name: str, index: int, run: Run, env: Env) -> bool:
    return index in env[name]


@assemble.register
def _modes(node: ir.Modes, a: Assembler) -> None:
    machine, chosen = a.machine, a.name()
    least, most = counting(node.least, machine, node.span), counting(node.most, machine, node.span)
    chooser = machine.value(node.chooser) if node.chooser else None
    gates = [_gate(option, machine) for option in node.options]

    @cache
    def among(open_: tuple[int, ...], fewest: int, limit: int, choosers: Items) -> Decision:
        kind: Kind = "choice" if chooser else "chance"
        labels, aliases = [node.labels[at] for at in open_], [(str(at + 1),) for at in open_]
        return Decision(kind, "what to do", labels, node.span, fewest, limit, chooser=choosers, aliases=aliases)

    def choose(run: Run, env: Env) -> Items:
        open_ = tuple([at for at, gate in enumerate(gates) if gate is None or gate(run, env) is None])
        fewest = least(run, env)
        if len(open_) < fewest and run.context.strict:
            raise refuse(run, "none of its options is legal", node.span)
        decision = among(open_, min(fewest, len(open_)), most(run, env), chooser(run, env) if chooser else ())
        return tuple([open_[at] for at in run.decide(decision)])

    a.assign(chosen, choose, node)
    for index, option in enumerate(node.options):
        skip = Label()
        a.jump_unless(partial(_was_chosen, chosen, index), skip, chosen)
        assemble(option, a)
        a.here(skip)
