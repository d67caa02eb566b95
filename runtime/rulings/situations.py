"""A small situation and what is done in it, as data that can be run, changed a little, and written as a ruling."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, TypeVar

from ...compiler.model import ir
from ...compiler.model.builtins import FACINGS
from ...compiler.model.program import CONNECTIONS, FACING, SQUARE, THE_GAME, TURN_ORDER, Block, Program, Ruling, Step
from ...compiler.model.trees import sequence
from ...dsl.diagnostics import NOWHERE
from ...dsl.words import add_s, ends_in_s, listed, with_article
from ..engine.decisions import Items
from ..engine.records import Place

_T = TypeVar("_T")
_BLOCK = Block("question", "a witness", NOWHERE)


class Move(NamedTuple):
    """One sentence of a `when:`, with the things that it names. `plainer` makes the same move with less to it."""

    text: str
    effect: ir.Effect
    things: frozenset[str]
    plainer: Callable[[], Iterable[Move]] = tuple
    # For an action that is only offered: who to, and what it is.
    offer: tuple[str, str] | None = None


@dataclass(frozen=True)
class Situation:
    """`things` are names with their types, and `periods` the running ones with their subjects."""

    things: dict[str, str] = field(default_factory=dict)
    places: dict[str, Place] = field(default_factory=dict)
    values: dict[tuple[str, str], Any] = field(default_factory=dict)
    periods: tuple[tuple[str, tuple[str, ...]], ...] = ()
    moves: tuple[Move, ...] = ()
    # Readings that are taken to hold, so that they do not multiply the ways in which it can go.
    prefer: tuple[tuple[str, str], ...] = ()

    def key(self) -> object:
        moves = tuple(move.text for move in self.moves)
        return (
            tuple(self.things.items()),
            tuple(self.places.items()),
            frozenset(self.values.items()),
            self.periods,
            moves,
            self.prefer,
        )

    def without(self, *things: str) -> Situation:
        held = {name for name, place in self.places.items() if place.holder in things} | {*things}
        values = {key: value for key, value in self.values.items() if key[0] not in held}
        values = {key: value for key, value in values.items() if not (isinstance(value, tuple) and held & set(value))}
        return Situation(
            {name: kind for name, kind in self.things.items() if name not in held},
            {name: place for name, place in self.places.items() if name not in held},
            values,
            tuple(each for each in self.periods if not held & set(each[1])),
            self.moves,
            self.prefer,
        )

    def simpler(self) -> Iterator[tuple[Hashable, Situation]]:
        """Each way to leave something out or make a number smaller, boldest first, with a name for that change."""
        for at, move in enumerate(self.moves):
            for others in ((), *((each,) for each in move.plainer())):
                moves = (*self.moves[:at], *others, *self.moves[at + 1 :])
                yield (move.text, *(each.text for each in others)), replace(self, moves=moves)
        named = {thing for move in self.moves for thing in move.things if thing in self.things}
        spare = [thing for thing in reversed(self.things) if thing not in named]
        for things in _parts(spare, self.places.get):
            if named <= (fewer := self.without(*things)).things.keys():
                yield things, fewer
        for keys in _parts([*self.values], lambda key: key[1]):
            yield keys, replace(self, values={key: value for key, value in self.values.items() if key not in keys})
        for period in self.periods:
            yield period, replace(self, periods=tuple(each for each in self.periods if each != period))
        for key, value in self.values.items():
            for smaller in sorted({1, value // 2, value - 1}) if type(value) is int and value > 1 else ():
                yield (key, smaller), replace(self, values=self.values | {key: smaller})

    def ruling(self) -> Ruling:
        facts = [_fact("create", (name,), kind) for name, kind in self.things.items()]
        facts += [_fact("put", (name,), "bottom", (place,)) for name, place in self.places.items()]
        facts += [_fact("set", (thing,), name, value) for (thing, name), value in self.values.items()]
        facts += [_fact("start", subject, name) for name, subject in self.periods]
        done = sequence(move.effect for move in self.moves)
        steps = Step("given", "", NOWHERE, sequence(facts)), Step("when", "", NOWHERE, done)
        return Ruling(_BLOCK, "", steps=steps, prefer=dict(self.prefer))

    def lines(self, program: Program) -> list[str]:
        seats, facts, later = {THE_GAME: -1} | {name: at for at, name in enumerate(self.things)}, [], dict(self.places)
        for name, kind in self.things.items():
            place = later.get(name)
            # A zone fills in the order in which things are put there, and its holder must be there first.
            is_next = (
                place and seats[place.holder] < seats[name] and next(k for k in later if later[k] == place) == name
            )
            facts.append(
                f"{name} is {with_article(title(program, kind))}{f' in {later.pop(name)}' if is_next else ''}."
            )
        facts += [f"{name} is in {place}." for name, place in later.items()]
        facts += [value_fact(program, *key, value) for key, value in self.values.items()]
        facts += [
            f"It is {subject[0]}'s {name}." if subject else f"It is the {name}." for name, subject in self.periods
        ]
        given = ["given:", *(f"    {fact}" for fact in facts)] if facts else []
        done = [line for move in self.moves for line in move.text.splitlines()] or ["Nothing happens."]
        return [*given, *([f"when: {done[0]}"] if len(done) == 1 else ["when:", *(f"    {line}" for line in done)])]


def _parts(items: list[_T], sort: Callable[[_T], Hashable]) -> Iterator[tuple[_T, ...]]:
    """All of them, then those of each sort, then each alone."""
    sorts = (tuple(each for each in items if sort(each) == its) for its in dict.fromkeys(map(sort, items)))
    return iter(dict.fromkeys(filter(None, (tuple(items), *sorts, *((each,) for each in items)))))


def _fact(op: Literal["create", "set", "put", "start"], things: Items, name: str, value: Any = None) -> ir.Effect:
    return ir.Setup(op, ir.Const(things), name, None if value is None else ir.Const(value))


def title(program: Program, kind: str) -> str:
    name = program.kinds[kind].name
    return name if re.fullmatch(r"[^\W\d][\w-]*( [\w-]+)*", name) else f'"{name}"'


def value_fact(program: Program, thing: str, name: str, value: Any) -> str:
    if name in FACINGS:
        return f"{thing} is {name[1:]}."
    attribute = program.attributes[name]
    owner = "The" if thing == THE_GAME else f"{thing}'s"
    subject = "The game" if thing == THE_GAME else thing
    if name == SQUARE:
        return f"{thing} is on {value[0]}."
    if name in (FACING, CONNECTIONS):
        return f"{thing} is {'facing' if name == FACING else 'connected to'} {listed(value) or 'nothing'}."
    if name == TURN_ORDER:
        return f"The turn order is {listed(value) or 'the order of the seats'}."
    if attribute.sort == "status":
        return f"{subject} is {'' if value else 'not '}{name}."
    if attribute.sort == "link":
        return (
            f"{owner} {name} {'are' if attribute.plural else 'is'} {listed(value)}."
            if value
            else f"{subject} has no {name}."
        )
    if attribute.sort == "number" or value < 0:
        return f"{owner} {name} is {value}."
    return f"{subject} has {value or 'no'} {unit_for(program, name, value)}."


def unit_for(program: Program, name: str, amount: int) -> str:
    is_counted = add_s(name.rpartition(" ")[2]).lower() in program.spellings and not ends_in_s(name)
    return add_s(name) if is_counted and amount != 1 else name
