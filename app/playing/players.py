"""Set how many players a game has, in place of what its set-up says."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...compiler.model import ir
from ...compiler.model.builtins import CREATE
from ...compiler.model.program import Program, Routine
from ...compiler.model.trees import changed, find, rewrite
from ...dsl.diagnostics import RulewrightError, Span
from ...runtime.play.sides import counted_kind, player_types


class _Count(NamedTuple):
    """Where a routine creates players. The `holder` is the clause, the loop or the name that has the amount."""

    routine: Routine
    holder: ir.Node
    amount: ir.Expr
    span: Span
    is_named: bool


def _counts(program: Program) -> Iterator[_Count]:
    types = player_types(program)
    for routine in program.routines.values():
        body = routine.body
        for act in (each for each in find(ir.Act, body) if each.routine == CREATE):
            kinds, amount = act.args[:2]
            if not (isinstance(kinds, ir.Const) and types.issuperset(kinds.value)):
                continue
            holder: ir.Node = act
            for loop in find(ir.Repeat, body) if amount == ir.ONE else ():
                if loop.times and any(each is act for each in find(ir.Act, loop)):
                    holder, amount = loop, loop.times
            for let in reversed(find(ir.Let, body)):
                if amount == ir.Var(let.var):
                    holder, amount = let, let.value
            yield _Count(routine, holder, amount, act.span, program.kinds[kinds.value[0]].is_card)


def open_range(program: Program) -> range | None:
    """The numbers of players among which the set-up chooses or rolls, if it does."""
    match [each.amount for each in _counts(program)]:
        case [ir.ChosenNumber(ir.Const(low), ir.Const(high))] if low < high:
            return range(low, high + 1)
        case [ir.Dice(ir.Const(dice), sides)] if sides > 1:
            return range(dice, dice * sides + 1)
    return None


def with_players(program: Program, players: int | None) -> Program:
    """Raises RulewrightError if the rules do not allow so many, or have no one place that says how many there are."""
    if players is None:
        return program
    kind, counts = counted_kind(program), [*_counts(program)]
    if kind and kind.count and not kind.count[0] <= players <= kind.count[1]:
        allowed = " to ".join(map(str, dict.fromkeys(kind.count)))
        advice = f"To try {players}, change how many 'of them' there are."
        raise RulewrightError(f"{kind.block.span}: the rules allow {allowed} of the kind '{kind.name}'. {advice}")
    if len(counts) != 1 or counts[0].is_named:
        fixed = [each.amount.value for each in counts if each.is_named and isinstance(each.amount, ir.Const)]
        if len(fixed) == len(counts) and sum(fixed) == players:
            return program
        place = f"{counts[0].span}: the players are created one by one" if counts else "No rule creates the players"
        advice = "Create them all in one clause, such as 'Create 2 players', or give each number an option."
        raise RulewrightError(f"{place}, so their number cannot be set. {advice}")
    routine, holder, amount = counts[0][:3]

    def settled(node: ir.Node) -> ir.Node | None:
        return rewrite(node, lambda part: ir.Const(players) if part is amount else None) if node is holder else None

    body = rewrite(routine.body, settled)
    return changed(program, routines=program.routines | {routine.name: changed(routine, body=body)})
