"""Read one file, as bytes or as text."""

from __future__ import annotations

import re
from pathlib import Path

from . import limits
from .diagnostics import Diagnostic, RulewrightError, Span, unread

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp932", "gb18030"),
)
# Only spreadsheet programs still save this one, and its accents are Windows's apostrophes.
_OF_SHEETS = ("mac-roman",)


def read_bytes(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise RulewrightError(f"{path} is not an ordinary file. Give a .rules file or a game's folder.")
        with path.open("rb") as stream:
            data = stream.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise RulewrightError(f"{path} cannot be read: {error.strerror}. Check its permissions.") from None
    if len(data) > limits.FILE_BYTES:
        raise RulewrightError(f"{path} is over the limit of {limits.FILE_BYTES:,} bytes. Split it into several files.")
    return data


def read_text(path: Path) -> str:
    return decoded(path)[0]


def decoded(path: Path, stated: str | None = None, *, is_sheet: bool = False) -> tuple[str, str]:
    """A file's text and its encoding."""
    return text_in(read_bytes(path), str(path), stated, is_sheet=is_sheet)


def text_in(data: bytes, path: str, stated: str | None = None, *, is_sheet: bool = False) -> tuple[str, str]:
    if not stated and data and data.isascii() and b"\0" not in data:
        return data.decode(), "ascii"
    from chardet import detect

    known = _ENCODINGS + _OF_SHEETS * is_sheet
    encoding = stated or detect(data, max_bytes=limits.FILE_BYTES, include_encodings=known)["encoding"] or "utf-8"
    what = f"text in the encoding '{stated}'" if stated else "a text file"
    refusal = RulewrightError(f"{path} is not {what}. Save it as plain text in UTF-8.")
    try:
        text = data.decode(encoding)
    except (ValueError, LookupError):
        raise refusal from None
    if "\0" in text:
        raise refusal
    return text, encoding.lower()


def guessed_letters(text: str, encoding: str, file: str, *, is_sheet: bool) -> list[Diagnostic]:
    """A warning, unless the bytes leave no doubt or were read as Windows-1252, which most such files are."""
    word = (
        None
        if encoding.startswith("utf") or text.isascii()
        else re.search(r"[A-Za-z]{0,20}[^\0-\x7f][^\s,;\"]{0,20}", text)
    )
    if word is None:
        return []
    data = text.encode(encoding, "replace")
    if data.decode("cp1252", "replace") == text and data.decode("utf-8", "ignore").isascii():
        return []
    line = len(re.findall(r"\r\n?|\n", text[: word.start()])) + 1
    message = f"{file} is not in UTF-8, so its letters are a guess. Read as {encoding}, it has '{word[0]}'."
    other = f", or give this table 'encoding: {encoding}' in game.yaml. If that word is wrong, try windows-1252"
    hint = f"Save it as UTF-8{(other + ' or mac-roman') * is_sheet}."
    return [unread(message, Span(file, line, 0, 0), hint)]
