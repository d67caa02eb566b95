"""Lines for a terminal. Whatever a game or an asker wrote is shown as text, never as markup or control codes."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, TextIO

from ...dsl.words import printable as printable

if TYPE_CHECKING:
    from rich.console import Console

_WIDEST = 110
# Words, or words with a rich style.
Piece = str | tuple[str, str]


def cell_len(text: str) -> int:
    """Its width on a terminal."""
    from rich.cells import cell_len

    return cell_len(text)


def _terminal(stream: TextIO) -> Console | None:
    if not stream.isatty() and not {"FORCE_COLOR", "TTY_COMPATIBLE"} & os.environ.keys():
        return None
    from rich.console import Console  # Slow to import, and a pipe or a file never needs it.

    console = Console(file=stream, markup=False, emoji=False, highlight=False)
    return console if console.is_terminal else None


class Page:
    """Only a terminal gets colour and wrapping; in a pipe or a file each sentence stays on one line."""

    def __init__(self, stream: TextIO) -> None:
        self._stream, self._console = stream, _terminal(stream)
        self._lines: list[str] = []

    def shown(self, text: str) -> str:
        """The characters that will stand for this text."""
        encoding = getattr(self._stream, "encoding", None) or "utf-8"
        return printable(text).encode(encoding, "backslashreplace").decode(encoding)

    def say(self, *pieces: Piece, lead: Piece = "", wrap: bool = True) -> None:
        """`lead` starts the line, and what wraps hangs after it."""
        styled = [(self.shown(it), "") if isinstance(it, str) else (self.shown(it[0]), it[1]) for it in (lead, *pieces)]
        if (console := self._console) is None:
            self._lines.append("".join(words for words, _ in styled).rstrip() + "\n")
            return
        from rich.text import Text

        margin, text = Text.assemble(styled[0]), Text.assemble(*styled[1:])
        width = min(console.width, _WIDEST) - margin.cell_len
        for at, part in enumerate(text.wrap(console, width) if wrap and width > 20 else [text]):
            line = (Text(" " * margin.cell_len) if at else margin) + part
            line.rstrip()
            with console.capture() as capture:
                console.print(line, soft_wrap=True)
            self._lines.append(capture.get())

    def gap(self) -> None:
        if self._lines and self._lines[-1] != "\n":
            self._lines.append("\n")

    def write(self) -> None:
        self._stream.write("".join(self._lines))
        self._stream.flush()
