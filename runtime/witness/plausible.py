"""What play could not come to, though a situation that is made up for an open point can state it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from ...compiler.checks.causes import Causes, block_of
from ...compiler.checks.suspects import Suspect
from ...compiler.model import ir
from ..rulings.situations import Situation
from .moves import Mover, deed_of
from .stock import set_up_counts


class Play:
    def __init__(self, causes: Causes) -> None:
        self._program, self._made = causes.program, set_up_counts(causes)

    def may_seat_three(self, suspect: Suspect, libraries: Collection[str]) -> bool:
        """A library's rule for losing is no sign that a game is for more than two."""
        kinds, seats = self._program.kinds, self._program.seat_types()
        is_own = any(block_of(unit).span.file not in libraries for unit in suspect.units)
        return is_own or any(kinds[each].count or each in self._made for each in seats)

    def has_room_for(self, situation: Situation) -> bool:
        present, kinds = Counter(situation.things.values()), self._program.kinds
        return all(present[kind] <= most for kind, most in self._made.items() if not kinds[kind].count)

    def as_printed(self, situation: Situation, mover: Mover) -> Situation:
        """A thing that comes back as new must have only what the plot did to it to lose.

        So what it was to start with is added to a move that gives it some.
        """

        def is_kept(thing: str, name: str) -> bool:
            attribute = self._program.attributes[name]
            return thing not in situation.places or (
                attribute.sort == "number" and attribute.slots[situation.things[thing]].base is None
            )

        for at, move in enumerate(situation.moves):
            match deed_of(move):
                case ir.Act(name, (ir.Const((thing,)), ir.Const(int() as amount))) if (
                    self._program.routines[name].op == "gain"
                ):
                    key = thing, self._program.routines[name].topic
                    if key in situation.values and not is_kept(*key):
                        situation = mover.remade(situation, at, [(thing,), amount + situation.values[key]]) or situation
        return replace(situation, values={key: value for key, value in situation.values.items() if is_kept(*key)})
