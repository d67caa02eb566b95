"""What a ruling could say about how a run has ended, as sentences by topic."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from ..compiler import ir
from ..compiler.program import LOST, OVER, THE_GAME, WON, Program
from ..dsl.words import add_s
from .attempts import why_not
from .attributes import read, slot_of
from .decisions import StoppedError, UndecidedError
from .run import Run
from .situations import Situation, title, unit_for, value_fact
from .state import GONE, Cluster
from .zones import in_play


def modified_values(run: Run, things: Iterable[str]) -> dict[tuple[str, str], Any]:
    """The values that standing text changes. Reading them may call for a decision."""
    values = {}
    for name in (topic[1] for topic in run.machine.index if topic[0] == "modifier"):
        for thing in (each for each in things if slot_of(run, each, name)):
            try:
                values[thing, name] = read(run, thing, name)
            except UndecidedError as undecided:
                if undecided.decision.kind != "unknown":
                    raise
            except StoppedError:
                continue
    return values


def _positions(run: Run) -> Iterator[tuple[str, int]]:
    """Of the things in each ordered zone whose order is settled."""
    for place, entries in run.world.zones.items():
        zone = run.machine.program.zone(run.world.types[place.holder], place.zone) if entries[1:] else None
        if zone and zone.ordered and not any(isinstance(each, Cluster) for each in entries):
            yield from ((str(thing), at) for at, thing in enumerate(entries, 1))


def facts_of(run: Run, situation: Situation) -> dict[tuple[str, ...], str]:
    """What a ruling could say about the state, by topic."""
    world, program, named = run.world, run.machine.program, dict.fromkeys((THE_GAME, *situation.things))
    facts: dict[tuple[str, ...], str] = {}
    for (thing, name), value in world.values.items():
        if thing not in named:
            continue
        if name in (WON, LOST):
            verb = "win" if name == WON else "lose"
            facts[thing, name] = f"The players {verb}." if thing == THE_GAME else f"{thing} {verb}s."
        elif name == OVER:
            facts[thing, name] = "The game is over."
        elif not isinstance(value, tuple) or named.keys() >= {*value} or value[0] in world.squares:
            facts[thing, name] = value_fact(program, thing, name, value)
    facts |= {key: value_fact(program, *key, value) for key, value in modified_values(run, named).items()}
    facts |= {(thing, "#position"): f"{thing}'s position is {at}." for thing, at in _positions(run) if thing in named}
    made: dict[tuple[str, str], int] = {}
    for thing, kind in world.types.items():
        place = world.where.get(thing)
        if thing in named and place:
            facts[thing, "#place"] = f"{thing} is removed." if place == GONE else f"{thing} is in {place}."
        elif thing not in world.squares and place != GONE and (not place or place.holder in named):
            made[kind, f" in {place}" if place else ""] = made.get((kind, f" in {place}" if place else ""), 0) + 1
    for (kind, where), number in made.items():
        if kind in program.things and any(each in world.unnamed for each, its in world.types.items() if its == kind):
            facts["#count", kind, where] = f"The number of {add_s(title(program, kind))}{where} is {number}."
    return facts | dict(_totals(run)) | dict(_leave(run, situation))


def _leave(run: Run, situation: Situation) -> Iterator[tuple[tuple[str, ...], str]]:
    """Whether a move is allowed is a result in itself, even if making it changes nothing."""
    for move in situation.moves[-1:]:
        if move.offer and isinstance(move.effect, ir.Attempt):
            try:
                refusal = why_not(move.effect.effect, run.machine, hopeful=False)(run, {})
            except StoppedError:
                return
            who, what = move.offer
            verb = "can't" if refusal else "can"
            yield ("#leave",), f"{who} {verb} {what}."


def _totals(run: Run) -> Iterator[tuple[tuple[str, ...], str]]:
    """A thing that the run made has no name, so it is spoken of with all its kind."""
    world, program = run.world, run.machine.program
    for kind in sorted({world.types[each] for each in world.unnamed - world.squares.keys()}):
        things = [each for each, its in world.types.items() if its in program.kinds[kind].type and in_play(run, each)]
        plural = add_s(title(program, kind))
        for name, attribute in program.attributes.items() if things else ():
            base = attribute.slots[kind].base if kind in attribute.slots else None
            is_plain = attribute.sort == "status" or (attribute.sort == "counter" and isinstance(base, ir.Const))
            if kind in attribute.slots and is_plain and not attribute.members and not name.startswith("#"):
                total = sum(world.values.get((each, name), getattr(base, "value", 0)) for each in things)
                what = (
                    f"number of {name}" if attribute.sort == "status" else f"total {unit_for(program, name, 2)} of all"
                )
                yield ("#total", kind, name), f"The {what} {plural} is {total}."


def default_fact(program: Program, situation: Situation, topic: tuple[str, ...]) -> str | None:
    """The sentence for a topic that an ending says nothing of, if there is a sure one."""
    if topic[0] == "#count":
        return f"There is no {title(program, topic[1])}{topic[2]}."
    if topic[0] in ("#total", "#leave"):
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
