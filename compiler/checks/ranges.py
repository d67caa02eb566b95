"""All that an expression of the core could come to, and what follows from a test coming out one way.

None is any value at all, and is what everything unknown comes to. So "never" is a proof, and "may" is not.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import reduce
from math import ceil, floor, inf
from typing import Any

from ..core import nodes as c
from ..model.program import GAME, THE_GAME, Routine, Type
from ..model.typesets import any_of
from .changes import BEARER, BESIDES, CURRENT, IN_PLAY, SIZE
from .limits import EITHER, NO, YES, Limits, Range, hull
from .spreads import JUST_THE_GAME, NOBODY, Deed, Env, Faces, Past, Places, Rolled, Same, Things, either, joined
from .tally import IN_ALL, is_counted

_DEEPEST = 8
_NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_MIRRORED = str.maketrans("<>", "><")
_TESTS = ("=", *_NEGATED, "not", "and", "or", "some", "within", "is a")


class Reader:
    """`reason` says why the last test that could not come out as asked could not."""

    def __init__(self, limits: Limits) -> None:
        self.limits, self.book, self.program = limits, limits.book, limits.program
        self.reason, self._depth = "", 0
        # The start of a period, while text that waits only for that is read.
        self.edge: Routine | None = None
        # Whether every "as soon as" rule has had its turn, as between the clauses of a trigger or a card.
        self.is_at_rest = False
        # The loops around what is being read: how many passes each has, and its name for each pass's own thing.
        self.loops: tuple[tuple[float, str], ...] = ()
        limits.evaluate = lambda node, kinds: self.number(node, {"this": Things(kinds, 1, 1)})

    def number(self, node: c.Expr, env: Env) -> Range:
        return found if isinstance(found := self.value(node, env), Range) else Range()

    def things(self, node: c.Expr, env: Env) -> Things | None:
        return found if isinstance(found := self.value(node, env), Things) else None

    def proposed(self, node: c.Propose, env: Env) -> Any:
        return None

    def value(self, node: c.Expr, env: Env) -> Any:
        match node:
            case c.Const(tuple() as items):
                return env.get(THE_GAME, JUST_THE_GAME) if items == (THE_GAME,) else None if items else NOBODY
            case c.Const(number):
                return Range(number, number) if hasattr(number, "denominator") else None
            case c.Var(name):
                return self.value(its.node, env) if isinstance(its := env.get(name), Same) else its
            case c.Name(var, inner):
                found = self.value(inner, env)
                env[var] = Same(inner) if _is_path(inner) else found
                return found
            case c.Cond(c.Read("#left"), _, now):
                return self.value(now, env)
            case c.Cond(test, then, otherwise):
                self.value(test, env)
                sides = [(self.narrowed(test, env, holds), x) for holds, x in ((True, then), (False, otherwise))]
                values = [
                    self.value(branch, its)
                    for its, branch in sides
                    if its is not None and not isinstance(branch, c.Stop)
                ]
                return either(values[0], values[-1]) if values else None
            case c.Op(op) | c.Fold(op) if op in (*_TESTS, "every"):
                can, cannot = (self.narrowed(node, env, holds) is not None for holds in (True, False))
                return EITHER if can == cannot else YES if can else NO
            case c.Op(op, operands, key):
                found = self._operated(op, [self.value(each, env) for each in operands], key)
                return self._with_bearer(node, self._counted(operands[0], found), env) if op == "of type" else found
            case c.Read():
                return self._with_bearer(node, self._counted(node, self._read(node, env)), env)
            case c.Select(items, var, test) if (found := self.things(items, env)) and not found.is_empty:
                passing = self.narrowed(test, {**env, var: found.one}, True)
                kept = passing[var] if passing else NOBODY._replace(why=self.reason)
                if not isinstance(kept, Things):
                    return None
                most = min(found.most - self._leaves_one_out(node, env), kept.most and inf)
                return self._with_bearer(node, self._counted(items, kept._replace(least=0, most=most)), env)
            case c.Select(items) | c.Fold("most" | "least", items) | c.Open(c.Offer(options=items, style="things")):
                found = self.value(items, env)
                return found._replace(least=0) if isinstance(found, Things) else found if type(found) is Past else None
            case c.Open(c.Offer(options=options, style="dice")):
                return found if isinstance(found := self.value(options, env), Faces) else None
            case c.Fold(op, items, var, each):
                found = self.things(items, env)
                loops, self.loops = self.loops, ((inf, ""),)
                values, self.loops = self.value(each, {**env, var: found and found.one}), loops
                return self._summed(values, found) if op == "sum" else None
            case c.Apply(define, args) if define in self.program.definitions and self._depth < _DEEPEST:
                self._depth += 1
                found = self.value(self.book.define(define, "member" in args).body, self._arguments(args, env))
                self._depth -= 1
                return found
            case c.Propose():
                return self.proposed(node, env)
        return None

    def _counted(self, source: c.Expr, found: Any) -> Any:
        """Of things that are picked from `source`. Only some sources are sure to have no thing twice."""
        while isinstance(source, c.Select) or (isinstance(source, c.Op) and source.op == "of type"):
            source = source.items if isinstance(source, c.Select) else source.operands[0]
        if isinstance(source, c.Read) and source.cell in _GROUPS and isinstance(found, Things) and found.types:
            return found._replace(most=min(found.most, self.limits.population(found.types)), is_distinct=True)
        return found

    def _has_bearer(self, node: c.Expr, this: Things, env: Env) -> bool:
        """Whether the thing whose text this is must be among the items."""
        match node:
            case c.Read("#things in play", _, types):
                return this.types <= types  # type: ignore[no-any-return]
            case c.Read("#contents", (c.Read("#zone", (c.Var("you"),), zone),)):
                homes = {x.name for x in self.limits.zones if x.active and not x.holds.isdisjoint(this.types)}
                return homes == {zone}
            case c.Op("of type", (inner,), types):
                return this.types <= types and self._has_bearer(inner, this, env)
            case c.Select(inner, var, test) if self._has_bearer(inner, this, env):
                reason, failing = self.reason, self.narrowed(test, {**env, var: this}, False)
                self.reason = reason
                return failing is None
        return False

    def _with_bearer(self, node: c.Expr, found: Any, env: Env) -> Any:
        """It counts toward what it is among, and takes up room that nothing else can have."""
        if not (isinstance(found, Things) and isinstance(this := env.get("this"), Things) and BEARER in this.facts):
            return found
        if self._has_bearer(node, this, env):
            return found._replace(least=max(1, found.least))
        inner = node.items if isinstance(node, c.Select) else node.operands[0] if isinstance(node, c.Op) else None
        if inner and found.types.isdisjoint(this.types) and self._has_bearer(inner, this, env):
            return found._replace(most=max(0, min(found.most, (self.things(inner, env) or found).most - 1)))
        return found

    def _leaves_one_out(self, node: c.Select, env: Env) -> bool:
        """Whether it is of all the things of some kind but a certain one."""
        match node:
            case c.Select(
                c.Read("#things in play", _, types), var, c.Op("not", (c.Op("within", (c.Var(same), other)),))
            ):
                one = self.things(other, env) if var == same else None
                is_among = one and one.least and not one.is_empty and one.types <= types
                return bool(is_among and self.limits.is_always_in_play(types))
        return False

    def _arguments(self, args: Mapping[str, c.Expr], env: Env) -> Env:
        return {name: self.value(each, env) for name, each in args.items()}

    @staticmethod
    def _summed(each: Any, things: Things | None) -> Range | None:
        if not isinstance(each, Range):
            return None
        least, most = (things.least, 0 if things.is_empty else things.most) if things else (0, inf)
        return Range(least, most).times(each)

    def _operated(self, op: str, values: list[Any], key: Any) -> Any:
        first, last = (values or [None])[0], (values or [None])[-1]
        if op == "natural":
            first = first if isinstance(first, Range) else Range()
            return Range(max(0, rounded(floor, first.low)), max(0, rounded(ceil, first.high)))
        if all(isinstance(each, Range) for each in values) and values:
            results: dict[str, Callable[[], Any]] = {
                "+": lambda: Range(first.low + last.low, first.high + last.high),
                "-": lambda: Range(first.low - last.high, first.high - last.low),
                "*": lambda: first.times(last),
                "min": lambda: Range(min(first.low, last.low), min(first.high, last.high)),
                "max": lambda: Range(max(first.low, last.low), max(first.high, last.high)),
                "/": lambda: (
                    first.times(Range(*[1 / Fraction(last.low)] * 2)) if 0 < last.low == last.high < inf else None
                ),
                "settled": lambda: first,
                "range": lambda: Faces(Range(first.low, last.high)),
                **dict.fromkeys(
                    ("whole", "floor", "ceiling"), lambda: Range(rounded(floor, first.low), rounded(ceil, first.high))
                ),
            }
            return results[op]() if op in results else None
        if op == "of type":
            return self._among(first if isinstance(first, Things) else Things(key), key)
        if op == "symbols" and isinstance(first, Rolled) and type(key) is str:
            return Range(0, first.most).times(Range(0, max(each.count(key) for each in first.faces)))
        if op == "only" and isinstance(first, Faces):
            return first.numbers
        if op == "count" and isinstance(first, Past):
            return Range(0, first.most)
        if op == "count":
            return Range(first.least, 0 if first.is_empty else first.most) if isinstance(first, Things) else Range(0)
        if op in ("enough", "first", "last", "without") and isinstance(first, Things):
            return first._replace(least=0)
        if op in ("union", "concatenate", "gather") and all(isinstance(each, Things) for each in values) and values:
            return Things(any_of(each.types for each in values if not each.is_empty), why=first.why)
        return None

    def _among(self, things: Things, types: Type) -> Things:
        kept = things.types & types
        why = things.why.format(self.limits.noun(types)) if not kept else things.why
        return things._replace(types=kept, least=things.least * (things.types <= types), why=why)

    def _just_now(self, cell: str, things: Things) -> Range:
        tables = [self.limits.ceilings.get(self.edge, {})] if self.edge else []
        tables += self.limits.at_rest[: 1 + (IN_PLAY in things.facts)] if self.is_at_rest else ()
        mosts = [each for table in tables for each in table.get(cell, ())]
        holders = self.program.attributes[cell].holders
        return Range(high=min((most for types, most in mosts if things.types & holders <= types), default=inf))

    def past(self, names: Iterable[str], period: str, edge: Routine | None = None) -> Past:
        routines, tally = [self.program.routines[name] for name in names], self.limits.tally
        if not (tally and all(map(is_counted, routines))):
            return Past()
        has_amounts = all(each.amount is not None for each in routines)
        total = tally.in_one([(IN_ALL, each) for each in routines], period, edge) if has_amounts else inf
        return Past(tally.in_one(routines, period, edge), total)

    def _read(self, node: c.Read, env: Env) -> Any:
        limits, cell = self.limits, node.cell
        if cell in ("#things", "#things in play"):
            types, facts = (node.key, {}) if cell == "#things" else (limits.in_play, {IN_PLAY: YES})
            return self._among(Things(types, facts=facts, why="no {} is ever in play"), node.key)
        if cell == "#current" and (whose := self.program.periods.get(node.key[0])) and whose.isdisjoint(GAME):
            return Things(whose | GAME, 0, 1, {CURRENT + node.key[0]: YES})
        if cell == "#log":
            return self.past(node.key[0], node.key[1], None if node.key[2] else self.edge)
        if cell not in (*_READS, *self.program.attributes):
            return None
        first = self.value(node.operands[0], env)
        if attribute := self.program.attributes.get(cell):
            things = first if isinstance(first, Things) else Things(attribute.holders)
            if attribute.sort == "link":
                return Things(attribute.target, 0, 1 if things.most <= 1 and not attribute.plural else inf)
            each = (
                limits.of(cell, things.types)
                .within(things.facts.get(cell, Range()))
                .within(self._just_now(cell, things))
            )
            return Range(0, each.high) if attribute.sort == "status" else self._summed(each, things)
        if cell == "#printed":
            is_one = isinstance(first, Things) and first.least == first.most == 1 and first.types
            return reduce(hull, [its for its, _ in limits.printed(node.key, first.types)]) if is_one else None
        if cell == "#zone":
            return (
                Places(frozenset([node.key]))
                if not isinstance(first, Things) or first.most > 1
                else _One(frozenset([node.key]))
            )
        if cell == "#contents" and isinstance(first, Places):
            zone, most = min(first.zones), limits.capacity(min(first.zones)) if isinstance(first, _One) else inf
            why = f"no {{}} is ever in the {zone.replace('{', '{{').replace('}', '}}')}"
            is_out = not any(each.active or each.grid for name in first.zones for each in self.program.zones[name])
            is_in = all(each.active for name in first.zones for each in self.program.zones[name])
            holder = self._holder(node, env)
            size = Range(0, most).within(holder.facts.get(SIZE + zone, Range()) if holder else Range())
            why = why if size.high or not most else f"it looks in the {zone} only when that is empty"
            types = any_of(limits.held[each] for each in first.zones)
            return Things(types, size.low, size.high, {IN_PLAY: YES} if is_in else {}, why, is_out_of_play=is_out)
        if cell == "#amount" and isinstance(first, Past):
            return Range(0, first.total)
        if cell == "#amount" and isinstance(first, Deed):
            return first.args.get("amount" if first.routine.sort == "builtin" else "#amount")
        if cell in ("#subject", "#role") and isinstance(first, Deed):
            return first.args.get(_role(first, node))
        is_narrowing = cell in _NARROWING and isinstance(first, Things)
        return first._replace(least=0, most=first.most if cell == "#in turn" else inf) if is_narrowing else None

    def _holder(self, contents: c.Expr, env: Env) -> Things | None:
        """The one thing, if it is known to be one, of whose zone these are all the contents."""
        match contents:
            case c.Read("#contents", (c.Read("#zone", (holders,)),)):
                return found if (found := self.things(holders, env)) and found.least == found.most == 1 else None
        return None

    # What follows from a test

    def _besides(self, items: c.Expr, places: c.Expr, env: Env) -> Env:
        """Knowing that a named thing takes up some of the room in a zone."""
        contents, one = c.Read("#contents", (places,)), self.things(items, env)
        if not (isinstance(items, c.Var) and one and one.least and (holder := self._holder(contents, env))):
            return env
        zone, (whose,) = vars(places)["key"], vars(places)["operands"]
        if (room := self.limits.capacity(zone)) == inf:
            return env
        return self._learn(
            whose, holder._replace(facts={**holder.facts, f"{BESIDES}{items.name}:{zone}": Range(0, room - 1)}), env
        )

    def _sized(self, contents: Any, wanted: Range, env: Env) -> Env:
        if not (holder := self._holder(contents, env)):
            return env
        (place,), facts = contents.operands, holder.facts
        size = facts.get(SIZE + place.key, Range(0)).within(wanted)
        return self._learn(place.operands[0], holder._replace(facts={**facts, SIZE + place.key: size}), env)

    def _learn(self, node: c.Expr, value: Things, env: Env) -> Env:
        """With all that is now known of what the expression gives."""
        match node:
            case c.Name(var, inner) if not _is_path(inner):
                return {**env, var: value}
            case c.Name(_, inner):
                return self._learn(inner, value, env)
            case c.Const(items) if items == (THE_GAME,):
                return {**env, THE_GAME: value}
            case c.Var(name):
                return (
                    self._learn(its.node, value, env)
                    if isinstance(its := env.get(name), Same)
                    else {**env, name: value}
                )
            case c.Read("#subject" | "#role", (c.Var(name),)) if isinstance(deed := env.get(name), Deed):
                return {**env, name: deed._replace(args={**deed.args, _role(deed, node): value})}
        return env

    def narrowed(self, node: c.Expr, env: Env, holds: bool) -> Env | None:
        """The names as they must be for the test to come out so, or None if it cannot."""
        env = dict(env)
        match node:
            case c.Op("not", (inner,)):
                return self.narrowed(inner, env, not holds)
            case c.Op("and" | "or" as op, tests):
                # All come out so; or else one does, after the others have not.
                is_all, found, rest = (op == "and") == holds, list[Env | None](), env
                for test in tests:
                    found += [] if is_all else [self.narrowed(test, rest, holds)]
                    if (following := self.narrowed(test, rest, holds == is_all)) is None:
                        return joined(found)
                    rest = following
                return rest if is_all else joined(found)
            case c.Cond(c.Read("#left"), _, inner):
                return self.narrowed(inner, env, holds)
            case c.Op("only", (c.Op("list", (inner, *named)),)):
                return (after := self.narrowed(inner, env, holds)) and ([self.value(x, after) for x in named], after)[1]
            case c.Op("within", (c.Const(("#out of play",)), c.Read("#tags", (events,)))) if holds:
                if not self.limits.is_counting:
                    return env
                after = self._typed(c.Read("#subject", (events,)), self.limits.leaving, env, holds)
                self.reason = self.reason if after else "nothing ever takes such a thing out of play"
                return after
            case c.Op("within", (c.Const((str(tag),)), c.Read("#tags", (events,)))):
                if not isinstance(deed := self.value(events, env), Deed) or deed.tags is None:
                    return env
                if (tag in deed.tags) == holds or not (tag in deed.tags or tag in deed.sure_tags):
                    return env
                self.reason = self.reason or f"what it waits for is {'never' if holds else 'always'} {tag}" * (
                    tag[0] != "#"
                )
                return None
            case c.Op(">=", (c.Op("count", (c.Read("#parts") as parts,)), c.Const(1))):
                return self.narrowed(parts, env, holds)
            case c.Op(op, (left, right)) if op in _NEGATED or op == "=":
                return self.compared(op, left, right, env, holds)
            case c.Op("some", (items,)):
                return self.narrowed(items, env, holds)
            case c.Op("within", (items, group)):
                return self._within(items, group, env) if holds else self._apart(items, group, env)
            case c.Op("is a", (items,), types):
                return self._typed(items, types, env, holds)
            case c.Read("#parts", (items,), str(label)) if (bearers := self.limits.labelled(label, holds)) is not None:
                is_one = (things := self.things(items, env)) and things.most == 1
                return self._typed(items, bearers, env, holds) if is_one else env
            case c.Read("#is in play", (items,)) if holds:
                return self._typed(items, self.limits.in_play, env, holds)
            case c.Read("#inside", (items, places)) if holds and isinstance(found := self.value(places, env), Places):
                after = self._held(items, found.zones, env)
                return after and self._besides(items, places, after)
            case c.Read("#is in play", (items,)):
                things = self.things(items, env)
                is_in = things and (IN_PLAY in things.facts or self.limits.is_always_in_play(things.types))
                return None if things and things.least and is_in else env
            case c.Read("#permitted", (c.Propose(routine, args),)) if holds:
                return env if self.unbanned(Deed(routine, self._arguments(args, env)))[0] else None
            case c.Read(cell, (items,)) if (
                cell in self.program.attributes and self.program.attributes[cell].sort == "status"
            ):
                return self._bounded(cell, items, YES if holds else NO, env, of_each=holds)
            case c.Fold("some" | "every" as op, items, var, test):
                return self._quantified(op == "every", items, var, test, env, holds)
            case c.Apply(define, args) if define in self.program.definitions and self._depth < _DEEPEST:
                self._depth += 1
                within = self.narrowed(
                    self.book.define(define, "member" in args).body, self._arguments(args, env), holds
                )
                self._depth -= 1
                for name, each in args.items() if within else ():
                    env = (
                        self._learn(each, within[name], env) if within and isinstance(within.get(name), Things) else env
                    )
                return None if within is None else env
            case c.Op(op) | c.Fold(op) if op in (*_TESTS, "every"):
                return env
        found = self.value(node, env)
        if isinstance(found, Things):
            self.reason = found.why.format("such thing") if found.is_empty else self.reason
            is_ruled_out = found.is_empty if holds else found.least
            self.reason = "what must not be there always is" if is_ruled_out and not holds else self.reason
            return None if is_ruled_out else self._sized(node, Range(1) if holds else NO, env)
        return (
            None if isinstance(found, Range) and (found == NO if holds else not found.low <= 0 <= found.high) else env
        )

    def _within(self, items: c.Expr, group: c.Expr, env: Env) -> Env | None:
        one, other = self.things(items, env), self.value(group, env)
        path = its.node if isinstance(items, c.Var) and isinstance(its := env.get(items.name), Same) else items
        match path, other:
            case c.Read("#role", (event,), "to" | "from"), Places(zones):
                if isinstance(deed := self.value(event, env), Deed) and deed.has_happened and deed.routine.op == "move":
                    return self._held(c.Read("#subject", (event,)), zones, env)
        if not isinstance(other, Things):
            return None if one and one.is_empty else env
        if other.is_empty or (one and (one.is_empty or not one.types & other.types)):
            self.reason = self.reason or "what it waits for never happens to such a thing"
            return None
        if not (one and one.most == 1 and (one.least or _is_current(items))):
            return env
        facts = {x: one.facts.get(x, Range()).within(other.facts.get(x, Range())) for x in {**one.facts, **other.facts}}
        if clash := next((name for name, known in facts.items() if known.is_empty), None):
            self.reason = _clashing(clash)
            return None
        same = one._replace(types=one.types & other.types, least=1, facts=facts)
        env = self._learn(items, same, env)
        return self._learn(group, same, env) if other.least == other.most == 1 else env

    def _apart(self, items: c.Expr, group: c.Expr, env: Env) -> Env | None:
        """A bearer is its holder's, and only one thing at a time is the one whose period it is."""
        match items, group:
            case c.Read("#controller", (held,)), c.Var("you") if BEARER in getattr(self.things(held, env), "facts", ()):
                return None
        for first, second in ((items, group), (group, items)):
            one, other = self.things(first, env), self.things(second, env)
            if not (one and other and (one.least or _is_current(first)) and other.least == other.most == one.most == 1):
                continue
            for name in (x for x, known in one.facts.items() if x.startswith(CURRENT) and known == YES):
                if other.facts.get(name) == YES:
                    self.reason = _clashing(name)
                    return None
                env = self._learn(second, other._replace(facts={**other.facts, name: NO}), env)
        return env

    def _held(self, items: c.Expr, zones: frozenset[str], env: Env) -> Env | None:
        after = self._typed(items, any_of(self.limits.held[each] for each in zones), env, True)
        if after is None:
            noun = self.limits.noun(things.types) if (things := self.things(items, env)) else "such thing"
            self.reason = f"no {noun} is ever in the {min(zones)}"
        return after

    def _typed(self, items: c.Expr, types: Type, env: Env, holds: bool) -> Env | None:
        things = self.things(items, env)
        if things is None or not (holds or things.least == things.most == 1):
            return env
        kept = things.types & types if holds else things.types - types
        self.reason = (
            self.reason if kept else f"it is {'never' if holds else 'always'} about any {self.limits.noun(types)}"
        )
        return self._learn(items, things._replace(types=kept, least=1), env) if kept and things.most else None

    def _quantified(self, is_every: bool, items: c.Expr, var: str, test: c.Expr, env: Env, holds: bool) -> Env | None:
        things, needs_one = self.things(items, env), is_every != holds
        if things and things.is_empty:
            self.reason = things.why.format("such thing")
            return None if needs_one else env
        inner = self.narrowed(test, {**env, var: things and things.one}, holds)
        if inner is None:
            return None if needs_one or (things and things.least) else env
        is_alone = things and things.most == 1 and (needs_one or things.least)
        # What is learnt of other names is true only if there was a thing to test.
        env = {**env, **{x: inner[x] for x in ("you", "this") if x in inner}} if is_alone else env
        return self._learn(items, inner[var], env) if is_alone and isinstance(inner.get(var), Things) else env

    def compared(self, op: str, left: c.Expr, right: c.Expr, env: Env, holds: bool) -> Env | None:
        one, other = self.value(left, env), self.value(right, env)
        one = Range() if one is None and op != "=" and isinstance(left, c.Var) else one
        if not (isinstance(one, Range) and isinstance(other, Range)):
            return env
        if op == "=" and not holds:
            return None if one == other and one.low == one.high else env
        op = op if holds else _NEGATED[op]
        after = self.kept_within(left, other.beyond(op, self._is_whole(left)), env)
        return after and self.kept_within(right, one.beyond(op.translate(_MIRRORED), self._is_whole(right)), after)

    def _is_whole(self, node: c.Expr) -> bool:
        """A number that a modifier changes may come to a fraction."""
        node = node.otherwise if isinstance(node, c.Cond) and getattr(node.test, "cell", "") == "#left" else node
        if isinstance(node, c.Read):
            return node.cell in self.program.attributes and self.program.attributes[node.cell].sort == "counter"
        return (isinstance(node, c.Op) and node.op == "count") or (
            isinstance(node, c.Const) and type(node.value) is int
        )

    def kept_within(self, node: c.Expr, wanted: Range, env: Env) -> Env | None:
        match node:
            case c.Cond(c.Read("#left"), _, inner):
                return self.kept_within(inner, wanted, env)
            case c.Op("natural", (inner,)) if wanted.low <= 0 <= wanted.high:
                return self.kept_within(inner, Range(high=wanted.high + 0.999), env)
            case c.Read(cell, (items,)) if cell in self.program.attributes and (x := self.things(items, env)):
                if x.least == x.most == 1:
                    return self._bounded(cell, items, wanted, env, of_each=True)
            case c.Read("#printed", (items,), cell) if (x := self.things(items, env)) and x.least == x.most == 1:
                fitting = any_of(y for its, y in self.limits.printed(cell, x.types) if not its.within(wanted).is_empty)
                if fitting:
                    return self._learn(items, x._replace(types=fitting), env)
        if (found := self.number(node, env)).within(wanted).is_empty:
            counted = node.operands[0] if isinstance(node, c.Op) and node.op == "count" else None
            things = self.things(counted, env) if counted else None
            what = "things there" if things else "of them" if counted else "in all"
            if isinstance(node, c.Read) and not isinstance(self.value((*node.operands, node)[0], env), Past):
                what = "at once" if node.cell[0] == "#" else f"{node.cell} in all"
            self.reason = (
                things.why.format("such thing") if things and things.is_empty else found.short_of(wanted, what)
            )
            return None
        if isinstance(node, c.Var) and not isinstance(env.get(node.name), Same):
            return {**env, node.name: found.within(wanted)}
        return self._sized(node.operands[0], wanted, env) if isinstance(node, c.Op) and node.op == "count" else env

    def _bounded(self, cell: str, items: c.Expr, wanted: Range, env: Env, of_each: bool) -> Env | None:
        things = self.things(items, env) or Things(self.program.attributes[cell].holders)
        if not of_each and not things.least == things.most == 1:
            return env
        known = things.facts.get(cell, Range()).within(wanted)
        if not known.is_empty and known.within(self._just_now(cell, things)).is_empty:
            self.reason = f"a rule has left too little {cell} by then"
            if self.program.attributes[cell].sort == "status":
                self.reason = f"nothing is still {cell} by then"
            return None
        kept = frozenset[str]() if known.is_empty else self.limits.having(cell, things.types, known)
        if kept and things.most:
            return self._learn(items, things._replace(types=kept, facts={**things.facts, cell: known}), env)
        if known.is_empty:
            self.reason = _clashing(cell)
        elif self.program.attributes[cell].sort == "status":
            self.reason = f"no such thing is ever {'' if wanted == YES else 'not '}{cell}"
        else:
            self.reason = self.limits.of(cell, things.types).short_of(wanted, cell)
        return None

    def unbanned(self, deed: Deed) -> tuple[Deed | None, list[str]]:
        """As much of it as the rules ever allow, and the rules that forbid the rest."""
        env: Env | None = {}
        names, reason = [], self.reason
        for text, hook in self.limits.standing_bans(deed.routine):
            before = {hook.pattern.var: deed}
            env = self.narrowed(hook.pattern.test, before, False)
            names += [text.block.name] * (self.narrowed(hook.pattern.test, before, True) is not None)
            if env is None:
                self.reason = ""
                return None, names
            deed = env[hook.pattern.var] if isinstance(env.get(hook.pattern.var), Deed) else deed
        self.reason = reason
        return deed, names


class _One(Places):
    """One holder's zone."""


_GROUPS = ("#things", "#things in play", "#contents")
_NARROWING = ("#top", "#bottom", "#in turn", "#parts", "#with a cost")
_READS = ("#amount", "#printed", "#zone", "#contents", "#subject", "#role", *_NARROWING)


def _clashing(fact: str) -> str:
    if fact.startswith(CURRENT):
        return f"it tests whose {fact.removeprefix(CURRENT)} it is, and that never comes out as it needs"
    return f"it asks for two things about {fact.replace(SIZE, 'the ')} that cannot both be so"


def _is_current(node: c.Expr) -> bool:
    return isinstance(node, c.Read) and node.cell == "#current"


def _is_path(node: c.Expr) -> bool:
    return isinstance(node, c.Var) or (isinstance(node, c.Read) and node.cell in ("#subject", "#role"))


def _role(deed: Deed, node: c.Read) -> str:
    subject = deed.routine.subject
    return str(node.key) if node.cell == "#role" else "" if subject is None else deed.routine.roles[subject].name


def rounded(how: Any, number: float) -> float:
    return number if number in (inf, -inf) else float(how(number))
