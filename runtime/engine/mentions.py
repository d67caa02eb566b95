"""Find where a state speaks of things, apart from where they lie, and put other things in their place."""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Mapping
from typing import Any

from ...dsl.diagnostics import Span
from .decisions import Items, lazy
from .records import Place, Sealed, Sighting, Snapshot, make
from .state import State

# A table is known by its field of the state, or for a frame's names by its depth.
Tables = dict[str | int, Mapping[Any, Any]]
_KEYED = "values", "installed", "memory", "facts", "answers"
_OTHERS = "waiting", "pending", "periods", "latched", "moment"
_CONTEXT, _OUTER = "#context", "#outer"
_SPECIAL = Sealed, Sighting, Snapshot


def tables_of(state: State, only_live: bool = True) -> Tables:
    tables: Tables = {name: getattr(state, name) for name in _KEYED}
    tables[""] = {name: getattr(state, name) for name in _OTHERS}
    for at, frame in enumerate(state.stack):
        env, live = frame.env, frame.code.live if only_live and at else None
        names = env if live is None else {name: env[name] for name in live[frame.pc] if name in env}
        tables[at] = {**names, _CONTEXT: frame.context, _OUTER: frame.outer}
    return tables


def put_table(state: State, name: str | int, table: dict[Any, Any]) -> None:
    if isinstance(name, int):
        frame = state.stack[name] = state.stack[name].copy()
        frame.context, frame.outer, frame.env = table.pop(_CONTEXT), table.pop(_OUTER), table
    else:
        for field, value in [(name, table)] if name else table.items():
            setattr(state, field, value)


class Before:
    """What a state held at some moment. That speaks of things as they were known then, wherever they have gone.

    The engine hands a tuple of things on as it is, so the same tuple anywhere later is the same mention of them.
    """

    def __init__(self, tables: Tables) -> None:
        self._tables = tables

    @classmethod
    def now(cls, state: State, leaving: Items = ()) -> Before:
        """What is about to be noted of things that are `leaving` play counts as noted already."""
        memory = {**dict.fromkeys(("left", thing) for thing in leaving), **state.memory} if leaving else state.memory
        return cls(tables_of(state, only_live=False) | {"values": state.values.copy(), "memory": memory})

    @lazy
    def marks(self) -> set[Hashable]:
        """Each table's keys, and the id of each tuple in its values."""
        found: set[Hashable] = {(name, key) for name, table in self._tables.items() for key in table}
        pending = [value for table in self._tables.values() for value in table.values()]
        for each in pending:
            if isinstance(each, tuple) and type(each) is not Span:
                found.add(id(each))
                pending += each
        return found


def mentions(value: Any, things: Container[str]) -> list[tuple[Any, Any]]:
    """Where a value speaks of these things, or has a snapshot, a sighting or a sealed answer; and what holds each."""
    found, pending = [], list[Any]([(value,)])
    for holder in pending:
        for each in holder[:1] if type(holder) is Place else holder:
            sort = type(each)
            if sort is str:
                if each in things:
                    found.append((each, holder))
            elif sort in _SPECIAL:
                found.append((each, holder))
            if sort is frozenset or (isinstance(each, tuple) and sort is not Span):
                pending.append(each)
    return found


def mentioned(value: Any, things: Container[str]) -> list[str]:
    return [each for each, _ in mentions(value, things) if type(each) is str]


def named(names: Mapping[str, str], part: Any) -> str | None:
    return names.get(part) if type(part) is str else None


def rebuilt(value: Any, change: Callable[[Any], Any], things: Container[str]) -> Any:
    """With each part that `change` gives something for replaced by that. What has not changed is the same object."""
    if (given := change(value)) is not None:
        return given
    sort = type(value)
    if sort is Span or not (sort is frozenset or isinstance(value, tuple)):
        return value
    parts = [rebuilt(each, change, things) if at == 0 or sort is not Place else each for at, each in enumerate(value)]
    if all(new is old for new, old in zip(parts, value, strict=True)):
        return value
    if sort is tuple and all(type(each) is str and each in things for each in parts):
        # The order of the things that have changed could tell what they were.
        changed = iter(sorted(new for new, old in zip(parts, value, strict=True) if new is not old))
        parts = [new if new is old else next(changed) for new, old in zip(parts, value, strict=True)]
        parts = sorted(parts) if [*value] == sorted(value) else parts
    return frozenset(parts) if sort is frozenset else make(sort, parts)
