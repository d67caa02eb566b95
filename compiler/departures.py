"""After "Destroy a unit", "its power" and "its controller" are what they were just before it left play."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from . import ir
from .builtins import MOVE
from .routes import takes_out_of_play
from .scope import Scope
from .trees import find, rewrite, sequence, steps, walk


def as_they_last_were(part: ir.Part, s: Scope) -> ir.Part:
    if not any(map(_is_reading, walk(part))):
        return part
    return rewrite(part, _Departures(part, s).change)


def _is_reading(node: ir.Node) -> bool:
    return isinstance(node, ir.Attribute) or (isinstance(node, ir.Field) and node.name == "#owner")


class _Departures:
    def __init__(self, part: ir.Part, s: Scope) -> None:
        self.s = s
        # What was picked from a hand or a pile was not in play to begin with.
        self.elsewhere: set[ir.Expr] = {
            ir.Var(let.var)
            for let in find(ir.Let, part)
            for place in find(ir.Place, let)
            if not any(zone.active for zone in s.program.zones[place.zone])
        }

    def change(self, node: ir.Node) -> ir.Node | None:
        if isinstance(node, ir.Sequence):
            return replace(node, effects=tuple(self._noted(node.effects, None)[0]))
        if isinstance(node, ir.Attempt) and node.then:
            done, then = self._noted(steps(node.effect), node.then)
            otherwise = node.otherwise and rewrite(node.otherwise, self.change)
            return replace(node, effect=sequence(done), then=then and rewrite(then, self.change), otherwise=otherwise)
        return node if isinstance(node, ir.Expr) else None

    def _noted(self, effects: Sequence[ir.Effect], then: ir.Effect | None) -> tuple[list[ir.Effect], ir.Effect | None]:
        """The effects and what follows them, with a note taken before each departure of whatever is read later."""
        done: list[ir.Effect] = []
        pending = [*effects]
        while pending:
            effect, notes = pending.pop(0), dict[ir.Expr, ir.Var]()
            if isinstance(effect, ir.Batch) and (pending or then) and (gone := self._leaving(effect)):
                pending = [self._recalled(each, gone, notes) for each in pending]
                then = then and self._recalled(then, gone, notes)
            done += [ir.Let(var.name, value, span=effect.span) for value, var in notes.items()]
            done.append(rewrite(effect, self.change))
        return done, then

    def _leaving(self, batch: ir.Batch) -> set[ir.Expr]:
        groups: dict[ir.Expr, ir.Expr] = {ir.Var(bind.var): bind.value for bind in batch.binds}
        gone: set[ir.Expr] = set()
        for act in batch.acts:
            roles = self.s.program.routines[act.routine].roles
            moved = [arg for role, arg in zip(roles, act.args, strict=True) if role.type <= self.s.words.zoned]
            moved = [*act.args[:1]] if act.routine == MOVE else moved
            if len(moved) == 1 and takes_out_of_play(act.routine, self.s) and not self._stays(act):
                gone.add(groups.get(moved[0], moved[0]))
        return gone - self.elsewhere

    def _stays(self, act: ir.Act) -> bool:
        """Whether it may put the thing somewhere in play, where it is then to be read as it is."""
        routine = self.s.program.routines[act.routine]
        moves = [each for each in (act, *find(ir.Act, routine.body)) if each.routine == MOVE]
        places = [each.args[1] for each in moves]
        return any(
            any(zone.active for zone in self.s.program.zones[to.zone]) if isinstance(to, ir.Place) else to != ir.NOBODY
            for to in places
        )

    def _recalled(self, effect: ir.Effect, gone: set[ir.Expr], notes: dict[ir.Expr, ir.Var]) -> ir.Effect:
        def recall(node: ir.Node) -> ir.Node | None:
            # Text that lasts, or that changes the thing's own numbers, is about it as it now is.
            is_changed = isinstance(node, ir.Act) and node.routine != MOVE and bool(gone & {*node.args[:1]})
            if is_changed or isinstance(node, ir.Modifier | ir.Pattern):
                return node
            if not (isinstance(node, ir.Attribute | ir.Field) and _is_reading(node) and node.items in gone):
                return None
            if node not in notes:
                notes[node] = ir.Var(self.s.fresh())
            return notes[node]

        return rewrite(effect, recall)
