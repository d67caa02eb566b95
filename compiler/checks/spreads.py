"""The sorts of value that an expression could come to, and how two of them are joined."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from math import inf
from typing import Any, NamedTuple

from ..core import nodes as c
from ..model.builtins import FREE_OF_COST, FROM_ELSEWHERE
from ..model.program import GAME, Routine, Type
from .limits import Range, hull

# Only the text that raises an event can give it these tags.
SURE_TAGS = frozenset({FREE_OF_COST, FROM_ELSEWHERE})


class Things(NamedTuple):
    """From `least` to `most` things, of which `facts` are true of each. `why` says why there can be none."""

    types: Type
    least: int = 0
    most: float = inf
    facts: Mapping[str, Range] = {}
    why: str = ""
    is_distinct: bool = False
    is_out_of_play: bool = False

    @property
    def is_empty(self) -> bool:
        return not self.types or not self.most

    @property
    def one(self) -> Things:
        return self._replace(least=1, most=1)

    @property
    def faded(self) -> Things:
        return self._replace(facts={}, is_out_of_play=False) if self.facts or self.is_out_of_play else self


class Places(NamedTuple):
    zones: frozenset[str]


class Deed(NamedTuple):
    routine: Routine
    args: Mapping[str, Any]
    tags: frozenset[str] | None = None
    has_happened: bool = False
    # The tags that it is known to lack, unless they are among its `tags`.
    sure_tags: frozenset[str] = SURE_TAGS


class Rolled(NamedTuple):
    """At `most` so many of these faces of a die."""

    faces: tuple[Any, ...]
    most: float


class Faces(NamedTuple):
    """Some of the numbers in a range."""

    numbers: Range


class Past(NamedTuple):
    """At `most` so many events, whose amounts come to at most the `total`."""

    most: float = inf
    total: float = inf


class Same(NamedTuple):
    """A name for what this expression gives, so that what is learnt of one is known of the other."""

    node: c.Expr


Env = dict[str, Any]


NOBODY, JUST_THE_GAME = Things(frozenset(), most=0), Things(GAME, 1, 1)


def either(one: Any, other: Any) -> Any:
    if one is other:
        return one
    if isinstance(one, Range) and isinstance(other, Range):
        return hull(one, other)
    if isinstance(one, Things) and isinstance(other, Things):
        if one.is_empty or other.is_empty:
            return (other if one.is_empty and not (other.is_empty and one.why) else one)._replace(least=0)
        facts = {name: hull(its, other.facts[name]) for name, its in one.facts.items() if name in other.facts}
        return Things(one.types | other.types, min(one.least, other.least), max(one.most, other.most), facts)
    if isinstance(one, Deed) and isinstance(other, Deed) and one.routine is other.routine:
        args = {name: either(its, other.args.get(name)) for name, its in one.args.items()}
        return one._replace(args=args, tags=one.tags if one.tags == other.tags else None)
    return Places(one.zones | other.zones) if isinstance(one, Places) and isinstance(other, Places) else None


def joined(envs: Iterable[Env | None]) -> Env | None:
    found: Env | None = None
    for env in (each for each in envs if each is not None):
        found = env if found is None else {name: either(its, env[name]) for name, its in found.items() if name in env}
    return found
