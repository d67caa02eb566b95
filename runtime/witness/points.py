"""The search for open points that change a result. It has a budget of its own, so it takes none from the conflicts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import cycle, islice

from ...compiler.checks.causes import Causes, block_of
from ...compiler.checks.suspects import Suspect
from ...compiler.core.points import ELIMINATION, RETURNING, Point
from ...compiler.model import ir
from ...compiler.model.builtins import CREATE
from ...compiler.model.program import Ruling
from ...compiler.model.trees import steps
from ..rulings.situations import Situation
from .search import Search, key_of, snapshot

_BUDGET_PER_POINT, _BUDGET_FOR_RULINGS = 8_000, 20_000
_MOST_TRIES = 60


def seek_points(
    search: Search, suspects: dict[Point, list[Suspect]], libraries: Collection[str], rulings: Iterable[Ruling]
) -> None:
    play = _Play(search.causes)
    for point, its in suspects.items():
        floor = search.left - _BUDGET_PER_POINT
        hunts = [search.hunt(each) for each in its if point is not ELIMINATION or play.may_seat_three(each, libraries)]
        for hunt in islice(cycle(hunts), _MOST_TRIES):
            situation = hunt.next_situation(search.backdrops)
            situation = play.as_printed(situation) if point is RETURNING else situation
            if search.left < floor or (play.has_room_for(situation) and search.attempt(hunt, situation)):
                break
    floor = search.left - _BUDGET_FOR_RULINGS
    sought = {key_of(its[0]): its for its in suspects.values()}
    # The game's own rulings reach states that chance would seldom build.
    for ruling in rulings if sought.keys() - search.found.keys() else ():
        if search.left < floor:
            break
        if not ruling.errors and (given := snapshot(ruling, search.machine)):
            seen = search.glance(given)
            for key in (key for key in sought if key in seen.met and key not in search.found):
                suspect = max(sought[key], key=lambda each: len(seen.fired.intersection(map(block_of, each.units))))
                units = tuple(each for each in suspect.units if block_of(each) in seen.fired) or suspect.units[:1]
                hunt = search.hunt(Suspect(suspect.code, units, gist=suspect.gist))
                search.attempt(hunt, hunt.sampler.made_legal(given))


class _Play:
    """What play could not come to, though a situation can state it."""

    def __init__(self, causes: Causes) -> None:
        self._program = program = causes.program
        acts = [node for unit in causes.units for node in causes.nodes(unit) if isinstance(node, ir.Act)]
        game = program.routines.get("game")
        setting_up = {id(act) for step in steps(game.body if game else ir.NOTHING) for act in getattr(step, "acts", ())}
        # How many things of a kind the set-up makes, where nothing else makes any.
        self._made = Counter[str]()
        others: set[str] = set()
        for act in acts:
            match act:
                case ir.Act(name, (ir.Const((kind,)), count, *_)) if name == CREATE:
                    if id(act) in setting_up and isinstance(count, ir.Const) and act.args[2] == ir.NOBODY:
                        self._made[kind] += count.value
                    else:
                        others.add(kind)
        for kind in others:
            del self._made[kind]

    def may_seat_three(self, suspect: Suspect, libraries: Collection[str]) -> bool:
        """A library's rule for losing is no sign that a game is for more than two."""
        kinds, seats = self._program.kinds, self._program.seat_types()
        is_own = any(block_of(unit).span.file not in libraries for unit in suspect.units)
        return is_own or any(kinds[each].count or each in self._made for each in seats)

    def has_room_for(self, situation: Situation) -> bool:
        present, kinds = Counter(situation.things.values()), self._program.kinds
        return all(present[kind] <= most for kind, most in self._made.items() if not kinds[kind].count)

    def as_printed(self, situation: Situation) -> Situation:
        """A thing that comes back as new must have only what the plot did to it to lose."""

        def is_kept(thing: str, name: str) -> bool:
            attribute = self._program.attributes[name]
            return thing not in situation.places or (
                attribute.sort == "number" and attribute.slots[situation.things[thing]].base is None
            )

        return replace(situation, values={key: value for key, value in situation.values.items() if is_kept(*key)})
