"""Kinds that text gives and takes away. Being of such a kind is a status, which those printed with it start with."""

from __future__ import annotations

from functools import cache

from ..model import ir
from ..model.builtins import KIND
from ..model.program import Kind, Program, Type
from ..model.trees import combine
from ..model.typesets import any_of

_MEMBER = "%kind"


class ChangingKinds:
    def __init__(self, program: Program, modifiers: list[ir.Modifier]) -> None:
        self.program = program
        changes = [each for each in modifiers if each.name.startswith(KIND)]
        self.gained = {program.kinds[x.name.removeprefix(KIND)]: None for x in changes if x.amount != ir.ZERO}
        self.lost = {program.kinds[x.name.removeprefix(KIND)]: None for x in changes if x.amount == ir.ZERO}
        self._bearing_on = cache(self._changes_to)

    def _changes_to(self, types: Type) -> tuple[list[Kind], Type]:
        """The kinds that may bring a thing among these types, and the types that are among them whatever happens."""
        kinds, attributes = self.program.kinds, self.program.attributes
        gained = [x for x in self.gained if x.type <= types and not attributes[KIND + x.id].target <= types]
        lost = [x for x in self.lost if x.type <= types and not any(each in types for each in x.parents)]
        doubtful = any_of(each.type for each in lost)
        others = (x.type for x in kinds.values() if lost and not x.is_card and x.id not in doubtful and x.id in types)
        return [*dict.fromkeys((*gained, *lost))], (types - doubtful) | any_of(others)

    def as_tested(self, node: ir.All) -> ir.Expr | None:
        """The same things, if it takes more than their printed types to find them."""
        each_of = node.each_of or (node.types,)
        if node.is_printed or not (self.gained or self.lost) or not any(self._bearing_on(x)[0] for x in each_of):
            return None
        member, tests = ir.Var(_MEMBER), []
        for types in each_of:
            kinds, sure = self._bearing_on(types)
            ways = [ir.Among(member, ir.All(sure, True, is_printed=True))] * bool(sure)
            tests.append(combine("or", (*ways, *(ir.Attribute(member, KIND + each.id) for each in kinds))))
        holders = any_of(self.program.attributes[KIND + x.id].target for y in each_of for x in self._bearing_on(y)[0])
        everything = ir.All(any_of(each_of) | holders, node.anywhere, node.noun, is_printed=True)
        return ir.Filter(everything, _MEMBER, combine("and", tests))
