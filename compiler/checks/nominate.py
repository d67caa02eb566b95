"""Gather the suspects of every conflict check, as many as a search can take on."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from ..model import ir
from .causes import Causes, Unit, block_of
from .for_each import each_suspects
from .forbidden import forbidden_suspects
from .likeness import Likeness
from .loops import loop_leads
from .permissions import permission_leads
from .readings import reading_leads
from .rounding import is_fraction, rounding_suspects
from .suspects import Lead, Suspect, in_turns
from .targets import target_suspects
from .windows import order_leads

MOST_SUSPECTS = 400


class Nominations(NamedTuple):
    """`left` are the leads that had more suspects than were taken."""

    suspects: list[Suspect]
    left: list[Lead]


def nominate(causes: Causes, likeness: Likeness, about: str | None = None) -> Nominations:
    """With `about`, only the suspects that involve the block of that name."""
    own = None if about is None else {unit: None for unit in causes.units if block_of(unit).name == about}
    # Most games of many cards lack what some of these look for, and then no card need be read for it.
    needs = {
        target_suspects: any(each.promised or each.how == "the" for each in causes.every(ir.Pick)),
        forbidden_suspects: bool(causes.every(ir.Permission)),
        rounding_suspects: any(map(is_fraction, (*causes.every(ir.Arithmetic), *causes.every(ir.Const)))),
        each_suspects: bool(causes.every(ir.ForEach)),
    }
    due = [check for check, is_due in needs.items() if is_due]
    placed: Iterable[Suspect] = (
        each
        for unit in (causes.units if own is None else dict.fromkeys(u for mine in own for u in causes.within(mine)))
        for check in due
        for each in check(causes, unit)
    )
    checks = [
        [*reading_leads(causes, own)],
        _placed_leads(placed if own is None else _as_used(placed, causes, own), likeness),
        *([*check(causes, likeness, own)] for check in (permission_leads, loop_leads, order_leads)),
    ]
    suspects = [*islice(in_turns(in_turns(lead.suspects for lead in leads) for leads in checks), MOST_SUSPECTS)]
    return Nominations(suspects, [lead for leads in checks for lead in leads if next(lead.suspects, None)])


def _as_used(suspects: Iterable[Suspect], causes: Causes, own: Collection[Unit]) -> Iterator[Suspect]:
    """A define or phrase is to be reached only through the block that is asked about."""
    for suspect in suspects:
        yield replace(suspect, ways=tuple(unit for unit in own if suspect.units[0] in causes.within(unit)))


def _placed_leads(suspects: Iterable[Suspect], likeness: Likeness) -> list[Lead]:
    # A keyword's text is in one place, however many cards bear it.
    places: dict[object, list[Suspect]] = {}
    for suspect in suspects:
        places.setdefault((suspect.code, suspect.span), []).append(suspect)
    families: dict[object, list[Suspect]] = {}
    for first, *others in places.values():
        unit = first.units[0]
        bearers = dict.fromkeys((*(first.ways or (unit,)), *(each.units[0] for each in others)))
        if others or likeness.twins(unit)[0] is unit:
            suspect = replace(first, ways=tuple(bearers)) if others else first
            families.setdefault((first.code, likeness.family(unit), first.gist), []).append(suspect)
    return [Lead(each[0].code, [one.units[0] for one in each], iter(each)) for each in families.values()]
