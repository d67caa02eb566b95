"""What passes between the server and its workers."""

from __future__ import annotations

from dataclasses import dataclass

from ...dsl.sources import Sources
from ..drafting.terms import Term as Term
from ..editing.headers import Card as Card
from ..writing.plans import CardChange as CardChange
from ..writing.plans import Change as Change
from ..writing.plans import Plan as Plan
from ..writing.plans import Rewording as Rewording
from ..writing.plans import TextChange as TextChange


@dataclass(frozen=True)
class Edition:
    """A game's text at one moment. A page that sees a new `version` reloads."""

    version: str
    name: str
    options: tuple[str, ...]
    sources: Sources
    rulebook: str = ""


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
