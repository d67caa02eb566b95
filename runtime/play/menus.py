"""A decision's options, as the one who makes it can tell them apart."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..engine import Answer, Decision, State
from ..engine.mentions import mentioned
from ..engine.records import GONE
from ..engine.sight import viewer_of
from ..engine.zones import contents, row_of, slots_taken
from ..explore.records import labels
from .narration import Account
from .options import distinct


class Option(NamedTuple):
    """`units` has one of the decision's own options for each time that this may be taken.

    They differ if the chooser cannot tell them apart, and luck then says which is taken. An option that `is_repeat`
    only repeats an earlier one with another copy of a card.
    """

    label: str
    units: tuple[int, ...]
    is_repeat: bool = False


def menu(state: State, decision: Decision, allowed: Sequence[Answer] | None, account: Account) -> list[Option]:
    usable = range(len(decision.classes)) if allowed is None else sorted({at for answer in allowed for at in answer})
    repeats, words = _repeats(state, decision), labels(decision)
    plain: list[Option] = []
    blind: dict[str, list[int]] = {}
    for at in (at for at in usable if decision.limits[at]):
        items = decision.classes[at]
        if not account.hidden(state, mentioned(tuple(items), state.types)):
            units = (at,) * min(decision.limits[at], decision.most)
            plain.append(
                Option(account.retold(state, words[at], quotes=decision.style == "modes"), units, at in repeats)
            )
            continue
        for item in items:
            blind.setdefault(_blind_label(state, decision, item, account), []).extend(
                [at] * (decision.limits[at] // len(items))
            )
    return _numbered([*plain, *(Option(label, tuple(units)) for label, units in sorted(blind.items()))])


def decider(state: State, decision: Decision, seats: Sequence[str]) -> str | None:
    """What is for no one seat to decide falls to the one whose period it is."""
    for things in (decision.chooser, *(period.subject for period in reversed(state.periods))):
        for thing in (*things[:1], viewer_of(state, things)):
            if thing in seats:
                return thing
    return None


def _blind_label(state: State, decision: Decision, item: Any, account: Account) -> str:
    hidden = account.hidden(state, things := mentioned(item, state.types))
    text = account.retold(state, decision.label(item), hidden)
    return text + "".join(f" ({_lying(state, thing)})" for thing in dict.fromkeys(things) if thing in hidden)


def _lying(state: State, thing: str) -> str:
    place = state.where[thing]
    if place is GONE:
        return "out of the game"
    if not row_of(state, thing) or any(thing in each.members for each in state.unsettled.get(place, ())):
        return f"in {place}"
    return f"number {slots_taken(state, place)[contents(state, place).index(thing)]} in {place}"


def _numbered(options: list[Option]) -> list[Option]:
    seen, found = Counter[str](), []
    for option in options:
        seen[option.label] += 1
        found.append(
            option._replace(label=f"{option.label} [{seen[option.label]}]") if seen[option.label] > 1 else option
        )
    return found


def _repeats(state: State, decision: Decision) -> frozenset[int]:
    if decision.style != "actions":
        return frozenset()
    firsts = {*distinct(state, decision.pool)}
    return frozenset(at for at, action in enumerate(decision.pool) if action not in firsts)
