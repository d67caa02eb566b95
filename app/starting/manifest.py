"""Write down how a sheet was read, as a manifest that the designer can correct."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ...dsl.tables.model import NONE, Table
from ..output.page import printable

VOCABULARY, RULINGS = "vocabulary.rules", "rulings.rules"


def _scalar(text: str) -> str:
    if re.fullmatch(r"\w([\w ./()'-]*[\w.)])?", text):
        return text
    # YAML reads JSON's escapes, but not its pairs of them for an emoji.
    return "".join(json.dumps(each)[1:-1] if each in '"\\' or not each.isprintable() else each for each in text).join(
        '""'
    )


def _list(items: Iterable[str]) -> str:
    return f"[{', '.join(map(_scalar, items))}]"


def comment(text: str) -> str:
    return f"# {printable(text)}"


def _item(file: str, table: Table, has_tabs: bool, has_sections: bool, has_doubts: bool) -> Iterator[str]:
    settings = table.settings
    yield f"  - file: {_scalar(file)}"
    if has_tabs:
        yield f"    tab: {_scalar(table.tab)}"
    if has_sections:
        yield f"    {comment('It has several rows of headings, so its columns are guessed each time.')}"
        return
    yield f"    name: {_scalar(settings.name or NONE)}"
    if settings.kind:
        yield f"    kind: {_list(settings.kind) if settings.kind[1:] else _scalar(settings.kind[0])}"
    if settings.copies or has_doubts:
        yield f"    copies: {_scalar(settings.copies or NONE)}"
    for key, mapping in (("numbers", settings.numbers), ("values", settings.values)):
        if mapping:
            pairs = (f"{_scalar(name)}: {_scalar(meant)}" for name, meant in mapping.items())
            yield f"    {key}: {{{', '.join(pairs)}}}"
    yield f"    text: {_list(settings.text) if settings.text else NONE}"
    yield from (f"    {comment(remark)}" for remark in table.remarks)


def manifest(title: str, file: str, tables: Sequence[Table], libraries: Sequence[str], doubts: Sequence[str]) -> str:
    lines = [f"title: {_scalar(title)}", f"use: {_list(libraries)}", f"rules: {_list([VOCABULARY, RULINGS])}"]
    lines += (comment(f"Check: {doubt}") for doubt in doubts)
    lines.append("cards:")
    tabs = Counter(table.tab for table in tables)
    for table in {table.tab: table for table in tables if table.rows}.values():
        lines += _item(file, table, len(tabs) > 1, tabs[table.tab] > 1, bool(doubts))
    return "".join(f"{line}\n" for line in lines)
