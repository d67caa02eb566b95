"""A rulebook in text or Markdown: its sentence for a term, and the terms that it makes much of."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from ...dsl.tables.markup import printed
from ...dsl.words import stem

_LEAD = re.compile(r"^\s*(?:[-*+•]|\d+[.)]|#+|>)\s+")
_BOLD = re.compile(r"(?:\*\*|__)([^*_\n]{1,40}?):?(?:\*\*|__)")
_ENTRY = re.compile(r"(\[[^\]]{1,30}\]):? (.+)|([^\W\d][\w/' -]{0,40}?)(?::| [-–—=] | means )\s*(.+)")
_LONGEST = 300


def _keys(text: str) -> tuple[str, ...]:
    return tuple(stem(each) for each in re.findall(r"\w+", text) if each not in ("N", "X"))


def _paragraphs(text: str) -> Iterable[str]:
    """A line goes on the one above if that was only wrapped. A table's row is a term and its meaning."""
    text = re.sub(r"(?m)^\|.*\r?\n\|[-:| ]+\r?$", "", text)
    lines = [re.sub(r"^\|\s*([^|]+?)\s*\|(.*?)\|?$", r"- \1: \2", each.strip()) for each in text.splitlines()]
    joined = re.sub(r"(?<=[\w,;])\n(?=[a-z(])", " ", "\n".join(lines))
    return (printed(_LEAD.sub("", each).replace("`", "")) for each in joined.split("\n"))


class Rulebook:
    def __init__(self, text: str = "") -> None:
        self._text = text
        self.sentences: list[str] = []
        # Each term that has a glossary's entry: how it is spelt, the whole entry, and its meaning alone.
        self._entries: dict[tuple[str, ...], tuple[str, str, str]] = {}
        self._having: dict[str, list[int]] = {}
        for paragraph in _paragraphs(text):
            last: list[tuple[str, ...]] = []
            for sentence in filter(None, re.split(r"(?<=[.!?])\s+|, (?=\w+ = )", paragraph)):
                for key in set(_keys(sentence)):
                    self._having.setdefault(key, []).append(len(self.sentences))
                self.sentences.append(sentence)
                if (entry := _ENTRY.fullmatch(sentence)) and len((entry[1] or entry[3]).split()) <= 7:
                    names = [each for each in (entry[1] or entry[3]).split(" / ") if len(each.split()) <= 3]
                    last = [_keys(each) for each in names if _keys(each) not in self._entries]
                    self._entries |= {_keys(x): (x, sentence, entry[2] or entry[4]) for x in names if _keys(x) in last}
                    continue
                for term in last:
                    name, whole, meaning = self._entries[term]
                    self._entries[term] = name, f"{whole} {sentence}", f"{meaning} {sentence}"

    def __bool__(self) -> bool:
        return bool(self.sentences)

    def meaning(self, word: str) -> str:
        return self._entries.get(_keys(word), ("",) * 3)[2]

    def mentions(self, word: str) -> list[str]:
        wanted = _keys(word)
        having = (self.sentences[at] for at in self._having.get(wanted[0], ())) if wanted else ()
        return [each for each in having if f" {' '.join(wanted)} " in f" {' '.join(_keys(each))} "]

    def sentence(self, word: str) -> str:
        """Its entry, or else the first sentence that has it."""
        found = self._entries.get(_keys(word), ("",) * 3)[1] or next(iter(self.mentions(word)), "")
        return found if len(found) <= _LONGEST else found[: _LONGEST - 1] + "…"

    @cached_property
    def terms(self) -> list[str]:
        """What has an entry or is in bold, and what has a capital in the middle of a sentence and never lacks one."""
        inside = Counter(word for x in self.sentences for word in re.findall(r"(?<=[a-z\d,] )[A-Z][a-z]{2,}", x))
        plain = {stem(word) for each in self.sentences for word in re.findall(r"\b[a-z]+\b", each)}
        headings = {
            _keys(each) for each in re.findall(r"(?m)^\s*(?:#+ (.+)|\*\*[^*]+:\*\*|\*\*[^*]+\*\*\s*$)", self._text)
        }
        headings |= {_keys(each) for each in re.findall(r"(?m)^\*\*([^*]+?)(?::\*\*|\*\*\s*$)", self._text)}
        found = [*(each[0] for each in self._entries.values()), *_BOLD.findall(self._text)]
        found += (word for word in inside if stem(word) not in plain)
        named = {_keys(each): re.sub(r" [NX]$", "", each) for each in reversed(found)}
        return [*reversed([name for key, name in named.items() if key and key not in headings])]
