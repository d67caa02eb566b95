"""Which columns give a card's cost, attack and health, however they are headed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, permutations

from ...dsl.tables.model import Table
from ...dsl.tables.values import bare_heading, is_number
from ...dsl.words import listed
from .counters import icon_name
from .prices import colours
from .usual import is_usual, usual


def _numbers(table: Table, heading: str) -> dict[int, int]:
    """By row. A sheet may have 0 where a number does not apply, and "+2" is a bonus."""
    cells = (row.fields[heading].text for row in table.rows)
    return {at: int(cell) for at, cell in enumerate(cells) if re.fullmatch(r"[1-9][0-9]{0,8}", cell)}


def _goes_with(table: Table, heading: str, health: str) -> bool:
    """Whether most cards with health fill this column in, and few others do."""
    own, fighters = _numbers(table, heading).keys(), _numbers(table, health).keys()
    others = len(table.rows) - len(fighters)
    is_shared = len(fighters) > 2 and len(own & fighters) >= 0.7 * len(fighters)
    return is_shared and others > 0 and len(own - fighters) <= others / 4


def _fighting(table: Table, attack: str, health: str) -> dict[str, str]:
    """What fighters fight with, if one pair of columns fits. Either heading may be known already."""
    topics = ("not costs", "currencies", "not fighting")
    # AP that only fighters have are attack points.
    free = [x for x in table.numeric if x.lower() == "ap" or not any(is_usual(y, bare_heading(x)) for y in topics)]
    free = [x for x in free if x not in (attack, health) and not bare_heading(x).endswith(("cost", "price"))]
    if attack or health:
        pairs = [(attack or each, health or each) for each in free if {attack, health} <= {"", *table.numeric}]
    else:
        pairs = [(y, x) if re.fullmatch("[hlv]", x.lower()) else (x, y) for x, y in combinations(free, 2)]
    pairs = [each for each in pairs if _goes_with(table, *each)]
    if len(pairs) != 1 or (attack and health):
        return {}
    first, second = pairs[0]
    powers, healths = _numbers(table, first), _numbers(table, second)
    # Few fighters have no health, and health seldom runs lower than attack.
    is_lively = len(powers.keys() - healths.keys()) <= len(healths) / 4
    if not (health or (is_lively and (attack or sum(healths.values()) >= 0.9 * sum(powers.values())))):
        return {}
    return {
        heading: name for heading, name in ((first, "attack"), (second, "health")) if heading not in (attack, health)
    }


def _health(names: Mapping[str, str]) -> str:
    """Defence is health only where nothing likelier is."""
    found = [each for each in names.values() if is_usual("healths", bare_heading(each))]
    found = [each for each in found if not is_usual("defences", bare_heading(each))] or found
    return names.get("health") or (found[0] if len(found) == 1 else "")


def _pairs(tables: Sequence[Table]) -> Iterator[tuple[str, str]]:
    """Columns such as "P/T"."""
    for heading in (each for table in tables for each in table.spare):
        first, _, second = heading.partition("/")
        if is_usual("healths", second.strip()):
            yield heading, f"{first}/health"
        elif pair := usual()["pairs"].get(heading.lower()):
            yield heading, pair


def with_money(table: Table) -> Table:
    """A column of numbers that is headed Credits is what the cards cost, and not who drew them."""
    for heading in (x for x in table.spare if x not in table.numeric and is_usual("currencies", bare_heading(x))):
        if sum(is_number(row.fields[heading].text) for row in table.rows) >= 0.8 * len(table.rows):
            settings = replace(table.settings, numbers={**(table.settings.numbers or {}), heading.lower(): heading})
            table = replace(table, numeric=(*table.numeric, heading), settings=settings)
    return table


def renamed_columns(tables: Sequence[Table]) -> dict[str, str]:
    """The columns that give a cost, attack or health under another name, if none does under its own."""
    names = {name: heading for table in tables for name, heading in (table.settings.numbers or {}).items()}
    icons = {each: icon_name(each) for table in tables for each in table.numeric if each and not bare_heading(each)}
    names |= {name: heading for heading, name in icons.items()}
    names |= {each: each for table in tables for each in table.numeric if each.lower().endswith(" to play")}
    rows = [row for table in tables for row in table.rows]
    text = "\n".join({row.printed for row in rows})

    def is_full(heading: str) -> bool:
        return sum(heading in row.fields and bool(row.fields[heading].text) for row in rows) >= 0.8 * len(rows)

    def is_cost(heading: str) -> bool:
        name = icons.get(heading) or bare_heading(heading)
        paying = rf"(?i)\b(pay|spend|gain|steal|costs?) (\d+ )?((fewer|less|more) )?{re.escape(name)}\b"
        is_paid = re.search(paying, text) or is_usual("currencies", name)
        return name.endswith((" cost", " to play")) or (is_full(heading) and bool(is_paid))

    attacks = [x for x in names.values() if is_usual("attacks", icons.get(x) or bare_heading(x))]
    health = _health(names)
    renamed = icons | ({health: "health"} if health and "health" not in names else {})
    for table in tables:
        renamed |= _fighting(table, "".join(attacks[:1]), health)
    fighting = {*attacks, health, *(x for x, name in renamed.items() if name in ("attack", "health"))}
    pairs = dict(_pairs(tables)) if "health" not in names else {}
    # In a game of fighters, the one other number that every card has is what it costs.
    others = [x for x in names.values() if x not in fighting and is_full(x)]
    others = [
        x for x in others if not any(is_usual(each, bare_heading(x)) for each in ("healths", "defences", "not costs"))
    ]
    is_mixed = any(
        _goes_with(table, *pair) for table in tables for pair in permutations(fighting & {*table.numeric}, 2)
    )
    has_fighters = is_mixed or any(not is_full(x) for x in (*attacks, *pairs))
    costs = [x for x in names.values() if x not in fighting - {*attacks} and is_cost(x)]
    prices = [x for table in tables for x in table.spare if colours(table, x)]
    costs = prices or costs or others * has_fighters
    if "cost" not in names and (prices or (len(costs) == 1 and ("price" not in names or has_fighters))):
        renamed |= dict.fromkeys(costs, "cost")
    # "+1 pow" is not something that a player gains, if only fighters have a column of it.
    for heading in (x for x in attacks if x not in icons and not is_full(x)):
        is_damage = bare_heading(heading) in ("damage", "dmg")
        renamed |= {heading: "attack" if is_damage else bare_heading(heading)} if health or not is_damage else {}
    if re.search(r"(?i)(\d|its|'s|more|less) attack\b", text) and not re.search(r"(?i)\bat[kt]\b", text):
        renamed |= {heading: "attack" for name, heading in names.items() if name in ("atk", "att")}
    return renamed | pairs


def remarks_on(table: Table) -> Iterator[str]:
    """What was guessed from the cells alone, and a cost that may have been missed."""
    numbers = table.settings.numbers or {}
    for name, topic in (("attack", "attacks"), ("health", "healths")):
        heading = bare_heading(numbers.get(name, ""))
        is_told = heading in (name, "hp", "life", "hit points") or is_usual(topic, heading)
        if heading and not is_told and [*numbers.values()].count(numbers[name]) == 1:
            yield f"'{numbers[name]}' is taken for {name}, since only fighters have it. If it is not, change 'numbers:'"
    full = [x for x in numbers.values() if x in table.numeric and len(_numbers(table, x)) >= 0.8 * len(table.rows)]
    full = [x for x in full if x != numbers.get("health") and not is_usual("attacks", bare_heading(x))]
    if "health" in numbers and full and not {"cost", "price"} & numbers.keys():
        yield (
            f"No column is taken for a cost, so every card is free. If {listed(map(repr, full), 'or')} is one, "
            "call it cost under 'numbers:', and add costs to 'use:'"
        )
