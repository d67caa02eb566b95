"""Remember what a clause and its consequences did, by the values that they read, for a question with many states.

The first time, the clause is run apart from the stack, on a state that notes each value read. If it makes no decision
and ends where it began, the same events will do the same in any state that agrees on those values and on all else.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn

from .decisions import RefusedError, StoppedError
from .events import propose
from .run import FREE, Code, Frame, Run
from .state import Event, World
from .triggers import settle

# A clause is no longer looked up once it has been new this much more often than it has been known.
_PATIENCE = 2000
_Key = tuple[str, str]


class _TooMuchError(Exception):
    """The clause has looked at the values as a whole."""


class _Noted:
    """Stands in for a world's values. None is a value that is not there."""

    def __init__(self, values: dict[_Key, Any]) -> None:
        self._values = values
        self.read: dict[_Key, Any] = {}
        self.written: dict[_Key, Any] = {}

    def get(self, key: _Key, default: Any = None) -> Any:
        value = self.written[key] if key in self.written else self.read.setdefault(key, self._values.get(key))
        return default if value is None else value

    def __contains__(self, key: _Key) -> bool:
        return self.get(key) is not None

    def __setitem__(self, key: _Key, value: Any) -> None:
        self.written[key] = value

    def pop(self, key: _Key, default: None) -> None:
        self.written[key] = None

    def __iter__(self) -> NoReturn:
        raise _TooMuchError

    def __getattr__(self, name: str) -> NoReturn:
        raise _TooMuchError


class _Effect(NamedTuple):
    """`rest` is the state afterwards, but for its values, if that is not as it was."""

    written: dict[_Key, Any]
    rest: World | None
    dirty: int


@dataclass(slots=True)
class _Case:
    """It reads the value `key` next, or else it is settled: with no `effect` if the clause must be run in full."""

    key: _Key | None = None
    following: dict[Any, _Case] = field(default_factory=dict)
    effect: _Effect | None = None


class Memory:
    def __init__(self) -> None:
        self._cases: dict[Hashable, _Case] = {}
        self._misses = defaultdict[Hashable, int](int)

    def __call__(self, run: Run, frame: Frame, events: list[Event]) -> bool:
        """Do the batch and settle it, if that is known or can be learnt. If not, nothing is changed."""
        context, world, site = frame.context, run.world, (frame.code, frame.pc)
        is_tied = context.guard or context.collector or context.replacing or context.strict or context.given
        if is_tied or context.hold != FREE or world.waiting or run.goal or self._misses[site] > _PATIENCE:
            return False
        situation = tuple(events), context, run.dirty, world.key_without_values()
        case, values = self._cases.get(situation), world.values
        while case and case.key:
            case = case.following.get(values.get(case.key))
        self._misses[site] += -1 if case and case.effect else 1
        if not (effect := case.effect if case else self._learn(situation, run, frame, events)):
            return False
        for key, value in effect.written.items():
            if value is None:
                values.pop(key, None)
            else:
                values[key] = value
        if effect.rest:
            run.world = effect.rest.copy()
            run.world.values = values
        run.dirty = effect.dirty
        return True

    def _learn(self, situation: Hashable, run: Run, frame: Frame, events: list[Event]) -> _Effect | None:
        twin, apart = run.copy(), Frame(_APART, {"events": events}, frame.context)
        noted: Any = _Noted(run.world.values)
        twin.stack, twin.answers, twin.world.values, twin.recall = [apart], (), noted, None
        try:
            is_whole = twin.drive() is None and "done" in apart.env and twin.reads is None
        except (_TooMuchError, StoppedError, RefusedError):
            is_whole = False
        case = self._cases.setdefault(situation, _Case())
        for key, value in noted.read.items():
            case.key, case = key, case.following.setdefault(value, _Case())
        if is_whole:
            twin.world.values, is_same = {}, twin.world.key_without_values() == run.world.key_without_values()
            case.effect = _Effect(noted.written, None if is_same else twin.world, twin.dirty)
        return case.effect


def _begin(run: Run, frame: Frame) -> None:
    propose(run, frame, [*frame.env["events"]], None)


def _finish(run: Run, frame: Frame) -> None:
    """It is passed over if the game ends, or if a period is cut short."""
    frame.env["done"] = True


_APART = Code([_begin, settle, _finish], flow=[(frozenset({"events"}), frozenset(), [at + 1]) for at in range(3)])
