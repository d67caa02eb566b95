"""Turn statements into numbered steps of Python. A step makes all its decisions before it changes anything.

A step's source can see `state`, `frame` and `env`, and goes forward by setting `pc`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from ...compiler.core import nodes as c
from . import lasting, steps
from .choices import asking
from .driver import cut_short
from .events import raise_events
from .proposing import installing
from .records import ALL_WAIT, Context
from .responding import start_stage
from .rules import STEPS_PER_FUNCTION, Code, Made, Rules, Step
from .settling import IS_OVER, hear, settle
from .source import Source
from .state import NO_ANSWERS
from .writes import WRITERS

Writer = Callable[[Source], str]


@dataclass
class Label:
    at: int = -1


def _run(source: Source, step: Callable[..., Any], *more: Any) -> str:
    return source.call(step, "state", "frame", *map(source.constant, more))


def _settle(source: Source) -> str:
    is_due = f"state.waiting or state.memory or {source.constant(IS_OVER)} in state.values"
    is_due = f"frame.context.hold != {ALL_WAIT} and ({'state.changed or ' * source.rules.scans}{is_due})"
    return f"if {is_due} and {_run(source, settle)}: return True"


class Assembler:
    """Source is written only for the steps that come to be run."""

    def __init__(self, rules: Rules, statement: c.Statement) -> None:
        self.rules, self.code, self._writers = rules, Code(Made(self._function), 0), list[Writer]()
        self._flow: list[tuple[Callable[[], set[str]], set[str], list[Label], bool]] = []
        self.add(statement)
        self._emit(lambda source: "state.stack.pop()", falls=False)
        exits, self.code.last = self.code.exits, len(self._writers) - 1
        self.code.flow = [
            (reads, sets, [label.at for label in jumps] + [at + 1] * falls + [each for each in exits if each > at][:1])
            for at, (reads, sets, jumps, falls) in enumerate(self._flow)
        ]

    def _function(self, index: int) -> Step:
        source, start = Source(self.rules), index * STEPS_PER_FUNCTION
        end, forget = start + STEPS_PER_FUNCTION, f"state.answers = {source.constant(NO_ANSWERS)}"
        lines = ["env, pc = frame.env, frame.pc"]
        for at, write in enumerate(self._writers[start:end], start):
            lines += [f"if pc <= {at}:", f" frame.pc = {at + 1}", *(f" {x}" for x in write(source).split("\n"))]
            lines.append(f" {forget}")
        onward = [f"frame.pc = max(pc, {end})"] * (end < len(self._writers))
        made: Step = source.function(*lines, *onward, "return True", takes="state, frame")
        return made

    def _emit(
        self, write: Writer, *reads: c.Node | None, sets: str | None = None, to: Label | None = None, falls: bool = True
    ) -> None:
        self._writers.append(write)
        self._flow.append((partial(c.names_needed, *reads), {sets} if sets else set(), [to] if to else [], falls))

    def _here(self, label: Label | None = None) -> Label:
        label = label or Label()
        label.at = len(self._writers)
        return label

    def _jump(self, label: Label) -> None:
        # Going back passes through the driver, which counts the steps.
        jump = "frame.pc = {}\nreturn True" if label.at >= 0 else "pc = {}"
        self._emit(lambda source: jump.format(label.at), to=label, falls=False)

    def _jump_unless(self, node: c.Expr, label: Label) -> None:
        self._emit(lambda source: f"if not {source.value(node)}: pc = {label.at}", node, to=label)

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
        left, done = f"#left {len(self._writers)}", Label()

        def take_next(source: Source) -> str:
            return f"if {source.name(left)}: {_run(source, steps.take_next, node, left)}\nelse: pc = {done.at}"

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

        self._emit(choose, node.offer, sets=node.var)

    def _write(self, node: c.Write) -> None:
        def write(source: Source) -> str:
            operands = map(source.value, node.operands)
            return source.call(WRITERS[node.op], "state", "frame", source.constant(node), *operands)

        self._emit(write, node)
        if node.op in ("dispel", "strip", "close", "verify", "release"):
            self._emit(_settle)
        elif node.op == "open" and node.key[0] in self.rules.book.timed:
            # What was borrowed until now is back before anything hears of the start.
            self._emit(lambda source: f"if {source.constant(lasting.RETURNS)} in state.memory:\n {_settle(source)}")

    def _raise(self, node: c.Raise) -> None:
        def raised(source: Source) -> str:
            events = source.value(node.events)
            if node.stage is None:
                return (
                    f"if (events := {events}) and {source.call(raise_events, 'state', 'frame', 'events')}: return True"
                )
            if node.stage == "permit":
                return f"if {source.call(steps.act, 'state', 'frame', events, source.constant(node.span))}: return True"
            if node.stage in ("pay", "respond"):
                return (
                    f"if {source.call(start_stage, 'state', 'frame', source.constant(node.stage), events)}: return True"
                )
            return source.call(hear, "state", "frame", source.constant(node.stage), events)

        verb = self.rules.verbs[node.events.routine] if node.stage and isinstance(node.events, c.Propose) else None
        if node.result:
            self._emit(lambda source: _run(source, steps.open_result))
        # Nothing comes of announcing what no text speaks of.
        if node.stage != "after" or not verb or verb.is_spoken_of:
            self._emit(raised, node.events)
        if node.result:
            self._emit(lambda source: _run(source, steps.close_result, node.result), sets=node.result)
        self._emit(_settle)

    def _call(self, node: c.Call) -> None:
        def call(source: Source) -> str:
            args = ", ".join(f"{source.constant(name)}: {source.value(each)}" for name, each in node.args.items())
            given = source.constant(node), source.value(node.target), f"{{{args}}}"
            return f"return {source.call(steps.call, 'state', 'frame', *given)}"

        self._emit(call, node)

    def _try(self, node: c.Try) -> None:
        self._emit(lambda source: _run(source, steps.begin_try, node))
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
        self._emit(_settle)

    def _stop(self, node: c.Stop) -> None:
        if node.status == "cut":
            self._emit(lambda source: f"return {source.call(cut_short, 'state', source.constant(node.reason))}")
        else:
            self._emit(lambda source: source.value(node), node, falls=False)

    def _note(self, node: c.Note) -> None:
        is_wanted = "state.observer" if node.sort == "stuck" else "state.is_told"
        self._emit(lambda source: f"if {is_wanted}: {_run(source, steps.note, node)}")
