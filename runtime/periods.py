"""Start and end periods, and with them what lasts or is counted for one."""

from __future__ import annotations

from math import inf

from ..compiler import ir
from ..compiler.builtins import builtin
from ..compiler.program import OVER, THE_GAME
from ..dsl.diagnostics import Span
from . import lasting
from .decisions import StoppedError
from .live import is_unheard
from .narration import event_text, names, sentence
from .run import Code, Context, Frame, Instruction, Run
from .state import Event, Items, Period
from .triggers import announce, listeners, newest, settle


def _edge_context(frame: Frame) -> Context:
    return Context(hold=frame.context.hold, chain=frame.context.chain, given=frame.context.given)


def _is_quiet(run: Run, period: Period, edge: str) -> bool:
    """Whether the edge of a period that is being taken leaves nothing to tell or to settle."""
    machine, world = run.machine, run.world
    is_due = world.waiting or (THE_GAME, OVER) in world.values or (machine.scans and (run.dirty or machine.is_timed))
    is_plain = period.taken and period.name != "game" and run.trace is None
    return is_plain and not is_due and is_unheard(run, builtin(edge, period.name))


def start(run: Run, frame: Frame, period: Period, span: Span) -> None:
    if _is_quiet(run, period, "start"):
        _open(run, period)
    else:
        run.push(_START, {"period": period, "span": span}, _edge_context(frame))


def end(run: Run, frame: Frame, period: Period, span: Span) -> None:
    if _is_quiet(run, period, "end") and run.world.periods[-1:] == (period,):
        _close(run, period)
    else:
        run.push(_END, {"period": period, "span": span}, _edge_context(frame))


def running(run: Run, name: str) -> Period | None:
    return next((each for each in reversed(run.world.periods) if each.name == name), None)


def mark_edge(run: Run, frame: Frame, node: ir.Edge, subject: Items) -> None:
    current = running(run, node.period)
    if node.edge == "start":
        start(run, frame, Period(node.period, subject[:1], taken=False), node.span)
        # A period that was only marked as started is over once the next of its name starts.
        if current and not current.taken:
            end(run, frame, current, node.span)
    elif current and subject and current.subject != subject[:1]:
        if frame.context.insist:
            raise StoppedError(
                "illegal", f"it is {names(run, current.subject)}'s {node.period} that is running", node.span
            )
    elif current and current.taken:
        _cut_short(run, node.period)
    elif node.period != "game" or ("ending",) not in run.world.memory:
        end(run, frame, current or Period(node.period, subject[:1], taken=False), node.span)


def _cut_short(run: Run, name: str) -> None:
    """Every frame up to the period's own goes to its exit. Events under way and triggers due still finish."""
    for frame in reversed(run.stack):
        if frame.code.flow is not None:
            frame.pc = max(frame.pc, len(frame.code.steps) if frame.code.exit is None else frame.code.exit)
            if frame.outer:
                frame.context, frame.outer = frame.outer[0], ()
        if frame.code.period == name:
            return


def _forget(run: Run, name: str, depth: int, recall: bool) -> None:
    if not (memory := run.world.memory):
        return
    if recall:
        for key in [key for key in memory if key[1:3] == (name, "last")]:
            del memory[key]
    for key in [key for key in memory if key[1:3] == (name, depth)]:
        value = memory.pop(key)
        if recall and key[0] == "log":
            memory["log", name, "last", key[3]] = value


def _open(run: Run, period: Period) -> None:
    if run.pilot:
        run.pilot.started(run, period)
    _forget(run, period.name, 0, recall=False)
    run.world.periods += (period,)
    run.dirty |= run.machine.is_timed
    lasting.at_edge(run, period, "start", run.world.depth(period.name))


def _announce_edge(edge: str) -> Instruction:
    def step(run: Run, frame: Frame) -> None:
        period: Period = frame.env["period"]
        event = Event(builtin(edge, period.name), (period.subject,))
        announce(run, [event], listeners(run, [("trigger", event.routine)]), (*newest(run), inf), frame.context)
        routine = run.machine.program.routines.get(period.name)
        # An action that is also a period has said what it is doing already.
        if not period.taken or routine:
            run.say(lambda: sentence(event_text(run, event)), frame.env["span"])
        if (period.name, edge) == ("game", "end"):
            run.world.memory[("ending",)] = True

    return step


def _end_inner(run: Run, frame: Frame) -> None:
    """Periods that were marked as started within this one end first."""
    periods, period = run.world.periods, frame.env["period"]
    if period in periods and periods[-1] != period and not periods[-1].taken:
        frame.pc -= 1
        end(run, frame, periods[-1], frame.env["span"])


def _close(run: Run, period: Period) -> None:
    world = run.world
    depth = world.depth(period.name)
    lasting.at_edge(run, period, "end", depth)
    _forget(run, period.name, depth, recall=period.name in run.machine.recalled)
    if period in world.periods:
        at = len(world.periods) - 1 - world.periods[::-1].index(period)
        world.periods = world.periods[:at] + world.periods[at + 1 :]
    if period.name == "game":
        world.values[THE_GAME, OVER] = 1
    run.dirty |= run.machine.is_timed


_START = Code([lambda run, frame: _open(run, frame.env["period"]), _announce_edge("start"), settle])
_END = Code([_end_inner, _announce_edge("end"), settle, lambda run, frame: _close(run, frame.env["period"]), settle])
