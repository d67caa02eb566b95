"""Line breaks in cells of rules text: the end of an ability in some sheets, and only a wrap in others."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import pairwise

_ENDED = re.compile(r"""[.!?…]["')\]]*$|\)$""")
_BULLET = re.compile(r"[-*•] ")
_UNFINISHED = re.compile(
    r"(?:,|\b(?:a|an|the|to|of|and|or|your|their|its|each|for|from|with|into|onto|than|then|if|another|any|may|by|at"
    r"|has|have|gains?|gets?|is|are|until|when|whenever))$"
)
# Text that governs whatever else is on its line.
_GOVERNING = re.compile(
    r"(?:^|[.!] )(?:when|whenever|after|at the|once|the (?:first|next) time|as soon)\b|\bwould\b|:", re.I
)
_TIED = re.compile(r"(?:then|if (?:you|they) (?:do|don't|can't|did)|if not|otherwise|it|they|that|those)\b", re.I)


def _is_wrap(before: str, after: str, capitalised: bool) -> bool:
    """Whether the break is plainly in the middle of a sentence."""
    if _ENDED.search(before[-8:]) or _BULLET.match(after) or before.endswith(":"):
        return False
    return (capitalised and after[0].islower()) or bool(_UNFINISHED.search(before[-20:]))


def _paragraphs(cell: str) -> list[list[str]]:
    return [paragraph.split("\n") for paragraph in cell.split("\n\n")]


class Breaks:
    """How one table's text is broken. `stated` is the `newlines` setting."""

    def __init__(self, cells: Iterable[str], stated: str | None) -> None:
        texts = set(cells)
        self.stated = stated
        pairs = [
            (before, after, not lines[0][0].islower())
            for cell in texts
            if "\n" in cell
            for lines in _paragraphs(cell)
            for before, after in pairwise(lines)
        ]
        self.has_breaks = bool(pairs)
        self.wraps = any(_is_wrap(*pair) for pair in pairs if not pair[0].endswith(","))
        # The words that this sheet writes with a capital even within a sentence.
        within = (re.findall(r"(?<=[a-z\d,] )[A-Z]\w+", cell) for cell in (texts if self.wraps else ()))
        self.terms = {word.removesuffix("s") for words in within for word in words}

    @property
    def remark(self) -> str:
        if self.stated or not self.has_breaks:
            return ""
        if self.wraps:
            return "Line breaks within a sentence are taken for wraps. To settle them all, set newlines: wraps or stops"
        return "A line break is taken to end an ability. If it only wraps the text, set newlines: wraps"

    def lines(self, cell: str) -> list[tuple[str, bool]]:
        """Each line of the text, and whether it might instead belong to the one before."""
        found: list[tuple[str, bool]] = []
        for first, *others in _paragraphs(cell):
            found.append((first, False))
            is_list = is_under_colon = False
            for line in others:
                before, is_doubtful = found[-1]
                is_list = is_list or bool(re.search(r"(?i)\bchoose\b[^.:]{0,30}:$", before[-50:]))
                # Bonuses on the lines under a colon all belong to it.
                is_under_colon = line[0] == "+" and (is_under_colon or before.endswith(":")) and not is_list
                if is_list and not _BULLET.match(line) and self.stated != "wraps" and not self.wraps:
                    found.append((f"- {line}", False))
                elif not _BULLET.match(line) and (is_under_colon or self.joins(before, line, not first[0].islower())):
                    found[-1] = f"{before}{'' if re.search(r'[a-z]-$', before[-2:]) else ' '}{line}", is_doubtful
                else:
                    found.append((line, self.is_doubtful(before, line)))
        return found

    def joins(self, before: str, after: str, capitalised: bool) -> bool:
        if self.stated == "wraps" or before.endswith((":", ",")):
            return True
        if self.stated:
            return False
        if not self.wraps:
            return after.startswith("Then ") and before.endswith(".")
        if _ENDED.search(before[-8:]):
            return bool(_TIED.match(after))
        if _is_wrap(before, after, capitalised) or after[0].islower():
            return True
        if word := re.match(r"[A-Z]\w*", after):
            is_term = word[0].removesuffix("s") in self.terms or (before[-1].isdigit() and not after[word.end() :][1:])
            return is_term and not re.match(r"[\w ]{1,20}:", after)
        return not (after[0] in "+-–" and before[0] in "+-–")

    def is_doubtful(self, before: str, after: str) -> bool:
        """In a sheet that wraps, a break after a full stop may be either, and after a trigger it matters which."""
        if self.stated or not self.wraps or _BULLET.match(after) or after[0] == "(":
            return False
        return bool(_GOVERNING.search(before)) and not _GOVERNING.search(after.partition(". ")[0])
