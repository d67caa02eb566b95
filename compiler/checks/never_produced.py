"""`never-produced`: a cost, requirement, condition or selector needs something that nothing supplies."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ...dsl.diagnostics import Diagnostic
from ...dsl.words import add_s, listed, with_article
from ..model import ir
from ..model.program import GAME, Type
from .resources import widest_kinds
from .survey import Survey
from .usage import Resource, Site, Use

CODE = "never-produced"


def never_produced(survey: Survey) -> Iterator[Diagnostic]:
    # In a partial game an amount may be meant to come from the table, and nothing is stuck while it is 0.
    wants = ("some", "amount") if survey.whole else ("some",)
    needs: dict[Resource, list[Use]] = defaultdict(list)
    for use in survey.usage.uses:
        if use.want in wants and use.site.block in survey.live:
            needs[use.resource].append(use)
    for resource, uses in needs.items():
        uses.sort(key=lambda use: (not use.site.paying, use.want != "some"))
        if resource.sort == "zone":
            yield from _zone(survey, resource.name, uses) if survey.whole else ()
        elif resource.sort in ("counter", "status") or (resource.sort == "link" and survey.whole):
            yield from _attribute(survey, resource, [use.site for use in uses])
    yield from _kinds(survey)


def is_supplied(survey: Survey, resource: Resource) -> bool:
    """Whether anything could give a counter, status or link a value. A counter may also start with one."""
    for each in survey.members(resource):
        attribute = survey.program.attributes[each.name]
        slots = attribute.slots.values()
        if attribute.holders <= survey.laid_out_by_gaps:
            return True
        if survey.uses("produces", each) or survey.may_change(each):
            return True
        if each.sort == "counter" and any(slot.base != ir.ZERO or slot.low != ir.ZERO for slot in slots):
            return True
    return False


def _attribute(survey: Survey, resource: Resource, sites: list[Site]) -> Iterator[Diagnostic]:
    if is_supplied(survey, resource):
        return
    name, attribute = resource.name, survey.program.attributes[resource.name]
    who = survey.someone(attribute.holders)
    if resource.sort == "counter":
        lack, line = f"Nothing gives any {name}", f"{who} gains 1 {name}."
    elif resource.sort == "status":
        lack, line = f"Nothing ever becomes {name}", f"{who} becomes {name}."
    else:
        target = with_article(next((each.name for each in widest_kinds(survey.program, attribute.target)), "thing"))
        owner = "The" if attribute.holders == GAME else f"{who}'s"
        lack, line = f"Nothing sets the {name}", f"{owner} {name} becomes {target}."
    message = f"{lack}, but {survey.names(sites, 'depends', 'depend')} on it."
    idle = [use.site for use in survey.usage.uses if use.verb == "produces" and use.resource == resource]
    if idle:
        message += f" {survey.names(idle)} would supply it, but can never run."
    hint = f"Supply it in some rule, action or card, as in '{line}'"
    if resource.sort == "counter" and not attribute.members:
        hint += f" Or start with some: 'counter {name} = 1'."
    yield survey.finding(CODE, message, hint, sites, [name], [attribute.span, *(site.span for site in idle[:3])])


def _zone(survey: Survey, name: str, uses: list[Use]) -> Iterator[Diagnostic]:
    zones, arrivals = survey.program.zones[name], survey.arrivals(name)
    unmet = [use for use in uses if use.types and not survey.types.both(use.types, arrivals)]
    if not unmet or any(zone.grid for zone in zones):
        return
    wanted: Type = frozenset[str]().union(*{use.types for use in unmet})
    kinds = [kind.name for kind in widest_kinds(survey.program, wanted)]
    sites = [use.site for use in unmet]
    place = f"the {name}" if zones[0].holders == GAME else f"{survey.someone(zones[0].holders).lower()}'s {name}"
    what = listed(kinds[:3], "or")
    message = f"Nothing puts any {what} into {place.replace('each ', 'any ', 1)}, "
    message += f"but {survey.names(sites, 'looks', 'look')} for one there."
    # A zone that is only filled by the text that finds nothing gets nothing either.
    stuck = {site.block for site in sites}
    elsewhere = [
        each
        for each in survey.program.zones
        for use in survey.uses("produces", Resource("zone", each))
        if use.site.block not in stuck and survey.types.both(use.types, wanted)
    ]
    elsewhere = [*dict.fromkeys(elsewhere)]
    if elsewhere:
        message += f" They are only put into {listed(f'the {each}' for each in elsewhere)}."
    one = with_article(kinds[0])
    shared = [each for each in elsewhere if survey.program.zones[each][0].holders == GAME] or elsewhere
    line = f"Put {one} in the {shared[-1]} into {place}." if shared else f"Create {one} in {place}."
    hint = f"Fill it in the set-up, a rule or an action, as in '{line}'"
    yield survey.finding(CODE, message, hint, sites, [name, *kinds], [zones[0].span])


def _kinds(survey: Survey) -> Iterator[Diagnostic]:
    """Kinds that text looks for and that a game, which creates its other things, never creates."""
    program, created = survey.program, survey.created
    if created is None:
        return
    # Those who play are at the table already. A card that is never brought in is reported as never used.
    actors = (each.roles[0].type for each in program.routines.values() if each.sort == "action")
    present = created.union(GAME, *actors, *(kind.type for kind in program.kinds.values() if kind.count))
    present |= {kind.id for kind in program.kinds.values() if kind.is_card}
    for types, uses in survey.usage.named.items():
        sites = [use.site for block, use in uses.items() if use.want == "some" and block in survey.live]
        if sites and types.isdisjoint(present) and (kinds := widest_kinds(program, types)):
            names = [kind.name for kind in kinds]
            message = f"Nothing creates any {listed(names, 'or')}, but {survey.names(sites, 'looks', 'look')} for one."
            hint = f"Bring some in during the set-up, as in 'Create 2 {add_s(names[0])}.'"
            yield survey.finding(CODE, message, hint, sites, names, [kinds[0].block.span])
