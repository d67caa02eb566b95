"""Turn statements into flat steps. A step makes all its decisions before it changes anything."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ...compiler.core import nodes as c
from ...compiler.core.footprints import interfere
from ...compiler.core.points import REPLACED
from . import lasting
from .calls import resolve
from .choices import asking
from .decisions import PaidError, RefusedError, StoppedError, UndecidedError
from .driver import cut_short, leave
from .events import gather, raise_events
from .expressions import installing
from .ordering import pick_first, players_choose
from .records import ALL_WAIT, Context
from .rules import Code, Rules, Step
from .settling import hear, settle
from .state import Frame, State
from .texts import is_heard
from .wording import names, sentence, worded
from .writes import WRITERS


@dataclass
class Label:
    at: int = -1


def enter(frame: Frame, context: Context) -> None:
    frame.outer += (frame.context,)
    frame.context = context


def come_out(frame: Frame) -> Context:
    inner, frame.context, frame.outer = frame.context, frame.outer[-1], frame.outer[:-1]
    return inner


class Assembler:
    def __init__(self, rules: Rules, statement: c.Statement) -> None:
        self.rules, self.values, self.code = rules, rules.values, Code([])
        self._flow: list[tuple[Callable[[], set[str]], set[str], list[Label], bool]] = []
        self.add(statement)
        self._emit(leave, falls=False)
        exits = self.code.exits
        self.code.flow = [
            (reads, sets, [label.at for label in jumps] + [at + 1] * falls + [each for each in exits if each > at][:1])
            for at, (reads, sets, jumps, falls) in enumerate(self._flow)
        ]

    def _emit(
        self, step: Step, *reads: c.Node | None, sets: str | None = None, to: Label | None = None, falls: bool = True
    ) -> None:
        self.code.steps.append(step)
        self._flow.append((partial(c.names_needed, *reads), {sets} if sets else set(), [to] if to else [], falls))

    def _here(self, label: Label | None = None) -> Label:
        label = label or Label()
        label.at = len(self.code.steps)
        return label

    def _jump(self, label: Label) -> None:
        is_back = label.at >= 0 or None

        def jump(state: State, frame: Frame) -> bool | None:
            frame.pc = label.at
            return is_back

        self._emit(jump, to=label, falls=False)

    def _jump_unless(self, node: c.Expr, label: Label) -> None:
        test = self.values[node]

        def branch(state: State, frame: Frame) -> None:
            if not test(state, frame.env):
                frame.pc = label.at

        self._emit(branch, node, to=label)

    def add(self, node: c.Statement) -> None:
        getattr(self, f"_{type(node).__name__.lower()}")(node)

    def _seq(self, node: c.Seq) -> None:
        for step in node.steps:
            self.add(step)

    def _let(self, node: c.Let) -> None:
        var, value = node.var, self.values[node.value]

        def let(state: State, frame: Frame) -> None:
            frame.env[var] = value(state, frame.env)

        self._emit(let, node.value, sets=var)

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
        rules, left, done = self.rules, f"#left {len(self.code.steps)}", Label()
        rank, chooser = (each and self.values[each] for each in (node.rank, node.chooser))

        def matters(state: State) -> bool:
            if node.order == "contested" or not state.session.prune:
                return True
            footprint = rules.once(node, lambda: rules.footprints.of_node(node.body, node.var))
            key = footprint, footprint, False, state.session.keeps_odds
            return rules.once(key, lambda: interfere(*key))

        def take_next(state: State, frame: Frame) -> None:
            env, at = frame.env, 0
            if not (things := env[left]):
                frame.pc = done.at
                return
            if things[1:] and node.order != "listed":
                ranks = [rank(state, {**env, node.var: (thing,)}) for thing in things] if rank else []
                rivals = [at for at, each in enumerate(ranks) if each == min(ranks)] if rank else range(len(things))
                deciders = chooser(state, env) if chooser else players_choose(state)
                rivals = rivals if rivals[1:] and matters(state) else rivals[:1]
                at = pick_first(state, rivals, lambda at: names(state, things[at : at + 1]), node.span, deciders)
            env[node.var], env[left] = things[at : at + 1], things[:at] + things[at + 1 :]

        self._let(c.Let(left, node.items))
        top = self._here()
        self._emit(take_next, c.Var(left), node.rank, node.chooser, to=done, sets=node.var)
        self.add(node.body)
        self._jump(top)
        self._here(done)

    def _choose(self, node: c.Choose) -> None:
        var, ask = node.var, asking(self.rules, node.offer)

        def choose(state: State, frame: Frame) -> Any:
            found = ask(state, frame.env)
            if isinstance(found, tuple):
                frame.env[var] = found
                return None
            found.var = var
            frame.pc -= 1
            return found

        self._emit(choose, node.offer, sets=var)

    def _write(self, node: c.Write) -> None:
        write, operands = WRITERS[node.op], [self.values[each] for each in node.operands]
        self._emit(lambda state, frame: write(state, frame, node, *[each(state, frame.env) for each in operands]), node)
        if node.op in ("dispel", "strip", "close", "verify", "release"):
            self._emit(settle)
        elif node.op == "open" and node.key[0] in self.rules.book.timed:
            # What was borrowed until now is back before anything hears of the start.
            self._emit(lambda state, frame: settle(state, frame) if lasting.RETURNS in state.memory else None)

    def _raise(self, node: c.Raise) -> None:
        events, stage, result = self.values[node.events], node.stage, node.result

        def heard(state: State, frame: Frame) -> None:
            found = events(state, frame.env)
            verb = state.rules.verbs[found[0].routine]
            if (verb.topics or verb.log) and is_heard(state, verb, found[0]):
                hear(state, frame, stage or "", found)

        def chosen(state: State, frame: Frame) -> bool | None:
            return raise_events(state, frame, (events(state, frame.env)[0]._replace(span=node.span),), is_legal=True)

        def open_result(state: State, frame: Frame) -> None:
            enter(frame, frame.context._replace(gathers=("gathered", len(state.stack), len(frame.outer))))
            state.forget(frame.context.gathers)  # type: ignore[arg-type]

        def close_result(state: State, frame: Frame) -> None:
            key: Any = come_out(frame).gathers
            frame.env[result or ""] = found = state.memory.get(key, ())
            state.forget(key)
            gather(state, frame.context.gathers, found)

        if result:
            self._emit(open_result)
        raised: Step = lambda state, frame: raise_events(state, frame, events(state, frame.env))  # noqa: E731
        self._emit(raised if stage is None else chosen if stage == "permit" else heard, node.events)
        if result:
            self._emit(close_result, sets=result)
        self._emit(settle)

    def _call(self, node: c.Call) -> None:
        target, args = self.values[node.target], {name: self.values[each] for name, each in node.args.items()}

        def call(state: State, frame: Frame) -> bool:
            found, env = target(state, frame.env), {name: each(state, frame.env) for name, each in args.items()}
            if node.sort == "text":
                return resolve(state, frame, found, env["you"])
            if node.sort == "cost":
                return state.push(
                    self.rules.codes["cost", found[0].part], env | {"this": (found[0].bearer,)}, frame.context
                )
            outer, code = frame.context, self.rules.codes[found]
            # The edge of a period is never cut short.
            code.exits, env["#span"] = [0], node.span if node.span.file else frame.env.get("#span")
            return state.push(code, env, Context(hold=outer.hold, chain=outer.chain, given=outer.given))

        self._emit(call, node)

    def _try(self, node: c.Try) -> None:
        mode, done = node.mode, node.done

        def begin(state: State, frame: Frame) -> None:
            old, here = frame.context, (len(state.stack), len(frame.outer) + 1)
            hold = old.hold if mode == "whole" else ALL_WAIT
            paying = old.paying if node.about == "#as before" else node.about
            attempt = ("gathered", "thwarted", *here) if done else old.attempt
            enter(
                frame,
                Context(*old[:2], hold, *old[3:10], mode != "opening", old.guard or here, paying, attempt, old.insist),
            )

        def end(state: State, frame: Frame) -> None:
            if state.goal == (len(state.stack), len(frame.outer)):
                raise PaidError
            if done:
                key: Any = frame.context.attempt
                thwarted = state.memory.get(key, ())
                # What was prevented outright was not done. As a cost, it may still count as paid.
                is_undone = mode == "whole" and any(each.cancelled and not each.is_replaced for each in thwarted)
                frame.env[done] = not thwarted or not (is_undone or state.reading(REPLACED, thwarted[0].span))
                if thwarted:
                    state.forget(key)
            come_out(frame)

        self._emit(begin)
        self.add(node.body)
        self._emit(end, sets=done)

    def _within(self, node: c.Within) -> None:
        def become(context: Context) -> Step:
            return lambda state, frame: setattr(frame, "context", context)

        is_line = node.mode in ("given", "when")
        if is_line:
            self._emit(become(Context(given=node.mode == "given", insist=node.mode == "when")))
        self.add(node.body)
        self.code.exits.append(self._here().at)
        self.code.period, self.code.is_action = node.period, node.mode == "action"
        if is_line:
            self._emit(become(Context()))

    def _install(self, node: c.Install) -> None:
        make, block = installing(self.rules, node), self.rules.block_at(node.span)

        def install(state: State, frame: Frame) -> None:
            lasting.begin(state, made := make(state, frame.env))
            state.fire(block)
            if state.is_told:
                on = f" on {names(state, made.targets)}" if made.targets else ""
                state.say(sentence(f"the effect '{made.lasting.about}' begins{on}"), node.span)

        self._emit(install, node)
        self._emit(settle)

    def _stop(self, node: c.Stop) -> None:
        if node.status == "cut":
            self._emit(lambda state, frame: cut_short(state, node.reason))
        else:
            stop = self.values[node]
            self._emit(lambda state, frame: stop(state, frame.env), node, falls=False)

    def _note(self, node: c.Note) -> None:
        when, operands = self.values[node.when or c.TRUE], [self.values[each] for each in node.operands]

        def note(state: State, frame: Frame) -> None:
            if not (state.is_told or (node.sort == "stuck" and state.observer)):
                return
            # Reading for the trace must not bear on the run.
            twin, env = state.apart(), frame.env.copy()
            twin.stack, twin.fired, twin.session = state.stack, {}, replace(state.session, consulted={}, blocked=None)
            with suppress(UndecidedError, StoppedError, RefusedError):
                if when(twin, env) and state.observer:
                    text = worded(twin, node.text, [each(twin, env) for each in operands])
                    span = node.span if node.span.file else env.get("#span") or node.span
                    if state.is_told:
                        state.say(sentence(text), span, node.sort)
                    if node.sort == "stuck":
                        state.observer.stuck(state, text, span)

        self._emit(note)
