"""The kinds and numbers that a sheet implies, written as rules: what a sheet is checked with before it has a game."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from ..words import NUMBER_WORDS, drop_s, stem, with_article
from .headings import role_of
from .model import CARD, Row, Table
from .values import ABSENT, bare_heading, kinds_in

_DECLARED = re.compile(r"^ *(kind|number|counter|status|zone|link|define|period) ([\w -]+?)(?: is |[,:=]| =|$)", re.M)
_SYNONYMS = re.compile(r"^ +([\w ,]+) means (\w+)$", re.MULTILINE)
# Words that would be read as part of the declaration, or that would take the place of core English.
_RESERVED = {"a", "an", "the", "be", "is", "and", "or", "of", "to", "you", "it", "this", "that", "each", "all", "any"}
_RESERVED |= {"no", "not", "other", "another", "random", "thing", "game", "if", "when", "top", "bottom", *NUMBER_WORDS}
_VERBS = ("draw", "gain", "discard", "play", "deal")
_GAINED = re.compile(r"(?:\b(?:gains?|loses?|pays?|spends?|add) \+?|(?:^|[.,:] )\+)\d+ (\w+)", re.I | re.M)
_HAD = re.compile(
    r"\b(?:(?:gets?|gives? [\w ]{1,40}|have|has) [-+]\d+|(?:it|this|this card|controls?) (?:gain|lose)s? \+?\d+"
    r"|with \d+ or \w+) (\w+)",
    re.IGNORECASE,
)
_TRAITS = ("type", "tags", "colour", "color", "rarity")
_NO_TRAIT = ("any", "all", "other")
_DEFAULT_TAB = re.compile(r"(sheet|tab|table|tabelle|feuil|hoja|page|data|cards?|main|master|all)\W*\d*", re.IGNORECASE)


_Key = tuple[str, ...]


def _key(name: str) -> _Key:
    return tuple(map(stem, name.split()))


def _is_name(name: str) -> bool:
    words = name.split()
    is_plain = all(re.fullmatch(r"[^\W\d_]\w*(-[^\W\d_]\w*)*", each) for each in words) and 0 < len(words) < 6
    return is_plain and _RESERVED.isdisjoint(words) and not re.search(r"\b(non-|d\d)", name)


def _singular(name: str) -> str:
    *most, last = name.split() or [""]
    return " ".join([*most, drop_s(last) if stem(drop_s(last)) == stem(last) else last])


def with_vocabulary(
    tables: Sequence[Table], libraries: Iterable[str], renamed: Mapping[str, str] | None = None
) -> tuple[list[Table], str]:
    """The tables with their kinds and numbers settled, and the declarations that they then need.

    `renamed` has the number that a column gives, by its heading.
    """
    text = "\n".join(libraries)
    declared = {_key(name): sort for sort, name in _DECLARED.findall(text)}
    synonyms = {_key(word): meant for words, meant in _SYNONYMS.findall(text) for word in words.split(",")}
    has_tabs = len({table.tab for table in tables if table.rows}) > 1
    texts = "\n".join({row.printed for table in tables for row in table.rows})
    spoken = set(map(stem, set(re.findall(r"\w+", texts)))) - {word for key in declared for word in key}
    tables = [_with_traits(_with_tab(table) if has_tabs else table, spoken) for table in tables]
    kinds: dict[tuple[str, ...], str] = {}
    for table in tables:
        for name in dict.fromkeys(name.lower() for row in table.rows for name in _kinds_of(row, table)):
            name = _kind_name(name)
            if _is_name(name) and declared.get(_key(name)) != "kind":
                kinds.setdefault(_key(name), name)
    # Text may speak of any "slow spell" as a spell, and of any "Unit - Elf Scout" as an Elf.
    cells = {(*(each.lower() for each in _kinds_of(row, table)),) for table in tables for row in table.rows}
    for word in sorted({x for own in cells for at, name in enumerate(own) for x in name.split()[0 if at else -1 :]}):
        if stem(word) in spoken and _is_name(word) and any(stem(word) in key for key in kinds):
            kinds.setdefault(_key(word), _singular(word))
    # A column of what cards give their player must not take the word from the counter that it will need.
    gained = {_key(each) for each in _GAINED.findall(texts)} - {_key(each) for each in _HAD.findall(texts)}
    undeclared: dict[str, None] = {}
    spelt: dict[tuple[str, ...], str] = {}
    for at, table in enumerate(tables):
        numbers: dict[str, str] = {}
        for heading in dict.fromkeys((*table.numeric, *table.spare)):
            if halves := _halves(table, heading, (renamed or {}).get(heading, heading)):
                names = [synonyms.get(_key(each), each) for each in halves]
                numbers |= dict.fromkeys(names, heading)
                undeclared |= dict.fromkeys(each for each in names if _key(each) not in declared)
                continue
            name = (renamed or {}).get(heading) or bare_heading(heading)
            name = synonyms.get(_key(name), name)
            # A column that is headed by a known number gives it, or has cells to report.
            if heading not in table.numeric and (declared.get(_key(name)) != "number" or heading not in table.untaken):
                continue
            is_own = declared.get(_key(name)) == "number" or not (_key(name) in gained or name in _VERBS)
            is_own = is_own or heading in (renamed or {})
            if declared.get(_key(name), "number") != "number" or _key(name) in kinds or not is_own:
                name = f"printed-{name}"
            name = spelt.setdefault(_key(name), name)
            if _is_name(re.sub(r" \d+$", "", name)) and name not in numbers:
                numbers[name] = heading
                if _key(name) not in declared:
                    undeclared[name] = None
        tables[at] = replace(table, settings=replace(table.settings, numbers=numbers))
    return tables, "".join(f"{line}\n" for line in _lines(kinds, tables, undeclared))


def _halves(table: Table, heading: str, name: str) -> list[str]:
    """The two numbers of a column such as "Power/Speed", whose cells are such as "2/3"."""
    cells = [cell for row in table.rows if (cell := row.fields[heading].text).casefold() not in ("", *ABSENT)]
    names = [*map(bare_heading, name.split("/"))]
    is_paired = cells and all(re.fullmatch(r"[\dxX*?]+ ?/ ?[\dxX*?]+", each) for each in cells)
    return names if is_paired and len({*names}) == len(names) == 2 and all(map(_is_name, names)) else []


def _with_tab(table: Table) -> Table:
    """Where cards are sorted into tabs and have no column of kinds, the tabs are their kinds."""
    name = _singular(table.tab.strip().lower().removesuffix(" cards"))
    if table.settings.kind or _DEFAULT_TAB.fullmatch(table.tab) or not _is_name(name) or not table.rows:
        return table
    return replace(table, settings=replace(table.settings, kind=(name,)))


def _is_no_trait(cell: str) -> bool:
    return cell.lower() in _NO_TRAIT or cell.endswith("?")


def _with_traits(table: Table, spoken: set[str]) -> Table:
    """A column such as Faction gives kinds too, if the cards' text speaks of its values."""
    traits = []
    for heading in table.spare:
        if role_of(heading) not in ("", "other") or heading in (*table.numeric, *(table.settings.kind or ())):
            continue
        cells = [name.lower() for row in table.rows for name in kinds_in(row.fields[heading].text)]
        names = {each for each in cells if not _is_no_trait(each)}
        is_sorting = len(names) < len(cells) and all(_is_name(each) and each.count(" ") < 2 for each in names)
        # Under a heading that is seldom rules, such as Frame or Status, one word in common may be chance.
        least = 2 if role_of(heading) and not heading.lower().endswith(_TRAITS) else 1
        if is_sorting and sum(stem(each) in spoken and len(each) > 2 and each not in _VERBS for each in names) >= least:
            traits.append(heading)
    rows = (replace(row, kinds=(*row.kinds, *(row.fields[each] for each in traits))) for row in table.rows)
    plain = {text: CARD for row in table.rows for x in traits if (text := row.fields[x].text) and _is_no_trait(text)}
    kind = (*(table.settings.kind or ()), *traits)
    settings = replace(table.settings, kind=kind, values={**plain, **table.settings.values})
    untaken, idle = (tuple(each for each in x if each not in traits) for x in (table.untaken, table.idle))
    return replace(table, settings=settings, rows=tuple(rows), untaken=untaken, idle=idle) if traits else table


def _kinds_of(row: Row, table: Table) -> list[str]:
    return [*table.stated_kinds, *(name for cell in row.kinds for name in kinds_in(cell.text))]


def _parents(key: _Key, kinds: dict[_Key, str], rows: Sequence[list[_Key]]) -> list[str]:
    """A "rare relic" is one of the relics, if there are any. So is a tribe that only relics are in."""
    firsts = {each[0] for each in rows if key in each or any(key == (word,) for own in each[1:] for word in own)}
    firsts = {each[-1:] if each[-1:] in kinds else each for each in firsts}
    within: list[_Key] = [(word,) for word in dict.fromkeys(key) if key[1:] and (word,) in kinds]
    return [kinds[each] for each in within or [x for x in firsts if len(firsts) == 1 and x != key]] or [CARD]


def _holders(cells: list[tuple[list[_Key], bool]], kinds: dict[_Key, str]) -> list[str]:
    """`cells` are each row's kinds, with whether it gives a number. A kind that never does has no such number."""
    giving = dict.fromkeys(own[0] if own else () for own, is_given in cells if is_given)
    is_general = () in giving or all(own and own[0] in giving for own, _ in cells)
    return [CARD] if is_general or not giving else [kinds[each] for each in giving]


def _lines(kinds: dict[_Key, str], tables: Sequence[Table], numbers: Iterable[str]) -> Iterator[str]:
    rows = [(table, row, _own_kinds(row, table, kinds)) for table in tables for row in table.rows]
    declared: dict[str, list[str]] = {name: [] for name in (*kinds.values(), CARD)}
    for name in numbers:
        cells = [(own, _gives(table, row, name)) for table, row, own in rows]
        for holder in _holders(cells, kinds):
            is_blank = any(not given for own, given in cells if holder in (CARD, *(kinds[each] for each in own)))
            declared[holder].append(f"    number {name}" + ' = gap: "blank in the sheet"' * is_blank)
    sorts = [*map(list, {tuple(own) for *_, own in rows})]
    for key, name in kinds.items():
        yield f"kind {name} is {' and '.join(map(with_article, _parents(key, kinds, sorts)))}" + ":" * bool(
            declared[name]
        )
        yield from declared[name]
    if declared[CARD]:
        yield from [*[""] * bool(kinds), f"extend kind {CARD}:", *declared[CARD]]


def _gives(table: Table, row: Row, name: str) -> bool:
    heading = (table.settings.numbers or {}).get(name)
    return heading is not None and row.fields[heading].text.casefold() not in ("", *ABSENT)


def _own_kinds(row: Row, table: Table, kinds: dict[_Key, str]) -> list[_Key]:
    return [key for name in _kinds_of(row, table) if (key := _key(_kind_name(name))) in kinds]


def _kind_name(name: str) -> str:
    return _singular(name.lower().removesuffix(" cards").removesuffix(" card"))
