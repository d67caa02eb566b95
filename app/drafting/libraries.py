"""Which library declares which words, and a game's text with some added."""

from __future__ import annotations

import re
from collections.abc import Iterable, Set
from dataclasses import replace
from functools import cache
from pathlib import PurePath

from ...compiler.english.phrases import PREPOSITIONS
from ...dsl.diagnostics import NOWHERE, Diagnostic
from ...dsl.libraries import FOLDER, brought_in, find_libraries, library_names, used_in
from ...dsl.manifest import Listed
from ...dsl.sources import Sources
from ...dsl.words import stem
from .sentences import DETERMINERS

_DECLARING = re.compile(
    r"^(?:kind|period|event|to|action|define|keyword|label) ([^,:\n]+)"
    r"|^ *(?:number|counter|status|zone|link) ([^,=\n]+)|^ +([^\n]+) (?:means|adds nothing)|^ +tags: (.+)",
    re.MULTILINE,
)
_PLAIN = "is has card player and or s first last next goes becomes battle"
_COMMON = frozenset(map(stem, (*PREPOSITIONS, *DETERMINERS, *_PLAIN.split())))


@cache
def _text(library: str) -> str:
    return (FOLDER / f"{library}.rules").read_text(encoding="utf-8")


def libraries_with(pattern: str) -> list[str]:
    return [name for name in library_names() if re.search(pattern, _text(name), re.MULTILINE)]


@cache
def words_of(library: str) -> frozenset[str]:
    text = re.sub(r"\{[^{}]*\}|^\s*#.*", " ", _text(library), flags=re.MULTILINE)
    names = ("".join(found).partition(" is a")[0] for found in _DECLARING.findall(text))
    return frozenset(stem(word) for name in names for word in re.findall(r"[\w-]+", name)) - _COMMON


def are_rivals(one: str, other: str) -> bool:
    """Whether they declare the same keyword, verb or number."""
    declared = (set(re.findall(r"(?m)^ *(?:keyword|number|status) [\w ]+", _text(each))) for each in (one, other))
    return one != other and bool(set.intersection(*declared))


def in_use(sources: Sources) -> list[str]:
    return [name for name in library_names() if name in (PurePath(each).stem for each in sources.libraries)]


def _fit(library: str, spoken: Set[str]) -> int:
    """Any verb has an -ing form. A keyword such as Blocker counts against it if the cards block without it."""
    words = {each for each in words_of(library) if not each.endswith("ing")}
    gates = {each for each in words - spoken if each.endswith("er") and each[:-2] in spoken}
    return len(words & spoken) - len(gates)


def declaring(word: str, sources: Sources, spoken: Set[str]) -> list[str]:
    """The libraries that would bring this word or a form of it. First is that with most of the `spoken` words."""
    forms = {stem(word), *(stem(re.sub(r"(.)\1?(ed|ing)$", ending, word)) for ending in (r"\1", r"\1e", r"\1\1"))}
    used = in_use(sources)
    found = [name for name in library_names() if forms & words_of(name)]
    found = [x for x in found if not any(each in found or are_rivals(x, each) for each in used)]
    # One that builds on another has the word only in passing, as initiative has "turn".
    found = [x for x in found if not any(each.pattern in found for each in used_in(_text(x), x))]
    return sorted(found, key=lambda name: (-_fit(name, spoken), len(_text(name))))


def with_files(sources: Sources, files: dict[str, str], libraries: Iterable[str] | None = None) -> Sources:
    """The libraries that the files name are read too."""
    own = {name: text for name, text in sources.files.items() if name not in sources.libraries} | files
    wanted = [Listed(name, NOWHERE) for name in (in_use(sources) if libraries is None else libraries)]
    printed = (row.printed for table in sources.tables for row in table.rows)
    wanted += brought_in(own.values(), printed) if wanted else ()
    problems: list[Diagnostic] = []
    paths = find_libraries([*wanted, *(each for name in files for each in used_in(files[name], name))], problems)
    named = {PurePath(name).name: name for name in sources.libraries}
    shipped = {named.get(path.name, f"libraries/{path.name}"): path for path in paths}
    return replace(
        sources,
        files={name: path.read_text(encoding="utf-8") for name, path in shipped.items()} | own,
        libraries=tuple(shipped),
        paths={name: path for name, path in sources.paths.items() if name not in sources.libraries} | shipped,
        problems=(*sources.problems, *problems),
    )
