"""What a ruling could say about how a run has ended, as sentences by topic."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any

from ...compiler.checks.causes import Causes, block_of
from ...compiler.model import ir
from ...compiler.model.builtins import FACINGS
from ...compiler.model.program import (
    CONNECTIONS,
    FACING,
    GAME,
    LOST,
    OVER,
    SQUARE,
    THE_GAME,
    TURN_ORDER,
    WON,
    Attribute,
    Program,
)
from ...dsl.words import add_s
from .. import engine
from ..engine.decisions import StoppedError, UndecidedError
from ..engine.records import GONE
from ..engine.state import State
from ..engine.values import read, slot_of
from ..engine.zones import in_play, position
from ..rulings.situations import Situation, title, unit_for, value_fact

_MOST_READ = 2000
# Of the engine's own attributes, those that a ruling has words for.
_SAYABLE = {SQUARE, FACING, CONNECTIONS, TURN_ORDER, *FACINGS}


def modified_values(state: State, things: Iterable[str]) -> dict[tuple[str, str], Any]:
    """The values that standing text changes. Reading them may call for a decision."""
    values = {}
    for name in (topic[1] for topic in state.rules.book.index if topic[0] == "modify"):
        for thing in (each for each in things if slot_of(state, each, name)):
            try:
                values[thing, name] = read(state, thing, name)
            except UndecidedError as undecided:
                if undecided.decision.kind != "unknown":
                    raise
            except StoppedError:
                continue
    return values


def _positions(state: State) -> Iterator[tuple[str, int]]:
    """Of the things in each ordered zone whose order is settled."""
    for place, entries in state.zones.items():
        zone = state.rules.program.zone(state.types[place.holder], place.zone) if entries[1:] else None
        if zone and zone.ordered and place not in state.unsettled:
            yield from ((thing, position(state, thing)) for thing in entries)


def facts_of(state: State, situation: Situation) -> dict[tuple[str, ...], str]:
    """What a ruling could say about the state, by topic."""
    program, named = state.rules.program, dict.fromkeys((THE_GAME, *situation.things))
    facts: dict[tuple[str, ...], str] = {}
    for (thing, name), value in state.values.items():
        if thing not in named:
            continue
        if name in (WON, LOST):
            verb = "win" if name == WON else "lose"
            facts[thing, name] = f"The players {verb}." if thing == THE_GAME else f"{thing} {verb}s."
        elif name == OVER:
            facts[thing, name] = "The game is over."
        elif name.startswith("#") and name not in _SAYABLE:
            continue
        elif name == FACING or not isinstance(value, tuple) or named.keys() >= {*value} or value[0] in state.squares:
            facts[thing, name] = value_fact(program, thing, name, value)
    facts |= {
        key: value_fact(program, *key, value)
        for key, value in modified_values(state, named).items()
        if key[1][0] != "#" or key[1] in _SAYABLE
    }
    facts |= {(thing, "#position"): f"{thing}'s position is {at}." for thing, at in _positions(state) if thing in named}
    made: dict[tuple[str, str], int] = {}
    for thing, kind in state.types.items():
        place = state.where.get(thing)
        if thing in named and place:
            facts[thing, "#place"] = f"{thing} is removed." if place == GONE else f"{thing} is in {place}."
        elif thing not in state.squares and place != GONE and (not place or place.holder in named):
            made[kind, f" in {place}" if place else ""] = made.get((kind, f" in {place}" if place else ""), 0) + 1
    for (kind, where), number in made.items():
        if kind in program.things and any(each in state.unnamed for each, its in state.types.items() if its == kind):
            facts["#count", kind, where] = _counted(program, situation, facts, kind, where, number)
    return facts | dict(_totals(state)) | dict(_leave(state, situation))


def _counted(
    program: Program, situation: Situation, facts: dict[tuple[str, ...], str], kind: str, where: str, made: int
) -> str:
    """Those that the run made, and those with names that are in the same place."""
    like = (thing for thing, its in situation.things.items() if its in program.kinds[kind].type)
    number = made + sum(facts.get((x, "#place"), f"{x} is.") == f"{x} is{where}." for x in like)
    name = title(program, kind)
    return f"The number of {add_s(name)}{where} is {number}." if number else f"There is no {name}{where}."


def _leave(state: State, situation: Situation) -> Iterator[tuple[tuple[str, ...], str]]:
    """Whether a move is allowed is a result in itself, even if making it changes nothing."""
    for move in situation.moves[-1:]:
        if move.offer and isinstance(move.effect, ir.Attempt):
            try:
                is_allowed = engine.evaluate(state, state.rules.book.lowered(ir.Possible(move.effect.effect)))
            except StoppedError:
                return
            who, what = move.offer
            verb = "can" if is_allowed else "can't"
            yield ("#leave",), f"{who} {verb} {what}."


def _totals(state: State) -> Iterator[tuple[tuple[str, ...], str]]:
    """A thing that the run made has no name, so it is spoken of with all its kind."""
    program = state.rules.program
    for kind in sorted({state.types[each] for each in state.unnamed - state.squares.keys()}):
        things = [each for each, its in state.types.items() if its in program.kinds[kind].type and in_play(state, each)]
        plural = add_s(title(program, kind))
        for name, attribute in program.attributes.items() if things else ():
            base = attribute.slots[kind].base if kind in attribute.slots else None
            is_plain = attribute.sort == "status" or (attribute.sort == "counter" and isinstance(base, ir.Const))
            if kind in attribute.slots and is_plain and not attribute.members and not name.startswith("#"):
                total = sum(state.values.get((each, name), getattr(base, "value", 0)) for each in things)
                what = (
                    f"number of {name}" if attribute.sort == "status" else f"total {unit_for(program, name, 2)} of all"
                )
                yield ("#total", kind, name), f"The {what} {plural} is {total}."


def internal_cells(causes: Causes) -> frozenset[str]:
    """The rules' own bookkeeping: what no source states, a library's counters, and flags that no card speaks of."""
    program, on_cards = causes.program, set[str]()
    for node in (x for unit in causes.units[:_MOST_READ] if block_of(unit).sort == "card" for x in causes.nodes(unit)):
        on_cards.add(program.routines[node.routine].topic if isinstance(node, ir.Act) else getattr(node, "name", ""))

    switches = {x.text.name for x in causes.abilities if x.block.reading and isinstance(x.text, ir.Modifier)}

    def is_internal(attribute: Attribute) -> bool:
        block = program.block_at(attribute.span)
        if attribute.name in switches and (attribute.sort == "status" or attribute.holders == GAME):
            return True
        if attribute.sort == "status" and attribute.name not in on_cards:
            return bool(on_cards) or attribute.holders == GAME
        is_shipped = attribute.sort == "counter" and attribute.span.file.startswith("libraries/")
        return attribute.name not in on_cards and (is_shipped or bool(block and block.basis != "stated"))

    return frozenset(name for name, each in program.attributes.items() if name[0] != "#" and is_internal(each))


def said(
    program: Program, situation: Situation, ending: dict[tuple[str, ...], str], topic: tuple[str, ...]
) -> str | None:
    if topic[0] == "#count" and topic not in ending:
        return _counted(program, situation, ending, topic[1], topic[2], 0)
    return ending.get(topic) or _default_fact(program, situation, topic)


def amount_in(fact: str | None) -> int | None:
    """The number that a sentence gives, if it is about one."""
    found = re.search(r"(?: has | is |^There is )(-?\d+|no)\b[^0-9]*\.$", fact or "")
    return None if found is None else 0 if found[1] == "no" else int(found[1])


def _default_fact(program: Program, situation: Situation, topic: tuple[str, ...]) -> str | None:
    """The sentence for a topic that an ending says nothing of, if there is a sure one."""
    if topic[0] in ("#total", "#leave", "#breach"):
        return None
    thing, name = topic
    if name in (WON, LOST):
        verb = "win" if name == WON else "lose"
        return f"The players do not {verb}." if thing == THE_GAME else f"{thing} does not {verb}."
    if name not in program.attributes:
        return "The game is not over." if name == OVER else None
    attribute = program.attributes[name]
    base = attribute.slots[situation.things.get(thing, "#game")].base
    start = (
        getattr(base, "value", None)
        if base
        else ()
        if attribute.sort == "link"
        else 0
        if attribute.sort == "status"
        else None
    )
    return None if start is None or name == "#square" else value_fact(program, thing, name, start)
