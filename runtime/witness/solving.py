"""Work back from a condition in the core to changes of a situation that would make it come out as wanted.

Each method gives drafts, the likeliest first. Only a run shows whether one works.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain, islice, product
from math import ceil, floor
from typing import Any, NamedTuple

from ...compiler.checks.suspects import in_turns
from ...compiler.core import nodes as c
from ...compiler.model.program import SQUARE, Kind, Type
from ...compiler.model.typesets import any_of
from ..engine.decisions import RefusedError, StoppedError, UndecidedError
from ..engine.records import Env, Event, Place
from .drafts import Draft, Editor
from .probing import bindings

COMPARISONS = ("=", "<", "<=", ">", ">=")
_ROUNDINGS = ("floor", "ceiling", "whole", "natural", "settled")
# These give some of the items of their first operand.
_NARROWING = ("enough", "first", "last", "gather", "only", "#top", "#bottom", "#cited", "#in turn", "#occasion")
_OF_EVENTS = ("#subject", "#role")
_MOST_ADDED, _MOST_STEPS, _MOST_COMPARED = 20, 900, 4
Drafts = Iterator[Draft]


class Scope(NamedTuple):
    """The values of names, what each stands for, and for a define's arguments the scope that they were given in."""

    env: Env
    names: Mapping[str, c.Expr]
    args: Mapping[str, tuple[c.Expr, Scope]] = {}

    def having(self, var: str, item: Any) -> Scope:
        return self._replace(env={**self.env, var: (item,)})


def is_number(value: Any) -> bool:
    return type(value) in (int, Fraction)


def bounding(op: str, other: Any, holds: bool) -> list[Any]:
    """The nearest values at which `value op other` comes out so."""
    if op == "=":
        return [other] if holds else [floor(other) + 1, ceil(other) - 1]
    op = op if holds else {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}[op]
    return [{"<": ceil(other) - 1, "<=": floor(other), ">": floor(other) + 1, ">=": ceil(other)}[op]]


def _second(step: Callable[[Draft], Drafts], draft: Draft) -> Drafts:
    return islice(step(draft), 1, 2)


class Solver:
    """`is_lost` once it has met something that it cannot work back from."""

    def __init__(self, editor: Editor) -> None:
        self.edit, self.program, self.book = editor, editor.program, editor.then.rules.book
        self.is_lost, self._steps = False, 0

    def value(self, draft: Draft, node: c.Expr, scope: Scope) -> Any:
        """None if it cannot be told."""
        with suppress(StoppedError, RefusedError, UndecidedError, KeyError, IndexError, TypeError):
            return draft.state.rules.values[node](draft.state, scope.env)
        return None

    def items(self, draft: Draft, node: c.Expr, scope: Scope) -> tuple[Any, ...]:
        node, scope = self.bare(draft, node, scope) if isinstance(node, c.Op) and node.op == "enough" else (node, scope)
        found = self.value(draft, node, scope)
        return found if type(found) is tuple else ()

    def _lost(self, *hoped: Draft) -> Drafts:
        """A test that cannot be followed may yet hold, so the rest of a condition is still worked on."""
        self.is_lost = True
        return iter(hoped)

    def _is_spent(self) -> bool:
        self._steps += 1
        self.is_lost |= self._steps > _MOST_STEPS
        return self._steps > _MOST_STEPS

    def bare(self, draft: Draft, node: c.Expr, scope: Scope) -> tuple[c.Expr, Scope]:
        """What it comes to, without the names, defines, casts and cases that only pass a value on."""
        followed: set[str] = set()
        while not self._is_spent():
            match node:
                case c.Name(_, inner) | c.At(_, inner) | c.Open(c.Offer(options=inner)):
                    node = inner
                case c.Op("only", (c.Op("list", (inner, *_)),)):
                    node = inner
                case c.Op(op, (inner, *_)) | c.Read(op, (inner, *_)) if op in _NARROWING or op in _ROUNDINGS:
                    node = inner
                case c.Op("concatenate", (*_, inner)) | c.Op("union" | "without", (inner, c.Const() | c.Read("#gone"))):
                    node = inner
                case c.Cond(c.Read("#left"), _, inner) | c.Op("without", (inner, c.Read("#left"))):
                    node = inner
                case c.Cond(test, then, otherwise):
                    node = then if self.value(draft, test, scope) else otherwise
                case c.Var(name) if name in scope.args:
                    node, scope = scope.args[name]
                    followed = set()
                case c.Var(name) if name in scope.names and name not in followed and not self._is_one_of(scope, name):
                    followed.add(name)
                    node = scope.names[name]
                case c.Apply(define, args) if define in self.program.definitions:
                    node = self.book.define(define, "member" in args).body
                    env = {name: self.value(draft, each, scope) for name, each in args.items()}
                    scope = Scope(env, bindings(node), {name: (each, scope) for name, each in args.items()})
                    self.value(draft, node, scope)
                    followed = set()
                case _:
                    break
        return node, scope

    @staticmethod
    def _is_one_of(scope: Scope, name: str) -> bool:
        """Whether it is a roll, which no change of the situation settles."""
        source = scope.names[name]
        return isinstance(source, c.Op) and source.op == "range"

    def all(self, draft: Draft, steps: Sequence[Callable[[Draft], Drafts]]) -> Drafts:
        if not steps:
            yield draft
        for each in islice(steps[0](draft), 3) if steps else ():
            rest = self.all(each, steps[1:])
            # The state does not show a move that was changed, so the rest may have to wait for the next run.
            yield from islice(chain(rest, [each] * (each.situation.moves != draft.situation.moves)), 1)
            yield from rest

    # Truths

    def truth(self, draft: Draft, node: c.Expr, scope: Scope, holds: bool) -> Drafts:
        now = self.value(draft, node, scope)
        if now is not None and bool(now) == holds:
            return iter([draft])
        if type(now) is tuple:
            return self.sized(draft, node, scope, int(holds))
        node, scope = self.bare(draft, node, scope)
        return iter(()) if self._is_spent() else self._turned(draft, node, scope, holds, now)

    def _turned(self, draft: Draft, node: c.Expr, scope: Scope, holds: bool, now: Any) -> Drafts:
        def wish(test: c.Expr, its: Scope = scope) -> Callable[[Draft], Drafts]:
            return lambda each: self.truth(each, test, its, holds)

        match node:
            case c.Const() | c.Read("#mode" | "#reading"):
                pass
            case c.Can() | c.Read("#permitted" | "#legal"):
                yield from self._lost(draft)
            case c.Op("not", (inner,)):
                yield from self.truth(draft, inner, scope, not holds)
            case c.Op("and" | "or" as op, tests) if (op == "and") == holds:
                yield from self.all(draft, [*map(wish, tests)])
            case c.Op("and" | "or", tests):
                yield from in_turns(wish(test)(draft) for test in tests[:: 1 if holds else -1])
            case c.Op(op, (left, right)) if op in COMPARISONS:
                yield from self._compared(draft, op, left, right, scope, holds)
            case c.Op("some", (items,)):
                yield from self.sized(draft, items, scope, int(holds))
            case c.Op("within", (c.Const((str(tag),)), c.Read("#tags", (events,)))):
                yield from self.edit.tagged(draft, tag, holds, self._routine(draft, events, scope))
            case c.Op("within", (items, group)):
                yield from self._within(draft, items, group, scope, holds)
            case c.Fold("some" | "every" as op, items, var, test):
                members = [scope.having(var, each) for each in self.items(draft, items, scope)]
                if (op == "every") == holds:
                    yield from self.all(draft, [wish(test, each) for each in members])
                    return
                yield from (each for member in members[:2] for each in wish(test, member)(draft))
                for grown, new in self._grown(draft, items, scope):
                    yield from wish(test, scope.having(var, new))(grown)
            case c.Op("is a", (items,)) | c.Read(_, (items, *_)) if not is_number(now):
                yield from self._of_things(draft, node, items, scope, holds)
            case _ if is_number(now):
                yield from (
                    each for aim in ((1, -1) if holds else (0,)) for each in self.number(draft, node, scope, aim)
                )
            case _:
                yield from self._lost(draft)

    def _of_things(self, draft: Draft, node: Any, items: c.Expr, scope: Scope, holds: bool) -> Drafts:
        """Make a test of one thing come out so: by changing the thing, or else by having another in its place."""
        things = self.items(draft, items, scope)
        if not things:
            for grown, new in self._grown(draft, items, scope) if holds else ():
                yield from self._passing(grown, node, new, scope, holds)
                yield grown
            return
        yield from self.all(
            draft,
            [
                partial(self._passing, node=node, thing=x, scope=scope, holds=holds)
                for x in things[: None if holds else 1]
            ],
        )
        if isinstance(node, c.Op):
            for added, new in self.edit.added(draft, node.key if holds else self.program.things - node.key):
                yield from self.joined(added, new, items, scope)

    def _passing(self, draft: Draft, node: Any, thing: Any, scope: Scope, holds: bool) -> Drafts:
        edit = self.edit
        match node:
            case c.Op("is a", _, types) if (draft.state.types.get(thing) in types) == holds:
                yield draft
            case c.Op("is a", _, types):
                yield from edit.retyped(draft, thing, types if holds else self.program.things - types)
            case c.Read("#is in play"):
                yield from edit.put(draft, thing, holds)
            case c.Read("#inside", (_, places)) if holds:
                yield from self._moved_into(draft, thing, places, scope)
                yield from self._within(draft, c.Const((thing,)), c.Read("#contents", (places,)), scope, holds)
            case c.Read("#inside"):
                yield from (each for active in (False, True) for each in edit.put(draft, thing, active))
            case c.Read(cell) if cell in self.program.attributes:
                yield from edit.given(draft, thing, cell, int(holds))
            case _:
                yield from self._lost()

    def _compared(self, draft: Draft, op: str, left: c.Expr, right: c.Expr, scope: Scope, holds: bool) -> Drafts:
        one, other = (self.value(draft, each, scope) for each in (left, right))
        if isinstance(left, c.Reach) and left.wanted == "distance" and not self.items(draft, left.goal, scope):
            # There is nothing to be near, so the square underfoot is made such a one.
            squares = (draft.state.values.get((x, SQUARE), ()) for x in self.items(draft, left.start, scope)[:1])
            yield from (x for square in chain(*squares) for x in self.joined(draft, square, left.goal, scope))
        if is_number(one) and is_number(other):
            mirrored = op.translate(str.maketrans("<>", "><"))
            for side, how, against in ((left, op, other), (right, mirrored, one)):
                yield from (x for aim in bounding(how, against, holds) for x in self.number(draft, side, scope, aim))
        elif type(one) is tuple and type(other) is tuple and not isinstance(right, c.Const):
            yield from self._within(draft, left, right, scope, holds)
        elif not isinstance(right, c.Const) or type(other) is not tuple:
            yield from self._lost()

    def _within(self, draft: Draft, items: c.Expr, group: c.Expr, scope: Scope, holds: bool) -> Drafts:
        things, members = (self.items(draft, each, scope) for each in (items, group))
        if holds:
            yield from (each for thing in things[:1] for each in self.joined(draft, thing, group, scope))
            yield from (each for member in members[:2] for each in self.joined(draft, member, items, scope))
            if not things and not members:
                yield from self.sized(draft, group, scope, 1)
            return
        for thing in things[:1]:
            match self.bare(draft, items, scope):
                case c.Read("#owner", (owned,)), its:
                    for card, (each, other) in product(
                        self.items(draft, owned, its)[:1], islice(self.edit.others(draft, thing), 1)
                    ):
                        yield from self.edit.lent(each, card, other)
            yield from self._parted(draft, thing, group, scope)
            yield from (
                x for each, other in self.edit.others(draft, thing) for x in self.joined(each, other, items, scope)
            )

    # Numbers

    def number(self, draft: Draft, node: c.Expr, scope: Scope, aim: Any) -> Drafts:
        node, scope = self.bare(draft, node, scope)
        now = self.value(draft, node, scope)
        if now == aim or isinstance(node, c.Const) or self._is_spent():
            return
        if not is_number(now):
            yield from self._lost()
            return
        match node:
            case c.Read(cell, (items,)) if cell in self.program.attributes:
                name = (self.program.attributes[cell].members or (cell,))[0]
                things = self.items(draft, items, scope)
                for each, thing in [(draft, x) for x in things[:2]] or self._grown(draft, items, scope):
                    drafts = [*self.edit.shifted(each, thing, name, aim - now)]
                    yield from drafts
                    # A floor may hide how far below it a discount has taken the number.
                    for more in range(1, 4) if aim > now and cell in self.edit.caster.stock.causes.modifiers else ():
                        if drafts and self.value(drafts[0], node, scope) == now:
                            yield from (drafts := [*self.edit.shifted(each, thing, name, aim - now + more)])
            case c.Op("count", (items,)):
                yield from self.sized(draft, items, scope, ceil(aim)) if aim >= 0 else ()
            case c.Op("+" | "-" | "*" | "/" | "min" | "max" as op, sides):
                yield from self._worked(draft, op, sides, scope, aim)
            case c.Read("#amount" | "#attempted" | "#role", (events,)):
                if not self.items(draft, events, scope):
                    yield from self.sized(draft, events, scope, 1)
                routine = self._routine(draft, events, scope)
                yield from (drafts := [*self.edit.amounted(draft, aim - now, routine)])
                logs = (x for x in c.walk(events) if isinstance(x, c.Read) and x.cell == "#log")
                for log in islice(logs, not drafts and aim > now):
                    # No move has that amount in it, so an earlier one makes up what is missing.
                    for each in self.edit.preceded(draft, name := routine or log.key[0][0], 1):
                        yield from self.edit.amounted(each, aim - now, name, is_whole=True)
            case c.Var(name) if name not in scope.names:
                yield from self.edit.amounted(draft, aim - now)
            case c.Fold("sum" | "max" | "min" as op, items, var, each_value):
                for member in (scope.having(var, each) for each in self.items(draft, items, scope)[:2]):
                    if is_number(its := self.value(draft, each_value, member)):
                        yield from self.number(draft, each_value, member, its + aim - now if op == "sum" else aim)
                yield from (grown for grown, _ in self._grown(draft, items, scope))
            case c.Fold("distinct", items, _, c.Read("#type")):
                is_more = aim > now
                yield from (
                    self._varied(draft, items, scope, ceil(aim - now))
                    if is_more
                    else self.sized(draft, items, scope, max(0, floor(aim)))
                )
            case c.Reach("distance", start, goal):
                pieces = [x for side in (start, goal) for x in self.items(draft, side, scope)[:1]]
                for piece in sorted(pieces, key=lambda each: each in self.edit.origin.things):
                    yield from islice(
                        (x for x in self.edit.placed(draft, piece) if self.value(x, node, scope) == aim), 1
                    )
            case c.Var() | c.Read("#unknown" | "#printed" | "#capacity"):
                pass
            case _:
                yield from self._lost()

    def _worked(self, draft: Draft, op: str, sides: Sequence[c.Expr], scope: Scope, aim: Any) -> Drafts:
        left, right = values = [self.value(draft, each, scope) for each in sides]
        if not all(map(is_number, values)):
            return
        if op in ("min", "max"):
            short = [x for x, its in zip(sides, values, strict=True) if (its < aim if op == "min" else its > aim)]
            if short:
                yield from self.all(draft, [partial(self.number, node=x, scope=scope, aim=aim) for x in short])
                return
        aims = {
            "+": (aim - right, aim - left),
            "-": (aim + right, left - aim),
            "*": (Fraction(aim) / right if right else left or 1, Fraction(aim) / left if left else right or 1),
            "/": (aim * right, right),
        }.get(op, (aim, aim))
        yield from (
            each for side, its in zip(sides, aims, strict=True) for each in self.number(draft, side, scope, its)
        )

    # Items

    def _routine(self, draft: Draft, events: c.Expr, scope: Scope) -> str:
        return next((x.routine.name for x in self.items(draft, events, scope) if isinstance(x, Event)), "")

    def sized(self, draft: Draft, node: c.Expr, scope: Scope, size: int) -> Drafts:
        """With this many items. Drafts that plainly have them come first."""
        drafts = [*islice(self._resized(draft, node, scope, size), _MOST_COMPARED)]
        return iter(sorted(drafts, key=lambda each: len(self.items(each, node, scope)) != size))

    def _resized(self, draft: Draft, node: c.Expr, scope: Scope, size: int) -> Drafts:
        node, scope = self.bare(draft, node, scope)
        while not size and isinstance(node, c.Fold) and node.op in ("most", "least"):
            node, scope = self.bare(draft, node.items, scope)
        members = self.items(draft, node, scope)
        if isinstance(node, c.Read) and node.cell == "#parts" and type(node.key) is str and size < 2:
            for thing in self.items(draft, node.operands[0], scope)[:1]:
                bearers = self.edit.caster.stock.labelled(node.key)
                drafts = [*self.edit.retyped(draft, thing, bearers if size else self.program.things - bearers)]
                drafts += self._granted(draft, thing, node.key) if size and not drafts else ()
                yield from drafts or self._lost()
        elif len(members) > size:
            partings = [partial(self._parted, thing=x, node=node, scope=scope) for x in members[size:]]
            each_way = self.all(draft, partings)
            yield from islice(each_way, 1)
            # Where all go the second way, another count that they are part of may stay as it is.
            yield from self.all(draft, [partial(_second, each) for each in partings]) if partings[1:] else ()
            yield from each_way
        elif size - len(members) > _MOST_ADDED:
            yield from self._lost()
        elif isinstance(node, c.Select) and isinstance(log := node.items, c.Read) and log.cell == "#log":
            for event in [each for each in self.items(draft, log, scope) if each not in members][:1]:
                yield from self.truth(draft, node.test, scope.having(node.var, event), True)
            yield from (x for name in log.key[0][:2] for x in self.edit.preceded(draft, name, size - len(members)))
        else:
            more = [lambda each: (grown for grown, _ in self._grown(each, node, scope))] * (size - len(members))
            yield from self.all(draft, more)

    def _granted(self, draft: Draft, thing: str, label: str) -> Drafts:
        """With a card that gives the thing a keyword: by standing in play, or by having been resolved."""
        causes = self.edit.caster.stock.causes
        for giver in self.edit.caster.stock.givers(label)[:2]:
            node = self.book.standing(causes.texts[giver])
            if isinstance(maker := causes.makers.get(id(giver.lasting)), Kind):
                yield from self.edit.after(draft, maker)
            elif giver.kind and isinstance(node, c.Modify):
                there = [(draft, x) for x, kind in draft.situation.things.items() if kind in giver.kind.type]
                for each, card in there[:1] or self.edit.added(draft, giver.kind.type):
                    holder = each.situation.places.get(card, Place(card, "")).holder
                    its = Scope({"this": (card,), "you": (holder,), node.var: (thing,)}, bindings(node))
                    tests = [partial(self.truth, node=x, scope=its, holds=True) for x in (node.conditions, node.covers)]
                    yield from islice(self.all(each, tests), 1)

    def _varied(self, draft: Draft, items: c.Expr, scope: Scope, more: int) -> Drafts:
        """With so many more cards among the items, each of a name that none of them has."""
        there = {draft.state.types.get(each) for each in self.items(draft, items, scope)}
        types = (self._types(draft, items, scope) or frozenset()) & self.program.things
        cards = self.edit.caster.stock.kinds_among(types)[2] if types else []
        others = sorted((x for x in cards if x not in there), key=lambda each: len(self.program.kinds[each].parts))

        def adding(card: str, each: Draft) -> Drafts:
            return (
                x
                for new, thing in self.edit.added(each, frozenset([card]))
                for x in self.joined(new, thing, items, scope)
            )

        return self.all(draft, [partial(adding, each) for each in others[:more]]) if others else self._lost()

    def _grown(self, draft: Draft, node: c.Expr, scope: Scope) -> Iterator[tuple[Draft, str]]:
        """With one more item: a new thing, or one that is there already."""
        types, members = self._types(draft, node, scope), self.items(draft, node, scope)
        self.is_lost |= types is None
        there = [x for x, kind in draft.situation.things.items() if kind in (types or ()) and x not in members]
        first = [(draft, x) for x in there if x not in draft.situation.places][:2]
        later = [(draft, x) for x in there if x in draft.situation.places and not self.edit.is_bearer(draft, x)][:1]
        for pool in (first, self.edit.added(draft, types or frozenset()), later):
            for each, thing in pool:
                yield from ((joined, thing) for joined in islice(self.joined(each, thing, node, scope), 2))

    def _types(self, draft: Draft, node: c.Expr, scope: Scope) -> Type | None:
        node, scope = self.bare(draft, node, scope)
        match node:
            case c.Read("#things" | "#things in play", _, types):
                return types  # type: ignore[no-any-return]
            case c.Op("of type", (inner,), types):
                wider = self._types(draft, inner, scope)
                return types & wider if wider else types  # type: ignore[no-any-return]
            case c.Read("#contents", (places,)):
                zone, _ = self.bare(draft, places, scope)
                names = [zone.key] if isinstance(zone, c.Read) and zone.cell == "#zone" else self.program.zones
                return any_of(each.holds for name in names for each in self.program.zones[name])
            case c.Select(inner) | c.Fold("most" | "least", inner) | c.Op("without" | "union", (inner, _)):
                return self._types(draft, inner, scope)
            case c.Read("#source" | "#neighbours" | "#next" | "#previous"):
                return self.program.things
            case c.Read("#current", _, (period, _)):
                return self.program.periods[period]
            case c.Read(cell) if cell in self.program.attributes:
                return self.program.attributes[cell].target
            case c.Var() | c.Const() | c.Read("#subject" | "#role" | "#controller" | "#owner"):
                return frozenset()
        return None

    def joined(self, draft: Draft, thing: Any, node: c.Expr, scope: Scope) -> Drafts:
        """With this among the items."""
        members = self.items(draft, node, scope)
        node, scope = self.bare(draft, node, scope)
        if thing in members:
            yield draft
        elif not self._is_spent():
            yield from self._joined(draft, thing, node, scope, members)

    def _moved_into(self, draft: Draft, thing: Any, places: c.Expr, scope: Scope) -> Drafts:
        """Where the zone's holder must pass a test, as "a stunned player's hand", the thing's own is made to."""
        yield from (x for place in self.items(draft, places, scope)[:2] for x in self.edit.moved(draft, thing, place))
        match self.bare(draft, places, scope), draft.situation.places.get(thing):
            case (c.Read("#zone", (holders,), zone), its), Place(holder):
                for each in islice(self.joined(draft, holder, holders, its), 2):
                    is_there = each.situation.places.get(thing) == (place := Place(holder, zone))
                    yield from () if each is draft else [each] if is_there else self.edit.moved(each, thing, place)

    def _joined(self, draft: Draft, thing: Any, node: c.Expr, scope: Scope, members: tuple[Any, ...]) -> Drafts:
        edit = self.edit
        match node:
            case c.Const() | c.Var("this"):
                pass
            case c.Select(inner, var, test):
                for each in self.joined(draft, thing, inner, scope):
                    yield from self.truth(each, test, scope.having(var, thing), True)
            case c.Fold("most" | "least", inner, var, score):
                best = self.value(draft, score, scope.having(var, members[0])) if members else None
                for each in self.joined(draft, thing, inner, scope):
                    is_level = best is None or self.value(each, score, scope.having(var, thing)) == best
                    yield from [each] if is_level else self.number(each, score, scope.having(var, thing), best)
            case c.Op("of type", (inner,), types):
                for each in self._passing(draft, c.Op("is a", (), types), thing, scope, True):
                    yield from self.joined(each, thing, inner, scope)
            case c.Read("#things" | "#things in play" as cell, _, types):
                for each in self._passing(draft, c.Op("is a", (), types), thing, scope, True):
                    is_there = cell == "#things" or thing in self.items(each, node, scope)
                    yield from [each] if is_there else edit.put(each, thing, True)
            case c.Op("union", sides):
                yield from (each for side in sides for each in self.joined(draft, thing, side, scope))
            case c.Op("without", (inner, others)):
                if thing not in self.items(draft, others, scope):
                    yield from self.joined(draft, thing, inner, scope)
                else:
                    yield from self._parted(draft, thing, others, scope)
            case c.Read("#contents", (places,)):
                yield from self._moved_into(draft, thing, places, scope)
            case c.Read("#zone", (holders,), zone) if isinstance(thing, Place):
                yield from self.joined(draft, thing.holder, holders, scope) if thing.zone == zone else ()
            case c.Read("#current", _, (period, _)) if (
                draft.situation.things.get(thing) in self.program.periods[period]
            ):
                yield edit.adopted(draft, edit.caster.during(draft.situation, period, thing))
            case c.Read("#neighbours" | "#next" | "#previous", (inner,)):
                beside = (draft.situation.places.get(each) for each in self.items(draft, inner, scope)[:1])
                yield from (each for place in beside if place for each in edit.moved(draft, thing, place))
            case c.Read("#source", (events,)):
                yield from edit.sourced(draft, thing, self._routine(draft, events, scope))
            case c.Read("#controller" | "#owner", (inner,)):
                for each in self.items(draft, inner, scope)[:1]:
                    is_event = isinstance(each, Event)
                    yield from (
                        edit.sourced(draft, thing, each.routine.name) if is_event else edit.handed(draft, each, thing)
                    )
            case c.Read(cell, (inner, *_)) if cell in _OF_EVENTS:
                yield from (
                    x for old in members[:1] for x in edit.recast(draft, old, thing, self._routine(draft, inner, scope))
                )
            case c.Var(name):
                for bearer in scope.env.get("this", ())[:1] if name == "you" else ():
                    yield from edit.handed(draft, bearer, thing)
                yield from (each for old in members[:1] for each in edit.recast(draft, old, thing))
            case c.Read(cell, (holders,)) if cell in self.program.attributes and cell != SQUARE:
                attribute = self.program.attributes[cell]
                for holder in self.items(draft, holders, scope)[:1]:
                    if draft.situation.things.get(thing) in attribute.target:
                        yield from edit.given(draft, holder, cell, (*members * attribute.plural, thing))
            case _:
                yield from self._lost()

    def _parted(self, draft: Draft, thing: Any, node: c.Expr, scope: Scope) -> Drafts:
        """With this no longer among the items."""
        node, scope = self.bare(draft, node, scope)
        if self._is_spent():
            return
        match node:
            case c.Select(inner, var, test):
                failing = self.truth(draft, test, scope.having(var, thing), False)
                yield from in_turns((failing, self._parted(draft, thing, inner, scope)))
            case c.Op("of type", (inner,), types):
                unlike = self.edit.retyped(draft, thing, self.program.things - types)
                yield from in_turns((self._parted(draft, thing, inner, scope), unlike))
            case c.Fold("most" | "least", inner) | c.Op("without" | "union", (inner, *_)):
                yield from self._parted(draft, thing, inner, scope)
            case c.Read("#things" | "#things in play" | "#contents"):
                kinds = draft.situation.things
                is_last = any(
                    kinds.get(thing) in each and sum(x in each for x in kinds.values()) < 2
                    for each in self.edit.caster.kinds
                )
                yield from () if is_last else self.edit.removed(draft, thing)
                for each, other in self.edit.others(draft, draft.situation.places.get(thing, Place("", "")).holder):
                    yield from self.edit.handed(each, thing, other) if node.cell == "#contents" else ()
                yield from self.edit.put(draft, thing, active=False)
            case c.Read(cell, (holders,)) if cell in self.program.attributes and cell != SQUARE:
                yield from (
                    x for each, other in self.edit.others(draft, thing) for x in self.joined(each, other, node, scope)
                )
                for holder in self.items(draft, holders, scope)[:1]:
                    kept = {key: value for key, value in draft.situation.values.items() if key != (holder, cell)}
                    yield draft._replace(situation=replace(draft.situation, values=kept))
            case _:
                yield from (
                    x for each, other in self.edit.others(draft, thing) for x in self.joined(each, other, node, scope)
                )
