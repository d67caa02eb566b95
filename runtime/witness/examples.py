"""Each ability at work: a small situation in which it does something, and what it does there."""

from __future__ import annotations

from collections.abc import Callable, Collection, Container, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from ...compiler.checks.causes import Unit, block_of
from ...compiler.checks.suspects import Suspect
from ...compiler.core.book import Part
from ...compiler.model import ir
from ...compiler.model.abilities import Ability
from ...compiler.model.builtins import PAID_X
from ...compiler.model.program import Kind, Routine
from ...compiler.model.trees import find, names_needed
from ..engine.records import PartRef
from ..rulings.situations import Move, Situation
from .evidence import STEPS, Ending, Observation, Observer
from .facts import said
from .hunts import Hunt
from .proofs import better_names, renaming, tidied
from .search import Search
from .shrinking import smallest, with_unknowns

_T = TypeVar("_T")
_MOST_TRIES, _STEPS_PER_TRY, _MOST_FACTS, _MOST_COPIES = 40, 700, 6, 5
CODE = "at-work"
Topic = tuple[str, ...]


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
        return search.spend(situation, Observer(machine, situation, STEPS // 2).explore())
    finally:
        machine.muted, machine.readings = frozenset(), None


def derived(
    search: Search, hunt: Hunt, shows: Callable[[Situation], tuple[Observation, _T | None]], tries: int
) -> tuple[_T, Situation] | None:
    """What the first situation that shows anything shows. One in which no gate stays shut is waited for a little."""
    best: tuple[int, _T, Situation] | None = None
    floor = search.left - tries * _STEPS_PER_TRY
    while hunt.tried < tries and search.left > floor and (attempt := hunt.next()):
        seen, shown = shows(attempt.situation)
        shut = hunt.learn(attempt, seen)
        if shown is not None and (best is None or shut < best[0]):
            best, tries = (shut, shown, attempt.situation), min(tries, hunt.tried + 4 * bool(shut))
    return best and best[1:]


def is_lifelike(search: Search, situation: Situation) -> bool:
    """Whether each stand-in for a card still has the numbers that such cards print. Else a rule may remove it."""
    stock = search.stock
    return all(
        (thing, name) in situation.values
        for thing, kind in situation.things.items()
        for name in stock.blanks(kind)
        if stock.sort_of(name) == "number" and stock.typical(kind, name)
    )


def telling(topics: Collection[Topic], internal: Container[str]) -> list[Topic]:
    """What a player would say has changed. A card's move accounts for the rest of it, and for how piles close up."""
    moved = {each[0] for each in topics if each[-1] == "#place"}
    seen = [each for each in topics if each[-1] not in internal]
    plain = [x for x in seen if not moved or x[-1] == "#place" or (x[0] not in moved and x[-1] != "#position")]
    return sorted(plain)


def examples(search: Search, name: str) -> list[Example]:
    units = [each for each in search.causes.units if block_of(each).name == name]
    found = [each for unit in units for each in _of_unit(search, unit)]
    # A line may be several texts, such as a keyword's. The first that does anything stands for it.
    lines = {(each.line, each.text): each for each in reversed(found) if each.when}
    return sorted({**{(each.line, each.text): each for each in found}, **lines}.values(), key=lambda each: each.line)


def _of_unit(search: Search, unit: Unit) -> Iterator[Example]:
    block = block_of(unit)
    if isinstance(unit, Ability) and not (unit.lasting or unit.granted) and unit.part:
        yield _example(search, [unit], Example(unit.part.about, _line(unit.part, unit)))
    elif isinstance(unit, Routine) and unit.sort in ("action", "event"):
        yield _example(search, [unit], Example(block.name, block.span.line))
    elif isinstance(unit, Kind):
        yield from _of_card(search, unit)


def _of_card(search: Search, card: Kind) -> Iterator[Example]:
    """Its plain lines. One with a cost, or with an X to pay, runs only within an action, along with the rest."""
    parts = [x for x in search.machine.book.parts(card.id)[-len(card.parts) :] if x.runs and not _is_a_gap(x.origin)]

    def told(group: Sequence[Part]) -> Example:
        return Example(" ".join(each.about for each in group), _line(group[0].origin, card))

    actions = [each for each in search.stock.resolvers(card) if each.sort == "action"]
    buyers = [each for each in actions if find(ir.Buy, each.opening, each.body)]
    has_x = any(each.name == PAID_X for each in find(ir.Noted, *(part.origin for part in parts)))
    if ways := buyers if any(each.has_cost for each in parts) else actions if has_x else []:
        played = _example(search, [card], told(parts), ways=ways)
        if played.when:
            yield played
            return
    # A line that speaks of an earlier one cannot be run alone.
    is_apart = all(names_needed(each.origin.effect) <= {"this", "you"} for each in parts)
    for group in [[each] for each in parts] if is_apart else [parts]:
        plain = _example(search, [card], told(group), None if group == parts else group[0])
        # What a line makes last shows only once something else happens.
        made = [x for x in search.causes.abilities if x.lasting and x.block is card.block]
        made = [each for each in made if each.part in [x.origin for x in group]]
        yield plain if plain.when or not made else _example(search, made[:1], told(group))


def _is_a_gap(part: ir.Part) -> bool:
    """The source does not say what it does."""
    return isinstance(part.effect, ir.Gap)


def _line(part: ir.Part, unit: Unit) -> int:
    block = block_of(unit)
    return (
        part.span.line if part.span.file == block.span.file and part.span.line >= block.span.line else block.span.line
    )


def _narrowed(situation: Situation, part: Part | None) -> Situation:
    """With only one line of the card resolved."""

    def narrowed(move: Move) -> Move:
        match move.effect:
            case ir.Resolve(ir.Const((card,)), you) if part:
                effect = ir.Resolve(ir.Const((PartRef(card, part),)), you)
                return move._replace(
                    effect=effect, text=move.text.replace(f"resolves {card}", f"resolves this line of {card}")
                )
        return move

    return replace(situation, moves=tuple(map(narrowed, situation.moves)))


def _example(
    search: Search,
    units: Sequence[Unit],
    told: Example,
    line: Part | None = None,
    ways: Sequence[Unit] = (),
) -> Example:
    is_standing = isinstance(units[0], Ability)

    def shows(situation: Situation) -> tuple[Observation, _Effect | None]:
        seen = endings(search, _narrowed(situation, line))
        is_fair = seen.is_legal and seen.endings and search.stock.is_legal(situation, ())
        is_fair = is_fair and (not ways or block_of(units[0]) in seen.fired)
        plain = endings(search, situation if is_standing else replace(situation, moves=()), units) if is_fair else None
        if not plain or not (new := [each for each in seen.endings if each not in plain.endings]):
            return seen, None
        # An action that it makes legal has no ending without it.
        baseline = (plain.endings or endings(search, replace(situation, moves=())).endings or [frozenset()])[0]
        return seen, _Effect(max(new, key=lambda each: len(each ^ baseline)), baseline, bool(seen.endings[1:]), seen)

    def is_as_good(smaller: Situation, best: _Effect) -> _Effect | None:
        effect = shows(smaller)[1] if is_lifelike(search, smaller) else None
        return effect if effect and len(_topics(effect)) >= len(_topics(best)) else None

    star = units[0].type if ways and isinstance(units[0], Kind) else frozenset()
    hunt = Hunt(Suspect(CODE, tuple(units), ways=tuple(ways), star=star), None, search.stock)
    if ways:
        hunt.offer(hunt.focus.caster.enriched(hunt.focus.caster.cast()))
    if not (found := derived(search, hunt, shows, _MOST_TRIES)):
        return told
    effect, situation = _in_full(hunt, *smallest(found[1], found[0], is_as_good), lambda each: shows(each)[1])
    return _worded(search, told, effect, _narrowed(with_unknowns(situation, effect.seen), line), is_standing)


def _in_full(
    hunt: Hunt, effect: _Effect, situation: Situation, shows: Callable[[Situation], _Effect | None]
) -> tuple[_Effect, Situation]:
    """With enough to go round, so that "draw 2 cards" is not shown drawing the only one."""
    kinds, found = hunt.stock.program.kinds, [(effect, situation)]
    spare = (x for x, *_ in _topics(effect) if x in situation.places and not kinds[situation.things[x]].is_card)
    for thing in [*spare][:1] * _MOST_COPIES:
        last, situation = found[-1]
        more, name = hunt.focus.caster.add(situation, situation.things[thing], situation.places[thing])
        values = {(name or thing, key): value for (whose, key), value in situation.values.items() if whose == thing}
        fuller = shows(more := replace(more, values=more.values | values))
        if not fuller or len(_topics(fuller)) <= len(_topics(last)):
            return found[-1]
        found.append((fuller, more))
    # It is done to all that there are, which two are enough to show.
    return found[:2][-1]


def _topics(effect: _Effect) -> list[tuple[str, ...]]:
    return telling({topic for topic, _ in effect.ending ^ effect.baseline}, ())


def _worded(search: Search, told: Example, effect: _Effect, situation: Situation, is_standing: bool) -> Example:
    program, rename = search.machine.program, renaming(better_names(situation, search.machine))
    topics = _topics(effect)
    topics = (telling(topics, search.machine.internal) or topics)[:_MOST_FACTS]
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
