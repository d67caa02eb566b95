"""Moves that leave a thing with whoever held it, and text that reaches only its own side.

Where cards never change hands, one player can have no more copies than were made for them.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from ...dsl.diagnostics import Span
from ..model import ir
from ..model.abilities import Ability, texts
from ..model.builtins import FROM_ELSEWHERE, MOVE
from ..model.program import GAME, Program, Routine
from ..model.trees import find, walk
from ..model.typesets import any_of
from .usage import conjuncts

_WHOSE = ("#owner", "#controller")


class _Names:
    """What one text's names stand for."""

    def __init__(self, tree: ir.Node, action: Routine | None = None) -> None:
        named = [each for each in walk(tree) if isinstance(each, ir.Let | ir.Bind | ir.ForEach)]
        times = Counter(each.var for each in named)
        self.values = {x.var: x.items if isinstance(x, ir.ForEach) else x.value for x in named if times[x.var] == 1}
        self.values |= {x.name: x.pool for x in (action.roles if action else ()) if x.pool and not times[x.name]}
        self._plural = {
            x.var for x in named if times[x.var] > 1 or not (isinstance(x, ir.ForEach) or vars(x).get("each"))
        }

    def holder(self, things: ir.Expr, within: frozenset[str] = frozenset()) -> ir.Expr | None:
        """The one who holds them all, if the text says so."""
        match things:
            case ir.Var(name) if name in self.values.keys() - within:
                return self.holder(self.values[name], within | {name})
            case ir.Filter(items, var, test):
                held = (x for x in conjuncts(test) if isinstance(x, ir.Among))
                whose = (x.group for x in held if x.items == ir.Field(ir.Var(var), "#controller"))
                return next(filter(self._is_one, whose), None) or self.holder(items, within)
            case ir.Pick(items) | ir.Extreme(items):
                return self.holder(items, within)
            case ir.Contents(ir.Place(whose)) if self._is_one(whose):
                return whose
        return None

    def _is_one(self, whose: ir.Expr) -> bool:
        return isinstance(whose, ir.Var) and whose.name not in self._plural

    def keeps(self, move: ir.Act) -> bool:
        things, to = move.args[:2]
        if not isinstance(to, ir.Place):
            return to == ir.NOBODY
        whose = self.values.get(to.holders.name) if isinstance(to.holders, ir.Var) else to.holders
        return whose in [ir.Field(things, name) for name in _WHOSE] or to.holders == self.holder(things)


def _of_unheld_things(tree: ir.Node, program: Program) -> Iterator[ir.Act]:
    """Moves that are made only of what no player owns."""
    holders = any_of(zone.holders for zones in program.zones.values() for zone in zones) - GAME
    for each in find(ir.If, tree):
        match each.test:
            case ir.Quantified("some", ir.All(types), var, ir.Among(ir.Field(things, "#owner"), ir.Var(same))):
                if var == same and holders <= types:
                    yield from (act for act in find(ir.Act, each.otherwise) if act.args[:1] == (things,))


def handing_moves(program: Program, acts: Iterable[ir.Act]) -> set[Span]:
    """Where each move is written that may give a thing to another holder."""
    is_loose = any(FROM_ELSEWHERE in act.tags for act in acts)
    actions = {id(x.body): x for x in program.routines.values() if x.sort == "action" and not is_loose}
    found = set()
    for _, _, tree in texts(program):
        if moves := [act for act in find(ir.Act, tree) if act.routine == MOVE]:
            names, unheld = _Names(tree, actions.get(id(tree))), [*map(id, _of_unheld_things(tree, program))]
            found |= {move.span for move in moves if not (names.keeps(move) or id(move) in unheld)}
    return found


def is_for_own_side(ability: Ability) -> bool:
    text = ability.text
    if not isinstance(text, ir.Modifier) or not ability.kind or ability.anywhere:
        return False
    return ir.YOU in (text.items, _Names(text).holder(text.items))
