"""Follow statements with ranges in place of values, keeping what has been tested for as long as it must hold."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from math import ceil, floor, inf
from typing import Any, NamedTuple

from ...dsl.diagnostics import Span
from ..core import nodes as c
from ..core.primitives import THIS_EVENT
from ..model.builtins import MOVE
from ..model.program import Type
from .changes import BESIDES, SIZE, Changed, together
from .deeds import Deeds
from .limits import EITHER, Range
from .ranges import rounded
from .replaced import can_be_stopped
from .spreads import NOBODY, Deed, Env, Faces, Rolled, Things, joined
from .tally import AN_ACTION

# The engine's own writes that this knows to change no zone and no declared cell.
_HARMLESS = frozenset(
    {"adjust", "redirect", "dispel", "strip", "open", "close", "owe", "use", "spend", "buy", "finish"}
)
_HARMLESS |= {"repay", "forget", "note", "unaim", "lend", "square up", "imitate"}
_BOOKKEEPING = ("use", "spend", "forget", "unaim", "square up")


class _Gathered(NamedTuple):
    """The events of one clause, before it is raised."""

    changed: Changed


class Follower(Deeds):
    def _kept(self, env: Env | None, changed: Changed) -> Env | None:
        """With only what such changes cannot have undone."""
        if (changes := self.limits.changes) is None or changed is None:
            return later(env)

        def kept(things: Things) -> Things:
            can_move = self.limits.can_move(things.types)
            return (
                things.faded._replace(facts=changes.kept(things.facts, changed, can_move))
                if things.facts
                else things.faded
            )

        return later(env, kept)

    def _unseen(self) -> Changed:
        """What can change before the next clause of an action, or a trigger on it, if nothing else is left waiting."""
        changes = self.limits.changes
        return changes.unseen if changes and changes.is_prompt and not self._redirects else None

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
                env = _loosened(later(env) or {}, node)
                self._repeat(passes, c.Seq((head, c.If(c.Op("or", (test, c.Var("?"))), body))), env)
                return _loosened(later(env) or {}, node)
            case c.Each(var, items, body):
                if (things := self.things(items, env)) and things.is_empty:
                    self.block(things.why.format("such thing"), node.span)
                    return env
                name = var if things and things.is_distinct else ""
                env = _loosened(later(env) or {}, node)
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
                return _loosened(later(self.run(body, env) or env) or {}, node)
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
                return later(env)
            case c.Install(lasting):
                self._install(lasting)
                return later(env)
            case c.Write(_, op, operands):
                self.is_lost |= op not in _HARMLESS
                self.can_be_tallied &= op not in ("owe", "imitate") and (op != "open" or bool(node.key[1]))
                self.limits.growth += op == "lend" and not self._borrows
                self._borrows |= op == "lend"
                self.does |= op not in _BOOKKEEPING
                [self.value(each, env) for each in operands]
                return later(env)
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
            env = later(env)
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

    def _repeat(self, passes: float, body: c.Statement, env: Env, var: str = "") -> None:
        loops, self.loops = self.loops, (*self.loops, (passes, var))
        self.run(body, env)
        self.loops = loops

    def _resolve(self, types: Type) -> None:
        self.does = True
        self.limits.growth += not types <= self.resolved
        self.resolved |= types


def each_thing(value: Any, change: Callable[[Things], Things]) -> Any:
    if isinstance(value, Deed):
        return value._replace(args={name: each_thing(its, change) for name, its in value.args.items()})
    return change(value) if isinstance(value, Things) else value


def _things_in(env: Env) -> Iterator[Any]:
    return (x for each in env.values() for x in (each.args.values() if isinstance(each, Deed) else (each,)))


def later(env: Env | None, kept: Callable[[Things], Things] = lambda things: things.faded) -> Env | None:
    """Once anything may have happened, only the types of things are still known."""
    return None if env is None else {"": None, **{name: each_thing(its, kept) for name, its in env.items()}}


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
