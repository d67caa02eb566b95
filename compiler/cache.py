"""Keep compiled games on disk, so that a second question about the same text is answered at once.

A whole game is named by a hash of its text and of the compiler. Its cards are also kept on their own, so that after an
edit only those that changed are compiled. An entry that is missing, corrupt or cannot be written only costs time.
Reading an entry can make nothing but the compiler's own records.
"""

from __future__ import annotations

import hashlib
import io
import os
import pickle
import sys
import zlib
from contextlib import suppress
from dataclasses import is_dataclass, replace
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from ..dsl.manifest import Manifest, read_manifest
from ..dsl.sources import Sources
from .build import Compiled, compile_game
from .elaborate.sharing import CardTexts
from .english.phrases import Grammar
from .english.vocabulary import Vocabulary
from .model.typesets import shared

SETTING = "RULEWRIGHT_CACHE"
_MOST_ENTRIES = 36
# Storing the whole of a larger game would slow each run after an edit by more than it saves.
_MOST_BYTES, _MOST_CARDS = 600_000, 300
_STAGES = tuple(f"{__name__.partition('.')[0]}.{stage}." for stage in ("dsl", "compiler"))
_PLAIN_MAKERS = (Grammar, Vocabulary, Fraction, shared)
_Kept = TypeVar("_Kept", Compiled, Manifest, CardTexts)


def compile_or_recall(sources: Sources, with_rulings: bool = False) -> Compiled:
    """A game that is kept `with_rulings` compiled has an entry of its own, so that one question need not load them."""
    folder, text = _folder(), ascii(replace(sources, paths={})).encode()
    if folder is None:
        return compile_game(sources)
    if len(text) > _MOST_BYTES:
        return _compile_edits(sources, folder)
    entry = folder / f"{_hash(text)}{'.whole' * with_rulings}.game"
    # Whatever is wrong with an entry, compiling afresh puts it right.
    with suppress(Exception):
        return _read(entry, Compiled)
    compiled = compile_or_recall(sources) if with_rulings else _compile_edits(sources, folder)
    if sum(kind.is_card for kind in compiled.program.kinds.values()) > _MOST_CARDS:
        return compiled
    if with_rulings:
        compiled.rulings()
    with suppress(OSError, RecursionError):
        _write(entry, compiled)
    return compiled


def _compile_edits(sources: Sources, folder: Path) -> Compiled:
    """The entry is named for the game's files and not their text, so that it is found again after an edit."""
    files = [*sources.files, *(table.label for table in sources.tables), *map(str, sources.paths.values())]
    entry, texts = folder / f"{_hash(ascii(files).encode())}.cards.game", CardTexts()
    with suppress(Exception):
        texts = _read(entry, CardTexts)
    known = texts.declarations, set(texts.compiled)
    compiled = compile_game(sources, texts)
    with suppress(OSError, RecursionError):
        if texts.compiled and (texts.declarations, set(texts.compiled)) != known:
            _write(entry, texts)
    return compiled


def read_or_recall(text: str, file: str) -> Manifest:
    """To load what checks a manifest takes longer than to answer a question."""
    if (folder := _folder()) is None:
        return read_manifest(text, file)
    entry = folder / f"{_hash(ascii((text, file)).encode())}.manifest.game"
    with suppress(Exception):
        return _read(entry, Manifest)
    manifest = read_manifest(text, file)
    with suppress(OSError):
        _write(entry, manifest)
    return manifest


def _folder() -> Path | None:
    chosen = os.environ.get(SETTING)
    if chosen:
        return None if chosen == "off" else Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("rulewright", appauthor=False)


def _hash(text: bytes) -> str:
    return hashlib.sha256(_compiler_hash() + text).hexdigest()


@cache
def _compiler_hash() -> bytes:
    digest, package = hashlib.sha256(sys.version.encode()), Path(__file__).parent.parent
    for stage in ("dsl", "compiler"):
        for folder, inner, names in os.walk(package / stage):
            inner[:] = sorted(name for name in inner if name != "__pycache__")
            for name in sorted(names):
                digest.update(Path(folder, name).read_bytes())
    return digest.digest()


class _Records(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module.startswith(_STAGES) or module == "fractions") and name.isidentifier():
            found = super().find_class(module, name)
            is_record = isinstance(found, type) and (is_dataclass(found) or issubclass(found, tuple | frozenset))
            if found in _PLAIN_MAKERS or (is_record and found.__module__ == module):
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is no part of a compiled game")


def _read(entry: Path, sort: type[_Kept]) -> _Kept:
    # The checksum that zlib adds is what tells a corrupt entry from a sound one.
    kept = _Records(io.BytesIO(zlib.decompress(entry.read_bytes()))).load()
    if not isinstance(kept, sort):
        raise pickle.UnpicklingError(f"this is no {sort.__name__}")
    return kept


def _write(entry: Path, kept: Compiled | Manifest | CardTexts) -> None:
    entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    unfinished = entry.with_suffix(f".{os.getpid()}.game")
    unfinished.write_bytes(zlib.compress(pickle.dumps(kept, pickle.HIGHEST_PROTOCOL), 1))
    unfinished.replace(entry)
    # The folder may be one that the user also keeps other things in.
    entries = sorted(entry.parent.glob("[0-9a-f]" * 64 + "*.game"), key=lambda each: each.stat().st_mtime)
    for old in entries[:-_MOST_ENTRIES]:
        old.unlink()
