"""Lower standing text."""

from __future__ import annotations

from typing import Literal

from ..core import nodes as c
from ..core.book import BLANKS, BORROWS, GRANTS, WATCHES, Part, Topic
from ..core.primitives import ABILITIES, SEEN, THIS_EFFECT, THIS_TEXT
from ..model import ir
from ..model.abilities import Ability, is_done_to_this
from ..model.builtins import MOVE
from ..model.program import Program
from ..model.trees import find
from .shorthand import all_of, op
from .statements import Statements
from .tracking import Track


def stage_of(text: ir.Trigger | ir.Replacement | ir.Permission, routine: str, program: Program) -> c.Stage:
    if isinstance(text, ir.Trigger) and text.stage:
        return text.stage
    if isinstance(text, ir.Trigger):
        return "before" if program.routines[routine].sort == "action" and not text.after else "after"
    return "replace" if isinstance(text, ir.Replacement) else "permit"


def topics_of(text: ir.Standing, program: Program) -> tuple[Topic, ...]:
    if isinstance(text, ir.Trigger | ir.Replacement | ir.Permission):
        return tuple((stage_of(text, name, program), name) for name in sorted(text.pattern.routines))
    if isinstance(text, ir.Modifier):
        return (("modify", text.name),)
    if isinstance(text, ir.Borrow):
        return (BORROWS,)
    return (WATCHES if isinstance(text, ir.Watch) else BLANKS if isinstance(text, ir.Blank) else GRANTS,)


def home_of(ability: Ability) -> tuple[Literal["play", "own", "anywhere"], frozenset[str]]:
    """Where text on a thing works, and the zones that it needs the thing to be in, if it names them."""
    text = ability.text
    if not ability.anywhere:
        return "play", frozenset()
    if isinstance(text, ir.Modifier) and text.items == ir.THIS:
        return "own", frozenset()
    pattern = text.pattern if isinstance(text, ir.Trigger | ir.Replacement | ir.Permission) else None
    if pattern and is_done_to_this(pattern.test, pattern.routines == {MOVE}):
        return "own", frozenset()
    tests = [*ability.conditions, *([pattern.test] if pattern else [])]
    for test in tests:
        match test:
            case ir.Logic("and", inner):
                tests += inner
            case ir.Among(ir.THIS, ir.Contents(ir.Place(_, zone))) | ir.Quantified(
                "the", ir.Filter(ir.THIS, _, ir.Among(_, ir.Contents(ir.Place(_, zone))))
            ):
                return "anywhere", frozenset({zone})
    return "anywhere", frozenset()


class Standing(Statements):
    def pattern(self, node: ir.Pattern) -> c.Pattern:
        self.bound.add(node.var)
        is_mixed = self.survey.is_mixed(node)
        by: c.Occasion = "batch" if node.by_batch else "unit" if node.by_unit else "subject" if is_mixed else "event"
        return c.Pattern(
            node.routines, node.var, self.lazily(node.test), node.minimum, node.attempts, by, span=node.span
        )

    def _limit(self, limit: ir.Limit | None) -> c.Limit | None:
        if limit is None:
            return None
        return c.Limit(limit.op, limit.count, limit.period, op("list", *map(self.lazily, limit.apart)))

    def _body(self, text: ir.Trigger | ir.Replacement | ir.Watch, ability: Ability) -> c.Statement:
        self.bound |= {THIS_TEXT, THIS_EFFECT}
        self.tracker.is_kept = bool(ability.lasting or ability.granted)
        if ability.kind and not ability.anywhere and self.survey.may_be_unheld(ability.kind.type):
            self.unheld = ability.kind.type
        is_used_up = text.limit and text.limit.op == "uses"
        effect = self.survey.credited.get(id(text), text.effect)
        return self.finished(self.limited(effect) if is_used_up else self.effect(effect))

    def standing(self, ability: Ability, parts: tuple[Part, ...]) -> c.Hook | c.Modify | c.Watch:
        text, span = ability.text, ability.text.span
        conditions = all_of(*map(self.lazily, ability.conditions))
        if isinstance(text, ir.Permission):
            pattern, limit = self.pattern(text.pattern), self._limit(text.limit)
            return c.Hook(conditions, "permit", pattern, c.NOTHING, limit, text.allowed, lifts=text.lifts, span=span)
        if isinstance(text, ir.Trigger | ir.Replacement):
            pattern, limit = self.pattern(text.pattern), self._limit(text.limit)
            stage = stage_of(text, min(pattern.routines), self.program) if pattern.routines else "after"
            instead = any(each.instead for each in find(ir.Adjust, text))
            self.tracker.event, self.tracker.routines = (
                pattern.var,
                [self.program.routines[x] for x in pattern.routines],
            )
            return c.Hook(conditions, stage, pattern, self._body(text, ability), limit, instead=instead, span=span)
        if isinstance(text, ir.Watch):
            return self._watch(text, ability, conditions)
        assert isinstance(text, ir.Modifier | ir.Blank | ir.Grant | ir.Borrow)
        var = text.var if isinstance(text, ir.Modifier) else "#one"
        subjects = self.lazily(text.items) if isinstance(text, ir.Grant | ir.Borrow) else None
        covers = self.within(c.Var("#one"), text.items) if var == "#one" else self._covers(var, text.items)
        self.bound.add(var)
        if isinstance(text, ir.Modifier):
            amount, attribute = text.amount, self.program.attributes.get(text.name)
            if text.op == "=" and attribute and attribute.worn_by:
                amount = ir.Arithmetic("-", amount, ir.Attribute(ir.Var(var), attribute.worn_by))
            return c.Modify(conditions, text.name, text.op, var, covers, self.lazily(amount), text.floor, span=span)
        if isinstance(text, ir.Grant):
            return c.Modify(
                conditions, ABILITIES, "grant", var, covers, c.ZERO, subjects=subjects, parts=parts, span=span
            )
        if isinstance(text, ir.Borrow):
            lenders, labels = self.lazily(text.lenders), frozenset(filter(None, [text.label]))
            return c.Modify(
                conditions, ABILITIES, "borrow", var, covers, lenders, None, subjects, (), labels, span=span
            )
        how: Literal["keep", "blank"] = "keep" if text.keep else "blank"
        return c.Modify(
            conditions,
            ABILITIES,
            how,
            var,
            covers,
            c.ZERO,
            labels=text.labels,
            spares_gifts=text.spares_gifts,
            span=span,
        )

    def _covers(self, var: str, items: ir.Expr) -> c.Expr:
        return self.within(c.Var(var), items)

    def _watch(self, text: ir.Watch, ability: Ability, conditions: c.Expr) -> c.Watch:
        binds = []
        self.is_watching = True
        for bind in text.binds:
            binds.append(c.Let(bind.var, self.lazily(bind.value)))
            self.bound.add(bind.var)
        test, self.is_watching = self.lazily(text.test), False
        self.tracker.event = ""
        self.tracker.tracks |= {bind.var: Track(SEEN, picked=False, stale=True) for bind in text.binds}
        return c.Watch(
            conditions, tuple(binds), test, self._body(text, ability), self._limit(text.limit), span=text.span
        )
