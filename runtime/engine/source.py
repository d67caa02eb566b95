"""Write a Python function from core. Names, numbers and words go in as constants, so no user's text is ever source."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import groupby
from types import CodeType, FunctionType
from typing import Any

from ...compiler.core.nodes import Expr
from .rules import Rules

# Gives the Python expression for a node, from those of its operands.
Template = Callable[..., str]
_DEEPEST = 12


@lru_cache(maxsize=4096)
def _compiled(text: str) -> CodeType:
    return next(each for each in compile(text, "<rules>", "exec").co_consts if isinstance(each, CodeType))


def written(lines: Iterable[str], takes: str, constants: dict[str, Any]) -> Any:
    text = f"def rules({takes}):\n " + "\n".join(lines).replace("\n", "\n ")
    # Each gets a copy of the code, which Python tunes to the constants that it runs with.
    return FunctionType(_compiled(text).replace(), constants)


class Source:
    """The function can see `state` and `env`."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self._constants, self._temporaries, self._depth = rules, dict[str, Any](), 0, 0

    def constant(self, value: Any) -> str:
        name = f"k{len(self._constants)}"
        self._constants[name] = value
        return name

    def temporary(self) -> str:
        self._temporaries += 1
        return f"t{self._temporaries}"

    def call(self, function: Callable[..., Any], *arguments: str) -> str:
        return f"{self.constant(function)}({', '.join(arguments)})"

    def name(self, var: str) -> str:
        return f"env[{self.constant(var)}]"

    def members(self, types: frozenset[str]) -> str:
        # Equal sets are compared item by item, unless they are one object.
        kinds = self.constant(self.rules.once(("types", types), lambda: types))
        return f"(state.members.get({kinds}) or state.set_of_types({kinds}))"

    def of_one(self, items: str, one: Callable[[str], str], several: Callable[[str], str]) -> str:
        """Items are mostly just one, and then what is done with it is written in place."""
        if type(known := self._constants.get(items)) is tuple:
            return one(self.constant(known[0])) if len(known) == 1 else several(items)
        found = self.temporary()
        return f"({one(f'{found}[0]')} if len({found} := {items}) == 1 else {several(found)})"

    def record(self, sort: Any, like: str | None = None, **fields: str) -> str:
        """A named tuple. The other fields have their defaults, or else are those of the one that it is `like`."""
        parts: list[str] = []
        for is_given, run in groupby(enumerate(sort._fields), lambda each: each[1] in fields):
            places, names = zip(*run, strict=True)
            if is_given:
                parts += map(fields.__getitem__, names)
            elif like:
                parts.append(f"*{like}[{places[0]}:{places[-1] + 1}]" if places[1:] else f"{like}[{places[0]}]")
            else:
                parts += (self.constant(sort._field_defaults[name]) for name in names)
        return self.call(tuple.__new__, self.constant(sort), f"({', '.join(parts)},)")

    def value(self, node: Expr) -> str:
        """Inline, unless it needs statements or would nest deeper than Python can parse."""
        self._depth += 1
        text = self.rules.inline(self, node) if self._depth < _DEEPEST else None
        self._depth -= 1
        return text or self.call(self.rules.values[node], "state", "env")

    def function(self, *lines: str, takes: str = "state, env") -> Any:
        return written(lines, takes, self._constants)


def shaped(pattern: str) -> Template:
    return lambda source, node, *operands: pattern.format(*operands)


def plain(function: Callable[..., Any]) -> Template:
    """For a function of the operands' values alone."""
    return lambda source, node, *operands: source.call(function, *operands)


def stateful(function: Callable[..., Any]) -> Template:
    """For a function of the state, the node and the operands' values."""
    return lambda source, node, *operands: source.call(function, "state", source.constant(node), *operands)
