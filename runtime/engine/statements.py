"""Turn statements into numbered steps of Python. A step makes all its decisions before it changes anything.

A step's source can see `state`, `frame` and `env`. While it runs, the frame's `pc` is that of the next.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from ...compiler.core import nodes as c
from . import lasting, steps
from .choices import asking
from .driver import cut_short
from .events import raising
from .proposing import installing
from .records import ALL_WAIT, Context
from .responding import start_stage
from .rules import Code, Rules
from .settling import IS_OVER, hear, settle
from .source import Source
from .state import NO_ANSWERS, Frame, State
from .writes import WRITERS

Writer = Callable[[Source], str]
# A run goes back to the driver at each multiple of this, which keeps its functions short.
_STEPS_PER_RUN = 32


@dataclass
class Label:
    at: int = -1


class _Step(NamedTuple):
    """It is passed over unless `when` holds. One that goes `to` a label does so if what it writes is false, or is None.

    The next step is never reached from one that does not `fall`, and seldom at once from one that `waits`.
    """

    write: Writer | None
    reads: tuple[c.Node | None, ...]
    sets: str | None = None
    to: Label | None = None
    when: Writer | None = None
    falls: bool = True
    waits: bool = False


def _run(source: Source, step: Callable[..., Any], *more: Any) -> str:
    return source.call(step, "state", "frame", *map(source.constant, more))


def _is_unsettled(source: Source) -> str:
    is_due = f"state.waiting or state.memory or {source.constant(IS_OVER)} in state.values"
    return f"({'state.changed or ' * source.rules.scans}{is_due}) and frame.context.hold != {ALL_WAIT}"


class Assembler:
    """A function is written for each step that a frame comes to be run from, and holds only the way on from there."""

    def __init__(self, rules: Rules, statement: c.Statement) -> None:
        self.rules, self.code, self._steps = rules, Code([]), list[_Step]()
        self.add(statement)
        self._emit(lambda source: "state.stack.pop()\nreturn True", falls=False)
        self.code.runs += [partial(self._first_run, at) for at in range(len(self._steps))]
        self.code.flow = self._flow

    def _flow(self) -> Iterator[tuple[set[str], str | None, list[int]]]:
        for at, step in enumerate(self._steps):
            exits = [each for each in self.code.exits if each > at]
            following = ([step.to.at] if step.to else []) + [at + 1] * step.falls + exits[:1]
            yield c.names_needed(*step.reads), step.sets, following

    def _first_run(self, start: int, state: State, frame: Frame) -> Any:
        source = Source(self.rules)
        self.code.runs[start] = source.function("env = frame.env", *self._lines(source, start), takes="state, frame")
        return self.code.runs[start](state, frame)

    def _lines(self, source: Source, start: int) -> Iterator[str]:
        at, end = start, start - start % _STEPS_PER_RUN + _STEPS_PER_RUN
        # Any answers are for the step that the run starts with.
        forget = f"state.answers = {source.constant(NO_ANSWERS)}"

        def go(to: int) -> str:
            # Going back passes through the driver too, which counts the steps.
            if at < to < end:
                return f"return {source.constant(self.code.runs)}[{source.constant(to)}](state, frame)"
            return f"frame.pc = {source.constant(to)}; return True"

        while True:
            step, following = self._steps[at], at + 1
            if step.write is None:
                following = step.to.at if step.to else following
            else:
                text = step.write(source)
                text = f"if not {text}: {f'{forget}; ' * (at == start)}{go(step.to.at)}" if step.to else text
                text = f"frame.pc = {source.constant(following)}\n{text}"
                yield f"if {step.when(source)}:\n{text}".replace("\n", "\n ") if step.when else text
                if not step.falls:
                    return
            if at == start:
                yield forget
            if step.waits or not at < following < end:
                yield go(following)
                return
            at = following

    def _emit(self, write: Writer | None, *reads: c.Node | None, **details: Any) -> None:
        self._steps.append(_Step(write, reads, **details))

    def _settle(self, when: Writer = _is_unsettled) -> None:
        self._emit(lambda source: f"if {_run(source, settle)}: return True", when=when)

    def _here(self, label: Label | None = None) -> Label:
        label = label or Label()
        label.at = len(self._steps)
        return label

    def _jump(self, label: Label) -> None:
        self._emit(None, to=label, falls=False)

    def _jump_unless(self, node: c.Expr, label: Label) -> None:
        self._emit(lambda source: source.value(node), node, to=label)

    def add(self, node: c.Statement) -> None:
        getattr(self, f"_{type(node).__name__.lower()}")(node)

    def _seq(self, node: c.Seq) -> None:
        for step in node.steps:
            self.add(step)

    def _let(self, node: c.Let) -> None:
        self._emit(lambda source: f"{source.name(node.var)} = {source.value(node.value)}", node.value, sets=node.var)

    def _if(self, node: c.If) -> None:
        otherwise, done = Label(), Label()
        self._jump_unless(node.test, otherwise)
        self.add(node.then)
        if node.otherwise:
            self._jump(done)
        self._here(otherwise)
        self.add(node.otherwise or c.NOTHING)
        self._here(done)

    def _loop(self, node: c.Loop) -> None:
        top, done = self._here(), Label()
        self.add(node.head)
        self._jump_unless(node.test, done)
        self.add(node.body)
        self._jump(top)
        self._here(done)

    def _each(self, node: c.Each) -> None:
        left, done = f"#left {len(self._steps)}", Label()

        def take_next(source: Source) -> str:
            return f"({source.name(left)} and {_run(source, steps.take_next, node, left)})"

        self._let(c.Let(left, node.items))
        top = self._here()
        self._emit(take_next, c.Var(left), node.rank, node.chooser, to=done, sets=node.var)
        self.add(node.body)
        self._jump(top)
        self._here(done)

    def _choose(self, node: c.Choose) -> None:
        def choose(source: Source) -> str:
            asked = source.call(asking(self.rules, node.offer), "state", "env")
            waiting = f"found.var = {source.constant(node.var)}; frame.pc -= 1; return found"
            return f"if type(found := {asked}) is not tuple: {waiting}\n{source.name(node.var)} = found"

        self._emit(choose, node.offer, sets=node.var, waits=True)

    def _write(self, node: c.Write) -> None:
        def write(source: Source) -> str:
            operands = map(source.value, node.operands)
            return source.call(WRITERS[node.op], "state", "frame", source.constant(node), *operands)

        self._emit(write, node)
        if node.op in ("dispel", "strip", "close", "verify", "release"):
            self._settle()
        elif node.op == "open" and node.key[0] in self.rules.book.timed:
            # What was borrowed until now is back before anything hears of the start.
            self._settle(lambda source: f"{source.constant(lasting.RETURNS)} in state.memory")

    def _raise(self, node: c.Raise) -> None:
        verb = self.rules.verbs[node.events.routine] if isinstance(node.events, c.Propose) else None

        def raised(source: Source) -> str:
            events = source.value(node.events)
            if node.stage is None:
                return f"if (events := {events}) and {raising(source, node.events)}: return True"
            if node.stage == "permit":
                return f"if {source.call(steps.act, 'state', 'frame', events, source.constant(node.span))}: return True"
            if node.stage in ("pay", "respond"):
                return (
                    f"if {source.call(start_stage, 'state', 'frame', source.constant(node.stage), events)}: return True"
                )
            return source.call(hear, "state", "frame", source.constant(node.stage), events)

        waits = node.stage == "permit" or (node.stage is None and not (verb and verb.sort == "builtin"))
        if node.result:
            self._emit(lambda source: _run(source, steps.open_result))
        # Nothing comes of announcing what no text speaks of.
        if node.stage != "after" or not verb or verb.is_spoken_of:
            self._emit(raised, node.events, waits=waits)
        if node.result:
            self._emit(lambda source: _run(source, steps.close_result, node.result), sets=node.result)
        self._settle()

    def _call(self, node: c.Call) -> None:
        def call(source: Source) -> str:
            args = ", ".join(f"{source.constant(name)}: {source.value(each)}" for name, each in node.args.items())
            given = source.constant(node), source.value(node.target), f"{{{args}}}"
            return f"return {source.call(steps.call, 'state', 'frame', *given)}"

        self._emit(call, node, waits=True)

    def _try(self, node: c.Try) -> None:
        def begin(source: Source) -> str:
            here = "len(state.stack), len(frame.outer)"
            fields = {"strict": str(node.mode != "opening"), "guard": f"outer.guard or ({here})"}
            fields |= {} if node.mode == "whole" else {"hold": str(ALL_WAIT)}
            fields |= {} if node.about == "#as before" else {"paying": source.constant(node.about)}
            fields |= {"attempt": f"('gathered', 'thwarted', {here})"} if node.done else {}
            inner = source.record(Context, "outer", **fields)
            return f"frame.outer += (outer := frame.context,)\nframe.context = {inner}"

        self._emit(begin)
        self.add(node.body)
        self._emit(lambda source: f"if found := {_run(source, steps.end_try, node)}: return found", sets=node.done)

    def _within(self, node: c.Within) -> None:
        def become(context: Context) -> None:
            if node.mode in ("given", "when"):
                self._emit(lambda source: f"frame.context = {source.constant(context)}")

        become(Context(given=node.mode == "given", insist=node.mode == "when"))
        self.add(node.body)
        self.code.exits.append(self._here().at)
        self.code.period, self.code.is_action = node.period, node.mode == "action"
        become(Context())

    def _install(self, node: c.Install) -> None:
        self._emit(lambda source: _run(source, steps.install, node, installing(self.rules, node)), node)
        self._settle()

    def _stop(self, node: c.Stop) -> None:
        if node.status == "cut":
            self._emit(lambda source: f"return {source.call(cut_short, 'state', source.constant(node.reason))}")
        else:
            self._emit(lambda source: source.value(node), node, falls=False)

    def _note(self, node: c.Note) -> None:
        is_wanted = "state.observer" if node.sort == "stuck" else "state.is_told"
        self._emit(lambda source: _run(source, steps.note, node), when=lambda source: is_wanted)
