"""`no-ending`: a `period game` that nothing ends, or an ending that waits for a change that nothing makes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from math import inf
from typing import NamedTuple

from ...dsl.diagnostics import Diagnostic
from ...dsl.words import with_article
from ..model import ir
from ..model.builtins import LOSE, WIN, builtin
from ..model.program import Block, Type
from ..model.trees import steps
from .never_fires import Causes, Lack
from .never_produced import is_supplied
from .resources import is_endless, widest_kinds
from .survey import Survey
from .usage import Guard, Resource, Site, Types

CODE = "no-ending"
_ENDINGS = (WIN, LOSE, builtin("end", "game"))
_OTHERWISE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
# How deep defines and phrases are followed. Anything deeper is taken to be possible.
_DEPTH = 30


class _Range(NamedTuple):
    """What an amount stays within once play has begun, and why it gets no lower and no higher."""

    low: float = -inf
    high: float = inf
    floor: Lack | None = None
    ceiling: Lack | None = None


def no_ending(survey: Survey) -> Iterator[Diagnostic]:
    game = survey.game
    if game is None or game.block is None or isinstance(game.body, ir.Gap):
        return
    endings = [deed.site for deed in survey.usage.deeds if deed.routine in _ENDINGS]
    loops = [step for step in steps(game.body) if isinstance(step, ir.Repeat) and step.until and not step.times]
    endless = any(is_endless(until) and site.block in survey.live for until, site in survey.usage.loops)
    if not endings and (endless or not survey.whole) and not any(map(survey.is_unread, ("win", "lose", "game ends"))):
        yield _endless(survey, game.block)
    if not survey.whole:
        return
    judge = _Judge(survey)
    stuck: dict[Lack, list[Site]] = defaultdict(list)
    for loop in loops:
        if loop.until and (lack := judge.test(loop.until, True)):
            stuck[lack].append(Site(game.block, loop.span if loop.span.line else game.block.span))
    for site in endings:
        if lack := judge.site(site):
            stuck[lack].append(site)
    for lack, sites in stuck.items():
        message = f"The ending in {survey.names(sites)} can never be reached: {lack.reason}."
        yield survey.finding(CODE, message, lack.hint, sites, [lack.name, "game"], [game.block.span])


def _endless(survey: Survey, game: Block) -> Diagnostic:
    message = "The game never ends: no rule, action or card says that anyone wins or loses, or that the game ends."
    hint = "Add a rule such as 'As soon as ..., the players win.' or 'At the end of each round, if ..., the game ends.'"
    return survey.finding(CODE, message, hint, [Site(game, game.span)], ())


def _all(lacks: Iterable[Lack | None]) -> Lack | None:
    """The first reason, if every way has one."""
    found = [*lacks]
    return found[0] if found and all(found) else None


class _Judge:
    """Finds why text can never run. It answers None unless it is certain."""

    def __init__(self, survey: Survey) -> None:
        self.survey, self.program, self.causes = survey, survey.program, Causes(survey)
        self.routines = {each.block: each for each in self.program.routines.values() if each.block}
        self.known: dict[object, Lack | None] = {}
        self.ranges: dict[object, _Range] = {}
        self.types, self.depth = Types(self.program), 0
        self.holders = {name: each.holders for name, each in self.program.attributes.items()}

    def site(self, site: Site) -> Lack | None:
        self.types.names = {}
        return next(filter(None, map(self._guard, site.guards)), None) or self._block(site.block)

    def _guard(self, guard: Guard) -> Lack | None:
        if isinstance(guard.test, ir.Pattern):
            return self.causes.lack(guard.test)
        return self.test(guard.test, guard.holds)

    def _block(self, block: Block) -> Lack | None:
        routine = self.routines.get(block)
        if not routine or routine.sort == "action" or routine is self.survey.game or self.survey.may_happen(routine):
            return None
        if block not in self.survey.live:
            return Lack(block.name, f"nothing ever runs '{block.name}'", "Use it in the game's flow, or in a rule.")
        if block not in self.known and self.depth < _DEPTH:
            self.known[block], self.depth = None, self.depth + 1
            self.known[block] = _all(self.site(deed.site) for deed in self.survey.deeds.get(routine.name, ()))
            self.depth -= 1
        return self.known.get(block)

    def test(self, test: ir.Expr, holds: bool) -> Lack | None:
        """Why a test can never come out this way."""
        match test:
            case ir.Not(inner):
                return self.test(inner, not holds)
            case ir.Logic(op, tests):
                lacks = [self.test(each, holds) for each in tests]
                return next(filter(None, lacks), None) if (op == "and") == holds else _all(lacks)
            case ir.Call(name):
                if (name, holds) not in self.known and self.depth < _DEPTH:
                    self.known[name, holds], self.depth = None, self.depth + 1
                    outer, self.types.names = self.types.names, {}
                    self.known[name, holds] = self.test(self.program.definitions[name].value, holds)
                    self.types.names, self.depth = outer, self.depth - 1
                return self.known.get((name, holds))
            case ir.Quantified(op, items, var, inner):
                self.types.names[var] = self.types.of(items)
                if op == "some" and holds:
                    return self._count(items).ceiling or self.test(inner, True)
                if op == "some":
                    return self._count(items).floor if inner == ir.TRUE else None
                # "Every" also holds once there are none left.
                return self.test(inner, holds) if op == "the" or not holds or not self._can_go(items) else None
            case ir.Compare(op, left, right) if holds or op != "=":
                return self._compare(op if holds else _OTHERWISE[op], self._range(left), self._range(right))
            case ir.Attribute() if holds:
                return self._range(test).ceiling
            case ir.Among(_, group) if holds:
                return self._count(group).ceiling
        return None

    @staticmethod
    def _compare(op: str, left: _Range, right: _Range) -> Lack | None:
        if op[0] in ">=" and (left.high < right.low or (op == ">" and left.high == right.low)):
            return left.ceiling or right.floor
        if op[0] in "<=" and (left.low > right.high or (op == "<" and left.low == right.high)):
            return left.floor or right.ceiling
        return None

    def _range(self, amount: ir.Expr) -> _Range:
        match amount:
            case ir.Const(int() | Fraction() as value):
                return _Range(float(value), float(value))
            case ir.Count(items):
                return self._count(items)
            case ir.Attribute(items, name) if name in self.program.attributes and not name.startswith("#"):
                types = self.types.both(self.types.of(items).types, self.holders[name])
                if (name, types) not in self.ranges:
                    self.ranges[name, types] = self._attribute(name, types)
                one = self.ranges[name, types]
                bound = isinstance(items, ir.Var) and items.name in ("this", "you", *self.types.names)
                if bound or isinstance(items, ir.Const | ir.Field) or self.program.attributes[name].sort == "status":
                    return one
                # It may be summed over several things.
                low = one.low if one.low >= 0 and isinstance(items, ir.Var) else -inf
                return _Range(low, 0 if one.high <= 0 else inf, one.floor, one.ceiling)
        return _Range()

    def _attribute(self, name: str, types: Type) -> _Range:
        survey, attribute = self.survey, self.program.attributes[name]
        resource, who = Resource(attribute.sort, name), survey.someone(types)
        if attribute.sort in ("status", "link") or attribute.members:
            if is_supplied(survey, resource):
                return _Range(0)
            if attribute.sort != "status":
                return _Range(0, 0, None, Lack(name, f"nothing supplies any {name}", "Supply it in a rule or action."))
            return _Range(
                0, 0, None, Lack(name, f"nothing ever becomes {name}", f"Add '{who} becomes {name}.' somewhere.")
            )
        slots = [attribute.slots[each] for each in types]
        starts, caps = _constants(slot.base for slot in slots), _constants(slot.high for slot in slots)
        supplies, drains = survey.uses("produces", resource), survey.uses("consumes", resource)
        high, ceiling = inf, None
        if caps:
            high = max(caps)
            ceiling = Lack(name, f"{name} is never more than {high:g}", "Raise that limit, or ask for less.")
        if not starts or survey.may_change(resource) or (attribute.sort == "number" and (supplies or drains)):
            return _Range(high=high, ceiling=ceiling)
        if not supplies:
            high, ceiling = max(starts), Lack(name, f"nothing raises {name}", f"Add '{who} gains 1 {name}.' somewhere.")
        if any(not (use.clears and survey.sets_up(use.site)) for use in drains):
            return _Range(high=high, ceiling=ceiling)
        given = any(survey.sets_up(use.site) and types <= use.types for use in supplies)
        low = 1 if given and (drains or min(starts) < 1) else 0 if drains else min(starts)
        return _Range(
            low, high, Lack(name, f"nothing lowers {name}", f"Add '{who} loses 1 {name}.' somewhere."), ceiling
        )

    def _count(self, items: ir.Expr) -> _Range:
        """How many things there are. Only a count that is stuck at 0, or above it, has a reason."""
        survey, types = self.survey, self.types.of(items).types
        match items:
            case ir.Filter(inner, var, test):
                self.types.names[var] = self.types.of(items)
                if lack := self._count(inner).ceiling or self.test(test, True):
                    return _Range(0, 0, None, lack)
                by_kind = isinstance(test, ir.Among) and isinstance(test.group, ir.All) and test.group.anywhere
                if by_kind and isinstance(inner, ir.Contents) and isinstance(inner.places, ir.Place):
                    return self._zone(inner.places.zone, types)
            case ir.Contents(ir.Place(_, zone)):
                return self._zone(zone, types)
            case ir.All() if not self._can_go(items):
                made = (each for each, site in survey.usage.made if each <= types and survey.sets_up(site))
                if not any(zone.holds & types for zones in self.program.zones.values() for zone in zones) and any(made):
                    name = widest_kinds(self.program, types)[0].name
                    hint = f"Add 'Remove that {name}.' to the rule that should take one away."
                    return _Range(1, inf, Lack(name, f"nothing ever removes {with_article(name)}", hint))
        return _Range(0)

    def _can_go(self, items: ir.Expr) -> bool:
        survey, types = self.survey, self.types.of(items).types
        if not isinstance(items, ir.All) or survey.has_blank_cards or survey.in_doubt("remove"):
            return True
        return any(self.types.both(things.types, types) for things, _ in survey.usage.moved)

    def _zone(self, name: str, types: Type) -> _Range:
        survey = self.survey
        if (name, types) in self.ranges:
            return self.ranges[name, types]
        found = _Range(0)
        supplies = survey.uses("produces", Resource("zone", name))
        filled = any(survey.sets_up(use.site) and use.types <= types for use in supplies)
        if any(zone.grid for zone in self.program.zones[name]):
            return found
        if not self.types.both(survey.arrivals(name), types):
            hint = f"Add 'Put ... into the {name}.' somewhere."
            found = _Range(0, 0, None, Lack(name, f"nothing puts what it needs into the {name}", hint))
        elif filled and not survey.can_leave(name, types):
            hint = f"Add a line such as 'Put ... in the {name} into ...' to a turn, an action or a rule."
            reason = f"the set-up fills the {name}, and nothing ever takes anything out of it"
            found = _Range(1, inf, Lack(name, reason, hint))
        self.ranges[name, types] = found
        return found


def _constants(amounts: Iterable[ir.Expr | None]) -> list[float]:
    """Their values, if every one is a plain number."""
    found = [*amounts]
    values = [float(each.value) for each in found if isinstance(each, ir.Const)]
    return values if len(values) == len(found) else []
