"""Which kind each card is, where the sheet gives only a code, and which kinds are all fighters."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from ...dsl.tables.headings import role_of
from ...dsl.tables.model import Row, Table
from ...dsl.words import drop_s, with_article
from .usual import is_usual


def _spoken(rows: Sequence[Row]) -> Counter[str]:
    return Counter(drop_s(x) for row in rows for x in re.findall(r"\w+", row.printed.lower()))


def _fighters_in(values: Sequence[str], table: Table) -> set[str]:
    """Those whose cards all have two numbers more than the other cards do, if a column's values part them so."""
    counts: dict[str, list[int]] = {}
    for value, row in zip(values, table.rows, strict=True):
        counts.setdefault(value, []).append(sum(bool(re.match(r"\d", row.fields[x].text)) for x in table.numeric))
    most = max(map(max, counts.values()), default=0)
    found = {value for value, each in counts.items() if min(each) >= most - 1}
    others = [count for value, each in counts.items() if value not in found for count in each]
    is_parted = others and max(others) <= most - 2 and "" not in counts and 3 * len(counts) <= len(values)
    return found if is_parted else set()


def with_kinds(table: Table) -> Table:
    """A column that parts fighters from other cards gives their kinds, however it is headed. "U" is then a unit."""
    for heading in (x for x in table.spare if x not in table.numeric and not role_of(x)):
        if not table.settings.kind and _fighters_in([row.fields[heading].text for row in table.rows], table):
            rows = tuple(replace(row, kinds=(row.fields[heading],)) for row in table.rows)
            spare, untaken = (tuple(x for x in each if x != heading) for each in (table.spare, table.untaken))
            settings = replace(table.settings, kind=(heading,))
            table = replace(table, settings=settings, rows=rows, spare=spare, untaken=untaken)
    codes = [row.kinds[0].text if row.kinds else "" for row in table.rows]
    if not all(re.fullmatch("[A-Za-z]{1,2}", each) for each in codes) or not (fighters := _fighters_in(codes, table)):
        return table
    words, names = [x for x, _ in _spoken(table.rows).most_common()], dict[str, str]()
    for code in dict.fromkeys(codes):
        topics = ("units",) if code in fighters else ("spells", "worn", "traps", "lasting")
        fitting = (x for x in words if x.startswith(code.lower()) and any(is_usual(each, x) for each in topics))
        names[code] = next((x for x in fitting if x != "attack"), f"{code.lower()}-type")
    named = (replace(x, kinds=(x.kinds[0]._replace(text=names[x.kinds[0].text]), *x.kinds[1:])) for x in table.rows)
    return replace(table, rows=tuple(named), settings=replace(table.settings, values=names | table.settings.values))


def _commonest(fighters: Collection[str], rows: Sequence[Row], spoken: Counter[str]) -> str:
    """The kind that most fighters are of, if the cards use it as the word for any of them."""
    counts = Counter(x for row in rows for cell in row.kinds[:1] if (x := drop_s(cell.text.lower())) in fighters)
    return next((x for x, count in counts.items() if count >= 0.6 * counts.total() and spoken[x] > 2), "")


def _hoisted(implied: str) -> str:
    """The numbers of normal monsters and effect monsters are those of any monster, such as one that a card makes."""
    for parent in (x for x in re.findall(r"(?m)^kind (\w+) is a card$", implied) if is_usual("units", x)):
        below = rf"(?m)^(kind .+ is an? {parent}):\n((?:    .*\n)+)"
        if len(bodies := {body for _, body in re.findall(below, implied)}) == 1:
            implied = re.sub(below, r"\1\n", implied)
            implied = implied.replace(f"kind {parent} is a card\n", f"kind {parent} is a card:\n{min(bodies)}")
    return implied


def with_units(implied: str, tables: Sequence[Table]) -> str:
    """Kinds that fight, such as beasts and tokens, are all of the kind that the cards' text calls them."""
    implied = _hoisted(implied)
    blocks = re.findall(r"(?m)^kind (.+) is a card:\n((?:    .*\n)+)", implied)
    fighters = {x: body for x, body in blocks if any(is_usual("attacks", y) for y in re.findall(r"number (\w+)", body))}
    others = ("gear", "lasting", "leaders", "traps", "spells")
    fighters = {x: body for x, body in fighters.items() if not any(is_usual(each, x.split()[-1]) for each in others)}
    rows = [row for table in tables for row in table.rows]
    words = _spoken(rows)
    spoken = (x for x, _ in words.most_common() if is_usual("units", x))
    spoken = (x for x in spoken if x in fighters or f"kind {x} " not in implied)
    own = next((name for name in fighters if is_usual("units", name)), "")
    parent = next(spoken, "") or _commonest(fighters, rows, words) or own
    parent = parent or next((x for x in fighters if fighters.keys() <= {x, "token"}), "") or "unit"
    members = [
        x for x in fighters if x != parent and (is_usual("sorts of unit", x) or parent not in fighters or not words[x])
    ]
    if not members or not (fighters.keys() - {members[0]} or words[parent]):
        return implied
    for name in members:
        implied = implied.replace(
            f"kind {name} is a card:\n{fighters[name]}", f"kind {name} is {with_article(parent)}\n"
        )
    numbers = {line.split()[1]: line for name in members for line in fighters[name].splitlines(keepends=True)}
    return implied if parent in fighters else f"kind {parent} is a card:\n{''.join(numbers.values())}{implied}"
