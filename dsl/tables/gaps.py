"""Warnings about what a file of cards holds and no card takes: tabs and rows."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..diagnostics import Diagnostic, Span, unread
from ..words import listed

_VERBS = "draw|discard|gain|lose|deal|choose|destroy|put|give|add|return|take|pay|play|look|reveal|shuffle|search"
_RULE = re.compile(
    rf"(?:^|[.:] |\n)(?:[-+]\d+ \w|(?:{_VERBS}) (?:\d|(?:an?|x|two|three|all|each|one|the|your|this|it|up|at|target)\b)"
    rf"|(?:when|whenever|if|at the (?:start|end|beginning))\b.{{1,200}}, (?:you |\w+ ){{0,3}}(?:{_VERBS}|get)s?\b"
    rf"|(?:you|each \w+|target \w+|this(?: \w+)?) (?:may|must|can't|(?:{_VERBS}|get)s?)\b)",
    re.IGNORECASE,
)
_MOST_NAMED = 5


def reads_as_rule(text: str) -> bool:
    return bool(_RULE.search(text))


def some(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_NAMED
    return listed([*names[:_MOST_NAMED], f"{rest:,} more"] if rest > 1 else names)


def setting(key: str, names: Sequence[str]) -> str:
    """A key of a table's item with its list, as it would be typed."""
    quoted = (each if re.fullmatch(r"\w[\w .()/-]*", each) else "'" + each.replace("'", "''") + "'" for each in names)
    return f"{key}: [{', '.join(quoted)}]"


def unread_tab(file: str, tab: str, why: str, span: Span) -> Diagnostic:
    hint = f"In game.yaml, list it under 'tab:', or give this table {setting('unused', [tab])}"
    return unread(f"The tab '{tab}' of {file} {why}, so it is not read.", span, hint)


def unread_rows(rows: Sequence[tuple[int, str]], why: str, span: Span, remedy: str) -> Diagnostic:
    """`rows` are each row's number and its start."""
    named = some([f"{number} ({text})" for number, text in rows])
    message = f"Rows {named} are {why}." if rows[1:] else f"Row {named} is {why}."
    numbers = [str(number) for number, _ in rows[:50]]
    return unread(message, span, f"{remedy} To leave a row out, give this table {setting('skip', numbers)}")
