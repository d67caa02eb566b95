"""Which words in brackets only remind the reader, and which are rules that must not be passed over."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from ..dsl.diagnostics import Diagnostic
from ..dsl.syntax import Token, Tokens, spell
from .program import Block

# A remark that starts so changes what its sentence means.
_NARROWING = re.compile(
    r"from|of|in|on|with|without|except|excluding|other|only|but|unless|if|or|not|up|at|to|for|per|until"
    r"|that|which|who|whose|wherever|even|then|and"
)
_RULE = re.compile(
    r"(?i)(limit:? |only |max\.? )?(once|twice|\w+ times) (per|each|a) \w+( only)?"
    r"|(chosen |picked )?(at random|randomly)|(max|maximum|min|minimum|limit|up to|at most)\b[\w.: ]* \d+( \w+){0,3}"
)


def _sets_a_rule(aside: str) -> bool:
    return bool(_RULE.fullmatch(aside.strip("(.) ")))


def _is_remark(tokens: Sequence[Token]) -> bool:
    words = [token.text.lower() for token in tokens if token.sort == "word"]
    words = words[1:] if re.match(r"(?i)\(that( is|'s| means)\b", spell(tokens)) else words
    if len(words) < 2 or _NARROWING.fullmatch(words[0]) or {"random", "randomly"} & {*words}:
        return False
    return not _sets_a_rule(spell(tokens))


def without_remarks(tokens: Tokens) -> tuple[Tokens, list[str]] | None:
    """The sentence without its remarks in brackets, and those, if it has any."""
    kept: list[Token] = []
    remarks: list[str] = []
    for token in tokens:
        kept.append(token)
        start = next((at for at in reversed(range(len(kept))) if kept[at].text == "("), None)
        if token.text == ")" and start and _is_remark(kept[start:]):
            remarks.append(spell(kept[start:]))
            del kept[start:]
    return (tuple(kept), remarks) if remarks else None


def rules_in_brackets(blocks: Iterable[Block]) -> Iterator[Diagnostic]:
    """A note for each reminder that reads as a limit, which its writer may expect to hold."""
    for block in (each for each in blocks if each.reminders):
        for line in (each for top in block.lines for each in top.walk()):
            for reminder in filter(_sets_a_rule, line.reminders):
                message = f"'{reminder}' reads as a rule, but a whole sentence in brackets is not run."
                hint = "If it is more than a reminder, make it part of the sentence before."
                yield Diagnostic("no-phrase", message, line.span, hint, (block.title,), severity="note")
