"""Code for the effects that do something, and for whole routines, abilities and cards."""

from __future__ import annotations

from collections.abc import Callable

from ..compiler import ir
from ..compiler.abilities import Ability
from ..compiler.program import Routine
from ..compiler.trees import contains, leading_lets, sequence
from . import actions, events, lasting, periods
from .assembler import Assembler, Label, assembled
from .attempts import assemble_attempt, strictly
from .attributes import whole
from .batches import gatherer
from .control import assemble
from .decisions import StoppedError
from .live import check_understood, parts_of
from .machine import Machine, code_for
from .narration import event_text, names, sentence
from .picks import counting
from .run import Code, Context, Frame, Run, close_payment, refuse
from .shortcuts import shortcut
from .state import PartRef, Period
from .triggers import settle, spend_use
from .zones import owner_of


@code_for.register
def _effect_code(effect: ir.Effect, machine: Machine) -> Code:
    return assembled(machine, lambda a: assemble(effect, a), effect)


@code_for.register
def _ability_code(ability: Ability, machine: Machine) -> Code:
    text = ability.text
    assert isinstance(text, ir.Trigger | ir.Replacement | ir.Watch)

    def build(a: Assembler) -> None:
        (_limited if text.limit and text.limit.op == "uses" else assemble)(text.effect, a)

    return assembled(machine, build, text.effect)


def _limited(effect: ir.Effect, a: Assembler) -> None:
    """Turning an option down is not a use, and nor is failing an "if" that covers all of the effect."""
    lets, core = leading_lets(effect)
    assemble(sequence(lets), a)
    if isinstance(core, ir.Attempt) and core.chooser:
        assemble_attempt(core, a, spend_use)
    elif isinstance(core, ir.If) and core.otherwise is None:
        done = Label()
        a.jump_unless(a.machine.value(core.test), done, core.test)
        _limited(core.then, a)
        a.here(done)
    else:
        a.emit(spend_use, "#live")
        assemble(core, a)


@code_for.register
def _routine_code(routine: Routine, machine: Machine) -> Code:
    def edge(mark: Callable[..., None]) -> Callable[[Run, Frame], None]:
        def step(run: Run, frame: Frame) -> None:
            subject = frame.env["#event"].args[0] if routine.roles else ()
            mark(run, frame, Period(routine.name, subject, taken=True), frame.env["#span"])

        return step

    def build(a: Assembler) -> None:
        if routine.sort == "action":
            a.emit(actions.open_action, "#event", "#span")
            assemble(routine.opening, a)
            a.emit(close_payment)
            a.emit(actions.announce_action, "#event")
            a.emit(settle)
        elif routine.sort == "period":
            a.emit(edge(periods.start), "#event", "#span")
        assemble(routine.body, a)
        if routine.sort in ("action", "period"):
            a.code.exit, a.code.period = a.here().at, routine.lasts if routine.sort == "action" else routine.name
            a.emit(
                actions.close_action if routine.sort == "action" else edge(periods.end), "#event", "#span", "#bought"
            )

    return assembled(machine, build, routine.opening, routine.body)


def _batches(batches: tuple[ir.Batch, ...], a: Assembler) -> None:
    machine = a.machine
    gather = gatherer(batches, machine)
    result = batches[-1].result if batches[-1].result in a.needed else None
    sorts = {machine.program.routines[act.routine].sort for batch in batches for act in batch.acts}

    quickly = None if result else shortcut(batches, machine)

    def step(run: Run, frame: Frame) -> None:
        is_seen = run.trace is not None or frame.context.collector or run.reads is not None
        if quickly and not is_seen and run.session.prune and quickly(run, frame.env, frame.context.strict):
            # The next step is the settling, which is seldom worth a step of its own.
            frame.pc += 1
            settle(run, frame)
            return
        found = gather(run, frame.env)
        if not found and "action" in sorts and (frame.context.strict or frame.context.insist):
            raise refuse(run, "there is no legal way to do it", batches[0].span)
        sort = machine.program.routines[found[0].routine].sort if found else ""
        if sort == "action":
            actions.attempt(run, frame, found[0], result)
        elif sort == "period":
            events.call(
                run,
                found[0]._replace(source=found[0].args[0] if found[0].args else ()),
                Context(hold=frame.context.hold, chain=frame.context.chain),
            )
        elif sort == "procedure" and len(found) == 1:
            context = frame.context._replace(
                path=(*frame.context.path, frame.pc) if frame.context.path else (), replacing=None
            )
            events.call(run, found[0], context._replace(collector=(len(run.stack) - 1, result)) if result else context)
        elif found and run.recall and not result and not is_seen and run.recall(run, frame, found):
            frame.pc += 1
        elif found:
            events.propose(run, frame, found, result)
        if result:
            frame.env[result] = ()

    a.emit(step, *batches, "you")
    a.emit(settle)


@assemble.register
def _batch(node: ir.Batch, a: Assembler) -> None:
    _batches((node,), a)


@assemble.register
def _together(node: ir.Together, a: Assembler) -> None:
    _batches(node.batches, a)


@assemble.register
def _gap(node: ir.Gap, a: Assembler) -> None:
    a.assign("#gap", a.machine.value(node))


@assemble.register
def _require(node: ir.Require, a: Assembler) -> None:
    test = a.machine.value(node.test)

    def step(run: Run, frame: Frame) -> None:
        if not test(run, frame.env):
            if frame.context.given:
                advice = "; say which square each piece is on" if contains(node.test, ir.Distance) else ""
                reason = f"the situation cannot be set up: '{node.about}' is not so{advice}"
                raise StoppedError("situation", reason, node.span)
            raise actions.unmet(node)

    a.emit(step, node.test)


@assemble.register
def _resolve(node: ir.Resolve, a: Assembler) -> None:
    machine = a.machine
    items, resolvers = machine.value(node.items), machine.value(node.you)

    def step(run: Run, frame: Frame) -> None:
        chosen = items(run, frame.env)
        parts = [
            part for item in chosen for part in ((item,) if isinstance(item, PartRef) else parts_of(run, item, None))
        ]
        bearers = [*dict.fromkeys(item.bearer if isinstance(item, PartRef) else item for item in chosen)]
        for bearer in reversed(bearers):
            check_understood(run, bearer)
            _start_resolving(
                run,
                frame,
                bearer,
                [part.part for part in parts if part.bearer == bearer],
                resolvers(run, frame.env),
                bearer in chosen,
            )

    a.emit(step, node)


def _start_resolving(
    run: Run, frame: Frame, bearer: str, wanted: list[int], you: tuple[str, ...], whole_card: bool
) -> None:
    machine, world = run.machine, run.world
    kind = machine.program.kinds[world.types[bearer]]
    bought, printed = world.memory.get(("bought", bearer), ()), machine.printed_parts(kind.id)
    parts = [part for part in printed if id(part) in wanted for _ in range(bought.count(id(part)) if part.cost else 1)]
    if bought and not any(bearer in each.env.get("#bought", ()) for each in run.stack):
        world.memory.pop(("bought", bearer), None)
    run.fire(kind.block)
    blanked = (
        [part.about for part in printed if id(part) not in wanted and part.effect != ir.NOTHING] if whole_card else []
    )
    title = bearer if bearer.startswith(kind.name) else f"{bearer} ({kind.name})"
    note = f"; this text is blank: {' '.join(map(sentence, blanked))}" if blanked else ""
    run.say(lambda: sentence(f"{title if whole_card else f'part of {title}'} resolves{note}"), kind.block.span)
    effect = machine.once(("resolve", *map(id, parts)), lambda: ir.Sequence(tuple(parts)))
    you = you or (owner_of(world, bearer),)
    if run.pilot:
        run.pilot.used(run, (bearer,), you, "resolved")
    old = frame.context
    path = (*old.path, frame.pc) if old.path else ()
    context = Context(
        (bearer,), you, old.hold, path, applied=old.applied, chain=old.chain, collector=old.collector, given=old.given
    )
    run.push(machine.code(effect), {"this": (bearer,), "you": you}, context)


@assemble.register
def _buy(node: ir.Buy, a: Assembler) -> None:
    machine = a.machine
    parts, buyer = machine.value(node.parts), machine.value(node.buyer)
    least, most = counting(node.least, machine, node.span), counting(node.most, machine, node.span)

    def step(run: Run, frame: Frame) -> None:
        env = frame.env
        actions.buy(run, frame, node, parts(run, env), least(run, env), most(run, env), buyer(run, env))

    strictly(a, lambda: a.emit(step, node))
    a.emit(settle)


@assemble.register
def _take_action(node: ir.TakeAction, a: Assembler) -> None:
    subject = a.machine.value(node.subject)
    a.emit(lambda run, frame: actions.take_action(run, frame, subject(run, frame.env), node.span), node)
    a.emit(settle)


@assemble.register
def _edge(node: ir.Edge, a: Assembler) -> None:
    subject = a.machine.value(node.subject or ir.NOBODY)
    a.emit(lambda run, frame: periods.mark_edge(run, frame, node, subject(run, frame.env)), node)


@assemble.register
def _adjust(node: ir.Adjust, a: Assembler) -> None:
    machine = a.machine
    amounts = machine.amount(node.amount) if node.amount else None

    def step(run: Run, frame: Frame) -> None:
        event = events.replaced_event(run, frame)
        index = machine.program.routines[event.routine].amount
        if amounts and index is not None:
            event = event.with_arg(index, max(0, whole(run, amounts(run, frame.env), node.span)))
        event = event._replace(tags=event.tags | node.tags, cancelled=event.cancelled or node.cancel)
        events.adjust(run, frame, node.event, event)
        lead, mood = ("", "does not") if node.cancel else ("now ", "would")
        run.say(lambda: sentence(lead + event_text(run, event, mood)), node.span)

    a.emit(step, node)


@assemble.register
def _redirect(node: ir.Redirect, a: Assembler) -> None:
    to, share = a.machine.value(node.to), node.amount and counting(node.amount, a.machine, node.span)
    a.emit(
        lambda run, frame: events.redirect(
            run, frame, node, to(run, frame.env), share(run, frame.env) if share else None
        ),
        node,
    )


@assemble.register
def _lasting(node: ir.Lasting, a: Assembler) -> None:
    block = a.machine.block_at(node.span)

    def step(run: Run, frame: Frame) -> None:
        targets = tuple(dict.fromkeys(thing for name in node.targets for thing in frame.env.get(name, ())))
        if targets or not node.targets:
            lasting.begin(run, lasting.prepare(run, node, frame.env))
            run.fire(block)
            run.say(
                lambda: sentence(
                    f"the effect '{node.about}' begins" + (f" on {names(run, targets)}" if targets else "")
                ),
                node.span,
            )

    a.emit(step, node, "this", "you")
    a.emit(settle)


@assemble.register
def _dispel(node: ir.Dispel, a: Assembler) -> None:
    effects = a.machine.value(node.effects)

    def step(run: Run, frame: Frame) -> None:
        for ref in effects(run, frame.env):
            lasting.finish(run, ref)

    a.emit(step, node)
    a.emit(settle)
