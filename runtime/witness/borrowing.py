"""Take the situation and the moves of a game's own ruling, which reach states that a search would seldom build."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from ...compiler.model import ir
from ...compiler.model.program import THE_GAME, Block, Ruling
from ...compiler.model.trees import contains, find, names_needed
from ..engine import Machine
from ..engine.decisions import StoppedError
from ..explore.graph import advance
from ..rulings.situations import Move, Situation
from ..rulings.staging import stage


def is_certain(ruling: Ruling) -> bool:
    return not ruling.prefer and not any(step.sort in ("possibly", "stops") for step in ruling.steps)


def by_promise(rulings: Iterable[Ruling], sought: Iterable[Block]) -> list[Ruling]:
    """First those that allow for several results, and of them those that speak of what is sought."""
    names = [set(re.findall(r"\w{4,}", block.name.lower())) for block in sought]

    def nearness(ruling: Ruling) -> float:
        words = set(re.findall(r"\w+", " ".join((ruling.question, *(step.text for step in ruling.steps))).lower()))
        return max((len(each & words) / len(each) for each in names if each), default=0)

    return sorted(rulings, key=lambda each: (is_certain(each), -nearness(each)))


def snapshot(ruling: Ruling, machine: Machine) -> Situation | None:
    """A ruling's own situation and moves, if they can stand apart from it."""
    givens = [step for step in ruling.steps if step.sort == "given"]
    whens = [step for step in ruling.steps if step.sort == "when"]
    if (
        not whens
        or ruling.steps[: len(givens)] != tuple(givens)
        or any(
            step.moves is not None
            or names_needed(step.effect)
            or contains(step.effect, ir.Lasting, ir.History, ir.Duration, ir.Part)
            for step in whens
        )
    ):
        return None
    state = stage(replace(ruling, steps=tuple(givens)), machine)
    try:
        if advance(state):
            return None
    except StoppedError:
        return None
    things = {name: kind for name, kind in state.types.items() if name != THE_GAME and name not in state.squares}
    if state.unsettled or state.installed:
        return None
    places = {thing: place for place, entries in state.zones.items() for thing in entries if thing in things}
    named = [
        {each for const in find(ir.Const, step.effect) if isinstance(const.value, tuple) for each in const.value}
        for step in whens
    ]
    moves = tuple(Move(step.text, step.effect, frozenset(names)) for step, names in zip(whens, named, strict=True))
    values = {key: value for key, value in state.values.items() if key[1] in machine.program.attributes}
    return Situation(things, places, values, tuple((each.name, each.subject) for each in state.periods), moves)
