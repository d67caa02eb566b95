"""Check core after lowering. A fault here is the compiler's own, never the writer's."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ..model.program import NUMBER, Program
from . import nodes as c
from .primitives import FOLDS, MOVES, OPS, THIS_EFFECT, THIS_TEXT, VIEWS, WRITES, Primitive, Sort

_OF_ATTRIBUTE: dict[str, Sort] = {"counter": "number", "number": "number", "status": "truth", "link": "items"}


class CoreError(Exception):
    pass


class Type(NamedTuple):
    """A name that is `optional` is bound on some paths only."""

    sort: Sort
    optional: bool = False


Names = dict[str, Type]


def verify(program: Program, node: c.Node, params: Iterable[str] = ()) -> None:
    _Verifier(program).node(node, dict.fromkeys(params, Type("any")))


def _joined(one: Names, other: Names) -> Names:
    def join(a: Type | None, b: Type | None) -> Type:
        return Type(a.sort if a.sort == b.sort else "any", a.optional or b.optional) if a and b else Type("any", True)

    return {name: join(one.get(name), other.get(name)) for name in {*one, *other}}


def _need(is_so: object, node: c.Node, fault: str) -> None:
    if not is_so:
        raise CoreError(f"{node.span}: {fault}: {node!r:.300}")


class _Verifier:
    def __init__(self, program: Program) -> None:
        self.program = program

    def node(self, node: c.Node, names: Names) -> None:
        if isinstance(node, c.Standing):
            self._standing(node, names)
        elif isinstance(node, c.Expr):
            self._sort(node, names)
        else:
            self._statement(node, names)

    def _expect(self, node: c.Node | None, names: Names, wanted: str = "any") -> None:
        if node is not None:
            found = self._sort(node, names)
            _need("any" in (found, wanted) or found == wanted, node, f"gives {found} where {wanted} is needed")

    def _operands(self, node: c.Op | c.Read | c.Write, primitive: Primitive | None, names: Names) -> Sort:
        _need(primitive, node, "is not a listed primitive")
        assert primitive
        takes, count = [*primitive.takes], len(node.operands)
        if takes and takes[-1].endswith("..."):
            takes[-1:] = [takes[-1][:-3]] * (count - len(takes) + 1)
        _need(len(takes) == count, node, "has the wrong number of operands")
        for operand, wanted in zip(node.operands, takes, strict=True):
            self._expect(operand, names, wanted)
        return primitive.gives

    def _args(self, node: c.Node, args: Mapping[str, c.Expr], wanted: Mapping[str, str], names: Names) -> None:
        _need(wanted.keys() <= args.keys(), node, "lacks a named argument")
        for name, value in args.items():
            self._expect(value, names, wanted.get(name, "any"))

    def _offer(self, offer: c.Offer, names: Names) -> None:
        for part in (offer.options, offer.chooser, offer.limits, offer.weights):
            self._expect(part, names, "items")
        self._expect(offer.least, names, "number")
        self._expect(offer.most, names, "number")

    def _sort(self, node: c.Node, names: Names) -> Sort:
        """Only expressions are taken, so nothing here can write or raise, except on the copy that `Can` makes."""
        match node:
            case c.Const(value):
                kinds: dict[type, Sort] = {bool: "truth", int: "number", tuple: "items"}
                return kinds.get(type(value), "any")
            case c.Var(name, optional):
                found = names.get(name, Type("any", True))
                _need(optional or not found.optional, node, "is not bound on every path")
                return "any" if optional else found.sort
            case c.Name(var, value):
                # What is evaluated first may cut the rest short.
                sort = self._sort(value, names)
                names[var] = Type("any", names.get(var, Type("any", True)).optional)
                return sort
            case c.Op(op):
                return self._operands(node, OPS.get(op), names)
            case c.Read(cell) if cell in self.program.attributes:
                return self._operands(
                    node, Primitive(_OF_ATTRIBUTE[self.program.attributes[cell].sort], ("items",)), names
                )
            case c.Read(cell):
                return self._operands(node, VIEWS.get(cell), names)
            case c.Cond(test, then, otherwise):
                self._expect(test, names)
                sorts = {self._sort(then, names), self._sort(otherwise, names)}
                return sorts.pop() if len(sorts) == 1 else "any"
            case c.Select(items, var, value) | c.Fold(_, items, var, value):
                _need(isinstance(node, c.Select) or node.op in FOLDS, node, "is not a listed fold")
                self._expect(items, names, "items")
                self._expect(value, {**names, var: Type("items")})
                return "items" if isinstance(node, c.Select) else FOLDS[node.op]
            case c.Apply(define, args):
                roles = ["actor"] if define == MOVES else [role.name for role in self.program.definitions[define].roles]
                self._args(node, args, dict.fromkeys(roles, "any"), names)
                return "any"
            case c.At(snapshot, value):
                self._expect(snapshot, names)
                return self._sort(value, names)
            case c.Reach(wanted, start, goal, var, through):
                self._expect(start, names, "items")
                self._expect(goal, names, "items")
                self._expect(through, {**names, var: Type("items")})
                return "number" if wanted == "distance" else "items"
            case c.Can(attempt):
                self._statement(attempt, dict(names))
                return "truth"
            case c.Propose(routine, args, _, source, you, held):
                self._args(node, args, {r.name: "number" if r.type == NUMBER else "any" for r in routine.roles}, names)
                self._expect(source, names, "items")
                self._expect(you, names, "items")
                if held:
                    self._statement(held, names)
                return "items"
            case c.Open(offer, scope):
                self._offer(offer, names)
                self._expect(scope, names)
                return "items"
            case c.Stop(_, _, operands):
                for operand in operands:
                    self._expect(operand, names)
                return "any"
        raise CoreError(f"{node.span}: {type(node).__name__} is not an expression")

    def _statement(self, node: c.Node, names: Names) -> None:
        match node:
            case c.Seq(steps):
                for step in steps:
                    self._statement(step, names)
            case c.Let(var, value):
                names[var] = Type(self._sort(value, names))
            case c.If(test, then, otherwise):
                self._expect(test, names)
                branches = dict(names), dict(names)
                self._statement(then, branches[0])
                self._statement(otherwise or c.NOTHING, branches[1])
                names.update(_joined(*branches))
            case c.Loop(head, test, body):
                self._statement(head, names)
                self._expect(test, names)
                self._repeated(body, names, {})
            case c.Each(var, items, body, _, rank, chooser):
                self._expect(items, names, "items")
                self._expect(chooser, names, "items")
                self._expect(rank, {**names, var: Type("items")})
                self._repeated(body, names, {var: Type("items")})
            case c.Choose(var, offer):
                self._offer(offer, names)
                names[var] = Type("items")
            case c.Write(_, op):
                self._operands(node, WRITES.get(op), names)
            case c.Raise(events, result):
                self._expect(events, names, "items")
                names.update({result: Type("items")} if result else {})
            case c.Call(_, target, args):
                self._expect(target, names)
                self._args(node, args, {}, names)
            case c.Try(body, _, _, done):
                self._statement(body, names)
                names.update({done: Type("truth")} if done else {})
            case c.Within(_, body):
                self._repeated(body, names, {})
            case c.Install(lasting, kept, starts, subject):
                endings = lasting.period, lasting.until, lasting.once, lasting.is_dispelled
                _need(any(endings) != lasting.is_for_good, node, "must have an ending, or say that it has none")
                self._args(node, kept, {}, names)
                self._expect(starts, names, "number")
                self._expect(subject, names, "items")
            case c.Stop(_, _, operands) | c.Note(_, operands):
                for operand in operands:
                    self._expect(operand, names)
            case _:
                raise CoreError(f"{node.span}: {type(node).__name__} is not a statement")

    def _repeated(self, body: c.Statement, names: Names, given: Names) -> None:
        """A body that may be run any number of times, or be cut short."""
        inside = {**names, **given}
        self._statement(body, inside)
        names.update(_joined(names, inside))

    def _standing(self, node: c.Standing, names: Names) -> None:
        assert isinstance(node, c.Hook | c.Modify | c.Watch)
        self._expect(node.conditions, names)
        running = dict.fromkeys((THIS_TEXT, THIS_EFFECT), Type("any"))
        if isinstance(node, c.Modify):
            self._expect(node.subjects, names, "items")
            for part in (node.covers, node.value):
                self._expect(part, {**names, node.var: Type("items")})
            return
        if isinstance(node, c.Hook):
            _need(node.pattern.routines <= self.program.routines.keys(), node, "waits for no known event")
            names[node.pattern.var] = Type("items")
        for bind in node.binds if isinstance(node, c.Watch) else ():
            self._statement(bind, names)
        self._expect(node.test if isinstance(node, c.Watch) else node.pattern.test, dict(names))
        self._expect(node.limit and node.limit.apart, dict(names))
        self._statement(node.body, names | running)
