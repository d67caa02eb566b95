"""Tell when triggers set each other off without end."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from ...compiler.core.book import Text
from ...compiler.core.primitives import EVERYTHING
from ...dsl.words import listed
from .decisions import StoppedError
from .records import Live
from .state import State


class Recording(dict[Any, Any]):
    """A table that notes what is read from it."""

    def __init__(self, table: dict[Any, Any], reads: set[Any]) -> None:
        super().__init__(table)
        self.reads = reads

    def get(self, key: Any, default: Any = None) -> Any:
        self.reads.add(key)
        return super().get(key, default)

    def copy(self) -> Recording:
        return Recording(self, self.reads)


@dataclass
class _Suspect:
    live: Live
    mark: Hashable
    before: State
    reads: set[Any]
    patience: int
    waited: int = 0
    fired: set[Text] = field(default_factory=set)


def check_loop(state: State, live: Live, chain: frozenset[Hashable]) -> frozenset[Hashable]:
    """A loop: it fires within its own consequences, with nothing that the chain reads changed and no decision made.

    Gives the chain for its consequences. A suspect marks its own, since a like firing in another chain is no loop.
    An earlier suspect's mark is equal, so that states still merge, but it is not the same object.
    """
    if live.identity not in chain:
        return chain | {live.identity}
    suspect: _Suspect | None = state.suspect
    if (
        suspect
        and suspect.live == live
        and any(each is suspect.mark for each in chain)
        and _is_as_before(state, suspect)
    ):
        culprits = {live.text, *suspect.fired}
        verb = "set each other" if culprits - {live.text} else "sets itself"
        reason = f"{listed(sorted({each.title for each in culprits}))} {verb} off in a loop without end"
        raise StoppedError("loop", reason, live.text.span, (each.origin for each in culprits))
    if suspect is None or suspect.waited == suspect.patience:
        mark = ("suspect", live)
        state.suspect = _Suspect(live, mark, state.apart(), set(), suspect.patience * 2 if suspect else 8)
        state.values = Recording(state.values, state.suspect.reads)
        return (chain - {mark}) | {mark}
    suspect.waited += 1
    suspect.fired.add(live.text)
    return chain


def _is_as_before(state: State, suspect: _Suspect) -> bool:
    before, text = suspect.before, suspect.live.text
    read = {each.key for each in state.rules.footprints.of_text(text, True) if each.mode == "read"}

    def remembered(state: State) -> dict[Any, Any]:
        return {key: value for key, value in state.memory.items() if key[0] != "log" or f"#log {key[3]}" in read}

    def is_same(key: Any) -> bool:
        old, new = dict.get(before.values, key), dict.get(state.values, key)
        return old == new or _has_outgrown(state, text, key[1], old, new)

    tables = ("types", "where", "zones", "unsettled", "installed", "periods")
    is_fixed = all(getattr(before, name) == getattr(state, name) for name in tables)
    return is_fixed and remembered(before) == remembered(state) and all(map(is_same, suspect.reads))


def _has_outgrown(state: State, text: Text, name: str, before: Any, now: Any) -> bool:
    """A counter that only grows, and is past every number that the chain compares it with, is no way out."""
    rules = state.rules
    if type(before) is not int or type(now) is not int or now <= before or rules.cells[name].sort != "counter":
        return False
    accesses = [each for each in rules.footprints.of_text(text, True) if each.key in (name, EVERYTHING)]
    is_plain = all(each.mode == "add" or (each.threshold is not None and each.threshold < before) for each in accesses)
    # A sum over several things is at least the one that grows, unless another can be below 0.
    return is_plain and all(not x.high and getattr(x.low, "value", None) == 0 for x in rules.book.all_bounds(name))
