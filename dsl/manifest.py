"""Read `game.yaml` and check it against its JSON Schema."""

from __future__ import annotations

import difflib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from . import limits
from .diagnostics import Diagnostic, Span, TextError, problem

_TYPE_NAMES = {"object": "a set of 'key: value' lines", "array": "a list, such as [a.rules]", "string": "text"}


@dataclass(frozen=True)
class Listed:
    """A path as the manifest gives it."""

    pattern: str
    span: Span


@dataclass(frozen=True)
class Manifest:
    title: str
    rules: tuple[Listed, ...]
    options: dict[str, tuple[Listed, ...]]


def read_manifest(text: str, file: str) -> Manifest:
    spans: dict[tuple[str | int, ...], Span] = {(): Span(file, 1, 1, 2)}
    data = _load(text, file, spans)
    if errors := sorted(_schema_errors(data, spans), key=lambda error: error.span):
        raise TextError(*errors)

    def files(*path: str) -> tuple[Listed, ...]:
        owner = data["options"][path[1]] if path else data
        return tuple(Listed(name, spans[(*path, "rules", index)]) for index, name in enumerate(owner["rules"]))

    return Manifest(data.get("title", ""), files(), {name: files("options", name) for name in data.get("options", {})})


def _load(text: str, file: str, spans: dict[tuple[str | int, ...], Span]) -> Any:
    """Build the data from YAML's nodes, so that every scalar stays text and every value has a position."""

    def span_at(mark: Any, width: int = 1) -> Span:
        return Span(file, mark.line + 1, mark.column + 1, mark.column + 1 + width)

    def convert(node: yaml.Node, path: tuple[str | int, ...]) -> Any:
        if len(path) > limits.NESTING or len(spans) > 100_000:
            raise problem(
                "limit", "The manifest is too deeply nested.", span_at(node.start_mark), "Remove its aliases."
            )
        spans.setdefault(path, span_at(node.start_mark, len(node.value) if isinstance(node.value, str) else 1))
        if isinstance(node, yaml.SequenceNode):
            return [convert(item, (*path, index)) for index, item in enumerate(node.value)]
        if not isinstance(node, yaml.MappingNode):
            return node.value
        mapping: dict[str, Any] = {}
        for key, value in node.value:
            name = key.value if isinstance(key.value, str) else "?"
            span = span_at(key.start_mark, len(name))
            if name in mapping:
                raise problem("schema", f"The key '{name}' is given twice.", span, "Keep one of them.")
            spans[(*path, name)] = span
            mapping[name] = convert(value, (*path, name))
        return mapping

    try:
        root = yaml.compose(text, Loader=yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        message = f"The manifest is not valid YAML: {getattr(error, 'problem', None) or 'it cannot be read'}."
        hint = "Indent with spaces, and put quotation marks around text that has a colon or starts with *."
        raise problem("syntax", message, span_at(mark) if mark else spans[()], hint) from None
    return {} if root is None else convert(root, ())


def _schema_errors(data: Any, spans: dict[tuple[str | int, ...], Span]) -> Iterable[Diagnostic]:
    import jsonschema  # Slow to import, and a game in one file never needs it.

    schema = json.loads(Path(__file__).with_name("manifest.schema.json").read_text(encoding="utf-8"))
    for error in jsonschema.Draft202012Validator(schema).iter_errors(data):
        path = tuple(error.absolute_path)
        where = f"'{'.'.join(map(str, path))}'" if path else "The manifest"
        rule: Any = error.schema
        if error.validator == "additionalProperties":
            known = list(rule["properties"])
            instance: Any = error.instance
            for key in (key for key in instance if key not in known):
                close = difflib.get_close_matches(key, known, 1)
                hint = f"Did you mean '{close[0]}'?" if close else f"The keys here are: {', '.join(known)}."
                yield Diagnostic("schema", f"{where} has an unknown key, '{key}'.", spans[(*path, key)], hint)
        elif error.validator == "type":
            yield Diagnostic("schema", f"{where} must be {_TYPE_NAMES[rule['type']]}.", spans[path], "Rewrite it so.")
        elif error.validator == "required":
            yield Diagnostic("schema", f"{where} lists no rule files.", spans[path], "Add 'rules: [main.rules]'.")
        else:
            yield Diagnostic("schema", f"{where} is empty.", spans[path], "Name a rule file.")
