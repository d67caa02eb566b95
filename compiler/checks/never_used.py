"""`never-used`: something is supplied, or printed as cards, and nothing ever reads it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ...dsl.diagnostics import Diagnostic
from ..model import ir
from ..model.program import FOOTPRINT, SQUARE, Attribute, Kind
from .survey import Survey
from .usage import Resource, Site

CODE = "never-used"
_SUPPLIES = {
    "counter": ("gives", "give"),
    "number": ("changes", "change"),
    "status": ("makes something", "make something"),
    "link": ("sets the", "set the"),
}


def never_used(survey: Survey) -> Iterator[Diagnostic]:
    # Even text that only a question uses shows that the thing is there on purpose.
    read = {use.resource for use in survey.usage.uses if use.verb != "produces" and not use.clears}
    if SQUARE in survey.program.attributes:
        read.add(Resource("number", FOOTPRINT))
    for attribute in survey.program.attributes.values():
        resource = Resource(attribute.sort, attribute.name)
        if resource not in read and (supplies := survey.uses("produces", resource)) and not survey.may_change(resource):
            yield _attribute(survey, attribute, [use.site for use in supplies])
    yield from _cards(survey)


def _attribute(survey: Survey, attribute: Attribute, sites: list[Site]) -> Diagnostic:
    name, supplied = attribute.name, survey.names(sites, *_SUPPLIES[attribute.sort])
    message = f"{supplied} {name}, but nothing {'spends or reads' if attribute.sort == 'counter' else 'reads'} it."
    line = {
        "counter": f"cost: Lose 1 {name}.",
        "number": f"requires: Your {name} is at least 1.",
        "status": f"requires: You are {name}.",
        "link": f"requires: You have a {name}.",
    }[attribute.sort]
    hint = f"Make something depend on it, such as an action with '{line}' Or remove it."
    return survey.finding(CODE, message, hint, sites, [name], [attribute.span])


def _cards(survey: Survey) -> Iterator[Diagnostic]:
    program = survey.program
    things = program.things
    roots = [kind for kind in program.kinds.values() if kind.id in things and not things.intersection(kind.parents)]
    spoken = {*survey.usage.named, *(types for types, _ in survey.usage.made)}
    spoken |= {zone.holds for zones in program.zones.values() for zone in zones}
    spoken |= {attribute.target for attribute in program.attributes.values()}
    # Text about any thing whatever is no sign that one kind among several has a use.
    known = frozenset[str]().union(*(types for types in spoken if not roots[1:] or not types >= things))
    resolved = frozenset[str]().union(*survey.usage.resolved)
    idle: dict[tuple[str, str], list[Kind]] = defaultdict(list)
    for card in program.kinds.values():
        if card.is_card and card.block.understood and (fault := _fault(survey, card, known, resolved)):
            idle[card.parents[0], fault].append(card)
    for (parent, fault), cards in idle.items():
        kind = program.kinds[parent]
        if fault == "unknown" and any(survey.in_doubt(program.kinds[each].name) for each in (parent, *kind.ancestors)):
            continue
        sites = [Site(card.block, card.block.span) for card in cards]
        name, which = kind.name, survey.names(sites)
        message, hint = {
            "unknown": (
                f"No rule, action or card speaks of any {name}, so there is no way to get or use {which}.",
                f"Say how they come into the game, as in 'Create each {name}.', and what they do. Or remove them.",
            ),
            "absent": (
                f"Nothing brings {which} into the game.",
                f"Create them in the set-up, as in 'Create each {name} in ...'. Or remove them.",
            ),
            "unresolved": (
                f"Nothing resolves any {name}, so the text of {which} never runs.",
                f"Add 'Resolve the {name}.' to the action or rule that uses one.",
            ),
        }[fault]
        yield survey.finding(CODE, message, hint, sites, [name], [kind.block.span])


def _fault(survey: Survey, card: Kind, known: frozenset[str], resolved: frozenset[str]) -> str | None:
    parts = [part for each in {card.id, *card.ancestors} for part in survey.program.kinds[each].parts]
    if card.id not in known:
        # In a partial game the table can bring a card in and resolve it, so its own text is use enough.
        return "unknown" if survey.whole or not parts else None
    if survey.created is None:
        return None
    if card.id not in survey.created:
        return "absent"
    runs = any(part.effect != ir.NOTHING for part in parts)
    return "unresolved" if runs and card.id not in resolved and not survey.in_doubt("resolve") else None
