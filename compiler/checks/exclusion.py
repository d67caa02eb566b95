"""Prove that two texts can never be due together."""

from __future__ import annotations

from functools import cache, cached_property, lru_cache
from itertools import product

from ..core import nodes as c
from ..model import ir
from ..model.abilities import Ability
from ..model.program import GAME, Type
from ..model.typesets import any_of
from .causes import Causes
from .limits import Limits
from .possible import Walker, heard
from .ranges import Reader
from .spreads import Deed, Env, Things
from .usage import conjuncts


def _present(test: ir.Expr) -> Type | None:
    """The types of which some thing must be there for a test to hold."""
    match test:
        case ir.Quantified("some", ir.All(types)):
            return types
        case ir.Logic("or", tests) if all(found := [*map(_present, tests)]):
            return any_of(filter(None, found))
    return None


def presence(text: Ability) -> list[Type]:
    """The types of which some thing must be there for it to work."""
    found = [types for test in text.conditions for each in conjuncts(test) if (types := _present(each))]
    return found + (presence(text.granted) if text.granted else [text.kind.type] if text.kind else [])


class Exclusion:
    def __init__(self, causes: Causes) -> None:
        self.causes, self.book = causes, causes.footprints.book
        self.never_sets_off, self.never_holds = cache(self._never_sets_off), cache(self._never_holds)
        self._singles = [kind for kind in causes.program.kinds.values() if kind.count and kind.count[1] == 1]

    @cached_property
    def _reader(self) -> Reader:
        limits = Limits(self.book)
        limits.open()
        return Reader(limits)

    def _never_holds(self, test: c.Expr) -> bool:
        anyone = Things(self.causes.program.things | GAME, 1, 1)
        return self._reader.narrowed(test, {"this": anyone, "you": anyone}, True) is None

    def _never_sets_off(self, one: Ability, other: Ability) -> bool:
        """Whether each declared event that it can bring about is of things that the other does not wait for."""
        hook, routines = self.book.standing(self.causes.texts[other]), self.causes.program.routines
        if (
            not isinstance(hook, c.Hook)
            or hook.pattern.by == "batch"
            or any(routines[x].sort != "event" for x in hook.pattern.routines)
        ):
            return False
        walker, growth = Walker(self._reader.limits), -1
        walker.run_text(self.causes.texts[one], one.kind.type if one.kind else None)
        while growth != walker.limits.growth:
            growth = walker.limits.growth
            for (routine, tags), args in [*walker.calls.items()]:
                walker.run_routine(routine, tags, args)
        bearer = {"this": Things(other.kind.type, 1, 1)} if other.kind else {}
        deeds = (
            Deed(routine, args) for (routine, _), args in walker.calls.items() if routine.name in hook.pattern.routines
        )
        is_plain = not (
            walker.is_lost or walker.resolved or any(isinstance(x, ir.TakeAction) for x in self.causes.nodes(one))
        )
        return is_plain and not any(
            walker.narrowed(hook.pattern.test, {**bearer, hook.pattern.var: x}, True) for x in deeds
        )

    def rules_out(self, one: Ability, other: Ability) -> bool:
        return self.never_together(one, other) or self.never_of_one_event(one, other)

    def never_together(self, one: Ability, other: Ability) -> bool:
        """They need different things of a kind that the game has only one of."""
        pairs = product(presence(one), presence(other), self._singles) if self._singles else ()
        return any(first.isdisjoint(second) and first | second <= kind.type for first, second, kind in pairs)

    def never_of_one_event(self, one: Ability, other: Ability) -> bool:
        """No event fits both at once."""
        first, second = (self.book.standing(self.causes.texts[each]) for each in (one, other))
        if not (isinstance(first, c.Hook) and isinstance(second, c.Hook)):
            return False
        if first.stage != second.stage:
            return True
        if not (names := sorted(first.pattern.routines & second.pattern.routines)):
            return False
        for routine in map(self.causes.program.routines.__getitem__, names):
            deeds = [heard(self._reader, routine, each.pattern) for each in (first, second)]
            env: Env | None = self._reader.narrowed(
                first.pattern.test, {first.pattern.var: all(deeds) and deeds[0]}, True
            )
            if env and self._reader.narrowed(second.pattern.test, {second.pattern.var: env[first.pattern.var]}, True):
                return False
        return True


@lru_cache(maxsize=1)
def exclusion(causes: Causes) -> Exclusion:
    return Exclusion(causes)
