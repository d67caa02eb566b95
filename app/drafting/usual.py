"""Read usual.yaml, which has what card games commonly mean by a word."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path
from typing import Any

import yaml


@cache
def usual() -> dict[str, Any]:
    text = Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8")
    found: dict[str, Any] = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    return found


def is_usual(topic: str, word: str) -> bool:
    return bool(re.fullmatch(usual()[topic], word.lower()))


def timing_of(label: str) -> str | None:
    name = " ".join(re.findall(r"\w+", label.lower().replace("upon ", "on ")))
    return next((timing for timing, names in usual()["labels"].items() if re.fullmatch(names, name)), None)
