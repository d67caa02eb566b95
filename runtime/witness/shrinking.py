"""Cut a situation down to what its fault needs."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from typing import TypeVar

from ...compiler.checks.suspects import Suspect
from ...compiler.model import ir
from ...compiler.model.builtins import builtin
from ...compiler.model.program import GAME_ID, THE_GAME
from ..rulings.situations import Situation
from .casting import Caster
from .evidence import STATES, STEPS, Evidence, Observation, Observer
from .hunts import Hunt
from .search import Search

_T = TypeVar("_T")
_MOST_RUNS, _BUDGET, _FOR_EVERY_VALUE = 60, 9_000, 10


def _simpler(situation: Situation) -> Iterator[tuple[Hashable, Situation]]:
    yield from situation.simpler()
    for fewer in filter(None, (situation.prefer, *zip(situation.prefer))):
        yield fewer, replace(situation, prefer=tuple(each for each in situation.prefer if each not in fewer))


def smallest(situation: Situation, shown: _T, shows: Callable[[Situation, _T], _T | None]) -> tuple[_T, Situation]:
    """`shows` gives what a smaller situation shows, if that is as good as what is shown so far."""
    failed: set[Hashable] = set()
    for _ in range(_MOST_RUNS):
        if not (option := next((each for each in _simpler(situation) if each[0] not in failed), None)):
            break
        if (still := shows(option[1], shown)) is None:
            failed.add(option[0])
        else:
            shown, situation = still, option[1]
    return shown, situation


def with_unknowns(situation: Situation, seen: Observation) -> Situation:
    """With the value that the run took for each unknown number of a thing, so that nothing else is left open."""
    values = dict(situation.values)
    for reading in (each for each in seen.readings if each.gate.sort == "unknown"):
        for name, attribute in reading.state.rules.program.attributes.items():
            for thing, kind in {THE_GAME: GAME_ID, **situation.things}.items():
                base = attribute.slots[kind].base if kind in attribute.slots else None
                if isinstance(base, ir.Unknown) and base.span == reading.gate.node.span:
                    values.setdefault((thing, name), reading.value)
    return replace(situation, values=values)


def _carried_on(situation: Situation, caster: Caster) -> Iterator[Situation]:
    program = caster.program
    ends = (
        program.routines[builtin("end", name)]
        for name, whose in program.periods.items()
        if name != "game" and not whose
    )
    for move in (*situation.moves[-1:], *(caster.mover.worded(each, [()], frozenset(), None) for each in ends)):
        yield replace(situation, moves=(*situation.moves, move))


def shrunk(search: Search, key: Hashable) -> Iterator[tuple[Evidence, Situation]]:
    """The smallest situation that was found to show a fault, and then the first."""
    evidence, situation = first = search.found[key]
    hunt = search.hunts.get(key) or Hunt(Suspect(evidence.code, search.involved(key, evidence)), key, search.stock)
    caster, kinds = hunt.focus.caster, search.stock.needed(hunt.suspect.units)

    def run(smaller: Situation) -> Observation:
        return search.observe(smaller, key, fully=bool(hunt.suspect.plot))

    def shows(smaller: Situation, best: Evidence) -> Evidence | None:
        # Emptiness must come from the rules, and not from a link that was never set.
        is_fair = best.code != "target-empty" or caster.is_laid_out(smaller)
        if search.left < floor or not (
            is_fair and search.stock.is_legal(smaller, kinds) and caster.keeps_plot(smaller)
        ):
            return None
        seen = run(smaller)
        seen.evidence += search.growing(smaller, hunt) if best.grows and seen.runs_on else []
        still = search.shown(smaller, seen).get(key)
        return still if still and still.quality >= best.quality else None

    # A flag that differs may come to something that can be seen, once a period has ended or the deed is done again.
    for longer in _carried_on(situation, caster) if evidence.hidden else ():
        if (still := search.shown(longer, run(longer)).get(key)) and still.quality > evidence.quality:
            evidence, situation = still, longer
            break
    floor = search.left - _BUDGET
    evidence, situation = smallest(situation, evidence, shows)

    def for_every_value(shown: Evidence, tried: Situation) -> tuple[Evidence, Situation]:
        """An unknown that no ruling can state must not be enough to give both results."""
        if shown.code == "unstated-rounding":
            observer = Observer(search.machine, tried, _FOR_EVERY_VALUE * STEPS)
            observer.session.one_value = False
            shown = search.shown(tried, search.spend(tried, observer.explore(states=_FOR_EVERY_VALUE * STATES))).get(
                key, shown
            )
        return shown, tried

    yield for_every_value(evidence, with_unknowns(situation, run(situation)))
    # A cost that rests on an unknown must be met whatever that is.
    roomy = {
        key: search.stock.clamped(situation.things.get(key[0], GAME_ID), key[1], x * 2)
        for key, x in situation.values.items()
        if type(x) is int and x > 9 and search.stock.sort_of(key[1]) == "counter"
        if key[0] in (THE_GAME, *situation.things)
    }
    roomier = replace(situation, values=situation.values | roomy)
    if roomy and (still := search.shown(roomier, run(roomier)).get(key)):
        yield for_every_value(still, roomier)
    yield first
