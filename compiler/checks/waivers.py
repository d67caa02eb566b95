"""`waive: CODE in A and B`, with a `reason:`. It accepts each finding with that code that names all of those rules."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

from ...dsl.diagnostics import Diagnostic, Span, TextError, problem
from ...dsl.syntax import Line
from ...dsl.words import listed
from ..english.hints import did_you_mean
from ..model.program import Block, Program
from .codes import CODES, ERRORS, UNUSED_WAIVER, WAIVABLE

_SHAPE = "Write 'waive: order-conflict in Wages and Tax', with 'reason: ...' indented under it."
_HEAD = re.compile(r"(\S+)\s+in\s+(?=\S)", re.IGNORECASE)
_REASON = re.compile(r"reason\s*:", re.IGNORECASE)
_JOINT = re.compile(r"\s*,\s*(?:and\s+)?|\s+and\s+|\.?$", re.IGNORECASE)
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")
_NAMELESS = ("ruling", "situation", "policy", "waive", "basis", "words", "convention")


@dataclass(frozen=True)
class Waiver:
    code: str
    names: tuple[str, ...]
    reason: str
    span: Span

    def concerns(self, finding: Diagnostic) -> bool:
        return finding.code == self.code and {*map(_key, self.names)} <= {*map(_key, finding.rules)}


def _key(name: str) -> str:
    return " ".join(name.translate(_PLAIN_QUOTES).strip().strip('"').casefold().split())


def _part(line: Line, start: int, end: int) -> Span:
    return line.span._replace(column=line.span.column + start, end=line.span.column + end)


def _known_names(program: Program) -> dict[str, str]:
    blocks = [block for block in program.blocks if block.sort not in _NAMELESS]
    names = ["game", *program.attributes, *program.zones]
    names += (block.name for block in blocks)
    return {_key(name): name for name in names}


def _names(line: Line, at: int, known: dict[str, str]) -> Iterator[str]:
    """The longest name is taken each time, since a name may have a comma or an "and" in it."""
    text = line.text
    while at < len(text):
        joints = [*_JOINT.finditer(text, at)]
        joint = next((each for each in reversed(joints) if _key(text[at : each.start()]) in known), None)
        if joint is None:
            word = text[at : joints[0].start()]
            close = get_close_matches(_key(word), known, 1)
            hint = f"Did you mean '{known[close[0]]}'?" if close else "Name the rules as the finding does."
            raise problem("unknown-word", f"Nothing is called '{word}'.", _part(line, at, at + len(word)), hint)
        yield known[_key(text[at : joint.start()])]
        at = joint.end()


def _code(line: Line, code: str) -> str:
    span = _part(line, 0, len(code))
    if code in CODES and code not in WAIVABLE:
        what = "an error" if code in ERRORS else "about a waiver"
        raise problem("type-mismatch", f"'{code}' is {what}, and cannot be waived.", span, "Fix what it reports.")
    if code not in WAIVABLE:
        hint = did_you_mean(code, WAIVABLE, f"These can be waived: {', '.join(WAIVABLE)}.")
        raise problem("unknown-word", f"No finding has the code '{code}'.", span, hint)
    return code


def _waiver(block: Block, known: dict[str, str]) -> Waiver:
    lines, reasons = list[Line](), list[str]()
    pending = list(block.lines)
    while pending:
        line = pending.pop(0)
        if field := _REASON.match(line.text):
            reasons.append(line.raw()[field.end() :].strip())
        else:
            lines.append(line)
            pending[:0] = line.children
    if lines[1:]:
        raise problem("syntax", "A waiver has one line and a reason.", lines[1].span, _SHAPE)
    if not lines or not (head := _HEAD.match(lines[0].text)):
        raise problem("syntax", "This waiver does not say which finding it accepts.", block.span, _SHAPE)
    code = _code(lines[0], head[1].lower())
    names = tuple(dict.fromkeys(_names(lines[0], head.end(), known)))
    if not any(reasons):
        hint = "Indent a line under it: 'reason: why this is acceptable'."
        raise problem("syntax", "This waiver gives no reason.", block.span, hint)
    return Waiver(code, names, " ".join(reasons), block.span)


def read_waivers(program: Program) -> tuple[list[Waiver], list[Diagnostic]]:
    """The sound waivers, and the errors in the others."""
    blocks = [block for block in program.blocks if block.sort == "waive" and block.understood]
    known = _known_names(program) if blocks else {}
    waivers, errors = [], list[Diagnostic]()
    for block in blocks:
        try:
            waivers.append(_waiver(block, known))
        except TextError as error:
            errors += (replace(each, rules=(block.title,)) for each in error.diagnostics)
    return waivers, errors


def is_waived(finding: Diagnostic, waivers: Sequence[Waiver]) -> bool:
    """A note gathers unrelated suspects, so it goes only when every rule in it is waived."""
    names = {_key(name) for waiver in waivers if waiver.concerns(finding) for name in waiver.names}
    if finding.severity == "note" and (finding.status or finding.rules[1:]):
        return bool(names) and all(_key(rule) in names for rule in finding.rules)
    return bool(names) and finding.severity != "error"


def unused_waivers(
    waivers: Sequence[Waiver], findings: Sequence[Diagnostic], unread: Collection[str]
) -> Iterator[Diagnostic]:
    """Text that is `unread` was not checked, so nothing is known of a waiver that names it."""
    for waiver in waivers:
        if not any(map(waiver.concerns, findings)) and not any(name in unread for name in waiver.names):
            message = f"This waiver matches nothing: no {waiver.code} is found in {listed(waiver.names)}."
            hint = "Remove it, or name the rules as the finding now does."
            yield Diagnostic(UNUSED_WAIVER, message, waiver.span, hint, waiver.names, severity="warning")
