"""Lower expressions. A choice or roll that is sure to be reached becomes a statement that comes before the rest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import Any

from ...dsl.diagnostics import NOWHERE, Span
from ...dsl.words import add_s
from ..core import nodes as c
from ..core.book import Book
from ..core.points import POINTS, TARGETING, WHOSE_TURN
from ..core.primitives import VIEWS
from ..model import ir
from ..model.builtins import CHOOSE, TARGET
from ..model.program import EFFECT, GAME, Block, Type
from ..model.trees import contains, find, names_read, rewrite
from .shorthand import all_of, any_of, is_const, literal, negated, op, read, reading, seq
from .survey import Survey
from .tracking import Tracker

# The argument by which a define knows each place and occasion of its use, so that each rolls its own dice.
SITE = "#site"


class Expressions:
    """Lowers one unit. `bound` are the names that have a value on every path so far."""

    def __init__(self, book: Book, survey: Survey, params: Sequence[str], *roots: ir.Node | None) -> None:
        self.book, self.survey, self.program = book, survey, survey.program
        self.bound = set(params)
        self.tracker = Tracker(survey)
        self.reads = Counter(each.name for each in find(ir.Var, *roots))
        # Names that stand for another expression, and those that differ from one evaluation to the next.
        self.aliases: dict[str, c.Expr] = {}
        self.scope: list[c.Expr] = [c.Var(SITE)] if SITE in params else []
        # Where statements go that must come first, if there is such a place.
        self.before: list[c.Statement] | None = None
        # In a clause with several members: the names that vary, what is settled once for all, and what is taken.
        self.members: set[str] = set()
        self.shared: list[str] = []
        self.claimed: c.Expr | None = None
        self.is_watching = False
        # Whose "next turn" may be meant: in an action, the one who takes it.
        self.speaker = "you"
        self._names = 0

    def fresh(self) -> str:
        self._names += 1
        return f"%_{self._names}"

    def var(self, name: str) -> c.Expr:
        return self.aliases.get(name) or c.Var(name, optional=name not in self.bound)

    def is_read_outside(self, name: str, node: ir.Node) -> bool:
        return self.reads[name] > sum(each.name == name for each in find(ir.Var, node))

    @contextmanager
    def placing(self, before: list[c.Statement] | None) -> Iterator[None]:
        outer, self.before = self.before, before
        yield
        self.before = outer

    @contextmanager
    def perhaps(self) -> Iterator[None]:
        """For what may not be run: the names that it binds are not sure to be bound afterwards."""
        outer = set(self.bound)
        yield
        self.bound = outer

    def lazily(self, node: ir.Expr) -> c.Expr:
        with self.placing(None):
            return self.value(node)

    def over(self, var: str, items: ir.Expr, lower: Callable[[], c.Expr]) -> c.Expr:
        """What is worked out for each of the items."""
        was_bound, track = var in self.bound, self.tracker.tracks.get(var)
        self.bound.add(var)
        self.scope.append(c.Var(var))
        self.tracker.share(var, items)
        with self.placing(None):
            found = lower()
        self.scope.pop()
        if not was_bound:
            self.bound.discard(var)
        if track:
            self.tracker.tracks[var] = track
        return found

    def twice(self, value: c.Expr) -> tuple[c.Expr, c.Expr]:
        """For a value that is used again after its first use, and is to be worked out once."""
        if isinstance(value, c.Var | c.Const):
            return value, value
        name = self.fresh()
        return c.Name(name, value), c.Var(name, optional=True)

    def amount(self, node: ir.Expr) -> c.Expr:
        value = self.value(node)
        return op("settled", value, span=node.span) if isinstance(value, c.Var) and value.optional else value

    def whole(self, node: ir.Expr, span: Span, natural: bool = False) -> c.Expr:
        value = self.amount(node)
        if isinstance(value, c.Const) and type(value.value) is int:
            return c.Const(max(0, value.value)) if natural else value
        return op("natural" if natural else "whole", value, span=span)

    def value(self, node: ir.Expr) -> c.Expr:
        found: c.Expr = getattr(self, f"_{type(node).__name__.lower()}")(node)
        return found

    # Items

    def _const(self, node: ir.Const) -> c.Expr:
        return c.Const(node.value, span=node.span)

    def _var(self, node: ir.Var) -> c.Expr:
        return self.var(node.name)

    def _gap(self, node: ir.Gap) -> c.Stop:
        block = self.survey.block_at(node.span)
        is_declared = block and block.understood and block.sort != "ruling"
        told = (
            f"the rules have a gap in {block.title}: {node.reason.rstrip('.')}"
            if block and is_declared
            else node.reason
        )
        return c.Stop("gap", literal(told), span=node.span)

    def _all(self, node: ir.All) -> c.Expr:
        if node.types == EFFECT:
            return read("#effects")
        if tested := self.survey.kinds.as_tested(node):
            return self.value(tested)
        if not node.types & self.program.things:
            return c.Stop("gap", literal(f"'{node.noun}' does not say whose, or of which period"), span=node.span)
        return read("#things" if node.anywhere else "#things in play", key=node.types)

    def _place(self, node: ir.Place) -> c.Expr:
        return read("#zone", self.value(node.holders), key=node.zone)

    def _contents(self, node: ir.Contents) -> c.Expr:
        return read("#contents", self.value(node.places))

    def _types_kept(self, node: ir.Filter) -> Type | None:
        """The types of thing that a filter lets through, if it asks nothing else."""
        match node.test:
            case ir.Among(ir.Var(node.var), ir.All(types, True) as group) if types <= self.program.things:
                return None if self.survey.kinds.as_tested(group) else types
        return None

    def _is_idle(self, node: ir.Filter) -> bool:
        """As in "cards in your hand", where a hand holds only cards."""
        types, given = self._types_kept(node), node.items
        while isinstance(given, ir.Filter) and self._is_idle(given):
            given = given.items
        if isinstance(given, ir.All) and self.survey.kinds.as_tested(given):
            return False
        return types is not None and isinstance(given, ir.All | ir.Contents) and self.survey.type_of(given) <= types

    def _filter(self, node: ir.Filter) -> c.Expr:
        items = self.value(node.items)
        if self._is_idle(node) or node.test == ir.TRUE:
            return items
        if (types := self._types_kept(node)) is not None:
            is_narrowed = isinstance(items, c.Op) and items.op == "of type"
            return (
                op("of type", *items.operands, key=types & items.key)
                if isinstance(items, c.Op) and is_narrowed
                else op("of type", items, key=types)
            )
        return c.Select(items, node.var, self.over(node.var, node.items, lambda: self.value(node.test)))

    def _extreme(self, node: ir.Extreme) -> c.Expr:
        items = self.value(node.items)
        score = self.over(node.var, node.items, lambda: self.amount(node.amount))
        return c.Fold("most" if node.most else "least", items, node.var, score)

    def _combine(self, node: ir.Combine) -> c.Expr:
        return op(node.op, self.value(node.left), self.value(node.right))

    def _as_it_was(self, items: ir.Expr, cell: str, fold: str, key: Any = None, span: Span = NOWHERE) -> c.Expr:
        """A thing that has left play since it was picked is read as it last was."""
        things = self.value(items)
        if (sighted := self.tracker.sighted(items, cell)) is None:
            return read(cell, things, key=key, span=span)
        # What only came with an event may be changed by the rest of that event, as a status or a counter often is.
        sightings, attribute = sighted[0], self.program.attributes.get(cell)
        changeable = cell if attribute and attribute.sort != "number" and not sighted[1] else None
        one = c.Var(self.fresh())
        past: c.Expr = c.Fold(
            fold,
            things,
            one.name,
            c.At(read("#as it was", one, sightings, key=changeable), read(cell, one, key=key, span=span)),
        )
        past = (
            all_of(op("some", things), past)
            if fold == "every"
            else op("union", past, c.NOBODY)
            if fold != "sum"
            else past
        )
        return c.Cond(read("#left", sightings), past, read(cell, things, key=key, span=span))

    def _attribute(self, node: ir.Attribute) -> c.Expr:
        if node.name not in self.program.attributes:
            return read(node.name, self.value(node.items))
        sort = self.program.attributes[node.name].sort
        return self._as_it_was(node.items, node.name, {"status": "every", "link": "concatenate"}.get(sort, "sum"))

    def _field(self, node: ir.Field) -> c.Expr:
        if (name := node.name) in ("#controller", "#owner"):
            return self._as_it_was(node.items, name, "concatenate", span=node.span)
        items = self.value(node.items)
        return read(name, items, span=node.span) if name in VIEWS else read("#role", items, key=name)

    def _history(self, node: ir.History) -> c.Expr:
        pattern = node.pattern
        # This may not have been anywhere then, so what it is linked to is read as it is now.
        links = {name for name, each in self.program.attributes.items() if each.sort == "link" and not each.plural}
        if link := next((x for x in find(ir.Attribute, pattern.test) if x.items == ir.THIS and x.name in links), None):
            now = ir.Var(f"{pattern.var} {link.name}")
            then = replace(node, pattern=rewrite(pattern, lambda each: now if each == link else None))
            events = self.over(now.name, link, partial(self._history, then))
            return c.Fold("concatenate", self.value(link), now.name, events)
        whose = self.own_period(node.period, node.span, c.NOBODY) if node.previous else c.NOBODY
        whose = self.value(node.whose) if node.whose else whose
        key = tuple(sorted(pattern.routines)), node.period, node.previous, pattern.minimum, pattern.attempts
        test = self.over(pattern.var, ir.NOBODY, lambda: self.value(pattern.test))
        return c.Select(read("#log", whose, key=key), pattern.var, c.At(read("#then", c.Var(pattern.var)), test))

    def _underway(self, node: ir.UnderWay) -> c.Expr:
        pattern = node.pattern
        test = self.over(pattern.var, ir.NOBODY, lambda: self.value(pattern.test))
        return c.Select(read("#under way", key=(pattern.routines, node.or_tried)), pattern.var, test)

    def _noted(self, node: ir.Noted) -> c.Expr:
        return read("#noted", self.value(node.item), key=(node.name, node.otherwise))

    def own_period(self, period: str, span: Span, otherwise: c.Expr) -> c.Expr:
        """ "You", if you take such periods and "next" and "last" are to be yours."""
        if not (takers := self.program.periods[period] - GAME):
            return otherwise
        you = self.var(self.speaker)
        return c.Cond(all_of(op("is a", you, key=takers), reading(WHOSE_TURN, span)), you, otherwise)

    def _parts(self, node: ir.Parts) -> c.Expr:
        return self._as_it_was(node.items, "#parts", "concatenate", node.label)

    def _catalogue(self, node: ir.Catalogue) -> c.Expr:
        cards = c.Const(
            tuple(kind.id for kind in self.program.kinds.values() if kind.is_card and kind.id in node.types)
        )
        if node.test == ir.TRUE:
            return cards
        test = self.over(node.var, ir.NOBODY, lambda: self.value(node.test))
        return c.Select(cards, node.var, c.At(read("#specimen", c.Var(node.var)), test))

    def _current(self, node: ir.Current) -> c.Expr:
        return read("#current", key=(node.period, True))

    def _view(self, node: ir.View) -> c.Expr:
        sorts = zip_longest(node.args, VIEWS[node.name].takes[: len(node.args)])
        operands = [self.whole(arg, node.span) if sort == "number" else self.value(arg) for arg, sort in sorts]
        return read(node.name, *operands, span=node.span)

    def _call(self, node: ir.Call, member: c.Expr | None = None) -> c.Expr:
        args = {name: self.value(value) for name, value in node.args} | ({"member": member} if member else {})
        if SITE in self.book.define(node.name, False).params:
            args[SITE] = op("list", c.Const(node.span), *self.scope)
        applied = c.Apply(node.name, args, span=node.span)
        for name, value in node.args if self.program.definitions[node.name].sort == "amount" else ():
            if sighted := self.tracker.sighted(value):
                return c.At(read("#as it was", args[name], sighted[0]), applied)
        return applied

    def _either(self, node: ir.Either) -> c.Expr:
        """The point is raised only where its ways differ."""
        (one, first), (other, second) = (self.twice(self.lazily(way)) for way in node.ways)
        return c.Cond(all_of(negated(op("=", one, other)), reading(POINTS[node.point], node.span)), second, first)

    def _cases(self, node: ir.Cases) -> c.Expr:
        block = self.survey.block_at(node.span)
        reason = f"no case of '{block.name if block else 'this'}' covers the situation"
        found: c.Expr = c.Stop("gap", literal(reason), span=node.span)
        for test, value in reversed([(self.lazily(test), self.lazily(value)) for test, value in node.cases]):
            found = value if is_const(test, True) else c.Cond(test, value, found)
        return found

    # Amounts

    def _printed(self, node: ir.Printed) -> c.Expr:
        items = self.value(node.items)
        return read("#standing", items) if node.name == ir.STANDING else read("#printed", items, key=node.name)

    def _symbols(self, node: ir.Symbols) -> c.Expr:
        return op("symbols", self.value(node.faces), key=node.symbol)

    def _unknown(self, node: ir.Unknown) -> c.Expr:
        return read("#unknown", key=(node.low, node.high, node.about), span=node.span)

    def _arithmetic(self, node: ir.Arithmetic | ir.Compare) -> c.Expr:
        return op(node.op, self.amount(node.left), self.amount(node.right), span=node.span)

    def _rounded(self, node: ir.Rounded) -> c.Expr:
        if node.direction == "nearest":
            return op("floor", op("+", self.amount(node.amount), op("/", c.ONE, c.Const(2))))
        return op("ceiling" if node.direction == "up" else "floor", self.amount(node.amount))

    def _count(self, node: ir.Count) -> c.Expr:
        items = self.value(node.items)
        is_mixed = isinstance(node.items, ir.History) and self.survey.is_mixed(node.items.pattern)
        return op("count", read("#occasion", items) if is_mixed else items)

    def _total(self, node: ir.Total) -> c.Expr:
        match node.amount:
            case ir.Attribute(ir.Var(node.var), name) if node.op == "sum" and name in self.program.attributes:
                if self.program.attributes[name].sort in ("counter", "number"):
                    return self.value(ir.Attribute(node.items, name))
        items = self.value(node.items)
        return c.Fold(
            node.op, items, node.var, self.over(node.var, node.items, lambda: self.amount(node.amount)), span=node.span
        )

    def _reach(self, wanted: Any, start: ir.Expr, goal: ir.Expr, through: ir.Expr | None) -> c.Expr:
        space = self.fresh()
        ends = self.value(start), self.lazily(goal)
        passable = self.over(space, ir.NOBODY, lambda: self.within(c.Var(space), through)) if through else None
        return c.Reach(wanted, *ends, space, passable)

    def _distance(self, node: ir.Distance) -> c.Expr:
        length = self._reach("distance", node.start, node.goal, node.through)
        if node.lenient:
            return length
        first, again = self.twice(length)
        gap = c.Stop("gap", "this asks for a distance between things that no path joins", span=node.span)
        return c.Cond(op("=", first, c.Const(ir.FAR)), gap, again)

    def _steps(self, node: ir.Steps) -> c.Expr:
        return self._reach("farther" if node.away else "nearer", node.piece, node.goal, node.through)

    # Conditions

    _compare = _arithmetic

    def _not(self, node: ir.Not) -> c.Expr:
        return negated(self.value(node.test))

    def _logic(self, node: ir.Logic) -> c.Expr:
        tests = [*map(self.value, node.tests[:1]), *map(self.lazily, node.tests[1:])]
        return all_of(*tests) if node.op == "and" else any_of(*tests)

    def _quantified(self, node: ir.Quantified) -> c.Expr:
        items, var = self.value(node.items), node.var
        test = self.over(var, node.items, lambda: self.value(node.test))
        is_kept = self.is_read_outside(var, node)
        if is_kept and node.op == "some":
            return op("some", c.Name(var, items if is_const(test, True) else c.Select(items, var, test)))
        if not is_kept and node.op != "every" and is_const(test, True):
            return op("some", items)
        first, again = self.twice(items) if is_kept or self.is_watching else (items, items)
        holds: c.Expr = c.Fold("every" if node.op == "every" else "some", first, var, test)
        match test:
            case c.Op("is a", (c.Var(name),), types) if name == var and node.op == "every" and not is_kept:
                first, again = self.twice(items)
                holds = any_of(op("is a", first, key=types), negated(again))
        if is_kept:
            holds = op("only", op("list", holds, c.Name(var, again)))
        # An "as soon as every ..." rule is not set off by there being none.
        return all_of(holds, op("some", again)) if self.is_watching and node.op == "every" else holds

    def _among(self, node: ir.Among) -> c.Expr:
        items = self.value(node.items)
        with self.placing(None):
            return self.within(items, node.group, node.items)

    def within(self, items: c.Expr, group: ir.Expr, written: ir.Expr = ir.NOBODY) -> c.Expr:
        """That there are items, and all are in the group. Most groups can tell without listing their members."""
        match group:
            case ir.All() if tested := self.survey.kinds.as_tested(group):
                return self.within(items, tested, written)
            case ir.All(types, anywhere) if anywhere or not types & self.program.things:
                return op("is a", items, key=types)
            case ir.All(types):
                first, again = self.twice(items)
                return all_of(op("is a", first, key=types), read("#is in play", again))
            case ir.Contents(places):
                return read("#inside", items, self.value(places))
            case ir.Filter(inner) if self._is_idle(group):
                return self.within(items, inner, written)
            case ir.Filter(inner, var, test):
                first, again = self.twice(items)
                inside = self.within(first, inner, written)
                if (kept := self._types_kept(group)) is not None:
                    return all_of(inside, op("is a", again, key=kept))
                return all_of(inside, c.Fold("every", again, var, self.over(var, written, lambda: self.value(test))))
            case ir.Combine(how, left, right):
                first, again = self.twice(items)
                one = c.Var(self.fresh())
                sides = [
                    self.over(one.name, written, partial(self.within, one, each, written)) for each in (left, right)
                ]
                test_one = any_of(*sides) if how == "union" else all_of(sides[0], negated(sides[1]))
                return all_of(op("some", first), c.Fold("every", again, one.name, test_one))
            case ir.Call():
                first, again = self.twice(items)
                return all_of(op("some", first), self._call(group, again))
        first, again = self.twice(items)
        listed = self.value(group)
        is_plain = isinstance(listed, c.Var | c.Const)
        return op("within", items, listed) if is_plain else all_of(op("some", first), op("within", again, listed))

    def _sight(self, node: ir.Sight) -> c.Expr:
        return read("#in sight", self.value(node.items), self.value(node.viewer), key=node.how, span=node.span)

    # Decisions

    def _insecret(self, node: ir.InSecret) -> c.Expr:
        return read("#in secret", self.value(node.who), key=node.is_together)

    def decided(self, offer: c.Offer, is_shared: bool = False) -> c.Expr:
        """One that `is_shared` is made once for all the members of a clause."""
        if self.before is None:
            return c.Open(offer, op("list", *self.scope), span=offer.span)
        choice = c.Choose(self.fresh(), offer, span=offer.span)
        if is_shared and self.members:
            self.shared.append(choice.var)
            self.before.append(c.If(negated(c.Var(choice.var, optional=True)), choice))
            return c.Var(choice.var, optional=True)
        self.before.append(choice)
        return c.Var(choice.var)

    def choosable(self, node: ir.Pick, items: c.Expr, chooser: c.Expr) -> c.Expr:
        for name in (name for name in (CHOOSE, TARGET) if ("permit", name) in self.book.index):
            one = c.Var(self.fresh())
            event = c.Propose(self.program.routines[name], {"subject": chooser, "chosen": one}, span=node.span)
            allowed = read("#permitted", event)
            if name == TARGET and not node.targeted:
                allowed = any_of(allowed, reading(TARGETING, node.span))
            items = c.Select(items, one.name, allowed)
        return items

    def _pick(self, node: ir.Pick) -> c.Expr:
        items, chooser = self.value(node.items), self.value(node.chooser)
        if node.how in ("first", "last") and self.survey.is_everyone_seated(node.items):
            items = read("#in turn", items, c.NOBODY, key="changed")
        if self.claimed:
            items = op("without", items, self.claimed)
        if node.how == "choice":
            items = self.choosable(node, items, chooser)
        least = self.whole(node.least, node.span, natural=True)
        most: c.Expr | None = least
        if node.most != node.least:
            most = self.whole(node.most, node.span, natural=True) if node.most else None
        if not is_const(least, 0):
            legal = " legal" if contains(node.items, ir.Possible) else ""
            items = op(
                "enough",
                items,
                least,
                key=(f"there is {{}}{legal} to be '{literal(node.about)}'", node.about * node.promised),
                span=node.span,
            )
        if node.how in ("first", "last"):
            return op(node.how, items, most) if most else items
        if node.how in ("top", "bottom"):
            return read(f"#{node.how}", items, most) if most else items
        kinds: dict[str, c.DecisionKind] = {"the": "tie", "random": "chance", "choice": "choice"}
        least = most or least if node.how == "the" else least
        offer = c.Offer(kinds[node.how], node.about, items, least, most, chooser, span=node.span)
        return self.decided(offer, node.how == "the" and not self.claimed and not names_read(node) & self.members)

    def _share(self, node: ir.Share) -> c.Expr:
        items, total = self.value(node.items), self.whole(node.total, node.span, natural=True)
        limit = self.over(
            node.var, node.items, lambda: self.whole(node.limit, node.span, True) if node.limit else total
        )
        chooser, limits = self.value(node.chooser), c.Fold("list", items, node.var, limit)
        return self.decided(
            c.Offer(
                "choice",
                f"the shares in '{node.about}'",
                items,
                total,
                total,
                chooser,
                "shares",
                limits,
                span=node.span,
            )
        )

    def _chosennumber(self, node: ir.ChosenNumber) -> c.Expr:
        ends = (self.whole(end, node.span) for end in (node.low, node.high))
        numbers = op("range", *ends, key=(node.about, True), span=node.span)
        offer = c.Offer("choice", node.about, numbers, c.ONE, c.ONE, self.value(node.chooser), "plain", span=node.span)
        return op("only", self.decided(offer))

    def _dice(self, node: ir.Dice) -> c.Expr:
        count = self.whole(node.count, node.span, natural=True)
        totals = op("range", count, op("*", count, c.Const(node.sides)), span=node.span)
        ways = op("ways", count, key=node.sides, span=node.span)
        offer = c.Offer(
            "chance", f"d{node.sides}", totals, c.ONE, c.ONE, c.NOBODY, "dice", weights=ways, span=node.span
        )
        return op("only", self.decided(offer, is_shared=True))

    def _roll(self, node: ir.Roll) -> c.Expr:
        die, count = self.program.dice[node.die], self.whole(node.count, node.span, natural=True)
        faces = Counter(die.faces)
        labels = {
            face: " and ".join(f"{times} {add_s(name)}" if times > 1 else name for name, times in Counter(face).items())
            for face in faces
        }
        options, weights = cited(c.Const(tuple(faces)), die.block), c.Const(tuple(faces.values()))
        count = c.Cond(op("ways", count, span=node.span), count, count)
        kind: c.DecisionKind = "unknown" if die.unknown_odds else "chance"
        about = f"the roll of the {die.name}"
        return self.decided(
            c.Offer(kind, about, options, count, count, c.NOBODY, "plain", None, weights, labels, span=node.span)
        )

    def statement(self, build: Callable[[], c.Statement]) -> c.Statement:
        """What is built, after the choices that its expressions need."""
        before: list[c.Statement] = []
        with self.placing(before):
            built = build()
        return seq(*before, built)


def cited(value: c.Expr, block: Block) -> c.Expr:
    return read("#cited", value, key=block)
