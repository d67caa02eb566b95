"""The questions that players will ask of a card: those about the cards with which it does something new."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from ...compiler.build import Compiled
from ...compiler.checks.causes import Unit, block_of
from ...compiler.checks.partners import partners
from ...compiler.checks.suspects import Suspect
from ...compiler.model import ir
from ...compiler.model.abilities import Ability
from ...compiler.model.program import Kind
from ..rulings.situations import Situation
from .evidence import Ending, Evidence, Observation
from .examples import Topic, derived, endings, is_lifelike, telling
from .facts import amount_in, said
from .hunts import Hunt
from .moves import deed_of
from .proofs import Proof, passing
from .search import Search
from .shrinking import smallest, with_unknowns

CODE = "question"
_MOST_PARTNERS, _TRIES, _MOST_FACTS, _BUDGET = 40, 10, 4, 150_000


@dataclass(frozen=True)
class Question:
    """`sort` is "order" or "together". `ruling` is a draft that passes as it stands."""

    card: str
    sort: str
    question: str
    answer: str
    ruling: str


class _Finding(NamedTuple):
    """`results` are how it can end, or for two cards that are resolved in turn, how each order does."""

    surprise: int
    sort: str
    topics: Sequence[Topic]
    results: Sequence[Ending]
    seen: Observation
    swapped: Situation | None = None
    # How it ends with only the one card, and with only the other.
    alone: Sequence[Ending] = ()


def questions(search: Search, compiled: Compiled, name: str) -> list[Question]:
    """The most surprising first: an open order, then what neither card touches alone, then a different amount."""
    found: dict[str, tuple[int, Question]] = {}
    search.left = _BUDGET
    for suspect in islice(partners(search.causes, search.likeness, name), _MOST_PARTNERS):
        if search.left < 0:
            break
        other = block_of(suspect.units[1]).name
        hunt = Hunt(replace(suspect, code=CODE), None, search.stock)
        shown = derived(search, hunt, partial(_interplay, search, suspect), _TRIES)
        is_best = shown and shown[0].surprise > found.get(other, (0,))[0]
        if shown and is_best and (asked := _drafted(search, compiled, suspect, *shown)):
            found[other] = shown[0].surprise, asked
    return [each for _, each in sorted(found.values(), key=lambda each: -each[0])]


def _without(search: Search, situation: Situation, units: Sequence[Unit]) -> Observation:
    """A card's plain text is left unresolved, and standing text is muted."""
    cards = [each for each in units if isinstance(each, Kind)]

    def is_kept(effect: ir.Effect, things: Any) -> bool:
        return not (isinstance(effect, ir.Resolve) and any(situation.things.get(things) in each.type for each in cards))

    moves = (
        x
        for x in situation.moves
        if not (deed := deed_of(x))
        or is_kept(
            x.effect, next(iter(getattr(deed.args[0], "value", ())), None) if isinstance(x.effect, ir.Resolve) else None
        )
    )
    return endings(search, replace(situation, moves=tuple(moves)), units)


def _interplay(search: Search, suspect: Suspect, situation: Situation) -> tuple[Observation, _Finding | None]:
    seen = endings(search, situation)
    if not (seen.is_legal and seen.endings and search.stock.is_legal(situation, ())):
        return seen, None
    pair = {each for each in suspect.units if isinstance(each, Ability)}
    for each in (x for x in seen.evidence if x.code == "order-conflict" and {*x.abilities} == pair and pair):
        return seen, _Finding(300, "order", (), (), replace(seen, evidence=[each]))
    if all(isinstance(each, Kind) for each in suspect.units) and len(situation.moves) == 2:
        swapped = replace(situation, moves=situation.moves[::-1])
        others = endings(search, swapped).endings
        if others and (only := [each for each in seen.endings if each not in others]):
            topics = _visible(search, {topic for topic, _ in only[0] ^ others[0]})
            return seen, _Finding(
                100 + len(topics), "order", topics, (only[0], others[0]), seen, swapped
            ) if topics else None
    alone = [
        _without(search, situation, each).endings for each in (suspect.units[:1], suspect.units[1:], suspect.units)
    ]
    if not all(alone):
        return seen, None
    runs = [[dict(ending) for ending in each] for each in alone]
    for ending in seen.endings:
        topics = _visible(search, {topic for topic, _ in ending.symmetric_difference(alone[2][0])})
        topics += _visible(search, {topic for each in alone[:2] for topic, _ in each[0] ^ ending} - {*topics})
        if new := [each for each in topics if not _is_expected(search, situation, dict(ending), runs, each)]:
            untouched = sum(all(x.get(each) == runs[2][0].get(each) for run in runs for x in run) for each in new)
            # A trigger that answers what the other card plainly does is no surprise to anyone who reads it.
            is_plain = bool(suspect.gist)
            surprise = 1 + len(new) + (150 + 20 * untouched) * (not is_plain)
            return seen, _Finding(surprise, "together", new, (ending,), seen, alone=(alone[1][0], alone[0][0]))
    return seen, None


def _visible(search: Search, topics: set[Topic]) -> list[Topic]:
    return telling(topics, search.machine.internal)


def _is_expected(
    search: Search,
    situation: Situation,
    ending: dict[Topic, str],
    runs: Sequence[Sequence[dict[Topic, str]]],
    topic: Topic,
) -> bool:
    """Whether it is what the two would give if each did just what it does alone."""

    def fact(run: dict[Topic, str]) -> str | None:
        return said(search.machine.program, situation, run, topic)

    both = fact(ending)
    for one, other, neither in ((fact(x), fact(y), fact(z)) for x in runs[0] for y in runs[1] for z in runs[2][:4]):
        amounts = [amount_in(each) for each in (both, one, other, neither)]
        if None not in amounts and topic[-1] != "#position":
            if amounts[0] + amounts[3] == amounts[1] + amounts[2]:  # type: ignore[operator]
                return True
        elif both == (other if one == neither else one) or both == (one if other == neither else other):
            return True
    return both is None


def _drafted(
    search: Search, compiled: Compiled, suspect: Suspect, found: _Finding, situation: Situation
) -> Question | None:
    def is_as_good(smaller: Situation, best: _Finding) -> _Finding | None:
        still = _interplay(search, suspect, smaller)[1] if is_lifelike(search, smaller) else None
        return still if still and still.sort == best.sort and still.surprise >= best.surprise // 50 * 50 else None

    found, situation = smallest(situation, found, is_as_good)
    situation, program = with_unknowns(situation, found.seen), search.machine.program
    one, other = (block_of(each).name for each in suspect.units)
    results = [
        tuple(fact for topic in found.topics[:_MOST_FACTS] if (fact := said(program, situation, dict(each), topic)))
        for each in (*found.results, *found.alone)
    ]
    evidence = Evidence(CODE, None, sides=tuple(("", each) for each in results)) if results else found.seen.evidence[0]
    word = "possibly" if found.seen.endings[1:] else "then"
    checks = [f"{word}: {' '.join(facts)}" for _, facts in evidence.sides[: 1 if results else 2] if facts]
    if not checks or not (proof := passing(Proof(checks, evidence), situation, compiled, search.machine)):
        return None
    question, answer = _asked(found, proof.evidence, one, other)
    lines = [
        f'ruling "{question.replace(chr(34), chr(39))}":',
        *(f"    {each}" for each in (f"answer: {answer}", *proof.lines)),
    ]
    return Question(other, found.sort, question, answer, "\n".join(lines) + "\n")


def _asked(found: _Finding, evidence: Evidence, one: str, other: str) -> Iterator[str]:
    results = [" ".join(facts) for _, facts in evidence.sides]
    if found.sort == "together":
        yield f"What do {one} and {other} do together?"
        alone = (f"With only {name}: {x}" for name, x in zip((one, other), results[1:], strict=True) if x)
        yield " ".join((f"With both: {results[0]}", *alone))
    elif found.swapped:
        yield f"Does it matter which of {one} and {other} is resolved first?"
        yield f"Yes. In the order below: {results[0]} The other way round: {results[1]}"
    else:
        yield f"Which goes first, {one} or {other}?"
        yield "It matters, and the rules do not fix it. " + " ".join(
            f"With {name}: {' '.join(x)}" for name, x in evidence.sides
        )
