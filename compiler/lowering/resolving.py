"""Lower the resolving of a card: its targets, which may be picked beforehand, and the event that text can answer."""

from __future__ import annotations

from ..core import nodes as c
from ..core.points import TARGETING
from ..core.primitives import NOTES
from ..model import ir
from ..model.builtins import RESOLVE, RESOLVED, TARGET, TARGETS
from ..model.program import event_id
from .clauses import Clauses
from .shorthand import all_of, mode, negated, op, read, reading, seq, when

_THIS = c.Var("this")


def _note(name: object, value: c.Expr, things: c.Expr = _THIS) -> c.Statement:
    return c.Write(NOTES, "note", (things, value), name)


def _noted(name: object, things: c.Expr = _THIS) -> c.Expr:
    return read("#noted", things, key=(name, ()))


class Resolving(Clauses):
    def bound_to(self, node: ir.Let) -> c.Statement:
        raise NotImplementedError

    def picked(self, node: ir.Let, kept: c.Statement | None = None) -> c.Statement:
        """A name is bound, and any text that waits for a thing to be targeted hears of it."""
        bound, pick = seq(self.statement(lambda: self.bound_to(node)), kept), node.value
        if not (self.survey.hears(TARGET) and isinstance(pick, ir.Pick) and pick.how == "choice"):
            return bound
        if not pick.targeted and not self.survey.is_from_play(pick):
            return bound
        args = {"subject": self.value(pick.chooser), "chosen": c.Var(node.var)}
        told = c.Raise(c.Propose(self.program.routines[TARGET], args, span=node.span), span=node.span)
        self.tracker.happened()
        is_target = all_of(mode("card"), negated(mode("strict")), negated(reading(TARGETING, node.span)))
        return seq(bound, when(c.TRUE if pick.targeted else is_target, told))

    def aiming(self, lets: list[ir.Let]) -> c.Statement:
        """Each pick is kept in a list of its own, so that picking none is told from not having picked."""
        steps: list[c.Statement] = []
        for let in lets:
            key, things = (let.var, let.span), c.Var(let.var, optional=True)
            kept = seq(_note(key, op("list", things)), _note(TARGETS, op("union", _noted(TARGETS), things)))
            with self.perhaps():
                anew = self.picked(let, kept)
            steps.append(c.If(_noted(key), c.Let(let.var, op("only", _noted(key))), anew))
            self.bound.add(let.var)
        return seq(*steps)

    def as_aimed(self, node: ir.Let) -> c.Statement:
        """Of the targets that were picked beforehand, those that could still be picked."""
        pick, key = node.value, (node.var, node.span)
        assert isinstance(pick, ir.Pick)
        legal = self.choosable(pick, self.lazily(pick.items), self.lazily(pick.chooser))
        earlier = op("only", _noted(key))
        kept = c.Let(node.var, op("without", earlier, op("without", earlier, legal)))
        sighted = self.tracker.bind(node.var, pick)
        return c.If(_noted(key), seq(kept, sighted), self.picked(node))

    def unaimed(self, things: c.Expr) -> c.Statement:
        return c.Write(NOTES, "unaim", (things,))

    def _run_aim(self, node: ir.Aim) -> c.Statement:
        items = c.Var(self.fresh())
        self.tracker.happened()
        aim = c.Call("aim", items, {"you": self.value(node.you)}, span=node.span)
        return seq(c.Let(items.name, self.value(node.items)), self.unaimed(read("#bearers", items)), aim)

    def _run_resolve(self, node: ir.Resolve) -> c.Statement:
        items, you = self.value(node.items), self.value(node.you)
        self.tracker.happened()
        if not (self.survey.aims or self.survey.hears(RESOLVE) or self.survey.hears(RESOLVED)):
            return c.Call("text", items, {"you": you}, span=node.span)
        chosen, user, bearer, part, events, event, left = (c.Var(self.fresh()) for _ in range(7))
        its = c.Select(chosen, part.name, op("=", read("#bearers", part), bearer))

        def proposed(name: str, **more: c.Expr) -> c.Expr:
            return c.Propose(self.program.routines[name], {"subject": bearer, **more}, span=node.span)

        is_own = all_of(op("is a", event, key=frozenset({event_id(RESOLVE)})), op("=", read("#subject", event), bearer))
        once = seq(
            c.Let(left.name, op("-", left, c.ONE)),
            c.Call("text", its, {"you": user}, span=node.span),
            c.Raise(proposed(RESOLVED), stage="after", span=node.span),
        )
        each = seq(
            c.Call("aim", its, {"you": user}, span=node.span) if self.survey.aims else None,
            c.Raise(proposed(RESOLVE, times=c.ONE), events.name, span=node.span),
            c.Let(left.name, read("#amount", c.Select(events, event.name, is_own))),
            c.Loop(c.NOTHING, left, once),
            self.unaimed(bearer) if self.survey.aims else None,
        )
        bearers = read("#bearers", chosen)
        return seq(c.Let(chosen.name, items), c.Let(user.name, you), c.Each(bearer.name, bearers, each, span=node.span))
