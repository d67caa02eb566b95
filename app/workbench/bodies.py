"""Read the body of a request. Whatever is missing or of the wrong type is refused by name."""

from __future__ import annotations

from typing import Any, TypeVar

from werkzeug.exceptions import BadRequest

from ..output.results import Finding, Location
from .jobs import Card, CardChange, Change, Row, TextChange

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


def _location(body: object) -> Location:
    file, text, rule, tab, heading = (get(body, key, str, "") for key in ("file", "text", "rule", "tab", "heading"))
    line, column, end = (get(body, key, int) for key in ("line", "column", "end_column"))
    return Location(file, line, column, end, text, rule, tab=tab or None, heading=heading or None)


def finding(body: object) -> Finding:
    given = get(body, "finding", dict)
    code, severity, message, hint = (get(given, key, str) for key in ("code", "severity", "message", "hint"))
    rules, places = get(given, "rules", list), get(given, "locations", list)
    return Finding(code, severity, message, hint, tuple(map(str, rules)), tuple(map(_location, places[:1])))


def change(body: object) -> Change:
    if isinstance(body, dict) and body.get("card"):
        return CardChange(card(body), None if body["card"].get("was") is None else get(body["card"], "was", str))
    if isinstance(body, dict) and body.get("finding"):
        return finding(body)
    return TextChange(get(body, "text", str), get(body, "was", str, ""))
