"""Slips that are made in the page's boxes and seldom in a file, told in the page's own terms."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...compiler.build import Compiled
from ...compiler.declare.blocks import SORTS
from ...compiler.model.program import Block, Kind, card_id
from ...dsl.diagnostics import NOWHERE
from ...dsl.parser import parse_line
from ..editing.headers import Card, namesake
from ..editing.texts import number_in
from .drafts import Fault

# The row of a fault in the card's name.
NAME = -1
_NO_COLON = re.compile(r"\s*([^\W\d][\w -]*?)( *=? *)(-?\d+)\.?\s*")
_DECLARING = re.compile(rf"({'|'.join(SORTS)}|extend|replace)\b(:| .*:\s*$| [^.]*$)")


def _plainly(fault: Fault, card: Card, compiled: Compiled) -> Fault:
    if not fault.end:
        return replace(fault, row=NAME) if fault.code == "duplicate-name" else fault
    start = card.text.rfind("\n", 0, fault.start) + 1
    line = card.text[start:].partition("\n")[0]
    if (found := _NO_COLON.fullmatch(line)) and number_in(parse_line(f"{found[1]}: 1", NOWHERE), compiled):
        message, hint = f"A colon is missing after '{found[1]}'.", f"Write '{found[1]}: {found[3]}'."
        return Fault("syntax", message, hint, fault.row, start + found.start(1), start + found.end(3))
    if _DECLARING.match(line):
        message, hint = "This line declares something, so it is no part of a card.", "It is saved on its own."
        return Fault("declaration", message, hint, fault.row, start, start + len(line))
    is_word = fault.code == "unknown-word" or "has no label" in fault.message
    return replace(fault, word=card.text[fault.start : fault.end]) if is_word else fault


def told_plainly(faults: Sequence[Fault], card: Card, compiled: Compiled) -> list[Fault]:
    found = [_plainly(each, card, compiled) for each in faults]
    if re.search('["“”]', card.name) and not namesake(card, compiled):
        found.append(Fault("syntax", "A name cannot have double quotation marks in it.", "Use single ones.", NAME))
    return [*dict.fromkeys(found)]


def _given(card: Kind, compiled: Compiled) -> set[str]:
    names = (found[0] for line in card.block.lines if (found := number_in(line, compiled)))
    units = (compiled.words.units.get(compiled.words.keys(name)) for name in names)
    return {unit.attribute.name for unit in units if unit and unit.attribute}


def missing_numbers(block: Block, compiled: Compiled) -> Iterator[str]:
    """Those that this card leaves to their defaults, and that nearly every other of its kind gives."""
    kinds = compiled.program.kinds
    card = kinds.get(card_id(block.name)) if block.sort == "card" else None
    cards = [each for each in kinds.values() if each.is_card and each is not card]
    for kind in card.ancestors if card else ():
        if card and (others := [_given(each, compiled) for each in cards if kind in each.ancestors]):
            for name in sorted(set[str]().union(*others) - _given(card, compiled)):
                if (having := sum(name in each for each in others)) >= 0.8 * len(others):
                    how_many = "Every other" if having == len(others) else "Nearly every other"
                    advice = f"Add a line such as '{name}: 1'."
                    yield f"{how_many} {kinds[kind].name} gives its {name}, and this does not. {advice}"
            return
