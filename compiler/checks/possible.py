"""Follow one routine, part or standing text, from all that could set it going."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import cached_property, partial
from itertools import product
from math import inf
from typing import Any

from ...dsl.words import listed
from ..core import nodes as c
from ..core.book import Part, Text
from ..core.primitives import ABILITIES, THIS_EVENT
from ..model.builtins import CREATE, MOVE
from ..model.program import GAME, NUMBER, Routine, Type
from .actors import is_of_pieces
from .changes import BEARER, CURRENT, IN_PLAY, Changed, together
from .following import Follower, each_thing, later
from .holders import is_for_own_side
from .limits import NO, YES, Range
from .ranges import Reader
from .replaced import canceller, copies_of, exact_tags
from .spreads import Deed, Env, Things, joined


class Walker(Follower):
    @cached_property
    def _exact_tags(self) -> frozenset[str]:
        return exact_tags(self.book)

    def run_routine(self, routine: Routine, tags: frozenset[str], args: Env) -> Env | None:
        if routine.sort == "action":
            allowed, rules = self.unbanned(Deed(routine, args, tags))
            if allowed is None:
                verb = "between them forbid" if len({*rules}) > 1 else "always forbids"
                self.block(f"{listed(dict.fromkeys(rules))} {verb} it", routine.block.span, rules)  # type: ignore[union-attr]
                return None
            args = later(dict(self._less_banned_kinds(allowed).args)) or {}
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
        return later(self.narrowed(node.test, env, True))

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
                found += [x for x in each if x and not (has_happened and self._is_banned(x[pattern.var], node.stage))]
                continue
            if deed and self._given(node) and not self.limits.can_move(deed.args["subject"].types):
                low = 1 + (0 if routine.op == "become" else self.limits.bound(routine.topic, is_floor=True))
                subject = deed.args["subject"]._replace(facts={routine.topic: Range(low)})
                deed = deed._replace(args={**deed.args, "subject": subject})
            deed = deed and deed._replace(has_happened=node.stage == "after" and not pattern.attempts)
            fitting = self.narrowed(pattern.test, {**env, pattern.var: deed}, True)
            found.append(
                None if fitting and has_happened and self._is_banned(fitting[pattern.var], node.stage) else fitting
            )
        if cell := self._given(node):
            return later(joined(found), partial(self._no_less, cell))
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

    def _is_banned(self, deed: Any, stage: str) -> bool:
        """Or replaced. Of an event as it is heard, if nothing that a ban looks at can have changed on the way."""
        if not ((tally := self.limits.tally) and isinstance(deed, Deed)):
            return False
        routine = deed.routine

        def is_steady(fact: str) -> bool:
            # What happens in the same clause could change it too, but an action has a clause to itself.
            if fact == IN_PLAY or routine.sort != "action" or not self.limits.is_stored(fact):
                return fact == IN_PLAY
            changes = [each for each in self.program.routines.values() if each.topic == fact]
            return not tally.most(changes, routine) or (stage == "before" and self._costs_leave(routine, fact))

        deed = each_thing(deed, lambda x: x._replace(facts={k: its for k, its in x.facts.items() if is_steady(k)}))
        allowed, rules = self.unbanned(deed)
        if allowed is None:
            self.reason = f"what it waits for is forbidden by {listed(dict.fromkeys(rules))}"
        elif rule := canceller(self, each_thing(deed, lambda each: each.faded)):
            self.reason = f"what it waits for is always replaced by {rule}"
            return True
        return allowed is None

    def _costs_leave(self, action: Routine, cell: str) -> bool:
        """Whether nothing can change it between finding that an action is legal and hearing of it."""
        changes, index = self.limits.changes, self.book.index
        if not changes or action.lasts or any((stage, action.name) in index for stage in ("pay", "respond")):
            return False
        opening = (x for x in c.walk(self.book.unit(action).body) if isinstance(x, c.Try) and x.mode == "opening")
        changed = together((changes.by_replacements, *map(changes.within, opening)))
        return changed is not None and all(cell != name for name, _ in changed)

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


def heard(reader: Reader, routine: Routine, pattern: c.Pattern) -> Deed | None:
    """Any event of a routine, as a pattern is given it."""
    whose = reader.program.periods.get(routine.topic) if routine.op in ("start", "end") else None
    if whose and whose.isdisjoint(GAME) and pattern.by == "event" and (changes := reader.limits.changes):
        facts = {CURRENT + routine.topic: YES} if changes.is_edge(routine) else {}
        left = reader.limits.at_ends.get(routine.topic, {}) if routine.op == "end" else {}
        return Deed(routine, {"subject": Things(whose, 1, 1, facts | left)}) if facts else None
    things = (x for x in routine.roles if x.type != NUMBER and x.type <= reader.program.things | GAME and not x.group)
    is_one = pattern.by != "batch" and routine.op not in ("start", "end", "choose")
    return (
        Deed(routine, {each.name: Things(each.type, 1, 1) for each in things})
        if is_one or (routine.name == MOVE and pattern.by != "batch")
        else None
    )
