"""The syntax tree: a file is lines, a line is sentences and the lines indented under it, a sentence is tokens."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from .diagnostics import Diagnostic, Span


class Token(NamedTuple):
    """`sort` is the grammar's terminal in lower case, or "body" for the lines that follow a colon."""

    sort: str
    text: str
    span: Span
    lines: tuple[Line, ...] = ()


Tokens = tuple[Token, ...]


@dataclass(unsafe_hash=True)
class Line:
    """It is never changed once it is parsed, but a frozen dataclass takes four times as long to make."""

    text: str
    span: Span
    sentences: tuple[Tokens, ...] = ()
    children: tuple[Line, ...] = ()
    reminders: tuple[str, ...] = ()
    bullet: bool = False
    # False if the last sentence has no full stop, and so may run on into the next line.
    closed: bool = True
    error: Diagnostic | None = None

    @property
    def tokens(self) -> Tokens:
        return sum(self.sentences, ())

    def split(self) -> tuple[Tokens, Line] | None:
        """The words before a colon in the first sentence, and the line that is left after it."""
        if "halves" not in (known := vars(self)):
            known["halves"] = self._halves()
        halves: tuple[Tokens, Line] | None = known["halves"]
        return halves

    def _halves(self) -> tuple[Tokens, Line] | None:
        first = self.sentences[0] if self.sentences else ()
        for index, token in enumerate(first):
            if token.text == ":":
                offset = token.span.end - self.span.column
                text = self.text[offset:].lstrip()
                span = Span(self.span.file, self.span.line, self.span.end - len(text), self.span.end)
                sentences = tuple(filter(None, (first[index + 1 :], *self.sentences[1:])))
                return first[:index], Line(
                    text, span, sentences, self.children, self.reminders, False, self.closed, self.error
                )
        return None

    def body(self) -> tuple[Line, ...]:
        """What follows a colon as a list of lines, whether it was written inline or indented."""
        if self.sentences or self.error:
            return (self,)
        return ((replace(self, children=()),) if self.reminders else ()) + self.children

    def walk(self) -> Iterator[Line]:
        yield self
        for child in self.children:
            yield from child.walk()

    def raw(self) -> str:
        return " ".join(line.text for line in self.walk() if line.text)


def span_of(tokens: Sequence[Token]) -> Span:
    span = tokens[0].span
    file, line, column, end = span
    for token in tokens:
        if (other := token.span)[3] > end and other[1] == line and other[0] == file:
            end = other[3]
    return span if end == span[3] else Span(file, line, column, end)


def spell(tokens: Sequence[Token]) -> str:
    """The tokens as they were written."""
    if len(tokens) == 1 and tokens[0].sort != "body":
        return tokens[0].text
    parts: list[str] = []
    previous: Token | None = None
    for token in tokens:
        if token.sort == "body":
            continue
        if previous is not None:
            touching = previous.span[:2] == token.span[:2] and previous.span.end == token.span.column
            if not touching and token.text not in (",", ":") and token.sort != "possessive":
                parts.append(" ")
        parts.append(token.text)
        previous = token
    return "".join(parts)


def split_on(tokens: Sequence[Token], *marks: str) -> list[Tokens]:
    groups: list[list[Token]] = [[]]
    for token in tokens:
        if token.text.lower() in marks:
            groups.append([])
        else:
            groups[-1].append(token)
    return [tuple(group) for group in groups]
