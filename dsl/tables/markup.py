"""A cell as the card would print it: the marks that layout programs read are taken out, and nothing else is."""

from __future__ import annotations

import html
import re
import unicodedata
from functools import lru_cache

_PLAIN = str.maketrans(
    dict(zip("‘’‚“”„−‑\t\v\u2028\u2029\x85", "'''\"\"\"-- \n\n\n\n", strict=True))
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff")
    # Full-width forms, as East Asian keyboards type them.
    | {chr(0xFEE0 + code): chr(code) for code in range(0x21, 0x7F)}
)
LINE_END = re.compile(r"\r\n?|\n")
_STYLES = "b|i|u|em|strong|span|font|small|big|center|nobr|sub|color|size|ul|ol"
_ATTRIBUTES = r"""(?:=[^<>]{0,200}|(?:\s+[\w-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s<>"']+)){0,20})\s*/?"""
_STYLE = re.compile(rf"</?({_STYLES}){_ATTRIBUTES}>", re.IGNORECASE)
_PARAGRAPH = re.compile(rf"</?(?:p|div|hr){_ATTRIBUTES}>|</li>", re.IGNORECASE)
_BREAK = re.compile(r"(?:</?br\s*/?>|\[br\]) ?(?:\r?\n)?|(?:\\r)?\\n|%n|\\13\\|(?:_x000D_)?(?:\r\n?|\n)", re.IGNORECASE)
_IMAGE = re.compile(r"""<img\s[^<>]{0,200}?src=["']?([^"'<>\s]+)[^<>]{0,200}>""", re.IGNORECASE)
_PAIRS = re.compile(r"\[([biu])\](.{1,500}?)\[/\1\]|(?<![\w*])(\*{1,3}|__)(?=[^\s*])([^*\n]{1,500}?)(?<=\S)\3(?![\w*])")
_ENTITY = re.compile(r"&#?\w{1,10};")
_IS_PLAIN = re.compile(r"[A-Za-z0-9.,:;!?()+/\"-]*(?: [A-Za-z0-9.,:;!?()+/\"'-]+)*")


@lru_cache(maxsize=4096)
def printed(cell: str) -> str:
    """Line breaks are kept, with a blank line between paragraphs."""
    if _IS_PLAIN.fullmatch(cell):
        return cell.strip()
    text = _PARAGRAPH.sub("\n\n", _BREAK.sub(lambda mark: mark[0] if mark[0] in ("%N", "\\N") else "\n", cell))
    # A capital alone in angle brackets, and never closed, is an icon.
    text = _STYLE.sub(lambda tag: tag[0] if tag[0] in ("<B>", "<U>", "<I>") and "</" not in cell else "", text)
    text = _IMAGE.sub(lambda tag: f"[{re.split(r'[/]', tag[1])[-1].partition('.')[0]}]", text.replace("<li>", "\n- "))
    text = _PAIRS.sub(lambda pair: pair[2] or pair[4], text)
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    text = unicodedata.normalize("NFC", text).translate(_PLAIN)
    # An apostrophe is how a spreadsheet is told that "+2 Cards" is no formula.
    text = re.sub(r"^'(?=[-+=])", "", text.strip())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(" ".join(line.split()) for line in text.split("\n")))


def one_line(text: str) -> str:
    return " ".join(text.split())
