"""Lines for a terminal. Whatever a game or an asker wrote is shown as text, never as markup or control codes."""

from __future__ import annotations

from typing import TextIO

from rich.console import Console
from rich.text import Text

from ...dsl.words import printable as printable

_WIDEST = 110
# Words, or words with a rich style.
Piece = str | tuple[str, str]


class Page:
    """Only a terminal gets colour and wrapping; in a pipe or a file each sentence stays on one line."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._console = Console(file=stream, markup=False, emoji=False, highlight=False)
        self._lines: list[Text] = []

    def shown(self, text: str) -> str:
        """The characters that will stand for this text."""
        encoding = self._console.encoding
        return printable(text).encode(encoding, "backslashreplace").decode(encoding)

    def say(self, *pieces: Piece, lead: Piece = "", wrap: bool = True) -> None:
        """`lead` starts the line, and what wraps hangs after it."""
        margin, text = self._text(lead), Text().join(map(self._text, pieces))
        width = min(self._console.width, _WIDEST) - margin.cell_len
        wraps = wrap and self._console.is_terminal and width > 20
        for at, line in enumerate(text.wrap(self._console, width) if wraps else [text]):
            self._lines.append((Text(" " * margin.cell_len) if at else margin) + line)
            self._lines[-1].rstrip()

    def gap(self) -> None:
        if self._lines and self._lines[-1].plain:
            self._lines.append(Text())

    def _text(self, piece: Piece) -> Text:
        words, style = (piece, "") if isinstance(piece, str) else piece
        return Text.assemble((self.shown(words), style))

    def write(self) -> None:
        if self._console.is_terminal:
            with self._console.capture() as capture:
                for line in self._lines:
                    self._console.print(line, soft_wrap=True)
            self._stream.write(capture.get())
        else:
            self._stream.write("".join(f"{line.plain}\n" for line in self._lines))
        self._stream.flush()
