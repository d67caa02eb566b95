"""Find a declaration by any of its names."""

from __future__ import annotations

import difflib
from collections.abc import Iterator

from ..dsl.diagnostics import RulewrightError
from ..dsl.words import listed
from .build import Compiled
from .english.vocabulary import Template
from .model.program import (
    GAME_ID,
    Block,
    Definition,
    Die,
    Kind,
    Routine,
    Rule,
)

Declared = Kind | Rule | Routine | Definition | Die | Template


def declarations(compiled: Compiled) -> Iterator[tuple[Block, Declared]]:
    program = compiled.program
    everything: list[Declared] = [
        *(kind for kind in program.kinds.values() if kind.id != GAME_ID),
        *program.rules,
        *compiled.words.templates.values(),
        *program.routines.values(),
        *program.definitions.values(),
        *program.dice.values(),
    ]
    yield from ((each.block, each) for each in everything if each.block)


def look_up(compiled: Compiled, name: str) -> list[tuple[Block, Declared]]:
    """All that goes by a name: exactly, else but for case and plurals, else by the fixed words of its header."""
    known = [(block, each, _names(block, each)) for block, each in declarations(compiled)]
    text = " ".join(name.split()).strip('"“”')

    def keys(words: str) -> tuple[str, ...]:
        return tuple(key for key in compiled.words.keys(words) if key not in ("a", "the"))

    if found := [(block, each) for block, each, names in known if text.casefold() in map(_bare, names)]:
        return found
    wanted = keys(text)
    for names_of in (_names, _short_names) if wanted else ():
        if found := [(block, each) for block, each, _ in known if wanted in map(keys, names_of(block, each))]:
            return found
    spelt = {each.casefold(): each for _, _, names in known for each in names}
    holding = [each for each in spelt if wanted and set(wanted) <= set(keys(each))]
    near = [*dict.fromkeys([*difflib.get_close_matches(text.casefold(), spelt, 3), *holding])][:5]
    if near:
        advice = f"Did you mean {listed((repr(spelt[each]) for each in near), 'or')}?"
    else:
        some = listed(repr(block.title) for block, _, _ in known[:3])
        advice = f"Give the name of a card, rule or other declaration{f', such as {some}' if known else ''}."
    raise RulewrightError(f"{compiled.program.title} has nothing called '{text}' to read back. {advice}")


def _bare(name: str) -> str:
    return " ".join(name.split()).strip('"“”').casefold()


def _names(block: Block, declared: Declared) -> list[str]:
    aliases = declared.aliases if isinstance(declared, Kind) else ()
    return [block.title, block.name, *aliases, *([block.id] if block.id else [])]


def _short_names(block: Block, declared: Declared) -> list[str]:
    """A header's words without its slots, and for a routine its verb alone."""
    if isinstance(declared, Routine):
        words = [item for item in declared.wording if isinstance(item, str)]
        return [" ".join(words[:end]) for end in range(1, len(words) + 1)]
    if isinstance(declared, Definition):
        slots = {role.name for role in declared.roles} | {"'s", "is"}
        return [" ".join(word for word in block.name.replace("'s", " 's").split() if word not in slots)]
    return [f"{block.name} die", block.name.removesuffix(" die")] if isinstance(declared, Die) else []
