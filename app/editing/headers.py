"""A card or rule that is being written: its header, and the block that it would take the place of."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ...compiler.build import Compiled
from ...compiler.declare.blocks import SORTS
from ...compiler.model.program import GAME_ID, Block, Kind
from ...dsl.diagnostics import RulewrightError
from .texts import RULE, kind_name


@dataclass(frozen=True)
class Card:
    """A card or rule that is in no file. `kind` is a kind's name, or "rule"."""

    kind: str
    name: str
    text: str


def name_of(card: Card) -> str:
    return " ".join(card.name.split()) or ("New rule" if card.kind == RULE else "New card")


def card_kinds(compiled: Compiled) -> dict[str, Kind]:
    """Text such as "a 1/1 Boar" makes up kinds that no card can be one of."""
    others = {GAME_ID, *compiled.words.minted.values()}
    kinds = compiled.program.kinds.values()
    return {kind_name(kind.name): kind for kind in kinds if not kind.is_card and kind.id not in others}


def header_of(card: Card, compiled: Compiled) -> str:
    name, kinds = re.sub('["“”]', "'", name_of(card)), card_kinds(compiled)
    if card.kind == RULE:
        # With its reading, if it has one.
        plain, reading = re.findall(r"(.*?)( \[[^\[\]]+\])?$", name)[0]
        return f"rule {name}" if re.fullmatch(r"[A-Za-z ]+", plain) else f'rule "{plain}"{reading}'
    if card.kind not in kinds:
        raise RulewrightError(f"The game has no kind called '{card.kind}'. Choose another.")
    is_plain = card.kind.split()[0].lower() not in SORTS and not any(each.startswith(f"{card.kind} ") for each in kinds)
    return f"{card.kind} {name}" if is_plain and re.fullmatch(r"[A-Za-z ]+", name) else f'{card.kind} "{name}"'


def namesake(card: Card, compiled: Compiled) -> Block | None:
    name, sort = name_of(card).casefold(), "rule" if card.kind == RULE else "card"
    return next((each for each in compiled.program.blocks if (each.sort, each.title.casefold()) == (sort, name)), None)
