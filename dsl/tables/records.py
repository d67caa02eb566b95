"""Cards in YAML or JSON: a list of them, a mapping from their names, or named groups of either, which act as tabs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from ..diagnostics import problem
from ..documents import Node
from .gaps import reads_as_rule
from .headings import heading_score, role_of
from .model import NO_CARDS, Grid, Record, check_size

_SHAPE = "Write a list of cards, each with keys such as name and text."


def read_records(root: Node) -> list[Grid]:
    grids = list(_groups(root, ""))
    if not grids:
        raise problem("schema", "This file holds no cards.", root.span, _SHAPE)
    return grids


def _is_card(node: Node) -> bool:
    """As against a group of cards."""
    if not isinstance(node.value, dict) or any(_holds_cards(each) for each in node.value.values()):
        return False
    return not node.value or not all(isinstance(each.value, dict) and each.value for each in node.value.values())


def _holds_cards(node: Node) -> bool:
    inside = node.value.values() if isinstance(node.value, dict) else node.value
    cards = [each.value for each in inside if isinstance(each, Node) and isinstance(each.value, dict)]
    return any(heading_score(list(card)) for card in cards)


def _groups(node: Node, tab: str) -> Iterator[Grid]:
    if isinstance(node.value, str) or not node.value:
        return
    if isinstance(node.value, list):
        if all(isinstance(each.value, list) for each in node.value):
            rows = [each.value for each in node.value if isinstance(each.value, list)]
            check_size(len(rows), max(map(len, rows)), node.span)
            lines = (each.span.line for each in node.value)
            yield Grid(tab, [Record(line, [*map(_text, row)]) for line, row in zip(lines, rows, strict=True)])
        elif not tab or any(isinstance(each.value, dict) for each in node.value):
            yield _grid([_listed(each) for each in node.value], tab)
        else:
            yield Grid(tab, [Record(node.span.line, [_text(node)])], aside=NO_CARDS)
        return
    entries = node.value
    if all(isinstance(each.value, str) for each in entries.values()):
        if not tab and heading_score(list(entries)) > 1:
            yield _grid([("", node)], tab)
        else:
            grid = _grid([(name, _with_keys(each)) for name, each in entries.items()], tab)
            yield grid if tab.casefold() in ("", "cards") else replace(grid, aside=NO_CARDS)
    elif _is_by_name(entries):
        yield _grid([(name, _with_keys(each)) for name, each in entries.items()], tab)
    else:
        for name, each in entries.items():
            if isinstance(each.value, str) and reads_as_rule(each.value):
                yield Grid(name, [Record(each.span.line, [each.value])], aside=NO_CARDS)
            yield from _groups(each, name)


def _is_by_name(entries: dict[str, Node]) -> bool:
    """Whether a mapping's keys are the names of cards, and not of groups of them."""
    if "cards" in map(str.casefold, entries):
        return False
    keyed = [each.value for each in entries.values() if isinstance(each.value, dict)]
    if any(role_of(key) == "text" and isinstance(node.value, str) for each in keyed for key, node in each.items()):
        return True
    has_groups = any(_holds_cards(each) or isinstance(each.value, list) for each in entries.values())
    return not has_groups and any(map(_is_card, entries.values()))


def _with_keys(node: Node) -> Node:
    return node if isinstance(node.value, dict) else node._replace(value={"text": node})


def _listed(node: Node) -> tuple[str, Node]:
    """An item of a list, which may also be written as its name and then its keys."""
    if not isinstance(node.value, dict):
        raise problem("schema", "This item is not a card with keys.", node.span, _SHAPE)
    if len(node.value) == 1:
        ((name, inner),) = node.value.items()
        if not role_of(name) or isinstance(inner.value, dict):
            return "" if name.casefold() == "card" else name, _with_keys(inner)
    return "", node


def _grid(cards: list[tuple[str, Node]], tab: str) -> Grid:
    keys: dict[str, str] = {}
    found: list[dict[str, Node]] = []
    for name, card in cards:
        fields: dict[str, Node] = {}
        for key, node in _fields(card):
            if key.casefold() in fields:
                raise problem("schema", f"This card has the key '{key}' twice.", node.span, "Rename one of them.")
            fields[key.casefold()] = node
            keys.setdefault(key.casefold(), key)
        if name and "name" not in fields:
            fields["name"] = Node(name, card.span)
            keys.setdefault("name", "name")
        found.append(fields)
        check_size(len(found), len(keys), card.span)
    records = []
    for (_, card), fields in zip(cards, found, strict=True):
        nodes = [fields.get(key) or Node("", card.span) for key in keys]
        records.append(Record(card.span.line, [*map(_text, nodes)], tuple(node.span.line for node in nodes)))
    return Grid(tab, records, list(keys.values()))


def _fields(card: Node, within: str = "") -> Iterator[tuple[str, Node]]:
    """Keys inside a key, as in `stats: {cost: 2}`, are the card's own, unless that would give it two names or texts."""
    for key, node in card.value.items() if isinstance(card.value, dict) else ():
        if isinstance(node.value, dict) and not _is_icon(node) and role_of(key) != "text":
            yield from _fields(node, key)
        else:
            yield f"{within}.{key}" if within and role_of(key) else key, node


def _is_icon(node: Node) -> bool:
    """YAML takes `{fire}` for a mapping, and `[G]` for a list."""
    return bool(re.fullmatch(r"\{[^:]+\}|\[[^\W\d]{1,2}\]", node.written))


def _text(node: Node) -> str:
    if _is_icon(node):
        return node.written
    if isinstance(node.value, str):
        return "" if node.value in ("~", "null") else node.value
    if isinstance(node.value, list):
        return "\n\n".join(map(_text, node.value))
    return "\n\n".join(f"{key}: {_text(each)}" for key, each in node.value.items())
