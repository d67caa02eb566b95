"""What designers call their columns, and which row holds the headings."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from .markup import one_line, printed
from .model import Record, letter
from .values import is_number

HEADER_WITHIN = 40
# Within a role, the earlier heading is the better one.
ROLES = {
    "name": ("name", "title", "card", "cardname", "nom", "nombre", "nome", "naam", "titel", "titre"),
    "kind": ("type", "types", "kind", "cardtype", "type line", "typeline", "category", "typ", "tipo"),
    "subkind": ("subtype", "subtypes", "sub type", "sub types", "supertype", "tribe", "race"),
    "copies": (
        *("copies", "qty", "quantity", "count", "quant", "cnt", "qnt", "qte", "anzahl", "frequency", "freq"),
        *("in deck", "deck count", "per deck", "print count", "how many", "number of cards", "num cards", "of cards"),
        *("multiplicity", "dupes", "duplicates", "instances", "occurrences", "total cards", "total count"),
    ),
    # These count copies in some sheets, and number the rows in others.
    "tally": ("num", "number", "#", "n", "nb", "amount", "amt"),
    "id": ("id", "no", "nr", "index", "idx", "code", "ref", "key", "uid", "uuid", "row", "serial", "sku", "slug"),
    "prose": (
        "description",
        "desc",
        "hint",
        "details",
        "body",
        "info",
        "tooltip",
        "comments",
        "comment",
        "notes",
        "note",
    ),
    "timing": ("timing", "trigger", "when", "condition"),
}
TEXT_WORDS = {"text", "rule", "rules", "rulestext", "effect", "effects", "ability", "abilities", "keyword", "keywords"}
TEXT_WORDS |= {"passive", "passives"}
# Words that a heading of rules text may have without saying when the text applies.
IDLE_WORDS = {"card", "game", "main", "oracle", "special", "primary", "secondary", "first", "second", "third", "line"}
IDLE_WORDS |= {"description", "desc", "box", "body", "full", "printed", "en", "english", "a", "b", "c", "and", "s"}
_NOT_RULES = {
    "flavor",
    "flavour",
    "fluff",
    "lore",
    "quote",
    "story",
    "art",
    "artist",
    "artwork",
    "image",
    "img",
    "icon",
}
_NOT_RULES |= {"file", "filename", "url", "link", "path", "font", "colour", "color", "size", "reminder", "alt", "old"}
_NOT_RULES |= {"illustration", "illustrator", "prompt", "credit", "credits", "copyright", "status", "todo", "feedback"}
_NOT_RULES |= {"designer", "design", "dev", "playtest", "author", "version", "date", "page", "template", "layout"}
_NOT_RULES |= {
    "notes",
    "note",
    "comment",
    "comments",
    "remarks",
    "rulings",
    "faq",
    "tip",
    "tips",
    "strategy",
    "balance",
}
_NOT_RULES |= {"change", "changes", "changelog", "errata", "source", "history", "idea", "ideas", "set", "expansion"}
_NOT_RULES |= {"de", "fr", "es", "pt", "ru", "ja", "zh", "german", "french", "spanish", "sound", "visual"}
# These are not rules either, but for a heading such as "Back text".
_PRINTING = {"rarity", "back", "frame", "border", "background", "watermark", "picture", "photo", "graphic", "symbol"}
_PRINTING |= {"updated", "modified", "created", "edited", "timestamp", "approved", "done", "pronunciation"}
# With one of these, as in "Set bonus", only the cells can tell.
TWO_WAYS = _PRINTING | {"set", "expansion", "status", "source", "errata", "colour", "color", "size", "icon", "alt"}
_COUNTS = re.compile(
    r"((total )?(#|n|no|nr|num|number|count|amount|amt|total|how many|cards)( of)?( cards)?) "
    r"((in|per)( the| a| each| \w+)? (deck|box|game)|to print|printed)|(#|no|nr|num|n)( of)? cards|to print"
    r"|(deck|print) (#|num|amount|total)"
)
_COMMON = {"cost", "price", "value", "level", "power", "rarity", "points"}


@lru_cache(maxsize=4096)
def words_of(heading: str) -> tuple[str, ...]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", printed(heading))
    return tuple(re.findall(r"[^\W\d_]+|\d+|#", spaced.casefold()))


def plain_heading(heading: str) -> str:
    words = words_of(heading)
    return " ".join(words[1:] if words[:1] == ("card",) and words[1:] else words)


@lru_cache(maxsize=4096)
def role_of(heading: str) -> str:
    """A key of ROLES, "text", "other" for what is never rules, or nothing if the heading does not say."""
    words, plain = words_of(heading) if len(heading) < 60 else (), plain_heading(heading[:60])
    if not words or len(words) > 4:
        return ""
    if words[0] == "card" and plain in ("number", "#", "num"):
        return "id"
    if role := next((role for role, names in ROLES.items() if plain in names), ""):
        return role
    if {"copies", "qty", "quantity"}.intersection(words) or _COUNTS.fullmatch(plain):
        return "copies"
    # A "status effect" is rules, though a "status" is not.
    if words[-1] in ("effect", "effects", "ability", "abilities") and words[0] in ("status", "set", "story", "icon"):
        return "text"
    if _NOT_RULES.intersection(words) or (_PRINTING.intersection(words) and TEXT_WORDS.isdisjoint(words)):
        return "other"
    if words[-1] in ("id", "no", "#", "number", "index", "code"):
        return "id"
    if words[-1] in ("name", "title", "type"):
        return "other" if TEXT_WORDS.intersection(words) or words[0] == "deck" else ""
    return "text" if TEXT_WORDS.intersection(words) and not heading.rstrip().endswith(".") else ""


def heading_score(fields: Sequence[str]) -> int:
    """How many different sorts of heading a row has."""
    short = [each for each in fields if 0 < len(each) < 60]
    roles = {role_of(each) or (plain_heading(each) in _COMMON and "number") for each in short}
    return len(roles - {"", False, "other"})


def is_heading_row(fields: Sequence[str]) -> bool:
    """Strict enough to tell a second row of headings from a card."""
    if not any(0 < len(each) < 12 and role_of(each) == "name" for each in fields):
        return False
    filled = [each for each in fields if each.strip()]
    return heading_score(fields) > 1 and not any(is_number(each) or each.endswith(".") for each in filled)


def find_header(records: Sequence[Record]) -> Record | None:
    top = [record for record in records if any(map(str.strip, record.fields))][:HEADER_WITHIN]
    filled = [[each.strip() for each in record.fields if each.strip()] for record in top]
    widest = max(map(len, filled), default=0)
    wide = [(record, cells) for record, cells in zip(top, filled, strict=True) if len(cells) >= min(widest, 2)]
    best: tuple[int, Record | None] = 0, None
    for record, cells in wide:
        score = heading_score(cells) - sum(map(is_number, cells)) - sum(len(cell.split()) > 4 for cell in cells)
        if is_heading_row(cells) and 2 * len(cells) > widest:
            return record
        best = max(best, (score, record), key=lambda each: each[0])
    if best[0] > 1:
        return best[1]
    # With no telling word, only the first full row can be the headings.
    for record, cells in wide:
        if 2 * len(cells) > widest:
            is_card = any(
                is_number(cell) or len(cell.split()) > 4 or re.search(r"\w \w.*[.!]$", cell) for cell in cells
            )
            return None if is_card and record is not best[1] else record
    return None


def headings_of(fields: Sequence[str], width: int) -> list[str]:
    """A column with no heading goes by its letter, and a heading that is repeated gets a number."""
    found: dict[str, str] = {}
    for index in range(width):
        heading = (one_line(printed(fields[index])) if index < len(fields) else "") or letter(index)
        name, number = heading, 1
        while name.casefold() in found:
            number += 1
            name = f"{heading} {number}"
        found[name.casefold()] = name
    return list(found.values())
