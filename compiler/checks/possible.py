"""Follow all of a game's core at once, with ranges in place of values, until nothing more turns out possible."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache, cached_property, partial
from itertools import product
from math import ceil, floor, inf, prod
from typing import Any, NamedTuple

from ...dsl.diagnostics import Span
from ...dsl.words import listed
from ..core import nodes as c
from ..core.book import Part, Text
from ..core.primitives import ABILITIES, THIS_EVENT
from ..lowering.clauses import needed_roles
from ..model import ir
from ..model.builtins import CREATE, MOVE, builtin
from ..model.program import GAME, NUMBER, Routine, Type
from .actors import is_of_pieces
from .changes import BEARER, BESIDES, CURRENT, IN_PLAY, SIZE, UP, Changed, together
from .holders import handing_moves, is_for_own_side
from .limits import EITHER, NO, YES, Limits, Peaks, Range
from .ranges import Reader, rounded
from .replaced import can_be_stopped, canceller, copies_of, exact_tags, largest, preventer, redirects
from .spreads import NOBODY, SURE_TAGS, Deed, Env, Faces, Places, Rolled, Things, either, joined
from .tally import AN_ACTION, IN_ALL, TO_ONE, Steps

# The engine's own writes that this knows to change no zone and no declared cell.
_HARMLESS = frozenset(
    {"adjust", "redirect", "dispel", "strip", "open", "close", "owe", "use", "spend", "buy", "finish"}
)
_HARMLESS |= {"repay", "forget", "note", "unaim", "lend", "square up", "imitate"}
_BOOKKEEPING = ("use", "spend", "forget", "unaim", "square up")
_HARMLESS_EVENTS = ("start", "end", "reveal", "shuffle", "choose", "win", "defeat", "link", "resolve")
# Why some text does nothing, where, and the rules that forbid it if that is why.
Blocked = tuple[str, Span, tuple[str, ...]]


class _Gathered(NamedTuple):
    """The events of one clause, before it is raised."""

    changed: Changed


class Walker(Reader):
    """Runs one text. It notes whether that `does` anything, and each reason for which some of it is `blocked`.

    It `is_lost` once it has met core that it does not know, which might do anything.
    """

    def __init__(self, limits: Limits) -> None:
        super().__init__(limits)
        self.does, self.is_lost, self._is_strict = False, False, False
        self.blocked: list[Blocked] = []
        # What has been set going: routines with all their arguments so far, lasting effects, and the cards resolved.
        self.calls: dict[tuple[Routine, frozenset[str]], Env] = {}
        self.installed: set[c.Lasting] = set()
        self.resolved: Type = frozenset()
        self.supplied: set[str] = set()
        # The types of thing for which some cost cannot be paid, with its counter and how much there can be.
        self.unpaid: list[tuple[Type, str, Range]] = []
        # Whether anything lets a cost be paid with what the payer does not have.
        self._borrows = False
        self._redirects = redirects(self.book)
        self._anyone = Things(self.program.things | GAME, 1, 1)
        self._after: Env | None = None
        self._tags: frozenset[str] = frozenset()
        # By procedure, how often each text calls it. A phrase that stands for another is told apart by its caller.
        self._uses: dict[Routine, Peaks] = {}
        self._caller: c.Propose | None = None
        self._gained: set[str] = set()
        # How often in one game the text is run, and what one run of it can bring about.
        self._runs: float = inf
        self.steps: Steps = []
        self.can_be_tallied = not self._redirects
        # The periods that some text cuts short.
        self.cuts: set[str] = set()
        # By action, what is known of its slots once it is paid for.
        self._paid_with: dict[Routine, Env] = {}
        # By routine, the types whose text it resolves; and while this is a list, the names at each such step.
        self.resolving: dict[Routine | None, Type] = {}
        self.entries: list[Env] | None = None
        # The events and actions that would happen if only the text that leads to them got through.
        self.awaited: set[Routine] = set()
        # By routine, the types that it can put where their text works.
        self.bringing: dict[Routine | None, Type] = {}
        self._routine: Routine | None = None
        # The types for which a card's plain text is resolved.
        self._users: Type = frozenset()
        self._replaces = cache(self._may_be_given_instead)

    @cached_property
    def _exact_tags(self) -> frozenset[str]:
        return exact_tags(self.book)

    @cached_property
    def _handing_moves(self) -> set[Span]:
        return handing_moves(self.program, vars(self.book)["survey"].nodes[ir.Act])

    @property
    def times(self) -> float:
        """How often in one game the present step can be come to."""
        return self._runs * self._passes()

    def _passes(self, apart_from: str | None = None) -> float:
        return prod(passes for passes, var in self.loops if var != apart_from)

    def block(self, reason: str, span: Span, rules: Iterable[str] = ()) -> None:
        self.blocked.append((reason or "its condition can never hold", span, tuple(rules)))

    def call(self, routine: Routine, args: Env, tags: frozenset[str] = frozenset()) -> None:
        is_replaced = self._redirects and ("replace", routine.name) in self.book.index
        given: Env = {}
        for role in (each for each in routine.roles if each.type <= self.program.things):
            its = args.get(role.name)
            types = its.types & role.type if isinstance(its, Things) and not is_replaced else role.type
            given[role.name] = Things(types) if role.group else Things(types, 1, 1)
        if self.limits.is_counting and routine.sort in ("event", "procedure") and routine.amount is not None:
            subject = None if routine.subject is None else given.get(routine.roles[routine.subject].name)
            self._note_amount(routine, args.get(routine.roles[routine.amount].name), subject, tags)
        known = self.calls.get(key := (routine, tags & SURE_TAGS))
        self.calls[key] = given if known is None else {name: either(its, known[name]) for name, its in given.items()}
        self.limits.growth += self.calls[key] != known

    def _is_altered(self, *names: str) -> bool:
        """Whether other text could step in, to change how much or how often."""
        return any((stage, name) in self.book.index for name in names for stage in ("replace", "before"))

    def _note_amount(
        self, routine: Routine, amount: Any, subject: Things | None = None, tags: frozenset[str] = frozenset()
    ) -> None:
        for key in (routine, *([(routine, subject.types, tags)] if subject else ())):
            self.limits.growth += self.limits.amounts.rises(key, largest(self, routine, amount))

    def run_routine(self, routine: Routine, tags: frozenset[str], args: Env) -> Env | None:
        if routine.sort == "action":
            allowed, rules = self.unbanned(Deed(routine, args, tags))
            if allowed is None:
                verb = "between them forbid" if len({*rules}) > 1 else "always forbids"
                self.block(f"{listed(dict.fromkeys(rules))} {verb} it", routine.block.span, rules)  # type: ignore[union-attr]
                return None
            args = _later(dict(self._less_banned_kinds(allowed).args)) or {}
            actor = args.get(routine.roles[0].name)
            if self.limits.own_periods and isinstance(actor, Things) and not is_of_pieces(routine, self.program):
                args[routine.roles[0].name] = actor._replace(
                    facts={CURRENT + x: YES if is_own else NO for x, is_own in self.limits.own_periods.items()}
                )
        elif routine.amount is not None and routine in self.limits.amounts:
            args = {**args, routine.roles[routine.amount].name: Range(high=self.limits.amounts[routine])}
        self._tags = tags if routine.sort == "procedure" else frozenset()
        is_counted = routine in self._uses and not self._is_altered(routine.name)
        self._runs = sum(self._uses[routine].values()) if is_counted else 1 if routine.name == "game" else inf
        did, self.does, self._routine = self.does, False, routine
        found = self.run(self.book.unit(routine).body, {**args, THIS_EVENT: Deed(routine, args, tags)})
        if routine in self.awaited and (found is not None or self.does):
            self.awaited.remove(routine)
            self.limits.growth += 1
        self._tags, self._runs, self._routine, self.does = frozenset(), inf, None, self.does or did
        return found

    def _less_banned_kinds(self, deed: Deed) -> Deed:
        """Several bans may cover one kind between them, which shows only when it is taken alone."""
        tests = (x for _, hook in self.limits.standing_bans(deed.routine) for x in c.walk(hook.pattern.test))
        for types, name in product(
            dict.fromkeys(x.key for x in tests if isinstance(x, c.Op) and x.op == "is a"), deed.args
        ):
            if not (
                isinstance(its := deed.args[name], Things) and its.most == 1 and its.types & types and its.types - types
            ):
                continue
            if not self.unbanned(deed._replace(args={**deed.args, name: its._replace(types=its.types & types)}))[0]:
                deed = deed._replace(args={**deed.args, name: its._replace(types=its.types - types)})
        return deed

    def run_part(self, part: Part, this: Type, known: Env | None = None) -> None:
        you = Things(self._users, 1, 1) if self.limits.is_counting and self._users else self._anyone
        env = {"this": Things(this, 1, 1), "you": you, **(known or {})}
        # What cannot be paid for is not used, unless some text can have it for free.
        is_paid_for = part.has_cost and not self._may_be_free()
        if part.has_cost:
            event = Deed(self.program.routines[MOVE], {}, frozenset()) if is_paid_for else None
            paid = self.run(self.book.unit(("cost", part)).body, {**env, THIS_EVENT: event})
            if is_paid_for and paid is None:
                return
        if part.runs:
            is_prompt = bool(self.limits.changes and self.limits.changes.is_prompt)
            self._run_at_rest(self.book.unit((part,)).body, env, is_prompt)

    def _run_at_rest(self, body: c.Statement, env: Env, is_at_rest: bool) -> None:
        outer, self.is_at_rest = self.is_at_rest, is_at_rest
        self.run(body, env)
        self.is_at_rest = outer

    def _kept(self, env: Env | None, changed: Changed) -> Env | None:
        """With only what such changes cannot have undone."""
        if (changes := self.limits.changes) is None or changed is None:
            return _later(env)

        def kept(things: Things) -> Things:
            can_move = self.limits.can_move(things.types)
            return (
                things.faded._replace(facts=changes.kept(things.facts, changed, can_move))
                if things.facts
                else things.faded
            )

        return _later(env, kept)

    def _unseen(self) -> Changed:
        """What can change before the next clause of an action, or a trigger on it, if nothing else is left waiting."""
        changes = self.limits.changes
        return changes.unseen if changes and changes.is_prompt and not self._redirects else None

    def _may_be_free(self) -> bool:
        return any(tags for _, tags in self.calls) or any(topic[0] == "pay" for topic in self.book.index)

    def run_text(self, text: Text, this: Type | None) -> None:
        node = self.book.standing(text)
        heard = [self.program.routines[name] for name in node.pattern.routines] if isinstance(node, c.Hook) else []
        self.edge = heard[0] if len(heard) == 1 and heard[0].op == "start" and vars(node)["stage"] == "after" else None
        if self._is_too_late(text, this):
            self.block("it is not yet in the game when that starts", text.span)
        else:
            self._run_standing(text, this)
        self.edge = None

    def _is_too_late(self, text: Text, this: Type | None) -> bool:
        tally, is_card = self.limits.tally, text.kind and this and this <= self.limits.zoned
        is_at_start = self.edge and self.edge.topic == "game"
        return bool(tally and is_card and is_at_start and not tally.most([self.program.routines[CREATE]], self.edge))

    def _run_standing(self, text: Text, this: Type | None) -> None:
        node, self.reason = self.book.standing(text), ""
        if (env := self.narrowed(node.conditions, self._names_of(text, this), True)) is None:
            self.block(self.reason, text.span)
        elif isinstance(node, c.Modify):
            copies = copies_of(text, self.limits, this)
            is_printed = not (text.lasting or text.granted or self.limits.copies_text)
            if this and is_printed and is_for_own_side(text.origin):
                copies = self.limits.with_one_holder(this)
            self._modify(node, env, copies)
        elif (env := self._heard(node, env) if isinstance(node, c.Hook) else self._watched(node, env)) is None:
            self.block(self.reason, text.span)
        else:
            self.does |= isinstance(node, c.Hook) and node.stage == "permit"
            self._run_at_rest(node.body, env, isinstance(node, c.Hook) and node.stage in ("before", "after"))

    def _names_of(self, text: Text, this: Type | None) -> Env:
        if not this:
            return {"": None, "you": self._anyone} if text.lasting or text.granted else {"": None}
        holders = self.limits.holders_of(this) if text.home == "play" else None
        # A thing that has just left play may still hear of that.
        node = self.book.standing(text)
        is_there = holders and (not isinstance(node, c.Hook) or self._until_run(node) is not None)
        you = Things(holders, 1, 1) if holders else self._anyone
        facts = dict.fromkeys([BEARER] * bool(is_there) + [IN_PLAY] * bool(holders), YES)
        return {"this": Things(this, 1, 1, facts), "you": you}

    def _watched(self, node: c.Watch, env: Env) -> Env | None:
        for bind in node.binds:
            if (things := self.things(bind.value, env)) and things.is_empty:
                self.reason = things.why.format("such thing")
                return None
            env[bind.var] = things and things.one
        return _later(self.narrowed(node.test, env, True))

    def _heard(self, node: c.Hook, env: Env) -> Env | None:
        pattern, found = node.pattern, list[Env | None]()
        nth = node.limit if node.limit and node.limit.op == "nth" and pattern.by == "event" else None
        if nth and node.stage != "permit" and (most := self.past(pattern.routines, nth.period).most) < nth.count:
            self.reason = Range(0, most).short_of(Range(nth.count), f"of them in one {nth.period}")
            return None
        for routine in (self.program.routines[name] for name in sorted(pattern.routines)):
            # It may be this very ban that leaves nothing to give any.
            is_tried = (node.stage == "permit" or pattern.attempts) and self.limits.standing_bans(routine)
            if routine.op in ("gain", "become") and not (self.limits.raised.get(routine.topic) or is_tried):
                self.reason = f"nothing gives any {routine.topic}"
                continue
            has_happened = node.stage in ("before", "after") and not pattern.attempts
            if has_happened and routine in self.awaited:
                self.reason = f"it waits for '{routine.name}', and nothing that would cause that can happen"
                continue
            deed = heard(self, routine, pattern)
            if deed and has_happened and routine in self._paid_with:
                deed = self._as_paid_for(deed, node.stage)
            if deed and has_happened and routine.op in ("gain", "become") and self.limits.is_counting:
                given = deed.args["subject"].types & self.limits.raised[routine.topic]
                deed = deed._replace(args={**deed.args, "subject": Things(given, 1, 1)})
            attribute = self.program.attributes.get(routine.topic)
            if deed and attribute and attribute.sort == "counter" and routine.amount and node.stage == "after":
                reach = self.limits.of(routine.topic, attribute.holders)
                # A family's counters that come together are one gain.
                most = reach.high - reach.low if reach.high > reach.low else inf
                most = most if len(pattern.routines) > 1 else min(most, self.limits.amounts.get(routine, inf))
                deed = deed._replace(args={**deed.args, "amount": Range(0, most) if pattern.by == "event" else None})
            elif deed and routine.sort == "event" and self.limits.is_counting and node.stage != "permit":
                each = (self.narrowed(pattern.test, {**env, pattern.var: x}, True) for x in self._as_raised(deed, node))
                found += [x for x in each if x and not (has_happened and self._is_banned(x[pattern.var]))]
                continue
            if deed and self._given(node) and not self.limits.can_move(deed.args["subject"].types):
                low = 1 + (0 if routine.op == "become" else self.limits.bound(routine.topic, is_floor=True))
                subject = deed.args["subject"]._replace(facts={routine.topic: Range(low)})
                deed = deed._replace(args={**deed.args, "subject": subject})
            deed = deed and deed._replace(has_happened=node.stage == "after" and not pattern.attempts)
            fitting = self.narrowed(pattern.test, {**env, pattern.var: deed}, True)
            found.append(None if fitting and has_happened and self._is_banned(fitting[pattern.var]) else fitting)
        if cell := self._given(node):
            return _later(joined(found), partial(self._no_less, cell))
        return self._kept(joined(found), self._until_run(node)) if pattern.routines else env

    def _given(self, hook: c.Hook) -> str:
        """The counter or status, if any, that a trigger waits for a thing to be given, and that it must still have."""
        pattern, changes = hook.pattern, self.limits.changes
        if not changes or hook.stage != "after" or pattern.attempts or len(pattern.routines) != 1:
            return ""
        routine = self.program.routines[min(pattern.routines)]
        is_given = routine.op == "become" or (routine.op == "gain" and pattern.minimum >= 1)
        return routine.topic if is_given and changes.lasts_till_heard(routine) else ""

    def _no_less(self, cell: str, things: Things) -> Things:
        is_known = cell in things.facts and not self.limits.can_move(things.types)
        return things.faded._replace(facts={cell: Range(things.facts[cell].low)} if is_known else {})

    def _as_paid_for(self, deed: Deed, stage: str) -> Deed:
        """An action that is heard has met its requirements."""
        args = dict(deed.args)
        for name, its in self._paid_with[deed.routine].items():
            if name in args and isinstance(its, Things) and not its.is_empty:
                types = its.types if self.limits.is_counting and not self._redirects else args[name].types
                args[name] = Things(types, 1, 1, its.facts if stage == "before" else {})
        return deed._replace(args=args)

    def _until_run(self, hook: c.Hook) -> Changed:
        """What can change between a trigger's hearing of something and its running."""
        changes, routines = self.limits.changes, [self.program.routines[name] for name in hook.pattern.routines]
        if hook.stage == "before" and all(each.sort == "action" for each in routines):
            return self._unseen()
        is_edge = hook.stage == "after" and not routines[1:] and changes and changes.is_edge(routines[0])
        return changes.at_edge(routines[0].op) if changes and is_edge and changes.is_prompt else None

    def _is_banned(self, deed: Any) -> bool:
        """Or replaced. Of an event as it is heard, if nothing that a ban looks at can have changed on the way."""
        if not ((tally := self.limits.tally) and isinstance(deed, Deed)):
            return False
        deed = _each_thing(
            deed, lambda x: x._replace(facts={k: its for k, its in x.facts.items() if k[0] != "#" or k == IN_PLAY})
        )
        cells = {cell for each in deed.args.values() if isinstance(each, Things) for cell in each.facts}
        cells.discard(IN_PLAY)
        changes = [each for each in self.program.routines.values() if each.topic in cells]
        is_steady = all(self.limits.is_stored(cell) for cell in cells) and not tally.most(changes, deed.routine)
        # What happens in the same clause could change it too, but an action has a clause to itself.
        allowed, rules = (
            self.unbanned(deed) if not cells or (is_steady and deed.routine.sort == "action") else (deed, [])
        )
        if allowed is None:
            self.reason = f"what it waits for is forbidden by {listed(dict.fromkeys(rules))}"
        elif rule := canceller(self, _each_thing(deed, lambda each: each.faded)):
            self.reason = f"what it waits for is always replaced by {rule}"
            return True
        return allowed is None

    def _as_raised(self, deed: Deed, hook: c.Hook) -> Iterator[Deed]:
        """With only the things and amounts that some text gives it. One that nothing raises is another's concern."""
        routine, amounts = deed.routine, self.limits.amounts
        raised = joined(args for (its, _), args in self.calls.items() if its is routine) or {}
        args = {name: Things(raised[name].types, 1, 1) if name in raised else its for name, its in deed.args.items()}
        subject = "" if routine.subject is None else routine.roles[routine.subject].name
        sorts: list[Hashable] = [
            key for key in amounts if isinstance(key, tuple) and key[0] is routine and subject in args
        ]
        for key in sorts or [routine]:
            most = Range(high=amounts.get(key, inf)) if hook.pattern.by == "event" else None
            whose = {subject: Things(key[1], 1, 1)} if isinstance(key, tuple) else {}
            tags = key[2] & self._exact_tags if isinstance(key, tuple) else None
            yield deed._replace(args={**args, **whose, "#amount": most}, tags=tags, sure_tags=self._exact_tags)

    def _modify(self, node: c.Modify, env: Env, copies: float) -> None:
        attribute = self.program.attributes.get(node.cell)
        self.is_lost |= (attribute is None and node.cell != ABILITIES) or node.op not in (
            "+",
            "*",
            "=",
            "grant",
            "blank",
            "keep",
        )
        holders = attribute.holders if attribute else self.program.things
        if (inner := self.narrowed(node.covers, {**env, node.var: Things(holders, 1, 1)}, True)) is None:
            self.block(self.reason, node.span)
            return
        if attribute and node.op == "+" and self._is_nothing(node.value, inner, node.span):
            return
        covered = inner[node.var].types if isinstance(inner.get(node.var), Things) else holders
        if attribute and node.op == "+" and self._is_stuck(node.cell, covered, self.number(node.value, inner)):
            self.block(f"the {node.cell} of all that it covers is always as low as it can be", node.span)
            return
        self.does = True
        is_self = (
            isinstance(node.covers, c.Op) and node.covers.op == "within" and isinstance(node.covers.operands[1], c.Var)
        )
        its = self.things(node.covers.operands[1], env) if isinstance(node.covers, c.Op) and is_self else None
        if attribute:
            by, types = self.number(node.value, inner), covered & its.types if its else covered
            if node.op != "+":
                self.limits.change(node.cell, types, True, True, by.high if node.op == "=" else inf)
            elif copies < inf:
                self.limits.shift(node.cell, types, node, by.times(Range(0, copies)))
            else:
                self.limits.change(node.cell, types, by.high > 0, by.low < 0)
            self.supplied.add(node.cell)
        for part in node.parts:
            self.run_part(part, covered)

    def _is_stuck(self, cell: str, types: Type, by: Range) -> bool:
        """Whether a number that is to be lowered is always at its floor."""
        if self.program.attributes[cell].sort != "number" or types & self.limits.raised.get(cell, frozenset()):
            return False
        return bool(by.high < 0 and self.limits.of(cell, types).high <= self.limits.bound(cell, is_floor=True))

    def _is_nothing(self, amount: c.Expr, env: Env, span: Span) -> bool:
        """Of an amount that is worked out. A printed 0 is plain for all to see."""
        is_nothing = any(isinstance(x, c.Read) for x in c.walk(amount)) and self.number(amount, env) == NO
        if is_nothing:
            counts = (x.operands[0] for x in c.walk(amount) if isinstance(x, c.Op) and x.op == "count")
            whys = (x.why.format("such thing") for each in counts if (x := self.things(each, env)) and x.is_empty)
            self.block(next(filter(None, whys), "its amount always comes to 0"), span)
        return is_nothing

    def run(self, node: c.Statement | None, env: Env) -> Env | None:
        """The names afterwards, or None if it cannot be got through."""
        match node:
            case None | c.Note():
                pass
            case c.Seq(steps):
                for step in steps:
                    if (after := self.run(step, env)) is None:
                        return None
                    env = after
            case c.Let(var, value):
                self._after = env = dict(env)
                found = self.value(value, env) or self._gathered(value, env)
                return self._after and {**self._after, var: found}
            case c.If(test, then, otherwise):
                self.reason = ""
                if (passing := self.narrowed(test, env, True)) is None and _has_effect(then):
                    self.block(self.reason, _span_of(then))
                reason, failing = self.reason, self.narrowed(test, env, False)
                if (
                    passing is None
                    and not _has_effect(otherwise)
                    and any(isinstance(x, c.Stop) for x in c.walk(otherwise))
                ):
                    self.block(reason, _span_of(otherwise))
                return joined(self.run(x, its) for x, its in ((then, passing), (otherwise, failing)) if its is not None)
            case c.Loop(head, test, body):
                left = env.get(_countdown(node))
                passes = max(1, rounded(ceil, left.high)) if isinstance(left, Range) and left.low >= 0 else inf
                env = _loosened(_later(env) or {}, node)
                self._repeat(passes, c.Seq((head, c.If(c.Op("or", (test, c.Var("?"))), body))), env)
                return _loosened(_later(env) or {}, node)
            case c.Each(var, items, body):
                if (things := self.things(items, env)) and things.is_empty:
                    self.block(things.why.format("such thing"), node.span)
                    return env
                name = var if things and things.is_distinct else ""
                env = _loosened(_later(env) or {}, node)
                member = things and (things if _is_one_clause(body) else things.faded).one
                self._repeat(things.most if things else inf, body, {**env, var: member}, name)
            case c.Choose(var, c.Offer(options=rolled, style="dice")):
                return {**env, var: faces if isinstance(faces := self.value(rolled, env), Faces) else None}
            case c.Choose(var, c.Offer("chance", _, c.Read("#cited", (c.Const(faces),)), _, c.Expr() as dice)):
                is_of_symbols = all(type(each) is tuple for each in faces)
                return {**env, var: Rolled(faces, self.number(dice, env).high) if is_of_symbols else None}
            case c.Choose(var, c.Offer(options=c.Const(), style="shares") as offer) if self._is_strict:
                return (after := self._shared_out(offer, env)) and {**after, var: None}
            case c.Choose(var, c.Offer(options=pool, style="shares")):
                return {**env, var: (shared := self.things(pool, env)) and Things(shared.types, why=shared.why)}
            case c.Choose(var, offer):
                options = self.things(offer.options, env) if offer.style == "things" else None
                most = self.number(offer.most, env).high if offer.most else Range().high
                return {**env, var: options and options._replace(least=0, most=min(options.most, most))}
            case c.Raise(events, result, stage):
                self.steps += [(AN_ACTION, self._passes())] * (stage == "permit")
                self._after = env = dict(env)
                self.value(events, env)
                self._gained.clear()
                return self._raised(node, self._after and {**self._after, result or "": None})
            case c.Try(body, _, _, done):
                outer, did, self._is_strict = self._is_strict, self.does, True
                was_at_rest, self.is_at_rest = self.is_at_rest, False
                after = self.run(body, env)
                self.is_at_rest = was_at_rest
                self._is_strict, self.does = outer, self.does if after is not None else did
                return after and {**after, done or "": EITHER}
            case c.Within(_, body):
                return _loosened(_later(self.run(body, env) or env) or {}, node)
            case c.Call(sort, target, args):
                things = self.things(target, env) if sort != "unit" else Things(frozenset())
                self._resolve(things.types if things else self.program.things)
                if sort != "unit":
                    things = things or Things(self.program.things)
                    self.resolving[self._routine] = self.resolving.get(self._routine, frozenset()) | things.types
                    self.steps.append((things.types, self._passes() * max(1, things.most)))
                    you = self.things(args.get("you", c.NOBODY), env)
                    users = (you if you and you.least == you.most == 1 else self._anyone).types
                    self.limits.growth += not users <= self._users
                    self._users |= users
                    if self.entries is not None and sort == "text":
                        is_one = you and you.least == you.most == 1
                        self.entries.append(self._kept({"you": you} if is_one else {}, self._unseen()) or {})
                return _later(env)
            case c.Install(lasting):
                self._install(lasting)
                return _later(env)
            case c.Write(_, op, operands):
                self.is_lost |= op not in _HARMLESS
                self.can_be_tallied &= op not in ("owe", "imitate") and (op != "open" or bool(node.key[1]))
                self.limits.growth += op == "lend" and not self._borrows
                self._borrows |= op == "lend"
                self.does |= op not in _BOOKKEEPING
                [self.value(each, env) for each in operands]
                return _later(env)
            case c.Stop(status):
                self.cuts.update([node.reason] * (status == "cut"))
                self.does |= status not in ("refused", "unmet", "situation")
                return None
            case _:
                self.is_lost = True
        return env

    def _gathered(self, node: c.Expr, env: Env) -> _Gathered | None:
        match node:
            case c.Op("concatenate", (c.Var(name), c.Propose() as event)) if self.limits.changes:
                before = _Gathered(frozenset()) if env.get(name) is NOBODY else env.get(name)
                if isinstance(before, _Gathered):
                    return _Gathered(together((before.changed, self.limits.changes.by_event(event))))
        return None

    def _raised(self, node: c.Raise, env: Env | None) -> Env | None:
        """What is still known after a clause. That of an action as it is heard is kept for the triggers on it."""
        changes, action = self.limits.changes, self._routine
        if not (env and changes and (self._is_strict or any(getattr(x, "facts", None) for x in _things_in(env)))):
            env = _later(env)
        elif isinstance(node.events, c.Propose) and not node.stage:
            left = self._moved_out(node.events, env) or (self._left(node.events, env) if self._is_strict else None)
            env = self._kept(env, changes.by_event(node.events))
            if env and left:
                name, cell, most = left
                facts = changes.kept({cell: Range(high=most)}, changes.unseen, self.limits.can_move(env[name].types))
                env[name] = env[name]._replace(facts={**env[name].facts, **facts})
        elif not node.stage and isinstance(events := env.get(getattr(node.events, "name", "")), _Gathered):
            env = self._kept(env, events.changed)
        else:
            env = self._kept(env, self._unseen() if _is_heard(node) else None)
        if env and action and _is_heard(node) and node.stage == "before":
            slots, known = {each.name: env.get(each.name) for each in action.roles}, self._paid_with.get(action)
            self._paid_with[action] = joined([known, slots]) or {}
            self.limits.growth += self._paid_with[action] != known
        return env

    def _left(self, payment: c.Propose, env: Env) -> tuple[str, str, Any] | None:
        """The payer's name, the counter that a cost takes, and the most of it that can be left."""
        routine, payer = payment.routine, payment.args.get("subject")
        if routine.op != "lose" or not isinstance(payer, c.Var) or self._borrows or self._is_altered(routine.name):
            return None
        things, amount = env.get(payer.name), self.number(payment.args["amount"], env)
        if not (isinstance(things, Things) and things.least == things.most == 1 and amount.low > 0):
            return None
        return payer.name, routine.topic, self._held_by(routine.topic, things).high - rounded(floor, amount.low)

    def _moved_out(self, move: c.Propose, env: Env) -> tuple[str, str, Any] | None:
        """The holder's name, the size of the zone that a thing is sure to leave, and the most that this can then be."""
        match move.args:
            case {"subject": c.Var(thing), "to": c.Read("#zone", _, to)} if move.routine.name == MOVE:
                types = getattr(env.get(thing), "types", self.program.things)
                has_room = all(not each.capacity and types <= each.holds for each in self.program.zones[to])
                for name, its in env.items() if has_room and not can_be_stopped(self.book, move.routine) else ():
                    for fact, size in its.facts.items() if isinstance(its, Things) else ():
                        if fact.startswith(f"{BESIDES}{thing}:") and (zone := fact.partition(":")[2]) != to:
                            return name, SIZE + zone, size.high
        return None

    def _held_by(self, cell: str, things: Things) -> Range:
        return self.limits.of(cell, things.types).within(things.facts.get(cell, Range()))

    def _repeat(self, passes: float, body: c.Statement, env: Env, var: str = "") -> None:
        loops, self.loops = self.loops, (*self.loops, (passes, var))
        self.run(body, env)
        self.loops = loops

    def _resolve(self, types: Type) -> None:
        self.does = True
        self.limits.growth += not types <= self.resolved
        self.resolved |= types

    def _install(self, lasting: c.Lasting) -> None:
        self.does = True
        self.limits.growth += lasting not in self.installed
        self.installed.add(lasting)

    def _refused(self, reason: str, span: Span, rules: Iterable[str] = ()) -> None:
        self.block(reason, span, rules)
        self._after = None if self._is_strict else self._after

    def proposed(self, node: c.Propose, env: Env) -> Any:
        """An event is taken to happen wherever it is made."""
        routine, args = node.routine, self._arguments(node.args, env)
        named = (args.get(x.name) for x in routine.roles if x.type <= self.program.things | GAME and not x.group)
        events = prod(max(1, x.most) if isinstance(x, Things) else inf for x in named)
        for role in (each for each in routine.roles if each.name in needed_roles(routine, has_destination=False)):
            things = args[role.name] if isinstance(args[role.name], Things) else Things(role.type)
            if things.is_empty:
                return self._refused(things.why.format("such thing"), node.span)
            if role.type <= self.program.things and things.types & role.type:
                args[role.name] = things._replace(types=things.types & role.type).one
        if (alias := self.book.alias(routine)) and isinstance(alias, c.Propose):
            outer, self._tags = self._tags, self._tags | node.tags
            after, self._after = self._after, args
            caller, self._caller = self._caller, node
            # A phrase of a phrase is not counted, since its callers are not told apart.
            runs, self._runs = self._runs, inf if caller else self._runs
            loops, self.loops = self.loops, (*((passes, "") for passes, _ in self.loops), (events, ""))
            self.proposed(alias, args)
            self._caller, self._runs, self.loops = caller, runs, loops
            self._tags, self._after = outer, self._after and after
            return None
        allowed, rules = self.unbanned(Deed(routine, args, node.tags | self._tags))
        if allowed is None:
            verb = "between them protect" if len({*rules}) > 1 else "protects"
            return self._refused(
                f"{listed(dict.fromkeys(rules))} {verb} all that it could be done to", node.span, rules
            )
        if routine.op == "lose" and self._is_strict and not self._can_pay(node, args, env):
            return None
        amount = None if routine.amount is None else routine.roles[routine.amount].name
        if rule := preventer(self, Deed(routine, args, node.tags | self._tags)):
            self.block(f"{rule} prevents all of it", node.span, [rule])
        elif amount and routine.op != "set" and args[amount] == NO and not self._is_altered(routine.name):
            self.does |= not self._is_nothing(node.args[amount], env, node.span)
        elif routine.op in ("lose", "stop") and self._has_none(routine, args["subject"]):
            self.block(f"it takes {routine.topic} from what never has that", node.span)
        elif (
            routine.op in ("lose", "stop", "gain", "become") and not node.held and self._is_so(routine, args["subject"])
        ):
            self.block(f"it changes {routine.topic} only where that can go no further", node.span)
        else:
            self.does = True
        if self.limits.is_counting:
            self._tally(node, events, args[amount] if amount else None)
        if node.held:
            self._install(node.held.lasting)
        if routine.sort == "builtin":
            self._builtin(node, {**args, **allowed.args}, env)
        else:
            if routine.sort == "procedure" and self.limits.is_counting:
                self.limits.growth += self._uses.setdefault(routine, Peaks()).rises((self._caller, node), self.times)
            self.call(routine, args, node.tags | self._tags)
        return None

    def _has_none(self, routine: Routine, things: Things) -> bool:
        sort = self.program.attributes[routine.topic].sort
        is_judged = (
            self.limits.is_counting and sort != "number" and not (self._is_strict or self._is_altered(routine.name))
        )
        floors = (getattr(each.low, "value", -1) for each in self.book.all_bounds(routine.topic) if sort == "counter")
        return is_judged and self.limits.of(routine.topic, things.types) == NO and all(each >= 0 for each in floors)

    def _is_so(self, routine: Routine, things: Things) -> bool:
        """Whether the text has itself tested that there is nothing to take, or no room to give."""
        cell, is_taken = routine.topic, routine.op in ("lose", "stop")
        if cell not in things.facts or self._is_strict or self._is_altered(routine.name):
            return False
        is_status = self.program.attributes[cell].sort == "status"
        end, known = int(not is_taken) if is_status else self.limits.bound(cell, is_taken), things.facts[cell]
        return self.limits.is_stored(cell) and bool(known.high <= end if is_taken else known.low >= end)

    def _tally(self, node: c.Propose, events: float, amount: Any) -> None:
        routines = [node.routine]
        if node.routine.op == "set":
            names = (builtin(op, node.routine.topic) for op in ("gain", "lose"))
            routines = [self.program.routines[name] for name in names if name in self.program.routines]
        for routine in routines:
            self.steps.append((routine, self._passes() * events))
            most = largest(self, routine, None if node.routine.op == "set" and routine.op == "lose" else amount)
            if routine.amount is not None and most > 0:
                subject = getattr(node.args.get("subject"), "name", None)
                self.steps.append(((IN_ALL, routine), most * self._passes() * events))
                self.steps.append(((TO_ONE, routine), most * self._passes(apart_from=subject)))

    def _can_pay(self, node: c.Propose, args: Env, env: Env) -> bool:
        routine, amount = node.routine, node.args["amount"]
        have = self._held_by(routine.topic, args["subject"])
        is_counter = self.program.attributes[routine.topic].sort == "counter"
        floors = [x.low for x in self.book.all_bounds(routine.topic)]
        floor = min(x.value if isinstance(x, c.Const) else Range().low if x or is_counter else 0 for x in floors)
        if self._borrows or ("replace", routine.name) in self.book.index:
            return True
        after = self._afforded(amount, routine.topic, have, floor, env, node.span)
        if after is not None and self._after is not None:
            self._after = {**self._after, **{x: its for x, its in after.items() if isinstance(its, Things)}}
        return after is not None

    def _shared_out(self, offer: c.Offer, env: Env) -> Env | None:
        """A cost that any of several counters can pay, each as far as it goes."""
        nodes, cells = c.walk(offer.limits), vars(offer.options)["value"]
        held = [each for each in nodes if isinstance(each, c.Read)]
        is_plain = all(each.op in ("natural", "within") for each in nodes if isinstance(each, c.Op))
        is_plain &= sorted(each.cell for each in held) == sorted(map(str, cells)) and bool(held)
        if not is_plain or self._borrows or any(self._is_altered(builtin("lose", each)) for each in cells):
            return env
        families = [name for name, each in self.program.attributes.items() if {*each.members} == {*cells}]
        have = Range(0, sum(max(0, self.number(each, env).high) for each in held))
        for family in families:
            have = have.within(Range(high=self.number(c.Read(family, held[0].operands), env).high))
        return self._afforded(offer.least, next(iter(families), listed(cells)), have, 0, env, offer.span)

    def _afforded(self, amount: c.Expr, cell: str, have: Range, floor: Any, env: Env, span: Span) -> Env | None:
        after = self.kept_within(amount, Range(high=have.high - floor), env)
        for name, its in env.items():
            if isinstance(its, Things) and (lost := its.types - (after[name].types if after else frozenset())):
                self.unpaid += [(lost, cell, have)] * (name in c.names_needed(amount))
        if after is None:
            self._refused(have.short_of(Range(self.number(amount, env).low + floor), cell), span)
        return after

    def _builtin(self, node: c.Propose, args: Env, env: Env) -> None:
        routine, limits, op = node.routine, self.limits, node.routine.op
        if op in ("move", "create"):
            named = node.args.get("type")
            things = Things(frozenset(named.value)) if isinstance(named, c.Const) else args.get("subject")
            types = things.types if isinstance(things, Things) else self.program.things
            is_nowhere = isinstance(args["to"], Things) and args["to"].is_empty
            for zone in args["to"].zones if isinstance(args["to"], Places) else () if is_nowhere else limits.held:
                limits.hold(zone, types)
                if any(each.active for each in self.program.zones[zone]):
                    self.bringing[self._routine] = self.bringing.get(self._routine, frozenset()) | types
            if limits.is_counting and self._may_leave_play(node, args):
                limits.growth += not types <= limits.leaving
                limits.leaving |= types
            if op == "create":
                count = args["count"].high if isinstance(args.get("count"), Range) else inf
                is_exact = count > 0 and not self._is_altered(routine.name)
                count = rounded(ceil, count) if is_exact else inf
                whose = getattr(next(iter(getattr(node.args["to"], "operands", ())), None), "name", None)
                limits.make(types, (self._caller, node), count * self.times, count * self._runs * self._passes(whose))
            elif limits.is_counting and (self._redirects or self._caller or node.span in self._handing_moves):
                limits.growth += not types <= limits.handed_on
                limits.handed_on |= types
            limits.leave_loose(types if op == "create" and not isinstance(args["to"], Places) else frozenset())
        elif op in ("gain", "lose", "set", "become", "stop"):
            attribute = self.program.attributes[routine.topic]
            is_exact = (attribute.sort == "number" or limits.is_counting) and not self._redirects
            is_clearing = op == "set" and attribute.sort == "counter" and args["amount"] == NO
            is_nothing = op == "gain" and isinstance(args["amount"], Range) and args["amount"].high <= 0
            rises = op in ("gain", "become", "set") and not is_clearing
            rises = rises and not (is_nothing and not self._is_altered(routine.name))
            limits.change(
                routine.topic,
                args["subject"].types if is_exact else attribute.holders,
                rises,
                op not in ("gain", "become"),
                self._top(routine, args),
            )
            if limits.is_counting and op in ("lose", "set") and attribute.sort == "counter":
                self._note_amount(
                    self.program.routines[builtin("lose", routine.topic)], op == "lose" and args["amount"]
                )
            if limits.is_counting and op in ("gain", "set") and rises:
                gain = self.program.routines[builtin("gain", routine.topic)]
                self._note_amount(gain, args["amount"] if op == "gain" else None)
            self.supplied.update([routine.topic] * rises)
        else:
            self.is_lost |= op not in _HARMLESS_EVENTS

    def _may_leave_play(self, move: c.Propose, args: Env) -> bool:
        """By this move, or afterwards: a thing may be given back, overflow, or go with its holder."""
        if not isinstance(args["to"], Places) or move.tags or move.held or self._tags:
            return True
        zones = [zone for name in args["to"].zones for zone in self.program.zones[name]]
        is_out = move.routine.op == "create" or getattr(args.get("subject"), "is_out_of_play", False)
        return any(
            zone.capacity or not self.limits.is_always_in_play(zone.holders) if zone.active else not is_out
            for zone in zones
        )

    def _may_be_given_instead(self, counter: str) -> bool:
        """Whether a replacement could give some, or give it twice over, between a test and the gain that follows it."""
        texts = {text for topic, its in self.book.index.items() if topic[0] == "replace" for text in its}
        changes = self.limits.changes
        given = together(changes.within(vars(self.book.standing(x))["body"]) for x in texts) if changes else None
        return bool(texts) and (given is None or (counter, UP) in given)

    def _top(self, routine: Routine, args: Env) -> Any:
        """The most that a change can leave: what it is set to, or what a test allows and then the gain."""
        topic, amount = routine.topic, args.get("amount")
        if not isinstance(amount, Range) or self._is_altered(routine.name, builtin("gain", topic)):
            return inf
        if routine.op == "set":
            return rounded(ceil, amount.high)
        is_first, tested = topic not in self._gained, args["subject"].facts.get(topic, Range())
        self._gained.add(topic)
        is_counter = self.program.attributes[topic].sort == "counter"
        return (
            tested.high + rounded(ceil, amount.high) if is_first and is_counter and not self._replaces(topic) else inf
        )


def heard(reader: Reader, routine: Routine, pattern: c.Pattern) -> Deed | None:
    """Any event of a routine, as a pattern is given it."""
    whose = reader.program.periods.get(routine.topic) if routine.op in ("start", "end") else None
    if whose and whose.isdisjoint(GAME) and pattern.by == "event" and (changes := reader.limits.changes):
        facts = {CURRENT + routine.topic: YES} if changes.is_edge(routine) else {}
        left = reader.limits.at_ends.get(routine.topic, {}) if routine.op == "end" else {}
        return Deed(routine, {"subject": Things(whose, 1, 1, facts | left)}) if facts else None
    things = (x for x in routine.roles if x.type != NUMBER and x.type <= reader.program.things and not x.group)
    is_one = pattern.by != "batch" and routine.op not in ("start", "end", "choose")
    return (
        Deed(routine, {each.name: Things(each.type, 1, 1) for each in things})
        if is_one or (routine.name == MOVE and pattern.by != "batch")
        else None
    )


def _each_thing(value: Any, change: Callable[[Things], Things]) -> Any:
    if isinstance(value, Deed):
        return value._replace(args={name: _each_thing(its, change) for name, its in value.args.items()})
    return change(value) if isinstance(value, Things) else value


def _things_in(env: Env) -> Iterator[Any]:
    return (x for each in env.values() for x in (each.args.values() if isinstance(each, Deed) else (each,)))


def _later(env: Env | None, kept: Callable[[Things], Things] = lambda things: things.faded) -> Env | None:
    """Once anything may have happened, only the types of things are still known."""
    return None if env is None else {"": None, **{name: _each_thing(its, kept) for name, its in env.items()}}


def _is_heard(node: c.Raise) -> bool:
    """Whether it only tells other text of the action that is under way."""
    return node.stage in ("pay", "respond", "before") and getattr(node.events, "name", "") == THIS_EVENT


def _loosened(env: Env, node: c.Statement) -> Env:
    """Without the names that a loop may set again."""
    bound: set[Hashable] = {vars(each).get(key) for each in c.walk(node) for key in ("var", "result", "done")}
    return {"": None, **{name: its for name, its in env.items() if name not in bound}}


def _countdown(loop: c.Loop) -> str:
    """The name, if any, that each pass takes 1 from, until it is 0."""
    tests = loop.test.operands if isinstance(loop.test, c.Op) and loop.test.op == "and" else (loop.test,)
    match loop.body:
        case c.Seq((c.Let(name, c.Op("-", (c.Var(same), c.Const(1)))), *_)) if name == same:
            is_tested = any(isinstance(each, c.Var) and each.name == name for each in tests)
            is_alone = sum(vars(each).get("var") == name for each in c.walk(loop)) == 1
            return name if is_tested and is_alone and not _has_effect(loop.head) else "?"
    return "?"


def _is_one_clause(body: c.Statement) -> bool:
    """Whether it only gathers events, so that nothing happens between its passes."""
    return not any(isinstance(each, c.Raise | c.Write | c.Call | c.Install) for each in c.walk(body))


def _has_effect(node: c.Statement | None) -> bool:
    return any(isinstance(each, c.Propose | c.Write | c.Call | c.Install) for each in c.walk(node))


def _span_of(node: c.Statement | None) -> Span:
    return min((each.span for each in c.walk(node) if each.span.file), default=c.NOTHING.span)
