"""What passes between the server and its workers."""

from __future__ import annotations

from dataclasses import dataclass

from ...dsl.sources import Sources


@dataclass(frozen=True)
class Edition:
    """A game's text at one moment. A page that sees a new `version` reloads."""

    version: str
    name: str
    options: tuple[str, ...]
    sources: Sources


@dataclass(frozen=True)
class Card:
    """A card or rule that is being tried, and is in no file. `kind` is a kind's name, or "rule"."""

    kind: str
    name: str
    text: str


@dataclass(frozen=True)
class Row:
    """One line of a ruling. `field` is what stands before its colon, such as "given" or "chance 1/2"."""

    field: str
    text: str


class JobError(Exception):
    """A job that gave no result. `status` is for HTTP."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message, status)
        self.message, self.status = message, status
