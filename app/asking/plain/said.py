"""What one clause of a question can say."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from ....compiler.model import ir
from ....compiler.model.program import Routine
from ....compiler.model.trees import contains, find
from .patterns import Thing, Words, spelt, things_in

IN_PLAY, SOMEWHERE = "play", ""


class UnreadError(Exception):
    """Some words could not be read, or could be read in more than one way."""


class Fact(NamedTuple):
    words: Words
    effect: ir.Effect
    # Whether it gives a number before any bonuses, and not as it stands.
    is_printed: bool = False


class Put(NamedTuple):
    """`zone` may be IN_PLAY or SOMEWHERE. With no `holder`, it is the game's zone or else the likeliest person's."""

    thing: Thing
    holder: Thing | None
    zone: str
    on_top: bool = False


class Deed(NamedTuple):
    """One that is `entailed` must come of the deed before. One that is `denied` did not."""

    words: Words
    effect: ir.Effect
    routine: Routine | None
    roles: dict[str, Thing]
    aim: Thing | None = None
    entailed: bool = False
    denied: bool = False
    # Whether a choice is to pick the aim. A card that hits everything is still played "at" something.
    is_picked: bool = True

    @property
    def aimed(self) -> Words:
        return (*self.words, *(("on", self.aim) if self.aim and self.is_picked else ()))

    @property
    def text(self) -> str:
        return spelt(self.aimed)


class Answered(NamedTuple):
    """`field` is one of the reader's own words, such as rolling, choosing or seating."""

    field: str
    words: Words


class Granted(NamedTuple):
    """What is told but cannot be set, such as "it is free". It has to be so already, `after` that many deeds."""

    words: Words
    is_denied: bool
    after: int


Said = Fact | Put | Deed | Answered


@dataclass
class Stage:
    """A deed, what is said to have come of it, and what is said to be so after it."""

    deed: Deed
    is_past: bool
    clause: int
    outcomes: list[Deed] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)
    rolls: list[str] = field(default_factory=list)
    after: list[Fact] = field(default_factory=list)
    # Whether its choices only turn down what may never have been offered.
    is_declined: bool = False


def spoken_of(words: Words) -> list[Thing]:
    """Its things, but for those that only own something."""
    return things_in(word for word, after in pairwise((*words, "")) if after != "'s")


def is_vague(deed: Deed) -> bool:
    """Whether it leaves someone to choose what it is done with."""
    return contains(deed.effect, ir.Share) or any(each.how != "the" for each in find(ir.Pick, deed.effect))


def needed_places(deed: Deed) -> dict[Thing, tuple[Thing | None, str]]:
    """Where a deed takes each of its things from: the holder, unless that is the game, and the zone."""
    if deed.routine is None:
        return {}
    pools = [(role.name, role.pool) for role in deed.routine.roles if role.pool]
    for test in (each for require in find(ir.Require, deed.routine.opening) for each in _conjuncts(require.test)):
        if isinstance(test, ir.Among) and isinstance(test.items, ir.Var):
            pools.append((test.items.name, test.group))
    found = {}
    for name, pool in pools:
        places = find(ir.Place, pool)
        if len(places) == 1 and name in deed.roles:
            holder = deed.roles.get(places[0].holders.name) if isinstance(places[0].holders, ir.Var) else None
            # "In a character's aura" is taken to be the doer's.
            if not isinstance(places[0].holders, ir.Var | ir.Const):
                holder = next(iter(things_in(deed.words[:1])), None)
            found[deed.roles[name]] = holder, places[0].zone
    return found


def _conjuncts(test: ir.Expr) -> Iterator[ir.Expr]:
    if isinstance(test, ir.Logic) and test.op == "and":
        yield from (each for inner in test.tests for each in _conjuncts(inner))
    else:
        yield test
