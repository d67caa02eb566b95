"""The core's nodes. Expressions only read, statements change things, and standing text waits to be consulted.

A value is a number, a truth, a word, or a tuple of items: things, places, parts, events or faces of dice. One thing is
a tuple of one, so "none", "one" and "several" need no cases of their own. Nodes are equal only to themselves.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, dataclass_transform

from ...dsl.diagnostics import NOWHERE, Span
from ..model.program import Block, Routine

_T = TypeVar("_T")
DecisionKind = Literal["choice", "chance", "order", "tie", "unknown", "reading"]
# An event is permitted, replaced and then heard after it happens. An action is also heard as it is paid for,
# in answer to that, and before its body.
Stage = Literal["permit", "replace", "pay", "respond", "before", "after"]
Order = Literal["listed", "open", "contested", "random", "turn"]
Occasion = Literal["event", "unit", "subject", "batch"]


@dataclass_transform(eq_default=False, field_specifiers=(field,))
def _node(cls: type[_T]) -> type[_T]:
    return dataclass(eq=False, repr=False)(cls)


@_node
class Node:
    span: Span = field(default=NOWHERE, kw_only=True)

    def __repr__(self) -> str:
        shown = (each.name if isinstance(each, Routine | Block) else repr(each) for each in [*vars(self).values()][1:])
        return f"{type(self).__name__}({', '.join(shown)})"


class Expr(Node):
    pass


class Statement(Node):
    pass


class Standing(Node):
    pass


# Expressions


@_node
class Const(Expr):
    value: Any


@_node
class Var(Expr):
    """One that is `optional` may not have been bound, and is then no items."""

    name: str
    optional: bool = False


@_node
class Name(Expr):
    """The value, which is also bound to `var` for what is evaluated later."""

    var: str
    value: Expr


@_node
class Op(Expr):
    """One of `primitives.OPS`. `key` is what is fixed when it is compiled."""

    op: str
    operands: tuple[Expr, ...]
    key: Any = None


@_node
class Cond(Expr):
    test: Expr
    then: Expr
    otherwise: Expr


@_node
class Read(Expr):
    """A declared counter or number (summed over things), status (true of them all) or link; or a `primitives.VIEWS`."""

    cell: str
    operands: tuple[Expr, ...] = ()
    key: Any = None


@_node
class Select(Expr):
    items: Expr
    var: str
    test: Expr


@_node
class Fold(Expr):
    """One of `primitives.FOLDS`, over the value that each item gives."""

    op: str
    items: Expr
    var: str
    value: Expr


@_node
class Apply(Expr):
    """A define. With a `member` argument, whether that is among its items."""

    define: str
    args: Mapping[str, Expr]


@_node
class At(Expr):
    """The value as it was in a snapshot. With no snapshot, as it is."""

    snapshot: Expr
    value: Expr


@_node
class Reach(Expr):
    """The distance to a goal, or the next spaces nearer to it or farther from it, over spaces that pass `through`."""

    wanted: Literal["distance", "nearer", "farther"]
    start: Expr
    goal: Expr
    var: str
    through: Expr | None


@_node
class Can(Expr):
    """Whether a `Try` could be done in full. If it is `hopeful`, a gap is left for the real run to report."""

    attempt: Try
    hopeful: bool = False


@_node
class Propose(Expr):
    """The event that these arguments would make, or none. With no `source` it is from whatever is resolving."""

    routine: Routine
    args: Mapping[str, Expr]
    tags: frozenset[str] = frozenset()
    source: Expr | None = None
    you: Expr | None = None
    # The lasting effect that holds a status for a time.
    held: Install | None = None


@_node
class Offer(Node):
    """From `least` to `most` (None is no limit) of the options, each up to its limit or by its weight.

    `style` says how options are worded and grouped. Those about actions are listed only when someone asks for them.
    """

    kind: DecisionKind
    about: str
    options: Expr
    least: Expr
    most: Expr | None
    chooser: Expr
    style: Literal["things", "plain", "modes", "shares", "dice", "whether to act", "actions"] = "things"
    limits: Expr | None = None
    weights: Expr | None = None
    labels: Mapping[Any, str] | None = None


@_node
class Open(Expr):
    """A tie or roll that is settled only if it is read, and then once for each value of `scope` within one step."""

    offer: Offer
    scope: Expr


# Statements


@_node
class Seq(Statement):
    steps: tuple[Statement, ...]


@_node
class Let(Statement):
    var: str
    value: Expr


@_node
class If(Statement):
    test: Expr
    then: Statement
    otherwise: Statement | None = None


@_node
class Loop(Statement):
    """Run `head`, and then for as long as the test holds, `body` and `head` again."""

    head: Statement
    test: Expr
    body: Statement


@_node
class Each(Statement):
    """One item at a time: as listed, or in an order that is `open` (and tried if it may matter) or `contested`.

    The lowest `rank` goes first, and a `chooser` settles what is still open, or chance if the order is `random`.
    In a `turn` order that may change, the rank is the place in it now, and whether that is heeded is an open point.
    """

    var: str
    items: Expr
    body: Statement
    order: Order = "listed"
    rank: Expr | None = None
    chooser: Expr | None = None


@_node
class Choose(Statement):
    var: str
    offer: Offer


@_node
class Write(Statement):
    """One of `primitives.WRITES`."""

    cell: str
    op: str
    operands: tuple[Expr, ...] = ()
    key: Any = None


@_node
class Raise(Statement):
    """One batch of events. What came of them is left in `result`. At the "permit" `stage` they are known to be
    legal, and at any other they are only heard there.
    """

    events: Expr
    result: str | None = None
    stage: Stage | None = None


@_node
class Call(Statement):
    """Run the plain `text` of things or parts, or only `aim` it; the `cost` of a part; or a `unit` of the book."""

    sort: Literal["text", "aim", "cost", "unit"]
    target: Expr
    args: Mapping[str, Expr]


@_node
class Try(Statement):
    """All or nothing: falling short is a refusal. `done` is left false if a replacement kept it from happening.

    An action's `opening` holds its requirements and each `cost`, and is all that its legality tries.
    """

    body: Statement
    mode: Literal["whole", "cost", "opening"] = "whole"
    about: str = ""
    done: str | None = None


@_node
class Within(Statement):
    """A stretch that can be cut short: the body of an action or period, or a ruling's `given` or `when` line."""

    mode: Literal["action", "period", "given", "when"]
    body: Statement
    period: str | None = None


@dataclass(eq=False)
class Lasting:
    """Text that is live for a time. It ends at an `edge` of a period, `until` a test holds, when it is used `once`,
    or when it `is_dispelled` by text of its own; or else it `is_for_good`. `targets` name what it was put on.
    """

    about: str
    span: Span
    targets: tuple[str, ...]
    period: str | None
    edge: Literal["start", "end"]
    dormant: bool
    once: bool
    is_dispelled: bool
    is_for_good: bool
    until: Expr | None = None
    # The statuses that are all that it gives, and the labels of each part if parts are all that it gives.
    statuses: frozenset[str] | None = None
    gifts: tuple[tuple[str, ...], ...] | None = None
    # It changes a number that some lasting effect sets, so it matters which of them came first.
    is_layered: bool = False


@_node
class Install(Statement):
    """Make text live, with these names kept for it. It ends after `starts` more of its periods, of this `subject`."""

    lasting: Lasting
    kept: Mapping[str, Expr]
    starts: Expr
    subject: Expr | None


@_node
class Stop(Statement, Expr):
    """End the run with a `status`, refuse what is being tried, or "cut" a period short.

    The operands are worded into the `{}` of the reason.
    """

    status: str
    reason: str
    operands: tuple[Expr, ...] = ()


@_node
class Note(Statement):
    """A step of the trace, worded as a `Stop` is. It is read only if there is a trace."""

    text: str
    operands: tuple[Expr, ...] = ()
    sort: str = ""
    when: Expr | None = None


# Standing text. It works only while all its `conditions` hold.


@_node
class Pattern(Node):
    """Events that pass the test, bound to `var`. One with an amount needs `minimum` of it, or of what was attempted.

    An occasion is `by` each event, each unit of its amount, all of one subject's, or the whole batch.
    """

    routines: frozenset[str]
    var: str
    test: Expr
    minimum: int = 1
    attempts: bool = False
    by: Occasion = "event"


@_node
class Limit(Node):
    """Only the `count`th occasion of a period, counted for each value of `apart`; or only `count` uses in it."""

    op: Literal["nth", "uses"]
    count: int
    period: str
    apart: Expr


@_node
class Hook(Standing):
    """At the permit stage it has no body, and says whether the event is `allowed`, and which bans that `lifts`."""

    conditions: Expr
    stage: Stage
    pattern: Pattern
    body: Statement
    limit: Limit | None = None
    allowed: bool = False
    # What it does takes the event's place, and keeps its source.
    instead: bool = False
    lifts: str = ""


@_node
class Modify(Standing):
    """Changes a cell of each thing, bound to `var`, that it `covers`, when that is read.

    On the abilities cell it grants `parts` to its `subjects`, or blanks (or keeps only) the parts with `labels`, or has
    them borrow such parts from the things that are its `value`.
    """

    conditions: Expr
    cell: str
    op: Literal["+", "*", "=", "grant", "blank", "keep", "borrow"]
    var: str
    covers: Expr
    value: Expr
    floor: int | None = None
    subjects: Expr | None = None
    parts: tuple[Any, ...] = ()
    labels: frozenset[str] = frozenset()
    spares_gifts: bool = False


@_node
class Watch(Standing):
    """An "as soon as" rule. It applies to each binding for which the test turns true."""

    conditions: Expr
    binds: tuple[Let, ...]
    test: Expr
    body: Statement
    limit: Limit | None = None


TRUE, FALSE, ZERO, ONE, NOBODY = Const(True), Const(False), Const(0), Const(1), Const(())
NOTHING = Seq(())


def children(node: Node) -> list[Node]:
    found: list[Node] = []
    if type(node) is Const or type(node) is Var:
        return found
    for value in vars(node).values():
        if type(value) is tuple or type(value) is dict:
            for each in value.values() if type(value) is dict else value:
                if isinstance(each, Node):
                    found.append(each)
        elif isinstance(value, Node):
            found.append(value)
    return found


def walk(*nodes: Node | None) -> list[Node]:
    found = [node for node in nodes if node is not None]
    for node in found:
        found += children(node)
    return found


def names_needed(*nodes: Node | None) -> set[str]:
    """The names that must have a value beforehand. A generated name is only ever bound in one place."""
    read, bound = set(), set()
    for node in walk(*nodes):
        if type(node) is Var:
            read.add(node.name)
        elif (var := vars(node).get("var") or vars(node).get("result")) and var[0] == "%":
            bound.add(var)
    return read - bound
