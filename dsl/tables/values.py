"""What a cell of a number, a count or a kind says."""

from __future__ import annotations

import re
from collections.abc import Iterable
from decimal import Decimal

from .. import limits
from ..diagnostics import Diagnostic, Span

# The card has no such number, or no text.
ABSENT = ("-", "--", "---", "–", "—", "n/a", "na", "none", "/")
# The card has such a number, but the sheet does not fix it.
UNFIXED = ("x", "?", "??", "???", "*", "tbd", "tba")
_ERROR = re.compile(r"#(NAME\?|REF!|VALUE!|DIV/0!|N/A|NUM!|NULL!|ERROR!|SPILL!|CALC!)|Err:\d{3}")
_NUMBER = re.compile(r"([-+–]?) ?[$€£¥]? ?(\d[\d.,' ]*|[.,]\d+?)(?: ?[$€£¥])?")
_SCIENTIFIC = re.compile(r"-?[0-9]([.,][0-9]{1,15})?[eE][-+]?[0-9]{1,2}")
_UNIT = re.compile(
    r"(?<=\d)(?: ((?!hundred|thousand|million|dozen|dice|die)[^\W\d]{3,}|[\[{]\w+[\]}])| ?([A-Za-z][Pp]))$"
)
_JOINT = re.compile(r"[,/;&+|()•·—–:]|\s-\s|\band\b")
_COUNT = re.compile(r"[x×]? ?(\d{1,15})(?:[.,]0{1,2})? ?(?:[x×]|cop(?:y|ies))?", re.IGNORECASE)


def _is_unsaved(text: str) -> bool:
    return text[:1] == "=" and text[1:2] not in ("=", " ", ">", "") and not text.endswith("=") and len(text) > 2


def is_broken(text: str) -> bool:
    """Whether the cell holds a spreadsheet's error, or a formula in place of its value."""
    return _is_unsaved(text) or bool(_ERROR.fullmatch(text))


def broken(text: str, span: Span) -> Diagnostic:
    if _is_unsaved(text):
        hint = "Open the file in a spreadsheet program and save it, so that the formula's value is stored."
        return Diagnostic("schema", "This cell is a formula with no saved value.", span, hint)
    hint = "Mend the cell in the sheet. Text that starts with + or = needs an apostrophe before it."
    return Diagnostic("schema", f"This cell holds the spreadsheet's error {text}.", span, hint)


def is_date(text: str) -> bool:
    return bool(re.match(r"\d{4}-\d\d-\d\d|\d\d?-[A-Z][a-z]{2}$", text))


def without_unit(text: str) -> str:
    return _UNIT.sub("", text)


def has_one_unit(cells: Iterable[str], heading: str) -> bool:
    """Whether the word after the numbers of a column, as in "3 gold", is the same all the way down."""
    found = [_UNIT.search(cell) for cell in cells if cell != "0" and not is_placeholder(cell)]
    units = [unit[0].strip().casefold().removesuffix("s") for unit in found if unit]
    return len(set(units)) == 1 and (2 * len(units) > len(found) or units[0] in heading.casefold())


def bare_heading(heading: str) -> str:
    """ "Cost (gold)", "card_cost" and "cardCost" all head a column of costs."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading.partition("(")[0] or heading)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower())).removeprefix("card ")


def kinds_in(text: str) -> list[str]:
    """The names in a cell such as "Action - Reaction"."""
    pieces = () if text.casefold() in ABSENT or is_broken(text) else _JOINT.split(text)
    return [each.strip(" .") for each in pieces if each.strip(" .")]


def is_placeholder(text: str) -> bool:
    return text.casefold() in ABSENT or text.casefold() in UNFIXED


def readings(text: str, decimal: str | None) -> list[str]:
    """Each number that the cell could be, in the language's spelling. `decimal` is "point", "comma" or unknown."""
    if _SCIENTIFIC.fullmatch(text):
        text, decimal = format(Decimal(text.replace(",", ".")), "f"), "point"
    found = _NUMBER.fullmatch(text) if len(text) <= 2 * limits.NUMBER_DIGITS else None
    if not found:
        return []
    numbers = []
    for name, mark, group in (("point", ".", ","), ("comma", ",", ".")):
        whole = rf"\d*|[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+"
        if decimal in (None, name) and (parts := re.fullmatch(rf"({whole})(?:[{mark}](\d+))?", found[2].strip())):
            digits, fraction = re.sub(r"\D", "", parts[1]).lstrip("0") or "0", (parts[2] or "").rstrip("0")
            numbers.append(("-" if found[1] in ("-", "–") else "") + digits + (f".{fraction}" if fraction else ""))
    return list(dict.fromkeys(numbers))


def is_number(text: str) -> bool:
    return text.isdecimal() or bool(readings(text, None))


def count_of(text: str) -> int | None:
    found = _COUNT.fullmatch(text)
    return int(found[1]) if found else None
