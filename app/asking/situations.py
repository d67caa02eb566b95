"""Put a ruling's lines back into words, with the named situations that they use."""

from __future__ import annotations

from collections.abc import Iterator

from ...compiler.build import Compiled
from ...compiler.elaborate.rulings import situation_lines
from ...dsl.syntax import Line
from .posing import SCRIPTS


def said(line: Line) -> str:
    """A line and those under it as one, with the full stops that line ends stood for."""
    *most, last = [each.text for each in line.walk() if each.text] or [""]
    return " ".join([*(text + "." if text[-1].isalnum() else text for text in most), last])


def situations_in(lines: tuple[Line, ...], compiled: Compiled) -> dict[str, tuple[Line, ...]]:
    """The named situations that these lines use, directly or through one another."""
    found: dict[str, tuple[Line, ...]] = {}
    waiting = list(lines)
    while waiting:
        for line in waiting.pop(0).walk():
            for tokens in (split[1] if (split := line.split()) else line).sentences:
                block = compiled.words.situations.get(compiled.words.keys(tokens))
                if block and block.name not in found:
                    found[block.name] = situation_lines(block.lines)
                    waiting += found[block.name]
    return found


def spelt_out(lines: tuple[Line, ...], compiled: Compiled) -> Iterator[str]:
    for line in lines:
        if line.text.lower().startswith(SCRIPTS) and line.children:
            yield f"{line.text} {', '.join(each.raw() for each in line.children)}"
        elif not line.text.lower().startswith("answer"):
            yield said(line)
        if line.text.lower().startswith("given"):
            for name, facts in situations_in((line,), compiled).items():
                yield f"({name}: {' '.join(map(said, facts))})"
