"""Lower clauses: the events that each proposes, and the text that it makes last."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from ...dsl.diagnostics import Span
from ..core import nodes as c
from ..core.points import EXTRA_TURN
from ..core.primitives import PERIODS, SEEN, THIS_EFFECT, THIS_TEXT
from ..model import ir
from ..model.builtins import MOVE, WORD, awaited, builtin
from ..model.program import NUMBER, SQUARE, THE_GAME, Routine, Type
from ..model.trees import find, names_read, substitute
from .expressions import Expressions
from .shorthand import all_of, any_of, concatenated, is_const, literal, mode, negated, op, read, reading, seq, when

# What is done with a clause's events, once they are known.
Sink = Callable[[c.Expr], c.Statement]
_GIVEN_BY_THE_ENGINE = frozenset({SEEN, THIS_TEXT, THIS_EFFECT, "#one"})
_OPEN_PICKS = ("choice", "random", "the")


def needed_roles(routine: Routine, has_destination: bool) -> list[str]:
    """Those without which there is no event."""
    if routine.op in ("create", "start", "end", "choose", "resolve"):
        return []
    plain = [role.name for role in routine.roles if not role.group and role.type not in (WORD, NUMBER)]
    return plain + ["to"] * (routine.name == MOVE and has_destination)


class Clauses(Expressions):
    lastings: dict[int, c.Lasting]
    is_flow = False
    # The tags that all its events have, for where they stand in a period.
    tags: frozenset[str] = frozenset()
    # The kind that bears this text, if such a thing may have no holder and so be its own "you".
    unheld: Type = frozenset()

    def propose(self, act: ir.Act, late: list[c.Statement] | None = None) -> c.Propose:
        """Choices for its amounts go into `late`, since nothing is rolled for an amount that has nothing to go to."""
        routine = self.program.routines[act.routine]
        self.tracker.changing(act)
        source = self.value(act.source) if act.source else None
        args: dict[str, c.Expr] = {}
        pairs = [*zip(routine.roles, act.args, strict=True)]
        for role, arg in (pair for pair in pairs if pair[0].type != NUMBER):
            args[role.name] = self.tracker.still_there(arg, self.value(arg), act, role)
        with self.placing(late):
            for at, (role, arg) in enumerate(pairs):
                if role.type == NUMBER:
                    is_exact = routine.alias is not None
                    args[role.name] = self.amount(arg) if is_exact else self.whole(arg, act.span, at == routine.amount)
            held = self.install(self.survey.held[id(act)]) if act.duration else None
        you = self.var("you") if routine.sort != "builtin" else None
        return c.Propose(routine, args, act.tags | self.tags, source, you, held, span=act.span)

    def _act(self, act: ir.Act, sink: Sink, is_alone: bool) -> c.Statement:
        def build() -> c.Statement:
            late: list[c.Statement] = []
            event = self.propose(act, late)
            if not late:
                return when(
                    self._is_not_over(act.duration),
                    sink(self._brought_on(event)),
                    sink(c.NOBODY) if act.duration else None,
                )
            needed = [event.args[role] for role in needed_roles(event.routine, act.args[1:2] != (ir.NOBODY,))]
            there = all_of(*(op("some", each) for each in (event.source, *needed) if each))
            return when(there, seq(*late, sink(event)), sink(c.NOBODY) if is_alone else None)

        return self.statement(build)

    def _brought_on(self, event: c.Propose) -> c.Expr:
        """A card that is put on a space from a hand or a pile thereby comes into play."""
        if event.routine.name != builtin("link", SQUARE) or is_const(event.args["target"], ()):
            return event
        pieces, one = event.routine.roles[0].type, c.Var(self.fresh())
        zones = [zone for zone in self.survey.zones if not zone.grid and not zone.holds.isdisjoint(pieces)]
        if all(zone.active for zone in zones):
            return event
        reason = "{} is not in play, and the rules do not say how it comes to be on a space"
        entry: c.Expr = c.Stop("gap", reason, (one,), span=event.span)
        if len(homes := [zone for zone in zones if zone.active]) == 1:
            holders = c.Const((THE_GAME,)), read("#controller", one), c.Var("you", optional=True)
            home = op("first", concatenated(*(read("#zone", each, key=homes[0].name) for each in holders)), c.ONE)
            args = {"subject": one, "to": home, "from": c.NOBODY, "end": c.Const("top")}
            entry = c.Cond(home, c.Propose(self.program.routines[MOVE], args, event.tags, span=event.span), entry)
        is_away = all_of(negated(read("#is in play", one)), op("some", read("#place", one)))
        away = c.Select(event.args["subject"], one.name, is_away)
        return concatenated(c.Cond(event.args["target"], c.Fold("concatenate", away, one.name, entry), c.NOBODY), event)

    def _as_one_act(self, batch: ir.Batch) -> ir.Act | None:
        """A clause that does the same to each of some things is one act on them all."""
        if len(batch.acts) != 1 or len(batch.binds) > 1 or not all(bind.each for bind in batch.binds):
            return None
        act = batch.acts[0]
        for bind in batch.binds:
            roles, member = self.program.routines[act.routine].roles, ir.Var(bind.var)
            slots = [at for at, arg in enumerate(act.args) if arg == member and not roles[at].group]
            if (
                len(slots) != 1
                or self.reads[bind.var] != 1
                or act.duration
                or any(find(each, act) for each in (ir.Pick, ir.Share, ir.ChosenNumber, ir.Roll, ir.Call))
            ):
                return None
            if roles[slots[0]].type == WORD:
                return None
            args = (*act.args[: slots[0]], bind.value, *act.args[slots[0] + 1 :])
            act = ir.Act(act.routine, args, act.tags, act.source, span=act.span)
        return act

    def _taken(self, batch: ir.Batch) -> dict[str, ir.Expr]:
        """The picks that a clause moves, each with its pool, unless that is a zone of the member who picks."""
        moved = {arg for act in batch.acts if self.survey.destinations(act) for arg in act.args}
        members = [ir.Var(bind.var) for bind in batch.binds if bind.each]
        picks = (bind for bind in batch.binds if isinstance(bind.value, ir.Pick) and not bind.each)
        pools = {bind.var: _pool(bind.value) for bind in picks if ir.Var(bind.var) in moved}
        return {
            var: pool
            for var, pool in pools.items()
            if not (isinstance(pool, ir.Contents) and getattr(pool.places, "holders", None) in members)
            and not (isinstance(pool, ir.All) and not any(zone.holds & pool.types for zone in self.survey.zones))
        }

    def _is_shared(self, pool: ir.Expr, batch: ir.Batch) -> c.Expr:
        """Whether some thing could be in the pools of two members."""
        for bind in reversed([bind for bind in batch.binds if not bind.each]):
            value = bind.value
            pool = substitute(
                pool, {bind.var: value.items if isinstance(value, ir.Pick) and value.how in _OPEN_PICKS else value}
            )
        first, *others = batch.binds
        if not first.each or first.var not in names_read(pool) or any(bind.each for bind in others):
            return c.TRUE
        each = self.over(first.var, first.value, lambda: self.value(pool))
        members = self.lazily(first.value)
        apart = c.Fold("sum", members, first.var, op("count", each))
        return op(">", apart, op("count", op("union", c.Fold("concatenate", members, first.var, each), c.NOBODY)))

    def _members(self, batch: ir.Batch, events: str) -> c.Statement:
        """Adds the events of each member in turn."""
        loops = {bind.var for bind in batch.binds if bind.each}
        # Two members cannot both take one thing from a pool that they share, so who picks first may matter.
        taken = self._taken(batch) if loops else {}
        is_contested = any_of(*(self._is_shared(pool, batch) for pool in taken.values()))
        singles = [bind.var for bind in batch.binds if not bind.each and loops]
        kept = {var: self.fresh() for var in singles if var in taken or self.is_read_outside(var, batch)}
        outer, self.members, self.shared = set(self.bound), {bind.var for bind in batch.binds if loops}, []

        def add(found: c.Expr) -> c.Statement:
            return c.Let(events, op("concatenate", c.Var(events), found))

        def bind_from(binds: Sequence[ir.Bind]) -> c.Statement:
            if not binds:
                acts = [self._act(act, add, is_alone=False) for act in batch.acts]
                return seq(
                    *acts, *(c.Let(store, op("gather", c.Var(store), c.Var(var))) for var, store in kept.items())
                )
            bind = binds[0]

            def build() -> c.Statement:
                self.claimed = concatenated(*(c.Var(kept[var]) for var in taken)) if bind.var in taken else None
                value, self.claimed = self.value(bind.value), None
                self.bound.add(bind.var)
                self.tracker.share(bind.var, bind.value)
                if not bind.each:
                    return seq(c.Let(bind.var, value), bind_from(binds[1:]))
                listed = c.Each(bind.var, value, bind_from(binds[1:]), span=batch.span)
                return when(is_contested, replace(listed, order="contested"), listed) if taken else listed

            return self.statement(build)

        body = bind_from(batch.binds)
        self.bound = outer if loops else self.bound
        self.members = set()
        cleared = (c.Let(name, c.NOBODY) for name in (*kept.values(), *self.shared))
        exported = [c.Let(var, c.Var(store)) for var, store in kept.items()]
        sighted = [self.tracker.bind(bind.var, bind.value) for bind in batch.binds if not bind.each]
        return seq(*cleared, body, *exported, *sighted)

    def clause(self, batches: Sequence[ir.Batch], sink: Sink) -> c.Statement:
        """Targets and amounts are all fixed before any of the events happens."""
        acts = [self._as_one_act(batch) for batch in batches]
        if len(acts) == 1 and acts[0]:
            return self._act(acts[0], sink, is_alone=True)
        events, steps = self.fresh(), list[c.Statement]()
        for batch, act in zip(batches, acts, strict=True):
            steps.append(self._members(ir.Batch((), (act,), batch.result, span=batch.span) if act else batch, events))
        return seq(c.Let(events, c.NOBODY), *steps, sink(c.Var(events)))

    def batches(self, batches: Sequence[ir.Batch]) -> c.Statement:
        result, span = batches[-1].result if self.reads[batches[-1].result] else None, batches[0].span
        acts = [act for batch in batches for act in batch.acts]
        routines = [self.program.routines[act.routine] for act in acts]

        def sink(events: c.Expr) -> c.Statement:
            if any(routine.sort == "action" for routine in routines):
                refusal = c.Stop("refused", "there is no legal way to do it", span=span)
                events = c.Cond(*self.twice(events), c.Cond(mode("strict", "when"), refusal, c.NOBODY))
            raised = c.Raise(events, result, span=span)
            if after := acts and awaited(acts[0].tags):
                told = c.Note(f"{{}} after this {literal(after)}", (events,), span=span)
                owed = c.Write(PERIODS, "owe", (events,), after, span=span)
                return seq(owed, told, c.Let(result, c.NOBODY) if result else None)
            if not routines or self.is_flow or routines[0].name not in self.survey.given_periods:
                return raised
            return self._perhaps_later(routines[0].name, raised, span)

        lowered = seq(*map(self._has_a_doer, acts), self.clause(batches, sink))
        self.bound.update(filter(None, [result]))
        self.tracker.happened()
        for act in acts:
            self.tracker.acted(act)
        return lowered

    def _has_a_doer(self, act: ir.Act) -> c.Statement | None:
        """An order that only a player could follow is not passed over because nobody holds its card."""
        routine = self.program.routines[act.routine]
        if not self.unheld or routine.subject is None or act.args[0] != ir.YOU or routine.roles[0].type & self.unheld:
            return None
        is_alone = self.within(self.value(ir.YOU), ir.THIS)
        return when(is_alone, c.Stop("gap", "nobody holds the card, so it is not clear who does this", span=act.span))

    def _perhaps_later(self, period: str, raised: c.Raise, span: Span) -> c.Statement:
        is_extra = all_of(mode("card"), read("#current", key=(period, True)), reading(EXTRA_TURN, span))
        owed = c.Write(PERIODS, "owe", (raised.events,), period, span=span)
        return c.If(is_extra, seq(owed, c.Let(raised.result, c.NOBODY) if raised.result else None), raised)

    def install(self, node: ir.Lasting) -> c.Install:
        lasting, duration, kept = self.lastings[id(node)], node.duration, dict[str, c.Expr]()
        texts = [self.book.standing(text) for text in self.book.made_by(lasting)]
        for name in sorted(
            (c.names_needed(*texts, lasting.until) | {"this", "you", *node.targets}) - _GIVEN_BY_THE_ENGINE
        ):
            things = ir.Var(name.removesuffix("@"))
            value = (
                self.tracker.still_there(things, self.var(things.name))
                if things.name in node.targets
                else self.var(things.name)
            )
            kept[name] = value if name == things.name else read("#seen", value)
        starts, subject = self.whole(duration.starts, node.span, natural=True), None
        if duration.subject:
            subject = self.value(duration.subject)
        elif duration.period and not is_const(starts, 0):
            subject = self.own_period(duration.period, node.span, c.Const(None))
        return c.Install(lasting, kept, starts, subject, span=node.span)

    def lasting(self, node: ir.Lasting) -> c.Statement:
        """An effect with nothing to be put on does not begin, and nor does one whose ending has already come."""
        install = self.install(node)
        has_targets = op("some", concatenated(*map(install.kept.__getitem__, node.targets))) if node.targets else c.TRUE
        begins = all_of(has_targets, self._is_not_over(node.duration))
        self.tracker.happened()
        return when(begins, install)

    def _is_not_over(self, duration: ir.Duration | None) -> c.Expr:
        if duration and duration.ending and (thing := self._awaited_to_leave(duration.ending.pattern)):
            return negated(all_of(op("some", self.value(thing)), negated(read("#is in play", self.value(thing)))))
        return negated(self.lazily(duration.until)) if duration and duration.until else c.TRUE

    def _awaited_to_leave(self, pattern: ir.Pattern) -> ir.Expr | None:
        tests = (
            pattern.test.tests if isinstance(pattern.test, ir.Logic) and pattern.test.op == "and" else (pattern.test,)
        )
        is_leaving = any(isinstance(test, ir.Among) and test.items == ir.Const(("#out of play",)) for test in tests)
        verbs = [ir.Act(name, ()) for name in pattern.routines if name != MOVE]
        is_leaving |= bool(verbs) and all(self._takes_its_subject_from_play(verb) for verb in verbs)
        for test in tests if is_leaving else ():
            match test:
                case ir.Among(ir.Field(ir.Var(pattern.var), "#subject"), ir.Var() as thing):
                    return thing
        return None

    def _takes_its_subject_from_play(self, verb: ir.Act) -> bool:
        routine = self.program.routines[verb.routine]
        subject = None if routine.subject is None else ir.Var(routine.roles[routine.subject].name)
        is_moved = any(act.routine == MOVE and act.args[0] == subject for act in find(ir.Act, routine.body))
        return is_moved and self.survey.destinations(verb) == {False}


def _pool(items: ir.Expr) -> ir.Expr:
    while isinstance(items, ir.Pick | ir.Filter | ir.Extreme):
        items = items.items
    return items
