"""Who is behind what an "as soon as" rule does to a thing: whoever took its number over the line."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..model import ir
from ..model.builtins import builtin
from ..model.trees import combine, find, rewrite, substitute

_EVENT = ir.Var("#tipping")


def _tipping(watch: ir.Watch, changed: set[str]) -> Iterator[ir.Pattern]:
    """The changes to a number of the thing after which its test of that number holds."""
    thing, subject = ir.Var(watch.binds[0].var), ir.Field(_EVENT, "#subject")
    for test in find(ir.Compare, watch.test):
        for side, falls in ((test.left, test.op[0] == "<"), (test.right, test.op[0] == ">")):
            if isinstance(side, ir.Attribute) and side.items == thing:
                ops = ("lose", "gain") if test.op == "=" else ("lose" if falls else "gain",)
                held = combine("and", (ir.Among(subject, thing), substitute(test, {thing.name: subject})))
                routines = (name for op in ops if (name := builtin(op, side.name)) in changed)
                yield from (ir.Pattern(frozenset({name}), _EVENT.name, held) for name in routines)


def credited(nodes: dict[type, list[Any]]) -> Iterator[tuple[ir.Watch, ir.Effect, ir.Expr]]:
    """Each rule with its effect so credited, and the look back that this takes. None unless some text asks who."""
    texts = (each for sort in (ir.Trigger, ir.Replacement, ir.History) for each in nodes[sort])
    asking = (x for x in texts if ir.Field(ir.Var(x.pattern.var), "#source") in find(ir.Field, x))
    asked = {name for text in asking for name in text.pattern.routines}
    changed = {act.routine for act in nodes[ir.Act]} if asked else set()
    for watch in nodes[ir.Watch] if asked else ():
        acts = [act for act in find(ir.Act, watch.effect) if act.routine in asked and not act.source]
        if acts and len(watch.binds) == 1 and (pattern := next(_tipping(watch, changed), None)):
            last = ir.Pick(ir.History(pattern, "game"), "last", ir.ZERO, ir.ONE, ir.NOBODY)
            theirs: dict[ir.Node, ir.Node] = {act: replace(act, source=ir.Field(last, "#source")) for act in acts}
            is_known = ir.Compare(">=", ir.Count(ir.Field(last, "#source")), ir.ONE)
            yield watch, ir.If(is_known, rewrite(watch.effect, theirs.get), watch.effect, span=watch.effect.span), last
