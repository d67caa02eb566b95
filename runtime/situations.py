"""A small situation and what is done in it, as data that can be run, changed a little, and written as a ruling."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ..compiler import ir
from ..compiler.program import SQUARE, THE_GAME, Block, Program, Ruling, Step
from ..compiler.trees import sequence
from ..dsl.diagnostics import NOWHERE
from ..dsl.words import add_s, ends_in_s, listed, with_article
from .state import Place

_BLOCK = Block("question", "a witness", NOWHERE)


class Move(NamedTuple):
    """One sentence of a `when:`, with the things that it names."""

    text: str
    effect: ir.Effect
    things: frozenset[str]


@dataclass(frozen=True)
class Situation:
    """`things` are names with their types, and `periods` the running ones with their subjects."""

    things: dict[str, str] = field(default_factory=dict)
    places: dict[str, Place] = field(default_factory=dict)
    values: dict[tuple[str, str], Any] = field(default_factory=dict)
    periods: tuple[tuple[str, tuple[str, ...]], ...] = ()
    moves: tuple[Move, ...] = ()

    def key(self) -> object:
        moves = tuple(move.text for move in self.moves)
        return (
            tuple(self.things.items()),
            tuple(self.places.items()),
            frozenset(self.values.items()),
            self.periods,
            moves,
        )

    def without(self, thing: str) -> Situation:
        held = {name for name, place in self.places.items() if place.holder == thing} | {thing}
        values = {key: value for key, value in self.values.items() if key[0] not in held}
        values = {key: value for key, value in values.items() if not (isinstance(value, tuple) and held & set(value))}
        return Situation(
            {name: kind for name, kind in self.things.items() if name not in held},
            {name: place for name, place in self.places.items() if name not in held},
            values,
            tuple(each for each in self.periods if not held & set(each[1])),
            self.moves,
        )

    def simpler(self) -> Iterator[Situation]:
        """Each way to leave something out or make a number smaller, boldest first."""
        for at in range(len(self.moves)) if len(self.moves) > 1 else ():
            yield replace(self, moves=self.moves[:at] + self.moves[at + 1 :])
        named = {thing for move in self.moves for thing in move.things if thing in self.things}
        yield from (fewer for thing in reversed(self.things) if named <= (fewer := self.without(thing)).things.keys())
        for key in self.values:
            yield replace(self, values={other: value for other, value in self.values.items() if other != key})
        yield from (
            replace(self, periods=self.periods[:at] + self.periods[at + 1 :]) for at in range(len(self.periods))
        )
        for key, value in self.values.items():
            for smaller in sorted({1, value // 2, value - 1}) if type(value) is int and value > 1 else ():
                yield replace(self, values=self.values | {key: smaller})

    def ruling(self) -> Ruling:
        facts: list[ir.Effect] = [ir.Setup("create", _named(name), kind) for name, kind in self.things.items()]
        facts += [ir.Setup("put", _named(name), "bottom", ir.Const((place,))) for name, place in self.places.items()]
        facts += [ir.Setup("set", _named(thing), name, ir.Const(value)) for (thing, name), value in self.values.items()]
        facts += [ir.Setup("start", ir.Const(subject), name) for name, subject in self.periods]
        done = sequence(move.effect for move in self.moves)
        return Ruling(_BLOCK, "", steps=(Step("given", "", NOWHERE, sequence(facts)), Step("when", "", NOWHERE, done)))

    def lines(self, program: Program) -> list[str]:
        facts = [f"{name} is {with_article(title(program, kind))}." for name, kind in self.things.items()]
        facts += [f"{name} is in {place}." for name, place in self.places.items()]
        facts += [value_fact(program, *key, value) for key, value in self.values.items()]
        facts += [
            f"It is {subject[0]}'s {name}." if subject else f"It is the {name}." for name, subject in self.periods
        ]
        given = ["given:", *(f"    {fact}" for fact in facts)] if facts else []
        done = [line for move in self.moves for line in move.text.splitlines()] or ["Nothing happens."]
        return [*given, *([f"when: {done[0]}"] if len(done) == 1 else ["when:", *(f"    {line}" for line in done)])]


def _named(thing: str) -> ir.Expr:
    return ir.Const((thing,))


def title(program: Program, kind: str) -> str:
    name = program.kinds[kind].name
    return name if re.fullmatch(r"[^\W\d][\w-]*( [\w-]+)*", name) else f'"{name}"'


def value_fact(program: Program, thing: str, name: str, value: Any) -> str:
    attribute = program.attributes[name]
    owner = "The" if thing == THE_GAME else f"{thing}'s"
    subject = "The game" if thing == THE_GAME else thing
    if name == SQUARE:
        return f"{thing} is on {value[0]}."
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
