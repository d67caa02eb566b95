"""Read IR back as English."""

from __future__ import annotations

from .program import Program


def read_back(meaning: object, program: Program) -> str:
    return repr(meaning)
