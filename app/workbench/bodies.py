"""Read the body of a request. Whatever is missing or of the wrong type is refused by name."""

from __future__ import annotations

from base64 import b64decode
from typing import Any, TypeVar

from werkzeug.exceptions import BadRequest

from ...dsl.files import text_in
from ..drafting.terms import SORTS
from ..output.results import Finding, Location
from .jobs import Card, CardChange, Change, Rewording, Row, Term, TextChange

_T = TypeVar("_T")
Body = dict[str, Any]


def get(body: object, key: str, sort: type[_T], otherwise: _T | None = None) -> _T:
    value = body.get(key) if isinstance(body, dict) else None
    value = otherwise if value is None else value
    if not isinstance(value, sort):
        raise BadRequest(f"The request needs '{key}', of type {sort.__name__}.")
    return value


def card(body: object) -> Card:
    return Card(*(get(get(body, "card", dict), key, str) for key in ("kind", "name", "text")))


def any_card(body: Body) -> Card | None:
    return card(body) if body.get("card") else None


def question(body: Body) -> tuple[tuple[Row, ...], Card | None]:
    rows = (Row(get(row, "field", str), get(row, "text", str)) for row in get(body, "rows", list))
    return tuple(rows), any_card(body)


def term(body: Body) -> Term:
    found = Term(*(get(get(body, "term", dict), key, str) for key in ("word", "sort", "meaning", "shape")))
    if found.sort not in SORTS:
        raise BadRequest(f"A word cannot be a '{found.sort}'.")
    return found


def rulebook(body: Body) -> tuple[str, str] | None:
    """Its name and its text. The page sends its bytes, since a browser does not look for the encoding."""
    if not body.get("book"):
        return None
    name, encoded = (get(body["book"], key, str) for key in ("name", "bytes"))
    try:
        return name, text_in(b64decode(encoded), name)[0]
    except ValueError:
        raise BadRequest("The rulebook's bytes are not in base 64.") from None


def _location(body: object) -> Location:
    file, text, rule, tab, heading = (get(body, key, str, "") for key in ("file", "text", "rule", "tab", "heading"))
    line, column, end = (get(body, key, int) for key in ("line", "column", "end_column"))
    return Location(file, line, column, end, text, rule, tab=tab or None, heading=heading or None)


def finding(body: object) -> Finding:
    given = get(body, "finding", dict)
    code, severity, message, hint = (get(given, key, str) for key in ("code", "severity", "message", "hint"))
    rules, places = get(given, "rules", list), get(given, "locations", list)
    return Finding(code, severity, message, hint, tuple(map(str, rules)), tuple(map(_location, places)))


def change(body: object) -> Change:
    if isinstance(body, dict) and body.get("card"):
        return CardChange(card(body), None if body["card"].get("was") is None else get(body["card"], "was", str))
    if isinstance(body, dict) and body.get("finding"):
        return Rewording(finding(body), get(body, "text", str))
    return TextChange(get(body, "text", str), get(body, "was", str, ""))
