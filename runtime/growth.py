"""A counter that only grows, and is past every number that a chain of triggers compares it with, is no way out."""

from __future__ import annotations

from typing import Any

from ..compiler import ir
from ..compiler.abilities import Ability
from ..compiler.summary import EVERYTHING
from ..compiler.trees import find, walk
from .machine import Machine


def has_outgrown(machine: Machine, ability: Ability, name: str, before: Any, now: Any) -> bool:
    if type(before) is not int or type(now) is not int or now <= before:
        return False
    last = machine.once(("last threshold", ability, name), lambda: (_last_threshold(machine, ability, name),))[0]
    return last is not None and before > last


def _last_threshold(machine: Machine, ability: Ability, name: str) -> int | None:
    """None if what the ability leads to may lower the counter, or read it in any other way."""
    program, summary = machine.program, machine.summaries.of_ability(ability, True)
    attribute = program.attributes.get(name)
    if attribute is None or attribute.sort != "counter" or any(slot.high for slot in attribute.slots.values()):
        return None
    if ("modifier", name) in machine.index or any(
        each.key == EVERYTHING or (each.key == name and each.mode not in ("read", "add")) for each in summary
    ):
        return None
    nodes = _in_reach(machine, {each.key.removeprefix("#log ") for each in summary})
    names = {name, *(each.name for each in program.attributes.values() if name in each.members)}
    thresholds = [
        test.right.value
        for test in nodes
        if isinstance(test, ir.Compare) and isinstance(test.left, ir.Attribute) and test.left.name == name
        if isinstance(test.right, ir.Const) and type(test.right.value) is int
    ]
    reads = sum(isinstance(each, ir.Attribute) and each.name in names for each in nodes)
    is_plain = reads == len(thresholds) and not any(isinstance(each, ir.Resolve) for each in nodes)
    # A sum over several things is at least the one that grows, unless another can be below 0.
    return max(thresholds, default=0) if is_plain and all(s.low == ir.ZERO for s in attribute.slots.values()) else None


def _in_reach(machine: Machine, events: set[str]) -> list[ir.Node]:
    """Of all text that could be run or read while only these events happen."""
    program = machine.program
    roots: list[ir.Node | None] = []
    for each in machine.abilities:
        if not isinstance(each.text, ir.Trigger | ir.Replacement) or events & each.text.pattern.routines:
            roots += [each.text, *each.conditions]
    roots += [part for name in events & program.routines.keys() for part in _parts(machine, name)]
    slots = (slot for each in program.attributes.values() for slot in each.slots.values())
    roots += [part for slot in slots for part in (slot.base, slot.low, slot.high)]
    called: set[str] = set()
    for root in roots:
        new = {call.name for call in find(ir.Call, root)} - called
        called |= new
        roots += [program.definitions[name].value for name in new]
    return [*walk(*roots)]


def _parts(machine: Machine, routine: str) -> tuple[ir.Node | None, ...]:
    found = machine.program.routines[routine]
    return found.opening, found.body, found.alias
