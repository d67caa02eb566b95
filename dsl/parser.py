"""Text to lines: indentation is read here, and each line is parsed by the Lark grammar."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from sys import intern
from typing import TYPE_CHECKING, NamedTuple

from . import limits
from .diagnostics import Diagnostic, Span
from .syntax import Line, Token, Tokens

if TYPE_CHECKING:
    import lark

# One character for one, so that columns stay true.
_PLAIN = str.maketrans(dict(zip("‘’“”„−‑\u00a0\u202f\u200b\ufeff", '\'\'"""--    ', strict=True)))
_RAW_FIELD = re.compile(r"(source|id|answer|reason|playing)\s*(:)", re.IGNORECASE)
# What starts a line of its own, however far it is indented.
_FIELD = re.compile(
    r"(given|playing|when|choosing|rolling|then|possibly|refused|stops|prefer|answer|source|id|basis|reason|printed"
    r"|(chance|average) [^:]{0,20}\d[^:]{0,20})\s*:"
)
_ANY_WORDS = re.compile(r"(source|id|alias|tags|use)\s*:\s*(?=\S)", re.IGNORECASE)
_QUESTION = re.compile(r'(ruling)\s+(".*?")\s*(?=:\s*(?:$|\w[\w /]*:)|$)', re.IGNORECASE)
_PLAIN_LINE = re.compile(r"(?:(?:[A-Za-z]+(?:'s)?|[0-9]+)[,:.]?(?: |$))+")
_PLAIN_TOKEN = re.compile(r"(?P<word>[A-Za-z]+)|(?P<number>[0-9]+)|(?P<possessive>'s)|(?P<symbol>[,:])|\.")
# A named tuple from all its fields, in half the time that its constructor takes.
_make = tuple.__new__
_BRACKET_ADVICE = "Check that every quotation mark and bracket on the line has its partner."


@cache
def _grammar() -> lark.Lark:
    import lark  # Slow to import, and a game that is in the cache never needs it.

    text = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return lark.Lark(text, parser="lalr", lexer="basic", start="line")


@dataclass
class _Open:
    line: Line
    indent: int
    raw: bool
    child_indent: int | None = None
    children: list[Line] = field(default_factory=list)


def split_lines(text: str) -> list[str]:
    return re.split(r"\r\n|\r|\n", text)


@lru_cache(maxsize=256)
def parse(text: str, file: str) -> tuple[Line, ...]:
    """The top-level lines of a file. A line that does not parse carries its error, and the rest go on."""
    stack = [_Open(Line("", Span(file, 0, 0, 0)), -1, raw=False)]

    def close() -> None:
        done = stack.pop()
        done.line.children = tuple(done.children)
        stack[-1].children.append(done.line)

    for number, written in enumerate(split_lines(text), 1):
        plain = written.translate(_PLAIN).rstrip()
        content = plain.lstrip()
        if not content or content.startswith("#"):
            continue
        margin = len(plain) - len(content)
        indent = len(plain[:margin].expandtabs(4))
        span = Span(file, number, margin + 1, len(plain) + 1)
        while stack[-1].indent >= indent:
            close()
        if stack[-1].raw and _has_strayed(content, indent, stack):
            while stack[-1].raw:
                close()
        parent = stack[-1]
        line = Line(content, span) if parent.raw else parse_line(content, span)
        if parent.child_indent is None:
            parent.child_indent = indent
        if indent != parent.child_indent and not parent.raw:
            message = "This line is not indented like the ones beside it."
            line = replace(line, error=Diagnostic("syntax", message, span, "Line it up with the line it belongs with."))
        if len(stack) > limits.NESTING:
            message = f"Blocks are nested more than {limits.NESTING} deep."
            parent.children.append(replace(line, error=Diagnostic("limit", message, span, "Name a part with 'to'.")))
            continue
        stack.append(_Open(line, indent, raw=parent.raw or bool(_RAW_FIELD.match(content))))
    while len(stack) > 1:
        close()
    return tuple(stack[0].children)


def _has_strayed(content: str, indent: int, stack: list[_Open]) -> bool:
    """Whether a line is under a field of free text only because its indentation slipped."""
    owner = next(each for each in stack if each.raw)
    is_prose = owner.line.text.lower().startswith(("answer", "reason", "playing"))
    if _FIELD.match(content.lower()):
        return True
    return not is_prose and (indent == owner.indent + 1 or indent < (owner.child_indent or 0))


def swallowed_lines(lines: Iterable[Line]) -> Iterator[Line]:
    """The lines under a field that takes any words, such as `source: ...`, that could as well be rules."""
    for top in (each for each in lines if not _QUESTION.match(each.text)):
        for line in top.walk():
            if line.children and (start := _ANY_WORDS.match(line.text)):
                for above, each in pairwise(line.walk()):
                    is_lined_up = start[1].lower() == "source" and each.span.column == line.span.column + start.end()
                    goes_on = is_lined_up or above.text.endswith((",", ";", ":"))
                    if start[1].lower() == "use" or (not goes_on and re.match(r"[A-Z+]|[\w ]+:\s", each.text)):
                        yield each


def parse_line(text: str, span: Span) -> Line:
    """One line, whose first character is at `span`."""

    def token(sort: str, start: int, end: int) -> Token:
        return Token(sort, text[start:end], Span(span.file, span.line, span.column + start, span.column + end))

    if len(text) > limits.LINE_CHARACTERS:
        message = f"This line is over {limits.LINE_CHARACTERS} characters long."
        return Line(text, span, error=Diagnostic("limit", message, span, "Split it into several lines."))
    if raw := _RAW_FIELD.match(text):
        head = (token("word", *raw.span(1)), token("symbol", *raw.span(2)))
        value = text[raw.end() :].lstrip()
        return Line(text, span, (head + ((token("string", len(text) - len(value), len(text)),) if value else ()),))
    if question := _QUESTION.match(text):
        rest = parse_line(text[question.end() :], span._replace(column=span.column + question.end()))
        head = (token("word", *question.span(1)), token("string", *question.span(2)))
        first, *others = rest.sentences or ((),)
        return replace(rest, text=text, span=span, sentences=(head + first, *others))
    if text.count("(") > limits.NESTING and _depth(text) > limits.NESTING:
        message = f"Brackets are nested more than {limits.NESTING} deep."
        return Line(text, span, error=Diagnostic("limit", message, span, "Name a part with 'Let'."))
    shape = _shape(text)
    if isinstance(shape, int):
        return _unreadable(text, span, shape)
    file, number, margin, _ = span
    sentences = [
        tuple(
            [
                _make(Token, (sort, x, _make(Span, (file, number, margin + at, margin + at + len(x))), ()))
                for sort, x, at in words
            ]
        )
        for words in shape.sentences
    ]
    return Line(text, span, tuple(sentences), (), shape.reminders, shape.bullet, shape.closed, _too_big(sentences))


def _depth(text: str) -> int:
    depth = deepest = 0
    for bracket in re.findall(r"[()]", text):
        depth += 1 if bracket == "(" else -1
        deepest = max(deepest, depth)
    return deepest


def _unreadable(text: str, span: Span, offset: int) -> Line:
    mark = text[offset]
    place = Span(span.file, span.line, span.column + offset, span.column + offset + 1)
    if mark in '"({[':
        message, hint = f"This {mark} is never closed.", _BRACKET_ADVICE
    elif mark in ")}]":
        message, hint = f"This {mark} closes nothing.", _BRACKET_ADVICE
    else:
        message, hint = f"A sentence cannot start with '{mark}'.", "Remove it."
    # The words before the fault still tell which block or field this is.
    readable = parse_line(text[:offset], span).sentences if offset else ()
    return Line(text, span, readable, error=Diagnostic("syntax", message, place, hint))


# A token's sort, its text, and how far along the line it is.
_Word = tuple[str, str, int]


class _Shape(NamedTuple):
    """What a line's text parses to, wherever it is written."""

    sentences: list[list[_Word]]
    reminders: tuple[str, ...]
    bullet: bool
    closed: bool


@lru_cache(maxsize=4096)
def _shape(text: str) -> _Shape | int:
    """Or else how far along the line the fault is."""
    if _PLAIN_LINE.fullmatch(text):
        # Plain words and numbers are not worth loading the grammar for, nor running it on.
        runs: list[list[_Word]] = [[]]
        for each in _PLAIN_TOKEN.finditer(text):
            if each.lastgroup:
                runs[-1].append((each.lastgroup, intern(each[0]), each.start()))
            else:
                runs.append([])
        return _Shape([*filter(None, runs)], (), bullet=False, closed=not runs[-1])
    import lark

    try:
        tree = _grammar().parse(text)
    except lark.UnexpectedInput as error:
        at_end = isinstance(error, lark.UnexpectedToken) and error.token.type == "$END"
        return max(text.rfind("("), 0) if at_end else min(max(error.column - 1, 0), len(text) - 1)
    sentences: list[list[_Word]] = []
    reminders: list[str] = []
    closed = True
    for node in tree.children:
        if not isinstance(node, lark.Tree):
            closed = True
            continue
        current: list[_Word] = []
        for item in node.children:
            leaves = item.scan_values(lambda _: True) if isinstance(item, lark.Tree) else (item,)
            inner = [(intern(leaf.type.lower()), intern(str(leaf)), leaf.start_pos or 0) for leaf in leaves]
            if len(inner) > 1 and (inner[-2][0] == "stop" or len(node.children) == 1):
                reminders.append(text[inner[0][2] : inner[-1][2] + 1])
                if current and current[-1][1] != ":":
                    sentences.append(current)
                    current = []
            else:
                current += inner
        if current:
            sentences.append(current)
        closed = not current
    bullet = any(isinstance(node, lark.Token) and node.type == "BULLET" for node in tree.children)
    return _Shape(sentences, tuple(reminders), bullet, closed)


def _too_big(sentences: list[Tokens]) -> Diagnostic | None:
    for sentence in sentences:
        for token in sentence:
            if token.sort in ("number", "dice") and len(token.text) > limits.NUMBER_DIGITS:
                message = f"This number has more than {limits.NUMBER_DIGITS} digits."
                return Diagnostic("limit", message, token.span, "Use a smaller one.")
    return None


def parse_inside(token: Token) -> Line:
    """The text within a token's quotation marks, braces or brackets."""
    return parse_line(token.text[1:-1], token.span._replace(column=token.span.column + 1, end=token.span.end - 1))
