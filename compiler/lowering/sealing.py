"""Keep secret choices sealed in a unit of core, and have several choosers all choose before anything is done.

The name that a secret choice is bound to holds a sealed answer, which a player's view can leave out. It stays sealed
when it is only handed on, and is opened wherever its value is needed.
"""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from typing import Any, TypeVar

from ..core import nodes as c
from ..core.primitives import IN_SECRET, SEALED
from ..model import ir
from .shorthand import all_of, negated, op, read, seq
from .survey import Survey

_N = TypeVar("_N", bound=c.Node)
_CLASH = "{} chose in secret what is no longer open by the time it is done, and the rules do not say what then"


def sealed(unit: _N, survey: Survey) -> _N:
    if not survey.nodes[ir.InSecret]:
        return unit
    # Lasting text is given names from the text that made it. Opening what is not sealed does no harm.
    lets = survey.nodes[ir.Let]
    names = {let.var for let in lets if isinstance(getattr(let.value, "chooser", None), ir.InSecret)}
    names |= {let.var for let in lets if isinstance(let.value, ir.Var) and let.value.name in names}
    for node in c.walk(unit) * 3:
        if _is_secret(node) or (isinstance(node, c.Let) and _handed_on(node.value) & names):
            names.add(vars(node)["var"])
    found: _N = _Sealer(names).visit(unit)
    return found


def _is_secret(node: c.Node) -> bool:
    return isinstance(node, c.Choose) and isinstance(who := node.offer.chooser, c.Read) and who.cell == IN_SECRET


def _handed_on(value: c.Expr) -> set[str]:
    match value:
        case c.Var(name) | c.Op("only", (c.Var(name),)):
            return {name}
        case c.Op("gather", (c.Var(store), c.Var(name))):
            return {store, name}
    return set()


def _first_choices(statement: c.Statement, member: str) -> tuple[c.Statement | None, bool]:
    """As much as leads to the member's secret choices with nothing done on the way; and whether nothing is."""
    match statement:
        case c.Choose(_, c.Offer(chooser=c.Read("#in secret", (c.Var(name),), True))) if name == member:
            return statement, True
        case c.Let(var, value):
            return None if var in c.names_needed(value) else statement, True
        case c.Try(body):
            return _first_choices(body, member)
        case c.If(test, then, otherwise):
            (one, is_idle), (other, is_also) = (_first_choices(each or c.NOTHING, member) for each in (then, otherwise))
            return c.If(test, one or c.NOTHING, other) if one or other else None, is_idle and is_also
        case c.Seq(steps):
            found, is_idle = list[c.Statement | None](), True
            for at, step in enumerate(steps):
                # The modes of one choice stand side by side.
                if not (is_idle or (isinstance(step, c.If) and _is_mode(step) and _is_mode(steps[at - 1]))):
                    break
                part, is_also = _first_choices(step, member)
                found, is_idle = [*found, part], is_idle and is_also
            while found and not any(map(_is_secret, c.walk(found[-1]))):
                found.pop()
            return seq(*found) if found else None, is_idle
    return None, isinstance(statement, c.Note)


def _is_mode(statement: c.Statement) -> bool:
    return isinstance(statement, c.If) and isinstance(statement.test, c.Op) and statement.test.op == "within"


class _Sealer:
    def __init__(self, names: Iterable[str]) -> None:
        self._names = frozenset(names)
        # For each choice that is made beforehand, the name that holds everyone's answers; and whether it is so now.
        self._stores: dict[c.Node, str] = {}
        self._is_beforehand = False

    def visit(self, value: Any) -> Any:
        match value:
            case c.Const():
                return value
            case c.Var(name):
                return read("#opened", value) if name in self._names else value
            case c.Let(var, c.Op("only", (c.Var(name) as chosen,))) if name in self._names:
                return c.Let(var, read("#sealed number", chosen))
            case c.Let(_, handed) if _handed_on(handed) & self._names:
                return value
            case c.Read("#seen", (c.Var(name) as chosen,)) if name in self._names:
                return read("#seen", read("#any of", chosen))
            case c.Install(lasting, kept):
                public = {"this", "you", *lasting.targets, *c.names_needed(lasting.until)}
                still = {name: each for name, each in kept.items() if name not in public and type(each) is c.Var}
                return replace(opened := self._copied(value), kept={**opened.kept, **still})
            case c.Each():
                return self._each(value)
            case c.Choose() if _is_secret(value):
                return self._choose(value)
            case c.Node():
                return self._copied(value)
            case dict():
                return {name: self.visit(each) if isinstance(each, c.Node) else each for name, each in value.items()}
        return tuple(map(self.visit, value)) if type(value) is tuple else value

    def _copied(self, node: _N) -> _N:
        twin = copy(node)
        vars(twin).update({name: self.visit(each) for name, each in vars(node).items() if name != "key"})
        return twin

    def _each(self, loop: c.Each) -> c.Statement:
        first = _first_choices(c.Seq((loop.body,)), loop.var)[0]
        if first is None:
            return self._copied(loop)
        store, members = f"%sealed {loop.var}", c.Var(f"%members {loop.var}")
        self._stores |= dict.fromkeys(filter(_is_secret, c.walk(first)), store)
        self._is_beforehand = True
        choosing = c.Each(loop.var, members, self.visit(first), span=loop.span)
        self._is_beforehand = False
        listed = c.Let(members.name, self.visit(loop.items))
        return seq(listed, c.Let(store, c.NOBODY), choosing, self._copied(replace(loop, items=members)))

    def _choose(self, choice: c.Choose) -> c.Statement:
        offer, answer = self._copied(choice.offer), c.Var(choice.var)
        offer.chooser = read(IN_SECRET, offer.chooser, key=(SEALED, choice.var))
        asked = replace(choice, offer=offer)
        if (store := self._stores.get(choice)) is None:
            return asked
        if self._is_beforehand:
            return seq(asked, c.Let(store, op("concatenate", c.Var(store), answer)))
        chosen, clash = read("#opened", answer), c.Stop("gap", _CLASH, (offer.chooser,), span=offer.span)
        is_stale = all_of(op("some", chosen), negated(op("within", chosen, offer.options)))
        earlier = c.Let(choice.var, read("#sealed by", c.Var(store), offer.chooser, key=choice.var))
        return seq(earlier, c.If(answer, c.If(is_stale, clash), asked))
