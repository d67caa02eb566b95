"""The engine, made to note each gate that a run comes to: a test, a search for things, an event or an amount."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from ...compiler.checks.causes import Unit
from ...compiler.core import nodes as c
from ...compiler.core.book import Text
from ...compiler.core.primitives import RULING
from ...compiler.model.abilities import Ability
from ...compiler.model.program import SQUARE, THE_GAME, Routine
from ..engine import Machine, Session, State
from ..engine.decisions import RefusedError, StoppedError
from ..engine.records import Context, Env
from ..engine.rules import Code, Made, Ready, Rules, Value
from ..engine.source import Source
from ..engine.writes import WRITERS
from ..rulings.invariants import tests, with_invariants
from ..rulings.situations import Situation

# The owner of a situation's own moves.
MOVES = "moves"
# How many readings are kept of one gate with one outcome.
_KEPT = 2


@dataclass(eq=False)
class Gate:
    """`owner` is the text that it is in; None is a card's plain text. `names` are what that text's names stand for."""

    sort: Literal["hook", "if", "items", "several", "count", "event", "amount", "unknown", "invariant"]
    node: c.Expr
    owner: Unit | str | None
    names: Mapping[str, c.Expr] = field(default_factory=dict)
    branches: c.If | None = None


class Reading(NamedTuple):
    """How things stood at a gate. `value` is None if the run stopped there. It `is_given` if no move was yet made."""

    gate: Gate
    state: State
    env: Env
    value: Any
    is_given: bool

    @property
    def owner(self) -> Unit | str | None:
        if self.gate.owner is None and (bearer := self.env.get("this")):
            return self.state.rules.program.kinds.get(self.state.types.get(bearer[0], ""))
        return self.gate.owner


def bindings(*roots: c.Node) -> dict[str, c.Expr]:
    found: dict[str, c.Expr] = {}
    for node in c.walk(*roots):
        if isinstance(node, c.Let | c.Name) and not isinstance(node.value, c.Const):
            found.setdefault(node.var, node.value)
        elif isinstance(node, c.Each | c.Select | c.Fold):
            found.setdefault(node.var, node.items)
        elif isinstance(node, c.Choose):
            found.setdefault(node.var, node.offer.options)
    return found


def _gates(node: c.Node) -> Iterator[tuple[Any, c.Expr, c.If | None]]:
    match node:
        case c.If(test):
            yield "if", test, node
        case c.Each(_, items, order=order):
            yield "several" if order == "open" else "items", items, None
        case c.Offer(options=options, style="things" | "shares"):
            yield "items", options, None
            yield from [("count", node.most, None)] if node.most else ()
        case c.Op("enough"):
            yield "items", node, None
        case c.Propose():
            yield "event", node, None
        case c.Modify(op="grant", subjects=c.Expr() as subjects):
            yield "items", subjects, None
        case c.Write(_, "adjust", (_, amount)) | c.Write(_, "redirect", (_, _, amount)) | c.Modify(value=amount):
            yield "amount", amount, None


class Probing(Machine):
    """While `readings` is a list, runs add to it. Text that is `muted` never applies."""

    def __init__(self, machine: Machine, internal: frozenset[str]) -> None:
        """`internal` are the cells that a witness shows only if nothing else differs."""
        self.internal = internal
        self.gates: dict[c.Expr, Gate] = {}
        self.readings: list[Reading] | None = None
        self.muted: frozenset[Ability] = frozenset()
        self._counts: dict[Hashable, int] = {}
        self._kept, self._aside = _KEPT, Session({}, 0)
        self._staged: dict[Hashable, Code] = {}
        self._defines: set[c.Node] = set()
        Rules.__init__(self, machine.book)
        self.footprints = machine.footprints
        self.codes, self.ready = Made(self._code), Made(self._ready)
        self.gates |= {test: Gate("invariant", test, each) for each, test in tests(self).items()}

    def listen(self, session: Session, kept: int = _KEPT) -> list[Reading]:
        self.readings, self._counts, self._kept, self._aside = [], {}, kept, session.aside()
        return self.readings

    def _survey(self, owner: Unit | str | None, root: c.Node) -> dict[str, c.Expr]:
        names = bindings(root)
        for sort, node, branches in (gate for each in c.walk(root) for gate in _gates(each)):
            if not isinstance(node, c.Const) and node not in self.values:
                self.gates.setdefault(node, Gate(sort, node, owner, names, branches))
        return names

    def _code(self, key: Hashable) -> Code:
        body = self.book.unit(key).body
        self._survey(key if isinstance(key, Routine) else None, body)
        return self.assemble(body)

    def _ready(self, text: Text) -> Ready:
        node = self.book.standing(text)
        names, ready = self._survey(text.origin, node), Ready(self, text)
        test = node.covers if isinstance(node, c.Modify) else node.test if isinstance(node, c.Watch) else None
        passes = self._noting(Gate("hook", test or ready.node.pattern.test, text.origin, names), ready.test)
        chain, giver = {text.origin}, text
        while giver.granted:
            chain.add((giver := giver.granted).origin)
        ready.test = lambda state, env: self.muted.isdisjoint(chain) and passes(state, env)
        if ready.conditions:
            ready.conditions = self._noting(Gate("hook", node.conditions, text.origin, names), ready.conditions)
        return ready

    def inline(self, source: Source, node: c.Expr) -> str | None:
        return None if node in self.gates else super().inline(source, node)

    def function(self, node: c.Expr) -> Value:
        if isinstance(node, c.Apply) and node.define in self.program.definitions:
            body = self.book.define(node.define, "member" in node.args).body
            if body not in self._defines:
                self._defines.add(body)
                self._survey(self.program.definitions[node.define], body)
        value = super().function(node)
        if isinstance(node, c.Read) and node.cell == "#unknown":
            return self._noting(Gate("unknown", node, MOVES), value)
        return self._noting(self.gates[node], value) if node in self.gates else value

    def _noting(self, gate: Gate, value: Value) -> Value:
        def noted(state: State, env: Env) -> Any:
            try:
                found = value(state, env)
            except (StoppedError, RefusedError):
                self._note(gate, state, env, None)
                raise
            if self.readings is not None:
                self._note(gate, state, env, found)
            return found

        return noted

    def _note(self, gate: Gate, state: State, env: Env, value: Any) -> None:
        is_given = state.stack[-1].context.given
        # The last of several payments is the one that may fall short.
        paid = value[0] if gate.sort == "event" and value and value[0].routine.op == "lose" else None
        purse = paid and paid.subject and dict.get(state.values, (paid.subject[0], paid.routine.topic))
        key = gate, bool(value), is_given, env.get("this"), purse
        if self.readings is not None and self._counts.get(key, 0) < self._kept:
            self._counts[key] = self._counts.get(key, 0) + 1
            then = state.apart(dict(state.values))
            then.session, then.fired, then.goal = self._aside, self._aside.fired, None
            self.readings.append(Reading(gate, then, env.copy(), value, is_given))

    def staged(self, situation: Situation, session: Session) -> State:
        """About to make the moves. The facts are written straight in, so that no code is made for each situation."""
        named = {THE_GAME, *situation.things}
        on_squares = {key: x for key, x in situation.values.items() if key[1] == SQUARE or key[0] not in named}
        key = *((move.text, move.effect) for move in situation.moves), *on_squares.items()
        if key not in self._staged:
            rest = replace(situation, things={}, places={}, values=on_squares, periods=())
            body = self.book.ruling(with_invariants(rest.ruling().steps, self.program))
            self._survey(MOVES, body)
            self._staged[key] = self.assemble(body)
        state = State(self, session)

        def write(op: str, key: Any, *operands: Any) -> None:
            WRITERS[op](state, None, c.Write(RULING, op, (), key), *operands)

        for name, kind in situation.things.items():
            write("bring in", (kind, False), (name,))
        for name, place in situation.places.items():
            write("put", "bottom", (name,), (place,))
        for (thing, cell), value in situation.values.items():
            if (thing, cell) not in on_squares:
                write("give", cell, (thing,), value)
        for period, subject in situation.periods:
            write("start", period, subject)
        state.push(self._staged[key], {}, Context())
        return state
