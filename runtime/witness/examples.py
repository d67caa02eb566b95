"""Each ability at work: a small situation in which it does something, and what it does there."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from ...compiler.checks.causes import Unit, block_of
from ...compiler.checks.suspects import Suspect
from ...compiler.model import ir
from ...compiler.model.abilities import Ability
from ...compiler.model.program import Kind, Routine
from ...compiler.model.trees import names_needed
from ..engine.records import PartRef
from ..rulings.situations import Move, Situation
from .evidence import STEPS, Ending, Observation, Observer
from .facts import said
from .hunts import Hunt
from .proofs import better_names, renaming, tidied
from .search import Search
from .shrinking import smallest, with_unknowns

_T = TypeVar("_T")
_MOST_TRIES, _MOST_FACTS = 40, 6
CODE = "at-work"


@dataclass(frozen=True)
class Example:
    """`before` and `after` are about the same things, and `without` is how they would end but for the `text`.

    With no `when`, no situation was found in which it does anything. `varies` if it can also end in other ways.
    """

    text: str
    line: int
    given: tuple[str, ...] = ()
    when: tuple[str, ...] = ()
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    varies: bool = False


class _Effect(NamedTuple):
    ending: Ending
    baseline: Ending
    varies: bool
    seen: Observation


def endings(search: Search, situation: Situation, muted: Sequence[Unit] = ()) -> Observation:
    machine = search.machine
    machine.muted = frozenset(each for each in muted if isinstance(each, Ability))
    try:
        return Observer(machine, situation, STEPS // 2).explore()
    finally:
        machine.muted, machine.readings = frozenset(), None


def derived(
    hunt: Hunt, shows: Callable[[Situation], tuple[Observation, _T | None]], tries: int
) -> tuple[_T, Situation] | None:
    """What the first situation that shows anything shows. One in which no gate stays shut is waited for a little."""
    best: tuple[int, _T, Situation] | None = None
    while hunt.tried < tries and (attempt := hunt.next()):
        seen, shown = shows(attempt.situation)
        shut = hunt.learn(attempt, seen)
        if shown is not None and (best is None or shut < best[0]):
            best, tries = (shut, shown, attempt.situation), min(tries, hunt.tried + 4 * bool(shut))
    return best and best[1:]


def examples(search: Search, name: str) -> list[Example]:
    units = [each for each in search.causes.units if block_of(each).name == name]
    found = [each for unit in units for each in _of_unit(search, unit)]
    # A line may be several texts, such as a keyword's. The first that does anything stands for it.
    lines = {each.line: each for each in reversed(found) if each.when}
    return sorted({**{each.line: each for each in found}, **lines}.values(), key=lambda each: each.line)


def _of_unit(search: Search, unit: Unit) -> Iterator[Example]:
    block = block_of(unit)
    if isinstance(unit, Ability) and not (unit.lasting or unit.granted) and unit.part:
        yield _example(search, [unit], Example(unit.part.about, _line(unit.part, unit)), lambda each: each)
    elif isinstance(unit, Routine) and unit.sort in ("action", "event"):
        yield _example(search, [unit], Example(block.name, block.span.line), lambda each: each)
    elif isinstance(unit, Kind):
        parts = [part for part in search.machine.book.parts(unit.id)[-len(unit.parts) :] if part.runs]
        # A line that speaks of an earlier one cannot be run alone.
        is_apart = all(names_needed(each.origin.effect) <= {"this", "you"} for each in parts)
        for group in [[each] for each in parts] if is_apart else [parts]:
            told = Example(" ".join(each.about for each in group), _line(group[0].origin, unit))
            made = [
                each
                for each in search.causes.abilities
                if each.lasting and each.block is block and each.part in [x.origin for x in group]
            ]
            only = None if len(group) == len(parts) else group[0]
            plain = _example(search, [unit], told, lambda each, only=only: _narrowed(each, only))  # type: ignore[misc]
            # What a line makes last shows only once something else happens.
            yield plain if plain.when or not made else _example(search, made[:1], told, lambda each: each)


def _line(part: ir.Part, unit: Unit) -> int:
    block = block_of(unit)
    return (
        part.span.line if part.span.file == block.span.file and part.span.line >= block.span.line else block.span.line
    )


def _narrowed(situation: Situation, part: object) -> Situation:
    """With only one line of the card resolved."""

    def narrowed(move: Move) -> Move:
        match move.effect:
            case ir.Resolve(ir.Const((card,)), you) if part:
                effect = ir.Resolve(ir.Const((PartRef(card, part),)), you)  # type: ignore[arg-type]
                return move._replace(
                    effect=effect, text=move.text.replace(f"resolves {card}", f"resolves this line of {card}")
                )
        return move

    return replace(situation, moves=tuple(map(narrowed, situation.moves)))


def _example(search: Search, units: Sequence[Unit], told: Example, aimed: Callable[[Situation], Situation]) -> Example:
    is_standing = isinstance(units[0], Ability)

    def shows(situation: Situation) -> tuple[Observation, _Effect | None]:
        seen = endings(search, aimed(situation))
        is_fair = seen.is_legal and seen.endings and search.stock.is_legal(situation, ())
        plain = endings(search, situation if is_standing else replace(situation, moves=()), units) if is_fair else None
        if not plain or not (new := [each for each in seen.endings if each not in plain.endings]):
            return seen, None
        # An action that it makes legal has no ending without it.
        baseline = (plain.endings or endings(search, replace(situation, moves=())).endings or [frozenset()])[0]
        return seen, _Effect(max(new, key=lambda each: len(each ^ baseline)), baseline, bool(seen.endings[1:]), seen)

    def is_as_good(smaller: Situation, best: _Effect) -> _Effect | None:
        effect = shows(smaller)[1]
        return effect if effect and len(_topics(effect)) >= len(_topics(best)) else None

    hunt = Hunt(Suspect(CODE, tuple(units)), None, search.stock)
    if not (found := derived(hunt, shows, _MOST_TRIES)):
        return told
    effect, situation = smallest(found[1], found[0], is_as_good)
    return _worded(search, told, effect, aimed(with_unknowns(situation, effect.seen)), is_standing)


def _topics(effect: _Effect) -> list[tuple[str, ...]]:
    return sorted({topic for topic, _ in effect.ending ^ effect.baseline})


def _worded(search: Search, told: Example, effect: _Effect, situation: Situation, is_standing: bool) -> Example:
    program, rename = search.machine.program, renaming(better_names(situation, search.machine))
    topics = _topics(effect)
    topics = ([each for each in topics if each[-1] not in search.machine.internal] or topics)[:_MOST_FACTS]
    start = (endings(search, replace(situation, moves=())).endings or [effect.baseline])[0]

    def facts(ending: Ending) -> tuple[str, ...]:
        return tuple(rename(fact) for topic in topics if (fact := said(program, situation, dict(ending), topic)))

    lines = tidied([rename(line) for line in replace(situation, moves=()).lines(program)])
    given = tuple(line.strip() for line in lines if line.startswith(" "))
    when = tuple(rename(move.text) for move in situation.moves) or ("Nothing happens.",)
    without = facts(effect.baseline) if is_standing and facts(effect.baseline) != facts(start) else ()
    before = facts(start) if facts(start) != facts(effect.ending) else ()
    return replace(
        told, given=given, when=when, before=before, after=facts(effect.ending), without=without, varies=effect.varies
    )
