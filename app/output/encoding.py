"""Results as JSON."""

from __future__ import annotations

import json
from dataclasses import fields, is_dataclass
from fractions import Fraction


def as_data(result: object) -> dict[str, object]:
    """A result's fields by name. Fractions stay exact, as text such as "1/3"."""
    if not is_dataclass(result):
        raise TypeError(f"{type(result).__name__} has no JSON form")
    return {field.name: getattr(result, field.name) for field in fields(result)}


def to_json(data: object) -> str:
    """ASCII only, so that no terminal's encoding or control codes can bear on it."""
    return json.dumps(data, indent=2, default=lambda each: str(each) if isinstance(each, Fraction) else as_data(each))
