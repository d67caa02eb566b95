"""Whether a card stays in play once it has been played, as far as the game's own verbs show."""

from __future__ import annotations

import operator
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from . import ir
from .abilities import standing_in_play
from .builtins import MOVE
from .program import Kind, Program, Role, Routine, Type
from .trees import find, substitute

_COMPARISONS = {"=": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_CARD, _DEEPEST = ir.Var("#card"), 6
# A way of playing: the verb, its slot for the card, and its body with that slot called "#card".
Playing = tuple[Routine, Role, ir.Effect]


@lru_cache(maxsize=1)
def ways_to_play(program: Program) -> list[Playing]:
    """The verbs that both move a card and resolve it."""
    found = []
    for routine in (each for each in program.routines.values() if each.block):
        for role in routine.roles:
            is_resolved = any(each.items == ir.Var(role.name) for each in find(ir.Resolve, routine.body))
            if is_resolved and any(act.routine == MOVE for act in find(ir.Act, routine.body)):
                found.append((routine, role, substitute(routine.body, {role.name: _CARD})))
    return found


@lru_cache(maxsize=1)
def _general_types(program: Program) -> set[Type]:
    return {kind.type for kind in program.kinds.values() if not kind.is_card}


@lru_cache(maxsize=1)
def _answers(program: Program) -> dict[Hashable, bool | None]:
    """Those that hold for all cards of the same kinds."""
    return {}


@lru_cache(maxsize=64)
def _called(program: Program, name: str, args: tuple[tuple[str, ir.Expr], ...]) -> ir.Expr:
    return substitute(program.definitions[name].value, dict(args))


@dataclass
class _Trial:
    """Follows one card through a verb. None stands for what cannot be told."""

    program: Program
    kind: Kind
    has_standing_text: bool
    labels: frozenset[str]
    # Whether it has looked at something in which cards of the same kinds may differ.
    is_particular: bool = False

    def is_of(self, types: Type) -> bool:
        self.is_particular |= types not in _general_types(self.program)
        return self.kind.id in types

    def zone_after(self, effect: ir.Effect | None, zone: str | None, depth: int = 0) -> str | None:
        match effect:
            case ir.Sequence(effects):
                for each in effects:
                    zone = self.zone_after(each, zone, depth)
            case ir.If(test, then, otherwise):
                truth = self.value(test, zone)
                branches = (then, otherwise) if truth is None else (then if truth else otherwise,)
                first, *others = (self.zone_after(each, zone, depth) for each in branches)
                return first if all(each == first for each in others) else None
            case ir.Batch(_, acts):
                for act in acts:
                    zone = self._zone_after_act(act, zone, depth)
            case ir.Effect() if any(act.routine == MOVE and act.args[0] == _CARD for act in find(ir.Act, effect)):
                return None
        return zone

    def _zone_after_act(self, act: ir.Act, zone: str | None, depth: int) -> str | None:
        routine = self.program.routines[act.routine]
        if act.routine == MOVE and act.args[0] == _CARD:
            return act.args[1].zone if isinstance(act.args[1], ir.Place) else "" if act.args[1] == ir.NOBODY else None
        if not routine.block or _CARD not in act.args or depth > _DEEPEST:
            return zone
        slot = routine.roles[act.args.index(_CARD)].name
        return self.zone_after(substitute(routine.body, {slot: _CARD}), zone, depth + 1)

    def value(self, node: ir.Expr, zone: str | None) -> int | None:
        match node:
            case ir.Const(int() as value):
                return value
            case ir.Not(test):
                return None if (truth := self.value(test, zone)) is None else not truth
            case ir.Logic(op, tests):
                truths, decisive = [self.value(each, zone) for each in tests], op == "or"
                return decisive if decisive in truths else None if None in truths else not decisive
            case ir.Compare(op, left, right):
                first, second = self.value(left, zone), self.value(right, zone)
                return None if first is None or second is None else bool(_COMPARISONS[op](first, second))
            case ir.Among(items, ir.All(types, True)) if items == _CARD:
                return self.is_of(types)
            case ir.Among(items, ir.Contents(ir.Place(_, name))) if items == _CARD and zone is not None:
                return zone == name
            case ir.Call(name, args):
                return self.value(_called(self.program, name, args), zone)
            case ir.Count(ir.Attribute(items)) if items == _CARD:
                return 0
            case ir.Quantified("some", ir.Parts(items, label), _, ir.TRUE) | ir.Count(ir.Parts(items, label)) if (
                items == _CARD
            ):
                return label in self.labels
            case ir.Printed(items, ir.STANDING) if items == _CARD:
                return self.has_standing_text
            case ir.Printed(items, name) | ir.Attribute(items, name) if items == _CARD:
                slot, self.is_particular = self.program.attributes[name].slots.get(self.kind.id), True
                return self.value(slot.base, zone) if slot and slot.base else None
        return None


def stays(kind: Kind, parts: Sequence[ir.Part], program: Program, will_stand: bool = False) -> bool | None:
    """None if nothing plays it, or if that depends on how the game stands."""
    has_standing_text = will_stand or bool(standing_in_play(kind.block, parts))
    trial = _Trial(program, kind, has_standing_text, frozenset(label for part in parts for label in part.labels))
    known, key = _answers(program), (kind.parents if kind.is_card else kind.id, has_standing_text, trial.labels)
    if key in known:
        return known[key]
    zones = (trial.zone_after(body, None) for _, role, body in ways_to_play(program) if trial.is_of(role.type))
    answers = {None if name is None else any(zone.active for zone in program.zones.get(name, ())) for name in zones}
    answer = answers.pop() if len(answers) == 1 else None
    return answer if trial.is_particular else known.setdefault(key, answer)


def never_stays(things: Type, program: Program) -> bool:
    """Whether cards of these kinds are in play only while they are being played, whatever their text."""
    kinds = [program.kinds[each] for each in things if each in program.kinds]
    general = [kind for kind in kinds if kind.block.sort != "card"] or kinds[:1]
    return bool(general) and all(stays(kind, (), program, will_stand=True) is False for kind in general)
