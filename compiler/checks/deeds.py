"""What each event that text could raise may come to, and what that makes possible."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from math import ceil, inf, prod
from typing import Any

from ...dsl.diagnostics import Span
from ...dsl.words import listed
from ..core import nodes as c
from ..lowering.clauses import needed_roles
from ..model import ir
from ..model.builtins import builtin
from ..model.program import GAME, Routine, Type
from .changes import UP
from .holders import handing_moves
from .limits import NO, Limits, Peaks, Range
from .ranges import Reader, rounded
from .replaced import largest, preventer, redirects
from .spreads import SURE_TAGS, Deed, Env, Places, Things, either
from .tally import IN_ALL, TO_ONE, Steps

_HARMLESS_EVENTS = ("start", "end", "reveal", "shuffle", "choose", "win", "defeat", "link", "resolve")
# Why some text does nothing, where, and the rules that forbid it if that is why.
Blocked = tuple[str, Span, tuple[str, ...]]


class Deeds(Reader):
    """It notes whether a text `does` anything, and each reason for which some of it is `blocked`.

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

    def _is_nothing(self, amount: c.Expr, env: Env, span: Span) -> bool:
        """Of an amount that is worked out. A printed 0 is plain for all to see."""
        is_nothing = any(isinstance(x, c.Read) for x in c.walk(amount)) and self.number(amount, env) == NO
        if is_nothing:
            counts = (x.operands[0] for x in c.walk(amount) if isinstance(x, c.Op) and x.op == "count")
            whys = (x.why.format("such thing") for each in counts if (x := self.things(each, env)) and x.is_empty)
            self.block(next(filter(None, whys), "its amount always comes to 0"), span)
        return is_nothing

    def _held_by(self, cell: str, things: Things) -> Range:
        return self.limits.of(cell, things.types).within(things.facts.get(cell, Range()))

    def _install(self, lasting: c.Lasting) -> None:
        self.does = True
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
        # A replacement could give some between the test and the gain.
        besides = self.limits.changes.by_replacements if self.limits.changes else None
        is_alone = is_first and besides is not None and (topic, UP) not in besides
        return tested.high + rounded(ceil, amount.high) if is_counter and is_alone else inf
