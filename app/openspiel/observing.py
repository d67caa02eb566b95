"""What a seat knows, as OpenSpiel's strings and tensors."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any
from zlib import crc32

import numpy

from .tree import Node

_FEATURES = 512
# What stands apart in a line of the state, such as "3 coins" or "Penny x2".
_ITEM = re.compile(r"(?:[^,(]|\([^)]*\))+")
_COUNT = re.compile(r"^-?\d+ | x\d+$")


def _asked(node: Node, player: int) -> list[str]:
    if node.player != player:
        return []
    return [*(f"Picked: {label}" for label in node.picked), f"Options: {' | '.join(move.label for move in node.moves)}"]


def _counts(lines: list[str]) -> Iterator[tuple[str, float]]:
    holder = ""
    for line in lines:
        head, _, rest = line.partition(": ")
        holder = holder if line.startswith(" ") else head
        for item in map(str.strip, _ITEM.findall(rest)):
            count = _COUNT.search(item)
            yield (
                f"{holder}/{head}/{_COUNT.sub('', item).removesuffix('s')}",
                float(count[0].strip(" x")) if count else 1.0,
            )


class Observer:
    """With `recall`, all that the seat has been told; without, how the table looks to it. A tensor hashes the words."""

    def __init__(self, recall: bool) -> None:
        self._recall = recall
        self.tensor = numpy.zeros(_FEATURES * (1 + recall), numpy.float32)
        self.dict = dict(zip(("table", "history"), self.tensor.reshape(-1, _FEATURES), strict=False))

    def string_from(self, state: Any, player: int) -> str:
        node: Node = state.node
        told = [step.text for step in node.spot.account(player).steps] if self._recall else node.spot.table(player)
        return "\n".join([f"Seat {player + 1}", *told, *_asked(node, player)])

    def set_from(self, state: Any, player: int) -> None:
        node: Node = state.node
        self.tensor.fill(0)
        labels = [move.label for move in node.moves if node.player == player]
        words = [f"Seat {player + 1}", *_asked(node, player)[:-1], *labels]
        self._add("table", [*_counts(node.spot.table(player)), *((each, 1.0) for each in words)])
        if self._recall:
            self._add("history", [(f"{at} {x.text}", 1.0) for at, x in enumerate(node.spot.account(player).steps)])

    def _add(self, part: str, features: list[tuple[str, float]]) -> None:
        codes = numpy.array([crc32(words.encode(errors="replace")) for words, _ in features], numpy.int64)
        amounts = numpy.array([amount for _, amount in features]) * (1 - 2 * (codes >> 31))
        numpy.add.at(self.dict[part], codes % _FEATURES, amounts)
