"""The effect IR: typed, frozen, pure data. Two nodes are equal when they mean the same, wherever they were written.

An expression gives a number, a truth, or a tuple of items (things, places, parts, events, faces of dice).
One thing is a tuple of one, so that "none", "one" and "several" need no cases of their own.
"""

from __future__ import annotations

from dataclasses import field
from typing import Any, Literal

from ...dsl.diagnostics import NOWHERE, Span
from .records import record

Way = Literal["turn", "reverse", "clockwise", "anticlockwise", "random"]


def _wording() -> str:
    """Words kept for messages. They are no part of the meaning."""
    return field(default="", compare=False, repr=False)


@record
class Node:
    span: Span = field(default=NOWHERE, compare=False, repr=False, kw_only=True)


class Expr(Node):
    pass


class Effect(Node):
    pass


class Standing(Effect):
    """Text that works while it is live. It is never run; `Lasting` or its bearer makes it live."""


# Items


@record
class Const(Expr):
    value: Any


@record
class Var(Expr):
    """A slot, a `Let` name, "this", "you", or a generated name that starts with %."""

    name: str


@record
class All(Expr):
    """Every item of these types that is in play, or `anywhere`.

    Unless it `is_printed`, a kind that a thing has been given counts too. `each_of` are the types that it is the
    overlap of, since a thing may be printed with one and given another.
    """

    types: frozenset[str]
    anywhere: bool = False
    noun: str = _wording()
    each_of: tuple[frozenset[str], ...] = field(default=(), compare=False, repr=False)
    is_printed: bool = False


@record
class Place(Expr):
    holders: Expr
    zone: str


@record
class Contents(Expr):
    places: Expr


@record
class Filter(Expr):
    items: Expr
    var: str
    test: Expr


@record
class Extreme(Expr):
    """All the items that share the highest, or lowest, amount."""

    items: Expr
    var: str
    amount: Expr
    most: bool


@record
class Pick(Expr):
    """From `least` to `most` of the items (None is no limit). "the" promises exactly one, and a surplus is a tie."""

    items: Expr
    how: Literal["choice", "random", "the", "top", "bottom", "first", "last"]
    least: Expr
    most: Expr | None
    chooser: Expr
    about: str = _wording()
    # It says "the", even if a tie-break then makes it a choice, so there must be one.
    promised: bool = False
    # It says "target".
    targeted: bool = False


@record
class Share(Expr):
    """`total` units shared among the items, as the items repeated. An item, bound to `var`, takes up to `limit`."""

    items: Expr
    total: Expr
    var: str
    limit: Expr | None
    chooser: Expr
    about: str = _wording()


@record
class Combine(Expr):
    op: Literal["union", "without"]
    left: Expr
    right: Expr


@record
class Attribute(Expr):
    """A declared counter or number (summed over the items), status (true of them all) or link."""

    items: Expr
    name: str


@record
class Field(Expr):
    """What the engine itself records.

    Of a thing: #owner, #controller, #type, #place, #slot, #position, #removed, #astray (targets that have gone);
    #neighbours in an ordered zone; and #next and #previous (all the others, nearest first).
    Of a square or piece: #column, #row, #edge, #occupants.
    Of a place: #holder, #capacity. Of a part: #bought.
    Of an event: a role, #subject, #source, #controller, #amount, #attempted, #prevented, #tags.
    Of a lasting effect: #source, #controller, #targets, #temporary. A number is summed over the items.
    """

    items: Expr
    name: str


@record
class History(Expr):
    """The matching events of the running period, or of the `previous` one."""

    pattern: Pattern
    period: str
    previous: bool = False
    whose: Expr | None = None


@record
class UnderWay(Expr):
    """The matching events and actions whose bodies are running; with `or_tried`, also one that is only being tried."""

    pattern: Pattern
    or_tried: bool = False


@record
class Noted(Expr):
    """What a `Note` has left on the item."""

    item: Expr
    name: str
    otherwise: int | tuple[()] = ()


@record
class Parts(Expr):
    """The lines of the things' text that are not blanked: those with this label or keyword, or all."""

    items: Expr
    label: str | None


@record
class Catalogue(Expr):
    """The names of the printed cards of these types for which a new copy, as `var`, would pass the test."""

    types: frozenset[str]
    var: str
    test: Expr


@record
class Current(Expr):
    """Whose period it is: its subject, the game if it has none, and nothing if it is not running."""

    period: str


@record
class View(Expr):
    """What the engine works out about an order or a board, by its name among the core's views.

    `types` are those of its items, if it gives any.
    """

    name: str
    args: tuple[Expr, ...]
    types: frozenset[str] = field(default=frozenset(), compare=False)


@record
class Call(Expr):
    """A `define`."""

    name: str
    args: tuple[tuple[str, Expr], ...]


@record
class Either(Expr):
    """One value for each way to settle an open point."""

    point: str
    ways: tuple[Expr, ...]


@record
class Cases(Expr):
    """The value of the first case whose test holds. If none does, the rules are silent."""

    cases: tuple[tuple[Expr, Expr], ...]


# Amounts


@record
class Printed(Expr):
    """A number or counter as it was declared, or with STANDING, how much of the text works only in play. Summed."""

    items: Expr
    name: str


@record
class Dice(Expr):
    count: Expr
    sides: int


@record
class Roll(Expr):
    """The faces that come up on a declared die."""

    die: str
    count: Expr


@record
class Symbols(Expr):
    """How often a symbol shows on the faces; with None, the sum of their numbers."""

    faces: Expr
    symbol: str | None


@record
class Unknown(Expr):
    """A number that the source does not give. Its span is its identity."""

    low: int
    high: int
    about: str = _wording()


@record
class ChosenNumber(Expr):
    low: Expr
    high: Expr
    chooser: Expr
    about: str = _wording()


@record
class Arithmetic(Expr):
    op: Literal["+", "-", "*", "/", "min", "max"]
    left: Expr
    right: Expr


@record
class Rounded(Expr):
    amount: Expr
    direction: Literal["up", "down", "nearest"]


@record
class Count(Expr):
    items: Expr


@record
class Total(Expr):
    op: Literal["sum", "max", "min", "distinct"]
    items: Expr
    var: str
    amount: Expr


@record
class Distance(Expr):
    """The fewest steps from any of `start` to any of `goal`, only `through` some squares if that is given.

    Where there is no such path the rules are silent, unless it is `lenient`: the distance is then FAR.
    """

    start: Expr
    goal: Expr
    through: Expr | None
    lenient: bool = False


@record
class Steps(Expr):
    """The squares one step from a piece that are nearer the goal, or farther; of `through`, or else the empty ones."""

    piece: Expr
    goal: Expr
    through: Expr | None
    away: bool


# Conditions


@record
class Compare(Expr):
    op: Literal["=", "<", "<=", ">", ">="]
    left: Expr
    right: Expr


@record
class Not(Expr):
    test: Expr


@record
class Logic(Expr):
    op: Literal["and", "or"]
    tests: tuple[Expr, ...]


@record
class Quantified(Expr):
    """Whether some, every or the one item passes. Afterwards `var` holds those that did, or the one in any case."""

    op: Literal["some", "every", "the"]
    items: Expr
    var: str
    test: Expr


@record
class Among(Expr):
    """There are items, and all of them are in the group."""

    items: Expr
    group: Expr


@record
class Possible(Expr):
    """Whether the effect could be done in full."""

    effect: Effect


@record
class Sight(Expr):
    """That the viewer has "seen" the things, that they are "visible" or "located" to them; or how they all face."""

    how: str
    items: Expr
    viewer: Expr = Const(())


@record
class InSecret(Expr):
    """A chooser whose choice others are not shown. If it `is_together`, several all choose before anything is done."""

    who: Expr
    is_together: bool

    @property
    def manner(self) -> str:
        return "secretly and simultaneously" if self.is_together else "secretly"


# What happens


@record
class Duration(Node):
    """Until an `edge` of a period, after `starts` more of them have started; or `until` a test holds; or for good.

    Text that is `dormant` only begins to work at the last of those starts.
    """

    period: str | None = None
    edge: Literal["start", "end"] = "end"
    starts: Expr = Const(0)
    subject: Expr | None = None
    dormant: bool = False
    until: Expr | None = None
    # For "until X happens": the trigger that dispels it, by the name "#effect".
    ending: Trigger | None = None


@record
class Act(Node):
    """One event, action, procedure or period, with an argument for each of its roles.

    `source` is None when that is whatever is resolving. A `duration` limits a status or a move.
    """

    routine: str
    args: tuple[Expr, ...]
    tags: frozenset[str] = frozenset()
    source: Expr | None = None
    duration: Duration | None = None


@record
class Bind(Node):
    """Names a value within a batch; with `each`, the batch has a member for each item."""

    var: str
    value: Expr
    each: bool


@record
class Pattern(Node):
    """Events of these routines that pass the test, bound to `var`. An event with an amount needs `minimum` of it."""

    routines: frozenset[str]
    var: str
    test: Expr
    minimum: int = 1
    attempts: bool = False
    # It says "a coin", which leaves open whether 3 coins at once are one occasion or three.
    by_unit: bool = False
    # It says "one or more" or has a plural subject, so a whole batch is one occasion.
    by_batch: bool = False


# Effects


@record
class Sequence(Effect):
    effects: tuple[Effect, ...]


@record
class Let(Effect):
    var: str
    value: Expr


@record
class If(Effect):
    test: Expr
    then: Effect
    otherwise: Effect | None = None


@record
class Batch(Effect):
    """One clause. Its events are left in `result`."""

    binds: tuple[Bind, ...]
    acts: tuple[Act, ...]
    result: str


@record
class Together(Effect):
    """Several clauses as one batch. Its events are left in the last one's `result`."""

    batches: tuple[Batch, ...]


@record
class ForEach(Effect):
    """One item at a time: in no stated order, `in_turn` from `first`, lowest `rank` first, or as a `chooser` likes.

    `ties` are further ranks. The `way` says how turns go, and "random" also breaks ties of rank.
    Afterwards each name in `keeps` holds all the items that it held.
    """

    var: str
    items: Expr
    body: Effect
    in_turn: bool = False
    first: Expr | None = None
    rank: Expr | None = None
    chooser: Expr | None = None
    keeps: tuple[str, ...] = ()
    ties: tuple[Expr, ...] = ()
    way: Way = "turn"


@record
class Repeat(Effect):
    """So many `times`, or `until` a test holds; the test comes first unless `at_least_once`."""

    body: Effect
    times: Expr | None = None
    until: Expr | None = None
    at_least_once: bool = False
    keeps: tuple[str, ...] = ()


@record
class Attempt(Effect):
    """An effect that a `chooser` may decline. One that is `whole` counts as done only if it is done in full."""

    effect: Effect
    chooser: Expr | None
    whole: bool = False
    then: Effect | None = None
    otherwise: Effect | None = None
    about: str = _wording()


@record
class Modes(Effect):
    """Choose some of the options, then run them in the order written. With no chooser, chance picks."""

    options: tuple[Effect, ...]
    least: Expr
    most: Expr
    chooser: Expr | None
    labels: tuple[str, ...] = field(default=(), compare=False, repr=False)


@record
class Resolve(Effect):
    """Run the plain text of one thing, or some parts of it."""

    items: Expr
    you: Expr


@record
class Aim(Effect):
    """Pick the targets of a thing's plain text, or of some parts of it, ahead of its resolving."""

    items: Expr
    you: Expr


@record
class Note(Effect):
    """Keep a value on things or events, for other text to read. To note 0 or nothing is to forget."""

    items: Expr
    name: str
    value: Expr


@record
class Lend(Effect):
    """Within a cost: the payer may spend so much of a counter as their own, and must spend it all."""

    payer: Expr
    name: str
    amount: Expr


@record
class Imitate(Effect):
    """The copies take all that has changed about the original."""

    copies: Expr
    original: Expr


@record
class Buy(Effect):
    """Choose optional parts, the same one again if wanted, and pay for them unless they are `free`."""

    parts: Expr
    least: Expr
    most: Expr
    buyer: Expr
    free: bool = False


@record
class TakeAction(Effect):
    """Any one legal action."""

    subject: Expr


@record
class Follow(TakeAction):
    """An action that the policy gives, or any if it gives none."""

    policy: str


@record
class Edge(Effect):
    """Start or end a period without running its body. Ending one that is being taken cuts it short."""

    period: str
    edge: Literal["start", "end"]
    subject: Expr | None = None


@record
class Require(Effect):
    """For an action's slot, `elsewhere` is enough if text has said to take the thing from another zone."""

    test: Expr
    about: str = _wording()
    elsewhere: Expr | None = None


@record
class Payment(Effect):
    """A cost: done in full, or the action is refused."""

    effect: Effect
    about: str = _wording()


@record
class Adjust(Effect):
    """Change the event that is being replaced: cancel it, give it a new amount, or tag it."""

    event: str
    cancel: bool = False
    amount: Expr | None = None
    tags: frozenset[str] = frozenset()
    # Other effects take its place, and keep its source.
    instead: bool = False


@record
class Redirect(Effect):
    """Send the event, or an `amount` of it, to another thing."""

    event: str
    to: Expr
    amount: Expr | None


@record
class Lasting(Effect):
    """Make text live for a time. `targets` are the names that fix what it was put on; `once` spends it on use."""

    text: tuple[Standing, ...]
    duration: Duration
    targets: tuple[str, ...] = ()
    once: bool = False
    about: str = _wording()


@record
class Dispel(Effect):
    """End lasting effects."""

    effects: Expr


@record
class Strip(Effect):
    """Take the things out of the lasting effects on them: all, or those that only give text with these labels.

    No labels at all stands for any text.
    """

    items: Expr
    labels: frozenset[str] | None


@record
class Setup(Effect):
    """Write a fact of a ruling's situation straight into the state."""

    op: Literal["create", "set", "put", "shuffle", "start"]
    items: Expr
    name: str = ""
    value: Expr | None = None


@record
class Gap(Effect, Expr):
    """Something that the source does not give, or text that did not compile."""

    reason: str


@record
class Part(Effect):
    """One line of a card. A part with a `cost` is an option, and runs once for each time it is bought."""

    labels: tuple[str, ...]
    effect: Effect
    text: tuple[Standing, ...] = ()
    cost: Effect | None = None
    about: str = _wording()


# Standing text


@record
class Limit(Node):
    """Only the `count`th matching event of a period, or only `count` uses of this copy in it.

    Events are counted apart for each value that `apart` has for them.
    """

    op: Literal["nth", "uses"]
    count: int
    period: str
    apart: tuple[Expr, ...] = ()


@record
class Trigger(Standing):
    """On an action, it fires once the action is paid for, or `after` it is done.

    With a `stage` it runs within the action and never waits: as part of the cost, or as soon as that is paid.
    """

    pattern: Pattern
    effect: Effect
    limit: Limit | None = None
    after: bool = False
    stage: Literal["", "pay", "respond"] = ""


@record
class Replacement(Standing):
    """One that `is_last` waits until the others have let the event stand, as it only comes just before it."""

    pattern: Pattern
    effect: Effect
    limit: Limit | None = None
    is_last: bool = False


@record
class Watch(Standing):
    """An "as soon as" rule. It fires for each binding when the test turns true."""

    binds: tuple[Bind, ...]
    test: Expr
    effect: Effect
    limit: Limit | None = None


@record
class Modifier(Standing):
    """Changes a number or status of each of the items, bound to `var`, when that is read."""

    items: Expr
    var: str
    name: str
    op: Literal["+", "*", "="]
    amount: Expr
    # "This costs less" works wherever this is.
    anywhere: bool = False
    # A reduction stops here, and leaves a number that is already lower as it is.
    floor: int | None = None


@record
class Permission(Standing):
    """One that is good for only so many times `lifts` the bans of the rules, or those of them that count deeds.

    One that names a zone lifts what an action's slots say of where their things must be.
    """

    pattern: Pattern
    allowed: bool
    lifts: Literal["", "rules", "counts", "slots"] = ""
    limit: Limit | None = None


@record
class Blank(Standing):
    """The items lose the parts with these labels, or with `keep`, all the others."""

    items: Expr
    labels: frozenset[str]
    keep: bool
    # Text that a lasting effect gives is spared, so that what was lost can be given again.
    spares_gifts: bool = False


@record
class Grant(Standing):
    items: Expr
    parts: tuple[Part, ...]


@record
class Borrow(Standing):
    """The items also have the text that is printed on the lenders: the parts with this label, or all."""

    items: Expr
    lenders: Expr
    label: str | None


@record
class While(Standing):
    test: Expr
    text: tuple[Standing, ...]


FAR = 10**9
STANDING = "#standing"
TRUE, FALSE = Const(True), Const(False)
ZERO, ONE = Const(0), Const(1)
NOBODY = Const(())
THIS, YOU = Var("this"), Var("you")
NOTHING = Sequence(())
