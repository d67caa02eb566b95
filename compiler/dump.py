"""Show the IR itself, as plain data or as an indented tree. Its shape is not stable."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from ..dsl.diagnostics import Span
from .build import Compiled
from .core.footprints import Footprint, Footprints
from .explanations import template_part
from .lookup import Declared, declarations, look_up
from .lowering.book import Lowering
from .model import ir
from .model.program import Block, Definition, Die, Kind, Routine, Rule
from .model.trees import field_names

_WIDTH = 100


def dump(compiled: Compiled, name: str | None = None) -> dict[str, Any]:
    """Every declaration, or those that go by a name. The result is ready for `json.dumps`."""
    program = compiled.program
    footprints = Footprints(Lowering(program))
    found = sorted(declarations(compiled), key=lambda each: each[0].span) if name is None else look_up(compiled, name)
    return {"title": program.title, "blocks": [_block(*each, compiled, footprints) for each in found]}


def _block(block: Block, declared: Declared, compiled: Compiled, footprints: Footprints) -> dict[str, Any]:
    details: dict[str, Any] = {}
    trees: list[tuple[str, ir.Node]] = []
    if isinstance(declared, Kind | Rule):
        trees = [(part.about, part) for part in declared.parts]
    elif isinstance(declared, Routine):
        trees = [each for each in (("opening", declared.opening), ("body", declared.body)) if each[1] != ir.NOTHING]
    elif isinstance(declared, Definition):
        trees = [("value", declared.value)]
    elif isinstance(declared, Die):
        details["faces"] = _data(declared.faces)
    elif part := template_part(declared, compiled):
        trees = [("template", part)]
    if isinstance(declared, Kind):
        details["numbers"] = {
            name: {"base": _data(slot.base), "low": _data(slot.low), "high": _data(slot.high)}
            for name, attribute in compiled.program.attributes.items()
            if attribute.sort == "number" and (slot := attribute.slots.get(declared.id))
        }
    elif not isinstance(declared, Rule | Die):
        details["slots"] = {role.name: sorted(role.type) for role in declared.roles}
    abilities = [{"text": text, **_accesses(_footprint(node, footprints)), "ir": _data(node)} for text, node in trees]
    head = {"name": block.title, "sort": block.sort, "understood": block.understood, "span": _span(block.span)}
    return head | details | {"abilities": abilities}


# Every change depends on its thing being there, so that is not shown.
_IMPLIED = {"#removal", "#luck", "#installed", "#owner"}


def _footprint(node: ir.Node, footprints: Footprints) -> Footprint:
    """Of what it does when run, and of its standing text. A keyword's text is in no game until a card has it."""
    book = footprints.book
    try:
        running = footprints.of_node(book.lowered(node), consequences=False)
    except KeyError:
        return frozenset()
    standing = (footprints.of_text(text, False) for text in book.texts if text.part and text.part.origin is node)
    return running.union(*standing)


def _accesses(footprint: Footprint) -> dict[str, list[str]]:
    return {
        "reads": sorted({access.key for access in footprint if access.mode == "read"} - _IMPLIED),
        "writes": sorted({access.key for access in footprint if access.mode != "read"} - _IMPLIED),
    }


def _span(span: Span) -> dict[str, Any] | None:
    return span._asdict() if span.file else None


def _data(value: object) -> Any:
    if isinstance(value, ir.Node):
        inner = {name: _data(getattr(value, name)) for name in field_names(type(value))}
        return {"node": type(value).__name__, **inner, "span": _span(value.span)}
    if isinstance(value, frozenset):
        return sorted(map(_data, value))
    if isinstance(value, tuple):
        return [_data(each) for each in value]
    return str(value) if isinstance(value, Fraction) else value


def dump_text(compiled: Compiled, name: str | None = None) -> str:
    lines: list[str] = []
    for block in dump(compiled, name)["blocks"]:
        span = block["span"]
        place = f"  ({span['file']}:{span['line']})" if span else ""
        lines.append(f"{block['sort']} {block['name']}{place}{'' if block['understood'] else '  not understood'}")
        lines += [f"  {number} = {_flat(slot['base'])}" for number, slot in block.get("numbers", {}).items()]
        lines += [f"  {key}: {_flat(block[key])}" for key in ("slots", "faces") if block.get(key)]
        for ability in block["abilities"]:
            lines.append(f"  {ability['text']}")
            lines += [f"    {key}: {', '.join(ability[key]) or 'nothing'}" for key in ("reads", "writes")]
            lines += _tree(ability["ir"], "", 2)
        lines.append("")
    return "\n".join(lines)


def _shown(node: dict[str, Any]) -> dict[str, Any]:
    """A node's fields, without those that are empty or off."""
    return {
        key: value
        for key, value in node.items()
        if key not in ("node", "span") and value is not None and value is not False and value != []
    }


def _flat(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_flat, value))}]"
    if not isinstance(value, dict):
        return "none" if value is None else repr(value)
    if value.get("node") == "Var":
        return f"${value['name']}"
    if value.get("node") == "Const":
        return _flat(value["value"])
    return f"{value.get('node', '')}({', '.join(f'{key}={_flat(each)}' for key, each in _shown(value).items())})"


def _tree(value: Any, label: str, depth: int) -> Iterator[str]:
    lead, flat = "  " * depth + label, _flat(value)
    is_branch = isinstance(value, dict) or (isinstance(value, list) and any(isinstance(x, dict | list) for x in value))
    span = value.get("span") if isinstance(value, dict) else None
    place = f"  @{span['line']}:{span['column']}" if span else ""
    if len(lead + flat) <= _WIDTH or not is_branch:
        yield lead + flat + place
    elif isinstance(value, list):
        yield lead.rstrip() or "  " * depth + "-"
        for each in value:
            yield from _tree(each, "", depth + 1)
    else:
        yield lead + value["node"] + place
        for key, each in _shown(value).items():
            yield from _tree(each, f"{key}: ", depth + 1)
