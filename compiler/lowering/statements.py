"""Lower effects."""

from __future__ import annotations

from collections.abc import Callable

from ...dsl.diagnostics import Span
from ..core import nodes as c
from ..core.primitives import BOUGHT, EVENT, INSTALLED, MOVES, NOTES, RULING, THIS_EVENT, THIS_TEXT, USES
from ..model import ir
from ..model.builtins import FREE_OF_COST, FROM_ELSEWHERE, WAIVED
from ..model.trees import contains, find, leading_lets, names_read, names_set, sequence, steps
from . import periods
from .resolving import Resolving
from .shorthand import all_of, any_of, concatenated, literal, mode, negated, op, read, seq, when
from .tracking import Track, sightings_of

YES, NO = c.Const(("yes",)), c.Const(("no",))
_USE = c.Write(USES, "use", (op("list", c.Var(THIS_TEXT)),))


class NotAMoveError(Exception):
    """A policy's line is something other than one action, which no player could do on being asked for a move."""

    def __init__(self, span: Span) -> None:
        self.span = span


class Statements(Resolving):
    def effect(self, node: ir.Effect) -> c.Statement:
        lower: Callable[[ir.Effect], c.Statement] = getattr(self, f"_run_{type(node).__name__.lower()}")
        return self.statement(lambda: lower(node))

    def finished(self, body: c.Statement) -> c.Statement:
        """Without the sightings that nothing came to need."""
        for node in c.walk(whole := c.Seq((body,))):
            if isinstance(node, c.Seq):
                node.steps = tuple(each for each in node.steps if not self._is_idle_sighting(each))
        return whole

    def _is_idle_sighting(self, node: c.Statement) -> bool:
        return isinstance(node, c.Let) and node.var.endswith("@") and node.var not in self.tracker.used

    def branch(self, node: ir.Effect | None) -> c.Statement:
        with self.perhaps():
            return self.effect(node or ir.NOTHING)

    def limited(self, effect: ir.Effect) -> c.Statement:
        """Turning an option down is not a use, and nor is failing an "if" that covers all of the effect."""
        lets, rest = leading_lets(effect)
        first = self.effect(sequence(lets))
        if isinstance(rest, ir.Attempt) and rest.chooser:
            return seq(first, self.statement(lambda: self._run_attempt(rest, _USE)))
        if isinstance(rest, ir.If) and rest.otherwise is None:
            return seq(first, self.statement(lambda: when(self.value(rest.test), self.limited(rest.then))))
        return seq(first, _USE, self.effect(rest))

    # Steering

    def _run_sequence(self, node: ir.Sequence) -> c.Statement:
        return seq(*map(self.effect, node.effects))

    def _run_part(self, node: ir.Part) -> c.Statement:
        return self.effect(node.effect)

    def _run_let(self, node: ir.Let) -> c.Statement:
        return self.as_aimed(node) if id(node) in self.survey.aimed else self.picked(node)

    def bound_to(self, node: ir.Let) -> c.Statement:
        value = self.value(node.value)
        self.bound.add(node.var)
        if isinstance(node.value, ir.Noted) and node.value.name.startswith("%"):
            # What another of the card's abilities picked comes with its sightings.
            self.tracker.tracks[node.var] = Track(seen := sightings_of(node.var), picked=False, stale=True)
            return seq(
                c.Let(node.var, value),
                c.Let(seen, self.value(ir.Noted(node.value.item, sightings_of(node.value.name)))),
            )
        if (
            self.before
            and isinstance(last := self.before[-1], c.Choose)
            and isinstance(value, c.Var)
            and value.name == last.var
        ):
            last.var = node.var
            return seq(self.tracker.bind(node.var, node.value))
        if isinstance(value, c.Var) and value.optional:
            self.bound.discard(node.var)
        return seq(c.Let(node.var, value), self.tracker.bind(node.var, node.value))

    def _run_if(self, node: ir.If) -> c.Statement:
        return when(self.value(node.test), self.branch(node.then), self.branch(node.otherwise))

    def _looped(
        self, body: ir.Effect, keeps: tuple[str, ...], loop: Callable[[c.Statement], c.Statement]
    ) -> c.Statement:
        """Each pass starts with none of the last pass's names. Those in `keeps` gather what every pass gave them."""
        gathered = {name: self.fresh() for name in keeps if self.is_read_outside(name, body)}
        known = set(self.bound)
        self.tracker.happened()
        with self.perhaps():
            lowered = self.effect(body)
            unsure = {each.name for each in c.walk(lowered) if isinstance(each, c.Var) and each.optional}
            unsure |= {name for name in names_set(body) - self.bound if self.is_read_outside(name, body)}
        stale = sorted(name for name in unsure & names_set(body) - known if name.startswith("%"))
        gathering = (c.Let(store, op("gather", c.Var(store), c.Var(name, True))) for name, store in gathered.items())
        passes = loop(seq(*(c.Let(name, c.NOBODY) for name in stale), lowered, *gathering))
        begun = (c.Let(store, c.NOBODY) for store in gathered.values())
        return seq(*begun, passes, *(c.Let(name, c.Var(store)) for name, store in gathered.items()))

    def _run_foreach(self, node: ir.ForEach) -> c.Statement:
        items, listed = self.value(node.items), self.fresh()
        is_in_turn = node.in_turn and node.way != "random"
        if is_in_turn:
            items = read("#in turn", items, self.value(node.first or ir.NOBODY), key=node.way)
        sighted = self.tracker.bind(listed, node.items)
        ranks = (node.rank, *node.ties) if node.rank else ()
        rank = self.over(node.var, node.items, lambda: op("list", *map(self.amount, ranks))) if ranks else None
        chooser = self.lazily(node.chooser) if node.chooser else None
        rebinds = any(
            name[0] != "%" and self.reads[name] and not self._is_sum(node.body, name) for name in names_set(node.body)
        )
        order: c.Order = "listed" if is_in_turn else "contested" if rebinds else "open"
        order = "random" if node.way == "random" else order
        if is_in_turn and node.way in ("turn", "reverse") and self.survey.changes_turn_order:
            now = read("#in turn", c.Var(listed), self.lazily(node.first or ir.NOBODY), key=node.way)
            if not self.survey.type_of(node.items) or self.survey.is_everyone_seated(node.items):
                order, rank = "turn", read("#place in", c.Var(node.var), now)
        with self.perhaps():
            self.bound.add(node.var)
            self.tracker.share(node.var, ir.Var(listed))
            loop = self._looped(
                node.body,
                node.keeps,
                lambda body: c.Each(node.var, c.Var(listed), body, order, rank, chooser, span=node.span),
            )
        return seq(c.Let(listed, items), sighted, loop)

    def _is_sum(self, body: ir.Effect, name: str) -> bool:
        """Whether a `Let` name in a loop is only added to, or is set afresh on each pass and not read afterwards."""
        lets = [let for let in find(ir.Let, body) if let.var == name]
        adds = [isinstance(x := let.value, ir.Arithmetic) and x.op == "+" and x.left == ir.Var(name) for let in lets]
        reads = sum(var.name == name for var in find(ir.Var, body))
        is_fresh = not any(name in names_read(let.value) for let in lets) and name not in self.bound
        return (all(adds) and reads == len(lets)) or (is_fresh and not self.is_read_outside(name, body))

    def _run_repeat(self, node: ir.Repeat) -> c.Statement:
        left, done = c.Var(self.fresh()), c.Var(self.fresh())
        begun = c.Let(left.name, self.whole(node.times, node.span, natural=True)) if node.times else None
        counted = c.Let(left.name, op("-", left, c.ONE)) if node.times else None
        self.tracker.happened()

        def loop(body: c.Statement) -> c.Statement:
            tested = self.statement(lambda: c.Let(done.name, self.value(node.until or ir.FALSE)))
            more = all_of(negated(done) if node.until else c.TRUE, left if node.times else c.TRUE)
            if node.at_least_once:
                return seq(c.Let(done.name, c.FALSE), c.Loop(c.NOTHING, more, seq(counted, body, tested)))
            return c.Loop(tested if node.until else c.NOTHING, more, seq(counted, body))

        return seq(begun, self._looped(node.body, node.keeps, loop))

    # All or nothing

    def _possible(self, node: ir.Possible) -> c.Expr:
        return self.can(node.effect, hopeful=False)

    def can(self, effect: ir.Effect, hopeful: bool) -> c.Can:
        """For an action it is enough that it is legal."""
        lets, rest = leading_lets(effect)
        tracks = [(each, each.stale, set(each.moved_by)) for each in self.tracker.tracks.values()]
        outer = self.members, self.shared, self.claimed
        self.members, self.claimed = set(), None

        def legal(events: c.Expr) -> c.Statement:
            nothing = c.Stop("refused", "there is nothing to do it with", span=rest.span)
            first, again = self.twice(events)
            return c.Let("%legal", c.Cond(first, read("#legal", again, key=(hopeful, True)), nothing))

        with self.perhaps():
            if self._is_action(rest) and isinstance(rest, ir.Batch):
                body = seq(self.effect(sequence(lets)), self.clause([rest], legal))
            elif isinstance(rest, ir.TakeAction):
                actor, move = c.Var(self.fresh()), c.Var(self.fresh())
                any_move = c.Fold(
                    "some", c.Apply(MOVES, {"actor": actor}), move.name, read("#legal", move, key=(True, False))
                )
                first = self.effect(sequence(lets))
                none = negated(c.Fold("some", self.lazily(rest.subject), actor.name, any_move))
                body = seq(first, c.If(none, c.Stop("refused", "there is no legal action", span=rest.span)))
            else:
                body = self.effect(effect)
        self.members, self.shared, self.claimed = outer
        for track, stale, moved_by in tracks:
            track.stale, track.moved_by = stale, moved_by
        return c.Can(c.Try(body, span=effect.span), hopeful)

    def _is_action(self, effect: ir.Effect) -> bool:
        acts = effect.acts if isinstance(effect, ir.Batch) else ()
        return any(self.program.routines[act.routine].sort == "action" for act in acts)

    def _run_attempt(self, node: ir.Attempt, accepted: c.Statement | None = None) -> c.Statement:
        chooser = self.value(node.chooser) if node.chooser else None
        can = self.can(node.effect, hopeful=True) if node.whole else c.TRUE
        did, answer = c.Var(self.fresh()), c.Var(self.fresh())
        has_sequel = bool(node.then or node.otherwise)
        with self.perhaps():
            effect = self.effect(node.effect)
        if node.whole:
            done: c.Statement = c.Try(effect, done=did.name if has_sequel else None, span=node.span)
        else:
            done = seq(effect, c.Let(did.name, c.TRUE) if has_sequel else None)
        if chooser is None:
            # An effect that is not optional still does as much as it can.
            tried = when(can, done, effect)
        else:
            about, either = f"whether to '{node.about}'", c.Const(("yes", "no"))
            offer = c.Offer("choice", about, either, c.ONE, c.ONE, chooser, "plain", span=node.span)
            taken = c.If(op("=", answer, YES), seq(accepted, done))
            cannot = c.Note(f"{{who}} cannot {literal(node.about)}: {{}}", (read("#refusal"), chooser), span=node.span)
            tried = when(can, seq(c.Choose(answer.name, offer, span=node.span), taken), cannot)
            if node.whole and isinstance(node.effect, ir.TakeAction) and node.effect.subject == node.chooser:
                offer.options, offer.style, cannot.when = c.Cond(can, either, NO), "whether to act", negated(can)
                taken.otherwise = cannot
                tried = seq(c.Choose(answer.name, offer, span=node.span), taken)
        if not has_sequel:
            return tried
        return seq(c.Let(did.name, c.FALSE), tried, c.If(did, self.branch(node.then), self.branch(node.otherwise)))

    def _run_payment(self, node: ir.Payment) -> c.Statement:
        is_free = op("within", c.Const((FREE_OF_COST,)), read("#tags", self.var(THIS_EVENT)))
        if any(stage == "pay" for stage, _ in self.book.index):
            is_free = any_of(is_free, read("#noted", self.var(THIS_EVENT), key=(WAIVED, 0)))
        return c.If(negated(is_free), c.Try(self.branch(node.effect), "cost", node.about, span=node.span))

    def _run_require(self, node: ir.Require) -> c.Statement:
        advice = "; say which square each piece is on" if contains(node.test, ir.Distance) else ""
        unfit = c.Stop(
            "situation", literal(f"the situation cannot be set up: '{node.about}' is not so{advice}"), span=node.span
        )
        unmet = c.Stop("unmet", literal(f"the requirement '{node.about}' is not met"), span=node.span)
        test = self.value(node.test)
        if node.elsewhere:
            is_let_off = op("within", c.Const((FROM_ELSEWHERE,)), read("#tags", self.var(THIS_EVENT)))
            if self.survey.licensed:
                is_let_off = any_of(is_let_off, read("#licensed", self.var(THIS_EVENT)))
            test = any_of(test, all_of(is_let_off, self.lazily(node.elsewhere)))
        return when(test, c.NOTHING, c.If(mode("given"), unfit, unmet))

    def _gate(self, option: ir.Effect) -> c.Expr:
        """An option that is a payment, or begins with an action, is open only if that can be done."""
        if isinstance(option, ir.Attempt) and option.whole and not (option.chooser or option.then or option.otherwise):
            return self.can(option.effect, hopeful=True)
        lets, rest = leading_lets(option)
        first = next(iter(steps(rest)), rest)
        is_gated = isinstance(first, ir.TakeAction) or self._is_action(first)
        return self.can(sequence([*lets, first]), hopeful=True) if is_gated else c.TRUE

    def _run_modes(self, node: ir.Modes) -> c.Statement:
        least, most = (self.whole(each, node.span, natural=True) for each in (node.least, node.most))
        gates, chosen = [*map(self._gate, node.options)], c.Var(self.fresh())
        options: c.Expr = c.Const(tuple(range(len(gates))))
        if any(gate is not c.TRUE for gate in gates):
            options = concatenated(*(c.Cond(gate, c.Const((at,)), c.NOBODY) for at, gate in enumerate(gates)))
        options = op("enough", options, least, key=("none of its options is legal", ""), span=node.span)
        kind: c.DecisionKind = "choice" if node.chooser else "chance"
        chooser, labels = self.value(node.chooser or ir.NOBODY), dict(enumerate(node.labels))
        offer = c.Offer(kind, "what to do", options, least, most, chooser, "modes", labels=labels, span=node.span)
        branches = (
            c.If(op("within", c.Const((at,)), chosen), self.branch(each)) for at, each in enumerate(node.options)
        )
        return seq(c.Choose(chosen.name, offer, span=node.span), *branches)

    # Doing things

    def _run_batch(self, node: ir.Batch) -> c.Statement:
        return self.batches([node])

    def _run_together(self, node: ir.Together) -> c.Statement:
        return self.batches(node.batches)

    def _run_lasting(self, node: ir.Lasting) -> c.Statement:
        return self.lasting(node)

    def _run_gap(self, node: ir.Gap) -> c.Statement:
        return self._gap(node)

    def _after(self, statement: c.Statement) -> c.Statement:
        self.tracker.happened()
        return statement

    def _run_note(self, node: ir.Note) -> c.Statement:
        items, track = self.value(node.items), self.tracker.track(node.value)
        noted = c.Write(NOTES, "note", (items, self.value(node.value)), node.name, span=node.span)
        if track is None:
            return noted
        seen = items, self.tracker.sightings(track)
        return seq(noted, c.Write(NOTES, "note", seen, sightings_of(node.name), span=node.span))

    def _run_lend(self, node: ir.Lend) -> c.Statement:
        operands = self.value(node.payer), self.whole(node.amount, node.span, natural=True)
        return c.Write(node.name, "lend", operands, node.name, span=node.span)

    def _run_imitate(self, node: ir.Imitate) -> c.Statement:
        return c.Write(INSTALLED, "imitate", (self.value(node.copies), self.value(node.original)), span=node.span)

    def _run_buy(self, node: ir.Buy) -> c.Statement:
        least, most = (self.whole(each, node.span, natural=True) for each in (node.least, node.most))
        options, bought, part = (c.Var(self.fresh()) for _ in range(3))
        buyer, about = self.value(node.buyer), "which options to buy" + " for free" * node.free
        limits = c.Fold("list", options, part.name, most)
        paid = c.Each(part.name, bought, c.Call("cost", part, {"you": buyer}, span=node.span))
        body = seq(
            c.Let(options.name, read("#with a cost", self.value(node.parts))),
            c.If(all_of(least, negated(options)), c.Stop("refused", "there is no option to buy", span=node.span)),
            c.Choose(
                bought.name, c.Offer("choice", about, options, least, most, buyer, "shares", limits, span=node.span)
            ),
            c.Write(BOUGHT, "buy", (bought,), span=node.span),
            None if node.free else paid,
        )
        return self._after(c.Try(body, "whole", "#as before", span=node.span))

    def _run_follow(self, node: ir.Follow) -> c.Statement:
        try:
            moves = self.book.policy(node.policy)[0]
        except NotAMoveError as error:
            return c.Stop("gap", literal(f"a line of the policy {node.policy} is not one action"), span=error.span)
        return self._run_takeaction(node, c.Fold("concatenate", self.value(node.subject), "you", moves))

    def _run_takeaction(self, node: ir.TakeAction, preferred: c.Expr | None = None) -> c.Statement:
        subject, move = self.value(node.subject), c.Var(self.fresh())
        moves = c.Cond(subject, c.Apply(MOVES, {"actor": op("first", subject, c.ONE)}), c.NOBODY)
        legal: c.Expr = c.Select(moves, move.name, read("#legal", move, key=(True, False)))
        legal = c.Cond(*self.twice(preferred), legal) if preferred else legal
        offer = c.Offer("choice", "an action", legal, c.ONE, c.ONE, subject, "actions", span=node.span)
        why = "{} has no legal action"
        stuck = c.If(
            mode("strict"),
            c.Stop("refused", why, (subject,), span=node.span),
            c.Note(why, (subject,), "stuck", span=node.span),
        )
        taken = c.If(move, c.Raise(move, stage="permit", span=node.span), stuck)
        return self._after(seq(c.Choose(move.name, offer, span=node.span), taken))

    def _run_edge(self, node: ir.Edge) -> c.Statement:
        subject = self.fresh()
        return self._after(
            seq(
                c.Let(subject, self.value(node.subject or ir.NOBODY)), periods.marked(self.survey, node, c.Var(subject))
            )
        )

    def _run_adjust(self, node: ir.Adjust) -> c.Statement:
        how, amount = "amount", node.amount
        match amount:
            case ir.Arithmetic("*", ir.Field(ir.Var(node.event), "#amount"), ir.Const(int()) as factor) | ir.Arithmetic(
                "*", ir.Const(int()) as factor, ir.Field(ir.Var(node.event), "#amount")
            ):
                how, amount = "times", factor
        operands = (self.whole(amount, node.span, natural=True),) if amount else ()
        key = node.event, how, node.cancel, node.tags, node.instead
        return c.Write(EVENT, "adjust", (self.var(node.event), *operands), key, span=node.span)

    def _run_redirect(self, node: ir.Redirect) -> c.Statement:
        to = self.value(node.to)
        share = (self.whole(node.amount, node.span, natural=True),) if node.amount else ()
        return c.Write(EVENT, "redirect", (to, self.var(node.event), *share), node.event, span=node.span)

    def _run_dispel(self, node: ir.Dispel) -> c.Statement:
        return self._after(c.Write(INSTALLED, "dispel", (self.value(node.effects),), span=node.span))

    def _run_strip(self, node: ir.Strip) -> c.Statement:
        return self._after(c.Write(INSTALLED, "strip", (self.value(node.items),), node.labels, span=node.span))

    def _run_setup(self, node: ir.Setup) -> c.Statement:
        named = None
        if node.op == "create" and isinstance(node.items, ir.Var):
            named = c.Let(node.items.name, read("#new name", key=node.name))
            self.bound.add(node.items.name)
        operands = self.value(node.items), *([self.value(node.value)] if node.value else [])
        if node.op == "start":
            return periods.given(self.survey, node.name, operands[0], node.span)
        name = {"create": "bring in", "set": "give", "shuffle": "mix"}.get(node.op, node.op)
        key = (node.name, named is not None) if node.op == "create" else node.name
        return seq(named, c.Write(RULING, name, operands, key, span=node.span))
