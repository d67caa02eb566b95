"""The inferred words that an answer rests on although no step of a run cites them, such as synonyms and counters."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from ...compiler.model.program import Block, Program
from ...dsl.words import stem

_NAMED = re.compile(r"(?:counter|number|status|zone|link) ([^,=]+?)(?: is |[,=]|$)|(.+) (?:means|adds nothing)")


def _plain(text: str) -> str:
    words = ("1" if each.isdigit() else stem(each) for each in re.findall(r"\w+|/", text))
    return f" {' '.join(words)} "


def _words(block: Block) -> Iterator[str]:
    if block.sort == "label":
        yield block.name
    for line in block.lines if block.sort in ("words", "extension", "convention") else ():
        if block.sort == "convention" and "1/1" in line.text:
            yield "1/1"
        elif found := _NAMED.match(line.text):
            yield from ((found[1] or found[2]).removesuffix(" N").strip().split(", "))


def words_rested_on(program: Program, blocks: Collection[Block]) -> set[str]:
    """Those that these blocks say, and that none of them declares."""
    doubtful = [
        word for each in program.blocks if each.basis != "stated" and each not in blocks for word in _words(each)
    ]
    said = [_plain(line.raw()) for block in blocks for line in block.lines] if doubtful else []
    return {word for word in doubtful if _plain(word).strip() and any(_plain(word) in each for each in said)}
