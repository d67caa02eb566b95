"""A bare sheet with the libraries that fit it and a drafted vocabulary."""

from __future__ import annotations

import re
from dataclasses import replace

from ...dsl.sources import GUESSED, Sources
from ...dsl.tables.headings import role_of
from ...dsl.tables.model import Table
from ...dsl.tables.starter import with_vocabulary
from ...dsl.tables.values import ABSENT, kinds_in
from .columns import remarks_on, renamed_columns, with_money
from .kinds import with_kinds, with_units
from .libraries import libraries_with, with_files
from .rulebook import Rulebook
from .search import draft_terms, vocabulary
from .usual import is_usual

_HEAD = """\
# The game's own words. Those marked 'basis: inferred' were drafted from the cards: check each, and remove that line.
# Where one has a gap, say what the word does in its place. 'rulewright serve' has a form for each.
"""


def _with_keywords(table: Table) -> Table:
    """A column such as Traits is rules text, if it holds keywords. As kinds, or unread, they would do nothing."""
    text = "\n".join({row.printed for row in table.rows}).lower()

    def is_keyword(name: str) -> bool:
        given = rf"\b(gains?|has|have|(gives?|gets?|grants?) [^.,]*(\d (and|&)|it)) {re.escape(name)}\b"
        given += rf"|\d, {re.escape(name)}$"
        return is_usual("keywords", name) or (name[0].isalpha() and bool(re.search(given, text, re.MULTILINE)))

    tags = [*(table.settings.kind or ())[1:], *(x for x in table.spare if not role_of(x) or x.lower() == "tags")]
    for heading in (
        x for x in dict.fromkeys(tags) if x not in table.numeric and all(x in y.fields for y in table.rows)
    ):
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


def drafted(sources: Sources, book: Rulebook) -> Sources:
    """Every card is played, and a column is a word that all the cards use."""
    sources = replace(sources, tables=tuple(map(_with_keywords, sources.tables)))
    sources = replace(sources, tables=tuple(map(with_kinds, map(with_money, sources.tables))))
    renamed = renamed_columns(sources.tables)
    columns = {
        renamed.get(heading, name) for x in sources.tables for name, heading in (x.settings.numbers or {}).items()
    }
    columns |= {name.strip() for pair in renamed.values() for name in pair.split("/")}
    givers = (libraries_with(rf"^ +number {re.escape(name)}\b") for name in sorted(columns))
    libraries = [*libraries_with(r"^action \{player\} plays ")[:1], *(each[0] for each in givers if len(each) == 1)]
    bare = with_files(sources, {}, libraries)
    tables, implied = with_vocabulary(bare.tables, (bare.files[name] for name in bare.libraries), renamed)
    implied = with_units(implied, tables)
    tables = [replace(each, remarks=(*each.remarks, *remarks_on(each))) for each in tables]
    bare = replace(bare, files=bare.files | {GUESSED: implied}, tables=tuple(tables))
    terms, cast = draft_terms(replace(bare, problems=()), book)
    libraries += (each.meaning for each in terms if each.sort == "library")
    words = vocabulary((each for each in terms if each.sort != "library"), cast, book)
    return with_files(bare, {GUESSED: "\n".join(filter(None, (_HEAD, implied, words and f"{words}\n")))}, libraries)
