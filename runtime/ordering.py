"""What goes next, of several things that are all due: as stated, or else by a decision if it could matter."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ..compiler.program import Tiebreak
from ..compiler.summary import LUCK, Access, Summaries, Summary, interfere, own_thing
from ..dsl.diagnostics import Span
from ..dsl.words import listed
from .decisions import Decision
from .live import Live, rely_on
from .narration import names
from .run import Run
from .state import Items
from .zones import in_order, settle_order, zone_at

Conflict = Callable[[int, int], bool]


def not_preceded(run: Run, lives: Sequence[Live]) -> list[int]:
    orders, everyone = run.machine.program.orders, range(len(lives))
    names = [live.ability.names for live in lives]

    def precedes(first: frozenset[str], second: frozenset[str]) -> bool:
        if any((one, other) in orders.before for one in first for other in second):
            return True
        return bool(
            (first & orders.first and not second & orders.first) or (second & orders.last and not first & orders.last)
        )

    distinct = set(names)
    later = {each for each in distinct if any(other != each and precedes(other, each) for other in distinct)}
    rely_on(run, "order", (name for each in later for name in each))
    return [at for at in everyone if names[at] not in later] or [*everyone]


def summaries_of(run: Run) -> Summaries:
    return run.machine.summaries_for_odds if run.session.keeps_odds else run.machine.summaries


def overlap(first: Items, second: Items) -> bool:
    """Whether two texts may be about the same thing."""
    return not first or not second or not set(first).isdisjoint(second)


def entangled(
    run: Run, ready: Sequence[int], due: Sequence[int], conflict: Conflict, summary: Callable[[int], Summary]
) -> list[int]:
    """Those that are ready, of the first one and all that it can get in the way of, directly or not."""
    if not run.session.prune:
        return [*ready]
    group = [ready[0]]
    for member in group:
        group += [other for other in due if other not in group and conflict(member, other)]
        # An order is itself a choice, which may come before or after a roll.
        if group[1:] and run.session.keeps_odds:
            group += [other for other in due if other not in group and Access("add", LUCK) in summary(other)]
    return [at for at in ready if at in group]


def pick_first(
    run: Run,
    rivals: Sequence[int],
    label: Callable[[int], str],
    subject: str,
    span: Span,
    chooser: Items | None,
    party: Callable[[int], tuple[Any, ...]] | None = None,
) -> int:
    """With a `chooser` the order is theirs to choose; with None it is unstated."""
    if len(rivals) == 1:
        return rivals[0]
    labels = [label(at) for at in rivals]
    what = f"the order of {subject or listed(sorted(set(labels)))}"
    decision = Decision("order" if chooser is None else "choice", what, [f"{each} first" for each in labels], span)
    decision.chooser, decision.incidental, decision.aliases = chooser or (), True, [(each,) for each in labels]
    decision.parties = [party(at) for at in rivals] if party else None
    return rivals[run.decide(decision)[0]]


def players_choose(run: Run) -> Items | None:
    return () if any(each.how == "choice" and not each.names for each in run.machine.program.orders.tiebreaks) else None


def _rank(run: Run, tiebreak: Tiebreak, things: list[Items]) -> list[Any]:
    if tiebreak.how == "position":
        places = [run.world.where.get(each[0]) if each else None for each in things]
        if len(set(places)) > 1 or places[0] is None or not ((zone := zone_at(run, places[0])) and zone.ordered):
            return [0] * len(things)
        order = settle_order(run, places[0], [each[0] for each in things], 2)
    else:
        first = run.machine.value(tiebreak.first)(run, {}) if tiebreak.first else ()
        order = from_seat(in_order(run, tuple(run.world.types)), first)
    return [order.index(each[0]) if each and each[0] in order else None for each in things]


def from_seat(seats: Items, first: Items) -> Items:
    start = seats.index(first[0]) if first and first[0] in seats else 0
    return seats[start:] + seats[:start]


def _own(run: Run, live: Live) -> Items:
    machine, ability = run.machine, live.ability
    own = machine.once(("own", ability), lambda: machine.value(own_thing(ability.text, machine.program)))
    things: Items = own(run, dict(live.env))
    return things


def next_ability(run: Run, lives: Sequence[Live], consequences: bool, ages: Sequence[Any] | None = None) -> int:
    """`lives` carry their bindings. A stated order comes first, then the newest, then the tie-breaks."""
    if len(lives) == 1:
        return 0
    machine = run.machine
    ready = not_preceded(run, lives)
    due = [at for at in range(len(lives)) if ages is None or ages[at] == max(ages[each] for each in ready)]
    ready = [at for at in ready if at in due]
    owns = [_own(run, live) for live in lives]
    chosen_groups: list[set[int]] = []
    for tiebreak in sorted(machine.program.orders.tiebreaks, key=lambda each: not each.names):
        group = [at for at in ready if not tiebreak.names or tiebreak.names & lives[at].ability.names]
        if group[1:] and (block := machine.block_at(tiebreak.span)):
            run.session.consulted[block] = None
        if tiebreak.how == "choice":
            chosen_groups.append(set(group))
        elif group[1:] and not any(set(ready) <= each for each in chosen_groups):
            whose = [
                lives[at].bearer if tiebreak.how == "position" else dict(lives[at].env).get("you", ()) for at in group
            ]
            ranks = _rank(run, tiebreak, [thing or owns[at] for thing, at in zip(whose, group, strict=True)])
            lowest = min((rank for rank in ranks if rank is not None), default=None)
            later = {at for at, rank in zip(group, ranks, strict=True) if rank not in (None, lowest)}
            ready = [at for at in ready if at not in later]

    def summary(at: int) -> Summary:
        return summaries_of(run).of_ability(lives[at].ability, consequences)

    def conflict(one: int, other: int) -> bool:
        key = summary(one), summary(other), overlap(owns[one], owns[other])
        return machine.once(key, lambda: interfere(*key))

    rivals = entangled(run, ready, due, conflict, summary)
    rivals = [at for at in rivals if lives[at] not in [lives[each] for each in rivals if each < at]]

    def label(at: int) -> str:
        twins = sum(lives[each].title == lives[at].title for each in rivals) > 1
        return lives[at].title + (f" for {names(run, owns[at])}" if twins else "")

    subject = listed(sorted({lives[at].ability.title for at in rivals}))
    several = len({lives[at].ability.title for at in rivals}) > 1
    chooser = () if any(set(rivals) <= group for group in chosen_groups) else None
    return pick_first(
        run,
        rivals,
        label,
        subject if several else "",
        lives[rivals[0]].ability.text.span,
        chooser,
        lambda at: (lives[at].ability, lives[at].identity, owns[at]),
    )
