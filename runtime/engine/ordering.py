"""What goes next, of several things that are all due: as stated, or else by a decision if it could matter."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ...compiler.core.footprints import Access, Footprint, interfere, own_thing
from ...compiler.core.primitives import LUCK
from ...compiler.model.program import Tiebreak
from ...dsl.diagnostics import Span
from ...dsl.words import listed
from .decisions import Decision, Items, lazy
from .likeness import alike, blanked
from .records import AGES, Event, Live
from .state import State
from .texts import rely_on
from .wording import names
from .zones import controller_of, from_seat, in_order, row_of, settled


class Order(Decision):
    """Which of several goes first. The pool is their indices."""

    incidental = True
    subject = ""
    name: Callable[[int], str]

    @lazy
    def what(self) -> str:
        return f"the order of {self.subject or listed(sorted(set(map(self.name, self.pool))))}"

    def label(self, item: Any) -> str:
        return f"{self.name(item)} first"

    def other_names(self, item: Any) -> tuple[str, ...]:
        return (self.name(item),)


def pick_first(
    state: State, rivals: Sequence[int], name: Callable[[int], str], span: Span, chooser: Items | None, **details: Any
) -> int:
    """With a `chooser` the order is theirs to choose; with None it is unstated."""
    if len(rivals) == 1:
        return rivals[0]
    order = Order("order" if chooser is None else "choice", span, pool=tuple(rivals), name=name, **details)
    if details.get("is_random"):
        order.kind, order.incidental, chooser = "chance", False, None
    order.chooser, order.site = chooser or (), ("order", span, order.pool)
    first: int = state.decide(order)[0]
    return first


def players_choose(state: State) -> Items | None:
    tiebreaks = state.rules.program.orders.tiebreaks
    return () if any(each.how == "choice" and not each.names for each in tiebreaks) else None


def in_the_way(state: State, first: Footprint, second: Footprint, its: Items, others: Items) -> bool:
    """For two texts that are about these things."""
    key = first, second, not its or not others or not set(its).isdisjoint(others), state.session.keeps_odds
    return state.rules.once(key, lambda: interfere(*key))


def entangled(
    state: State,
    ready: Sequence[int],
    due: Sequence[int],
    clash: Callable[[int, int], bool],
    footprint: Callable[[int], Footprint],
) -> list[int]:
    """Those that are ready, of the first one and all that it can get in the way of, directly or not."""
    if not state.session.prune:
        return [*ready]
    group, rest = [ready[0]], [at for at in due if at != ready[0]]
    for member in group:
        # An order is itself a choice, which may come before or after a roll.
        is_choice = bool(group[1:]) and state.session.keeps_odds
        joining = {at for at in rest if clash(member, at) or (is_choice and Access("add", LUCK) in footprint(at))}
        group += sorted(joining)
        rest = [at for at in rest if at not in joining]
    return sorted(set(ready).intersection(group))


def not_preceded(state: State, lives: Sequence[Live]) -> list[int]:
    orders, distinct = state.rules.program.orders, {live.text.names for live in lives}

    def precedes(first: frozenset[str], second: frozenset[str]) -> bool:
        if any((one, other) in orders.before for one in first for other in second):
            return True
        is_first = first & orders.first and not second & orders.first
        return bool(is_first or (second & orders.last and not first & orders.last))

    later = {each for each in distinct if any(other != each and precedes(other, each) for other in distinct)}
    rely_on(state, "order", (name for each in later for name in each))
    return [at for at, live in enumerate(lives) if live.text.names not in later] or [*range(len(lives))]


def first_by_age(state: State, lives: Sequence[Live], among: Sequence[int] | None = None) -> list[int]:
    """An effect dates from when it began, and a card's text from when the card came into play."""
    ready, ages = [*(range(len(lives)) if among is None else among)], state.memory.get(AGES, ())
    for tiebreak in sorted(state.rules.program.orders.tiebreaks, key=lambda each: not each.names):
        group = [at for at in ready if not tiebreak.names or tiebreak.names & lives[at].text.names]
        if tiebreak.how in ("oldest", "newest") and group[1:]:
            dated = (lives[at].effect or next(iter(lives[at].bearer), None) for at in group)
            ranks = [ages.index(each) if each in ages else -1 for each in dated]
            first = (min if tiebreak.how == "oldest" else max)(ranks)
            ready = [at for at in ready if at not in group or ranks[group.index(at)] == first]
            state.fire(state.rules.block_at(tiebreak.span))
    return ready


def _chooser(state: State, tiebreak: Tiebreak, about: Items) -> Items:
    if tiebreak.affected:
        return tuple(controller_of(state, each) for each in about[:1])
    found: Items = state.rules.values[state.rules.book.first_seat(tiebreak)](state, {})
    return found


def _rank(state: State, tiebreak: Tiebreak, things: list[Items]) -> list[Any]:
    if tiebreak.how == "position":
        places = {row_of(state, each[0]) if each else None for each in things}
        if len(places) > 1 or (place := places.pop()) is None:
            return [0] * len(things)
        order = settled(state, place, [each[0] for each in things], 2)
    else:
        first = state.rules.values[state.rules.book.first_seat(tiebreak)](state, {})
        order = from_seat(in_order(state, tuple(state.types)), first)
    return [order.index(each[0]) if each and each[0] in order else None for each in things]


def _own(state: State, live: Live) -> Items:
    name = state.rules.once(("own", live.text), lambda: own_thing(state.rules.book, live.text))
    things: Items = dict(live.env).get(name or "", ())
    return things[0].subject if things and isinstance(things[0], Event) else things


def _unlike(state: State, lives: Sequence[Live], owns: Sequence[Items], rivals: list[int]) -> list[int]:
    """Of one text's uses on things that nothing tells apart, it cannot matter which is first."""
    things = dict.fromkeys(owns[at][0] for at in rivals if len(owns[at]) == 1)
    sorts = {thing: each[0] for each in alike(state, [*things]) for thing in each}

    def sort(at: int) -> Any:
        return (blanked(lives[at], owns[at][0]), sorts[owns[at][0]]) if len(owns[at]) == 1 else lives[at]

    return sorted({sort(at): at for at in reversed(rivals)}.values())


def next_text(state: State, lives: Sequence[Live], consequences: bool, ages: Sequence[Any] | None = None) -> int:
    """`lives` carry their bindings. A stated order comes first, then the newest, then the tie-breaks."""
    if len(lives) == 1:
        return 0
    rules, ready = state.rules, not_preceded(state, lives)
    newest = ages and max(ages[each] for each in ready)
    due = [at for at in range(len(lives)) if ages is None or ages[at] == newest]
    ready, owns = sorted({*ready} & {*due}), [_own(state, live) for live in lives]
    ready = first_by_age(state, lives, ready) if rules.keeps_ages else ready
    chosen_groups: dict[Tiebreak, set[int]] = {}
    for tiebreak in sorted(rules.program.orders.tiebreaks, key=lambda each: not each.names):
        group = [at for at in ready if not tiebreak.names or tiebreak.names & lives[at].text.names]
        if group[1:] and (block := rules.block_at(tiebreak.span)):
            state.session.consulted[block] = None
        if tiebreak.how == "choice":
            chosen_groups[tiebreak] = set(group)
        elif tiebreak.how in ("oldest", "newest"):
            continue
        elif group[1:] and not any(set(ready) <= each for each in chosen_groups.values()):
            whose = [
                lives[at].bearer if tiebreak.how == "position" else dict(lives[at].env).get("you", ()) for at in group
            ]
            ranks = _rank(state, tiebreak, [thing or owns[at] for thing, at in zip(whose, group, strict=True)])
            lowest = min((rank for rank in ranks if rank is not None), default=None)
            later = {at for at, rank in zip(group, ranks, strict=True) if rank not in (None, lowest)}
            ready = [at for at in ready if at not in later]
    if len(ready) == 1:
        return ready[0]

    def footprint(at: int) -> Footprint:
        return rules.footprints.of_text(lives[at].text, consequences)

    rivals = entangled(
        state, ready, due, lambda a, b: in_the_way(state, footprint(a), footprint(b), owns[a], owns[b]), footprint
    )
    rivals = _unlike(state, lives, owns, rivals) if rivals[1:] else rivals

    def name(at: int) -> str:
        has_twin = sum(lives[each].title == lives[at].title for each in rivals) > 1
        return lives[at].title + (f" for {names(state, owns[at])}" if has_twin else "")

    titles = sorted({lives[at].text.title for at in rivals})
    chosen = next((each for each, group in chosen_groups.items() if set(rivals) <= group), None)
    chooser = _chooser(state, chosen, owns[rivals[0]]) if chosen else None
    parties = [(lives[at].text.origin, lives[at].identity, owns[at]) for at in rivals]
    return pick_first(
        state,
        rivals,
        name,
        lives[rivals[0]].text.span,
        chooser,
        subject=listed(titles) if titles[1:] else "",
        parties=parties,
    )
