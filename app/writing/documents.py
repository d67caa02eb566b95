"""A text file that is about to be changed in a few places, and is otherwise kept byte for byte."""

from __future__ import annotations

import codecs
import re
from collections import Counter
from difflib import unified_diff
from functools import cached_property
from itertools import islice
from pathlib import Path

from ...dsl.diagnostics import RulewrightError
from ...dsl.files import decoded, read_bytes
from ...dsl.parser import split_lines
from ...dsl.tables.markup import LINE_END
from .disk import Write

# Python reads these with either order of bytes, and would write only one.
_MARKS = {
    "utf-16": {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"},
    "utf-32": {codecs.BOM_UTF32_LE: "utf-32-le", codecs.BOM_UTF32_BE: "utf-32-be"},
}


class Document:
    """Edits count in the text as it was read. `before` is None for a file that is yet to be made."""

    def __init__(self, path: Path, text: str, before: bytes | None = None, encoding: str = "utf-8") -> None:
        self.path, self.text, self.before, self._encoding = path, text, before, encoding
        self.lines = split_lines(text)
        self._edits: list[tuple[int, int, str]] = []
        self._added: list[str] = []

    @classmethod
    def read(cls, path: Path, stated: str | None = None, *, is_sheet: bool = False) -> Document:
        before = read_bytes(path)
        text, encoding = decoded(path, stated, is_sheet=is_sheet)
        return cls(path, text, before, "utf-8" if encoding == "ascii" else encoding)

    @cached_property
    def newline(self) -> str:
        """A sheet's cells may break their lines in another way than its rows do."""
        ends = LINE_END.findall(re.sub(r'"[^"]*"', "", self.text)) or LINE_END.findall(self.text)
        return max(counts := Counter(ends), key=counts.__getitem__, default="\n")

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(each.end() for each in LINE_END.finditer(self.text))]

    def offset(self, line: int, column: int = 1) -> int:
        return self._starts[line - 1] + column - 1

    def end_of(self, line: int) -> int:
        return self.offset(line) + len(self.lines[line - 1])

    def splice(self, start: int, end: int, text: str) -> None:
        self._edits.append((start, end, text))

    def put(self, first: int, last: int, lines: list[str]) -> None:
        """In the place of whole lines."""
        start, end = self.offset(first), self.end_of(last)
        if not lines:
            end = self.offset(last + 1) if last < len(self.lines) else end
        self.splice(start, end, self.newline.join(lines))

    def insert_after(self, line: int, lines: list[str]) -> None:
        self.splice(self.end_of(line), self.end_of(line), "".join(self.newline + each for each in lines))

    def append(self, block: str) -> None:
        self._added.append(self.newline.join(split_lines(block.strip("\n").rstrip())) + self.newline)

    def edited(self) -> str:
        pieces, done = [], 0
        for start, end, new in sorted(self._edits, key=lambda each: each[:2]):
            pieces += [self.text[done:start], new]
            done = max(done, end)
        text = "".join(pieces) + self.text[done:]
        for block in self._added:
            ends = len(LINE_END.findall(text[len(text.rstrip()) :]))
            text += self.newline * max(2 - ends, 0) * bool(text.strip()) + block
        return text

    def write(self) -> Write:
        marks = _MARKS.get(codecs.lookup(self._encoding).name, {}).items()
        mark, encoding = next((x for x in marks if (self.before or b"").startswith(x[0])), (b"", self._encoding))
        advice = "Save that file as UTF-8 first."
        try:
            old, new = (mark + text.encode(encoding) for text in (self.text, self.edited()))
        except UnicodeEncodeError as error:
            letter = error.object[error.start]
            raise RulewrightError(f"{self.path.name} is in {encoding}, which has no {letter!r}. {advice}") from None
        if self.before not in (None, old):
            raise RulewrightError(f"{self.path.name} cannot be written back in {encoding} just as it is. {advice}")
        return Write(self.path, self.before, new)

    def difference(self, *, is_whole: bool = False) -> list[str]:
        """Lines that start with "+", "-", a space, or "@" between stretches."""
        old, new = [] if is_whole else split_lines(self.text.rstrip()), split_lines(self.edited().rstrip())
        return [*islice(unified_diff(old, new, n=1, lineterm=""), 3, None)]
