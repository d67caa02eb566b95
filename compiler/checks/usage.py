"""One pass over a game's text, noting each place that produces, reads or consumes something, or makes it happen."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ...dsl.diagnostics import NOWHERE, Span
from ..model import ir
from ..model.program import GAME, NUMBER, Block, Program, Routine, Type
from ..model.trees import changed, children, steps

Verb = Literal["produces", "reads", "consumes"]
# What text wants of a thing that it reads: some of it, a lack of it, to know the amount, or none of these.
Want = Literal["some", "lack", "amount", "none"]
_OPPOSITE: dict[Want, Want] = {"some": "lack", "lack": "some", "amount": "amount", "none": "none"}
# What is wanted of the lesser parts of an expression, such as whose counter it reads.
_ASIDE: dict[Want, Want] = {"some": "amount", "lack": "none", "amount": "amount", "none": "none"}
_SELECTORS = ir.Pick, ir.Filter, ir.Extreme, ir.Contents, ir.All, ir.Combine, ir.Share
# In place of a zone's name: wherever other text found the thing, and any zone at all.
HANDED, ANYWHERE = "?", "*"


class Resource(NamedTuple):
    """`sort` is counter, number, status, link, zone or kind."""

    sort: str
    name: str


class Guard(NamedTuple):
    """A test that must come out a certain way, or a pattern that must be met, before some text runs."""

    test: ir.Expr | ir.Pattern
    holds: bool = True


@dataclass(frozen=True)
class Site:
    """A place in the game's text, with what stands between it and the start of its block."""

    block: Block
    span: Span
    guards: tuple[Guard, ...] = ()
    # It is part of a cost, so it must be done in full.
    paying: bool = False


class Use(NamedTuple):
    """`types` bear the attribute, or are in the zone. A use that `clears` takes all there is, and needs none."""

    verb: Verb
    resource: Resource
    site: Site
    types: Type
    want: Want = "none"
    clears: bool = False


class Things(NamedTuple):
    """What an expression may stand for, and the zones that it may be found in."""

    types: Type
    zones: frozenset[str] = frozenset({HANDED})


class Deed(NamedTuple):
    """Text that makes a routine happen, with the types of its arguments."""

    routine: str
    site: Site
    types: tuple[Type, ...] = ()


@dataclass
class Usage:
    """All that the text of a game does, as it is written: nothing here is followed into other blocks."""

    uses: list[Use] = field(default_factory=list)
    deeds: list[Deed] = field(default_factory=list)
    # The blocks of the routines and defines that each block uses.
    calls: dict[Block, dict[Block, None]] = field(default_factory=lambda: defaultdict(dict))
    # Each set of types that text speaks of, makes, or moves, with where.
    named: dict[Type, dict[Block, Use]] = field(default_factory=lambda: defaultdict(dict))
    made: list[tuple[Type, Site]] = field(default_factory=list)
    moved: list[tuple[Things, Site]] = field(default_factory=list)
    # The zones that text picks things out of, and does not merely count.
    searched: set[str] = field(default_factory=set)
    resolved: set[Type] = field(default_factory=set)
    offers_actions: bool = False
    tags: set[str] = field(default_factory=set)
    redirected: bool = False
    reactions: list[tuple[ir.Trigger | ir.Replacement, Site]] = field(default_factory=list)
    loops: list[tuple[ir.Expr, Site]] = field(default_factory=list)
    gaps: list[tuple[ir.Gap, Site]] = field(default_factory=list)


def leaves(program: Program, name: str) -> list[Resource]:
    """The attribute, or each counter of a family. The engine's own attributes are no resources."""
    attribute = program.attributes.get(name)
    if attribute is None or name.startswith("#"):
        return []
    return [Resource(attribute.sort, each) for each in attribute.members or (name,)]


def conjuncts(test: ir.Expr) -> tuple[ir.Expr, ...]:
    return test.tests if isinstance(test, ir.Logic) and test.op == "and" else (test,)


class Types:
    """Works out what expressions stand for. A set of types may hold every card, so each sum is done only once."""

    def __init__(self, program: Program) -> None:
        self.program, self.anything = program, program.things | GAME
        self.names: dict[str, Things] = {}
        self._sums: dict[tuple[bool, Type, Type], Type] = {}

    def both(self, one: Type, other: Type) -> Type:
        if (True, one, other) not in self._sums:
            self._sums[True, one, other] = one & other
        return self._sums[True, one, other]

    def either(self, one: Type, other: Type) -> Type:
        if (False, one, other) not in self._sums:
            self._sums[False, one, other] = one | other
        return self._sums[False, one, other]

    def held(self, zone: str) -> Type:
        types, *others = (each.holds for each in self.program.zones[zone])
        for other in others:
            types = self.either(types, other)
        return types

    def of(self, node: ir.Expr) -> Things:
        match node:
            case ir.Var(name) if name in self.names:
                return self.names[name]
            case ir.Const() | ir.Var():
                pass
            case ir.All(types, anywhere):
                return Things(types, frozenset({ANYWHERE} if anywhere else ()))
            case ir.Contents(ir.Place(_, zone)):
                return Things(self.held(zone), frozenset({zone}))
            case ir.Filter(items, var, test):
                return self.narrowed(self.of(items), var, test)
            case ir.Pick(items) | ir.Extreme(items) | ir.Share(items) | ir.Combine("without", items):
                return self.of(items)
            case ir.Combine(_, left, right):
                one, other = self.of(left), self.of(right)
                return Things(self.either(one.types, other.types), one.zones | other.zones)
            case ir.Attribute(_, name) if name in self.program.attributes:
                return Things(self.program.attributes[name].target or NUMBER)
            case ir.Call(name):
                return Things(self.program.definitions[name].type)
        return Things(self.anything)

    def narrowed(self, things: Things, var: str, test: ir.Expr) -> Things:
        for each in conjuncts(test):
            if isinstance(each, ir.Among) and each.items == ir.Var(var):
                group = self.of(each.group)
                zones = things.zones if group.zones & {ANYWHERE, HANDED} else group.zones
                things = Things(self.both(things.types, group.types), zones)
        return things


class _Reader:
    def __init__(self, program: Program) -> None:
        self.program, self.types, self.usage = program, Types(program), Usage()
        self.site = Site(Block("", "", NOWHERE), NOWHERE)
        self.results: dict[str, list[str]] = {}
        self.wanted: dict[tuple[str, Want], None] = {}

    def read(self) -> Usage:
        program = self.program
        for rule in program.rules:
            self._block(rule.block, rule.parts)
        for kind in program.kinds.values():
            self._block(kind.block, kind.parts, {"this": Things(kind.type)})
        for routine in program.routines.values():
            if routine.block:
                self._routine(routine, routine.block)
        self._declarations()
        self._definitions()
        return self.usage

    def _block(
        self, block: Block, nodes: tuple[ir.Node, ...], names: dict[str, Things] | None = None, want: Want = "some"
    ) -> None:
        self.site, self.types.names, self.results = Site(block, block.span), names or {}, {}
        for node in nodes:
            self._visit(node, want)

    def _routine(self, routine: Routine, block: Block) -> None:
        zones = frozenset({ANYWHERE if routine.sort == "action" else HANDED})
        self._block(block, (), {role.name: Things(role.type, zones) for role in routine.roles})
        for role in routine.roles:
            self._name(role.type, "reads", "none")
            for node in (role.pool, *(role.bounds or ())):
                if node:
                    self._visit(node, "none")
        self._visit(routine.opening, "some")
        gates = (Guard(step.test) for step in steps(routine.opening) if isinstance(step, ir.Require))
        with self._within(*gates):
            self._visit(routine.body, "some")

    def _declarations(self) -> None:
        program = self.program
        written: list[tuple[ir.Expr | None, Span]] = [(each.first, each.span) for each in program.orders.tiebreaks]
        written += [(zone.capacity, zone.span) for zones in program.zones.values() for zone in zones]
        for attribute in program.attributes.values():
            parts = dict.fromkeys(
                each for slot in attribute.slots.values() for each in (slot.base, slot.low, slot.high)
            )
            written += [(each, attribute.span) for each in parts]
        for node, span in written:
            if node and not isinstance(node, ir.Const | ir.Gap) and (block := program.block_at(span)):
                self._block(block, (node,), want="none")

    def _definitions(self) -> None:
        """A define is read once for each way in which it is wanted."""
        self.wanted |= {(name, "none"): None for name in self.program.definitions}
        done: set[tuple[str, Want]] = set()
        while pending := [each for each in self.wanted if each not in done]:
            done.update(pending)
            for name, want in pending:
                definition = self.program.definitions[name]
                names = {role.name: Things(role.type) for role in definition.roles}
                self._block(definition.block, (definition.value,), names, want)

    @contextmanager
    def _within(self, *guards: Guard, **changes: Any) -> Iterator[None]:
        outer = self.site
        self.site = changed(outer, guards=outer.guards + guards, **changes)
        yield
        self.site = outer

    def _use(self, verb: Verb, resource: Resource, types: Type, want: Want = "none", clears: bool = False) -> None:
        self.usage.uses.append(Use(verb, resource, self.site, types, want, clears))

    def _attribute(self, verb: Verb, name: str, of: ir.Expr, want: Want = "none", clears: bool = False) -> None:
        resources = leaves(self.program, name)
        if want != "none" and resources[1:]:
            # Any one counter of a family will do, so it is the family that is wanted.
            self._use(verb, Resource("counter", name), self.types.of(of).types, want)
            want = "none"
        for resource in resources:
            self._use(verb, resource, self.types.of(of).types, want, clears)

    def _name(self, types: Type, verb: Verb, want: Want) -> None:
        sites = self.usage.named[types]
        if self.site.block not in sites or (want == "some" and sites[self.site.block].want != "some"):
            sites[self.site.block] = Use(verb, Resource("kind", ""), self.site, types, want)

    def _visit(self, node: ir.Node, want: Want) -> None:
        if type(node) is ir.Const:
            return
        outer = self.site
        if node.span.file and node.span != outer.span:
            self.site = Site(outer.block, node.span, outer.guards, outer.paying)
        if isinstance(node, ir.Expr) and not isinstance(node, ir.Gap):
            self._expression(node, want)
        else:
            self._effect(node)
        self.site = outer

    def _expression(self, node: ir.Expr, want: Want) -> None:
        match node:
            case ir.Var(name):
                for topic in self.results.get(name, ()):
                    self._attribute("reads", topic, ir.NOBODY)
            case ir.Attribute(items, name):
                self._attribute("reads", name, items, want)
                self._visit(items, _ASIDE[want])
            case ir.All(types, anywhere):
                self._name(types, "reads", "none" if anywhere and want != "some" else want)
            case ir.Count(ir.Contents(ir.Place(holders, zone))):
                self._use("reads", Resource("zone", zone), self.types.held(zone), want)
                self._visit(holders, "amount")
            case ir.Contents(ir.Place(holders, zone)) | ir.Filter(ir.Contents(ir.Place(holders, zone))):
                self.usage.searched.add(zone)
                self._use("reads", Resource("zone", zone), self.types.of(node).types, want)
                self._visit(holders, "amount")
                if isinstance(node, ir.Filter):
                    self.types.names[node.var] = self.types.of(node)
                    self._visit(node.test, want)
            case ir.Place(holders, zone):
                # It is handed to other text, which may do anything with it.
                self.usage.searched.add(zone)
                for verb in ("produces", "reads", "consumes"):
                    self._use(verb, Resource("zone", zone), self.types.held(zone))
                self._visit(holders, "amount")
            case ir.Among(ir.Field(_, "to" | "from" | "#subject" | "#place") as items, ir.Place(holders, zone)):
                self._use("reads", Resource("zone", zone), self.types.held(zone))
                self._visit(items, "none")
                self._visit(holders, "none")
            case ir.Not(test):
                self._visit(test, _OPPOSITE[want])
            case ir.Compare(op, left, right):
                for side, other, rising in ((left, right, op[0] == ">"), (right, left, op[0] == "<")):
                    self._visit(side, _compared(op, other, rising, want))
            case ir.Arithmetic("-", left, right) | ir.Combine("without", left, right):
                self._visit(left, want)
                self._visit(right, _OPPOSITE[want])
            case ir.Extreme(items, var, amount, most):
                self._visit(items, want)
                self.types.names[var] = self.types.of(items)
                self._visit(amount, want if most else "none")
            case ir.Filter(items, var, inner) | ir.Quantified(_, items, var, inner) | ir.Total(_, items, var, inner):
                self._visit(items, want)
                self.types.names[var] = self.types.of(items)
                self._visit(inner, want)
            case ir.Pick(items) | ir.Share(items):
                for child in children(node):
                    self._visit(child, want if child is items else _ASIDE[want])
            case ir.Call(name, args):
                self.wanted[name, want] = None
                self.usage.calls[self.site.block][self.program.definitions[name].block] = None
                for _, value in args:
                    self._visit(value, _ASIDE[want])
            case ir.Possible(effect):
                self._possible(effect)
            case _:
                for child in children(node):
                    if not isinstance(child, ir.Gap):
                        self._visit(child, want)

    def _possible(self, effect: ir.Effect) -> None:
        """Asking whether something could be done looks at all that it would change, and changes none of it."""
        usage = self.usage
        self.usage = Usage(calls=usage.calls, named=usage.named, searched=usage.searched)
        self._visit(effect, "none")
        usage.uses += [use._replace(verb="reads", want="none") for use in self.usage.uses]
        self.usage = usage

    def _value(self, value: ir.Expr) -> None:
        if type(value) is ir.Const:
            return
        selects = isinstance(value, _SELECTORS)
        named = isinstance(value, ir.Call) and self.program.definitions[value.name].sort == "things"
        self._visit(value, "some" if selects or named else "amount")

    def _effect(self, node: ir.Node) -> None:
        match node:
            case ir.Act():
                self._act(node, self.program.routines[node.routine])
            case ir.Batch(_, acts, result):
                self._children(node)
                self.results[result] = [self._topic(self.program.routines[act.routine]) for act in acts]
            case ir.Part() | ir.Sequence():
                self._children(node)
            case ir.Let(var, value) | ir.Bind(var, value):
                self._value(value)
                self.types.names[var] = self.types.of(value)
            case ir.ForEach(var, items):
                self.types.names[var] = self.types.of(items)
                self._children(node)
            case ir.If(test, then, otherwise):
                self._visit(test, "some")
                for branch, holds in ((then, True), (otherwise, False)):
                    with self._within(Guard(test, holds)):
                        self._visit(branch or ir.NOTHING, "some")
            case ir.Require(test):
                self._visit(test, "some")
                for each in conjuncts(test):
                    if isinstance(each, ir.Among) and isinstance(each.items, ir.Var):
                        name = each.items.name
                        self.types.names[name] = self.types.narrowed(self.types.of(each.items), name, each)
            case ir.Payment(effect):
                with self._within(paying=True):
                    self._visit(effect, "some")
            case ir.Attempt(effect, chooser, _, then, otherwise):
                with self._within(paying=bool(then or otherwise)):
                    self._visit(effect, "some")
                for part in (chooser, then, otherwise):
                    self._visit(part or ir.NOTHING, "some")
            case ir.Trigger(pattern) | ir.Replacement(pattern):
                self.usage.reactions.append((node, self.site))
                self._visit(pattern, "some")
                with self._within(Guard(pattern), paying=False):
                    self._visit(node.effect, "some")
            case ir.Watch(binds, test, effect):
                for child in (*binds, test):
                    self._visit(child, "some")
                found = (Guard(ir.Quantified("some", each.value, each.var, ir.TRUE)) for each in binds if each.each)
                with self._within(*found, Guard(test)):
                    self._visit(effect, "some")
            case ir.While(test):
                with self._within(Guard(test)):
                    self._children(node)
            case ir.Pattern(routines, _, test):
                for routine in sorted(routines):
                    self._attribute("reads", self._topic(self.program.routines[routine]), ir.NOBODY)
                self._visit(test, "some")
            case ir.Modifier(items, var, name, _, amount):
                self.types.names[var] = self.types.of(items)
                self._attribute("produces", name, items)
                self._value(items)
                self._visit(amount, "amount")
            case ir.Grant(items):
                outer = self.types.names
                self._value(items)
                self.types.names = outer | {"this": self.types.of(items)}
                for granted in node.parts:
                    self._visit(granted, "some")
                self.types.names = outer
            case _:
                self._note(node)
                self._children(node)

    def _children(self, node: ir.Node) -> None:
        tests = (getattr(node, "test", None), getattr(node, "until", None))
        for child in children(node):
            if isinstance(child, ir.Expr) and not any(child is test for test in tests):
                self._value(child)
            else:
                self._visit(child, "some")

    def _note(self, node: ir.Node) -> None:
        match node:
            case ir.Gap():
                self.usage.gaps.append((node, self.site))
            case ir.Edge(period, edge):
                self.usage.deeds.append(Deed(f"#{edge} {period}", self.site))
            case ir.Adjust(tags=tags):
                self.usage.tags |= tags
            case ir.Resolve(items):
                self.usage.resolved.add(self.types.of(items).types)
            case ir.TakeAction():
                self.usage.offers_actions = True
            case ir.Redirect():
                self.usage.redirected = True
            case ir.Repeat(_, None, ir.Expr() as until):
                self.usage.loops.append((until, self.site))

    @staticmethod
    def _topic(routine: Routine) -> str:
        return "" if routine.op in ("start", "end") else routine.topic

    def _act(self, act: ir.Act, routine: Routine) -> None:
        self.usage.tags |= act.tags
        self.usage.deeds.append(Deed(routine.name, self.site, tuple(self.types.of(arg).types for arg in act.args)))
        if routine.block:
            self.usage.calls[self.site.block][routine.block] = None
        if routine.op in ("move", "create"):
            settled = self._place(act, routine.op == "create")
        elif routine.op == "shuffle" and isinstance(act.args[0], ir.Place):
            settled = act.args[0]
        else:
            settled = self._change(act, routine) if routine.topic else None
        for child in children(act):
            if child is not settled:
                self._value(child) if isinstance(child, ir.Expr) else self._visit(child, "some")
            elif isinstance(child, ir.Place):
                self._visit(child.holders, "amount")

    def _change(self, act: ir.Act, routine: Routine) -> ir.Expr | None:
        """Note a change of an attribute. Gives its amount if that is only "all of them", which reads nothing."""
        subject, amount, name = act.args[0], act.args[-1], routine.topic
        if routine.op == "lose":
            everything = amount == ir.Attribute(subject, name) and not self.site.paying
            want: Want = "some" if self.site.paying and amount not in (ir.ZERO, ir.Attribute(subject, name)) else "none"
            self._attribute("consumes", name, subject, want, everything)
            return amount if everything else None
        if routine.op != "stop" and (routine.op == "become" or amount not in (ir.ZERO, ir.NOBODY)):
            self._attribute("produces", name, subject)
        if routine.op in ("stop", "set", "link") or act.duration:
            self._attribute("consumes", name, subject, clears=not self.site.paying)
        return None

    def _place(self, act: ir.Act, is_new: bool) -> ir.Expr | None:
        """Note a move or a creation. Gives its destination, if that is a zone by name."""
        what, to = act.args[0], act.args[2 if is_new else 1]
        if is_new:
            copied = what.items if isinstance(what, ir.Field) else what
            types = frozenset(what.value) if isinstance(what, ir.Const) else self.types.of(copied).types
            if isinstance(what, ir.Const):
                self.usage.made.append((types, self.site))
        else:
            things = self.types.of(what)
            types = things.types
            self.usage.moved.append((things, self.site))
            for zone in sorted(things.zones - {HANDED, ANYWHERE}):
                self._use("consumes", Resource("zone", zone), types)
            if to == ir.NOBODY:
                self._name(types, "consumes", "none")
        zones = [to.zone] if isinstance(to, ir.Place) else [] if to == ir.NOBODY else list(self.program.zones)
        for zone in zones:
            if arriving := self.types.both(types, self.types.held(zone)):
                self._use("produces", Resource("zone", zone), arriving)
        return to if isinstance(to, ir.Place) else None


def _compared(op: str, other: ir.Expr, rising: bool, want: Want) -> Want:
    """What a comparison wants of one side. `rising` is whether more of that side helps it to hold."""
    if op == "=":
        if not isinstance(other, ir.Const):
            return _ASIDE[want]
        rising = other != ir.ZERO
    elif rising and op[1:] and other == ir.ZERO:
        return "none"
    return want if rising else _OPPOSITE[want]


def usage_of(program: Program) -> Usage:
    return _Reader(program).read()
