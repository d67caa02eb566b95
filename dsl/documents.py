"""YAML and JSON as trees in which every scalar stays text (`No` is a word) and every value has a position."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from . import limits
from .diagnostics import Span, TextError, problem

_SPACES = str.maketrans(dict.fromkeys("\u00a0\u202f\u2007\ufeff", " "))
_JSON_MARK = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[^\s,:\[\]{}"]+|[\[\]{}]')
_YAML_HINT = "Indent with spaces, and put quotation marks around text that has a colon or starts with *, [ or {."


class Node(NamedTuple):
    """A value. Within a mapping, its span is that of its key. `written` is the text of a YAML `[...]` or `{...}`."""

    value: str | list[Node] | dict[str, Node]
    span: Span
    written: str = ""

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: node.plain() for key, node in self.value.items()}
        return self.value if isinstance(self.value, str) else [node.plain() for node in self.value]

    def at(self, *path: str | int) -> Node:
        inside: Any = self.value
        node: Node = inside[path[0]].at(*path[1:]) if path else self
        return node


def _too_deep(span: Span) -> TextError:
    return problem("limit", f"This is nested more than {limits.NESTING} deep.", span, "Flatten it.")


def _put(mapping: dict[str, Node], key: str, span: Span, value: Node) -> None:
    if key in mapping:
        message = f"The key '{key}' is given twice, on lines {mapping[key].span.line} and {span.line}."
        raise problem("schema", message, span, "Keep one of them.")
    mapping[key] = value._replace(span=span)


def read_yaml(text: str, file: str) -> Node:
    import yaml

    text = re.sub(r"\r\n?", "\n", text).translate(_SPACES)
    # Tabs can stand for spaces only where the two are not mixed.
    if not re.search(r"^ +[^\s#]", text, re.MULTILINE):
        text = re.sub(r"^\t+", lambda tabs: "  " * len(tabs[0]), text, flags=re.MULTILINE)
    try:
        return _Composer(text, file).document()
    except (yaml.YAMLError, UnicodeError) as error:
        mark = getattr(error, "problem_mark", None)
        line = min(mark.line, text.rstrip("\n").count("\n")) if mark else 0
        span = Span(file, line + 1, mark.column + 1, mark.column + 2) if mark else Span(file, 1, 1, 2)
        why = getattr(error, "problem", None) or "it has a character that YAML does not allow"
        if "nesting depth" in why:
            raise _too_deep(span) from None
        raise problem("syntax", f"This is not valid YAML: {why}.", span, _YAML_HINT) from None


class _Composer:
    """Works from the parser's events, so that no tag builds an object and the limits hold before anything is big."""

    def __init__(self, text: str, file: str) -> None:
        import yaml

        self.text, self.file = text, file
        self.events: Iterator[Any] = yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        # Each anchor's node, with the values and characters in it and its height.
        self.anchors: dict[str, tuple[Node, int, int, int]] = {}
        self.values = self.characters = self.aliased = self.deepest = 0

    def span(self, event: Any) -> Span:
        mark, width = event.start_mark, len(getattr(event, "value", "")) or 1
        return Span(self.file, mark.line + 1, mark.column + 1, mark.column + 1 + width)

    def document(self) -> Node:
        roots: list[Node] = []
        for event in self.events:
            if type(event).__name__ == "DocumentStartEvent" and (root := self.node(next(self.events), 0)).value != "":
                if roots:
                    hint = "Remove the '---' line, and make one list or mapping of the two."
                    raise problem("syntax", "A second YAML document starts here.", self.span(event), hint)
                roots.append(root)
        return roots[0] if roots else Node({}, Span(self.file, 1, 1, 2))

    def node(self, event: Any, depth: int) -> Node:
        sort, span = type(event).__name__, self.span(event)
        if sort == "AliasEvent":
            return self.alias(event.anchor, span, depth)
        if depth > limits.NESTING:
            raise _too_deep(span)
        values, characters, deepest = self.values, self.characters, self.deepest
        self.values, self.deepest = values + 1, depth
        if self.values > limits.CELLS:
            raise problem("limit", f"This file has over {limits.CELLS:,} values.", span, "Split it into several.")
        if sort == "ScalarEvent":
            self.characters += len(event.value)
            node = Node(event.value, span)
        else:
            items = []
            while not type(inner := next(self.events)).__name__.endswith("EndEvent"):
                items.append(self.node(inner, depth + 1))
            written = self.text[event.start_mark.index : inner.end_mark.index] if event.flow_style else ""
            node = Node(items if sort == "SequenceStartEvent" else _mapping(items), span, written)
        if event.anchor:
            self.anchors[event.anchor] = node, self.values - values, self.characters - characters, self.deepest - depth
        self.deepest = max(self.deepest, deepest)
        return node

    def alias(self, anchor: str, span: Span, depth: int) -> Node:
        if anchor not in self.anchors:
            message = f"YAML takes '*{anchor}' for an alias, but no finished value above is marked '&{anchor}'."
            raise problem("syntax", message, span, _YAML_HINT)
        node, values, characters, height = self.anchors[anchor]
        self.values, self.characters = self.values + values, self.characters + characters
        self.aliased, self.deepest = self.aliased + values, max(self.deepest, depth + height)
        if self.aliased > limits.ALIAS_VALUES or self.characters > limits.FILE_BYTES:
            message = f"The aliases stand for over {limits.ALIAS_VALUES:,} values or {limits.FILE_BYTES:,} characters."
            raise problem("limit", message, span, "Use fewer aliases.")
        if self.deepest > limits.NESTING:
            raise _too_deep(span)
        return node._replace(span=span)


def _mapping(items: list[Node]) -> dict[str, Node]:
    own: dict[str, Node] = {}
    for key, value in zip(items[::2], items[1::2], strict=True):
        if not isinstance(key.value, str):
            raise problem("syntax", "A YAML key must be plain text.", key.span, _YAML_HINT)
        _put(own, key.value.strip(), key.span, value)
    if merged := own.pop("<<", None):
        for each in merged.value if isinstance(merged.value, list) else [merged]:
            if not isinstance(each.value, dict):
                raise problem("syntax", "In YAML, '<<' takes a mapping.", merged.span, "Write '<<: *name'.")
            own |= {key: value for key, value in each.value.items() if key not in own}
    return own


def read_json(text: str, file: str) -> Node:
    text = re.sub(r"\r\n?", "\n", text).translate(_SPACES)
    try:
        json.loads(text, strict=False, parse_int=str)
    except json.JSONDecodeError as error:
        span = Span(file, error.lineno, error.colno, error.colno + 1)
        hint = "Check the commas, quotation marks and brackets just before this."
        raise problem("syntax", f"This is not valid JSON: {error.msg.removesuffix(' at')}.", span, hint) from None
    except RecursionError:
        raise _too_deep(Span(file, 1, 1, 2)) from None
    marks = _json_marks(text, file)
    return _json_node(*next(marks), marks, 0)


def _json_marks(text: str, file: str) -> Iterator[tuple[str, Span]]:
    """The json module keeps no positions, so text that it has passed is walked again for them."""
    line, margin, seen = 1, -1, 0
    for number, mark in enumerate(_JSON_MARK.finditer(text)):
        if breaks := text.count("\n", seen, mark.start()):
            line, margin = line + breaks, text.rfind("\n", seen, mark.start())
        seen = mark.start()
        span = Span(file, line, seen - margin, mark.end() - margin)
        if number > limits.CELLS:
            raise problem("limit", f"This file has over {limits.CELLS:,} values.", span, "Split it into several.")
        yield mark[0], span


def _json_node(mark: str, span: Span, marks: Iterator[tuple[str, Span]], depth: int) -> Node:
    if mark not in ("[", "{"):
        return Node(json.loads(mark, strict=False) if mark[0] == '"' else "" if mark == "null" else mark, span)
    if depth > limits.NESTING:
        raise _too_deep(span)
    items = []
    while (inner := next(marks))[0] not in ("]", "}"):
        items.append(_json_node(*inner, marks, depth + 1))
    return Node(items if mark == "[" else _mapping(items), span)
