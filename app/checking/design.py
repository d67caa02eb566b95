"""Notes on a set's design. Most are read from what is printed, so they work on a sheet that has no rules yet."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ...compiler.build import Compiled
from ...compiler.model import ir
from ...dsl.diagnostics import Diagnostic, Span
from ...dsl.tables.model import Table
from ...dsl.words import listed

# Which way a number is better is known only for these. Any other must be the same on both cards.
_PRICE = re.compile(r"\b(cost|price|mana|cmc)\b", re.IGNORECASE)
_STRENGTH = re.compile(
    r"\b(attack|atk|power|might|strength|health|hp|life|toughness|defen[cs]e|armou?r|points?|vp)\b", re.IGNORECASE
)
_BENEFIT = re.compile(r"(gain|draw|heal|restore|deal|\+)\s*\S", re.IGNORECASE)
_DRAWBACK = re.compile(
    r"\b(if|unless|for|per|then|instead|each|all|every|you|your|yourself|friendly|ally|this|wounds?|curses?)\b",
    re.IGNORECASE,
)
_BREAK = re.compile(r"(?<=\.)\s+|\n")
_MOST_NOTES, _MOST_NAMED, _MOST_RIVALS = 8, 5, 200


class _Card(NamedTuple):
    """`fixed` must be equal on a rival. Of each of its `merits`, more is better, and one that it lacks counts as 0."""

    name: str
    span: Span
    fixed: Hashable
    merits: dict[str, float]


def _card(name: str, span: Span, kinds: Hashable, numbers: dict[str, float | str], text: str) -> _Card | None:
    merits, fixed = dict[str, float](), list[object]()
    for heading, value in sorted(numbers.items()):
        if isinstance(value, str) or not _worth(heading):
            fixed.append((heading, value))
        else:
            merits[heading] = _worth(heading) * value
            fixed.append(heading)
    if all(_worth(each) > 0 for each in merits):
        return None
    # A sentence that follows a condition or a label may hang on it.
    is_plain = not re.search(r":|\b(if|when|whenever|choose|may|instead|it|that)\b", text, re.IGNORECASE)
    for sentence in filter(None, (each.strip(" .") for each in _BREAK.split(text.replace(name, "this")))):
        if benefit := is_plain and _benefit(sentence):
            merits[benefit[0]] = merits.get(benefit[0], 0) + benefit[1]
        else:
            fixed.append(sentence.lower())
    return _Card(name, span, (kinds, *fixed), merits)


@lru_cache(maxsize=256)
def _worth(heading: str) -> int:
    """1 if more of a number is better, -1 if less is, and 0 if that is not known."""
    return -1 if _PRICE.search(heading) else int(bool(_STRENGTH.search(heading)))


@lru_cache(maxsize=4096)
def _benefit(sentence: str) -> tuple[str, int] | None:
    """A sentence that is plainly good, without its amount, and that amount."""
    amounts = re.findall(r"\d+", sentence)
    if not _BENEFIT.match(sentence) or _DRAWBACK.search(sentence) or amounts[1:]:
        return None
    shape = re.sub(r"\d+|\ban?\b", "N", sentence.lower(), count=1)
    return re.sub(r"s\b", "", shape), int(amounts[0] if amounts else 1)


def _printed(tables: Sequence[Table]) -> Iterator[_Card | None]:
    for table in tables:
        for row in table.rows:
            numbers: dict[str, float | str] = {}
            for heading, cell in row.fields.items():
                readings = table.readings(cell)
                if heading not in (*table.idle, *table.settings.unused) and cell.text:
                    numbers[heading] = (
                        float(readings[0]) if len(readings) == 1 and "/" not in readings[0] else cell.text
                    )
            yield _card(row.name.text, row.name.span, frozenset(each.text for each in row.kinds), numbers, row.printed)


def _declared(compiled: Compiled, rows: set[str]) -> Iterator[_Card | None]:
    program = compiled.program
    for card in (each for each in program.kinds.values() if each.is_card and each.name not in rows):
        bases = ((name, each.slots[card.id].base) for name, each in program.attributes.items() if card.id in each.slots)
        numbers = {name: float(x.value) if isinstance(x, ir.Const) else str(id(x)) for name, x in bases if x}
        if card.block.understood:
            yield _card(
                card.name, card.block.span, card.parents, {**numbers}, "\n".join(part.about for part in card.parts)
            )


def _beats(one: _Card, other: _Card) -> bool:
    return one.merits != other.merits and all(
        one.merits.get(x, 0) >= other.merits.get(x, 0) for x in {*one.merits, *other.merits}
    )


def outclassed(compiled: Compiled, tables: Sequence[Table]) -> Iterator[Diagnostic]:
    rows = {row.name.text for table in tables for row in table.rows}
    alike: dict[Hashable, list[_Card]] = {}
    for card in filter(None, (*_printed(tables), *_declared(compiled, rows))):
        alike.setdefault(card.fixed, []).append(card)
    pairs: list[tuple[_Card, _Card]] = []
    for cards in alike.values():
        best: dict[frozenset[str], list[_Card]] = {}
        # A card can be beaten only by one whose merits come to more.
        for card in sorted(cards, key=lambda each: -sum(each.merits.values())):
            rivals = (x for merits, its in best.items() if merits >= card.merits.keys() for x in its)
            if rival := next((each for each in rivals if _beats(each, card)), None):
                pairs.append((card, rival))
            elif len(best) < _MOST_RIVALS:
                best.setdefault(frozenset(card.merits), []).append(card)
    pairs.sort(key=lambda each: each[0].span)
    hint = "Give it something of its own, or a lower price. If it is meant to be worse, waive this."
    for card, rival in pairs[:_MOST_NOTES] if len(pairs) <= _MOST_NOTES else pairs[: _MOST_NOTES - 1]:
        message = f"{rival.name} does all that {card.name} does, and {_advantage(rival, card)}."
        yield Diagnostic("outclassed", message, card.span, hint, (card.name,), (rival.span,), "note")
    if rest := pairs[_MOST_NOTES - 1 :] if len(pairs) > _MOST_NOTES else []:
        told = _some(f"{card.name} by {rival.name}" for card, rival in rest)
        names = tuple(card.name for card, _ in rest)
        yield Diagnostic(
            "outclassed",
            f"{len(rest):,} more cards are outclassed: {told}.",
            rest[0][0].span,
            hint,
            names,
            severity="note",
        )


def _advantage(rival: _Card, card: _Card) -> str:
    better = [name for name, value in rival.merits.items() if value > card.merits.get(name, 0)]
    told = (
        "costs less"
        if _PRICE.search(x) and "N" not in x
        else "does more"
        if _BENEFIT.match(x)
        else f"has more {x.lower()}"
        for x in better
    )
    return listed(dict.fromkeys(told))


def _some(names: Iterable[str]) -> str:
    every = [*names]
    return listed([*every[:_MOST_NAMED], "others"] if every[_MOST_NAMED:] else every)


def blank_columns(tables: Sequence[Table]) -> Iterator[Diagnostic]:
    for table in (each for each in tables if each.rows):
        filled = {cell.heading for row in table.rows for cell in row.cells if cell.text.strip()}
        known = (*table.settings.unused, *table.untaken, *table.idle, *table.hidden)
        if blank := [each for each in table.headings if each.strip() and each not in filled and each not in known]:
            message = f"In {table.label}, no card has anything under {listed(f'{each!r}' for each in blank)}."
            hint = "Fill it in, or remove the column. If formulas fill it, save the sheet with their values."
            yield Diagnostic("blank-column", message, table.span, hint, tuple(blank), severity="note")
