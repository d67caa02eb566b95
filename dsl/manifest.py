"""Read `game.yaml` and check it against its JSON Schema."""

from __future__ import annotations

import difflib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .diagnostics import Diagnostic, Span, TextError
from .documents import Node, read_yaml
from .tables.model import Settings

_TYPE_NAMES = {"object": "a set of 'key: value' lines", "array": "a list, such as [a, b]", "string": "text"}


@dataclass(frozen=True)
class Listed:
    """A path or a library's name, as the game gives it."""

    pattern: str
    span: Span


@dataclass(frozen=True)
class Contents:
    """What a game is made of, or what one of its options adds."""

    use: tuple[Listed, ...]
    rules: tuple[Listed, ...]
    cards: tuple[tuple[Listed, Settings], ...]


@dataclass(frozen=True)
class Manifest:
    title: str
    main: Contents
    options: dict[str, Contents]


def read_manifest(text: str, file: str) -> Manifest:
    root = read_yaml(text, file)
    data = root.plain()
    if errors := sorted(dict.fromkeys(_schema_errors(data, root)), key=lambda error: error.span):
        raise TextError(*errors)
    options = {name: _contents(root.at("options", name)) for name in data.get("options", {})}
    return Manifest(data.get("title", ""), _contents(root), options)


def _contents(owner: Node) -> Contents:
    data = owner.plain()

    def nodes(key: str) -> list[Node]:
        return [owner.at(key, index) for index in range(len(data.get(key, ())))]

    use, rules = (tuple(Listed(node.plain(), node.span) for node in nodes(key)) for key in ("use", "rules"))
    return Contents(use, rules, tuple(map(_table, nodes("cards"))))


def _table(node: Node) -> tuple[Listed, Settings]:
    if not isinstance(node.value, dict):
        return Listed(node.plain(), node.span), Settings()
    given = node.plain()
    for key in given.keys() & {"tab", "kind", "text", "skip", "keep", "unused"}:
        given[key] = (given[key],) if isinstance(given[key], str) else tuple(given[key])
    if isinstance(given.get("numbers"), list):
        given["numbers"] = {name: name for name in given["numbers"]}
    spans = {key: each.span for key, each in node.value.items()}
    return Listed(given.pop("file"), spans["file"]), Settings(**given, spans=spans)


def _schema_errors(data: Any, root: Node) -> Iterable[Diagnostic]:
    from jsonschema import Draft202012Validator  # Slow to import, and a manifest in the cache never needs it.

    schema = json.loads(Path(__file__).with_name("manifest.schema.json").read_text(encoding="utf-8"))
    for error in Draft202012Validator(schema).iter_errors(data):
        path = tuple(error.absolute_path)
        keys = [key for key in path if isinstance(key, str)]
        where = f"'{'.'.join(keys)}'" if keys else "The manifest"
        where = f"An item of {where}" if path and isinstance(path[-1], int) else where
        span = root.at(*path).span
        rule: Any = error.validator_value
        if error.validator == "additionalProperties":
            yield from _unknown_keys(error.instance, error.schema, where, root.at(*path))
        elif error.validator == "type":
            wanted = " or ".join(_TYPE_NAMES[name] for name in ([rule] if isinstance(rule, str) else rule))
            hint = "Put quotation marks around text that starts with { or [." if "string" in rule else "Rewrite it so."
            yield Diagnostic("schema", f"{where} must be {wanted}.", span, hint)
        elif error.validator == "enum":
            yield Diagnostic("schema", f"{where} cannot be this.", span, f"Write {' or '.join(map(repr, rule))}.")
        elif error.validator == "anyOf":
            yield Diagnostic("schema", f"{where} lists no rule files.", span, "Add 'rules: [main.rules]'.")
        elif error.validator == "required":
            yield Diagnostic("schema", f"{where} names no file.", span, "Add 'file: cards.csv'.")
        else:
            yield Diagnostic("schema", f"{where} is empty.", span, "Give it a value, or remove it.")


def _unknown_keys(mapping: Any, schema: Any, where: str, node: Node) -> Iterable[Diagnostic]:
    known = list(schema["properties"])
    for key in (key for key in mapping if key not in known):
        close = difflib.get_close_matches(key.lower(), known, 1)
        hint = f"Did you mean '{close[0]}'?" if close else f"The keys here are: {', '.join(known)}."
        yield Diagnostic("schema", f"{where} has an unknown key, '{key}'.", node.at(key).span, hint)
