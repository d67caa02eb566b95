"""A bare sheet with the libraries that fit it and a drafted vocabulary."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...dsl.sources import GUESSED, Sources
from ...dsl.tables.headings import role_of
from ...dsl.tables.model import Table
from ...dsl.tables.starter import with_vocabulary
from ...dsl.tables.values import ABSENT, bare_heading, kinds_in
from ...dsl.words import drop_s, with_article
from .counters import icon_name
from .libraries import libraries_with, with_files
from .prices import colours
from .rulebook import Rulebook
from .search import draft_terms, vocabulary
from .usual import is_usual, usual

_HEAD = """\
# The game's own words. Those marked 'basis: inferred' were drafted from the cards: check each, and remove that line.
# Where one has a gap, say what the word does in its place. 'rulewright serve' has a form for each.
"""


def _fighting(tables: Sequence[Table], names: Iterable[str]) -> dict[str, str]:
    """Two columns side by side that the same few kinds of card fill in are what they fight with, however headed."""
    if "health" in names:
        return {}
    for table in tables:
        filled = {x: [row.fields[x].text.casefold() not in ("", *ABSENT) for row in table.rows] for x in table.numeric}
        partial = [x for x, cells in filled.items() if 2 < sum(cells) < len(cells)]
        if len(partial) == 2 and filled[partial[0]] == filled[partial[1]]:
            first, second = map(bare_heading, partial)
            is_attack = is_usual("attacks", first)
            if (is_attack or len(first) == 1) and len(second) <= 3 and not is_usual("not costs", second):
                return {partial[0]: first if is_attack else "attack", partial[1]: "health"}
    return {}


def _renamed(tables: Sequence[Table]) -> dict[str, str]:
    """The columns that give a cost or health under another name, if none does under its own."""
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

    # In a game of fighters, the one other number that every card has is what it costs.
    topics = ("attacks", "healths", "not costs")
    others = [x for x in names.values() if is_full(x) and not any(is_usual(each, bare_heading(x)) for each in topics)]
    has_fighters = any(is_usual("attacks", bare_heading(x)) and not is_full(x) for x in names.values())
    has_fighters = has_fighters or bool(_fighting(tables, names))
    costs = [each for each in names.values() if is_cost(each)] or others * has_fighters
    found = {
        "cost": costs * ("price" not in names),
        "health": [each for each in names.values() if is_usual("healths", bare_heading(each))],
    }
    renamed = icons | {
        headings[0]: name for name, headings in found.items() if len(headings) == 1 and name not in names
    }
    renamed |= _fighting(tables, (*names, *renamed.values()))
    # "+1 pow" is not something that a player gains, if only fighters have a column of it.
    fighting = (x for x in names.values() if is_usual("attacks", bare_heading(x)) and not is_full(x))
    renamed |= {x: bare_heading(x) for x in fighting if bare_heading(x) not in ("damage", "dmg")}
    if re.search(r"(?i)(\d|its|'s|more|less) attack\b", text) and not re.search(r"(?i)\bat[kt]\b", text):
        renamed |= {heading: "attack" for name, heading in names.items() if name in ("atk", "att")}
    renamed |= {x: "cost" for table in tables for x in table.spare if "cost" not in names and colours(table, x)}
    for heading in (each for table in tables for each in table.spare if "health" not in names):
        first, _, second = heading.partition("/")
        if is_usual("healths", second.strip()):
            renamed[heading] = f"{first}/health"
        elif pair := usual()["pairs"].get(heading.lower()):
            renamed[heading] = pair
    return renamed


def _with_keywords(table: Table) -> Table:
    """A column such as Traits is rules text, if it holds keywords. As kinds, or unread, they would do nothing."""
    text = "\n".join({row.printed for row in table.rows}).lower()

    def is_keyword(name: str) -> bool:
        given = rf"\b(gains?|has|have|(gives?|gets?|grants?) [^.,]*(\d (and|&)|it)) {re.escape(name)}\b"
        return is_usual("keywords", name) or bool(re.search(given, text))

    for heading in (each for each in table.spare if each not in table.numeric and not role_of(each)):
        cells = [row.fields[heading].text.lower() for row in table.rows]
        names = {name for cell in cells for name in kinds_in(cell)}
        if all(cells) or 2 * sum(map(is_keyword, names)) < max(len(names), 3):
            continue
        rows = []
        for row in table.rows:
            own = [row.fields[heading]] * (row.fields[heading].text.casefold() not in ("", *ABSENT))
            rows.append(replace(row, text=(*own, *row.text), kinds=(*(x for x in row.kinds if x.heading != heading),)))
        kind, spare, untaken, idle = (
            tuple(x for x in each if x != heading)
            for each in (table.settings.kind or (), table.spare, table.untaken, table.idle)
        )
        settings = replace(table.settings, kind=kind, text=(heading, *(table.settings.text or ())))
        table = replace(table, settings=settings, rows=tuple(rows), spare=spare, untaken=untaken, idle=idle)
    return table


def _with_units(implied: str, tables: Sequence[Table]) -> str:
    """Kinds that fight, such as beasts and tokens, are all of the kind that the cards' text calls them."""
    blocks = re.findall(r"(?m)^kind (.+) is a card:\n((?:    .*\n)+)", implied)
    fighters = {x: body for x, body in blocks if any(is_usual("attacks", y) for y in re.findall(r"number (\w+)", body))}
    words = Counter(
        drop_s(x) for table in tables for row in table.rows for x in re.findall(r"\w+", row.printed.lower())
    )
    spoken = (word for word, _ in words.most_common() if is_usual("units", word) and f"kind {word} " not in implied)
    own = next((name for name in fighters if is_usual("units", name)), "")
    parent = own or next(spoken, "") or next((name for name in fighters if name != "token"), "")
    members = [x for x in fighters if x != parent and (is_usual("sorts of unit", x) or parent not in fighters)]
    if not members or not fighters.keys() - {members[0]}:
        return implied
    for name in members:
        implied = implied.replace(
            f"kind {name} is a card:\n{fighters[name]}", f"kind {name} is {with_article(parent)}\n"
        )
    numbers = {line.split()[1]: line for name in members for line in fighters[name].splitlines(keepends=True)}
    return implied if parent in fighters else f"kind {parent} is a card:\n{''.join(numbers.values())}{implied}"


def drafted(sources: Sources, book: Rulebook) -> Sources:
    """Every card is played, and a column is a word that all the cards use."""
    sources = replace(sources, tables=tuple(map(_with_keywords, sources.tables)))
    renamed = _renamed(sources.tables)
    columns = {
        renamed.get(heading, name) for x in sources.tables for name, heading in (x.settings.numbers or {}).items()
    }
    columns |= {name.strip() for pair in renamed.values() for name in pair.split("/")}
    givers = (libraries_with(rf"^ +number {re.escape(name)}\b") for name in sorted(columns))
    libraries = [*libraries_with(r"^action \{player\} plays ")[:1], *(each[0] for each in givers if len(each) == 1)]
    bare = with_files(sources, {}, libraries)
    tables, implied = with_vocabulary(bare.tables, (bare.files[name] for name in bare.libraries), renamed)
    implied = _with_units(implied, tables)
    bare = replace(bare, files=bare.files | {GUESSED: implied}, tables=tuple(tables))
    terms, cast = draft_terms(replace(bare, problems=()), book)
    libraries += (each.meaning for each in terms if each.sort == "library")
    words = vocabulary((each for each in terms if each.sort != "library"), cast, book)
    return with_files(bare, {GUESSED: "\n".join(filter(None, (_HEAD, implied, words and f"{words}\n")))}, libraries)
